//! Pixie, a made-up 64-bit core with global, local and constant address spaces.
//!
//! Its instructions, their selection and its calling convention are in `rules/`. What is left for Rust is the table
//! of passes, the frame and the file format. `docs/new-target.md` walks through it.

mod frame;

use tinsel::codegen::emit::{DataRelocation, Format};
use tinsel::codegen::{Step, Target, steps};
use tinsel::selector::tables::{Features, RuleSet};
use tinsel::selector::verify::Phase;
use tinsel::{Function, Result};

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

    fn features(&self, _: &Function) -> Result<Features> {
        Ok(Features::EMPTY)
    }

    fn format(&self) -> &dyn Format {
        self
    }

    fn passes(&self) -> &'static [Step] {
        PASSES
    }
}

impl Format for Pixie {
    fn elf_machine(&self) -> u16 {
        0
    }

    fn address_bytes(&self) -> u8 {
        8
    }

    fn has_explicit_addends(&self) -> bool {
        true
    }

    fn data_relocation(&self, field: DataRelocation) -> Option<u32> {
        matches!(field, DataRelocation::Absolute(8) | DataRelocation::Structor).then_some(1)
    }

    fn padding(&self) -> &[u8] {
        &[0; 4]
    }
}
