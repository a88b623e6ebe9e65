//! The `.cfi_` directives, from which `.eh_frame` and `.debug_frame` are made.

use gimli::write::{Address, CallFrameInstruction as Rule, Expression};
use gimli::{DwCfa, DwEhPe, Register};
use tinsel_ir::tables::platform::Key;
use tinsel_ir::{Error, Result};

use crate::assembler::Assembler;
use crate::assembler::cursor::{Cursor, quoted};
use crate::assembler::expression::Expr;
use crate::assembler::sections::Place;
use crate::assembler::source::Spot;
use crate::unwind::frames::Traits;

/// The code from a `.cfi_startproc` on.
pub(in crate::assembler) struct Frame {
    pub start: Place,
    pub end: Option<Place>,
    pub rules: Vec<(Place, Rule)>,
    pub traits: Traits,
    pub spot: Spot,
    /// How far the caller's stack pointer lies above the register that it is found from, and then as it was remembered.
    offsets: Vec<i32>,
}

/// Takes an unsigned LEB128 number.
fn take_number(bytes: &mut &[u8]) -> Option<u32> {
    let own = bytes.split_off(..bytes.iter().take(4).position(|byte| byte & 0x80 == 0)? + 1)?;
    Some(own.iter().rev().fold(0, |number, byte| number << 7 | u32::from(byte & 0x7f)))
}

/// The rule for the bytes of a `.cfi_escape`, if it is one of the usual ones.
fn escaped(mut bytes: &[u8]) -> Option<Rule> {
    let code = DwCfa(*bytes.split_off_first()?);
    let reg = matches!(code, gimli::DW_CFA_expression | gimli::DW_CFA_val_expression).then(|| take_number(&mut bytes));
    let (reg, number) = (Register(reg.unwrap_or(Some(0))?.try_into().ok()?), take_number(&mut bytes)?);
    let expression = Expression::raw(bytes.into());
    match code {
        gimli::DW_CFA_GNU_args_size if bytes.is_empty() => Some(Rule::ArgsSize(number)),
        _ if number as usize != bytes.len() => None,
        gimli::DW_CFA_def_cfa_expression => Some(Rule::CfaExpression(expression)),
        gimli::DW_CFA_expression => Some(Rule::Expression(reg, expression)),
        gimli::DW_CFA_val_expression => Some(Rule::ValExpression(reg, expression)),
        _ => None,
    }
}

impl Assembler<'_> {
    pub(in crate::assembler) fn open_frame(&mut self) -> Option<&mut Frame> {
        self.tables.frames.last_mut().filter(|frame| frame.end.is_none())
    }

    /// `name` is what follows `.cfi_`.
    pub(super) fn frame_directive(&mut self, name: &[u8], cursor: &mut Cursor, spot: &Spot) -> Result<()> {
        let here = self.sections.here();
        match (name, self.open_frame().is_some()) {
            (b"sections", _) => self.frame_sections(cursor),
            (b"startproc", true) => Err(Error::new("the last `.cfi_startproc` has no `.cfi_endproc`")),
            (b"startproc", false) => {
                let traits = Traits { is_bare: cursor.eat_text(b"simple"), ..Traits::default() };
                let offsets = vec![if traits.is_bare { 0 } else { self.tables.registers(self.format).pushed_bytes() }];
                self.tables.frames.push(Frame {
                    start: here,
                    end: None,
                    rules: Vec::new(),
                    traits,
                    spot: spot.clone(),
                    offsets,
                });
                Ok(())
            }
            // Inline assembly may describe a function that has no table.
            (_, false) => Ok(_ = cursor.rest()),
            (_, true) => {
                let mut frame = self.tables.frames.pop().expect("one is open");
                let outcome = self.change_frame(name, &mut frame, cursor, spot);
                self.tables.frames.push(frame);
                outcome
            }
        }
    }

    fn frame_sections(&mut self, cursor: &mut Cursor) -> Result<()> {
        self.tables.sections = Default::default();
        self.for_each(cursor, |this, cursor| {
            match cursor.plain_name() {
                b".eh_frame" => this.tables.sections.for_program = true,
                b".debug_frame" => this.tables.sections.for_debugger = true,
                _ => {}
            }
            Ok(())
        })
    }

    fn frame_register(&mut self, cursor: &mut Cursor) -> Result<Register> {
        if cursor.peek().is_some_and(|first| first.is_ascii_digit()) {
            return self.number_in(0..=u16::MAX.into(), cursor).map(|number| Register(number as u16));
        }
        let mut start = *cursor;
        cursor.eat(b'%');
        let (rules, format) = (self.machine.rules(), self.format);
        let names =
            Vec::from_iter(self.readings(cursor.plain_name()).map(|word| String::from_utf8_lossy(&word).into_owned()));
        let respelled = names.iter().flat_map(|name| {
            format
                .all(Key::SameRegister)
                .filter_map(move |same| Some([same.texts[1], name.strip_prefix(same.texts[0])?].concat()))
        });
        let registers = self.tables.registers(format);
        let number =
            names.iter().cloned().chain(respelled).find_map(|name| registers.number(rules.register_named(&name)?));
        number.ok_or_else(|| start.expected("a register, or its number in DWARF"))
    }

    fn frame_offset(&mut self, cursor: &mut Cursor) -> Result<i32> {
        cursor.eat(b',');
        self.number_in(-(1 << 30)..=1 << 30, cursor).map(|offset| offset as i32)
    }

    /// An encoding and a symbol, unless the encoding says that there is none.
    fn frame_pointer(&mut self, cursor: &mut Cursor) -> Result<Option<(DwEhPe, Address)>> {
        let (mut start, encoding) = (*cursor, DwEhPe(self.number_in(0..=0xff, cursor)? as u8));
        if encoding == gimli::DW_EH_PE_omit {
            return Ok(None);
        } else if !matches!(encoding.application(), gimli::DW_EH_PE_absptr | gimli::DW_EH_PE_pcrel) {
            return Err(start.expected("an encoding that is absolute, or relative to its field"));
        }
        cursor.expect(b',')?;
        let symbol = Expr::Symbol(self.symbols.named(&cursor.symbol_name()?));
        Ok(Some((encoding, self.tables.address(symbol))))
    }

    fn change_frame(&mut self, name: &[u8], frame: &mut Frame, cursor: &mut Cursor, spot: &Spot) -> Result<()> {
        let (here, last) = (self.sections.here(), frame.offsets.len() - 1);
        if self.sections[here.fragment].section != self.sections[frame.start.fragment].section {
            return Err(Error::new("this is in another section than its `.cfi_startproc`"));
        }
        let rule = match name {
            b"endproc" => {
                frame.end = Some(here);
                return Ok(());
            }
            b"personality" => return self.frame_pointer(cursor).map(|routine| frame.traits.personality = routine),
            b"lsda" => return self.frame_pointer(cursor).map(|table| frame.traits.handlers = table),
            b"return_column" => return self.frame_register(cursor).map(|reg| frame.traits.return_address = Some(reg)),
            b"signal_frame" => {
                frame.traits.is_signal_frame = true;
                return Ok(());
            }
            b"restore" | b"undefined" | b"same_value" => {
                let rule = match name {
                    b"restore" => Rule::Restore,
                    b"undefined" => Rule::Undefined,
                    _ => Rule::SameValue,
                };
                return self.for_each(cursor, |this, cursor| {
                    this.frame_register(cursor).map(|reg| frame.rules.push((here, rule(reg))))
                });
            }
            b"def_cfa" => Some(Rule::Cfa(self.frame_register(cursor)?, self.frame_offset(cursor)?)),
            b"def_cfa_register" => Some(Rule::CfaRegister(self.frame_register(cursor)?)),
            b"def_cfa_offset" => Some(Rule::CfaOffset(self.frame_offset(cursor)?)),
            b"adjust_cfa_offset" => {
                Some(Rule::CfaOffset(frame.offsets[last].saturating_add(self.frame_offset(cursor)?)))
            }
            b"offset" => Some(Rule::Offset(self.frame_register(cursor)?, self.frame_offset(cursor)?)),
            b"val_offset" => Some(Rule::ValOffset(self.frame_register(cursor)?, self.frame_offset(cursor)?)),
            b"rel_offset" => Some(Rule::Offset(
                self.frame_register(cursor)?,
                self.frame_offset(cursor)?.saturating_sub(frame.offsets[last]).max(-i32::MAX),
            )),
            b"register" => Some(Rule::Register(
                self.frame_register(cursor)?,
                cursor.expect(b',').and_then(|()| self.frame_register(cursor))?,
            )),
            b"negate_ra_state" | b"window_save" => Some(Rule::NegateRaState),
            b"remember_state" => Some(Rule::RememberState),
            b"restore_state" if last > 0 => Some(Rule::RestoreState),
            b"restore_state" => return Err(Error::new("this has no `.cfi_remember_state`")),
            b"escape" => {
                let mut bytes = Vec::new();
                self.for_each(cursor, |this, cursor| {
                    this.number_in(-128..=255, cursor).map(|byte| bytes.push(byte as u8))
                })?;
                escaped(&bytes)
            }
            _ => None,
        };
        match rule {
            Some(Rule::Cfa(_, offset) | Rule::CfaOffset(offset)) => frame.offsets[last] = offset,
            Some(Rule::RememberState) => frame.offsets.push(frame.offsets[last]),
            Some(Rule::RestoreState) => _ = frame.offsets.pop(),
            Some(_) => {}
            None => {
                cursor.rest();
                let message =
                    format!("this {} is not understood, so unwinding stops here", quoted(&[b".cfi_", name].concat()));
                self.warnings.push(spot.locate(Error::new(message)));
            }
        }
        let column = frame.traits.return_address.unwrap_or(self.tables.registers(self.format).return_address);
        frame.rules.push((here, rule.unwrap_or(Rule::Undefined(column))));
        Ok(())
    }
}
