//! What registers and spill slots are known to hold at one instruction.

use tinsel_ir::debug::Held;
use tinsel_ir::mir::Block;

use super::transfers::Place;

/// More than this are not kept, so that time stays linear.
pub(super) const MAX_FACTS: usize = 256;

#[derive(Clone, Copy)]
pub(super) struct Fact {
    pub place: Place,
    pub held: Held,
    /// The place holds so much more than that.
    pub excess: i32,
    /// The first instruction at which it has been true, for the last walk.
    pub since: u32,
}

impl Fact {
    pub fn new(place: Place, held: Held) -> Fact {
        Fact { place, held, excess: 0, since: 0 }
    }

    pub fn key(&self) -> (Held, Place, i32) {
        (self.held, self.place, self.excess)
    }
}

#[derive(Clone, Default)]
pub(super) struct State {
    pub facts: Vec<Fact>,
    /// The block of the selected code that is running, unless that is not known.
    pub within: Option<Block>,
}

impl State {
    /// Keeps what another state knows too, and says whether anything is lost. The facts of both are sorted.
    pub fn meet(&mut self, other: &State) -> bool {
        let (before, mut rest) = ((self.facts.len(), self.within), other.facts.iter().map(Fact::key).peekable());
        self.facts.retain(|fact| {
            while rest.next_if(|&key| key < fact.key()).is_some() {}
            rest.peek() == Some(&fact.key())
        });
        self.within = self.within.filter(|_| self.within == other.within);
        before != (self.facts.len(), self.within)
    }

    pub fn add(&mut self, facts: impl IntoIterator<Item = Fact>, since: usize) {
        let room = MAX_FACTS.saturating_sub(self.facts.len());
        self.facts.extend(facts.into_iter().take(room).map(|fact| Fact { since: since as u32, ..fact }));
    }
}
