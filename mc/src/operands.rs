//! The operands of allocated instructions, as their declarations see them.

use tinsel_ir::mir::Operand;
use tinsel_ir::tables::{Bits, ClassId, Evaluator, ImmForm, ImmKind, InstInfo, Leaf, OperandKind, PhysReg, RuleSet};

/// The numbers that are in an immediate kind's range and on its step. It may have a test besides.
#[derive(Clone, Copy)]
pub struct Numbers {
    min: i64,
    max: i64,
    below_step: u16,
}

impl Numbers {
    /// Those of a kind. An enum has only its members.
    pub fn of(kind: &ImmKind) -> Numbers {
        let (min, max) = match kind.form {
            ImmForm::Enum(names) => (kind.min.max(0), kind.max.min(names.len() as i64 - 1)),
            _ => (kind.min, kind.max),
        };
        Numbers { min, max, below_step: kind.step - 1 }
    }

    /// Whether a number is one.
    #[inline(always)]
    pub fn contains(&self, number: i64) -> bool {
        (self.min..=self.max).contains(&number) && number as u16 & self.below_step == 0
    }
}

/// Whether an operand of this kind can hold `operand`. How far a label reaches is left to layout.
#[inline(always)]
pub fn suits(operand: Operand, kind: OperandKind, rules: &RuleSet, evaluator: &mut Evaluator) -> bool {
    match kind {
        OperandKind::Register(class) => operand.reg().is_some_and(|reg| rules.class(class).members.contains(reg)),
        OperandKind::Immediate(kind) => {
            let kind = rules.imm_kind(kind);
            match (kind.form, operand) {
                (ImmForm::Number, Operand::Imm(value)) => kind.fits(value, evaluator),
                _ => suits_other_form(operand, kind, rules, evaluator),
            }
        }
        OperandKind::Typed(_) => false,
    }
}

fn suits_other_form(operand: Operand, kind: &ImmKind, rules: &RuleSet, evaluator: &mut Evaluator) -> bool {
    match (kind.form, operand) {
        (ImmForm::Enum(names), Operand::Imm(value)) => {
            kind.bits(value).unsigned() < names.len() as u128 && kind.fits(value, evaluator)
        }
        (ImmForm::RegisterList(class), Operand::Imm(mask)) => {
            let all = members(class, rules).fold(0, |all, reg| all | 1u128 << rules.register(reg).number);
            kind.bits(mask).unsigned() & !all == 0 && kind.fits(mask, evaluator)
        }
        (ImmForm::Symbol { .. }, Operand::Symbol(_, offset)) => kind.fits(offset.into(), evaluator),
        (ImmForm::Symbol { .. }, Operand::Helper(_))
        | (ImmForm::Label, Operand::Block(_))
        | (ImmForm::Table { .. }, Operand::Table(_))
        | (ImmForm::CallSite, Operand::Site(_))
        | (ImmForm::Assembly, Operand::Asm(_)) => true,
        _ => false,
    }
}

fn members(class: ClassId, rules: &RuleSet) -> impl Iterator<Item = PhysReg> {
    rules.class(class).members.indices().map(|index| PhysReg(index as u8))
}

/// The member of a class that has this number in encodings.
pub fn numbered(class: ClassId, number: i64, rules: &RuleSet) -> Option<PhysReg> {
    members(class, rules).find(|&reg| i64::from(rules.register(reg).number) == number)
}

/// The kind of an operand that is no register.
#[inline]
pub fn imm_kind(info: &InstInfo, index: usize, rules: &RuleSet) -> Option<&'static ImmKind> {
    if let OperandKind::Immediate(kind) = info.operands[index].kind { Some(rules.imm_kind(kind)) } else { None }
}

/// What an expression sees of an operand, given the number that each stands for.
#[inline]
pub fn leaf_value(
    leaf: Leaf,
    info: &InstInfo,
    rules: &RuleSet,
    number: impl FnOnce(usize) -> Option<i64>,
) -> Option<Bits> {
    match leaf {
        Leaf::Operand(place) => {
            let index = usize::from(place.operand);
            let value = number(index)?;
            Some(imm_kind(info, index, rules).map_or(Bits::number(value.into()), |kind| kind.bits(value)))
        }
        Leaf::Register(reg) => Some(Bits::number(rules.register(reg).number.into())),
        _ => None,
    }
}
