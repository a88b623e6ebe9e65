//! A small typed language, written to be read as a tutorial on Tinsel's builder. `docs/toy.md` describes it.
//!
//! Text becomes tokens (`lexer`) and a tree (`parser`). `program` declares the tree's items in a module, and
//! `body` checks types and builds each function in one walk.
//!
//! ```
//! let (module, functions) = tinsel_toy::translate("fn square(x: i32) -> i32 { return x * x; }", 32)?;
//! assert_eq!(module.name(functions[0].symbol), b"square");
//! # Ok::<(), tinsel_ir::Error>(())
//! ```

mod ast;
mod body;
mod constant;
mod lexer;
mod parser;
mod program;
mod types;

use tinsel_ir::builder::{BuilderScratch, FunctionBuilder};
use tinsel_ir::mir::{Function, Module, Origin};
use tinsel_ir::{Error, Result};

/// Translates a program for a target whose pointers have 16, 32 or 64 bits. Origins are byte offsets into `text`.
pub fn translate(text: &str, pointer_bits: u32) -> Result<(Module, Vec<Function>)> {
    if !matches!(pointer_bits, 16 | 32 | 64) {
        return Err(Error::new(format!("a pointer has 16, 32 or 64 bits, not {pointer_bits}")));
    }
    let items = parser::parse(&lexer::tokens(text)?)?;
    let (mut program, declared) = program::declare(&items, pointer_bits)?;
    let (mut scratch, mut functions) = (BuilderScratch::default(), Vec::new());
    for (source, prototype) in declared {
        let Some(statements) = &source.body else { continue };
        let mut function = program.module.define_function(source.name.text, prototype.signature.clone())?;
        function.origin = source.name.at;
        program.module[function.symbol].dso_local = true;
        body::build(&mut program, FunctionBuilder::new(&mut function, &mut scratch)?, source, &prototype, statements)?;
        functions.push(function);
    }
    Ok((program.module, functions))
}

fn error(at: Origin, message: impl Into<String>) -> Error {
    Error::new(message).at(at)
}
