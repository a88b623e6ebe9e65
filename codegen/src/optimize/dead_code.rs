//! Removes what nothing needs, cycles of phis included, and phis that have only one value to choose.

use tinsel_selector::mir::{EntityVec, Function, Inst, Operand};
use tinsel_selector::op;
use tinsel_selector::tables::{Props, RuleSet};

use super::Context;
use super::flow::Flow;
use super::insts::{input_values, props, table};

pub(super) fn run(function: &mut Function, context: &Context, _: &mut Flow) {
    let rules = context.rules();
    let mut is_needed: EntityVec<Inst, bool> = table(function.inst_count(), false);
    let (mut pending, mut optional) = (Vec::new(), Vec::new());
    for inst in function.blocks().flat_map(|block| function.insts(block)) {
        is_needed[inst] = has_effect(function, inst, rules);
        if is_needed[inst] { &mut pending } else { &mut optional }.push(inst);
    }
    while let Some(user) = pending.pop() {
        for def in input_values(function, user).filter_map(|value| function.def(value)) {
            if !std::mem::replace(&mut is_needed[def], true) {
                pending.push(def);
            }
        }
    }
    for inst in optional {
        if !is_needed[inst] {
            function.remove(inst);
        } else if function.opcode(inst) == op::G_PHI {
            remove_if_trivial(function, inst);
        }
    }
    function.settle_replacements();
}

#[inline]
fn has_effect(function: &Function, inst: Inst, rules: &RuleSet) -> bool {
    let props = props(function, inst, rules);
    props.intersects(Props::PINNED)
        || props.contains(Props::LOADS) && !function.has_only_plain_accesses(inst)
        || function.result_count(inst) == 0
        || function.results(inst).iter().any(|result| !matches!(result, Operand::Value(_)))
}

fn remove_if_trivial(function: &mut Function, phi: Inst) {
    let result = function.value(phi, 0);
    let only = {
        let mut others = input_values(function, phi).filter(|&value| value != result);
        others.next().filter(|&first| others.all(|value| value == first))
    };
    if let Some(only) = only.filter(|&only| function.class(only) == function.class(result)) {
        function.remove(phi);
        function.replace_value(result, only);
    }
}
