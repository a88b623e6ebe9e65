//! Constants and computations.

use super::FunctionBuilder;
use crate::mir::{Flags, Opcode, Operand, Ty, Value, sign_extend};
use crate::{FloatPred, IntPred, Result, op};

impl FunctionBuilder<'_> {
    /// An instruction with one result and no memory operand.
    pub fn compute(&mut self, opcode: Opcode, ty: Ty, inputs: &[Value]) -> Result<Value> {
        let result = self.function.new_value(ty);
        self.add_list(opcode, 1, [result].iter().chain(inputs).map(|&value| value.into()), &[])?;
        Ok(result)
    }

    /// An integer or a pointer with the low bits of `value`, sign-extended. A vector has it in every lane.
    #[inline]
    pub fn constant(&mut self, ty: Ty, value: i64) -> Result<Value> {
        if !ty.is_scalar() && !ty.is_pointer() {
            return self.vector_constant(ty, value);
        }
        let result = self.function.new_value(ty);
        self.add_checked(op::G_CONSTANT, 1, &[result.into(), Operand::Imm(sign_extend(value, ty.bits()))])?;
        Ok(result)
    }

    #[inline(never)]
    fn vector_constant(&mut self, ty: Ty, value: i64) -> Result<Value> {
        if ty.element().is_float() {
            return Err(self.error(format_args!("an integer constant cannot have type {ty}")));
        }
        let lane = self.constant(ty.element(), value)?;
        self.splat(ty.lanes(), lane)
    }

    /// A constant of any type from its bits, lowest word first and padded with zeros. A vector has it in every lane.
    pub fn constant_bits(&mut self, ty: Ty, words: &[u64]) -> Result<Value> {
        let (bits, low) = (ty.bits(), words.first().map_or(0, |&low| low as i64));
        if ty.is_vector() {
            let lane = self.constant_bits(ty.element(), words)?;
            return self.splat(ty.lanes(), lane);
        }
        if ty.is_float() && bits <= 64 {
            let result = self.function.new_value(ty);
            self.add_checked(op::G_FCONSTANT, 1, &[result.into(), Operand::Imm(sign_extend(low, bits))])?;
            return Ok(result);
        }
        if ty.is_float() {
            let integer = self.constant_bits(ty.to_integer(), words)?;
            return self.convert(op::G_BITCAST, ty, integer);
        }
        let count = bits.div_ceil(64) as usize;
        if (1..count).all(|index| words.get(index).map_or(0, |&word| word as i64) == low >> 63) {
            return self.constant(ty, low);
        }
        let whole = bits.next_power_of_two();
        let (low, high) = words.split_at(words.len().min(whole as usize / 128));
        let half = Ty::scalar(whole / 2);
        let halves = [self.constant_bits(half, low)?, self.constant_bits(half, high)?];
        let merged = self.compute(op::G_MERGE_VALUES, Ty::scalar(whole), &halves)?;
        self.resize(op::G_ZEXT, ty, merged)
    }

    /// A single-precision constant.
    pub fn f32(&mut self, value: f32) -> Result<Value> {
        self.constant_bits(Ty::F32, &[value.to_bits().into()])
    }

    /// A double-precision constant.
    pub fn f64(&mut self, value: f64) -> Result<Value> {
        self.constant_bits(Ty::F64, &[value.to_bits()])
    }

    /// Any value of a type.
    pub fn undefined(&mut self, ty: Ty) -> Result<Value> {
        self.compute(op::G_IMPLICIT_DEF, ty, &[])
    }

    /// An operation whose result has the type of its input.
    pub fn unary(&mut self, opcode: Opcode, x: Value) -> Result<Value> {
        self.convert(opcode, self.ty(x)?, x)
    }

    /// An operation whose result has the type of `a`.
    #[inline]
    pub fn binary(&mut self, opcode: Opcode, a: Value, b: Value) -> Result<Value> {
        let result = self.function.new_value(self.ty(a)?);
        self.add(opcode, 1, &[result.into(), a.into(), b.into()], &[])?;
        Ok(result)
    }

    /// An operation on an integer and a constant of its type.
    pub fn binary_imm(&mut self, opcode: Opcode, a: Value, b: i64) -> Result<Value> {
        let b = self.constant(self.ty(a)?, b)?;
        self.binary(opcode, a, b)
    }

    /// A conversion, such as `G_ZEXT` or `G_SITOFP`.
    #[inline]
    pub fn convert(&mut self, opcode: Opcode, ty: Ty, x: Value) -> Result<Value> {
        let result = self.function.new_value(ty);
        self.add(opcode, 1, &[result.into(), x.into()], &[])?;
        Ok(result)
    }

    /// An integer extended by `extend`, truncated or left as it is, whichever gives it the type `ty`.
    #[inline]
    pub fn resize(&mut self, extend: Opcode, ty: Ty, x: Value) -> Result<Value> {
        match self.ty(x)? {
            from if from == ty => Ok(x),
            from => self.convert(if ty.bits() < from.bits() { op::G_TRUNC } else { extend }, ty, x),
        }
    }

    /// The same bits as another type of the same width, pointers included.
    pub fn reinterpret(&mut self, ty: Ty, mut x: Value) -> Result<Value> {
        let from = self.ty(x)?;
        if from == ty {
            return Ok(x);
        }
        if from.element().is_pointer() {
            x = self.convert(op::G_PTRTOINT, from.to_integer(), x)?;
        }
        let plain = if ty.element().is_pointer() { ty.to_integer() } else { ty };
        if self.ty(x)? != plain {
            x = self.convert(op::G_BITCAST, plain, x)?;
        }
        if plain == ty { Ok(x) } else { self.convert(op::G_INTTOPTR, ty, x) }
    }

    /// Compares integers or pointers.
    #[inline]
    pub fn compare(&mut self, predicate: IntPred, a: Value, b: Value) -> Result<Value> {
        self.comparison(op::G_ICMP, predicate as i64, a, b)
    }

    /// Compares an integer or a pointer with a constant.
    pub fn compare_imm(&mut self, predicate: IntPred, a: Value, b: i64) -> Result<Value> {
        let b = self.constant(self.ty(a)?, b)?;
        self.compare(predicate, a, b)
    }

    /// Compares floats.
    pub fn compare_floats(&mut self, predicate: FloatPred, a: Value, b: Value) -> Result<Value> {
        self.comparison(op::G_FCMP, predicate as i64, a, b)
    }

    fn comparison(&mut self, opcode: Opcode, predicate: i64, a: Value, b: Value) -> Result<Value> {
        let ty = self.ty(a)?;
        let result = self.function.new_value(ty.with_element(Ty::S1));
        let operands = [result.into(), Operand::Imm(predicate), a.into(), b.into()];
        if self.ty(b)? == ty && ty.element().is_float() == (opcode == op::G_FCMP) {
            self.add_checked(opcode, 1, &operands)?;
        } else {
            self.add(opcode, 1, &operands, &[])?;
        }
        Ok(result)
    }

    /// `a` if the condition holds, or else `b`.
    pub fn select(&mut self, condition: Value, a: Value, b: Value) -> Result<Value> {
        self.compute(op::G_SELECT, self.ty(a)?, &[condition, a, b])
    }

    /// Adds promises, such as [`Flags::NSW`], to the instruction that gives `value`.
    #[inline]
    pub fn promise(&mut self, value: Value, flags: Flags) -> Result<()> {
        self.ty(value)?;
        let def = self.function.def(value);
        let def = def.ok_or_else(|| self.error(format_args!("no instruction gives the value yet")))?;
        self.function[def].flags |= flags;
        Ok(())
    }

    /// The vector with these lanes. One lane is its own vector.
    pub fn vector(&mut self, lanes: &[Value]) -> Result<Value> {
        let element = lanes.first().map(|&lane| self.ty(lane)).transpose()?;
        let Some(element) = element.filter(|ty| !ty.is_vector() && lanes.len() <= Ty::MAX_LANES as usize) else {
            return Err(self.error(format_args!("a vector has 1 to {} lanes, which are no vectors", Ty::MAX_LANES)));
        };
        match *lanes {
            [only] => Ok(only),
            _ if lanes.len() as u32 * element.bits() > Ty::MAX_VECTOR_BITS => {
                Err(self.error(format_args!("a vector can have at most {} bits", Ty::MAX_VECTOR_BITS)))
            }
            _ => self.compute(op::G_BUILD_VECTOR, Ty::vector(lanes.len() as u32, element), lanes),
        }
    }

    /// The vector with `x` in each of its lanes.
    pub fn splat(&mut self, lanes: u32, x: Value) -> Result<Value> {
        self.vector(&smallvec::SmallVec::<[Value; 16]>::from_elem(x, lanes.min(Ty::MAX_LANES + 1) as usize))
    }

    /// One lane of a vector. What is no vector is its own only lane.
    pub fn lane(&mut self, vector: Value, index: u32) -> Result<Value> {
        let ty = self.ty(vector)?;
        if index >= ty.lanes() {
            return Err(self.error(format_args!("{ty} has no lane {index}")));
        }
        if !ty.is_vector() {
            return Ok(vector);
        }
        let index = self.constant(Ty::S32, index.into())?;
        self.compute(op::G_EXTRACT_VECTOR_ELT, ty.element(), &[vector, index])
    }

    /// A value to use ahead of the instruction that gives it. [`fill_in`](Self::fill_in) later says which it is.
    pub fn placeholder(&mut self, ty: Ty) -> Value {
        self.function.new_value(ty)
    }

    /// Makes a placeholder mean `value`.
    pub fn fill_in(&mut self, placeholder: Value, value: Value) -> Result<()> {
        let (expected, ty) = (self.ty(placeholder)?, self.ty(value)?);
        if self.function.def(placeholder).is_some() || self.function.resolve(placeholder) != placeholder {
            return Err(self.error(format_args!("the value is no open placeholder")));
        }
        if ty != expected {
            return Err(self.error(format_args!("the value has type {ty}, but was used as {expected}")));
        }
        self.function.replace_value(placeholder, value);
        Ok(())
    }
}
