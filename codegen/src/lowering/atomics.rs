//! Atomic accesses that a target has no instruction for.

use tinsel_selector::mir::{Access, Cursor, Function, Inst, MemOperand, SlotData, SlotKind, Ty};
use tinsel_selector::{Error, Ordering, Result, op};

use super::call_library;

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

/// Replaces an atomic load, store or compare-exchange by a call of the `__atomic_*` library.
///
/// # Errors
/// If the library has no function for it.
pub fn call_atomic_library(function: &mut Function, inst: Inst, pointer: Ty) -> Result<()> {
    macro_rules! sized {
        ($name:literal) => {
            [concat!($name, 1), concat!($name, 2), concat!($name, 4), concat!($name, 8), concat!($name, 16)]
        };
    }
    let (opcode, mem, first) = (function.opcode(inst), function.mems(inst)[0], function.value(inst, 0));
    let ty = function.ty(first);
    let is_in_library = matches!(mem.size, 1 | 2 | 4 | 8 | 16) && mem.size <= 2 * pointer.bytes();
    if !is_in_library || mem.align.bytes() < mem.size || ty.bytes() != mem.size {
        let (size, align) = (mem.size, mem.align.bytes());
        return Err(Error::new(format!("an access of {size} bytes with alignment {align} cannot be atomic"))
            .note("call `__atomic_load` and its relatives, which take any size"));
    }
    let (which, integer, address) = (mem.size.ilog2() as usize, Ty::scalar(ty.bits()), function.value(inst, 1));
    let mut cursor = Cursor::before(function, inst);
    let order = cursor.constant(Ty::S32, c_order(mem.ordering));
    let operand = |cursor: &mut Cursor, index| cursor.reinterpret(integer, cursor.function.value(inst, index));
    let old = match opcode {
        op::G_STORE => {
            let value = operand(&mut cursor, 0);
            call_library(&mut cursor, sized!("__atomic_store_")[which], &[address, value, order], None)
        }
        op::G_ATOMIC_CMPXCHG => {
            let slot = cursor.function.slots.push(SlotData::new(SlotKind::Local, mem.size, mem.align));
            let in_slot = |access| MemOperand::of_slot(access, slot, mem.size, mem.align);
            let (expected, new) = (operand(&mut cursor, 2), operand(&mut cursor, 3));
            let seen = cursor.slot_address(pointer, slot);
            cursor.store(expected, seen, in_slot(Access::Store));
            let on_failure = match mem.ordering {
                Ordering::Release => Ordering::Monotonic,
                Ordering::AcqRel => Ordering::Acquire,
                other => other,
            };
            let arguments = [address, seen, new, order, cursor.constant(Ty::S32, c_order(on_failure))];
            call_library(&mut cursor, sized!("__atomic_compare_exchange_")[which], &arguments, None);
            Some(cursor.load(op::G_LOAD, integer, seen, in_slot(Access::Load)))
        }
        _ => call_library(&mut cursor, sized!("__atomic_load_")[which], &[address, order], Some(integer)),
    };
    if let Some(old) = old {
        let old = cursor.reinterpret(ty, old);
        function.replace_value(first, old);
    }
    function.remove(inst);
    Ok(())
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
