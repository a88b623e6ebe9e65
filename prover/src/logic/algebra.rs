//! Finds terms that are equal as polynomials over the integers, which is where bit-level solvers are weakest.
//!
//! Slices, extensions and carries are all written with one device, the floor of a polynomial over a power of two. So
//! a wide product meets the sum of its partial products, and a sum in halves meets the whole sum.

use std::collections::BTreeMap;

use indexmap::IndexMap;
use rustc_hash::{FxBuildHasher, FxHashMap};

use super::term::{FALSE, Op, TRUE, Term, Terms, mask};

/// A larger polynomial is not multiplied out.
const MAX_MONOMIALS: usize = 256;

/// How far into a sum its bound is looked for.
const MAX_BOUND_DEPTH: u32 = 4;

/// The coefficient of each sorted product of atoms.
#[derive(Clone, Default, PartialEq, Eq, Hash)]
struct Polynomial(BTreeMap<Vec<usize>, u128>);

/// A natural number that is not looked into.
#[derive(PartialEq, Eq, Hash)]
enum Atom {
    /// The unsigned value of a term.
    Value(Term),
    /// The polynomial divided by two to the power, rounded down. Its coefficients are below the divisor.
    Floor(Polynomial, u32),
}

impl Polynomial {
    fn constant(value: u128) -> Polynomial {
        Polynomial(BTreeMap::from([(Vec::new(), value)]))
    }

    /// Adds a multiple of `other`.
    fn plus(mut self, times: u128, other: &Polynomial) -> Polynomial {
        for (product, coefficient) in &other.0 {
            self.accumulate(product.clone(), coefficient.wrapping_mul(times));
        }
        self
    }

    fn minus(self, times: u128, other: &Polynomial) -> Polynomial {
        self.plus(times.wrapping_neg(), other)
    }

    fn accumulate(&mut self, product: Vec<usize>, coefficient: u128) {
        let sum = self.0.entry(product).or_default();
        *sum = sum.wrapping_add(coefficient);
    }

    fn times(&self, other: &Polynomial) -> Option<Polynomial> {
        if self.0.len() * other.0.len() > MAX_MONOMIALS {
            return None;
        }
        let mut result = Polynomial::default();
        for ((a, first), (b, second)) in self.0.iter().flat_map(|a| other.0.iter().map(move |b| (a, b))) {
            let mut product = [&a[..], b].concat();
            product.sort_unstable();
            result.accumulate(product, first.wrapping_mul(*second));
        }
        Some(result)
    }

    fn modulo(mut self, bits: u32) -> Polynomial {
        self.0.retain(|_, coefficient| {
            *coefficient &= mask(bits);
            *coefficient != 0
        });
        self
    }

    /// Each coefficient over two to the `bits`, rounded down.
    fn over(&self, bits: u32) -> Polynomial {
        Polynomial(self.0.iter().map(|(product, times)| (product.clone(), times >> bits)).collect())
    }

    fn as_constant(&self) -> Option<u128> {
        self.0.keys().all(Vec::is_empty).then(|| self.0.values().sum())
    }
}

#[derive(Default)]
struct Algebra {
    /// Each atom with its largest value, if that is known.
    atoms: IndexMap<Atom, Option<u128>, FxBuildHasher>,
    known: FxHashMap<(Term, u32), Polynomial>,
    /// Whether to extend the operands of a choice, or of a signed sum or product that never overflows, in place of its result.
    extends_operands: bool,
    /// Whether that choice has come up.
    has_met_choice: bool,
}

impl Algebra {
    fn atom(&mut self, atom: Atom, maximum: Option<u128>) -> Polynomial {
        Polynomial(BTreeMap::from([(vec![self.atoms.insert_full(atom, maximum).0], 1)]))
    }

    /// `dividend` over two to the `bits`. A dividend right in its `n` low bits gives one right in `n - bits`.
    fn floor(&mut self, dividend: Polynomial, bits: u32) -> Polynomial {
        let whole = dividend.over(bits);
        whole.plus(1, &self.floor_of_remainder(dividend.modulo(bits), bits))
    }

    /// Gives the many ways to write one floor the same atom.
    fn floor_of_remainder(&mut self, rest: Polynomial, bits: u32) -> Polynomial {
        let maximum = self.maximum(&rest).map(|maximum| maximum >> bits);
        if maximum == Some(0) {
            return Polynomial::default();
        }
        // What cannot carry into the bits above it plays no part.
        let can_drop = |&low: &u32| self.maximum(&rest.clone().modulo(low)).is_some_and(|maximum| maximum >> low == 0);
        if let Some(low) = rest.0.values().map(|times| times.trailing_zeros()).filter(|&low| low > 0).find(can_drop) {
            return self.floor_of_remainder(rest.over(low).modulo(bits - low), bits - low);
        }
        let inner_floor = |(product, &times): (&Vec<usize>, &u128)| match (&product[..], times) {
            (&[atom], 1) => match self.atoms.get_index(atom)?.0 {
                Atom::Floor(inner, more) if bits + more < 128 => Some((product.clone(), inner.clone(), *more)),
                _ => None,
            },
            _ => None,
        };
        let Some((product, inner, more)) = rest.0.iter().find_map(inner_floor) else {
            return self.atom(Atom::Floor(rest, bits), maximum);
        };
        let mut others = rest;
        others.0.remove(&product);
        self.floor_of_remainder(inner.plus(1 << more, &others), bits + more)
    }

    fn maximum(&self, polynomial: &Polynomial) -> Option<u128> {
        polynomial.0.iter().try_fold(0u128, |sum, (product, &times)| {
            sum.checked_add(product.iter().try_fold(times, |size, &atom| size.checked_mul(self.atoms[atom]?))?)
        })
    }

    /// A polynomial that equals the term's unsigned value in its low `bits`.
    fn of(&mut self, terms: &mut Terms, term: Term, bits: u32) -> Polynomial {
        if let Some(known) = self.known.get(&(term, bits)) {
            return known.clone();
        }
        let polynomial = self.expand(terms, term, bits);
        let polynomial = polynomial.unwrap_or_else(|| self.atom(Atom::Value(term), Some(terms.maximum(term))));
        let polynomial = polynomial.modulo(bits);
        self.known.insert((term, bits), polynomial.clone());
        polynomial
    }

    fn extends_operands_of(&mut self, terms: &Terms, term: Term) -> bool {
        let never_overflows = match terms.view(term) {
            (Op::Add, a, b) => terms.signed_bits(a).max(terms.signed_bits(b)) < terms.width(term),
            (Op::Mul, a, b) => terms.signed_bits(a) + terms.signed_bits(b) <= terms.width(term),
            (op, ..) => op == Op::Ite,
        };
        self.has_met_choice |= never_overflows;
        never_overflows && self.extends_operands
    }

    /// By how much two terms differ, if that is constant.
    fn difference(&mut self, terms: &mut Terms, a: Term, b: Term) -> Option<u128> {
        let width = terms.width(a);
        self.of(terms, a, width).minus(1, &self.of(terms, b, width)).modulo(width).as_constant()
    }

    fn expand(&mut self, terms: &mut Terms, term: Term, bits: u32) -> Option<Polynomial> {
        let ((op, a, b), width) = (terms.view(term), terms.width(term));
        let is_exact = bits > width
            && match op {
                Op::Add | Op::Mul => terms.unwrapped_maximum(term, MAX_BOUND_DEPTH).is_some(),
                Op::Extract(low) => terms.unsigned_bits(a) <= low + width && low + bits <= 128,
                _ => false,
            };
        Some(match op {
            Op::Const(value) => Polynomial::constant(value),
            Op::Not => Polynomial::constant(mask(width)).minus(1, &self.of(terms, a, bits)),
            Op::Concat => self.of(terms, b, bits).plus(1 << terms.width(b), &self.of(terms, a, bits)),
            Op::SExt if bits <= width && self.extends_operands_of(terms, a) => {
                let inner = terms.node(a);
                let mut extended = |index: usize| {
                    let operand = terms.sext(inner.args[index], width);
                    self.of(terms, operand, bits)
                };
                match inner.op {
                    Op::Add => extended(0).plus(1, &extended(1)),
                    Op::Mul => extended(0).times(&extended(1))?,
                    _ => {
                        let (change, otherwise) = (extended(1).minus(1, &extended(2)), extended(2));
                        otherwise.plus(1, &change.times(&self.of(terms, inner.args[0], bits))?)
                    }
                }
            }
            Op::SExt => {
                let sign = terms.sign(a);
                self.of(terms, a, bits).plus(mask(width) ^ mask(terms.width(a)), &self.of(terms, sign, bits))
            }
            Op::Ite => {
                let otherwise = self.of(terms, terms.node(term).args[2], bits);
                let change = self.of(terms, b, bits).minus(1, &otherwise);
                otherwise.plus(1, &change.times(&self.of(terms, a, bits))?)
            }
            Op::ULt if terms.width(a) + bits <= 128 => {
                let exact = terms.width(a) + bits;
                let difference = self.of(terms, a, exact).minus(1, &self.of(terms, b, exact));
                Polynomial::default().minus(1, &self.floor(difference, terms.width(a)))
            }
            Op::Add | Op::Sub | Op::Mul | Op::URem | Op::SRem | Op::Extract(_) if bits > width && !is_exact => {
                let unwrapped = self.of(terms, term, width);
                unwrapped.clone().minus(1 << width, &self.floor(unwrapped, width))
            }
            Op::Add => self.of(terms, a, bits).plus(1, &self.of(terms, b, bits)),
            Op::Sub => self.of(terms, a, bits).minus(1, &self.of(terms, b, bits)),
            Op::Mul => self.of(terms, a, bits).times(&self.of(terms, b, bits))?,
            Op::URem | Op::SRem => {
                let quotient = terms.divide(if op == Op::URem { Op::UDiv } else { Op::SDiv }, a, b);
                let multiple = self.of(terms, quotient, bits).times(&self.of(terms, b, bits))?;
                self.of(terms, a, bits).minus(1, &multiple)
            }
            Op::Shl if bits <= width && terms.value(a) != Some(1) => {
                let one = terms.like(a, 1);
                let power = terms.shift(Op::Shl, one, b);
                self.of(terms, a, bits).times(&self.of(terms, power, bits))?
            }
            Op::Extract(low) => {
                let whole = self.of(terms, a, low + bits);
                self.floor(whole, low)
            }
            _ => return None,
        })
    }
}

impl Terms {
    /// The largest value of a sum or a product, if it never wraps.
    fn unwrapped_maximum(&self, term: Term, depth: u32) -> Option<u128> {
        let (op @ (Op::Add | Op::Mul), a, b) = self.view(term) else { return None };
        let inner = |operand| self.unwrapped_maximum(operand, depth.checked_sub(1)?);
        let [a, b] = [a, b].map(|operand| inner(operand).unwrap_or(self.maximum(operand)));
        if op == Op::Add { a.checked_add(b) } else { a.checked_mul(b) }.filter(|&most| most <= mask(self.width(term)))
    }
    /// Makes terms with the same polynomial the same term, and settles equations whose sides differ by a constant.
    pub(super) fn merge_polynomials(&mut self, root: Term) -> Term {
        let (mut algebra, mut first) = (Algebra::default(), FxHashMap::default());
        let mut signed = Algebra { extends_operands: true, ..Algebra::default() };
        self.rewrite(root, |terms, _, term| match (terms.view(term), terms.width(term)) {
            ((Op::Eq, a, b), _) => {
                let difference = algebra.difference(terms, a, b);
                let difference =
                    difference.or_else(|| algebra.has_met_choice.then(|| signed.difference(terms, a, b))?);
                difference.map_or(term, |difference| if difference == 0 { TRUE } else { FALSE })
            }
            (_, 1) => term,
            (_, width) => {
                let polynomial = algebra.of(terms, term, width);
                match polynomial.as_constant() {
                    Some(value) => terms.constant(value, width),
                    None => *first.entry((polynomial, width)).or_insert(term),
                }
            }
        })[&root]
    }
}
