//! Data that describes code to unwinders and debuggers.

use gimli::write::{EndianVec, RelocateWriter, Relocation};
use gimli::{DW_EH_PE_pcrel, LittleEndian};
use tinsel_ir::Error;
use tinsel_ir::mir::Symbol;

use crate::spot::Spot;
use crate::{CompiledFunction, Output, Referent};

/// A position in [`Plan::tables`](crate::sections::Plan::tables).
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) struct TableId(pub usize);

/// Bytes, some of which are zeros that wait for an address.
#[derive(Default)]
pub(crate) struct Table {
    pub bytes: Vec<u8>,
    /// By rising offset.
    pub fields: Vec<Field>,
}

#[derive(Clone, Copy)]
pub(crate) struct Field {
    pub offset: usize,
    pub bytes: u8,
    pub filling: Filling,
}

#[derive(Clone, Copy)]
pub(crate) enum Filling {
    Absolute(Aim),
    /// From the field itself.
    Relative(Aim),
    /// A relocation, with the name that `.reloc` knows it by.
    Named(Aim, (u32, &'static str)),
    /// One that text after the symbol's name asks for.
    Suffixed(Symbol, u32, &'static str),
    /// From one place to another, in a function that is text.
    Distance(Symbol, Spot, Spot),
}

#[derive(Clone, Copy)]
pub(crate) enum Aim {
    Referent(Referent, i64),
    /// So many bytes into a function, without its tag.
    Code(Symbol, u32),
    /// A place in a function that is text.
    Label(Symbol, Spot),
    Table(TableId, u32),
}

impl Aim {
    pub fn in_code(function: &CompiledFunction, spot: Spot) -> Aim {
        match function.output {
            Output::Object => Aim::Code(function.symbol, spot.0),
            _ => Aim::Label(function.symbol, spot),
        }
    }
}

impl Table {
    /// Appends a field. One of no bytes only makes the linker bring in what it names.
    pub fn add(&mut self, bytes: u8, filling: Filling) {
        self.fields.push(Field { offset: self.bytes.len(), bytes, filling });
        self.bytes.resize(self.bytes.len() + usize::from(bytes), 0);
    }

    pub fn append(&mut self, other: Table) {
        let start = self.bytes.len();
        self.fields.extend(other.fields.into_iter().map(|field| Field { offset: start + field.offset, ..field }));
        self.bytes.extend(other.bytes);
    }

    pub fn referents(&self) -> impl Iterator<Item = Referent> {
        self.fields.iter().filter_map(|field| match field.filling {
            Filling::Absolute(Aim::Referent(referent, _))
            | Filling::Relative(Aim::Referent(referent, _))
            | Filling::Named(Aim::Referent(referent, _), _) => Some(referent),
            _ => None,
        })
    }
}

/// A section as `gimli` writes it.
#[derive(Clone)]
pub(crate) struct Written {
    pub bytes: EndianVec<LittleEndian>,
    pub relocations: Vec<Relocation>,
}

impl Default for Written {
    fn default() -> Written {
        Written { bytes: EndianVec::new(LittleEndian), relocations: Vec::new() }
    }
}

impl RelocateWriter for Written {
    type Writer = EndianVec<LittleEndian>;

    fn writer(&self) -> &Self::Writer {
        &self.bytes
    }

    fn writer_mut(&mut self) -> &mut Self::Writer {
        &mut self.bytes
    }

    fn relocate(&mut self, relocation: Relocation) {
        self.relocations.push(relocation);
    }
}

pub(crate) fn is_relative(relocation: &Relocation) -> bool {
    relocation.eh_pe.is_some_and(|encoding| encoding.application() == DW_EH_PE_pcrel)
}

impl Written {
    /// A field that gets no filling stays zero.
    pub fn into_table(self, filling: impl Fn(&Relocation) -> Option<Filling>) -> Table {
        let field = |own: &Relocation| Some(Field { offset: own.offset, bytes: own.size, filling: filling(own)? });
        let mut fields = Vec::from_iter(self.relocations.iter().filter_map(field));
        fields.sort_by_key(|field| field.offset);
        Table { bytes: self.bytes.into_vec(), fields }
    }
}

pub(crate) fn unwritable(error: gimli::write::Error) -> Error {
    Error::new(format!("the tables for debuggers and unwinding cannot be written: {error}"))
}
