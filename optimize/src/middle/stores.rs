//! Removes stores that nothing can read.

use tinsel_ir::insts::table;
use tinsel_ir::mir::{EntityVec, Slot};
use tinsel_ir::{Result, op};
use tinsel_pipeline::Pass;

use super::memory::{Base, Event, Kind, Memory, conflicts};
use super::objects::address;

/// How many accesses after a store are looked at.
const MAX_SCAN: usize = 24;

pub(super) fn run(pass: &mut Pass) -> Result<()> {
    let (function, context, flow) = super::reachable_parts(pass);
    let memory = Memory::find(function, &flow.cfg, context);
    let mut is_read: EntityVec<Slot, bool> = table(function.slots.len(), false);
    for &inst in &memory.objects.uses {
        let reads =
            function.mems(inst).iter().enumerate().filter(|(_, mem)| mem.access != tinsel_ir::mir::Access::Store);
        let places = reads.filter_map(|(index, _)| memory.objects.place(address(function, inst, index)));
        places.for_each(|place| is_read[place.slot] = true);
    }
    let mut dead = Vec::new();
    for &block in flow.cfg.order() {
        let events = &memory.events[memory.in_block(block)];
        let returns = function.last_inst(block).is_some_and(|last| function.opcode(last) == op::G_RETURN);
        for (index, store) in events.iter().enumerate().filter(|(_, it)| matches!(it.kind, Kind::Store | Kind::Block)) {
            let Some(own) = store.location else { continue };
            let buries = |later: &Event| match later.kind {
                Kind::Marker(slot) => own.base == Base::Slot(slot) && function.opcode(later.inst) == op::G_LIFETIME_END,
                Kind::Store => later.location.is_some_and(|theirs| theirs.place_of(own).is_some()),
                _ => false,
            };
            let is_overwritten = || {
                let later = &events[index + 1..];
                let may_read = |later: &Event| later.kind != Kind::Store && conflicts(function, context, store, later);
                match later.iter().take(MAX_SCAN).position(buries) {
                    Some(distance) => !later[..distance].iter().any(may_read),
                    None => {
                        returns && store.private.is_some() && later.len() <= MAX_SCAN && !later.iter().any(may_read)
                    }
                }
            };
            if store.private.is_some_and(|slot| !is_read[slot]) || store.kind == Kind::Store && is_overwritten() {
                dead.push(store.inst);
            }
        }
    }
    if !dead.is_empty() {
        let places = dead.iter().filter_map(|&store| memory.objects.place(address(function, store, 0)));
        let slots = Vec::from_iter(places.map(|place| place.slot));
        function.settle_variables(context.machine.abi().pointer.bits());
        super::variables::lose_objects(function, slots);
        dead.iter().for_each(|&store| function.remove(store));
        pass.mark_untidy();
    }
    Ok(())
}
