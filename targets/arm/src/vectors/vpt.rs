//! The predicated forms of instructions, and the VPT blocks that they need.

use std::sync::LazyLock;

use tinsel_patterns::arm::{RULES, feature, op};
use tinsel_selector::mir::{Cursor, Function, Inst, Opcode, Operand};

/// The most instructions in one block.
const BLOCK_LENGTH: usize = 4;

/// An instruction's relatives, which the rules name after it.
#[derive(Clone, Copy, Default)]
pub(crate) struct Twins {
    /// For a predicated one: the same with no predicate, and so without its last operand.
    pub plain: Option<Opcode>,
    /// The reverse.
    pub predicated: Option<Opcode>,
    /// For a comparison: the `VPT` that also opens a block.
    opener: Option<Opcode>,
    opens_block: bool,
}

pub(crate) fn twins(opcode: Opcode) -> Twins {
    static ALL: LazyLock<Vec<Twins>> = LazyLock::new(|| {
        let mut all = vec![Twins::default(); RULES.insts.len()];
        let vectors = (0..).zip(RULES.insts).filter(|(_, info)| info.needs.overlaps(feature::MVE | feature::MVE_FLOAT));
        for (index, info) in vectors {
            let without = |ending| RULES.opcode_named(info.name.strip_suffix(ending)?);
            if let Some(plain) = without("_t") {
                all[usize::from(index)].plain = Some(plain);
                all[usize::from(plain.0)].predicated = Some(Opcode(index));
            } else if let Some(compare) = without("_block") {
                all[usize::from(index)].opens_block = true;
                all[usize::from(compare.0)].opener = Some(Opcode(index));
            }
        }
        all[usize::from(op::VPST.0)].opens_block = true;
        all
    });
    ALL.get(usize::from(opcode.0)).copied().unwrap_or_default()
}

/// Puts each run of predicated instructions in a block, unless it is in one.
pub(crate) fn open_blocks(function: &mut Function) {
    let insts = function.blocks().flat_map(|block| function.insts(block));
    let predicated: Vec<Inst> = insts.filter(|&inst| twins(function.opcode(inst)).plain.is_some()).collect();
    let runs: Vec<&[Inst]> =
        predicated.chunk_by(|&a, &b| function.next(a) == Some(b)).flat_map(|run| run.chunks(BLOCK_LENGTH)).collect();
    for run in runs {
        let length = Operand::Imm(run.len() as i64 - 1);
        match function.prev(run[0]).map(|prev| (prev, twins(function.opcode(prev)))) {
            Some((_, Twins { opens_block: true, .. })) => {}
            Some((compare, Twins { opener: Some(opener), .. })) => {
                let operands = [function.operands(compare), &[length]].concat();
                function.rewrite(compare, opener, 1, &operands);
            }
            _ => drop(Cursor::before(function, run[0]).emit(op::VPST, 0, &[length])),
        }
    }
}
