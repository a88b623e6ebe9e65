//! Expressions and instructions on values of any width.

use rustc_hash::FxHashMap;
use tinsel_tables::{Bits, Effect, Expr, ExprId, Flags, Function, InstInfo, Leaf, MemField, Ty};

use super::numbers::{Number, Numbers, Open};
use super::opaque::Opaque;
use super::streams::{Kind, LONGEST, Stream, Streams, index};
use crate::case::{Case, Going, Stop};
use crate::expr::{in_range, look_up};
use crate::logic::{FALSE, Op, TRUE, Term, WORD};
use crate::origins::Origin;
use crate::value::{Symbolic, apply};

/// Ends an attempt that only the widths one by one can settle.
pub fn beyond<T>() -> Going<T> {
    Err(Stop::Unknown(String::new()))
}

/// What an expression gives, and when. Where none applies, it has no value.
pub type Arms = Vec<(Term, Number)>;

/// The type of a value: an integer, unless it is `other`.
#[derive(Clone, Copy, PartialEq)]
pub struct Sort {
    pub width: Term,
    pub other: Option<Ty>,
}

#[derive(Clone, Copy)]
pub struct Held {
    pub number: Number,
    pub sort: Sort,
    pub poison: Term,
    /// It may have open bits that no freeze has fixed.
    pub is_unsteady: bool,
    pub origin: Option<Origin>,
}

/// The state of one attempt.
pub struct World<'c, 'a, 'd> {
    pub case: &'c mut Case<'a, 'd>,
    pub streams: Streams,
    opaque: Opaque,
    /// How many bits a plain number has in the expression at hand.
    span: Term,
    /// What must hold for the streams to stand for the numbers.
    pub provisos: Vec<Term>,
    /// Whether more of those may be taken on, to keep the formula simple.
    pub is_hopeful: bool,
    /// Whether no value has more than 128 bits, which is then a proviso.
    is_short: bool,
    /// The size of the one access that a rule may make, what is there, and whether that is poison.
    pub memory: Option<(Term, Stream, Term)>,
}

pub type Leaves<'l> = &'l mut dyn FnMut(&mut World, Leaf) -> Going<Arms>;

/// What running an instruction needs beside its operands.
pub struct Setting {
    pub flags: Flags,
    pub has_unknown_flags: bool,
    /// What to take for open bits. Without it, they may be anything.
    pub filling: Option<Stream>,
}

/// What the instructions of one side have done.
pub struct Side {
    pub is_undefined: Term,
    pub has_meaning: Term,
    /// When it stores, what, and whether that is poison.
    pub stored: Option<(Term, Open, Term)>,
}

impl<'c, 'a, 'd> World<'c, 'a, 'd> {
    pub fn new(case: &'c mut Case<'a, 'd>, is_hopeful: bool, is_short: bool) -> Self {
        let (span, (streams, opaque, provisos, memory)) = (index(&mut case.terms, WORD), Default::default());
        World { case, streams, opaque, span, provisos, is_hopeful, is_short, memory }
    }

    pub fn numbers(&mut self) -> Numbers<'_> {
        let World {
            ref mut case, ref mut streams, ref mut opaque, span, ref mut provisos, is_hopeful, is_short, ..
        } = *self;
        Numbers { terms: &mut case.terms, streams, opaque, span, provisos, is_hopeful, is_short }
    }

    pub fn count(&mut self, count: Term) -> Arms {
        vec![(TRUE, Number::count(&mut self.case.terms, count))]
    }

    pub fn exists(&mut self, arms: &Arms) -> Term {
        self.case.terms.any(arms.iter().map(|arm| arm.0))
    }

    fn is_true(&mut self, arms: &Arms) -> Term {
        arms.iter().fold(FALSE, |earlier, &(when, number)| {
            let is_true = self.numbers().is_true(number);
            let holds = self.case.terms.and(when, is_true);
            self.case.terms.or(earlier, holds)
        })
    }

    pub fn holds(&mut self, id: ExprId, leaves: Leaves) -> Going<Term> {
        let arms = self.eval(id, leaves)?;
        Ok(self.is_true(&arms))
    }

    pub fn eval(&mut self, id: ExprId, leaves: Leaves) -> Going<Arms> {
        self.eval_with(id, &mut FxHashMap::default(), leaves)
    }

    /// The value, sign-extended or cut.
    pub fn fitted(&mut self, arms: &Arms, width: Term) -> Number {
        let fixed = self.case.terms.value(width).map(|width| width as u32).filter(|width| (1..=WORD).contains(width));
        let as_fixed =
            |arm: &(Term, Number)| if let Number::Fixed(fixed) = arm.1 { Some((arm.0, fixed.term)) } else { None };
        if let (Some(width), Some(arms)) = (fixed, arms.iter().map(as_fixed).collect::<Option<Vec<_>>>()) {
            let terms = &mut self.case.terms;
            let chosen = arms.into_iter().fold(None, |otherwise, (when, term)| {
                let term = terms.sext(term, width);
                Some(otherwise.map_or(term, |otherwise| terms.ite(when, term, otherwise)))
            });
            return chosen.unwrap_or_else(|| terms.constant(0, width)).into();
        }
        let mut numbers = self.numbers();
        let chosen = arms.iter().fold(None, |otherwise, &(when, number)| {
            let open = numbers.open(number);
            let bits = numbers.resized(open, width, true);
            Some(otherwise.map_or(bits, |otherwise| numbers.make(Kind::Choice(when, bits, otherwise))))
        });
        let bits = chosen.unwrap_or_else(|| numbers.make(Kind::Number(FALSE)));
        if fixed == Some(1) {
            numbers.low_bits(bits, 1).into()
        } else {
            Number::Open(Open { bits, width, is_plain: false })
        }
    }

    fn only_if(&mut self, mut arms: Arms, condition: Term) -> Arms {
        arms.iter_mut().for_each(|arm| arm.0 = self.case.terms.and(arm.0, condition));
        arms.retain(|arm| arm.0 != FALSE);
        arms
    }

    /// Joins the arms that are terms of one width.
    fn merged(&mut self, arms: Arms) -> Arms {
        let (mut terms, mut open) = (crate::expr::Value::default(), Vec::new());
        for (when, number) in arms {
            match number {
                Number::Fixed(fixed) => terms.add(&mut self.case.terms, when, fixed),
                Number::Open(_) => open.push((when, number)),
            }
        }
        terms.alternatives().iter().map(|&(when, fixed)| (when, Number::Fixed(fixed))).chain(open).collect()
    }

    fn eval_with(&mut self, id: ExprId, locals: &mut FxHashMap<u8, Arms>, leaves: Leaves) -> Going<Arms> {
        let literal =
            |world: &mut World, bits| vec![(TRUE, Number::Fixed(Symbolic::literal(&mut world.case.terms, bits)))];
        Ok(match self.case.rules.expr(id) {
            Expr::Literal { value, width } => literal(self, Bits::new(value as u128, width.into())),
            Expr::Leaf(leaf) => leaves(self, leaf)?,
            Expr::Local(local) => locals.get(&local).cloned().unwrap_or_default(),
            Expr::Let { local, value, body } => {
                let value = self.eval_with(value, locals, leaves)?;
                let (exists, outer) = (self.exists(&value), locals.insert(local, value));
                let result = self.eval_with(body, locals, leaves)?;
                locals.insert(local, outer.unwrap_or_default());
                self.only_if(result, exists)
            }
            Expr::If { condition, then, otherwise } => {
                let condition = self.eval_with(condition, locals, leaves)?;
                let (exists, holds) = (self.exists(&condition), self.is_true(&condition));
                let mut arms = Vec::new();
                for (when, arm) in [(holds, then), (self.case.terms.not(holds), otherwise)] {
                    let value = if when == FALSE { Vec::new() } else { self.eval_with(arm, locals, leaves)? };
                    arms.extend(self.only_if(value, when));
                }
                let arms = self.merged(arms);
                self.only_if(arms, exists)
            }
            Expr::InRange { value, low, high } => match &self.eval_with(value, locals, leaves)?[..] {
                &[(when, Number::Fixed(value))] => {
                    vec![(when, in_range(&mut self.case.terms, value.term, low.into(), high.into()).into())]
                }
                value => {
                    let [low, high] = [low, high].map(|bound| literal(self, Bits::number(bound.into())));
                    let too_low = self.applied(Function::SLt, &[value.to_vec(), low])?;
                    let below_high = self.applied(Function::SLt, &[value.to_vec(), high])?;
                    let (exists, too_low, below_high) =
                        (self.exists(&too_low), self.is_true(&too_low), self.is_true(&below_high));
                    vec![(exists, self.case.terms.and_not(below_high, too_low).into())]
                }
            },
            Expr::Slice { value, low, width } => {
                let [low, width] = [low, width].map(|number| literal(self, Bits::number(number.into())));
                let value = self.eval_with(value, locals, leaves)?;
                let shifted = self.applied(Function::LShr, &[value, low])?;
                self.applied(Function::ZExt, &[shifted, width])?
            }
            Expr::Lookup { index, values } => {
                let &[(when, Number::Fixed(index))] = &self.eval_with(index, locals, leaves)?[..] else {
                    return beyond();
                };
                let found = look_up(&mut self.case.terms, &index.into(), values).only_if(&mut self.case.terms, when);
                found.alternatives().iter().map(|&(when, fixed)| (when, Number::Fixed(fixed))).collect()
            }
            // Only the prelude's accesses get here, which load all of their memory operand.
            Expr::Load { .. } => {
                let Some((size, bits, _)) = self.memory else { return beyond() };
                vec![(
                    TRUE,
                    Number::Open(Open { bits, width: self.case.terms.shift_by(Op::Shl, size, 3), is_plain: false }),
                )]
            }
            Expr::Apply(function, args) => {
                let operands = args[..function.arity()].iter().map(|&arg| self.eval_with(arg, locals, leaves));
                let operands = operands.collect::<Going<Vec<_>>>()?;
                self.applied(function, &operands)?
            }
        })
    }

    fn applied(&mut self, function: Function, operands: &[Arms]) -> Going<Arms> {
        let mut combinations = vec![(TRUE, Vec::new())];
        for arms in operands {
            let pairs = combinations.iter().flat_map(|before| arms.iter().map(move |next| (before, next)));
            let terms = &mut self.case.terms;
            combinations = pairs
                .map(|(before, next)| (terms.and(before.0, next.0), [&before.1[..], &[next.1]].concat()))
                .collect();
        }
        let mut arms = Vec::new();
        for (when, operands) in combinations.into_iter().filter(|each| each.0 != FALSE) {
            let operands = [0, 1, 2].map(|index| *operands.get(index).unwrap_or(&operands[0]));
            if let Some(fixed) = self.on_terms(function, operands)? {
                arms.push((when, Number::Fixed(fixed)));
                continue;
            }
            let Some((number, proviso)) = self.numbers().apply(function, operands[0], operands[1]) else {
                return beyond();
            };
            self.provisos.push(self.case.terms.implies(when, proviso));
            arms.push((when, number));
        }
        Ok(self.merged(arms))
    }

    /// The result, if terms hold it and its operands.
    fn on_terms(&mut self, function: Function, operands: [Number; 3]) -> Going<Option<Symbolic>> {
        use Function::*;
        let [Number::Fixed(a), Number::Fixed(b), Number::Fixed(c)] = operands else { return Ok(None) };
        let (terms, has_long_numbers) = (&self.case.terms, self.case.terms.value(self.span) != Some(WORD.into()));
        let is_small = |it: Symbolic| !it.is_plain || terms.signed_bits(it.term) <= WORD / 2;
        let is_natural = |it: Symbolic| !it.is_plain || terms.is_never_negative(it.term);
        let is_beyond = match function {
            ZExt | SExt | FRound | FConvert | SToF | UToF | FToS | FToU if terms.value(b.term).is_none() => true,
            _ if !has_long_numbers => false,
            Shl => a.is_plain && terms.value(b.term).is_none_or(|by| by >= (WORD / 2).into()) || !is_small(a),
            Add | Sub | Mul => a.is_plain && b.is_plain && !(is_small(a) && is_small(b)),
            ZExt if terms.value(b.term) == Some(0) => terms.width(a.term) == WORD && !terms.is_never_negative(a.term),
            LShr => !is_natural(a),
            UDiv | URem | ULt => !is_natural(a) || !is_natural(b),
            Clz | Ctz | Popcount | ReverseBits | ReverseBytes | Ror => a.is_plain,
            _ => false,
        };
        if is_beyond { Ok(None) } else { apply(self.case, function, [a, b, c]) }
    }

    /// Runs an instruction whose results have these sorts.
    pub fn execute(
        &mut self,
        info: &InstInfo,
        sorts: &[Sort],
        inputs: &[Held],
        setting: &Setting,
        side: &mut Side,
    ) -> Going<Vec<Held>> {
        let mut poison = self.case.terms.any(inputs.iter().map(|input| input.poison));
        if let (Some((_, _, is_poison)), true) = (self.memory, info.props.contains(tinsel_tables::Props::LOADS)) {
            poison = self.case.terms.or(poison, is_poison);
        }
        let open = |world: &mut World| setting.filling.unwrap_or_else(|| world.streams.free(&mut world.case.terms));
        let mut is_unsteady = inputs.iter().any(|input| input.is_unsteady);
        // A `does` leaves at most 128 bits open, and says nothing of how poison spreads.
        let kind = match (info.name, inputs) {
            ("G_IMPLICIT_DEF", _) => {
                (poison, is_unsteady) = (if self.case.undefined_is_poison { TRUE } else { FALSE }, true);
                let any = open(self);
                Some(self.streams.kind(any))
            }
            ("G_FREEZE", [x]) => {
                (poison, is_unsteady) = (FALSE, false);
                Some(Kind::Choice(x.poison, open(self), self.numbers().open(x.number).bits))
            }
            ("G_ANYEXT", [x]) => {
                is_unsteady = true;
                Some(Kind::Splice(x.sort.width, self.numbers().open(x.number).bits, open(self)))
            }
            ("G_LOAD", _) if let Some((size, contents, _)) = self.memory => {
                Some(Kind::Splice(self.case.terms.shift_by(Op::Shl, size, 3), contents, open(self)))
            }
            ("G_FPTOSI" | "G_FPTOUI", &[Held { number: Number::Fixed(x), .. }]) => {
                let (whole, overflows) = self.numbers().whole_part(x.term, sorts[0].width, info.name == "G_FPTOSI");
                poison = self.case.terms.or(poison, overflows);
                Some(self.streams.kind(whole))
            }
            ("G_SELECT", [condition, a, b]) => {
                let holds = self.numbers().is_true(condition.number);
                let chosen = self.case.terms.ite(holds, a.poison, b.poison);
                poison = self.case.terms.or(condition.poison, chosen);
                None
            }
            _ => None,
        };
        let mut origin = None;
        if sorts.first().is_some_and(|sort| sort.other.is_some_and(Ty::is_pointer)) {
            if info.name == "G_PTR_ADD" && (setting.flags != Flags::NONE || setting.has_unknown_flags) {
                return beyond();
            }
            let condition =
                inputs.first().filter(|_| info.name == "G_SELECT").map(|first| self.numbers().is_true(first.number));
            let origins: Vec<_> = inputs.iter().map(|input| input.origin).collect();
            origin = Origin::of_result(&mut self.case.terms, info, condition, &origins);
        }
        let mut frame = Frame { sorts, inputs, setting, side, poison, results: vec![None; sorts.len()] };
        if let Some(kind) = kind {
            let bits = self.numbers().make(kind);
            frame.results[0] = Some(Number::Open(Open { bits, width: sorts[0].width, is_plain: false }));
        } else {
            // As in the simulator, plain numbers have 128 bits unless an operand has more.
            let terms = &mut self.case.terms;
            let [word, longest] = [WORD, LONGEST].map(|bits| index(terms, bits));
            let widths = sorts.iter().chain(inputs.iter().map(|input| &input.sort));
            let are_wide: Vec<_> = widths.map(|sort| terms.ult(word, sort.width)).collect();
            let mut is_wide = terms.any(are_wide);
            if self.is_short {
                self.provisos.push(terms.not(std::mem::replace(&mut is_wide, FALSE)));
            }
            let outer = std::mem::replace(&mut self.span, terms.ite(is_wide, longest, word));
            frame.effects(self, info.does, &mut FxHashMap::default(), TRUE)?;
            self.span = outer;
        }
        if let ("G_ATOMICRMW_XCHG", [_, x], Some((_, _, was_poison))) = (info.name, inputs, self.memory) {
            frame.poison = was_poison;
            frame.side.stored.iter_mut().for_each(|stored| stored.2 = x.poison);
        }
        let held = |(number, &sort): (&Option<Number>, &Sort)| {
            Some(Held { number: (*number)?, sort, poison: frame.poison, is_unsteady, origin })
        };
        frame.results.iter().zip(sorts).map(held).collect::<Option<_>>().map_or_else(beyond, Ok)
    }
}

struct Frame<'f> {
    sorts: &'f [Sort],
    inputs: &'f [Held],
    setting: &'f Setting,
    side: &'f mut Side,
    poison: Term,
    results: Vec<Option<Number>>,
}

/// What a declaration reads of its instruction's operands.
pub fn operand(world: &mut World, sorts: &[Sort], inputs: &[Held], leaf: Leaf) -> Going<Arms> {
    let input = |operand: u8| usize::from(operand).checked_sub(sorts.len()).map(|input| inputs[input]);
    Ok(match leaf {
        Leaf::Operand(place) => input(place.operand).map(|input| (TRUE, input.number)).into_iter().collect(),
        Leaf::Width(place) => {
            world.count(input(place.operand).map_or_else(|| sorts[usize::from(place.operand)], |it| it.sort).width)
        }
        Leaf::Mem { field: MemField::Size, .. } if let Some((size, ..)) = world.memory => world.count(size),
        _ => return beyond(),
    })
}

impl Frame<'_> {
    fn eval(&mut self, world: &mut World, id: ExprId, locals: &mut FxHashMap<u8, Arms>, path: Term) -> Going<Arms> {
        let mut leaves = |world: &mut World, leaf| match leaf {
            Leaf::HasFlags(_, flags) if self.setting.flags.contains(flags) => Ok(vec![(TRUE, TRUE.into())]),
            Leaf::HasFlags(..) if self.setting.has_unknown_flags => Ok(vec![(TRUE, world.case.terms.fresh(1).into())]),
            Leaf::HasFlags(..) => Ok(vec![(TRUE, FALSE.into())]),
            _ => operand(world, self.sorts, self.inputs, leaf),
        };
        let arms = world.eval_with(id, locals, &mut leaves)?;
        let exists = world.exists(&arms);
        let is_fine = world.case.terms.implies(path, exists);
        self.side.has_meaning = world.case.terms.and(self.side.has_meaning, is_fine);
        Ok(arms)
    }

    fn effects(
        &mut self,
        world: &mut World,
        effects: &[Effect],
        locals: &mut FxHashMap<u8, Arms>,
        path: Term,
    ) -> Going<()> {
        for &effect in effects {
            match effect {
                Effect::Let(local, value) => {
                    let value = self.eval(world, value, locals, path)?;
                    locals.insert(local, value);
                }
                Effect::Set(result, value) if path == TRUE => {
                    let (result, value) = (usize::from(result), self.eval(world, value, locals, path)?);
                    self.results[result] = Some(world.fitted(&value, self.sorts[result].width));
                }
                Effect::Store { value, .. } if self.side.stored.is_none() => {
                    let &[(_, value)] = &self.eval(world, value, locals, path)?[..] else { return beyond() };
                    self.side.stored = Some((path, world.numbers().open(value), self.poison));
                }
                Effect::If(condition, then) => {
                    let value = self.eval(world, condition, locals, path)?;
                    let mut holds = world.is_true(&value);
                    if matches!(then, [Effect::Undefined]) {
                        holds = self.or_on_poison(world, condition, locals, holds)?;
                    }
                    let path = world.case.terms.and(path, holds);
                    if path != FALSE {
                        self.effects(world, then, locals, path)?;
                    }
                }
                Effect::Poison => self.poison = world.case.terms.or(self.poison, path),
                Effect::Undefined => self.side.is_undefined = world.case.terms.or(self.side.is_undefined, path),
                _ => return beyond(),
            }
        }
        Ok(())
    }

    /// Poison may be any value, so division by it is undefined, and so is that of it by -1.
    fn or_on_poison(
        &mut self,
        world: &mut World,
        condition: ExprId,
        locals: &mut FxHashMap<u8, Arms>,
        holds: Term,
    ) -> Going<Term> {
        let &[dividend, divisor] = self.inputs else { return Ok(holds) };
        let (width, last) = (dividend.sort.width, world.case.terms.offset(dividend.sort.width, u128::MAX));
        let least = Number::Open(Open { bits: world.numbers().make(Kind::Bit(last)), width, is_plain: false });
        let worst = [Held { number: least, ..dividend }, divisor];
        let overflows =
            world.eval_with(condition, locals, &mut |world, leaf| operand(world, self.sorts, &worst, leaf))?;
        let overflows = world.is_true(&overflows);
        let overflows = world.case.terms.and(dividend.poison, overflows);
        Ok(world.case.terms.any([holds, divisor.poison, overflows]))
    }
}
