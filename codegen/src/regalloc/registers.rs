//! The registers that one function may use, in the forms that allocation asks for.

use tinsel_ir::tables::{ClassId, InstInfo, Opcode, PhysReg, Props, RegSet, RuleSet, UnitSet};

/// What an opcode's declaration asks beyond classes.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Demands {
    Nothing,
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
            Demands::Nothing
        }
    }
}

/// Each register's units. Any register is in range.
struct Units([UnitSet; 256]);

impl Default for Units {
    fn default() -> Units {
        Units([UnitSet::EMPTY; _])
    }
}

#[derive(Default)]
pub(super) struct RegisterFile {
    rules: Option<&'static RuleSet>,
    allocatable: UnitSet,
    units: Units,
    /// For each unit, the registers that contain it.
    containing: Vec<RegSet>,
    /// For each class, its allocatable members.
    usable: Vec<RegSet>,
    /// For each class, their units.
    usable_units: Vec<UnitSet>,
    opcodes: Vec<Demands>,
    /// How many times it has been described.
    version: u32,
}

impl RegisterFile {
    pub fn describe(&mut self, rules: &'static RuleSet, allocatable: UnitSet) {
        if self.rules.is_some_and(|known| std::ptr::eq(known, rules)) && self.allocatable == allocatable {
            return;
        }
        let units = Units(RuleSet::units_of(rules.registers));
        let mut containing = vec![RegSet::EMPTY; UnitSet::CAPACITY];
        for (index, reg) in rules.registers.iter().enumerate() {
            reg.units.indices().for_each(|unit| containing[unit] |= RegSet::only(index));
        }
        let is_usable = |reg: &&PhysReg| !rules.units(**reg).is_empty() && allocatable.includes(rules.units(**reg));
        let usable_in = |order: &[PhysReg]| order.iter().filter(is_usable).fold(RegSet::EMPTY, |set, &r| set | only(r));
        let usable: Vec<_> = rules.classes.iter().map(|class| usable_in(class.order)).collect();
        let units_of = |regs: &RegSet| regs.indices().fold(UnitSet::EMPTY, |all, reg| all | units.0[reg]);
        let usable_units = usable.iter().map(units_of).collect();
        let mut opcodes = std::mem::take(&mut self.opcodes);
        if !self.rules.is_some_and(|known| std::ptr::eq(known, rules)) {
            opcodes = rules.insts.iter().map(Demands::of).collect();
        }
        let version = self.version.wrapping_add(1);
        *self =
            RegisterFile { rules: Some(rules), allocatable, units, containing, usable, usable_units, opcodes, version };
    }

    /// It changes whenever the description does.
    pub fn version(&self) -> u32 {
        self.version
    }

    #[inline]
    pub fn has_ties(&self, opcode: Opcode) -> bool {
        self.opcodes[usize::from(opcode.0)] == Demands::Ties
    }

    #[inline]
    pub fn is_simple(&self, opcode: Opcode) -> bool {
        self.opcodes[usize::from(opcode.0)] == Demands::Nothing
    }

    #[inline]
    pub fn allocatable(&self) -> UnitSet {
        self.allocatable
    }

    #[inline]
    pub fn units(&self, reg: PhysReg) -> UnitSet {
        self.units.0[usize::from(reg.0)]
    }

    #[inline]
    pub fn usable(&self, class: ClassId) -> RegSet {
        self.usable[usize::from(class.0)]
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
