//! `va_list`: two offsets into the area where the argument registers are saved, a pointer to the stack arguments, and
//! one to that area.

use tinsel_ir::mir::{
    Access, Align, Cursor, Function, Inst, MemOperand, Position, Slot, SlotData, SlotKind, Ty, Value,
};
use tinsel_ir::op::view;
use tinsel_ir::{Error, IntPred, Machine, Result, op};
use tinsel_selector::lowering::{Assignment, VaList};

use crate::POINTER;

const LIST_BYTES: i64 = 24;
const STACK_FIELD: i64 = 8;
const AREA_FIELD: i64 = 16;

/// The part of the area for one kind of register.
struct Part {
    /// Its line of the `abi`.
    file: usize,
    ty: Ty,
    bytes: std::ops::Range<u32>,
    offset_field: i64,
}

const GENERAL: Part = Part { file: 2, ty: Ty::S64, bytes: 0..48, offset_field: 0 };
const VECTOR: Part = Part { file: 1, ty: Ty::F128, bytes: 48..176, offset_field: 4 };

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
    let area = cursor.function.slots.push(SlotData::new(SlotKind::Local, VECTOR.bytes.end, Align::of(16)));
    for part in [GENERAL, VECTOR] {
        let first = part.save(cursor.function, area, named.registers_taken(part.file), machine);
        let first = cursor.constant(Ty::S32, first.into());
        list.set(cursor, part.offset_field, first);
    }
    list.set_to_unnamed(cursor, STACK_FIELD, &named);
    let area = cursor.slot_address(POINTER, area);
    list.set(cursor, AREA_FIELD, area);
    Ok(())
}

impl Part {
    /// Stores the registers that named arguments have not taken, before anything can change them. Gives the offset of
    /// the first.
    fn save(&self, function: &mut Function, area: Slot, taken: usize, machine: &Machine) -> u32 {
        let entry = function.entry().expect("the function has a body");
        let whole = MemOperand::of_slot(Access::Store, area, VECTOR.bytes.end, function.slots[area].align);
        let mut cursor = Cursor::new(function, Position::after_phis(function, entry));
        let offsets = self.bytes.clone().step_by(self.ty.bytes() as usize);
        for (&reg, offset) in machine.abi().files[self.file].registers.iter().zip(offsets).skip(taken) {
            let (value, start) = (cursor.compute(op::COPY, self.ty, &[reg.into()]), cursor.slot_address(POINTER, area));
            let address = cursor.offset(start, offset.into());
            cursor.store(value, address, whole.piece(offset.into(), self.ty.bytes()));
        }
        self.bytes.start + taken as u32 * self.ty.bytes()
    }
}

fn next(cursor: &mut Cursor, list: VaList, ty: Ty) -> Result<Value> {
    if ty.bits() > 64 {
        return Err(
            Error::new(format!("`va_arg` cannot take {ty} on x86-64")).note("expand it in the frontend, as clang does")
        );
    }
    let part = if ty.is_float() || ty.is_vector() { VECTOR } else { GENERAL };
    let offset = list.get(cursor, part.offset_field, Ty::S32);
    let is_saved = cursor.compare_imm(IntPred::Ult, offset, part.bytes.end.into());
    let (area, into) = (list.get(cursor, AREA_FIELD, POINTER), cursor.convert(op::G_ZEXT, Ty::S64, offset));
    let saved = cursor.binary(op::G_PTR_ADD, area, into);
    let advanced = cursor.binary_imm(op::G_ADD, offset, part.ty.bytes().into());
    let advanced = cursor.select(is_saved, advanced, offset);
    list.set(cursor, part.offset_field, advanced);
    Ok(list.take(cursor, ty, is_saved, saved, STACK_FIELD))
}
