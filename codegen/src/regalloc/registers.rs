//! The registers that one function may use, in the forms that allocation asks for.

use std::cell::OnceCell;

use tinsel_ir::Machine;
use tinsel_ir::tables::{ClassId, InstInfo, InstRole, Opcode, OperandInfo, PhysReg, Props, RegSet, UnitSet};

/// How many register files a thread remembers. Functions differ in what their frames take.
const REMEMBERED: usize = 4;

/// What an opcode's declaration asks beyond classes.
#[derive(Clone, Copy)]
enum Demands {
    /// These are its operands.
    Nothing(&'static [OperandInfo]),
    Ties,
    Other,
}

impl Demands {
    fn of(info: &InstInfo) -> Demands {
        if info.operands.iter().any(|input| input.tied_to.is_some()) {
            Demands::Ties
        } else if info.props.contains(Props::VARIADIC) || info.operands.iter().any(|result| result.early) {
            Demands::Other
        } else {
            Demands::Nothing(info.operands)
        }
    }
}

/// The latest register files.
#[derive(Default)]
pub(super) struct RegisterFiles {
    recent: Vec<RegisterFile>,
    made: u32,
}

impl RegisterFiles {
    pub fn find(&mut self, machine: &Machine, allocatable: UnitSet) -> &RegisterFile {
        let known = self.recent.iter().position(|file| file.allocatable == allocatable && file.machine == *machine);
        let place = known.unwrap_or_else(|| {
            self.made = self.made.wrapping_add(1);
            self.recent.truncate(REMEMBERED - 1);
            self.recent.insert(0, RegisterFile::new(*machine, allocatable, self.made));
            0
        });
        &self.recent[place]
    }
}

pub(super) struct RegisterFile {
    machine: Machine,
    allocatable: UnitSet,
    /// The rule set's own, one step nearer.
    units: &'static [UnitSet; 256],
    /// For each unit, the registers that contain it.
    containing: Vec<RegSet>,
    /// For each class, its allocatable members.
    usable: Vec<RegSet>,
    /// For each class, their units.
    usable_units: Vec<UnitSet>,
    opcodes: Vec<Demands>,
    /// For each register, what spills it and what reloads it.
    transfers: Vec<OnceCell<[Option<Opcode>; 2]>>,
    version: u32,
}

impl RegisterFile {
    fn new(machine: Machine, allocatable: UnitSet, version: u32) -> RegisterFile {
        let (rules, mut containing) = (machine.rules, vec![RegSet::EMPTY; UnitSet::CAPACITY]);
        for (index, reg) in rules.registers.iter().enumerate() {
            reg.units.indices().for_each(|unit| containing[unit] |= RegSet::only(index));
        }
        let is_usable = |&reg: &usize| !rules.units[reg].is_empty() && allocatable.includes(rules.units[reg]);
        let all: RegSet = (0..rules.registers.len()).filter(is_usable).collect();
        let usable: Vec<_> = rules.classes.iter().map(|class| class.members & all).collect();
        let units_of = |regs: &RegSet| regs.indices().fold(UnitSet::EMPTY, |all, reg| all | rules.units[reg]);
        RegisterFile {
            machine,
            allocatable,
            units: rules.units,
            containing,
            usable_units: usable.iter().map(units_of).collect(),
            usable,
            opcodes: rules.insts.iter().map(Demands::of).collect(),
            transfers: vec![OnceCell::new(); rules.registers.len()],
            version,
        }
    }

    /// It tells this file from the others.
    pub fn version(&self) -> u32 {
        self.version
    }

    #[inline]
    pub fn has_ties(&self, opcode: Opcode) -> bool {
        matches!(self.opcodes[usize::from(opcode.0)], Demands::Ties)
    }

    /// The declared operands of an opcode that asks nothing beyond their classes.
    #[inline]
    pub fn simple_operands(&self, opcode: Opcode) -> Option<&'static [OperandInfo]> {
        if let Demands::Nothing(operands) = self.opcodes[usize::from(opcode.0)] { Some(operands) } else { None }
    }

    /// What spills a register, or what reloads it.
    #[inline]
    pub fn transfer(&self, role: InstRole, reg: PhysReg) -> Option<Opcode> {
        let find = || [InstRole::Spill, InstRole::Reload].map(|role| self.machine.opcode_for(role, &[reg]));
        self.transfers[usize::from(reg.0)].get_or_init(find)[usize::from(role == InstRole::Reload)]
    }

    #[inline]
    pub fn containing(&self, unit: usize) -> RegSet {
        self.containing[unit]
    }

    #[inline]
    pub fn allocatable(&self) -> UnitSet {
        self.allocatable
    }

    #[inline]
    pub fn units(&self, reg: PhysReg) -> UnitSet {
        self.units[usize::from(reg.0)]
    }

    #[inline]
    pub fn usable(&self, class: ClassId) -> RegSet {
        self.usable[usize::from(class.0)]
    }

    #[inline]
    pub fn is_usable(&self, class: ClassId, reg: PhysReg) -> bool {
        self.usable[usize::from(class.0)].contains(reg)
    }

    /// A class's registers, in the order to try them.
    #[inline]
    pub fn order(&self, class: ClassId) -> &'static [PhysReg] {
        self.machine.rules.class(class).order
    }

    #[inline]
    pub fn usable_units(&self, class: ClassId) -> UnitSet {
        self.usable_units[usize::from(class.0)]
    }

    /// The members of `regs` that have none of these units.
    #[inline]
    pub fn clear_of(&self, regs: RegSet, units: UnitSet) -> RegSet {
        (units & self.allocatable).indices().fold(regs, |regs, unit| regs.without(self.containing[unit]))
    }
}

/// The set with one member.
#[inline]
pub(super) fn only(reg: PhysReg) -> RegSet {
    RegSet::only(reg.0.into())
}
