//! How far a function has come.

/// How far a function has come.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
#[non_exhaustive]
pub enum Phase {
    /// As a frontend builds it.
    #[default]
    Generic,
    /// Legalized. Calls and returns may be target instructions.
    Legal,
    /// Only target instructions and structural opcodes are left, and every value has a class.
    Selected,
    /// Registers have taken the place of values.
    Allocated,
    /// Stack objects have offsets, and there is a prologue.
    Framed,
    /// Laid out: a block may run into the next.
    Final,
}

impl Phase {
    /// Every phase, in order.
    pub const ALL: &[Phase] =
        &[Phase::Generic, Phase::Legal, Phase::Selected, Phase::Allocated, Phase::Framed, Phase::Final];

    /// Its name in MIR text.
    pub fn name(self) -> &'static str {
        ["generic", "legal", "selected", "allocated", "framed", "final"][self as usize]
    }
}
