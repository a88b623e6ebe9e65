//! Decides how each argument and result of a C function travels, by the settings of the `abi`.

use smallvec::SmallVec;

use super::types::{Layout, Leaf};
use super::{Abi, Type};
use crate::builder::FunctionBuilder;
use crate::mir::{Convention, Ty};
use crate::{Error, Result};

/// How a value travels.
#[derive(Clone, Debug)]
pub(super) enum Way {
    Scalar(Ty),
    /// As these values, which the calling convention keeps together.
    Members(Pieces),
    /// As these values, each of which finds a register.
    Apart(Pieces),
    /// As a copy among the stack arguments.
    OnStack,
    /// In memory of the caller's, whose address is passed.
    ByAddress,
}

pub(super) type Pieces = SmallVec<[Piece; 4]>;

/// A value that holds the bytes from an offset on. The last one may reach beyond the end.
#[derive(Clone, Copy, Debug)]
pub(super) struct Piece {
    pub offset: u64,
    pub ty: Ty,
}

/// Takes the result and then the arguments of one prototype.
pub(super) struct Classifier<'a> {
    abi: &'a Abi,
    is_variadic: bool,
    /// How many registers each line has left. Only `classify_words` asks.
    left: SmallVec<[u32; 4]>,
}

impl Classifier<'_> {
    pub fn new(abi: &Abi, is_variadic: bool) -> Classifier<'_> {
        Classifier { abi, is_variadic, left: abi.files().iter().map(|file| file.registers.len() as u32).collect() }
    }

    pub fn result(&mut self, ty: &Type) -> Result<Way> {
        let way = self.in_registers(ty, true)?.unwrap_or(Way::ByAddress);
        if matches!(way, Way::ByAddress) && self.abi.machine.rules.abi.is_some_and(|abi| abi.result_address.is_none()) {
            self.take([self.abi.pointer]);
        }
        Ok(way)
    }

    pub fn argument(&mut self, ty: &Type) -> Result<Way> {
        let way = match self.in_registers(ty, false)? {
            Some(Way::Apart(pieces)) if self.take(pieces.iter().map(|piece| piece.ty)) => Way::Apart(pieces),
            None if self.abi.rules.large_by_address => Way::ByAddress,
            Some(Way::Apart(_)) | None => Way::OnStack,
            Some(way) => way,
        };
        match way {
            Way::Scalar(ty) => _ = self.take([ty]),
            Way::ByAddress => _ = self.take([self.abi.pointer]),
            _ => {}
        }
        Ok(way)
    }

    /// `None` if it travels in memory however many registers are left.
    fn in_registers(&self, ty: &Type, is_result: bool) -> Result<Option<Way>> {
        let (layout, rules) = (self.abi.own(ty)?, self.abi.rules);
        let most_bytes = if is_result { rules.struct_results } else { rules.struct_arguments };
        if let Some(ty) = ty.scalar() {
            return Ok(Some(Way::Scalar(ty)));
        }
        if let Some(cause) = layout.disputed {
            return Err(refusal(cause));
        }
        if layout.size > FunctionBuilder::MAX_SLOT_SIZE {
            return Err(Error::new("a type that is larger than 1 GiB cannot be passed or returned by value"));
        }
        let all_of = |ty: Ty| {
            (0..layout.size).step_by(self.abi.size_of(ty) as usize).map(|offset| Piece { offset, ty }).collect()
        };
        let is_homogeneous = |&float: &Ty| {
            let line = self.line_of(float).map(|line| &self.abi.files()[line]);
            let most = line.filter(|line| is_result || !line.registers.is_empty()).map_or(0, |line| line.homogeneous);
            layout.size <= u64::from(most) * self.abi.size_of(float)
        };
        Ok(match layout.only_float.filter(is_homogeneous) {
            Some(float) => Some(Way::Members(all_of(float))),
            None if layout.size > most_bytes.into() => None,
            None if rules.classify_words => self.classify_words(layout)?.map(Way::Apart),
            None => Some(Way::Members(all_of(self.abi.pointer.to_integer()))),
        })
    }

    /// A float for each word that holds only floats, an integer for each other, and nothing for one that is padding.
    fn classify_words(&self, layout: &Layout) -> Result<Option<Pieces>> {
        let word = u64::from(self.abi.word_bytes());
        let words = (0..layout.size).step_by(word as usize);
        let types_at = |offset: u64| {
            let overlaps =
                move |leaf: &&Leaf| leaf.offset < offset + word && offset < leaf.offset + u64::from(leaf.ty.bytes());
            layout.leaves.iter().filter(overlaps).map(|leaf| leaf.ty)
        };
        let has_integer = |offset| types_at(offset).any(|ty| !ty.is_float());
        if layout.leaves.iter().any(|leaf| !leaf.offset.is_multiple_of(leaf.align.bytes().into())) {
            return Ok(None);
        }
        if layout.leaves.iter().any(|leaf| leaf.ty.is_float() && u64::from(leaf.ty.bytes()) > word) {
            // Then the order and the nesting of the union's members decide.
            let is_covered = words.clone().all(has_integer);
            return if is_covered {
                Err(refusal("a union of a long float and integers that cover it"))
            } else {
                Ok(None)
            };
        }
        let piece = |offset: u64| {
            let bits = 8 * (layout.size - offset).next_power_of_two().clamp(word.min(4), word) as u32;
            Piece { offset, ty: if has_integer(offset) { Ty::scalar(bits) } else { Ty::float(bits) } }
        };
        Ok(Some(words.filter(|&offset| types_at(offset).next().is_some()).map(piece).collect()))
    }

    fn line_of(&self, ty: Ty) -> Option<usize> {
        let machine = &self.abi.machine;
        machine.rules.abi.map(|_| machine.argument_file(ty, Convention::C, self.is_variadic))
    }

    /// Takes registers for all of these values, or for none if one finds too few.
    fn take(&mut self, values: impl IntoIterator<Item = Ty>) -> bool {
        let mut left = self.left.clone();
        for ty in values {
            let Some(line) = self.line_of(ty) else { return false };
            let bits = self.abi.machine.rules.register(self.abi.files()[line].results[0]).bits;
            let Some(rest) = left[line].checked_sub(ty.bits().div_ceil(bits.into())) else { return false };
            left[line] = rest;
        }
        self.left = left;
        true
    }
}

fn refusal(cause: &str) -> Error {
    Error::new(format!("{cause} cannot be passed or returned by value"))
        .note("C compilers differ on how; use its address")
}
