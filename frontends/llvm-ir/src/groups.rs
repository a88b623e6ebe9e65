//! The attributes of functions, calls and variables, which numbered groups may hold.

use rustc_hash::FxHashMap;
use tinsel_ir::Result;
use tinsel_ir::mir::{Align, Attributes, Inlining, StackProtector};

use crate::attributes::{parenthesised, string_attribute, text};
use crate::lexer::Lexer;
use crate::vocabulary::{Place, pass_over};
use crate::{fault, undefined};

/// `attributes #N = { ... }`, by number.
pub type Groups<'t> = FxHashMap<u64, Group<'t>>;

/// What matters of some attributes.
#[derive(Clone, Copy, Default)]
pub struct Group<'t> {
    switches: u32,
    pub inlining: Inlining,
    protector: StackProtector,
    pub align: Align,
    stack_align: Option<Align>,
    frame_limit: Option<u32>,
    texts: [Option<&'t [u8]>; Key::RelocatedSection as usize + 1],
}

/// An attribute that is there or not.
#[derive(Clone, Copy)]
pub enum Switch {
    NoOptimize,
    OptimizeSize,
    MinimizeSize,
    FramePointer,
    FramePointerUnlessLeaf,
    Naked,
    ReturnsTwice,
    NoJumpTables,
    NoImplicitFloat,
    NoTailCalls,
    GuardSmallBuffers,
    /// It states the size of buffer that needs a guard, as every function that clang defines does.
    NamesBufferSize,
    SoftFloat,
    SavesFloats,
    SecureEntry,
    NonSecureCall,
    NoUnwind,
    UnwindTable,
    ProbesStack,
    /// It is `local_unnamed_addr`, which LLVM's optimiser works out and frontends do not write.
    Optimized,
}

/// An attribute whose value is text.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Key {
    Cpu,
    Features,
    Interrupt,
    TrapFunction,
    CallError,
    CallWarning,
    CodeSection,
    ZeroSection,
    DataSection,
    ConstantSection,
    RelocatedSection,
}

impl Key {
    fn named(name: &[u8]) -> Option<Key> {
        Some(match name {
            b"target-cpu" => Key::Cpu,
            b"target-features" => Key::Features,
            b"interrupt" => Key::Interrupt,
            b"trap-func-name" => Key::TrapFunction,
            b"dontcall-error" => Key::CallError,
            b"dontcall-warn" => Key::CallWarning,
            b"implicit-section-name" => Key::CodeSection,
            b"bss-section" => Key::ZeroSection,
            b"data-section" => Key::DataSection,
            b"rodata-section" => Key::ConstantSection,
            b"relro-section" => Key::RelocatedSection,
            _ => return None,
        })
    }
}

/// The machine that a function names, as it is written.
#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub struct NamedMachine<'t> {
    cpu: Option<&'t [u8]>,
    features: Option<&'t [u8]>,
    is_soft_float: bool,
}

impl NamedMachine<'_> {
    pub fn cpu(&self) -> Option<String> {
        self.cpu.map(text)
    }

    pub fn features(&self) -> Option<String> {
        const SOFT_FLOAT: &str = "+soft-float";
        let list = self.features.map(text);
        match list.as_deref() {
            _ if !self.is_soft_float => list,
            None | Some("") => Some(SOFT_FLOAT.into()),
            Some(written) if written.split(',').any(|switch| switch == SOFT_FLOAT) => list,
            Some(written) => Some(format!("{written},{SOFT_FLOAT}")),
        }
    }
}

impl<'t> Group<'t> {
    #[inline]
    pub fn has(&self, switch: Switch) -> bool {
        self.switches >> switch as u32 & 1 != 0
    }

    fn set(&mut self, switch: Switch) {
        self.switches |= 1 << switch as u32;
    }

    /// A value as it is written.
    pub fn get(&self, key: Key) -> Option<&'t [u8]> {
        self.texts[key as usize]
    }

    pub fn machine(&self) -> NamedMachine<'t> {
        NamedMachine {
            cpu: self.get(Key::Cpu),
            features: self.get(Key::Features),
            is_soft_float: self.has(Switch::SoftFloat),
        }
    }

    /// Reads one attribute, or a reference to a group.
    pub fn parse_one(&mut self, lex: &mut Lexer<'t>, groups: &Groups<'t>) -> Result<()> {
        let at = lex.at();
        match lex.peek() {
            b'#' => {
                let number = lex.numbered(b'#')?;
                let missing = || undefined(at, format!("attribute group `#{number}` is not defined"));
                self.merge(groups.get(&number).ok_or_else(missing)?);
                Ok(())
            }
            b'"' => string_attribute(lex).and_then(|(name, value)| self.note_string(name, value, at)),
            _ => self.parse_keyword(lex),
        }
    }

    fn note_string(&mut self, name: &[u8], value: &'t [u8], at: usize) -> Result<()> {
        let number = || text(value).parse::<u32>().map_err(|_| fault(at, "the attribute's value must be a number"));
        match (name, value) {
            _ if let Some(key) = Key::named(name) => self.texts[key as usize] = Some(value),
            (b"frame-pointer", b"all" | b"reserved") => self.set(Switch::FramePointer),
            (b"frame-pointer", b"non-leaf" | b"non-leaf-no-reserve") => self.set(Switch::FramePointerUnlessLeaf),
            (b"no-jump-tables", b"true") => self.set(Switch::NoJumpTables),
            (b"disable-tail-calls", b"true") => self.set(Switch::NoTailCalls),
            (b"use-soft-float", b"true") => self.set(Switch::SoftFloat),
            (b"probe-stack", b"inline-asm") => self.set(Switch::ProbesStack),
            (b"stack-probe-size", _) if number()? >= 4096 => {}
            (b"save-fp", _) => self.set(Switch::SavesFloats),
            (b"cmse_nonsecure_entry", _) => self.set(Switch::SecureEntry),
            (b"cmse_nonsecure_call", _) => self.set(Switch::NonSecureCall),
            (b"stackrealign", _) => self.stack_align = self.stack_align.max(Some(Align::BYTE)),
            (b"warn-stack-size", _) => self.frame_limit = Some(number()?),
            (b"stack-protector-buffer-size", _) => {
                self.set(Switch::NamesBufferSize);
                if number()? < 8 {
                    self.set(Switch::GuardSmallBuffers);
                }
            }
            _ => pass_over(Place::Function, name, value, at)?,
        }
        Ok(())
    }

    fn parse_keyword(&mut self, lex: &mut Lexer<'t>) -> Result<()> {
        let start = *lex;
        let alignment = |lex: &mut Lexer<'t>| {
            lex.eat(b'=');
            if lex.peek() == b'(' { parenthesised(lex, Lexer::alignment) } else { lex.alignment() }
        };
        match lex.word() {
            b"optnone" => self.set(Switch::NoOptimize),
            b"optsize" => self.set(Switch::OptimizeSize),
            b"minsize" => self.set(Switch::MinimizeSize),
            b"noimplicitfloat" => self.set(Switch::NoImplicitFloat),
            b"inlinehint" => self.inlining = self.inlining.max(Inlining::Hinted),
            b"alwaysinline" => self.inlining = self.inlining.max(Inlining::Always),
            b"noinline" => self.inlining = Inlining::Never,
            b"local_unnamed_addr" => self.set(Switch::Optimized),
            b"nounwind" => self.set(Switch::NoUnwind),
            b"uwtable" => lex.skip_arguments().map(|()| self.set(Switch::UnwindTable))?,
            b"naked" => self.set(Switch::Naked),
            b"returns_twice" => self.set(Switch::ReturnsTwice),
            b"ssp" => self.protector = self.protector.max(StackProtector::Buffers),
            b"sspstrong" => self.protector = self.protector.max(StackProtector::Strong),
            b"sspreq" => self.protector = StackProtector::Always,
            b"align" => self.align = alignment(lex)?,
            b"alignstack" => self.stack_align = Some(alignment(lex)?),
            word @ [b'a'..=b'z', ..] => {
                pass_over(Place::Function, word, b"", start.at())?;
                lex.skip_arguments()?;
            }
            _ => return Err(start.expected("an attribute")),
        }
        Ok(())
    }

    fn merge(&mut self, other: &Group<'t>) {
        self.switches |= other.switches;
        self.protector = self.protector.max(other.protector);
        self.inlining = self.inlining.max(other.inlining);
        self.align = self.align.max(other.align);
        self.stack_align = self.stack_align.max(other.stack_align);
        self.frame_limit = other.frame_limit.or(self.frame_limit);
        self.texts = std::array::from_fn(|key| other.texts[key].or(self.texts[key]));
    }

    /// The same in machine IR, for a function of a module whose CPU and features are `usual`.
    pub fn apply(&self, to: &mut Attributes, usual: NamedMachine) {
        to.no_optimize = self.has(Switch::NoOptimize);
        to.minimize_size = self.has(Switch::MinimizeSize);
        to.optimize_size = self.has(Switch::OptimizeSize) || to.minimize_size;
        to.inlining = self.inlining;
        to.frame_pointer = self.has(Switch::FramePointer);
        to.unwind_table = self.has(Switch::UnwindTable);
        to.probes_stack = self.has(Switch::ProbesStack);
        to.naked = self.has(Switch::Naked);
        to.no_implicit_float = self.has(Switch::NoImplicitFloat);
        to.no_jump_tables = self.has(Switch::NoJumpTables);
        to.saves_floats = self.has(Switch::SavesFloats);
        to.stack_protector = match self.protector {
            StackProtector::Buffers if self.has(Switch::GuardSmallBuffers) => StackProtector::Strong,
            protector => protector,
        };
        (to.stack_align, to.frame_limit) = (self.stack_align, self.frame_limit);
        to.interrupt = self.get(Key::Interrupt).map(text);
        // What a function leaves out is the triple's, and not the module's.
        let own = self.machine();
        to.cpu = (own.cpu != usual.cpu).then(|| own.cpu().unwrap_or_else(|| "generic".into()));
        let has_own_features = (own.features, own.is_soft_float) != (usual.features, usual.is_soft_float);
        to.features = has_own_features.then(|| own.features().unwrap_or_default());
    }
}
