//! Generic loads, stores and block operations, and the checks on what memory operands promise.

use std::ops::Range;

use tinsel_ir::mir::{Definition, Inst, MemOperand, Object, SlotKind, Ty};
use tinsel_ir::op::{self, view};
use tinsel_ir::tables::Bits;
use tinsel_ir::verify::Phase;

use super::Simulator;
use crate::fault::Run;
use crate::memory::Zone;
use crate::program::Code;
use crate::volatile::VolatileAccess;
use crate::word::{Word, Words, layout, repack, zeros};
use crate::{Fault, FaultKind};

#[inline]
pub fn check_alignment(address: u64, align: u32, who: &str, verb: &str) -> Run {
    if address & (u64::from(align.max(1)) - 1) == 0 {
        return Ok(());
    }
    Err(Fault::new(FaultKind::Alignment, format!("{who} {verb} alignment {align}, but the address is {address:#x}")))
}

impl Simulator<'_> {
    /// Later passes rely on a memory operand's alignment and object, so both must be true. Under a predicate, the bytes
    /// that are `touched` may start after `address`.
    pub(super) fn check_promises(&mut self, code: &Code, mem: &MemOperand, address: u64, touched: Range<u64>) -> Run {
        check_alignment(address, mem.align.bytes(), "the memory operand", "promises")?;
        if !mem.is_plain() {
            self.note_volatile(mem, touched.clone());
        }
        let start = match mem.object {
            Object::Slot(slot) if code.names_slots && code.phase < Phase::Allocated => {
                if matches!(code.function.slots[slot].kind, SlotKind::Incoming(_) | SlotKind::Outgoing) {
                    return Ok(());
                }
                self.slot_address(code, slot)
            }
            Object::Symbol(symbol) if !matches!(self.image.module[symbol].definition, Definition::Alias(..)) => {
                self.image.addresses[symbol]
            }
            _ => return Ok(()),
        };
        let is_inside =
            self.memory.object(start).is_none_or(|object| start <= touched.start && touched.end <= object.end);
        if is_inside && mem.offset.is_none_or(|offset| start.wrapping_add_signed(offset.into()) == address) {
            return Ok(());
        }
        let offset = address.wrapping_sub(start) as i64;
        Err(Fault::new(
            FaultKind::Memory,
            format!("the access is at offset {offset} of its memory operand's object, against the promise"),
        ))
    }

    fn note_volatile(&mut self, mem: &MemOperand, bytes: Range<u64>) {
        // An atomic access may become a call, or a loop with volatile accesses of its own.
        self.volatile_accesses.take_if(|_| mem.is_atomic());
        if let Some(accesses) = &mut self.volatile_accesses
            && self.stack_guard != Some(bytes.start)
            && !matches!(self.memory.zone_of(bytes.start), Some(Zone::Locals | Zone::Stack))
        {
            accesses.push(VolatileAccess { access: mem.access, bytes, calls: self.external_calls.len() });
        }
    }

    /// The address in an operand, checked against the memory operand with this index.
    fn checked_address(&mut self, code: &Code, inst: Inst, operand: usize, mem: usize, size: u64) -> Run<u64> {
        let address = self.number(code, inst, operand)?;
        if let Some(mem) = code.function.mems(inst).get(mem) {
            self.check_promises(code, mem, address, address..address.saturating_add(size))?;
        }
        Ok(address)
    }

    /// A value of a type from `size` bytes, with garbage above them.
    pub(crate) fn load(&mut self, ty: Ty, address: u64, size: u32) -> Run<Words> {
        let words = if size > 16 || ty.is_vector() {
            self.memory.load_bytes(address, size.into())?
        } else {
            [self.memory.load_word(address, size)?].into()
        };
        Ok(self.retype(words, ty))
    }

    pub(super) fn run_load(&mut self, code: &Code, inst: Inst) -> Run<Words> {
        let (ty, mem) = (self.own_type(code, inst), code.function.mems(inst).first());
        let size = mem.map_or(ty.bytes(), |mem| mem.size);
        let address = self.checked_address(code, inst, view::G_LOAD.address.index(), 0, size.into())?;
        let opcode = code.function.opcode(inst);
        let words = self.load(if opcode == op::G_LOAD { ty } else { Ty::scalar(8 * size) }, address, size)?;
        let is_out_of_range = mem.and_then(|mem| mem.range).is_some_and(|range| {
            let from_low =
                |value: u128| value.wrapping_sub(range.low as u128) & Bits::mask(words[0].width.min(8 * size));
            words.len() == 1 && from_low(words[0].bits) >= from_low(range.high as u128)
        });
        if is_out_of_range {
            return Ok(layout(ty).map(|width| Word::poison(width, &mut self.rng)).collect());
        }
        let top = words[words.len() - 1];
        let sign = top.slice(top.width - 1, 1);
        let signs = |width| {
            Word { bits: sign.bits.wrapping_neg(), undefined: sign.undefined.wrapping_neg(), ..sign }.slice(0, width)
        };
        let mut words = match opcode {
            op::G_ZEXTLOAD => repack(&words, layout(ty), zeros),
            op::G_SEXTLOAD => repack(&words, layout(ty), signs),
            _ => words,
        };
        words.iter_mut().filter(|word| word.poison).for_each(|word| word.undefined = Bits::mask(word.width));
        Ok(words)
    }

    pub(super) fn run_store(&mut self, code: &Code, inst: Inst) -> Run {
        let (words, ty) = self.typed(code, inst, view::G_STORE.value.index())?;
        let size = code.function.mems(inst).first().map_or(ty.bytes(), |mem| mem.size);
        let address = self.checked_address(code, inst, view::G_STORE.address.index(), 0, size.into())?;
        self.memory.store(address, size, &words)
    }

    pub(super) fn run_block_operation(&mut self, code: &Code, inst: Inst) -> Run {
        let (opcode, size) = (code.function.opcode(inst), self.number(code, inst, view::G_MEMCPY.length.index())?);
        if size == 0 {
            return Ok(());
        }
        self.spend(size / 4)?;
        // Nothing says in what order it takes its bytes.
        self.volatile_accesses.take_if(|_| code.function.mems(inst).iter().any(|mem| mem.volatile));
        let to = self.checked_address(code, inst, view::G_MEMCPY.to.index(), 0, size)?;
        if matches!(opcode, op::G_MEMSET | op::G_MEMSET_INLINE) {
            let (byte, _) = self.typed(code, inst, view::G_MEMSET.byte.index())?;
            return self.memory.fill(to, byte[0], size);
        }
        let from = self.checked_address(code, inst, view::G_MEMCPY.from.index(), 1, size)?;
        if opcode == op::G_MEMMOVE { self.memory.copy(to, from, size) } else { self.memory.copy_apart(to, from, size) }
    }
}
