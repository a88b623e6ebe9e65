//! Drops the code that `llvm.is.constant` and `llvm.objectsize` rule out, at every level. C counts on that: such code
//! may call what does not exist, or give assembly an operand that is no constant.

use tinsel_ir::analysis::Cfg;
use tinsel_ir::edges::two_way_branch;
use tinsel_ir::mir::{Block, Function};
use tinsel_ir::op::view;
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
    let (branch, jump) = two_way_branch(function, block)?;
    let bits = known.bits(function, &source.module, branch.c);
    let (taken, untaken) = match (bits.one & 1, bits.zero & 1) {
        (1, _) => (branch.target, jump.target),
        (_, 1) => (jump.target, branch.target),
        _ => return None,
    };
    function.remove(branch.inst);
    function.set(jump.inst, view::G_BR.target, taken);
    for phi in Vec::from_iter(function.phis(untaken).filter(|_| untaken != taken)) {
        let inputs = Vec::from_iter(function.phi_inputs(phi).filter(|input| input.1 != block));
        function.set_phi_inputs(phi, inputs);
    }
    Some(())
}
