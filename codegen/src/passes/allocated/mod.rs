//! Passes on instructions with machine registers.

pub(super) mod copies;
pub(super) mod dead_writes;
pub(super) mod fold;
pub(super) mod placement;
pub(super) mod tail_duplicate;
pub(super) mod tail_merge;
