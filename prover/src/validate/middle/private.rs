//! The stack objects whose addresses are only ever offset and accessed, so that no other pointer reaches them.

use rustc_hash::{FxHashMap, FxHashSet};
use tinsel_ir::mir::{Function, Inst, Module, Operand, Slot, SlotKind, Value, address_operand, is_block_operation};
use tinsel_ir::op::{self, view};
use tinsel_ir::tables::RuleSet;
use tinsel_selector::alias::{may_alias, must_stay_ordered};

pub struct Private {
    /// For a pointer that is computed from an object's address, that object and its offset if that is constant.
    places: FxHashMap<Value, (Slot, Option<i64>)>,
    exposed: FxHashSet<Slot>,
}

/// Whether an instruction's memory operands are all that it does.
pub fn is_plain_access(function: &Function, inst: Inst) -> bool {
    let opcode = function.opcode(inst);
    (matches!(opcode, op::G_LOAD | op::G_ZEXTLOAD | op::G_SEXTLOAD | op::G_STORE) || is_block_operation(opcode))
        && function.has_only_plain_accesses(inst)
}

pub fn address(function: &Function, inst: Inst, index: usize) -> Value {
    function.value(inst, address_operand(function.opcode(inst), index))
}

pub fn marked(function: &Function, inst: Inst) -> Option<Slot> {
    let is_marker = matches!(function.opcode(inst), op::G_LIFETIME_START | op::G_LIFETIME_END);
    is_marker.then(|| function.view(inst, view::G_LIFETIME_START).slot)
}

impl Private {
    pub fn of(function: &Function) -> Private {
        let (mut pending, mut sums) = (Vec::new(), FxHashMap::<Value, Vec<_>>::default());
        for inst in super::insts(function) {
            if let Some(start) = function.view_if(inst, view::G_FRAME_INDEX) {
                pending.push((start.d, start.slot, Some(0i64)));
            } else if let Some(sum) = function.view_if(inst, view::G_PTR_ADD) {
                sums.entry(sum.base).or_default().push((sum.d, function.constant(sum.offset)));
            }
        }
        let mut places = FxHashMap::default();
        while let Some((pointer, slot, offset)) = pending.pop() {
            places.insert(pointer, (slot, offset));
            let further = sums.remove(&pointer).into_iter().flatten();
            pending
                .extend(further.map(|(sum, step)| (sum, slot, offset.zip(step).and_then(|(a, b)| a.checked_add(b)))));
        }
        let is_shared = |&slot: &Slot| !matches!(function.slots[slot].kind, SlotKind::Local | SlotKind::Array);
        let mut exposed: FxHashSet<Slot> = function.slots.keys().filter(is_shared).collect();
        for inst in super::insts(function).filter(|&inst| marked(function, inst).is_none()) {
            let opcode = function.opcode(inst);
            let is_address = |index| (0..function.mems(inst).len()).any(|mem| address_operand(opcode, mem) == index);
            for (index, operand) in function.resolved_operands(inst).enumerate().skip(function.result_count(inst)) {
                let is_harmless = matches!(opcode, op::G_PTR_ADD | op::G_FRAME_INDEX)
                    || is_plain_access(function, inst) && is_address(index);
                match operand {
                    _ if is_harmless => {}
                    Operand::Slot(slot) => _ = exposed.insert(slot),
                    Operand::Value(value) => exposed.extend(places.get(&value).map(|place| place.0)),
                    _ => {}
                }
            }
        }
        Private { places, exposed }
    }

    pub fn has(&self, slot: Slot) -> bool {
        !self.exposed.contains(&slot)
    }

    /// The object that a pointer is in, private or not, and where.
    pub fn place(&self, pointer: Value) -> Option<(Slot, Option<i64>)> {
        self.places.get(&pointer).copied()
    }

    /// The private objects of a plain access, one for each memory operand.
    pub fn touched<'a>(&'a self, function: &'a Function, inst: Inst) -> impl Iterator<Item = Option<Slot>> + 'a {
        let slot = move |index| Some(self.place(address(function, inst, index))?.0).filter(|&slot| self.has(slot));
        (0..function.mems(inst).len()).map(slot)
    }

    /// Whether a plain load or store may not pass another instruction.
    pub fn interferes(&self, function: &Function, module: &Module, rules: &RuleSet, access: Inst, other: Inst) -> bool {
        let own = self.touched(function, access).next().flatten();
        if let Some(slot) = marked(function, other) {
            return self.place(address(function, access, 0)).is_some_and(|place| place.0 == slot);
        }
        let may_meet = match is_plain_access(function, other) {
            true => self.touched(function, other).any(|theirs| theirs == own),
            false => own.is_none(),
        };
        may_meet
            && (may_alias(function, module, rules, access, other) || must_stay_ordered(function, rules, access, other))
    }
}
