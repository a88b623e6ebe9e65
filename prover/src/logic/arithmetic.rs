//! Constructors of integer and float arithmetic.

use tinsel_tables::Function;

use super::term::{Op, Term, Terms, mask};

impl Terms {
    /// A term as a sum of something and a constant.
    pub fn base_and_offset(&self, term: Term) -> (Term, u128) {
        match self.view(term) {
            (Op::Add, base, offset) if let Some(offset) = self.value(offset) => (base, offset),
            _ => (term, 0),
        }
    }

    pub fn offset(&mut self, term: Term, by: u128) -> Term {
        let (base, offset) = self.base_and_offset(term);
        let offset = self.like(term, offset.wrapping_add(by));
        match self.value(offset) {
            Some(0) => base,
            _ if self.width(term) == 1 => self.not(base),
            // A mask of low bits needs no carries.
            Some(all)
                if all == mask(self.width(term))
                    && let (Op::Shl, one, by) = self.view(base)
                    && self.value(one) == Some(1) =>
            {
                let high = self.shift(Op::Shl, offset, by);
                self.not(high)
            }
            _ => self.plain(Op::Add, self.width(term), &[base, offset]),
        }
    }

    /// Constants move outwards, so that addresses compare by their offsets.
    pub fn add(&mut self, a: Term, b: Term) -> Term {
        let (a, b) = self.sorted(a, b);
        if let Some(by) = self.value(b) {
            return self.offset(a, by);
        }
        let ((a, first), (b, second)) = (self.base_and_offset(a), self.base_and_offset(b));
        let sum = if self.width(a) == 1 {
            self.bitwise(Op::Xor, a, b)
        } else if self.maximum(a) & self.maximum(b) == 0 {
            self.or(a, b)
        } else {
            self.plain(Op::Add, self.width(a), &[a, b])
        };
        self.offset(sum, first.wrapping_add(second))
    }

    pub fn sub(&mut self, a: Term, b: Term) -> Term {
        if let Some(by) = self.value(b) {
            return self.offset(a, by.wrapping_neg());
        }
        let ((a, first), (b, second)) = (self.base_and_offset(a), self.base_and_offset(b));
        let difference = match self.view(a) {
            _ if a == b => self.like(a, 0),
            _ if self.width(a) == 1 => self.bitwise(Op::Xor, a, b),
            (Op::Add, x, y) if x == b || y == b => {
                if x == b {
                    y
                } else {
                    x
                }
            }
            _ => self.plain(Op::Sub, self.width(a), &[a, b]),
        };
        self.offset(difference, first.wrapping_sub(second))
    }

    pub fn negate(&mut self, a: Term) -> Term {
        let zero = self.like(a, 0);
        self.sub(zero, a)
    }

    pub fn mul(&mut self, a: Term, b: Term) -> Term {
        let (a, b) = self.sorted(a, b);
        match self.value(b) {
            Some(0) => b,
            Some(factor) if factor.is_power_of_two() => self.shift_by(Op::Shl, a, factor.ilog2()),
            Some(factor) if factor == mask(self.width(b)) => self.negate(a),
            _ if self.width(a) == 1 => self.and(a, b),
            _ => self.plain(Op::Mul, self.width(a), &[a, b]),
        }
    }

    /// `UDiv`, `URem`, `SDiv` or `SRem`.
    pub fn divide(&mut self, op: Op, a: Term, b: Term) -> Term {
        let by = self.value(b).filter(|by| by.is_power_of_two());
        let bits = self.unsigned_bits(a).max(self.unsigned_bits(b)).max(1);
        match (op, by) {
            (Op::UDiv, Some(by)) => self.shift_by(Op::LShr, a, by.ilog2()),
            (Op::URem, Some(by)) => {
                let low = self.like(a, by - 1);
                self.and(a, low)
            }
            (Op::SDiv | Op::SRem, _) if self.is_never_negative(a) && self.is_never_negative(b) => {
                self.divide(if op == Op::SDiv { Op::UDiv } else { Op::URem }, a, b)
            }
            (Op::SDiv | Op::SRem, Some(by)) if self.is_never_negative(b) => self.divide_by_shifting(op, a, by.ilog2()),
            (Op::UDiv | Op::URem, _) if bits < self.width(a) => {
                let (x, y) = (self.zext(a, bits), self.zext(b, bits));
                let narrow = self.divide(op, x, y);
                let (wide, by_zero, ones) = (self.zext(narrow, self.width(a)), self.is(b, 0), self.like(a, u128::MAX));
                if op == Op::UDiv { self.ite(by_zero, ones, wide) } else { wide }
            }
            _ => self.plain(op, self.width(a), &[a, b]),
        }
    }

    /// `SDiv` or `SRem` by two to the `log`.
    fn divide_by_shifting(&mut self, op: Op, a: Term, log: u32) -> Term {
        let sign = self.shift_by(Op::AShr, a, self.width(a));
        let bias = self.shift_by(Op::LShr, sign, self.width(a) - log);
        let biased = self.add(a, bias);
        let quotient = self.shift_by(Op::AShr, biased, log);
        let multiple = self.shift_by(Op::Shl, quotient, log);
        if op == Op::SDiv { quotient } else { self.sub(a, multiple) }
    }

    /// `SDiv` or `SRem`, by way of the unsigned operation.
    pub(super) fn divide_magnitudes(&mut self, op: Op, a: Term, b: Term) -> Term {
        let signs = [a, b].map(|operand| self.sign(operand));
        let [x, y] = [(a, signs[0]), (b, signs[1])].map(|(operand, sign)| {
            let narrow = self.zext(operand, self.signed_bits(operand));
            let magnitude = self.negate_if(sign, narrow);
            self.zext(magnitude, self.width(operand))
        });
        let magnitude = self.divide(if op == Op::SDiv { Op::UDiv } else { Op::URem }, x, y);
        let is_negative = if op == Op::SDiv { self.bitwise(Op::Xor, signs[0], signs[1]) } else { signs[0] };
        self.negate_if(is_negative, magnitude)
    }

    fn negate_if(&mut self, condition: Term, a: Term) -> Term {
        let negated = self.negate(a);
        self.ite(condition, negated, a)
    }

    pub fn flip_sign(&mut self, a: Term) -> Term {
        let sign = self.like(a, 1 << (self.width(a) - 1));
        self.bitwise(Op::Xor, a, sign)
    }

    /// A term without a flip of its sign, and whether it had one.
    pub fn without_flip(&self, a: Term) -> (Term, bool) {
        match self.view(a) {
            (Op::Xor, inner, sign) if self.value(sign) == Some(1 << (self.width(a) - 1)) => (inner, true),
            _ => (a, false),
        }
    }

    /// A float operation with a result of `width` bits. Which NaN it gives is left open.
    pub fn float(&mut self, function: Function, mode: u8, width: u32, operands: &[Term]) -> Term {
        let a = operands[0];
        let (function, operands) = match function {
            Function::FSub => (Function::FAdd, vec![a, self.flip_sign(operands[1])]),
            // A factor's sign moves outwards, or to the first factor of a fused product.
            Function::FMul | Function::FDiv | Function::Fma => {
                let [(a, first), (b, second)] = [a, operands[1]].map(|factor| self.without_flip(factor));
                if function != Function::Fma {
                    let result = self.plain(Op::Float(function, mode), width, &[a, b]);
                    return if first == second { result } else { self.flip_sign(result) };
                }
                let (a, b) = self.sorted(a, b);
                (function, vec![if first == second { a } else { self.flip_sign(a) }, b, operands[2]])
            }
            // An integer converts alike however far it has been extended.
            Function::SToF if !self.is_never_negative(a) => (function, vec![self.zext(a, self.signed_bits(a))]),
            Function::SToF | Function::UToF => (Function::UToF, vec![self.zext(a, self.unsigned_bits(a).max(1))]),
            _ => (function, operands.to_vec()),
        };
        self.plain(Op::Float(function, mode), width, &operands)
    }

    /// The bits of a float's fraction.
    pub(super) fn fraction_bits(width: u32) -> u32 {
        tinsel_tables::Ty::fraction_bits(width).unwrap_or(112)
    }

    fn magnitude(&mut self, float: Term) -> Term {
        self.extract(float, 0, self.width(float) - 1)
    }

    pub fn is_nan(&mut self, float: Term) -> Term {
        let magnitude = self.magnitude(float);
        let infinity = self.like(magnitude, !mask(Terms::fraction_bits(self.width(float))));
        self.ult(infinity, magnitude)
    }

    /// `FEq` or `FLt`.
    pub fn compare_floats(&mut self, function: Function, a: Term, b: Term) -> Term {
        let [nans, signs, sizes] =
            [Terms::is_nan, Terms::sign, Terms::magnitude].map(|part| [part(self, a), part(self, b)]);
        let (unordered, either_size) = (self.any(nans), self.or(sizes[0], sizes[1]));
        let both_zero = self.is(either_size, 0);
        let holds = if function == Function::FEq {
            let same = self.eq(a, b);
            self.or(same, both_zero)
        } else {
            let (smaller, larger) = (self.ult(sizes[0], sizes[1]), self.ult(sizes[1], sizes[0]));
            let (if_negative, if_positive) = (self.implies(signs[1], larger), self.and_not(smaller, signs[1]));
            let less = self.ite(signs[0], if_negative, if_positive);
            self.and_not(less, both_zero)
        };
        self.and_not(holds, unordered)
    }
}
