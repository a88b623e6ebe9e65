//! The analyses, against what the opcodes are declared to do and against small functions.

mod alias;
mod known_bits;
mod soundness;

use tinsel_ir::mir::{Function, Inst, Module};
use tinsel_ir::{GENERIC, text};

/// A module with one function.
struct Subject {
    module: Module,
    function: Function,
}

impl Subject {
    fn parse(source: &str) -> Subject {
        let mut parsed = text::parse(source, &GENERIC).unwrap_or_else(|error| {
            panic!("{error}\nat: {:.60}", &source[error.origin().offset().unwrap_or(0)..]);
        });
        Subject { function: parsed.functions.remove(0), module: parsed.module }
    }

    fn insts(&self) -> impl Iterator<Item = Inst> {
        self.function.blocks().flat_map(|block| self.function.insts(block))
    }
}
