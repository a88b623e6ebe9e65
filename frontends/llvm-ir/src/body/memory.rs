//! Stack objects, addresses, loads, stores and atomics.

use tinsel_ir::builder::Memory;
use tinsel_ir::mir::{Align, Flags, Operand, Ty, Value};
use tinsel_ir::{IntPred, Ordering, Result, op};

use super::locals::Local;
use super::{Body, Leaves};
use crate::debug::node;
use crate::lexer::{Name, shown};
use crate::metadata::{self, Reference};
use crate::types::Type;
use crate::{fault, literal, unsupported};

/// What follows an instruction's operands.
#[derive(Default)]
pub struct Attachments {
    align: Option<Align>,
    tbaa: Option<Reference>,
    range: Option<Reference>,
    pub weights: Option<Reference>,
    is_invariant: bool,
}

impl Body<'_> {
    #[inline]
    pub fn attachments(&mut self) -> Result<Attachments> {
        let mut attachments = Attachments::default();
        while self.lex.eat(b',') {
            if self.lex.eat_word("align") {
                attachments.align = Some(self.lex.alignment()?);
            } else {
                self.attached_metadata(&mut attachments)?;
            }
        }
        Ok(attachments)
    }

    fn attached_metadata(&mut self, attachments: &mut Attachments) -> Result<()> {
        if self.lex.peek() != b'!' {
            return Err(self.lex.expected("`align` or metadata"));
        }
        let (name, reference) = (self.lex.name(b'!')?, Some(metadata::reference(&mut self.lex)?));
        match name {
            Name::Text(b"dbg") => reference.map_or(Ok(()), |own| self.locate_instruction(node::Reference(own)))?,
            Name::Text(b"DIAssignID") => reference.into_iter().for_each(|id| self.note_store(node::Reference(id))),
            Name::Text(b"tbaa") => attachments.tbaa = reference,
            Name::Text(b"range") => attachments.range = reference,
            Name::Text(b"prof") => attachments.weights = reference,
            Name::Text(b"invariant.load") => attachments.is_invariant = true,
            _ => {}
        }
        Ok(())
    }

    /// Reads the end of an access to a value of type `ty`.
    #[inline(always)]
    fn memory(&mut self, ty: Type, volatile: bool, ordering: Ordering) -> Result<Memory> {
        if let Some(align) = self.lex.last_alignment() {
            return Ok(Memory::aligned(align).volatile(volatile).atomic(ordering));
        }
        let start = self.lex;
        if let Some(align) = self.lex.eat_phrase(", align ", ",", |bytes| Align::new(bytes.into())) {
            let at = self.lex.at() + "!tbaa ".len();
            if let Some(tag) = self.lex.eat_phrase("!tbaa !", "", Some).filter(|_| self.lex.peek() != b',') {
                let mut memory = Memory::aligned(align).volatile(volatile).atomic(ordering);
                memory.tbaa = self.source.metadata.tbaa(Reference::Numbered(tag.into(), at))?;
                return Ok(memory);
            }
            self.lex = start;
        }
        let Attachments { align, tbaa, range, is_invariant, .. } = self.attachments()?;
        let align = align.unwrap_or_else(|| match (ty.ty(), ordering) {
            (_, Ordering::NotAtomic) | (None, _) => self.types.align(ty),
            (Some(ty), _) => Memory::natural(ty).align,
        });
        let mut memory = Memory::aligned(align).volatile(volatile).atomic(ordering);
        memory.invariant = is_invariant;
        if let Some(tbaa) = tbaa {
            memory.tbaa = self.source.metadata.tbaa(tbaa)?;
        }
        // A range is taken at the width of the access, so the type must fill that.
        if let Some(range) = range.filter(|_| ty.ty().is_some_and(|ty| ty.is_scalar() && ty.bits() % 8 == 0)) {
            memory.range = self.source.metadata.range(self.source.text, range)?;
        }
        Ok(memory)
    }

    /// Reads any `syncscope`, and says whether other threads matter.
    fn scope(&mut self) -> Result<bool> {
        if !self.lex.eat_word("syncscope") {
            return Ok(true);
        }
        self.lex.expect(b'(')?;
        let scope = self.lex.string()?;
        self.lex.expect(b')').map(|()| scope != b"singlethread")
    }

    fn ordering(&mut self) -> Result<Ordering> {
        self.scope()?;
        let found = Ordering::ALL[1..].iter().find(|ordering| self.lex.eat_word(ordering.name()));
        found.copied().ok_or_else(|| self.lex.expected("an ordering such as `seq_cst`"))
    }

    pub fn alloca(&mut self) -> Result<Local> {
        let ty = self.types.parse_sized(&mut self.lex)?;
        let (mut count, mut length, mut align) = (1, None, self.types.preferred_align(ty));
        while self.lex.list_continues() {
            if self.lex.eat_word("align") {
                align = self.lex.alignment()?;
            } else if self.lex.eat_word("addrspace") {
                if self.lex.address_space()? != 0 {
                    return Err(unsupported(self.start, "a stack outside address space 0", "leave out `addrspace`"));
                }
            } else {
                let counter = self.value_type()?;
                match literal::small_integer(&mut self.lex, counter) {
                    Some(number) => count = number as u64 & u64::MAX >> 64u32.saturating_sub(counter.bits()),
                    None => length = Some(self.value(counter)?),
                }
            }
        }
        let size = self.types.size(ty).saturating_mul(count);
        if length.is_none() && self.block == self.builder.function().entry() {
            let holds_array = count > 1 || matches!(ty, Type::Aggregate(id) if self.types.aggregate(id).holds_array);
            let slot = self.builder.slot(size, align, holds_array)?;
            let shared = self.source.shares_slot_addresses.then(|| self.builder.slot_address(self.pointer, slot));
            return Ok(Local::Slot(slot, shared.transpose()?));
        }
        let word = self.pointer.to_integer();
        let mut bytes = self.builder.constant(word, size as i64)?;
        if let Some(length) = length {
            let length = self.builder.resize(op::G_ZEXT, word, length)?;
            bytes = if size == 1 { length } else { self.builder.binary(op::G_MUL, length, bytes)? };
        }
        let inputs = [bytes.into(), Operand::Imm(align.bytes().into())];
        Ok(Local::Value(self.builder.instruction(op::G_DYN_STACKALLOC, &[self.pointer], &inputs, &[])?[0]))
    }

    /// `atomic` and `volatile`.
    #[inline(always)]
    fn access_words(&mut self) -> (bool, bool) {
        if !matches!(self.lex.peek(), b'a' | b'v') {
            return (false, false);
        }
        (self.lex.eat_word("atomic"), self.lex.eat_word("volatile"))
    }

    /// A comma, a type and a value, which is nearly always a plain pointer.
    #[inline(always)]
    fn next_address(&mut self, is_accessed: bool) -> Result<Value> {
        let known = |number| match self.locals.numbered(number)? {
            Local::Value(value) if self.builder.function().ty(value) == self.pointer => Some(value),
            Local::Slot(_, shared) if is_accessed => shared,
            _ => None,
        };
        match self.lex.eat_phrase(", ptr %", "", known) {
            Some(address) => Ok(address),
            None => self.next_value(),
        }
    }

    /// A comma, the address and all that follows it.
    #[inline(always)]
    fn place(&mut self, ty: Type, (is_atomic, volatile): (bool, bool)) -> Result<(Value, Memory)> {
        let address = self.next_address(true)?;
        let ordering = if is_atomic { self.ordering()? } else { Ordering::NotAtomic };
        Ok((address, self.memory(ty, volatile, ordering)?))
    }

    /// Where one leaf of an aggregate is.
    fn leaf_place(&mut self, address: Value, mut memory: Memory, offset: u64) -> Result<(Value, Memory)> {
        if memory.ordering != Ordering::NotAtomic {
            return Err(fault(self.start, "a struct or an array cannot be accessed atomically"));
        }
        (memory.align, memory.tbaa) = (memory.align.at_offset(offset as i64), None);
        Ok((self.builder.offset(address, offset as i64)?, memory))
    }

    pub fn load(&mut self) -> Result<Local> {
        let words = self.access_words();
        let ty = self.types.parse(&mut self.lex)?;
        let (address, memory) = self.place(ty, words)?;
        if let Some(ty) = ty.ty() {
            return self.builder.load(ty, address, memory).map(Local::Value);
        }
        let leaves = self.for_leaves(ty, |body, leaf, offset| {
            let (address, memory) = body.leaf_place(address, memory, offset)?;
            body.builder.load(leaf, address, memory)
        })?;
        Ok(self.bundle(ty, &leaves))
    }

    pub fn store(&mut self) -> Result<()> {
        let words = self.access_words();
        let ty = self.types.parse(&mut self.lex)?;
        if let Some(value_type) = ty.ty() {
            let value = self.value(value_type)?;
            let (address, memory) = self.place(ty, words)?;
            return self.builder.store(value, address, memory);
        }
        let mut leaves = Leaves::new();
        self.values(ty, &mut leaves)?;
        let (address, memory) = self.place(ty, words)?;
        for (value, (_, offset)) in leaves.into_iter().zip(self.types.leaves(ty, self.start)?) {
            let (address, memory) = self.leaf_place(address, memory, offset)?;
            self.builder.store(value, address, memory)?;
        }
        Ok(())
    }

    /// `getelementptr`, from its type on. The constant part is added last, where an access can fold it.
    pub fn element_address(&mut self, flags: Flags) -> Result<Value> {
        let mut ty = self.types.parse_sized(&mut self.lex)?;
        let mut address = self.next_address(false)?;
        let (mut offset, mut additions) = (0i64, 0);
        // The usual ways to a member of a struct.
        let member = |index: u32| self.types.step(ty, index.into(), 0).ok();
        let bytes = |count: u32| (ty == Type::Value(Ty::S8)).then_some((ty, count.into()));
        let usual =
            (self.lex.eat_phrase(", i32 0, i32 ", "", member).or_else(|| self.lex.eat_phrase(", i32 ", "", bytes)))
                .or_else(|| self.lex.eat_phrase(", i64 ", "", bytes));
        let mut is_first = usual.is_none();
        (ty, offset) = usual.unwrap_or((ty, offset));
        while self.lex.list_continues() {
            self.lex.eat_word("inrange");
            let (at, index_type) = (self.lex.at(), self.value_type()?);
            let element = if std::mem::take(&mut is_first) { Some(ty) } else { self.types.element(ty) };
            let mut known = literal::small_integer(&mut self.lex, index_type);
            if known.is_none() {
                let mut index = self.value(index_type)?;
                if index_type.is_vector() && !self.ty(address).is_vector() {
                    address = self.builder.splat(index_type.lanes(), address)?;
                }
                if let Some(element) = element {
                    if !index_type.is_vector() && self.ty(address).is_vector() {
                        index = self.builder.splat(self.ty(address).lanes(), index)?;
                    }
                    address = self.builder.index(address, index, self.types.size(element))?;
                    (ty, additions) = (element, additions + 1);
                    continue;
                }
                known = self.uniform(index);
            }
            let index =
                known.ok_or_else(|| fault(at, format!("{} needs a constant index", self.types.describe(ty))))?;
            let bytes;
            (ty, bytes) = match element {
                Some(element) => (element, index.wrapping_mul(self.types.size(element) as i64)),
                None => self.types.step(ty, index, at)?,
            };
            offset = offset.wrapping_add(bytes);
        }
        let result = self.builder.offset(address, offset)?;
        // With several additions, those that come first may leave the object.
        let is_inside = flags.contains(Flags::INBOUNDS) && additions + usize::from(offset != 0) == 1;
        self.promising(if is_inside { Flags::INBOUNDS } else { Flags::NONE }, result)
    }

    /// `llvm.experimental.memset.pattern`: stores a value `count` times, as the elements of an array.
    pub fn fill_with_pattern(&mut self, to: Value, mut memory: Memory, pattern: Value, count: Value) -> Result<()> {
        let stride = self.types.size(Type::Value(self.ty(pattern)));
        memory.align = memory.align.at_offset(stride as i64);
        let count = self.builder.resize(op::G_ZEXT, self.ty(to).to_integer(), count)?;
        self.repeat(count, |body, index| {
            let address = body.builder.index(to, index, stride)?;
            body.builder.store(pattern, address, memory)
        })
    }

    /// A loop that runs `step` for each index below `count`.
    pub fn repeat(&mut self, count: Value, step: impl FnOnce(&mut Self, Value) -> Result<()>) -> Result<()> {
        let (ty, builder) = (self.ty(count), &mut self.builder);
        let (counter, again, done) = (builder.variable(ty), builder.new_block(), builder.new_block());
        let zero = builder.constant(ty, 0)?;
        builder.set(counter, zero)?;
        let has_any = builder.compare(IntPred::Ne, count, zero)?;
        builder.branch(has_any, again, done)?;
        builder.start_block(again)?;
        let index = builder.get(counter)?;
        step(self, index)?;
        let next = self.builder.binary_imm(op::G_ADD, index, 1)?;
        self.builder.set(counter, next)?;
        let has_more = self.builder.compare(IntPred::Ne, next, count)?;
        self.builder.branch(has_more, again, done)?;
        self.continue_in(done)
    }

    pub fn update(&mut self) -> Result<Value> {
        let volatile = self.lex.eat_word("volatile");
        let (at, operation) = (self.lex.at(), self.lex.word());
        let (address, x) = (self.typed_value()?, self.next_value()?);
        let ordering = self.ordering()?;
        let memory = self.memory(Type::Value(self.ty(x)), volatile, ordering)?;
        let opcode = match operation {
            b"xchg" => op::G_ATOMICRMW_XCHG,
            b"add" => op::G_ATOMICRMW_ADD,
            b"sub" => op::G_ATOMICRMW_SUB,
            b"and" => op::G_ATOMICRMW_AND,
            b"nand" => op::G_ATOMICRMW_NAND,
            b"or" => op::G_ATOMICRMW_OR,
            b"xor" => op::G_ATOMICRMW_XOR,
            b"max" => op::G_ATOMICRMW_MAX,
            b"min" => op::G_ATOMICRMW_MIN,
            b"umax" => op::G_ATOMICRMW_UMAX,
            b"umin" => op::G_ATOMICRMW_UMIN,
            b"fadd" if !self.ty(x).is_vector() => op::G_ATOMICRMW_FADD,
            b"fsub" if !self.ty(x).is_vector() => op::G_ATOMICRMW_FSUB,
            _ => {
                return self
                    .update_in_loop(address, self.ty(x), memory, |body, old| body.updated(operation, at, old, x));
            }
        };
        self.builder.update(opcode, address, x, memory)
    }

    /// What an update that has no opcode of its own stores.
    fn updated(&mut self, operation: &[u8], at: usize, old: Value, x: Value) -> Result<Value> {
        let builder = &mut self.builder;
        match operation {
            b"fadd" => builder.binary(op::G_FADD, old, x),
            b"fsub" => builder.binary(op::G_FSUB, old, x),
            b"fmax" => builder.binary(op::G_FMAXNUM, old, x),
            b"fmin" => builder.binary(op::G_FMINNUM, old, x),
            b"fmaximum" | b"fminimum" => self.extreme(old, x, operation == b"fmaximum"),
            b"usub_sat" => builder.binary(op::G_USUBSAT, old, x),
            b"usub_cond" => {
                let (fits, less) = (builder.compare(IntPred::Uge, old, x)?, builder.binary(op::G_SUB, old, x)?);
                builder.select(fits, less, old)
            }
            b"uinc_wrap" => {
                let (wraps, more) = (builder.compare(IntPred::Uge, old, x)?, builder.binary_imm(op::G_ADD, old, 1)?);
                let zero = builder.constant(builder.function().ty(x), 0)?;
                builder.select(wraps, zero, more)
            }
            // Zero wraps to the largest number, so this gives `x` for it too.
            b"udec_wrap" => builder.binary_imm(op::G_ADD, old, -1).and_then(|less| builder.binary(op::G_UMIN, less, x)),
            _ => {
                Err(unsupported(at, format!("`atomicrmw {}`", shown(operation)), "write it as a loop around `cmpxchg`"))
            }
        }
    }

    fn update_in_loop(
        &mut self,
        address: Value,
        ty: Ty,
        memory: Memory,
        update: impl FnOnce(&mut Self, Value) -> Result<Value>,
    ) -> Result<Value> {
        if ty.bits() > Ty::MAX_BITS {
            return Err(fault(self.start, format!("an atomic update can have at most {} bits", Ty::MAX_BITS)));
        }
        let (bits, builder) = (Ty::scalar(ty.bits()), &mut self.builder);
        let (guess, again, done) = (builder.variable(bits), builder.new_block(), builder.new_block());
        let first = builder.load(bits, address, memory.atomic(Ordering::Monotonic))?;
        builder.set(guess, first)?;
        builder.jump(again)?;
        builder.start_block(again)?;
        let expected = builder.get(guess)?;
        let old = builder.reinterpret(ty, expected)?;
        let (new, builder) = (update(self, old)?, &mut self.builder);
        let new = builder.reinterpret(bits, new)?;
        let found = builder.compare_exchange(address, expected, new, memory)?;
        builder.set(guess, found)?;
        let failed = builder.compare(IntPred::Ne, found, expected)?;
        builder.branch(failed, again, done)?;
        self.continue_in(done).map(|()| old)
    }

    pub fn compare_exchange(&mut self) -> Result<Local> {
        self.lex.eat_word("weak");
        let volatile = self.lex.eat_word("volatile");
        let (address, expected, new) = (self.typed_value()?, self.next_value()?, self.next_value()?);
        let ordering = match (self.ordering()?, self.ordering()?) {
            (Ordering::Release, Ordering::Acquire) => Ordering::AcqRel,
            (success, failure) => success.max(failure),
        };
        let memory = self.memory(Type::Value(self.ty(new)), volatile, ordering)?;
        let old = self.builder.compare_exchange(address, expected, new, memory)?;
        let succeeded = self.builder.compare(IntPred::Eq, old, expected)?;
        let ty = self.types.struct_of(&[self.ty(old), Ty::S1].map(Type::Value), false, self.start)?;
        Ok(self.bundle(ty, &[old, succeeded]))
    }

    pub fn fence(&mut self) -> Result<()> {
        let (scope, ordering) = (self.scope()?, self.ordering()?);
        self.builder.instruction(op::G_FENCE, &[], &[ordering as i64, scope.into()].map(Operand::Imm), &[]).map(drop)
    }
}
