//! Phis of illegal types. A phi's pieces are made when it is met, and get their inputs when all else is legal.

use smallvec::{SmallVec, smallvec};
use tinsel_ir::mir::{Cursor, Function, Inst, Position, Ty, Value};
use tinsel_ir::op;
use tinsel_tables::RuleSet;

/// What stands in for a value.
#[derive(Clone, Copy)]
pub(super) enum Pieces {
    Widened(u32),
    Halves,
    Integer,
    Lanes,
}

impl Pieces {
    /// Their number and type.
    fn of(self, ty: Ty) -> (u32, Ty) {
        match self {
            Pieces::Widened(bits) => (1, ty.with_element(Ty::scalar(bits))),
            Pieces::Halves => (2, Ty::scalar(ty.bits().div_ceil(2))),
            Pieces::Integer => (1, ty.to_integer()),
            Pieces::Lanes => (ty.lanes(), ty.element()),
        }
    }

    fn wrap(self, cursor: &mut Cursor, ty: Ty, pieces: &[Value]) -> Value {
        match self {
            Pieces::Widened(_) => cursor.convert(op::G_TRUNC, ty, pieces[0]),
            Pieces::Halves => cursor.merge(ty, pieces[0], pieces[1]),
            Pieces::Integer => cursor.reinterpret(ty, pieces[0]),
            Pieces::Lanes => cursor.vector(pieces),
        }
    }

    fn unwrap(self, cursor: &mut Cursor, value: Value) -> SmallVec<[Value; 4]> {
        let (count, piece) = self.of(cursor.ty(value));
        match self {
            Pieces::Widened(_) => smallvec![cursor.convert(op::G_ANYEXT, piece, value)],
            Pieces::Halves => cursor.split(value).into_iter().collect(),
            Pieces::Integer => smallvec![cursor.reinterpret(piece, value)],
            Pieces::Lanes => (0..count).map(|lane| cursor.lane(value, lane)).collect(),
        }
    }
}

/// A phi with no more uses. It stays in its block to hold the inputs, so that they follow changes to the edges.
pub(super) struct SplitPhi {
    whole: Inst,
    pieces: Pieces,
    parts: SmallVec<[Inst; 2]>,
}

impl SplitPhi {
    pub fn new(function: &mut Function, whole: Inst, pieces: Pieces) -> SplitPhi {
        let old = function.result(whole);
        let (ty, block) = (function.ty(old), function.block_of(whole).expect("the phi is in a block"));
        let (count, piece) = pieces.of(ty);
        let values: SmallVec<[Value; 4]> = (0..count).map(|_| function.new_value(piece)).collect();
        let mut cursor = Cursor::before(function, whole);
        let parts = values.iter().map(|&value| cursor.emit(op::G_PHI, 1, &[value.into()])).collect();
        // The search starts at the phi, so that it is short for the last of many.
        let mut rest = std::iter::successors(Some(whole), |&inst| cursor.function.next(inst));
        let body = rest.find(|&inst| cursor.function.opcode(inst) != op::G_PHI);
        cursor.position = body.map_or(Position::End(block), Position::Before);
        let wrapped = pieces.wrap(&mut cursor, ty, &values);
        let unused = function.new_value(ty);
        function.set_result(whole, unused);
        function.replace_value(old, wrapped);
        SplitPhi { whole, pieces, parts }
    }

    /// Takes each input apart at the end of its predecessor.
    pub fn fill(self, function: &mut Function, rules: &RuleSet) {
        let inputs = function.distinct_phi_inputs(self.whole);
        let origin = function[self.whole].origin;
        let mut unwrap = |&(value, from)| {
            let position = Position::before_terminators(function, from, rules);
            self.pieces.unwrap(&mut Cursor { function, position, origin }, value)
        };
        let unwrapped: Vec<_> = inputs.iter().map(&mut unwrap).collect();
        for (index, &part) in self.parts.iter().enumerate() {
            function
                .set_phi_inputs(part, unwrapped.iter().zip(&inputs).map(|(pieces, input)| (pieces[index], input.1)));
        }
        function.remove(self.whole);
    }
}
