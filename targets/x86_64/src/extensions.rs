//! Drops the zero extension of a value whose register is clear above it already, as it is after any instruction on words.

use tinsel_ir::mir::{Entity, Function, Inst, Opcode, Value};
use tinsel_ir::tables::{OperandKind, RuleSet};
use tinsel_ir::{Result, op as generic};
use tinsel_patterns::x86_64::op::{self, view};
use tinsel_pipeline::Pass;

/// The most phis that are looked through for one extension.
const MAX_PHIS: usize = 12;

pub(crate) fn run(pass: &mut Pass) -> Result<()> {
    pass.keep_graph();
    let (function, rules) = (&mut *pass.function, pass.context.rules());
    let (mut next, mut phis) = (0, Vec::new());
    while let Some(inst) = function.find_by_opcode(next, |opcode| kept_bits(opcode).is_some()) {
        next = inst.index() + 1;
        let extension = function.view(inst, view::MOV32rr);
        phis.clear();
        if let (Some(wide), Some(narrow), Some(bits)) =
            (extension.d.value(), extension.a.value(), kept_bits(function.opcode(inst)))
            && fits(function, narrow, bits, rules, &mut phis)
        {
            function.remove(inst);
            function.replace_value(wide, function.resolve(narrow));
        }
    }
    function.settle_replacements();
    Ok(())
}

/// For a zero extension of a register, the bits that it keeps.
fn kept_bits(opcode: Opcode) -> Option<u32> {
    match opcode {
        op::MOVZX32r8 => Some(8),
        op::MOVZX32r16 => Some(16),
        op::MOV32rr => Some(32),
        _ => None,
    }
}

/// Whether a value's register has only zeros above some bits. Those in `phis` are being looked at, and do if all else does.
fn fits(function: &Function, value: Value, bits: u32, rules: &RuleSet, phis: &mut Vec<Value>) -> bool {
    let value = function.resolve(value);
    let Some(def) = function.def(value).filter(|_| phis.len() <= MAX_PHIS) else { return false };
    if function.opcode(def) != generic::G_PHI {
        return function.results(def)[0] == value.into() && bits_set_by(function, def, rules) <= bits;
    }
    phis.contains(&value) || {
        phis.push(value);
        function
            .inputs(def)
            .iter()
            .filter_map(|input| input.value())
            .all(|input| fits(function, input, bits, rules, phis))
    }
}

/// How many of the lowest bits of its first result an instruction may leave other than zero.
fn bits_set_by(function: &Function, inst: Inst, rules: &RuleSet) -> u32 {
    let bits_of = |number: i64| u32::BITS - (number as u32).leading_zeros();
    let first = rules.inst(function.opcode(inst)).operands.first().map(|result| result.kind);
    match function.opcode(inst) {
        op::MOVZX32r8 | op::MOVZX32rm8 | op::MOVZX32rg8 => 8,
        op::MOVZX32r16 | op::MOVZX32rm16 | op::MOVZX32rg16 => 16,
        op::AND32ri => bits_of(function.view(inst, view::AND32ri).b),
        op::MOV32ri => bits_of(function.view(inst, view::MOV32ri).k),
        _ if matches!(first, Some(OperandKind::Register(class)) if rules.class(class).is_zeroing) => 32,
        _ => 64,
    }
}
