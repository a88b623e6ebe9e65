//! The checks that need no flow of data: what became of each instruction, and whether its registers suit it.

use tinsel_ir::mir::{AsmOperandKind, Block, Inst, Operand, Slot};
use tinsel_ir::tables::{OperandKind, PhysReg, Props, UnitSet};
use tinsel_ir::{Result, op};

use super::Comparison;
use super::meaning::constant_key;

impl Comparison<'_> {
    pub(super) fn check_shape(&self) -> Result<()> {
        for block in self.before.blocks() {
            let mut kept = self.after.insts(block).filter(|&inst| !self.is_new(inst)).peekable();
            for inst in self.before.insts(block) {
                if self.after.is_placed(block) && kept.next_if_eq(&inst).is_some() {
                    self.check_kept(inst)?;
                } else if !self.may_vanish(inst) {
                    return Err(self.fault(inst, "is missing or out of order"));
                }
            }
            if let Some(inst) = kept.next() {
                return Err(self.fault(inst, "is out of order"));
            }
        }
        for block in self.after.blocks() {
            let mut has_ended = false;
            for inst in self.after.insts(block) {
                if has_ended && !self.props(inst).contains(Props::TERMINATOR) {
                    return Err(self.fault(inst, "follows a terminator"));
                }
                has_ended = self.props(inst).contains(Props::TERMINATOR);
                self.check_registers(inst)?;
                if self.is_new(inst) {
                    self.check_added(inst, block)?;
                }
            }
        }
        Ok(())
    }

    fn props(&self, inst: Inst) -> Props {
        self.rules.props(self.after.opcode(inst))
    }

    /// If something needed its result, tracing finds that out.
    fn may_vanish(&self, inst: Inst) -> bool {
        let is_followed = |result: &Operand| result.reg().is_none_or(|reg| self.is_tracked(reg));
        let only_defines = matches!(self.before.opcode(inst), op::COPY | op::G_PHI)
            || constant_key(self.before, inst, self.rules).is_some();
        only_defines && self.before.results(inst).iter().all(is_followed)
            || self.before.opcode(inst) == op::G_IMPLICIT_DEF
    }

    fn check_kept(&self, inst: Inst) -> Result<()> {
        let (was, now) = (self.before.operands(inst), self.after.operands(inst));
        let roles = self.roles(inst);
        let is_same = |((&was, &now), role): ((&Operand, &Operand), &Role)| match (was, now) {
            (Operand::Value(value), Operand::Reg(reg)) => {
                // A tied input is in the register of its result, whose class decides.
                let in_class = role.tied_to.is_some()
                    || self.before.class(value).is_some_and(|class| self.rules.class(class).members.contains(reg));
                in_class && self.is_tracked(reg) && self.allocatable.includes(self.rules.units(reg))
            }
            (Operand::Block(was), Operand::Block(now)) => Some(was) == self.destination(now),
            (Operand::Table(was), Operand::Table(now)) => {
                let (was, now) = (&self.before.jump_tables[was], &self.after.jump_tables[now]);
                was.iter().map(|&block| Some(block)).eq(now.iter().map(|&block| self.destination(block)))
                    && (was == now || !self.is_indirect_branch(inst))
            }
            _ => was == now,
        };
        if self.before.opcode(inst) != self.after.opcode(inst) || was.len() != now.len() {
            return Err(self.fault(inst, "has become another instruction"));
        }
        match was.iter().zip(now).zip(&roles).position(|pair| !is_same(pair)) {
            Some(index) => Err(self.fault(inst, format_args!("has the wrong thing as operand {index}"))),
            None => self.check_sharing(inst, &roles),
        }
    }

    fn is_indirect_branch(&self, inst: Inst) -> bool {
        use tinsel_ir::tables::ImmForm;
        self.rules.inst(self.after.opcode(inst)).operands.iter().any(|operand| {
            matches!(operand.kind, OperandKind::Immediate(kind) if self.rules.imm_kind(kind).form == ImmForm::Table { entry: None })
        })
    }

    /// Where a branch to this block ends up, after a block that was put on the edge.
    fn destination(&self, block: Block) -> Option<Block> {
        if !self.is_new_block(block) {
            return Some(block);
        }
        let jump = self.after.last_inst(block).filter(|_| self.after.is_placed(block))?;
        self.after.operands(jump).iter().find_map(|operand| operand.block())
    }

    /// Checks ties, early results and clobbers.
    fn check_sharing(&self, inst: Inst, roles: &[Role]) -> Result<()> {
        let (was, now, results) =
            (self.before.operands(inst), self.after.operands(inst), self.after.result_count(inst));
        let units = |index: usize| match now[index] {
            Operand::Reg(reg) => self.rules.units(reg),
            Operand::Reads(units) | Operand::Writes(units) => units.unpack(),
            _ => UnitSet::EMPTY,
        };
        for (index, role) in roles.iter().enumerate() {
            if role.tied_to.is_some_and(|result| now[result] != now[index]) {
                return Err(
                    self.fault(inst, format_args!("does not have operand {index} in the register it is tied to"))
                );
            }
            let is_clobber = matches!(now[index], Operand::Writes(_));
            if index >= results && !is_clobber {
                continue;
            }
            let is_early = role.early || is_clobber && self.after.opcode(inst) == op::INLINEASM;
            let must_differ = |&other: &usize| {
                let was_chosen = was[index].value().or(was[other].value()).is_some();
                other != index && was_chosen && (other < results || is_early && roles[other].tied_to != Some(index))
            };
            if let Some(other) = (0..now.len()).filter(must_differ).find(|&other| units(other).overlaps(units(index))) {
                return Err(self.fault(inst, format_args!("has operands {index} and {other} in the same register")));
            }
        }
        Ok(())
    }

    fn roles(&self, inst: Inst) -> Vec<Role> {
        let mut roles = vec![Role::default(); self.after.operands(inst).len()];
        for (role, info) in roles.iter_mut().zip(self.rules.inst(self.after.opcode(inst)).operands) {
            *role = Role { early: info.early, tied_to: info.tied_to.map(usize::from) };
        }
        if let Some(&Operand::Asm(asm)) = self.after.inputs(inst).first() {
            let listed = &self.after.asms[asm].operands;
            let outputs_before = |number: usize| {
                listed.iter().take(number).filter(|other| matches!(other.kind, AsmOperandKind::Output { .. })).count()
            };
            for (number, operand) in listed.iter().enumerate() {
                let as_input = self.after.result_count(inst) + 1 + number - outputs_before(number);
                match operand.kind {
                    AsmOperandKind::Output { early } => roles[outputs_before(number)].early = early,
                    AsmOperandKind::Tied(to) => roles[as_input].tied_to = Some(outputs_before(to as usize)),
                    _ => {}
                }
            }
        }
        roles
    }

    fn check_registers(&self, inst: Inst) -> Result<()> {
        let (opcode, operands) = (self.after.opcode(inst), self.after.operands(inst));
        if matches!(opcode, op::G_PHI | op::G_IMPLICIT_DEF)
            || self.after.view_if(inst, op::view::COPY).is_some_and(|copy| copy.d == copy.x)
        {
            return Err(self.fault(inst, "should have been removed"));
        }
        for (index, &operand) in operands.iter().enumerate() {
            let declared = self.rules.inst(opcode).operands.get(index).map(|info| info.kind);
            let written = match (operand, declared) {
                (Operand::Value(value), _) => return Err(self.fault(inst, format_args!("still mentions {value:?}"))),
                (Operand::Reg(reg), Some(OperandKind::Register(class)))
                    if !self.rules.class(class).members.contains(reg) =>
                {
                    return Err(self.fault(inst, format_args!("has operand {index} outside its class")));
                }
                (Operand::Reg(reg), _) if index < self.after.result_count(inst) => self.rules.units(reg),
                (Operand::Writes(units), _) => units.unpack(),
                _ => UnitSet::EMPTY,
            };
            if !self.written.includes(written) {
                return Err(self.fault(inst, "writes a register that is not reported as written"));
            }
            if self.is_new(inst) && !self.allocatable.includes(written) {
                return Err(self.fault(inst, "was added, and writes a register that is not allocatable"));
            }
        }
        Ok(())
    }

    fn check_added(&self, inst: Inst, block: Block) -> Result<()> {
        let is_valid = if self.props(inst).contains(Props::TERMINATOR) {
            let only_jumps = self.props(inst).contains(Props::NO_FALLTHROUGH) && self.after.next(inst).is_none();
            self.is_new_block(block) && only_jumps
        } else if let Some((reg, slot)) = self.spill_access(inst) {
            self.after.slots[slot].size * 8 >= self.rules.register(reg).bits.into() && self.after.mems(inst).len() == 1
        } else {
            self.is_move(self.after, inst) || constant_key(self.after, inst, self.rules).is_some()
        };
        if is_valid { Ok(()) } else { Err(self.fault(inst, "was added, and is no copy, spill, reload or constant")) }
    }

    /// The register and slot of a spill or a reload.
    pub(super) fn spill_access(&self, inst: Inst) -> Option<(PhysReg, Slot)> {
        let operands = self.after.operands(inst);
        let slot = operands.iter().find_map(|operand| match *operand {
            Operand::Slot(slot) if self.is_new_slot(slot) => Some(slot),
            _ => None,
        })?;
        let direction = if self.after.result_count(inst) == 0 { Props::STORES } else { Props::LOADS };
        let reg = operands.iter().find_map(|operand| operand.reg().filter(|&reg| !self.rules.is_zero(reg)))?;
        self.props(inst).contains(direction).then_some((reg, slot))
    }
}

#[derive(Clone, Copy, Default)]
struct Role {
    early: bool,
    tied_to: Option<usize>,
}
