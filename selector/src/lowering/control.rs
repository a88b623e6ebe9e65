//! The target's instructions that call and return, and the copies to and from the registers that those read.

use tinsel_ir::mir::{Cursor, Inst, Operand, Ty, Value};
use tinsel_ir::tables::{InstRole, Opcode, OperandKind, PhysReg, RegisterRole, UnitSet};
use tinsel_ir::{Error, Machine, Result, op};

/// Adds a call or a tail call of a symbol or a value, which reads these registers.
pub(super) fn transfer(
    cursor: &mut Cursor,
    machine: &Machine,
    role: InstRole,
    callee: Operand,
    reads: UnitSet,
) -> Result<Inst> {
    let class_of = |opcode: Opcode| match machine.rules.inst(opcode).operands[0].kind {
        OperandKind::Register(class) => Some(machine.rules.class(class)),
        _ => None,
    };
    let is_plain_name = matches!(callee, Operand::Symbol(_, 0) | Operand::Helper(_));
    let (opcode, callee) = match machine.opcodes(role).find(|&opcode| is_plain_name && class_of(opcode).is_none()) {
        Some(by_name) => (by_name, callee),
        None => {
            let Some((opcode, class)) = machine.opcodes(role).find_map(|opcode| Some((opcode, class_of(opcode)?)))
            else {
                return Err(Error::new(format!("the target has no `role {}` that takes an address", role.name())));
            };
            let address =
                callee.value().unwrap_or_else(|| cursor.compute(op::G_GLOBAL_VALUE, machine.abi().pointer, &[callee]));
            match *class.order {
                [only] => {
                    cursor.copy(only, address);
                    (opcode, only.into())
                }
                _ => (opcode, address.into()),
            }
        }
    };
    let operands = [callee, Operand::Reads(reads.into()), Operand::Writes(machine.call_clobbered().into())];
    Ok(cursor.emit(opcode, 0, &operands[..if role == InstRole::Call { 3 } else { 2 }]))
}

/// Adds a return with results in these registers.
pub(super) fn leave(cursor: &mut Cursor, machine: &Machine, reads: UnitSet) -> Result<()> {
    cursor.emit(machine.opcode(InstRole::Return)?, 0, &[Operand::Reads(reads.into())]);
    Ok(())
}

/// Copies to and from argument registers. A convention cannot pass a value in another register than its own.
pub(super) struct Copier<'a> {
    machine: &'a Machine,
    reserved: UnitSet,
}

impl Copier<'_> {
    pub fn new(machine: &Machine) -> Copier<'_> {
        Copier { machine, reserved: machine.units(RegisterRole::Reserved) }
    }

    pub fn send(&self, cursor: &mut Cursor, copies: &[(PhysReg, Value)]) -> Result<()> {
        copies.iter().try_for_each(|&(reg, value)| self.check(reg).map(|()| _ = cursor.copy(reg, value)))
    }

    pub fn receive(&self, cursor: &mut Cursor, reg: PhysReg, ty: Ty) -> Result<Value> {
        self.check(reg)?;
        let value = cursor.function.new_value(ty);
        cursor.copy(value, reg);
        Ok(value)
    }

    #[inline]
    fn check(&self, reg: PhysReg) -> Result<()> {
        if !self.machine.rules.units(reg).overlaps(self.reserved) {
            return Ok(());
        }
        let name = self.machine.rules.register(reg).name;
        Err(Error::new(format!("a value must be passed in {name}, which is reserved")))
    }
}
