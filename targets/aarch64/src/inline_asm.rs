//! GCC's constraints, register names and operand modifiers for A64.

use tinsel_ir::mir::{AsmOperandKind, Cursor, Operand, Ty, Value};
use tinsel_ir::tables::{PhysReg, RuleSet, UnitSet};
use tinsel_ir::{Error, Result};
use tinsel_mc::InlineOperand;
use tinsel_patterns::aarch64::{Cond, RULES, class, op, reg};
use tinsel_selector::lowering::{AsmConstraints, AsmPlace};

use crate::frame::is_vector;

pub(crate) struct Constraints(pub &'static RuleSet);

/// Those that start at an even number, as GCC gives them, among the registers that a call may change.
const PAIRS: &[[PhysReg; 2]] =
    &[[reg::X0, reg::X1], [reg::X2, reg::X3], [reg::X4, reg::X5], [reg::X6, reg::X7], [reg::X8, reg::X9]];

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
            ('r', 128) => return Some(AsmPlace::Pair(PAIRS, Ty::S64)),
            ('r', _) => class::GPR,
            ('w', ..=64) => class::FPR,
            ('w', _) => class::QUAD,
            ('x', ..=64) => class::FIRSTSIXTEEN,
            ('x' | 'y', _) => class::FIRSTEIGHT,
            _ => return None,
        };
        Some(AsmPlace::Class(class, carrier(ty, letter != 'r')?))
    }

    fn place_for_word(&self, word: &str, ty: Ty) -> Option<AsmPlace> {
        let class = match word {
            "Uci" => class::EIGHTTOELEVEN,
            "Ucj" => class::TWELVETOFIFTEEN,
            _ => return None,
        };
        Some(AsmPlace::Class(class, carrier(ty, false)?))
    }

    fn place_for_name(&self, name: &str, ty: Ty) -> Option<AsmPlace> {
        if let Some(condition) = name.strip_prefix("@cc") {
            return AsmPlace::condition(reg::NZCV, condition, Cond::ALL.iter().map(|known| known.name()));
        }
        let reg = register_named(name).filter(|&reg| reg <= reg::V31)?;
        Some(AsmPlace::Register(reg, carrier(ty, is_vector(reg))?))
    }

    fn allows_number(&self, letter: char, number: i64) -> bool {
        let is_halfword = |bits: u64| (0..4).any(|place| bits & !(0xffff << (16 * place)) == 0);
        match letter {
            'I' => RULES.fits(op::ADDXri, 2, number),
            'J' => RULES.fits(op::ADDXri, 2, number.wrapping_neg()),
            'K' => RULES.fits(op::ANDWri, 2, (number as i32).into()),
            'L' => RULES.fits(op::ANDXri, 2, number),
            'M' => self.allows_number('K', number) || [number, !number].iter().any(|&n| is_halfword((n as u32).into())),
            'N' => self.allows_number('L', number) || [number, !number].iter().any(|&n| is_halfword(n as u64)),
            'Z' | 'z' => number == 0,
            _ => false,
        }
    }

    fn allows_symbol(&self, letter: char) -> bool {
        letter == 'S'
    }

    fn clobbered_by(&self, name: &str) -> Option<UnitSet> {
        // No value lives in the zero register, or in those of the scalable vectors and matrices.
        let is_predicate =
            matches!(name.strip_prefix("pn").or(name.strip_prefix('p')).map(str::parse), Some(Ok(0u8..16)));
        if is_predicate || matches!(name, "xzr" | "wzr" | "ffr" | "za" | "zt0" | "fpmr") {
            return Some(UnitSet::EMPTY);
        }
        register_named(name).map(|reg| RULES.units(reg))
    }

    fn truth_of(&self, cursor: &mut Cursor, condition: i64) -> Option<Value> {
        Some(cursor.compute(op::CSET, Ty::S64, &[condition.into(), reg::NZCV.into()]))
    }
}

fn register_named(name: &str) -> Option<PhysReg> {
    match (name, name.split_at_checked(1)?) {
        ("fp", _) => Some(reg::X29),
        ("lr", _) => Some(reg::X30),
        ("cc", _) => Some(reg::NZCV),
        ("sp" | "wsp", _) => Some(reg::SP),
        (_, ("w" | "r", number)) => RULES.register_named(&format!("x{number}")),
        (_, ("b" | "h" | "s" | "d" | "q" | "z", number)) => RULES.register_named(&format!("v{number}")),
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
        ("", Operand::Imm(0)) if operand.declared.constraint.contains('z') => "xzr".to_owned(),
        ("A", Operand::Symbol(..)) => text.to_owned(),
        ("L", Operand::Symbol(..)) => format!(":lo12:{text}"),
        ("" | "a" | "c", _) | ("w" | "x", Operand::Imm(_)) => text.to_owned(),
        ("n", Operand::Imm(number)) => number.wrapping_neg().to_string(),
        ("w" | "x", Operand::Reg(reg)) if reg <= reg::X30 => part(reg),
        ("H", Operand::Reg(first)) if first < reg::X30 => RULES.register(first.nth(1)).name.to_owned(),
        ("x", Operand::Reg(reg::SP)) => text.to_owned(),
        ("b" | "h" | "s" | "d" | "q" | "z", Operand::Reg(reg)) if is_vector(reg) => part(reg),
        _ => return Err(Error::new(format!("inline assembly cannot apply the modifier `{modifier}` to `{text}`"))),
    };
    Ok(())
}
