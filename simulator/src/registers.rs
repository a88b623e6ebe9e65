//! The machine's registers.

use fastrand::Rng;
use smallvec::SmallVec;
use tinsel_ir::tables::{PhysReg, RuleSet, UnitSet};

use crate::word::{Word, Words, integer_layout, repack, zeros};

/// The contents of every unit, and then of the `fixed` registers, which have none.
#[derive(Clone)]
pub struct Registers {
    rules: &'static RuleSet,
    cells: Vec<Words>,
    /// The units that some register has.
    pub units: UnitSet,
}

impl Registers {
    /// Registers full of garbage.
    pub fn new(rules: &'static RuleSet, rng: &mut Rng) -> Registers {
        let cells = vec![Words::new(); UnitSet::CAPACITY + rules.registers.len()];
        let mut registers = Registers { rules, cells, units: UnitSet::EMPTY };
        for (reg, info) in (0..=u8::MAX).map(PhysReg).zip(rules.registers) {
            let layout = integer_layout(info.bits.into());
            if info.is_zero {
                registers.cells[UnitSet::CAPACITY + usize::from(reg.0)] = layout.map(zeros).collect();
            } else {
                registers.write_all(reg, layout.map(|width| Word::garbage(width, rng)).collect());
            }
            registers.units |= info.units;
        }
        registers
    }

    #[inline]
    pub fn bits(&self, reg: PhysReg) -> u32 {
        self.rules.register(reg).bits.into()
    }

    /// The width of a register's lowest word.
    #[inline]
    pub fn width(&self, reg: PhysReg) -> u32 {
        self.bits(reg).min(u128::BITS)
    }

    /// The cell of a register that has just one.
    #[inline]
    fn only_cell(&self, reg: PhysReg) -> Option<usize> {
        let mut units = self.rules.units(reg).indices();
        let first = units.next().unwrap_or(UnitSet::CAPACITY + usize::from(reg.0));
        units.next().is_none().then_some(first)
    }

    /// A register's lowest word, which for most is all of it.
    #[inline]
    pub fn read(&self, reg: PhysReg) -> Word {
        self.only_cell(reg).map_or_else(|| self.read_all(reg)[0], |cell| self.cells[cell][0])
    }

    pub fn read_all(&self, reg: PhysReg) -> Words {
        match self.only_cell(reg) {
            Some(cell) => self.cells[cell].clone(),
            None => {
                let words: SmallVec<[Word; 4]> = self.words_of(self.rules.units(reg)).collect();
                repack(&words, integer_layout(self.bits(reg)), zeros)
            }
        }
    }

    /// `word` has the register's width.
    #[inline]
    pub fn write(&mut self, reg: PhysReg, word: Word) {
        self.write_all(reg, [word].into());
    }

    /// `words` have the layout of an integer as wide as the register.
    #[inline]
    pub fn write_all(&mut self, reg: PhysReg, words: Words) {
        match self.only_cell(reg) {
            Some(_) if self.rules.is_zero(reg) => {}
            Some(cell) => self.cells[cell] = words,
            None => {
                let units = self.rules.units(reg);
                let of_unit = integer_layout(self.bits(reg) / units.len() as u32);
                let pieces = repack(&words, std::iter::repeat_n(of_unit.clone(), units.len()).flatten(), zeros);
                for (unit, piece) in units.indices().zip(pieces.chunks(of_unit.count())) {
                    self.cells[unit] = piece.into();
                }
            }
        }
    }

    fn words_of(&self, units: UnitSet) -> impl Iterator<Item = Word> {
        units.indices().flat_map(|unit| self.cells[unit].iter().copied())
    }

    pub fn scramble(&mut self, units: UnitSet, rng: &mut Rng) {
        for unit in (units & self.units).indices() {
            self.cells[unit].iter_mut().for_each(|word| *word = Word::garbage(word.width, rng));
        }
    }

    pub fn save(&self, units: UnitSet) -> Vec<Word> {
        self.words_of(units).collect()
    }

    /// Puts back what was saved, but for the upper halves of `halved`, and names a register that had changed.
    pub fn restore(&mut self, units: UnitSet, saved: &[Word], halved: UnitSet, rng: &mut Rng) -> Option<&'static str> {
        let (mut changed, mut saved) = (None, saved.iter());
        for unit in units.indices() {
            let bits: u32 = self.cells[unit].iter().map(|word| word.width).sum();
            let mut left = if halved.has(unit) { bits / 2 } else { bits };
            for (now, &word) in self.cells[unit].iter_mut().zip(&mut saved) {
                let width = left.min(word.width);
                if width > 0 && now.slice(0, width).bits != word.slice(0, width).bits {
                    changed = Some(UnitSet::only(unit));
                }
                *now = match width {
                    0 => Word::garbage(word.width, rng),
                    _ if width < word.width => word.slice(0, width).below(Word::garbage(word.width - width, rng)),
                    _ => word,
                };
                left -= width;
            }
        }
        let changed = changed?;
        self.rules.registers.iter().find(|reg| reg.units.overlaps(changed)).map(|reg| reg.name)
    }
}
