//! Atomic accesses that a target has no instruction for.

use tinsel_ir::mir::{Access, Align, Cursor, Function, Inst, MemOperand, Opcode, Slot, SlotData, SlotKind, Ty, Value};
use tinsel_ir::op::view;
use tinsel_ir::{Error, Ordering, Result, op};

use super::{call_library, replace};

/// Replaces an ordered access by a monotonic one between fences.
///
/// A sequentially consistent store has a fence after it too, so that such a load needs none before it.
pub fn fence_atomic(cursor: &mut Cursor, inst: Inst) {
    const ALL_THREADS: i64 = 1;
    let mut mem = cursor.function.mems(inst)[0];
    let ordering = std::mem::replace(&mut mem.ordering, Ordering::Monotonic);
    let fence = [(ordering as i64).into(), ALL_THREADS.into()];
    if mem.access != Access::Load && ordering != Ordering::Acquire {
        cursor.emit(op::G_FENCE, 0, &fence);
    }
    let (opcode, operands) = (cursor.function.opcode(inst), cursor.function.operands(inst).to_vec());
    cursor.emit_access(opcode, cursor.function.result_count(inst), &operands, mem);
    if ordering != Ordering::Release {
        cursor.emit(op::G_FENCE, 0, &fence);
    }
    cursor.function.remove(inst);
}

/// Replaces an atomic load, store, exchange or compare-exchange by a call of the `__atomic_*` library, and likewise an
/// aligned update that adds, subtracts or works on bits.
///
/// # Errors
/// If the instruction is none of these.
pub fn call_atomic_library(function: &mut Function, inst: Inst, pointer: Ty) -> Result<()> {
    macro_rules! names {
        ($name:literal) => {
            names!($name: "" "_1" "_2" "_4" "_8" "_16")
        };
        ($name:literal: $($size:literal)*) => {
            [$(concat!("__atomic_", $name, $size)),*]
        };
    }
    let (opcode, mem) = (function.opcode(inst), function.mems(inst)[0]);
    // The functions for one size need its alignment, and pass integers. The others take the size, and pointers.
    let is_sized = mem.size.is_power_of_two() && mem.size <= mem.align.bytes().min(2 * pointer.bytes());
    let operand = || Some(function.view(inst, view::G_ATOMICRMW_XCHG).x);
    let (names, new) = match opcode {
        op::G_LOAD | op::G_ZEXTLOAD | op::G_SEXTLOAD => (names!("load"), None),
        op::G_STORE => (names!("store"), Some(function.view(inst, view::G_STORE).value)),
        op::G_ATOMICRMW_XCHG => (names!("exchange"), operand()),
        op::G_ATOMIC_CMPXCHG => (names!("compare_exchange"), Some(function.view(inst, view::G_ATOMIC_CMPXCHG).new)),
        op::G_ATOMICRMW_ADD if is_sized => (names!("fetch_add"), operand()),
        op::G_ATOMICRMW_SUB if is_sized => (names!("fetch_sub"), operand()),
        op::G_ATOMICRMW_AND if is_sized => (names!("fetch_and"), operand()),
        op::G_ATOMICRMW_NAND if is_sized => (names!("fetch_nand"), operand()),
        op::G_ATOMICRMW_OR if is_sized => (names!("fetch_or"), operand()),
        op::G_ATOMICRMW_XOR if is_sized => (names!("fetch_xor"), operand()),
        _ => return Err(Error::new("the library has no function for this atomic operation").note("`lower` it instead")),
    };
    let access = function.load_or_store(inst);
    let (ty, compares) = (function.ty(access.value), opcode == op::G_ATOMIC_CMPXCHG);
    let integer = is_sized.then(|| Ty::scalar(8 * mem.size));
    let cursor = &mut Cursor::before(function, inst);
    let mut arguments = Vec::from_iter((!is_sized).then(|| cursor.constant(pointer.to_integer(), mem.size.into())));
    arguments.push(access.address);

    let gives_through_memory = compares || !is_sized && opcode != op::G_STORE;
    let old = gives_through_memory.then(|| Buffer::new(cursor, mem.size, pointer));
    if let Some(old) = old.filter(|_| compares) {
        old.store(cursor, cursor.function.view(inst, view::G_ATOMIC_CMPXCHG).expected);
        arguments.push(old.address);
    }
    arguments.extend(new.map(|new| match integer {
        Some(integer) => {
            let bits = cursor.packed(new);
            cursor.resize(op::G_ZEXT, integer, bits)
        }
        None => {
            let buffer = Buffer::new(cursor, mem.size, pointer);
            buffer.store(cursor, new);
            buffer.address
        }
    }));
    arguments.extend(old.filter(|_| !compares).map(|old| old.address));
    let on_failure = compares.then_some(match mem.ordering {
        Ordering::Release => Ordering::Monotonic,
        Ordering::AcqRel => Ordering::Acquire,
        other => other,
    });
    arguments.extend([mem.ordering].into_iter().chain(on_failure).map(|it| cursor.constant(Ty::S32, c_order(it))));

    let name = names[if is_sized { 1 + mem.size.ilog2() as usize } else { 0 }];
    let returned = call_library(cursor, name, &arguments, integer.filter(|_| !compares && opcode != op::G_STORE));
    let (load, extend) =
        if opcode == op::G_SEXTLOAD { (op::G_SEXTLOAD, op::G_SEXT) } else { (op::G_ZEXTLOAD, op::G_ZEXT) };
    let result = match old {
        Some(old) => Some(old.load(cursor, if mem.size < ty.bytes() { load } else { op::G_LOAD }, ty)),
        None => returned.map(|bits| cursor.resize(extend, Ty::scalar(ty.bits()), bits)),
    };
    replace(cursor, inst, result);
    Ok(())
}

/// A stack object that takes a value to the library or back.
#[derive(Clone, Copy)]
struct Buffer {
    slot: Slot,
    address: Value,
    size: u32,
    align: Align,
}

impl Buffer {
    fn new(cursor: &mut Cursor, size: u32, pointer: Ty) -> Buffer {
        let align = Align::of(size.next_power_of_two().min(2 * pointer.bytes()).into());
        let slot = cursor.function.slots.push(SlotData::new(SlotKind::Local, size, align));
        Buffer { slot, address: cursor.slot_address(pointer, slot), size, align }
    }

    fn store(self, cursor: &mut Cursor, value: Value) {
        cursor.store(value, self.address, MemOperand::of_slot(Access::Store, self.slot, self.size, self.align));
    }

    fn load(self, cursor: &mut Cursor, opcode: Opcode, ty: Ty) -> Value {
        cursor.load(opcode, ty, self.address, MemOperand::of_slot(Access::Load, self.slot, self.size, self.align))
    }
}

/// The `memory_order` of C.
fn c_order(ordering: Ordering) -> i64 {
    match ordering {
        Ordering::NotAtomic | Ordering::Unordered | Ordering::Monotonic => 0,
        Ordering::Acquire => 2,
        Ordering::Release => 3,
        Ordering::AcqRel => 4,
        Ordering::SeqCst => 5,
    }
}
