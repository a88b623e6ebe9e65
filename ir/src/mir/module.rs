//! What the functions of one object file share: symbols, data and options.

use indexmap::IndexMap;
use rustc_hash::{FxBuildHasher, FxHashMap, FxHashSet};

pub use super::entity::Comdat;
use super::{Align, Entity, EntityVec, Origin, Symbol, Tbaa};

/// Who can see a symbol, and which of several definitions wins.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum Linkage {
    /// Every object file.
    #[default]
    External,
    /// Every object file, but a strong definition wins. Undefined, it may stay null.
    Weak,
    /// Zero-filled data that the linker merges by name.
    Common,
    /// This file.
    Internal,
    /// This file, with no entry in the symbol table.
    Private,
}

impl Linkage {
    /// Whether only this file sees the symbol.
    pub fn is_local(self) -> bool {
        matches!(self, Linkage::Internal | Linkage::Private)
    }
}

/// An ELF visibility.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Visibility {
    /// Other shared objects see it and may replace it.
    #[default]
    Default,
    /// Other shared objects do not see it.
    Hidden,
    /// Other shared objects see it but cannot replace it.
    Protected,
}

/// The most general way in which a thread-local variable may have to be reached.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum TlsModel {
    /// From any module to any.
    GeneralDynamic,
    /// Within any module.
    LocalDynamic,
    /// In a module loaded at start-up.
    InitialExec,
    /// Within the executable.
    LocalExec,
}

impl TlsModel {
    /// For a thread-local symbol, the cheapest way that works wherever the module may be linked.
    pub fn best(symbol: Symbol, module: &Module) -> Option<TlsModel> {
        let possible = match (module.target.pic && !module.target.pie, module[symbol].is_preemptible()) {
            (true, _) => TlsModel::GeneralDynamic,
            (false, true) => TlsModel::InitialExec,
            (false, false) => TlsModel::LocalExec,
        };
        Some(module[symbol].tls?.max(possible))
    }
}

/// What a symbol names.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum SymbolKind {
    /// A function.
    Function,
    /// A variable or a constant.
    #[default]
    Data,
    /// A block whose address is taken; its function defines it.
    Label,
}

/// A part of a global's initial contents.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Piece {
    /// These bytes.
    Bytes(Vec<u8>),
    /// This many zero bytes.
    Zeros(u64),
    /// The address of `symbol` plus `offset`, minus the address of `relative_to` if there is one.
    Address {
        /// The symbol.
        symbol: Symbol,
        /// What is added.
        offset: i64,
        /// What is subtracted.
        relative_to: Option<Symbol>,
        /// The width of the field.
        bytes: u8,
    },
}

impl Piece {
    /// Its size in bytes.
    pub fn size(&self) -> u64 {
        match self {
            Piece::Bytes(bytes) => bytes.len() as u64,
            Piece::Zeros(count) => *count,
            Piece::Address { bytes, .. } => (*bytes).into(),
        }
    }
}

/// A global's initial contents.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Data {
    /// In address order.
    pub pieces: Vec<Piece>,
}

impl Data {
    /// Its size in bytes.
    pub fn size(&self) -> u64 {
        self.pieces.iter().map(Piece::size).sum()
    }

    /// Whether every byte is zero.
    pub fn is_zero(&self) -> bool {
        self.pieces.iter().all(|piece| match piece {
            Piece::Bytes(bytes) => bytes.iter().all(|&byte| byte == 0),
            piece => matches!(piece, Piece::Zeros(_)),
        })
    }
}

impl From<Vec<Piece>> for Data {
    fn from(pieces: Vec<Piece>) -> Data {
        Data { pieces }
    }
}

/// Where a symbol's contents come from.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum Definition {
    /// Another object file.
    #[default]
    Undefined,
    /// A function of this module.
    Code,
    /// These contents.
    Data(Data),
    /// Another symbol of this module plus an offset.
    Alias(Symbol, i64),
}

/// All that a module says about a symbol.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct SymbolData {
    /// What it names.
    pub kind: SymbolKind,
    /// Its contents.
    pub definition: Definition,
    /// Who can see it at link time.
    pub linkage: Linkage,
    /// Who can see it at run time.
    pub visibility: Visibility,
    /// It resolves within the executable or shared object that this module becomes part of.
    pub dso_local: bool,
    /// Its contents never change.
    pub constant: bool,
    /// Its address means nothing, so equal constants may be merged.
    pub unnamed_addr: bool,
    /// Set for a thread-local variable.
    pub tls: Option<TlsModel>,
    /// What its address is a multiple of.
    pub align: Align,
    /// Its address space.
    pub space: u8,
    /// Its section, if not the usual one.
    pub section: Option<String>,
    /// The group that its section belongs to.
    pub comdat: Option<Comdat>,
    /// The linker must keep it, even if nothing refers to it.
    pub retained: bool,
    /// It stays in the object, even if it is local and nothing refers to it.
    pub used: bool,
    /// A definition that wins over this weak one does the same.
    pub odr: bool,
    /// Each file that refers to this weak symbol defines it, so one that does not may leave it out.
    pub linkonce: bool,
    /// Its `section` takes no room in the file, as long as all in it is zero.
    pub zero_filled: bool,
    /// For a function, the bytes that lie just before its code.
    pub prefix: Vec<u8>,
    /// Where it was declared.
    pub origin: Origin,
}

impl SymbolData {
    /// Whether the dynamic linker may bind it to something in another shared object, or to nothing.
    pub fn is_preemptible(&self) -> bool {
        self.may_be_null() || !(self.dso_local || self.linkage.is_local() || self.visibility != Visibility::Default)
    }

    /// Whether the program may run with another definition, which may do something else.
    pub fn is_interposable(&self, target: &TargetOptions) -> bool {
        let is_library = target.pic && !target.pie;
        !self.odr && (matches!(self.linkage, Linkage::Weak | Linkage::Common) || is_library && self.is_preemptible())
    }

    /// Whether the program links even if nothing defines it.
    pub fn may_be_null(&self) -> bool {
        self.linkage == Linkage::Weak && self.definition == Definition::Undefined
    }
}

/// What to say about a call of a function that should never be called.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Objection {
    /// The call stops the compilation, and does not just get a warning.
    pub is_error: bool,
    /// Why it is wrong.
    pub reason: String,
}

impl Objection {
    /// An error or a warning with its reason.
    pub fn new(is_error: bool, reason: String) -> Objection {
        Objection { is_error, reason }
    }
}

/// A function that runs before or after `main`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Structor {
    /// Lower constructors run first; 65535 is the default.
    pub priority: u16,
    /// The function.
    pub function: Symbol,
    /// The group with which the linker keeps or drops the entry.
    pub comdat: Option<Comdat>,
}

impl Structor {
    /// A function with its priority.
    pub fn new(function: Symbol, priority: u16) -> Structor {
        Structor { priority, function, comdat: None }
    }
}

/// What a module says about the machine that it is for.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct TargetOptions {
    /// The target triple.
    pub triple: Option<String>,
    /// The CPU's name.
    pub cpu: Option<String>,
    /// Features to turn on and off, as in `+a,-b`.
    pub features: String,
    /// The code must be position-independent.
    pub pic: bool,
    /// It will be part of an executable.
    pub pie: bool,
    /// Each function gets a section of its own, so that the linker can drop it.
    pub function_sections: bool,
    /// Likewise each variable and constant.
    pub data_sections: bool,
    /// The section `.stack_sizes` says how much stack each function takes.
    pub stack_sizes: bool,
    /// The size of `wchar_t` in bytes.
    pub wchar_size: Option<u8>,
    /// The size of the smallest enum in bytes.
    pub min_enum_size: Option<u8>,
}

/// The symbols and data of one object file. Function bodies are kept apart, so that they can be built, compiled and
/// dropped one at a time.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct Module {
    symbols: IndexMap<Box<[u8]>, SymbolData, FxBuildHasher>,
    /// The name of the source file.
    pub source_name: Option<String>,
    /// The machine that it is for.
    pub target: TargetOptions,
    /// Its functions have been through an optimiser, so the middle end passes them over.
    pub is_optimized: bool,
    /// The signature of each section group.
    pub comdats: EntityVec<Comdat, Box<[u8]>>,
    /// The groups that the linker keeps even if another has the same signature.
    pub unmerged_comdats: FxHashSet<Comdat>,
    /// The libraries that the linker should add.
    pub libraries: Vec<String>,
    /// The functions that should never be called.
    pub objections: FxHashMap<Symbol, Objection>,
    /// Functions to run before `main`.
    pub constructors: Vec<Structor>,
    /// Functions to run after `main`.
    pub destructors: Vec<Structor>,
    /// Assembly outside any function, and where it was written.
    pub assembly: Option<(String, Origin)>,
    /// What a debugger is told of it.
    pub debug: Option<Box<crate::debug::DebugInfo>>,
    /// Type-based alias information.
    pub tbaa: Tbaa,
}

impl Module {
    /// The symbol with this name, which is added as undefined data if it is new.
    pub fn declare(&mut self, name: impl AsRef<[u8]>) -> Symbol {
        let name = name.as_ref();
        self.find(name).unwrap_or_else(|| Symbol::new(self.symbols.insert_full(name.into(), SymbolData::default()).0))
    }

    /// The symbol with this name.
    #[inline]
    pub fn find(&self, name: impl AsRef<[u8]>) -> Option<Symbol> {
        self.symbols.get_index_of(name.as_ref()).map(Symbol::new)
    }

    /// A symbol's name, which need not be text.
    pub fn name(&self, symbol: Symbol) -> &[u8] {
        self.symbols.get_index(symbol.index()).expect("the symbol is of this module").0
    }

    /// Every symbol, in the order of declaration.
    pub fn symbols(&self) -> impl ExactSizeIterator<Item = Symbol> + use<> {
        (0..self.symbols.len()).map(Symbol::new)
    }
}

impl std::ops::Index<Symbol> for Module {
    type Output = SymbolData;
    #[inline]
    fn index(&self, symbol: Symbol) -> &SymbolData {
        &self.symbols[symbol.index()]
    }
}

impl std::ops::IndexMut<Symbol> for Module {
    fn index_mut(&mut self, symbol: Symbol) -> &mut SymbolData {
        &mut self.symbols[symbol.index()]
    }
}
