//! The generic opcodes that move or mix the lanes of vectors.

use tinsel_ir::mir::{Flags, Inst, Ty};
use tinsel_ir::{op, variant};

use super::Simulator;
use crate::Fault;
use crate::fault::Run;
use crate::program::Code;
use crate::word::{Word, Words, lane, layout};

impl Simulator<'_> {
    /// The lanes of some operands, one after another.
    fn lanes(&mut self, code: &Code, inst: Inst, operands: std::ops::Range<usize>) -> Run<Vec<Words>> {
        let mut lanes = Vec::new();
        for operand in operands {
            let (words, ty) = self.typed(code, inst, operand)?;
            lanes.extend((0..ty.lanes()).map(|index| Words::from(lane(&words, ty, index))));
        }
        Ok(lanes)
    }

    fn poison(&mut self, ty: Ty) -> Words {
        layout(ty).map(|width| Word::poison(width, &mut self.rng)).collect()
    }

    pub(super) fn run_vector(&mut self, code: &Code, inst: Inst) -> Run {
        let (opcode, operands) = (code.function.opcode(inst), code.function.operands(inst));
        let unknown = || Fault::unsupported(format!("{} has no declared meaning", self.rules.inst(opcode).name));
        if operands.is_empty() {
            return Err(unknown());
        }
        let ty = self.type_of(code, inst, 0);
        let lanes = match opcode {
            op::G_BUILD_VECTOR => self.lanes(code, inst, 1..operands.len())?,
            op::G_EXTRACT_VECTOR_ELT => {
                let (lanes, index) = (self.lanes(code, inst, 1..2)?, self.number(code, inst, 2)?);
                vec![lanes.into_iter().nth(index as usize).unwrap_or_else(|| self.poison(ty))]
            }
            op::G_INSERT_VECTOR_ELT => {
                let (mut lanes, index) = (self.lanes(code, inst, 1..2)?, self.number(code, inst, 3)?);
                match lanes.get_mut(index as usize) {
                    Some(lane) => *lane = self.typed(code, inst, 2)?.0,
                    None => lanes = vec![self.poison(ty)],
                }
                lanes
            }
            op::G_SHUFFLE_VECTOR => {
                let lanes = self.lanes(code, inst, 1..3)?;
                let picks = operands[3..].iter().map(|index| lanes.get(index.imm()? as usize).cloned());
                picks.map(|pick| pick.unwrap_or_else(|| self.poison(ty.element()))).collect()
            }
            op::G_MASKED_LOAD | op::G_GATHER => {
                let mut lanes = self.lanes(code, inst, 3..4)?;
                for (index, address) in self.active_lanes(code, inst)? {
                    lanes[index] = self.load(ty.element(), address, ty.element().bytes())?;
                }
                lanes
            }
            op::G_MASKED_STORE | op::G_SCATTER => {
                let (lanes, active) = (self.lanes(code, inst, 0..1)?, self.active_lanes(code, inst)?);
                return active
                    .into_iter()
                    .try_for_each(|(index, at)| self.memory.store(at, ty.element().bytes(), &lanes[index]));
            }
            _ => {
                let join = variant::step::of(opcode).ok_or_else(unknown)?;
                let mut lanes = self.lanes(code, inst, 1..operands.len())?;
                let mut total = lanes.remove(0);
                for lane in lanes {
                    total = self.compute(join, Flags::NONE, ty, &[&total, &total, &lane])?.remove(0);
                }
                vec![total]
            }
        };
        self.write(operands[0], lanes.into_iter().flatten().collect());
        Ok(())
    }

    /// The lanes of a masked access that touch memory, with their addresses.
    fn active_lanes(&mut self, code: &Code, inst: Inst) -> Run<Vec<(usize, u64)>> {
        let (pointers, mask) = (self.lanes(code, inst, 1..2)?, self.lanes(code, inst, 2..3)?);
        let size = u64::from(self.type_of(code, inst, 0).element().bytes());
        let mut active = Vec::new();
        for (index, bit) in mask.iter().enumerate() {
            if self.known(bit)? != 0 {
                let (pointer, offset) =
                    if let [only] = &pointers[..] { (only, index as u64 * size) } else { (&pointers[index], 0) };
                let pointer = self.known(pointer)?;
                let address = pointer.saturating_add(offset);
                if let Some(mem) = code.function.mems(inst).first() {
                    self.check_promises(code, mem, pointer, address..address.saturating_add(size))?;
                }
                active.push((index, address));
            }
        }
        Ok(active)
    }
}
