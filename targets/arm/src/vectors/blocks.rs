//! `memcpy` and `memset` a register at a time: in a row where they are short, or else in a loop with a lane mask.

use tinsel_ir::analysis::{Flow, flow};
use tinsel_ir::mir::{Align, Cursor, Entity, Extension, Function, Inst, MemOperand, Opcode, Position, Ty, Value};
use tinsel_ir::op::view;
use tinsel_ir::tables::{Props, RuleSet};
use tinsel_ir::{IntPred, Level, Result, op};
use tinsel_patterns::arm::op as arm;
use tinsel_pipeline::Pass;

use super::forms::ALL_LANES;
use super::is_native;
use super::lanes::{splat, to_word};
use super::masks::test;
use crate::registers::POINTER;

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
pub(crate) fn expand_blocks(pass: &mut Pass) -> Result<()> {
    let (function, rules) = (&mut *pass.function, pass.context.machine.rules);
    if function.attributes.no_implicit_float
        || pass.context.level != Level::Speed
        || function.find_by_opcode(0, is_block_operation).is_none()
    {
        return Ok(());
    }
    pass.flow.require(flow::Level::Dominators, function, rules);
    // From the last to the first, so that splitting a block moves each instruction once.
    for inst in with_unit_on(function, pass.flow, rules).into_iter().rev() {
        expand(function, inst, rules);
    }
    Ok(())
}

fn is_block_operation(opcode: Opcode) -> bool {
    matches!(opcode, op::G_MEMCPY | op::G_MEMSET | op::G_MEMCPY_INLINE | op::G_MEMSET_INLINE)
}

/// The block operations at which the vector unit is known to be on. Start-up code copies memory before it is.
fn with_unit_on(function: &Function, flow: &Flow, rules: &RuleSet) -> Vec<Inst> {
    let Flow { cfg, dominators, .. } = flow;
    let insts = || cfg.order().iter().flat_map(|&block| function.insts(block));
    let may_turn_on = |inst| {
        function.opcode(inst) == op::INLINEASM
            || rules.props(function.opcode(inst)).contains(Props::CALL)
            || function.mems(inst).iter().any(|mem| mem.volatile)
    };
    let is_on_throughout = !insts().any(may_turn_on) && insts().any(|inst| needs_unit(function, inst));
    let (mut is_on_after, mut found) = (vec![false; function.block_count()], Vec::new());
    for &block in cfg.order() {
        let mut is_on = is_on_throughout || dominators.parent(block).is_some_and(|above| is_on_after[above.index()]);
        for inst in function.insts(block) {
            is_on |= needs_unit(function, inst);
            found.extend((is_on && is_block_operation(function.opcode(inst))).then_some(inst));
        }
        is_on_after[block.index()] = is_on;
    }
    found
}

/// Whether an instruction computes on vectors or single floats. One switch turns on the unit for both.
fn needs_unit(function: &Function, inst: Inst) -> bool {
    let ty = function.results(inst).first().and_then(|result| result.value()).map(|result| function.ty(result));
    match function.opcode(inst) {
        op::G_FADD | op::G_FSUB | op::G_FMUL | op::G_FDIV | op::G_FMA | op::G_FMULADD if ty == Some(Ty::F32) => true,
        op::G_PARAMS | op::G_IMPLICIT_DEF | op::G_BUILD_VECTOR | op::G_PHI => false,
        _ => ty.is_some_and(is_native),
    }
}

fn expand(function: &mut Function, inst: Inst, rules: &RuleSet) {
    let (mems, is_fill) = (function.mems(inst).to_vec(), view::G_MEMSET.covers(function.opcode(inst)));
    let (addresses, byte, length) = match is_fill.then(|| function.view(inst, view::G_MEMSET)) {
        Some(fill) => (vec![fill.to], Some(fill.byte), fill.length),
        None => {
            let copy = function.view(inst, view::G_MEMCPY);
            (vec![copy.to, copy.from], None, copy.length)
        }
    };
    let known = function.constant(length).map(|length| i64::from(length as u32));
    let is_plain = mems.iter().all(MemOperand::is_plain) && addresses.iter().all(|&it| function.ty(it) == POINTER);
    if !is_plain || function.ty(length) != Ty::S32 || known.is_some_and(|length| length < STEP) {
        return;
    }
    let cursor = &mut Cursor::before(function, inst);
    let filling = byte.map(|byte| {
        let byte = to_word(cursor, byte, Extension::Any);
        splat(cursor, BYTES, byte)
    });
    let transfer = Transfer { addresses, mems, filling };
    match known.filter(|&length| length <= LONGEST_ROW) {
        Some(length) => transfer.in_a_row(cursor, length),
        None => transfer.in_a_loop(cursor, inst, length, rules),
    }
    function.remove(inst);
}
