//! Remembers which accesses, comparisons and conversions are legal. They are over half of all code, and come in very
//! few shapes.

use tinsel_ir::mir::{Function, Inst, MemOperand, Operand};
use tinsel_ir::{Context, Machine};
use tinsel_tables::{Action, Memo, Stage};

use crate::Matcher;

/// All that a clause can ask of an instruction without looking at its values.
#[derive(Clone, Copy)]
struct Shape([u64; 2]);

impl Shape {
    #[inline]
    fn of(function: &Function, inst: Inst) -> Option<Shape> {
        let (value, other, size, small) = match (function.operands(inst), function.mems(inst)) {
            (&[Operand::Value(value), Operand::Value(address)], [mem]) => {
                let small = [mem.align.log2() as u8 + 1, mem.space, mem.ordering as u8, mem.volatile.into()];
                (value, address, u16::try_from(mem.size).ok()?, u32::from_le_bytes(small))
            }
            (&[Operand::Value(result), Operand::Value(input)], []) => (result, input, 0, 0),
            (&[Operand::Value(result), Operand::Imm(_), Operand::Value(a), Operand::Value(b)], [])
                if function.ty(a) == function.ty(b) =>
            {
                (result, a, 1, 0)
            }
            _ => return None,
        };
        Some(Shape([
            u64::from(function.ty(value).0) << 32 | u64::from(function.ty(other).0),
            u64::from(function.opcode(inst).0) << 48 | u64::from(size) << 32 | u64::from(small),
        ]))
    }
}

/// Whether shapes are sure to be legal on one machine.
#[derive(Default)]
pub(super) struct LegalShapes {
    machine: Option<Machine>,
    shapes: Memo<bool, 2, 256>,
}

impl LegalShapes {
    pub fn turn_to(&mut self, machine: Machine) {
        if self.machine.replace(machine) != Some(machine) {
            self.shapes.clear();
        }
    }

    /// Whether its shape alone makes an instruction legal.
    #[inline]
    pub fn admits(&mut self, function: &Function, context: &Context, matcher: &mut Matcher, inst: Inst) -> bool {
        let Some(shape) = Shape::of(function, inst) else { return false };
        !matcher.is_tracing()
            && self.shapes.get(shape.0).unwrap_or_else(|| self.learn(shape, function, context, matcher, inst))
    }

    fn learn(
        &mut self,
        shape: Shape,
        function: &Function,
        context: &Context,
        matcher: &mut Matcher,
        inst: Inst,
    ) -> bool {
        matcher.take_looked_at_values();
        let action = matcher
            .find(Stage::Legalize, function, context, inst)
            .and_then(|clause| context.machine.rules.rule(clause).action);
        // That a clause calls an atomic access legal is not enough.
        let is_atomic = function.mems(inst).iter().any(MemOperand::is_atomic);
        let is_legal = action == Some(Action::Legal) && !matcher.take_looked_at_values() && !is_atomic;
        self.shapes.set(shape.0, is_legal);
        is_legal
    }
}
