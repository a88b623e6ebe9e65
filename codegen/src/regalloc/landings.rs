//! Gives each call that may land a block for the unwinder to enter.
//!
//! Until now such a call seemed to return and then to branch, so anything may lie between the two. The unwinder leaves
//! the registers as a return does. So its block stores the exception, runs a copy of that code, and goes to the pad.

use rustc_hash::FxHashMap;
use tinsel_ir::insts::duplicate;
use tinsel_ir::mir::{Block, Cursor, Entity, Flags, Inst, Position, SlotKind};
use tinsel_ir::op::view;
use tinsel_ir::tables::Props;
use tinsel_ir::{Error, Result, op};

use super::Rewriter;

pub(super) fn add(out: &mut Rewriter) -> Result<()> {
    let (machine, rules) = (out.request.machine, out.rules);
    let lands = |&inst: &Inst| out.function[inst].flags.contains(Flags::LANDS) && out.function.block_of(inst).is_some();
    let calls = Vec::from_iter((0..out.function.inst_count()).map(Inst::new).filter(lands));
    // The exception and its selector arrive as two results would.
    let results = machine.abi().files[machine.abi().files.len() - 1].results;
    let slot_of = |kind| out.function.slots.iter().find(|slot| slot.1.kind == kind).map(|slot| slot.0);
    let slots = [SlotKind::Exception, SlotKind::Selector].map(slot_of);
    // The blocks that only store and jump, by their pads.
    let mut plain = FxHashMap::<Block, Block>::default();
    for call in calls {
        let (origin, function) = (out.function[call].origin, &mut *out.function);
        let later = std::iter::successors(function.next(call), |&inst| function.next(inst));
        let between =
            Vec::from_iter(later.take_while(|&inst| !rules.props(function.opcode(inst)).contains(Props::TERMINATOR)));
        let branch = function.next(between.last().copied().unwrap_or(call));
        let branch = branch
            .and_then(|branch| function.view_if(branch, view::G_BR_UNWIND))
            .ok_or_else(|| Error::new("this call may land, but its block does not end in `G_BR_UNWIND`").at(origin))?;
        if slots.iter().skip(results.len()).any(Option::is_some) {
            return Err(
                Error::new("the target's `abi` has no two registers for results, as exceptions need").at(origin)
            );
        }
        let mut entry = plain.get(&branch.pad).copied().filter(|_| between.is_empty());
        if entry.is_none() {
            let block = *entry.insert(function.new_block());
            function.append_block(block);
            slots
                .iter()
                .zip(results)
                .filter_map(|(&slot, &reg)| slot.zip(Some(reg)))
                .for_each(|(slot, reg)| out.spill(Position::End(block), reg, slot));
            between.iter().for_each(|&inst| _ = duplicate(out.function, inst, Position::End(block)));
            machine.jump(&mut Cursor::new(out.function, Position::End(block)), branch.pad);
            plain.extend(between.is_empty().then_some((branch.pad, block)));
        }
        let function = &mut *out.function;
        entry.into_iter().for_each(|entry| function.set(branch.inst, view::G_BR_UNWIND.pad, entry));
        if let Some(head) = function.block_of(call).filter(|_| !between.is_empty()) {
            let rest = function.split_block_after(call, rules);
            function.move_inst(branch.inst, Position::End(head));
            machine.jump(&mut Cursor { function, position: Position::End(head), origin }, rest);
        }
        debug_assert!(out.function.next(call).is_some_and(|next| out.function.opcode(next) == op::G_BR_UNWIND));
    }
    Ok(())
}
