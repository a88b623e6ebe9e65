//! Interleaved loads and stores, gathers and scatters.

use tinsel_ir::builder::Memory;
use tinsel_ir::mir::{Access, Align, Opcode, Operand, Ty, Value};
use tinsel_ir::{Result, op};

use super::{Body, Leaves, Unsigned, with_bits};
use crate::fault;

impl Body<'_> {
    pub(super) fn mve_access(
        &mut self,
        name: &str,
        results: &[Ty],
        values: &[Value],
        mask: Option<Value>,
    ) -> Result<Option<Leaves>> {
        let count = if name.ends_with("2q") { 2 } else { 4 };
        Ok(Some(match (name, results, values) {
            ("vld2q" | "vld4q", &[ty, ..], &[address]) => {
                let whole = Ty::vector(count * ty.lanes(), ty.element());
                let all = self.builder.load(whole, address, Memory::natural(ty.element()))?;
                let member = |turn: i64| self.shuffled(all, all, (turn..whole.lanes().into()).step_by(count as usize));
                (0..count.into()).map(member).collect::<Result<_>>()?
            }
            // clang always writes all the stages of a store together, so the last stands for them.
            ("vst2q" | "vst4q", [], [address, members @ .., stage]) if members.len() == count as usize => {
                if self.immediate(*stage)? + 1 == count.into() {
                    self.store_in_turn(*address, members)?;
                }
                Leaves::new()
            }
            ("vldr.gather.offset", &[ty], &[base, offsets, size, shift, unsigned]) => {
                let stored = self.stored_type(ty, size)?;
                let zeros = self.builder.constant(stored, 0)?;
                let loaded = self.at_offsets(op::G_GATHER, zeros, [base, offsets, shift], mask)?[0];
                let lanes = self.builder.resize(Unsigned(self.flag(unsigned)?).extension(), ty.to_integer(), loaded)?;
                [self.builder.reinterpret(ty, lanes)?].into_iter().collect()
            }
            ("vstr.scatter.offset", [], &[base, offsets, x, size, shift]) => {
                let (stored, bits) =
                    (self.stored_type(self.ty(x), size)?, self.builder.reinterpret(self.ty(x).to_integer(), x)?);
                let lanes = self.builder.resize(op::G_ZEXT, stored, bits)?;
                self.at_offsets(op::G_SCATTER, lanes, [base, offsets, shift], mask)?
            }
            _ => return Ok(None),
        }))
    }

    fn store_in_turn(&mut self, address: Value, members: &[Value]) -> Result<()> {
        let (ty, count) = (self.ty(members[0]), members.len() as i64);
        let lanes = i64::from(ty.lanes());
        let [first, second] = match *members {
            [a, b, c, d] => [self.shuffled(a, b, 0..2 * lanes)?, self.shuffled(c, d, 0..2 * lanes)?],
            _ => [members[0], members[1]],
        };
        let all =
            self.shuffled(first, second, (0..count * lanes).map(|index| index % count * lanes + index / count))?;
        self.builder.store(all, address, Memory::natural(ty.element()))
    }

    fn stored_type(&self, ty: Ty, size: Value) -> Result<Ty> {
        match self.immediate(size)? {
            bits @ (8 | 16 | 32) => Ok(with_bits(ty, bits as u32)),
            _ => Err(fault(self.start, "the elements in memory must have 8, 16 or 32 bits")),
        }
    }

    /// A gather, for which `lanes` is what is not loaded, or a scatter.
    fn at_offsets(
        &mut self,
        opcode: Opcode,
        lanes: Value,
        [base, offsets, shift]: [Value; 3],
        mask: Option<Value>,
    ) -> Result<Leaves> {
        let (ty, offsets) = (self.ty(lanes), self.extended(offsets, self.pointer.bits(), Unsigned(true))?);
        let bases = self.builder.splat(ty.lanes(), base)?;
        let addresses = self.builder.index(bases, offsets, 1 << self.immediate(shift)?.clamp(0, 2))?;
        let mask = mask.map_or_else(|| self.builder.constant(with_bits(ty, 1), -1), Ok)?;
        let (access, results, inputs) = match opcode {
            op::G_GATHER => (Access::Load, &[ty][..], [addresses, mask, lanes]),
            _ => (Access::Store, &[][..], [lanes, addresses, mask]),
        };
        let bytes = ty.element().bytes();
        let mem = self.builder.mem_operand(access, bytes, addresses, Memory::aligned(Align::of(bytes.into())))?;
        Ok(Leaves::from_slice(&self.builder.instruction(opcode, results, &inputs.map(Operand::from), &[mem])?))
    }
}
