//! The forms of the results of arithmetic, conversions and selects.

use smallvec::SmallVec;
use tinsel_ir::mir::{Cursor, Extension, Flags, Inst, Opcode, Operand, Ty, Value};
use tinsel_ir::{Machine, op};
use tinsel_patterns::arm::{feature, op as arm, variant};

use super::forms::{Form, Forms, Pieces, Values, all_or_none, truth_lanes};
use super::lanes::{insert, splat, splat_of};
use super::{is_mask, is_native, natural_width, piece_type};

impl Forms {
    /// The form of an instruction's result, with what computes it emitted; or nothing, with nothing emitted.
    pub fn operation(&mut self, cursor: &mut Cursor, inst: Inst, machine: &Machine) -> Option<Form> {
        use Extension::{Any, Sign, Zero};
        let function = &*cursor.function;
        let opcode = function.opcode(inst);
        let ty = function.ty(function.results(inst).first()?.value()?);
        let inputs = function.inputs(inst).iter().filter_map(|input| input.value());
        let inputs: Values = inputs.map(|input| function.resolve(input)).collect();
        let source = function.ty(*inputs.first()?);
        let has_floats = machine.has(feature::MVE_FLOAT);
        let fills_lanes = natural_width(ty) == ty.element_bits();
        let (native, extension) = match opcode {
            op::G_BUILD_VECTOR => return splat_of(function, inst).map(Form::Splat),
            op::G_SHUFFLE_VECTOR if ty.is_vector() => return self.shuffle(cursor, inst, ty),
            op::G_ICMP if !is_mask(source) => return Some(self.compare(cursor, inst, &inputs)),
            op::G_FCMP if has_floats => return self.compare_floats(cursor, inst, &inputs),
            _ if !ty.is_vector() => return None,
            _ if is_mask(ty) => return self.mask_logic(cursor, opcode, ty, &inputs),
            op::G_INSERT_VECTOR_ELT => return insert(cursor, inst).map(|register| Form::whole(cursor, register)),
            // One of its own need not be kept, or copied for an instruction to overwrite.
            op::G_FREEZE if is_native(ty) && function.def_with(inputs[0], op::G_IMPLICIT_DEF).is_some() => {
                let undefined = cursor.compute(op::G_IMPLICIT_DEF, ty, &[]);
                let frozen = cursor.compute(opcode, ty, &[undefined.into()]);
                return Some(Form::whole(cursor, frozen));
            }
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
            op::G_ADD | op::G_SUB | op::G_MUL | op::G_AND | op::G_OR | op::G_XOR | op::G_FREEZE => (opcode, Any),
            op::G_PTR_ADD if let Some(&Form::Splat(base)) = self.get(inputs[0]) => {
                return Some(Form::Offsets(base, inputs[1]));
            }
            op::G_PTR_ADD => (op::G_ADD, Any),
            op::G_SHL | op::G_LSHR | op::G_UMIN | op::G_UMAX | op::G_USUBSAT => (opcode, Zero),
            op::G_ASHR | op::G_SMIN | op::G_SMAX | op::G_ABS => (opcode, Sign),
            // These depend on where the lane ends.
            op::G_SADDSAT | op::G_UADDSAT | op::G_SSUBSAT | op::G_CTLZ | op::G_BSWAP if fills_lanes => {
                return Some(self.piecewise(cursor, (opcode, Flags::NONE), ty, &inputs, (ty.element_bits(), Any)));
            }
            arm::G_ARM_VQMOVNS | arm::G_ARM_VQMOVNU | arm::G_ARM_VQMOVUN => {
                return Some(self.piecewise(cursor, (opcode, Flags::NONE), ty, &inputs, (ty.element_bits(), Any)));
            }
            op::G_SMULH | op::G_UMULH if self.common_width(function, &inputs) > ty.element_bits() => {
                return Some(self.high_product(cursor, if opcode == op::G_SMULH { Sign } else { Zero }, ty, &inputs));
            }
            op::G_SMULH | op::G_UMULH => (opcode, Any),
            _ if !has_floats => return None,
            _ if [ty, source].iter().any(|ty| ty.element() == Ty::F16) => {
                return self.on_halves(cursor, opcode, ty, &inputs);
            }
            op::G_FABS | op::G_FNEG | op::G_FPTOSI | op::G_FPTOUI => (opcode, Any),
            op::G_SITOFP if !is_mask(source) => (opcode, Sign),
            op::G_UITOFP if !is_mask(source) => (opcode, Zero),
            _ => (variant::flushing::of(opcode)?, Any),
        };
        let width = self.common_width(cursor.function, &inputs).max(natural_width(ty));
        // A promise not to wrap is about the lanes' own width.
        let keeps_promises = matches!(opcode, op::G_ADD | op::G_SUB) && width == ty.element_bits();
        let flags = if keeps_promises { cursor.function[inst].flags } else { Flags::NONE };
        Some(self.piecewise(cursor, (native, flags), ty, &inputs, (width, extension)))
    }

    /// Half precision is computed only in lanes of its own width.
    fn on_halves(&mut self, cursor: &mut Cursor, opcode: Opcode, ty: Ty, inputs: &[Value]) -> Option<Form> {
        let source = cursor.ty(inputs[0]);
        let extension = match opcode {
            _ if is_mask(source) || ty.element_bits().max(source.element_bits()) > 16 => return None,
            op::G_SITOFP => Extension::Sign,
            op::G_UITOFP => Extension::Zero,
            op::G_FABS | op::G_FNEG | op::G_FPTOSI | op::G_FPTOUI => Extension::Any,
            _ => {
                let native = variant::flushing::of(opcode)?;
                return Some(self.piecewise(cursor, (native, Flags::NONE), ty, inputs, (16, Extension::Any)));
            }
        };
        Some(self.piecewise(cursor, (opcode, Flags::NONE), ty, inputs, (16, extension)))
    }

    /// One instruction for each register.
    fn piecewise(
        &mut self,
        cursor: &mut Cursor,
        (opcode, flags): (Opcode, Flags),
        ty: Ty,
        inputs: &[Value],
        (width, extension): (u32, Extension),
    ) -> Form {
        let inputs: Vec<_> = inputs.iter().map(|&input| self.pieces(cursor, input, width, extension)).collect();
        let piece = |index: usize| {
            let result = cursor.function.new_value(piece_type(ty, width));
            let operands = [result].into_iter().chain(inputs.iter().map(|pieces| pieces[index])).map(Operand::from);
            let inst = cursor.emit(opcode, 1, &operands.collect::<SmallVec<[_; 4]>>());
            cursor.function[inst].flags = flags;
            result
        };
        Form::Registers(Pieces { width, values: (0..inputs[0].len()).map(piece).collect() })
    }

    /// The high halves of the products of lanes that have room for the whole.
    fn high_product(&mut self, cursor: &mut Cursor, extension: Extension, ty: Ty, factors: &[Value]) -> Form {
        let width = self.common_width(cursor.function, factors);
        let [a, b] = [factors[0], factors[1]].map(|factor| self.pieces(cursor, factor, width, extension));
        let by = cursor.constant(Ty::S32, ty.element_bits().into());
        let by = splat(cursor, piece_type(ty, width), by);
        let high = |(a, b)| {
            let product = cursor.binary(op::G_MUL, a, b);
            cursor.binary(op::G_LSHR, product, by)
        };
        Form::Registers(Pieces { width, values: a.into_iter().zip(b).map(high).collect() })
    }

    fn resize(&mut self, cursor: &mut Cursor, opcode: Opcode, ty: Ty, source: Value) -> Form {
        if let Some(joined) = self.join_halves(cursor, ty, source) {
            return Form::whole(cursor, joined);
        }
        if let (op::G_ZEXT | op::G_SEXT, Some(&Form::Splat(scalar))) = (opcode, self.get(source))
            && cursor.function.constant(scalar).is_none()
        {
            return Form::Splat(cursor.convert(opcode, ty.element(), scalar));
        }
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

    fn choose(&mut self, cursor: &mut Cursor, ty: Ty, inputs: &[Value]) -> Form {
        let [condition, then, otherwise] = [0, 1, 2].map(|index| inputs[index]);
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
}
