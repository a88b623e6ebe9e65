//! Structs and arrays as values, which are lists of their leaves.

use std::ops::Range;

use tinsel_ir::Result;

use super::Body;
use super::locals::Local;
use crate::fault;
use crate::types::{Members, Type};

impl Body<'_> {
    /// Reads indices, and gives the type that they lead to from `ty` and which of the leaves are its.
    fn member_path(&mut self, mut ty: Type) -> Result<(Type, Range<usize>)> {
        self.lex.expect(b',')?;
        let mut first = 0;
        loop {
            let (at, index) = (self.lex.at(), self.lex.number()?);
            let missing = || fault(at, format!("{} has no member {index}", self.types.describe(ty)));
            let Type::Aggregate(id) = ty else { return Err(missing()) };
            ty = self.types.member(id, index).ok_or_else(missing)?.0;
            first += match self.types.aggregate(id).members {
                Members::Array(element) => index as usize * self.types.leaf_count(element),
                _ => (0..index)
                    .filter_map(|index| self.types.member(id, index))
                    .map(|(ty, _)| self.types.leaf_count(ty))
                    .sum(),
            };
            if !self.lex.list_continues() {
                return Ok((ty, first..first + self.types.leaf_count(ty)));
            }
        }
    }

    pub fn extract_value(&mut self) -> Result<Local> {
        let (ty, leaves) = self.typed_values()?;
        let (member, range) = self.member_path(ty)?;
        Ok(self.bundle(member, &leaves[range]))
    }

    pub fn insert_value(&mut self) -> Result<Local> {
        let (ty, mut leaves) = self.typed_values()?;
        self.lex.expect(b',')?;
        let at = self.lex.at();
        let (given, inserted) = self.typed_values()?;
        let (member, range) = self.member_path(ty)?;
        self.types.expect(given, member, at)?;
        if inserted.iter().zip(&leaves[range.clone()]).any(|(&new, &old)| self.ty(new) != self.ty(old)) {
            return Err(fault(at, "the value does not have the type of the member"));
        }
        leaves[range].copy_from_slice(&inserted);
        Ok(self.bundle(ty, &leaves))
    }
}
