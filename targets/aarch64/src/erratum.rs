//! Cortex-A53 erratum 835769: a multiply-add of 64 bits may go wrong straight after a load, a store or a prefetch.

use tinsel_ir::mir::{Cursor, Inst};
use tinsel_ir::tables::Props;
use tinsel_ir::{Result, op as generic};
use tinsel_patterns::aarch64::op;
use tinsel_pipeline::Pass;

pub(crate) fn part_accesses_from_products(pass: &mut Pass) -> Result<()> {
    let (function, rules) = (&mut *pass.function, pass.context.rules());
    let mut follows_access = false;
    for inst in function.blocks().flat_map(|block| function.insts(block)).collect::<Vec<Inst>>() {
        let opcode = function.opcode(inst);
        if follows_access && matches!(opcode, op::MADDX | op::MSUBX | op::SMADDL | op::UMADDL) {
            Cursor::before(function, inst).emit(op::Spacer, 0, &[]);
        }
        // Assembly and the like may end in an access. A jump to the next block is about to be dropped.
        let is_access = rules.props(opcode).intersects(Props::LOADS | Props::STORES | Props::SIDE_EFFECTS);
        let may_vanish = matches!(opcode, op::B | generic::G_IMPLICIT_DEF);
        follows_access = is_access || opcode == op::LDRaddress || follows_access && may_vanish;
    }
    Ok(())
}
