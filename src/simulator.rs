//! Runs machine IR, generic or selected, by the `does` of each instruction. `docs/simulator.md` is the manual.
//!
//! An [`Image`] lays out a module, a [`Program`] holds its functions at one point of the pipeline, and a [`Simulator`]
//! calls them. An [`Oracle`] records what a function does on seeded arguments, and checks compiled forms against that.

pub use tinsel_simulator::{Datum, Fault, FaultKind, Image, Oracle, Program, Simulator};
