//! Constructors that move and combine bits. Masks and constant shifts become slices and concatenations, so that the
//! many ways to write one rearrangement meet in one term.

use super::term::{COUNT_BITS, FALSE, Node, Op, TRUE, Term, Terms, mask};
use super::wide::WORD;

/// A mask with more edges between its zeros and ones stays a mask.
const MAX_MASK_EDGES: u32 = 8;

impl Terms {
    pub fn not(&mut self, a: Term) -> Term {
        match self.view(a) {
            (Op::Not, inner, _) => inner,
            (Op::Concat, high, low) => {
                let (high, low) = (self.not(high), self.not(low));
                self.concat(high, low)
            }
            _ => self.plain(Op::Not, self.width(a), &[a]),
        }
    }

    pub fn and(&mut self, a: Term, b: Term) -> Term {
        self.bitwise(Op::And, a, b)
    }

    pub fn or(&mut self, a: Term, b: Term) -> Term {
        self.bitwise(Op::Or, a, b)
    }

    pub fn and_not(&mut self, a: Term, b: Term) -> Term {
        let b = self.not(b);
        self.and(a, b)
    }

    pub fn implies(&mut self, a: Term, b: Term) -> Term {
        let a = self.not(a);
        self.or(a, b)
    }

    pub fn all(&mut self, terms: impl IntoIterator<Item = Term>) -> Term {
        terms.into_iter().fold(TRUE, |all, each| self.and(all, each))
    }

    pub fn any(&mut self, terms: impl IntoIterator<Item = Term>) -> Term {
        terms.into_iter().fold(FALSE, |any, each| self.or(any, each))
    }

    /// `And`, `Or` or `Xor`.
    pub fn bitwise(&mut self, op: Op, a: Term, b: Term) -> Term {
        let (a, b) = self.sorted(a, b);
        let (width, all) = (self.width(a), mask(self.width(a)));
        let is_not = |a: Term, b: Term| matches!(self.view(a), (Op::Not, inner, _) if inner == b);
        match (op, self.value(b)) {
            (Op::Xor, _) if a == b => return self.constant(0, width),
            _ if a == b => return a,
            _ if is_not(a, b) || is_not(b, a) => return self.constant(if op == Op::And { 0 } else { all }, width),
            (Op::And, Some(0)) => return b,
            (Op::Or | Op::Xor, Some(0)) => return a,
            (Op::And, Some(bits)) if bits == all => return a,
            (Op::Or, Some(bits)) if bits == all => return b,
            (Op::Xor, Some(bits)) if bits == all => return self.not(a),
            _ => {}
        }
        // Negations move outwards, so that a test and its opposite meet.
        for (negated, other) in [(a, b), (b, a)] {
            if let (Op::Xor, 1, (Op::Not, inner, _)) = (op, width, self.view(negated)) {
                let opposite = self.bitwise(op, inner, other);
                return self.not(opposite);
            }
        }
        match (op, self.view(a), self.view(b)) {
            (Op::Xor, (Op::Xor, x, y), _) if x == b || y == b => return if x == b { y } else { x },
            (Op::Xor, _, (Op::Xor, x, y)) if x == a || y == a => return if x == a { y } else { x },
            (Op::Or, ..) if let Some(at_most) = self.less_or_equal(a, b) => return at_most,
            (Op::And, (Op::Not, x, _), (Op::Not, y, _)) if let Some(at_most) = self.less_or_equal(x, y) => {
                return self.not(at_most);
            }
            _ => {}
        }
        // A mask of copies of one bit is a choice.
        for (mask, other) in [(a, b), (b, a)] {
            if let (Op::SExt, bit, _) = self.view(mask)
                && self.width(bit) == 1
            {
                let [set, clear] = [all, 0].map(|bits| {
                    let bits = self.constant(bits, width);
                    self.bitwise(op, other, bits)
                });
                return self.ite(bit, set, clear);
            }
        }
        if let Some(at) = self.seam(op, a, b) {
            let [(a_high, a_low), (b_high, b_low)] = [a, b].map(|whole| self.split(whole, at));
            let (high, low) = (self.bitwise(op, a_high, b_high), self.bitwise(op, a_low, b_low));
            return self.concat(high, low);
        }
        match self.view(a) {
            (inner, x, first) if inner == op && self.value(first).and(self.value(b)).is_some() => {
                let both = self.bitwise(op, first, b);
                self.bitwise(op, x, both)
            }
            _ => self.plain(op, width, &[a, b]),
        }
    }

    /// Where a bitwise operation falls into simpler halves.
    fn seam(&self, op: Op, a: Term, b: Term) -> Option<u32> {
        let joint = |term| if let (Op::Concat, _, low) = self.view(term) { Some(self.width(low)) } else { None };
        let Some(bits) = self.value(b) else { return joint(a).and(joint(b)) };
        let edges = (bits ^ bits >> 1) & mask(self.width(b) - 1);
        let is_simple = op != Op::Xor && edges.count_ones() <= MAX_MASK_EDGES && self.value(a).is_none();
        joint(a).or(is_simple.then(|| 128 - edges.leading_zeros()))
    }

    /// The bits from `at` up, and those below.
    pub fn split(&mut self, whole: Term, at: u32) -> (Term, Term) {
        (self.extract(whole, at, self.width(whole) - at), self.extract(whole, 0, at))
    }

    pub fn concat(&mut self, high: Term, low: Term) -> Term {
        let width = self.width(high) + self.width(low);
        if width > WORD {
            return self.insert(Node { op: Op::Concat, width, args: [high, low, FALSE] });
        }
        if let (Op::Concat, first, second) = self.view(high) {
            let rest = self.concat(second, low);
            return self.concat(first, rest);
        }
        let (next, rest) = if let (Op::Concat, next, rest) = self.view(low) { (next, Some(rest)) } else { (low, None) };
        let width = self.width(high) + self.width(next);
        let joined = match (self.view(high), self.view(next)) {
            ((Op::Const(_), ..), (Op::Const(_), ..)) => self.plain(Op::Concat, width, &[high, next]),
            ((Op::Extract(from), whole, _), _)
                if from >= self.width(next)
                    && self.extract(whole, from - self.width(next), self.width(next)) == next =>
            {
                self.extract(whole, from - self.width(next), width)
            }
            _ => return self.plain(Op::Concat, self.width(high) + self.width(low), &[high, low]),
        };
        rest.map_or(joined, |rest| self.concat(joined, rest))
    }

    /// The first part is the lowest.
    pub fn join(&mut self, parts: &[Term]) -> Term {
        parts[1..].iter().fold(parts[0], |low, &high| self.concat(high, low))
    }

    pub fn extract(&mut self, whole: Term, low: u32, width: u32) -> Term {
        debug_assert!(low + width <= self.width(whole));
        if width == self.width(whole) {
            return whole;
        }
        if let Some(&known) = self.slices.get(&(whole, low, width)) {
            return known;
        }
        let slice = self.push_slice(whole, low, width);
        self.slices.insert((whole, low, width), slice);
        slice
    }

    fn push_slice(&mut self, whole: Term, low: u32, width: u32) -> Term {
        let mut node = self.node(whole);
        let [a, b, _] = node.args;
        let sliced = match node.op {
            Op::Extract(from) => return self.extract(a, from + low, width),
            Op::Concat => {
                let seam = self.width(b);
                return if low >= seam {
                    self.extract(a, low - seam, width)
                } else if low + width <= seam {
                    self.extract(b, low, width)
                } else {
                    let (high, rest) = (self.extract(a, 0, low + width - seam), self.extract(b, low, seam - low));
                    self.concat(high, rest)
                };
            }
            Op::SExt => {
                let from = low.min(self.width(a) - 1);
                let inside = self.extract(a, from, width.min(self.width(a) - from));
                return self.sext(inside, width);
            }
            Op::Add | Op::Sub | Op::Mul | Op::Shl | Op::Ite if self.keeps_whole => {
                return self.plain(Op::Extract(low), width, &[whole]);
            }
            Op::Not | Op::Shl if node.op == Op::Not || low == 0 => 0..1,
            Op::And | Op::Or | Op::Xor => 0..2,
            Op::Add | Op::Sub | Op::Mul if low == 0 => 0..2,
            Op::Ite => 1..3,
            _ => return self.plain(Op::Extract(low), width, &[whole]),
        };
        for arg in &mut node.args[sliced] {
            *arg = self.extract(*arg, low, width);
        }
        self.build(node)
    }

    pub fn bit(&mut self, whole: Term, index: u32) -> Term {
        self.extract(whole, index, 1)
    }

    pub fn sign(&mut self, whole: Term) -> Term {
        self.bit(whole, self.width(whole) - 1)
    }

    /// Zero-extends or cuts.
    pub fn zext(&mut self, a: Term, width: u32) -> Term {
        if width <= self.width(a) {
            return self.extract(a, 0, width);
        }
        let zeros = self.constant(0, width - self.width(a));
        self.concat(zeros, a)
    }

    /// Sign-extends or cuts.
    pub fn sext(&mut self, a: Term, width: u32) -> Term {
        match self.view(a) {
            _ if width <= self.width(a) || self.is_never_negative(a) => self.zext(a, width),
            (Op::SExt, inner, _) => self.sext(inner, width),
            _ => self.plain(Op::SExt, width, &[a]),
        }
    }

    /// `Shl`, `LShr` or `AShr`, by an amount of any width.
    pub fn shift(&mut self, op: Op, a: Term, amount: Term) -> Term {
        let width = self.width(a);
        if let Some(by) = self.value(amount) {
            return self.shift_by(op, a, by.min(width.into()) as u32);
        }
        if self.value(a) == Some(0) {
            return a;
        }
        let amount = if self.width(amount) > width {
            let (high, low) = self.split(amount, width);
            let (is_large, everything) = (self.is_true(high), self.constant(width.into(), width));
            self.ite(is_large, everything, low)
        } else {
            self.zext(amount, width)
        };
        let op = if op == Op::AShr && self.is_never_negative(a) { Op::LShr } else { op };
        self.plain(op, width, &[a, amount])
    }

    pub fn shift_by(&mut self, op: Op, a: Term, by: u32) -> Term {
        let width = self.width(a);
        match op {
            _ if by == 0 => a,
            Op::AShr => {
                let by = by.min(width - 1);
                let kept = self.extract(a, by, width - by);
                self.sext(kept, width)
            }
            _ if by >= width => self.constant(0, width),
            Op::Shl => {
                let (kept, zeros) = (self.extract(a, 0, width - by), self.constant(0, by));
                self.concat(kept, zeros)
            }
            _ => {
                let kept = self.extract(a, by, width - by);
                self.zext(kept, width)
            }
        }
    }

    /// `Clz`, `Ctz` or `Popcount`.
    pub fn count(&mut self, op: Op, a: Term) -> Term {
        match (op, self.view(a)) {
            (Op::Clz, (Op::Reverse, inner, _)) => self.count(Op::Ctz, inner),
            _ => self.plain(op, COUNT_BITS, &[a]),
        }
    }

    pub fn reverse(&mut self, a: Term) -> Term {
        match self.view(a) {
            _ if self.width(a) == 1 => a,
            (Op::Reverse, inner, _) => inner,
            _ => self.plain(Op::Reverse, self.width(a), &[a]),
        }
    }
}
