//! Atomic accesses that are ordered, or wider than a word.

use tinsel_ir::mir::{Access, Cursor, Inst, LoadOrStore, MemOperand, Operand, Ty, Value};
use tinsel_ir::op::view;
use tinsel_ir::{Machine, Ordering, Result, op};
use tinsel_patterns::arm::{feature, op as arm, reg};
use tinsel_selector::lowering::{call_atomic_library, fence_atomic};

use super::replace;
use crate::registers::POINTER;

pub(super) fn lower(cursor: &mut Cursor, inst: Inst, machine: &Machine) -> Result<()> {
    let mem = cursor.function.mems(inst)[0];
    let widest = if machine.has(feature::A_PROFILE) { 8 } else { 4 };
    let is_out_of_reach = mem.size > widest || mem.access == Access::LoadStore && !machine.has(feature::THUMB2_BASICS);
    if is_out_of_reach || !mem.size.is_power_of_two() || mem.align.bytes() < mem.size {
        return call_atomic_library(cursor.function, inst, POINTER);
    }
    let result = if mem.ordering <= Ordering::Monotonic {
        access_pair(cursor, inst, mem)
    } else if machine.has(feature::V8M) && mem.access != Access::LoadStore {
        acquire_or_release(cursor, inst, mem)
    } else {
        fence_atomic(cursor, inst);
        return Ok(());
    };
    replace(cursor, inst, result);
    Ok(())
}

fn acquire_or_release(cursor: &mut Cursor, inst: Inst, mem: MemOperand) -> Option<Value> {
    let LoadOrStore { value, address, .. } = cursor.function.load_or_store(inst);
    let (size, bits) = (mem.size.ilog2() as usize, Ty::scalar(cursor.ty(value).bits()));
    if mem.access == Access::Store {
        let value = cursor.reinterpret(bits, value);
        let word = cursor.resize(if bits.bits() < 8 * mem.size { op::G_ZEXT } else { op::G_ANYEXT }, Ty::S32, value);
        let opcode = [arm::StoreReleaseByte, arm::StoreReleaseHalf, arm::StoreReleaseWord][size];
        cursor.emit_access(opcode, 0, &[word.into(), address.into()], mem);
        return None;
    }
    let opcode = [arm::LoadAcquireByte, arm::LoadAcquireHalf, arm::LoadAcquireWord][size];
    let word = cursor.load(opcode, Ty::S32, address, mem);
    if cursor.function.opcode(inst) == op::G_SEXTLOAD {
        let loaded = cursor.resize(op::G_ZEXT, Ty::scalar(8 * mem.size), word);
        return Some(cursor.resize(op::G_SEXT, bits, loaded));
    }
    Some(cursor.resize(op::G_ZEXT, bits, word))
}

/// A monotonic access of two words.
fn access_pair(cursor: &mut Cursor, inst: Inst, mem: MemOperand) -> Option<Value> {
    let (opcode, access) = (cursor.function.opcode(inst), cursor.function.load_or_store(inst));
    let (address, bits) = (Operand::Value(access.address), Ty::scalar(cursor.ty(access.value).bits()));
    let halves = |cursor: &mut Cursor, value| {
        let value = cursor.reinterpret(bits, value);
        let value = cursor.resize(op::G_ZEXT, Ty::S64, value);
        cursor.split(value).map(Operand::Value)
    };
    let [low, high] = [(); 2].map(|()| cursor.function.new_value(Ty::S32));
    let (pair, flags) = ([low.into(), high.into()], Operand::Reg(reg::CPSR));
    match mem.access {
        Access::Load => _ = cursor.emit_access(arm::LoadPairAtomic, 2, &[pair[0], pair[1], address], mem),
        Access::Store => {
            let operands = [&pair[..], &[flags, address], &halves(cursor, access.value)].concat();
            cursor.emit_access(arm::StorePairAtomic, 3, &operands, mem);
            return None;
        }
        Access::LoadStore => {
            let failed = cursor.function.new_value(Ty::S32).into();
            let exchange = cursor.function.view(inst, view::G_ATOMIC_CMPXCHG);
            let [expected, new] = [exchange.expected, exchange.new].map(|value| halves(cursor, value));
            let operands = [&pair[..], &[failed, flags, address], &expected, &new].concat();
            cursor.emit_access(arm::CompareExchangePair, 4, &operands, mem);
        }
    }
    let whole = cursor.merge(Ty::S64, low, high);
    Some(cursor.resize(if opcode == op::G_SEXTLOAD { op::G_SEXT } else { op::G_ZEXT }, bits, whole))
}
