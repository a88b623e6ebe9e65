//! Keeps one copy of the instructions with which several blocks end.
//!
//! The blocks are sorted by their instructions read backwards, so that each shares the most with the one before it.

use std::ops::Range;

use tinsel_ir::analysis::Flow;
use tinsel_ir::analysis::flow::Level;
use tinsel_ir::edges::{final_jump, has_table, only_jump, set_jump_target};
use tinsel_ir::insts::{hash_inst, length, props, same_operands};
use tinsel_ir::mir::{Block, Cursor, Flags, Function, Inst, MemOperand, Position};
use tinsel_ir::tables::{Props, UnitSet};
use tinsel_ir::{Context, Result, op};
use tinsel_pipeline::Pass;

use crate::analysis::Effects;

/// How many instructions at the end of a block are compared.
const MAX_TAIL: usize = 32;
/// Merging tails makes new ones, of the blocks that now jump to the same place.
const MAX_ROUNDS: usize = 3;
/// How many instructions must be saved for one more jump in each call of the function.
const JUMP_PRICE: f32 = 8.0;

struct Tail {
    block: Block,
    hashes: Range<usize>,
}

pub(crate) fn run(pass: &mut Pass) -> Result<()> {
    let (function, context, flow) = pass.parts();
    for _ in 0..MAX_ROUNDS {
        if !merge(function, context, flow) {
            break;
        }
        flow.invalidate();
        super::fold::tidy(function, context, flow);
    }
    Ok(())
}

fn merge(function: &mut Function, context: &Context, flow: &mut Flow) -> bool {
    let rules = context.rules();
    flow.require(Level::Graph, function, rules);
    let hash = |inst| hash_inst(function, inst, function.operands(inst));
    // Few blocks end like another, so only those are read in full.
    let ending = |block| {
        let last = function.last_inst(block);
        last.map_or(0, hash).rotate_left(7) ^ last.and_then(|last| function.prev(last)).map_or(0, hash)
    };
    let mut endings: Vec<(u64, Block)> = flow.cfg.order().iter().skip(1).map(|&block| (ending(block), block)).collect();
    drop_most_loners(&mut endings);
    endings.sort_unstable();
    let (mut hashes, mut tails) = (Vec::new(), Vec::new());
    for &(_, block) in endings.chunk_by(|a, b| a.0 == b.0).filter(|alike| alike.len() > 1).flatten() {
        let start = hashes.len();
        hashes.extend(function.insts_backwards(block).take(MAX_TAIL).map(hash));
        tails.push(Tail { block, hashes: start..hashes.len() });
    }
    if tails.is_empty() {
        return false;
    }
    let frequencies = flow.estimates(function, rules);
    tails.sort_by_key(|tail| &hashes[tail.hashes.clone()]);
    // The instructions that stay, last first, on the path that the block before took.
    let (mut kept, mut kept_frequency) = (Vec::<Inst>::new(), 0.0f32);
    let (mut own, mut changed) = (Vec::new(), false);
    for Tail { block, .. } in tails {
        own.clear();
        own.extend(function.insts_backwards(block).take(MAX_TAIL));
        let shared = shared_length(function, context, &own, &kept);
        let frequency = frequencies[block];
        if shared > 0
            && pays(function, context, block, [&own[..shared], &kept[..shared]], frequency.min(kept_frequency))
        {
            // The blocks come in no order, so new jumps would lie far from their neighbours for all later passes.
            let jump = final_jump(function, block, rules).map(|(jump, _)| jump);
            for (&gone, &stays) in own.iter().zip(&kept[..shared]).skip(jump.is_some().into()) {
                merge_accesses(function, gone, stays);
                function.merge_points(stays, gone);
                function.remove(gone);
            }
            let target = start_block_at(function, context, kept[shared - 1]);
            match jump {
                Some(jump) => set_jump_target(function, jump, target),
                None => context.machine.jump(&mut Cursor::new(function, Position::End(block)), target),
            }
            kept.truncate(shared);
            kept.extend(&own[shared..]);
            (kept_frequency, changed) = (kept_frequency.max(frequency), true);
        } else {
            std::mem::swap(&mut kept, &mut own);
            kept_frequency = frequency;
        }
    }
    changed
}

/// Drops most of the endings that occur once, which is much quicker than to sort them.
fn drop_most_loners(endings: &mut Vec<(u64, Block)>) {
    let mut counts = vec![0u8; (8 * endings.len()).next_power_of_two()];
    let mask = counts.len() - 1;
    let place = |ending: &(u64, Block)| ending.0 as usize & mask;
    endings.iter().for_each(|ending| counts[place(ending)] = counts[place(ending)].saturating_add(1));
    endings.retain(|ending| counts[place(ending)] > 1);
}

/// How many instructions two tails share, such that they hold all of the terminators and read no flags from before.
fn shared_length(function: &Function, context: &Context, own: &[Inst], kept: &[Inst]) -> usize {
    let rules = context.rules();
    let starts_well =
        |inst| function.prev(inst).is_none_or(|prev| !props(function, prev, rules).contains(Props::TERMINATOR));
    let (mut live, mut shared) = (UnitSet::EMPTY, 0);
    for (index, (&a, &b)) in own.iter().zip(kept).enumerate().take_while(|(_, (a, b))| is_same(function, **a, **b)) {
        live = Effects::of(function, a, rules).live_before(live);
        if !live.overlaps(context.rules().status_units()) && starts_well(a) && starts_well(b) {
            shared = index + 1;
        }
    }
    let is_lone_exit =
        own.len() == 1 && kept.len() == 1 && !function.operands(own[0]).iter().any(|to| to.block().is_some());
    // Of two dead ends one may have a frame and the other none, which no unwinder could tell apart. A call needs one.
    let goes_on = |&inst: &Inst| {
        props(function, inst, rules).intersects(Props::CALL | Props::RETURN)
            || function.operands(inst).iter().any(|to| to.block().is_some())
    };
    if (shared > 1 || is_lone_exit) && own[..shared].iter().any(goes_on) { shared } else { 0 }
}

fn is_same(function: &Function, a: Inst, b: Inst) -> bool {
    let kind = |mem: &MemOperand| (mem.access, mem.size, mem.space, mem.volatile, mem.ordering);
    function.opcode(a) == function.opcode(b)
        && function.opcode(a) != op::INLINEASM
        && function[a].flags.contains(Flags::LANDS) == function[b].flags.contains(Flags::LANDS)
        && !has_table(function, a)
        && same_operands(function, function.operands(a), function.operands(b))
        && function.mems(a).iter().map(kind).eq(function.mems(b).iter().map(kind))
}

/// `frequency` is that of the less frequent of the two paths, which is the one that will jump.
fn pays(function: &Function, context: &Context, block: Block, tails: [&[Inst]; 2], frequency: f32) -> bool {
    let rules = context.rules();
    // A block that goes entirely needs no jump: its predecessors are led to the other.
    if tails.iter().any(|tail| tail.last().is_some_and(|&first| function.prev(first).is_none())) {
        return true;
    }
    let saved = tails[0].iter().map(|&inst| length(function.opcode(inst), rules)).sum::<u32>() - 1;
    // A tail that ended in a jump had to pay for one anyway.
    let saved = saved as f32 - if only_jump(function, block, rules).is_some() { 0.0 } else { 0.5 };
    saved > if context.prefers_size() { 0.0 } else { frequency * JUMP_PRICE }
}

/// Leaves of an access's description only what is true of another as well.
fn merge_accesses(function: &mut Function, gone: Inst, stays: Inst) {
    for index in 0..function.mems(stays).len() {
        let other = function.mems(gone)[index];
        let mem = &mut function.mems_mut(stays)[index];
        if *mem != other {
            let mut common = MemOperand::new(mem.access, mem.size, mem.align.min(other.align));
            (common.space, common.volatile, common.ordering) = (mem.space, mem.volatile, mem.ordering);
            *mem = common;
        }
    }
}

/// The block that starts with an instruction, which is made if need be.
fn start_block_at(function: &mut Function, context: &Context, inst: Inst) -> Block {
    let head = function.block_of(inst).expect("a kept instruction is in a block");
    if function.prev(inst).is_none() {
        return head;
    }
    let tail = function.new_block_after(head);
    let mut next = Some(inst);
    while let Some(inst) = next {
        next = function.next(inst);
        function.move_inst(inst, Position::End(tail));
    }
    context.machine.jump(&mut Cursor::new(function, Position::End(head)), tail);
    tail
}
