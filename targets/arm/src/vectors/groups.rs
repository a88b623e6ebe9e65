//! Gives the interleaved loads and stores the neighbouring registers that they need.

use tinsel_patterns::arm::{op, reg};
use tinsel_selector::mir::{Cursor, Function, Opcode, Position};

use super::has_vectors;

const VECTOR_REGISTERS: u32 = 8;

/// Each access, and its form that moves its base on.
pub(crate) const GROUP_FORMS: [[Opcode; 2]; 12] = [
    [op::VLD2_8, op::VLD2_8_post],
    [op::VLD2_16, op::VLD2_16_post],
    [op::VLD2_32, op::VLD2_32_post],
    [op::VLD4_8, op::VLD4_8_post],
    [op::VLD4_16, op::VLD4_16_post],
    [op::VLD4_32, op::VLD4_32_post],
    [op::VST2_8, op::VST2_8_post],
    [op::VST2_16, op::VST2_16_post],
    [op::VST2_32, op::VST2_32_post],
    [op::VST4_8, op::VST4_8_post],
    [op::VST4_16, op::VST4_16_post],
    [op::VST4_32, op::VST4_32_post],
];

pub(crate) fn is_group(opcode: Opcode) -> bool {
    GROUP_FORMS.as_flattened().contains(&opcode)
}

/// Names the registers, with copies that the allocator can remove. The accesses of a block take them in turn, since what
/// one loads is mostly still needed at the next.
pub(crate) fn place_groups(function: &mut Function) {
    if !has_vectors(function) {
        return;
    }
    for block in function.blocks().collect::<Vec<_>>() {
        let mut first = 0u32;
        for inst in function.insts(block).filter(|&inst| is_group(function.opcode(inst))).collect::<Vec<_>>() {
            let vector = |index: usize| function.operand(inst, index).value().filter(|&it| function.ty(it).is_vector());
            let members: Vec<_> =
                (0..function.operands(inst).len()).filter_map(|index| Some((index, vector(index)?))).collect();
            let count = members.len() as u32;
            first = first.next_multiple_of(count.max(1)) % VECTOR_REGISTERS;
            for (index, value) in members {
                let register = reg::Q0.nth(first);
                function.set_operand(inst, index, register.into());
                if index < function.result_count(inst) {
                    Cursor::new(function, Position::after(function, inst)).copy(value, register);
                } else {
                    Cursor::before(function, inst).copy(register, value);
                }
                first += 1;
            }
        }
    }
}
