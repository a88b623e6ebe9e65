//! Leaves a predicate in its register from one instruction to the next.

use tinsel_codegen::analysis::Effects;
use tinsel_ir::Result;
use tinsel_ir::mir::{Inst, Opcode, Value};
use tinsel_patterns::arm::op::{self, view};
use tinsel_patterns::arm::reg;
use tinsel_pipeline::Pass;

use super::has_vectors;
use crate::registers::units;

/// How many of a block's lane masks are remembered.
const MAX_MASKS: usize = 8;

/// A `VCTP` and its count.
type Counted = (Opcode, Value);

/// Removes each instruction that sets the predicate register to what is there already, and the moves from it that then
/// have no use. A lane mask is made again in place of being moved back.
pub(crate) fn forward_predicates(pass: &mut Pass) -> Result<()> {
    let (function, rules) = (&mut *pass.function, pass.context.rules());
    if !has_vectors(function) {
        return Ok(());
    }
    let (mut idle, mut reads, mut remade) = (Vec::new(), Vec::new(), Vec::<(Inst, Counted)>::new());
    let mut masks = Vec::<(Value, Counted)>::new();
    for block in function.blocks() {
        // The value that the register holds, and what it was made from.
        let (mut held, mut counted) = (None, None);
        masks.clear();
        for inst in function.insts(block) {
            let (value, count) = match function.opcode(inst) {
                opcode @ (op::VCTP8 | op::VCTP16 | op::VCTP32) => {
                    (None, function.view(inst, view::VCTP8).count.value().map(|count| (opcode, count)))
                }
                op::VMSR => {
                    let moved = function.view(inst, view::VMSR).t.value();
                    (moved, masks.iter().find(|mask| Some(mask.0) == moved).map(|mask| mask.1))
                }
                op::VMRS => {
                    held = function.view(inst, view::VMRS).t.value();
                    masks.extend(held.zip(counted).filter(|_| masks.len() < MAX_MASKS));
                    reads.push(inst);
                    continue;
                }
                _ if Effects::of(function, inst, rules).writes.overlaps(units(reg::VPR)) => (None, None),
                _ => continue,
            };
            if value.is_some() && value == held || count.is_some() && count == counted {
                idle.push(inst);
                continue;
            }
            remade.extend(value.and(count).map(|count| (inst, count)));
            (held, counted) = (value, count);
        }
    }
    idle.into_iter().for_each(|inst| function.remove(inst));
    for (inst, (opcode, count)) in remade {
        function.rewrite(inst, opcode, 1, &[reg::VPR.into(), count.into()]);
    }
    for inst in reads {
        if function.is_dead(inst, rules) {
            function.remove(inst);
        }
    }
    Ok(())
}
