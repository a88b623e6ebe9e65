//! `long double`: puts the inputs of an operation where its instruction finds them, and fetches the result.

use tinsel_ir::insts::input_values;
use tinsel_ir::mir::{
    Access, Align, Cursor, Entity, Function, Inst, MemOperand, Opcode, Operand, Signature, Slot, SlotData, SlotKind,
    Ty, Value,
};
use tinsel_ir::op::view;
use tinsel_ir::verify::access_span;
use tinsel_ir::{IntPred, op};
use tinsel_patterns::x86_64::{RULES, op as x86, reg};

use crate::POINTER;

/// The room for each input.
const STEP: u32 = 16;
/// The status word's flags for operands that are equal, greater, less and unordered, as the bits of a `FloatPred` go.
const ORDERS: [i64; 4] = [0x4000, 0, 0x100, 0x4500];

/// The memory of one operation.
struct Scratch(Slot);

impl Scratch {
    fn holding(cursor: &mut Cursor, values: &[Value]) -> Scratch {
        let data = SlotData::new(SlotKind::Local, STEP * values.len().max(1) as u32, Align::of(8));
        let scratch = Scratch(cursor.function.slots.push(data));
        for (&value, offset) in values.iter().zip((0..).step_by(STEP as usize)) {
            let start = cursor.slot_address(POINTER, scratch.0);
            let (address, whole) = (cursor.offset(start, offset), scratch.access(cursor, Access::Store));
            cursor.store(value, address, whole.piece(offset, cursor.ty(value).bytes()));
        }
        scratch
    }

    fn access(&self, cursor: &Cursor, access: Access) -> MemOperand {
        let data = &cursor.function.slots[self.0];
        MemOperand::of_slot(access, self.0, data.size, data.align)
    }

    fn run(&self, cursor: &mut Cursor, opcode: Opcode, results: &[Operand], access: Access) {
        let (start, mem) = (cursor.slot_address(POINTER, self.0), self.access(cursor, access));
        let inst = cursor.emit(opcode, results.len(), &[results, &[start.into()]].concat());
        let bytes = access_span(cursor.function, inst, &RULES).unwrap_or(mem.size);
        cursor.function.set_mems(inst, &[mem.piece(0, bytes)]);
    }

    fn result(&self, cursor: &mut Cursor, ty: Ty) -> Value {
        let (start, whole) = (cursor.slot_address(POINTER, self.0), self.access(cursor, Access::Load));
        cursor.load(op::G_LOAD, ty, start, whole.piece(0, ty.bytes()))
    }
}

/// The result of an instruction, if it is one that the x87 does.
pub(crate) fn compute(cursor: &mut Cursor, inst: Inst) -> Option<Value> {
    let types =
        |index| cursor.function.operands(inst).get(index).and_then(|it: &Operand| it.value()).map(|it| cursor.ty(it));
    let opcode = match (cursor.function.opcode(inst), types(0)?, types(1)) {
        (op::G_FADD, ..) => x86::X87Add,
        (op::G_FSUB, ..) => x86::X87Subtract,
        (op::G_FMUL, ..) => x86::X87Multiply,
        (op::G_FDIV, ..) => x86::X87Divide,
        (op::G_FCMP, ..) => x86::X87Compare,
        (op::G_SITOFP, ..) => x86::X87FromInteger,
        (op::G_FPEXT, _, Some(Ty::F32)) => x86::X87FromSingle,
        (op::G_FPEXT, ..) => x86::X87FromDouble,
        (op::G_FPTRUNC, Ty::F32, _) => x86::X87ToSingle,
        (op::G_FPTRUNC, ..) => x86::X87ToDouble,
        _ => return None,
    };
    let inputs: Vec<_> = input_values(cursor.function, inst).collect();
    let scratch = Scratch::holding(cursor, &inputs);
    if let Some(compare) = cursor.function.view_if(inst, view::G_FCMP) {
        return Some(holds(cursor, &scratch, compare.p as usize));
    }
    scratch.run(cursor, opcode, &[], Access::LoadStore);
    Some(scratch.result(cursor, cursor.ty(cursor.function.result(inst))))
}

fn holds(cursor: &mut Cursor, scratch: &Scratch, predicate: usize) -> Value {
    scratch.run(cursor, x86::X87Compare, &[reg::RAX.into()], Access::Load);
    let status = cursor.compute(op::COPY, Ty::S32, &[reg::RAX.into()]);
    let (order, never) = (cursor.binary_imm(op::G_AND, status, ORDERS[3]), cursor.constant(Ty::S1, 0));
    let allowed = ORDERS.into_iter().enumerate().filter(|(bit, _)| predicate >> bit & 1 != 0);
    allowed.fold(never, |any, (_, flags)| {
        let is_so = cursor.compare_imm(IntPred::Eq, order, flags);
        cursor.binary(op::G_OR, any, is_so)
    })
}

pub(crate) fn returns_on_stack(signature: &Signature) -> bool {
    signature.results.iter().any(|result| result.ty == Ty::F80)
}

/// Turns the copies to and from the x87's stack, among the instructions from `first` on, into pushes and pops.
pub(crate) fn move_results(function: &mut Function, first: usize) {
    for inst in (first..function.inst_count()).map(Inst::new) {
        let Some(copy) = function.view_if(inst, view::COPY) else { continue };
        let cursor = &mut Cursor::before(function, inst);
        match (copy.d, copy.x) {
            (Operand::Reg(to @ (reg::ST0 | reg::ST1)), Operand::Value(value)) => {
                let push = if to == reg::ST0 { x86::X87Push } else { x86::X87PushBelow };
                Scratch::holding(cursor, &[value]).run(cursor, push, &[], Access::Load);
                cursor.function.remove(inst);
            }
            (_, Operand::Reg(reg::ST0 | reg::ST1)) => {
                let scratch = Scratch::holding(cursor, &[]);
                scratch.run(cursor, x86::X87Pop, &[], Access::Store);
                let value = scratch.result(cursor, Ty::F80);
                cursor.replace(inst, value);
            }
            _ => {}
        }
    }
}
