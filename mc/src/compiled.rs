//! A function that is ready to be written out.

use std::ops::Range;

use tinsel_ir::mir::{Align, Function, Opcode, Symbol};
use tinsel_ir::tables::RuleSet;

use super::foreign::ForeignEntry;
use super::{Output, Referent};
use crate::debug::Described;
use crate::unwind::Unwinding;

/// A place in a function's code that the linker fills in.
#[derive(Clone, Copy, Debug)]
pub struct Relocation {
    /// In bytes from the function's start.
    pub offset: u32,
    /// The ELF relocation type.
    pub kind: u32,
    /// Whose address goes there.
    pub referent: Referent,
    /// What is added to the address. Unless the format has explicit addends, the code holds this already.
    pub addend: i32,
    /// Set if the linker is not needed should the referent land in the same section.
    pub(crate) site: Option<Site>,
}

/// What it takes to encode an operand of an instruction again.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Site {
    pub opcode: Opcode,
    pub operand: u8,
    /// How far into the instruction the relocation applies.
    pub at: u8,
    /// Where the instruction's encoded operands start in `CompiledFunction::site_operands`.
    pub operands: u32,
}

/// How much stack a function takes, not counting what it calls or what its inline assembly pushes.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct StackUsage {
    /// With the registers that it saves.
    pub bytes: u32,
    /// It takes more at run time, as for `alloca`.
    pub is_dynamic: bool,
}

impl StackUsage {
    /// That of a function whose frame is laid out.
    pub(crate) fn of(function: &Function) -> Option<StackUsage> {
        Some(StackUsage { bytes: function.attributes.stack_bytes?, is_dynamic: function.attributes.dynamic_stack })
    }
}

/// One function as machine code or as assembly.
#[derive(Clone)]
pub struct CompiledFunction {
    pub(crate) symbol: Symbol,
    pub(crate) output: Output,
    pub(crate) stack: Option<StackUsage>,
    pub(crate) rules: &'static RuleSet,
    /// The processor-specific flags that its section may have.
    pub(crate) section_flags: u32,
    pub(crate) foreign_entry: Option<ForeignEntry>,
    pub(crate) align: Align,
    pub(crate) bytes: Vec<u8>,
    pub(crate) relocations: Vec<Relocation>,
    pub(crate) site_operands: Vec<i64>,
    /// What the assembly refers to, with repeats.
    pub(crate) mentions: Vec<Referent>,
    pub(crate) labels: Vec<(Symbol, u32)>,
    /// The parts of the machine code that are data.
    pub(crate) data: Vec<Range<u32>>,
    /// Its size, with inline assembly at its largest.
    pub(crate) most_bytes: u64,
    pub(crate) unwinding: Option<Box<Unwinding>>,
    pub(crate) debug: Option<Box<Described>>,
}

impl CompiledFunction {
    /// The function's name.
    pub fn symbol(&self) -> Symbol {
        self.symbol
    }

    /// The machine code, or for [`Output::Assembly`] the text. For [`Output::Mixed`] it may be either.
    pub fn bytes(&self) -> &[u8] {
        &self.bytes
    }

    /// The machine code's relocations, by rising offset. Assembly has none.
    pub fn relocations(&self) -> &[Relocation] {
        &self.relocations
    }

    /// The symbols of blocks whose address is taken, each with its offset in the machine code.
    pub fn labels(&self) -> &[(Symbol, u32)] {
        &self.labels
    }

    /// What the address of its first byte must be a multiple of, for its literal pools.
    pub fn align(&self) -> Align {
        self.align
    }

    /// How much stack it takes, if the pass that laid out its frame has said.
    pub fn stack_usage(&self) -> Option<StackUsage> {
        self.stack
    }

    pub(crate) fn referents(&self) -> impl Iterator<Item = Referent> {
        self.relocations.iter().map(|relocation| relocation.referent).chain(self.mentions.iter().copied())
    }
}

impl std::fmt::Debug for CompiledFunction {
    fn fmt(&self, out: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        out.debug_struct("CompiledFunction")
            .field("symbol", &self.symbol)
            .field("output", &self.output)
            .field("bytes", &self.bytes.len())
            .finish_non_exhaustive()
    }
}
