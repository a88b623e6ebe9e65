//! Treats the operations that are costly to solve as unknown functions with a few known properties. What is
//! impossible even then is impossible.

use rustc_hash::FxHashSet;
use tinsel_tables::Function;

use super::propagate::Solved;
use super::term::{Op, Term, Terms};

impl Terms {
    fn is_costly(&self, term: Term) -> bool {
        match self.view(term) {
            (Op::Mul | Op::UDiv | Op::URem, _, b) => self.value(b).is_none(),
            (op, ..) => matches!(op, Op::Float(..)),
        }
    }

    /// A formula that can hold if `original` can, or `None` if there is nothing to leave out.
    pub(super) fn abstracted(&mut self, original: Term) -> Option<Term> {
        let formula = self.rewrite(original, |terms, _, term| match terms.view(term) {
            (op @ (Op::SDiv | Op::SRem), a, b) => terms.divide_magnitudes(op, a, b),
            _ => term,
        })[&original];
        let formula = if formula == original { formula } else { self.propagate(formula, &mut Solved::default()) };
        let mut costly = self.reachable(&[formula]);
        costly.retain(|&term| self.is_costly(term));
        if costly.is_empty() {
            return (formula != original).then_some(formula);
        }
        let mut facts = vec![formula];
        for (index, &term) in costly.iter().enumerate() {
            facts.push(self.bounds(term));
            facts.extend(costly[..index].iter().filter_map(|&other| self.congruence(term, other)).collect::<Vec<_>>());
        }
        let whole = self.all(facts);
        let unknowns: Vec<_> = costly.iter().map(|&term| (term, self.fresh(self.width(term)))).collect();
        Some(self.substitute(whole, &unknowns))
    }

    /// Likewise, with a truth value for each comparison of variables that have no other use. It is then the same formula
    /// at all of their widths.
    pub(super) fn without_comparisons(&mut self, formula: Term) -> Option<Term> {
        let (mut comparisons, others): (Vec<_>, Vec<_>) = self.reachable(&[formula]).into_iter().partition(|&term| {
            let (op, a, b) = self.view(term);
            matches!(op, Op::Eq | Op::ULt | Op::SLt) && self.width(a) > 1 && self.is_var(a) && self.is_var(b)
        });
        let used: FxHashSet<_> = others.into_iter().flat_map(|term| self.node(term).operands().to_vec()).collect();
        comparisons.retain(|&term| self.node(term).operands().iter().all(|operand| !used.contains(operand)));
        let unknowns: Vec<_> = comparisons.into_iter().map(|term| (term, self.fresh(1))).collect();
        (!unknowns.is_empty()).then(|| self.substitute(formula, &unknowns))
    }

    fn bounds(&mut self, term: Term) -> Term {
        let ((op, a, b), known) = (self.view(term), self.facts(term));
        let mut facts = Vec::new();
        if matches!(op, Op::UDiv | Op::URem) {
            let (divides, exceeds) = (self.is_true(b), self.ult(a, term));
            let mut bounded = self.not(exceeds);
            if op == Op::URem {
                let is_below = self.ult(term, b);
                bounded = self.and(bounded, is_below);
            }
            facts.push(self.implies(divides, bounded));
        }
        if op == Op::Mul
            && let magnitude = self.signed_bits(a) + self.signed_bits(b) - 2
            && magnitude + 2 <= self.width(term)
        {
            // No product is larger than that of the two least numbers.
            let most = self.like(term, 1 << magnitude);
            let least = self.negate(most);
            let beyond = [self.slt(most, term), self.slt(term, least)];
            let is_beyond = self.any(beyond);
            facts.push(self.not(is_beyond));
        }
        if matches!(op, Op::Float(Function::FAdd, _)) {
            facts.extend([(a, b), (b, a)].map(|(x, zero)| self.adding_zero(term, x, zero)));
        }
        // The constructors would fold these away by the very facts that they state.
        let width = self.width(term);
        let zeros = self.constant(known.zeros, width);
        let unknown = self.fresh(self.signed_bits(term));
        let unknown = self.sext(unknown, width);
        let unknown = self.and_not(unknown, zeros);
        facts.push(self.plain(Op::Eq, 1, &[term, unknown]));
        self.all(facts)
    }

    /// What `sum` is if `zero` is either zero. Two zeros make a negative one only if both are.
    fn adding_zero(&mut self, sum: Term, x: Term, zero: Term) -> Term {
        let [x_is_zero, is_zero] = [x, zero].map(|float| {
            let magnitude = self.extract(float, 0, self.width(float) - 1);
            self.is(magnitude, 0)
        });
        let both = self.and(x, zero);
        let number = self.ite(x_is_zero, both, x);
        let (is_number, was_nan, is_nan) = (self.eq(sum, number), self.is_nan(x), self.is_nan(sum));
        let holds = self.ite(was_nan, is_nan, is_number);
        self.implies(is_zero, holds)
    }

    /// That equal operands give equal results, also where one operation is wider than the other.
    fn congruence(&mut self, first: Term, second: Term) -> Option<Term> {
        let (x, y) = (self.node(first), self.node(second));
        let (narrow, wide) = (x.width.min(y.width), x.width.max(y.width));

        let mut conditions = Vec::new();
        let [left, right] = match (x.op, y.op) {
            (Op::Mul, Op::Mul) => [x, y].map(|node| node.args.map(|arg| self.zext(arg, narrow))),
            (Op::UDiv, Op::UDiv) | (Op::URem, Op::URem) => {
                conditions.push(self.is_true(x.args[1]));
                [x, y].map(|node| node.args.map(|arg| self.zext(arg, wide)))
            }
            (a, b) if a == b && narrow == wide && self.width(x.args[0]) == self.width(y.args[0]) => [x.args, y.args],
            _ => return None,
        };
        let orders = if x.op.commutes() { &[[0, 1, 2], [1, 0, 2]][..] } else { &[[0, 1, 2]] };
        let matches = orders.iter().map(|order| {
            let equal = [0, 1, 2].map(|index| self.eq(left[index], right[order[index]]));
            self.all(equal)
        });
        let matches: Vec<_> = matches.collect();
        conditions.push(self.any(matches));
        // A slice of a product would become a new product.
        let [first, second] = [first, second]
            .map(|term| if self.width(term) == narrow { term } else { self.plain(Op::Extract(0), narrow, &[term]) });
        let (condition, equal) = (self.all(conditions), self.plain(Op::Eq, 1, &[first, second]));
        Some(self.implies(condition, equal))
    }
}
