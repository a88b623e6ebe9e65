//! Reductions across lanes. For a sum, one instruction extends the lanes, multiplies them and adds them to a number.

use tinsel_ir::mir::{Cursor, Extension, Function, Inst, Opcode, Operand, Ty, Value};
use tinsel_ir::op;
use tinsel_ir::tables::RuleSet;
use tinsel_patterns::arm::op as arm;

use super::forms::Forms;
use super::lanes::get_lane;
use super::{REGISTER_BITS, is_mask, piece_type, size_code};

const SIGNED_MAXIMUM: [Opcode; 3] = [arm::G_ARM_VMAXVS_8, arm::G_ARM_VMAXVS_16, arm::G_ARM_VMAXVS_32];
const SIGNED_MINIMUM: [Opcode; 3] = [arm::G_ARM_VMINVS_8, arm::G_ARM_VMINVS_16, arm::G_ARM_VMINVS_32];
const UNSIGNED_MAXIMUM: [Opcode; 3] = [arm::G_ARM_VMAXVU_8, arm::G_ARM_VMAXVU_16, arm::G_ARM_VMAXVU_32];
const UNSIGNED_MINIMUM: [Opcode; 3] = [arm::G_ARM_VMINVU_8, arm::G_ARM_VMINVU_16, arm::G_ARM_VMINVU_32];

/// What is summed: the lanes of one vector, or the products of those of two, extended.
struct Terms {
    factors: Vec<Value>,
    extend: Opcode,
    /// The lanes that count, if not all do.
    mask: Option<Value>,
}

/// Replaces a sum across lanes, or the addition of one to a number. Users must be visited first.
pub(super) fn fuse(function: &mut Function, inst: Inst, rules: &RuleSet) {
    let only_sum = |index: usize| {
        let sum = function.value(inst, index);
        let reduce = function.def_with(sum, op::G_VECREDUCE_ADD).filter(|_| function.uses(sum) == 1)?;
        // From another block the vectors would have to stay in their registers.
        (function.block_of(reduce) == function.block_of(inst)).then(|| (reduce, Some(function.value(inst, 3 - index))))
    };
    let found = match function.opcode(inst) {
        _ if function.block_of(inst).is_none() => None,
        op::G_ADD => only_sum(1).or_else(|| only_sum(2)),
        op::G_VECREDUCE_ADD => Some((inst, None)),
        _ => None,
    };
    let Some((reduce, start)) = found else { return };
    let Some(terms) = terms_of(function, function.value(reduce, 1)) else { return };
    let old = function.value(inst, 0);
    let cursor = &mut Cursor::before(function, inst);
    let start = start.unwrap_or_else(|| cursor.constant(cursor.ty(old), 0));
    let sum = add_terms(cursor, start, &terms);
    function.replace_value(old, sum);
    function.remove_with_dead_inputs(inst, rules);
}

fn terms_of(function: &Function, mut vector: Value) -> Option<Terms> {
    let ty = function.ty(vector);
    if !matches!(ty.lanes(), 4 | 8 | 16) || !matches!(ty.element_bits(), 8 | 16 | 32 | 64) {
        return None;
    }
    let input = |value: Value, opcode, index| Some(function.value(function.def_with(value, opcode)?, index));
    let is_zeros = |value| {
        let lanes = function.def_with(value, op::G_BUILD_VECTOR).map(|build| function.inputs(build));
        lanes.is_some_and(|lanes| {
            lanes.iter().all(|lane| lane.value().and_then(|lane| function.constant(lane)) == Some(0))
        })
    };
    let mask = input(vector, op::G_SELECT, 1).filter(|_| input(vector, op::G_SELECT, 3).is_some_and(is_zeros));
    vector = mask.and(input(vector, op::G_SELECT, 2)).unwrap_or(vector);

    let fits = |&value: &Value| {
        let ty = function.ty(value);
        !is_mask(ty) && ty.element_bits().is_power_of_two() && ty.element_bits() >= 8 && ty.bits() <= REGISTER_BITS
    };
    let factors_of = |product: Value| Some([input(product, op::G_MUL, 1)?, input(product, op::G_MUL, 2)?]);
    let extended = |extend| {
        let narrow = |value| input(value, extend, 1).filter(fits);
        let narrow_factors = |product| factors_of(product)?.into_iter().map(narrow).collect::<Option<Vec<_>>>();
        // A product that is extended in turn must not have wrapped.
        let exact_factors = |product: Value| {
            let bits = |value: &Value| function.ty(*value).element_bits();
            narrow_factors(product).filter(|factors| factors.iter().map(bits).sum::<u32>() <= bits(&product))
        };
        let factors = (narrow_factors(vector))
            .or_else(|| exact_factors(input(vector, extend, 1)?))
            .or_else(|| Some(vec![narrow(vector)?]))?;
        Some(Terms { factors, extend, mask })
    };
    extended(op::G_SEXT).or_else(|| extended(op::G_ZEXT)).or_else(|| {
        let factors = factors_of(vector).map_or(vec![vector], Vec::from);
        fits(&vector).then_some(Terms { factors, extend: op::G_ZEXT, mask })
    })
}

fn add_terms(cursor: &mut Cursor, start: Value, terms: &Terms) -> Value {
    let (ty, lanes) = (cursor.ty(start), cursor.ty(terms.factors[0]).lanes());
    let register = Ty::vector(lanes, Ty::scalar(REGISTER_BITS / lanes));
    let mut factors = terms.factors.clone();
    if let Some(mask) = terms.mask {
        let zero = cursor.constant(cursor.ty(factors[0]).element(), 0);
        let zeros = cursor.vector(&vec![zero; lanes as usize]);
        let (first, chosen) = (factors[0], cursor.select(mask, factors[0], zeros));
        factors.iter_mut().filter(|factor| **factor == first).for_each(|factor| *factor = chosen);
    }
    let factors: Vec<Operand> =
        factors.iter().map(|&factor| cursor.convert(terms.extend, register, factor).into()).collect();
    let [short, long] = match (factors.len(), terms.extend) {
        (1, op::G_SEXT) => [arm::G_ARM_VADDVS, arm::G_ARM_VADDLVS],
        (1, _) => [arm::G_ARM_VADDVU, arm::G_ARM_VADDLVU],
        (_, op::G_SEXT) => [arm::G_ARM_VMLAVS, arm::G_ARM_VMLALVS],
        _ => [arm::G_ARM_VMLAVU, arm::G_ARM_VMLALVU],
    };
    let add_short =
        |cursor: &mut Cursor, start: Value| cursor.compute(short, Ty::S32, &[&[start.into()], &factors[..]].concat());
    if ty.bits() <= 32 {
        let start = cursor.convert(op::G_ANYEXT, Ty::S32, start);
        let sum = add_short(cursor, start);
        return cursor.convert(op::G_TRUNC, ty, sum);
    }
    // Terms of up to 16 bits cannot make a word overflow.
    if factors.len() as u32 * register.element_bits() <= 16 {
        let zero = cursor.constant(Ty::S32, 0);
        let sum = add_short(cursor, zero);
        let sum = cursor.convert(terms.extend, ty, sum);
        return cursor.binary(op::G_ADD, start, sum);
    }
    let ([low, high], start) = ([(); 2].map(|()| cursor.function.new_value(Ty::S32)), cursor.split(start));
    cursor.emit(long, 2, &[&[low, high, start[0], start[1]].map(Operand::from), &factors[..]].concat());
    cursor.merge(ty, low, high)
}

impl Forms {
    /// Replaces an instruction that makes one scalar of one vector, if there is a better way than lane by lane.
    pub fn reduce(&mut self, cursor: &mut Cursor, inst: Inst) {
        let [old, vector] = [0, 1].map(|index| cursor.function.value(inst, index));
        let (opcode, ty) = (cursor.function.opcode(inst), cursor.ty(old));
        let new = match is_mask(cursor.ty(vector)) {
            true => self.mask_as_scalar(cursor, opcode, ty, vector),
            false => self.reduce_to_word(cursor, opcode, vector).map(|word| cursor.convert(op::G_TRUNC, ty, word)),
        };
        if let Some(new) = new {
            cursor.function.remove(inst);
            cursor.function.replace_value(old, new);
        }
    }

    /// What lies above a lane's own bits falls off at the end.
    fn reduce_to_word(&mut self, cursor: &mut Cursor, opcode: Opcode, vector: Value) -> Option<Value> {
        use Extension::{Any, Sign, Zero};
        let width = self.common_width(cursor.function, &[vector]);
        let top = 1i64 << (width - 1);
        let (join, extension, across) = match opcode {
            op::G_VECREDUCE_ADD => (op::G_ADD, Any, Some(([arm::G_ARM_VADDVU; 3], 0))),
            op::G_VECREDUCE_SMAX => (op::G_SMAX, Sign, Some((SIGNED_MAXIMUM, top))),
            op::G_VECREDUCE_SMIN => (op::G_SMIN, Sign, Some((SIGNED_MINIMUM, top - 1))),
            op::G_VECREDUCE_UMAX => (op::G_UMAX, Zero, Some((UNSIGNED_MAXIMUM, 0))),
            op::G_VECREDUCE_UMIN => (op::G_UMIN, Zero, Some((UNSIGNED_MINIMUM, -1))),
            op::G_VECREDUCE_AND => (op::G_AND, Any, None),
            op::G_VECREDUCE_OR => (op::G_OR, Any, None),
            op::G_VECREDUCE_XOR => (op::G_XOR, Any, None),
            _ => return None,
        };
        let pieces = self.pieces(cursor, vector, width, extension);
        if let Some((opcodes, start)) = across {
            let (opcode, start) = (opcodes[size_code(width)], cursor.constant(Ty::S32, start));
            return Some(pieces.iter().fold(start, |so_far, &piece| cursor.binary(opcode, so_far, piece)));
        }
        // Logic takes the lanes of a word at once.
        let register = pieces.into_iter().reduce(|a, b| cursor.binary(join, a, b))?;
        let words = cursor.reinterpret(piece_type(Ty::S32, 32), register);
        let words = [0, 1, 2, 3].map(|lane| get_lane(cursor, words, lane, Ty::S32));
        let word = words.into_iter().reduce(|a, b| cursor.binary(join, a, b))?;
        Some([16, 8].into_iter().filter(|&half| half >= width).fold(word, |word, half| {
            let upper = cursor.binary_imm(op::G_LSHR, word, half.into());
            cursor.binary(join, word, upper)
        }))
    }
}
