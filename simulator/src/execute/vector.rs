//! The generic opcodes that move or mix the lanes of vectors.

use tinsel_ir::mir::{Flags, Inst, Ty};
use tinsel_ir::op::view;
use tinsel_ir::{op, variant};

use super::Simulator;
use crate::Fault;
use crate::fault::Run;
use crate::program::Code;
use crate::word::{Word, Words, lane, layout};

impl Simulator<'_> {
    /// The lanes of some operands, one after another.
    fn lanes(&mut self, code: &Code, inst: Inst, operands: impl IntoIterator<Item = usize>) -> Run<Vec<Words>> {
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
        let (ty, inputs) = (self.own_type(code, inst), code.function.result_count(inst)..operands.len());
        let lanes = match opcode {
            op::G_BUILD_VECTOR => self.lanes(code, inst, inputs)?,
            op::G_EXTRACT_VECTOR_ELT => {
                let lanes = self.lanes(code, inst, [view::G_EXTRACT_VECTOR_ELT.v.index()])?;
                let index = self.number(code, inst, view::G_EXTRACT_VECTOR_ELT.index.index())?;
                vec![lanes.into_iter().nth(index as usize).unwrap_or_else(|| self.poison(ty))]
            }
            op::G_INSERT_VECTOR_ELT => {
                let mut lanes = self.lanes(code, inst, [view::G_INSERT_VECTOR_ELT.v.index()])?;
                let index = self.number(code, inst, view::G_INSERT_VECTOR_ELT.index.index())?;
                match lanes.get_mut(index as usize) {
                    Some(lane) => *lane = self.typed(code, inst, view::G_INSERT_VECTOR_ELT.x.index())?.0,
                    None => lanes = vec![self.poison(ty)],
                }
                lanes
            }
            op::G_SHUFFLE_VECTOR => {
                let lanes =
                    self.lanes(code, inst, [view::G_SHUFFLE_VECTOR.a.index(), view::G_SHUFFLE_VECTOR.b.index()])?;
                let picks = code.function.shuffle_mask(inst).map(|index| lanes.get(index as usize).cloned());
                picks.map(|pick| pick.unwrap_or_else(|| self.poison(ty.element()))).collect()
            }
            op::G_MASKED_LOAD | op::G_GATHER => {
                let mut lanes = self.lanes(code, inst, [view::G_MASKED_LOAD.otherwise.index()])?;
                for (index, address) in self.active_lanes(code, inst)? {
                    lanes[index] = self.load(ty.element(), address, ty.element().bytes())?;
                }
                lanes
            }
            op::G_MASKED_STORE | op::G_SCATTER => {
                let lanes = self.lanes(code, inst, [view::G_MASKED_STORE.value.index()])?;
                let active = self.active_lanes(code, inst)?;
                return active
                    .into_iter()
                    .try_for_each(|(index, at)| self.memory.store(at, ty.element().bytes(), &lanes[index]));
            }
            _ => {
                let join = variant::step::of(opcode).ok_or_else(unknown)?;
                let mut lanes = self.lanes(code, inst, inputs)?;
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
        let pointers = self.lanes(code, inst, [view::G_MASKED_STORE.address.index()])?;
        let mask = self.lanes(code, inst, [view::G_MASKED_STORE.mask.index()])?;
        let size = u64::from(self.own_type(code, inst).element().bytes());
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
