//! Whether two instructions may touch the same memory, and whether they may change places.

mod address;
mod refine;
mod tbaa;

use tinsel_ir::Ordering;
use tinsel_ir::mir::{Access, Definition, Function, Inst, MemOperand, Module, Object, Passing, SlotKind, Value};
use tinsel_tables::{Props, RuleSet};

pub use self::address::pointer_distance;
use self::address::{Root, address_of, root_of};
pub use self::refine::refine_mem_operands;

/// Whether one of two instructions may write memory that the other reads or writes.
///
/// The answer is about one trip through the code: in a loop, it says nothing of two different iterations. An
/// instruction that is moved must also pass [`must_stay_ordered`].
pub fn may_alias(function: &Function, module: &Module, rules: &RuleSet, a: Inst, b: Inst) -> bool {
    let props = [a, b].map(|inst| rules.props(function.opcode(inst)));
    let may_write = |props: &Props| props.intersects(Props::STORES | Props::CALL | Props::SIDE_EFFECTS);
    if !props.iter().all(|props| props.intersects(Props::MEMORY)) || !props.iter().any(may_write) {
        return false;
    }
    let (Some(first), Some(second)) = (described(function, rules, a), described(function, rules, b)) else {
        return true;
    };
    let query = Query { function, module, rules };
    let touch = |inst, (index, mem)| Touch { mem, address: address_of(function, inst, index) };
    first.iter().enumerate().any(|x| second.iter().enumerate().any(|y| query.may_conflict(touch(a, x), touch(b, y))))
}

/// Whether two instructions must keep their order even if they touch different memory: because both are volatile or
/// atomic, because one acquires or releases, or because what one does is unknown.
pub fn must_stay_ordered(function: &Function, rules: &RuleSet, a: Inst, b: Inst) -> bool {
    if ![a, b].iter().all(|&inst| rules.props(function.opcode(inst)).intersects(Props::MEMORY)) {
        return false;
    }
    let (Some(a), Some(b)) = (described(function, rules, a), described(function, rules, b)) else { return true };
    let is_plain = |mems: &[MemOperand]| mems.iter().all(MemOperand::is_plain);
    !is_plain(a) && !is_plain(b) || a.iter().chain(b).any(|mem| mem.ordering > Ordering::Monotonic)
}

/// An instruction's memory operands, if they describe all that it does to memory.
fn described<'f>(function: &'f Function, rules: &RuleSet, inst: Inst) -> Option<&'f [MemOperand]> {
    let (props, mems) = (rules.props(function.opcode(inst)), function.mems(inst));
    let covers = |does, opposite| !props.contains(does) || mems.iter().any(|mem| mem.access != opposite);
    let is_opaque = props.intersects(Props::CALL | Props::SIDE_EFFECTS);
    (!is_opaque && covers(Props::LOADS, Access::Store) && covers(Props::STORES, Access::Load)).then_some(mems)
}

/// Whether an access only reads memory that never changes.
fn reads_constant(module: &Module, mem: &MemOperand, root: Option<Root>) -> bool {
    let is_constant = mem.invariant || matches!(root, Some(Root::Symbol(symbol)) if module[symbol].constant);
    is_constant && mem.access == Access::Load && !mem.volatile
}

/// One access, and its pointer while the instruction is generic.
#[derive(Clone, Copy)]
struct Touch<'a> {
    mem: &'a MemOperand,
    address: Option<Value>,
}

struct Query<'a> {
    function: &'a Function,
    module: &'a Module,
    rules: &'a RuleSet,
}

impl Query<'_> {
    fn may_conflict(&self, a: Touch, b: Touch) -> bool {
        let spaces = [(a.mem.space, b.mem.space), (b.mem.space, a.mem.space)];
        if a.mem.access == Access::Load && b.mem.access == Access::Load
            || self.rules.disjoint_spaces.iter().any(|pair| spaces.contains(pair))
        {
            return false;
        }
        // Addresses come before types, so that code which puns through one pointer does what it seems to.
        if let (Some(from), Some(to)) = (a.address, b.address)
            && let Some(distance) = pointer_distance(self.function, from, to)
        {
            return overlaps(distance, a.mem.size, b.mem.size, self.function.ty(from).bits());
        }
        let (x, y) = (self.locate(a), self.locate(b));
        if reads_constant(self.module, a.mem, x.map(|x| x.0)) || reads_constant(self.module, b.mem, y.map(|y| y.0)) {
            return false;
        }
        match (x, y) {
            (Some((x, Some(from))), Some((y, Some(to)))) if x == y => {
                overlaps(i64::from(to) - i64::from(from), a.mem.size, b.mem.size, 64)
            }
            (Some((x, _)), Some((y, _))) if x != y && self.are_distinct(x, y) => false,
            _ => a.mem.tbaa.zip(b.mem.tbaa).is_none_or(|(a, b)| tbaa::may_overlap(&self.module.tbaa, a, b)),
        }
    }

    fn locate(&self, touch: Touch) -> Option<(Root, Option<i32>)> {
        let found = match touch.mem.object {
            Object::Slot(slot) => (Root::Slot(slot), touch.mem.offset),
            Object::Symbol(symbol) => (Root::Symbol(symbol), touch.mem.offset),
            Object::Param(index) => (Root::Param(index), touch.mem.offset),
            _ => root_of(self.function, touch.address?)?,
        };
        has_one_name(self.function, found.0).then_some(found)
    }

    /// Whether two different roots lead to different memory.
    fn are_distinct(&self, a: Root, b: Root) -> bool {
        // The objects that stand for arguments are views of shared areas.
        let is_own = |slot| !matches!(self.function.slots[slot].kind, SlotKind::Incoming(_) | SlotKind::Outgoing);
        let is_alias = |symbol| matches!(self.module[symbol].definition, Definition::Alias(..));
        let is_noalias = |index: u32| self.function.signature.params[index as usize].noalias;
        match (a, b) {
            (Root::Slot(a), Root::Slot(b)) => is_own(a) || is_own(b),
            (Root::Slot(_), Root::Symbol(_)) | (Root::Symbol(_), Root::Slot(_)) => true,
            (Root::Slot(slot), Root::Param(_)) | (Root::Param(_), Root::Slot(slot)) => is_own(slot),
            (Root::Symbol(a), Root::Symbol(b)) => !is_alias(a) && !is_alias(b),
            (Root::Symbol(_), Root::Param(index)) | (Root::Param(index), Root::Symbol(_)) => is_noalias(index),
            (Root::Param(a), Root::Param(b)) => is_noalias(a) || is_noalias(b),
        }
    }
}

/// A parameter that is passed by value becomes a stack object, so neither name for it can be trusted alone.
fn has_one_name(function: &Function, root: Root) -> bool {
    let Root::Param(index) = root else { return true };
    function.signature.params.get(index as usize).is_some_and(|param| !matches!(param.passing, Passing::ByValue(_)))
}

/// Whether an access overlaps one that starts `distance` bytes after it, where addresses have `bits` bits.
fn overlaps(distance: i64, first_size: u32, second_size: u32, bits: u32) -> bool {
    let whole = 1i128 << bits;
    // No object fills over half of its address space, which bounds an access of unknown length.
    let extent = |size: u32| if size == 0 { whole / 2 } else { size.into() };
    let ahead = i128::from(distance).rem_euclid(whole);
    ahead < extent(first_size) || whole - ahead < extent(second_size)
}
