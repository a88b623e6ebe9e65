//! Closes the gaps that edits leave in a function's storage.

use super::{Function, InstData};
use crate::mir::{Entity, EntityVec, Inst, Operand};

const USUAL_OPERANDS: usize = 4;

/// Makes allocated functions quicker to walk. Keep one for each thread, so that its storage is reused.
#[derive(Default)]
#[doc(hidden)]
pub struct Compactor {
    insts: EntityVec<Inst, InstData>,
    operands: Vec<Operand>,
}

impl Compactor {
    /// Numbers the instructions afresh in layout order, empties the blocks that are not placed, and drops the values,
    /// which no operand may name.
    pub fn compact(&mut self, function: &mut Function) {
        let Compactor { insts, operands } = self;
        insts.clear();
        operands.clear();
        let mut next_block = function.first_block;
        while let Some(block) = next_block {
            let (first, mut prev, mut next) = (Inst::new(insts.len()), None, function.blocks[block].first);
            while let Some(old) = next.map(|old| &function.insts[old]) {
                let (own, start) = (old.operand_range(), operands.len());
                // A copy of a fixed length has no loop to mispredict.
                match function.operands[own.start..].first_chunk::<USUAL_OPERANDS>() {
                    Some(padded) if own.len() <= USUAL_OPERANDS => operands.extend(*padded),
                    _ => operands.extend_from_slice(&function.operands[own.clone()]),
                }
                operands.truncate(start + own.len());
                next = old.next;
                let next = next.map(|_| Inst::new(insts.len() + 1));
                prev =
                    Some(insts.push(InstData { spare_operands: 0, first_operand: start as u32, prev, next, ..*old }));
            }
            let data = &mut function.blocks[block];
            (data.first, data.last, next_block) = (prev.and(Some(first)), prev, data.next);
        }
        debug_assert!(operands.iter().all(|operand| operand.value().is_none()));
        for unplaced in function.blocks.values_mut().iter_mut().filter(|block| !block.in_layout) {
            (unplaced.first, unplaced.last) = (None, None);
        }
        // Swapping would pass the large arrays on to small functions, until every function of a batch had some.
        function.insts.clone_from(insts);
        function.operands.clone_from(operands);
        function.values.clear();
        function.mentions.clear();
        function.replaced.clear();
    }
}
