//! Runs the steps of a rule's result, and says what must hold for them to be valid. This mirrors the selector's `apply`.

use rustc_hash::FxHashMap;
use tinsel_tables::{
    Arg, Bits, ExprId, Flags, InstInfo, Leaf, MemSource, Opcode, OperandKind, Place, Query, Stage, Step, Ty, TypeExpr,
};

use super::case::{Case, Datum, Going, Stop, Style};
use super::claim::Claims;
use super::execute::Instruction;
use super::expr::{Value, eval, fits, holds};
use super::legality::Legality;
use super::logic::{FALSE, TRUE, Term};
use super::matched::Matched;
use super::ordering::Emitted;
use super::origins::{Origin, strays};
use super::pattern::address_operand;
use super::run::{Access, Run};
use super::types::{access_sizes, agree, takes};
use super::vectors::of_lane;

/// The steps cannot go on; a claim that fails says why.
struct Invalid;

type Building<T> = Going<Result<T, Invalid>>;

/// Unwraps a [`Building`].
macro_rules! valid {
    ($building:expr) => {
        match $building? {
            Ok(value) => value,
            Err(Invalid) => return Ok(Err(Invalid)),
        }
    };
}

pub struct Replacement<'m, 'a> {
    matched: &'m mut Matched<'a>,
    run: Run,
    temps: FxHashMap<u8, (Datum, Ty)>,
    results: FxHashMap<u8, Datum>,
    /// The registers that hold narrow values.
    padded: FxHashMap<(Term, u32), Term>,
    /// Whether a result that is not well typed shows that the rule is not meant for these types.
    excludes_ill_typed: bool,
    claims: Claims,
    emitted: Vec<Emitted>,
    /// The objects of the pointers that have been made.
    origins: Vec<(Arg, Option<Origin>)>,
}

/// All that must hold for the rule's result to stand in for what it matched.
pub fn claims(case: &mut Case, matched: &mut Matched, legality: &Legality, excludes_ill_typed: bool) -> Going<Claims> {
    let mut run = std::mem::replace(&mut matched.inherited, Run::new());
    run.sees_poison = matched.pattern.rule.stage != Stage::Select;
    let (temps, results, padded, claims, emitted, origins) = Default::default();
    let mut new = Replacement { matched, run, temps, results, padded, excludes_ill_typed, claims, emitted, origins };
    for &step in new.matched.pattern.rule.steps {
        if new.step(case, step)?.is_err() {
            return Ok(new.claims);
        }
    }
    new.compare_results(case)?;
    new.claims.same_effects(case, &new.matched.run, &new.run);
    new.claims.same_registers(case, &new.matched.run, &new.run);
    super::state::claims(case.rules, new.matched.pattern, &mut new.claims);
    let mut of_accesses = super::placement::claims(case, new.matched, &new.emitted)?.0;
    of_accesses.extend(super::ordering::claims(case, new.matched, &new.emitted)?.0);
    if !of_accesses.is_empty() {
        let is_met = if excludes_ill_typed { TRUE } else { legality.lets_through(case, new.matched)? };
        of_accesses
            .into_iter()
            .for_each(|claim| new.claims.add(case.terms.implies(is_met, claim.holds), || claim.fault));
    }
    case.memory.append(&mut new.matched.distant_memory);
    Ok(new.claims)
}

impl Replacement<'_, '_> {
    fn selects(&self) -> bool {
        self.matched.pattern.rule.stage == Stage::Select
    }

    fn invalid<T>(&mut self, why: String) -> Building<T> {
        if self.excludes_ill_typed {
            return Err(Stop::Excluded);
        }
        self.claims.add(FALSE, || why);
        Ok(Err(Invalid))
    }

    fn eval(&mut self, case: &mut Case, id: ExprId) -> Going<Value> {
        let value = eval(case, id, self.matched)?;
        let exists = value.exists(&mut case.terms);
        self.claims.add(exists, || "the result computes a number that has no value".to_owned());
        Ok(value)
    }

    fn pinned(&mut self, case: &mut Case, id: ExprId) -> Going<u32> {
        let number = self.eval(case, id)?.unsigned(&mut case.terms, 128);
        case.pin(number)
    }

    fn ty(&mut self, case: &mut Case, ty: TypeExpr) -> Building<Ty> {
        let ty = match ty {
            TypeExpr::Fixed(ty) => ty,
            TypeExpr::Of(place) => self.matched.typing.of(place).ok_or(Stop::Excluded)?,
            TypeExpr::Scalar(width) => match self.pinned(case, width)? {
                0 => return self.invalid("the result has a type of no bits".to_owned()),
                width => Ty::scalar(width),
            },
        };
        if ty.element_bits() > Bits::MAX_WIDTH { Err(Stop::TooWide) } else { Ok(Ok(ty)) }
    }

    fn step(&mut self, case: &mut Case, step: Step) -> Building<()> {
        match step {
            Step::Emit { opcode, args, flags, mem } => return self.emit(case, opcode, args, flags, mem),
            Step::Constant { temp, ty, value } => {
                let ty = valid!(self.ty(case, ty));
                let lane = self.eval(case, value)?.signed(&mut case.terms, ty.element_bits());
                let lanes = ty.lanes() as usize;
                let bits = case.terms.join(&vec![lane; lanes]);
                self.temps.insert(temp, (Datum { bits, poison: vec![FALSE; lanes] }, ty));
            }
            Step::Split { temp, of } => {
                let (whole, ty) = self.value(case, of)?;
                if ty.bits() > 2 * Bits::MAX_WIDTH {
                    return Err(Stop::TooWide);
                } else if !ty.bits().is_multiple_of(2) {
                    return self.invalid(format!("the result splits `{ty}` into halves"));
                }
                let ((high, low), poison) = (case.terms.split(whole.bits, ty.bits() / 2), case.terms.any(whole.poison));
                for (temp, bits) in [(temp, low), (temp + 1, high)] {
                    self.temps.insert(temp, (Datum { bits, poison: vec![poison] }, Ty::scalar(ty.bits() / 2)));
                }
            }
            Step::Replace { result, with } => {
                let ((value, ty), wanted) = (self.value(case, with)?, self.matched.typing.of(Place::root(result)));
                if !self.selects() && Some(ty) != wanted {
                    return self.invalid(format!("the result is `{ty}`, and the pattern `{}`", wanted.unwrap_or(ty)));
                }
                let origin = self.origin(case, with);
                self.origins.push((Arg::Matched(Place::root(result)), origin));
                self.results.insert(result, value);
            }
        }
        Ok(Ok(()))
    }

    fn value(&mut self, case: &mut Case, arg: Arg) -> Going<(Datum, Ty)> {
        Ok(match arg {
            Arg::Matched(place) => {
                let ty = self.matched.typing.of(place).ok_or(Stop::Excluded)?;
                match self.results.get(&place.operand).filter(|_| place.inst == 0) {
                    Some(defined) => (defined.clone(), ty),
                    None => (self.matched.value(case, place)?, ty),
                }
            }
            Arg::Register(reg) => {
                (self.run.register(case, reg).into(), Ty::scalar(case.rules.register(reg).bits.into()))
            }
            Arg::Temp(temp) => self.temps[&temp].clone(),
            _ => unreachable!("the rule compiler gives a value where one is needed"),
        })
    }

    fn origin(&self, case: &mut Case, arg: Arg) -> Option<Origin> {
        match (self.origins.iter().find(|made| made.0 == arg), arg) {
            (Some(made), _) => made.1,
            (None, Arg::Matched(place)) if !self.selects() => self.matched.origin(case, place),
            _ => None,
        }
    }

    /// A new pointer comes from the object of the one that it replaces.
    fn keep_origin(&mut self, case: &mut Case, new: Arg, old: Place, is_ignored: Term, what: &str) {
        if let (Some(new), Some(old)) = (self.origin(case, new), self.matched.origin(case, old)) {
            let (is_kept, related) = (new.stands_in_for(&mut case.terms, old), self.matched.related.iter().copied());
            let related = case.terms.all(related);
            let matters = case.terms.and_not(related, is_ignored);
            self.claims.add(case.terms.implies(matters, is_kept), || format!("{what} may point into another object"));
        }
    }

    /// A value as a register of `width` bits holds it. The bits above a narrow value are anything.
    fn in_register(&mut self, case: &mut Case, arg: Option<Arg>, bits: Term, width: u32) -> Term {
        let Some(spare @ 1..) = width.checked_sub(case.terms.width(bits)) else { return case.terms.zext(bits, width) };
        let Some(Arg::Matched(place)) = arg else {
            return *self.padded.entry((bits, width)).or_insert_with(|| {
                let above = case.terms.fresh(spare);
                case.terms.concat(above, bits)
            });
        };
        let name = format!("the bits above {}", self.matched.name(place));
        let above = case.terms.var(&name, spare);
        if case.named.iter().all(|named| named.name != name) {
            self.matched.upper_bits.push((place, above));
            case.name(name, above, Style::UnlessZero);
        }
        case.terms.concat(above, bits)
    }

    fn input(&mut self, case: &mut Case, arg: Arg, info: &InstInfo, index: usize) -> Going<(Datum, Ty)> {
        let operand = info.operands[index];
        let kind = match operand.kind {
            OperandKind::Immediate(kind) => case.rules.imm_kind(kind),
            // A frame slot stands for its address.
            OperandKind::Register(class)
                if let Arg::Matched(place) = arg
                    && self.matched.kind(case, place).is_some() =>
            {
                let width = case.rules.class(class).ty.bits();
                return Ok((self.matched.immediate_as(case, place, width).into(), Ty::scalar(width)));
            }
            OperandKind::Typed(_) | OperandKind::Register(_) => {
                let (mut value, mut ty) = self.value(case, arg)?;
                if let OperandKind::Register(class) = operand.kind {
                    value = read_register(case, &value);
                    ty = Ty::scalar(case.rules.class(class).ty.bits());
                }
                value.bits = self.in_register(case, Some(arg), value.bits, ty.bits());
                return Ok((value, ty));
            }
        };
        let width = kind.width.into();
        let bits = match arg {
            Arg::Matched(place) => self.matched.immediate_as(case, place, width),
            Arg::Offset(place, amount) => {
                let amount = self.eval(case, amount)?.signed(&mut case.terms, width);
                let base = self.matched.immediate_as(case, place, width);
                case.terms.add(base, amount)
            }
            Arg::Immediate(value) => {
                let bits = self.eval(case, value)?.signed(&mut case.terms, width);
                let fits = fits(case, kind, bits)?;
                self.claims.add(fits, || format!("`{}` of `{}` does not fit `{}`", operand.name, info.name, kind.name));
                bits
            }
            _ => unreachable!("the rule compiler gives an immediate where one is needed"),
        };
        Ok((bits.into(), Ty::scalar(width)))
    }

    fn emit(&mut self, case: &mut Case, opcode: Opcode, args: &[Arg], flags: Flags, mem: &[MemSource]) -> Building<()> {
        let info = case.rules.inst(opcode);
        let (outputs, mut types, mut inputs) = (&args[..info.results.into()], Vec::new(), Vec::new());
        for (&output, operand) in outputs.iter().zip(info.operands) {
            types.push(match (output, operand.kind) {
                (_, OperandKind::Register(class)) => Ty::scalar(case.rules.class(class).ty.bits()),
                (Arg::NewTemp(_, ty), _) => valid!(self.ty(case, ty)),
                (Arg::Matched(place), _) => valid!(self.ty(case, TypeExpr::Of(place))),
                _ => unreachable!("a generic instruction defines values"),
            });
        }
        for (index, &arg) in args.iter().enumerate().skip(outputs.len()) {
            let (input, ty) = self.input(case, arg, info, index)?;
            types.push(ty);
            inputs.push(input);
        }
        if info.name == "G_FREEZE" && self.is_frozen_once(opcode, args[1]) {
            inputs[0].poison.fill(FALSE);
        }
        super::nans::open_inputs(case, self.matched, info, args, &types, &mut inputs);
        // Selection sees to it that the copy which a freeze becomes has a register of its own.
        if self.selects() && info.name == "COPY" && self.freezes() && outputs == [Arg::Matched(Place::root(0))] {
            inputs[0] = read_register(case, &inputs[0]);
        }
        let size = match mem.first() {
            Some(MemSource { size: Some(size), .. }) => self.pinned(case, *size)?,
            Some(source) => self.matched.size(case, self.matched.pattern.node(source.inst))?,
            None => 0,
        };
        let inst = Instruction { info, types: &types, inputs: &inputs, flags, has_unknown_flags: false, size };
        if !self.selects() {
            valid!(self.check_types(case, &inst));
        }
        if let Some(fault) = super::flags::fault(case.rules, self.matched.pattern, info, flags) {
            self.claims.add(FALSE, || fault);
        }

        super::requirements::claims(case, &inst, args, &mut self.claims)?;

        let (before, choices) = (self.run.accesses.len(), self.run.choices.len());
        let mut values = inst.execute(case, &mut self.run)?;
        if info.name == "G_FREEZE" && self.freezes() {
            self.run.choices.truncate(choices);
            values[0].bits = self.chosen_again(case, values[0].bits);
        }
        self.follow_pointers(case, &inst, args, mem, &mut values);
        let pointer = address_operand(info).filter(|_| info.accesses > 0).map(|operand| types[operand]);
        let (accesses, source) = (self.run.accesses[before..].to_vec(), mem.first().map(|source| source.inst));
        self.emitted.push(Emitted { info, inputs: inputs.clone(), accesses, source, pointer });
        if let Some(source) = mem.first() {
            let accesses = self.run.accesses[before..].to_vec();
            self.check_memory_operand(case, info, source, size, &accesses)?;
        } else {
            self.claims.aligned(case, info, &self.run.accesses[before..]);
        }
        for ((&output, mut value), ty) in outputs.iter().zip(values).zip(types) {
            super::nans::open_result(case, info, ty, &mut value);
            match output {
                Arg::NewTemp(temp, _) => drop(self.temps.insert(temp, (value, ty))),
                Arg::Matched(place) => drop(self.results.insert(place.operand, value)),
                Arg::Register(reg) => {
                    self.run.registers.push((reg, value.bits));
                    self.run.set_by_name.extend(Some(reg).filter(|&reg| super::state::is_untracked(case.rules, reg)));
                }
                _ => unreachable!("a result is a value or a register"),
            }
        }
        Ok(Ok(()))
    }

    fn freezes(&self) -> bool {
        self.matched.pattern.root().info.name == "G_FREEZE"
    }

    /// A value with other bits wherever they are open.
    fn chosen_again(&self, case: &mut Case, value: Term) -> Term {
        let open = self.run.choices.iter().chain(&self.matched.unsteady);
        let others: Vec<_> = open.map(|&choice| (choice, case.terms.fresh(case.terms.width(choice)))).collect();
        let words: Vec<_> =
            case.terms.words(value).into_iter().map(|word| case.terms.substitute(word, &others)).collect();
        case.terms.join(&words)
    }

    fn follow_pointers(
        &mut self,
        case: &mut Case,
        inst: &Instruction,
        args: &[Arg],
        mem: &[MemSource],
        values: &mut [Datum],
    ) {
        let (info, results) = (inst.info, usize::from(inst.info.results));
        if let (Some(new), Some(source)) = (address_operand(info), mem.first())
            && let Some(old) = self.matched.pattern.node(source.inst).address()
        {
            self.keep_origin(case, args[new], old, FALSE, &format!("the address of `{}`", info.name));
        }
        if results == 0 || !inst.types[0].is_pointer() || self.selects() {
            return;
        }
        let origins: Vec<_> = args[results..].iter().map(|&arg| self.origin(case, arg)).collect();
        let origin = Origin::of_result(&mut case.terms, info, inst.inputs.first().map(|first| first.bits), &origins);
        self.origins.push((if let Arg::NewTemp(temp, _) = args[0] { Arg::Temp(temp) } else { args[0] }, origin));
        if let ("G_PTR_ADD", [base, offset]) = (info.name, inst.inputs) {
            let strays = strays(case, inst.flags, origin, base.bits, offset.bits);
            values[0].poison[0] = case.terms.or(values[0].poison[0], strays);
        }
    }

    /// Nothing else depends on the bits of an input where that is poison, so they can serve as what one freeze picks.
    fn is_frozen_once(&self, freeze: Opcode, arg: Arg) -> bool {
        let pattern = self.matched.pattern;
        let freezes = |step: &&Step| matches!(step, Step::Emit { opcode, .. } if *opcode == freeze);
        matches!(arg, Arg::Matched(place) if pattern.definitions(place).is_empty())
            && pattern.rule.steps.iter().filter(freezes).count() == 1
    }

    /// A new generic instruction must pass the verifier.
    fn check_types(&mut self, case: &mut Case, inst: &Instruction) -> Building<()> {
        let &Instruction { info, types, inputs, size, .. } = inst;
        let is_value = |index: usize| matches!(info.operands[index].kind, OperandKind::Typed(_));
        let values: Vec<_> = (0..types.len()).map(|index| is_value(index).then_some(types[index])).collect();
        let suits = |index: usize| {
            let alike =
                |other: usize| info.operands[other].kind != info.operands[index].kind || types[other] == types[index];
            let is_taken = || match self.matched.typing.is_one_lane {
                true => of_lane(types[index]).any(|ty| takes(info, index, ty)),
                false => takes(info, index, types[index]),
            };
            !is_value(index) || is_taken() && (0..index).all(alike)
        };
        let listed = || values.iter().flatten().map(Ty::to_string).collect::<Vec<_>>().join(", ");
        let mut operands = |case: &mut Case, leaf| {
            Ok(match leaf {
                Leaf::Width(place) => Value::number(&mut case.terms, types[usize::from(place.operand)].element_bits()),
                Leaf::Operand(place) => Value::vector(inputs[usize::from(place.operand - info.results)].bits),
                _ => Value::default(),
            })
        };
        let required = info.requires.map(|requires| holds(case, requires, &mut operands)).transpose()?;
        if !(0..types.len()).all(suits) || !agree(info, &values) || required == Some(FALSE) {
            return self.invalid(format!(
                "the result has a `{}` with operands that it cannot take ({})",
                info.name,
                listed()
            ));
        }
        if info.accesses > 0 && !access_sizes(info, types[0]).contains(&size) {
            return self.invalid(format!("the result has a `{}` of `{}` with a size of {size}", info.name, types[0]));
        }
        if let Some(required) = required {
            self.claims.add(required, || format!("the result has a `{}` whose `requires` does not hold", info.name));
        }
        Ok(Ok(()))
    }

    /// Later passes believe a memory operand, so it must say where the instruction's bytes are.
    fn check_memory_operand(
        &mut self,
        case: &mut Case,
        info: &InstInfo,
        source: &MemSource,
        size: u32,
        accesses: &[Access],
    ) -> Going<()> {
        let Some(places) = self.matched.addresses.get(&source.inst).cloned() else { return Ok(()) };
        let width = case.terms.width(places[0]);
        let offset = match source.offset {
            Some(offset) => self.eval(case, offset)?.signed(&mut case.terms, width),
            None => case.terms.constant(0, width),
        };
        // Scattered lanes are described one by one, and must stay in their order.
        let per_place = if places.len() == 1 { accesses.len().max(1) } else { 1 };
        let is_complete = places.len() == 1 || accesses.len() == places.len();
        self.claims
            .add(if is_complete { TRUE } else { FALSE }, || format!("`{}` has another number of lanes", info.name));
        for (index, base) in places.into_iter().enumerate() {
            let address = case.terms.add(base, offset);
            let described = Access { address, bytes: size, when: self.run.continues, is_write: false };
            self.claims.described(case, info, described, accesses.chunks(per_place).nth(index).unwrap_or_default());
        }
        Ok(())
    }

    fn compare_results(&mut self, case: &mut Case) -> Going<()> {
        let root = *self.matched.pattern.root();
        for place in root.places().take(root.info.results.into()) {
            let (old, ty) = (self.matched.value(case, place)?, self.matched.typing.of(place).ok_or(Stop::Excluded)?);
            let mut new = self.results[&place.operand].clone();
            let replaced = self.matched.pattern.rule.steps.iter().find_map(|step| match *step {
                Step::Replace { result, with } if result == place.operand => Some(with),
                _ => None,
            });
            new.bits = self.in_register(case, replaced, new.bits, ty.bits());
            if self.selects() && new.poison.len() != old.poison.len() {
                new.poison = vec![case.terms.any(new.poison); old.poison.len()];
            }
            let unused = self.matched.answer(Leaf::Query(Query::Unused, place)).unwrap_or(FALSE);
            let name = match root.info.results {
                1 => "the result".to_owned(),
                _ => format!("the result `{}`", root.info.operands[usize::from(place.operand)].name),
            };
            self.claims.refines(case, &name, &old, &new, Style::Typed(ty), unused);
            if self.origins.iter().any(|made| made.0 == Arg::Matched(place)) {
                let is_ignored = case.terms.or(unused, old.poison[0]);
                self.keep_origin(case, Arg::Matched(place), place, is_ignored, &name);
            }
            if self.freezes() && !self.selects() {
                let again = self.chosen_again(case, new.bits);
                self.claims.add(case.terms.eq(new.bits, again), || {
                    "the result may differ from one use to the next".to_owned()
                });
            }
        }
        Ok(())
    }
}

/// A machine instruction reads bits, and where the program has poison they may be others each time.
fn read_register(case: &mut Case, value: &Datum) -> Datum {
    let poison = vec![FALSE; value.poison.len()];
    if value.poison == poison {
        return value.clone();
    }
    let width = case.terms.width(value.bits) / poison.len() as u32;
    let lanes = value.poison.iter().zip(0..).map(|(&is_poison, lane)| {
        let (any, bits) = (case.terms.fresh(width), case.terms.extract(value.bits, lane * width, width));
        case.terms.ite(is_poison, any, bits)
    });
    let lanes: Vec<_> = lanes.collect();
    Datum { bits: case.terms.join(&lanes), poison }
}
