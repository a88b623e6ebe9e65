//! Turns the copies that allocation leaves into the target's instructions.

use tinsel_ir::mir::{Cursor, Entity, Function, Inst, Operand};
use tinsel_ir::op::{self, view};
use tinsel_ir::tables::{InstRole, PhysReg, RuleSet};
use tinsel_ir::{Error, Machine, Result};
use tinsel_pipeline::Pass;

pub(crate) fn run(pass: &mut Pass) -> Result<()> {
    pass.keep_graph();
    let (function, machine) = (&mut *pass.function, &pass.context.machine);
    let mut next = 0;
    while let Some(inst) = function.find_by_opcode(next, |opcode| opcode == op::COPY) {
        next = inst.index() + 1;
        let copy = function.view(inst, view::COPY);
        let (Operand::Reg(to), Operand::Reg(from)) = (copy.d, copy.x) else { continue };
        if let Some(opcode) = machine.opcode_for(InstRole::Copy, &[to, from]) {
            function[inst].opcode = opcode;
        } else if copy_otherwise(function, inst, machine, to, from).is_none() {
            let [to, from] = [to, from].map(|reg| machine.rules.register(reg).name);
            return Err(Error::new(format!("no instruction copies {from} to {to}")).at(function[inst].origin));
        }
    }
    Ok(())
}

/// By an instruction that names its source outright, or else by a copy of each half, which is then still to come.
#[cold]
fn copy_otherwise(function: &mut Function, inst: Inst, machine: &Machine, to: PhysReg, from: PhysReg) -> Option<()> {
    let rules = machine.rules;
    let reads_it =
        |&opcode: &_| rules.copied_register(rules.inst(opcode)) == Some(from) && machine.takes(opcode, &[to]);
    if let Some(opcode) = machine.opcodes(InstRole::Copy).find(reads_it) {
        function.rewrite(inst, opcode, 1, &[to.into()]);
        return Some(());
    }
    if rules.register(to).bits != rules.register(from).bits || rules.units(to).overlaps(rules.units(from)) {
        return None;
    }
    for (to, from) in halves(rules, to)?.into_iter().zip(halves(rules, from)?) {
        Cursor::before(function, inst).copy(to, from);
    }
    function.remove(inst);
    Some(())
}

/// The low half first.
fn halves(rules: &RuleSet, whole: PhysReg) -> Option<[PhysReg; 2]> {
    let (bits, units) = (rules.register(whole).bits / 2, rules.units(whole));
    let is_half = |&reg: &PhysReg| {
        rules.register(reg).bits == bits && !rules.units(reg).is_empty() && units.includes(rules.units(reg))
    };
    let mut halves: Vec<_> = (0..rules.registers.len()).map(|index| PhysReg(index as u8)).filter(is_half).collect();
    halves.sort_by_key(|&half| rules.units(half).indices().next());
    <[PhysReg; 2]>::try_from(halves).ok().filter(|&[low, high]| !rules.units(low).overlaps(rules.units(high)))
}
