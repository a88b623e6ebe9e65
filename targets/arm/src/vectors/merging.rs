//! Makes one predicated instruction of a `VPSEL` and what computes the lanes that it chooses.

use tinsel_ir::Result;
use tinsel_ir::insts::{home, input_values};
use tinsel_ir::mir::{Entity, Function, Inst, Operand, Value};
use tinsel_ir::tables::{Opcode, RuleSet};
use tinsel_patterns::arm::op;
use tinsel_patterns::arm::op::view;
use tinsel_patterns::arm::variant::merging;
use tinsel_pipeline::Pass;

/// How far before a select the readers of its other lanes are sought.
const REACH: usize = 64;

/// Whether an instruction's first input is in the register of its result.
pub(crate) fn overwrites_input(opcode: Opcode, rules: &RuleSet) -> bool {
    rules.inst(opcode).operands.iter().any(|operand| operand.tied_to.is_some())
}

pub(crate) fn merge_selects(pass: &mut Pass) -> Result<()> {
    pass.keep_graph();
    let mut next = 0;
    while let Some(select) = pass.function.find_by_opcode(next, |opcode| opcode == op::VPSEL) {
        next = select.index() + 1;
        merge(pass.function, select, pass.context.machine.rules);
    }
    Ok(())
}

fn merge(function: &mut Function, inst: Inst, rules: &RuleSet) -> Option<()> {
    let (select, block) = (function.view(inst, view::VPSEL), function.block_of(inst)?);
    let (chosen, kept) = (select.a.value()?, select.b.value()?);
    let maker =
        function.def(chosen).filter(|&def| function.uses(chosen) == 1 && function.block_of(def) == Some(block))?;
    let form = merging::of(function.opcode(maker))?;
    let inputs = match function.inputs(maker) {
        [first, rest @ ..] if overwrites_input(function.opcode(maker), rules) => {
            (*first == select.b).then_some(rest)?
        }
        // Otherwise it would start with a copy.
        all => (home(function, kept) == Some(block) && is_last_read(function, inst, kept)).then_some(all)?,
    };
    let operands: Vec<Operand> = [&[select.d, select.b], inputs, &[select.p]].concat();
    function.rewrite(inst, form, 1, &operands);
    function.remove(maker);
    Some(())
}

fn is_last_read(function: &Function, inst: Inst, value: Value) -> bool {
    let earlier = std::iter::successors(Some(inst), |&inst| function.prev(inst)).take(REACH);
    let reads = earlier.flat_map(|inst| input_values(function, inst)).filter(|&input| input == value);
    reads.count() == function.uses(value) as usize
}
