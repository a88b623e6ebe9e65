//! The ways from one selected block to the next of which anything is left, and what phis take on them.

use rustc_hash::FxHashMap;
use smallvec::SmallVec;
use tinsel_ir::analysis::Cfg;
use tinsel_ir::debug::{Held, Values};
use tinsel_ir::mir::{Block, EntityVec, sign_extend};

use super::facts::{Fact, MAX_FACTS};

/// How many blocks a route may have.
const MAX_LENGTH: usize = 8;
/// How many may start at one block.
const MAX_ROUTES: usize = 1024;

/// What has become of a selected block's instructions.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Fate {
    Vanished,
    /// Others stand for them.
    Merged,
    Present,
}

/// The blocks that are entered, in order.
pub(super) type Route = SmallVec<[Block; 4]>;

pub(super) struct Routes<'a> {
    pub values: &'a Values,
    pub cfg: &'a Cfg,
    pub fates: EntityVec<Block, Fate>,
    /// Of those that a variable needs.
    pub has_phis: EntityVec<Block, bool>,
    pub word_bits: u32,
    /// By their starts, and then in the order of their ends.
    pub known: FxHashMap<Block, Vec<Route>>,
}

impl Routes<'_> {
    pub fn find(&mut self, from: Block) {
        if !self.known.contains_key(&from) {
            self.known.insert(from, self.search(from).unwrap_or_default());
        }
    }

    fn search(&self, from: Block) -> Option<Vec<Route>> {
        let (mut found, mut pending, mut tried) = (Vec::new(), vec![Route::new()], 0);
        while let Some(start) = pending.pop() {
            for &next in self.cfg.successors(*start.last().unwrap_or(&from)) {
                tried += 1;
                if start.len() == MAX_LENGTH || tried > MAX_ROUTES {
                    return None;
                }
                let route = start.iter().copied().chain([next]).collect();
                match self.fates[next] {
                    Fate::Present => found.push(route),
                    Fate::Vanished => pending.push(route),
                    // The block that runs is not known after such code.
                    Fate::Merged => {}
                }
            }
        }
        found.sort_by_key(|route| route.last().copied());
        Some(found)
    }

    pub fn between(&self, from: Block, to: Block) -> &[Route] {
        let all = &self.known[&from];
        &all[all.partition_point(|route| route.last() < Some(&to))
            ..all.partition_point(|route| route.last() <= Some(&to))]
    }

    /// Where the phis on the way are, whichever of some routes is taken.
    pub fn phis(&self, facts: &[Fact], from: Block, routes: &[Route]) -> Vec<Fact> {
        let common = |mut all: Vec<Fact>, own: Vec<Fact>| {
            all.retain(|fact| own.iter().any(|own| own.key() == fact.key()));
            all
        };
        routes.iter().map(|route| self.follow(facts, from, route)).reduce(common).unwrap_or_default()
    }

    fn follow(&self, facts: &[Fact], mut from: Block, route: &Route) -> Vec<Fact> {
        let (mut new, phis) = (Vec::<Fact>::new(), &self.values.phis[..]);
        for (passed, &block) in route.iter().enumerate() {
            let edge = |phi: &(Block, Block, _, _)| (phi.0, phi.1).cmp(&(block, from));
            let (own, earlier) = (&phis[phis.partition_point(|phi| edge(phi).is_lt())..], new.len());
            for &(.., phi, input) in own.iter().take_while(|phi| edge(phi).is_eq()).take(MAX_FACTS) {
                let (bits, held) = (self.values.needed_bits(phi), Held::Value(phi));
                let is_input = |fact: &&Fact| match (fact.held, input) {
                    (Held::Number(own), Held::Number(input)) => {
                        bits <= self.word_bits && sign_extend(own, bits) == sign_extend(input, bits)
                    }
                    (own, input) => own == input,
                };
                let source = if self.is_phi_of(input, |block| route[..passed].contains(&block)) {
                    &new[..earlier]
                } else {
                    facts
                };
                let found =
                    SmallVec::<[Fact; 4]>::from_iter(source.iter().filter(is_input).map(|&fact| Fact { held, ..fact }));
                new.extend(found);
            }
            from = block;
        }
        new
    }

    /// The blocks that may have been entered since the last present one, if they are few.
    pub fn before(&self, to: Block) -> Option<Route> {
        let (mut found, mut next) = (Route::from_slice(&[to]), 0);
        while let Some(&block) = found.get(next) {
            for &from in self.cfg.predecessors(block).iter().filter(|&&from| self.fates[from] != Fate::Present) {
                if !found.contains(&from) {
                    found.push(from);
                }
            }
            next += 1;
            if found.len() > MAX_LENGTH * MAX_LENGTH {
                return None;
            }
        }
        Some(found)
    }

    pub fn is_phi_of(&self, held: Held, is_block: impl FnOnce(Block) -> bool) -> bool {
        matches!(held, Held::Value(value) if self.values.phi_block(value).is_some_and(is_block))
    }
}
