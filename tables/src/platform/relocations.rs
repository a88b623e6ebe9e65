//! How a loader applies relocations.

/// A `relocation` of an `object` block.
#[derive(Clone, Copy, Debug, crate::Pack)]
pub struct RelocationRule {
    /// The ELF relocation type.
    pub kind: u32,
    pub aim: Aim,
    /// If the value counts from the relocation's place, the size of the pages that both are rounded down to.
    pub relative: Option<u32>,
    /// The bits above the fields are dropped, and need not be copies of the sign.
    pub wraps: bool,
    /// The addend with which a call goes to the very start of its symbol.
    pub addend: i32,
    pub fields: &'static [RelocationField],
}

/// Whose address a relocation starts from.
#[derive(Clone, Copy, Debug, PartialEq, Eq, crate::Pack)]
pub enum Aim {
    Symbol,
    /// The symbol, or a stub that jumps there if it is out of reach.
    Callee,
    /// A word that holds the symbol's address.
    Entry,
}

/// Bits `from..from + width` of the value go to bit `at` onwards of the place, read as one little-endian number.
#[derive(Clone, Copy, Debug, crate::Pack)]
pub struct RelocationField {
    pub at: u8,
    pub from: u8,
    pub width: u8,
}
