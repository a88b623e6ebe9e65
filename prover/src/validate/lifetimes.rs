//! Stack objects that share their place, which they may if they are never alive together.

use rustc_hash::{FxHashMap, FxHashSet};
use tinsel_ir::mir::{Block, Entity, Function, Inst, Slot};
use tinsel_ir::op::{self, view};

use super::code::Code;
use super::failure::{Going, differs, unsupported};

/// For each object of the old code whose address is taken, the object of the new code that holds it, if that is another.
pub fn hosts(old: &Code, new: &Code) -> Going<FxHashMap<Slot, Slot>> {
    let (before, after, mut hosts) = (old.function, new.function, FxHashMap::default());
    if old.has_markers {
        for own in insts(old).filter_map(|inst| before.view_if(inst, view::G_FRAME_INDEX)) {
            let theirs =
                (own.inst.index() < after.inst_count()).then(|| after.view_if(own.inst, view::G_FRAME_INDEX)).flatten();
            hosts.entry(own.slot).or_insert(theirs.map_or(own.slot, |theirs| theirs.slot));
        }
    }
    let mut guests = FxHashMap::<Slot, Vec<Slot>>::default();
    for (slot, data) in before.slots.iter().filter(|(slot, _)| !old.has_markers || hosts.contains_key(slot)) {
        let host = hosts.get(&slot).copied().unwrap_or(slot);
        match after.slots.get(host) {
            Some(room) if room.size >= data.size && room.align >= data.align => {}
            _ => return unsupported("a stack object that has become smaller"),
        }
        if old.has_markers {
            guests.entry(host).or_default().push(slot);
        }
    }
    for guests in guests.values().filter(|guests| guests.len() > 1) {
        if guests.iter().any(|&guest| meets_another(old, guest, guests)) {
            return differs("two stack objects that are alive together share their place");
        }
    }
    hosts.retain(|slot, host| slot != host);
    Ok(hosts)
}

fn insts<'a>(code: &'a Code) -> impl Iterator<Item = Inst> + 'a {
    code.cfg.order().iter().flat_map(|&block| code.function.insts(block))
}

/// The object of a marker, and whether it starts to live there.
fn marker(function: &Function, inst: Inst) -> Option<(Slot, bool)> {
    let opcode =
        Some(function.opcode(inst)).filter(|&opcode| matches!(opcode, op::G_LIFETIME_START | op::G_LIFETIME_END))?;
    Some((function.view(inst, view::G_LIFETIME_START).slot, opcode == op::G_LIFETIME_START))
}

/// Whether another of the objects may start while this one lives. One with no start always lives.
fn meets_another(code: &Code, own: Slot, others: &[Slot]) -> bool {
    let function = code.function;
    let starts = insts(code).filter(|&inst| marker(function, inst) == Some((own, true)));
    let mut pending: Vec<(Option<Inst>, Block)> =
        starts.filter_map(|start| Some((function.next(start), function.block_of(start)?))).collect();
    let (mut seen, lives_always) = (FxHashSet::default(), pending.is_empty());
    while let Some((first, block)) = pending.pop() {
        let rest = std::iter::successors(first, |&inst| function.next(inst)).filter_map(|inst| marker(function, inst));
        match rest
            .into_iter()
            .find(|&(slot, starts)| if slot == own { !starts } else { starts && others.contains(&slot) })
        {
            Some((_, true)) => return true,
            Some(_) => {}
            None => pending.extend(
                code.cfg
                    .successors(block)
                    .iter()
                    .filter(|&&next| seen.insert(next))
                    .map(|&next| (function.first_inst(next), next)),
            ),
        }
    }
    lives_always
}
