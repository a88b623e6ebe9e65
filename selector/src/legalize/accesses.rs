//! Remembers which loads and stores are legal. They are half of unoptimised code, and come in very few shapes.

use tinsel_tables::{Action, Memo, Stage};

use crate::mir::{Function, Inst, Operand};
use crate::{Context, Machine, Matcher};

/// All that a clause can ask of an access without looking at its values.
#[derive(Clone, Copy)]
struct Shape([u64; 2]);

impl Shape {
    #[inline]
    fn of(function: &Function, inst: Inst) -> Option<Shape> {
        let [mem] = function.mems(inst) else { return None };
        let &[Operand::Value(value), Operand::Value(address)] = function.operands(inst) else { return None };
        let size = u16::try_from(mem.size).ok()?;
        let small = u32::from_le_bytes([mem.align.log2() as u8, mem.space, mem.ordering as u8, mem.volatile.into()]);
        Some(Shape([
            u64::from(function.ty(value).0) << 32 | u64::from(function.ty(address).0),
            u64::from(function.opcode(inst).0) << 48 | u64::from(size) << 32 | u64::from(small),
        ]))
    }
}

/// Shapes that are legal on one machine.
#[derive(Default)]
pub(super) struct LegalAccesses {
    machine: Option<Machine>,
    shapes: Memo<(), 2, 256>,
}

impl LegalAccesses {
    pub fn turn_to(&mut self, machine: Machine) {
        if self.machine.replace(machine) != Some(machine) {
            self.shapes.clear();
        }
    }

    /// Whether an instruction is an access that its shape alone makes legal.
    #[inline]
    pub fn admits(&mut self, function: &Function, context: &Context, matcher: &mut Matcher, inst: Inst) -> bool {
        let Some(shape) = Shape::of(function, inst) else { return false };
        self.shapes.get(shape.0).is_some()
            || !matcher.is_tracing() && self.learn(shape, function, context, matcher, inst)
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
        let is_legal = action == Some(Action::Legal) && !matcher.take_looked_at_values();
        if is_legal {
            self.shapes.set(shape.0, ());
        }
        is_legal
    }
}
