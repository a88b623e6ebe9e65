//! Proves a rule on integers at all of their widths at once, from 1 bit to the most that a type can have.
//!
//! Widths are variables, and values are [`streams`]. Too little is assumed of those for a failure to mean anything, so
//! this only ever proves. What it cannot is left to the widths one by one.

mod meaning;
mod numbers;
mod opaque;
mod operands;
mod streams;
mod words;

use rustc_hash::FxHashMap;
use tinsel_tables::bytecode::Check;
use tinsel_tables::{Action, Arg, Flags, InstInfo, MemSource, OperandKind, Place, Props, Stage, Step, Ty, TypeExpr};

use self::meaning::{Held, Setting, Side, Sort, World, beyond, operand};
use self::numbers::{Number, Open};
use self::operands::{Operands, fits_access, is_among};
use self::streams::{INDEX_BITS, Kind, Shift, index};
use crate::case::{Case, Going};
use crate::legality::Legality;
use crate::logic::{Effort, FALSE, Op, TRUE, Term, Verdict, WORD};
use crate::pattern::{Pattern, address_operand};
use crate::reach::Family;

/// How many facts are worth giving the solver, in its first attempt and in its last.
const MOST_FACTS: [usize; 2] = [6_000, 12_000];

/// What is to be shown of a rule.
#[derive(Clone, Copy, PartialEq)]
pub enum Aim {
    Right,
    NeverApplies,
}

/// Succeeds only if that is sure for a family of types. `legality` is given unless no clause leads to the rule.
pub fn prove(
    case: &mut Case,
    pattern: &Pattern,
    family: &Family,
    legality: Option<&Legality>,
    aim: Aim,
    effort: Effort,
) -> Going<()> {
    let is_loose = |flags: Flags| flags.intersects(Flags::CONTRACT | Flags::NSZ);
    if pattern.rule.stage == Stage::Select || pattern.nodes.iter().any(|node| is_loose(node.flags)) {
        return beyond();
    }
    crate::matched::choose_undefined(case, pattern)?;
    let is_short = pattern.rule.stage == Stage::Combine && family.widest() <= WORD;
    for is_hopeful in [true, false] {
        let mut world = World::new(case, is_hopeful, is_short);
        let [is_unsound, fails] = failures(&mut world, pattern, family, legality, aim)?;
        if !matches!(ask(&mut world, is_unsound, effort)?, Verdict::Impossible) {
            continue;
        }
        for most_facts in MOST_FACTS.into_iter().take(if effort == Effort::Full { MOST_FACTS.len() } else { 1 }) {
            world.streams.fill_gaps(&mut world.case.terms, most_facts);
            match ask(&mut world, fails, effort)? {
                Verdict::Impossible => return Ok(()),
                Verdict::Possible(_) => {}
                Verdict::Unknown => break,
            }
        }
        break;
    }
    beyond()
}

fn ask(world: &mut World, formula: Term, effort: Effort) -> Going<Verdict> {
    let Case { terms, decider, .. } = &mut *world.case;
    let whole = terms.all(world.streams.facts.iter().copied().chain([formula]));
    Ok(decider.decide_directly(terms, whole, effort)?)
}

/// When the streams may not stand for the numbers, and when the rule is wrong if they do.
fn failures(
    world: &mut World,
    pattern: &Pattern,
    family: &Family,
    legality: Option<&Legality>,
    aim: Aim,
) -> Going<[Term; 2]> {
    let old = Operands::new(world, pattern, family)?;
    let side = Side { is_undefined: FALSE, has_meaning: TRUE, stored: None };
    let (temps, results, claims, well_typed) = Default::default();
    let mut proof = Proof { old, side, temps, results, claims, well_typed };
    // The provisos are shown from the guards, so those may take on none that they can do without.
    let is_hopeful = std::mem::take(&mut world.is_hopeful);
    for guard in pattern.guards() {
        let (earlier, holds) = (world.provisos.len(), proof.old.holds(world, guard)?);
        proof.old.assume(world, holds, earlier);
    }
    if pattern.rule.stage != Stage::Combine {
        let (earlier, is_bidden) = (world.provisos.len(), proof.is_bidden(world, legality)?);
        proof.old.assume(world, is_bidden, earlier);
    }
    world.is_hopeful = is_hopeful;
    pattern.rule.steps.iter().try_for_each(|&step| proof.step(world, step))?;
    proof.compare(world)?;

    let Proof { old, side, mut claims, well_typed, .. } = proof;
    let (mut assumed, terms) = (old.assumed, &mut world.case.terms);
    let excludes_ill_typed = legality.is_none() && pattern.rule.stage != Stage::Combine;
    if excludes_ill_typed { &mut assumed } else { &mut claims }.extend(well_typed);
    assumed.push(terms.and_not(old.side.has_meaning, old.side.is_undefined));
    claims.push(if aim == Aim::Right { terms.and_not(side.has_meaning, side.is_undefined) } else { FALSE });
    let (on_types, is_sound) = (terms.all(old.on_types), terms.all(world.provisos.iter().copied()));
    let (assumed, holds) = (terms.all(assumed.into_iter().chain([on_types, is_sound])), terms.all(claims));
    Ok([terms.and_not(on_types, is_sound), terms.and_not(assumed, holds)])
}

struct Proof<'p> {
    old: Operands<'p>,
    side: Side,
    temps: FxHashMap<u8, Held>,
    results: FxHashMap<u8, Held>,
    claims: Vec<Term>,
    /// What the verifier asks of the new instructions.
    well_typed: Vec<Term>,
}

impl Proof<'_> {
    fn sort(&mut self, world: &mut World, ty: TypeExpr) -> Going<Sort> {
        let width = match ty {
            TypeExpr::Fixed(ty) if ty.is_vector() => return beyond(),
            TypeExpr::Fixed(ty) => return Ok(Sort::of(&mut world.case.terms, ty)),
            TypeExpr::Of(place) => return self.old.sort(place).map_or_else(beyond, Ok),
            TypeExpr::Scalar(width) => self.old.eval(world, width)?,
        };
        let &[(exists, width)] = &width[..] else { return beyond() };
        let width = world.numbers().amount(width);
        self.well_typed.extend([exists, is_among(&mut world.case.terms, width, |_| true)]);
        Ok(Sort { width, other: None })
    }

    fn value(&mut self, world: &mut World, arg: Arg) -> Going<Held> {
        match arg {
            Arg::Matched(place)
                if place.inst == 0
                    && let Some(&defined) = self.results.get(&place.operand) =>
            {
                Ok(defined)
            }
            Arg::Matched(place) => self.old.value(world, place),
            Arg::Temp(temp) => Ok(self.temps[&temp]),
            _ => beyond(),
        }
    }

    fn constant(&mut self, world: &mut World, value: tinsel_tables::ExprId, sort: Sort) -> Going<Held> {
        let arms = self.old.eval(world, value)?;
        self.claims.push(world.exists(&arms));
        Ok(Held { number: world.fitted(&arms, sort.width), sort, poison: FALSE, is_unsteady: false, origin: None })
    }

    fn step(&mut self, world: &mut World, step: Step) -> Going<()> {
        match step {
            Step::Emit { opcode, args, flags, mem } => {
                self.emit(world, world.case.rules.inst(opcode), args, flags, mem)?
            }
            Step::Constant { temp, ty, value } => {
                let sort = self.sort(world, ty)?;
                let constant = self.constant(world, value, sort)?;
                self.temps.insert(temp, constant);
            }
            Step::Split { temp, of } => {
                let whole = self.value(world, of)?;
                let (mut numbers, width) = (world.numbers(), whole.sort.width);
                let (is_odd, half) = (numbers.terms.bit(width, 0), numbers.terms.shift_by(Op::LShr, width, 1));
                self.well_typed.push(numbers.terms.not(is_odd));
                let low = numbers.open(whole.number).bits;
                let high = numbers.make(Kind::Moved(low, Shift { offset: half, reverses: false }));
                for (temp, bits) in [(temp, low), (temp + 1, high)] {
                    let number = Number::Open(Open { bits, width: half, is_plain: false });
                    self.temps.insert(temp, Held { number, sort: Sort { width: half, other: None }, ..whole });
                }
            }
            Step::Replace { result, with } => {
                let (value, wanted) = (self.value(world, with)?, self.sort(world, TypeExpr::Of(Place::root(result)))?);
                self.well_typed.push(value.sort.equals(&mut world.case.terms, wanted));
                self.results.insert(result, value);
            }
        }
        Ok(())
    }

    fn emit(&mut self, world: &mut World, info: &InstInfo, args: &[Arg], flags: Flags, mem: &[MemSource]) -> Going<()> {
        let (outputs, mut sorts, mut inputs) = (&args[..info.results.into()], Vec::new(), Vec::new());
        let is_modelled = !flags.intersects(Flags::CONTRACT | Flags::NSZ)
            && crate::flags::fault(world.case.rules, self.old.pattern, info, flags).is_none();
        if !is_modelled || !mem.is_empty() && !self.is_same_access(info, args) {
            return beyond();
        }
        for &output in outputs {
            sorts.push(match output {
                Arg::NewTemp(_, ty) => self.sort(world, ty)?,
                Arg::Matched(place) => self.sort(world, TypeExpr::Of(place))?,
                _ => return beyond(),
            });
        }
        for (&arg, declared) in args.iter().zip(info.operands).skip(outputs.len()) {
            inputs.push(match (arg, declared.kind) {
                (Arg::Immediate(value), OperandKind::Immediate(kind)) => {
                    let kind = world.case.rules.imm_kind(kind);
                    let sort = Sort::of(&mut world.case.terms, Ty::scalar(kind.width.into()));
                    let mut input = self.constant(world, value, sort)?;
                    let bits = match input.number {
                        Number::Fixed(fixed) => fixed.term,
                        Number::Open(open) => world.numbers().low_bits(open.bits, kind.width.into()),
                    };
                    input.number = bits.into();
                    self.claims.push(crate::expr::fits(world.case, kind, bits)?);
                    input
                }
                _ => self.value(world, arg)?,
            });
        }
        self.check_types(world, info, &sorts, &inputs)?;
        let setting = Setting { flags, has_unknown_flags: false, filling: None };
        for (&output, value) in outputs.iter().zip(world.execute(info, &sorts, &inputs, &setting, &mut self.side)?) {
            match output {
                Arg::NewTemp(temp, _) => self.temps.insert(temp, value),
                Arg::Matched(place) => self.results.insert(place.operand, value),
                _ => return beyond(),
            };
        }
        Ok(())
    }

    /// Whether a new access differs from the root's only in its types, so that no width matters to where and how it is.
    fn is_same_access(&self, info: &InstInfo, args: &[Arg]) -> bool {
        let (pattern, root) = (self.old.pattern, self.old.pattern.root());
        !pattern.rule.reshapes_memory
            && info.name == root.info.name
            && address_operand(info).map(|operand| args[operand]) == root.address().map(Arg::Matched)
    }

    fn check_types(&mut self, world: &mut World, info: &InstInfo, sorts: &[Sort], inputs: &[Held]) -> Going<()> {
        let all: Vec<_> = sorts.iter().copied().chain(inputs.iter().map(|input| input.sort)).collect();
        let terms = &mut world.case.terms;
        if info.props.contains(Props::SIDE_EFFECTS) {
            return beyond();
        }
        for (declared, sort) in info.operands.iter().zip(&all) {
            let OperandKind::Typed(variable) = declared.kind else { continue };
            let first = info.operands.iter().position(|other| other.kind == declared.kind).unwrap_or(0);
            self.well_typed.extend([sort.equals(terms, all[first]), sort.is(terms, |ty| info.takes(variable, ty))]);
        }
        if matches!(info.name, "G_BITCAST" | "COPY") {
            self.well_typed.push(terms.eq(all[0].width, all[1].width));
        }
        if let Some((size, ..)) = world.memory.filter(|_| info.accesses > 0) {
            self.well_typed.push(fits_access(terms, info, all[0], size));
        }
        if let Some(requires) = info.requires {
            self.well_typed.push(world.holds(requires, &mut |world, leaf| operand(world, sorts, inputs, leaf))?);
        }
        Ok(())
    }

    fn compare(&mut self, world: &mut World) -> Going<()> {
        let (root, at) = (*self.old.pattern.root(), world.case.terms.var("the bit", INDEX_BITS));
        self.old.filling = self.results.get(&0).map(|new| world.numbers().open(new.number).bits);
        self.old.execute(world, &root)?;
        for place in root.places().take(root.info.results.into()) {
            let (old, new) = (self.old.value(world, place)?, self.results[&place.operand]);
            if root.info.name == "G_FREEZE" && new.is_unsteady {
                return beyond();
            }
            let is_free = world.case.terms.or(old.poison, self.old.is_unused(place));
            let is_same = match (old.number, new.number) {
                (Number::Fixed(a), Number::Fixed(b)) if a.width(&world.case.terms) == b.width(&world.case.terms) => {
                    world.case.terms.eq(a.term, b.term)
                }
                _ => {
                    let [a, b] = [old, new].map(|side| world.numbers().open(side.number));
                    agree_at(world, a, b, at)
                }
            };
            let origins = old.origin.zip(new.origin);
            let keeps_origin = origins.map_or(TRUE, |(old, new)| new.stands_in_for(&mut world.case.terms, old));
            let is_same = world.case.terms.and(is_same, keeps_origin);
            let refines = world.case.terms.and_not(is_same, new.poison);
            self.claims.push(world.case.terms.or(is_free, refines));
        }
        match (self.old.side.stored, self.side.stored) {
            (None, None) => {}
            (Some((was_stored, old, was_poison)), Some((is_stored, new, is_poison))) => {
                let (is_same, terms) = (agree_at(world, old, new, at), &mut world.case.terms);
                let (refines, matters) = (terms.and_not(is_same, is_poison), terms.and_not(was_stored, was_poison));
                self.claims.extend([terms.eq(was_stored, is_stored), terms.implies(matters, refines)]);
            }
            _ => return beyond(),
        }
        Ok(())
    }

    /// Whether the legalizer may ask for the rule. This mirrors [`Legality::assume_bidden`].
    fn is_bidden(&mut self, world: &mut World, legality: Option<&Legality>) -> Going<Term> {
        let (pattern, wide) = (self.old.pattern, self.old.wide);
        let (mut bidden, mut earlier) = (FALSE, Vec::<(u16, Term)>::new());
        let Some(legality) = legality else { return Ok(TRUE) };
        for clause in legality.clauses(pattern.root().opcode) {
            let mut applies = TRUE;
            for &check in &clause.checks {
                let passes = match check {
                    Check::Opcode(..) => TRUE,
                    Check::Type(place, types) if let Some(sort) = self.old.sort(place) => {
                        sort.is(&mut world.case.terms, |ty| types.contains(ty))
                    }
                    Check::Guard(guard) if applies != FALSE => self.old.holds(world, guard)?,
                    Check::Guard(_) => FALSE,
                    _ => return beyond(),
                };
                applies = world.case.terms.and(applies, passes);
            }
            let terms = &mut world.case.terms;
            let bids = match (clause.rule.action, pattern.rule.stage) {
                (Some(Action::Widen { operand, at_least }), Stage::Widen) => {
                    let Some(Sort { width, .. }) = self.old.sort(Place::root(operand)) else { return beyond() };
                    let (least, half) = (index(terms, at_least.into()), terms.shift_by(Op::LShr, wide, 1));
                    let (too_short, no_longer) = (
                        [terms.ult(wide, width), terms.ult(wide, least)],
                        [terms.eq(wide, least), terms.ult(half, width)],
                    );
                    let (too_short, no_longer) = (terms.any(too_short), terms.any(no_longer));
                    terms.and_not(no_longer, too_short)
                }
                (Some(Action::Narrow), Stage::Narrow) | (Some(Action::Lower), Stage::Lower) => TRUE,
                _ => FALSE,
            };
            let taken = terms.any(earlier.iter().filter(|each| each.0 == clause.rule.file).map(|each| each.1));
            let is_first = terms.and_not(applies, taken);
            let bids = terms.and(is_first, bids);
            bidden = terms.or(bidden, bids);
            earlier.push((clause.rule.file, applies));
        }
        // Integers that are kept in memory are lowered whatever the clauses say.
        let terms = &mut world.case.terms;
        for sort in pattern
            .root()
            .places()
            .filter_map(|place| self.old.sort(place))
            .filter(|_| pattern.rule.stage == Stage::Lower)
        {
            let word = index(terms, WORD);
            let is_large = terms.ult(word, sort.width);
            bidden = terms.or(bidden, is_large);
        }
        Ok(bidden)
    }
}

/// Whether two values have the same bit at an index, if it is one of the first's.
fn agree_at(world: &mut World, old: Open, new: Open, at: Term) -> Term {
    let terms = &mut world.case.terms;
    let [was, is] = [old, new].map(|side| world.streams.watch(terms, side.bits, at));
    let (is_inside, is_same) = (terms.ult(at, old.width), terms.eq(was, is));
    terms.implies(is_inside, is_same)
}
