//! What a debugger is told of a program. None of it is among the instructions, so it cannot change the code.
//!
//! A module has a tree of DWARF's entries. A function has a table of the [points](Point) of its source, which the origins
//! of its instructions name, and says which value each variable has from which point on.

mod function;
mod inlining;
mod renaming;
mod types;
mod values;

use std::ops::Range;

pub use gimli::constants as dwarf;
use indexmap::IndexSet;
use rustc_hash::FxBuildHasher;

use self::dwarf::{DwAt, DwLang, DwOp, DwTag};
pub use self::function::{Binding, FunctionDebug, Location, PointData};
#[doc(hidden)]
pub use self::function::{SlotPlace, Stage};
#[doc(hidden)]
pub use self::inlining::{Body, Graph, Inlined};
#[doc(hidden)]
pub use self::renaming::Split;
pub use self::types::{Member, Primitive};
#[doc(hidden)]
pub use self::values::{Equation, Held, Home, Selected, Values};
pub use crate::mir::entity::{Entry, File, InlinedCall, Point};
use crate::mir::{Block, Entity, EntityVec, Slot, Symbol, Value};

/// The types, functions, scopes and variables of a module's source.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct DebugInfo {
    /// That of DWARF: 4 or 5.
    pub version: u16,
    /// The folder in which the source was compiled.
    pub folder: Vec<u8>,
    /// The first is the unit, which holds all others.
    pub entries: EntityVec<Entry, EntryData>,
    /// The entries that are written even if no code leads to them.
    pub retained: Vec<Entry>,
    /// Folders and names. The first is the main file.
    files: IndexSet<(Vec<u8>, Vec<u8>), FxBuildHasher>,
}

/// One of DWARF's entries, but for what depends on the code.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct EntryData {
    /// What it describes.
    pub tag: DwTag,
    /// What it says of that.
    pub attributes: Vec<(DwAt, Attribute)>,
    /// `None` stands for the unit.
    pub parent: Option<Entry>,
    /// In order.
    pub children: Vec<Entry>,
    /// For a parameter, its place among those, from 1.
    pub position: Option<u16>,
}

/// The value of an attribute.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub enum Attribute {
    /// It is set.
    Flag,
    /// A number.
    Unsigned(u64),
    /// One that may be negative.
    Signed(i64),
    /// One of over 64 bits.
    Wide(u128),
    /// A name.
    Text(Box<[u8]>),
    /// Another entry.
    Entry(Entry),
    /// A source file.
    File(File),
    /// A place or a value, in parts.
    Formulas(Box<[Formula]>),
}

/// How to find a variable, or some of its bits.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Formula {
    /// With none, it is lost.
    pub steps: smallvec::SmallVec<[Step; 1]>,
    /// They give its address, and not its value.
    pub is_address: bool,
    /// The bits that it is about, unless that is all.
    pub part: Option<Range<u32>>,
    /// How many that is, if it is a number that is wider than an address.
    pub whole_bits: Option<u32>,
    /// What holds instead at the moments that a block dominates.
    #[doc(hidden)]
    pub regions: Vec<(Block, Formula)>,
}

/// An operation of DWARF's stack machine.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Step {
    /// Pushes a value of the function.
    Value(Value),
    /// Pushes the address of a stack object.
    Slot(Slot),
    /// Pushes that of a symbol.
    Symbol(Symbol),
    /// Pushes a number.
    Number(i64),
    /// Replaces an address by so many bytes at it.
    Load(u8),
    /// Extends the low bits of the top.
    Extend {
        /// How many.
        bits: u32,
        /// With their sign, and not with zeros.
        is_signed: bool,
    },
    /// Any that has no operand.
    Plain(DwOp),
}

impl Formula {
    /// The variable is what some steps give.
    pub fn value(steps: impl IntoIterator<Item = Step>) -> Formula {
        Formula { steps: steps.into_iter().collect(), ..Formula::default() }
    }

    fn all_steps(&self) -> impl Iterator<Item = &Step> {
        self.steps.iter().chain(self.regions.iter().flat_map(|region| &region.1.steps))
    }

    /// It lies in memory there.
    pub fn at(steps: impl IntoIterator<Item = Step>) -> Formula {
        Formula { is_address: true, ..Formula::value(steps) }
    }
}

impl DebugInfo {
    /// DWARF 5 for a file that was compiled in a folder. Debuggers show values in the manner of the `language`.
    pub fn new(folder: impl AsRef<[u8]>, name: impl AsRef<[u8]>, language: DwLang) -> DebugInfo {
        let (entries, retained, files) = Default::default();
        let mut debug = DebugInfo { version: 5, folder: as_text(folder.as_ref()).into(), entries, retained, files };
        debug.file("", &name);
        let unit = debug.add(dwarf::DW_TAG_compile_unit);
        debug.set(unit, dwarf::DW_AT_name, Attribute::text(name));
        debug.set(unit, dwarf::DW_AT_language, Attribute::Unsigned(language.0.into()));
        debug
    }

    /// The entry that holds all others.
    pub fn unit(&self) -> Entry {
        Entry::new(0)
    }

    /// The file that [`DebugInfo::new`] named.
    pub fn main_file(&self) -> File {
        File::new(0)
    }

    /// A source file. An empty folder stands for the one that it was compiled in.
    pub fn file(&mut self, folder: impl AsRef<[u8]>, name: impl AsRef<[u8]>) -> File {
        let folder = Some(as_text(folder.as_ref())).filter(|&folder| folder != self.folder).unwrap_or_default();
        let name = Some(as_text(name.as_ref())).filter(|name| !name.is_empty()).unwrap_or(b"<unknown>");
        File::new(self.files.insert_full((folder.into(), name.into())).0)
    }

    /// The folder and the name of each file.
    pub fn files(&self) -> impl ExactSizeIterator<Item = (&[u8], &[u8])> {
        self.files.iter().map(|(folder, name)| (&folder[..], &name[..]))
    }

    /// An entry that says nothing yet.
    pub fn add(&mut self, tag: DwTag) -> Entry {
        self.entries.push(EntryData { tag, attributes: Vec::new(), parent: None, children: Vec::new(), position: None })
    }

    /// Gives an entry an attribute.
    pub fn set(&mut self, entry: Entry, name: DwAt, value: Attribute) {
        self.entries[entry].attributes.push((name, value));
    }

    /// Makes an entry the last child of another, unless it has a parent.
    pub fn adopt(&mut self, parent: Entry, child: Entry) {
        if self.entries[child].parent.is_none() && child != self.unit() {
            self.entries[child].parent = Some(parent);
            self.entries[parent].children.push(child);
        }
    }
}

impl EntryData {
    /// The value of an attribute.
    pub fn get(&self, name: DwAt) -> Option<&Attribute> {
        self.attributes.iter().rfind(|attribute| attribute.0 == name).map(|attribute| &attribute.1)
    }
}

impl Attribute {
    /// A name, up to any zero byte.
    pub fn text(text: impl AsRef<[u8]>) -> Attribute {
        Attribute::Text(as_text(text.as_ref()).into())
    }
}

/// DWARF's strings end at a zero byte.
fn as_text(bytes: &[u8]) -> &[u8] {
    bytes.split(|&byte| byte == 0).next().unwrap_or(bytes)
}
