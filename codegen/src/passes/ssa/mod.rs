//! Passes on selected instructions in SSA form.

pub(crate) mod cse;
mod dead_code;
pub(crate) mod licm;
pub(crate) mod overlap;
mod pressure;
mod users;
pub(crate) mod writeback;
