//! Machine instructions whose operands are any registers and immediates that suit them.

use tinsel_tables::{ClassId, Flags, ImmForm, ImmKind, InstInfo, Leaf, OperandKind, PhysReg, RuleSet, Ty};

use super::case::{Case, Datum, Going, Style};
use super::claim::Claims;
use super::execute::{Instruction, feature};
use super::expr::{Inputs, Value, fits, holds};
use super::logic::{FALSE, TRUE, Term};
use super::run::Run;
use super::state::named_registers;
use super::value::Symbolic;

/// The width of a [`PhysReg`].
pub const REGISTER_BITS: u32 = 8;

/// An instruction whose operands are immediates, or the indices of registers.
#[derive(Clone)]
pub struct Allocated {
    pub info: &'static InstInfo,
    pub operands: Vec<Term>,
}

/// Something that valid operands satisfy.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Condition {
    /// The operand with this index is in its class, or fits its kind.
    Suits(usize),
    Tied(usize),
    /// This result shares a register with no input.
    Early(usize),
    ResultsApart,
    Requires,
}

impl Condition {
    /// What is wrong if it does not hold.
    pub fn fault(self, info: &InstInfo) -> String {
        let (name, operand) = (info.name, |index: usize| info.operands[index].name);
        match self {
            Condition::Suits(index) => format!("`{}` of `{name}` cannot hold its operand", operand(index)),
            Condition::Tied(index) => {
                format!("`{}` of `{name}` is not in the register that it is tied to", operand(index))
            }
            Condition::Early(index) => format!("`{}` of `{name}` is `early`, and shares a register", operand(index)),
            Condition::ResultsApart => format!("two results of `{name}` share a register"),
            Condition::Requires => format!("the `requires` of `{name}` does not hold"),
        }
    }
}

pub fn class_of(info: &InstInfo, index: usize) -> Option<ClassId> {
    if let OperandKind::Register(class) = info.operands[index].kind { Some(class) } else { None }
}

pub fn kind_of(rules: &RuleSet, info: &InstInfo, index: usize) -> Option<&'static ImmKind> {
    if let OperandKind::Immediate(kind) = info.operands[index].kind { Some(rules.imm_kind(kind)) } else { None }
}

/// The type of an operand's register, or an integer as wide as its immediate.
pub fn type_of(rules: &RuleSet, info: &InstInfo, index: usize) -> Ty {
    let width = || Ty::scalar(kind_of(rules, info, index).map_or(1, |kind| kind.width.into()));
    class_of(info, index).map_or_else(width, |class| rules.class(class).ty)
}

/// Runs a machine instruction on the values of its inputs, and gives those of its results.
pub fn run_on(case: &mut Case, info: &'static InstInfo, inputs: &[Term], run: &mut Run) -> Going<Vec<Term>> {
    let types: Vec<_> =
        (0..info.operands.len()).map(|index| Ty::scalar(type_of(case.rules, info, index).bits())).collect();
    let inputs: Vec<_> = inputs.iter().map(|&input| Datum::from(input)).collect();
    let inst =
        Instruction { info, types: &types, inputs: &inputs, flags: Flags::NONE, has_unknown_flags: false, size: 0 };
    Ok(inst.execute(case, run)?.into_iter().map(|result| result.bits).collect())
}

impl Allocated {
    /// With a variable for each operand. They are not yet assumed to be valid.
    pub fn new(case: &mut Case, info: &'static InstInfo) -> Allocated {
        let mut inst = Allocated { info, operands: Vec::new() };
        for (index, operand) in info.operands.iter().enumerate() {
            let term = match operand.tied_to {
                Some(result) => inst.operands[usize::from(result)],
                None => inst.variable(case, index, operand.name),
            };
            inst.operands.push(term);
        }
        inst
    }

    /// Any valid operands.
    pub fn valid(case: &mut Case, info: &'static InstInfo) -> Going<Allocated> {
        let inst = Allocated::new(case, info);
        inst.assume_valid(case)?;
        Ok(inst)
    }

    /// A variable that could be an operand.
    pub fn variable(&self, case: &mut Case, index: usize, name: &str) -> Term {
        case.terms.var(name, kind_of(case.rules, self.info, index).map_or(REGISTER_BITS, |kind| kind.width.into()))
    }

    /// Has a counterexample show an operand.
    pub fn show(&self, case: &mut Case, index: usize, name: &str) {
        let style = match kind_of(case.rules, self.info, index).map(|kind| kind.form) {
            Some(ImmForm::Enum(names)) => Style::Member(names),
            Some(_) => Style::Number,
            None => Style::Register,
        };
        case.name(name, self.operands[index], style);
    }

    pub fn show_all(&self, case: &mut Case) {
        self.info.operands.iter().enumerate().for_each(|(index, operand)| self.show(case, index, operand.name));
    }

    /// The inputs, with anything in each register, whichever that is.
    pub fn any_inputs(&self, case: &mut Case) -> Vec<Term> {
        let input = |index: usize| {
            let name = self.info.operands[index].name;
            if class_of(self.info, index).is_none() {
                self.show(case, index, name);
                return self.operands[index];
            }
            let value = case.terms.var(&format!("the value of {name}"), type_of(case.rules, self.info, index).bits());
            case.name(name, value, Style::Bits);
            value
        };
        (self.info.results.into()..self.operands.len()).map(input).collect()
    }

    pub fn assume_valid(&self, case: &mut Case) -> Going<()> {
        self.conditions(case)?.into_iter().try_for_each(|(_, holds)| case.assume(holds))
    }

    pub fn conditions(&self, case: &mut Case) -> Going<Vec<(Condition, Term)>> {
        let (mut conditions, results) = (Vec::new(), usize::from(self.info.results));
        for (index, (operand, &term)) in self.info.operands.iter().zip(&self.operands).enumerate() {
            let suits = match operand.kind {
                OperandKind::Register(class) => is_among(case, term, case.rules.class(class).order.iter().copied()),
                OperandKind::Immediate(kind) => match case.rules.imm_kind(kind) {
                    kind @ ImmKind { form: ImmForm::Number | ImmForm::Enum(_), .. } => fits(case, kind, term)?,
                    kind @ &ImmKind { form: ImmForm::RegisterList(class), .. } => {
                        let numbers = case.rules.class(class).order.iter().map(|&reg| case.rules.register(reg).number);
                        let listable = numbers.fold(0, |mask, number| mask | 1u128.unbounded_shl(number.into()));
                        let (others, fits) = (case.terms.like(term, !listable), fits(case, kind, term)?);
                        let strays = case.terms.and(term, others);
                        let has_strays = case.terms.is_true(strays);
                        case.terms.and_not(fits, has_strays)
                    }
                    _ => TRUE,
                },
                OperandKind::Typed(_) => FALSE,
            };
            conditions.push((Condition::Suits(index), suits));
            if let Some(result) = operand.tied_to {
                conditions.push((Condition::Tied(index), case.terms.eq(term, self.operands[usize::from(result)])));
            }
            for result in 0..index.min(results) {
                let is_early = self.info.operands[result].early && operand.tied_to != Some(result as u8);
                if index < results || is_early {
                    let condition = if index < results { Condition::ResultsApart } else { Condition::Early(result) };
                    let overlap = self.overlap(case, result, index);
                    conditions.push((condition, case.terms.not(overlap)));
                }
            }
        }
        if let Some(requires) = self.info.requires {
            conditions.push((Condition::Requires, holds(case, requires, &mut &*self)?));
        }
        Ok(conditions)
    }

    /// Whether two operands are registers with a bit in common.
    pub fn overlap(&self, case: &mut Case, a: usize, b: usize) -> Term {
        let (Some(first), Some(second)) = (class_of(self.info, a), class_of(self.info, b)) else { return FALSE };
        let (rules, [a, b]) = (case.rules, [a, b].map(|index| self.operands[index]));
        let (is_same, is_zero) = (case.terms.eq(a, b), is_zero(case, a));
        let are_alike = rules.class(first).members.overlaps(rules.class(second).members);
        let mut overlap = if are_alike { case.terms.and_not(is_same, is_zero) } else { FALSE };
        for &reg in rules.class(first).order {
            let others = rules.class(second).order.iter().copied();
            let is_over = is_among(
                case,
                b,
                others.filter(|&other| other != reg && rules.units(other).overlaps(rules.units(reg))),
            );
            if is_over != FALSE {
                let is_this = case.terms.is(a, reg.0.into());
                let both = case.terms.and(is_this, is_over);
                overlap = case.terms.or(overlap, both);
            }
        }
        overlap
    }
}

/// In guards and requirements a register stands for its number.
impl Inputs for &Allocated {
    fn leaf(&mut self, case: &mut Case, leaf: Leaf) -> Going<Value> {
        Ok(match leaf {
            Leaf::Operand(place) => {
                let term = self.operands[usize::from(place.operand)];
                let Some(class) = class_of(self.info, place.operand.into()) else { return Ok(Value::vector(term)) };
                let number = case.rules.class(class).order.iter().fold(term, |otherwise, &reg| {
                    let number = case.terms.like(term, case.rules.register(reg).number.into());
                    let is_this = case.terms.is(term, reg.0.into());
                    case.terms.ite(is_this, number, otherwise)
                });
                Symbolic::unsigned(&mut case.terms, number).into()
            }
            Leaf::Register(reg) => Value::number(&mut case.terms, case.rules.register(reg).number),
            Leaf::Feature(index) => feature(case, index),
            _ => Value::default(),
        })
    }
}

pub fn index_of(case: &mut Case, reg: PhysReg) -> Term {
    case.terms.constant(reg.0.into(), REGISTER_BITS)
}

fn is_among(case: &mut Case, register: Term, members: impl Iterator<Item = PhysReg>) -> Term {
    let each: Vec<_> = members.map(|reg| case.terms.is(register, reg.0.into())).collect();
    case.terms.any(each)
}

fn is_zero(case: &mut Case, register: Term) -> Term {
    let zeros = case.rules.registers.iter().zip(0..).filter(|(info, _)| info.is_zero);
    is_among(case, register, zeros.map(|(_, index)| PhysReg(index)))
}

/// What each register that has been looked at holds at the start.
#[derive(Default)]
struct RegisterFile(Vec<(Term, Term)>);

impl RegisterFile {
    /// What a register holds after some writes.
    fn read(&mut self, case: &mut Case, register: Term, width: u32, writes: &[(Term, Term)]) -> Term {
        let first = self.first(case, register, width);
        let alike: Vec<_> = writes.iter().filter(|write| case.terms.width(write.1) == width).collect();
        let last = alike.into_iter().fold(first, |otherwise, &(written, value)| {
            let is_same = case.terms.eq(written, register);
            case.terms.ite(is_same, value, otherwise)
        });
        let is_zero = is_zero(case, register);
        case.terms.ite(is_zero, first, last)
    }

    fn first(&mut self, case: &mut Case, register: Term, width: u32) -> Term {
        let (is_zero, zero) = (is_zero(case, register), case.terms.constant(0, width));
        if is_zero == TRUE {
            return zero;
        }
        let unseen = case.terms.fresh(width);
        let mut value = case.terms.ite(is_zero, zero, unseen);
        for &(seen, contents) in self.0.iter().filter(|seen| case.terms.width(seen.1) == width).collect::<Vec<_>>() {
            let is_same = case.terms.eq(seen, register);
            value = if is_same == TRUE { return contents } else { case.terms.ite(is_same, contents, value) };
        }
        self.0.push((register, value));
        value
    }

    /// What some instructions do, and the registers that they write with their values.
    fn execute(&mut self, case: &mut Case, insts: &[Allocated], is_shown: bool) -> Going<(Run, Vec<(Term, Term)>)> {
        let (mut run, mut writes) = (Run::new(), Vec::new());
        for Allocated { info, operands } in insts {
            let mut inputs = operands[info.results.into()..].to_vec();
            for (input, index) in inputs.iter_mut().zip(usize::from(info.results)..) {
                if class_of(info, index).is_some() {
                    *input = self.read(case, *input, type_of(case.rules, info, index).bits(), &writes);
                    if is_shown {
                        case.name(format!("the value of {}", info.operands[index].name), *input, Style::Bits);
                    }
                }
            }
            // A meaning may also name a register outright.
            for reg in named_registers(case.rules, info) {
                let index = index_of(case, reg);
                run.registers.push((reg, self.read(case, index, case.rules.register(reg).bits.into(), &writes)));
            }
            let given = run.registers.len();
            writes.extend(operands.iter().copied().zip(run_on(case, info, &inputs, &mut run)?));
            writes.extend(run.registers.drain(..).skip(given).map(|(reg, value)| (index_of(case, reg), value)));
        }
        Ok((run, writes))
    }
}

/// What must hold for `new` to do what `old` does to all but the `dead` registers, and the choices that `old` leaves open.
pub fn stands_in(case: &mut Case, old: &Allocated, new: &[Allocated], dead: &[Term]) -> Going<(Claims, Vec<Term>)> {
    let mut file = RegisterFile::default();
    let (old_run, old_writes) = file.execute(case, std::slice::from_ref(old), true)?;
    let (new_run, new_writes) = file.execute(case, new, false)?;
    case.assume(old_run.has_meaning)?;
    let (mut claims, mut seen) = (Claims::default(), Vec::new());
    for (index, &(register, value)) in old_writes.iter().chain(&new_writes).enumerate() {
        let width = case.terms.width(value);
        if seen.contains(&(register, width)) {
            continue;
        }
        seen.push((register, width));
        let [was, is] = [&old_writes, &new_writes].map(|writes| Datum::from(file.read(case, register, width, writes)));
        let is_dead: Vec<_> = dead.iter().map(|&dead| case.terms.eq(dead, register)).collect();
        let is_dead = case.terms.any(is_dead);
        let name = match (old.info.operands[..old.info.results.into()].get(index), case.terms.value(register)) {
            (Some(result), _) => format!("the result `{}`", result.name),
            (_, Some(reg)) => format!("the register `{}`", case.rules.register(PhysReg(reg as u8)).name),
            _ => "a register".to_owned(),
        };
        claims.refines(case, &name, &was, &is, Style::Bits, is_dead);
    }
    claims.same_effects(case, &old_run, &new_run);
    claims.keeps_accesses(case, &old_run, &new_run);
    for inst in new {
        claims.require(inst.info.align <= old.info.align, || format!("`{}` needs more alignment", inst.info.name));
    }
    Ok((claims, old_run.choices))
}
