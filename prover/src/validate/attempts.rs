//! Which versions are compared, and how hard each comparison tries. None of this bears on what is true.

use tinsel_ir::mir::{Entity, Function, Inst};
use tinsel_ir::op;
use tinsel_ir::verify::Phase;

use super::Version;

/// What is kept of the values that meet at a join. The richer kinds take longer.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Invariants {
    /// Which are equal, in whole or in part. What a loop changes is guessed beforehand.
    Equalities,
    /// Also the bits that are known, and the equalities that take a proof.
    Bits,
    /// Also which grow by a constant with each trip round a loop.
    Counters,
}

/// One way to compare two versions.
#[derive(Clone, Copy)]
pub struct Attempt {
    pub invariants: Invariants,
    /// See [`Terms::keeps_whole`](crate::logic::Terms::keeps_whole).
    pub keeps_whole: bool,
}

impl Attempt {
    pub const PLAIN: Attempt = Attempt { invariants: Invariants::Equalities, keeps_whole: false };
}

/// The likeliest first.
pub fn attempts(old: Version, new: Version) -> Vec<Attempt> {
    use Invariants::{Bits, Counters, Equalities};
    let is_stepping = |phi| {
        let (function, own) = (new.function, new.function.result(phi).into());
        let steps =
            |def| matches!(function.opcode(def), op::G_ADD | op::G_PTR_ADD) && function.inputs(def).contains(&own);
        function.phi_inputs(phi).filter_map(|input| function.def(input.0)).any(steps)
    };
    let order: &[_] = match (old.phase, new.phase) {
        _ if new.pass == super::claims::PASS => &[(Equalities, false), (Bits, false)],
        (Phase::Generic, Phase::Legal) => &[(Equalities, false), (Bits, true)],
        (Phase::Legal, Phase::Selected) => &[(Equalities, true), (Bits, false)],
        _ if old.phase >= Phase::Selected => &[(Equalities, false), (Bits, false)],
        _ if added_phis(old.function, new.function).any(is_stepping) => {
            &[(Counters, false), (Bits, false), (Bits, true)]
        }
        _ if added_phis(old.function, new.function).next().is_some() => {
            &[(Bits, false), (Bits, true), (Counters, false)]
        }
        _ => &[(Equalities, false), (Bits, true), (Counters, false)],
    };
    order.iter().map(|&(invariants, keeps_whole)| Attempt { invariants, keeps_whole }).collect()
}

fn added_phis<'a>(old: &'a Function, new: &'a Function) -> impl Iterator<Item = Inst> + 'a {
    new.blocks().flat_map(|block| new.phis(block)).filter(|&phi| new.result(phi).index() >= old.value_count())
}

/// The indices of the versions to compare first, the last one first. The passes between two are checked together.
pub fn milestones(versions: &[Version]) -> Vec<usize> {
    let is_hard = |old: Version, new: Version| {
        old.phase < Phase::Selected
            && (old.phase != new.phase || added_phis(old.function, new.function).next().is_some())
    };
    let is_milestone = |&index: &usize| {
        let (before, own, Some(&next)) = (versions[index - 1], versions[index], versions.get(index + 1)) else {
            return true;
        };
        own.phase != next.phase && next.phase != Phase::Final || is_hard(before, own) || is_hard(own, next)
    };
    (1..versions.len()).rev().filter(is_milestone).collect()
}
