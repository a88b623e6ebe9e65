//! Turns accesses of neighbouring words into transfers of several registers.
//!
//! Before allocation they are brought together, and the allocator is asked for registers in order. After it they are
//! merged, together with the spills and reloads that happen to be neighbours.

pub(crate) mod group;
pub(crate) mod merge;
mod runs;

pub(super) use runs::is_in_run;
