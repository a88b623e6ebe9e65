//! Machine IR as text, in both directions. `docs/mir.md` describes the format.

mod llvm;
mod parse;

use tinsel_tables::RuleSet;

pub use self::llvm::embedded_ir;
use self::parse::Parser;
use crate::mir::{Function, Module, Origin, TargetOptions};
pub use crate::print::{FunctionPrinter, Printer};
#[doc(hidden)]
pub use crate::spelling::pointer_bits;
use crate::verify::Phase;
use crate::{Error, Result};

/// What a MIR file holds.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Parsed {
    /// Its symbols, data and options.
    pub module: Module,
    /// Its functions, in order. Each has passed the verifier, given every CPU feature.
    pub functions: Vec<Function>,
    /// How far they have come.
    pub phase: Phase,
}

/// What a MIR file says about its machine, which decides the rule set to [`parse`] it with.
pub fn target_options(text: &str) -> Result<TargetOptions> {
    check_line_ends(text)?;
    if llvm::is_yaml(text) { Ok(llvm::target_options(text)) } else { parse::target_options(text) }
}

/// Reads MIR text, or a `.mir` file from LLVM's IR translator. Origins are byte offsets into `text`.
pub fn parse(text: &str, rules: &RuleSet) -> Result<Parsed> {
    parse_in(Module::default(), text, rules)
}

/// Like [`parse`], with symbols that are already declared, such as those of the file's [`embedded_ir`].
pub fn parse_in(module: Module, text: &str, rules: &RuleSet) -> Result<Parsed> {
    check_line_ends(text)?;
    let mut parser = Parser::new(module, text, rules);
    if llvm::is_yaml(text) {
        parser.llvm_file()?;
    } else {
        parser.file()?;
    }
    parser.finish()
}

/// Without this, a file with the line ends of old Macs would be one line, and perhaps one comment.
fn check_line_ends(text: &str) -> Result<()> {
    let alone =
        text.match_indices('\r').find(|found| !matches!(text.as_bytes().get(found.0 + 1), None | Some(b'\n' | b'\r')));
    alone.map_or(Ok(()), |(at, _)| {
        let error =
            Error::new("the line ends in a carriage return alone").note("save the file with LF or CRLF line ends");
        Err(error.at(Origin::new(at)))
    })
}
