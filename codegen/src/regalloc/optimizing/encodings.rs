//! What an instruction's short forms ask of its registers.

use tinsel_selector::mir::Operand;
use tinsel_selector::tables::{ImmForm, InstInfo, OperandKind, RuleSet, ShortOperand, Shortening};

use crate::regalloc::RegisterFile;

#[derive(Clone, Copy, Default)]
pub(super) struct Wishes {
    /// Some form fits, given low registers.
    pub is_short: bool,
    /// Every form that fits needs low registers, or else a tie.
    pub likes_low: bool,
    /// Every form that fits needs a tie.
    pub needs_tie: bool,
    /// The places of the inputs that it is worth sharing a register with the result.
    pub ties: u32,
}

/// What one form needs.
struct Needs {
    low: bool,
    ties: u32,
}

impl Wishes {
    #[inline]
    pub fn of(info: &InstInfo, operands: &[Operand], rules: &RuleSet, file: &RegisterFile) -> Wishes {
        let (mut has_low_form, mut low_ties, mut any_ties) = (false, 0, 0);
        for form in info.shorter {
            match needs(form, info, operands, rules, file) {
                // A guard may ask for anything, and is not looked into.
                Some(Needs { low: false, .. }) if form.guard.is_some() => {}
                Some(Needs { low: false, ties: 0 }) => return Wishes { is_short: true, ..Wishes::default() },
                Some(Needs { low: false, ties }) => any_ties |= ties,
                Some(Needs { low: true, ties: 0 }) => has_low_form = true,
                Some(Needs { low: true, ties }) => low_ties |= ties,
                None => {}
            }
        }
        let ties = any_ties | if has_low_form { 0 } else { low_ties };
        let likes_low = has_low_form || low_ties != 0;
        Wishes { is_short: likes_low || ties != 0, likes_low, needs_tie: !has_low_form, ties }
    }
}

/// `None` if the operands rule the form out whatever their registers.
#[inline]
fn needs(
    form: &Shortening,
    info: &InstInfo,
    operands: &[Operand],
    rules: &RuleSet,
    file: &RegisterFile,
) -> Option<Needs> {
    let mut needs = Needs { low: false, ties: 0 };
    for (declared, &source) in rules.inst(form.to).operands.iter().zip(form.operands) {
        let ShortOperand::Same(index) = source else { continue };
        let (long, operand) = (&info.operands[usize::from(index)], operands[usize::from(index)]);
        match (declared.kind, long.kind, operand) {
            (OperandKind::Immediate(kind), _, Operand::Imm(number)) => {
                let kind = rules.imm_kind(kind);
                let is_in_range = (kind.min..=kind.max).contains(&number) && number & i64::from(kind.step - 1) == 0;
                if kind.form == ImmForm::Number && !is_in_range {
                    return None;
                }
            }
            (OperandKind::Register(class), OperandKind::Register(long_class), Operand::Value(_)) => {
                if file.usable(class).is_empty() {
                    return None;
                }
                needs.low |= !file.usable(class).includes(file.usable(long_class));
                needs.ties |= u32::from(declared.tied_to.is_some() && long.tied_to.is_none()) << index;
            }
            _ => {}
        }
    }
    Some(needs)
}
