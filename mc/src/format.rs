//! What a target says about its object files and its assembler.

use tinsel_ir::mir::{Align, AsmOperand, Function, Operand};
use tinsel_ir::tables::RuleSet;
use tinsel_ir::{Error, Machine, Result};

/// A target's flavour of little-endian ELF and of GNU assembly.
pub trait Format {
    /// The ELF header's `e_machine`.
    fn elf_machine(&self) -> u16;

    /// The ELF header's `e_flags`.
    fn elf_flags(&self) -> u32 {
        0
    }

    /// The size of an address: 4 for 32-bit ELF, or 8.
    fn address_bytes(&self) -> u8;

    /// Whether relocations hold their addends (RELA), which otherwise lie in the bytes that they apply to (REL).
    fn has_explicit_addends(&self) -> bool;

    /// The ELF relocation type for a field of data, if there is one.
    fn data_relocation(&self, field: DataRelocation) -> Option<u32>;

    /// The shortest instruction that does nothing, of 1, 2 or 4 bytes. It fills the gaps between functions, and its
    /// length is the alignment of every instruction.
    fn padding(&self) -> &[u8];

    /// The least alignment of a function.
    fn function_align(&self) -> Align {
        Align::of(self.padding().len() as u64)
    }

    /// What is added to the value of a function's symbol, such as the Thumb bit.
    fn function_tag(&self) -> u8 {
        0
    }

    /// How a function starts, if it is entered in another instruction set than it is compiled for.
    fn foreign_entry(&self, _function: &Function) -> Option<ForeignEntry> {
        None
    }

    /// The processor-specific flags of a section whose functions are all for this machine, such as execute-only.
    fn code_flags(&self, _machine: &Machine) -> u32 {
        0
    }

    /// The symbols that tell code from data within a section, if the target has them.
    fn mapping_symbols(&self) -> Option<MappingSymbols> {
        None
    }

    /// One more section for objects, such as build attributes. In assembly, the preamble should say the same.
    fn extra_section(&self) -> Option<ExtraSection> {
        None
    }

    /// The lines that start an assembly file.
    fn preamble(&self) -> String {
        String::new()
    }

    /// Adds the lines that come just before a function's label.
    fn function_directives(&self, _function: &Function, _out: &mut String) {}

    /// Has the last word on a function's assembly, for syntax that depends on more than one instruction.
    fn finish_function(&self, _function: &Function, _text: &mut Vec<u8>) {}

    /// The directive that gives a function a second name.
    fn function_alias_directive(&self) -> &str {
        ".set"
    }

    /// What starts the name of a symbol or section type, as in `@function`.
    fn type_prefix(&self) -> char {
        '@'
    }

    /// What starts a comment.
    fn comment_prefix(&self) -> &str {
        "//"
    }

    /// What follows a function's name in assembly to ask for [`DataRelocation::Structor`].
    fn structor_suffix(&self) -> &str {
        ""
    }

    /// The most bytes that the assembler makes of one instruction in inline assembly.
    fn longest_instruction(&self) -> u32 {
        16
    }

    /// The lines before and after a function's inline assembly, or the module's, that take the processor to the
    /// instruction set that it was written for and back.
    fn around_assembly(&self, _function: Option<&Function>) -> [&str; 2] {
        ["", ""]
    }

    /// The lines that undo any change of mode by inline or module-level assembly.
    fn after_inline_assembly(&self) -> &str {
        ""
    }

    /// Adds an operand of inline assembly to `out`.
    ///
    /// # Errors
    /// If the modifier is unknown or does not suit the operand.
    fn inline_operand(&self, operand: &InlineOperand<'_>, out: &mut String) -> Result<()> {
        if !operand.modifier.is_empty() {
            return Err(Error::new(format!("inline assembly uses the unknown modifier `{}`", operand.modifier)));
        }
        out.push_str(operand.text);
        Ok(())
    }
}

/// A field of data that the linker fills in.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum DataRelocation {
    /// An address, in this many bytes.
    Absolute(u8),
    /// An address minus that of the field, in this many bytes.
    Relative(u8),
    /// An entry of `.init_array` or `.fini_array`.
    Structor,
}

/// The names of the symbols that start runs of code and of data.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct MappingSymbols {
    /// Starts instructions.
    pub code: &'static str,
    /// Starts data.
    pub data: &'static str,
}

/// The start of a function in another instruction set. It is aligned like an address, and its symbol has no tag.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct ForeignEntry {
    /// The code that goes on to the function's own.
    pub bytes: &'static [u8],
    /// The same as lines of assembly.
    pub text: &'static str,
    /// The mapping symbol of that instruction set.
    pub mapping_symbol: &'static str,
}

/// A section that is not loaded.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct ExtraSection {
    /// Its name.
    pub name: &'static str,
    /// Its `sh_type`.
    pub kind: u32,
    /// Its contents.
    pub bytes: Vec<u8>,
}

impl ExtraSection {
    /// A section with no flags.
    pub fn new(name: &'static str, kind: u32, bytes: Vec<u8>) -> ExtraSection {
        ExtraSection { name, kind, bytes }
    }
}

/// A use of an operand in an inline assembly template.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub struct InlineOperand<'a> {
    /// A register, a number or a symbol.
    pub operand: Operand,
    /// Its plain spelling: a register's name, a decimal number, or a symbol and its offset.
    pub text: &'a str,
    /// The `m` of `${0:m}`, or nothing.
    pub modifier: &'a str,
    /// Its kind and constraint.
    pub declared: &'a AsmOperand,
    /// The target's declarations.
    pub rules: &'static RuleSet,
}
