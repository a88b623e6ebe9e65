//! Decides how each argument and result of a C function travels, by the settings of the `abi`.

use smallvec::SmallVec;

use super::types::Layout;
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
        let way = self.in_registers(ty, self.abi.rules.struct_results)?.unwrap_or(Way::ByAddress);
        if matches!(way, Way::ByAddress) && self.abi.machine.rules.abi.is_some_and(|abi| abi.result_address.is_none()) {
            self.take([self.abi.pointer]);
        }
        Ok(way)
    }

    pub fn argument(&mut self, ty: &Type) -> Result<Way> {
        let (rules, way) = (self.abi.rules, self.in_registers(ty, self.abi.rules.struct_arguments)?);
        let way = match way {
            Some(Way::Apart(pieces)) if self.take(pieces.iter().map(|piece| piece.ty)) => Way::Apart(pieces),
            None if rules.large_by_address => Way::ByAddress,
            Some(Way::Apart(_)) | None => Way::OnStack,
            Some(way) => way,
        };
        match way {
            Way::Scalar(ty) => _ = self.take([ty]),
            Way::ByAddress => _ = self.take([self.abi.pointer]),
            // Such a convention aligns the stack arguments further than the stack pointer.
            Way::OnStack if rules.classify_words && ty.align() > self.abi.machine.stack_align() => {
                return Err(Error::new("a struct that is more aligned than the stack cannot be passed by value")
                    .note("pass its address"));
            }
            _ => {}
        }
        Ok(way)
    }

    /// `None` if it travels in memory however many registers are left.
    fn in_registers(&self, ty: &Type, most_bytes: u32) -> Result<Option<Way>> {
        let layout = self.abi.own(ty)?;
        if let Some(ty) = ty.scalar() {
            return Ok(Some(Way::Scalar(ty)));
        }
        if let Some(cause) = layout.disputed {
            return Err(Error::new(format!("{cause} cannot be passed or returned by value"))
                .note("C compilers do not agree on how; use its address"));
        }
        if layout.size > FunctionBuilder::MAX_SLOT_SIZE {
            return Err(Error::new("a type that is larger than 1 GiB cannot be passed or returned by value"));
        }
        let all_of =
            |ty: Ty| (0..layout.size).step_by(ty.bytes() as usize).map(|offset| Piece { offset, ty }).collect();
        let is_homogeneous = |&float: &Ty| {
            let most = self.line_of(float).map_or(0, |line| self.abi.files()[line].homogeneous);
            layout.size <= u64::from(most * float.bytes())
        };
        Ok(match layout.only_float.filter(is_homogeneous) {
            Some(float) => Some(Way::Members(all_of(float))),
            None if layout.size > most_bytes.into() => None,
            None if self.abi.rules.classify_words => self.classify_words(layout).map(Way::Apart),
            None => Some(Way::Members(all_of(self.abi.pointer.to_integer()))),
        })
    }

    /// A float for each word that holds only floats, an integer for each other, and nothing for one that is padding.
    fn classify_words(&self, layout: &Layout) -> Option<Pieces> {
        let word = self.abi.word_bytes();
        let forces_memory = |leaf: &super::types::Leaf| {
            !leaf.offset.is_multiple_of(leaf.align.bytes().into()) || leaf.ty.is_float() && leaf.ty.bytes() > word
        };
        if layout.leaves.iter().any(forces_memory) {
            return None;
        }
        let piece = |offset: u64| {
            let overlaps =
                |start: u64, bytes: u32| start < offset + u64::from(word) && offset < start + u64::from(bytes);
            let mut own = layout.leaves.iter().filter(|leaf| overlaps(leaf.offset, leaf.ty.bytes())).peekable();
            own.peek()?;
            let bits = 8 * (layout.size - offset).next_power_of_two().clamp(4.min(word).into(), word.into()) as u32;
            Some(Piece {
                offset,
                ty: if own.all(|leaf| leaf.ty.is_float()) { Ty::float(bits) } else { Ty::scalar(bits) },
            })
        };
        Some((0..layout.size).step_by(word as usize).filter_map(piece).collect())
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
            let bits = self.abi.machine.rules.register(self.abi.files()[line].registers[0]).bits;
            let Some(rest) = left[line].checked_sub(ty.bits().div_ceil(bits.into())) else { return false };
            left[line] = rest;
        }
        self.left = left;
        true
    }
}
