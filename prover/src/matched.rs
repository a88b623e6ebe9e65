//! The instructions that a pattern matches, with a variable for all that it leaves open.

use std::mem::take;

use rustc_hash::FxHashMap;
use tinsel_tables::{Arg, ImmForm, ImmKind, Leaf, MemField, OperandKind, Place, Query, Stage, Step, Ty};

use super::case::{Case, Datum, Going, Stop, Style};
use super::execute::Instruction;
use super::expr::{Inputs, Value, fits, holds, leaves};
use super::logic::{FALSE, Term};
use super::origins::{Origin, strays};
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
    origins: FxHashMap<Place, Option<Origin>>,
    /// What `distance` has shown of the objects of pointers.
    pub related: Vec<Term>,
    /// What the loads that stay where they are have read.
    pub distant_memory: Vec<(Term, Term)>,
    /// The open bits of the instructions that outlive the rule, which may differ from one use to the next.
    pub unsteady: Vec<Term>,
    /// The width that the legalizer asks a `widen` rule for.
    pub wide: u32,
    pub run: Run,
    /// What the instructions that outlive the rule have done.
    pub inherited: Run,
}

impl<'a> Matched<'a> {
    pub fn new(case: &Case, pattern: &'a Pattern, typing: Typing<'a>, variables: &'a [(String, Leaf)]) -> Self {
        let (values, immediates, started, order, sizes, addresses, answers, upper_bits) = Default::default();
        let (origins, unsteady, distant_memory, related) = Default::default();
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
            origins,
            unsteady,
            related,
            distant_memory,
            wide: 0,
            run,
            inherited,
        }
    }

    /// Runs the pattern's instructions, and assumes its guards.
    pub fn establish(&mut self, case: &mut Case) -> Going<()> {
        let pattern = self.pattern;
        self.run.sees_poison = self.can_be_poison(case);
        choose_undefined(case, pattern)?;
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

    /// A machine sees only bits, so poison plays no part in selection unless a freeze must get rid of it.
    fn can_be_poison(&self, case: &Case) -> bool {
        // Selection mends a freeze that has no copy, so that is no reason for a search to stop a compile.
        self.pattern.rule.stage != Stage::Select || self.pattern.has("G_FREEZE") && case.decider.has_solver()
    }

    /// Or unless it is in the arm that a select does not choose. Its register may give other bits at each read, and
    /// what is known of it need not be true of those.
    fn may_be_empty_register(&self, case: &Case, place: Place) -> bool {
        let (pattern, same) = (self.pattern, self.pattern.same.of(place));
        let reads = |step: &Step| match *step {
            Step::Emit { args, .. } => {
                args.iter().filter(|arg| matches!(arg, Arg::Matched(read) if same.contains(read))).count()
            }
            _ => 0,
        };
        let is_analysed = |leaf| matches!(leaf, Leaf::Query(Query::KnownZero | Query::KnownOne | Query::SignBits, _));
        same.iter().all(|&place| pattern.is_in_arm(place))
            && (pattern.rule.steps.iter().map(reads).sum::<usize>() > 1
                || pattern.guards().flat_map(|guard| leaves(case.rules, guard)).any(is_analysed))
    }

    /// What a guard would read.
    pub fn read(&mut self, case: &mut Case, leaf: Leaf) -> Going<Value> {
        self.leaf(case, leaf)
    }

    /// Has a counterexample show a value, once.
    pub fn mention(&self, case: &mut Case, name: String, value: Term, style: Style) {
        if case.named.iter().all(|named| named.name != name) {
            case.name(name, value, style);
        }
    }

    /// The object of a pointer that has been computed.
    pub fn origin(&self, case: &mut Case, place: Place) -> Option<Origin> {
        let first = self.pattern.same.of(place)[0];
        self.typing.of(place).filter(|ty| ty.is_pointer())?;
        let of_input =
            || self.pattern.definitions(place).is_empty().then(|| Origin::named(&mut case.terms, &self.name(place)));
        self.origins.get(&first).copied().unwrap_or_else(of_input)
    }

    fn name_variables(&mut self, case: &mut Case) -> Going<()> {
        let rest = take(&mut case.named);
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
        let can_be_poison = self.can_be_poison(case) || self.may_be_empty_register(case, place);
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
        // Nothing says what is stored between a load that stays where it is and the root.
        let stays = node.info.accesses > 0 && self.pattern.replaced().all(|other| other.number != node.number);
        let is_apart = stays && !node.is_earlier_store();
        let memory = is_apart.then(|| (take(&mut case.memory), take(&mut case.poisoned_memory)));
        let mut results = inst.execute(case, &mut self.run)?;
        if let Some(memory) = memory {
            self.distant_memory.append(&mut case.memory);
            (case.memory, case.poisoned_memory) = memory;
        }
        if types.first().is_some_and(|ty| ty.is_pointer()) && !results.is_empty() {
            let origins: Vec<_> = node.inputs().map(|place| self.origin(case, place)).collect();
            let origin =
                Origin::of_result(&mut case.terms, node.info, inputs.first().map(|first| first.bits), &origins);
            self.origins.insert(self.pattern.same.of(node.place(0))[0], origin);
            if let ("G_PTR_ADD", [base, offset]) = (node.info.name, &inputs[..]) {
                let mut poison = strays(case, node.flags, origin, base.bits, offset.bits);
                // It may have flags that the pattern does not ask for.
                if survives && self.can_be_poison(case) {
                    let (moves, has_flags) = (case.terms.is_true(offset.bits), case.terms.fresh(1));
                    let may_stray = case.terms.and(moves, has_flags);
                    poison = case.terms.or(poison, may_stray);
                }
                results[0].poison[0] = case.terms.or(results[0].poison[0], poison);
            }
        }
        // Others may see what such an instruction chose, so the rule must be right whatever that was.
        if survives || node.number != 0 && node.info.name == "G_FREEZE" {
            let open = self.run.choices.split_off(choices);
            self.unsteady.extend(open.into_iter().filter(|_| node.info.name != "G_FREEZE"));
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
        if stays {
            self.run.accesses.truncate(accesses);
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

/// The reader makes `G_IMPLICIT_DEF` of both `undef` and `poison`, so a rule must be right for each.
pub fn choose_undefined(case: &mut Case, pattern: &Pattern) -> Going<()> {
    let is_undefined =
        |step: &Step| matches!(*step, Step::Emit { opcode, .. } if case.rules.inst(opcode).name == "G_IMPLICIT_DEF");
    if pattern.has("G_IMPLICIT_DEF") || pattern.rule.steps.iter().any(is_undefined) {
        case.undefined_is_poison = case.choose(|_| Ok(vec![0, 1]))? == 1;
    }
    Ok(())
}

/// A leaf of a declaration, about the matched instruction with this number.
pub fn moved(leaf: Leaf, inst: u8) -> Leaf {
    match leaf {
        Leaf::Operand(place) => Leaf::Operand(Place { inst, ..place }),
        Leaf::Width(place) => Leaf::Width(Place { inst, ..place }),
        Leaf::Query(query, place) => Leaf::Query(query, Place { inst, ..place }),
        Leaf::Mem { index, field, .. } => Leaf::Mem { inst, index, field },
        Leaf::HasFlags(_, flags) => Leaf::HasFlags(inst, flags),
        other => other,
    }
}
