//! Arithmetic that C does in `int`, on values that were narrow and become so again, stays in its narrow lanes.

use tinsel_ir::mir::{Cursor, Function, Inst, Opcode, Ty, Value};
use tinsel_ir::op;
use tinsel_ir::tables::RuleSet;
use tinsel_patterns::arm::op as arm;

use super::lanes::{splat_constant, splat_of};
use super::{is_native, is_supported, natural_width};

/// How many minimums and maximums in a row are taken as one clamp.
const MAX_BOUNDS: usize = 4;

/// The values from the first to the second.
type Range = (i128, i128);

/// A type of vector, and whether its lanes are taken as signed.
#[derive(Clone, Copy)]
struct Narrow {
    ty: Ty,
    is_signed: bool,
}

fn range_of(bits: u32, is_signed: bool) -> Range {
    if is_signed { (-1 << (bits - 1), (1 << (bits - 1)) - 1) } else { (0, (1 << bits) - 1) }
}

fn inputs_of(function: &Function, value: Value, opcode: Opcode) -> Option<[Value; 2]> {
    function.def_with(value, opcode).map(|def| [1, 2].map(|index| function.value(def, index)))
}

/// The vector that an operation takes with this number in every lane.
fn with_constant(function: &Function, value: Value, opcode: Opcode, number: i64) -> Option<Value> {
    inputs_of(function, value, opcode)
        .filter(|inputs| splat_constant(function, inputs[1]) == Some(number))
        .map(|it| it[0])
}

/// A vector, and the minimums and maximums with constants that are applied to it, innermost first.
struct Clamp {
    inner: Value,
    bounds: Vec<(Opcode, i128)>,
}

impl Clamp {
    fn of(function: &Function, mut inner: Value) -> Clamp {
        let mut bounds = Vec::new();
        while let Some(def) = function.def(inner).filter(|_| bounds.len() < MAX_BOUNDS)
            && let opcode @ (op::G_SMIN | op::G_SMAX | op::G_UMIN) = function.opcode(def)
            && let Some(bound) = splat_constant(function, function.value(def, 2))
        {
            bounds.insert(0, (opcode, bound.into()));
            inner = function.value(def, 1);
        }
        Clamp { inner, bounds }
    }

    /// The range to which it clamps values in `range`, if that is what it does.
    fn apply(&self, range: Range) -> Option<Range> {
        self.bounds.iter().try_fold(range, |(least, most), &(opcode, bound)| match opcode {
            op::G_SMAX => (bound <= most).then_some((least.max(bound), most)),
            op::G_UMIN if least < 0 => None,
            _ => (bound >= least).then_some((least, most.min(bound))),
        })
    }
}

impl Narrow {
    fn range(self) -> Range {
        range_of(self.ty.element_bits(), self.is_signed)
    }

    fn extension(self) -> Opcode {
        self.choose(op::G_SEXT, op::G_ZEXT)
    }

    fn choose(self, signed: Opcode, unsigned: Opcode) -> Opcode {
        if self.is_signed { signed } else { unsigned }
    }

    /// The narrow vector, or the scalar for all lanes, of which a wide vector is the extension.
    fn source(self, function: &Function, wide: Value) -> Option<Value> {
        let scalar = splat_of(function, wide);
        if let Some(number) = scalar.and_then(|scalar| function.constant(scalar)) {
            return scalar.filter(|_| (self.range().0..=self.range().1).contains(&number.into()));
        }
        let source = function.value(function.def_with(scalar.unwrap_or(wide), self.extension())?, 1);
        (function.ty(source).element() == self.ty.element()).then_some(source)
    }

    fn sources(self, function: &Function, [a, b]: [Value; 2]) -> Option<[Value; 2]> {
        Some([self.source(function, a)?, self.source(function, b)?])
    }

    /// The narrow operands of a wide operation.
    fn operands(self, function: &Function, value: Value, opcode: Opcode) -> Option<[Value; 2]> {
        self.sources(function, inputs_of(function, value, opcode)?)
    }

    /// The narrow operands of a sum of two vectors and 1.
    fn rounded_sum(self, function: &Function, sum: Value) -> Option<[Value; 2]> {
        let less_one = |value| with_constant(function, value, op::G_ADD, 1);
        if let Some(plain) = less_one(sum) {
            return self.operands(function, plain, op::G_ADD);
        }
        let [a, b] = inputs_of(function, sum, op::G_ADD)?;
        self.sources(function, less_one(a).map(|a| [a, b]).or_else(|| Some([a, less_one(b)?]))?)
    }

    /// The one operation that gives the low bits of a shifted sum or product.
    fn shifted(self, function: &Function, value: Value) -> Option<(Opcode, [Value; 2])> {
        let shifted_by =
            |by| [op::G_LSHR, op::G_ASHR].into_iter().find_map(|shift| with_constant(function, value, shift, by));
        if let Some(product) = shifted_by(self.ty.element_bits().into()) {
            let factors = self.operands(function, product, op::G_MUL)?;
            return Some((self.choose(arm::G_ARM_VMULHS, arm::G_ARM_VMULHU), factors));
        }
        let sum = shifted_by(1)?;
        let plain = self.operands(function, sum, op::G_ADD);
        (plain.map(|terms| (self.choose(arm::G_ARM_VHADDS, arm::G_ARM_VHADDU), terms)))
            .or_else(|| Some((self.choose(arm::G_ARM_VRHADDS, arm::G_ARM_VRHADDU), self.rounded_sum(function, sum)?)))
    }

    /// The operation that gives a wide value saturated, and the range of that value.
    fn saturating(self, function: &Function, value: Value) -> Option<(Opcode, [Value; 2], Range)> {
        let ((least, most), bits) = (self.range(), i64::from(self.ty.element_bits()));
        if let Some(terms) = self.operands(function, value, op::G_ADD) {
            return Some((self.choose(op::G_SADDSAT, op::G_UADDSAT), terms, (2 * least, 2 * most)));
        }
        if let Some(terms) = self.operands(function, value, op::G_SUB) {
            return Some((self.choose(op::G_SSUBSAT, op::G_USUBSAT), terms, (least - most, most - least)));
        }
        let product = with_constant(function, value, op::G_ASHR, bits - 1).filter(|_| self.is_signed)?;
        let rounded = with_constant(function, product, op::G_ADD, 1 << (bits - 2));
        let factors = self.operands(function, rounded.unwrap_or(product), op::G_MUL)?;
        Some((rounded.map_or(arm::G_ARM_VQDMULH, |_| arm::G_ARM_VQRDMULH), factors, (least + 1, most + 1)))
    }

    fn vector(self, cursor: &mut Cursor, source: Value) -> Value {
        match cursor.function.constant(source) {
            _ if cursor.ty(source).is_vector() => source,
            Some(number) => self.splat(cursor, number.into()),
            None => cursor.vector(&vec![source; self.ty.lanes() as usize]),
        }
    }

    fn splat(self, cursor: &mut Cursor, number: i128) -> Value {
        let lane = cursor.constant(self.ty.element(), number as i64);
        cursor.vector(&vec![lane; self.ty.lanes() as usize])
    }

    fn emit(self, cursor: &mut Cursor, opcode: Opcode, sources: [Value; 2]) -> Value {
        let [a, b] = sources.map(|source| self.vector(cursor, source));
        cursor.binary(opcode, a, b)
    }

    /// Computes the truncation of a wide value.
    fn truncated(self, cursor: &mut Cursor, wide: Value) -> Option<Value> {
        let function = &*cursor.function;
        if let Some(source) = self.source(function, wide) {
            return Some(self.vector(cursor, source));
        }
        if let Some((opcode, sources)) = self.shifted(function, wide) {
            return Some(self.emit(cursor, opcode, sources));
        }
        let (clamp, limits) = (Clamp::of(function, wide), self.range());
        let (opcode, sources, range) = self.saturating(function, clamp.inner)?;
        let (least, most) = clamp.apply(range).filter(|&(least, most)| limits.0 <= least && most <= limits.1)?;
        let mut value = self.emit(cursor, opcode, sources);
        for (is_needed, opcode, bound) in [
            (least > range.0.max(limits.0), self.choose(op::G_SMAX, op::G_UMAX), least),
            (most < range.1.min(limits.1), self.choose(op::G_SMIN, op::G_UMIN), most),
        ] {
            if is_needed {
                let bound = self.splat(cursor, bound);
                value = cursor.binary(opcode, value, bound);
            }
        }
        Some(value)
    }

    /// Computes the absolute value of a wide difference.
    fn distance(self, cursor: &mut Cursor, wide: Value) -> Option<Value> {
        let terms = self.operands(cursor.function, wide, op::G_SUB)?;
        let distance = self.emit(cursor, self.choose(arm::G_ARM_VABDS, arm::G_ARM_VABDU), terms);
        Some(cursor.convert(op::G_ZEXT, cursor.ty(wide), distance))
    }
}

/// Replaces an instruction, if its work can be done in narrower lanes. Its inputs must be visited first.
pub(super) fn narrow(function: &mut Function, inst: Inst, rules: &RuleSet) {
    let opcode = function.opcode(inst);
    if !matches!(opcode, op::G_TRUNC | op::G_ABS) || function.block_of(inst).is_none() {
        return;
    }
    let [old, wide] = [0, 1].map(|index| function.value(inst, index));
    let (result, from) = (function.ty(old), function.ty(wide));
    if !from.is_vector() || from.element_bits() > 64 {
        return;
    }
    let cursor = &mut Cursor::before(function, inst);
    let in_one_register = |ty: Ty| {
        let narrows = is_native(ty) && from.element_bits() >= 2 * ty.element_bits();
        let mut choices = [true, false].into_iter().filter(|_| narrows).map(|is_signed| Narrow { ty, is_signed });
        choices.find_map(|it| if opcode == op::G_ABS { it.distance(cursor, wide) } else { it.truncated(cursor, wide) })
    };
    let candidates = [Ty::S8, Ty::S16, Ty::S32].map(|element| from.with_element(element));
    let new = candidates.into_iter().filter(|&ty| opcode == op::G_ABS || ty == result).find_map(in_one_register);
    let new = new.or_else(|| {
        let fills_registers = is_supported(from) && natural_width(from) == from.element_bits();
        let halves = fills_registers && is_supported(result) && from.element_bits() == 2 * result.element_bits();
        let (saturate, input) = saturation(cursor.function, Some(wide).filter(|_| halves)?)?;
        let saturated = cursor.compute(saturate, from, &[input.into()]);
        Some(cursor.convert(op::G_TRUNC, result, saturated))
    });
    if let Some(new) = new {
        function.replace_value(old, new);
        function.remove_with_dead_inputs(inst, rules);
    }
}

/// The opcode and the input that give a vector, if it is clamped to the range of lanes half as wide.
fn saturation(function: &Function, value: Value) -> Option<(Opcode, Value)> {
    let (bits, clamp) = (function.ty(value).element_bits(), Clamp::of(function, value));
    let kinds =
        [(arm::G_ARM_VQMOVNS, true, true), (arm::G_ARM_VQMOVUN, true, false), (arm::G_ARM_VQMOVNU, false, false)];
    let is_unsigned = clamp.bounds.iter().all(|bound| bound.0 == op::G_UMIN);
    let (opcode, ..) = kinds.into_iter().find(|&(_, from_signed, to_signed)| {
        (from_signed || is_unsigned) && clamp.apply(range_of(bits, from_signed)) == Some(range_of(bits / 2, to_signed))
    })?;
    Some((opcode, clamp.inner))
}
