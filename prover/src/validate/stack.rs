//! The stack pointer, and the words in which a prologue saves registers.

use std::ops::Range as Span;

use tinsel_ir::Machine;
use tinsel_ir::mir::{Inst, Object, Operand, SlotKind};
use tinsel_tables::PhysReg;

use super::access::Range;
use super::check::Check;
use super::code::{Code, Local};
use super::failure::{Cause, Going, differs, unsupported};
use super::path::{Cell, Path, Side};
use super::registers::{Registers, Source};
use crate::logic::Term;

/// Beside the registers that need saving, a prologue may push the arguments and padding.
const SPARE_WORDS: usize = 8;

/// The new code's frame, where the old code has only stack objects.
pub struct Frame {
    /// Where the objects lie, from the stack pointer on entry.
    objects: Vec<Span<i64>>,
    /// Where the stack pointer must be at a call that has arguments on the stack.
    outgoing: Option<i64>,
    /// The words that no object has, and those of the argument registers that the old code finds in memory.
    pub saved: Vec<(i64, Option<PhysReg>)>,
}

impl Frame {
    pub fn new(old: &Code, new: &Code, machine: &Machine) -> Going<Frame> {
        let (function, word) = (old.function, i64::from(machine.abi().pointer.bytes()));
        let operands = function.blocks().flat_map(|block| function.insts(block)).flat_map(|inst| function.inputs(inst));
        let mut slots: Vec<_> =
            operands.filter_map(|operand| if let Operand::Slot(slot) = *operand { Some(slot) } else { None }).collect();
        slots.sort_unstable();
        slots.dedup();
        let (mut objects, mut outgoing, mut homed) = (Vec::new(), None::<Span<i64>>, 0);
        for slot in slots {
            let data = function.slots[slot];
            let start = match (data.kind, new.function.slots.get(slot).and_then(|data| data.from_entry)) {
                (SlotKind::Incoming(offset), _) => {
                    homed = homed.min(offset.into());
                    continue;
                }
                (_, Some(start)) => i64::from(start),
                _ => return unsupported("a stack object that has no place"),
            };
            let span = start..start + i64::from(data.size);
            if start % i64::from(data.align.bytes()) != 0
                || outgoing.as_ref().is_some_and(|area| data.kind == SlotKind::Outgoing && area.start != start)
            {
                return differs("a stack object is not aligned");
            } else if data.kind == SlotKind::Outgoing {
                outgoing = Some(start..outgoing.map_or(span.end, |area| area.end.max(span.end)));
            } else {
                objects.push(span);
            }
        }
        objects.extend(outgoing.clone().into_iter().chain(std::iter::once(homed..0)));
        objects.sort_by_key(|span| (span.start, span.end));
        if objects.windows(2).any(|pair| pair[0].end > pair[1].start) || objects.last().is_some_and(|last| last.end > 0)
        {
            return differs("two stack objects overlap");
        }
        let arguments = machine.abi().files.iter().filter(|file| file.homed).flat_map(|file| file.registers);
        let mut homes = arguments.rev().copied();
        let words = (1..=(machine.needs_saving().len() + SPARE_WORDS) as i64).map(|count| -count * word);
        let is_free = |start: i64| !objects.iter().any(|span| span.start < start + word && start < span.end);
        let saved = words
            .filter(|&start| start < -i64::from(machine.abi().pushed_bytes))
            .filter(|&start| start + word > homed || is_free(start))
            .map(|start| (start, homes.next().filter(|_| start + word > homed)))
            .collect();
        Ok(Frame { objects, outgoing: outgoing.map(|area| area.start), saved })
    }

    /// Whether an object lies at this distance from the stack pointer on entry.
    pub fn has(&self, offset: i64) -> bool {
        self.objects.iter().any(|span| span.contains(&offset))
    }
}

impl Check<'_> {
    /// How far a stack pointer lies from that on entry.
    fn depth(&mut self, stack_pointer: Term) -> Going<i64> {
        let range = self.range(stack_pointer, 0);
        if range.base == self.entry_stack_pointer { Ok(range.offset) } else { differs("the stack pointer is lost") }
    }

    pub fn saved_word(&self, index: usize) -> Local {
        Local((self.new.local_count() + index) as u32)
    }

    /// The saved words that make up some bytes of the frame.
    fn saved_words(&self, range: Range) -> Option<Vec<(Local, Option<PhysReg>)>> {
        let (frame, word) = (self.frame.as_ref()?, self.pointer_bits() / 8);
        let find = |step: u32| {
            let index = frame.saved.iter().position(|saved| saved.0 == range.offset + i64::from(step))?;
            Some((self.saved_word(index), frame.saved[index].1))
        };
        (0..range.size)
            .step_by(word as usize)
            .map(find)
            .collect::<Option<_>>()
            .filter(|_| range.size.is_multiple_of(word))
    }

    fn check_is_above(&mut self, stack_pointer: Term, range: Range) -> Going<()> {
        if range.offset < self.depth(stack_pointer)? {
            differs("an access lies below the stack pointer")
        } else {
            Ok(())
        }
    }

    /// Checks a load of the new code, and gives its value if that is a saved register.
    pub fn load_from_stack(&mut self, path: &Path, range: Range) -> Going<Option<Cell>> {
        if range.base != self.entry_stack_pointer || !self.new.is_framed() {
            return Ok(None);
        }
        self.check_is_above(path.registers[Side::New as usize].stack_pointer, range)?;
        let Some(words) = self.saved_words(range).filter(|words| words.iter().all(|word| word.1.is_none())) else {
            return Ok(None);
        };
        let cells: Vec<_> = words.into_iter().map(|word| self.local(Side::New, word.0, self.pointer_bits())).collect();
        Ok(cells.into_iter().reduce(|low, high| self.concat(high, low)))
    }

    /// Checks a store of the new code, and says whether it is the frame's own.
    pub fn store_to_stack(&mut self, path: &Path, range: Range, value: Cell, stack_before: Term) -> Going<bool> {
        if range.base != self.entry_stack_pointer || !self.new.is_framed() {
            return Ok(false);
        }
        self.check_is_above(path.registers[Side::New as usize].stack_pointer, range)?;
        let is_push = range.offset + i64::from(range.size) <= self.depth(stack_before)?;
        let Some(frame) = &self.frame else { return Ok(false) };
        let Some(words) = self.saved_words(range).filter(|words| is_push || words.iter().all(|word| word.1.is_none()))
        else {
            // A push over objects that do not yet exist only makes room for them.
            let is_in_object = frame
                .objects
                .iter()
                .any(|span| span.start < range.offset + i64::from(range.size) && range.offset < span.end);
            return if is_push && !is_in_object {
                unsupported("a register that is saved below the frame")
            } else {
                Ok(is_push)
            };
        };
        for (place, (local, _)) in (0..).zip(words) {
            let bits = self.terms.extract(value.bits, place * self.pointer_bits(), self.pointer_bits());
            self.set_local(Side::New, local, bits.into());
        }
        Ok(true)
    }

    /// Demands that the argument registers which the old code finds in memory have been put there.
    pub fn check_homes(&mut self, path: &Path) -> Going<()> {
        let saved = self.frame.iter().flat_map(|frame| frame.saved.iter().enumerate());
        for (index, reg) in saved.filter_map(|(index, word)| Some((index, word.1?))).collect::<Vec<_>>() {
            let stored = self.local(Side::New, self.saved_word(index), self.pointer_bits());
            let passed = self.register(&Registers::new(Source::Caller, self.entry_stack_pointer), reg);
            self.require(path, stored, passed, || "an argument that the prologue stores".into())?;
        }
        Ok(())
    }

    /// Demands that a call finds the whole frame, and an aligned stack.
    pub fn check_frame_at_call(&mut self, stack_pointer: Term) -> Going<()> {
        let (depth, Some(frame)) = (self.depth(stack_pointer)?, &self.frame) else { return Ok(()) };
        let is_whole = frame.objects.iter().all(|span| span.is_empty() || span.start >= depth)
            && frame.outgoing.is_none_or(|start| start == depth);
        if is_whole && depth % i64::from(self.machine.abi().stack_align) == 0 {
            Ok(())
        } else {
            differs("the stack pointer is wrong at a call")
        }
    }

    /// Demands that the frame is there for an access of the old code that may reach a local through a pointer.
    pub fn check_frame_is_there(&mut self, path: &Path, inst: Inst, range: Range) -> Going<()> {
        let Some(lowest) = self.frame.as_ref().filter(|_| path.past.is_exposed).map(|frame| frame.objects[0].start)
        else {
            return Ok(());
        };
        let is_elsewhere = range.base == self.entry_stack_pointer
            || matches!(self.old.function.mems(inst), [mem] if matches!(mem.object, Object::Symbol(_) | Object::Param(_)));
        let open = &path.trace.accesses[Check::open_accesses(path)];
        let Some(new) = open.iter().find(|new| new.range.covers(range)).filter(|_| !is_elsewhere) else {
            return Ok(());
        };
        if self.depth(new.stack_pointer)? <= lowest {
            return Ok(());
        }
        let (address, local) = (self.address(range), self.on_stack(lowest));
        let what = "an access may reach a frame that has been released".to_owned();
        Err(Cause::Differs { what, when: self.terms.eq(address, local), values: None }.into())
    }
}
