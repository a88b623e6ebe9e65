//! What follows selection on any target.

pub mod regalloc;
