//! Reads GNU assembly, by the `asm` and `bits` of the target's instructions and by its `form`s and `syntax` blocks.
//!
//! One pass over the statements writes all that is known. What depends on an address waits for the layout.

mod compiled;
mod conditionals;
mod cursor;
mod directives;
mod expression;
mod instructions;
mod layout;
mod machine;
mod macros;
mod output;
mod sections;
mod source;
mod symbols;
mod tables;
mod values;

use std::path::PathBuf;

use object::elf::STT_FUNC;
use tinsel_ir::cpu::Cpu;
use tinsel_ir::mir::TargetOptions;
use tinsel_ir::tables::RuleSet;
use tinsel_ir::{Error, Result};

use self::compiled::Compiled;
pub(crate) use self::compiled::{assemble_module, write_function, write_instruction, write_origin};
use self::conditionals::Conditionals;
use self::cursor::Cursor;
use self::expression::{Expr, decimal};
use self::instructions::{Governed, Index, Renamed};
use self::machine::Machine;
use self::macros::Macros;
use self::sections::{Position, Sections};
use self::source::{Input, Located, Spot};
use self::symbols::{Definition, SymbolId, Symbols};
use self::tables::Tables;
use self::values::Values;
use crate::format::Format;

/// An object file, and what its assembly asked to be warned of.
#[derive(Debug)]
#[non_exhaustive]
pub struct Assembled {
    /// A relocatable ELF file.
    pub object: Vec<u8>,
    /// Each with its place.
    pub warnings: Vec<Error>,
}

/// The object for a file of assembly. `.include` and `.incbin` look in `folders`, and are refused if there are none.
///
/// # Errors
/// At the first fault in the text. Its origin is an offset into that.
pub fn assemble(
    text: &[u8],
    target: &TargetOptions,
    rules: &'static RuleSet,
    folders: &[PathBuf],
) -> Result<Assembled> {
    let cpu = Cpu::of_module(rules, target)?;
    Assembler::new(text, &Format::new(&cpu), Machine::new(cpu.clone(), target), folders)?.run()
}

struct Assembler<'a> {
    /// As at the start: a directive that names a CPU changes only what [`Machine`] has.
    format: &'a Format<'a>,
    index: &'static Index,
    folders: &'a [PathBuf],
    compiled: Option<Compiled<'a>>,
    input: Input,
    conditionals: Conditionals,
    macros: Macros,
    machine: Machine,
    symbols: Symbols,
    sections: Sections,
    tables: Tables,
    /// For `.previous`, and for each `.popsection` that with the position to go back to.
    previous: Option<Position>,
    pushed: Vec<(Position, Option<Position>)>,
    renamed: Renamed,
    governed: Governed,
    next_is_function: bool,
    /// By `.incbin`.
    included_bytes: u64,
    source_name: Option<Vec<u8>>,
    warnings: Vec<Error>,
}

/// An error in the current statement, or one that has its place already.
enum Fault {
    Here(Error),
    Located(Error),
}

impl From<Error> for Fault {
    fn from(error: Error) -> Fault {
        Fault::Here(error)
    }
}

impl From<Located> for Fault {
    fn from(error: Located) -> Fault {
        Fault::Located(error.0)
    }
}

impl<'a> Assembler<'a> {
    fn new(text: &[u8], format: &'a Format<'a>, machine: Machine, folders: &'a [PathBuf]) -> Result<Assembler<'a>> {
        Ok(Assembler {
            format,
            index: Index::of(machine.rules(), format.comment_prefix()),
            folders,
            compiled: None,
            input: Input::new(text, format.comment_prefix())?,
            conditionals: Conditionals::default(),
            macros: Macros::default(),
            machine,
            symbols: Symbols::new(),
            sections: Sections::new(),
            tables: Tables::new(),
            previous: None,
            pushed: Vec::new(),
            renamed: Renamed::default(),
            governed: Governed::default(),
            next_is_function: false,
            included_bytes: 0,
            source_name: None,
            warnings: Vec::new(),
        })
    }

    fn run(mut self) -> Result<Assembled> {
        while let Some((spot, end)) = self.input.next() {
            match self.statement(&mut Cursor::new(&spot.source.text[..end], spot.at), &spot) {
                Ok(()) => {}
                Err(Fault::Here(error)) => return Err(spot.locate(error)),
                Err(Fault::Located(error)) => return Err(error),
            }
        }
        self.conditionals.check_closed()?;
        self.governed.check_closed()?;
        for position in self.sections.waiting_pools() {
            self.sections.switch_to(position);
            self.write_pool()?;
        }
        Ok(Assembled { object: self.write_object()?, warnings: self.warnings })
    }

    fn statement(&mut self, cursor: &mut Cursor, spot: &Spot) -> Result<(), Fault> {
        if self.conditionals.is_skipping() {
            let (_, name) = source::directive_of(cursor);
            return Ok(self.conditional(&name, cursor, spot).unwrap_or(Ok(()))?);
        }
        while !cursor.is_done() {
            let (mut start, spot) = (*cursor, &Spot { at: cursor.at(), source: spot.source.clone() });
            let name = cursor.name().ok_or_else(|| start.expected("a label, a directive or an instruction"))?;
            let mut operands = *cursor;
            if cursor.eat(b':') {
                let symbol = match decimal(&name) {
                    Some(number) if start.peek() != Some(b'"') => self.symbols.next_numbered(number),
                    _ => self.symbols.named(&name),
                };
                self.label(symbol).map_err(|error| Located(spot.locate(error)))?;
                continue;
            }
            let outcome = match name.to_ascii_lowercase() {
                _ if cursor.eat(b'=') => self.assign(&name, cursor, spot).map_err(Fault::Here),
                _ if cursor.plain_name().eq_ignore_ascii_case(b".req") => {
                    self.rename(&name, cursor).map_err(Fault::Here)
                }
                name if self.macros.has(&name) => self.expand(&name, &mut operands, spot),
                name if name.starts_with(b".") => self.directive(&name, &mut operands, spot),
                name => self.instruction(&name, operands, spot).map_err(Fault::Here),
            };
            return outcome.map_err(|fault| match fault {
                Fault::Here(error) => Fault::Located(spot.locate(error)),
                located => located,
            });
        }
        Ok(())
    }

    fn label(&mut self, id: SymbolId) -> Result<()> {
        self.symbols.define(id, Definition::Label(self.sections.here()))?;
        let symbol = &mut self.symbols[id];
        symbol.is_foreign = self.machine.is_foreign;
        if !symbol.is_temporary() && std::mem::take(&mut self.next_is_function) {
            symbol.kind = STT_FUNC;
        }
        Ok(())
    }

    fn values(&self) -> Values<'_> {
        Values::new(&self.symbols, &self.sections, self.format.function_tag)
    }

    /// An expression, which is a number if its value is known already.
    fn expression(&mut self, cursor: &mut Cursor) -> Result<Expr> {
        let expr = expression::parse(cursor, &mut self.symbols, self.sections.here())?;
        Ok(self.values().of(&expr).ok().and_then(|value| value.constant()).map_or(expr, Expr::Number))
    }

    /// An expression whose value must be known already.
    fn constant(&mut self, cursor: &mut Cursor) -> Result<i64> {
        let (mut start, expr) = (*cursor, self.expression(cursor)?);
        self.values().constant(&expr).map_err(|error| start.error(error.message()))
    }

    /// Likewise, and within a range.
    fn number_in(&mut self, range: std::ops::RangeInclusive<i64>, cursor: &mut Cursor) -> Result<i64> {
        let (mut start, number) = (*cursor, self.constant(cursor)?);
        if !range.contains(&number) {
            return Err(start.error(format!("expected {} to {}, not {number}", range.start(), range.end())));
        }
        Ok(number)
    }
}
