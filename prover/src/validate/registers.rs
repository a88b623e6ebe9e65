//! The register file.

use std::rc::Rc;

use smallvec::SmallVec;
use tinsel_tables::{PhysReg, RegisterRole, RuleSet, UnitSet};

use super::check::Check;
use super::failure::{Going, unsupported};
use super::names::Name;
use super::path::{Cell, Memory, Path, Side};
use crate::logic::{FALSE, Term};

#[derive(Clone)]
pub struct Registers {
    /// By unit.
    cells: SmallVec<[Cell; 40]>,
    /// The units that hold what `source` left in them. Most are never read, so they get their terms only then.
    untouched: UnitSet,
    source: Source,
    pub stack_pointer: Term,
}

/// What has given registers their contents.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Source {
    Caller,
    /// The call that left this state of memory.
    Callee(Memory),
    /// Nothing reads them on this side.
    Dead(Side),
}

impl Registers {
    pub fn new(source: Source, stack_pointer: Term) -> Registers {
        Registers { cells: SmallVec::new(), untouched: UnitSet::ALL, source, stack_pointer }
    }

    pub fn set_unit(&mut self, unit: usize, cell: Cell) {
        if self.cells.len() <= unit {
            self.cells.resize(unit + 1, FALSE.into());
        }
        (self.cells[unit], self.untouched) = (cell, self.untouched.without(UnitSet::only(unit)));
    }
}

/// The width of each unit, if each register is made of units of one width.
pub fn unit_widths(rules: &RuleSet) -> Going<Vec<u32>> {
    let mut widths = vec![None; UnitSet::CAPACITY];
    for reg in rules.registers {
        for unit in reg.units.indices() {
            let width = u32::from(reg.bits) / reg.units.len() as u32;
            if *widths[unit].get_or_insert(width) != width || reg.bits > 128 {
                return unsupported(format!("a register such as {}", reg.name));
            }
        }
    }
    Ok(widths.into_iter().map(|width| width.unwrap_or(1)).collect())
}

impl Check<'_> {
    /// Code with a frame finds the stack pointer below what the call has pushed.
    pub fn registers_on_entry(&mut self, side: Side) -> Rc<Registers> {
        let pushed = if self.code(side).is_framed() { self.machine.abi().pushed_bytes } else { 0 };
        Rc::new(Registers::new(Source::Caller, self.on_stack(-i64::from(pushed))))
    }

    pub fn unit(&mut self, registers: &Registers, unit: usize) -> Cell {
        if !registers.untouched.has(unit) {
            return registers.cells[unit];
        }
        let width = self.unit_widths[unit];
        // The half that no callee keeps is never read.
        let kept = if self.machine.abi().half_saved.has(unit) { width / 2 } else { width };
        let contents = self.variable(Name::Unit(registers.source, unit), kept);
        self.terms.zext(contents, width).into()
    }

    pub fn register(&mut self, registers: &Registers, reg: PhysReg) -> Cell {
        let info = self.machine.rules.register(reg);
        let mut units = info.units.indices();
        let Some(lowest) = units.next() else {
            let is_stack_pointer = self.machine.register(RegisterRole::StackPointer) == Some(reg);
            return if is_stack_pointer {
                registers.stack_pointer
            } else if info.is_zero {
                self.terms.constant(0, info.bits.into())
            } else {
                self.variable(Name::Fixed(reg), info.bits.into())
            }
            .into();
        };
        let lowest = self.unit(registers, lowest);
        units.fold(lowest, |low, unit| {
            let high = self.unit(registers, unit);
            self.concat(high, low)
        })
    }

    pub fn set_register(&mut self, path: &mut Path, side: Side, reg: PhysReg, cell: Cell) -> Going<()> {
        let info = self.machine.rules.register(reg);
        let (registers, bits) =
            (Rc::make_mut(&mut path.registers[side as usize]), self.terms.zext(cell.bits, info.bits.into()));
        if info.units.is_empty() {
            if self.machine.register(RegisterRole::StackPointer) != Some(reg) {
                return unsupported(format!("a write to {}", info.name));
            }
            registers.stack_pointer = bits;
        }
        for (unit, place) in info.units.indices().zip(0..) {
            let width = self.unit_widths[unit];
            registers.set_unit(unit, Cell { bits: self.terms.extract(bits, place * width, width), ..cell });
        }
        Ok(())
    }

    /// Gives some units what a call leaves in them.
    pub fn clobber(&mut self, path: &mut Path, side: Side, units: UnitSet, after: Memory) {
        let registers = Rc::make_mut(&mut path.registers[side as usize]);
        let kept = match registers.source {
            Source::Dead(_) => UnitSet::EMPTY,
            _ => {
                registers.untouched.without(units)
                    & (self.machine.rules.roles.general | self.machine.rules.roles.status)
            }
        };
        let cells: SmallVec<[_; 32]> = kept.indices().map(|unit| (unit, self.unit(registers, unit))).collect();
        cells.into_iter().for_each(|(unit, cell)| registers.set_unit(unit, cell));
        (registers.untouched, registers.source) = (registers.untouched | units, Source::Callee(after));
    }
}
