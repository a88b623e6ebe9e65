//! The intrinsics that concern the machine: its registers, traps and frames, and a target's own operations.

use tinsel_selector::builder::Memory;
use tinsel_selector::mir::{Access, Opcode, Operand, Ty};
use tinsel_selector::tables::{OperandKind, Props};
use tinsel_selector::{GENERIC, Result, op};

use super::calls::Argument;
use super::locals::Local;
use super::{Body, Leaves};
use crate::types::Type;
use crate::{metadata, unsupported};

impl Body<'_> {
    /// Reads the arguments of an intrinsic that names a register in metadata. `None` if this is no such intrinsic.
    pub(super) fn register_intrinsic(&mut self, name: &str, ty: Type) -> Result<Option<Local>> {
        match name {
            "read_register" | "read_volatile_register" => self.read_register(ty).map(Some),
            _ => Ok(None),
        }
    }

    fn read_register(&mut self, ty: Type) -> Result<Local> {
        self.lex.expect(b'(')?;
        self.lex.expect_word("metadata")?;
        let name = self.source.metadata.text(self.source.text, metadata::reference(&mut self.lex)?)?;
        self.lex.expect(b')')?;
        self.call_attributes()?;
        let Some(ty) = ty.ty().filter(|_| name == Some(b"sp")) else {
            return Err(unsupported(self.start, "reading a named register other than `sp`", "use inline assembly"));
        };
        let stack = self.builder.compute(op::G_STACKSAVE, self.pointer, &[])?;
        self.builder.reinterpret(ty, stack).map(Local::Value)
    }

    /// `None` if the machine has no such intrinsic.
    pub(super) fn machine_intrinsic(
        &mut self,
        name: &str,
        results: &[Ty],
        arguments: &[Argument],
    ) -> Result<Option<Leaves>> {
        let opcode = match (name, arguments) {
            ("prefetch", _) => return Ok(Some(Leaves::new())),
            ("trap" | "debugtrap" | "ubsantrap", _) => op::G_TRAP,
            ("thread.pointer", []) => op::G_THREAD_POINTER,
            ("frameaddress" | "returnaddress", [depth]) => {
                if self.immediate(depth.value)? != 0 {
                    return Err(unsupported(self.start, "looking into the frames of callers", "ask for level 0"));
                }
                if name == "frameaddress" { op::G_FRAME_ADDRESS } else { op::G_RETURN_ADDRESS }
            }
            _ => {
                let opcode = self.target_opcode(name);
                return opcode.map(|opcode| self.target_intrinsic(opcode, results, arguments)).transpose();
            }
        };
        Ok(Some(Leaves::from_slice(&self.builder.instruction(opcode, results, &[], &[])?)))
    }

    /// `arm.smlad` is the `op` that the target's rules call `G_ARM_SMLAD`.
    fn target_opcode(&self, name: &str) -> Option<Opcode> {
        let opcode = self.source.rules.opcode_named(&format!("G_{}", name.to_ascii_uppercase().replace('.', "_")))?;
        (usize::from(opcode.0) >= GENERIC.insts.len()).then_some(opcode)
    }

    /// An access is volatile, and of the `elementtype` at the first pointer or else of the first operand's type.
    fn target_intrinsic(&mut self, opcode: Opcode, results: &[Ty], arguments: &[Argument]) -> Result<Leaves> {
        let info = self.source.rules.inst(opcode);
        let mut inputs = Vec::new();
        for (index, argument) in arguments.iter().enumerate() {
            inputs.push(match info.operands.get(results.len() + index).map(|declared| declared.kind) {
                Some(OperandKind::Immediate(_)) => Operand::Imm(self.immediate(argument.value)?),
                _ => argument.value.into(),
            });
        }
        let mut mems = Vec::new();
        if let Some(address) =
            arguments.iter().find(|argument| info.accesses == 1 && self.ty(argument.value).is_pointer())
        {
            let own = results.first().copied().unwrap_or(self.ty(arguments[0].value));
            let ty = address.attributes.element.and_then(Type::ty).unwrap_or(own);
            let access = if info.props.contains(Props::STORES) { Access::Store } else { Access::Load };
            let memory = Memory::aligned(address.attributes.param.align).volatile(true);
            mems.push(self.builder.mem_operand(access, ty.bytes(), address.value, memory)?);
        }
        Ok(Leaves::from_slice(&self.builder.instruction(opcode, results, &inputs, &mems)?))
    }
}
