//! Tries an instruction's `does` on samples, to see that it is what its role says. No rule's proof would show that.

use tinsel_tables::{
    Bits, Effect, Env, Evaluator, Idle, ImmForm, InstInfo, InstRole, Inversion, Leaf, Opcode, OperandKind, Props,
    RuleSet,
};

use crate::diagnostic::Checked;
use crate::{Diagnostic, Span, leak};

const SAMPLES: u128 = 64;
/// The most bits of input for which a branch's condition is tried with every value.
const MAX_TRIED_BITS: u32 = 8;

/// One thing that an instruction does.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Outcome {
    /// A result, and which of its words.
    Set(u8, u8, u128),
    StoreByte {
        address: u128,
        byte: u8,
    },
    Jump(u128),
    Call(u128),
    Return,
    SetStackPointer(u128),
    Barrier,
    Other,
}

/// Scatters a number's bits.
fn mix(number: u128) -> u128 {
    let product = number.wrapping_add(1).wrapping_mul(0x9e37_79b9_7f4a_7c15_f39c_c060_5ced_c835);
    product ^ product >> 67
}

/// An instruction with a value for each operand.
struct Trial<'a> {
    rules: &'a RuleSet,
    info: &'a InstInfo,
    /// For a register of over 128 bits, its lowest word.
    operands: Vec<Bits>,
}

impl Env for &Trial<'_> {
    fn leaf(&mut self, leaf: Leaf) -> Option<Bits> {
        match leaf {
            Leaf::Operand(place) => self.operands.get(usize::from(place.operand)).copied(),
            Leaf::Word(operand, word) => self.words(operand.into()).nth(word.into()),
            Leaf::Register(reg) => Some(Bits::new(mix(reg.0.into()), self.rules.register(reg).bits.into())),
            _ => None,
        }
    }

    fn load(&mut self, address: Bits, bytes: u32) -> Option<Bits> {
        let byte = |step: u32| mix(address.unsigned().wrapping_add(step.into())) & 0xff;
        Some(Bits::new((0..bytes).rev().fold(0, |value, step| value << 8 | byte(step)), 8 * bytes))
    }
}

impl<'a> Trial<'a> {
    /// Registers hold zero, one bit or anything, and immediates are small.
    fn new(rules: &'a RuleSet, opcode: Opcode, sample: u128) -> Trial<'a> {
        let info = rules.inst(opcode);
        let value = |(operand, index): (&tinsel_tables::OperandInfo, u128)| {
            let random = mix(sample << 8 | index);
            match operand.kind {
                OperandKind::Immediate(kind) => {
                    let kind = rules.imm_kind(kind);
                    kind.bits(((random % 16) as i64 * i64::from(kind.step)).clamp(kind.min, kind.max.max(kind.min)))
                }
                OperandKind::Register(class) => {
                    let width = rules.class(class).ty.bits().min(Bits::MAX_WIDTH);
                    Bits::new([0, 1 << (random % u128::from(width)), random, random][sample as usize % 4], width)
                }
                OperandKind::Typed(_) => Bits::number(0),
            }
        };
        Trial { rules, info, operands: info.operands.iter().zip(0..).map(value).collect() }
    }

    /// Gives what follows the offset of a spill or a reload the values that it will have.
    fn make_idle(&mut self, opcode: Opcode) -> Option<()> {
        for (index, operand) in self.operands.iter_mut().enumerate().skip(3) {
            let number = if let Idle::Number(number) = self.rules.idle(opcode, index)? { number } else { 0 };
            *operand = Bits::new(number as u128, operand.width());
        }
        Some(())
    }

    /// All of an operand, the lowest bits first.
    fn words(&self, index: usize) -> impl Iterator<Item = Bits> + use<> {
        let count = match self.info.operands[index].kind {
            OperandKind::Register(class) => self.rules.class(class).ty.bits().div_ceil(Bits::MAX_WIDTH),
            _ => 1,
        };
        let above = |word: &Bits| Some(Bits::new(mix(word.unsigned()), Bits::MAX_WIDTH));
        std::iter::successors(Some(self.operands[index]), above).take(count as usize)
    }

    fn outcomes(&self) -> Option<Vec<Outcome>> {
        let mut outcomes = Vec::new();
        self.run(self.info.does, &mut self.rules.evaluator(), &mut outcomes).map(|()| outcomes)
    }

    fn run(&self, effects: &[Effect], evaluator: &mut Evaluator, outcomes: &mut Vec<Outcome>) -> Option<()> {
        for &effect in effects {
            let mut eval = |id| evaluator.eval(id, &mut &*self);
            match effect {
                Effect::Let(local, value) => {
                    let value = eval(value)?;
                    evaluator.set_local(local, value);
                }
                Effect::If(condition, then) if eval(condition)?.is_true() => self.run(then, evaluator, outcomes)?,
                Effect::If(..) => {}
                Effect::Store { address, value } => {
                    let (address, value) = (eval(address)?, eval(value)?);
                    outcomes.extend(stored(address.unsigned(), value));
                }
                Effect::Set(result, value) => {
                    let width = self.operands[usize::from(result)].width();
                    outcomes.push(Outcome::Set(result, 0, eval(value)?.resize(width).unsigned()));
                }
                Effect::SetWord(result, word, value) => {
                    outcomes.push(Outcome::Set(result, word, eval(value)?.resize(Bits::MAX_WIDTH).unsigned()));
                }
                Effect::SetRegister(reg, value) if self.rules.units(reg).is_empty() => {
                    outcomes.push(Outcome::SetStackPointer(eval(value)?.unsigned()));
                }
                Effect::Jump(target) => outcomes.push(Outcome::Jump(eval(target)?.unsigned())),
                Effect::Call(target) => outcomes.push(Outcome::Call(eval(target)?.unsigned())),
                Effect::Return => outcomes.push(Outcome::Return),
                Effect::Barrier => outcomes.push(Outcome::Barrier),
                _ => outcomes.push(Outcome::Other),
            }
        }
        Some(())
    }

    /// What an instruction in this role must do, if it has the operands for that.
    fn expected(&self, role: InstRole) -> Option<Vec<Outcome>> {
        let form = |index: usize| match self.info.operands[index].kind {
            OperandKind::Immediate(kind) => Some(self.rules.imm_kind(kind).form),
            _ => None,
        };
        let is_callee = || matches!(form(0), None | Some(ImmForm::Symbol { .. }));
        let is_based = || form(0).is_none() && form(1).is_none() && form(2) == Some(ImmForm::Number);
        let takes_slots = || matches!(self.info.operands[1].kind, OperandKind::Register(class) if self.rules.class(class).takes_slots);
        let sum = |base: Bits, offset: i128| Bits::new(base.unsigned().wrapping_add_signed(offset), base.width());
        let set =
            |result: Bits, value: Bits| Outcome::Set(0, 0, Bits::new(value.unsigned(), result.width()).unsigned());
        let place = |base: Bits, offset: Bits, word: u8| sum(base, offset.signed() + 16 * i128::from(word));
        let is_plain = self.info.operands.iter().all(|operand| operand.tied_to.is_none());
        Some(match (role, self.info.results, &self.operands[..]) {
            (InstRole::Jump, 0, [to]) if form(0) == Some(ImmForm::Label) => vec![Outcome::Jump(to.unsigned())],
            (InstRole::Call, 0, [to]) if is_callee() => vec![Outcome::Call(to.unsigned())],
            (InstRole::TailCall, 0, [to]) if is_callee() => vec![Outcome::Call(to.unsigned()), Outcome::Return],
            (InstRole::Return, 0, []) => vec![Outcome::Return],
            (InstRole::Copy, 1, &[to]) => {
                vec![set(to, (&mut &*self).leaf(Leaf::Register(self.rules.copied_register(self.info)?))?)]
            }
            (InstRole::Copy, 1, [_, _]) if is_plain && self.words(0).count() > 1 => {
                let both = self.words(0).zip(self.words(1)).zip(0..);
                both.map(|((_, from), word)| Outcome::Set(0, word, from.unsigned())).collect()
            }
            // Between registers of two widths, the narrower one's bits are copied.
            (InstRole::Copy, 1, &[to, from]) if is_plain && form(1).is_none() => vec![set(to, from)],
            (InstRole::Spill, 0, &[_, base, offset, ..]) if is_based() && takes_slots() => self
                .words(0)
                .zip(0..)
                .flat_map(|(value, word)| stored(place(base, offset, word).unsigned(), value))
                .collect(),
            (InstRole::Reload, 1, &[_, base, offset, ..]) if is_plain && is_based() && takes_slots() => {
                let loaded = |(to, word): (Bits, u8)| {
                    Some(Outcome::Set(
                        0,
                        word,
                        (&mut &*self).load(place(base, offset, word), to.width() / 8)?.unsigned(),
                    ))
                };
                self.words(0).zip(0..).map(loaded).collect::<Option<_>>()?
            }
            (InstRole::Add, 1, &[to, base, number]) if is_based() => vec![set(to, sum(base, number.signed()))],
            (InstRole::Subtract, 1, &[to, base, number]) if is_based() => vec![set(to, sum(base, -number.signed()))],
            (InstRole::Allocate, 0, [top]) if form(0).is_none() => vec![Outcome::SetStackPointer(top.unsigned())],
            (InstRole::Prologue | InstRole::Epilogue, 0, []) => vec![Outcome::Barrier],
            _ => return None,
        })
    }

    fn jumps(&self) -> Option<bool> {
        match self.outcomes()?[..] {
            [] => Some(false),
            [Outcome::Jump(_)] => Some(true),
            _ => None,
        }
    }
}

fn stored(address: u128, value: Bits) -> impl Iterator<Item = Outcome> {
    let bytes = value.unsigned().to_le_bytes().into_iter().take(value.width() as usize / 8);
    bytes.zip(0..).map(move |(byte, step)| Outcome::StoreByte { address: address.wrapping_add(step), byte })
}

pub(super) fn check(rules: &RuleSet, role: InstRole, opcode: Opcode, span: Span) -> Checked<()> {
    let agrees = |sample| {
        let mut trial = Trial::new(rules, opcode, sample);
        let both = trial.make_idle(opcode).and_then(|()| trial.expected(role).zip(trial.outcomes()));
        both.is_some_and(|(mut expected, mut found)| {
            // The words of a register may be moved in any order.
            if matches!(role, InstRole::Copy | InstRole::Spill | InstRole::Reload) {
                expected.sort_unstable();
                found.sort_unstable();
            }
            expected == found
        })
    };
    if !rules.props(opcode).contains(Props::GENERIC) && (0..SAMPLES).all(agrees) {
        return Ok(());
    }
    let shape = match role {
        InstRole::Jump => "`(to: LABEL)`, and does `jump(to)`",
        InstRole::Call => "a symbol or a register, and does `call(to)`",
        InstRole::TailCall => "a symbol or a register, and does `{ call(to); return }`",
        InstRole::Return => "no operand, and does `return`",
        InstRole::Copy => "`(out d, m)`, and does `d = m`",
        InstRole::Spill => "`(t, base, offset)` with a base that takes `slots`, and stores all of `t`",
        InstRole::Reload => "`(out t, base, offset)` with a base that takes `slots`, and loads all of `t`",
        InstRole::Add => "`(out d, a, number)`, and does `d = a + number`",
        InstRole::Subtract => "`(out d, a, number)`, and does `d = a - number`",
        InstRole::Allocate => "a register, and sets the stack pointer to it",
        _ => "no operand, and does `barrier`",
    };
    Err(Diagnostic::new(
        span,
        format!("`{}` does not do what the role `{}` says", rules.inst(opcode).name, role.name()),
    )
    .help(format!("such an instruction takes {shape}")))
}

/// Checks a `variant opposite`. For a branch that is its own, finds each condition's opposite.
pub(super) fn inversion(rules: &RuleSet, branch: Opcode, opposite: Opcode, span: Span) -> Checked<Option<Inversion>> {
    let error = |cause: &str| {
        let [branch, opposite] = [branch, opposite].map(|opcode| rules.inst(opcode).name);
        Diagnostic::new(span, format!("`{opposite}` is declared the opposite of `{branch}`, but {cause}"))
    };
    if branch == opposite {
        let cause = format!("it is no branch on an enum and at most {MAX_TRIED_BITS} bits of flags");
        return opposite_conditions(rules, branch).map(Some).ok_or_else(|| error(&cause));
    }
    let kinds = |opcode| rules.inst(opcode).operands.iter().map(|operand| operand.kind);
    let differs = |sample| {
        let [own, other] = [branch, opposite].map(|opcode| Trial::new(rules, opcode, sample).jumps());
        own.zip(other).is_some_and(|(own, other)| own != other)
    };
    let is_opposite = kinds(branch).eq(kinds(opposite)) && (0..SAMPLES).all(differs);
    if is_opposite { Ok(None) } else { Err(error("it is not taken just when that is not, with the same operands")) }
}

fn opposite_conditions(rules: &RuleSet, opcode: Opcode) -> Option<Inversion> {
    let (mut trial, mut condition, mut flags) = (Trial::new(rules, opcode, 0), None, None);
    for (index, operand) in trial.info.operands.iter().enumerate() {
        match operand.kind {
            OperandKind::Register(_) if flags.is_none() => flags = Some(index),
            OperandKind::Immediate(kind) => match rules.imm_kind(kind).form {
                ImmForm::Enum(members) if condition.is_none() => condition = Some((index, kind, members.len())),
                ImmForm::Label => {}
                _ => return None,
            },
            _ => return None,
        }
    }
    let ((operand, kind, count), flags) = (condition?, flags?);
    let width = Some(trial.operands[flags].width()).filter(|&width| width <= MAX_TRIED_BITS)?;
    let mut taken_when = |member: usize| {
        trial.operands[operand] = rules.imm_kind(kind).bits(member as i64);
        let with_flags = |value| {
            trial.operands[flags] = Bits::new(value, width);
            trial.jumps()
        };
        (0..1 << width).map(with_flags).collect::<Option<Vec<bool>>>()
    };
    let tables = (0..count).map(&mut taken_when).collect::<Option<Vec<_>>>()?;
    let opposite = |own: usize| tables.iter().position(|other| other.iter().zip(&tables[own]).all(|(a, b)| a != b));
    let opposites =
        (0..count).map(|own| u8::try_from(opposite(own).unwrap_or(own)).ok()).collect::<Option<Vec<_>>>()?;
    Some(Inversion { opcode, operand: operand as u8, opposites: leak(opposites) })
}
