//! Passes on instructions with machine registers.

pub(crate) mod copies;
pub(crate) mod dead_writes;
pub(crate) mod fold;
pub(crate) mod placement;
pub(crate) mod tail_duplicate;
pub(crate) mod tail_merge;
