//! Calling conventions, and the attributes of parameters and functions.

use rustc_hash::FxHashMap;
use tinsel_selector::Result;
use tinsel_selector::mir::{Align, Attributes, Convention, Extension, Param, Passing, StackProtector, Ty};

use crate::lexer::{Lexer, shown, unescape};
use crate::types::{Type, Types};
use crate::{fault, undefined, unsupported};

#[inline]
pub fn convention(lex: &mut Lexer) -> Result<Convention> {
    let word = lex.peek_word();
    let convention = match word {
        b"ccc" | b"fastcc" | b"coldcc" => Convention::C,
        b"arm_aapcscc" => Convention::SoftFloat,
        b"arm_aapcs_vfpcc" => Convention::HardFloat,
        [.., b'c', b'c'] | [b'c', b'c', ..] | [.., b'_', b'p', b'c', b's'] => {
            let what = format!("the calling convention `{}`", shown(word));
            return Err(unsupported(lex.at(), what, "use the C convention"));
        }
        _ => return Ok(Convention::C),
    };
    lex.advance(word.len());
    Ok(convention)
}

/// What the attributes of a parameter, an argument or a result say.
#[derive(Clone, Copy)]
pub struct ParamAttributes {
    /// All but its type.
    pub param: Param,
    /// The `elementtype`.
    pub element: Option<Type>,
    has_align: bool,
}

impl ParamAttributes {
    #[inline]
    pub fn parse(lex: &mut Lexer, types: &mut Types) -> Result<ParamAttributes> {
        let mut attributes = ParamAttributes { param: Param::new(Ty::S32), element: None, has_align: false };
        while lex.eat_word("noundef") || matches!(lex.peek(), b'a'..=b'z' | b'"') && attributes.parse_one(lex, types)? {
        }
        Ok(attributes)
    }

    fn parse_one(&mut self, lex: &mut Lexer, types: &mut Types) -> Result<bool> {
        let (start, param) = (*lex, &mut self.param);
        if lex.peek() == b'"' {
            return string_attribute(lex).map(|_| true);
        }
        match lex.word() {
            b"zeroext" => param.extension = Extension::Zero,
            b"signext" => param.extension = Extension::Sign,
            b"noalias" => param.noalias = true,
            b"align" => {
                param.align = if lex.peek() == b'(' { parenthesised(lex, Lexer::alignment)? } else { lex.alignment()? };
                self.has_align = true;
            }
            b"alignstack" => param.stack_align = Some(parenthesised(lex, Lexer::alignment)?),
            b"elementtype" => self.element = Some(parenthesised(lex, |lex| types.parse(lex))?),
            b"byval" => {
                let ty = parenthesised(lex, |lex| types.parse_sized(lex))?;
                let size = u32::try_from(types.size(ty)).ok().filter(|&size| size <= 1 << 30);
                let size = size.ok_or_else(|| fault(start.at(), "an argument can have at most 1 GiB"))?;
                param.passing = Passing::ByValue(size);
                if !self.has_align {
                    param.align = types.align(ty);
                }
            }
            b"sret" => {
                param.passing = Passing::ResultAddress;
                lex.skip_arguments()?;
            }
            b"nonnull"
            | b"nocapture"
            | b"readonly"
            | b"readnone"
            | b"writeonly"
            | b"writable"
            | b"returned"
            | b"immarg"
            | b"nofree"
            | b"inreg"
            | b"noext"
            | b"allocalign"
            | b"allocptr"
            | b"dead_on_unwind"
            | b"dead_on_return"
            | b"captures"
            | b"dereferenceable"
            | b"dereferenceable_or_null"
            | b"range"
            | b"nofpclass"
            | b"initializes"
            | b"byref" => lex.skip_arguments()?,
            word @ (b"nest" | b"inalloca" | b"preallocated" | b"swiftself" | b"swiftasync" | b"swifterror") => {
                let what = format!("the attribute `{}`", shown(word));
                return Err(unsupported(start.at(), what, "pass the value as a plain parameter"));
            }
            _ => {
                *lex = start;
                return Ok(false);
            }
        }
        Ok(true)
    }
}

fn parenthesised<'t, T>(lex: &mut Lexer<'t>, parse: impl FnOnce(&mut Lexer<'t>) -> Result<T>) -> Result<T> {
    lex.expect(b'(')?;
    let inside = parse(lex)?;
    lex.expect(b')').map(|()| inside)
}

/// `"key"` or `"key"="value"`.
fn string_attribute<'t>(lex: &mut Lexer<'t>) -> Result<(&'t [u8], &'t [u8])> {
    Ok((lex.string()?, if lex.eat(b'=') { lex.string()? } else { b"" }))
}

/// `attributes #N = { ... }`, by number.
pub type Groups<'t> = FxHashMap<u64, FunctionAttributes<'t>>;

/// What matters of the attributes of a function or a call.
#[derive(Clone, Copy, Default)]
pub struct FunctionAttributes<'t> {
    switches: u16,
    protector: StackProtector,
    pub align: Align,
    pub cpu: Option<&'t [u8]>,
    pub features: Option<&'t [u8]>,
    interrupt: Option<&'t [u8]>,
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
}

impl<'t> FunctionAttributes<'t> {
    #[inline]
    pub fn has(&self, switch: Switch) -> bool {
        self.switches >> switch as u16 & 1 != 0
    }

    fn set(&mut self, switch: Switch) {
        self.switches |= 1 << switch as u16;
    }

    /// Reads one attribute, or a reference to a group. Those that only inform optimisers are passed over.
    pub fn parse_one(&mut self, lex: &mut Lexer<'t>, groups: &Groups<'t>) -> Result<()> {
        let start = *lex;
        match lex.peek() {
            b'#' => {
                let number = lex.numbered(b'#')?;
                let missing = || undefined(start.at(), format!("attribute group `#{number}` is not defined"));
                self.merge(groups.get(&number).ok_or_else(missing)?);
            }
            b'"' => match string_attribute(lex)? {
                (b"target-cpu", cpu) => self.cpu = Some(cpu),
                (b"target-features", features) => self.features = Some(features),
                (b"interrupt", kind) => self.interrupt = Some(kind),
                (b"frame-pointer", b"all") => self.set(Switch::FramePointer),
                (b"frame-pointer", kind) if kind.starts_with(b"non-leaf") => self.set(Switch::FramePointerUnlessLeaf),
                (b"no-jump-tables", b"true") => self.set(Switch::NoJumpTables),
                (b"disable-tail-calls", b"true") => self.set(Switch::NoTailCalls),
                (key @ (b"cmse_nonsecure_entry" | b"cmse_nonsecure_call" | b"split-stack"), _) => {
                    let what = format!("the attribute \"{}\"", shown(key));
                    return Err(unsupported(start.at(), what, "compile this file with clang itself"));
                }
                (b"stack-protector-buffer-size", [b'0'..=b'7']) => self.set(Switch::GuardSmallBuffers),
                (_, b"none" | b"false" | b"skip" | b"0" | b"xray-never") => {}
                (key, _) => refuse_added_code(key, start.at())?,
            },
            _ => match lex.word() {
                b"optnone" => self.set(Switch::NoOptimize),
                b"optsize" => self.set(Switch::OptimizeSize),
                b"minsize" => self.set(Switch::MinimizeSize),
                b"noimplicitfloat" => self.set(Switch::NoImplicitFloat),
                b"naked" => self.set(Switch::Naked),
                b"returns_twice" => self.set(Switch::ReturnsTwice),
                b"ssp" => self.protector = self.protector.max(StackProtector::Buffers),
                b"sspstrong" => self.protector = self.protector.max(StackProtector::Strong),
                b"sspreq" => self.protector = StackProtector::Always,
                b"align" => {
                    lex.eat(b'=');
                    self.align = lex.alignment()?;
                }
                [b'a'..=b'z', ..] if lex.eat(b'=') => drop(lex.word()),
                word @ [b'a'..=b'z', ..] => {
                    refuse_added_code(word, start.at())?;
                    lex.skip_arguments()?;
                }
                _ => return Err(start.expected("an attribute")),
            },
        }
        Ok(())
    }

    fn merge(&mut self, other: &FunctionAttributes<'t>) {
        *self = FunctionAttributes {
            switches: self.switches | other.switches,
            protector: self.protector.max(other.protector),
            align: self.align.max(other.align),
            cpu: other.cpu.or(self.cpu),
            features: other.features.or(self.features),
            interrupt: other.interrupt.or(self.interrupt),
        };
    }

    /// The same in machine IR, for a function of a module whose CPU and features came from `usual`.
    pub fn apply(&self, to: &mut Attributes, usual: &FunctionAttributes) {
        to.no_optimize = self.has(Switch::NoOptimize);
        to.minimize_size = self.has(Switch::MinimizeSize);
        to.optimize_size = self.has(Switch::OptimizeSize) || to.minimize_size;
        to.frame_pointer = self.has(Switch::FramePointer);
        to.naked = self.has(Switch::Naked);
        to.no_implicit_float = self.has(Switch::NoImplicitFloat);
        to.no_jump_tables = self.has(Switch::NoJumpTables);
        to.stack_protector = match self.protector {
            StackProtector::Buffers if self.has(Switch::GuardSmallBuffers) => StackProtector::Strong,
            protector => protector,
        };
        to.interrupt = self.interrupt.map(text);
        to.cpu = self.cpu.filter(|&cpu| Some(cpu) != usual.cpu).map(text);
        to.features = self.features.filter(|&features| Some(features) != usual.features).map(text);
    }
}

/// Hardening and instrumentation that a back end has to add are never dropped in silence.
fn refuse_added_code(attribute: &[u8], at: usize) -> Result<()> {
    let flag = match attribute {
        b"sign-return-address"
        | b"branch-target-enforcement"
        | b"branch-protection-pauth-lr"
        | b"guarded-control-stack" => "-mbranch-protection",
        b"ptrauth-returns" | b"ptrauth-indirect-gotos" | b"aarch64-jump-table-hardening" => "-mabi=pauthtest",
        b"probe-stack" => "-fstack-clash-protection",
        b"zero-call-used-regs" => "-fzero-call-used-regs",
        b"speculative_load_hardening" => "-mspeculative-load-hardening",
        b"shadowcallstack" => "-fsanitize=shadow-call-stack",
        b"safestack" => "-fsanitize=safe-stack",
        b"sanitize_memtag" => "-fsanitize=memtag",
        b"patchable-function-entry" | b"patchable-function-prefix" => "-fpatchable-function-entry",
        b"instrument-function-entry-inlined" | b"instrument-function-exit-inlined" | b"fentry-call" => "-pg",
        b"function-instrument" | b"xray-instruction-threshold" => "-fxray-instrument",
        _ => return Ok(()),
    };
    Err(unsupported(at, format!("the attribute `{}`", shown(attribute)), &format!("generate the IR without `{flag}`")))
}

/// A string whose bytes matter only as text.
pub fn text(string: &[u8]) -> String {
    String::from_utf8_lossy(&unescape(string)).into_owned()
}
