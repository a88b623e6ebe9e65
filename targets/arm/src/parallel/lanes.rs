//! Bytes and halfwords, and which of them are neighbours.

use smallvec::SmallVec;
use tinsel_ir::mir::{Flags, Function, Inst, Ty, Value};
use tinsel_ir::op::{self, view};
use tinsel_selector::alias::pointer_distance;

use super::Pairing;

/// How many of the latest streams a pointer is compared with.
const RECENT_STREAMS: usize = 12;

/// A word has two lanes or four.
pub(super) type PerLane<T> = SmallVec<[T; 4]>;

/// Where a byte or a halfword lies. Neighbours sort next to each other.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Place {
    pub bytes: u32,
    pub stream: usize,
    pub offset: i64,
}

impl Place {
    pub fn lanes_per_word(self) -> usize {
        4 / self.bytes as usize
    }

    /// The place `lanes` further on.
    pub fn plus(self, lanes: i64) -> Place {
        Place { offset: self.offset + lanes * i64::from(self.bytes), ..self }
    }
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Source {
    Load(Inst),
    /// A half of this word.
    Word(Value),
}

/// A byte or a halfword that is extended to be an operand.
#[derive(Clone, Copy)]
pub(super) struct Lane {
    pub source: Source,
    pub place: Place,
    pub is_signed: bool,
}

/// Whether lanes fill one word, each `step` lanes after the one before.
pub(super) fn are_neighbours(lanes: &[Lane], step: i64) -> bool {
    let follows = |(lane, index): (&Lane, i64)| {
        lane.place == lanes[0].place.plus(index * step) && lane.is_signed == lanes[0].is_signed
    };
    lanes.len() == lanes[0].place.lanes_per_word() && lanes.iter().zip(0..).all(follows)
}

/// The value and the address of a `G_LOAD` or a `G_STORE`.
pub(super) fn accessed(function: &Function, access: Inst) -> (Value, Value) {
    match function.view_if(access, view::G_LOAD) {
        Some(load) => (load.d, load.address),
        None => (function.view(access, view::G_STORE).value, function.view(access, view::G_STORE).address),
    }
}

impl Pairing<'_, '_> {
    /// Where a load or a store of one byte or halfword goes.
    pub fn place_of_access(&mut self, access: Inst) -> Option<Place> {
        let (value, address) = accessed(self.function(), access);
        let (ty, bytes) = (self.function().ty(value), self.function().mems(access)[0].size);
        (matches!(ty, Ty::S8 | Ty::S16) && ty.bytes() == bytes).then(|| self.place(address, bytes))
    }

    fn place(&mut self, of: Value, bytes: u32) -> Place {
        let (function, streams) = (&*self.pass.function, &mut self.state.streams);
        let mut recent = streams.iter().enumerate().rev().take(RECENT_STREAMS);
        let distance = |start: Value| if start == of { Some(0) } else { pointer_distance(function, start, of) };
        let (stream, offset) =
            recent.find_map(|(stream, &start)| Some((stream, distance(start)?))).unwrap_or_else(|| {
                streams.push(of);
                (streams.len() - 1, 0)
            });
        Place { bytes, stream, offset }
    }

    pub fn loaded_lane(&mut self, value: Value, is_signed: bool) -> Option<Lane> {
        let load = self.function().def_with(value, op::G_LOAD)?;
        Some(Lane { source: Source::Load(load), place: self.place_of_access(load)?, is_signed })
    }

    /// The lane that a value is the extension of.
    pub fn extended_lane(&mut self, value: Value) -> Option<Lane> {
        let function = self.function();
        let def = function.def(value)?;
        let input = |inst| function.unary(inst).x;
        let by_16 = |shift: &Inst| function.constant(function.binary(*shift).b) == Some(16);
        let (word, index) = match function.opcode(def) {
            // Sixteen-bit arithmetic sees no sign.
            op::G_LOAD if function.ty(value) == Ty::S16 => return self.loaded_lane(value, true),
            op::G_SEXT
                if function.ty(input(def)) == Ty::S16
                    && let Some(low) = function.def_with(input(def), op::G_TRUNC) =>
            {
                (input(low), 0)
            }
            op::G_SEXT_INREG
                if let low = function.view(def, view::G_SEXT_INREG)
                    && low.n == 16 =>
            {
                (low.x, 0)
            }
            op::G_SEXT => return self.loaded_lane(input(def), true),
            op::G_ZEXT => {
                let is_signed = function[def].flags.contains(Flags::NNEG) && function.ty(input(def)) == Ty::S16;
                return self.loaded_lane(input(def), is_signed);
            }
            op::G_ASHR if by_16(&def) => match function.def_with(function.binary(def).a, op::G_SHL).filter(by_16) {
                Some(up) => (function.binary(up).a, 0),
                None => (function.binary(def).a, 1),
            },
            _ => return None,
        };
        (function.ty(word) == Ty::S32).then_some(())?;
        Some(Lane { source: Source::Word(word), place: self.place(word, 2).plus(index), is_signed: true })
    }

    /// `c ^ x` is `c - x` where `c` has every bit that `x` may have. An index that counts down comes in the first form,
    /// and only the second shows which addresses are neighbours.
    pub fn expose_subtractions(&mut self) {
        let (function, module) = (&mut *self.pass.function, self.pass.context.module);
        let mut next = function.first_inst(self.block);
        while let Some(inst) = next {
            next = function.next(inst);
            if let Some(offset) = function.view_if(inst, view::G_PTR_ADD).map(|sum| sum.offset)
                && let scaled = function.def_with(offset, op::G_SHL).or(function.def_with(offset, op::G_MUL))
                && let Some(xor) = function.def_as(scaled.map_or(offset, |by| function.binary(by).a), view::G_XOR)
                && let Some(bits) = function.constant(xor.b).filter(|&bits| bits < 0)
                && !bits as u128 & !self.state.known.bits(function, module, xor.a).zero == 0
            {
                function.rewrite(xor.inst, op::G_SUB, 1, &[xor.d.into(), xor.b.into(), xor.a.into()]);
            }
        }
    }
}
