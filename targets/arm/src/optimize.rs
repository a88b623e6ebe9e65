//! What the target-independent passes need to know about Thumb-2.

use tinsel_codegen::passes::{AccessRun, EqualityTest, OptimizerHooks, Planned, Transfer, Writeback};
use tinsel_codegen::regalloc::GroupOrder;
use tinsel_ir::Machine;
use tinsel_ir::mir::{Align, Function, Inst, Opcode, Operand, Ty};
use tinsel_ir::tables::PhysReg;
use tinsel_optimize::Addressing;
use tinsel_patterns::arm::{Cond, op, variant};

use crate::multiple;

pub(crate) struct Thumb2;

impl OptimizerHooks for Thumb2 {
    fn invert_branch(&self, function: &mut Function, branch: Inst) -> bool {
        let is_invertible = function.opcode(branch) == op::Bcc;
        if is_invertible {
            function.set_operand(branch, 0, Operand::Imm(function.imm(branch, 0) ^ 1));
        }
        is_invertible
    }

    fn equality_test(&self, function: &Function, branch: Inst) -> Option<EqualityTest> {
        let compare = function.prev(branch).filter(|&prev| function.opcode(prev) == op::CMPri)?;
        let condition = (function.opcode(branch) == op::Bcc).then(|| Cond::ALL[function.imm(branch, 0) as usize])?;
        let test = EqualityTest::new(function.operand(compare, 1), function.imm(compare, 2), condition == Cond::Eq);
        matches!(condition, Cond::Eq | Cond::Ne).then_some(test)
    }

    fn as_constant(&self, function: &Function, inst: Inst) -> Option<i64> {
        match function.opcode(inst) {
            op::MOVi | op::MOVW | op::MOVi32 => Some(function.imm(inst, 1)),
            op::MVNi => Some(!function.imm(inst, 1)),
            _ => None,
        }
    }

    fn as_addition(&self, function: &Function, inst: Inst) -> Option<(Operand, i64)> {
        match function.opcode(inst) {
            op::ADDri | op::ADDri12 => Some((function.operand(inst, 1), function.imm(inst, 2))),
            op::SUBri | op::SUBri12 => Some((function.operand(inst, 1), -function.imm(inst, 2))),
            _ => None,
        }
    }

    fn addition(&self, reg: PhysReg, number: i64) -> Option<Planned> {
        let opcode = if number < 0 { op::SUBri } else { op::ADDri };
        (number.abs() <= u8::MAX.into()).then(|| (opcode, vec![reg.into(), reg.into(), number.abs().into()]))
    }

    fn addressing(&self, _: &Machine, ty: Ty) -> Addressing {
        if ty.is_vector() {
            let mut addressing = Addressing::with_offsets(-127..=127);
            addressing.steps = -127..=127;
            return addressing;
        }
        let mut addressing = Addressing::with_offsets(if ty.is_float() { -1020..=1020 } else { -255..=4095 });
        if ty.is_float() {
            // As a VLDM or VSTM of one register.
            addressing.steps = ty.bytes().into()..=ty.bytes().into();
        } else {
            (addressing.steps, addressing.scales) = (-multiple::STEP_REACH..=multiple::STEP_REACH, 1 | 2 | 4 | 8);
        }
        addressing
    }

    fn writeback(&self, opcode: Opcode) -> Option<Writeback> {
        // An interleaved access has no offset, so nothing can come before it.
        let group = variant::past_group::of(opcode);
        Some(Writeback::new(variant::pre::of(opcode).or(group)?, variant::post::of(opcode).or(group)?))
    }

    #[inline]
    fn transfer(&self, opcode: Opcode) -> Option<Transfer> {
        match opcode {
            op::LDRi | op::STRi => Some(Transfer::new(Align::of(4), 4)),
            op::VLDRS | op::VSTRS | op::VLDRD | op::VSTRD => Some(Transfer::new(Align::of(4), 8)),
            _ => None,
        }
    }

    fn transfer_order(&self, opcode: Opcode, offset: i64, count: usize) -> Option<GroupOrder> {
        match opcode {
            op::LDRi | op::STRi => (offset == 0 && count > 2).then_some(GroupOrder::Ascending),
            _ => (offset == 0 && count > 1).then_some(GroupOrder::Consecutive),
        }
    }

    fn merge_accesses(&self, machine: &Machine, run: &AccessRun) -> Option<Vec<Planned>> {
        multiple::merge(machine, run)
    }
}
