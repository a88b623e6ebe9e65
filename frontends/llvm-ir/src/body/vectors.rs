//! Instructions and intrinsics that move lanes. In machine IR a vector of one lane is that lane.

use tinsel_ir::builder::Memory;
use tinsel_ir::mir::{Access, Align, Opcode, Operand, Ty, Value};
use tinsel_ir::{IntPred, Result, op};

use super::calls::Argument;
use super::{Body, Leaves};
use crate::{fault, literal, unsupported};

/// Something that is done for each of more lanes than this is done in a loop.
const MOST_UNROLLED: u32 = 64;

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
        self.lane_at(vector, index)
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
        let none = self.builder.constant(ty, self.ty(vector).lanes().into())?;
        self.fold_lanes(vector, none, |body, later, lane, index| {
            let is_set = body.builder.compare_imm(IntPred::Ne, lane, 0)?;
            let index = body.builder.resize(op::G_ZEXT, ty, index)?;
            body.builder.select(is_set, index, later)
        })
    }

    /// Takes a value through `step` with each lane and its index, from the last to the first.
    pub fn fold_lanes(
        &mut self,
        vector: Value,
        start: Value,
        mut step: impl FnMut(&mut Self, Value, Value, Value) -> Result<Value>,
    ) -> Result<Value> {
        let lanes = self.ty(vector).lanes();
        let mut step_at = |body: &mut Self, so_far, index| {
            let lane = body.lane_at(vector, index)?;
            step(body, so_far, lane, index)
        };
        if lanes <= MOST_UNROLLED {
            return (0..lanes).rev().try_fold(start, |so_far, index| {
                let index = self.builder.constant(Ty::S32, index.into())?;
                step_at(self, so_far, index)
            });
        }
        let (carried, count) = (self.builder.variable(self.ty(start)), self.builder.constant(Ty::S32, lanes.into())?);
        self.builder.set(carried, start)?;
        self.repeat(count, |body, done| {
            let (so_far, last) = (body.builder.get(carried)?, body.builder.constant(Ty::S32, (lanes - 1).into())?);
            let index = body.builder.binary(op::G_SUB, last, done)?;
            let next = step_at(body, so_far, index)?;
            body.builder.set(carried, next)
        })?;
        self.builder.get(carried)
    }

    fn lane_at(&mut self, vector: Value, index: Value) -> Result<Value> {
        match self.ty(vector) {
            ty if ty.is_vector() => self.builder.compute(op::G_EXTRACT_VECTOR_ELT, ty.element(), &[vector, index]),
            _ => Ok(vector),
        }
    }

    /// Makes vectors from what `map` gives for the lanes of others. An input that is no vector stands for all its lanes.
    pub fn map_lanes(
        &mut self,
        lanes: u32,
        results: &[Ty],
        inputs: &[Value],
        mut map: impl FnMut(&mut Self, &[Value]) -> Result<Leaves>,
    ) -> Result<Leaves> {
        if lanes <= MOST_UNROLLED {
            let mut columns = vec![Leaves::new(); results.len()];
            for lane in 0..lanes {
                let lane_of = |&input: &Value| self.builder.lane(input, lane.min(self.ty(input).lanes() - 1));
                let row: Leaves = inputs.iter().map(lane_of).collect::<Result<_>>()?;
                columns.iter_mut().zip(map(self, &row)?).for_each(|(column, lane)| column.push(lane));
            }
            return columns.iter().map(|column| self.builder.vector(column)).collect();
        }
        // The results are put together in memory, where setting one lane does not copy the others.
        let mut buffers = Vec::new();
        for ty in results {
            let lane = ty.element();
            let whole = if lane.bits() % 8 == 0 { lane } else { Ty::scalar(8 * lane.bytes()) };
            let memory = Memory::aligned(Align::of(whole.bytes().into()).min(Align::of(8)));
            let slot = self.builder.slot((lanes * whole.bytes()).into(), memory.align, false)?;
            buffers.push((self.builder.slot_address(self.pointer, slot)?, whole, memory));
        }
        let count = self.builder.constant(Ty::S32, lanes.into())?;
        self.repeat(count, |body, index| {
            let row: Leaves = inputs.iter().map(|&input| body.lane_at(input, index)).collect::<Result<_>>()?;
            map(body, &row)?.into_iter().zip(&buffers).try_for_each(|(lane, &(start, whole, memory))| {
                let address = body.builder.index(start, index, whole.bytes().into())?;
                let lane = body.builder.resize(op::G_ZEXT, whole, lane)?;
                body.builder.store(lane, address, memory)
            })
        })?;
        let load = |(&ty, (start, whole, memory)): (&Ty, (Value, Ty, Memory))| {
            let vector = self.builder.load(ty.with_element(whole), start, memory)?;
            self.builder.resize(op::G_ZEXT, ty, vector)
        };
        results.iter().zip(buffers).map(load).collect()
    }

    /// Which of `first`, `first + 1` and so on are below `limit`.
    pub fn active_lanes(&mut self, lanes: u32, first: Value, limit: Value) -> Result<Value> {
        let mut count = self.builder.binary(op::G_USUBSAT, limit, first)?;
        // The number of the last lane must fit.
        if self.ty(count).bits() < lanes.next_power_of_two().ilog2() {
            count = self.builder.convert(op::G_ZEXT, Ty::S16, count)?;
        }
        let counts = self.builder.splat(lanes, count)?;
        let steps = self.steps(self.ty(counts))?;
        self.builder.compare(IntPred::Ult, steps, counts)
    }

    /// A masked load or store, a gather or a scatter. Before LLVM 22 the alignment was an argument after the address.
    pub fn masked_access(&mut self, opcode: Opcode, arguments: &[Argument]) -> Result<Option<Value>> {
        let address = usize::from(matches!(opcode, op::G_MASKED_STORE | op::G_SCATTER));
        let mut inputs: Leaves = arguments.iter().map(|argument| argument.value).collect();
        let align = match inputs.len() {
            3 => Some(arguments[address].attributes.param.align),
            4 => self.uniform(inputs.remove(address + 1)).and_then(|bytes| Align::new(bytes.max(1) as u64)),
            _ => None,
        };
        let align = align.ok_or_else(|| fault(self.start, "these are not the arguments of a masked access"))?;
        self.access_lanes(opcode, &inputs, align)
    }

    /// The same, given the operands of `opcode`.
    fn access_lanes(&mut self, opcode: Opcode, inputs: &[Value], align: Align) -> Result<Option<Value>> {
        let is_load = matches!(opcode, op::G_MASKED_LOAD | op::G_GATHER);
        let (address, value) = if is_load { (0, 2) } else { (1, 0) };
        let ty = self.ty(inputs[value]);
        if !ty.is_vector() {
            return self.access_if(
                inputs[address + 1],
                is_load,
                inputs[value],
                inputs[address],
                Memory::aligned(align),
            );
        }
        let size = if matches!(opcode, op::G_GATHER | op::G_SCATTER) { ty.element().bytes() } else { ty.bytes() };
        let access = if is_load { Access::Load } else { Access::Store };
        let mem = self.builder.mem_operand(access, size, inputs[address], Memory::aligned(align))?;
        let inputs: Vec<Operand> = inputs.iter().map(|&input| input.into()).collect();
        Ok(self.builder.instruction(opcode, is_load.then_some(ty).as_slice(), &inputs, &[mem])?.pop())
    }

    /// A masked access of one lane. `value` is what is stored, or what a load gives if it does not happen.
    fn access_if(
        &mut self,
        condition: Value,
        is_load: bool,
        value: Value,
        address: Value,
        memory: Memory,
    ) -> Result<Option<Value>> {
        let (ty, builder) = (self.ty(value), &mut self.builder);
        let (result, access, done) = (builder.variable(ty), builder.new_block(), builder.new_block());
        builder.set(result, value)?;
        builder.branch(condition, access, done)?;
        builder.start_block(access)?;
        if is_load {
            let loaded = builder.load(ty, address, memory)?;
            builder.set(result, loaded)?;
        } else {
            builder.store(value, address, memory)?;
        }
        builder.jump(done)?;
        self.continue_in(done)?;
        is_load.then(|| self.builder.get(result)).transpose()
    }

    /// `llvm.masked.expandload` as a `G_GATHER`, or `llvm.masked.compressstore` as a `G_SCATTER`: the lanes that the
    /// mask has on lie one after another.
    pub fn consecutive_access(
        &mut self,
        opcode: Opcode,
        start: Value,
        align: Align,
        mask: Value,
        vector: Value,
    ) -> Result<Option<Value>> {
        let (ty, pointer) = (self.ty(vector), self.ty(start));
        if !pointer.is_pointer() {
            return Err(fault(self.start, "the lanes' place in memory must be given by one pointer"));
        } else if !ty.element_bits().is_multiple_of(8) || !ty.element_bits().is_power_of_two() {
            let what = "expanding or compressing lanes whose size is no power of two bytes";
            return Err(unsupported(self.start, what, "use wider lanes"));
        }
        let (size, next) = (ty.element().bytes(), self.builder.variable(pointer));
        self.builder.set(next, start)?;
        let addresses = self.map_lanes(ty.lanes(), &[ty.with_element(pointer)], &[mask], |body, is_on| {
            let (address, step) = (body.builder.get(next)?, body.builder.convert(op::G_ZEXT, Ty::S32, is_on[0])?);
            let after = body.builder.index(address, step, size.into())?;
            body.builder.set(next, after).map(|()| Leaves::from_slice(&[address]))
        })?[0];
        let inputs = if opcode == op::G_GATHER { [addresses, mask, vector] } else { [vector, addresses, mask] };
        self.access_lanes(opcode, &inputs, align.at_offset(size.into()))
    }
}
