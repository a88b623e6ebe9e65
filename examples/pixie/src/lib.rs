//! Pixie, a made-up 64-bit core with global, local and constant address spaces.
//!
//! Its instructions, their selection and its calling convention are in `rules/`. What is left for Rust is the table
//! of passes and the frame. `docs/new-target.md` walks through it.

mod frame;

use tinsel::codegen::{Step, Target, steps};
use tinsel::selector::tables::RuleSet;
use tinsel::selector::verify::Phase;

/// The tables, and a name for each instruction and register.
pub mod rules {
    tinsel::rules!("rules/pixie.pat");
}

const PASSES: &[Step] = &[
    steps::BEFORE_LEGALIZING,
    steps::PREPARE,
    steps::LEGALIZE,
    steps::BEFORE_SELECTION,
    steps::SELECT,
    steps::BEFORE_ALLOCATION,
    steps::ALLOCATE,
    steps::MOVES,
    Step::required("frame", frame::run).reaching(Phase::Framed),
    steps::LAYOUT,
    steps::BRANCHES,
];

/// The back end. Give it to [`tinsel::Compiler::backend`].
#[derive(Clone, Copy, Debug)]
pub struct Pixie;

impl Target for Pixie {
    fn rules(&self) -> &'static RuleSet {
        &rules::RULES
    }

    fn passes(&self) -> &'static [Step] {
        PASSES
    }
}
