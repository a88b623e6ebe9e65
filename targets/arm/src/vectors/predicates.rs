//! Leaves a predicate in its register from one instruction to the next.

use tinsel_codegen::analysis::Effects;
use tinsel_patterns::arm::{feature, op, reg};
use tinsel_selector::Machine;
use tinsel_selector::mir::Function;

use crate::registers::units;

/// Removes each instruction that sets the predicate register to what is there already, and the moves from it that then have no use.
pub(crate) fn forward_predicates(function: &mut Function, machine: &Machine) {
    if !machine.has(feature::MVE) {
        return;
    }
    let rules = machine.rules;
    let (mut idle, mut reads) = (Vec::new(), Vec::new());
    for block in function.blocks() {
        // The value that the register holds, and the count that it was made from.
        let (mut held, mut counted) = (None, None);
        for inst in function.insts(block) {
            match function.opcode(inst) {
                opcode @ (op::VCTP8 | op::VCTP16 | op::VCTP32) => {
                    let count = function.operand(inst, 1).value().map(|count| (opcode, count));
                    if count.is_some() && count == counted {
                        idle.push(inst);
                    } else {
                        (held, counted) = (None, count);
                    }
                }
                op::VMRS => {
                    held = function.operand(inst, 0).value();
                    reads.push(inst);
                }
                op::VMSR if held.is_some() && held == function.operand(inst, 1).value() => idle.push(inst),
                op::VMSR => (held, counted) = (function.operand(inst, 1).value(), None),
                _ if Effects::of(function, inst, rules).writes.overlaps(units(reg::VPR)) => {
                    (held, counted) = (None, None)
                }
                _ => {}
            }
        }
    }
    idle.into_iter().for_each(|inst| function.remove(inst));
    for inst in reads {
        if function.is_dead(inst, rules) {
            function.remove(inst);
        }
    }
}
