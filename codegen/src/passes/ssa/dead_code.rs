//! Removes cycles of instructions that feed only each other. Selection has dropped all other dead code.

use smallvec::SmallVec;
use tinsel_ir::analysis::Flow;
use tinsel_ir::insts::{input_values, is_movable_past_dead_flags, result_values};
use tinsel_ir::mir::{Function, Inst};
use tinsel_ir::op;
use tinsel_ir::tables::RuleSet;

/// The most instructions in a cycle, and so the most uses of any of its values.
const MAX_CYCLE: usize = 12;

pub(super) fn remove_cycles(function: &mut Function, flow: &Flow, rules: &RuleSet) {
    let phis: Vec<Inst> = flow.loops.all().flat_map(|id| function.phis(flow.loops.header(id))).collect();
    for phi in phis {
        let dead = unneeded_around(function, phi, rules);
        dead.iter().for_each(|&inst| function.remove(inst));
        for inst in dead {
            for value in input_values(function, inst).collect::<SmallVec<[_; 4]>>() {
                if let Some(def) = function.def(value).filter(|&def| function.is_dead(def, rules)) {
                    function.remove_with_dead_inputs(def, rules);
                }
            }
        }
    }
}

/// Those of the instructions that lead to a phi, itself included, whose results go only to each other.
fn unneeded_around(function: &Function, phi: Inst, rules: &RuleSet) -> SmallVec<[Inst; MAX_CYCLE]> {
    let uses = |inst| result_values(function, inst).map(|value| function.uses(value) as usize).sum::<usize>();
    let may_belong = |&inst: &Inst| {
        function.block_of(inst).is_some()
            && uses(inst).max(function.inputs(inst).len()) <= MAX_CYCLE
            && (function.opcode(inst) == op::G_PHI || is_movable_past_dead_flags(function, inst, rules))
    };
    let mut members: SmallVec<[Inst; MAX_CYCLE]> = Some(phi).filter(may_belong).into_iter().collect();
    // For each member, the uses of its results that no member makes.
    let mut outside: SmallVec<[usize; MAX_CYCLE]> = members.iter().map(|&inst| uses(inst)).collect();
    let definitions = |inst| input_values(function, inst).filter_map(|value| function.def(value));
    let mut visited = 0;
    while let Some(&user) = members.get(visited) {
        visited += 1;
        for def in definitions(user) {
            if let Some(index) = members.iter().position(|&member| member == def) {
                outside[index] -= 1;
            } else if members.len() < MAX_CYCLE && may_belong(&def) {
                members.push(def);
                outside.push(uses(def) - 1);
            }
        }
    }
    while let Some(index) = outside.iter().position(|&count| count > 0) {
        let needed = members.swap_remove(index);
        outside.swap_remove(index);
        if needed == phi {
            return SmallVec::new();
        }
        definitions(needed)
            .filter_map(|def| members.iter().position(|&member| member == def))
            .for_each(|index| outside[index] += 1);
    }
    members
}
