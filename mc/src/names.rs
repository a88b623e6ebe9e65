//! How symbols, labels and strings are spelled in assembly.

use tinsel_ir::mir::{Block, Entity, HelperSymbol, Inst, Linkage, Module, Symbol, SymbolKind};

use super::Referent;
use crate::spot::Spot;
use crate::table::TableId;

/// Appends text, names and numbers. Assembly is bytes, because names need not be UTF-8.
pub(crate) trait Text {
    fn text(&mut self, text: impl AsRef<[u8]>) -> &mut Self;
    fn number(&mut self, value: i64) -> &mut Self;
    /// Nothing for zero, and otherwise a number with its sign.
    fn offset(&mut self, offset: i64) -> &mut Self;
    /// A string in quotes, with all but printable ASCII escaped.
    fn string(&mut self, bytes: &[u8]) -> &mut Self;
    fn name(&mut self, name: impl Into<Name>, module: &Module) -> &mut Self;
}

/// Something that has a name in assembly.
#[derive(Clone, Copy)]
pub(crate) enum Name {
    Referent(Referent),
    /// What instructions call a symbol that [`has_escapes`].
    Proxy(Symbol),
    /// The address, with its tag, of a function that [`has_entry_label`].
    Entry(Symbol),
    /// That of any function, without its tag.
    Start(Symbol),
    Block(Symbol, Block),
    /// The start of the jump table after an instruction.
    Table(Symbol, Inst),
    /// Data that describes code.
    Data(TableId),
    /// A place that such data names.
    Spot(Symbol, Spot),
}

impl Name {
    /// What an instruction calls a referent.
    pub fn in_code(referent: Referent, module: &Module) -> Name {
        match referent {
            Referent::Symbol(symbol) if has_escapes(symbol, module) && !is_local(symbol, module) => Name::Proxy(symbol),
            _ => Name::Referent(referent),
        }
    }
}

impl From<Referent> for Name {
    fn from(referent: Referent) -> Name {
        Name::Referent(referent)
    }
}

impl From<Symbol> for Name {
    fn from(symbol: Symbol) -> Name {
        Name::Referent(Referent::Symbol(symbol))
    }
}

/// Whether the symbol's name stays out of the symbol table.
pub(crate) fn is_private(symbol: Symbol, module: &Module) -> bool {
    module[symbol].linkage == Linkage::Private || module[symbol].kind == SymbolKind::Label
}

/// Whether only this file sees the symbol.
#[inline]
pub(crate) fn is_local(symbol: Symbol, module: &Module) -> bool {
    module[symbol].linkage.is_local() || module[symbol].kind == SymbolKind::Label
}

/// Whether code names a label that includes the function's tag. The linker would add that, but the assembler works out the distance to a local
/// symbol of the same section with no relocation, and leaves the tag out.
pub(crate) fn has_entry_label(symbol: Symbol, module: &Module, tag: u8) -> bool {
    module.target.pic && tag != 0 && module[symbol].kind == SymbolKind::Function && is_local(symbol, module)
}

/// Whether GNU `as` can take a symbol's name, in quotes if need be.
pub(crate) fn can_be_spelled(name: &[u8]) -> bool {
    !name.is_empty() && !name.iter().any(|&byte| byte.is_ascii_control() && byte != b'\t')
}

/// GNU `as` undoes a name's escapes in place. If it then tries another form of the instruction, the quotes end early.
/// On x86-64 it also looks within the quotes for a relocation's `@`, and stops at a `,` or a `;`.
pub(crate) fn has_escapes(symbol: Symbol, module: &Module) -> bool {
    module.name(symbol).iter().any(|byte| matches!(byte, b'"' | b'\\' | b'@' | b',' | b';'))
}

/// Whether assembly calls the symbol by a label of ours. Names that start with a dot may be those of sections.
pub(crate) fn is_renamed(symbol: Symbol, module: &Module) -> bool {
    let name = module.name(symbol);
    let is_awkward = || name.starts_with(b".") || !can_be_spelled(name) || has_escapes(symbol, module);
    is_private(symbol, module) || is_local(symbol, module) && is_awkward()
}

fn is_word(name: &[u8]) -> bool {
    name.iter().all(|&byte| byte.is_ascii_alphanumeric() || byte == b'_' || byte == b'.')
}

/// Whether a name needs no quotes.
pub(crate) fn is_plain(name: &[u8]) -> bool {
    is_word(name) && name != b"." && name.first().is_some_and(|first| !first.is_ascii_digit())
}

impl Text for Vec<u8> {
    #[inline]
    fn text(&mut self, text: impl AsRef<[u8]>) -> &mut Self {
        self.extend_from_slice(text.as_ref());
        self
    }

    fn number(&mut self, value: i64) -> &mut Self {
        self.text(itoa::Buffer::new().format(value))
    }

    fn offset(&mut self, offset: i64) -> &mut Self {
        match offset {
            0 => self,
            1.. => self.text("+").number(offset),
            _ => self.number(offset),
        }
    }

    fn string(&mut self, bytes: &[u8]) -> &mut Self {
        self.push(b'"');
        for &byte in bytes {
            match byte {
                b'"' | b'\\' => self.extend([b'\\', byte]),
                b'\n' => self.extend(b"\\n"),
                b' '..=b'~' => self.push(byte),
                _ => self.extend([b'\\', b'0' + (byte >> 6), b'0' + (byte >> 3 & 7), b'0' + (byte & 7)]),
            }
        }
        self.text("\"")
    }

    fn name(&mut self, name: impl Into<Name>, module: &Module) -> &mut Self {
        let start = self.len();
        let index = |symbol: Symbol| symbol.index() as i64;
        // The character after `.L` keeps the kinds of label apart.
        match name.into() {
            Name::Proxy(symbol) => self.text(".LQ").number(index(symbol)),
            Name::Entry(symbol) => self.text(".LE").number(index(symbol)),
            Name::Start(symbol) => self.text(".LF").number(index(symbol)),
            Name::Block(function, block) => {
                self.text(".LBB").number(index(function)).text("_").number(block.index() as i64)
            }
            Name::Table(function, inst) => {
                self.text(".LJT").number(index(function)).text("_").number(inst.index() as i64)
            }
            Name::Data(TableId(id)) => self.text(".LT").number(id as i64),
            Name::Spot(function, Spot(spot)) => self.text(".LP").number(index(function)).text("_").number(spot.into()),
            Name::Referent(Referent::Symbol(symbol)) => match module.name(symbol) {
                name if !is_renamed(symbol, module) => return exact_name(self, name),
                name if !is_word(name) => self.text(".LS").number(index(symbol)),
                name @ [b'.', ..] => self.text(".L").text(name),
                name => self.text(".L_").text(name),
            },
            Name::Referent(Referent::Helper(helper)) => match helper {
                HelperSymbol::External(name) => return exact_name(self, name.as_bytes()),
                HelperSymbol::ExternalAddress(name) => self.text(".LX").text(name),
                HelperSymbol::Address(symbol) => self.text(".LA").number(index(symbol)),
                HelperSymbol::Words(words) => {
                    words.iter().fold(self.text(".LW"), |out, &it| out.text("_").number(it.into()))
                }
                HelperSymbol::Relocated { symbol, relocation, .. } => {
                    self.text(".LR").number(index(symbol)).text("_").number(relocation.into())
                }
                _ => unreachable!("{helper:?} has no name"),
            },
        };
        // Other files know a global by its name, so it is our label that gives way.
        while module.find(&self[start..]).is_some_and(|taken| !is_renamed(taken, module)) {
            self.push(b'$');
        }
        self
    }
}

fn exact_name<'a>(out: &'a mut Vec<u8>, name: &[u8]) -> &'a mut Vec<u8> {
    if is_plain(name) {
        return out.text(name);
    }
    // In a symbol's name, these are the only escapes.
    out.push(b'"');
    for &byte in name {
        if matches!(byte, b'"' | b'\\') {
            out.push(b'\\');
        }
        out.push(byte);
    }
    out.text("\"")
}

/// A symbol's name for a message.
pub(crate) fn shown(symbol: Symbol, module: &Module) -> String {
    format!("`{}`", String::from_utf8_lossy(module.name(symbol)).escape_debug())
}
