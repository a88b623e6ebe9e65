//! Puts a loop of one block in the place of an instruction.

use tinsel_tables::RuleSet;

use crate::mir::{Block, Cursor, Inst, Position, Value};
use crate::op;

/// A loop under construction, which carries `N` values round.
pub(super) struct Loop<const N: usize> {
    pub carried: [Value; N],
    start: [Value; N],
    before: Block,
    body: Block,
    after: Block,
}

impl<const N: usize> Loop<N> {
    /// Splits the block after `inst`, and moves the cursor into the body.
    pub fn open(cursor: &mut Cursor, inst: Inst, rules: &RuleSet, start: [Value; N]) -> Self {
        let before = cursor.function.block_of(inst).expect("the instruction is in a block");
        let after = cursor.function.split_block_after(inst, rules);
        let body = cursor.function.new_block_after(before);
        cursor.position = Position::End(before);
        cursor.jump(body);
        cursor.position = Position::End(body);
        Loop {
            carried: start.map(|value| cursor.compute(op::G_PHI, cursor.ty(value), &[])),
            start,
            before,
            body,
            after,
        }
    }

    /// Goes past the loop where a condition from before it holds. Nothing after the loop may use its values.
    pub fn skip_if(&self, cursor: &mut Cursor, condition: Value) {
        let jump = cursor.function.last_inst(self.before).expect("the block jumps to the loop");
        Cursor::before(cursor.function, jump).emit(op::G_BRCOND, 0, &[condition.into(), self.after.into()]);
    }

    /// Goes round with the `next` values while `again` holds.
    pub fn close(self, cursor: &mut Cursor, again: Value, next: [Value; N]) {
        cursor.branch(again, self.body, self.after);
        for ((carried, start), next) in self.carried.into_iter().zip(self.start).zip(next) {
            let phi = cursor.function.def(carried).expect("a phi defines it");
            cursor.function.set_phi_inputs(phi, [(start, self.before), (next, self.body)]);
        }
    }
}
