//! Builds one function, checking its types on the way.

mod debug;
mod expression;
mod place;
mod statement;

use std::collections::HashMap;

use tinsel_ir::Result;
use tinsel_ir::builder::FunctionBuilder;
use tinsel_ir::debug::Entry;
use tinsel_ir::mir::Block;

use self::place::Place;
use crate::program::{Program, Prototype, defined_twice};
use crate::{ast, error};

/// The function being built.
struct Body<'a, 't> {
    program: &'a mut Program<'t>,
    builder: FunctionBuilder<'a>,
    source: &'a ast::Function<'t>,
    prototype: &'a Prototype<'t>,
    /// The variables of each open block, innermost last.
    scopes: Vec<HashMap<&'t str, Place<'t>>>,
    loops: Vec<Loop>,
    debug_scope: Option<Entry>,
}

/// Where `continue` and `break` go. A block is made when the first jump to it is.
#[derive(Default)]
struct Loop {
    next: Option<Block>,
    exit: Option<Block>,
}

pub fn build<'a, 't>(
    program: &'a mut Program<'t>,
    builder: FunctionBuilder<'a>,
    source: &'a ast::Function<'t>,
    prototype: &'a Prototype<'t>,
    statements: &ast::Block<'t>,
) -> Result<()> {
    let mut body = Body {
        program,
        builder,
        source,
        prototype,
        scopes: vec![HashMap::new()],
        loops: Vec::new(),
        debug_scope: None,
    };
    body.describe_function();
    let values = prototype.c.params(&mut body.builder)?;
    for (((name, _), ty), value) in source.params.iter().zip(&prototype.params).zip(values) {
        if body.scopes[0].contains_key(name.text) {
            return Err(defined_twice(*name));
        }
        body.bind(*name, ty, value, true)?;
    }
    body.block(statements)?;
    match (body.builder.current_block(), &prototype.result) {
        (Some(_), None) => body.builder.ret(&[])?,
        (Some(_), Some(ty)) => {
            return Err(error(source.name.at, format!("the function may end without returning `{ty}`")));
        }
        (None, _) => {}
    }
    body.builder.finish()
}
