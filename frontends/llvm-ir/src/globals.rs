//! Variables, aliases, and LLVM's own lists of them.

use tinsel_ir::Result;
use tinsel_ir::mir::{Align, Definition, Piece, Structor, Symbol, SymbolKind, Ty};

use crate::attributes::text;
use crate::data::{Address, Initializer};
use crate::groups::{Group, Key};
use crate::header::{Comdats, Placement, Presence};
use crate::lexer::{Lexer, Name};
use crate::types::{Type, TypeTable, Types};
use crate::vocabulary::{Place, pass_over};
use crate::{Source, fault, unsupported};

/// A variable or an alias, with the lexer after its qualifiers.
pub struct GlobalText<'t> {
    pub name: Name<'t>,
    /// `None` for LLVM's own, such as `@llvm.used`.
    pub symbol: Option<Symbol>,
    pub presence: Presence,
    pub lex: Lexer<'t>,
    pub end: usize,
}

/// The section of what is only for tools that read IR.
const UNEMITTED: &str = "llvm.metadata";
/// A variable that is larger than this, and states no alignment, gets this one.
const LARGE: Align = Align::of(16);

pub fn read<'t>(source: &mut Source<'t>, globals: &[GlobalText<'t>], comdats: &Comdats) -> Result<()> {
    let local = &mut TypeTable::default();
    for global in globals {
        global.symbol.map_or(Ok(()), |symbol| definition(source, symbol, global, comdats, local))?;
    }
    // These ask what their members have become.
    globals.iter().filter(|global| global.symbol.is_none()).try_for_each(|global| list(source, global, local))
}

fn definition<'t>(
    source: &mut Source<'t>,
    symbol: Symbol,
    global: &GlobalText<'t>,
    comdats: &Comdats,
    local: &mut TypeTable,
) -> Result<()> {
    let mut lex = global.lex;
    let is_volatile = lex.eat_word("externally_initialized");
    let start = lex;
    let end = match lex.word() {
        kind @ (b"global" | b"constant") => {
            source.module[symbol].constant = kind == b"constant" && !is_volatile;
            variable(source, symbol, global.presence, lex, comdats, local)?
        }
        b"alias" => alias(source, symbol, lex, local)?,
        b"ifunc" => return Err(unsupported(start.at(), "`ifunc`", "call through a function pointer instead")),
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
    let mut align = match presence {
        Presence::Here if types.size(ty) > LARGE.bytes().into() => types.preferred_align(ty).max(LARGE),
        Presence::Here => types.preferred_align(ty),
        _ => types.align(ty),
    };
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
        } else if !placement.parse_one(&mut lex)? {
            let (start, word @ [_, ..]) = (lex, lex.word()) else {
                return Err(lex.expected("`align`, `section`, `comdat` or metadata"));
            };
            pass_over(Place::Variable, word, if lex.peek() == b'"' { lex.string()? } else { b"" }, start.at())?;
        }
    }
    let mut attributes = Group::default();
    while matches!(lex.peek(), b'#' | b'"') && !lex.starts_line() {
        attributes.parse_one(&mut lex, &source.groups)?;
    }
    if placement.section.as_deref() == Some(UNEMITTED) {
        source.module[symbol].definition = Definition::Undefined;
    } else if placement.section.is_none()
        && let Some(key) = kind_of_section(source, symbol)
    {
        placement.section = attributes.get(key).map(text);
        source.module[symbol].zero_filled = key == Key::ZeroSection && placement.section.is_some();
    }
    source.module[symbol].align = align;
    source.described.extend(placement.debug.drain(..).map(|node| (symbol, node)));
    comdats.place(&mut source.module, symbol, placement)?;
    Ok(lex.at())
}

/// Which of the names from `#pragma clang section` a variable takes.
fn kind_of_section(source: &Source, symbol: Symbol) -> Option<Key> {
    let about = &source.module[symbol];
    let (Definition::Data(data), None) = (&about.definition, about.tls) else { return None };
    let is_address = |piece: &Piece| matches!(piece, Piece::Address { relative_to: None, .. });
    Some(match about.constant {
        true if source.module.target.pic && data.pieces.iter().any(is_address) => Key::RelocatedSection,
        true => Key::ConstantSection,
        false if data.is_zero() => Key::ZeroSection,
        false => Key::DataSection,
    })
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
    let mut rest = source.lexer(end);
    if rest.eat(b',') {
        pass_over(Place::Variable, rest.peek_word(), b"", rest.at())?;
    }
    (source.module[symbol].kind, source.module[symbol].definition) = (kind, Definition::Alias(target, offset));
    Ok(end)
}

/// Reads a variable whose name starts with `llvm.`.
fn list<'t>(source: &mut Source<'t>, global: &GlobalText<'t>, local: &mut TypeTable) -> Result<()> {
    let mut lex = global.lex;
    lex.word();
    match global.name.intrinsic() {
        Some(b"global_ctors") => source.module.constructors = members(source, lex, local, structor)?,
        Some(b"global_dtors") => source.module.destructors = members(source, lex, local, structor)?,
        Some(b"compiler.used") => {
            members(source, lex, local, address)?.into_iter().for_each(|symbol| source.module[symbol].used = true);
        }
        Some(b"used") => {
            for mut symbol in members(source, lex, local, address)? {
                // An alias has no section of its own. The bound is for a circle, which is reported later.
                for _ in source.module.symbols() {
                    let Definition::Alias(next, _) = source.module[symbol].definition else { break };
                    symbol = next;
                }
                source.module[symbol].retained = true;
            }
        }
        _ => {
            lex.skip_to(b',')?;
            let section = if lex.eat(b',') && lex.eat_word("section") { lex.string()? } else { b"" };
            pass_over(Place::OwnVariable, &global.name.symbol(), section, global.lex.at())?;
        }
    }
    Ok(())
}

/// The members of an array that `read` makes something of. It starts after each one's type.
fn members<'t, T>(
    source: &Source<'t>,
    mut lex: Lexer<'t>,
    local: &mut TypeTable,
    read: impl Fn(&Source<'t>, &mut Lexer<'t>, &mut Types) -> Result<Option<T>>,
) -> Result<Vec<T>> {
    let mut types = Types::new(&source.types, local);
    let (mut members, mut is_first) = (Vec::new(), true);
    types.parse(&mut lex)?;
    if lex.eat_word("zeroinitializer") {
        return Ok(members);
    }
    lex.expect(b'[')?;
    while lex.has_item(b']', std::mem::take(&mut is_first))? {
        types.parse(&mut lex)?;
        members.extend(read(source, &mut lex, &mut types)?);
    }
    Ok(members)
}

/// A global, perhaps cast to another address space, or nothing for null and for LLVM's own.
fn address<'t>(source: &Source<'t>, lex: &mut Lexer<'t>, types: &mut Types) -> Result<Option<Symbol>> {
    if lex.eat_word("null") {
        return Ok(None);
    }
    let is_cast = lex.eat_word("addrspacecast");
    if is_cast {
        lex.expect(b'(')?;
        types.parse(lex)?;
    }
    let (at, name) = (lex.at(), lex.name(b'@')?);
    let symbol = name.intrinsic().is_none().then(|| source.symbol_named(name, at)).transpose()?;
    if is_cast {
        lex.skip_to(b')')?;
        lex.expect(b')')?;
    }
    Ok(symbol)
}

/// An entry whose key another file defines is left to that file.
fn structor<'t>(source: &Source<'t>, lex: &mut Lexer<'t>, types: &mut Types) -> Result<Option<Structor>> {
    lex.expect(b'{')?;
    let at = lex.at();
    let ty = types.parse(lex)?;
    types.expect(ty, Type::Value(Ty::S32), at)?;
    let priority = u16::try_from(lex.number()?).map_err(|_| fault(at, "priorities go up to 65535"))?;
    lex.expect(b',')?;
    types.parse(lex)?;
    let mut structor = Structor::new(source.symbol(lex)?, priority);
    let key = if lex.eat(b',') { types.parse(lex).and_then(|_| address(source, lex, types))? } else { None };
    lex.expect(b'}')?;
    let key = key.map(|key| &source.module[key]);
    structor.comdat = key.and_then(|key| key.comdat);
    Ok(key.is_none_or(|key| key.definition != Definition::Undefined).then_some(structor))
}
