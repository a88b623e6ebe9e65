//! GCC's constraints, register names and operand modifiers for A64.

use tinsel_codegen::emit::InlineOperand;
use tinsel_codegen::lowering::{AsmConstraints, AsmPlace};
use tinsel_patterns::aarch64::{RULES, class, op, reg};
use tinsel_selector::mir::{AsmOperandKind, Operand, Ty};
use tinsel_selector::tables::{PhysReg, RuleSet, UnitSet};
use tinsel_selector::{Error, Result};

use crate::registers::is_vector;

pub(crate) struct Constraints(pub &'static RuleSet);

/// The type in which a value gets into a general or a vector register.
fn carrier(ty: Ty, in_vector: bool) -> Option<Ty> {
    match (ty.bits(), in_vector) {
        (..=64, false) => Some(Ty::S64),
        (..=128, true) => Some(Ty::float(ty.bits().next_power_of_two().max(16))),
        _ => None,
    }
}

impl AsmConstraints for Constraints {
    fn rules(&self) -> &'static RuleSet {
        self.0
    }

    fn place_for_letter(&self, letter: char, ty: Ty) -> Option<AsmPlace> {
        let class = match (letter, ty.bits()) {
            ('r', _) => class::GPR,
            ('w', ..=64) => class::FPR,
            ('w', _) => class::QUAD,
            _ => return None,
        };
        Some(AsmPlace::Class(class, carrier(ty, letter == 'w')?))
    }

    fn place_for_name(&self, name: &str, ty: Ty) -> Option<AsmPlace> {
        let reg = register_named(name)?;
        Some(AsmPlace::Register(reg, carrier(ty, is_vector(reg))?))
    }

    fn allows_number(&self, letter: char, number: i64) -> bool {
        match letter {
            'I' => RULES.fits(op::ADDXri, 2, number),
            'J' => RULES.fits(op::ADDXri, 2, number.wrapping_neg()),
            'K' => RULES.fits(op::ANDWri, 2, (number as i32).into()),
            'L' => RULES.fits(op::ANDXri, 2, number),
            'Z' | 'z' => number == 0,
            _ => false,
        }
    }

    fn clobbered_by(&self, name: &str) -> Option<UnitSet> {
        register_named(name).map(|reg| RULES.units(reg))
    }
}

fn register_named(name: &str) -> Option<PhysReg> {
    match (name, name.split_at_checked(1)?) {
        ("fp", _) => Some(reg::X29),
        ("lr", _) => Some(reg::X30),
        ("cc", _) => Some(reg::NZCV),
        ("sp", _) => Some(reg::SP),
        (_, ("w" | "r", number)) => RULES.register_named(&format!("x{number}")),
        (_, ("b" | "h" | "s" | "d" | "q", number)) => RULES.register_named(&format!("v{number}")),
        _ => RULES.register_named(name),
    }
}

/// Adds an operand to the text of a template.
pub(crate) fn print_operand(operand: &InlineOperand<'_>, out: &mut String) -> Result<()> {
    let (text, modifier) = (operand.text, operand.modifier);
    let part = |reg| format!("{modifier}{}", RULES.register(reg).number);
    *out += &match (modifier, operand.operand) {
        ("", _) if operand.declared.kind == AsmOperandKind::Memory => format!("[{text}]"),
        ("a", Operand::Reg(_)) => format!("[{text}]"),
        ("w" | "x", Operand::Imm(0)) => format!("{modifier}zr"),
        ("" | "c", _) | ("w" | "x", Operand::Imm(_)) => text.to_owned(),
        ("n", Operand::Imm(number)) => number.wrapping_neg().to_string(),
        ("w" | "x", Operand::Reg(reg)) if reg <= reg::X30 => part(reg),
        ("b" | "h" | "s" | "d" | "q", Operand::Reg(reg)) if is_vector(reg) => part(reg),
        _ => return Err(Error::new(format!("inline assembly cannot apply the modifier `{modifier}` to `{text}`"))),
    };
    Ok(())
}
