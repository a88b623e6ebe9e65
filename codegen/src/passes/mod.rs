//! The passes on selected code that suit any target.

pub(crate) mod allocate;
pub(crate) mod allocated;
pub mod compares;
pub(crate) mod fall_through;
pub(crate) mod moves;
pub(crate) mod shrink_wrap;
pub(crate) mod ssa;
pub(crate) mod transfers;

pub use self::fall_through::fall_through;
