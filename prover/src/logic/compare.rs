//! Constructors of comparisons and choices.

use super::term::{FALSE, Node, Op, TRUE, Term, Terms, mask};

impl Terms {
    pub fn ite(&mut self, condition: Term, then: Term, otherwise: Term) -> Term {
        if self.is_wide(then) {
            return self.by_words(self.width(then), |terms, low, width| {
                let [then, otherwise] = [then, otherwise].map(|arm| terms.extract(arm, low, width));
                terms.ite(condition, then, otherwise)
            });
        }
        let arm = |terms: &Terms, arm: Term, side: usize| {
            let node = terms.node(arm);
            if node.op == Op::Ite && node.args[0] == condition { node.args[side] } else { arm }
        };
        match (condition, arm(self, then, 1), arm(self, otherwise, 2)) {
            (TRUE, only, _) | (FALSE, _, only) => only,
            (_, then, otherwise) if then == otherwise => then,
            (_, TRUE, otherwise) => self.or(condition, otherwise),
            (_, FALSE, otherwise) => self.and_not(otherwise, condition),
            (_, then, TRUE) => self.implies(condition, then),
            (_, then, FALSE) => self.and(condition, then),
            (_, then, otherwise) if (self.value(then), self.value(otherwise)) == (Some(1), Some(0)) => {
                self.zext(condition, self.width(then))
            }
            (_, then, otherwise) => match self.view(condition) {
                (Op::Not, opposite, _) => self.ite(opposite, otherwise, then),
                _ if let Some(swapped) = self.swapped_extreme(condition, then, otherwise) => {
                    self.plain(Op::Ite, self.width(then), &[swapped, otherwise, then])
                }
                _ => self.plain(Op::Ite, self.width(then), &[condition, then, otherwise]),
            },
        }
    }

    /// A minimum or a maximum can compare either way round. This gives the other comparison, if that is the sorted one.
    fn swapped_extreme(&mut self, condition: Term, then: Term, otherwise: Term) -> Option<Term> {
        let (op @ (Op::ULt | Op::SLt), a, b) = self.view(condition) else { return None };
        if self.order(a) <= self.order(b) {
            return None;
        }
        let tests =
            [[then, otherwise, FALSE], [otherwise, then, FALSE]].map(|args| self.build(Node { op, width: 1, args }));
        tests.iter().position(|&test| test == condition).map(|found| tests[1 - found])
    }

    pub fn is(&mut self, a: Term, value: u128) -> Term {
        let value = self.like(a, value);
        self.eq(a, value)
    }

    /// Whether any bit is set.
    pub fn is_true(&mut self, a: Term) -> Term {
        let is_zero = self.is(a, 0);
        self.not(is_zero)
    }

    pub fn eq(&mut self, a: Term, b: Term) -> Term {
        if self.is_wide(a) {
            let pairs = self.words(a).into_iter().zip(self.words(b));
            let each: Vec<_> = pairs.map(|(a, b)| self.eq(a, b)).collect();
            return self.all(each);
        }
        let (a, b) = self.sorted(a, b);
        let (known_a, known_b) = (self.facts(a), self.facts(b));
        let ((base_a, first), (base_b, second)) = (self.base_and_offset(a), self.base_and_offset(b));
        if base_a == base_b {
            return if first == second { TRUE } else { FALSE };
        } else if known_a.ones & known_b.zeros | known_a.zeros & known_b.ones != 0 {
            return FALSE;
        } else if self.width(a) == 1 {
            let differ = self.bitwise(Op::Xor, a, b);
            return self.not(differ);
        }
        let bits = self.signed_bits(a).max(self.signed_bits(b));
        let (a, b) = match (self.view(a), self.view(b)) {
            ((Op::Popcount, x, _), (Op::Const(1), ..)) => {
                let below = self.offset(x, u128::MAX);
                let others = self.and(x, below);
                let (has_one, has_more) = (self.is_true(x), self.is_true(others));
                return self.and_not(has_one, has_more);
            }
            ((Op::Concat, _, low), (Op::Concat | Op::Const(_), ..)) => {
                let [(a_high, a_low), (b_high, b_low)] = [a, b].map(|whole| self.split(whole, self.width(low)));
                let (high, low) = (self.eq(a_high, b_high), self.eq(a_low, b_low));
                return self.and(high, low);
            }
            ((Op::Ite, _, then), (Op::Const(0), ..)) if self.negate(self.node(a).args[2]) == then => {
                (self.node(a).args[2], b)
            }
            ((Op::Ite, condition, then), (Op::Const(_), ..)) if self.is_table(a) => {
                let (then, otherwise) = (self.eq(then, b), self.eq(self.node(a).args[2], b));
                return self.ite(condition, then, otherwise);
            }
            ((Op::Ite, first, x), (Op::Ite, second, _)) if let Some(agree) = self.same_choice(a, b) => {
                let other = self.node(a).args[2];
                let second = if agree { second } else { self.not(second) };
                let (same_way, same_arms) = (self.eq(first, second), self.eq(x, other));
                return self.or(same_way, same_arms);
            }
            _ if bits < self.width(a) => (self.zext(a, bits), self.zext(b, bits)),
            (_, (Op::Const(_), ..)) if first != 0 => (base_a, self.offset(b, first.wrapping_neg())),
            ((Op::Sub, x, y), (Op::Const(by), ..)) if self.value(x).is_none() && !self.keeps_whole => {
                (x, self.offset(y, by))
            }
            ((Op::Xor, x, y), (Op::Const(0), ..)) => (x, y),
            ((Op::Not, x, _), (Op::Const(_) | Op::Not, ..)) => (x, self.not(b)),
            _ => return self.plain(Op::Eq, 1, &[a, b]),
        };
        self.eq(a, b)
    }

    /// If two choices have the same arms, whether those are in the same order.
    fn same_choice(&self, a: Term, b: Term) -> Option<bool> {
        let [[_, w, x], [_, y, z]] = [a, b].map(|choice| self.node(choice).args);
        ((w, x) == (y, z) || (w, x) == (z, y)).then_some(w == y)
    }

    /// Whether a choice has a constant arm.
    fn is_table(&self, choice: Term) -> bool {
        self.node(choice).args[1..].iter().any(|&arm| self.value(arm).is_some())
    }

    /// Whether a count of zeros, which may be zero-extended, is at least `least`.
    fn has_zeros(&mut self, count: Term, least: u128) -> Option<Term> {
        let (op, x) = match self.view(count) {
            (Op::Concat, high, low) if self.value(high) == Some(0) => return self.has_zeros(low, least),
            (op @ (Op::Clz | Op::Ctz), x, _) => (op, x),
            _ => return None,
        };
        let least = u32::try_from(least).ok().filter(|least| (1..=self.width(x)).contains(least))?;
        let end = self.extract(x, if op == Op::Ctz { 0 } else { self.width(x) - least }, least);
        Some(self.is(end, 0))
    }

    pub fn ult(&mut self, a: Term, b: Term) -> Term {
        if let Some(has_more) = self.value(a).and_then(|bound| self.has_zeros(b, bound.checked_add(1)?)) {
            return has_more;
        } else if let Some(has_as_many) = self.value(b).and_then(|bound| self.has_zeros(a, bound)) {
            return self.not(has_as_many);
        }
        let bits = self.unsigned_bits(a).max(self.unsigned_bits(b));
        if a == b || self.facts(a).ones >= self.maximum(b) {
            FALSE
        } else if self.maximum(a) < self.facts(b).ones {
            TRUE
        } else if bits < self.width(a) {
            let (a, b) = (self.zext(a, bits), self.zext(b, bits));
            self.ult(a, b)
        } else if bits == 1 {
            self.and_not(b, a)
        } else if let Some(low) = self.value(a).filter(|&low| low & low.wrapping_add(1) == 0) {
            let high = self.extract(b, low.count_ones(), bits - low.count_ones());
            self.is_true(high)
        } else if let Some(bound) = self.value(b).filter(|bound| bound.is_power_of_two()) {
            let high = self.extract(a, bound.ilog2(), bits - bound.ilog2());
            self.is(high, 0)
        } else {
            self.less(Op::ULt, a, b)
        }
    }

    pub fn slt(&mut self, a: Term, b: Term) -> Term {
        let bits = self.signed_bits(a).max(self.signed_bits(b));
        if a == b {
            FALSE
        } else if self.is_never_negative(a) && self.is_never_negative(b) {
            self.ult(a, b)
        } else if bits < self.width(a) {
            let (a, b) = (self.zext(a, bits), self.zext(b, bits));
            self.slt(a, b)
        } else if self.value(b) == Some(0) {
            self.sign(a)
        } else if bits == 1 {
            self.and_not(a, b)
        } else {
            self.less(Op::SLt, a, b)
        }
    }

    /// `ULt` or `SLt`, with a constant on the right.
    fn less(&mut self, op: Op, a: Term, b: Term) -> Term {
        let largest = mask(self.width(a) - u32::from(op == Op::SLt));
        if self.value(a).is_none_or(|bound| bound == largest) || self.value(b).is_some() {
            return self.plain(op, 1, &[a, b]);
        }
        let next = self.offset(a, 1);
        let is_at_most = self.build(Node { op, width: 1, args: [b, next, FALSE] });
        self.not(is_at_most)
    }

    /// One comparison for the OR of two truth values, if they say "less" and "equal" of the same terms.
    pub(super) fn less_or_equal(&mut self, first: Term, second: Term) -> Option<Term> {
        let (op, a, b, equal) =
            [(first, second), (second, first)].into_iter().find_map(|(less, equal)| match self.view(less) {
                (op @ (Op::ULt | Op::SLt), a, b) if matches!(self.view(equal).0, Op::Eq | Op::And) => {
                    Some((op, a, b, equal))
                }
                _ => None,
            })?;
        (self.eq(a, b) == equal).then(|| {
            let is_greater = self.build(Node { op, width: 1, args: [b, a, FALSE] });
            self.not(is_greater)
        })
    }
}
