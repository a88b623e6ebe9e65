//! Runs machine IR, generic or selected, by the `does` of each instruction. `docs/simulator.md` is the manual.

mod adapter;
mod compare;
mod datum;
mod execute;
mod fault;
mod image;
mod memory;
mod program;
mod registers;
mod samples;
mod volatile;
mod wide;
mod word;

pub use compare::Oracle;
pub use datum::Datum;
pub use execute::Simulator;
pub use fault::{Fault, FaultKind};
pub use image::Image;
pub use program::Program;
