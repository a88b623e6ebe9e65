//! Returns and calls from secure to non-secure code, which must find no secret in any register.

use tinsel_ir::mir::{Cursor, Entity, Function, Inst, Opcode, Operand, Position};
use tinsel_ir::tables::{PhysReg, Props, UnitSet};
use tinsel_ir::{Context, Error, Machine, Result};
use tinsel_patterns::arm::{Cond, FloatContext, RULES, Special, StatusFlags, StatusLanes, feature, op, reg};
use tinsel_pipeline::Pass;
use tinsel_selector::lowering::{self, Assignment, Location};

use crate::frame::{LR, Stack, members};
use crate::registers::{core_list, units};

// Register lists, with a bit for each number.
const SCRATCH: u16 = 0x100f;
const SAVED: u16 = 0x0ff0;
const R4_AND_R5: u16 = 0x0030;
const PC: u16 = 1 << 15;
const SAVED_DOUBLES: i64 = 0xff00;

/// What `VLSTM` sets aside: s0 to s31, FPSCR and VPR.
const LAZY_BYTES: u32 = 136;
/// The saved doubles, and two words for the unit's status.
const EAGER_BYTES: u32 = 72;
/// The bit of CONTROL which says that the unit's registers belong to secure code.
const SFPA: i64 = 8;
/// FPSCR's flags for comparisons and saturation, and for exceptions.
const FLOAT_FLAGS: [i64; 2] = [0xf800_0000_u32 as i32 as i64, 0x9f];

/// Lowers a call, and leaves a mark in the place of one that goes to non-secure code.
pub(crate) fn lower_call(cursor: &mut Cursor, inst: Inst, context: &Context) -> Result<()> {
    let (function, machine) = (&*cursor.function, &context.machine);
    let signature = function.call(inst).map(|call| &function.call_sites[call.site].signature);
    let Some(signature) = signature.filter(|it| it.nonsecure) else { return lowering::lower(cursor, inst, context) };
    let assignments = [Some(Assignment::of_params(machine, signature)?), Assignment::of_results(machine, signature)?];
    let mut parts = assignments.iter().flatten().flat_map(Assignment::values).flat_map(|value| value.1);
    let has_floats = parts.any(|part| matches!(part.location, Location::Reg(reg) if core_list(units(reg)) == 0));
    let first_new = function.inst_count();
    lowering::lower(cursor, inst, context)?;

    let function = &mut *cursor.function;
    let Some(call) = function.find_by_opcode(first_new, |opcode| matches!(opcode, op::BL | op::BLX)) else {
        return Ok(());
    };
    let mut operands = function.operands(call).to_vec();
    if operands[0].value().is_none() {
        // Before the copies to the argument registers, among which nothing else may stand.
        let mut before = Cursor::before(function, Inst::new(first_new));
        operands[0] = before.compute(tinsel_ir::op::G_GLOBAL_VALUE, machine.abi().pointer, &operands[..1]).into();
    }
    function.rewrite(call, if has_floats { op::NonSecureFloatCall } else { op::NonSecureCall }, 0, &operands);
    Ok(())
}

/// The pass `clear-secrets`. It comes after all that would drop a write which nothing reads.
pub(crate) fn run(pass: &mut Pass) -> Result<()> {
    let (function, machine) = (&mut *pass.function, &pass.context.machine);
    let is_entry = function.signature.nonsecure && !function.attributes.naked;
    let (mut call_bytes, mut entry_bytes) = (0, 0);
    for inst in function.blocks().flat_map(|block| function.insts(block)).collect::<Vec<_>>() {
        match function.opcode(inst) {
            op::NonSecureCall | op::NonSecureFloatCall => call_bytes = call_bytes.max(call(function, inst, machine)),
            op::BXNS => {}
            opcode if is_entry && machine.rules.props(opcode).contains(Props::RETURN) => {
                leave(function, inst, machine)?
            }
            _ => {}
        }
    }
    if let Some(first) = function.entry().and_then(|entry| function.first_inst(entry))
        && is_entry
        && machine.has(feature::V8_1M)
        && function.opcode(first) != op::PushFloatContext
    {
        float_context(&mut Cursor::before(function, first), op::PushFloatContext, FloatContext::Fpcxtns);
        entry_bytes = 8;
    }
    function.attributes.stack_bytes = function.attributes.stack_bytes.map(|bytes| bytes + call_bytes + entry_bytes);
    Ok(())
}

/// Makes a return go to the non-secure state. The return address is no secret, and so fills the other registers.
fn leave(function: &mut Function, exit: Inst, machine: &Machine) -> Result<()> {
    let results = passed(function, exit);
    let cursor = &mut Cursor::before(function, exit);
    match (cursor.function.opcode(exit), cursor.function.operands(exit)) {
        (op::RET, _) => {}
        (op::POP_RET | op::tPOP_RET, &[Operand::Imm(list), ..]) => {
            Stack::of(machine).pop(cursor, list as u16 & !PC | LR)
        }
        _ => return Err(Error::new("an entry to secure code can only be left by a plain return")),
    }
    if machine.has(feature::V8_1M) {
        clear_floats(cursor, 16, results, reg::LR, machine);
        float_context(cursor, op::PopFloatContext, FloatContext::Fpcxtns);
    } else if machine.has(feature::FP32) {
        if_unit_is_secure(cursor, |cursor| {
            clear_floats(cursor, 16, results, reg::LR, machine);
            cursor.emit(op::ReadFPSCR, 1, &[reg::R12.into()]);
            clear_float_flags(cursor, reg::R12);
        });
    }
    clear_core(cursor, SCRATCH & !core_list(results), reg::LR, machine);
    function.rewrite(exit, op::BXNS, 0, &[reg::LR.into(), Operand::reads(results)]);
    Ok(())
}

/// Keeps the saved registers on the secure stack round a call, and gives the bytes that this takes.
fn call(function: &mut Function, inst: Inst, machine: &Machine) -> u32 {
    let (arguments, mut operands) = (passed(function, inst), function.operands(inst).to_vec());
    // The hardware would put the unit's old contents back over a result.
    let is_lazy = function.opcode(inst) == op::NonSecureCall;
    let has_context = machine.has(feature::V8_1M);
    let cursor = &mut Cursor::before(function, inst);
    let (stack, may_have_unit) = (Stack::of(machine), machine.has(feature::THUMB2));
    save_and_aim(cursor, operands[0], stack);
    if !may_have_unit {
    } else if is_lazy {
        stack.shift(cursor, -i64::from(LAZY_BYTES), None);
        cursor.emit(op::VLSTM, 0, &[reg::SP.into()]);
    } else {
        cursor.emit(op::VPUSH, 0, &[SAVED_DOUBLES.into()]);
        clear_floats(cursor, 32, arguments, reg::R4, machine);
        if has_context {
            float_context(cursor, op::PushFloatContext, FloatContext::Fpcxts);
        } else {
            cursor.emit(op::ReadFPSCR, 1, &[reg::R5.into()]);
            stack.push(cursor, R4_AND_R5);
            clear_float_flags(cursor, reg::R5);
        }
    }
    clear_core(cursor, (SCRATCH | SAVED) & !core_list(arguments | units(reg::R4)), reg::R4, machine);
    operands[0] = reg::R4.into();
    cursor.function.rewrite(inst, op::BLXNS, 0, &operands);

    cursor.position = Position::after(cursor.function, inst);
    if !may_have_unit {
    } else if is_lazy {
        // Some cores lose state if an exception stops a `VLLDM` that has the lazy saving still to do (CVE-2021-35465).
        if has_context {
            cursor.emit(op::ClearPredicate, 0, &[]);
        } else {
            if_unit_is_secure(cursor, |cursor| _ = cursor.emit(op::TouchFloats, 0, &[]));
        }
        cursor.emit(op::VLLDM, 0, &[reg::SP.into()]);
        stack.shift(cursor, LAZY_BYTES.into(), None);
    } else {
        if has_context {
            float_context(cursor, op::PopFloatContext, FloatContext::Fpcxts);
        } else {
            stack.pop(cursor, R4_AND_R5);
            cursor.emit(op::WriteFPSCR, 0, &[reg::R5.into()]);
        }
        cursor.emit(op::VPOP, 0, &[SAVED_DOUBLES.into()]);
    }
    stack.pop(cursor, SAVED);
    // `BLXNS` itself pushes two words.
    4 * SAVED.count_ones() + 8 + u32::from(may_have_unit) * if is_lazy { LAZY_BYTES } else { EAGER_BYTES }
}

/// Pushes the saved registers, and puts the callee's address in r4. An even one asks for the other state.
fn save_and_aim(cursor: &mut Cursor, callee: Operand, stack: Stack) {
    let (r4, r12) = (Operand::Reg(reg::R4), Operand::Reg(reg::R12));
    if stack == Stack::Thumb2 {
        stack.push(cursor, SAVED);
        cursor.emit(op::BICri, 1, &[r4, callee, 1.into()]);
        return;
    }
    cursor.emit(op::MOVr, 1, &[r12, callee]);
    stack.push(cursor, SAVED);
    cursor.emit(op::MOVr, 1, &[r4, r12]);
    for shift in [op::tLSRSri, op::tLSLSri] {
        cursor.emit(shift, 2, &[r4, reg::CPSR.into(), r4, 1.into()]);
    }
}

/// The registers with the arguments of a call, or the results of a return.
fn passed(function: &Function, inst: Inst) -> UnitSet {
    let named = function.operands(inst).iter().filter_map(|operand| match operand {
        Operand::Reads(read) => Some(read.unpack()),
        _ => None,
    });
    named.fold(UnitSet::EMPTY, |all, more| all | more)
}

fn float_context(cursor: &mut Cursor, opcode: Opcode, context: FloatContext) {
    cursor.emit(opcode, 0, &[(context as i64).into()]);
}

fn clear_core(cursor: &mut Cursor, list: u16, filler: PhysReg, machine: &Machine) {
    for reg in members(list) {
        cursor.emit(op::MOVr, 1, &[reg.into(), filler.into()]);
    }
    let (opcode, flags) = match machine.has(feature::DSP) {
        true => (op::MSR_StatusLanes, StatusLanes::ApsrNzcvqg as i64),
        false => (op::MSR_StatusFlags, StatusFlags::ApsrNzcvq as i64),
    };
    cursor.emit(opcode, 1, &[reg::CPSR.into(), flags.into(), filler.into()]);
}

/// Clears the first `count` single registers but for those that are `kept`, and VPR if there is one.
fn clear_floats(cursor: &mut Cursor, count: u32, kept: UnitSet, filler: PhysReg, machine: &Machine) {
    let numbers: Vec<u32> = (0..count).filter(|&number| !kept.overlaps(units(reg::S0.nth(number)))).collect();
    let has_runs = machine.has(feature::V8_1M);
    let mut has_predicate = has_runs;
    for run in numbers.chunk_by(|a, b| a + 1 == *b && (has_runs || a / 2 == b / 2)) {
        match *run {
            [first, .., last] if has_runs => {
                has_predicate = false;
                cursor.emit(op::VSCCLRM, 0, &[i64::from(first).into(), i64::from(last).into()])
            }
            [low, _] => cursor.emit(op::VMOVDRR, 1, &[reg::D0.nth(low / 2).into(), filler.into(), filler.into()]),
            _ => cursor.emit(op::VMOVSR, 1, &[reg::S0.nth(run[0]).into(), filler.into()]),
        };
    }
    if has_predicate {
        cursor.emit(op::ClearPredicate, 0, &[]);
    }
}

/// Gives FPSCR the modes in `status`, and no flags.
fn clear_float_flags(cursor: &mut Cursor, status: PhysReg) {
    for flags in FLOAT_FLAGS {
        cursor.emit(op::BICri, 1, &[status.into(), status.into(), flags.into()]);
    }
    cursor.emit(op::WriteFPSCR, 0, &[status.into()]);
}

/// Adds code that is skipped unless secure code has used the floating-point unit, which may be off. It changes r12.
fn if_unit_is_secure(cursor: &mut Cursor, add: impl FnOnce(&mut Cursor)) {
    cursor.emit(op::MRS_Special, 1, &[reg::R12.into(), (Special::Control as i64).into()]);
    let test = cursor.emit(op::TSTri, 1, &[reg::CPSR.into(), reg::R12.into(), SFPA.into()]);
    let head = cursor.function.block_of(test).expect("it was just added");
    let rest = cursor.function.split_block_after(test, &RULES);
    let guarded = cursor.function.new_block_after(head);
    cursor.position = Position::End(head);
    cursor.emit(op::Bcc, 0, &[(Cond::Eq as i64).into(), reg::CPSR.into(), rest.into()]);
    cursor.emit(op::B, 0, &[guarded.into()]);
    cursor.position = Position::End(guarded);
    add(cursor);
    cursor.emit(op::B, 0, &[rest.into()]);
    cursor.position = Position::after_phis(cursor.function, rest);
}
