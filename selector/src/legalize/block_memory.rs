//! `memcpy`, `memmove` and `memset`: loads and stores where they are short, and otherwise a call or a loop.
//!
//! A volatile one may be for a device. So it touches each byte once, by the widest aligned accesses up to a word.

use smallvec::SmallVec;
use tinsel_ir::mir::{Access, Align, Convention, Cursor, Inst, MemOperand, SlotKind, Ty, Value};
use tinsel_ir::op::view;
use tinsel_ir::{Context, IntPred, Level, op};
use tinsel_tables::RuleSet;

use super::is_legal;
use super::repeat::{Loop, when};
use crate::Matcher;

/// How many values are loaded before they are stored, which lets a target transfer them together.
const BATCH: usize = 4;

/// The offset and the size of each access.
type Plan = SmallVec<[(u32, u32); 16]>;

pub(super) fn lower(cursor: &mut Cursor, inst: Inst, pointer: Ty, context: &Context, matcher: &mut Matcher) {
    let (opcode, word) = (cursor.function.opcode(inst), pointer.to_integer());
    let (to, from, length) = if view::G_MEMSET.covers(opcode) {
        let fill = cursor.function.view(inst, view::G_MEMSET);
        (fill.to, fill.byte, fill.length)
    } else {
        let copy = cursor.function.view(inst, view::G_MEMCPY);
        (copy.to, copy.from, copy.length)
    };
    let mems = cursor.function.mems(inst);
    let (target, source) = (Side { address: to, mem: mems[0] }, mems.get(1).map(|&mem| Side { address: from, mem }));
    let is_volatile = mems.iter().any(|mem| mem.volatile);
    let mut block = Block { target, source, byte: from, word, may_overlap: opcode == op::G_MEMMOVE, is_volatile };
    // The library reaches only the default address space.
    let may_call = !is_volatile
        && !matches!(opcode, op::G_MEMCPY_INLINE | op::G_MEMSET_INLINE)
        && block.sides().all(|side| cursor.ty(side.address) == pointer);

    let known_length = cursor.function.constant(length).and_then(|length| u32::try_from(length).ok());
    match known_length.and_then(|length| block.plan(cursor, length, context, matcher)) {
        Some(plan) => block.inline(cursor, &plan),
        None if may_call => block.call(cursor, length),
        None => block.repeat(cursor, length, context, matcher),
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
    /// The bytes from an offset on, which is a multiple of `step`.
    fn at(self, cursor: &mut Cursor, offset: Value, step: u32) -> Side {
        let offset = cursor.resize(op::G_ZEXT, cursor.ty(self.address).to_integer(), offset);
        let mem = self.mem.piece(step.into(), step).with(|mem| mem.offset = None);
        Side { address: cursor.binary(op::G_PTR_ADD, self.address, offset), mem }
    }

    /// The two halves of a piece, if it must be accessed by them.
    fn halves(&self, (offset, size): (u32, u32)) -> Option<[(u32, u32); 2]> {
        let is_misaligned = self.mem.align.at_offset(offset.into()).bytes() < size;
        (self.mem.volatile && is_misaligned).then_some([(offset, size / 2), (offset + size / 2, size / 2)])
    }

    fn load(&self, cursor: &mut Cursor, word: Ty, piece: (u32, u32)) -> Value {
        let Some(halves) = self.halves(piece) else {
            let value = cursor.function.new_value(word);
            self.access(cursor, value, piece);
            return value;
        };
        let [low, high] = halves.map(|half| self.load(cursor, word, half));
        let high = cursor.binary_imm(op::G_SHL, high, (4 * piece.1).into());
        cursor.binary(op::G_OR, low, high)
    }

    fn store(&self, cursor: &mut Cursor, value: Value, piece: (u32, u32)) {
        let Some([low, high]) = self.halves(piece) else {
            self.access(cursor, value, piece);
            return;
        };
        self.store(cursor, value, low);
        let upper = cursor.binary_imm(op::G_LSHR, value, (4 * piece.1).into());
        self.store(cursor, upper, high);
    }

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
        if let Some(address) = cursor.function.def_as(base, view::G_FRAME_INDEX)
            && let slot = &mut cursor.function.slots[address.slot]
            && matches!(slot.kind, SlotKind::Local | SlotKind::Array)
        {
            slot.align = slot.align.max(wanted);
            self.mem.align = self.mem.align.max(slot.align.at_offset(offset));
        }
    }
}

#[derive(Clone, Copy)]
struct Block {
    target: Side,
    /// `None` for a `memset`.
    source: Option<Side>,
    /// What a `memset` stores.
    byte: Value,
    /// The widest value that is moved.
    word: Ty,
    may_overlap: bool,
    is_volatile: bool,
}

impl Block {
    fn sides(&self) -> impl Iterator<Item = Side> + use<> {
        [self.target].into_iter().chain(self.source)
    }

    /// The most stores that beat a call or a loop.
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

    /// Covers the bytes with the widest accesses that suit.
    fn plan(&mut self, cursor: &mut Cursor, length: u32, context: &Context, matcher: &mut Matcher) -> Option<Plan> {
        if length / self.word.bytes() > 16 {
            return None;
        }
        let widest = self.word.bytes().min(1 << length.max(1).ilog2());
        for side in [&mut self.target].into_iter().chain(&mut self.source) {
            side.align_variable(cursor, Align::of(widest.into()));
        }
        let (mut plan, mut offset) = (Plan::new(), 0);
        while offset < length {
            let left = length - offset;
            // An odd tail is one access that goes over some bytes again.
            let tail = Some(left.next_power_of_two()).filter(|&size| size <= widest && !self.is_volatile);
            let whole = sizes_from(widest).filter(|&size| size <= left).map(|size| (offset, size));
            let mut choices = tail.map(|size| (length - size, size)).into_iter().chain(whole);
            let piece = choices.find(|&piece| self.suits(cursor, piece, context, matcher))?;
            plan.push(piece);
            offset = piece.0 + piece.1;
            if plan.len() > self.budget(context.level) {
                return None;
            }
        }
        Some(plan)
    }

    /// Whether the target has an access on both sides. Of a volatile copy, the side that is better aligned decides.
    fn suits(&self, cursor: &mut Cursor, (offset, size): (u32, u32), context: &Context, matcher: &mut Matcher) -> bool {
        if self.is_volatile {
            return self.sides().any(|side| side.mem.volatile && side.halves((offset, size)).is_none());
        }
        self.sides().all(|side| {
            let value = cursor.function.new_value(self.word);
            let trial = side.access_at(cursor, value, side.address, side.mem.piece(offset.into(), size));
            let is_legal = is_legal(matcher, cursor.function, context, trial);
            cursor.function.remove(trial);
            is_legal
        })
    }

    fn inline(&self, cursor: &mut Cursor, plan: &[(u32, u32)]) {
        let Some(source) = self.source else {
            let Some(widest) = plan.iter().map(|piece| piece.1).max() else { return };
            let value = self.repeated_byte(cursor, widest);
            return plan.iter().for_each(|&piece| self.target.store(cursor, value, piece));
        };
        for batch in plan.chunks(BATCH) {
            let values: SmallVec<[_; BATCH]> =
                batch.iter().map(|&piece| source.load(cursor, self.word, piece)).collect();
            values.into_iter().zip(batch).for_each(|(value, &piece)| self.target.store(cursor, value, piece));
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

    /// A loop of the widest accesses that suit, and narrower ones for the bytes that are left.
    fn repeat(&self, cursor: &mut Cursor, length: Value, context: &Context, matcher: &mut Matcher) {
        let (rules, length) = (context.machine.rules, cursor.resize(op::G_ZEXT, self.word, length));
        let unit = sizes_from(self.word.bytes()).find(|&size| self.suits(cursor, (size, size), context, matcher));
        let unit = unit.unwrap_or(1);
        let is_comparable =
            |source: &Side| self.may_overlap && cursor.ty(source.address) == cursor.ty(self.target.address);
        let Some(source) = self.source.filter(is_comparable) else {
            return self.one_way(cursor, length, unit, false, rules);
        };
        // From the end if the destination may start inside the source.
        for (predicate, is_backwards) in [(IntPred::Ugt, true), (IntPred::Ule, false)] {
            let holds = cursor.compare(predicate, self.target.address, source.address);
            when(cursor, rules, holds, |cursor| self.one_way(cursor, length, unit, is_backwards, rules));
        }
    }

    /// Each bit of the length below `unit` stands for one access, which starts where the bits above it end.
    fn one_way(&self, cursor: &mut Cursor, length: Value, unit: u32, is_backwards: bool, rules: &RuleSet) {
        let mut sizes: SmallVec<[u32; 4]> = sizes_from(unit).collect();
        if is_backwards {
            sizes.reverse();
        }
        let masked = |cursor: &mut Cursor, mask: i64| match cursor.function.constant(length) {
            Some(length) => cursor.constant(self.word, length & mask),
            None => cursor.binary_imm(op::G_AND, length, mask),
        };
        for size in sizes {
            let bytes = masked(cursor, if size == unit { -i64::from(size) } else { size.into() });
            let transfer = |cursor: &mut Cursor| {
                if size == unit {
                    return self.units(cursor, bytes, unit, is_backwards, rules);
                }
                let offset = masked(cursor, -2 * i64::from(size));
                self.at(cursor, offset, size).inline(cursor, &[(0, size)]);
            };
            match cursor.function.constant(bytes) {
                Some(0) => {}
                Some(_) => transfer(cursor),
                None => {
                    let has_any = cursor.compare_imm(IntPred::Ne, bytes, 0);
                    when(cursor, rules, has_any, transfer);
                }
            }
        }
    }

    /// A loop over the first `bytes`, which are one unit or more.
    fn units(&self, cursor: &mut Cursor, bytes: Value, unit: u32, is_backwards: bool, rules: &RuleSet) {
        let filling = self.source.is_none().then(|| self.repeated_byte(cursor, unit));
        let zero = cursor.constant(cursor.ty(bytes), 0);
        let (start, end) = if is_backwards { (bytes, zero) } else { (zero, bytes) };
        let mut repeat = Loop::open(cursor, rules);
        let done = repeat.carry(cursor, start);
        let next = cursor.binary_imm(if is_backwards { op::G_SUB } else { op::G_ADD }, done, unit.into());
        let here = self.at(cursor, if is_backwards { next } else { done }, unit);
        match filling {
            Some(filling) => here.target.store(cursor, filling, (0, unit)),
            None => here.inline(cursor, &[(0, unit)]),
        }
        let again = cursor.compare(IntPred::Ne, next, end);
        repeat.close(cursor, again, [next]);
    }

    fn at(&self, cursor: &mut Cursor, offset: Value, step: u32) -> Block {
        let source = self.source.map(|source| source.at(cursor, offset, step));
        Block { source, target: self.target.at(cursor, offset, step), ..*self }
    }
}

/// A power of two and those below it.
fn sizes_from(widest: u32) -> impl Iterator<Item = u32> {
    (0..=widest.ilog2()).rev().map(|log| 1 << log)
}
