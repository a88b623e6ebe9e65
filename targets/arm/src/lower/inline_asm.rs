//! GCC's constraints, register names and operand modifiers for Thumb-2.

use tinsel_ir::mir::{AsmOperandKind, Cursor, Operand, Ty, Value};
use tinsel_ir::tables::{ClassId, PhysReg, RuleSet, UnitSet};
use tinsel_ir::{Error, Machine, Result};
use tinsel_mc::InlineOperand;
use tinsel_patterns::arm::{Cond, RULES, class, feature, op, reg};
use tinsel_selector::lowering::{AsmConstraints, AsmPlace};

use crate::frame::is_modified_immediate;
use crate::registers::{FLAGS, is_in, units};

/// Any two registers in a row, by the number of the first.
static PAIRS: [[PhysReg; 2]; 12] = {
    let mut pairs = [[reg::R0; 2]; 12];
    let mut first = 0;
    while first < 12 {
        pairs[first as usize] = [reg::R0.nth(first), reg::R1.nth(first)];
        first += 1;
    }
    pairs
};

/// Those that start at an even number, as GCC gives them, but none with a register that may be reserved.
const EVEN_PAIRS: &[[PhysReg; 2]] = &[[reg::R0, reg::R1], [reg::R2, reg::R3], [reg::R4, reg::R5], [reg::R10, reg::R11]];

const FLOATS: [ClassId; 3] = [class::SPR, class::DPR, class::QPR];
const LOW_FLOATS: [ClassId; 3] = [class::LOWSPR, class::LOWDPR, class::LOWQPR];

pub(super) struct Constraints(pub Machine);

impl Constraints {
    /// The one of these classes of the floating-point unit that holds a value, and the type in which it gets there.
    fn float_class(&self, ty: Ty, [single, double, quad]: [ClassId; 3]) -> Option<(ClassId, Ty)> {
        match ty.bits() {
            ..=32 if self.0.has(feature::FP32) => Some((single, Ty::F32)),
            64 if self.0.has(feature::FP64) => Some((double, Ty::F64)),
            128 => self.0.rules.bank_for(ty, self.0.features).map(|_| (quad, ty)),
            _ => None,
        }
    }
}

impl AsmConstraints for Constraints {
    fn rules(&self) -> &'static RuleSet {
        self.0.rules
    }

    fn place_for_letter(&self, letter: char, ty: Ty) -> Option<AsmPlace> {
        match (letter, ty.bits()) {
            ('r', ..=32) => Some(AsmPlace::Class(class::GPR, Ty::S32)),
            ('l', ..=32) => Some(AsmPlace::Class(class::LOW, Ty::S32)),
            ('h', ..=32) => Some(AsmPlace::Class(class::HIGH, Ty::S32)),
            ('r', ..=64) => Some(AsmPlace::Pair(EVEN_PAIRS, Ty::S32)),
            ('l', ..=64) => Some(AsmPlace::Pair(&EVEN_PAIRS[..3], Ty::S32)),
            ('t' | 'w', _) => self.float_class(ty, FLOATS).map(|(class, ty)| AsmPlace::Class(class, ty)),
            ('x', _) => self.float_class(ty, LOW_FLOATS).map(|(class, ty)| AsmPlace::Class(class, ty)),
            _ => None,
        }
    }

    fn place_for_word(&self, word: &str, ty: Ty) -> Option<AsmPlace> {
        match (word, ty.bits()) {
            ("Te", ..=32) => Some(AsmPlace::Class(class::EVEN, Ty::S32)),
            ("To", ..=32) => Some(AsmPlace::Class(class::ODD, Ty::S32)),
            _ => None,
        }
    }

    fn place_for_name(&self, name: &str, ty: Ty) -> Option<AsmPlace> {
        if let Some(condition) = name.strip_prefix("@cc") {
            return AsmPlace::condition(reg::CPSR, condition, Cond::ALL.iter().map(|known| known.name()));
        }
        let reg = register_named(name)?;
        match ty.bits() {
            ..=32 if is_in(class::GPR_SP, reg) => Some(AsmPlace::Register(reg, Ty::S32)),
            ..=64 if reg < reg::R12 => Some(AsmPlace::Pair(std::slice::from_ref(&PAIRS[usize::from(reg.0)]), Ty::S32)),
            _ => {
                let (class, ty) = self.float_class(ty, FLOATS)?;
                is_in(class, reg).then_some(AsmPlace::Register(reg, ty))
            }
        }
    }

    fn allows_number(&self, letter: char, number: i64) -> bool {
        match letter {
            'I' => is_modified_immediate(number as u32),
            'J' => (-4095..=4095).contains(&number),
            'K' => is_modified_immediate(!number as u32),
            'L' => is_modified_immediate(number.wrapping_neg() as u32),
            'M' => (0..=32).contains(&number) || (number as u32).is_power_of_two(),
            'j' => (0..=0xffff).contains(&number),
            _ => false,
        }
    }

    fn clobbered_by(&self, name: &str) -> Option<UnitSet> {
        let number = |prefix| name.strip_prefix(prefix).and_then(|digits: &str| digits.parse::<u32>().ok());
        let changed = match (name, number('d'), number('q')) {
            ("cc" | "apsr" | "apsr_nzcv" | "cpsr", ..) => FLAGS,
            ("p0", ..) => units(reg::VPR),
            // No value lives in the unit's own flags, or in the upper half of a large unit.
            ("vfpcc" | "fpscr_nzcv", ..) | (_, Some(16..32), _) | (_, _, Some(8..16)) => UnitSet::EMPTY,
            _ => units(register_named(name)?),
        };
        Some(changed.without(self.0.absent()))
    }

    fn truth_of(&self, cursor: &mut Cursor, condition: i64) -> Option<Value> {
        let zero = cursor.constant(Ty::S32, 0);
        Some(cursor.compute(op::MOVcci, Ty::S32, &[zero.into(), 1.into(), condition.into(), reg::CPSR.into()]))
    }
}

fn register_named(name: &str) -> Option<PhysReg> {
    let aliases = [("sb", reg::R9), ("sl", reg::R10), ("fp", reg::R11), ("ip", reg::R12)];
    let numbered = [("r13", reg::SP), ("r14", reg::LR), ("r15", reg::PC)];
    let alias = aliases.into_iter().chain(numbered).find(|alias| alias.0 == name);
    alias.map(|alias| alias.1).or_else(|| RULES.register_named(name))
}

/// Adds an operand to the text of a template.
pub(crate) fn print_asm_operand(operand: &InlineOperand<'_>, out: &mut String) -> Result<()> {
    let (text, is_memory) = (operand.text, operand.declared.kind == AsmOperandKind::Memory);
    let second = |first: PhysReg| RULES.register(first.nth(1)).name;
    *out += &match (operand.modifier, operand.operand) {
        ("", _) if is_memory => format!("[{text}]"),
        ("a", Operand::Reg(_)) => format!("[{text}]"),
        ("", Operand::Imm(_)) => format!("#{text}"),
        ("" | "a" | "c" | "m" | "P" | "p" | "Q" | "q", _) => text.to_owned(),
        ("n", Operand::Imm(number)) => number.wrapping_neg().to_string(),
        ("B", Operand::Imm(number)) => (!number).to_string(),
        ("L", Operand::Imm(number)) => (number & 0xffff).to_string(),
        ("H" | "R", Operand::Reg(first)) if first < reg::R12 => second(first).to_owned(),
        ("M", Operand::Reg(first)) if first < reg::R12 => format!("{{{text}, {}}}", second(first)),
        ("y", Operand::Reg(single)) if is_in(class::SPR, single) => {
            let number = RULES.register(single).number;
            format!("d{}[{}]", number / 2, number % 2)
        }
        (half @ ("e" | "f"), Operand::Reg(quad)) if is_in(class::QPR, quad) => {
            format!("d{}", 2 * RULES.register(quad).number + u8::from(half == "f"))
        }
        (modifier, _) => {
            return Err(Error::new(format!("inline assembly cannot apply the modifier `{modifier}` to `{text}`")));
        }
    };
    Ok(())
}
