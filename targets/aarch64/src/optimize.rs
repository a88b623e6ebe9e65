//! What the target-independent passes need to know about A64.

use tinsel_codegen::passes::{AccessRun, EqualityTest, OptimizerHooks, Planned, Transfer, Writeback};
use tinsel_ir::Machine;
use tinsel_ir::mir::{Align, Function, Inst, Opcode, Operand, Ty};
use tinsel_optimize::Addressing;
use tinsel_patterns::aarch64::{op, variant};

pub(crate) struct A64;

impl OptimizerHooks for A64 {
    fn invert_branch(&self, function: &mut Function, branch: Inst) -> bool {
        let opcode = function.opcode(branch);
        match variant::opposite::of(opcode) {
            Some(opposite) => function[branch].opcode = opposite,
            None if opcode == op::Bcc => function.set_operand(branch, 0, Operand::Imm(function.imm(branch, 0) ^ 1)),
            None => return false,
        }
        true
    }

    fn equality_test(&self, function: &Function, branch: Inst) -> Option<EqualityTest> {
        // The other tests say nothing about the upper half of the register.
        let opcode = Some(function.opcode(branch)).filter(|&opcode| matches!(opcode, op::CBZX | op::CBNZX))?;
        Some(EqualityTest::new(function.operand(branch, 0), 0, opcode == op::CBZX))
    }

    fn as_constant(&self, function: &Function, inst: Inst) -> Option<i64> {
        let placed = || function.imm(inst, 1) << function.imm(inst, 2);
        match function.opcode(inst) {
            op::MOVZW | op::MOVZX => Some(placed()),
            op::MOVNW => Some(!placed() & 0xffff_ffff),
            op::MOVNX => Some(!placed()),
            _ => None,
        }
    }

    fn as_addition(&self, function: &Function, inst: Inst) -> Option<(Operand, i64)> {
        let sign = [(op::ADDXri, 1), (op::SUBXri, -1)].into_iter().find(|sign| sign.0 == function.opcode(inst))?.1;
        Some((function.operand(inst, 1), sign * function.imm(inst, 2)))
    }

    fn addressing(&self, _: &Machine, ty: Ty) -> Addressing {
        let mut addressing = Addressing::with_offsets(-256..=4095);
        (addressing.steps, addressing.scales) = (-256..=255, 1 | u64::from(ty.bytes()));
        addressing
    }

    fn writeback(&self, opcode: Opcode) -> Option<Writeback> {
        Some(Writeback::new(variant::pre::of(opcode)?, variant::post::of(opcode)?))
    }

    fn transfer(&self, opcode: Opcode) -> Option<Transfer> {
        variant::paired::of(opcode).map(|_| Transfer::new(Align::BYTE, 2))
    }

    fn merge_accesses(&self, machine: &Machine, run: &AccessRun) -> Option<Vec<Planned>> {
        let paired = variant::paired::of(run.opcode)?;
        let (&[first, second], None) = (run.registers, run.step) else { return None };
        let operands = [first.into(), second.into(), run.base.into(), run.offset.into()];
        machine.rules.fits(paired, 3, run.offset).then(|| vec![(paired, operands.to_vec())])
    }
}
