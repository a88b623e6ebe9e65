//! The forms of masks: comparisons, and logic on their results.

use tinsel_ir::mir::{Cursor, Extension, Function, Inst, Opcode, Operand, Ty, Value};
use tinsel_ir::{FloatPred, IntPred, op};
use tinsel_patterns::arm::op as arm;

use super::forms::{ALL_LANES, Form, Forms, Pieces, Values, all_or_none};
use super::is_mask;

/// The comparisons that hold just when each other does not.
const OPPOSITES: [[IntPred; 2]; 5] = {
    use IntPred::{Eq, Ne, Sge, Sgt, Sle, Slt, Uge, Ugt, Ule, Ult};
    [[Eq, Ne], [Ugt, Ule], [Uge, Ult], [Sgt, Sle], [Sge, Slt]]
};
const COMPARISONS: [Opcode; 2] = [arm::G_ARM_VCMP, arm::G_ARM_VFCMP];

impl Forms {
    pub fn compare(&mut self, cursor: &mut Cursor, inst: Inst, inputs: &[Value]) -> Form {
        let (function, predicate) = (&*cursor.function, IntPred::ALL[cursor.function.imm(inst, 1) as usize]);
        let counts_lanes = function.def_with(inputs[0], op::G_BUILD_VECTOR).is_some_and(|steps| {
            (1..function.operands(steps).len())
                .all(|at| function.constant(function.value(steps, at)) == Some(at as i64 - 1))
        });
        if let (IntPred::Ult, true, Some(&Form::Splat(count))) = (predicate, counts_lanes, self.get(inputs[1]))
            && function.ty(count) == Ty::S32
        {
            return Form::FirstLanes(count);
        }
        let is_signed = matches!(predicate, IntPred::Sgt | IntPred::Sge | IntPred::Slt | IntPred::Sle);
        let lanes = (self.common_width(function, inputs), if is_signed { Extension::Sign } else { Extension::Zero });
        self.compare_pieces(cursor, arm::G_ARM_VCMP, predicate as i64, inputs, lanes)
    }

    pub fn compare_floats(&mut self, cursor: &mut Cursor, inst: Inst, inputs: &[Value]) -> Option<Form> {
        use FloatPred::{False, One, Ord, True, Ueq, Uno};
        let predicate = cursor.function.imm(inst, 1);
        let is_native = !matches!(FloatPred::ALL[predicate as usize], False | One | Ord | Uno | Ueq | True);
        is_native.then(|| self.compare_pieces(cursor, arm::G_ARM_VFCMP, predicate, inputs, (32, Extension::Any)))
    }

    fn compare_pieces(
        &mut self,
        cursor: &mut Cursor,
        opcode: Opcode,
        predicate: i64,
        inputs: &[Value],
        (width, extension): (u32, Extension),
    ) -> Form {
        let [a, b] = [0, 1].map(|index| self.pieces(cursor, inputs[index], width, extension));
        let values = a.iter().zip(b).map(|(&a, b)| test(cursor, opcode, &[predicate.into(), a.into(), b.into()]));
        Form::Predicates(Pieces { width, values: values.collect() })
    }

    /// The form of a mask that an instruction makes of other masks, or of their bits.
    pub fn mask_logic(&mut self, cursor: &mut Cursor, opcode: Opcode, ty: Ty, inputs: &[Value]) -> Option<Form> {
        if opcode == op::G_BITCAST && cursor.ty(inputs[0]) == Ty::S16 {
            let bits = cursor.convert(op::G_ZEXT, Ty::S32, inputs[0]);
            return Some(Form::Predicates(Pieces { width: 8, values: [bits].into_iter().collect() }));
        }
        if !matches!(opcode, op::G_AND | op::G_OR | op::G_XOR | op::G_SELECT | op::G_FREEZE) {
            return None;
        }
        let masks: Values = inputs.iter().copied().filter(|&input| cursor.ty(input).is_vector()).collect();
        let width = self.common_width(cursor.function, &masks);
        let count = super::piece_count(ty, width) as usize;
        let predicates = |&input: &Value| match cursor.ty(input).is_vector() {
            true => self.predicates(cursor, input, width),
            false => Values::from_elem(all_or_none(cursor, input), count),
        };
        let inputs: Vec<Values> = inputs.iter().map(predicates).collect();
        let piece = |index: usize| match (opcode, &inputs.iter().map(|pieces| pieces[index]).collect::<Values>()[..]) {
            (op::G_SELECT, &[choice, then, otherwise]) => {
                let rest = negation(cursor, choice);
                let parts = [both(cursor, choice, then), both(cursor, rest, otherwise)];
                match cursor.function.constant(then) {
                    Some(ALL_LANES) => cursor.binary(op::G_OR, choice, otherwise),
                    _ if cursor.function.constant(otherwise) == Some(0) => parts[0],
                    _ => cursor.binary(op::G_OR, parts[0], parts[1]),
                }
            }
            (op::G_AND, &[a, b]) => both(cursor, a, b),
            (op::G_XOR, &[a, b]) if cursor.function.constant(b) == Some(ALL_LANES) => negation(cursor, a),
            (_, &[a, b]) => cursor.binary(opcode, a, b),
            (_, frozen) => cursor.compute(opcode, Ty::S32, &[frozen[0].into()]),
        };
        Some(Form::Predicates(Pieces { width, values: (0..count).map(piece).collect() }))
    }

    /// Whether any or all of a mask's lanes are on, or its sixteen lanes as a number.
    pub fn mask_as_scalar(&mut self, cursor: &mut Cursor, opcode: Opcode, ty: Ty, mask: Value) -> Option<Value> {
        debug_assert!(is_mask(cursor.ty(mask)));
        let (join, predicate, other) = match opcode {
            op::G_VECREDUCE_OR => (op::G_OR, IntPred::Ne, 0),
            op::G_VECREDUCE_AND => (op::G_AND, IntPred::Eq, ALL_LANES),
            op::G_BITCAST if ty == Ty::S16 => {
                let bits = self.predicates(cursor, mask, 8)[0];
                return Some(cursor.convert(op::G_TRUNC, ty, bits));
            }
            _ => return None,
        };
        let pieces = self.predicates(cursor, mask, self.common_width(cursor.function, &[mask]));
        let joined = pieces.into_iter().reduce(|a, b| cursor.binary(join, a, b))?;
        Some(cursor.compare_imm(predicate, joined, other))
    }
}

/// A predicate made by an instruction that tests all lanes.
pub(super) fn test(cursor: &mut Cursor, opcode: Opcode, inputs: &[Operand]) -> Value {
    let all = cursor.constant(Ty::S32, ALL_LANES);
    cursor.compute(opcode, Ty::S32, &[inputs, &[all.into()]].concat())
}

/// The opcode and inputs of such an instruction, if it is one of `opcodes`.
fn as_test(function: &Function, predicate: Value, opcodes: &[Opcode]) -> Option<(Opcode, Vec<Operand>)> {
    let def = function.def(predicate).filter(|&def| opcodes.contains(&function.opcode(def)))?;
    let (on, inputs) = function.inputs(def).split_last()?;
    (function.constant(on.value()?) == Some(ALL_LANES)).then(|| (function.opcode(def), inputs.to_vec()))
}

/// A test under a predicate keeps both out of the core registers.
fn both(cursor: &mut Cursor, a: Value, b: Value) -> Value {
    let choices = [&COMPARISONS[..], &[arm::G_ARM_VCTP]].into_iter().flat_map(|kind| [(kind, b, a), (kind, a, b)]);
    let found = { choices }.find_map(|(kind, tested, on)| Some((as_test(cursor.function, tested, kind)?, on)));
    match found {
        Some(((opcode, inputs), on)) => cursor.compute(opcode, Ty::S32, &[&inputs[..], &[on.into()]].concat()),
        None => cursor.binary(op::G_AND, a, b),
    }
}

fn negation(cursor: &mut Cursor, predicate: Value) -> Value {
    let Some((opcode, mut inputs)) = as_test(cursor.function, predicate, &COMPARISONS) else {
        return cursor.binary_imm(op::G_XOR, predicate, ALL_LANES);
    };
    let old = inputs[0].imm().expect("a comparison starts with its kind");
    let mut pairs = OPPOSITES.into_iter().flat_map(|[a, b]| [(a as i64, b as i64), (b as i64, a as i64)]);
    inputs[0] = match opcode {
        arm::G_ARM_VFCMP => old ^ FloatPred::True as i64,
        _ => pairs.find(|pair| pair.0 == old).expect("each has an opposite").1,
    }
    .into();
    test(cursor, opcode, &inputs)
}
