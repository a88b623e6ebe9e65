//! Passes on selected instructions in SSA form.

pub(super) mod cse;
pub(super) mod dead_code;
pub(super) mod licm;
mod pressure;
mod users;
pub(super) mod writeback;
