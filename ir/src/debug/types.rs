//! The entries that most frontends need, each in one call.

use super::dwarf::{self, DwTag};
use super::{Attribute, DebugInfo, Entry, File, Formula, Location, Step};
use crate::mir::Symbol;

/// How the bits of a plain type are shown.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Primitive {
    /// As true or false.
    Boolean,
    /// As an integer that may be negative.
    Signed,
    /// As one that may not.
    Unsigned,
    /// As a float.
    Float,
}

/// A member of a struct: its name, its type and its offset in bytes.
pub type Member<'a> = (&'a str, Entry, u64);

impl DebugInfo {
    fn named(&mut self, tag: DwTag, name: &str, ty: Option<Entry>) -> Entry {
        let entry = self.add(tag);
        if !name.is_empty() {
            self.set(entry, dwarf::DW_AT_name, Attribute::text(name));
        }
        ty.into_iter().for_each(|ty| self.set(entry, dwarf::DW_AT_type, Attribute::Entry(ty)));
        entry
    }

    fn sized(&mut self, tag: DwTag, name: &str, ty: Option<Entry>, bytes: u64) -> Entry {
        let entry = self.named(tag, name, ty);
        self.set(entry, dwarf::DW_AT_byte_size, Attribute::Unsigned(bytes));
        entry
    }

    fn declared(&mut self, tag: DwTag, name: &str, ty: Option<Entry>, file: File, line: u32) -> Entry {
        let entry = self.named(tag, name, ty);
        self.set(entry, dwarf::DW_AT_decl_file, Attribute::File(file));
        self.set(entry, dwarf::DW_AT_decl_line, Attribute::Unsigned(line.into()));
        entry
    }

    /// A number or a truth value.
    pub fn primitive(&mut self, name: &str, kind: Primitive, bytes: u64) -> Entry {
        let encoding = match kind {
            Primitive::Boolean => dwarf::DW_ATE_boolean,
            Primitive::Signed => dwarf::DW_ATE_signed,
            Primitive::Unsigned => dwarf::DW_ATE_unsigned,
            Primitive::Float => dwarf::DW_ATE_float,
        };
        let entry = self.sized(dwarf::DW_TAG_base_type, name, None, bytes);
        self.set(entry, dwarf::DW_AT_encoding, Attribute::Unsigned(encoding.0.into()));
        entry
    }

    /// A pointer to a type, or to anything.
    pub fn pointer(&mut self, to: Option<Entry>) -> Entry {
        self.named(dwarf::DW_TAG_pointer_type, "", to)
    }

    /// An array.
    pub fn array(&mut self, element: Entry, count: u64) -> Entry {
        let (array, range) =
            (self.named(dwarf::DW_TAG_array_type, "", Some(element)), self.add(dwarf::DW_TAG_subrange_type));
        self.set(range, dwarf::DW_AT_count, Attribute::Unsigned(count));
        self.adopt(array, range);
        array
    }

    /// A struct with no members yet, so that those can point to it.
    pub fn structure(&mut self, name: &str, bytes: u64) -> Entry {
        self.sized(dwarf::DW_TAG_structure_type, name, None, bytes)
    }

    /// Adds a member to a struct.
    pub fn member(&mut self, structure: Entry, (name, ty, offset): Member) {
        let member = self.named(dwarf::DW_TAG_member, name, Some(ty));
        self.set(member, dwarf::DW_AT_data_member_location, Attribute::Unsigned(offset));
        self.adopt(structure, member);
    }

    /// A variable of the module.
    pub fn global(&mut self, name: &str, ty: Entry, symbol: Symbol, file: File, line: u32) {
        let global = self.declared(dwarf::DW_TAG_variable, name, Some(ty), file, line);
        self.set(global, dwarf::DW_AT_external, Attribute::Flag);
        self.set(global, dwarf::DW_AT_location, Attribute::Formulas([Formula::at([Step::Symbol(symbol)])].into()));
        self.retained.push(global);
    }

    /// A function, as the place where it starts.
    pub fn function(&mut self, name: &str, result: Option<Entry>, file: File, line: u32) -> Location {
        let function = self.declared(dwarf::DW_TAG_subprogram, name, result, file, line);
        self.set(function, dwarf::DW_AT_external, Attribute::Flag);
        self.set(function, dwarf::DW_AT_prototyped, Attribute::Flag);
        Location::new(function, file, line, 0)
    }

    /// A scope within a function or another block.
    pub fn block(&mut self, parent: Entry) -> Entry {
        let block = self.add(dwarf::DW_TAG_lexical_block);
        self.adopt(parent, block);
        block
    }

    /// A variable that is declared at a place.
    pub fn variable(&mut self, name: &str, ty: Entry, at: Location) -> Entry {
        let variable = self.declared(dwarf::DW_TAG_variable, name, Some(ty), at.file, at.line);
        self.adopt(at.scope, variable);
        variable
    }

    /// The next parameter of a function.
    pub fn parameter(&mut self, name: &str, ty: Entry, function: Location) -> Entry {
        let position = u16::try_from(self.entries[function.scope].children.len() + 1).unwrap_or(u16::MAX);
        let parameter = self.variable(name, ty, function);
        let data = &mut self.entries[parameter];
        (data.tag, data.position) = (dwarf::DW_TAG_formal_parameter, Some(position));
        parameter
    }
}
