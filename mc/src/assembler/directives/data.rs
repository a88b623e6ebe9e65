//! Numbers, strings, gaps and literal pools.

use tinsel_ir::{Error, Result};

use crate::assembler::Assembler;
use crate::assembler::cursor::Cursor;
use crate::assembler::expression::Expr;
use crate::assembler::output::field;
use crate::assembler::sections::{Patch, Pattern, Tail};
use crate::assembler::source::Spot;
use crate::assembler::symbols::Definition;
use crate::format::DataRelocation;
use crate::leb128::leb128;
use crate::object::Run;
use crate::unwind::RELOCATIONS;

/// The largest alignment is 2 to this power.
pub(super) const MAX_ALIGN_LOG: i64 = 30;

impl Assembler<'_> {
    pub(in crate::assembler) fn put(&mut self, bytes: &[u8], spot: &Spot) -> Result<()> {
        self.sections.mark(Run::Data, spot);
        self.sections.append(bytes)
    }

    pub(in crate::assembler) fn put_value(
        &mut self,
        value: Expr,
        bytes: u8,
        relocation: Option<u32>,
        spot: &Spot,
    ) -> Result<()> {
        if let (Expr::Number(number), None) = (&value, relocation) {
            return self.put(&field(*number, bytes)?, spot);
        }
        self.sections.mark(Run::Data, spot);
        self.sections.reserve(bytes.into(), Patch::Data { value, bytes, relocation }, spot)
    }

    pub(super) fn numbers(&mut self, bytes: u8, cursor: &mut Cursor, spot: &Spot) -> Result<()> {
        self.for_each(cursor, |this, cursor| {
            let value = this.expression(cursor)?;
            let relocation = this.suffix(bytes, cursor);
            this.put_value(value, bytes, relocation, spot)
        })
    }

    /// `.reloc ., NAME, SYMBOL`, for those that ARM's tables of exceptions need.
    pub(super) fn relocation(&mut self, cursor: &mut Cursor, spot: &Spot) -> Result<()> {
        [b'.', b','].into_iter().try_for_each(|mark| cursor.expect(mark))?;
        let (mut start, name) = (*cursor, cursor.plain_name());
        let known = RELOCATIONS.iter().find(|known| known.1.as_bytes() == name);
        let &(kind, _) = known.ok_or_else(|| start.expected(&RELOCATIONS.map(|known| known.1).join(" or ")))?;
        cursor.expect(b',')?;
        let symbol = self.symbols.named(&cursor.symbol_name()?);
        self.sections.reserve(0, Patch::Data { value: Expr::Linked(symbol), bytes: 0, relocation: Some(kind) }, spot)
    }

    /// The relocation that the text after a name asks for.
    fn suffix(&self, bytes: u8, cursor: &mut Cursor) -> Option<u32> {
        cursor.peek().filter(|&next| next != b',')?;
        let declared =
            self.index.syntax.suffixes.iter().filter(|suffix| suffix.1 == bytes).map(|suffix| (suffix.0, suffix.2));
        let structor =
            self.format.data_relocation(DataRelocation::Structor).map(|kind| (self.format.structor_suffix(), kind));
        let of_addresses =
            structor.into_iter().chain(self.compiled.iter().flat_map(|own| own.suffixes.iter().copied()));
        let mut all = of_addresses.filter(|_| bytes == self.format.address_bytes).chain(declared);
        all.find(|suffix| !suffix.0.is_empty() && cursor.eat_text(suffix.0.as_bytes())).map(|suffix| suffix.1)
    }

    pub(super) fn reals(&mut self, are_doubles: bool, cursor: &mut Cursor, spot: &Spot) -> Result<()> {
        self.for_each(cursor, |this, cursor| {
            let (mut start, text) = (*cursor, cursor.real());
            let bytes = match are_doubles {
                true => text.parse().map(|real: f64| Pattern::from_slice(&real.to_le_bytes())),
                false => text.parse().map(|real: f32| Pattern::from_slice(&real.to_le_bytes())),
            };
            this.put(&bytes.map_err(|_| start.expected("a decimal number"))?, spot)
        })
    }

    pub(super) fn leb128s(&mut self, is_signed: bool, cursor: &mut Cursor, spot: &Spot) -> Result<()> {
        self.for_each(cursor, |this, cursor| match this.expression(cursor)? {
            Expr::Number(number) => this.put(&leb128(number, is_signed, 1), spot),
            value => this.put_tail(Tail::Leb128 { value, is_signed }, 1, spot),
        })
    }

    pub(super) fn strings(&mut self, end_in_zero: bool, cursor: &mut Cursor, spot: &Spot) -> Result<()> {
        self.for_each(cursor, |this, cursor| {
            let mut bytes = cursor.string()?;
            while cursor.peek() == Some(b'"') {
                bytes.extend(cursor.string()?);
            }
            bytes.extend(end_in_zero.then_some(0));
            this.put(&bytes, spot)
        })
    }

    fn put_tail(&mut self, tail: Tail, size: u64, spot: &Spot) -> Result<()> {
        self.sections.mark(Run::Data, spot);
        self.sections.close(tail, size, spot)
    }

    pub(super) fn put_copies(&mut self, count: Expr, pattern: Pattern, spot: &Spot) -> Result<()> {
        let size = match count {
            Expr::Number(..0) => return Err(Error::new("this size is negative")),
            Expr::Number(count) => (count as u64).saturating_mul(pattern.len() as u64),
            _ => 0,
        };
        self.put_tail(Tail::Fill { count, pattern }, size, spot)
    }

    /// A further argument, which may be left out or empty.
    pub(super) fn optional(&mut self, cursor: &mut Cursor) -> Result<Option<i64>> {
        let is_given = cursor.eat(b',') && !matches!(cursor.peek(), None | Some(b','));
        is_given.then(|| self.constant(cursor)).transpose()
    }

    pub(super) fn space(&mut self, cursor: &mut Cursor, spot: &Spot) -> Result<()> {
        let (count, filling) = (self.expression(cursor)?, self.optional(cursor)?);
        self.put_copies(count, field(filling.unwrap_or(0), 1)?, spot)
    }

    /// As in GNU `as`, only the low four bytes of the value count.
    pub(super) fn fill_with(&mut self, cursor: &mut Cursor, spot: &Spot) -> Result<()> {
        let (count, size, value) = (self.expression(cursor)?, self.optional(cursor)?, self.optional(cursor)?);
        let size @ 0..=8 = size.unwrap_or(1) else { return Err(Error::new("what is repeated has at most 8 bytes")) };
        let value = u64::from(value.unwrap_or(0) as u32).to_le_bytes();
        self.put_copies(count, value[..size as usize].into(), spot)
    }

    pub(super) fn origin(&mut self, cursor: &mut Cursor, spot: &Spot) -> Result<()> {
        let (to, filling) = (self.expression(cursor)?, self.optional(cursor)?);
        self.move_on(to, field(filling.unwrap_or(0), 1)?[0], spot)
    }

    pub(super) fn move_on(&mut self, to: Expr, filling: u8, spot: &Spot) -> Result<()> {
        self.put_tail(Tail::Origin { to, filling }, 0, spot)
    }

    pub(super) fn align(&mut self, is_power: bool, pattern_bytes: u8, cursor: &mut Cursor, spot: &Spot) -> Result<()> {
        let bytes = match is_power {
            true if cursor.is_done() => 4,
            true => 1 << self.number_in(0..=MAX_ALIGN_LOG, cursor)?,
            false => self.byte_alignment(cursor)?,
        };
        let pattern = self.optional(cursor)?.map(|filling| field(filling, pattern_bytes)).transpose()?;
        let most = self.optional(cursor)?.filter(|&most| most > 0).map_or(u64::MAX, |most| most as u64);
        self.sections.require_align(bytes);
        self.sections.close(Tail::Align { bytes, pattern, most }, 0, spot)
    }

    pub(super) fn byte_alignment(&mut self, cursor: &mut Cursor) -> Result<u64> {
        let (mut start, bytes) = (*cursor, self.number_in(0..=1 << MAX_ALIGN_LOG, cursor)?.max(1) as u64);
        if bytes.is_power_of_two() { Ok(bytes) } else { Err(start.expected("a power of two")) }
    }

    pub(super) fn align_with_zeros(&mut self, bytes: u64, spot: &Spot) -> Result<()> {
        self.sections.require_align(bytes);
        self.sections.close(Tail::Align { bytes, pattern: Some([0][..].into()), most: u64::MAX }, 0, spot)
    }

    /// Writes the literals that wait, the smallest first.
    pub(in crate::assembler) fn write_pool(&mut self) -> Result<()> {
        let mut pool = std::mem::take(self.sections.pool());
        pool.sort_by(|a, _, b, _| a.0.cmp(&b.0));
        let mut aligned = 0;
        for ((bytes, value), (label, spot)) in pool {
            let mut write = || {
                if std::mem::replace(&mut aligned, bytes) != bytes {
                    self.sections.mark(Run::Data, &spot);
                    self.align_with_zeros(bytes.into(), &spot)?;
                }
                self.symbols.define(label, Definition::Label(self.sections.here()))?;
                self.put_value(value.clone(), bytes, None, &spot)
            };
            write().map_err(|error| spot.locate(error))?;
        }
        Ok(())
    }

    /// `.inst`. The first of an instruction's words is the top of its number.
    pub(super) fn raw_instructions(&mut self, width: Option<u8>, cursor: &mut Cursor, spot: &Spot) -> Result<()> {
        let word = self.format.padding().len();
        self.for_each(cursor, |this, cursor| {
            let number = this.constant(cursor)?;
            let holding =
                this.index.syntax.widths.iter().map(|width| width.1).filter(|&bytes| field(number, bytes).is_ok());
            let bytes = field(number, width.or(holding.min()).unwrap_or(word as u8).min(8))?;
            this.check_own_set()?;
            this.governed.pass_one();
            this.start_code(Run::Code, spot);
            bytes.chunks(word).rev().try_for_each(|word| this.sections.append(word))
        })
    }
}
