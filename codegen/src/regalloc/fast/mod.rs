//! The fast allocator: one walk up each block, with the values that cross blocks kept in slots.

mod easy;
mod phis;
mod registers;
mod state;

use bumpalo::Bump;
use bumpalo::collections::Vec;
use easy::Rest;
pub(super) use registers::Registers;
use state::State;
use tinsel_ir::mir::{Function, Inst, Operand, Position, Value};
use tinsel_ir::tables::{PhysReg, Props, UnitSet};
use tinsel_ir::{Error, Result, op};

use super::Rewriter;
use super::constraints::{Constraints, Mention, unsatisfiable};

pub(super) fn allocate(
    out: &mut Rewriter,
    registers: &mut Registers,
    needs: &mut Constraints,
    scratch: &Bump,
) -> Result<()> {
    phis::route_through_slots(out, scratch);
    let blocks = Vec::from_iter_in(out.function.blocks(), scratch);
    let mut walk = Walk {
        state: State::new(out, registers, scratch),
        result_regs: Vec::new_in(scratch),
        duplicates: Vec::new_in(scratch),
    };
    // Last block first, so that most uses are seen before their definition.
    for &block in blocks.iter().rev() {
        walk.state.enter(block);
        let mut next = walk.state.out.function.last_inst(block);
        while let Some((inst, rest)) =
            easy::allocate_run(walk.state.out.function, walk.state.registers, walk.state.out.file, &mut next)
        {
            match rest {
                Rest::Everything => walk.visit(inst, needs)?,
                Rest::Finish(stored) => {
                    stored.map_or(Ok(()), |(value, reg)| walk.store(value, reg, inst))?;
                    walk.finish(inst);
                }
            }
        }
        if !walk.state.is_free(UnitSet::ALL) {
            let first = walk.state.out.function.first_inst(block);
            walk.state.evict(UnitSet::ALL, first.map_or(Position::End(block), Position::Before));
        }
    }
    walk.state.out.note_written(walk.state.registers.written);
    Ok(())
}

/// The machine register that a value is copied from.
#[inline(always)]
fn source_of(function: &Function, value: Value) -> Option<PhysReg> {
    function.def_as(value, op::view::COPY)?.x.reg()
}

struct Walk<'w, 'a> {
    state: State<'w, 'a>,
    /// The registers of this instruction's results.
    result_regs: Vec<'w, PhysReg>,
    /// Inputs of this instruction that it needs in a register other than their own.
    duplicates: Vec<'w, (Value, PhysReg)>,
}

impl Walk<'_, '_> {
    fn visit(&mut self, inst: Inst, needs: &mut Constraints) -> Result<()> {
        let out = &*self.state.out;
        let opcode = out.function.opcode(inst);
        needs.gather_any(out.function, inst, out.rules, out.file)?;
        if let [result] = &needs.results[..]
            && self.state.reg_of(result.value).is_none()
            && !self.state.needs_store(result.value)
            && (opcode == op::COPY || opcode == op::G_PHI || self.state.out.recipe(result.value).is_some())
        {
            self.state.out.function.remove(inst);
            return Ok(());
        }
        if !self.state.is_free(needs.reads | needs.writes) {
            self.vacate(inst, needs)?;
        }
        let early = self.place_results(inst, needs)?;
        self.state.registers.reserved = self.state.registers.reserved.without(needs.writes) | needs.reads;
        self.place_inputs(inst, needs, early)?;
        self.state.out.note_written(needs.writes);
        self.finish(inst);
        Ok(())
    }

    /// Leaves of a structural instruction that has its registers only what it comes to.
    #[inline(always)]
    fn finish(&mut self, inst: Inst) {
        let out = &mut *self.state.out;
        match (out.function.opcode(inst), out.function.operands(inst)) {
            (op::COPY, [Operand::Reg(to), Operand::Reg(from)]) if to == from => {}
            (op::G_IMPLICIT_DEF, _) => {}
            (op::G_PHI, &[Operand::Reg(reg), Operand::Slot(slot)]) => return out.become_transfer(inst, reg, slot),
            _ => return,
        }
        out.function.remove_inline(inst);
    }

    fn store(&mut self, value: Value, reg: PhysReg, def: Inst) -> Result<()> {
        self.after(def).map(|at| self.state.store(value, reg, at))
    }

    fn failure(&self, inst: Inst) -> Error {
        unsatisfiable(self.state.out.function, inst, self.state.out.rules)
    }

    /// The place for code that must follow an instruction. Nothing can follow a terminator.
    fn after(&self, inst: Inst) -> Result<Position> {
        if self.state.out.is_terminator(inst) {
            return Err(self.failure(inst));
        }
        Ok(Position::after(self.state.out.function, inst))
    }

    /// Clears the instruction's machine registers of the values that live through it.
    fn vacate(&mut self, inst: Inst, needs: &Constraints) -> Result<()> {
        let mut rest = needs.reads | needs.writes;
        let avoid = rest | self.clobbered_just_above(inst);
        while let Some((value, reg)) = self.state.holder_in(rest) {
            rest = rest.without(self.state.units(reg));
            if needs.results.iter().any(|result| result.value == value) {
                continue;
            }
            let at = self.after(inst)?;
            let class = self.state.out.function.class(value).filter(|_| self.state.is_only_in_register(value));
            match class.and_then(|class| self.state.free_register(class, self.state.out.file.usable(class), avoid)) {
                Some(refuge) => {
                    self.state.release(value);
                    self.state.hold(value, refuge);
                    self.state.out.copy(at, reg, refuge);
                }
                None => self.state.evict(self.state.units(reg), at),
            }
        }
        Ok(())
    }

    /// What the call changes whose result this instruction takes, so that a value is not moved twice.
    fn clobbered_just_above(&self, inst: Inst) -> UnitSet {
        const MAX_RESULTS: usize = 4;
        let (function, rules) = (&*self.state.out.function, self.state.out.rules);
        let mut above = std::iter::successors(Some(inst), |&inst| function.prev(inst)).take(MAX_RESULTS + 1);
        let call = above.find(|&inst| function.opcode(inst) != op::COPY);
        let call = call.filter(|&call| rules.props(function.opcode(call)).contains(Props::CALL));
        let written =
            |operand: &Operand| if let Operand::Writes(units) = *operand { Some(units.unpack()) } else { None };
        call.and_then(|call| function.operands(call).iter().find_map(written)).unwrap_or_default()
    }

    /// A register for an operand, displacing other values if none is free.
    #[inline]
    fn claim(&mut self, inst: Inst, mention: &Mention, hint: Option<PhysReg>, avoid: UnitSet) -> Result<PhysReg> {
        let state = &self.state;
        let suits = |&reg: &PhysReg| {
            let units = state.units(reg);
            mention.allowed.contains(reg) && state.is_free(units) && !units.overlaps(avoid | state.registers.reserved)
        };
        let hint = source_of(state.out.function, mention.value).filter(suits).or(hint.filter(suits));
        if let Some(reg) = hint.or_else(|| state.free_register(mention.class, mention.allowed, avoid)) {
            return Ok(reg);
        }
        let reg = state.cheapest_register(mention, avoid).ok_or_else(|| self.failure(inst))?;
        self.state.evict(self.state.units(reg), self.after(inst)?);
        Ok(reg)
    }

    /// Returns the units of the early results.
    #[inline]
    fn place_results(&mut self, inst: Inst, needs: &Constraints) -> Result<UnitSet> {
        self.result_regs.clear();
        let (mut taken, mut early) = (UnitSet::EMPTY, UnitSet::EMPTY);
        for result in &needs.results {
            let reg = match self.state.reg_of(result.value) {
                Some(reg) if result.allowed.contains(reg) => reg,
                wanted => {
                    self.state.release(result.value);
                    let wanted_units = wanted.map_or(UnitSet::EMPTY, |wanted| self.state.units(wanted));
                    let reg = self.claim(inst, result, None, taken | wanted_units)?;
                    if let Some(wanted) = wanted {
                        self.state.out.copy(self.after(inst)?, wanted, reg);
                    }
                    self.state.hold(result.value, reg);
                    reg
                }
            };
            taken |= self.state.units(reg);
            if result.early {
                early |= self.state.units(reg);
            }
            self.result_regs.push(reg);
        }
        for (place, result) in needs.results.iter().enumerate() {
            if self.state.needs_store(result.value) {
                self.store(result.value, self.result_regs[place], inst)?;
            }
            self.state.release(result.value);
        }
        for (result, &reg) in needs.results.iter().zip(&self.result_regs) {
            self.state.out.function.set_operand(inst, result.index, reg.into());
        }
        self.state.out.note_written(taken);
        Ok(early)
    }

    #[inline]
    fn place_inputs(&mut self, inst: Inst, needs: &Constraints, early: UnitSet) -> Result<()> {
        let mut taken = early;
        for input in &needs.inputs {
            if let Some(result) = input.tied_to {
                let reg = self.result_regs[usize::from(result)];
                taken |= self.state.units(reg);
                self.read_from(inst, input, reg);
            }
        }
        let mut hint = self.state.out.function.results(inst).first().and_then(|result| result.reg());
        for input in needs.inputs.iter().filter(|input| input.tied_to.is_none()) {
            let suits = |&reg: &PhysReg| input.allowed.contains(reg) && !self.state.units(reg).overlaps(early);
            let reg = match self.state.reg_of(input.value).filter(suits) {
                Some(reg) => reg,
                None => self.claim(inst, input, hint.take(), taken)?,
            };
            taken |= self.state.units(reg);
            self.read_from(inst, input, reg);
        }
        while let Some((value, reg)) = self.duplicates.pop() {
            let at = self.before(inst)?;
            match self.state.reg_of(value) {
                Some(own) => self.state.out.copy(at, reg, own),
                None => self.state.load(value, reg, at),
            }
        }
        Ok(())
    }

    /// The place for code that must precede an instruction. Nothing can come between terminators.
    fn before(&self, inst: Inst) -> Result<Position> {
        self.state.out.function.prev(inst).map(|prev| self.after(prev)).transpose()?;
        Ok(Position::Before(inst))
    }

    #[inline]
    fn read_from(&mut self, inst: Inst, input: &Mention, reg: PhysReg) {
        match self.state.reg_of(input.value) {
            Some(own) if own != reg => self.duplicates.push((input.value, reg)),
            _ => self.state.hold(input.value, reg),
        }
        self.state.out.function.set_operand(inst, input.index, reg.into());
    }
}
