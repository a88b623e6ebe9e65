//! The walk's steps for the instructions that leave nothing to weigh, as nearly all do.
//!
//! Such an instruction has at most one result, no tie, and a suitable register at hand for each value. Only a copy may
//! name a machine register that values could get. Nothing relies on its choosing as [`Walk::visit`](super::Walk) would.

use tinsel_ir::mir::{Entity, Function, Inst, Operand, Value};
use tinsel_ir::op;
use tinsel_ir::tables::{ClassId, OperandKind, PhysReg, UnitSet};

use super::registers::Registers;
use crate::regalloc::RegisterFile;

const MAX_INPUTS: usize = 3;

/// What is left to do for an instruction.
pub(super) enum Rest {
    Everything,
    /// It has its registers. Its result, if that is given, is to be stored.
    Finish(Option<(Value, PhysReg)>),
}

/// Goes up from `next`, which it moves on, to the first instruction that leaves something to do.
#[inline(never)]
pub(super) fn allocate_run(
    function: &mut Function,
    registers: &mut Registers,
    file: &RegisterFile,
    next: &mut Option<Inst>,
) -> Option<(Inst, Rest)> {
    loop {
        let inst = (*next)?;
        *next = function.prev(inst);
        let Some(stored) = allocate(function, registers, file, inst) else { return Some((inst, Rest::Everything)) };
        if stored.is_some() || matches!(function.opcode(inst), op::COPY | op::G_PHI) {
            return Some((inst, Rest::Finish(stored)));
        }
    }
}

/// Returns the result if that is to be stored. `None` means that nothing has been changed.
#[inline(always)]
fn allocate(
    function: &mut Function,
    registers: &mut Registers,
    file: &RegisterFile,
    inst: Inst,
) -> Option<Option<(Value, PhysReg)>> {
    let (opcode, results, operands) = (function.opcode(inst), function.result_count(inst), function.operands(inst));
    let declared = match opcode {
        op::G_PHI => &[][..],
        op::G_IMPLICIT_DEF => return None,
        _ => file.simple_operands(opcode).filter(|declared| declared.len() == operands.len())?,
    };
    let needed = |index: usize, class| match declared.get(index).map(|declared| declared.kind) {
        Some(OperandKind::Register(needed)) => needed,
        _ => class,
    };
    let mut choice = Choice { function, file, taken: registers.occupied | registers.reserved };
    let (mut result, mut hint, mut reserved, mut written) = (None, None, registers.reserved, UnitSet::EMPTY);
    match operands.get(..results)? {
        [] => {}
        &[Operand::Value(value)] => {
            let (home, class) = (&registers.homes[value], function.class(value)?);
            let reg = match home.reg {
                _ if !home.has_slot() && (home.reg.is_none() || function.uses(value) > 0) => return None,
                Some(reg) => Some(reg).filter(|&reg| choice.suits(reg, class, needed(0, class)))?,
                None => choice.pick(value, class, needed(0, class), None)?,
            };
            (result, hint, written) = (Some((value, reg, home.has_slot())), Some(reg), file.units(reg));
            choice.taken = registers.occupied.without(written) | reserved;
        }
        &[Operand::Reg(reg)] => {
            (hint, written) = (Some(reg), file.units(reg));
            if written.overlaps(file.allocatable()) {
                (opcode == op::COPY && !written.overlaps(registers.occupied)).then_some(())?;
                reserved = reserved.without(written);
                choice.taken = registers.occupied | reserved;
            }
        }
        _ => return None,
    }
    let (mut inputs, mut count) = ([(0, Value::new(0), PhysReg(0)); MAX_INPUTS], 0);
    for (index, operand) in operands.iter().enumerate().skip(results) {
        if let Operand::Value(value) = *operand {
            let class = function.class(value)?;
            let earlier = || inputs[..count].iter().find(|input| input.1 == value).map(|input| input.2);
            let reg = match registers.homes[value].reg.or_else(earlier) {
                Some(reg) => Some(reg).filter(|&reg| choice.suits(reg, class, needed(index, class)))?,
                None => choice.pick(value, class, needed(index, class), hint.take())?,
            };
            choice.taken |= file.units(reg);
            *inputs.get_mut(count)? = (index, value, reg);
            count += 1;
        } else if let Operand::Reg(reg) = *operand
            && let read = file.units(reg) & file.allocatable()
            && !read.is_empty()
        {
            let held = result.and_then(|result| registers.homes[result.0].reg);
            let others = registers.occupied.without(held.map_or(UnitSet::EMPTY, |held| file.units(held)));
            (opcode == op::COPY && !read.overlaps(others)).then_some(())?;
            reserved |= read;
        }
    }

    let place = function.place_of_operands(inst);
    (registers.reserved, registers.written) = (reserved, registers.written | written);
    if let Some((value, reg, _)) = result {
        registers.release(value, file);
        function.put_register(place, 0, true, reg);
    }
    for &(index, value, reg) in &inputs[..count] {
        registers.hold(value, reg, file);
        function.put_register(place, index, false, reg);
    }
    Some(result.and_then(|(value, reg, is_stored)| is_stored.then_some((value, reg))))
}

struct Choice<'a> {
    function: &'a Function,
    file: &'a RegisterFile,
    taken: UnitSet,
}

impl Choice<'_> {
    /// Whether a register that a value of a class has will do where another is needed.
    #[inline(always)]
    fn suits(&self, reg: PhysReg, class: ClassId, needed: ClassId) -> bool {
        needed == class || self.file.is_usable(needed, reg)
    }

    /// A free register for a value.
    #[inline(always)]
    fn pick(&self, value: Value, class: ClassId, needed: ClassId, hint: Option<PhysReg>) -> Option<PhysReg> {
        let is_free = |&reg: &PhysReg| {
            !self.file.units(reg).overlaps(self.taken)
                && self.file.is_usable(class, reg)
                && self.suits(reg, class, needed)
        };
        for hint in [super::source_of(self.function, value), hint] {
            if hint.as_ref().is_some_and(is_free) {
                return hint;
            }
        }
        self.file.order(class).iter().copied().find(is_free)
    }
}
