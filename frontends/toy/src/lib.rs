//! A small typed language, written to be read as a tutorial on Tinsel's builder. `docs/toy.md` describes it.
//!
//! Text becomes tokens (`lexer`) and a tree (`parser`). `program` declares the tree's items in a module, and
//! `body` checks types and builds each function in one walk.

mod ast;
mod body;
mod constant;
mod debug;
mod lexer;
mod parser;
mod program;
mod types;

use tinsel_ir::builder::{BuilderScratch, FunctionBuilder};
use tinsel_ir::debug::DebugInfo;
use tinsel_ir::mir::{Function, Module, Origin};
use tinsel_ir::{Error, Result, c};

/// Translates a program for the target that `abi` is of. Origins are byte offsets into `text`.
/// With `debug`, which names the file, the program is described for debuggers.
pub fn translate(text: &str, abi: c::Abi, debug: Option<DebugInfo>) -> Result<(Module, Vec<Function>)> {
    let items = parser::parse(&lexer::tokens(text)?)?;
    let (mut program, declared) = program::declare(&items, abi)?;
    program.describer = debug.map(|info| debug::Describer::new(info, text, &items, &program));
    let (mut scratch, mut functions) = (BuilderScratch::default(), Vec::new());
    for (source, prototype) in declared {
        let Some(statements) = &source.body else { continue };
        let mut function = program.module.define_function(source.name.text, prototype.c.signature())?;
        function.origin = source.name.at;
        program.module[function.symbol].dso_local = true;
        body::build(&mut program, FunctionBuilder::new(&mut function, &mut scratch)?, source, &prototype, statements)?;
        functions.push(function);
    }
    program.module.debug = program.describer.map(|describer| Box::new(describer.info));
    Ok((program.module, functions))
}

fn error(at: Origin, message: impl Into<String>) -> Error {
    Error::new(message).at(at)
}
