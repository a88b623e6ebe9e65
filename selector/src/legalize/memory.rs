//! Splits loads and stores that are too wide, of an odd size or misaligned. Memory is little-endian.
//!
//! This is not a rule because it must split volatile accesses too, which no rule may.

use tinsel_ir::mir::{Cursor, Inst, LoadOrStore, MemOperand, Opcode, Ty, Value};
use tinsel_ir::{Error, Result, op};

/// With `narrow` the value is split into halves. Otherwise the access is, and the value keeps its type.
pub(super) fn split(cursor: &mut Cursor, inst: Inst, narrow: bool) -> Result<()> {
    let function = &*cursor.function;
    let (opcode, LoadOrStore { value, address, .. }) = (function.opcode(inst), function.load_or_store(inst));
    let (ty, mem) = (function.ty(value), *function.mems(inst).first().ok_or_else(|| Error::new("no memory operand"))?);
    let first = if narrow { ty.bytes() / 2 } else { mem.size.next_power_of_two() / 2 };
    if ty.is_scalar() && (first == 0 || mem.is_atomic() && first < mem.size) {
        let kind = if mem.is_atomic() { "an atomic" } else { "an" };
        let (size, align, space) = (mem.size, mem.align.bytes(), mem.space);
        return Err(Error::new(format!("this CPU cannot make {kind} access of {size} bytes with alignment {align}"))
            .note(format!("it is to address space {space}, and cannot be split")));
    }
    let access = Access { address, mem, first, narrow };
    if opcode == op::G_STORE {
        access.store(cursor, value);
        cursor.function.remove(inst);
    } else {
        let loaded = access.load(cursor, opcode, ty);
        cursor.replace(inst, loaded);
    }
    Ok(())
}

struct Access {
    address: Value,
    mem: MemOperand,
    /// The bytes in the first piece.
    first: u32,
    narrow: bool,
}

impl Access {
    fn pieces(&self, cursor: &mut Cursor) -> [(Value, MemOperand); 2] {
        let rest = self.mem.piece(self.first.into(), self.mem.size - self.first);
        [(self.address, self.mem.piece(0, self.first)), (cursor.offset(self.address, self.first.into()), rest)]
    }

    fn load(&self, cursor: &mut Cursor, opcode: Opcode, ty: Ty) -> Value {
        let load = |cursor: &mut Cursor, opcode, ty: Ty, (address, mem): (Value, MemOperand)| {
            cursor.load(if mem.size < ty.bytes() { opcode } else { op::G_LOAD }, ty, address, mem)
        };
        if !ty.is_scalar() {
            let bits = cursor.load(opcode, ty.to_integer(), self.address, self.mem);
            return cursor.reinterpret(ty, bits);
        }
        let part = if self.narrow { Ty::scalar(ty.bits() / 2) } else { ty };
        if self.mem.size <= self.first {
            let low = load(cursor, opcode, part, (self.address, self.mem));
            return cursor.convert(if opcode == op::G_SEXTLOAD { op::G_SEXT } else { op::G_ZEXT }, ty, low);
        }
        let [low, high] = self.pieces(cursor);
        let (low, high) = (load(cursor, op::G_ZEXTLOAD, part, low), load(cursor, opcode, part, high));
        if self.narrow {
            return cursor.merge(ty, low, high);
        }
        let high = cursor.binary_imm(op::G_SHL, high, (8 * self.first).into());
        cursor.binary(op::G_OR, low, high)
    }

    fn store(&self, cursor: &mut Cursor, value: Value) {
        let ty = cursor.ty(value);
        if !ty.is_scalar() {
            let bits = cursor.reinterpret(ty.to_integer(), value);
            cursor.store(bits, self.address, self.mem);
            return;
        }
        let parts = match self.narrow {
            true => cursor.split(value),
            false => [value, cursor.binary_imm(op::G_LSHR, value, (8 * self.first).into())],
        };
        if self.mem.size <= self.first {
            cursor.store(parts[0], self.address, self.mem);
            return;
        }
        for (part, (address, mem)) in parts.into_iter().zip(self.pieces(cursor)) {
            cursor.store(part, address, mem);
        }
    }
}
