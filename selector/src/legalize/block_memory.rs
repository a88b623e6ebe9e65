//! `memcpy`, `memmove` and `memset`: loads and stores where they are short, and otherwise a call or a loop.

use smallvec::SmallVec;

use super::is_legal;
use super::repeat::Loop;
use crate::mir::{Access, Align, Convention, Cursor, Inst, MemOperand, Operand, SlotKind, Ty, Value};
use crate::{Context, IntPred, Level, Matcher, op};

/// How many values are loaded before they are stored, which lets a target transfer them together.
const BATCH: usize = 4;

/// The offset and the size of each access.
type Plan = SmallVec<[(u32, u32); 16]>;

pub(super) fn lower(cursor: &mut Cursor, inst: Inst, pointer: Ty, context: &Context, matcher: &mut Matcher) {
    let word = pointer.to_integer();
    let [to, from, length] = [0, 1, 2].map(|index| cursor.function.value(inst, index));
    let mems = cursor.function.mems(inst);
    let (target, source) = (Side { address: to, mem: mems[0] }, mems.get(1).map(|&mem| Side { address: from, mem }));
    let may_overlap = cursor.function.opcode(inst) == op::G_MEMMOVE;
    let mut block = Block { target, source, byte: from, word, may_overlap };

    let known_length = cursor.function.constant(length).and_then(|length| u32::try_from(length).ok());
    match known_length.and_then(|length| block.plan(cursor, length, context, matcher)) {
        Some(plan) => block.inline(cursor, &plan),
        // The library reaches only the default address space.
        None if block.sides().all(|side| cursor.ty(side.address) == pointer) => block.call(cursor, length),
        None => block.repeat(cursor, inst, length, context),
    }
    cursor.function.remove(inst);
}

/// The destination or the source.
#[derive(Clone, Copy)]
struct Side {
    address: Value,
    mem: MemOperand,
}

impl Side {
    /// Loads or stores `value` at an offset.
    fn access(&self, cursor: &mut Cursor, value: Value, (offset, size): (u32, u32)) -> Inst {
        let address = cursor.offset(self.address, offset.into());
        self.access_at(cursor, value, address, self.mem.piece(offset.into(), size))
    }

    fn access_at(&self, cursor: &mut Cursor, value: Value, address: Value, mem: MemOperand) -> Inst {
        if mem.access == Access::Store {
            return cursor.store(value, address, mem);
        }
        let opcode = if mem.size < cursor.ty(value).bytes() { op::G_ZEXTLOAD } else { op::G_LOAD };
        cursor.emit_access(opcode, 1, &[value.into(), address.into()], mem)
    }

    /// A variable of this function can have whatever alignment suits its accesses.
    fn align_variable(&mut self, cursor: &mut Cursor, wanted: Align) {
        let (base, offset) = cursor.function.base_and_offset(self.address);
        if let Some(def) = cursor.function.def_with(base, op::G_FRAME_INDEX)
            && let Operand::Slot(slot) = cursor.function.operand(def, 1)
            && let slot = &mut cursor.function.slots[slot]
            && matches!(slot.kind, SlotKind::Local | SlotKind::Array)
        {
            slot.align = slot.align.max(wanted);
            self.mem.align = self.mem.align.max(slot.align.at_offset(offset));
        }
    }
}

struct Block {
    target: Side,
    /// `None` for a `memset`.
    source: Option<Side>,
    /// What a `memset` stores.
    byte: Value,
    /// The widest value that is moved.
    word: Ty,
    may_overlap: bool,
}

impl Block {
    fn sides(&self) -> impl Iterator<Item = Side> + use<> {
        [self.target].into_iter().chain(self.source)
    }

    /// The most stores that beat a call.
    fn budget(&self, level: Level) -> usize {
        let is_aligned = self.sides().all(|side| side.mem.align.bytes() >= self.word.bytes());
        let is_copy = self.source.is_some();
        match level {
            // All of it is loaded before any is stored.
            Level::Speed if self.may_overlap => BATCH,
            Level::Speed if is_aligned => 16,
            Level::Speed if !is_copy => 8,
            Level::Speed => 4,
            _ if is_copy && !is_aligned => 2,
            _ => 4,
        }
    }

    /// Covers the bytes with the widest accesses that the target has on both sides.
    fn plan(&mut self, cursor: &mut Cursor, length: u32, context: &Context, matcher: &mut Matcher) -> Option<Plan> {
        if length / self.word.bytes() > 16 || self.sides().any(|side| side.mem.volatile) {
            return None;
        }
        let widest = self.word.bytes().min(1 << length.max(1).ilog2());
        for side in [&mut self.target].into_iter().chain(&mut self.source) {
            side.align_variable(cursor, Align::of(widest.into()));
        }
        let (mut plan, mut offset) = (Plan::new(), 0);
        while offset < length {
            let left = length - offset;
            let sizes = (0..=widest.ilog2()).rev().map(|log| 1 << log);
            // An odd tail is one access that goes over some bytes again.
            let tail = Some(left.next_power_of_two()).filter(|&size| size <= widest).map(|size| (length - size, size));
            let mut choices = tail.into_iter().chain(sizes.filter(|&size| size <= left).map(|size| (offset, size)));
            let piece = choices.find(|&piece| self.is_legal(cursor, piece, context, matcher))?;
            plan.push(piece);
            offset = piece.0 + piece.1;
            if plan.len() > self.budget(context.level) {
                return None;
            }
        }
        Some(plan)
    }

    fn is_legal(
        &self,
        cursor: &mut Cursor,
        (offset, size): (u32, u32),
        context: &Context,
        matcher: &mut Matcher,
    ) -> bool {
        self.sides().all(|side| {
            let value = cursor.function.new_value(self.word);
            let trial = side.access_at(cursor, value, side.address, side.mem.piece(offset.into(), size));
            let is_legal = is_legal(matcher, cursor.function, context, trial);
            cursor.function.remove(trial);
            is_legal
        })
    }

    fn inline(&self, cursor: &mut Cursor, plan: &Plan) {
        let Some(source) = self.source else {
            let Some(widest) = plan.iter().map(|piece| piece.1).max() else { return };
            let value = self.repeated_byte(cursor, widest);
            for &piece in plan {
                self.target.access(cursor, value, piece);
            }
            return;
        };
        for batch in plan.chunks(BATCH) {
            let values: SmallVec<[_; BATCH]> = batch.iter().map(|_| cursor.function.new_value(self.word)).collect();
            for side in [source, self.target] {
                for (&value, &piece) in values.iter().zip(batch) {
                    side.access(cursor, value, piece);
                }
            }
        }
    }

    /// A word whose low `bytes` bytes are what a `memset` stores.
    fn repeated_byte(&self, cursor: &mut Cursor, bytes: u32) -> Value {
        let ones = i64::from_le_bytes([1; 8]) >> (64 - 8 * bytes);
        if let Some(byte) = cursor.function.constant(self.byte) {
            return cursor.constant(self.word, ones.wrapping_mul(byte & 0xff));
        }
        let byte = cursor.convert(op::G_ZEXT, self.word, self.byte);
        if bytes == 1 { byte } else { cursor.binary_imm(op::G_MUL, byte, ones) }
    }

    fn call(&self, cursor: &mut Cursor, length: Value) {
        let length = cursor.resize(op::G_ZEXT, self.word, length);
        let (name, from) = match self.source {
            Some(source) => (if self.may_overlap { "memmove" } else { "memcpy" }, source.address),
            None => ("memset", cursor.convert(op::G_ZEXT, Ty::S32, self.byte)),
        };
        cursor.call_library(name, Convention::C, &[self.target.address, from, length], &[]);
    }

    /// A byte at a time, and from the end if the destination may start inside the source.
    fn repeat(&self, cursor: &mut Cursor, inst: Inst, length: Value, context: &Context) {
        let comparable =
            |source: &Side| self.may_overlap && cursor.ty(source.address) == cursor.ty(self.target.address);
        let source = self.source.filter(comparable);
        let backwards = source.map(|source| cursor.compare(IntPred::Ugt, self.target.address, source.address));
        let zero = cursor.constant(cursor.ty(length), 0);
        let is_empty = cursor.compare(IntPred::Eq, length, zero);
        let repeat = Loop::open(cursor, inst, context.machine.rules, [zero]);
        repeat.skip_if(cursor, is_empty);
        let [done] = repeat.carried;
        let next = cursor.binary_imm(op::G_ADD, done, 1);
        let index = backwards.map_or(done, |backwards| {
            let from_end = cursor.binary(op::G_SUB, length, next);
            cursor.select(backwards, from_end, done)
        });
        let value = if self.source.is_some() { cursor.function.new_value(Ty::S8) } else { self.byte };
        for side in self.source.into_iter().chain([self.target]) {
            let index = cursor.resize(op::G_ZEXT, cursor.ty(side.address).to_integer(), index);
            let address = cursor.binary(op::G_PTR_ADD, side.address, index);
            side.access_at(cursor, value, address, MemOperand { offset: None, ..side.mem.piece(1, 1) });
        }
        let again = cursor.compare(IntPred::Ne, next, length);
        repeat.close(cursor, again, [next]);
    }
}
