//! Passes on generic instructions.

pub(super) mod conditions;
pub(super) mod guess;
pub(super) mod preheaders;
pub(super) mod returns;
pub(super) mod strength;
