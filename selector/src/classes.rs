//! Gives values their register classes: first that of their bank, then a narrower one where an instruction needs it.

use tinsel_ir::Machine;
use tinsel_ir::mir::{Cursor, Function, Inst, Operand, Position, Slot, Value};
use tinsel_ir::op::view;
use tinsel_tables::{ClassId, InstInfo, OperandKind, PhysReg, RegisterRole, RuleSet, Shape, TypeSet};

/// The types that live in registers.
pub(crate) fn banked_types(machine: &Machine) -> TypeSet {
    let present = machine.rules.banks.iter().filter(|bank| machine.has(bank.needs));
    present.fold(TypeSet::default(), |types, bank| types | bank.types)
}

/// The class of each type's bank. Keep one for each thread.
#[derive(Default)]
pub struct Banks(Option<(Machine, [Option<ClassId>; Shape::CAPACITY])>);

impl Banks {
    /// Gives each value that has no class that of its type's bank.
    pub fn assign(&mut self, function: &mut Function, machine: &Machine) {
        self.0.take_if(|known| known.0 != *machine);
        let (_, classes) = self.0.get_or_insert_with(|| {
            let mut classes = [None; Shape::CAPACITY];
            for bank in machine.rules.banks.iter().rev().filter(|bank| machine.has(bank.needs)) {
                bank.types.shapes().for_each(|shape| classes[shape.index()] = Some(bank.class));
            }
            (*machine, classes)
        });
        function.fill_classes(|ty| classes[ty.shape().index()]);
    }
}

/// Makes a target instruction's values suit its operands, and folds the addresses of stack objects into it.
#[inline]
pub(crate) fn constrain_operands(function: &mut Function, rules: &RuleSet, inst: Inst, info: &InstInfo) {
    let operands = function.place_of_operands(inst);
    for (index, declared) in info.operands.iter().enumerate() {
        let OperandKind::Register(class) = declared.kind else { continue };
        let Some(value) = function.value_at(operands, index) else { continue };
        match fit(function, rules, value, class) {
            Some(Fitted::Value(_)) => {}
            Some(Fitted::Slot(slot)) => function.set_operand(inst, index, slot.into()),
            None => copy_through(function, rules, inst, index, value, class),
        }
    }
}

/// What a register operand holds for a value.
#[derive(Clone, Copy)]
pub(crate) enum Fitted {
    Value(Value),
    /// The stack object whose address that is.
    Slot(Slot),
}

/// Makes a value suit an operand of a class. `None` means that it takes a copy.
#[inline(always)]
pub(crate) fn fit(function: &mut Function, rules: &RuleSet, value: Value, class: ClassId) -> Option<Fitted> {
    if rules.class(class).takes_slots
        && let Some(address) = function.def_as(value, view::G_FRAME_INDEX)
    {
        return Some(Fitted::Slot(address.slot));
    }
    constrain(function, rules, value, class).then_some(Fitted::Value(value))
}

/// Narrows the class of `new` so that the users of `old` can read it instead, if that is possible.
#[inline]
pub(crate) fn stands_in_for(function: &mut Function, rules: &RuleSet, new: Value, old: Value) -> bool {
    function.class(old).is_none_or(|class| constrain(function, rules, new, class))
}

/// Narrows a value's class to one that is needed, if that is possible.
#[inline(always)]
pub(crate) fn constrain(function: &mut Function, rules: &RuleSet, value: Value, needed: ClassId) -> bool {
    function.class(value) == Some(needed) || narrow(function, rules, value, needed)
}

fn narrow(function: &mut Function, rules: &RuleSet, value: Value, needed: ClassId) -> bool {
    let members = |class| rules.class(class).members;
    match function.class(value) {
        Some(class) if members(needed).includes(members(class)) => true,
        Some(class) if !members(class).includes(members(needed)) => false,
        _ if copied_into(rules, needed).is_some() => false,
        _ => {
            function.set_class(value, needed);
            true
        }
    }
}

/// The one register of a class, if it has the role `copied_into`.
fn copied_into(rules: &RuleSet, class: ClassId) -> Option<PhysReg> {
    let &[only] = rules.class(class).order else { return None };
    rules.roles.registers[RegisterRole::CopiedInto as usize].iter().any(|reg| reg.0 == only).then_some(only)
}

#[cold]
fn copy_through(function: &mut Function, rules: &RuleSet, inst: Inst, index: usize, value: Value, class: ClassId) {
    let copy = copied_into(rules, class).map(Operand::Reg).unwrap_or_else(|| {
        let copy = function.new_value(function.ty(value));
        function.set_class(copy, class);
        copy.into()
    });
    function.set_operand(inst, index, copy);
    let (is_result, after) = (index < function.result_count(inst), Position::after(function, inst));
    let mut cursor = Cursor::before(function, inst);
    if is_result {
        cursor.position = after;
        cursor.copy(value, copy);
    } else {
        cursor.copy(copy, value);
    }
}
