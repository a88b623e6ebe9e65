//! What a function holds beside its instructions.

use crate::mir::{Align, Inlining, Symbol};

/// Which functions get a guard against overruns of their stack objects.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
#[non_exhaustive]
pub enum StackProtector {
    /// None.
    #[default]
    Off,
    /// Those with a buffer of 8 bytes or more, or with a dynamic allocation.
    Buffers,
    /// Those with any array, or a stack object whose address escapes.
    Strong,
    /// All.
    Always,
}

/// The most stack that is taken between two probes. It is half a page, as a caller may have left that much untouched.
pub const PROBE_STEP: u32 = 2048;

/// How to compile a function.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Attributes {
    /// Do not optimise.
    pub no_optimize: bool,
    /// Prefer small code.
    pub optimize_size: bool,
    /// Prefer small code at any cost.
    pub minimize_size: bool,
    /// Whether to put its body in place of its calls.
    pub inlining: Inlining,
    /// Keep a frame pointer.
    pub frame_pointer: bool,
    /// Its stack pointer moves after the prologue. The back end sets this.
    pub dynamic_stack: bool,
    /// Emit neither prologue nor epilogue.
    pub naked: bool,
    /// It calls something that returns twice, such as `setjmp`.
    pub calls_returns_twice: bool,
    /// It changes how floats are rounded, so no float operation may move or be shared.
    pub changes_float_mode: bool,
    /// Switches must not become jump tables.
    pub no_jump_tables: bool,
    /// Code that names no float or vector must not use their registers.
    pub no_implicit_float: bool,
    /// The running program must be able to unwind it, as an exception does that passes through.
    pub unwind_table: bool,
    /// The routine that decides where exceptions land in it. A function with one has an unwind table.
    pub personality: Option<Symbol>,
    /// The types whose selectors its code knows, from 1 on. The back end sets this.
    pub caught_types: Vec<Symbol>,
    /// It touches each page of the stack that it takes, so that it cannot skip a guard page.
    pub probes_stack: bool,
    /// When to guard the stack.
    pub stack_protector: StackProtector,
    /// The kind of interrupt that it handles, which may be empty.
    pub interrupt: Option<String>,
    /// As a handler, it saves the floating-point registers that its callees may change.
    pub saves_floats: bool,
    /// Its caller may leave the stack misaligned, so it aligns that itself: to this, or as the convention asks.
    pub stack_align: Option<Align>,
    /// A frame of more bytes than this gets a warning.
    pub frame_limit: Option<u32>,
    /// The most stack that it takes, but for what it allocates at run time. The pass `frame` sets this.
    pub stack_bytes: Option<u32>,
    /// Its CPU, where that differs from the module's.
    pub cpu: Option<String>,
    /// Its features, where those differ from the module's.
    pub features: Option<String>,
}

/// What a stack object is for.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum SlotKind {
    /// A variable.
    Local,
    /// A variable that is or contains an array.
    Array,
    /// A register's contents.
    Spill,
    /// The stack protector's guard, which lies above every array.
    Guard,
    /// Where an exception that has landed waits for its pad.
    Exception,
    /// Likewise its selector.
    Selector,
    /// Arguments, this many bytes above the stack pointer on entry.
    Incoming(i32),
    /// The arguments of a call, from the stack pointer up.
    Outgoing,
}

/// A stack object.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct SlotData {
    /// In bytes.
    pub size: u32,
    /// What its address must be a multiple of.
    pub align: Align,
    /// What it is for.
    pub kind: SlotKind,
    /// How far it lies above the stack pointer on entry, once the pass `frame` has placed it. MIR text does not keep this.
    pub from_entry: Option<i32>,
}

impl SlotData {
    /// A stack object.
    pub fn new(kind: SlotKind, size: u32, align: Align) -> SlotData {
        SlotData { size, align, kind, from_entry: None }
    }
}

/// A symbol that compiling a function brought in. Functions are compiled in parallel and cannot add to their module.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum HelperSymbol {
    /// Something in a run-time library, or in the module if that has the name.
    External(&'static str),
    /// A private word of data that holds the address of a library symbol.
    ExternalAddress(&'static str),
    /// A private word of data that holds the address of a symbol.
    Address(Symbol),
    /// Private, read-only data: the words of a constant vector.
    Words([u32; 4]),
    /// A private, read-only word of data that the linker fills in.
    Relocated {
        /// What it is about.
        symbol: Symbol,
        /// The ELF relocation type.
        relocation: u32,
        /// What follows the symbol's name in assembly to ask for that relocation.
        suffix: &'static str,
    },
}
