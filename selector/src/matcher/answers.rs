//! Answers most expressions without evaluating them.
//!
//! Nearly every guard and immediate depends on one or two small facts, such as a constant and a predicate, and programs
//! use the same few again and again. So the answer is looked up by those facts.

use smallvec::SmallVec;
use tinsel_ir::Context;
use tinsel_ir::mir::Function;
use tinsel_tables::{Bits, Expr, ExprId, Leaf, Memo};

use super::Matcher;
use super::inputs::{Fact, is_fact};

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
    /// It is that constant.
    Itself(u8),
    One(Leaf),
    Two(Leaf, Leaf),
    More,
}

#[derive(Default)]
pub(super) struct Answers {
    exprs: &'static [Expr],
    dependences: Vec<Dependence>,
    /// For one fact whose number is small, and for the rest.
    short: Memo<i64, 1, 4096>,
    long: Memo<i64, 3, 512>,
}

impl Answers {
    /// Returns whether these are other expressions than before.
    pub fn turn_to(&mut self, exprs: &'static [Expr]) -> bool {
        let is_new = !std::ptr::eq(self.exprs, exprs);
        if is_new {
            (self.exprs, self.dependences) = (exprs, vec![Dependence::Unknown; exprs.len()]);
            self.short.clear();
            self.long.clear();
        }
        is_new
    }

    /// Whether an expression is known to have only leaves that pass a test.
    pub fn depends_only_on(&self, id: ExprId, test: impl Fn(Leaf) -> bool) -> bool {
        match self.dependences[usize::from(id.0)] {
            Dependence::Number(_) => true,
            Dependence::Count(leaf) | Dependence::One(leaf) => test(leaf),
            Dependence::Two(first, second) => test(first) && test(second),
            Dependence::Constant(_) | Dependence::Itself(_) => false,
            Dependence::Unknown | Dependence::More => {
                self.leaves(id).is_some_and(|leaves| leaves.into_iter().all(test))
            }
        }
    }

    /// Those of an expression, unless it is very large.
    fn leaves(&self, id: ExprId) -> Option<SmallVec<[Leaf; 4]>> {
        /// Nodes are shared, so a walk over them all could take exponential time.
        const MAX_STEPS: usize = 1000;
        let (mut pending, mut leaves) = (SmallVec::<[ExprId; 16]>::from_slice(&[id]), SmallVec::new());
        for _ in 0..MAX_STEPS {
            match pending.pop().map(|id| self.exprs[usize::from(id.0)]) {
                Some(Expr::Leaf(leaf)) if !leaves.contains(&leaf) => leaves.push(leaf),
                Some(other) => pending.extend(other.children()),
                None => return Some(leaves),
            }
        }
        None
    }

    #[cold]
    fn examine(&mut self, id: ExprId) {
        let Some(leaves) = self.leaves(id).filter(|leaves| leaves.iter().all(|&leaf| is_fact(leaf))) else {
            return self.dependences[usize::from(id.0)] = Dependence::More;
        };
        self.dependences[usize::from(id.0)] = match (self.exprs[usize::from(id.0)], &leaves[..]) {
            (Expr::Literal { value, width }, _)
                if let Ok(number) = Bits::new(value as u128, width.into()).signed().try_into() =>
            {
                Dependence::Number(number)
            }
            (Expr::Leaf(Leaf::Constant(number)), _) => Dependence::Itself(number),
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

/// A question in one word, if the fact's number has at most 29 bits.
#[inline(always)]
fn short_question(id: ExprId, reading: Reading, (number, kind): Fact) -> Option<[u64; 1]> {
    let asked = 1 << 34 | (reading as u64) << 32 | u64::from(kind) << 16 | u64::from(id.0);
    (number << 35 >> 35 == number).then_some([(number as u64) << 35 | asked])
}

impl Matcher {
    /// A reading of an expression's value for the current match.
    #[inline(always)]
    pub(super) fn ask(&mut self, id: ExprId, reading: Reading, function: &Function, context: &Context) -> Option<i64> {
        if let Dependence::Constant(number) = self.answers.dependences[usize::from(id.0)]
            && let Some(fact) = self.matched.fact(Leaf::Constant(number), function, context)
            && let Some(answer) =
                short_question(id, reading, fact).and_then(|question| self.answers.short.get(question))
        {
            debug_assert_eq!(Some(answer), self.work_out(id, reading, function, context));
            return Some(answer);
        }
        self.ask_further(id, reading, function, context)
    }

    #[inline(never)]
    fn ask_further(&mut self, id: ExprId, reading: Reading, function: &Function, context: &Context) -> Option<i64> {
        let exact = |number: i64| Some(if reading == Reading::Truth { (number != 0).into() } else { number });
        let leaf = match self.answers.dependences[usize::from(id.0)] {
            Dependence::Number(number) => return exact(number.into()),
            // As a signed value, one bit that is set would be -1.
            Dependence::Count(leaf) if matches!(reading, Reading::Truth | Reading::Unsigned) => {
                return exact(self.matched.count(leaf, function, context)?.into());
            }
            Dependence::Itself(number) if matches!(reading, Reading::Low | Reading::Signed) => {
                let (value, width) = self.matched.fact(Leaf::Constant(number), function, context)?;
                return (u32::from(width) <= Bits::MAX_WIDTH).then_some(value);
            }
            Dependence::Constant(number) | Dependence::Itself(number) => Leaf::Constant(number),
            Dependence::Count(leaf) | Dependence::One(leaf) => leaf,
            Dependence::Two(first, second) => {
                let facts = [first, second].map(|leaf| self.matched.fact(leaf, function, context));
                return self.ask_by(facts, id, reading, function, context);
            }
            Dependence::Unknown | Dependence::More => return self.work_out(id, reading, function, context),
        };
        let fact = self.matched.fact(leaf, function, context);
        let Some(question) = fact.and_then(|fact| short_question(id, reading, fact)) else {
            return self.ask_by([fact, Some((0, 0))], id, reading, function, context);
        };
        let known = self.answers.short.get(question);
        debug_assert!(known.is_none() || known == self.work_out(id, reading, function, context));
        known.or_else(|| {
            self.work_out(id, reading, function, context).inspect(|&answer| self.answers.short.set(question, answer))
        })
    }

    fn ask_by(
        &mut self,
        facts: [Option<Fact>; 2],
        id: ExprId,
        reading: Reading,
        function: &Function,
        context: &Context,
    ) -> Option<i64> {
        let [Some((a, kind_of_a)), Some((b, kind_of_b))] = facts else {
            return self.work_out(id, reading, function, context);
        };
        let asked = (reading as u64 + 1) << 48 | u64::from(id.0) << 32 | u64::from(kind_of_a) << 16;
        let question = [asked | u64::from(kind_of_b), a as u64, b as u64];
        let known = self.answers.long.get(question);
        debug_assert!(known.is_none() || known == self.work_out(id, reading, function, context));
        known.or_else(|| {
            self.work_out(id, reading, function, context).inspect(|&answer| self.answers.long.set(question, answer))
        })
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
    fn work_out(&mut self, id: ExprId, reading: Reading, function: &Function, context: &Context) -> Option<i64> {
        if let Dependence::Unknown = self.answers.dependences[usize::from(id.0)] {
            self.answers.examine(id);
        }
        reading.of(self.eval(id, function, context)?)
    }
}
