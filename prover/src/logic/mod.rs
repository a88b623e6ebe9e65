//! Bit-vector formulas, and the means of deciding them. Nothing here knows about rules.

mod abstraction;
mod algebra;
mod arithmetic;
mod bitwise;
mod compare;
mod cone;
mod decide;
mod diagram;
mod eval;
mod explore;
mod guess;
mod local;
mod lower;
mod propagate;
mod smtlib;
mod solver;
mod term;
#[cfg(test)]
mod tests;
mod ties;
mod wide;

pub use decide::{Decider, Shared, Verdict};
pub use eval::Model;
pub use local::Lemmas;
pub use solver::{Effort, Solver, SolverError};
pub use term::{FALSE, Facts, Node, Op, TRUE, Term, Terms, mask};
pub use wide::WORD;
