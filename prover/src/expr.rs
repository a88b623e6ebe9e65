//! Expressions on terms. This mirrors [`tinsel_tables::Evaluator`].

use rustc_hash::FxHashMap;
use tinsel_tables::{Bits, Expr, ExprId, ImmKind, Leaf, RuleSet};

use super::case::{Case, Going};
use super::logic::{FALSE, Op, TRUE, Term, Terms};
use super::value::{Symbolic, apply};

/// What an expression gives. The arms of an `if` may differ in width, so there is a term for each width, with the
/// condition under which it applies. Where none applies, the expression has no value.
#[derive(Clone, Default)]
pub struct Value(Vec<(Term, Symbolic)>);

impl From<Symbolic> for Value {
    fn from(only: Symbolic) -> Value {
        Value(vec![(TRUE, only)])
    }
}

impl Value {
    pub fn vector(term: Term) -> Value {
        Symbolic::vector(term).into()
    }

    pub fn number(terms: &mut Terms, number: impl Into<i128>) -> Value {
        Symbolic::literal(terms, Bits::number(number.into())).into()
    }

    pub fn alternatives(&self) -> &[(Term, Symbolic)] {
        &self.0
    }

    pub fn exists(&self, terms: &mut Terms) -> Term {
        terms.any(self.0.iter().map(|each| each.0))
    }

    /// Whether there is a value, and it is not zero.
    pub fn holds(&self, terms: &mut Terms) -> Term {
        self.0.iter().fold(FALSE, |earlier, &(when, value)| {
            let is_true = terms.is_true(value.term);
            let holds = terms.and(when, is_true);
            terms.or(earlier, holds)
        })
    }

    /// The value, sign-extended or cut.
    pub fn signed(&self, terms: &mut Terms, width: u32) -> Term {
        self.resized(terms, width, Terms::sext)
    }

    pub fn unsigned(&self, terms: &mut Terms, width: u32) -> Term {
        self.resized(terms, width, Terms::zext)
    }

    fn resized(&self, terms: &mut Terms, width: u32, extend: fn(&mut Terms, Term, u32) -> Term) -> Term {
        let mut resized = None;
        for &(when, value) in &self.0 {
            let term = extend(terms, value.term, width);
            resized = Some(resized.map_or(term, |otherwise| terms.ite(when, term, otherwise)));
        }
        resized.unwrap_or_else(|| terms.constant(0, width))
    }

    pub fn only_if(mut self, terms: &mut Terms, condition: Term) -> Value {
        self.0.iter_mut().for_each(|each| each.0 = terms.and(each.0, condition));
        self.0.retain(|each| each.0 != FALSE);
        self
    }

    /// Adds an alternative that applies where none of the others does.
    pub fn add(&mut self, terms: &mut Terms, when: Term, value: Symbolic) {
        match self.0.iter_mut().find(|each| each.1.width(terms) == value.width(terms)) {
            _ if when == FALSE => {}
            Some(same) => *same = (terms.or(same.0, when), choose(terms, when, value, same.1)),
            None => self.0.push((when, value)),
        }
    }

    fn select(terms: &mut Terms, condition: Term, then: Value, otherwise: Value) -> Value {
        if let (&[(first, a)], &[(second, b)]) = (&then.0[..], &otherwise.0[..])
            && a.width(terms) == b.width(terms)
        {
            return Value(vec![(terms.ite(condition, first, second), choose(terms, condition, a, b))]);
        }
        let opposite = terms.not(condition);
        let mut both = otherwise.only_if(terms, opposite);
        then.only_if(terms, condition).0.into_iter().for_each(|(when, value)| both.add(terms, when, value));
        both
    }

    fn map(self, terms: &mut Terms, mut function: impl FnMut(&mut Terms, Term) -> Symbolic) -> Value {
        let mut mapped = Value::default();
        for (when, value) in self.0 {
            let value = function(terms, value.term);
            mapped.add(terms, when, value);
        }
        mapped
    }
}

/// Chooses between two values of one width.
fn choose(terms: &mut Terms, condition: Term, a: Symbolic, b: Symbolic) -> Symbolic {
    if !a.is_plain {
        return Symbolic::vector(terms.ite(condition, a.term, b.term));
    }
    let bits = terms.signed_bits(a.term).max(terms.signed_bits(b.term));
    let [a, b] = [a, b].map(|arm| terms.zext(arm.term, bits));
    let chosen = terms.ite(condition, a, b);
    Symbolic::signed(terms, chosen)
}

/// Supplies what an expression cannot compute.
pub trait Inputs {
    fn leaf(&mut self, case: &mut Case, leaf: Leaf) -> Going<Value>;

    /// The contents of memory, which are read only `when` a condition holds.
    fn load(&mut self, _case: &mut Case, _address: Term, _bytes: u32, _when: Term) -> Value {
        Value::default()
    }
}

impl<F: FnMut(&mut Case, Leaf) -> Going<Value>> Inputs for F {
    fn leaf(&mut self, case: &mut Case, leaf: Leaf) -> Going<Value> {
        self(case, leaf)
    }
}

/// The values that `let` has bound.
#[derive(Default)]
pub struct Locals(FxHashMap<u8, Value>);

impl Locals {
    pub fn set(&mut self, local: u8, value: Value) -> Value {
        self.0.insert(local, value).unwrap_or_default()
    }

    pub fn eval(&mut self, case: &mut Case, id: ExprId, inputs: &mut dyn Inputs, when: Term) -> Going<Value> {
        Ok(match case.rules.expr(id) {
            Expr::Literal { value, width } => {
                Symbolic::literal(&mut case.terms, Bits::new(value as u128, width.into())).into()
            }
            Expr::Leaf(leaf) => inputs.leaf(case, leaf)?,
            Expr::Local(local) => self.0.get(&local).cloned().unwrap_or_default(),
            Expr::Let { local, value, body } => {
                let value = self.eval(case, value, inputs, when)?;
                let exists = value.exists(&mut case.terms);
                let outer = self.set(local, value);
                let result = self.eval(case, body, inputs, when)?;
                self.set(local, outer);
                result.only_if(&mut case.terms, exists)
            }
            Expr::If { condition, then, otherwise } => {
                let condition = self.eval(case, condition, inputs, when)?;
                let (exists, holds) = (condition.exists(&mut case.terms), condition.holds(&mut case.terms));
                let chosen = match holds {
                    TRUE => self.eval(case, then, inputs, when)?,
                    FALSE => self.eval(case, otherwise, inputs, when)?,
                    _ => {
                        let paths = [case.terms.and(when, holds), case.terms.and_not(when, holds)];
                        let then = self.eval(case, then, inputs, paths[0])?;
                        let otherwise = self.eval(case, otherwise, inputs, paths[1])?;
                        Value::select(&mut case.terms, holds, then, otherwise)
                    }
                };
                chosen.only_if(&mut case.terms, exists)
            }
            Expr::InRange { value, low, high } => self
                .eval(case, value, inputs, when)?
                .map(&mut case.terms, |terms, value| Symbolic::vector(in_range(terms, value, low.into(), high.into()))),
            Expr::Slice { value, low, width } => {
                self.eval(case, value, inputs, when)?.map(&mut case.terms, |terms, value| {
                    let shifted = terms.shift_by(Op::LShr, value, low.into());
                    Symbolic::vector(terms.zext(shifted, width.into()))
                })
            }
            Expr::Lookup { index, values } => {
                let index = self.eval(case, index, inputs, when)?;
                look_up(&mut case.terms, &index, values)
            }
            Expr::Load { address, bytes } => {
                let (address, bytes) = (self.eval(case, address, inputs, when)?, self.eval(case, bytes, inputs, when)?);
                let count = bytes.unsigned(&mut case.terms, 128);
                let (Some(&(_, first)), count @ 1..=16) = (address.0.first(), case.pin(count)?) else {
                    return Ok(Value::default());
                };
                let width = case.terms.width(first.term);
                let exists = [&address, &bytes].map(|each| each.exists(&mut case.terms));
                let (exists, address) = (case.terms.all(exists), address.unsigned(&mut case.terms, width));
                inputs.load(case, address, count, when).only_if(&mut case.terms, exists)
            }
            Expr::Apply(function, args) => {
                let mut combinations = vec![(TRUE, Vec::new())];
                for &arg in &args[..function.arity()] {
                    let value = self.eval(case, arg, inputs, when)?;
                    let pairs = combinations.iter().flat_map(|before| value.0.iter().map(move |next| (before, next)));
                    combinations = pairs
                        .map(|(before, next)| (case.terms.and(before.0, next.0), [&before.1[..], &[next.1]].concat()))
                        .collect();
                }
                let mut result = Value::default();
                for (when, operands) in combinations.into_iter().filter(|each| each.0 != FALSE) {
                    let operands = [0, 1, 2].map(|index| *operands.get(index).unwrap_or(&operands[0]));
                    if let Some(value) = apply(case, function, operands)? {
                        result.add(&mut case.terms, when, value);
                    }
                }
                result
            }
        })
    }
}

pub fn eval(case: &mut Case, id: ExprId, inputs: &mut dyn Inputs) -> Going<Value> {
    Locals::default().eval(case, id, inputs, TRUE)
}

pub fn holds(case: &mut Case, id: ExprId, inputs: &mut dyn Inputs) -> Going<Term> {
    Ok(eval(case, id, inputs)?.holds(&mut case.terms))
}

/// Whether a signed value is at least `low` and below `high`.
pub fn in_range(terms: &mut Terms, value: Term, low: i128, high: i128) -> Term {
    let value = terms.sext(value, 128);
    let [too_low, below_high] = [low, high].map(|bound| {
        let bound = terms.like(value, bound as u128);
        terms.slt(value, bound)
    });
    terms.and_not(below_high, too_low)
}

pub fn look_up(terms: &mut Terms, index: &Value, values: &[i32]) -> Value {
    let (exists, index) = (index.exists(terms), index.unsigned(terms, 128));
    let count = terms.like(index, values.len() as u128);
    let is_inside = terms.ult(index, count);
    let mut found = Symbolic::literal(terms, Bits::number(0));
    for (position, &value) in values.iter().enumerate() {
        let (is_here, value) =
            (terms.is(index, position as u128), Symbolic::literal(terms, Bits::number(value.into())));
        found = choose(terms, is_here, value, found);
    }
    Value::from(found).only_if(terms, exists).only_if(terms, is_inside)
}

/// Whether an instruction can hold `value`, which has the kind's width.
pub fn fits(case: &mut Case, kind: &ImmKind, value: Term) -> Going<Term> {
    let terms = &mut case.terms;
    let step = terms.like(value, u128::from(kind.step) - 1);
    let remainder = terms.and(value, step);
    let mut tests = vec![in_range(terms, value, kind.min.into(), i128::from(kind.max) + 1), terms.is(remainder, 0)];
    if let Some(test) = kind.test {
        let mut locals = Locals::default();
        locals.set(0, Value::vector(value));
        tests.push(locals.eval(case, test, &mut |_: &mut Case, _| Ok(Value::default()), TRUE)?.holds(&mut case.terms));
    }
    Ok(case.terms.all(tests))
}

/// The inputs of an expression.
pub fn leaves(rules: &RuleSet, root: ExprId) -> Vec<Leaf> {
    let (mut reached, mut leaves) =
        (indexmap::IndexSet::<ExprId, rustc_hash::FxBuildHasher>::from_iter([root]), Vec::new());
    let mut next = 0;
    while let Some(&id) = reached.get_index(next) {
        match rules.expr(id) {
            Expr::Leaf(leaf) => leaves.push(leaf),
            node => reached.extend(node.children()),
        }
        next += 1;
    }
    leaves
}
