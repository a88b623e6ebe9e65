//! Answers most expressions without evaluating them.
//!
//! Nearly every guard and immediate depends on one or two small facts, such as a constant and a predicate, and programs
//! use the same few again and again. So the answer is looked up by those facts.

use smallvec::SmallVec;
use tinsel_ir::Context;
use tinsel_ir::mir::Function;
use tinsel_tables::{Bits, Expr, ExprId, Leaf, Memo};

use super::Matcher;
use super::inputs::is_fact;

/// What is wanted of an expression's value. A number that needs more than 64 bits is no answer.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Reading {
    /// 1 if any bit is set.
    Truth,
    Unsigned,
    /// The low 64 bits of the signed value, which are all that an immediate holds.
    Low,
    Signed,
}

impl Reading {
    #[inline]
    fn of(self, bits: Bits) -> Option<i64> {
        match self {
            Reading::Truth => Some(bits.is_true().into()),
            Reading::Unsigned => bits.unsigned().try_into().ok(),
            Reading::Low => Some(bits.signed() as i64),
            Reading::Signed => bits.signed().try_into().ok(),
        }
    }
}

/// What an expression depends on.
#[derive(Clone, Copy)]
#[repr(u8)]
enum Dependence {
    /// It has not been looked at yet.
    Unknown,
    /// It is this number.
    Number(u32),
    /// It is a fact that is never negative.
    Count(Leaf),
    /// It depends on this matched constant alone, which is the commonest case.
    Constant(u8),
    One(Leaf),
    Two(Leaf, Leaf),
    More,
}

#[derive(Default)]
pub(super) struct Answers {
    exprs: &'static [Expr],
    dependences: Vec<Dependence>,
    memo: Memo<i64, 3, 1024>,
}

impl Answers {
    /// Returns whether these are other expressions than before.
    pub fn turn_to(&mut self, exprs: &'static [Expr]) -> bool {
        let is_new = !std::ptr::eq(self.exprs, exprs);
        if is_new {
            (self.exprs, self.dependences) = (exprs, vec![Dependence::Unknown; exprs.len()]);
            self.memo.clear();
        }
        is_new
    }

    #[cold]
    fn examine(&mut self, id: ExprId) {
        /// Nodes are shared, so a walk over them all could take exponential time.
        const MAX_STEPS: usize = 1000;
        let node = |id: ExprId| self.exprs[usize::from(id.0)];
        let (mut pending, mut leaves) = (SmallVec::<[ExprId; 16]>::from_slice(&[id]), SmallVec::<[Leaf; 4]>::new());
        for _ in 0..MAX_STEPS {
            match pending.pop().map(node) {
                Some(Expr::Leaf(leaf)) if !leaves.contains(&leaf) => leaves.push(leaf),
                Some(other) => pending.extend(other.children()),
                None => break,
            }
        }
        self.dependences[usize::from(id.0)] = match (node(id), &leaves[..]) {
            _ if !pending.is_empty() || !leaves.iter().all(|&leaf| is_fact(leaf)) => Dependence::More,
            (Expr::Literal { value, width }, _)
                if let Ok(number) = Bits::new(value as u128, width.into()).signed().try_into() =>
            {
                Dependence::Number(number)
            }
            (_, &[Leaf::Constant(number)]) => Dependence::Constant(number),
            (_, &[leaf @ Leaf::Operand(_)]) => Dependence::One(leaf),
            (Expr::Leaf(leaf), _) => Dependence::Count(leaf),
            // A fact that always has a value will do in place of none.
            (_, []) => Dependence::One(Leaf::Feature(0)),
            (_, &[leaf]) => Dependence::One(leaf),
            (_, &[first, second]) => Dependence::Two(first, second),
            _ => Dependence::More,
        };
    }
}

impl Matcher {
    /// A reading of an expression's value for the current match.
    #[inline(always)]
    pub(super) fn ask(&mut self, id: ExprId, reading: Reading, function: &Function, context: &Context) -> Option<i64> {
        let exact = |number: i64| Some(if reading == Reading::Truth { (number != 0).into() } else { number });
        let facts = match self.answers.dependences[usize::from(id.0)] {
            Dependence::Number(number) => return exact(number.into()),
            // As a signed value, one bit that is set would be -1.
            Dependence::Count(leaf) if matches!(reading, Reading::Truth | Reading::Unsigned) => {
                return exact(self.matched.count(leaf, function, context)?.into());
            }
            Dependence::Constant(number) => {
                self.matched.fact(Leaf::Constant(number), function, context).map(|only| [only, (0, 0)])
            }
            Dependence::Count(leaf) | Dependence::One(leaf) => {
                self.matched.fact(leaf, function, context).map(|only| [only, (0, 0)])
            }
            Dependence::Two(first, second) => self.two_facts(first, second, function, context),
            Dependence::Unknown | Dependence::More => None,
        };
        let Some([(a, kind_of_a), (b, kind_of_b)]) = facts else {
            return self.work_out(id, reading, function, context);
        };
        let asked = (reading as u64 + 1) << 48 | u64::from(id.0) << 32 | u64::from(kind_of_a) << 16;
        let question = [asked | u64::from(kind_of_b), a as u64, b as u64];
        if let Some(answer) = self.answers.memo.get(question) {
            debug_assert_eq!(Some(answer), self.work_out(id, reading, function, context));
            return Some(answer);
        }
        self.work_out(id, reading, function, context).inspect(|&answer| self.answers.memo.set(question, answer))
    }

    /// The value of an expression that is known to be a number, and not negative.
    #[inline(always)]
    pub(super) fn known_number(&self, id: ExprId) -> Option<i64> {
        if let Dependence::Number(number) = self.answers.dependences[usize::from(id.0)] {
            Some(number.into())
        } else {
            None
        }
    }

    #[inline(never)]
    fn two_facts(&self, first: Leaf, second: Leaf, function: &Function, context: &Context) -> Option<[(i64, u16); 2]> {
        Some([self.matched.fact(first, function, context)?, self.matched.fact(second, function, context)?])
    }

    #[inline(never)]
    fn work_out(&mut self, id: ExprId, reading: Reading, function: &Function, context: &Context) -> Option<i64> {
        if let Dependence::Unknown = self.answers.dependences[usize::from(id.0)] {
            self.answers.examine(id);
        }
        reading.of(self.eval(id, function, context)?)
    }
}
