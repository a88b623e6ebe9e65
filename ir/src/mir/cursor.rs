//! Adds instructions at a position. It checks nothing, so it is for passes; frontends use the builder.

use smallvec::SmallVec;

use super::{
    Block, CallData, Convention, Function, HelperSymbol, Inst, MemOperand, Opcode, Operand, Origin, Position,
    Signature, Slot, Ty, Value, sign_extend,
};
use crate::op::view;
use crate::{IntPred, op};

/// A function and a position in it.
pub struct Cursor<'f> {
    /// The function.
    pub function: &'f mut Function,
    /// Where the next instruction goes.
    pub position: Position,
    /// The source that new instructions come from.
    pub origin: Origin,
}

impl<'f> Cursor<'f> {
    /// A cursor whose instructions come from the function as a whole.
    #[inline]
    pub fn new(function: &'f mut Function, position: Position) -> Cursor<'f> {
        Cursor { origin: function.origin, function, position }
    }

    /// A cursor before an instruction, with its origin.
    #[inline]
    pub fn before(function: &'f mut Function, inst: Inst) -> Cursor<'f> {
        Cursor { origin: function[inst].origin, function, position: Position::Before(inst) }
    }

    /// A value's type.
    #[inline]
    pub fn ty(&self, value: Value) -> Ty {
        self.function.ty(value)
    }

    /// Any instruction; the first `results` operands are its results.
    #[inline]
    pub fn emit(&mut self, opcode: Opcode, results: usize, operands: &[Operand]) -> Inst {
        self.function.insert(self.position, opcode, results, operands, self.origin)
    }

    /// An instruction with one memory operand.
    #[inline]
    pub fn emit_access(&mut self, opcode: Opcode, results: usize, operands: &[Operand], mem: MemOperand) -> Inst {
        let inst = self.emit(opcode, results, operands);
        self.function.set_mems(inst, &[mem]);
        inst
    }

    /// An instruction with one new result.
    #[inline]
    pub fn compute(&mut self, opcode: Opcode, ty: Ty, inputs: &[Operand]) -> Value {
        let result = self.function.new_value(ty);
        match *inputs {
            [a] => self.emit(opcode, 1, &[result.into(), a]),
            [a, b] => self.emit(opcode, 1, &[result.into(), a, b]),
            _ => {
                let mut operands = SmallVec::<[Operand; 6]>::new();
                operands.push(result.into());
                operands.extend_from_slice(inputs);
                self.emit(opcode, 1, &operands)
            }
        };
        result
    }

    /// An operation whose result has the type of `a`.
    #[inline]
    pub fn binary(&mut self, opcode: Opcode, a: Value, b: Value) -> Value {
        self.compute(opcode, self.ty(a), &[a.into(), b.into()])
    }

    /// An operation on a value and a constant of its type.
    pub fn binary_imm(&mut self, opcode: Opcode, a: Value, b: i64) -> Value {
        let b = self.constant(self.ty(a), b);
        self.binary(opcode, a, b)
    }

    /// A conversion, or `value` itself if it has the type already.
    #[inline]
    pub fn convert(&mut self, opcode: Opcode, ty: Ty, value: Value) -> Value {
        if self.ty(value) == ty { value } else { self.compute(opcode, ty, &[value.into()]) }
    }

    /// An integer extended by `extend`, or truncated, to `ty`.
    pub fn resize(&mut self, extend: Opcode, ty: Ty, value: Value) -> Value {
        self.convert(if ty.bits() < self.ty(value).bits() { op::G_TRUNC } else { extend }, ty, value)
    }

    /// The same bits as another type of the same width, pointers included.
    pub fn reinterpret(&mut self, ty: Ty, mut value: Value) -> Value {
        let from = self.ty(value);
        if from == ty {
            return value;
        }
        if from.element().is_pointer() {
            value = self.convert(op::G_PTRTOINT, from.to_integer(), value);
        }
        if !ty.element().is_pointer() {
            return self.convert(op::G_BITCAST, ty, value);
        }
        let integer = self.convert(op::G_BITCAST, ty.to_integer(), value);
        self.convert(op::G_INTTOPTR, ty, integer)
    }

    /// A value as one integer, to be moved. A lane that is poison then does no harm to the others.
    pub fn packed(&mut self, value: Value) -> Value {
        let ty = self.ty(value);
        let value = if ty.is_vector() { self.compute(op::G_FREEZE, ty, &[value.into()]) } else { value };
        self.reinterpret(Ty::scalar(ty.bits()), value)
    }

    /// An integer or pointer constant.
    #[inline]
    pub fn constant(&mut self, ty: Ty, value: i64) -> Value {
        let result = self.function.new_value(ty);
        self.emit(op::G_CONSTANT, 1, &[result.into(), Operand::Imm(sign_extend(value, ty.bits()))]);
        result
    }

    /// Any value of a type.
    pub fn undefined(&mut self, ty: Ty) -> Value {
        self.compute(op::G_IMPLICIT_DEF, ty, &[])
    }

    /// The low and high halves of a value.
    pub fn split(&mut self, value: Value) -> [Value; 2] {
        let half = Ty::scalar(self.ty(value).bits() / 2);
        if let Some(merge) = self.function.def_as(value, view::G_MERGE_VALUES) {
            return [merge.low, merge.high];
        }
        if let Some(whole) = self.function.constant(value) {
            return [whole, whole >> half.bits().min(63)].map(|part| self.constant(half, part));
        }
        let halves = [(); 2].map(|()| self.function.new_value(half));
        self.emit(op::G_UNMERGE_VALUES, 2, &[halves[0].into(), halves[1].into(), value.into()]);
        halves
    }

    /// A value made of two halves.
    pub fn merge(&mut self, ty: Ty, low: Value, high: Value) -> Value {
        self.compute(op::G_MERGE_VALUES, ty, &[low.into(), high.into()])
    }

    /// One lane of a vector; what is no vector is its own only lane.
    pub fn lane(&mut self, vector: Value, index: u32) -> Value {
        let ty = self.ty(vector);
        if !ty.is_vector() {
            return vector;
        }
        if let Some(build) = self.function.def_with(vector, op::G_BUILD_VECTOR) {
            return self.function.vector_lane(build, index);
        }
        let index = self.constant(Ty::S32, index.into());
        self.compute(op::G_EXTRACT_VECTOR_ELT, ty.element(), &[vector.into(), index.into()])
    }

    /// The vector with these lanes.
    pub fn vector(&mut self, lanes: &[Value]) -> Value {
        if let [only] = lanes {
            return *only;
        }
        let inputs: SmallVec<[Operand; 16]> = lanes.iter().map(|&lane| lane.into()).collect();
        self.compute(op::G_BUILD_VECTOR, Ty::vector(lanes.len() as u32, self.ty(lanes[0])), &inputs)
    }

    /// An integer comparison.
    pub fn compare(&mut self, predicate: IntPred, a: Value, b: Value) -> Value {
        let ty = self.ty(a).with_element(Ty::S1);
        self.compute(op::G_ICMP, ty, &[predicate.into(), a.into(), b.into()])
    }

    /// A comparison with a constant.
    pub fn compare_imm(&mut self, predicate: IntPred, a: Value, b: i64) -> Value {
        let b = self.constant(self.ty(a), b);
        self.compare(predicate, a, b)
    }

    /// `a` if the condition holds, or else `b`.
    pub fn select(&mut self, condition: Value, a: Value, b: Value) -> Value {
        self.compute(op::G_SELECT, self.ty(a), &[condition.into(), a.into(), b.into()])
    }

    /// A pointer plus a constant.
    pub fn offset(&mut self, pointer: Value, bytes: i64) -> Value {
        if bytes == 0 {
            return pointer;
        }
        let (base, start) = self.function.base_and_offset(pointer);
        let bytes = self.constant(self.ty(pointer).to_integer(), start.wrapping_add(bytes));
        self.binary(op::G_PTR_ADD, base, bytes)
    }

    /// The address of a stack object.
    pub fn slot_address(&mut self, ty: Ty, slot: Slot) -> Value {
        self.compute(op::G_FRAME_INDEX, ty, &[slot.into()])
    }

    /// A load by `G_LOAD`, `G_ZEXTLOAD` or `G_SEXTLOAD`.
    #[inline]
    pub fn load(&mut self, opcode: Opcode, ty: Ty, address: Value, mem: MemOperand) -> Value {
        let result = self.function.new_value(ty);
        self.emit_access(opcode, 1, &[result.into(), address.into()], mem);
        result
    }

    /// A store.
    #[inline]
    pub fn store(&mut self, value: Value, address: Value, mem: MemOperand) -> Inst {
        self.emit_access(op::G_STORE, 0, &[value.into(), address.into()], mem)
    }

    /// A copy between values or registers.
    #[inline]
    pub fn copy(&mut self, to: impl Into<Operand>, from: impl Into<Operand>) -> Inst {
        self.function.insert_inline(self.position, op::COPY, 1, &[to.into(), from.into()], self.origin)
    }

    /// A call; the results have the types that the signature gives.
    pub fn call(&mut self, callee: Operand, call: CallData, arguments: &[Value]) -> SmallVec<[Value; 2]> {
        let results: SmallVec<_> =
            call.signature.results.iter().map(|result| self.function.new_value(result.ty)).collect();
        let mut operands: SmallVec<[Operand; 10]> = results.iter().map(|&result| Operand::Value(result)).collect();
        operands.extend([Operand::Site(self.function.call_sites.push(call)), callee]);
        operands.extend(arguments.iter().map(|&argument| Operand::Value(argument)));
        self.emit(op::G_CALL, results.len(), &operands);
        results
    }

    /// A call of a library function that the module need not declare.
    pub fn call_library(
        &mut self,
        name: &'static str,
        convention: Convention,
        arguments: &[Value],
        results: &[Ty],
    ) -> SmallVec<[Value; 2]> {
        let signature = Signature::new(arguments.iter().map(|&argument| self.ty(argument)), results.iter().copied());
        let callee = self.function.helper(HelperSymbol::External(name));
        self.call(callee.into(), Signature { convention, ..signature }.into(), arguments)
    }

    /// Removes an instruction, and gives the uses of its one result another value.
    pub fn replace(&mut self, inst: Inst, value: Value) {
        let old = self.function.result(inst);
        self.function.remove(inst);
        self.function.replace_value(old, value);
    }

    /// Ends the block with a jump.
    pub fn jump(&mut self, target: Block) {
        self.emit(op::G_BR, 0, &[target.into()]);
    }

    /// Ends the block with a two-way branch.
    pub fn branch(&mut self, condition: Value, then: Block, otherwise: Block) {
        self.emit(op::G_BRCOND, 0, &[condition.into(), then.into()]);
        self.jump(otherwise);
    }
}
