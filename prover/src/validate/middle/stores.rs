//! Finds which of the stores that are gone nothing could have read.

use rustc_hash::FxHashSet;
use tinsel_ir::mir::{Access, Function, Inst, Module, Slot};
use tinsel_ir::op;
use tinsel_ir::tables::RuleSet;
use tinsel_selector::alias::pointer_distance;

use super::private::{Private, address, is_plain_access, marked};

/// The old function without those.
pub fn without_dead(old: &Function, new: &Function, module: &Module, rules: &RuleSet) -> Function {
    let private = Private::of(old);
    let accesses = || super::insts(old).filter(|&inst| is_plain_access(old, inst));
    let reads = |inst| private.touched(old, inst).zip(old.mems(inst)).filter(|(_, mem)| mem.access != Access::Store);
    let read: FxHashSet<Slot> = accesses().flat_map(reads).filter_map(|(slot, _)| slot).collect();
    let is_dead = |store: Inst| {
        let (pointer, own) = (address(old, store, 0), private.touched(old, store).next().flatten());
        let is_buried_by = |later: Inst| match old.opcode(later) {
            op::G_RETURN => own.is_some(),
            op::G_LIFETIME_END => marked(old, later) == private.place(pointer).map(|place| place.0),
            op::G_STORE if is_plain_access(old, later) => {
                let room = i64::from(old.mems(later)[0].size) - i64::from(old.mems(store)[0].size);
                pointer_distance(old, address(old, later, 0), pointer).is_some_and(|place| (0..=room).contains(&place))
            }
            _ => false,
        };
        let may_read = |later| {
            !(old.opcode(later) == op::G_STORE && is_plain_access(old, later))
                && private.interferes(old, module, rules, store, later)
        };
        let mut later = std::iter::successors(old.next(store), |&inst| old.next(inst));
        own.is_some_and(|slot| !read.contains(&slot))
            || old.opcode(store) == op::G_STORE
                && later.find(|&it| is_buried_by(it) || may_read(it)).is_some_and(is_buried_by)
    };
    let is_gone = |inst: Inst| tinsel_ir::mir::Entity::index(inst) >= new.inst_count() || new.block_of(inst).is_none();
    let mut rest = old.clone();
    accesses()
        .filter(|&inst| old.mems(inst)[0].access == Access::Store && is_gone(inst) && is_dead(inst))
        .for_each(|inst| rest.remove(inst));
    rest
}
