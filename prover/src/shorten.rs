//! A `shorten` rule: two machine instructions on the same registers. This mirrors the pass that applies them.

use tinsel_tables::{
    ClassId, Expr, Flags, ImmForm, ImmKind, InstInfo, Leaf, OperandKind, PhysReg, ShortOperand, Shortening, Ty,
};

use super::case::{Case, Datum, Going, Stop, Style};
use super::claim::Claims;
use super::execute::{Instruction, feature};
use super::expr::{Inputs, Value, eval, fits, holds};
use super::logic::{FALSE, TRUE, Term};
use super::run::Run;
use super::value::Symbolic;

/// The width of a [`PhysReg`].
const REGISTER_BITS: u32 = 8;

/// An instruction whose operands are immediates, or the indices of registers.
struct Allocated {
    info: &'static InstInfo,
    operands: Vec<Term>,
}

/// What each register that has been looked at holds before either instruction.
#[derive(Default)]
struct RegisterFile(Vec<(Term, Term)>);

impl RegisterFile {
    fn read(&mut self, case: &mut Case, register: Term, width: u32) -> Term {
        let (is_zero, zero) = (is_zero(case, register), case.terms.constant(0, width));
        let unseen = case.terms.fresh(width);
        let mut value = case.terms.ite(is_zero, zero, unseen);
        for &(seen, contents) in self.0.iter().filter(|seen| case.terms.width(seen.1) == width).collect::<Vec<_>>() {
            let is_same = case.terms.eq(seen, register);
            value = if is_same == TRUE { return contents } else { case.terms.ite(is_same, contents, value) };
        }
        self.0.push((register, value));
        value
    }
}

/// What must hold for the shorter instruction to do what the longer does, and the choices that the longer leaves open.
pub fn claims(case: &mut Case, long: &'static InstInfo, rule: &Shortening) -> Going<(Claims, Vec<Term>)> {
    let mut operands = Vec::new();
    for operand in long.operands {
        let (width, style) = match operand.kind {
            OperandKind::Immediate(kind) => match case.rules.imm_kind(kind) {
                ImmKind { width, form: ImmForm::Enum(names), .. } => ((*width).into(), Style::Member(names)),
                kind => (kind.width.into(), Style::Number),
            },
            _ => (REGISTER_BITS, Style::Register),
        };
        let variable = match operand.tied_to {
            Some(result) => operands[usize::from(result)],
            None => case.terms.var(operand.name, width),
        };
        operands.push(variable);
        case.name(operand.name, variable, style);
    }
    let mut long = Allocated { info: long, operands };
    let mut short = Allocated { info: case.rules.inst(rule.to), operands: Vec::new() };
    let mut dead = Vec::new();
    for (&source, operand) in rule.operands.iter().zip(short.info.operands) {
        let term = match (source, operand.kind) {
            (ShortOperand::Clobber(reg), _) => {
                dead.push(case.terms.constant(reg.0.into(), REGISTER_BITS));
                dead[dead.len() - 1]
            }
            (ShortOperand::Same(index), OperandKind::Immediate(kind)) => {
                let value = Value::vector(long.operands[usize::from(index)]);
                held(case, &value, case.rules.imm_kind(kind))?
            }
            (ShortOperand::Computed(value), OperandKind::Immediate(kind)) => {
                let value = eval(case, value, &mut long)?;
                held(case, &value, case.rules.imm_kind(kind))?
            }
            (ShortOperand::Same(index), _) if case.terms.width(long.operands[usize::from(index)]) == REGISTER_BITS => {
                long.operands[usize::from(index)]
            }
            _ => return Err(Stop::Excluded),
        };
        short.operands.push(term);
    }
    long.assume_valid(case)?;
    short.assume_valid(case)?;
    if let Some(guard) = rule.guard {
        let holds = holds(case, guard, &mut long)?;
        case.assume(holds)?;
    }

    let mut file = RegisterFile::default();
    let (old, old_writes) = long.execute(case, &mut file, true)?;
    let (new, new_writes) = short.execute(case, &mut file, false)?;
    case.assume(old.has_meaning)?;
    let mut claims = Claims::default();
    for (index, &(register, value)) in old_writes.iter().chain(&new_writes).enumerate() {
        if old_writes[..index.min(old_writes.len())].iter().any(|earlier| earlier.0 == register) {
            continue;
        }
        let before = file.read(case, register, case.terms.width(value));
        let [was, is] = [&old_writes, &new_writes].map(|writes| Datum::from(after(case, writes, register, before)));
        let is_dead: Vec<_> = dead.iter().map(|&dead| case.terms.eq(dead, register)).collect();
        let is_lost = is_zero(case, register);
        let is_dead = case.terms.any(is_dead.into_iter().chain([is_lost]));
        let name = long.info.operands[..long.info.results.into()].get(index).map(|result| result.name);
        let name = name.map_or("a register".to_owned(), |name| format!("the result `{name}`"));
        claims.refines(case, &name, &was, &is, Style::Bits, is_dead);
    }
    claims.same_effects(case, &old, &new);
    let needs_more = short.info.align > long.info.align;
    claims.add(if needs_more { FALSE } else { TRUE }, || format!("`{}` needs more alignment", short.info.name));
    Ok((claims, old.choices))
}

/// A number as an operand of a kind, which must hold all of it.
fn held(case: &mut Case, value: &Value, kind: &ImmKind) -> Going<Term> {
    let terms = &mut case.terms;
    let (whole, held) = (value.signed(terms, 128), value.signed(terms, kind.width.into()));
    let ways = [terms.sext(held, 128), terms.zext(held, 128)].map(|extended| terms.eq(extended, whole));
    let (is_whole, exists) = (terms.any(ways), value.exists(terms));
    case.assume(is_whole)?;
    case.assume(exists)?;
    Ok(held)
}

fn after(case: &mut Case, writes: &[(Term, Term)], register: Term, before: Term) -> Term {
    writes.iter().fold(before, |otherwise, &(written, value)| {
        if case.terms.width(value) != case.terms.width(before) {
            return otherwise;
        }
        let is_same = case.terms.eq(written, register);
        case.terms.ite(is_same, value, otherwise)
    })
}

fn is_zero(case: &mut Case, register: Term) -> Term {
    let zeros = case.rules.registers.iter().zip(0..).filter(|(info, _)| info.is_zero);
    let each: Vec<_> = zeros.map(|(_, index)| case.terms.is(register, index)).collect();
    case.terms.any(each)
}

fn members(case: &Case, class: ClassId) -> Vec<PhysReg> {
    case.rules.class(class).members.indices().map(|index| PhysReg(index as u8)).collect()
}

impl Allocated {
    fn assume_valid(&mut self, case: &mut Case) -> Going<()> {
        for (index, (operand, &term)) in self.info.operands.iter().zip(&self.operands).enumerate() {
            let suits = match operand.kind {
                OperandKind::Register(class) => {
                    let each: Vec<_> =
                        members(case, class).into_iter().map(|reg| case.terms.is(term, reg.0.into())).collect();
                    case.terms.any(each)
                }
                OperandKind::Immediate(kind) => match case.rules.imm_kind(kind) {
                    kind @ ImmKind { form: ImmForm::Number | ImmForm::Enum(_), .. } => fits(case, kind, term)?,
                    _ => TRUE,
                },
                OperandKind::Typed(_) => FALSE,
            };
            case.assume(suits)?;
            if let Some(result) = operand.tied_to {
                let is_tied = case.terms.eq(term, self.operands[usize::from(result)]);
                case.assume(is_tied)?;
            }
            // No instruction gives two results to one register.
            for &earlier in self.operands[..index].iter().filter(|_| index < self.info.results.into()) {
                let is_shared = case.terms.eq(term, earlier);
                let is_zero = is_zero(case, term);
                let is_apart = case.terms.implies(is_shared, is_zero);
                case.assume(is_apart)?;
            }
        }
        if let Some(requires) = self.info.requires {
            let holds = holds(case, requires, self)?;
            case.assume(holds)?;
        }
        Ok(())
    }

    /// What the instruction does, and the registers that it writes with their values.
    fn execute(&self, case: &mut Case, file: &mut RegisterFile, is_shown: bool) -> Going<(Run, Vec<(Term, Term)>)> {
        let (mut run, mut types, mut inputs) = (Run::new(), Vec::new(), Vec::new());
        for (index, (operand, &term)) in self.info.operands.iter().zip(&self.operands).enumerate() {
            let class = if let OperandKind::Register(class) = operand.kind { Some(class) } else { None };
            let width = class.map_or(case.terms.width(term), |class| case.rules.class(class).ty.bits());
            types.push(Ty::scalar(width));
            if index >= self.info.results.into() {
                let input = class.map_or(term, |_| file.read(case, term, width));
                if is_shown && class.is_some() {
                    case.name(format!("the value of {}", operand.name), input, Style::Bits);
                }
                inputs.push(input.into());
            }
        }
        // A meaning may also name a register outright.
        for reg in named_registers(case) {
            let index = case.terms.constant(reg.0.into(), REGISTER_BITS);
            run.registers.push((reg, file.read(case, index, case.rules.register(reg).bits.into())));
        }
        let given = run.registers.len();
        let flags = Flags::NONE;
        let inst =
            Instruction { info: self.info, types: &types, inputs: &inputs, flags, has_unknown_flags: false, size: 0 };
        let results = inst.execute(case, &mut run)?;
        let mut writes: Vec<_> =
            self.operands.iter().zip(results).map(|(&register, value)| (register, value.bits)).collect();
        for &(reg, value) in &run.registers[given..] {
            writes.push((case.terms.constant(reg.0.into(), REGISTER_BITS), value));
        }
        Ok((run, writes))
    }
}

/// The registers that any meaning reads by name.
fn named_registers(case: &Case) -> Vec<PhysReg> {
    let named = |expr: &Expr| if let Expr::Leaf(Leaf::Register(reg)) = *expr { Some(reg) } else { None };
    case.rules.exprs.iter().filter_map(named).collect()
}

/// In guards and requirements a register stands for its number.
impl Inputs for Allocated {
    fn leaf(&mut self, case: &mut Case, leaf: Leaf) -> Going<Value> {
        Ok(match leaf {
            Leaf::Operand(place) => {
                let term = self.operands[usize::from(place.operand)];
                let OperandKind::Register(class) = self.info.operands[usize::from(place.operand)].kind else {
                    return Ok(Value::vector(term));
                };
                let number = members(case, class).into_iter().fold(term, |otherwise, reg| {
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
