//! Defining symbols, and saying what they are.

use object::elf::{STB_GLOBAL, STB_LOCAL, STT_FUNC, STT_NOTYPE, STT_OBJECT, STT_TLS};
use tinsel_ir::{Error, Result};

use crate::assembler::Assembler;
use crate::assembler::cursor::{Cursor, is_name_byte};
use crate::assembler::expression::Expr;
use crate::assembler::source::Spot;
use crate::assembler::symbols::{Definition, SymbolId};

impl Assembler<'_> {
    fn symbol(&mut self, cursor: &mut Cursor) -> Result<SymbolId> {
        Ok(self.symbols.named(&cursor.symbol_name()?))
    }

    pub(super) fn bind(&mut self, binding: u8, cursor: &mut Cursor) -> Result<()> {
        self.for_each(cursor, |this, cursor| {
            let id = this.symbol(cursor)?;
            // What is weak is global already.
            if binding != STB_GLOBAL || !this.symbols[id].is_weak() {
                this.symbols[id].binding = Some(binding);
            }
            Ok(())
        })
    }

    pub(super) fn restrict(&mut self, visibility: u8, cursor: &mut Cursor) -> Result<()> {
        self.for_each(cursor, |this, cursor| this.symbol(cursor).map(|id| this.symbols[id].visibility = visibility))
    }

    pub(super) fn symbol_type(&mut self, cursor: &mut Cursor) -> Result<()> {
        let id = self.symbol(cursor)?;
        cursor.eat(b',');
        let mut start = *cursor;
        _ = b"@%#".iter().any(|&mark| cursor.eat(mark)) || cursor.eat_text(self.format.type_prefix().as_bytes());
        self.symbols[id].kind = match &*cursor.field()? {
            b"function" | b"STT_FUNC" => STT_FUNC,
            b"object" | b"STT_OBJECT" => STT_OBJECT,
            b"tls_object" | b"STT_TLS" => STT_TLS,
            b"notype" | b"STT_NOTYPE" => STT_NOTYPE,
            _ => {
                let prefix = self.format.type_prefix();
                return Err(start.expected(&format!(
                    "`{prefix}function`, `{prefix}object`, `{prefix}tls_object` or `{prefix}notype`"
                )));
            }
        };
        Ok(())
    }

    pub(super) fn symbol_size(&mut self, cursor: &mut Cursor, spot: &Spot) -> Result<()> {
        let id = self.symbol(cursor)?;
        cursor.expect(b',')?;
        self.symbols[id].size = Some((self.expression(cursor)?, spot.clone()));
        Ok(())
    }

    /// `name = ...`.
    pub(in crate::assembler) fn assign(&mut self, name: &[u8], cursor: &mut Cursor, spot: &Spot) -> Result<()> {
        if name == b"." {
            let to = self.expression(cursor)?;
            self.move_on(to, 0, spot)?;
        } else {
            self.equate(name, cursor, spot)?;
        }
        cursor.finish()
    }

    pub(super) fn set(&mut self, cursor: &mut Cursor, spot: &Spot) -> Result<SymbolId> {
        let name = cursor.symbol_name()?;
        cursor.expect(b',')?;
        self.equate(&name, cursor, spot)
    }

    /// `.equiv`, or `.eqv`, whose expression GNU `as` works out again at each use.
    pub(super) fn set_once(&mut self, is_lazy: bool, cursor: &mut Cursor, spot: &Spot) -> Result<()> {
        let mut ahead = *cursor;
        let id = self.symbol(&mut ahead)?;
        self.symbols.define(id, Definition::Undefined)?;
        let may_change = |name: &[u8]| {
            name == b"."
                || self.symbols.find(name).is_some_and(|symbol| matches!(symbol.definition, Definition::Equated(..)))
        };
        if is_lazy && !ahead.ahead().contains(&b'"') && ahead.rest().split(|&byte| !is_name_byte(byte)).any(may_change)
        {
            return Err(Error::new("`.eqv` of what may change is not supported").note("use `.set`, or a macro"));
        }
        self.set(cursor, spot).map(|id| self.symbols[id].is_substituted = is_lazy)
    }

    fn equate(&mut self, name: &[u8], cursor: &mut Cursor, spot: &Spot) -> Result<SymbolId> {
        let value = match self.expression(cursor)? {
            // Keeps a symbol that is stepped along in a loop from becoming a chain.
            sum @ Expr::Binary(..) => self.values().of(&sum).ok().and_then(|value| value.simplified()).unwrap_or(sum),
            other => other,
        };
        let id = self.symbols.settable(name);
        self.symbols.define(id, Definition::Equated(value, spot.clone())).map(|()| id)
    }

    /// `.comm`, or `.lcomm`.
    pub(super) fn common(&mut self, is_local: bool, cursor: &mut Cursor, spot: &Spot) -> Result<()> {
        let id = self.symbol(cursor)?;
        cursor.expect(b',')?;
        let size = self.number_in(0..=i64::MAX >> (64 - 8 * self.format.address_bytes), cursor)?;
        let is_local = is_local || self.symbols[id].binding == Some(STB_LOCAL);
        let align = match cursor.eat(b',') {
            true => self.byte_alignment(cursor)?,
            false if is_local => 1 << size.clamp(1, 8).ilog2(),
            false => (size as u64).next_power_of_two().min(16),
        };
        if !is_local {
            return self.symbols.define(id, Definition::Common { size: size as u64, align });
        }
        // Apart from what `.bss` itself is given, which may be open.
        let (position, zeros) = (self.sections.position(), self.section_named(b".bss"));
        self.sections.switch_to((zeros, 1));
        self.align_with_zeros(align, spot)?;
        self.symbols.define(id, Definition::Label(self.sections.here()))?;
        self.put_copies(Expr::Number(size), [0][..].into(), spot)?;
        self.sections.switch_to(position);
        (self.symbols[id].kind, self.symbols[id].size) = (STT_OBJECT, Some((Expr::Number(size), spot.clone())));
        Ok(())
    }
}
