//! Reads the text of LLVM IR, versions 15 to 22, straight into machine IR. `docs/llvm-ir.md` says what is read.
//!
//! [`Source::parse`] reads all but the bodies of functions. Each body is then read on its own, on any thread.
//!
//! ```
//! use tinsel_llvm_ir::{Scratch, Source};
//!
//! let source = Source::parse(b"define i32 @id(i32 %x) {\n  ret i32 %x\n}")?;
//! let mut function = source.new_function(0);
//! source.read_function(0, &mut Scratch::default(), &mut function)?;
//! assert_eq!(source.module().name(function.symbol), b"id");
//! # Ok::<(), tinsel_ir::Error>(())
//! ```

mod attributes;
mod body;
mod data;
mod debug;
mod globals;
mod groups;
mod header;
mod intel;
mod labels;
mod layout;
mod lexer;
mod literal;
mod metadata;
mod scan;
mod types;
mod vocabulary;

use tinsel_ir::mir::{Definition, EntityVec, Function, Module, Origin, Signature, Symbol, SymbolKind, Visibility};
use tinsel_ir::tables::RuleSet;
use tinsel_ir::{Error, Result};

pub use body::Scratch;

use self::debug::Known;
use self::debug::node::{Nodes, Reference};
use self::groups::{Groups, NamedMachine, Switch};
use self::labels::Labels;
use self::lexer::{Lexer, Name};
use self::metadata::Metadata;
use self::scan::Width;
use self::types::ModuleTypes;

/// A file of LLVM IR whose function bodies have yet to be read. Origins are byte offsets into its text.
pub struct Source<'t> {
    text: &'t [u8],
    module: Module,
    types: ModuleTypes<'t>,
    groups: Groups<'t>,
    /// What the module took its CPU and features from.
    usual: NamedMachine<'t>,
    metadata: Metadata,
    labels: Labels<'t>,
    headers: EntityVec<Symbol, Option<Header>>,
    bodies: Vec<BodyText>,
    /// The `!dbg` of each variable.
    described: Vec<(Symbol, Reference)>,
    debug: Option<Known>,
    rules: &'static RuleSet,
    keeps_lifetimes: bool,
    shares_slot_addresses: bool,
}

/// What callers need of a function's declaration.
#[derive(Clone, Copy)]
struct Header {
    /// Where its calling convention or result type starts.
    signature: usize,
    returns_twice: bool,
}

/// A function's definition, from its calling convention or result type to its closing brace.
#[derive(Clone, Copy)]
struct BodyText {
    symbol: Symbol,
    start: usize,
    end: usize,
}

impl<'t> Source<'t> {
    /// Reads a file but for its function bodies. Pointers have 32 bits unless the file names a layout or a target.
    pub fn parse(text: &'t [u8]) -> Result<Source<'t>> {
        scan::scan(text, Width::OfFile)
    }

    /// Like [`parse`](Self::parse), for a target that overrides the file's. If the file states a data layout, its
    /// pointers must be as wide as the target's.
    pub fn parse_for(text: &'t [u8], triple: &str) -> Result<Source<'t>> {
        scan::scan(text, Width::OfTriple(triple))
    }

    /// Like [`parse_for`](Self::parse_for), for a target that has no triple and pointers of 16, 32 or 64 bits.
    pub fn parse_with_pointers(text: &'t [u8], bits: u32) -> Result<Source<'t>> {
        scan::scan(text, Width::Bits(bits))
    }

    /// A definition which shows that clang was asked for a relocation model that IR does not record, as `-fropi` and
    /// `-frwpi` are. With any other, it marks definitions `dso_local` or gives the module a `PIC Level`.
    pub fn unrecorded_relocation_model(&self) -> Option<Origin> {
        // Functions from elsewhere may have been put under clang's heading.
        if !self.bodies.is_empty() && !self.groups.values().any(|group| group.has(Switch::NamesBufferSize)) {
            return None;
        }
        let symbols = self.module.symbols().map(|symbol| &self.module[symbol]);
        let mut exported = symbols.filter(|symbol| {
            let is_visible = !symbol.linkage.is_local() && symbol.visibility == Visibility::Default;
            is_visible && symbol.kind != SymbolKind::Label && symbol.definition != Definition::Undefined
        });
        let first = exported.next().filter(|first| self.metadata.is_clangs_without_pic_level() && !first.dso_local)?;
        exported.all(|symbol| !symbol.dso_local).then_some(first.origin)
    }

    /// Lets target intrinsics be read: `llvm.arm.smlad` is the `op` named `G_ARM_SMLAD` in these rules.
    #[must_use]
    pub fn with_rules(self, rules: &'static RuleSet) -> Source<'t> {
        Source { rules, ..self }
    }

    /// Reads the debug information, if there is any. Otherwise it is dropped.
    pub fn with_debug_info(mut self) -> Result<Source<'t>> {
        let units = self.metadata.units(self.text)?;
        let (info, known) = debug::read(self.nodes(), &units, &self.described, self.metadata.dwarf_version())?.unzip();
        (self.module.debug, self.debug) = (info.map(Box::new), known);
        Ok(self)
    }

    /// Whether `llvm.lifetime` markers become `G_LIFETIME_START` and `G_LIFETIME_END`. By default they are dropped.
    #[must_use]
    pub fn keep_lifetimes(self, keeps_lifetimes: bool) -> Source<'t> {
        Source { keeps_lifetimes, ..self }
    }

    /// Whether the loads and stores of a whole stack object share one `G_FRAME_INDEX`. That makes unoptimised code a
    /// fifth smaller to compile. By default each has its own, which suits optimisation better.
    #[must_use]
    pub fn share_slot_addresses(self, shares_slot_addresses: bool) -> Source<'t> {
        Source { shares_slot_addresses, ..self }
    }

    /// The symbols, data and options.
    pub fn module(&self) -> &Module {
        &self.module
    }

    /// The same, to change.
    pub fn module_mut(&mut self) -> &mut Module {
        &mut self.module
    }

    /// Gives up the module.
    pub fn into_module(self) -> Module {
        self.module
    }

    /// How many functions the file defines.
    pub fn function_count(&self) -> usize {
        self.bodies.len()
    }

    /// The symbol of a function. Panics unless `index` is below [`function_count`](Self::function_count).
    pub fn function_symbol(&self, index: usize) -> Symbol {
        self.bodies[index].symbol
    }

    /// The length of a function's text. Panics unless `index` is below [`function_count`](Self::function_count).
    pub fn function_bytes(&self, index: usize) -> usize {
        self.bodies[index].end - self.bodies[index].start
    }

    /// An empty function to read into. Panics unless `index` is below [`function_count`](Self::function_count).
    pub fn new_function(&self, index: usize) -> Function {
        Function::new(self.function_symbol(index), Signature::default())
    }

    /// Replaces `function` with the one that has this index in the file, reusing its storage.
    pub fn read_function(&self, index: usize, scratch: &mut Scratch, function: &mut Function) -> Result<()> {
        let text = self.bodies.get(index).ok_or_else(|| Error::new(format!("the file has no function {index}")))?;
        body::read(self, *text, scratch, function)
    }

    /// Reads every function.
    pub fn read_functions(&self) -> Result<Vec<Function>> {
        let mut scratch = Scratch::default();
        let read = |index| {
            let mut function = self.new_function(index);
            self.read_function(index, &mut scratch, &mut function).map(|()| function)
        };
        (0..self.function_count()).map(read).collect()
    }

    fn nodes(&self) -> Nodes<'_> {
        Nodes { text: self.text, metadata: &self.metadata }
    }

    fn lexer(&self, at: usize) -> Lexer<'t> {
        Lexer::new(self.text, at)
    }

    /// Reads `@name`, which the file must declare.
    #[inline]
    fn symbol(&self, lex: &mut Lexer<'t>) -> Result<Symbol> {
        let at = lex.at();
        let name = lex.name(b'@')?;
        self.symbol_named(name, at)
    }

    #[inline]
    fn symbol_named(&self, name: Name, at: usize) -> Result<Symbol> {
        self.module.find(name.symbol()).ok_or_else(|| match name.intrinsic() {
            Some(_) => fault(at, format!("`@{name}` is part of LLVM and has no address")),
            None => undefined(at, format!("`@{name}` is not declared")),
        })
    }
}

/// An error at a byte offset.
#[cold]
fn fault(at: usize, message: impl Into<String>) -> Error {
    Error::new(message).at(Origin::new(at))
}

/// The error for a name with no definition, which is what cutting a file short most often leads to.
#[cold]
fn undefined(at: usize, message: String) -> Error {
    fault(at, message).note("if the file was cut short, generate it again")
}

/// The error for valid IR that Tinsel does not compile.
#[cold]
fn unsupported(at: usize, what: impl std::fmt::Display, advice: &str) -> Error {
    fault(at, format!("{what} is not supported")).note(advice)
}
