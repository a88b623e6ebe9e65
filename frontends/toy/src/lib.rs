//! A small typed language, written to be read as a tutorial on Tinsel's builder. `docs/toy.md` describes it.
//!
//! Text becomes tokens (`lexer`) and a tree (`parser`). `program` declares the tree's items in a module, and
//! `statement` and `expression` check types and build each function in one walk.
//!
//! ```
//! let (module, functions) = tinsel_toy::translate("fn square(x: i32) -> i32 { return x * x; }", 32)?;
//! assert_eq!(module.name(functions[0].symbol), b"square");
//! # Ok::<(), tinsel_ir::Error>(())
//! ```

mod ast;
mod constant;
mod expression;
mod lexer;
mod parser;
mod place;
mod program;
mod statement;
mod types;

use tinsel_ir::mir::{Function, Module, Origin};
use tinsel_ir::{Error, Result};

/// Translates a program for a target whose pointers have 16, 32 or 64 bits. Origins are byte offsets into `text`.
pub fn translate(text: &str, pointer_bits: u32) -> Result<(Module, Vec<Function>)> {
    if !matches!(pointer_bits, 16 | 32 | 64) {
        return Err(Error::new(format!("a pointer has 16, 32 or 64 bits, not {pointer_bits}")));
    }
    program::translate(&parser::parse(&lexer::tokens(text)?)?, pointer_bits)
}

fn error(at: Origin, message: impl Into<String>) -> Error {
    Error::new(message).at(at)
}
