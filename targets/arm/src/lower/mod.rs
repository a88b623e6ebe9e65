//! What the `custom` clauses of the rules stand for.

mod addresses;
mod atomics;
mod inline_asm;

use tinsel_ir::mir::{Access, Align, Cursor, Function, Inst, MemOperand, Operand, SlotData, SlotKind, Ty, Value};
use tinsel_ir::tables::UnitSet;
use tinsel_ir::{Context, Machine, Result, op};
use tinsel_patterns::arm::{feature, op as arm, reg};
use tinsel_selector::Lowering;
use tinsel_selector::lowering::{self, FrameLowering, lower_inline_asm, replace};

use self::inline_asm::Constraints;
pub(crate) use self::inline_asm::print_asm_operand;
use crate::aapcs::{Aapcs, STACK_ALIGN};
use crate::registers::{CALL_CLOBBERED, CALLEE_SAVED, FLOAT, FRAME_POINTER, POINTER, reserved};

const WORD: Align = Align::of(4);
const FRAME: FrameLowering = FrameLowering::new(FRAME_POINTER, reg::LR, arm::Allocate);

/// Readies a function for legalization.
pub(crate) fn prepare(function: &mut Function, machine: &Machine) -> Result<()> {
    function.attributes.no_jump_tables |= machine.has(feature::EXECUTE_ONLY);
    lowering::prepare(function, &Aapcs(*machine))
}

pub(crate) struct ArmLowering;

impl Lowering for ArmLowering {
    fn pointer_type(&self) -> Ty {
        POINTER
    }

    fn lower(&mut self, cursor: &mut Cursor, inst: Inst, context: &Context) -> Result<()> {
        let aapcs = Aapcs(context.machine);
        let operand = |cursor: &Cursor, index| cursor.function.value(inst, index);
        let result = match cursor.function.opcode(inst) {
            op::INLINEASM => return lower_inline_asm(cursor.function, inst, &Constraints(context.machine)),
            op::G_GLOBAL_VALUE => match addresses::lower(cursor, inst, context) {
                None => return Ok(()),
                address => address,
            },
            op::G_BUILD_VECTOR => return Ok(()),
            op::G_EXTRACT_VECTOR_ELT => Some(crate::vectors::extract(cursor, inst)),
            op::G_THREAD_POINTER => Some(addresses::ask_for_thread_pointer(cursor)),
            arm::G_SPONENTRY => Some(FrameLowering::stack_on_entry(cursor, POINTER)),
            arm::G_EH_UNWIND_INIT => {
                let changed = all_but_frame(cursor.function, &context.machine) & CALLEE_SAVED;
                cursor.emit(arm::CompilerBarrier, 0, &[Operand::writes(changed)]);
                None
            }
            arm::G_EH_SJLJ_SETJMP => Some(set_jump(cursor, operand(cursor, 1), &context.machine)),
            op::G_VASTART => {
                let offset = aapcs.first_unnamed(&cursor.function.signature)?;
                let slot = cursor.function.slots.push(SlotData::new(SlotKind::Incoming(offset), 4, WORD));
                let first = cursor.slot_address(POINTER, slot);
                store_pointer(cursor, first, operand(cursor, 0));
                None
            }
            op::G_VACOPY => {
                let next = load_pointer(cursor, operand(cursor, 1));
                store_pointer(cursor, next, operand(cursor, 0));
                None
            }
            op::G_VAARG => Some(next_argument(cursor, cursor.ty(operand(cursor, 0)), operand(cursor, 1))),
            _ if cursor.function.mems(inst).first().is_some_and(MemOperand::is_atomic) => {
                return atomics::lower(cursor, inst, &context.machine);
            }
            _ => return FRAME.lower(cursor, inst, &aapcs, context),
        };
        replace(cursor, inst, result);
        Ok(())
    }
}

/// Gives the function a frame pointer, and returns the registers that the CPU has and that are then not set aside.
fn all_but_frame(function: &mut Function, machine: &Machine) -> UnitSet {
    function.attributes.frame_pointer = true;
    (CALL_CLOBBERED | CALLEE_SAVED).without(absent(machine) | reserved(function, machine))
}

/// The registers of a floating-point unit that is not there.
fn absent(machine: &Machine) -> UnitSet {
    if machine.has(feature::FP32) { UnitSet::EMPTY } else { FLOAT }
}

/// A long jump brings back only the registers of the frame.
fn set_jump(cursor: &mut Cursor, buffer: Value, machine: &Machine) -> Value {
    let changed = Operand::writes(all_but_frame(cursor.function, machine));
    cursor.copy(reg::R0, buffer);
    cursor.emit(arm::SetJump, 1, &[reg::R0.into(), reg::R0.into(), changed]);
    cursor.compute(op::COPY, Ty::S32, &[reg::R0.into()])
}

fn load_pointer(cursor: &mut Cursor, address: Value) -> Value {
    cursor.load(op::G_LOAD, POINTER, address, MemOperand::new(Access::Load, 4, WORD))
}

fn store_pointer(cursor: &mut Cursor, pointer: Value, address: Value) {
    cursor.store(pointer, address, MemOperand::new(Access::Store, 4, WORD));
}

/// A `va_list` is one pointer, to the next argument.
fn next_argument(cursor: &mut Cursor, ty: Ty, list: Value) -> Value {
    let (mut next, mut align) = (load_pointer(cursor, list), WORD);
    if ty.bits() > 32 {
        let beyond = cursor.offset(next, 7);
        let beyond = cursor.reinterpret(Ty::S32, beyond);
        let rounded = cursor.binary_imm(op::G_AND, beyond, -8);
        (next, align) = (cursor.reinterpret(POINTER, rounded), STACK_ALIGN);
    }
    let after = cursor.offset(next, ty.bytes().next_multiple_of(4).into());
    store_pointer(cursor, after, list);
    cursor.load(op::G_LOAD, ty, next, MemOperand::new(Access::Load, ty.bytes(), align))
}
