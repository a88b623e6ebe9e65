//! What is guessed to hold whenever a loop's header starts. Each guess is proved on every way there, and only then relied
//! on, so a wrong one can only make a check fail.

use tinsel_ir::IntPred;
use tinsel_ir::edges::two_way_branch;
use tinsel_ir::mir::{Block, Entity, Flags, Function, Value};
use tinsel_ir::op::{self, view};

use super::check::Check;
use super::failure::{Cause, Going};
use super::path::{Cell, Path, Side};
use crate::logic::{TRUE, Term};

/// The pass for which guesses are made.
pub const PASS: &str = "shape-counters";

#[derive(Clone, Copy)]
pub enum Claim {
    /// A counter of the old code passes the test that its next value will face.
    Passes { counter: Value, predicate: IntPred, bound: Value },
    /// A counter of the new code is its low word, extended.
    IsExtended { counter: Value, is_signed: bool },
}

/// For the counters that the new code tests for equality where the old code did not, and for those that it has added.
pub fn guess(old: &Function, new: &Function) -> Vec<(Block, Claim)> {
    let passes = |latch: Block| {
        let (branch, jump) = two_way_branch(old, latch)?;
        let (own, theirs) =
            (old.def_as(branch.c, view::G_ICMP)?, new.def_as(two_way_branch(new, latch)?.0.c, view::G_ICMP)?);
        let is_equality = |predicate| matches!(predicate, IntPred::Eq | IntPred::Ne);
        let of_side = |(next, predicate, bound): (Value, IntPred, Value)| {
            let counter = old.def_as(next, view::G_ADD)?.a;
            let header = old
                .block_of(old.def_with(counter, op::G_PHI)?)
                .filter(|it| [branch.target, jump.target].contains(it))?;
            let predicate = if header == branch.target { predicate } else { predicate.inverted() };
            Some((header, Claim::Passes { counter, predicate, bound }))
        };
        let sides = [(own.a, own.p, own.b), (own.b, own.p.swapped(), own.a)];
        sides.into_iter().find_map(of_side).filter(|_| !is_equality(own.p) && is_equality(theirs.p))
    };
    let is_extended = |header: Block, counter: Value| {
        let mut inputs = new.phi_inputs(new.def(counter)?).filter_map(|input| new.def_as(input.0, view::G_ADD));
        let step = inputs.find(|sum| sum.a == counter).filter(|_| counter.index() >= old.value_count())?;
        Some((header, Claim::IsExtended { counter, is_signed: new[step.inst].flags.contains(Flags::NSW) }))
    };
    let phis = new.blocks().flat_map(|block| new.phis(block).map(move |phi| (block, new.result(phi))));
    old.blocks().filter_map(passes).chain(phis.filter_map(|(block, phi)| is_extended(block, phi))).collect()
}

impl Check<'_> {
    /// Proves a block's claims at the end of a path.
    pub fn prove_claims(&mut self, path: &Path, block: Block) -> Going<()> {
        for claim in self.claims.get(&block).cloned().unwrap_or_default() {
            let is_proved = match claim {
                Claim::Passes { counter, predicate, bound } => {
                    let Cell { bits, poison } = self.passes(path, counter, predicate, bound)?;
                    self.is_recent(path.past.facts, bits) || self.are_equal(path.past.facts, bits, TRUE, poison)
                }
                Claim::IsExtended { counter, is_signed } => {
                    let own = self.operand(path, Side::New, counter.into())?;
                    let extended = self.low_word_extended(own.bits, is_signed);
                    self.are_equal(path.past.facts, extended, own.bits, own.poison)
                }
            };
            is_proved.then_some(()).ok_or(Cause::Lost)?;
        }
        Ok(())
    }

    /// Relies on them at the start of one.
    pub fn assume_claims(&mut self, path: &mut Path, block: Block) -> Going<()> {
        for claim in self.claims.get(&block).cloned().unwrap_or_default() {
            match claim {
                Claim::Passes { counter, predicate, bound } => {
                    let Cell { bits, poison } = self.passes(path, counter, predicate, bound)?;
                    let holds = self.either(bits, poison);
                    self.assume(&mut path.past.facts, holds);
                }
                Claim::IsExtended { counter, is_signed } => {
                    let own = self.operand(path, Side::New, counter.into())?;
                    let bits = self.low_word_extended(own.bits, is_signed);
                    self.set_local(Side::New, counter.into(), Cell { bits, ..own });
                }
            }
        }
        Ok(())
    }

    fn low_word_extended(&mut self, whole: Term, is_signed: bool) -> Term {
        let (width, low) = (self.terms.width(whole), self.terms.zext(whole, 32));
        if is_signed { self.terms.sext(low, width) } else { self.terms.zext(low, width) }
    }

    fn passes(&mut self, path: &Path, counter: Value, predicate: IntPred, bound: Value) -> Going<Cell> {
        let a = self.operand(path, Side::Old, counter.into())?;
        let b = match self.old.function.constant(bound) {
            Some(number) => self.terms.like(a.bits, number as u128).into(),
            None => self.operand(path, Side::Old, bound.into())?,
        };
        let [low, high] = if matches!(predicate.as_unsigned(), IntPred::Ult | IntPred::Uge) { [a, b] } else { [b, a] };
        let is_below = if predicate.is_signed() {
            self.terms.slt(low.bits, high.bits)
        } else {
            self.terms.ult(low.bits, high.bits)
        };
        let bits = if matches!(predicate.as_unsigned(), IntPred::Ult | IntPred::Ugt) {
            is_below
        } else {
            self.terms.not(is_below)
        };
        Ok(Cell { bits, poison: self.either(a.poison, b.poison) })
    }
}
