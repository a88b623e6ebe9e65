//! The Procedure Call Standard for the Arm 64-bit Architecture.

use tinsel_ir::mir::{Align, Cursor, Extension, Function, Operand, Param, Passing, Signature, Ty};
use tinsel_ir::tables::{PhysReg, RuleSet, UnitSet};
use tinsel_ir::{Error, Result, op as generic};
use tinsel_patterns::aarch64::{op, reg};
use tinsel_selector::lowering::{Assignment, CallingConvention, Location, Part};

use crate::registers::CALL_CLOBBERED;

pub(crate) const POINTER: Ty = Ty::pointer(0, 64);
pub(crate) const STACK_ALIGN: Align = Align::of(16);
/// How many registers of each kind carry arguments.
pub(crate) const ARGUMENT_REGISTERS: u32 = 8;
const MAX_STACK_BYTES: u64 = 1 << 29;

pub(crate) struct Aapcs64(pub &'static RuleSet);

/// Gives values their places, one aggregate after another.
#[derive(Default)]
pub(crate) struct Assigner {
    pub out: Assignment,
    pub next_general: u32,
    pub next_vector: u32,
    index: u32,
}

impl Assigner {
    /// Each value that is passed as `continued` belongs to the aggregate before it.
    pub fn over(values: &[Param], continued: Passing) -> Result<Assigner> {
        let mut assigner = Assigner::default();
        for members in values.chunk_by(|_, next| next.passing == continued) {
            let is_whole = members.iter().all(|member| member.ty == members[0].ty);
            members
                .chunks(if is_whole { members.len() } else { 1 })
                .try_for_each(|members| assigner.assign(members))?;
        }
        Ok(assigner)
    }

    fn assign(&mut self, members: &[Param]) -> Result<()> {
        let first = &members[0];
        let (part, parts_each) = parts_of(first.ty);
        let count = parts_each * members.len() as u32;
        let natural = if first.ty.bits() > 64 { STACK_ALIGN } else { Align::of(8) };
        let align = first.stack_align.unwrap_or(natural).clamp(Align::of(8), STACK_ALIGN);
        let start = match first.passing {
            Passing::ResultAddress => Location::Reg(reg::X8),
            Passing::ByValue(size) => self.on_stack(size.into(), first.align.clamp(align, STACK_ALIGN))?,
            _ => {
                let (next, file) = match part.is_float() {
                    true => (&mut self.next_vector, reg::V0),
                    false => (&mut self.next_general, reg::X0),
                };
                let number = if align == STACK_ALIGN && !part.is_float() { next.next_multiple_of(2) } else { *next };
                // What does not fit as a whole goes on the stack, and so does all of its kind after it.
                *next = (number + count).min(ARGUMENT_REGISTERS);
                match number + count <= ARGUMENT_REGISTERS {
                    true => Location::Reg(file.nth(number)),
                    false => self.on_stack(u64::from(count) * u64::from(part.bytes()), align)?,
                }
            }
        };
        let location = |step| match start {
            Location::Reg(first) => Location::Reg(first.nth(step)),
            Location::Stack(offset) => Location::Stack(offset + (step * part.bytes()) as i32),
        };
        self.out.parts.extend((0..count).map(|step| Part::new(self.index + step / parts_each, part, location(step))));
        self.index += members.len() as u32;
        Ok(())
    }

    fn on_stack(&mut self, bytes: u64, align: Align) -> Result<Location> {
        let start = self.out.stack_bytes.next_multiple_of(align.bytes());
        let end = (u64::from(start) + bytes).next_multiple_of(8);
        if end > MAX_STACK_BYTES {
            return Err(Error::new("the arguments need more than 512 MiB of stack"));
        }
        self.out.stack_bytes = end as u32;
        Ok(Location::Stack(start as i32))
    }
}

/// The type and number of the registers that a value takes.
fn parts_of(ty: Ty) -> (Ty, u32) {
    match ty.bits() {
        _ if ty.is_float() || ty == POINTER => (ty, 1),
        ..=64 if ty.is_vector() => (Ty::F64, 1),
        bits if ty.is_vector() => (Ty::F128, bits.div_ceil(128)),
        ..=32 => (Ty::S32, 1),
        bits => (Ty::S64, bits.div_ceil(64)),
    }
}

/// The callee, as a value unless a relocation can name it.
fn reach(cursor: &mut Cursor, callee: Operand) -> Operand {
    match callee {
        Operand::Symbol(_, offset) if offset != 0 => cursor.compute(generic::G_GLOBAL_VALUE, POINTER, &[callee]).into(),
        _ => callee,
    }
}

impl CallingConvention for Aapcs64 {
    fn rules(&self) -> &'static RuleSet {
        self.0
    }

    fn pointer(&self) -> Ty {
        POINTER
    }

    fn stack_align(&self) -> Align {
        STACK_ALIGN
    }

    fn params(&self, signature: &Signature) -> Result<Assignment> {
        Ok(Assigner::over(&signature.params, Passing::NextMember)?.out)
    }

    fn results(&self, signature: &Signature) -> Result<Option<Assignment>> {
        let assigned = Assigner::over(&signature.results, Passing::Direct).ok();
        Ok(assigned.map(|assigned| assigned.out).filter(|assignment| assignment.stack_bytes == 0))
    }

    /// A truth value is a byte that holds 0 or 1, though clang gives it no attribute here.
    fn extension(&self, value: &Param) -> Extension {
        if value.ty == Ty::S1 && value.extension == Extension::Any { Extension::Zero } else { value.extension }
    }

    fn call(&self, cursor: &mut Cursor, callee: Operand, reads: UnitSet) {
        let callee = reach(cursor, callee);
        let opcode = if callee.value().is_some() { op::BLR } else { op::BL };
        cursor.emit(opcode, 0, &[callee, Operand::reads(reads), Operand::writes(CALL_CLOBBERED)]);
    }

    fn tail_call(&self, cursor: &mut Cursor, callee: Operand, reads: UnitSet) {
        const TARGET: PhysReg = reg::X17;
        match reach(cursor, callee) {
            Operand::Value(address) => {
                cursor.copy(TARGET, address);
                cursor.emit(op::TailBR, 0, &[TARGET.into(), Operand::reads(reads)]);
            }
            name => _ = cursor.emit(op::TailB, 0, &[name, Operand::reads(reads)]),
        }
    }

    fn allows_tail_calls(&self, _: &Function) -> bool {
        true
    }

    fn leave(&self, cursor: &mut Cursor, reads: UnitSet) {
        cursor.emit(op::RET, 0, &[Operand::reads(reads)]);
    }
}
