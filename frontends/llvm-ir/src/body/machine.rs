//! The intrinsics that concern the machine: its traps and frames, and a target's own operations.

use tinsel_ir::builder::Memory;
use tinsel_ir::mir::{Access, Align, Opcode, Operand, Ty, Value};
use tinsel_ir::tables::{OperandKind, Props};
use tinsel_ir::{GENERIC, Result, op};

use super::calls::Argument;
use super::{Body, Leaves};
use crate::types::Type;
use crate::{fault, unsupported};

/// The most callers that can be looked through, which is as many as clang allows.
const MAX_FRAME_DEPTH: i64 = 0xffff;

impl Body<'_> {
    /// `None` if the machine has no such intrinsic.
    pub(super) fn machine_intrinsic(
        &mut self,
        name: &str,
        results: &[Ty],
        arguments: &[Argument],
    ) -> Result<Option<Leaves>> {
        let value = match (name, results, arguments) {
            ("thread.pointer", &[ty], []) => self.builder.compute(op::G_THREAD_POINTER, ty, &[])?,
            ("frameaddress", &[ty], [depth]) => self.frame_at(ty, self.immediate(depth.value)?)?,
            ("returnaddress", &[ty], [depth]) => match self.immediate(depth.value)? {
                0 => self.builder.compute(op::G_RETURN_ADDRESS, ty, &[])?,
                depth => {
                    let place = self.place_of_return_address(ty, depth)?;
                    self.builder.load(ty, place, Memory::natural(ty))?
                }
            },
            ("addressofreturnaddress", &[ty], []) => self.place_of_return_address(ty, 0)?,
            ("eh.dwarf.cfa", &[ty], [offset]) if let Some(opcode) = self.target_opcode("sponentry") => {
                let entry = self.builder.compute(opcode, ty, &[])?;
                self.builder.index(entry, offset.value, 1)?
            }
            _ if let Some(opcode) = self.target_opcode(name) => {
                self.builder.attributes().calls_returns_twice |= name == "eh.sjlj.setjmp";
                return self.target_intrinsic(opcode, results, arguments).map(Some);
            }
            // These have a meaning on a machine that has nothing special for them.
            ("prefetch", [], _) => return Ok(Some(Leaves::new())),
            ("trap" | "debugtrap" | "ubsantrap", [], _) => return self.operation(op::G_TRAP, &[], &[]).map(Some),
            _ => return Ok(None),
        };
        Ok(Some(Leaves::from_slice(&[value])))
    }

    /// The frame of the function that is `depth` calls away.
    fn frame_at(&mut self, ty: Ty, depth: i64) -> Result<Value> {
        if !(0..=MAX_FRAME_DEPTH).contains(&depth) {
            return Err(fault(self.start, format!("the level of a frame is from 0 to {MAX_FRAME_DEPTH}")));
        }
        let own = self.builder.compute(op::G_FRAME_ADDRESS, ty, &[])?;
        (0..depth).try_fold(own, |frame, _| {
            let link = self.frame_record(frame)?[0];
            self.builder.load(ty, link, Memory::natural(ty))
        })
    }

    fn place_of_return_address(&mut self, ty: Ty, depth: i64) -> Result<Value> {
        let frame = self.frame_at(ty, depth)?;
        Ok(self.frame_record(frame)?[1])
    }

    /// Where a frame keeps the address of its caller's frame, and its return address.
    fn frame_record(&mut self, frame: Value) -> Result<Leaves> {
        let advice = "ask for level 0, or give the target's rules an `op G_FRAME_RECORD`";
        let lacking = || unsupported(self.start, "looking into the frames of callers", advice);
        let opcode = self.target_opcode("frame.record").ok_or_else(lacking)?;
        self.operation(opcode, &[self.ty(frame); 2], &[frame.into()])
    }

    /// `arm.smlad` is the `op` that the target's rules call `G_ARM_SMLAD`.
    fn target_opcode(&self, name: &str) -> Option<Opcode> {
        let opcode = self.source.rules.opcode_named(&format!("G_{}", name.to_ascii_uppercase().replace('.', "_")))?;
        (usize::from(opcode.0) >= GENERIC.insts.len()).then_some(opcode)
    }

    /// An access is volatile, and of the `elementtype` at the first pointer or else of the first operand's type. It is
    /// at least as large and as aligned as the `op` is declared to be aligned.
    fn target_intrinsic(&mut self, opcode: Opcode, results: &[Ty], arguments: &[Argument]) -> Result<Leaves> {
        let info = self.source.rules.inst(opcode);
        let mut inputs = Vec::new();
        for (index, argument) in arguments.iter().enumerate() {
            inputs.push(match info.operands.get(results.len() + index).map(|declared| declared.kind) {
                Some(OperandKind::Immediate(_)) => Operand::Imm(self.immediate(argument.value)?),
                _ => argument.value.into(),
            });
        }
        let is_address = |argument: &&Argument| info.accesses == 1 && self.ty(argument.value).is_pointer();
        let Some(address) = arguments.iter().find(is_address) else { return self.operation(opcode, results, &inputs) };
        let element = address.attributes.element.and_then(Type::ty);
        let ty = element.or(results.first().copied()).unwrap_or(self.ty(arguments[0].value));
        let natural = element.map_or(Align::BYTE, |element| Memory::natural(element).align);
        let align = address.attributes.param.align.max(natural).max(Align::of(info.align.into()));
        let access = if info.props.contains(Props::STORES) { Access::Store } else { Access::Load };
        let (size, memory) = (ty.bytes().max(info.align.into()), Memory::aligned(align).volatile(true));
        let mem = self.builder.mem_operand(access, size, address.value, memory)?;
        Ok(Leaves::from_slice(&self.builder.instruction(opcode, results, &inputs, &[mem])?))
    }

    pub(super) fn operation(&mut self, opcode: Opcode, results: &[Ty], inputs: &[Operand]) -> Result<Leaves> {
        let props = self.source.rules.props(opcode);
        self.builder.attributes().changes_float_mode |= props.contains(Props::CHANGES_FLOAT_MODE);
        Ok(Leaves::from_slice(&self.builder.instruction(opcode, results, inputs, &[])?))
    }
}
