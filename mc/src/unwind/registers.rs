//! A target's registers as DWARF knows them.

use gimli::Register;
use gimli::write::CallFrameInstruction;
use tinsel_ir::Machine;
use tinsel_ir::tables::platform::Key;
use tinsel_ir::tables::{PhysReg, RegisterRole, UnitSet};

use crate::format::Format;

pub(crate) struct Registers {
    pub machine: Machine,
    numbers: Vec<Option<Register>>,
    pub stack_pointer: Option<PhysReg>,
    /// The column that holds the return address.
    pub return_address: Register,
    /// Those whose values a caller gets back. None lies within another.
    pub kept: Vec<PhysReg>,
}

impl Registers {
    pub fn new(format: &Format) -> Registers {
        let (machine, rules) = (format.cpu.machine(), format.cpu.machine().rules);
        let all = || (0..rules.registers.len()).map(|index| PhysReg(index as u8));
        // Unless the rules say, they count in the order of their declarations.
        let by_default = |reg: PhysReg| format.get(Key::Dwarf).is_none().then_some(Register(reg.0.into()));
        let mut numbers = Vec::from_iter(all().map(by_default));
        for (first, listed) in format.all(Key::Dwarf).filter_map(|line| line.numbers.split_first()) {
            (*first..).zip(listed).for_each(|(number, &reg)| numbers[reg as usize] = Some(Register(number as u16)));
        }
        let (link, reserved) = (machine.register(RegisterRole::ReturnAddress), machine.units(RegisterRole::Reserved));
        let saved = rules.abi.map_or(UnitSet::EMPTY, |_| machine.needs_saving());
        let is_kept = |&reg: &PhysReg| {
            let units = rules.units(reg);
            let is_own = !units.is_empty() && saved.includes(units) && !units.overlaps(reserved);
            numbers[usize::from(reg.0)].is_some() && (is_own || Some(reg) == link)
        };
        let is_within = |reg, other| reg != other && rules.units(other).includes(rules.units(reg));
        let is_widest = |&reg: &PhysReg| Some(reg) == link || !all().filter(is_kept).any(|other| is_within(reg, other));
        let kept = all().filter(is_kept).filter(is_widest).collect();
        let column = format.get(Key::ReturnColumn).map(|line| Register(line.numbers[0] as u16));
        let return_address = column.or_else(|| numbers[usize::from(link?.0)]).unwrap_or(Register(numbers.len() as u16));
        Registers {
            machine,
            stack_pointer: machine.register(RegisterRole::StackPointer),
            return_address,
            kept,
            numbers,
        }
    }

    #[inline]
    pub fn number(&self, reg: PhysReg) -> Option<Register> {
        self.numbers[usize::from(reg.0)]
    }

    /// How far a call moves the stack pointer down.
    pub fn pushed_bytes(&self) -> i32 {
        self.machine.rules.abi.map_or(0, |abi| abi.pushed_bytes as i32)
    }

    /// The rules that hold at the start of every function.
    pub fn on_entry(&self) -> Vec<CallFrameInstruction> {
        let (pushed, stack_pointer) = (self.pushed_bytes(), self.stack_pointer.and_then(|reg| self.number(reg)));
        let return_address = (pushed != 0).then_some(CallFrameInstruction::Offset(self.return_address, -pushed));
        stack_pointer.map(|reg| CallFrameInstruction::Cfa(reg, pushed)).into_iter().chain(return_address).collect()
    }
}
