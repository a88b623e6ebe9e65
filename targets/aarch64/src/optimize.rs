//! What the target-independent passes need to know about A64.

use tinsel_codegen::optimize::{AccessRun, Addressing, EqualityTest, OptimizerHooks, Planned, Transfer, Writeback};
use tinsel_patterns::aarch64::op;
use tinsel_selector::Machine;
use tinsel_selector::mir::{Align, Function, Inst, Opcode, Operand, Ty};

/// Each access with its pre-indexed and post-indexed forms.
const WRITEBACK_FORMS: [[Opcode; 3]; 15] = [
    [op::LDRBi, op::LDRB_pre, op::LDRB_post],
    [op::LDRHi, op::LDRH_pre, op::LDRH_post],
    [op::LDRWi, op::LDRW_pre, op::LDRW_post],
    [op::LDRXi, op::LDRX_pre, op::LDRX_post],
    [op::LDRSBi, op::LDRSB_pre, op::LDRSB_post],
    [op::LDRSHi, op::LDRSH_pre, op::LDRSH_post],
    [op::LDRSWi, op::LDRSW_pre, op::LDRSW_post],
    [op::LDRSi, op::LDRS_pre, op::LDRS_post],
    [op::LDRDi, op::LDRD_pre, op::LDRD_post],
    [op::STRBi, op::STRB_pre, op::STRB_post],
    [op::STRHi, op::STRH_pre, op::STRH_post],
    [op::STRWi, op::STRW_pre, op::STRW_post],
    [op::STRXi, op::STRX_pre, op::STRX_post],
    [op::STRSi, op::STRS_pre, op::STRS_post],
    [op::STRDi, op::STRD_pre, op::STRD_post],
];

/// Each access with the one that moves two registers.
const PAIRED_FORMS: [[Opcode; 2]; 8] = [
    [op::LDRWi, op::LDPW],
    [op::LDRXi, op::LDPX],
    [op::LDRDi, op::LDPD],
    [op::LDRQi, op::LDPQ],
    [op::STRWi, op::STPW],
    [op::STRXi, op::STPX],
    [op::STRDi, op::STPD],
    [op::STRQi, op::STPQ],
];

const OPPOSITE_BRANCHES: [[Opcode; 2]; 3] = [[op::CBZW, op::CBNZW], [op::CBZX, op::CBNZX], [op::TBZ, op::TBNZ]];

pub(crate) struct A64;

impl OptimizerHooks for A64 {
    fn invert_branch(&self, function: &mut Function, branch: Inst) -> bool {
        let opcode = function.opcode(branch);
        match OPPOSITE_BRANCHES.iter().find(|pair| pair.contains(&opcode)) {
            Some(&[first, second]) => function[branch].opcode = if opcode == first { second } else { first },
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
        let [_, before, after] = WRITEBACK_FORMS.into_iter().find(|forms| forms[0] == opcode)?;
        Some(Writeback::new(before, after))
    }

    fn transfer(&self, opcode: Opcode) -> Option<Transfer> {
        PAIRED_FORMS.iter().any(|forms| forms[0] == opcode).then(|| Transfer::new(Align::BYTE, 2))
    }

    fn merge_accesses(&self, machine: &Machine, run: &AccessRun) -> Option<Vec<Planned>> {
        let [_, paired] = PAIRED_FORMS.into_iter().find(|forms| forms[0] == run.opcode)?;
        let (&[first, second], None) = (run.registers, run.step) else { return None };
        let operands = [first.into(), second.into(), run.base.into(), run.offset.into()];
        machine.rules.fits(paired, 3, run.offset).then(|| vec![(paired, operands.to_vec())])
    }
}
