//! Puts blocks on the critical edges that are better places for code than their ends, and takes out again those
//! that get none.

use bumpalo::Bump;
use bumpalo::collections::Vec;
use rustc_hash::FxHashMap;
use tinsel_ir::analysis::{Cfg, Frequencies, Loops};
use tinsel_ir::mir::{Block, Cursor, Entity, Inst, Operand, Position};
use tinsel_ir::tables::{ImmForm, OperandKind};

use super::costs::Prices;
use crate::regalloc::Rewriter;

#[derive(Clone, Copy)]
struct Split {
    from: Block,
    middle: Block,
    to: Block,
}

pub(super) struct Edges<'b> {
    /// What one more instruction costs in each block.
    pub block_costs: Vec<'b, f32>,
    /// Those from the same block are together.
    splits: Vec<'b, Split>,
}

pub(super) fn split<'b>(
    out: &mut Rewriter,
    cfg: &Cfg,
    loops: &Loops,
    frequencies: &Frequencies,
    prices: Prices,
    scratch: &'b Bump,
) -> Edges<'b> {
    let cost = |block| prices.instruction(frequencies.block(Block::new(block)));
    let mut block_costs = Vec::from_iter_in((0..out.function.block_count()).map(cost), scratch);
    let mut splits = Vec::new_in(scratch);
    for &from in cfg.order() {
        let may_be_indirect = !out.function.jump_tables.is_empty();
        if cfg.successors(from).len() < 2
            || may_be_indirect && out.function.terminators(from, out.rules).any(|t| is_indirect(out, t))
        {
            continue;
        }
        for &to in cfg.successors(from).iter().filter(|&&to| cfg.predecessors(to).len() > 1) {
            if (out.function.phis(to).next().is_some() || loops.is_exit(from, to))
                && let cost = prices.instruction(frequencies.edge(from, to, cfg, loops))
                && cost < block_costs[from.index()]
                && !loops.is_back_edge(from, to)
            {
                let middle = out.function.new_block_after(from);
                out.request.machine.jump(&mut Cursor::new(out.function, Position::End(middle)), to);
                block_costs.push(cost);
                splits.push(Split { from, middle, to });
            }
        }
    }
    if !splits.is_empty() {
        redirect(out, &splits, |split| (split.to, split.middle), scratch);
        rename_predecessors(out, &splits, scratch);
    }
    Edges { block_costs, splits }
}

fn is_indirect(out: &Rewriter, inst: Inst) -> bool {
    out.rules.inst(out.function.opcode(inst)).operands.iter().any(|operand| match operand.kind {
        OperandKind::Immediate(kind) => out.rules.imm_kind(kind).form == ImmForm::Table { entry: None },
        _ => false,
    })
}

/// Makes the source of each edge go to the second block of `change` in place of the first.
fn redirect(out: &mut Rewriter, splits: &[Split], change: impl Fn(&Split) -> (Block, Block), scratch: &Bump) {
    let function = &mut *out.function;
    let targets = scratch.alloc_slice_fill_with(function.block_count(), Block::new);
    let mut terminators = Vec::new_in(scratch);
    for group in splits.chunk_by(|a, b| a.from == b.from) {
        group.iter().map(&change).for_each(|(old, new)| targets[old.index()] = new);
        terminators.extend(function.terminators(group[0].from, out.rules));
        while let Some(inst) = terminators.pop() {
            for index in 0..function.operands(inst).len() {
                let operand = match function.operands(inst)[index] {
                    Operand::Block(block) => Operand::Block(targets[block.index()]),
                    // Another instruction may share the table.
                    Operand::Table(table) => {
                        let entries = function.jump_tables[table].iter().map(|block| targets[block.index()]).collect();
                        Operand::Table(function.jump_tables.push(entries))
                    }
                    _ => continue,
                };
                function.set_operand(inst, index, operand);
            }
        }
        group.iter().map(&change).for_each(|(old, _)| targets[old.index()] = old);
    }
}

fn rename_predecessors(out: &mut Rewriter, splits: &[Split], scratch: &Bump) {
    let middles: FxHashMap<_, _> = splits.iter().map(|split| ((split.from, split.to), split.middle)).collect();
    let mut phis = Vec::new_in(scratch);
    let mut targets = Vec::from_iter_in(splits.iter().map(|split| split.to), scratch);
    targets.sort_unstable();
    targets.dedup();
    for to in targets {
        phis.extend(out.function.phis(to));
        while let Some(phi) = phis.pop() {
            for index in (2..out.function.operands(phi).len()).step_by(2) {
                if let Some(&middle) =
                    out.function.operand(phi, index).block().and_then(|from| middles.get(&(from, to)))
                {
                    out.function.set_operand(phi, index, middle.into());
                }
            }
        }
    }
}

impl Edges<'_> {
    pub fn any(&self) -> bool {
        !self.splits.is_empty()
    }

    pub fn rejoin_unused(mut self, out: &mut Rewriter, scratch: &Bump) {
        self.splits.retain(|split| out.function.first_inst(split.middle) == out.function.last_inst(split.middle));
        if self.any() {
            redirect(out, &self.splits, |split| (split.middle, split.to), scratch);
        }
        for split in self.splits {
            out.function.last_inst(split.middle).into_iter().for_each(|jump| out.function.remove(jump));
            out.function.unplace_block(split.middle);
        }
    }
}
