//! The stack object that holds a large value, and the loops over its words and lanes.

use std::ops::Range;

use tinsel_ir::mir::{Access, Align, Cursor, Function, MemOperand, Slot, SlotData, SlotKind, Ty, Value};
use tinsel_ir::{IntPred, op};
use tinsel_tables::RuleSet;

use crate::legalize::repeat::Loop;

/// A value lies here as it would anywhere in memory. The bits after it, to the end of its last word, may be anything.
#[derive(Clone, Copy)]
pub(super) struct Home {
    pub slot: Slot,
    pub words: u32,
    /// The type of a word, and of offsets and indices.
    pub word: Ty,
    pointer: Ty,
    pub rules: &'static RuleSet,
}

impl Home {
    /// `reuse` may give a stack object of the size that it is asked for.
    pub fn new(
        function: &mut Function,
        bits: u32,
        pointer: Ty,
        rules: &'static RuleSet,
        reuse: impl FnOnce(u32) -> Option<Slot>,
    ) -> Home {
        let (word, words) = (pointer.to_integer(), bits.div_ceil(pointer.bits()));
        // An access to a lane that is no whole bytes may reach a byte past the last.
        let (size, align) = ((words + 1) * word.bytes(), Align::of(word.bytes().into()));
        let slot = reuse(size).unwrap_or_else(|| function.slots.push(SlotData::new(SlotKind::Local, size, align)));
        Home { slot, words, word, pointer, rules }
    }

    pub fn bits(self) -> u32 {
        self.words * self.word.bits()
    }

    pub fn cut_to(self, bits: u32) -> Home {
        Home { words: bits.div_ceil(self.word.bits()), ..self }
    }

    pub fn start(self, cursor: &mut Cursor) -> Value {
        cursor.slot_address(self.pointer, self.slot)
    }

    /// An access to the first bytes.
    pub fn mem(self, access: Access, size: u32) -> MemOperand {
        MemOperand::of_slot(access, self.slot, size, Align::of(self.word.bytes().into()))
    }

    /// Stores a whole value.
    pub fn put(self, cursor: &mut Cursor, value: Value) {
        let address = self.start(cursor);
        cursor.store(value, address, self.mem(Access::Store, cursor.ty(value).bytes()));
    }

    /// Loads a whole value.
    pub fn get(self, cursor: &mut Cursor, ty: Ty) -> Value {
        let (address, mem) = (self.start(cursor), self.mem(Access::Load, ty.bytes()));
        if ty.bits().is_multiple_of(8) || ty.bits() > Ty::MAX_BITS {
            return cursor.load(op::G_LOAD, ty, address, mem);
        }
        // A load of the type itself would take the rest of the last byte to be zeros.
        let bytes = cursor.load(op::G_LOAD, Ty::scalar(8 * mem.size), address, mem);
        let bits = cursor.convert(op::G_TRUNC, Ty::scalar(ty.bits()), bytes);
        cursor.reinterpret(ty, bits)
    }

    /// The address and the memory operand for a value at an offset, which is a multiple of `step`.
    fn place(self, cursor: &mut Cursor, access: Access, ty: Ty, offset: Value, step: u32) -> (Value, MemOperand) {
        let (start, mem) = (self.start(cursor), self.mem(access, ty.bytes()));
        let mem = mem.with(|mem| (mem.offset, mem.align) = (None, mem.align.at_offset(step.into())));
        (cursor.binary(op::G_PTR_ADD, start, offset), mem)
    }

    fn load(self, cursor: &mut Cursor, ty: Ty, offset: Value, step: u32) -> Value {
        let (address, mem) = self.place(cursor, Access::Load, ty, offset, step);
        cursor.load(op::G_LOAD, ty, address, mem)
    }

    fn store(self, cursor: &mut Cursor, value: Value, offset: Value, step: u32) {
        let (address, mem) = self.place(cursor, Access::Store, cursor.ty(value), offset, step);
        cursor.store(value, address, mem);
    }

    /// Counts from `start` to `end`, which is above it, and carries values round.
    pub fn count<const N: usize>(
        self,
        cursor: &mut Cursor,
        (start, end, step): (Value, u32, u32),
        carried: [Value; N],
        body: impl FnOnce(&mut Cursor, Value, [Value; N]) -> [Value; N],
    ) -> [Value; N] {
        let mut repeat = Loop::open(cursor, self.rules);
        let (counter, carried) = (repeat.carry(cursor, start), carried.map(|start| repeat.carry(cursor, start)));
        let carried = body(cursor, counter, carried);
        let next = cursor.binary_imm(op::G_ADD, counter, step.into());
        let again = cursor.compare_imm(IntPred::Ne, next, end.into());
        repeat.close(cursor, again, [next].into_iter().chain(carried));
        carried
    }

    // Words go by their offsets in bytes.

    pub fn offset_of(self, cursor: &mut Cursor, word: u32) -> Value {
        cursor.constant(self.word, (word * self.word.bytes()).into())
    }

    pub fn word_at(self, cursor: &mut Cursor, offset: Value) -> Value {
        self.load(cursor, self.word, offset, self.word.bytes())
    }

    pub fn set_word(self, cursor: &mut Cursor, offset: Value, word: Value) {
        self.store(cursor, word, offset, self.word.bytes());
    }

    /// Goes up through some words, and carries values round.
    pub fn fold<const N: usize>(
        self,
        cursor: &mut Cursor,
        words: Range<u32>,
        carried: [Value; N],
        body: impl FnOnce(&mut Cursor, Value, [Value; N]) -> [Value; N],
    ) -> [Value; N] {
        if words.is_empty() {
            return carried;
        }
        let (start, step) = (self.offset_of(cursor, words.start), self.word.bytes());
        self.count(cursor, (start, words.end * step, step), carried, body)
    }

    /// Sets some words to what `word` gives for their offsets.
    pub fn fill(self, cursor: &mut Cursor, words: Range<u32>, word: impl FnOnce(&mut Cursor, Value) -> Value) {
        self.fold(cursor, words, [], |cursor, at, []| {
            let word = word(cursor, at);
            self.set_word(cursor, at, word);
            []
        });
    }

    pub fn clear(self, cursor: &mut Cursor) {
        self.fill(cursor, 0..self.words, |cursor, _| cursor.constant(self.word, 0));
    }

    pub fn copy(self, cursor: &mut Cursor, source: Home, words: u32) {
        self.fill(cursor, 0..words, |cursor, at| source.word_at(cursor, at));
    }

    /// Makes each word from those of two other homes.
    pub fn join(self, cursor: &mut Cursor, a: Home, b: Home, join: impl FnOnce(&mut Cursor, Value, Value) -> Value) {
        self.fill(cursor, 0..self.words, |cursor, at| {
            let [a, b] = [a, b].map(|home| home.word_at(cursor, at));
            join(cursor, a, b)
        });
    }

    /// The last word of the low `bits`, extended from where they end.
    pub fn top_word(self, cursor: &mut Cursor, bits: u32, is_signed: bool) -> Value {
        let at = self.offset_of(cursor, (bits - 1) / self.word.bits());
        let word = self.word_at(cursor, at);
        let extend = if is_signed { op::G_SEXT_INREG } else { op::G_ZEXT_INREG };
        match i64::from(bits % self.word.bits()) {
            0 => word,
            used => cursor.compute(extend, self.word, &[word.into(), used.into()]),
        }
    }

    /// What comes after a top word.
    pub fn extension(self, cursor: &mut Cursor, top: Value, is_signed: bool) -> Value {
        match is_signed {
            true => cursor.binary_imm(op::G_ASHR, top, (self.word.bits() - 1).into()),
            false => cursor.constant(self.word, 0),
        }
    }

    /// Fills every word with the low `bits` of `source`, which may be this home, and their extension.
    pub fn extend(self, cursor: &mut Cursor, source: Home, bits: u32, is_signed: bool) {
        let last = (bits - 1) / self.word.bits();
        if source.slot != self.slot {
            self.copy(cursor, source, last);
        } else if bits == self.bits() {
            return;
        }
        let (top, at) = (source.top_word(cursor, bits, is_signed), self.offset_of(cursor, last));
        self.set_word(cursor, at, top);
        self.fill(cursor, last + 1..self.words, |cursor, _| self.extension(cursor, top, is_signed));
    }

    // Lanes go by their indices.

    pub fn each_lane(self, cursor: &mut Cursor, lanes: Range<u32>, body: impl FnOnce(&mut Cursor, Value)) {
        let start = cursor.constant(self.word, lanes.start.into());
        if lanes.len() == 1 {
            return body(cursor, start);
        }
        self.count(cursor, (start, lanes.end, 1), [], |cursor, index, []| {
            body(cursor, index);
            []
        });
    }

    /// Gives every lane one value, a word at a time if lanes fill words.
    pub fn splat(self, cursor: &mut Cursor, lanes: u32, value: Value) {
        let ty = cursor.ty(value);
        if !self.word.bits().is_multiple_of(ty.bits()) {
            return self.each_lane(cursor, 0..lanes, |cursor, index| self.set_lane(cursor, index, value));
        }
        let bits = cursor.packed(value);
        let lane = cursor.convert(op::G_ZEXT, self.word, bits);
        let lowest_bits = (0..self.word.bits()).step_by(ty.bits() as usize).fold(0, |all, low| all | 1 << low);
        let word = cursor.binary_imm(op::G_MUL, lane, lowest_bits);
        self.fill(cursor, 0..self.words, |_, _| word);
    }

    pub fn lane(self, cursor: &mut Cursor, ty: Ty, index: Value) -> Value {
        if !ty.bits().is_multiple_of(8) {
            let position = scaled(cursor, index, ty.bits());
            return self.field(cursor, ty.bits(), position);
        }
        let offset = scaled(cursor, index, ty.bytes());
        self.load(cursor, ty, offset, ty.bytes())
    }

    pub fn set_lane(self, cursor: &mut Cursor, index: Value, value: Value) {
        let ty = cursor.ty(value);
        // Lanes share words, and one that is poison must not harm the others.
        let value = cursor.compute(op::G_FREEZE, ty, &[value.into()]);
        if !ty.bits().is_multiple_of(8) {
            let position = scaled(cursor, index, ty.bits());
            return self.set_field(cursor, position, value);
        }
        let offset = scaled(cursor, index, ty.bytes());
        self.store(cursor, value, offset, ty.bytes());
    }

    /// The bytes that hold a lane, their offset, and where in them it starts. `None` if no integer is so wide.
    fn window(self, cursor: &mut Cursor, bits: u32, position: Value) -> Option<[Value; 3]> {
        let width = if 8u32.is_multiple_of(bits) { 8 } else { (bits + 7).next_multiple_of(8) };
        let ty = (width <= Ty::MAX_BITS).then(|| Ty::scalar(width))?;
        let (offset, shift) = (cursor.binary_imm(op::G_LSHR, position, 3), cursor.binary_imm(op::G_AND, position, 7));
        Some([self.load(cursor, ty, offset, 1), offset, cursor.resize(op::G_ZEXT, ty, shift)])
    }

    fn field(self, cursor: &mut Cursor, bits: u32, position: Value) -> Value {
        if let Some([bytes, _, shift]) = self.window(cursor, bits, position) {
            let shifted = cursor.binary(op::G_LSHR, bytes, shift);
            return cursor.convert(op::G_TRUNC, Ty::scalar(bits), shifted);
        }
        let middle = cursor.binary_imm(op::G_ADD, position, (bits / 2).into());
        let [low, high] = [(bits / 2, position), (bits - bits / 2, middle)].map(|(width, position)| {
            let half = self.field(cursor, width, position);
            cursor.convert(op::G_ZEXT, Ty::scalar(bits), half)
        });
        let high = cursor.binary_imm(op::G_SHL, high, (bits / 2).into());
        cursor.binary(op::G_OR, low, high)
    }

    fn set_field(self, cursor: &mut Cursor, position: Value, value: Value) {
        let (ty, bits) = (cursor.ty(value), cursor.ty(value).bits());
        if let Some([bytes, offset, shift]) = self.window(cursor, bits, position) {
            let [mask, value] = [cursor.constant(ty, -1), value].map(|field| {
                let field = cursor.convert(op::G_ZEXT, cursor.ty(bytes), field);
                cursor.binary(op::G_SHL, field, shift)
            });
            let outside = cursor.binary_imm(op::G_XOR, mask, -1);
            let others = cursor.binary(op::G_AND, bytes, outside);
            let bytes = cursor.binary(op::G_OR, others, value);
            return self.store(cursor, bytes, offset, 1);
        }
        let middle = cursor.binary_imm(op::G_ADD, position, (bits / 2).into());
        let high = cursor.binary_imm(op::G_LSHR, value, (bits / 2).into());
        for (width, position, half) in [(bits / 2, position, value), (bits - bits / 2, middle, high)] {
            let half = cursor.convert(op::G_TRUNC, Ty::scalar(width), half);
            self.set_field(cursor, position, half);
        }
    }
}

pub(super) fn scaled(cursor: &mut Cursor, index: Value, factor: u32) -> Value {
    match cursor.function.constant(index) {
        Some(index_is) => cursor.constant(cursor.ty(index), index_is * i64::from(factor)),
        None if factor == 1 => index,
        None if factor.is_power_of_two() => cursor.binary_imm(op::G_SHL, index, factor.ilog2().into()),
        None => cursor.binary_imm(op::G_MUL, index, factor.into()),
    }
}
