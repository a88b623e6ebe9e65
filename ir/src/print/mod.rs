//! Writes machine IR as text. It takes malformed functions too, since the verifier shows them.

mod function;
mod header;
mod inst;

use std::fmt::{self, Display, Write};

use tinsel_tables::RuleSet;

pub use self::function::FunctionPrinter;
use crate::mir::{Align, Entity, Function, Inst, Module, Param, Passing, Signature, Symbol, Ty};
use crate::phase::Phase;
use crate::spelling::{self, CONVENTIONS, EXTENSIONS, PASSINGS, Switches, Words};

/// Writes a module and its functions as text.
#[derive(Clone, Copy)]
pub struct Printer<'a> {
    module: &'a Module,
    rules: &'a RuleSet,
    pointer_bits: u32,
    phase: Phase,
    shows_rules: bool,
    renumbers: bool,
}

impl<'a> Printer<'a> {
    /// A printer for the functions of a module.
    pub fn new(module: &'a Module, rules: &'a RuleSet) -> Printer<'a> {
        let pointer_bits = spelling::pointer_bits(rules);
        Printer { module, rules, pointer_bits, phase: Phase::Generic, shows_rules: false, renumbers: true }
    }

    /// Whether to follow each instruction with the name of the rule that selected it, as a comment.
    #[must_use]
    pub fn with_rule_names(self, shows_rules: bool) -> Self {
        Printer { shows_rules, ..self }
    }

    /// Makes the module's header say how far its functions have come.
    #[must_use]
    pub fn in_phase(self, phase: Phase) -> Self {
        Printer { phase, ..self }
    }

    /// Names values and blocks by their indices, which last from pass to pass, and not in order of appearance.
    #[must_use]
    pub fn with_lasting_numbers(self) -> Self {
        Printer { renumbers: false, ..self }
    }

    /// All that the module holds beside its functions.
    pub fn module_header(&self) -> String {
        fmt::from_fn(|out| self.write_header(out)).to_string()
    }

    /// A whole function, ending in a newline.
    pub fn function(&self, function: &Function) -> String {
        self.of(function).to_string()
    }

    /// One instruction, with no newline. Unless the numbers are lasting ones, it numbers the whole function; for many
    /// instructions use [`Printer::of`].
    pub fn inst(&self, function: &Function, inst: Inst) -> String {
        if self.renumbers { self.of(function) } else { FunctionPrinter::by_index(*self, function) }.inst(inst)
    }

    /// A printer for the parts of one function.
    pub fn of<'f>(&self, function: &'f Function) -> FunctionPrinter<'f>
    where
        'a: 'f,
    {
        FunctionPrinter::new(*self, function)
    }

    fn ty(&self, ty: Ty) -> impl Display {
        fmt::from_fn(move |out| match ty.element() {
            lane if !lane.is_pointer() || lane.bits() == self.pointer_bits => write!(out, "{ty}"),
            lane if ty.is_vector() => write!(out, "<{} x {lane}_{}>", ty.lanes(), lane.bits()),
            _ => write!(out, "{ty}_{}", ty.bits()),
        })
    }

    fn symbol(&self, symbol: Symbol) -> impl Display {
        fmt::from_fn(move |out| match symbol.index() < self.module.symbols().len() {
            true => write!(out, "@{}", name(self.module.name(symbol))),
            false => write!(out, "{symbol:?}"),
        })
    }

    fn param(&self, param: &Param) -> impl Display {
        fmt::from_fn(move |out| {
            let Param { ty, extension, passing, align, stack_align, noalias } = *param;
            write!(out, "{}{}{}", self.ty(ty), word(EXTENSIONS, extension), word(PASSINGS, passing))?;
            if let Passing::ByValue(bytes) = passing {
                write!(out, " byval {bytes}")?;
            }
            out.write_str(if noalias { " noalias" } else { "" })?;
            write!(out, "{}{}", alignment(align), optional("stack_align", stack_align.map(Align::bytes)))
        })
    }

    fn signature(&self, signature: &Signature) -> impl Display {
        fmt::from_fn(move |out| {
            let Signature { params, results, variadic, convention, nonsecure } = signature;
            let mut listed: Vec<_> = params.iter().map(|param| self.param(param).to_string()).collect();
            if let Some(named) = *variadic {
                listed.insert(params.len().min(named as usize), "...".into());
            }
            write!(out, "({})", list(&listed))?;
            match results.as_slice() {
                [] => {}
                [only] => write!(out, " -> {}", self.param(only))?,
                several => write!(out, " -> ({})", list(several.iter().map(|result| self.param(result))))?,
            }
            write!(out, "{}{}", word(CONVENTIONS, *convention), if *nonsecure { " nonsecure" } else { "" })
        })
    }
}

/// Items with commas between.
fn list<I: IntoIterator<Item: Display> + Clone>(items: I) -> impl Display {
    fmt::from_fn(move |out| {
        let mut items = items.clone().into_iter().enumerate();
        items.try_for_each(|(index, item)| write!(out, "{}{item}", if index == 0 { "" } else { ", " }))
    })
}

/// A space and the member's word, if it has one.
fn word<T: PartialEq>(words: Words<T>, member: T) -> impl Display {
    let word = spelling::word_for(words, member);
    fmt::from_fn(move |out| word.map_or(Ok(()), |word| write!(out, " {word}")))
}

/// A space and a word for each switch that is on.
fn switches<T>(table: Switches<T>, mut holder: T) -> String {
    table.iter().filter(|switch| *switch.0(&mut holder)).flat_map(|switch| [" ", switch.1]).collect()
}

/// A space, a key and its value, if there is one.
fn optional(key: &str, value: Option<impl Display>) -> impl Display {
    fmt::from_fn(move |out| value.as_ref().map_or(Ok(()), |value| write!(out, " {key} {value}")))
}

fn alignment(align: Align) -> impl Display {
    optional("align", (align != Align::BYTE).then_some(align.bytes()))
}

/// What is added to an address, if anything.
fn offset(bytes: i64) -> impl Display {
    fmt::from_fn(move |out| match bytes {
        0 => Ok(()),
        _ => write!(out, " {} {}", if bytes < 0 { '-' } else { '+' }, bytes.unsigned_abs()),
    })
}

fn quoted(text: impl AsRef<[u8]>) -> impl Display {
    fmt::from_fn(move |out| {
        out.write_char('"')?;
        for &byte in text.as_ref() {
            match byte {
                b' '..=b'~' if !matches!(byte, b'"' | b'\\') => out.write_char(byte.into())?,
                _ => write!(out, "\\{byte:02X}")?,
            }
        }
        out.write_char('"')
    })
}

/// A name, quoted if it has to be.
fn name(bytes: &[u8]) -> impl Display {
    fmt::from_fn(move |out| match str::from_utf8(bytes) {
        Ok(plain) if !plain.is_empty() && plain.bytes().all(spelling::is_name_byte) => out.write_str(plain),
        _ => write!(out, "{}", quoted(bytes)),
    })
}
