//! Proves an allocation right by comparing the function before and after. It shares no code with the allocators.
//!
//! [`meaning`] names what each instruction read before. [`shape`] checks all that one instruction can show.
//! [`trace`] follows each read backwards along every path, through copies and slots, to what wrote it.

mod meaning;
mod shape;
mod trace;

use smallvec::SmallVec;
use tinsel_ir::analysis::Cfg;
use tinsel_ir::mir::{Block, Entity, Function, Inst, Slot};
use tinsel_ir::tables::{PhysReg, RegInfo, RuleSet, UnitSet};
use tinsel_ir::{Error, Result};

/// Contents are followed in parts of this size, so that a double may be read as two singles.
const PART_BITS: usize = 32;

/// A place that holds one part.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
enum Cell {
    Unit { unit: u8, part: u8 },
    Slot { slot: Slot, part: u8 },
}

/// A function before and after allocation. Instructions, blocks and slots that are in both have the same ids.
pub(super) struct Comparison<'a> {
    pub before: &'a Function,
    pub after: &'a Function,
    pub rules: &'static RuleSet,
    pub allocatable: UnitSet,
    /// What the allocator says that the function writes.
    pub written: UnitSet,
    /// The most parts that any unit has.
    parts_of_unit: usize,
}

impl<'a> Comparison<'a> {
    pub fn new(
        before: &'a Function,
        after: &'a Function,
        rules: &'static RuleSet,
        allocatable: UnitSet,
        written: UnitSet,
    ) -> Self {
        let parts_of_unit = rules.registers.iter().map(parts_of_unit).max().unwrap_or(1);
        Comparison { before, after, rules, allocatable, written, parts_of_unit }
    }

    pub fn check(&self) -> Result<()> {
        self.check_shape()?;
        let mut cfg = Cfg::default();
        cfg.compute(self.before, self.rules);
        let meaning = meaning::Meaning::of(self, &cfg);
        cfg.compute(self.after, self.rules);
        trace::check_reads(self, &meaning, &cfg)
    }

    fn is_new(&self, inst: Inst) -> bool {
        inst.index() >= self.before.inst_count()
    }

    fn is_new_block(&self, block: Block) -> bool {
        block.index() >= self.before.block_count()
    }

    fn is_new_slot(&self, slot: Slot) -> bool {
        slot.index() >= self.before.slots.len()
    }

    /// Whether allocation can affect a register.
    fn is_tracked(&self, reg: PhysReg) -> bool {
        self.rules.units(reg).overlaps(self.allocatable)
    }

    /// The cells of a register, lowest bits first.
    fn cells(&self, reg: PhysReg) -> SmallVec<[Cell; 4]> {
        let info = self.rules.register(reg);
        cells_of(info.units & self.allocatable, parts_of_unit(info)).collect()
    }

    /// Every cell of these units.
    fn all_cells(&self, units: UnitSet) -> impl Iterator<Item = Cell> + use<> {
        cells_of(units & self.allocatable, self.parts_of_unit)
    }

    #[cold]
    fn fault(&self, inst: Inst, what: impl std::fmt::Display) -> Error {
        let function = if inst.index() < self.after.inst_count() { self.after } else { self.before };
        let name = self.rules.inst(function.opcode(inst)).name;
        let block = function.block_of(inst).map(|block| format!(" in {block:?}")).unwrap_or_default();
        Error::new(format!("register allocation is wrong: {name}{block} {what}"))
            .note("this is a bug in Tinsel")
            .at(function[inst].origin)
    }
}

fn parts_of_unit(reg: &RegInfo) -> usize {
    (usize::from(reg.bits) / reg.units.len().max(1) / PART_BITS).max(1)
}

fn cells_of(units: UnitSet, parts: usize) -> impl Iterator<Item = Cell> {
    units.indices().flat_map(move |unit| (0..parts as u8).map(move |part| Cell::Unit { unit: unit as u8, part }))
}
