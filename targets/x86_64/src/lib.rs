//! The x86-64 back end, for the System V ABI. `docs/x86_64.md` says what it supports.

mod compares;
mod extensions;
mod fold;
mod frame;
mod lower;
mod varargs;
mod x87;

use tinsel_codegen::steps;
use tinsel_ir::mir::{Cursor, Inst, Ty};
use tinsel_ir::tables::RuleSet;
use tinsel_ir::verify::Phase;
use tinsel_ir::{Context, Result};
use tinsel_patterns::x86_64::RULES;
use tinsel_pipeline::{Step, Target};

const POINTER: Ty = Ty::pointer(0, 64);

const PASSES: &[Step] = &[
    steps::MIDDLE_END,
    steps::BEFORE_LEGALIZING,
    steps::PREPARE,
    steps::LEGALIZE,
    steps::BEFORE_SELECTION,
    steps::SELECT,
    Step::optional("drop-extensions", extensions::run),
    steps::REUSE,
    steps::ALLOCATE,
    steps::MOVES,
    Step::required("frame", frame::run).reaching(Phase::Framed),
    // Only a sum that has become an ADD can take a load or set the flags.
    steps::SHORTEN,
    Step::optional("fold-loads", fold::run),
    Step::optional("fold-compares", compares::fold),
    steps::PLACE,
    steps::BRANCHES,
    Step::optional("reuse-flags", compares::reuse_flags),
];

/// The back end. The module that it compiles says for which triple, CPU and features.
#[derive(Clone, Copy, Debug)]
pub struct X86_64;

impl Target for X86_64 {
    fn rules(&self) -> &'static RuleSet {
        &RULES
    }

    fn passes(&self) -> &'static [Step] {
        PASSES
    }

    fn lower(&self, cursor: &mut Cursor, inst: Inst, context: &Context) -> Result<()> {
        lower::lower(cursor, inst, context)
    }
}
