//! The ways to change a function's instructions. Each keeps definitions and use counts true.

use tinsel_tables::{PhysReg, RuleSet};

use super::values::{attach, detach};
use super::{Function, HelperSymbol, InstData, Mention, MentionData, OperandsPlace, ValueData};
use crate::mir::{Block, Entity, EntityVec, Flags, Helper, Inst, MemOperand, Opcode, Operand, Origin, Position, Value};
use crate::op;

/// The inputs that [`Function::replace_inputs`] has given an instruction.
#[doc(hidden)]
pub struct NewInputs<'f> {
    operands: &'f mut [Operand],
    first: usize,
    values: &'f mut EntityVec<Value, ValueData>,
    mentions: &'f mut EntityVec<Mention, MentionData>,
}

impl NewInputs<'_> {
    /// Sets one to what is no value.
    #[inline(always)]
    pub fn set(&mut self, index: usize, operand: Operand) {
        self.operands[index] = operand;
    }

    /// Sets one to a value.
    #[inline(always)]
    pub fn set_value(&mut self, index: usize, value: Value) {
        self.operands[index] = attach(self.values, self.mentions, None, value, self.first + index).into();
    }
}

impl InstData {
    /// Becomes another instruction, and returns where in `all` its operands are to go.
    #[inline(always)]
    fn make_room(&mut self, all: &mut Vec<Operand>, opcode: Opcode, results: usize, count: usize) -> usize {
        let room = self.operand_range().len() + usize::from(self.spare_operands);
        if count > room {
            self.first_operand = all.len() as u32;
            all.extend((0..count).map(|_| Operand::Imm(0)));
        }
        self.spare_operands = room.saturating_sub(count).try_into().unwrap_or(u8::MAX);
        (self.opcode, self.results, self.inputs) = (opcode, results as u16, (count - results) as u32);
        self.first_operand as usize
    }
}

impl Function {
    /// The helper for a symbol that the back end needs.
    pub fn helper(&mut self, symbol: HelperSymbol) -> Helper {
        const RECENT: usize = 16;
        let recent = self.helpers.iter().rev().take(RECENT).find(|helper| *helper.1 == symbol).map(|helper| helper.0);
        recent.unwrap_or_else(|| self.helpers.push(symbol))
    }

    /// Adds an instruction whose first `results` operands are its results. A value defined elsewhere moves here.
    pub fn insert(
        &mut self,
        at: Position,
        opcode: Opcode,
        results: usize,
        operands: &[Operand],
        origin: Origin,
    ) -> Inst {
        self.insert_inline(at, opcode, results, operands, origin)
    }

    /// [`Function::insert`] for hot callers whose operands are of known kinds, which makes it a few stores.
    #[inline(always)]
    #[doc(hidden)]
    pub fn insert_inline(
        &mut self,
        at: Position,
        opcode: Opcode,
        results: usize,
        operands: &[Operand],
        origin: Origin,
    ) -> Inst {
        let inst = Inst::new(self.insts.len());
        let (block, prev, next) = self.make_way(inst, at);
        // Selection gives nearly every access an offset.
        let is_access = opcode == op::G_LOAD || opcode == op::G_STORE;
        self.insts.push(InstData {
            opcode,
            flags: Flags::NONE,
            origin,
            rule: None,
            results: results as u16,
            mem_count: 0,
            spare_operands: is_access.into(),
            first_operand: self.operands.len() as u32,
            inputs: (operands.len() - results) as u32,
            first_mem: 0,
            block: Some(block),
            prev,
            next,
        });
        for (index, operand) in operands.iter().enumerate() {
            match *operand {
                Operand::Value(value) => self.operands.push(
                    attach(
                        &mut self.values,
                        &mut self.mentions,
                        (index < results).then_some(inst),
                        value,
                        self.operands.len(),
                    )
                    .into(),
                ),
                _ => self.operands.push(*operand),
            }
        }
        if is_access {
            self.operands.push(Operand::Imm(0));
        }
        inst
    }

    /// Makes the neighbours of a position name an instruction, and returns the block and those neighbours.
    #[inline(always)]
    fn make_way(&mut self, inst: Inst, at: Position) -> (Block, Option<Inst>, Option<Inst>) {
        let (block, prev, next) = match at {
            Position::Before(next) => {
                let data = &mut self.insts[next];
                (data.block.expect("the position is in a block"), data.prev.replace(inst), Some(next))
            }
            Position::End(block) => (block, self.blocks[block].last.replace(inst), None),
        };
        match prev {
            Some(prev) => self.insts[prev].next = Some(inst),
            None => self.blocks[block].first = Some(inst),
        }
        (block, prev, next)
    }

    #[inline(always)]
    fn unlink(&mut self, inst: Inst) {
        let data = &mut self.insts[inst];
        let (block, prev, next) = (data.block.take().expect("the instruction is in a block"), data.prev, data.next);
        match prev {
            Some(prev) => self.insts[prev].next = next,
            None => self.blocks[block].first = next,
        }
        match next {
            Some(next) => self.insts[next].prev = prev,
            None => self.blocks[block].last = prev,
        }
    }

    /// Moves an instruction.
    pub fn move_inst(&mut self, inst: Inst, to: Position) {
        self.unlink(inst);
        let (block, prev, next) = self.make_way(inst, to);
        let data = &mut self.insts[inst];
        (data.block, data.prev, data.next) = (Some(block), prev, next);
    }

    /// Removes an instruction. Its operands can still be read.
    pub fn remove(&mut self, inst: Inst) {
        self.remove_inline(inst);
    }

    /// [`Function::remove`] for the loops that remove many.
    #[inline(always)]
    #[doc(hidden)]
    pub fn remove_inline(&mut self, inst: Inst) {
        self.detach_all(inst);
        self.unlink(inst);
    }

    #[inline(always)]
    fn detach_all(&mut self, inst: Inst) {
        let data = &self.insts[inst];
        for (index, operand) in self.operands[data.operand_range()].iter().enumerate() {
            if let Operand::Value(value) = *operand {
                detach(&mut self.values, inst, value, index < data.results.into());
            }
        }
    }

    /// Removes an instruction, and those that only it kept alive.
    pub fn remove_with_dead_inputs(&mut self, inst: Inst, rules: &RuleSet) {
        let mut removed = smallvec::SmallVec::<[Inst; 8]>::new();
        self.remove(inst);
        removed.push(inst);
        while let Some(user) = removed.pop() {
            for index in self.result_count(user)..self.operands(user).len() {
                let unused = self.operand(user, index).value().filter(|&value| self.uses(value) == 0);
                if let Some(def) = unused.and_then(|value| self.def(value)).filter(|&def| self.is_dead(def, rules)) {
                    self.remove(def);
                    removed.push(def);
                }
            }
        }
    }

    /// Changes one operand.
    #[inline(always)]
    pub fn set_operand(&mut self, inst: Inst, index: usize, operand: Operand) {
        debug_assert!(index < self.operands(inst).len());
        let data = &self.insts[inst];
        let (stored, is_result) =
            (&mut self.operands[data.first_operand as usize + index], index < data.results.into());
        if let Operand::Value(old) = *stored {
            detach(&mut self.values, inst, old, is_result);
        }
        match operand {
            Operand::Value(new) => {
                *stored = attach(
                    &mut self.values,
                    &mut self.mentions,
                    is_result.then_some(inst),
                    new,
                    data.first_operand as usize + index,
                )
                .into()
            }
            _ => *stored = operand,
        }
    }

    /// Changes an instruction in place, keeping its position, origin and memory operands.
    pub fn rewrite(&mut self, inst: Inst, opcode: Opcode, results: usize, operands: &[Operand]) {
        let Function { insts, values, mentions, operands: all, .. } = self;
        let data = &mut insts[inst];
        for (index, operand) in all[data.operand_range()].iter().enumerate() {
            if let Operand::Value(value) = *operand {
                detach(values, inst, value, index < data.results.into());
            }
        }
        let first = data.make_room(all, opcode, results, operands.len());
        for (index, (stored, operand)) in all[first..first + operands.len()].iter_mut().zip(operands).enumerate() {
            match *operand {
                Operand::Value(value) => {
                    *stored = attach(values, mentions, (index < results).then_some(inst), value, first + index).into();
                }
                _ => *stored = *operand,
            }
        }
    }

    /// [`Function::rewrite`] for an instruction that keeps its result, if it has one. It gets `count` operands in all, and
    /// the caller must set each input.
    #[inline(always)]
    #[doc(hidden)]
    pub fn replace_inputs(&mut self, inst: Inst, opcode: Opcode, count: usize) -> NewInputs<'_> {
        let Function { insts, values, mentions, operands: all, .. } = self;
        let data = &mut insts[inst];
        let (old, results) = (data.operand_range(), usize::from(data.results));
        for value in all[old.start + results..old.end].iter().filter_map(|input| input.value()) {
            detach(values, inst, value, false);
        }
        let first = data.make_room(all, opcode, results, count);
        if first != old.start && results > 0 {
            all[first] = all[old.start];
        }
        NewInputs { operands: &mut all[first..first + count], first, values, mentions }
    }

    /// Makes an operand that is a value, and has not been replaced, name a register.
    #[inline(always)]
    #[doc(hidden)]
    pub fn put_register(&mut self, place: OperandsPlace, index: usize, is_result: bool, reg: PhysReg) {
        let stored = &mut self.operands[place.0 as usize + index];
        if let Operand::Value(value) = *stored {
            let data = &mut self.values[value];
            if is_result { data.def = None } else { data.uses -= 1 }
        }
        *stored = reg.into();
    }

    /// [`Function::rewrite`] for an instruction that has no values before or after, which takes a fraction of the time.
    #[inline]
    pub fn rewrite_allocated(&mut self, inst: Inst, opcode: Opcode, results: usize, operands: &[Operand]) {
        debug_assert!(self.operands(inst).iter().chain(operands).all(|operand| operand.value().is_none()));
        let first = self.insts[inst].make_room(&mut self.operands, opcode, results, operands.len());
        self.operands[first..first + operands.len()].copy_from_slice(operands);
    }

    /// The operands, to change. None that is changed may be a value, before or after.
    #[inline(always)]
    #[doc(hidden)]
    pub fn allocated_operands_mut(&mut self, inst: Inst) -> &mut [Operand] {
        &mut self.operands[self.insts[inst].operand_range()]
    }

    /// Gives an instruction these memory operands.
    #[inline]
    pub fn set_mems(&mut self, inst: Inst, mems: &[MemOperand]) {
        let data = &mut self.insts[inst];
        (data.first_mem, data.mem_count) = (self.mems.len() as u32, mems.len() as u8);
        self.mems.extend_from_slice(mems);
    }

    /// An instruction's memory operands, to change.
    #[inline]
    pub fn mems_mut(&mut self, inst: Inst) -> &mut [MemOperand] {
        let data = &self.insts[inst];
        &mut self.mems[data.first_mem as usize..][..data.mem_count.into()]
    }
}
