//! Instructions: finds what each may mean, keeps track of the blocks that govern them, and writes them.

mod choice;
mod index;
mod operands;
mod search;
mod template;

use std::collections::VecDeque;

use tinsel_ir::tables::{ImmForm, InstInfo, Props};
use tinsel_ir::{Error, Result};

pub(super) use self::choice::{Choice, Encoded, Site, first_fitting};
pub(super) use self::index::Index;
pub(super) use self::operands::Renamed;
use super::Assembler;
use super::cursor::{Cursor, quoted};
use super::sections::{Patch, Tail};
use super::source::Spot;
use crate::object::Run;
use crate::operands::{imm_kind, leaf_value};

/// Matching takes time for each comma, and no instruction has more.
const MAX_COMMAS: usize = 64;

/// What a block asks of one instruction.
#[derive(Clone, Copy)]
enum Demand {
    Condition(&'static str),
    /// It works on some lanes, and has this letter before its type.
    Lanes(u8),
}

/// What is left of the open block.
#[derive(Default)]
pub(super) struct Governed {
    demands: VecDeque<Demand>,
    start: Option<Spot>,
}

impl Governed {
    pub fn pass_one(&mut self) {
        self.demands.pop_front();
    }

    pub fn is_open(&self) -> bool {
        !self.demands.is_empty()
    }

    pub fn check_closed(&self) -> Result<()> {
        let start = self.start.as_ref().filter(|_| self.is_open());
        start.map_or(Ok(()), |spot| Err(spot.locate(Error::new("this governs more instructions than follow it"))))
    }
}

/// The length of a mnemonic without its types and its width.
fn stem_length(mnemonic: &[u8]) -> usize {
    mnemonic.iter().position(|&byte| byte == b'.').unwrap_or(mnemonic.len())
}

impl Assembler<'_> {
    /// `mnemonic` is in lower case.
    pub(super) fn instruction(&mut self, mnemonic: &[u8], operands: Cursor, spot: &Spot) -> Result<()> {
        self.check_own_set()?;
        if !self.machine.refusal.is_empty() {
            return Err(Error::new(&self.machine.refusal));
        }
        if operands.ahead().iter().filter(|&&byte| byte == b',').count() > MAX_COMMAS {
            return Err(Error::new(format!("an instruction has at most {MAX_COMMAS} commas")));
        }
        let choices = match self.governed.demands.pop_front() {
            None => self.choices(mnemonic, operands, None, spot)?,
            Some(Demand::Condition(condition)) => self.choices(mnemonic, operands, Some(condition), spot)?,
            Some(Demand::Lanes(letter)) => self.on_some_lanes(mnemonic, letter, operands, spot)?,
        };
        if self.governed.is_open() && choices[0].what.info.props.intersects(Props::TERMINATOR | Props::CALL) {
            return Err(Error::new("a branch must be the last instruction of its block"));
        }
        self.open_block(mnemonic, &choices[0], spot)?;
        self.emit(choices, Run::Code, spot)
    }

    fn on_some_lanes(&mut self, mnemonic: &[u8], letter: u8, operands: Cursor, spot: &Spot) -> Result<Vec<Choice>> {
        let misplaced = || {
            Error::new(format!(
                "the block that this is in needs a vector instruction with {} after its name",
                quoted(&[letter])
            ))
        };
        let (stem, rest) = mnemonic.split_at(stem_length(mnemonic));
        let plain = [stem.strip_suffix(&[letter]).ok_or_else(misplaced)?, rest].concat();
        let mut choices = self.choices(&plain, operands, None, spot)?;
        choices.retain(|choice| choice.what.info.switched_lanes().is_some());
        if choices.is_empty() { Err(misplaced()) } else { Ok(choices) }
    }

    fn open_block(&mut self, mnemonic: &[u8], choice: &Choice, spot: &Spot) -> Result<()> {
        let rules = self.index.rules;
        for block in self.index.syntax.blocks {
            let further = mnemonic[..stem_length(mnemonic)].strip_prefix(block.stem.as_bytes());
            let Some(further) = further.filter(|letters| letters.iter().all(|letter| block.letters.contains(letter)))
            else {
                continue;
            };
            if self.governed.is_open() {
                return Err(Error::new("this starts a block within another"));
            }
            let condition = |arm: usize| {
                let guard = choice.what.guard?;
                let mut leaves = |leaf| leaf_value(leaf, choice.what.info, rules, |index| choice.number(index, rules));
                let member = rules.evaluator().eval(guard.conditions[arm], &mut leaves)?.unsigned();
                if let ImmForm::Enum(names) = rules.imm_kind(guard.kind).form {
                    names.get(member as usize).copied()
                } else {
                    None
                }
            };
            let demand = |&letter: &u8| {
                condition((letter != block.letters[0]).into()).map_or(Demand::Lanes(letter), Demand::Condition)
            };
            self.governed = Governed {
                demands: block.letters[..1].iter().chain(further).map(demand).collect(),
                start: Some(spot.clone()),
            };
        }
        Ok(())
    }

    pub(super) fn check_own_set(&self) -> Result<()> {
        if !self.machine.is_foreign {
            return Ok(());
        }
        Err(Error::new("this assembly is for another instruction set than the one that Tinsel compiles to, and reads")
            .note("use `--emit asm` and another assembler, which is what `tinsel cc -fno-integrated-as` does"))
    }

    pub(super) fn start_code(&mut self, run: Run, spot: &Spot) {
        self.sections.require_align(self.format.padding().len() as u64);
        self.sections.mark(run, spot);
    }

    /// Writes the first of the choices if that is known, and otherwise leaves them to the layout.
    pub(super) fn emit(&mut self, choices: Vec<Choice>, run: Run, spot: &Spot) -> Result<()> {
        self.start_code(run, spot);
        if choices[0].is_known() {
            return self.sections.append(&choices[0].encode(self.index.rules, None)?.bytes);
        }
        // A label that counts from a rounded address needs the section to keep its place among those.
        let rules = self.index.rules;
        let has_label = |info: &&InstInfo| {
            (0..info.operands.len())
                .any(|index| imm_kind(info, index, rules).is_some_and(|kind| kind.form == ImmForm::Label))
        };
        for info in choices.iter().map(|choice| choice.what.info).filter(has_label) {
            self.sections.require_align(info.align.max(1).into());
        }
        let size = choices[0].size();
        if choices.iter().all(|choice| choice.what.info.encoding.longest() == size) {
            self.sections.reserve(size, Patch::Instruction(choices, size), spot)
        } else {
            self.sections.close(Tail::Instruction(choices), size as u64, spot)
        }
    }

    /// `name .req register`.
    pub(super) fn rename(&mut self, name: &[u8], cursor: &mut Cursor) -> Result<()> {
        let (mut start, written) = (*cursor, cursor.word());
        let register = self
            .readings(written)
            .next()
            .filter(|register| !register.is_empty())
            .ok_or_else(|| start.expected("a register"))?;
        if self.index.is_register(&name.to_ascii_lowercase()) {
            return Err(Error::new(format!("{} is a register already", quoted(name))));
        }
        if self.renamed.insert(name.to_ascii_lowercase(), register.to_vec()).is_some_and(|old| old != *register) {
            return Err(
                Error::new(format!("{} names another register already", quoted(name))).note("free it with `.unreq`")
            );
        }
        cursor.finish()
    }

    /// `.unreq name`.
    pub(super) fn forget_name(&mut self, cursor: &mut Cursor) -> Result<()> {
        self.renamed.remove(&cursor.symbol_name()?.to_ascii_lowercase());
        Ok(())
    }
}
