//! The compiled form of `bits`.

use crate::ExprId;

/// An instruction's bytes: a run of a fixed length, and then whatever depends on the operands.
#[derive(Clone, Copy, Debug, crate::Pack)]
pub struct Encoding {
    /// In memory order, with every field zero.
    pub bytes: &'static [u8],
    pub fields: &'static [Field],
    pub branches: &'static [Branch],
}

/// A choice of bytes. The condition sees no label and no symbol, so a length is known before layout.
#[derive(Clone, Copy, Debug, crate::Pack)]
pub struct Branch {
    pub condition: ExprId,
    pub then: Encoding,
    pub otherwise: Encoding,
    /// The run that follows either way. It has no branches.
    pub after: Encoding,
}

impl Encoding {
    pub const EMPTY: Encoding = Encoding { bytes: &[], fields: &[], branches: &[] };

    /// Whether the length may depend on the operands.
    #[inline]
    pub fn varies(&self) -> bool {
        !self.branches.is_empty()
    }

    /// The fewest bytes that it may have.
    #[inline]
    pub fn shortest(&self) -> usize {
        if self.varies() { self.length(usize::min) } else { self.bytes.len() }
    }

    /// The most bytes that it may have.
    pub fn longest(&self) -> usize {
        self.length(usize::max)
    }

    fn length(&self, pick: fn(usize, usize) -> usize) -> usize {
        let of =
            |branch: &Branch| pick(branch.then.length(pick), branch.otherwise.length(pick)) + branch.after.bytes.len();
        self.bytes.len() + self.branches.iter().map(of).sum::<usize>()
    }

    /// Itself and all that lies in its branches, whichever way they go.
    pub fn nested(&self) -> Vec<&Encoding> {
        let inner = self.branches.iter().flat_map(|branch| [&branch.then, &branch.otherwise, &branch.after]);
        std::iter::once(self).chain(inner.flat_map(Encoding::nested)).collect()
    }
}

/// Bits `from..from + width` of a source go to bit `at` onwards of a run's bytes, read as one little-endian number.
#[derive(Clone, Copy, Debug, crate::Pack)]
pub struct Field {
    pub source: FieldSource,
    pub from: u8,
    pub width: u8,
    pub at: u16,
}

/// Where a field's bits come from.
#[derive(Clone, Copy, Debug, PartialEq, Eq, crate::Pack)]
pub enum FieldSource {
    /// A register's number, or an immediate as its kind encodes it.
    Operand(u8),
    /// An expression whose operand leaves have those same values.
    Expr(ExprId),
}
