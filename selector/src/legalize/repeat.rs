//! Puts loops and conditions in the place of an instruction.

use smallvec::SmallVec;
use tinsel_ir::mir::{Block, Cursor, Position, Value};
use tinsel_ir::op;
use tinsel_tables::RuleSet;

/// Blocks that are put in at the cursor, between what comes before it and what comes after.
struct Detour {
    before: Block,
    body: Block,
    after: Block,
}

impl Detour {
    /// Leaves the cursor at the end of `before`, which has no terminator yet.
    fn open(cursor: &mut Cursor, rules: &RuleSet) -> Detour {
        let (before, after) = match cursor.position {
            Position::Before(inst) => {
                let before = cursor.function.block_of(inst).expect("the instruction is in a block");
                let after = cursor.function.split_block_after(inst, rules);
                cursor.function.move_inst(inst, Position::after_phis(cursor.function, after));
                (before, after)
            }
            Position::End(before) => (before, cursor.function.new_block_after(before)),
        };
        cursor.position = Position::End(before);
        Detour { before, body: cursor.function.new_block_after(before), after }
    }

    /// Takes the cursor back to where it was.
    fn leave(self, cursor: &mut Cursor) {
        cursor.position = Position::after_phis(cursor.function, self.after);
    }
}

/// Runs what `body` emits only if a condition holds. Nothing after it may use its values.
pub(super) fn when(cursor: &mut Cursor, rules: &RuleSet, condition: Value, body: impl FnOnce(&mut Cursor)) {
    let detour = Detour::open(cursor, rules);
    cursor.branch(condition, detour.body, detour.after);
    cursor.position = Position::End(detour.body);
    body(cursor);
    cursor.jump(detour.after);
    detour.leave(cursor);
}

/// A loop under construction, which runs at least once.
pub(super) struct Loop {
    detour: Detour,
    /// The values that are carried round, each with what it starts as.
    carried: SmallVec<[(Value, Value); 3]>,
}

impl Loop {
    /// Moves the cursor into the body of a new loop.
    pub fn open(cursor: &mut Cursor, rules: &RuleSet) -> Loop {
        let detour = Detour::open(cursor, rules);
        cursor.jump(detour.body);
        cursor.position = Position::End(detour.body);
        Loop { detour, carried: SmallVec::new() }
    }

    /// A value that is carried round. These come before all else in the body.
    pub fn carry(&mut self, cursor: &mut Cursor, start: Value) -> Value {
        let carried = cursor.compute(op::G_PHI, cursor.ty(start), &[]);
        self.carried.push((carried, start));
        carried
    }

    /// Goes round with the `next` values while `again` holds, and moves the cursor past the loop.
    pub fn close(self, cursor: &mut Cursor, again: Value, next: impl IntoIterator<Item = Value>) {
        let Position::End(latch) = cursor.position else { unreachable!("the cursor is at the end of the body") };
        cursor.branch(again, self.detour.body, self.detour.after);
        for ((carried, start), next) in self.carried.into_iter().zip(next) {
            let phi = cursor.function.def(carried).expect("a phi defines it");
            cursor.function.set_phi_inputs(phi, [(start, self.detour.before), (next, latch)]);
        }
        self.detour.leave(cursor);
    }
}
