//! What instructions do with the lanes of their vectors.

use crate::Opcode;

/// An instruction's `lanes` clause.
#[derive(Clone, Copy, Debug, PartialEq, Eq, crate::Pack)]
pub struct Lanes {
    /// The width of its widest lanes.
    pub bits: u8,
    /// How its result depends on them.
    pub mixing: Mixing,
    /// Its `variant predicated`, which takes a predicate as one more operand.
    pub predicated: Option<Opcode>,
    /// Its `variant merging`, which keeps its first input in the lanes that a predicate turns off.
    pub merging: Option<Opcode>,
}

/// How an instruction's result depends on the lanes of its inputs.
#[derive(Clone, Copy, Debug, PartialEq, Eq, crate::Pack)]
pub enum Mixing {
    /// Each lane of it depends only on that lane of the inputs.
    Apart,
    /// Likewise, and it is zero where any vector input is.
    Multiplied,
    /// It adds up lanes, so one that is zero in any input adds nothing.
    Summed,
    /// In any other way.
    Across,
    /// It takes no notice of which lanes are on.
    Exempt,
}

impl Mixing {
    /// Each with its spelling in rules.
    pub const NAMED: [(Mixing, &str); 5] = [
        (Mixing::Apart, "apart"),
        (Mixing::Multiplied, "multiplied"),
        (Mixing::Summed, "summed"),
        (Mixing::Across, "across"),
        (Mixing::Exempt, "exempt"),
    ];
}
