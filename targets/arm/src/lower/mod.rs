//! What the `custom` clauses of the rules stand for.

mod addresses;
mod atomics;
mod inline_asm;

use tinsel_codegen::lowering::{self, lower_call, lower_inline_asm, lower_params, lower_return};
use tinsel_patterns::arm::{feature, op as arm, reg};
use tinsel_selector::mir::{
    Access, Align, Cursor, Function, Inst, MemOperand, Position, SlotData, SlotKind, Ty, Value,
};
use tinsel_selector::{Context, Error, Level, Lowering, Machine, Result, op};

use self::inline_asm::Constraints;
pub(crate) use self::inline_asm::print_asm_operand;
use crate::aapcs::{Aapcs, POINTER, STACK_ALIGN};
use crate::registers::FRAME_POINTER;

const WORD: Align = Align::of(4);

/// Readies a function for legalization.
pub(crate) fn prepare(function: &mut Function, machine: &Machine) -> Result<()> {
    function.attributes.no_jump_tables |= machine.has(feature::EXECUTE_ONLY);
    function.attributes.frame_pointer &= !function.attributes.naked;
    lowering::prepare(function, &Aapcs(*machine))
}

pub(crate) struct ArmLowering;

impl Lowering for ArmLowering {
    fn pointer_type(&self) -> Ty {
        POINTER
    }

    fn lower(&mut self, cursor: &mut Cursor, inst: Inst, context: &Context) -> Result<()> {
        let (aapcs, optimize) = (Aapcs(context.machine), context.level != Level::None);
        let operand = |cursor: &Cursor, index| cursor.function.value(inst, index);
        let result = match cursor.function.opcode(inst) {
            op::G_PARAMS => return lower_params(cursor.function, inst, &aapcs, optimize),
            op::G_CALL => return lower_call(cursor.function, inst, &aapcs, optimize),
            op::G_RETURN => return lower_return(cursor.function, inst, &aapcs),
            op::INLINEASM => return lower_inline_asm(cursor.function, inst, &Constraints(context.machine)),
            op::G_GLOBAL_VALUE => match addresses::lower(cursor, inst, context) {
                None => return Ok(()),
                address => address,
            },
            op::G_THREAD_POINTER => Some(addresses::thread_pointer(cursor, &context.machine)),
            op::G_DYN_STACKALLOC => {
                let address = lowering::allocate_on_stack(cursor, inst, STACK_ALIGN);
                cursor.emit(arm::Allocate, 0, &[address.into()]);
                Some(address)
            }
            op::G_FRAME_ADDRESS => {
                cursor.function.attributes.frame_pointer = true;
                Some(cursor.compute(op::COPY, POINTER, &[FRAME_POINTER.into()]))
            }
            op::G_RETURN_ADDRESS => Some(return_address(cursor.function)),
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
            opcode => {
                let name = context.machine.rules.inst(opcode).name;
                return Err(Error::new(format!("a rule calls {name} `custom`, but the ARM target has no code for it")));
            }
        };
        replace(cursor, inst, result);
        Ok(())
    }
}

/// Removes an instruction, and gives the uses of its result another value.
fn replace(cursor: &mut Cursor, inst: Inst, result: Option<Value>) {
    if let Some(new) = result {
        let new = cursor.reinterpret(cursor.ty(cursor.function.value(inst, 0)), new);
        cursor.function.replace_value(cursor.function.value(inst, 0), new);
    }
    cursor.function.remove(inst);
}

/// The link register, before anything can change it.
fn return_address(function: &mut Function) -> Value {
    let entry = function.entry().expect("the function has a body");
    Cursor::new(function, Position::after_phis(function, entry)).compute(op::COPY, POINTER, &[reg::LR.into()])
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
