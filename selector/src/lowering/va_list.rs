//! A `va_list` that is a struct, as it is on 64-bit machines whose argument registers are saved apart from the stack.

use tinsel_ir::mir::{Access, Align, Cursor, MemOperand, SlotData, SlotKind, Ty, Value};
use tinsel_ir::op;

use super::Assignment;

const WORD: Align = Align::of(8);

/// The address of one. Its fields are named by their offsets.
#[derive(Clone, Copy, Debug)]
pub struct VaList(pub Value);

impl VaList {
    /// Loads a field.
    pub fn get(self, cursor: &mut Cursor, field: i64, ty: Ty) -> Value {
        let address = cursor.offset(self.0, field);
        cursor.load(op::G_LOAD, ty, address, MemOperand::new(Access::Load, ty.bytes(), WORD.at_offset(field)))
    }

    /// Stores one.
    pub fn set(self, cursor: &mut Cursor, field: i64, value: Value) {
        let (address, bytes) = (cursor.offset(self.0, field), cursor.ty(value).bytes());
        cursor.store(value, address, MemOperand::new(Access::Store, bytes, WORD.at_offset(field)));
    }

    /// Makes a field point at the stack arguments that follow the named ones.
    pub fn set_to_unnamed(self, cursor: &mut Cursor, field: i64, named: &Assignment) {
        let unnamed = SlotData::new(SlotKind::Incoming(named.stack_bytes as i32), WORD.bytes(), WORD);
        let unnamed = cursor.function.slots.push(unnamed);
        let unnamed = cursor.slot_address(cursor.ty(self.0), unnamed);
        self.set(cursor, field, unnamed);
    }

    /// Loads an argument of at most a word: from `saved` if it `is_saved`, and else from where a field points, which
    /// then moves on.
    pub fn take(self, cursor: &mut Cursor, ty: Ty, is_saved: Value, saved: Value, stack_field: i64) -> Value {
        let stack = self.get(cursor, stack_field, cursor.ty(self.0));
        let next = cursor.offset(stack, WORD.bytes().into());
        let next = cursor.select(is_saved, stack, next);
        self.set(cursor, stack_field, next);
        let address = cursor.select(is_saved, saved, stack);
        cursor.load(op::G_LOAD, ty, address, MemOperand::new(Access::Load, ty.bytes(), WORD))
    }

    /// Copies the whole of another, which has this many bytes.
    pub fn copy_from(self, cursor: &mut Cursor, other: VaList, bytes: i64) {
        for field in (0..bytes).step_by(WORD.bytes() as usize) {
            let bits = other.get(cursor, field, Ty::S64);
            self.set(cursor, field, bits);
        }
    }
}
