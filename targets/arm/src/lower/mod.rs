//! What the `custom` clauses of the rules stand for.

mod addresses;
mod atomics;

use tinsel_ir::mir::{Align, Cursor, Function, Inst, MemOperand, Operand, Ty, Value};
use tinsel_ir::tables::{RegisterRole, UnitSet};
use tinsel_ir::{Context, Machine, Result, op};
use tinsel_patterns::arm::{feature, op as arm, reg};
use tinsel_selector::lowering::{self, replace};

use crate::far_jumps;

const WORD: Align = Align::of(4);

pub(crate) fn lower(cursor: &mut Cursor, inst: Inst, context: &Context) -> Result<()> {
    let machine = &context.machine;
    // In Thumb-1 a jump cannot name its callee, and takes more instructions than a call and a return.
    if let Some(site) = cursor.function.call(inst).map(|call| call.site).filter(|_| machine.has(feature::THUMB1)) {
        cursor.function.call_sites[site].may_tail_call = false;
    }
    let result = match cursor.function.opcode(inst) {
        op::G_GLOBAL_VALUE => match addresses::lower(cursor, inst, context) {
            None => return Ok(()),
            address => address,
        },
        op::G_CALL if machine.has(feature::CMSE) => return crate::security::lower_call(cursor, inst, context),
        op::G_RETURN_ADDRESS if machine.has(feature::THUMB1) => Some(far_jumps::return_address(cursor.function)),
        op::G_BUILD_VECTOR => return Ok(()),
        op::G_EXTRACT_VECTOR_ELT => Some(crate::vectors::extract(cursor, inst)),
        op::G_THREAD_POINTER => Some(addresses::ask_for_thread_pointer(cursor)),
        arm::G_SPONENTRY => Some(lowering::stack_on_entry(cursor, machine)),
        arm::G_EH_UNWIND_INIT => {
            let changed = all_but_frame(cursor.function, machine) & machine.abi().saved;
            cursor.emit(arm::CompilerBarrier, 0, &[Operand::Writes(changed.into())]);
            None
        }
        arm::G_EH_SJLJ_SETJMP => Some(set_jump(cursor, cursor.function.unary(inst).x, machine)),
        _ if cursor.function.mems(inst).first().is_some_and(MemOperand::is_atomic) => {
            return atomics::lower(cursor, inst, machine);
        }
        _ => return lowering::lower(cursor, inst, context),
    };
    replace(cursor, inst, result);
    Ok(())
}

/// Gives the function a frame pointer, and returns the registers that the CPU has and that are then not set aside.
fn all_but_frame(function: &mut Function, machine: &Machine) -> UnitSet {
    function.attributes.frame_pointer = true;
    let taken = machine.absent() | machine.units(RegisterRole::Reserved) | machine.frame_registers(function);
    (machine.call_clobbered() | machine.abi().saved).without(taken)
}

/// A long jump brings back only the registers of the frame.
fn set_jump(cursor: &mut Cursor, buffer: Value, machine: &Machine) -> Value {
    let changed = Operand::Writes(all_but_frame(cursor.function, machine).into());
    cursor.copy(reg::R0, buffer);
    cursor.emit(arm::SetJump, 1, &[reg::R0.into(), reg::R0.into(), changed]);
    cursor.compute(op::COPY, Ty::S32, &[reg::R0.into()])
}
