//! Binary decision diagrams, which settle small questions about sums, comparisons and shifts in microseconds.

use super::term::{Node, Op, Terms};

const MAX_FACTOR_BITS: u32 = 16;

/// A function of the variables.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(super) struct Bit(u32);

pub(super) const ZERO: Bit = Bit(0);
pub(super) const ONE: Bit = Bit(1);

/// A variable's place in the order in which all diagrams test them.
pub(super) type Level = u32;

/// Keep one and restart it, so that its tables are reused.
#[derive(Default)]
pub(super) struct Diagrams {
    /// A variable, and the function where it is clear and where it is set.
    nodes: Vec<(Level, Bit, Bit)>,
    /// The nodes by their hashes, with [`ZERO`] in the free places.
    places: Vec<Bit>,
    /// The latest choice with each hash.
    choices: Vec<([Bit; 3], Bit)>,
    pub steps_taken: usize,
    step_limit: usize,
}

/// Most questions need no more places than this.
const FIRST_PLACES: usize = 1 << 10;

fn place(key: [u32; 3], places: usize) -> usize {
    let mixed = key.into_iter().fold(0u64, |hash, word| (hash ^ u64::from(word)).wrapping_mul(0x9e37_79b9_7f4a_7c15));
    (mixed >> 32) as usize & (places - 1)
}

fn number(value: u128, width: usize) -> Vec<Bit> {
    (0..width).map(|index| Bit((value >> index & 1) as u32)).collect()
}

impl Diagrams {
    pub fn restart(&mut self, steps: usize) {
        self.nodes.clear();
        self.nodes.extend([ZERO, ONE].map(|leaf| (Level::MAX, leaf, leaf)));
        self.step_limit = self.steps_taken + steps;
        self.resize(FIRST_PLACES);
    }

    fn resize(&mut self, places: usize) {
        self.places.clear();
        self.places.resize(places, ZERO);
        self.choices.clear();
        self.choices.resize(places / 2, ([ZERO; 3], ZERO));
        for index in 2..self.nodes.len() {
            let place = self.place_of(self.nodes[index]);
            self.places[place] = Bit(index as u32);
        }
    }

    /// If so, every result is meaningless.
    pub fn is_exhausted(&self) -> bool {
        self.steps_taken == self.step_limit
    }

    fn place_of(&self, node: (Level, Bit, Bit)) -> usize {
        let mut place = place([node.0, node.1.0, node.2.0], self.places.len());
        while self.places[place] != ZERO && self.nodes[self.places[place].0 as usize] != node {
            place = (place + 1) & (self.places.len() - 1);
        }
        place
    }

    fn node(&mut self, level: Level, clear: Bit, set: Bit) -> Bit {
        if clear == set {
            return clear;
        } else if 2 * self.nodes.len() > self.places.len() {
            self.resize(4 * self.places.len());
        }
        let place = self.place_of((level, clear, set));
        if self.places[place] == ZERO {
            self.places[place] = Bit(self.nodes.len() as u32);
            self.nodes.push((level, clear, set));
        }
        self.places[place]
    }

    pub fn variable(&mut self, level: Level) -> Bit {
        self.node(level, ZERO, ONE)
    }

    pub fn ite(&mut self, condition: Bit, then: Bit, otherwise: Bit) -> Bit {
        let (key, hashed) = ([condition, then, otherwise], [condition.0, then.0, otherwise.0]);
        match key {
            [ONE, only, _] | [ZERO, _, only] | [only, ONE, ZERO] => return only,
            _ if then == otherwise || self.is_exhausted() => return then,
            _ if let (known, chosen) = self.choices[place(hashed, self.choices.len())]
                && known == key =>
            {
                return chosen;
            }
            _ => self.steps_taken += 1,
        }
        let node = |bit: Bit| self.nodes[bit.0 as usize];
        let level = node(condition).0.min(node(then).0).min(node(otherwise).0);
        let halves = |bit: Bit| if node(bit).0 == level { (node(bit).1, node(bit).2) } else { (bit, bit) };
        let (a, b, c) = (halves(condition), halves(then), halves(otherwise));
        let (clear, set) = (self.ite(a.0, b.0, c.0), self.ite(a.1, b.1, c.1));
        let chosen = self.node(level, clear, set);
        let place = place(hashed, self.choices.len());
        self.choices[place] = (key, chosen);
        chosen
    }

    pub fn not(&mut self, a: Bit) -> Bit {
        self.ite(a, ZERO, ONE)
    }

    pub fn xor(&mut self, a: Bit, b: Bit) -> Bit {
        let opposite = self.not(b);
        self.ite(a, opposite, b)
    }

    /// The variables that are set in one assignment that makes a function other than [`ZERO`] true.
    pub fn witness(&self, mut bit: Bit) -> Vec<Level> {
        let mut levels = Vec::new();
        while bit != ONE {
            let (level, clear, set) = self.nodes[bit.0 as usize];
            bit = if clear == ZERO { set } else { clear };
            levels.extend((clear == ZERO).then_some(level));
        }
        levels
    }

    /// Whether [`Diagrams::apply`] takes a node. A product has a small diagram only if few of its bits are free.
    pub fn knows(terms: &Terms, node: Node) -> bool {
        match node.op {
            Op::Mul => {
                terms.value(node.args[1]).is_some() && terms.maximum(node.args[0]).count_ones() <= MAX_FACTOR_BITS
            }
            op => !matches!(op, Op::Var(_) | Op::UDiv | Op::URem | Op::SDiv | Op::SRem | Op::Float(..)),
        }
    }

    /// An operation on vectors, whose lowest bits come first.
    pub fn apply(&mut self, op: Op, width: usize, [a, b, c]: [&[Bit]; 3]) -> Vec<Bit> {
        let pairs = a.iter().copied().zip(b.iter().copied());
        match op {
            Op::Const(value) => number(value, width),
            Op::Not => a.iter().map(|&bit| self.not(bit)).collect(),
            Op::And => pairs.map(|(a, b)| self.ite(a, b, ZERO)).collect(),
            Op::Or => pairs.map(|(a, b)| self.ite(a, ONE, b)).collect(),
            Op::Xor => pairs.map(|(a, b)| self.xor(a, b)).collect(),
            Op::Add | Op::Sub => {
                let mut carry = ZERO;
                let digit = |(a, b)| {
                    let differ = self.xor(a, b);
                    let sum = self.xor(differ, carry);
                    carry = if op == Op::Add { self.ite(differ, carry, a) } else { self.ite(differ, b, carry) };
                    sum
                };
                pairs.map(digit).collect()
            }
            Op::Shl | Op::LShr | Op::AShr => self.shift(op, a, b),
            Op::Mul => (0..width).filter(|&index| b[index] == ONE).fold(vec![ZERO; width], |sum, index| {
                self.apply(Op::Add, width, [&sum, &[&vec![ZERO; index], a].concat(), c])
            }),
            Op::Popcount => a.iter().fold(vec![ZERO; width], |sum, &bit| {
                self.apply(Op::Add, width, [&sum, &[vec![bit], vec![ZERO; width]].concat(), c])
            }),
            Op::Clz | Op::Ctz => (0..a.len()).rev().fold(number(a.len() as u128, width), |otherwise, zeros| {
                let is_set = a[if op == Op::Ctz { zeros } else { a.len() - 1 - zeros }];
                self.apply(Op::Ite, width, [&[is_set], &number(zeros as u128, width), &otherwise])
            }),
            Op::Reverse => a.iter().rev().copied().collect(),
            Op::Concat => [b, a].concat(),
            Op::Extract(low) => a[low as usize..][..width].to_vec(),
            Op::SExt => (0..width).map(|index| a[index.min(a.len() - 1)]).collect(),
            Op::Ite => b.iter().zip(c).map(|(&then, &otherwise)| self.ite(a[0], then, otherwise)).collect(),
            Op::Eq | Op::ULt | Op::SLt => {
                // The highest bit that differs decides.
                let decide = |below, (index, (x, y))| {
                    let is_sign = op == Op::SLt && index + 1 == a.len();
                    let differ = self.xor(x, y);
                    self.ite(
                        differ,
                        if op == Op::Eq {
                            ZERO
                        } else if is_sign {
                            x
                        } else {
                            y
                        },
                        below,
                    )
                };
                vec![pairs.enumerate().fold(if op == Op::Eq { ONE } else { ZERO }, decide)]
            }
            _ => unreachable!("{op:?} has no small diagram"),
        }
    }

    fn shift(&mut self, op: Op, value: &[Bit], amount: &[Bit]) -> Vec<Bit> {
        let (mut bits, fill) = (value.to_vec(), if op == Op::AShr { value[value.len() - 1] } else { ZERO });
        for (power, &is_set) in amount.iter().enumerate() {
            let by = 1usize << power.min(8);
            let source = |index: usize| if op == Op::Shl { index.checked_sub(by) } else { Some(index + by) };
            let moved = |index| source(index).and_then(|from| bits.get(from)).map_or(fill, |&bit| bit);
            bits = (0..bits.len()).map(|index| self.ite(is_set, moved(index), bits[index])).collect();
        }
        bits
    }
}
