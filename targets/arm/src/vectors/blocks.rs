//! `memcpy` and `memset` a register at a time: in a row where they are short, or else in a loop with a lane mask.

use tinsel_codegen::Pass;
use tinsel_patterns::arm::op as arm;
use tinsel_selector::mir::{Align, Cursor, Entity, Extension, Function, Inst, MemOperand, Position, Ty, Value};
use tinsel_selector::tables::RuleSet;
use tinsel_selector::{IntPred, Level, op};

use super::forms::ALL_LANES;
use super::lanes::{splat, to_word};
use super::masks::test;
use crate::aapcs::POINTER;

const BYTES: Ty = Ty::vector(16, Ty::S8);
const STEP: i64 = 16;
/// Beyond so many bytes a loop is shorter, and hardly slower.
const LONGEST_ROW: i64 = 4 * STEP;

/// What is to be done, with the destination first.
struct Transfer {
    addresses: Vec<Value>,
    mems: Vec<MemOperand>,
    /// What a `memset` stores.
    filling: Option<Value>,
}

impl Transfer {
    /// Moves one register's bytes between `addresses`, given where in the block those are if that is known.
    fn step(&self, cursor: &mut Cursor, addresses: &[Value], offset: Option<i64>, mask: Value) {
        let mem = |side: usize| {
            let mut mem = self.mems[side].piece(offset.unwrap_or(STEP), STEP as u32);
            (mem.offset, mem.align) = (offset.and(mem.offset), mem.align.min(Align::of(STEP as u64)));
            mem
        };
        let bytes = self.filling.unwrap_or_else(|| {
            let loaded = cursor.function.new_value(BYTES);
            cursor.emit_access(arm::G_ARM_VLDRB, 1, &[loaded.into(), addresses[1].into(), mask.into()], mem(1));
            loaded
        });
        cursor.emit_access(arm::G_ARM_VSTRB, 0, &[bytes.into(), addresses[0].into(), mask.into()], mem(0));
    }

    /// An odd end goes over some bytes again.
    fn in_a_row(&self, cursor: &mut Cursor, length: i64) {
        for offset in (0..length).step_by(STEP as usize).map(|offset| offset.min(length - STEP)) {
            let addresses: Vec<_> = self.addresses.iter().map(|&start| cursor.offset(start, offset)).collect();
            let all = cursor.constant(Ty::S32, ALL_LANES);
            self.step(cursor, &addresses, Some(offset), all);
        }
    }

    fn in_a_loop(&self, cursor: &mut Cursor, inst: Inst, length: Value, rules: &RuleSet) {
        let before = cursor.function.block_of(inst).expect("the instruction is in a block");
        let after = cursor.function.split_block_after(inst, rules);
        let body = cursor.function.new_block_after(before);
        cursor.position = Position::End(before);
        if cursor.function.constant(length).is_some() {
            cursor.jump(body);
        } else {
            let is_empty = cursor.compare_imm(IntPred::Eq, length, 0);
            cursor.branch(is_empty, after, body);
        }
        cursor.position = Position::End(body);
        let starts = [&[length], &self.addresses[..]].concat();
        let carried: Vec<_> = starts.iter().map(|&start| cursor.compute(op::G_PHI, cursor.ty(start), &[])).collect();
        let mask = test(cursor, arm::G_ARM_VCTP, &[0.into(), carried[0].into()]);
        self.step(cursor, &carried[1..], None, mask);
        let mut next: Vec<_> = carried[1..].iter().map(|&address| cursor.offset(address, STEP)).collect();
        next.insert(0, cursor.binary_imm(op::G_ADD, carried[0], -STEP));
        let again = cursor.compute(arm::G_ARM_GOES_ON, Ty::S1, &[next[0].into(), STEP.into()]);
        cursor.branch(again, body, after);
        for ((carried, start), next) in carried.into_iter().zip(starts).zip(next) {
            let phi = cursor.function.def(carried).expect("a phi defines it");
            cursor.function.set_phi_inputs(phi, [(start, before), (next, body)]);
        }
    }
}

/// A call is shorter, so this is only for speed.
pub(crate) fn expand_blocks(pass: &mut Pass) {
    if pass.function.attributes.no_implicit_float || pass.context.level != Level::Speed {
        return;
    }
    // From the last to the first, so that splitting a block moves each instruction once.
    for inst in (0..pass.function.inst_count()).rev().map(Inst::new) {
        if matches!(pass.function.opcode(inst), op::G_MEMCPY | op::G_MEMSET) && pass.function.block_of(inst).is_some() {
            expand(pass.function, inst, pass.context.machine.rules);
        }
    }
}

fn expand(function: &mut Function, inst: Inst, rules: &RuleSet) {
    let (mems, length) = (function.mems(inst).to_vec(), function.value(inst, 2));
    let addresses: Vec<_> = (0..mems.len()).map(|side| function.value(inst, side)).collect();
    let known = function.constant(length).map(|length| i64::from(length as u32));
    let is_plain = mems.iter().all(MemOperand::is_plain) && addresses.iter().all(|&it| function.ty(it) == POINTER);
    if !is_plain || function.ty(length) != Ty::S32 || known.is_some_and(|length| length < STEP) {
        return;
    }
    let cursor = &mut Cursor::before(function, inst);
    let filling = (mems.len() == 1).then(|| {
        let byte = to_word(cursor, cursor.function.value(inst, 1), Extension::Any);
        splat(cursor, BYTES, byte)
    });
    let transfer = Transfer { addresses, mems, filling };
    match known.filter(|&length| length <= LONGEST_ROW) {
        Some(length) => transfer.in_a_row(cursor, length),
        None => transfer.in_a_loop(cursor, inst, length, rules),
    }
    function.remove(inst);
}
