//! `va_list`: three pointers, to the stack arguments and to the ends of two save areas, and an offset back into each.

use tinsel_ir::mir::{
    Access, Align, Cursor, Function, Inst, MemOperand, Opcode, Position, Slot, SlotData, SlotKind, Ty, Value,
};
use tinsel_ir::op::view;
use tinsel_ir::tables::PhysReg;
use tinsel_ir::{Error, IntPred, Machine, Result, op};
use tinsel_patterns::aarch64::op as a64;
use tinsel_selector::lowering::{Assignment, VaList};

use crate::POINTER;

const LIST_BYTES: i64 = 32;
const STACK_FIELD: i64 = 0;

/// The unnamed arguments of one kind of register.
struct Area {
    /// Its line of the `abi`.
    file: usize,
    store: Opcode,
    bytes: u32,
    top_field: i64,
    offset_field: i64,
}

const GENERAL: Area = Area { file: 1, store: a64::STRXi, bytes: 8, top_field: 8, offset_field: 24 };
const VECTOR: Area = Area { file: 0, store: a64::STRQi, bytes: 16, top_field: 16, offset_field: 28 };

/// The result, if any, of a `G_VASTART`, `G_VACOPY` or `G_VAARG`.
pub(crate) fn lower(cursor: &mut Cursor, inst: Inst, machine: &Machine) -> Result<Option<Value>> {
    if let Some(argument) = cursor.function.view_if(inst, view::G_VAARG) {
        return next(cursor, VaList(argument.list), cursor.ty(argument.d)).map(Some);
    }
    match cursor.function.view_if(inst, view::G_VACOPY) {
        Some(lists) => VaList(lists.to).copy_from(cursor, VaList(lists.from), LIST_BYTES),
        None => start(cursor, VaList(cursor.function.view(inst, view::G_VASTART).list), machine)?,
    }
    Ok(None)
}

fn start(cursor: &mut Cursor, list: VaList, machine: &Machine) -> Result<()> {
    let named = Assignment::of_params(machine, &cursor.function.signature)?;
    list.set_to_unnamed(cursor, STACK_FIELD, &named);
    for area in [GENERAL, VECTOR] {
        let left = &machine.abi().files[area.file].registers[named.registers_taken(area.file)..];
        let (slot, bytes) = area.save(cursor.function, left);
        let start = cursor.slot_address(POINTER, slot);
        let (top, offset) = (cursor.offset(start, bytes), cursor.constant(Ty::S32, -bytes));
        list.set(cursor, area.top_field, top);
        list.set(cursor, area.offset_field, offset);
    }
    Ok(())
}

impl Area {
    /// Stores the registers that named arguments have not taken, before anything can change them.
    fn save(&self, function: &mut Function, left: &[PhysReg]) -> (Slot, i64) {
        let (bytes, align) = (left.len() as u32 * self.bytes, Align::of(self.bytes.into()));
        let slot = function.slots.push(SlotData::new(SlotKind::Local, bytes, align));
        let entry = function.entry().expect("the function has a body");
        let mut cursor = Cursor::new(function, Position::after_phis(function, entry));
        for (&reg, offset) in left.iter().zip((0..).step_by(self.bytes as usize)) {
            let mem = MemOperand::of_slot(Access::Store, slot, bytes, align).piece(offset, self.bytes);
            cursor.emit_access(self.store, 0, &[reg.into(), slot.into(), offset.into()], mem);
        }
        (slot, bytes.into())
    }
}

fn next(cursor: &mut Cursor, list: VaList, ty: Ty) -> Result<Value> {
    if ty.bits() > 64 {
        return Err(Error::new(format!("`va_arg` cannot take {ty} on AArch64"))
            .note("expand it in the frontend, as clang does"));
    }
    let area = if ty.is_float() || ty.is_vector() { VECTOR } else { GENERAL };
    let offset = list.get(cursor, area.offset_field, Ty::S32);
    let is_saved = cursor.compare_imm(IntPred::Slt, offset, 0);
    let (top, back) = (list.get(cursor, area.top_field, POINTER), cursor.convert(op::G_SEXT, Ty::S64, offset));
    let saved = cursor.binary(op::G_PTR_ADD, top, back);
    let advanced = cursor.binary_imm(op::G_ADD, offset, area.bytes.into());
    let advanced = cursor.select(is_saved, advanced, offset);
    list.set(cursor, area.offset_field, advanced);
    Ok(list.take(cursor, ty, is_saved, saved, STACK_FIELD))
}
