//! What an instruction's short forms ask of its registers.

use std::ops::Range;

use smallvec::SmallVec;
use tinsel_ir::mir::{Opcode, Operand};
use tinsel_ir::tables::{ImmForm, ImmKind, InstInfo, OperandKind, RuleSet, ShortOperand, Shortening};

use crate::regalloc::RegisterFile;

/// Some of an instruction's operands, by their places.
type Places = u32;

#[derive(Clone, Copy, Default)]
pub(super) struct Wishes {
    /// Every form that fits needs low registers, or else a tie.
    pub likes_low: bool,
    /// Every form that fits needs a tie.
    pub needs_tie: bool,
    /// The inputs that it is worth sharing a register with the result.
    pub ties: Places,
}

/// What one short form needs of the long form's operands.
#[derive(Default)]
struct Form {
    low: Places,
    tied: Places,
    /// These must be registers that no value gets, such as the stack pointer.
    special: Places,
    numbers: SmallVec<[(u8, &'static ImmKind); 1]>,
    has_guard: bool,
}

/// The short forms of the opcodes that have been asked about.
#[derive(Default)]
pub(super) struct Encodings {
    /// The version of the register file that they were worked out for.
    version: u32,
    by_opcode: Vec<Option<Range<u32>>>,
    forms: Vec<Form>,
}

impl Encodings {
    pub fn reset(&mut self, rules: &RuleSet, file: &RegisterFile) {
        if std::mem::replace(&mut self.version, file.version()) != file.version() {
            self.forms.clear();
            self.by_opcode.clear();
            self.by_opcode.resize(rules.insts.len(), None);
        }
    }

    #[inline]
    pub fn wishes(&mut self, opcode: Opcode, operands: &[Operand], rules: &RuleSet, file: &RegisterFile) -> Wishes {
        let Range { start, end } = *self.by_opcode[usize::from(opcode.0)].get_or_insert_with(|| {
            let (info, start) = (rules.inst(opcode), self.forms.len() as u32);
            self.forms.extend(info.shorter.iter().map(|form| Form::of(form, info, rules, file)));
            start..self.forms.len() as u32
        });
        if start == end {
            return Wishes::default();
        }
        let places = operands.iter().take(Places::BITS as usize).enumerate();
        let values = places.fold(0, |all, (place, operand)| all | Places::from(operand.value().is_some()) << place);
        let is_out_of_range = |&(place, kind): &(u8, &ImmKind)| {
            operands[usize::from(place)].imm().is_some_and(|number| !kind.spans(number))
        };
        let (mut has_low_form, mut low_ties, mut any_ties) = (false, 0, 0);
        for form in &self.forms[start as usize..end as usize] {
            match (form.low & values != 0, form.tied & values) {
                _ if form.special & values != 0 || form.numbers.iter().any(is_out_of_range) => {}
                // A guard may ask for anything, and is not looked into.
                (false, _) if form.has_guard => {}
                (false, 0) => return Wishes::default(),
                (false, ties) => any_ties |= ties,
                (true, 0) => has_low_form = true,
                (true, ties) => low_ties |= ties,
            }
        }
        let ties = any_ties | if has_low_form { 0 } else { low_ties };
        Wishes { likes_low: has_low_form || low_ties != 0, needs_tie: !has_low_form, ties }
    }
}

impl Form {
    #[cold]
    fn of(short: &Shortening, info: &InstInfo, rules: &RuleSet, file: &RegisterFile) -> Form {
        // A guard for the form's `requires` only leaves out the registers that have a form of their own.
        let has_guard = short.guard.is_some() && rules.inst(short.to).requires.is_none();
        let mut form = Form { has_guard, ..Form::default() };
        for (declared, &source) in rules.inst(short.to).operands.iter().zip(short.operands) {
            let ShortOperand::Same(place) = source else { continue };
            let long = &info.operands[usize::from(place)];
            match (declared.kind, long.kind) {
                (OperandKind::Immediate(kind), _) if rules.imm_kind(kind).form == ImmForm::Number => {
                    form.numbers.push((place, rules.imm_kind(kind)));
                }
                (OperandKind::Register(class), OperandKind::Register(long_class)) => {
                    form.special |= Places::from(file.usable(class).is_empty()) << place;
                    form.low |= Places::from(!file.usable(class).includes(file.usable(long_class))) << place;
                    form.tied |= Places::from(declared.tied_to.is_some() && long.tied_to.is_none()) << place;
                }
                _ => {}
            }
        }
        form
    }
}
