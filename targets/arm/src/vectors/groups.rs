//! Gives the interleaved loads and stores the neighbouring registers that they need.

use tinsel_ir::Result;
use tinsel_ir::mir::{Cursor, Opcode, Position, Value};
use tinsel_patterns::arm::{reg, variant};
use tinsel_pipeline::Pass;

use super::has_vectors;

const VECTOR_REGISTERS: u32 = 8;

fn is_group(opcode: Opcode) -> bool {
    variant::past_group::of(opcode).or(variant::past_group::base_of(opcode)).is_some()
}

/// Names the registers, with copies that the allocator can remove. The accesses of a block take them in turn, since what
/// one loads is mostly still needed at the next.
pub(crate) fn place_groups(pass: &mut Pass) -> Result<()> {
    let function = &mut *pass.function;
    if !has_vectors(function) {
        return Ok(());
    }
    for block in function.blocks().collect::<Vec<_>>() {
        let (mut first, mut loaded) = (0u32, Vec::<(Value, u32)>::new());
        for inst in function.insts(block).filter(|&inst| is_group(function.opcode(inst))).collect::<Vec<_>>() {
            let vector = |index: usize| function.operand(inst, index).value().filter(|&it| function.ty(it).is_vector());
            let members: Vec<_> =
                (0..function.operands(inst).len()).filter_map(|index| Some((index, vector(index)?))).collect();
            let count = members.len() as u32;
            // What is stored as it was loaded can stay where it is.
            let stays_from = |(place, member): (u32, &(usize, Value))| {
                let &(_, number) = loaded.iter().find(|it| it.0 == member.1)?;
                (number % count == place).then(|| number - place)
            };
            let in_turn = first.next_multiple_of(count.max(1)) % VECTOR_REGISTERS;
            first = (0..).zip(&members).find_map(stays_from).unwrap_or(in_turn);
            for (index, value) in members {
                let register = reg::Q0.nth(first);
                function.set_operand(inst, index, register.into());
                if index < function.result_count(inst) {
                    Cursor::new(function, Position::after(function, inst)).copy(value, register);
                    loaded.retain(|it| it.1 != first);
                    loaded.push((value, first));
                } else {
                    Cursor::before(function, inst).copy(register, value);
                }
                first += 1;
            }
        }
    }
    Ok(())
}
