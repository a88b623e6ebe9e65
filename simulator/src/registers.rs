//! The machine's registers.

use fastrand::Rng;
use tinsel_ir::tables::{PhysReg, RuleSet, UnitSet};

use crate::word::Word;

/// The contents of every unit, and then of the `fixed` registers, which have none.
#[derive(Clone)]
pub struct Registers {
    rules: &'static RuleSet,
    cells: Vec<Word>,
    /// The units that some register has.
    pub units: UnitSet,
}

impl Registers {
    /// Registers full of garbage.
    pub fn new(rules: &'static RuleSet, rng: &mut Rng) -> Registers {
        let cells = vec![Word::new(0, 1); UnitSet::CAPACITY + rules.registers.len()];
        let mut registers = Registers { rules, cells, units: UnitSet::EMPTY };
        for (index, reg) in (0..).zip(rules.registers) {
            registers.write(PhysReg(index), Word::garbage(registers.width(PhysReg(index)), rng));
            registers.units |= reg.units;
        }
        registers
    }

    #[inline]
    pub fn width(&self, reg: PhysReg) -> u32 {
        u32::from(self.rules.register(reg).bits).min(u128::BITS)
    }

    #[inline]
    pub fn read(&self, reg: PhysReg) -> Word {
        let units = self.rules.units(reg);
        if units.len() == 1 {
            return self.cells[units.indices().sum::<usize>()];
        }
        let parts = units.indices().map(|unit| self.cells[unit]);
        parts.reduce(Word::below).unwrap_or_else(|| self.cells[UnitSet::CAPACITY + usize::from(reg.0)])
    }

    /// `word` has the register's width.
    #[inline]
    pub fn write(&mut self, reg: PhysReg, word: Word) {
        let units = self.rules.units(reg);
        if units.len() == 1 {
            self.cells[units.indices().sum::<usize>()] = word;
            return;
        }
        let Some(width) = word.width.checked_div(units.len() as u32) else {
            self.cells[UnitSet::CAPACITY + usize::from(reg.0)] = word;
            return;
        };
        for (index, unit) in (0..).zip(units.indices()) {
            self.cells[unit] = word.slice(index * width, width);
        }
    }

    pub fn scramble(&mut self, units: UnitSet, rng: &mut Rng) {
        for unit in (units & self.units).indices() {
            self.cells[unit] = Word::garbage(self.cells[unit].width, rng);
        }
    }

    pub fn save(&self, units: UnitSet) -> Vec<Word> {
        units.indices().map(|unit| self.cells[unit]).collect()
    }

    /// Puts back what was saved, but for the upper halves of `halved`, and names a register that had changed.
    pub fn restore(&mut self, units: UnitSet, saved: &[Word], halved: UnitSet, rng: &mut Rng) -> Option<&'static str> {
        let mut changed = None;
        for (unit, &word) in units.indices().zip(saved) {
            let kept = if halved.overlaps(UnitSet::only(unit)) { word.slice(0, word.width / 2) } else { word };
            if self.cells[unit].slice(0, kept.width).bits != kept.bits {
                changed = Some(UnitSet::only(unit));
            }
            self.cells[unit] = if kept.width < word.width { kept.below(Word::garbage(kept.width, rng)) } else { word };
        }
        let changed = changed?;
        self.rules.registers.iter().find(|reg| reg.units.overlaps(changed)).map(|reg| reg.name)
    }
}
