//! Reads memory operands.

use super::draft::Draft;
use super::scanner::error_at;
use super::{Dialect, Parser};
use crate::mir::{Access, Align, MemOperand, Object, Operand, ValueRange};
use crate::{Ordering, Result};

/// The alignment of an access that states none.
pub(super) fn natural_align(size: u32) -> Align {
    if size == 0 { Align::BYTE } else { Align::of(size.into()) }
}

impl<'t> Parser<'t> {
    pub(super) fn mem(&mut self, draft: &mut Draft<'t>) -> Result<MemOperand> {
        self.scan.expect("(")?;
        let mut mem = self.mem_kind()?;
        mem.size = self.mem_size()?;
        mem.align = natural_align(mem.size);
        if ["from", "into", "on"].iter().any(|word| self.scan.eat_word(word)) {
            match self.dialect {
                Dialect::Own => self.mem_object(draft, &mut mem)?,
                // LLVM names values of its IR. The pointer operand tells as much.
                Dialect::Llvm => self.scan.skip_item(),
            }
        }
        while self.scan.eat(",") {
            self.mem_fact(&mut mem)?;
        }
        self.scan.expect(")")?;
        Ok(mem)
    }

    fn mem_kind(&mut self) -> Result<MemOperand> {
        let mut mem = MemOperand::new(Access::Load, 0, Align::BYTE);
        mem.access = loop {
            let start = self.scan;
            match self.scan.word() {
                Some("volatile") => mem.volatile = true,
                Some("invariant") => mem.invariant = true,
                Some("dereferenceable" | "non-temporal") => {}
                Some("load") if self.scan.eat_word("store") => break Access::LoadStore,
                Some("load") => break Access::Load,
                Some("store") => break Access::Store,
                _ => return Err(start.expected("`load` or `store`")),
            }
        };
        // Ordering against all threads is also right for any narrower scope.
        if self.scan.eat_word("syncscope") {
            self.scan.expect("(")?;
            self.scan.bytes()?;
            self.scan.expect(")")?;
        }
        // A compare-exchange has an ordering for success and one for failure.
        while let Some(ordering) =
            self.scan.word_as(|word| Ordering::ALL.iter().copied().find(|known| known.name() == word))
        {
            mem.ordering = match (mem.ordering, ordering) {
                (Ordering::Release, Ordering::Acquire) => Ordering::AcqRel,
                (first, second) => first.max(second),
            };
        }
        Ok(mem)
    }

    fn mem_size(&mut self) -> Result<u32> {
        if self.scan.eat_word("unknown-size") {
            return Ok(0);
        }
        if !self.scan.eat("(") {
            return Err(self.scan.expected("the size of the access, such as `(s32)`"));
        }
        // A block operation may be wider than any type.
        let bytes =
            self.scan.word_as(|word| u32::try_from(word.strip_prefix('s')?.parse::<u64>().ok()?.div_ceil(8)).ok());
        let bytes = bytes.map_or_else(|| self.ty().map(|ty| ty.bytes()), Ok)?;
        self.scan.expect(")").map(|()| bytes)
    }

    fn mem_object(&mut self, draft: &mut Draft<'t>, mem: &mut MemOperand) -> Result<()> {
        let start = self.scan;
        mem.object = match self.scan.named("%") {
            None if start.peek() == Some(b'@') => Object::Symbol(self.symbol()?),
            Some(name) if let Some(Ok(index)) = name.strip_prefix("param.").map(str::parse) => Object::Param(index),
            Some(name) if let Operand::Slot(slot) = draft.local(name, start.at)? => Object::Slot(slot),
            _ => return Err(start.expected("an object such as `%stack.0`, `%param.0` or `@name`")),
        };
        let mut ahead = self.scan;
        if ahead.eat("+") && ahead.eat("?") {
            self.scan = ahead;
        } else {
            mem.offset = Some(self.scan.offset()?);
        }
        Ok(())
    }

    fn mem_fact(&mut self, mem: &mut MemOperand) -> Result<()> {
        let start = self.scan;
        match self.scan.named("!").or_else(|| self.scan.word()) {
            Some("align") => mem.align = self.scan.align()?,
            Some("addrspace") => mem.space = self.scan.integer()?,
            // The rest of what LLVM says refers to metadata in its IR.
            Some(_) if self.dialect == Dialect::Llvm => self.scan.skip_item(),
            Some("tbaa") => {
                let tag = self.numbered_node("!tag.")?;
                self.module.tbaa.tags.get(tag).ok_or_else(|| error_at(start.at, "this tag has not been declared"))?;
                mem.tbaa = Some(tag);
            }
            Some("range") => {
                self.scan.expect("(")?;
                let low = self.scan.integer()?;
                self.scan.expect(",")?;
                mem.range = Some(ValueRange { low, high: self.scan.integer()? });
                self.scan.expect(")")?;
            }
            _ => return Err(start.expected("`align`, `addrspace`, `!tbaa` or `!range`")),
        }
        Ok(())
    }
}
