//! The statements that start with a dot.

mod data;
mod files;
mod frames;
mod lines;
mod machine;
mod sections;
mod symbols;

use object::elf::{STB_GLOBAL, STB_LOCAL, STB_WEAK, STV_HIDDEN, STV_INTERNAL, STV_PROTECTED};
use tinsel_ir::tables::platform::Key;
use tinsel_ir::{Error, Result};

pub(super) use self::frames::Frame;
use super::cursor::{Cursor, quoted};
use super::source::Spot;
use super::{Assembler, Fault, compiled};

/// These only concern listings and other tools.
const DROPPED: &[&str] = &[
    ".addrsig",
    ".addrsig_sym",
    ".eject",
    ".endfunc",
    ".extern",
    ".func",
    ".ident",
    ".list",
    ".nolist",
    ".psize",
    ".sbttl",
    ".title",
];

impl Assembler<'_> {
    /// `name` is in lower case.
    pub(super) fn directive(&mut self, name: &[u8], cursor: &mut Cursor, spot: &Spot) -> Result<(), Fault> {
        let Some(lines) = self.directive_alias(name, *cursor) else { return self.own_directive(name, cursor, spot) };
        for line in lines.split(|&byte| byte == b'\n').filter(|line| !line.trim_ascii().is_empty()) {
            let cursor = &mut Cursor::new(line, 0);
            self.own_directive(cursor.plain_name(), cursor, spot).map_err(|fault| match fault {
                Fault::Here(error) => Fault::Here(error.moved(Default::default())),
                located => located,
            })?;
        }
        Ok(())
    }

    fn own_directive(&mut self, name: &[u8], cursor: &mut Cursor, spot: &Spot) -> Result<(), Fault> {
        if let Some(outcome) = self.conditional(name, cursor, spot) {
            return Ok(outcome?);
        }
        match name {
            b".irp" | b".irpc" => self.repeat_for_each(name == b".irpc", cursor, spot)?,
            b".include" => self.include(cursor, spot)?,
            _ if let Some(name) = name.strip_prefix(b".cfi_") => self.frame_directive(name, cursor, spot)?,
            _ if DROPPED.iter().any(|each| each.as_bytes() == name) => _ = cursor.rest(),
            _ => self.plain_directive(name, cursor, spot)?,
        }
        Ok(cursor.finish()?)
    }

    fn plain_directive(&mut self, name: &[u8], cursor: &mut Cursor, spot: &Spot) -> Result<()> {
        match name {
            compiled::INSTRUCTION if self.compiled.is_some() => self.compiled_instruction(cursor, spot),
            compiled::FUNCTION if self.compiled.is_some() => self.compiled_function(cursor, spot),

            b".byte" => self.numbers(1, cursor, spot),
            b".2byte" | b".short" | b".hword" => self.numbers(2, cursor, spot),
            b".4byte" | b".long" | b".int" | b".word" => self.numbers(4, cursor, spot),
            b".8byte" | b".quad" | b".xword" | b".dword" => self.numbers(8, cursor, spot),
            b".float" | b".single" | b".double" => self.reals(name == b".double", cursor, spot),
            b".uleb128" | b".sleb128" => self.leb128s(name == b".sleb128", cursor, spot),
            b".ascii" | b".asciz" | b".string" => self.strings(name != b".ascii", cursor, spot),
            b".space" | b".skip" | b".zero" => self.space(cursor, spot),
            b".fill" => self.fill_with(cursor, spot),
            b".org" => self.origin(cursor, spot),
            b".align" | b".p2align" => self.align(true, 1, cursor, spot),
            b".p2alignw" => self.align(true, 2, cursor, spot),
            b".p2alignl" => self.align(true, 4, cursor, spot),
            b".balign" => self.align(false, 1, cursor, spot),
            b".balignw" => self.align(false, 2, cursor, spot),
            b".balignl" => self.align(false, 4, cursor, spot),
            b".ltorg" | b".pool" => self.write_pool(),
            b".reloc" if self.format.get(Key::Ehabi).is_some() => self.relocation(cursor, spot),
            b".incbin" => self.include_bytes(cursor, spot),

            b".text" | b".data" | b".bss" => self.standard_section(name, cursor),
            b".section" | b".pushsection" => self.section(name == b".pushsection", cursor, spot),
            b".popsection" => self.pop_section(),
            b".previous" => self.previous_section(),
            b".subsection" => self.subsection(cursor),

            b".globl" | b".global" => self.bind(STB_GLOBAL, cursor),
            b".weak" => self.bind(STB_WEAK, cursor),
            b".local" => self.bind(STB_LOCAL, cursor),
            b".hidden" => self.restrict(STV_HIDDEN, cursor),
            b".protected" => self.restrict(STV_PROTECTED, cursor),
            b".internal" => self.restrict(STV_INTERNAL, cursor),
            b".type" => self.symbol_type(cursor),
            b".size" => self.symbol_size(cursor, spot),
            b".set" | b".equ" => self.set(cursor, spot).map(drop),
            b".equiv" | b".eqv" => self.set_once(name == b".eqv", cursor, spot),
            b".comm" | b".lcomm" => self.common(name == b".lcomm", cursor, spot),
            b".unreq" => self.forget_name(cursor),
            b".loc" => self.source_line(cursor, spot),
            b".file" => self.file(cursor),

            b".macro" => self.define_macro(cursor, spot),
            b".purgem" => self.purge_macro(cursor),
            b".exitm" => self.exit_macro(),
            b".rept" => self.repeat(cursor, spot),
            b".endm" | b".endr" => Err(Error::new(format!("{} ends nothing", quoted(name)))),
            b".end" => {
                self.input.end();
                Ok(())
            }
            b".err" | b".error" => Err(message(name, cursor)?),
            b".warning" => message(name, cursor).map(|warning| self.warnings.push(spot.locate(warning))),

            b".cpu" | b".arch" => self.choose_cpu(name == b".cpu", cursor),
            b".arch_extension" => self.extend_cpu(cursor.rest()),
            b".features" => self.machine.switch(&String::from_utf8_lossy(cursor.rest())),
            b".own_set" | b".foreign_set" => {
                self.machine.is_foreign = name == b".foreign_set";
                Ok(())
            }
            b".refuse_instructions" => {
                self.machine.refusal = String::from_utf8_lossy(cursor.rest()).replace(char::is_control, " ");
                Ok(())
            }
            b".next_is_function" => {
                self.next_is_function = true;
                Ok(())
            }
            _ => self.declared_directive(name, cursor, spot),
        }
    }

    /// One whose name the rules give.
    fn declared_directive(&mut self, name: &[u8], cursor: &mut Cursor, spot: &Spot) -> Result<()> {
        let (stem, width) = self.index.without_width(name);
        let is_written_by_compiler = || {
            let settings = self.machine.rules().settings.iter();
            let own = settings.filter(|setting| matches!(setting.key, Key::Cpu | Key::Mode | Key::BeforeFunction));
            let statement = [name, b" ", cursor.ahead().trim_ascii()].concat();
            own.flat_map(|setting| setting.texts)
                .any(|line| self.machine.cpu.fill_in(line).as_bytes() == statement.trim_ascii())
        };
        if stem == b".inst" {
            self.raw_instructions(width, cursor, spot)
        } else if name == self.format.attribute_directive().as_bytes() {
            self.attribute(cursor)
        } else if name == self.format.function_alias_directive().as_bytes() {
            self.set(cursor, spot).map(|symbol| self.symbols[symbol].kind = object::elf::STT_FUNC)
        } else if is_written_by_compiler() {
            cursor.rest();
            Ok(())
        } else if self.index.has_encoding(name) {
            self.instruction(name, *cursor, spot).map(|()| _ = cursor.rest())
        } else if self.index.knows(name) {
            Err(cursor.expected(&format!("something that {} takes", quoted(name))))
        } else {
            Err(Error::new(format!("unknown directive {}", quoted(name))))
        }
    }

    /// Calls `each` for every item of a list with commas, which may be empty.
    fn for_each(
        &mut self,
        cursor: &mut Cursor,
        mut each: impl FnMut(&mut Self, &mut Cursor) -> Result<()>,
    ) -> Result<()> {
        let mut has_more = !cursor.is_done();
        while has_more {
            each(self, cursor)?;
            has_more = cursor.eat(b',');
        }
        Ok(())
    }
}

/// What `.error` or `.warning` says.
fn message(directive: &[u8], cursor: &mut Cursor) -> Result<Error> {
    let text = match cursor.peek() {
        Some(b'"') => cursor.string()?,
        Some(_) => cursor.rest().to_vec(),
        None => format!("{} is reached", quoted(directive)).into_bytes(),
    };
    Ok(Error::new(String::from_utf8_lossy(&text).replace(char::is_control, " ")))
}
