//! Remembers which loads and stores are legal. They are half of unoptimised code, and come in very few shapes.

use tinsel_tables::{Action, Stage};

use crate::mir::{Function, Inst, Operand};
use crate::{Context, Machine, Matcher};

const PLACES: usize = 64;

/// All that a clause can ask of an access without looking at its values.
#[derive(Clone, Copy, Default, PartialEq, Eq)]
struct Shape {
    types: u64,
    access: u64,
}

impl Shape {
    #[inline]
    fn of(function: &Function, inst: Inst) -> Option<Shape> {
        let (&[Operand::Value(value), Operand::Value(address)], [mem]) = (function.operands(inst), function.mems(inst))
        else {
            return None;
        };
        let size = u16::try_from(mem.size).ok()?;
        let small = [mem.align.log2() as u8, mem.space, mem.ordering as u8, mem.volatile.into()];
        Some(Shape {
            types: u64::from(function.ty(value).0) << 32 | u64::from(function.ty(address).0),
            access: u64::from(function.opcode(inst).0) << 48
                | u64::from(size) << 32
                | u64::from(u32::from_le_bytes(small)),
        })
    }

    #[inline]
    fn place(self) -> usize {
        const MIXER: u64 = 0x9e37_79b9_7f4a_7c15;
        ((self.types.wrapping_mul(MIXER) ^ self.access).wrapping_mul(MIXER) >> (u64::BITS - PLACES.ilog2())) as usize
    }
}

/// Shapes that are legal on one machine.
pub(super) struct LegalAccesses {
    machine: Option<Machine>,
    shapes: [Shape; PLACES],
}

impl Default for LegalAccesses {
    fn default() -> LegalAccesses {
        LegalAccesses { machine: None, shapes: [Shape::default(); PLACES] }
    }
}

impl LegalAccesses {
    pub fn turn_to(&mut self, machine: Machine) {
        let is_same = |old: Machine| std::ptr::eq(old.rules, machine.rules) && old.features == machine.features;
        if !self.machine.is_some_and(is_same) {
            *self = LegalAccesses { machine: Some(machine), ..LegalAccesses::default() };
        }
    }

    /// Whether an instruction is an access that its shape alone makes legal.
    #[inline]
    pub fn admits(&mut self, function: &Function, context: &Context, matcher: &mut Matcher, inst: Inst) -> bool {
        let Some(shape) = Shape::of(function, inst) else { return false };
        self.shapes[shape.place()] == shape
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
            self.shapes[shape.place()] = shape;
        }
        is_legal
    }
}
