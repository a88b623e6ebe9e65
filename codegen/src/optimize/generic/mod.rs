//! Passes on generic instructions.

pub(super) mod addresses;
pub(super) mod conditions;
pub(super) mod counters;
pub(super) mod guess;
pub(super) mod known_inputs;
pub(super) mod narrow_phis;
pub(super) mod returns;
pub(super) mod sink;
pub(super) mod split_edges;
pub(super) mod strength;
