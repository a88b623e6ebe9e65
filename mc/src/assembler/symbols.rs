//! The names that assembly defines and uses.

use object::elf::{STB_GLOBAL, STB_LOCAL, STB_WEAK, STT_FUNC, STT_NOTYPE, STV_DEFAULT};
use rustc_hash::FxHashMap;
use tinsel_ir::{Error, Result};

use super::cursor::quoted;
use super::expression::Expr;
use super::sections::Place;
use super::source::Spot;

/// Starts the names that stay out of the symbol table, unless a relocation needs them.
const TEMPORARY: &[u8] = b".L";
/// GNU `as` defines this, and text that is written for it may ask.
const GNU_VERSION: (&[u8], i64) = (b".gasversion.", 24_000);

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) struct SymbolId(pub usize);

pub(super) enum Definition {
    Undefined,
    Label(Place),
    Equated(Expr, Spot),
    Predefined(i64),
    Common { size: u64, align: u64 },
}

pub(super) struct Symbol {
    pub name: Box<[u8]>,
    pub definition: Definition,
    /// As ELF numbers them. The binding is `None` unless a directive has given one.
    pub binding: Option<u8>,
    pub kind: u8,
    pub visibility: u8,
    pub size: Option<(Expr, Spot)>,
    /// It lies in code of another instruction set.
    pub is_foreign: bool,
    /// It stands for its expression, and is no place of its own.
    pub is_substituted: bool,
    /// A later `.set` has taken its name.
    is_replaced: bool,
}

impl Symbol {
    pub fn is_defined(&self) -> bool {
        !matches!(self.definition, Definition::Undefined)
    }

    pub fn is_weak(&self) -> bool {
        self.binding == Some(STB_WEAK)
    }

    pub fn is_function(&self) -> bool {
        self.kind == STT_FUNC
    }

    pub fn final_binding(&self) -> u8 {
        let is_elsewhere = matches!(self.definition, Definition::Undefined | Definition::Common { .. });
        match self.binding {
            Some(STB_LOCAL) | None if is_elsewhere => STB_GLOBAL,
            binding => binding.unwrap_or(STB_LOCAL),
        }
    }

    pub fn is_local(&self) -> bool {
        self.final_binding() == STB_LOCAL
    }

    pub fn is_temporary(&self) -> bool {
        let is_unlisted = self.name.starts_with(TEMPORARY) || matches!(self.definition, Definition::Predefined(_));
        self.is_replaced || is_unlisted && matches!(self.binding, None | Some(STB_LOCAL))
    }

    /// Its name for a message.
    pub fn shown(&self) -> String {
        match self.name.strip_prefix(b".L$").and_then(|rest| rest.split(|&byte| byte == b'$').next()) {
            Some(b"literal") => "the literal".to_owned(),
            Some(number) => format!("the label {}", quoted(&[number, b":"].concat())),
            None => quoted(&self.name),
        }
    }
}

#[derive(Default)]
pub(super) struct Symbols {
    pub all: Vec<Symbol>,
    by_name: FxHashMap<Box<[u8]>, SymbolId>,
    /// How often each numbered label has been defined.
    numbered: FxHashMap<u32, u64>,
}

impl std::ops::Index<SymbolId> for Symbols {
    type Output = Symbol;
    fn index(&self, id: SymbolId) -> &Symbol {
        &self.all[id.0]
    }
}

impl std::ops::IndexMut<SymbolId> for Symbols {
    fn index_mut(&mut self, id: SymbolId) -> &mut Symbol {
        &mut self.all[id.0]
    }
}

impl Symbols {
    pub fn new() -> Symbols {
        let mut symbols = Symbols::default();
        let version = symbols.named(GNU_VERSION.0);
        symbols[version].definition = Definition::Predefined(GNU_VERSION.1);
        symbols
    }

    pub fn find(&self, name: &[u8]) -> Option<&Symbol> {
        self.by_name.get(name).map(|&id| &self[id])
    }

    pub fn named(&mut self, name: &[u8]) -> SymbolId {
        self.by_name.get(name).copied().unwrap_or_else(|| self.add(name))
    }

    fn add(&mut self, name: &[u8]) -> SymbolId {
        let id = SymbolId(self.all.len());
        self.all.push(Symbol {
            name: name.into(),
            definition: Definition::Undefined,
            binding: None,
            kind: STT_NOTYPE,
            visibility: STV_DEFAULT,
            size: None,
            is_foreign: false,
            is_substituted: false,
            is_replaced: false,
        });
        self.by_name.insert(name.into(), id);
        id
    }

    /// What a name in an expression stands for now. It may be set again later.
    pub fn mention(&mut self, name: &[u8]) -> Expr {
        let id = self.named(name);
        match self[id].definition {
            Definition::Equated(Expr::Number(number), _) if !self[id].is_weak() => Expr::Number(number),
            _ => Expr::Symbol(id),
        }
    }

    /// A label for an entry of a literal pool.
    pub fn literal(&mut self) -> SymbolId {
        self.add(format!(".L$literal${}", self.all.len()).as_bytes())
    }

    /// The next label with a number, or the latest if there has been one.
    pub fn numbered(&mut self, number: u32, is_ahead: bool) -> Option<SymbolId> {
        let serial = self.numbered.get(&number).copied().unwrap_or(0).checked_sub((!is_ahead).into())?;
        Some(self.named(format!(".L${number}${serial}").as_bytes()))
    }

    /// The label that `number:` defines.
    pub fn next_numbered(&mut self, number: u32) -> SymbolId {
        let count = self.numbered.entry(number).or_default();
        let name = format!(".L${number}${count}");
        *count += 1;
        self.named(name.as_bytes())
    }

    pub fn define(&mut self, id: SymbolId, definition: Definition) -> Result<()> {
        if self[id].is_defined() {
            return Err(Error::new(format!("{} is defined twice", self[id].shown())));
        }
        self[id].definition = definition;
        Ok(())
    }

    /// The symbol for `.set` to define. What has used an earlier value of the name keeps that.
    pub fn settable(&mut self, name: &[u8]) -> SymbolId {
        let old = self.named(name);
        if !matches!(self[old].definition, Definition::Equated(..)) {
            return old;
        }
        let new = self.add(name);
        (self[new].binding, self[new].visibility) = (self[old].binding.take(), self[old].visibility);
        self[old].is_replaced = true;
        new
    }
}
