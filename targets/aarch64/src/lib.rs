//! The A64 back end, for ARMv8-A Linux. `docs/aarch64.md` says what it supports.

mod erratum;
mod frame;
mod lower;
mod varargs;

use tinsel_codegen::steps;
use tinsel_ir::mir::{Align, Cursor, Function, Inst, Opcode, Ty};
use tinsel_ir::tables::RuleSet;
use tinsel_ir::verify::Phase;
use tinsel_ir::{Context, Machine, Result};
use tinsel_patterns::aarch64::op::view;
use tinsel_patterns::aarch64::{RULES, feature, op, variant};
use tinsel_pipeline::{AccessRun, EqualityTest, Planned, Step, Target, Transfer};

const POINTER: Ty = Ty::pointer(0, 64);

const PASSES: &[Step] = &[
    steps::MIDDLE_END,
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
    Step::required("erratum-835769", erratum::part_accesses_from_products).needing(feature::FIX_CORTEX_A53_835769),
];

/// The back end. The module that it compiles says for which triple, CPU and features.
#[derive(Clone, Copy, Debug)]
pub struct AArch64;

impl Target for AArch64 {
    fn rules(&self) -> &'static RuleSet {
        &RULES
    }

    fn passes(&self) -> &'static [Step] {
        PASSES
    }

    fn lower(&self, cursor: &mut Cursor, inst: Inst, context: &Context) -> Result<()> {
        lower::lower(cursor, inst, context)
    }

    fn equality_test(&self, function: &Function, branch: Inst) -> Option<EqualityTest> {
        // The other tests say nothing about the upper half of the register.
        let opcode = Some(function.opcode(branch)).filter(|&opcode| matches!(opcode, op::CBZX | op::CBNZX))?;
        Some(EqualityTest {
            operand: function.view(branch, view::CBZX).a,
            number: 0,
            is_taken_if_equal: opcode == op::CBZX,
        })
    }

    fn transfer(&self, opcode: Opcode) -> Option<Transfer> {
        variant::paired::of(opcode).map(|_| Transfer::new(Align::BYTE, 2))
    }

    fn merge_accesses(&self, machine: &Machine, run: &AccessRun) -> Option<Vec<Planned>> {
        let paired = variant::paired::of(run.opcode)?;
        let (&[first, second], None) = (run.registers, run.step) else { return None };
        let operands = [first.into(), second.into(), run.base.into(), run.offset.into()];
        machine.rules.fits(paired, view::LDPX.offset.index(), run.offset).then(|| vec![(paired, operands.to_vec())])
    }
}
