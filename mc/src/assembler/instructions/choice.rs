//! An instruction with its operands, some of which may wait for the layout, and its encoding.

use smallvec::SmallVec;
use tinsel_ir::tables::{ImmForm, ImmKind, InstInfo, OperandKind, PhysReg, RuleSet};
use tinsel_ir::{Error, Result};

use super::template::{Encodable, Test};
use crate::assembler::expression::Expr;
use crate::assembler::values::{Address, Value, Values};
use crate::encode::{before_field, encode, is_displacement};
use crate::format::Format;
use crate::object::Fixup;
use crate::operands::{imm_kind, leaf_value};
use crate::sections::SectionId;

/// The most values to try for the operands that a spelling does not show.
const MAX_GUESSES: usize = 4096;
/// A number with more values than this is not guessed.
const MAX_DOMAIN: i64 = 256;

/// Where an instruction or a field lies.
pub(in crate::assembler) struct Site<'s> {
    pub values: &'s Values<'s>,
    pub format: &'s Format<'s>,
    pub section: SectionId,
    pub address: u64,
}

#[derive(Clone, PartialEq)]
pub(super) enum Slot {
    /// The text does not show it.
    Hidden,
    /// A register's index, or an immediate.
    Known(i64),
    Later(Expr),
}

pub(in crate::assembler) struct Choice {
    pub(super) what: Encodable,
    pub(super) tests: &'static [Test],
    pub(super) slots: Box<[Slot]>,
}

/// The offsets of the fixups count from the instruction.
pub(in crate::assembler) struct Encoded {
    pub bytes: Vec<u8>,
    pub fixups: Vec<Fixup>,
}

/// The values of an operand, if they are few.
pub(super) fn domain(kind: OperandKind, rules: &RuleSet) -> Vec<i64> {
    match kind {
        OperandKind::Register(class) => rules.class(class).order.iter().map(|reg| reg.0.into()).collect(),
        OperandKind::Immediate(kind) => match rules.imm_kind(kind) {
            kind if kind.max.saturating_sub(kind.min) < MAX_DOMAIN => {
                (kind.min..=kind.max).filter(|&value| kind.fits(value, &mut rules.evaluator())).collect()
            }
            _ => Vec::new(),
        },
        OperandKind::Typed(_) => Vec::new(),
    }
}

/// How a register or a member of an enum is written.
pub(super) fn name_of(kind: OperandKind, value: i64, rules: &RuleSet) -> Option<&'static str> {
    match kind {
        OperandKind::Register(class) => {
            let reg = PhysReg(value as u8);
            Some(rules.class(class).part_of(reg).map_or(rules.register(reg).name, |part| part.name))
        }
        OperandKind::Immediate(kind) if let ImmForm::Enum(names) = rules.imm_kind(kind).form => {
            names.get(value as usize).copied()
        }
        _ => None,
    }
}

/// A number as an operand holds it. It may be written as signed or as unsigned.
pub(super) fn held(value: i64, kind: &ImmKind, rules: &RuleSet) -> Option<i64> {
    let is_whole = kind.width == 64 || value.unsigned_abs() >> kind.width == 0;
    Some(kind.bits(value).signed() as i64).filter(|&value| is_whole && kind.fits(value, &mut rules.evaluator()))
}

pub(super) fn out_of_range(value: i64, kind: &ImmKind) -> Error {
    let (what, unit) = match kind.form {
        ImmForm::RegisterList(_) => return Error::new("this instruction cannot take this list of registers"),
        ImmForm::Label => (format!("the label is {value} bytes away, which this instruction cannot reach"), "reaches"),
        ImmForm::Symbol { .. } => (format!("the offset {value} does not fit in this instruction"), "takes"),
        _ => (format!("{value} does not fit in this instruction"), "takes"),
    };
    let steps = if kind.step > 1 { format!(" in steps of {}", kind.step) } else { String::new() };
    match kind.test {
        None => Error::new(what).note(format!("it {unit} {} to {}{steps}", kind.min, kind.max & -i64::from(kind.step))),
        Some(_) => Error::new(what).note(format!("it {unit} what the rules call `{}`", kind.name)),
    }
}

pub(super) fn clash() -> Error {
    Error::new("these operands do not go together in this instruction")
}

/// The first that fits, among those with at least so many bytes.
pub(in crate::assembler) fn first_fitting(choices: &[Choice], least: usize, site: &Site) -> Result<Encoded> {
    let rules = site.format.cpu.machine().rules;
    let can_relocate = choices.iter().any(|choice| choice.has_symbol(rules));
    let mut fault: Option<(usize, Error)> = None;
    for choice in choices.iter().filter(|choice| choice.what.info.encoding.longest() >= least) {
        match choice.encode(rules, Some((site, can_relocate))) {
            Ok(encoded) if encoded.bytes.len() >= least => return Ok(encoded),
            Ok(_) => {}
            // The first of the longest says most.
            Err(error) if fault.as_ref().is_none_or(|fault| fault.0 < choice.size()) => {
                fault = Some((choice.size(), error))
            }
            Err(_) => {}
        }
    }
    Err(fault.map_or_else(|| Error::new("the size of this instruction never settles"), |fault| fault.1))
}

impl Choice {
    /// One that the compiler made, with each register as its index.
    pub fn of_operands(info: &'static InstInfo, operands: Vec<Expr>, rules: &RuleSet) -> Result<Choice> {
        let slot = |(declared, operand): (OperandKind, Expr)| match (declared, operand) {
            (OperandKind::Register(class), Expr::Number(index)) => {
                rules.class(class).order.iter().any(|reg| i64::from(reg.0) == index).then_some(Slot::Known(index))
            }
            (OperandKind::Immediate(kind), operand) => match (rules.imm_kind(kind).form, operand) {
                (ImmForm::Label | ImmForm::Symbol { .. }, operand) => Some(Slot::Later(operand)),
                (_, Expr::Number(number)) => Some(Slot::Known(number)),
                _ => None,
            },
            _ => None,
        };
        let slots = info.operands.iter().map(|declared| declared.kind).zip(operands).map(slot).collect::<Option<_>>();
        Ok(Choice {
            what: Encodable { info, form: None, guard: None, when: &[] },
            tests: &[],
            slots: slots.ok_or_else(clash)?,
        })
    }

    /// The fewest bytes that it may have.
    pub(super) fn size(&self) -> usize {
        self.what.info.encoding.shortest()
    }

    pub(super) fn is_known(&self) -> bool {
        !self.slots.iter().any(|slot| matches!(slot, Slot::Later(_)))
    }

    fn has_symbol(&self, rules: &RuleSet) -> bool {
        let mut kinds = (0..self.slots.len()).filter_map(|index| imm_kind(self.what.info, index, rules));
        kinds.any(|kind| matches!(kind.form, ImmForm::Symbol { .. }))
    }

    /// What expressions see of an operand that is known.
    pub(super) fn number(&self, index: usize, rules: &RuleSet) -> Option<i64> {
        let declared = self.what.info.operands.get(index)?;
        match (&self.slots[declared.tied_to.map_or(index, usize::from)], declared.kind) {
            (&Slot::Known(reg), OperandKind::Register(_)) => Some(rules.register(PhysReg(reg as u8)).number.into()),
            (&Slot::Known(value), _) => Some(value),
            _ => None,
        }
    }

    /// Whether its tests and its `requires` hold, as far as `number` knows.
    fn may_hold(&self, rules: &RuleSet, number: impl Fn(usize) -> Option<i64>) -> bool {
        let info = self.what.info;
        let mut tests = self.tests.iter().copied().chain(info.requires.map(|requirement| (requirement, true)));
        tests.all(|(test, wanted)| {
            let value = rules.evaluator().eval(test, &mut |leaf| leaf_value(leaf, info, rules, &number));
            value.is_none_or(|value| value.is_true() == wanted)
        })
    }

    /// Whether two of the registers that are written overlap where they must not.
    fn has_clash(&self, rules: &RuleSet) -> bool {
        let info = self.what.info;
        let register = |index: usize| match (info.operands[index].kind, &self.slots[index]) {
            (OperandKind::Register(_), &Slot::Known(reg)) => {
                Some(PhysReg(reg as u8)).filter(|&reg| !rules.is_zero(reg))
            }
            _ => None,
        };
        (0..usize::from(info.results)).any(|result| {
            let others = result + 1..if info.operands[result].early { self.slots.len() } else { info.results.into() };
            let overlaps = |(a, b)| a == b || rules.units(a).overlaps(rules.units(b));
            others.into_iter().any(|other| register(result).zip(register(other)).is_some_and(overlaps))
        })
    }

    /// Gives the hidden operands values with which it would be spelled as it was. `false` if there are none.
    pub(super) fn complete(&mut self, rules: &RuleSet) -> bool {
        !self.has_clash(rules) && self.guess(rules, &mut (0..MAX_GUESSES))
    }

    fn guess(&mut self, rules: &RuleSet, guesses: &mut std::ops::Range<usize>) -> bool {
        let operands = self.what.info.operands;
        if guesses.next().is_none() || !self.may_hold(rules, |index| self.number(index, rules)) {
            return false;
        }
        let is_open = |&index: &usize| self.slots[index] == Slot::Hidden && operands[index].tied_to.is_none();
        let Some(index) = (0..operands.len()).find(is_open) else { return true };
        let mut values = domain(operands[index].kind, rules);
        values.resize(values.len().max(1), 0);
        let is_found = values.into_iter().any(|value| {
            self.slots[index] = Slot::Known(value);
            self.guess(rules, guesses)
        });
        if !is_found {
            self.slots[index] = Slot::Hidden;
        }
        is_found
    }

    /// `place` is needed unless it is known, and says whether another choice could leave an address to the linker.
    pub(super) fn encode(&self, rules: &'static RuleSet, place: Option<(&Site, bool)>) -> Result<Encoded> {
        let guess = self.encode_with_length(self.size(), rules, place)?;
        let depends_on_length = (0..self.slots.len()).any(|index| is_displacement(self.what.info, index, rules));
        if depends_on_length { self.encode_with_length(guess.bytes.len(), rules, place) } else { Ok(guess) }
    }

    fn encode_with_length(
        &self,
        length: usize,
        rules: &'static RuleSet,
        place: Option<(&Site, bool)>,
    ) -> Result<Encoded> {
        let (info, evaluator) = (self.what.info, &mut rules.evaluator());
        let (mut numbers, mut fixups) = (SmallVec::<[i64; 8]>::new(), SmallVec::<[(usize, Fixup); 1]>::new());
        for (index, slot) in self.slots.iter().enumerate() {
            numbers.push(match (slot, imm_kind(info, index, rules).zip(place)) {
                (Slot::Later(expr), Some((kind, (site, can_relocate)))) => {
                    let (value, fixup) = self.resolve(site.values.of(expr)?, kind, site, length, can_relocate)?;
                    let is_in_relocation = fixup.is_some() && site.format.has_explicit_addends;
                    let value = held(value, kind, rules).ok_or_else(|| out_of_range(value, kind))?;
                    fixups.extend(fixup.map(|fixup| (index, fixup)));
                    if is_in_relocation { 0 } else { value }
                }
                _ => self.number(index, rules).ok_or_else(clash)?,
            });
        }
        if !self.may_hold(rules, |index| numbers.get(index).copied()) {
            return Err(clash());
        }
        let no_value = || Error::new("an expression in this instruction's declaration has no value");
        for (index, number) in numbers.iter_mut().enumerate() {
            let is_in_relocation = place.is_some_and(|place| place.0.format.has_explicit_addends)
                && fixups.iter().any(|own| own.0 == index);
            if let Some(kind) = imm_kind(info, index, rules).filter(|_| !is_in_relocation) {
                *number = kind.encoded(*number, evaluator).ok_or_else(no_value)? as i64;
            }
        }
        let mut encoded = Encoded { bytes: Vec::new(), fixups: Vec::new() };
        for (index, fixup) in fixups {
            let before = before_field(info, index as u8, &numbers, rules, evaluator).ok_or_else(no_value)?;
            let offset = fixup.offset + before as u64;
            let to_end = if is_displacement(info, index, rules) { length as i64 - offset as i64 } else { 0 };
            encoded.fixups.push(Fixup { offset, addend: fixup.addend - to_end, ..fixup });
        }
        encode(info, &numbers, rules, evaluator, &mut encoded.bytes).ok_or_else(no_value)?;
        Ok(encoded)
    }

    /// An operand's value, and its relocation if it needs one.
    fn resolve(
        &self,
        value: Value,
        kind: &ImmKind,
        site: &Site,
        length: usize,
        can_relocate: bool,
    ) -> Result<(i64, Option<Fixup>)> {
        let (values, form) = (site.values, self.what.form);
        if !matches!(kind.form, ImmForm::Label | ImmForm::Symbol { .. }) {
            return value.constant().map(|number| (number, None)).ok_or_else(|| values.not_constant(value));
        }
        let is_difference = form.is_some_and(|form| form.is_difference);
        let Some(target) = value.plus.filter(|_| value.minus.is_some() == is_difference) else {
            return Err(Error::new("expected a label or a symbol, with a number added at most"));
        };
        let symbol = if let Address::Symbol(symbol) = target { Some(&values.symbols[symbol]) } else { None };
        let in_section = |address| values.locate(address).filter(|at| at.section == site.section).map(|at| at.offset);
        let own = in_section(target).filter(|_| symbol.is_none_or(|symbol| !symbol.is_weak()));
        // The linker may put something else in a global's place, and only it can change the instruction set.
        let near = own.filter(|_| symbol.is_none_or(|symbol| symbol.is_local() && !symbol.is_foreign));
        let ImmForm::Symbol { relocation, at, relative, is_displacement } = kind.form else {
            let Some(offset) = (if can_relocate { near } else { own }) else {
                let (name, is_defined) =
                    symbol.map_or(("this".to_owned(), true), |symbol| (symbol.shown(), symbol.is_defined()));
                let fault = if is_defined {
                    "is weak or in another section, so this cannot reach it"
                } else {
                    "is not defined"
                };
                return Err(Error::new(format!("{name} {fault}")));
            };
            let tag = if form.is_some_and(|form| form.is_address) { values.tag(target) } else { 0 };
            let start = site.address - site.address % u64::from(self.what.info.align.max(1));
            return Ok(((offset | tag).wrapping_add(value.offset).wrapping_sub(start as i64), None));
        };
        let place = (site.address + if is_displacement { length as u64 } else { at.into() }) as i64;
        if let Some(offset) = near.filter(|_| relative && (is_displacement || !self.what.info.encoding.varies())) {
            let distance = offset.wrapping_add(value.offset).wrapping_sub(place);
            if held(distance, kind, site.format.cpu.machine().rules).is_some() {
                return Ok((distance, None));
            }
        }
        let from = value.minus.map_or(Some(place), in_section);
        let from =
            from.ok_or_else(|| Error::new("no relocation can express this: what it subtracts is not in this section"))?;
        let (base, addend) =
            values.relocation_base(target, value.offset.wrapping_add(place.wrapping_sub(from)), false)?;
        Ok((addend, Some(Fixup { offset: at.into(), kind: relocation, base, addend })))
    }
}
