//! The instructions that a pattern matches, with a variable for all that it leaves open.

use rustc_hash::FxHashMap;
use tinsel_tables::{Flags, Function, ImmForm, ImmKind, Leaf, MemField, OperandKind, Place, Stage, Ty};

use super::case::{Case, Datum, Going, Stop, Style};
use super::execute::Instruction;
use super::expr::{Inputs, fits, holds, leaves};
use super::logic::{FALSE, Op, Term};
use super::pattern::{Node, Pattern};
use super::run::Run;
use super::types::{Typing, access_sizes};

pub struct Matched<'a> {
    pub pattern: &'a Pattern,
    pub typing: Typing<'a>,
    variables: &'a [(String, Leaf)],
    survivors: Vec<u8>,
    pub values: FxHashMap<Place, Datum>,
    /// The operands that are no values.
    pub immediates: FxHashMap<Place, Term>,
    /// The instructions whose execution has begun.
    started: Vec<u8>,
    /// Those that have been executed, in that order.
    pub order: Vec<u8>,
    pub sizes: FxHashMap<u8, u32>,
    /// The address of each instruction that accesses memory.
    pub addresses: FxHashMap<u8, Vec<Term>>,
    /// What guards have asked about values and memory operands.
    pub answers: Vec<(Leaf, Term)>,
    /// The undefined bits above each narrow value that the result takes from a register.
    pub upper_bits: Vec<(Place, Term)>,
    /// The products that may be fused with an addition.
    fusable: Vec<Term>,
    /// The width that the legalizer asks a `widen` rule for.
    pub wide: u32,
    pub run: Run,
    /// What the instructions that outlive the rule have done.
    pub inherited: Run,
}

impl<'a> Matched<'a> {
    pub fn new(case: &Case, pattern: &'a Pattern, typing: Typing<'a>, variables: &'a [(String, Leaf)]) -> Self {
        let (values, immediates, started, order, sizes, addresses, answers, upper_bits, fusable) = Default::default();
        let (survivors, run, inherited) = (pattern.survivors(case.rules), Run::new(), Run::new());
        Matched {
            pattern,
            typing,
            variables,
            survivors,
            values,
            immediates,
            started,
            order,
            sizes,
            addresses,
            answers,
            upper_bits,
            fusable,
            wide: 0,
            run,
            inherited,
        }
    }

    /// Runs the pattern's instructions, and assumes its guards.
    pub fn establish(&mut self, case: &mut Case) -> Going<()> {
        let pattern = self.pattern;
        // Most choices of sizes fail a guard, so guards that need no values come first.
        let needs_values =
            |guard| leaves(case.rules, guard).iter().any(|leaf| matches!(leaf, Leaf::Query(..) | Leaf::Distance(..)));
        let (late, early): (Vec<_>, Vec<_>) = pattern.guards().partition(|&guard| needs_values(guard));
        for guard in early {
            let holds = holds(case, guard, self)?;
            case.assume(holds)?;
        }
        // The interpreter sees to it that no store comes between a folded load and the root.
        for node in pattern.nodes.iter().rev().filter(|node| node.number != 0 && !node.is_earlier_store()) {
            self.execute(case, node)?;
        }
        for node in pattern.nodes.iter().filter(|node| node.is_earlier_store()).chain([pattern.root()]) {
            self.execute(case, node)?;
        }
        for guard in late {
            let holds = holds(case, guard, self)?;
            case.assume(holds)?;
        }
        let is_defined = case.terms.and_not(self.run.has_meaning, self.run.is_undefined);
        case.assume(is_defined)?;
        self.name_variables(case)
    }

    fn name_variables(&mut self, case: &mut Case) -> Going<()> {
        let rest = std::mem::take(&mut case.named);
        for (name, leaf) in self.variables {
            let place = match *leaf {
                Leaf::Operand(place) => place,
                Leaf::Constant(inst) => Place { inst, operand: 0 },
                _ => continue,
            };
            match (self.typing.of(place), self.kind(case, place)) {
                (Some(ty), _) => {
                    let value = self.value(case, place)?;
                    case.name(name, value, Style::Typed(ty));
                }
                (_, Some(kind)) => {
                    let value = self.immediate(case, place, kind);
                    case.name(
                        name,
                        value,
                        if let ImmForm::Enum(names) = kind.form { Style::Member(names) } else { Style::Number },
                    );
                }
                _ => {}
            }
        }
        case.named.extend(rest);
        Ok(())
    }

    /// The rule's name for what is at a place. Naming variables so makes commuted forms give the same terms.
    pub fn name(&self, place: Place) -> String {
        let same = self.pattern.same.of(place);
        let is_here = |leaf: &Leaf| match *leaf {
            Leaf::Operand(named) => same.contains(&named),
            Leaf::Constant(inst) => same.contains(&Place { inst, operand: 0 }),
            _ => false,
        };
        let Some(index) = self.variables.iter().position(|variable| is_here(&variable.1)) else {
            let node = self.pattern.node(same[0].inst);
            let position = self.pattern.nodes.iter().position(|other| other.number == node.number).unwrap_or(0);
            return format!("{}.{}'{position}", node.info.name, node.info.operands[usize::from(same[0].operand)].name);
        };
        // Two uses of one sub-pattern have variables with the same names.
        let name = &self.variables[index].0;
        name.clone() + &"'".repeat(self.variables[..index].iter().filter(|earlier| earlier.0 == *name).count())
    }

    pub fn kind(&self, case: &Case, place: Place) -> Option<&'static ImmKind> {
        match self.pattern.node(place.inst).info.operands.get(usize::from(place.operand))?.kind {
            OperandKind::Immediate(kind) => Some(case.rules.imm_kind(kind)),
            _ => None,
        }
    }

    /// What guards see of an operand that is no value: a number, or a symbol's offset.
    pub fn immediate(&self, case: &mut Case, place: Place, kind: &ImmKind) -> Term {
        let node = self.pattern.node(place.inst);
        let is_constant = node.info.is_constant();
        let (name, bits) = match (self.typing.of(node.place(0)), kind.form) {
            (Some(ty), _) if is_constant => (self.name(node.place(0)), ty.element_bits()),
            (_, ImmForm::Enum(names)) => (self.name(place), names.len().next_power_of_two().ilog2() + 1),
            _ => (self.name(place), kind.width.into()),
        };
        let variable = case.terms.var(&format!("{name} as written"), bits.min(kind.width.into()));
        case.terms.sext(variable, kind.width.into())
    }

    /// What a meaning sees of an operand that is no value. Blocks, slots and symbols are unknown addresses.
    pub fn immediate_as(&self, case: &mut Case, place: Place, width: u32) -> Term {
        let kind = self.kind(case, place).expect("the operand is no value");
        let written = self.immediate(case, place, kind);
        let written = case.terms.sext(written, width);
        if !matches!(kind.form, ImmForm::Symbol { .. }) {
            return written;
        }
        let base = case.terms.var(&format!("&{}", self.name(place)), 64);
        let base = case.terms.sext(base, width);
        case.terms.add(base, written)
    }

    pub fn value(&mut self, case: &mut Case, place: Place) -> Going<Datum> {
        for node in self.pattern.definitions(place) {
            self.execute(case, &node)?;
        }
        let first = self.pattern.same.of(place)[0];
        if let Some(known) = self.values.get(&first) {
            return Ok(known.clone());
        }
        // A value that is its own input has begun and not finished.
        let ty = self.typing.of(place).filter(|_| self.pattern.definitions(place).is_empty()).ok_or(Stop::Excluded)?;
        let name = self.name(place);
        // A register holds bits, even where the program has poison.
        let can_be_poison = self.pattern.rule.stage != Stage::Select;
        let mut poison =
            |lane| if can_be_poison { case.terms.var(&format!("{name}[{lane}] is poison"), 1) } else { FALSE };
        let poison = (0..ty.lanes()).map(&mut poison).collect();
        let value = Datum { bits: case.terms.var(&name, ty.bits()), poison };
        self.values.insert(first, value.clone());
        Ok(value)
    }

    fn execute(&mut self, case: &mut Case, node: &Node) -> Going<()> {
        if self.started.contains(&node.number) {
            return Ok(());
        }
        self.started.push(node.number);
        let (mut types, mut inputs) = (Vec::new(), Vec::new());
        types.extend(node.places().take(node.info.results.into()).filter_map(|place| self.typing.of(place)));
        for place in node.inputs() {
            let input = match self.kind(case, place) {
                Some(kind) => self.checked_immediate(case, place, kind)?.into(),
                None => self.value(case, place)?,
            };
            types.push(self.typing.of(place).unwrap_or(Ty::scalar(case.terms.width(input.bits))));
            inputs.push(input);
        }
        if let Some(requires) = node.info.requires {
            let required =
                holds(case, requires, &mut |case: &mut Case, leaf| self.leaf(case, moved(leaf, node.number)))?;
            case.assume(required)?;
        }
        let size = if node.info.accesses > 0 { self.size(case, node)? } else { 0 };
        let survives = self.survivors.contains(&node.number);
        let (choices, accesses, writes) = (self.run.choices.len(), self.run.accesses.len(), self.run.writes.len());
        let inst = Instruction {
            info: node.info,
            types: &types,
            inputs: &inputs,
            flags: node.flags,
            has_unknown_flags: survives,
            size,
        };
        let mut results = inst.execute(case, &mut self.run)?;
        if node.flags.contains(Flags::CONTRACT) && !survives {
            results.iter_mut().for_each(|result| result.bits = self.contracted(case, result.bits));
        }
        if node.flags.contains(Flags::NSZ) && !survives && types.first().is_some_and(|ty| ty.is_float()) {
            results[0].bits = self.with_either_zero(case, results[0].bits);
        }
        // Others may see what such an instruction chose, so the rule must be right whatever that was.
        if survives || node.number != 0 && node.info.name == "G_FREEZE" {
            self.run.choices.truncate(choices);
            self.inherited.writes.extend(&self.run.writes[writes..]);
        }
        if let Some(access) = self.run.accesses.get(accesses) {
            let extent = |is_write| {
                self.run.accesses[accesses..]
                    .iter()
                    .filter(|each| each.is_write == is_write)
                    .map(|each| each.bytes)
                    .sum::<u32>()
            };
            let all = &self.run.accesses[accesses..];
            let is_scattered = all.iter().any(|each| {
                let distance = case.terms.sub(each.address, access.address);
                case.terms.value(distance).is_none()
            });
            let (places, is_sized) = match is_scattered {
                true => (all.iter().map(|each| each.address).collect(), all.iter().all(|each| each.bytes == size)),
                false => (vec![access.address], extent(false).max(extent(true)) == size),
            };
            if !is_sized {
                return Err(Stop::Excluded);
            }
            self.describe_access(case, node, places)?;
        }
        for (index, result) in results.into_iter().enumerate() {
            let first = self.pattern.same.of(node.place(index))[0];
            let other = self.values.entry(first).or_insert(result.clone());
            let is_same = case.terms.eq(other.bits, result.bits);
            case.assume(is_same)?;
        }
        self.order.push(node.number);
        Ok(())
    }

    fn checked_immediate(&mut self, case: &mut Case, place: Place, kind: &ImmKind) -> Going<Term> {
        let written = self.immediate(case, place, kind);
        self.immediates.insert(place, written);
        let fits = fits(case, kind, written)?;
        case.assume(fits)?;
        let is_address = matches!(kind.form, ImmForm::Symbol { .. });
        Ok(self.immediate_as(case, place, if is_address { 64 } else { kind.width.into() }))
    }

    /// With `nsz`, a float that is zero may have either sign.
    fn with_either_zero(&mut self, case: &mut Case, result: Term) -> Term {
        let magnitude = case.terms.extract(result, 0, case.terms.width(result) - 1);
        let (is_zero, flips) = (case.terms.is(magnitude, 0), self.run.choice(case, 1));
        let (changes, flipped) = (case.terms.and(is_zero, flips), case.terms.flip_sign(result));
        case.terms.ite(changes, flipped, result)
    }

    /// A sum with `contract` may be fused with a product that has it too.
    fn contracted(&mut self, case: &mut Case, result: Term) -> Term {
        let (op, a, b) = case.terms.view(result);
        let (product, _) = case.terms.without_flip(result);
        if case.terms.view(product).0 == Op::Float(Function::FMul, 0) {
            self.fusable.push(product);
        }
        let mut value = result;
        for (addend, other) in [(a, b), (b, a)].into_iter().filter(|_| op == Op::Float(Function::FAdd, 0)) {
            let (product, is_negated) = case.terms.without_flip(addend);
            if self.fusable.contains(&product) {
                let (_, x, y) = case.terms.view(product);
                let x = if is_negated { case.terms.flip_sign(x) } else { x };
                let fused = case.terms.float(Function::Fma, 0, case.terms.width(result), &[x, y, other]);
                let fuses = self.run.choice(case, 1);
                value = case.terms.ite(fuses, fused, value);
            }
        }
        value
    }

    pub fn size(&mut self, case: &mut Case, node: &Node) -> Going<u32> {
        if let Some(&size) = self.sizes.get(&node.number) {
            return Ok(size);
        }
        let ty = self.typing.of(node.place(0)).unwrap_or(Ty::S8);
        let size = case.choose(|_| Ok(access_sizes(node.info, ty).rev().map(u128::from).collect()))? as u32;
        self.sizes.insert(node.number, size);
        Ok(size)
    }

    /// A memory operand describes one range of bytes, or each lane of a gather or a scatter.
    fn describe_access(&mut self, case: &mut Case, node: &Node, places: Vec<Term>) -> Going<()> {
        let address = places[0];
        let align = self.mem_field(case, node.number, MemField::Align)?;
        let below = case.terms.offset(align, u128::MAX);
        let below = case.terms.zext(below, case.terms.width(address));
        for &place in &places {
            let misalignment = case.terms.and(place, below);
            let is_aligned = case.terms.is(misalignment, 0);
            case.assume(is_aligned)?;
        }
        self.addresses.insert(node.number, places);
        let size = case.terms.constant(self.sizes[&node.number].into(), 32);
        case.name(format!("address of {}", node.info.name), address, Style::Bits);
        case.name(format!("size of {}", node.info.name), size, Style::Number);
        case.name(format!("align of {}", node.info.name), align, Style::Number);
        Ok(())
    }
}

/// A leaf of a declaration, about the matched instruction with this number.
fn moved(leaf: Leaf, inst: u8) -> Leaf {
    match leaf {
        Leaf::Operand(place) => Leaf::Operand(Place { inst, ..place }),
        Leaf::Width(place) => Leaf::Width(Place { inst, ..place }),
        other => other,
    }
}
