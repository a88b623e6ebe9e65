//! The part of some terms that lies above what they share. What holds with anything in place of the rest holds of them.

use std::collections::BinaryHeap;
use std::hash::Hash;

use rustc_hash::{FxBuildHasher, FxHashMap, FxHashSet};
use xxhash_rust::xxh3::Xxh3Default;

use super::diagram::{Bit, Diagrams, Level, ONE, ZERO};
use super::eval::Model;
use super::guess::interesting;
use super::term::{FALSE, Facts, Node, Op, Term, Terms, mask};

const USUAL_NODES: usize = 28;
const MAX_NODES: usize = 1200;
const SAMPLES: usize = 24;
/// How far below its root an assumption is looked into.
const ASSUMPTION_DEPTH: u32 = 200;
/// Bits this far apart are neighbours in the order of variables, so that a value meets its halves.
const WORD: i32 = 32;

#[derive(Clone, Copy, Hash)]
enum Step {
    Free(Facts),
    Apply(Op, [usize; 3]),
}

/// Two terms that are claimed to be equal, and truth values that are assumed.
pub(super) struct Cone {
    /// Operands first, each with its width.
    steps: Vec<(Step, u32)>,
    terms: Vec<Term>,
    roots: Vec<usize>,
}

/// How far a cone goes down.
#[derive(Clone, Copy)]
pub(super) enum Reach {
    /// Through the operations on truth values only.
    Logic,
    /// Into so many of the terms that its roots share, the newest first.
    Shared(usize),
}

/// What a diagram says of a claim.
pub(super) enum Finding {
    Holds,
    /// It fails for these values of the free terms.
    Fails(Model),
    TooLarge,
}

impl Cone {
    pub fn new(terms: &Terms, roots: &[Term], mut extent: Reach) -> Cone {
        // Each term that is reached, with the one root that it serves, and how much deeper that is followed.
        let mut reached = FxHashMap::<Term, (Option<usize>, u32)>::with_capacity_and_hasher(USUAL_NODES, FxBuildHasher);
        let (mut pending, mut opened) =
            (BinaryHeap::with_capacity(USUAL_NODES), FxHashSet::with_capacity_and_hasher(USUAL_NODES, FxBuildHasher));
        let reach =
            |reached: &mut FxHashMap<_, _>, pending: &mut BinaryHeap<_>, term, (root, depth): (Option<usize>, u32)| {
                let known: &mut (_, u32) = reached.entry(term).or_insert_with(|| {
                    pending.push(term);
                    (root, depth)
                });
                *known = (root.filter(|_| known.0 == root), known.1.max(depth));
            };
        // The assumptions count as one root, since what only they share says nothing about the claim.
        for (index, &root) in roots.iter().enumerate() {
            reach(
                &mut reached,
                &mut pending,
                root,
                (Some(index.min(2)), if index < 2 { u32::MAX } else { ASSUMPTION_DEPTH }),
            );
        }
        while let Some(term) = pending.pop() {
            let (node, (root, depth)) = (terms.node(term), reached[&term]);
            let is_open = match node.op {
                Op::Const(_) => true,
                Op::Var(_) => false,
                _ if depth == 0 || opened.len() >= MAX_NODES => false,
                _ => match &mut extent {
                    Reach::Logic => {
                        node.width == 1 && matches!(node.op, Op::Not | Op::And | Op::Or | Op::Xor | Op::Ite)
                    }
                    Reach::Shared(_) if root.is_some() => true,
                    Reach::Shared(count) => count.checked_sub(1).map(|left| *count = left).is_some(),
                },
            };
            if is_open {
                opened.insert(term);
                // Below its first arithmetic, an assumption's own part is soon cut off.
                let depth = if node.width > 1 && depth <= ASSUMPTION_DEPTH { depth.min(6) } else { depth };
                node.operands()
                    .iter()
                    .for_each(|&arg| reach(&mut reached, &mut pending, arg, (root, depth.saturating_sub(1))));
            }
        }
        let mut cone = Cone {
            steps: Vec::with_capacity(reached.len()),
            terms: Vec::with_capacity(reached.len()),
            roots: Vec::new(),
        };
        let mut places = FxHashMap::with_capacity_and_hasher(reached.len(), FxBuildHasher);
        for &root in roots {
            let place = cone.add(terms, root, &opened, &mut places);
            cone.roots.push(place);
        }
        cone
    }

    fn add(
        &mut self,
        terms: &Terms,
        term: Term,
        opened: &FxHashSet<Term>,
        places: &mut FxHashMap<Term, usize>,
    ) -> usize {
        if let Some(&place) = places.get(&term) {
            return place;
        }
        let (node, mut operands) = (terms.node(term), [0; 3]);
        let step = if opened.contains(&term) {
            for (place, &operand) in operands.iter_mut().zip(node.operands()) {
                *place = self.add(terms, operand, opened, places);
            }
            Step::Apply(node.op, operands)
        } else {
            Step::Free(terms.facts(term))
        };
        self.steps.push((step, node.width));
        self.terms.push(term);
        places.insert(term, self.steps.len() - 1);
        self.steps.len() - 1
    }

    pub fn terms(&self) -> &[Term] {
        &self.terms
    }

    pub fn fingerprint(&self) -> u128 {
        let mut hasher = Xxh3Default::new();
        (&self.steps, &self.roots).hash(&mut hasher);
        hasher.digest128()
    }

    pub fn has_arithmetic(&self) -> bool {
        self.steps.iter().any(|step| matches!(step.0, Step::Apply(Op::Mul | Op::Add | Op::Sub, _)))
    }

    pub fn multiplies(&self) -> bool {
        self.steps.iter().any(|step| matches!(step.0, Step::Apply(Op::Mul, _)))
    }

    /// The same roots in terms of their own, with variables for what is free.
    pub fn detached(&self) -> (Terms, Vec<Term>) {
        let (mut terms, mut built) = (Terms::new(), Vec::<Term>::new());
        for &(step, width) in &self.steps {
            built.push(match step {
                Step::Free(facts) => {
                    let variable = terms.fresh(width);
                    terms.constrained(variable, facts)
                }
                Step::Apply(op, operands) => {
                    let args =
                        std::array::from_fn(|index| if index < op.arity() { built[operands[index]] } else { FALSE });
                    terms.build(Node { op, width, args })
                }
            });
        }
        (terms, self.roots.iter().map(|&root| built[root]).collect())
    }

    /// For each step, where its lowest bit lies in the first arithmetic that uses it, or `None` if it is a shift's amount.
    fn offsets(&self) -> Vec<Option<i32>> {
        let mut offsets = vec![None::<Option<i32>>; self.steps.len()];
        for (index, &(step, _)) in self.steps.iter().enumerate().rev() {
            let (Step::Apply(op, operands), own) = (step, offsets[index].unwrap_or(Some(0))) else { continue };
            for (position, &operand) in operands[..op.arity()].iter().enumerate() {
                let offset = match (op, position) {
                    (Op::Shl | Op::LShr | Op::AShr, 1) => None,
                    (Op::Concat, 0) => own.map(|own| own + self.steps[operands[1]].1 as i32),
                    (Op::Extract(low), _) if self.steps[index].1 > 1 => own.map(|own| own - low as i32),
                    (Op::Eq | Op::ULt | Op::SLt | Op::Extract(_), _) => own.map(|_| 0),
                    _ => own,
                };
                offsets[operand] = if offset.is_none() { Some(None) } else { offsets[operand].or(Some(offset)) };
            }
        }
        offsets.into_iter().map(|offset| offset.unwrap_or(Some(0))).collect()
    }

    /// Whether one of a few values of the free terms shows the claim to be false.
    pub fn fails_on_samples(&self, terms: &Terms) -> bool {
        let (mut random, mut values) = (fastrand::Rng::with_seed(0), vec![0; self.steps.len()]);
        (0..SAMPLES).any(|_| {
            for (index, &(step, width)) in self.steps.iter().enumerate() {
                values[index] = match step {
                    Step::Free(facts) => {
                        let unused = 128 - width + facts.sign_bits - 1;
                        let signed = (interesting(&mut random, width) << unused) as i128 >> unused;
                        (signed as u128 & !facts.zeros | facts.ones) & mask(width)
                    }
                    Step::Apply(_, [a, b, c]) => {
                        terms.apply(terms.node(self.terms[index]), [values[a], values[b], values[c]])
                    }
                };
            }
            values[self.roots[0]] != values[self.roots[1]] && self.roots[2..].iter().all(|&root| values[root] == 1)
        })
    }

    /// Operations that have no small diagram count as free.
    pub fn decide(&self, terms: &Terms, diagrams: &mut Diagrams, steps: usize) -> Finding {
        let offsets = self.offsets();
        diagrams.restart(steps);
        let (mut values, mut variables) = (Vec::<Vec<Bit>>::new(), Vec::<(Level, Term, u32)>::new());
        for (index, &(step, width)) in self.steps.iter().enumerate() {
            let term = self.terms[index];
            if let Step::Apply(op, operands) = step
                && Diagrams::knows(terms, terms.node(term))
            {
                let operands = operands.map(|operand| values.get(operand).map_or(&[][..], Vec::as_slice));
                values.push(diagrams.apply(op, width as usize, operands));
                continue;
            }
            let facts = terms.facts(term);
            let mut bit = |position: u32| {
                let own = position.min(width - facts.sign_bits);
                // High bits are tested first, so that a carry is shared by all the bits above it.
                let rank =
                    offsets[index].filter(|_| width > 1).map_or(0, |at| WORD - (at + own as i32).rem_euclid(WORD));
                let level = (rank as Level) << 24 | (index as Level) << 8 | own;
                variables.push((level, term, position));
                match [facts.zeros, facts.ones].map(|known| known >> position & 1) {
                    [1, _] => ZERO,
                    [_, 1] => ONE,
                    _ => diagrams.variable(level),
                }
            };
            values.push((0..width).map(&mut bit).collect());
        }
        let assumed = self.roots[2..].iter().fold(ONE, |all, &root| diagrams.ite(all, values[root][0], ZERO));
        let failing = values[self.roots[0]].iter().zip(&values[self.roots[1]]).find_map(|(&a, &b)| {
            let differ = diagrams.xor(a, b);
            Some(diagrams.ite(assumed, differ, ZERO)).filter(|&fails| fails != ZERO)
        });
        match failing {
            _ if diagrams.is_exhausted() => Finding::TooLarge,
            None => Finding::Holds,
            Some(failing) => {
                let (set, mut model) = (diagrams.witness(failing), Model::default());
                for (level, term, position) in variables {
                    *model.entry(term).or_default() |= u128::from(set.contains(&level)) << position;
                }
                Finding::Fails(model)
            }
        }
    }
}
