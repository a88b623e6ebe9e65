//! Drops the code that `llvm.is.constant` and `llvm.objectsize` rule out, at every level. C counts on that: such code
//! may call what does not exist, or give assembly an operand that is no constant.

use tinsel_ir::analysis::Cfg;
use tinsel_ir::mir::{Block, Function, Operand};
use tinsel_ir::op;
use tinsel_selector::KnownBits;

use crate::Source;

/// Dropping an edge may decide a phi, and so a further branch. `&&` and `||` seldom nest deeper than this.
const MAX_ROUNDS: usize = 8;

pub fn drop_untaken_edges(function: &mut Function, source: &Source) {
    let (mut cfg, mut known) = (Cfg::default(), KnownBits::default());
    for _ in 0..MAX_ROUNDS {
        known.clear();
        let blocks = Vec::from_iter(function.blocks());
        if blocks.into_iter().filter_map(|block| decide(function, block, &mut known, source)).count() == 0 {
            return;
        }
        cfg.compute(function, source.rules);
        function.remove_unreachable_blocks(&cfg);
    }
}

/// Turns a block's branch into a jump, if its condition is known.
fn decide(function: &mut Function, block: Block, known: &mut KnownBits, source: &Source) -> Option<()> {
    let jump = function.last_inst(block)?;
    let branch = function.prev(jump).filter(|&branch| function.opcode(branch) == op::G_BRCOND)?;
    let (then, otherwise) = (function.operand(branch, 1).block()?, function.operand(jump, 0).block()?);
    let bits = known.bits(function, &source.module, function.value(branch, 0));
    let (taken, untaken) = match (bits.one & 1, bits.zero & 1) {
        (1, _) => (then, otherwise),
        (_, 1) => (otherwise, then),
        _ => return None,
    };
    function.remove(branch);
    function.set_operand(jump, 0, Operand::Block(taken));
    for phi in Vec::from_iter(function.phis(untaken).filter(|_| untaken != taken)) {
        let inputs = Vec::from_iter(function.phi_inputs(phi).filter(|input| input.1 != block));
        function.set_phi_inputs(phi, inputs);
    }
    Some(())
}
