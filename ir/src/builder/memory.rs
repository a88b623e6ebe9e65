//! Addresses and accesses to memory.

use super::FunctionBuilder;
use crate::mir::{
    Access, Align, MemOperand, Object, Opcode, Operand, Slot, SlotData, SlotKind, Symbol, TbaaTag, Ty, Value,
    ValueRange,
};
use crate::op::view;
use crate::{Ordering, Result, op};

/// What a frontend knows about an access. The builder works out the rest of its memory operand.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Memory {
    /// What the address is a multiple of.
    pub align: Align,
    /// The access must happen exactly as written.
    pub volatile: bool,
    /// The memory never changes.
    pub invariant: bool,
    /// How it is ordered against the accesses of other threads.
    pub ordering: Ordering,
    /// Its access path for type-based alias queries.
    pub tbaa: Option<TbaaTag>,
    /// What a load may give.
    pub range: Option<ValueRange>,
}

impl Memory {
    /// A plain access at an address with this alignment.
    #[inline]
    pub const fn aligned(align: Align) -> Memory {
        Memory { align, volatile: false, invariant: false, ordering: Ordering::NotAtomic, tbaa: None, range: None }
    }

    /// A plain access at a multiple of the size of `ty`.
    pub const fn natural(ty: Ty) -> Memory {
        Memory::aligned(Align::of(ty.bytes() as u64))
    }

    /// The same, volatile or not.
    #[inline]
    #[must_use]
    pub const fn volatile(self, volatile: bool) -> Memory {
        Memory { volatile, ..self }
    }

    /// The same with an atomic ordering.
    #[inline]
    #[must_use]
    pub const fn atomic(self, ordering: Ordering) -> Memory {
        Memory { ordering, ..self }
    }
}

impl FunctionBuilder<'_> {
    /// The largest stack object, in bytes.
    pub const MAX_SLOT_SIZE: u64 = 1 << 30;

    /// A stack object. Those that hold an array are what a stack protector guards against.
    pub fn slot(&mut self, size: u64, align: Align, holds_array: bool) -> Result<Slot> {
        if size > Self::MAX_SLOT_SIZE {
            return Err(self.error(format_args!("a stack object of {size} bytes is above the limit of 1 GiB")));
        }
        let kind = if holds_array { SlotKind::Array } else { SlotKind::Local };
        Ok(self.function.slots.push(SlotData::new(kind, size as u32, align)))
    }

    /// The address of a stack object, as a `pointer`. Code is best when this is made anew for each use.
    #[inline]
    pub fn slot_address(&mut self, pointer: Ty, slot: Slot) -> Result<Value> {
        let result = self.function.new_value(pointer);
        let operands = [result.into(), slot.into()];
        if pointer.is_pointer() && self.function.slots.get(slot).is_some() {
            self.add_checked(op::G_FRAME_INDEX, 1, &operands)?;
        } else {
            self.add(op::G_FRAME_INDEX, 1, &operands, &[])?;
        }
        Ok(result)
    }

    /// The address of a symbol, as a `pointer`.
    pub fn symbol_address(&mut self, pointer: Ty, symbol: Symbol) -> Result<Value> {
        let result = self.function.new_value(pointer);
        self.add(op::G_GLOBAL_VALUE, 1, &[result.into(), Operand::Symbol(symbol, 0)], &[])?;
        Ok(result)
    }

    /// A pointer plus a constant.
    #[inline]
    pub fn offset(&mut self, pointer: Value, bytes: i64) -> Result<Value> {
        let ty = self.ty(pointer)?;
        if bytes == 0 && ty.element().is_pointer() {
            return Ok(pointer);
        }
        let bytes = self.constant(ty.to_integer(), bytes)?;
        if !ty.is_pointer() {
            return self.binary(op::G_PTR_ADD, pointer, bytes);
        }
        let result = self.function.new_value(ty);
        self.add_checked(op::G_PTR_ADD, 1, &[result.into(), pointer.into(), bytes.into()])?;
        Ok(result)
    }

    /// A pointer plus a signed index of any width times `stride` bytes.
    pub fn index(&mut self, pointer: Value, index: Value, stride: u64) -> Result<Value> {
        let ty = self.ty(pointer)?.to_integer();
        let index = self.resize(op::G_SEXT, ty, index)?;
        let bytes = match stride {
            1 => index,
            _ if stride.is_power_of_two() && stride.ilog2() < ty.element_bits() => {
                self.binary_imm(op::G_SHL, index, stride.ilog2().into())?
            }
            _ => self.binary_imm(op::G_MUL, index, stride as i64)?,
        };
        self.binary(op::G_PTR_ADD, pointer, bytes)
    }

    /// The memory operand for an access of `size` bytes at `address`, to pass to [`instruction`](Self::instruction).
    #[inline(always)]
    pub fn mem_operand(&self, access: Access, size: u32, address: Value, memory: Memory) -> Result<MemOperand> {
        let Memory { align, volatile, invariant, ordering, tbaa, range } = memory;
        let space = self.ty(address)?.address_space();
        let (object, offset) =
            self.object_at(address).map_or((Object::Unknown, None), |(object, at)| (object, Some(at)));
        Ok(MemOperand { access, size, align, space, volatile, invariant, ordering, object, offset, tbaa, range })
    }

    /// Looks through one constant offset. The alias analysis looks further when it is asked.
    #[inline]
    fn object_at(&self, address: Value) -> Option<(Object, i32)> {
        let function = &*self.function;
        let def = function.def(address)?;
        let (object, offset) = match function.view_if(def, view::G_PTR_ADD) {
            Some(sum) => (function.addressed_object(function.def(sum.base)?)?, function.constant(sum.offset)?),
            None => (function.addressed_object(def)?, 0),
        };
        let offset = i32::try_from(offset).ok()?;
        match object {
            Operand::Slot(slot) => Some((Object::Slot(slot), offset)),
            Operand::Symbol(symbol, 0) => Some((Object::Symbol(symbol), offset)),
            _ => None,
        }
    }

    /// Reads a value of type `ty`.
    #[inline]
    pub fn load(&mut self, ty: Ty, address: Value, memory: Memory) -> Result<Value> {
        let mem = self.mem_operand(Access::Load, ty.bytes(), address, memory)?;
        let result = self.function.new_value(ty);
        self.access(op::G_LOAD, 1, result, address, mem)?;
        Ok(result)
    }

    /// Writes a value.
    #[inline]
    pub fn store(&mut self, value: Value, address: Value, memory: Memory) -> Result<()> {
        let mem = self.mem_operand(Access::Store, self.ty(value)?.bytes(), address, memory)?;
        self.access(op::G_STORE, 0, value, address, mem)
    }

    #[inline(always)]
    fn access(&mut self, opcode: Opcode, results: usize, value: Value, address: Value, mem: MemOperand) -> Result<()> {
        let operands = [value.into(), address.into()];
        if self.function.ty(address).is_pointer() && !mem.is_atomic() {
            let inst = self.add_checked(opcode, results, &operands)?;
            self.function.set_mems(inst, &[mem]);
        } else {
            self.add(opcode, results, &operands, &[mem])?;
        }
        Ok(())
    }

    /// An atomic read-modify-write such as `G_ATOMICRMW_ADD`. It gives the old contents.
    pub fn update(&mut self, opcode: Opcode, address: Value, x: Value, memory: Memory) -> Result<Value> {
        let ty = self.ty(x)?;
        let mem = self.mem_operand(Access::LoadStore, ty.bytes(), address, memory)?;
        Ok(self.instruction(opcode, &[ty], &[address.into(), x.into()], &[mem])?[0])
    }

    /// Atomically stores `new` if memory holds `expected`. It gives the old contents either way.
    pub fn compare_exchange(&mut self, address: Value, expected: Value, new: Value, memory: Memory) -> Result<Value> {
        let ty = self.ty(new)?;
        let mem = self.mem_operand(Access::LoadStore, ty.bytes(), address, memory)?;
        Ok(self.instruction(op::G_ATOMIC_CMPXCHG, &[ty], &[address, expected, new].map(Operand::from), &[mem])?[0])
    }

    /// Copies `length` bytes by `G_MEMCPY`, `G_MEMCPY_INLINE` or `G_MEMMOVE`.
    pub fn copy_memory(
        &mut self,
        opcode: Opcode,
        to: (Value, Memory),
        from: (Value, Memory),
        length: Value,
    ) -> Result<()> {
        let (length, size) = self.block_length(to.0, length)?;
        let mems =
            [self.mem_operand(Access::Store, size, to.0, to.1)?, self.mem_operand(Access::Load, size, from.0, from.1)?];
        self.add(opcode, 0, &[to.0, from.0, length].map(Operand::from), &mems).map(drop)
    }

    /// Writes `byte` to `length` bytes.
    pub fn fill_memory(&mut self, to: Value, memory: Memory, byte: Value, length: Value) -> Result<()> {
        self.fill_by(op::G_MEMSET, to, memory, byte, length)
    }

    /// The same, but never by a call.
    pub fn fill_memory_inline(&mut self, to: Value, memory: Memory, byte: Value, length: Value) -> Result<()> {
        self.fill_by(op::G_MEMSET_INLINE, to, memory, byte, length)
    }

    fn fill_by(&mut self, opcode: Opcode, to: Value, memory: Memory, byte: Value, length: Value) -> Result<()> {
        let (length, size) = self.block_length(to, length)?;
        let mem = self.mem_operand(Access::Store, size, to, memory)?;
        self.add(opcode, 0, &[to, byte, length].map(Operand::from), &[mem]).map(drop)
    }

    /// A length at the width of a pointer, and as the size of a memory operand.
    fn block_length(&mut self, pointer: Value, length: Value) -> Result<(Value, u32)> {
        let (ty, given) = (self.ty(pointer)?.to_integer(), self.ty(length)?);
        let known = self.function.constant(length).and_then(|bytes| u32::try_from(bytes).ok());
        Ok(match known.filter(|&bytes| u64::from(bytes) >> (ty.bits() - 1).min(63) == 0) {
            Some(bytes) if given == ty => (length, bytes),
            Some(bytes) if given.is_scalar() => (self.constant(ty, bytes.into())?, bytes),
            _ => (self.resize(op::G_ZEXT, ty, length)?, 0),
        })
    }
}
