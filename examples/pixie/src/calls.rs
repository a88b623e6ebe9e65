//! The calling convention: values travel in `r0` to `r7`, and a call may change every register.

use tinsel::codegen::lowering::{Assignment, CallingConvention, Location, Part, lower_transfer};
use tinsel::mir::{Align, Cursor, Inst, Operand, Param, Passing};
use tinsel::selector::tables::{RuleSet, UnitSet};
use tinsel::selector::{Context, Lowering};
use tinsel::{Error, Result, Signature, Ty};

use crate::Pixie;
use crate::frame::ALLOCATABLE;
use crate::rules::{RULES, class, op};

const ARGUMENT_REGISTERS: usize = 8;

/// Gives each 64 bits of each value the next register, if there are enough.
fn in_registers(values: &[Param]) -> Option<Assignment> {
    let mut free = RULES.class(class::GPR).order[..ARGUMENT_REGISTERS].iter();
    let mut assignment = Assignment::default();
    for (value, index) in values.iter().zip(0..) {
        let ty = if value.ty.is_pointer() { value.ty } else { Ty::S64 };
        for _ in 0..value.ty.bits().div_ceil(64) {
            assignment.parts.push(Part::new(index, ty, Location::Reg(*free.next()?)));
        }
    }
    Some(assignment)
}

impl CallingConvention for Pixie {
    fn rules(&self) -> &'static RuleSet {
        &RULES
    }

    fn pointer(&self) -> Ty {
        Ty::pointer(0, 64)
    }

    fn stack_align(&self) -> Align {
        Align::of(8)
    }

    fn params(&self, signature: &Signature) -> Result<Assignment> {
        let copies_memory = signature.params.iter().any(|param| matches!(param.passing, Passing::ByValue(_)));
        let assignment = in_registers(&signature.params).filter(|_| !copies_memory && signature.variadic.is_none());
        assignment.ok_or_else(|| Error::new("Pixie passes a fixed list of values, in at most eight registers"))
    }

    fn results(&self, signature: &Signature) -> Result<Option<Assignment>> {
        Ok(in_registers(&signature.results))
    }

    fn call(&self, cursor: &mut Cursor, callee: Operand, reads: UnitSet) {
        let opcode = if callee.value().is_some() { op::CALLR } else { op::CALL };
        cursor.emit(opcode, 0, &[callee, Operand::reads(reads), Operand::writes(ALLOCATABLE)]);
    }

    fn leave(&self, cursor: &mut Cursor, reads: UnitSet) {
        cursor.emit(op::RET, 0, &[Operand::reads(reads)]);
    }
}

/// What the `custom` clause asks for.
impl Lowering for Pixie {
    fn pointer_type(&self) -> Ty {
        self.pointer()
    }

    fn lower(&mut self, cursor: &mut Cursor, inst: Inst, context: &Context) -> Result<()> {
        lower_transfer(cursor.function, inst, self, context)
    }
}
