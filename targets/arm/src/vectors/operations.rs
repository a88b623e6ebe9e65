//! The forms of the results of arithmetic, comparisons, conversions and shuffles.

use smallvec::SmallVec;
use tinsel_patterns::arm::{feature, op as arm};
use tinsel_selector::mir::{Cursor, Extension, Function, Inst, Opcode, Operand, Ty, Value};
use tinsel_selector::{FloatPred, IntPred, Machine, op};

use super::forms::{Form, Forms, Pieces, Values, all_or_none, truth_lanes};
use super::lanes::{constant_bits, splat};
use super::{is_mask, natural_width, piece_type};

impl Forms {
    /// The form of an instruction's result, with what computes it emitted; or nothing, with nothing emitted.
    pub fn operation(&mut self, cursor: &mut Cursor, inst: Inst, machine: &Machine) -> Option<Form> {
        use Extension::{Any, Sign, Zero};
        let function = &*cursor.function;
        let opcode = function.opcode(inst);
        let ty = function.ty(function.results(inst).first()?.value()?);
        let inputs: Values =
            (1..function.operands(inst).len()).filter_map(|at| function.operand(inst, at).value()).collect();
        let source = function.ty(*inputs.first()?);
        let has_floats = machine.has(feature::MVE_FLOAT);
        let (native, extension) = match opcode {
            op::G_BUILD_VECTOR => return as_splat(function, &inputs),
            op::G_SHUFFLE_VECTOR if ty.is_vector() => return self.shuffle(cursor, inst, inputs[0]),
            op::G_AND | op::G_OR | op::G_XOR if is_mask(ty) => return Some(self.mask_logic(cursor, opcode, &inputs)),
            op::G_ICMP if !is_mask(source) => return Some(self.compare(cursor, inst, &inputs)),
            op::G_FCMP if has_floats => return self.compare_floats(cursor, inst, &inputs),
            _ if is_mask(ty) || !ty.is_vector() => return None,
            op::G_SELECT => return Some(self.choose(cursor, ty, &inputs)),
            op::G_TRUNC | op::G_ANYEXT | op::G_PTRTOINT | op::G_INTTOPTR | op::G_ZEXT | op::G_SEXT => {
                return Some(self.resize(cursor, opcode, ty, inputs[0]));
            }
            op::G_BITCAST
                if [ty, source].iter().all(|&ty| ty.is_vector() && natural_width(ty) == ty.element_bits()) =>
            {
                let width = ty.element_bits();
                let pieces = self.pieces(cursor, inputs[0], source.element_bits(), Any);
                let values = pieces.iter().map(|&piece| cursor.reinterpret(piece_type(ty, width), piece)).collect();
                return Some(Form::Registers(Pieces { width, values }));
            }
            op::G_ADD | op::G_SUB | op::G_MUL | op::G_AND | op::G_OR | op::G_XOR => (opcode, Any),
            op::G_PTR_ADD if let Some(&Form::Splat(base)) = self.get(inputs[0]) => {
                return Some(Form::Offsets(base, inputs[1]));
            }
            op::G_PTR_ADD => (op::G_ADD, Any),
            op::G_SHL | op::G_LSHR | op::G_UMIN | op::G_UMAX | op::G_USUBSAT => (opcode, Zero),
            op::G_ASHR | op::G_SMIN | op::G_SMAX | op::G_ABS => (opcode, Sign),
            // These depend on where the lane ends.
            op::G_SADDSAT | op::G_UADDSAT | op::G_SSUBSAT | op::G_CTLZ if natural_width(ty) == ty.element_bits() => {
                return Some(self.piecewise(cursor, opcode, ty, &inputs, ty.element_bits(), Any));
            }
            _ if !has_floats => return None,
            op::G_FADD => (arm::G_ARM_VFADD, Any),
            op::G_FSUB => (arm::G_ARM_VFSUB, Any),
            op::G_FMUL => (arm::G_ARM_VFMUL, Any),
            op::G_FMA | op::G_FMULADD => (arm::G_ARM_VFMA, Any),
            op::G_FABS | op::G_FNEG | op::G_FPTOSI | op::G_FPTOUI => (opcode, Any),
            op::G_SITOFP if !is_mask(source) => (opcode, Sign),
            op::G_UITOFP if !is_mask(source) => (opcode, Zero),
            _ => return None,
        };
        let width = self.common_width(cursor.function, &inputs).max(natural_width(ty));
        Some(self.piecewise(cursor, native, ty, &inputs, width, extension))
    }

    fn piecewise(
        &mut self,
        cursor: &mut Cursor,
        opcode: Opcode,
        ty: Ty,
        inputs: &[Value],
        width: u32,
        extension: Extension,
    ) -> Form {
        let mut inputs = inputs.to_vec();
        // Only the second factor can come from a core register.
        let commutes = matches!(opcode, arm::G_ARM_VFADD | arm::G_ARM_VFMUL | arm::G_ARM_VFMA);
        if commutes && matches!(self.get(inputs[0]), Some(Form::Splat(_))) {
            inputs.swap(0, 1);
        }
        let values = self.each_piece(cursor, opcode, piece_type(ty, width), None, &inputs, (width, extension));
        Form::Registers(Pieces { width, values })
    }

    /// One instruction for each register, with `first` before the inputs.
    fn each_piece(
        &mut self,
        cursor: &mut Cursor,
        opcode: Opcode,
        result: Ty,
        first: Option<Operand>,
        inputs: &[Value],
        (width, extension): (u32, Extension),
    ) -> Values {
        let inputs: Vec<_> = inputs.iter().map(|&input| self.pieces(cursor, input, width, extension)).collect();
        let piece = |index: usize| {
            let operands: SmallVec<[Operand; 4]> =
                first.into_iter().chain(inputs.iter().map(|pieces| pieces[index].into())).collect();
            cursor.compute(opcode, result, &operands)
        };
        (0..inputs[0].len()).map(piece).collect()
    }

    fn resize(&mut self, cursor: &mut Cursor, opcode: Opcode, ty: Ty, source: Value) -> Form {
        let width = self.common_width(cursor.function, &[source]).max(natural_width(ty));
        let values = match opcode {
            _ if is_mask(cursor.ty(source)) => {
                let (predicates, truth) =
                    (self.predicates(cursor, source, width), if opcode == op::G_SEXT { -1 } else { 1 });
                predicates.iter().map(|&predicate| truth_lanes(cursor, predicate, width, truth)).collect()
            }
            op::G_ZEXT => self.pieces(cursor, source, width, Extension::Zero),
            op::G_SEXT => self.pieces(cursor, source, width, Extension::Sign),
            _ => self.pieces(cursor, source, width, Extension::Any),
        };
        Form::Registers(Pieces { width, values })
    }

    fn mask_logic(&mut self, cursor: &mut Cursor, opcode: Opcode, inputs: &[Value]) -> Form {
        let width = self.common_width(cursor.function, inputs);
        let [a, b] = [0, 1].map(|index| self.predicates(cursor, inputs[index], width));
        Form::Predicates(Pieces { width, values: a.iter().zip(b).map(|(&a, b)| cursor.binary(opcode, a, b)).collect() })
    }

    fn compare(&mut self, cursor: &mut Cursor, inst: Inst, inputs: &[Value]) -> Form {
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
        let values = self.each_piece(cursor, arm::G_ARM_VCMP, Ty::S32, Some((predicate as i64).into()), inputs, lanes);
        Form::Predicates(Pieces { width: lanes.0, values })
    }

    fn compare_floats(&mut self, cursor: &mut Cursor, inst: Inst, inputs: &[Value]) -> Option<Form> {
        use FloatPred::{False, One, Ord, True, Ueq, Uno};
        let predicate = cursor.function.imm(inst, 1);
        if matches!(FloatPred::ALL[predicate as usize], False | One | Ord | Uno | Ueq | True) {
            return None;
        }
        let values =
            self.each_piece(cursor, arm::G_ARM_VFCMP, Ty::S32, Some(predicate.into()), inputs, (32, Extension::Any));
        Some(Form::Predicates(Pieces { width: 32, values }))
    }

    fn choose(&mut self, cursor: &mut Cursor, ty: Ty, inputs: &[Value]) -> Form {
        let [condition, then, otherwise] = [0, 1, 2].map(|index| inputs[index]);
        // A masked load has put the zeros there already.
        if let Some(Form::Loaded(loaded)) = self.get(then)
            && loaded.mask == Some(condition)
            && self.is_zero(cursor.function, otherwise)
        {
            return Form::Loaded(loaded.clone());
        }
        let width = self.common_width(cursor.function, &inputs[1..]);
        let [then, otherwise] = [then, otherwise].map(|arm| self.pieces(cursor, arm, width, Extension::Any));
        Form::Registers(self.blend(cursor, condition, Pieces { width, values: then }, &otherwise, ty))
    }

    /// The lanes of `then` that a mask or a truth value chooses, and the others of `otherwise`.
    pub fn blend(
        &mut self,
        cursor: &mut Cursor,
        condition: Value,
        then: Pieces,
        otherwise: &[Value],
        ty: Ty,
    ) -> Pieces {
        let Pieces { width, values } = then;
        let predicates = match cursor.ty(condition).is_vector() {
            true => self.predicates(cursor, condition, width),
            false => Values::from_elem(all_or_none(cursor, condition), values.len()),
        };
        let piece = |index: usize| {
            let operands = [predicates[index], values[index], otherwise[index]].map(Operand::from);
            cursor.compute(arm::G_ARM_VPSEL, piece_type(ty, width), &operands)
        };
        Pieces { width, values: (0..values.len()).map(piece).collect() }
    }

    fn shuffle(&mut self, cursor: &mut Cursor, inst: Inst, source: Value) -> Option<Form> {
        let function = &*cursor.function;
        let (from, chosen) = (function.ty(source), shuffled_lanes(function, inst));
        let first = chosen[0];
        if chosen.iter().all(|&lane| lane == first) && (0..from.lanes().into()).contains(&first) {
            let inserted = function.def_with(source, op::G_INSERT_VECTOR_ELT);
            let inserted = inserted.filter(|&insert| function.constant(function.value(insert, 3)) == Some(first));
            let scalar = inserted.map(|insert| function.value(insert, 2));
            return Some(Form::Splat(scalar.unwrap_or_else(|| cursor.lane(source, first as u32))));
        }
        // Every other lane is the lower or the upper half of lanes twice as wide.
        let bits = from.element_bits();
        let alternates = matches!(first, 0 | 1) && (0..).zip(&chosen).all(|(index, &lane)| lane == first + 2 * index);
        if !alternates || 2 * chosen.len() != from.lanes() as usize || bits > 16 || natural_width(from) != bits {
            return None;
        }
        let (wide, pieces) = (piece_type(from, 2 * bits), self.pieces(cursor, source, bits, Extension::Any));
        let half = |piece| {
            let both = cursor.reinterpret(wide, piece);
            if first == 0 {
                return both;
            }
            let by = cursor.constant(Ty::S32, bits.into());
            let by = splat(cursor, wide, by);
            cursor.binary(op::G_LSHR, both, by)
        };
        Some(Form::Registers(Pieces { width: 2 * bits, values: pieces.into_iter().map(half).collect() }))
    }
}

pub(super) fn shuffled_lanes(function: &Function, shuffle: Inst) -> Vec<i64> {
    (3..function.operands(shuffle).len()).map(|index| function.imm(shuffle, index)).collect()
}

fn as_splat(function: &Function, lanes: &[Value]) -> Option<Form> {
    let first = constant_bits(function, lanes[0]);
    let is_alike = |&lane: &Value| lane == lanes[0] || first.is_some() && constant_bits(function, lane) == first;
    lanes.iter().all(is_alike).then_some(Form::Splat(lanes[0]))
}
