//! Instructions and intrinsics that move lanes. In machine IR a vector of one lane is that lane.

use tinsel_selector::builder::Memory;
use tinsel_selector::mir::{Access, Align, Opcode, Operand, Ty, Value};
use tinsel_selector::{IntPred, Result, op};

use super::calls::Argument;
use super::{Body, Leaves};
use crate::{fault, literal};

impl Body<'_> {
    /// The constant that is in every lane.
    pub fn uniform(&self, value: Value) -> Option<i64> {
        let function = self.builder.function();
        let Some(build) = function.def_with(value, op::G_BUILD_VECTOR) else { return function.constant(value) };
        let mut lanes = function.inputs(build).iter().map(|lane| function.constant(lane.value()?));
        let first = lanes.next()??;
        lanes.all(|lane| lane == Some(first)).then_some(first)
    }

    /// A comma and a lane's index, which is unsigned and of any width.
    fn lane_index(&mut self) -> Result<Value> {
        self.lex.expect(b',')?;
        let (ty, start) = (self.value_type()?, self.lex);
        if let Some(index @ 0..0x8000_0000) = literal::small_integer(&mut self.lex, ty) {
            return self.builder.constant(Ty::S32, index);
        }
        self.lex = start;
        let index = self.value(ty)?;
        self.builder.resize(op::G_ZEXT, Ty::S32, index)
    }

    pub fn extract_element(&mut self) -> Result<Value> {
        let (vector, index) = (self.typed_value()?, self.lane_index()?);
        match self.ty(vector) {
            ty if ty.is_vector() => self.builder.compute(op::G_EXTRACT_VECTOR_ELT, ty.element(), &[vector, index]),
            _ => Ok(vector),
        }
    }

    pub fn insert_element(&mut self) -> Result<Value> {
        let (vector, x, index) = (self.typed_value()?, self.next_value()?, self.lane_index()?);
        match self.ty(vector) {
            ty if ty == self.ty(x) && !ty.is_vector() => Ok(x),
            ty => self.builder.compute(op::G_INSERT_VECTOR_ELT, ty, &[vector, x, index]),
        }
    }

    pub fn shuffle(&mut self) -> Result<Value> {
        let (a, b) = (self.typed_value()?, self.next_value()?);
        self.lex.expect(b',')?;
        let lanes = self.value_type()?.lanes() as usize;
        let mask = if self.lex.eat(b'<') {
            let mut mask = Vec::new();
            while self.lex.has_item(b'>', mask.is_empty())? {
                self.lex.expect_word("i32")?;
                mask.push(self.mask_lane()?);
            }
            mask
        } else if self.lex.eat_word("splat") {
            self.lex.expect(b'(')?;
            self.lex.expect_word("i32")?;
            let lane = self.mask_lane()?;
            self.lex.expect(b')').map(|()| vec![lane; lanes])?
        } else {
            vec![self.mask_lane()?; lanes]
        };
        if mask.len() != lanes {
            return Err(fault(self.start, format!("the mask must have {lanes} lanes, like its type")));
        }
        self.shuffled(a, b, mask)
    }

    fn mask_lane(&mut self) -> Result<i64> {
        match self.lex.peek_word() {
            b"undef" | b"poison" | b"zeroinitializer" => Ok(if self.lex.word() == b"zeroinitializer" { 0 } else { -1 }),
            _ => Ok(self.lex.number()?.min(u32::MAX.into()) as i64),
        }
    }

    /// The mask has 1 to [`Ty::MAX_LANES`] lanes.
    pub fn shuffled(&mut self, a: Value, b: Value, mask: impl IntoIterator<Item = i64>) -> Result<Value> {
        let inputs: Vec<Operand> = [a.into(), b.into()].into_iter().chain(mask.into_iter().map(Operand::Imm)).collect();
        let ty = Ty::vector(inputs.len() as u32 - 2, self.ty(a).element());
        Ok(self.builder.instruction(op::G_SHUFFLE_VECTOR, &[ty], &inputs, &[])?[0])
    }

    /// 0, 1, 2 and so on.
    pub fn steps(&mut self, ty: Ty) -> Result<Value> {
        let lanes = (0..ty.lanes()).map(|lane| self.builder.constant(ty.element(), lane.into()));
        let lanes = lanes.collect::<Result<Leaves>>()?;
        self.builder.vector(&lanes)
    }

    /// The index of the first lane that is not zero, or else the number of lanes.
    pub fn first_nonzero_lane(&mut self, ty: Ty, vector: Value) -> Result<Value> {
        let from = self.ty(vector);
        let mut found = self.builder.constant(ty, from.lanes().into())?;
        for index in (0..from.lanes()).rev() {
            let (lane, zero) = (self.builder.lane(vector, index)?, self.builder.constant(from.element(), 0)?);
            let (is_set, index) =
                (self.builder.compare(IntPred::Ne, lane, zero)?, self.builder.constant(ty, index.into())?);
            found = self.builder.select(is_set, index, found)?;
        }
        Ok(found)
    }

    /// Which of `first`, `first + 1` and so on are below `limit`.
    pub fn active_lanes(&mut self, lanes: u32, first: Value, limit: Value) -> Result<Value> {
        let remaining = self.builder.binary(op::G_USUBSAT, limit, first)?;
        self.first_lanes(lanes, remaining)
    }

    /// The mask of the first `count` lanes.
    pub fn first_lanes(&mut self, lanes: u32, count: Value) -> Result<Value> {
        let counts = self.builder.splat(lanes, count)?;
        let steps = self.steps(self.ty(counts))?;
        self.builder.compare(IntPred::Ult, steps, counts)
    }

    /// A masked load or store, a gather or a scatter. Before LLVM 22 the alignment was an argument after the address.
    pub fn masked_access(&mut self, opcode: Opcode, arguments: &[Argument]) -> Result<Option<Value>> {
        let is_load = matches!(opcode, op::G_MASKED_LOAD | op::G_GATHER);
        let address = usize::from(!is_load);
        let mut inputs: Leaves = arguments.iter().map(|argument| argument.value).collect();
        let align = match inputs.len() {
            3 => Some(arguments[address].attributes.param.align),
            4 => self.uniform(inputs.remove(address + 1)).and_then(|bytes| Align::new(bytes.max(1) as u64)),
            _ => None,
        };
        let align = align.ok_or_else(|| fault(self.start, "these are not the arguments of a masked access"))?;
        let ty = self.ty(inputs[if is_load { 2 } else { 0 }]);
        let size = if matches!(opcode, op::G_GATHER | op::G_SCATTER) { ty.element().bytes() } else { ty.bytes() };
        let access = if is_load { Access::Load } else { Access::Store };
        let mem = self.builder.mem_operand(access, size, inputs[address], Memory::aligned(align))?;
        let inputs: Vec<Operand> = inputs.into_iter().map(Operand::from).collect();
        Ok(self.builder.instruction(opcode, is_load.then_some(ty).as_slice(), &inputs, &[mem])?.pop())
    }
}
