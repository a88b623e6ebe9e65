//! The forms of masks: comparisons, and logic on their results.

use tinsel_ir::mir::{Cursor, Extension, Inst, Opcode, Operand, Ty, Value};
use tinsel_ir::op::view;
use tinsel_ir::{FloatPred, IntPred, op};
use tinsel_patterns::arm::op as arm;

use super::forms::{ALL_LANES, Form, Forms, Pieces, Values, all_or_none};
use super::is_mask;

impl Forms {
    pub fn compare(&mut self, cursor: &mut Cursor, inst: Inst, inputs: &[Value]) -> Form {
        let (function, predicate) = (&*cursor.function, cursor.function.view(inst, view::G_ICMP).p);
        let counts_lanes = function.def_with(inputs[0], op::G_BUILD_VECTOR).is_some_and(|steps| {
            (0..).zip(function.vector_lanes(steps)).all(|(index, lane)| function.constant(lane) == Some(index))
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
        let predicate = cursor.function.view(inst, view::G_FCMP).p;
        let is_native = !matches!(predicate, False | One | Ord | Uno | Ueq | True);
        let lanes = (cursor.ty(inputs[0]).element_bits(), Extension::Any);
        is_native.then(|| self.compare_pieces(cursor, arm::G_ARM_VFCMP, predicate as i64, inputs, lanes))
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
            (op::G_SELECT, &[choice, then, otherwise]) if cursor.function.constant(then) == Some(ALL_LANES) => {
                cursor.binary(op::G_OR, choice, otherwise)
            }
            (op::G_SELECT, &[choice, then, otherwise]) => {
                let rest = cursor.binary_imm(op::G_XOR, choice, ALL_LANES);
                let [a, b] = [(choice, then), (rest, otherwise)].map(|(on, lanes)| cursor.binary(op::G_AND, on, lanes));
                cursor.binary(op::G_OR, a, b)
            }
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
