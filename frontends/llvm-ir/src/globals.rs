//! Variables, aliases, and the lists of constructors and destructors.

use tinsel_selector::Result;
use tinsel_selector::mir::{Definition, Structor, Symbol, SymbolKind, Ty};

use crate::data::{Address, Initializer};
use crate::header::{Placement, Presence};
use crate::lexer::Lexer;
use crate::scan::{Comdats, GlobalText};
use crate::types::{Type, TypeTable, Types};
use crate::{Source, fault, unsupported};

pub fn read<'t>(
    source: &mut Source<'t>,
    global: &GlobalText<'t>,
    comdats: &Comdats,
    local: &mut TypeTable,
) -> Result<()> {
    let mut lex = global.lex;
    let is_volatile = lex.eat_word("externally_initialized");
    let start = lex;
    let end = match (lex.word(), global.symbol, global.name.intrinsic()) {
        (b"global" | b"constant", None, Some(b"global_ctors")) => {
            source.module.constructors = structors(source, lex, local)?;
            return Ok(());
        }
        (b"global" | b"constant", None, Some(b"global_dtors")) => {
            source.module.destructors = structors(source, lex, local)?;
            return Ok(());
        }
        (b"global" | b"constant", None, _) => return Ok(()),
        (kind @ (b"global" | b"constant"), Some(symbol), _) => {
            source.module[symbol].constant = kind == b"constant" && !is_volatile;
            variable(source, symbol, global.presence, lex, comdats, local)?
        }
        (b"alias", Some(symbol), _) => alias(source, symbol, lex, local)?,
        (b"ifunc", ..) => return Err(unsupported(start.at(), "`ifunc`", "call through a function pointer instead")),
        _ => return Err(start.expected("`global`, `constant` or `alias`")),
    };
    if end == global.end { Ok(()) } else { Err(source.lexer(end).expected("the end of the line")) }
}

/// Gives the offset at which it ends.
fn variable<'t>(
    source: &mut Source<'t>,
    symbol: Symbol,
    presence: Presence,
    mut lex: Lexer<'t>,
    comdats: &Comdats,
    local: &mut TypeTable,
) -> Result<usize> {
    let mut types = Types::new(&source.types, local);
    let ty = if presence == Presence::Elsewhere { types.parse(&mut lex)? } else { types.parse_sized(&mut lex)? };
    let mut align = types.align(ty);
    if presence != Presence::Elsewhere {
        let mut initializer = Initializer::new(source, types, lex);
        initializer.constant(ty)?;
        lex = source.lexer(initializer.lex.at());
        if presence == Presence::Here {
            source.module[symbol].definition = Definition::Data(initializer.finish());
        }
    }
    let mut placement = Placement::default();
    while lex.eat(b',') {
        if lex.eat_word("align") {
            align = lex.alignment()?;
        } else if lex.eat_word("partition") || lex.eat_word("code_model") {
            lex.string()?;
        } else if !placement.parse_one(&mut lex)? {
            let word = lex.peek_word();
            if !word.starts_with(b"no_sanitize_") && !word.starts_with(b"sanitize_") {
                return Err(lex.expected("`align`, `section`, `comdat` or metadata"));
            }
            lex.word();
        }
    }
    if lex.peek() == b'#' {
        lex.numbered(b'#')?;
    }
    source.module[symbol].align = align;
    comdats.place(&mut source.module, symbol, placement)?;
    Ok(lex.at())
}

/// Gives the offset at which it ends.
fn alias<'t>(source: &mut Source<'t>, symbol: Symbol, mut lex: Lexer<'t>, local: &mut TypeTable) -> Result<usize> {
    let mut types = Types::new(&source.types, local);
    types.parse_result(&mut lex)?;
    let kind = if lex.peek() == b'(' { SymbolKind::Function } else { SymbolKind::Data };
    lex.skip_arguments()?;
    lex.expect(b',')?;
    let at = lex.at();
    // The type of a constant expression is left out.
    let ty = if lex.peek_word() == b"ptr" { types.parse_value(&mut lex)? } else { source.types.pointer };
    let mut initializer = Initializer::new(source, types, lex);
    let Address { symbol: Some(target), relative_to: None, offset } = initializer.address(ty)? else {
        return Err(fault(at, "an alias must name a global, or a place in one"));
    };
    let end = initializer.lex.at();
    (source.module[symbol].kind, source.module[symbol].definition) = (kind, Definition::Alias(target, offset));
    Ok(end)
}

fn structors<'t>(source: &Source<'t>, mut lex: Lexer<'t>, local: &mut TypeTable) -> Result<Vec<Structor>> {
    let mut types = Types::new(&source.types, local);
    let mut structors = Vec::new();
    types.parse(&mut lex)?;
    if lex.eat_word("zeroinitializer") {
        return Ok(structors);
    }
    lex.expect(b'[')?;
    while lex.has_item(b']', structors.is_empty())? {
        types.parse(&mut lex)?;
        lex.expect(b'{')?;
        let at = lex.at();
        let ty = types.parse(&mut lex)?;
        types.expect(ty, Type::Value(Ty::S32), at)?;
        let priority = u16::try_from(lex.number()?).map_err(|_| fault(at, "priorities go up to 65535"))?;
        lex.expect(b',')?;
        types.parse(&mut lex)?;
        structors.push(Structor::new(source.symbol(&mut lex)?, priority));
        lex.skip_to(b'}')?;
        lex.expect(b'}')?;
    }
    Ok(structors)
}
