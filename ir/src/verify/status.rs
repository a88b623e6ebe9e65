//! The flags and their like must have been set, and not clobbered since, on every path to what reads them.

use tinsel_tables::{Props, RuleSet, UnitSet};

use super::require;
use super::structure::Fault;
use crate::Result;
use crate::mir::{Block, EntityVec, Function, Inst, Operand};

/// Until the code `is_final` they must be set in the block that reads them, which passes rely on.
pub(super) fn check_status(function: &Function, rules: &RuleSet, is_final: bool) -> Result<(), Fault> {
    let status = rules.status_units();
    let mut set_at_start = EntityVec::<Block, UnitSet>::default();
    set_at_start.reset(function.block_count(), if is_final { status } else { UnitSet::EMPTY });
    function.entry().into_iter().for_each(|entry| set_at_start[entry] = UnitSet::EMPTY);
    // What is set only shrinks from round to round, so a fault that one round finds is real.
    let mut has_changed = true;
    while std::mem::take(&mut has_changed) {
        for block in function.blocks() {
            let mut set = set_at_start[block];
            let mut go_to = |target, set: UnitSet| {
                has_changed |= !set.includes(set_at_start[target]);
                set_at_start[target] = set_at_start[target] & set;
            };
            for inst in function.insts(block) {
                check_reads(function, inst, rules, status.without(set), is_final)
                    .map_err(|error| (error, Some(inst)))?;
                set = set_after(function, inst, rules, set);
                if rules.props(function.opcode(inst)).contains(Props::TERMINATOR) {
                    function.for_each_target(inst, |target| go_to(target, set));
                }
            }
            let stops = |inst| rules.props(function.opcode(inst)).contains(Props::NO_FALLTHROUGH);
            if let Some(next) = function.next_block(block).filter(|_| !function.insts(block).any(stops)) {
                go_to(next, set);
            }
        }
    }
    Ok(())
}

fn check_reads(function: &Function, inst: Inst, rules: &RuleSet, unset: UnitSet, is_final: bool) -> Result<()> {
    let read = function.inputs(inst).iter().fold(UnitSet::EMPTY, |read, input| match *input {
        Operand::Reg(reg) => read | rules.units(reg),
        Operand::Reads(units) => read | units.unpack(),
        _ => read,
    });
    let name = || rules.registers.iter().find(|reg| reg.units.overlaps(read & unset)).map_or("", |reg| reg.name);
    let cause = if is_final { "on some path nothing" } else { "nothing in the block" };
    require!(!read.overlaps(unset), "${} is read, but {cause} has set it", name());
    Ok(())
}

fn set_after(function: &Function, inst: Inst, rules: &RuleSet, before: UnitSet) -> UnitSet {
    let kept = function.inputs(inst).iter().fold(before, |set, input| match *input {
        Operand::Writes(clobbered) => set.without(clobbered.unpack()),
        _ => set,
    });
    function.results(inst).iter().filter_map(|result| result.reg()).fold(kept, |set, reg| set | rules.units(reg))
}
