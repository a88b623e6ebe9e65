//! The members of structs and unions: as they are described, and as they are laid out and accessed.

use std::ops::Range;

use super::Type;
use crate::builder::{FunctionBuilder, Memory};
use crate::mir::{Align, Ty, Value};
use crate::{Error, Result, op};

/// A member to make a struct or a union of. A plain one comes `from` its [`Type`].
#[derive(Clone, Debug)]
pub struct Member {
    pub(super) ty: Type,
    pub(super) bits: Option<u32>,
    pub(super) align: Align,
}

impl Member {
    /// A named bit-field, as in `int x : 3`.
    pub fn bit_field(ty: &Type, bits: u32) -> Member {
        Member { bits: Some(bits), ..ty.into() }
    }

    /// A member that is aligned to at least this, as with `_Alignas`.
    pub fn aligned(ty: &Type, align: Align) -> Member {
        Member { align, ..ty.into() }
    }

    pub(super) fn check(&self) -> Result<()> {
        match (self.bits, self.ty.scalar().filter(|ty| ty.is_scalar())) {
            (Some(_), None) => Err(Error::new("a bit-field must be an integer")),
            (Some(bits), Some(ty)) if !(1..=ty.bits()).contains(&bits) => {
                Err(Error::new(format!("a bit-field of this type has 1 to {} bits, not {bits}", ty.bits())))
            }
            _ => Ok(()),
        }
    }
}

impl From<Type> for Member {
    fn from(ty: Type) -> Member {
        Member { ty, bits: None, align: Align::BYTE }
    }
}

impl From<&Type> for Member {
    fn from(ty: &Type) -> Member {
        ty.clone().into()
    }
}

/// A member in its place.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Field {
    /// Its type.
    pub ty: Type,
    /// Its `offsetof`. For a bit-field, that of the byte with its lowest bit.
    pub offset: u64,
    /// Which bits a bit-field takes, counting from the lowest of the byte at `offset`.
    pub bits: Option<Range<u32>>,
    /// What its address is a multiple of. In a packed struct that may be less than its type asks.
    pub align: Align,
    pub(super) pointer: Ty,
}

impl Field {
    /// Reads it from the struct or union at `whole`. One that is no scalar is copied to a new stack object.
    pub fn load(&self, builder: &mut FunctionBuilder, whole: Value) -> Result<Value> {
        let (address, memory) = (builder.offset(whole, self.offset as i64)?, Memory::aligned(self.align));
        let Some(ty) = self.ty.scalar() else { return copy_to_stack(builder, self.pointer, &self.ty, address, memory) };
        let Some(bits) = &self.bits else { return builder.load(ty, address, memory) };
        let (shift, extend) = if self.ty.is_signed() { (op::G_ASHR, op::G_SEXT) } else { (op::G_LSHR, op::G_ZEXT) };
        let bytes = builder.load(bytes_of(bits), address, memory)?;
        let width = builder.ty(bytes)?.bits();
        let at_top = builder.binary_imm(op::G_SHL, bytes, (width - bits.end).into())?;
        let value = builder.binary_imm(shift, at_top, (width - (bits.end - bits.start)).into())?;
        builder.resize(extend, ty, value)
    }

    /// Writes it in the struct or union at `whole`. A bit-field touches only the bytes that it lies in.
    pub fn store(&self, builder: &mut FunctionBuilder, value: Value, whole: Value) -> Result<()> {
        check_value(builder, value, &self.ty, format_args!("the member"))?;
        let (address, memory) = (builder.offset(whole, self.offset as i64)?, Memory::aligned(self.align));
        if self.ty.scalar().is_none() {
            return copy(
                builder,
                op::G_MEMMOVE,
                &self.ty,
                (address, memory),
                (value, Memory::aligned(self.ty.align())),
            );
        }
        let Some(bits) = &self.bits else { return builder.store(value, address, memory) };
        let ty = bytes_of(bits);
        let (old, new) = (builder.load(ty, address, memory)?, builder.resize(op::G_ZEXT, ty, value)?);
        let new = builder.binary_imm(op::G_SHL, new, bits.start.into())?;
        let mut mask = [0u64; 3];
        bits.clone().for_each(|bit| mask[bit as usize / 64] |= 1 << (bit % 64));
        let mask = builder.constant_bits(ty, &mask[..ty.bits().div_ceil(64) as usize])?;
        let different = builder.binary(op::G_XOR, old, new)?;
        let flipped = builder.binary(op::G_AND, different, mask)?;
        let merged = builder.binary(op::G_XOR, old, flipped)?;
        builder.store(merged, address, memory)
    }
}

/// The integer that covers the bytes of a bit-field.
fn bytes_of(bits: &Range<u32>) -> Ty {
    Ty::scalar(bits.end.next_multiple_of(8))
}

/// Checks that a value stands for a C type.
pub(super) fn check_value(builder: &FunctionBuilder, value: Value, ty: &Type, what: std::fmt::Arguments) -> Result<()> {
    match (builder.ty(value)?, ty.scalar()) {
        (given, Some(wanted)) if given != wanted => {
            Err(builder.error(format_args!("{what} must have type {wanted}, not {given}")))
        }
        (given, None) if !given.is_pointer() => {
            Err(builder.error(format_args!("{what} is no scalar, so it must be given by its address, not as {given}")))
        }
        _ => Ok(()),
    }
}

/// The address of a new stack object.
pub(super) fn on_stack(builder: &mut FunctionBuilder, pointer: Ty, align: Align, size: u64) -> Result<Value> {
    let slot = builder.slot(size, align, false)?;
    builder.slot_address(pointer, slot)
}

pub(super) fn copy_to_stack(
    builder: &mut FunctionBuilder,
    pointer: Ty,
    ty: &Type,
    from: Value,
    memory: Memory,
) -> Result<Value> {
    let to = on_stack(builder, pointer, ty.align(), ty.size())?;
    copy(builder, op::G_MEMCPY, ty, (to, Memory::aligned(ty.align())), (from, memory)).map(|()| to)
}

pub(super) fn copy(
    builder: &mut FunctionBuilder,
    opcode: crate::mir::Opcode,
    ty: &Type,
    to: (Value, Memory),
    from: (Value, Memory),
) -> Result<()> {
    let size = builder.constant(builder.ty(to.0)?.to_integer(), ty.size() as i64)?;
    builder.copy_memory(opcode, to, from, size)
}
