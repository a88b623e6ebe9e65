//! The places of a function's instructions, and its records of variables.
//!
//! Records are read at the function's end, when all that they name is defined. They add no instruction.

use rustc_hash::{FxHashMap, FxHashSet};
use smallvec::SmallVec;
use tinsel_ir::Result;
use tinsel_ir::debug::{Binding, Formula, InlinedCall, Location, Step};
use tinsel_ir::mir::{Block, Ty};

use super::Body;
use super::locals::Local;
use crate::debug::expression::formula;
use crate::debug::node::{Reference, integer};
use crate::lexer::Lexer;
use crate::{fault, literal};

/// How many calls may be inlined within each other.
const MAX_INLINING: usize = 1000;

type Moment = (Block, u32);
/// Steps, each with the width of its type.
type Operands = SmallVec<[(Step, u32); 2]>;

#[derive(Clone, Copy, PartialEq)]
enum Kind {
    /// The variable lies at an address, throughout.
    Declare,
    Value,
    /// It has a value, and lies in memory too if the store that goes with this is still there.
    Assign,
}

#[derive(Clone, Copy)]
struct Record {
    kind: Kind,
    /// Where its arguments start.
    start: usize,
    moment: Moment,
}

#[derive(Default)]
pub struct Records {
    records: Vec<Record>,
    calls: FxHashMap<Reference, InlinedCall>,
    /// The moment after the last instruction with each `!DIAssignID`, and whether that is an `alloca`.
    stores: FxHashMap<Reference, (Moment, bool)>,
    /// The first point of the current instruction.
    first_point: usize,
}

impl Records {
    pub fn clear(&mut self) {
        self.records.clear();
        self.calls.clear();
        self.stores.clear();
    }
}

impl Body<'_> {
    pub fn describe_function(&mut self, node: Reference) -> Result<()> {
        let Some((scope, file)) = self.source.debug.as_ref().and_then(|known| known.entry(node)) else { return Ok(()) };
        let node = self.source.nodes().get(node)?;
        let line = node.integer("scopeLine").or_else(|| node.integer("line")).and_then(|line| line.try_into().ok());
        self.builder.describe(Location::new(scope, file, line.unwrap_or(0), 0));
        Ok(())
    }

    /// Gives the next instruction a point of its own.
    #[inline]
    pub fn start_point(&mut self) {
        if let Some(debug) = self.builder.debug() {
            self.records.first_point = debug.points.len();
            self.builder.set_location(None);
        }
    }

    /// Takes the `!dbg` of the current instruction.
    pub fn locate_instruction(&mut self, node: Reference) -> Result<()> {
        if self.builder.debug().is_some() {
            let location = Some(self.location(node)?);
            let points = self
                .builder
                .debug()
                .into_iter()
                .flat_map(|debug| &mut debug.points.values_mut()[self.records.first_point..]);
            points.for_each(|point| point.location = location);
        }
        Ok(())
    }

    /// Takes its `!DIAssignID`.
    pub fn note_store(&mut self, id: Reference) {
        let is_alloca = memchr::memmem::find(&self.source.text[self.start..id.at()], b"= alloca ").is_some();
        self.records.stores.extend(self.builder.moment().map(|moment| (id, (moment, is_alloca))));
    }

    /// A place, and the node of the call that it is inlined at.
    fn plain_location(&self, node: Reference) -> Result<(Location, Option<Reference>)> {
        let mut lex = self.source.nodes().open(node)?;
        let (mut line, mut column, mut scope, mut call) = (0, 0, None, None);
        lex.expect_word("DILocation")?;
        lex.expect(b'(')?;
        let mut is_first = true;
        while lex.has_item(b')', std::mem::take(&mut is_first))? {
            let name = lex.word();
            lex.expect(b':')?;
            match name {
                b"line" => line = lex.number()?.try_into().unwrap_or(0),
                b"column" => column = lex.number()?.try_into().unwrap_or(0),
                b"scope" => scope = Some(Reference::parse(&mut lex)?),
                b"inlinedAt" if lex.peek() == b'!' => call = Some(Reference::parse(&mut lex)?),
                _ => lex.skip_to(b',')?,
            }
        }
        let scope = scope.and_then(|scope| self.source.debug.as_ref()?.entry(scope));
        let (scope, file) =
            scope.ok_or_else(|| fault(node.at(), "the scope of this place is no function and no block"))?;
        Ok((Location::new(scope, file, line, column), call))
    }

    fn location(&mut self, node: Reference) -> Result<Location> {
        let (own, mut next) = self.plain_location(node)?;
        let (mut new, mut inlined_at) = (SmallVec::<[_; 2]>::new(), None);
        while let Some(call) = next {
            inlined_at = self.records.calls.get(&call).copied();
            if inlined_at.is_some() {
                break;
            } else if new.len() == MAX_INLINING {
                return Err(fault(node.at(), format!("calls can be inlined at most {MAX_INLINING} deep")));
            }
            let location;
            (location, next) = self.plain_location(call)?;
            new.push((call, location));
        }
        for (call, mut location) in new.into_iter().rev() {
            location.inlined_at = inlined_at;
            inlined_at = self.builder.debug().map(|debug| debug.calls.push(location));
            self.records.calls.extend(inlined_at.map(|id| (call, id)));
        }
        let mut own = own;
        own.inlined_at = inlined_at;
        Ok(own)
    }

    /// Notes a record such as `#dbg_value`, or the call that stood for it before LLVM 19. Its arguments come next.
    pub fn note_record(&mut self, kind: &[u8]) {
        let kind = match kind {
            b"declare" => Kind::Declare,
            b"value" => Kind::Value,
            b"assign" => Kind::Assign,
            _ => return,
        };
        self.records.records.extend(self.builder.moment().map(|moment| Record { kind, start: self.lex.at(), moment }));
    }

    /// A typed value, and its width.
    fn operand(&mut self, lex: &mut Lexer) -> Result<Option<(Step, u32)>> {
        let (start, mut own) = (lex.at(), self.source.lexer(lex.at()));
        lex.skip_to(b',')?;
        let Some(ty) = self.types.parse(&mut own).ok().and_then(|ty| ty.ty()) else { return Ok(None) };
        let step = match own.peek() {
            b'%' => match self.locals.entry(own.name(b'%')?).local {
                Local::Value(value) => Some(Step::Value(value)),
                Local::Slot(slot, _) => Some(Step::Slot(slot)),
                Local::Nothing => return Err(fault(start, "this value is not defined")),
                _ => None,
            },
            b'@' => self.source.module.find(own.name(b'@')?.symbol()).map(Step::Symbol),
            _ if ty.is_vector() => None,
            _ if ty == Ty::S1 || ty.is_float() || ty.is_pointer() => {
                let words = literal::scalar(&mut own, ty)?.filter(|_| ty.bits() <= 64);
                words.map(|words| Step::Number(words.first().map_or(0, |&word| word as i64)))
            }
            _ => integer(own).and_then(|number| number.try_into().ok()).map(Step::Number),
        };
        Ok(step.map(|step| (step, ty.bits())))
    }

    /// The operands at the lexer, unless one is lost.
    fn operands(&mut self, lex: &mut Lexer) -> Result<Option<Operands>> {
        lex.eat_word("metadata");
        let mut all = SmallVec::<[_; 2]>::new();
        if lex.eat_text("!DIArgList") {
            lex.expect(b'(')?;
            while lex.has_item(b')', all.is_empty())? {
                all.push(self.operand(lex)?);
            }
        } else {
            all.push(self.operand(lex)?);
        }
        Ok(all.into_iter().collect())
    }

    fn formula(&self, operands: Option<Operands>, expression: Reference, is_address: bool) -> Result<Formula> {
        let (steps, widths): (SmallVec<[Step; 2]>, SmallVec<[u32; 2]>) = operands.iter().flatten().copied().unzip();
        let is_narrow = widths.iter().any(|&bits| bits < self.pointer.bits());
        let mut formula = formula(self.source.nodes(), Some(expression), &steps, is_address, is_narrow)?;
        let is_wide = widths.iter().any(|&bits| bits > self.pointer.bits());
        // The stack machine has only words, so a larger constant has to come in pieces.
        match (&formula.steps[..], &formula.part) {
            _ if operands.is_none() || is_wide && formula.steps.len() > 1 => formula.steps.clear(),
            ([Step::Number(_)], None) if is_wide => formula.whole_bits = Some(widths[0]),
            _ => {}
        }
        Ok(formula)
    }

    /// Adds the bindings of a record. Each comes with whether it is only a store, and whether that makes the object.
    fn read_record(
        &mut self,
        Record { kind, start, moment }: Record,
        out: &mut Vec<(Binding, Option<bool>)>,
    ) -> Result<()> {
        let lex = &mut self.source.lexer(start);
        let next =
            |lex: &mut Lexer| lex.expect(b',').map(|()| lex.eat_word("metadata")).and_then(|_| Reference::parse(lex));
        lex.expect(b'(')?;
        let (operands, variable, expression) = (self.operands(lex)?, next(lex)?, next(lex)?);
        let value = self.formula(operands, expression, kind == Kind::Declare)?;
        let mut stored = None;
        if kind == Kind::Assign {
            let id = next(lex)?;
            lex.expect(b',')?;
            let mut memory = self.operands(lex).and_then(|address| self.formula(address, next(lex)?, true))?;
            memory.part = value.part.clone();
            stored = self.records.stores.get(&id).filter(|_| !memory.steps.is_empty()).map(|&store| (memory, store));
        }
        if lex.eat(b')') {
            lex.skip_to(b',')?;
            lex.expect(b',')?;
            lex.name(b'!')?;
        } else {
            lex.expect(b',')?;
        }
        let inlined_at = self.location(Reference::parse(lex)?)?.inlined_at;
        let known = self.source.debug.as_ref().and_then(|known| known.entry(variable));
        let (variable, _) = known.ok_or_else(|| fault(variable.at(), "this is no variable"))?;
        let mut add = |from, formula, stores| {
            let mut binding = Binding::new(variable, formula);
            (binding.from, binding.inlined_at) = (from, inlined_at);
            out.push((binding, stores));
        };
        match stored {
            Some((memory, (after, is_alloca))) if after.1 <= moment.1 => add(Some(moment), memory, Some(is_alloca)),
            Some((memory, (after, _))) => {
                add(Some(moment), value, None);
                add(Some(after), memory, Some(false));
            }
            None => add(Some(moment).filter(|_| kind != Kind::Declare), value, None),
        }
        Ok(())
    }

    pub fn read_records(&mut self) -> Result<()> {
        let mut all = Vec::new();
        for index in 0..self.records.records.len() {
            self.read_record(self.records.records[index], &mut all)?;
        }
        // A variable whose every assignment is still a store is in its object all the time.
        let key = |binding: &Binding| (binding.variable, binding.inlined_at);
        let mut in_memory =
            FxHashSet::from_iter(all.iter().filter(|each| each.1 == Some(true)).map(|each| key(&each.0)));
        all.iter().filter(|each| each.1.is_none()).for_each(|each| _ = in_memory.remove(&key(&each.0)));
        let simplified = all.into_iter().filter_map(|(mut binding, stores)| {
            let is_in_memory = in_memory.contains(&key(&binding));
            binding.from.take_if(|_| is_in_memory);
            (!is_in_memory || stores == Some(true)).then_some(binding)
        });
        if let Some(debug) = self.builder.debug() {
            debug.bindings.extend(simplified);
        }
        Ok(())
    }
}
