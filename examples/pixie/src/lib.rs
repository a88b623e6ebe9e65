//! Pixie, a made-up 64-bit core with global, local and constant address spaces.
//!
//! Its instructions and their selection are in `rules/`. What is left for Rust is the order of the passes, the calling
//! convention, the frame and the file format. `docs/new-target.md` walks through it.

mod calls;
mod frame;

use tinsel::codegen::emit::{DataRelocation, Format};
use tinsel::codegen::lowering::prepare;
use tinsel::codegen::{Pipeline, Target};
use tinsel::selector::tables::{Features, RuleSet};
use tinsel::selector::verify::Phase;
use tinsel::{Function, Result};

/// The tables, and a name for each instruction and register.
pub mod rules {
    tinsel::rules!("rules/pixie.pat");
}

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

    fn run(&self, pipeline: &mut Pipeline) -> Result<()> {
        // These include what a user has put on top of the target's own.
        let rules = pipeline.context().machine.rules;
        pipeline.share_locals()?;
        pipeline.required("prepare", Phase::Generic, |(): &mut (), pass| prepare(pass.function, &Pixie))?;
        pipeline.legalize(&mut Pixie)?;
        pipeline.select()?;
        pipeline.allocate(&Pixie)?;
        pipeline.required("frame", Phase::Final, |objects, pass| frame::lay_out(objects, pass.function, rules))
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
