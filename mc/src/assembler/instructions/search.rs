//! Finds all that a statement may mean, through aliases too, or else the best reason why it means nothing.

use std::borrow::Cow;

use smallvec::SmallVec;
use tinsel_ir::mir::Origin;
use tinsel_ir::tables::platform::Alias;
use tinsel_ir::tables::{AsmPiece, Features};
use tinsel_ir::{Error, Result};

use super::choice::{Choice, clash};
use super::index::Template;
use super::operands::{Captures, Mismatch};
use super::template::{Encodable, Meaning};
use crate::assembler::Assembler;
use crate::assembler::cursor::{Cursor, quoted};
use crate::assembler::source::Spot;

/// The most aliases that may lead from a statement to an encoding.
const MAX_ALIASES: usize = 4;

/// How near a template came to matching, the least near first.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Nearness {
    /// Up to this offset. A malformed expression there says more.
    Text(usize, bool),
    /// With a number that does not fit. Of equals, the longer encoding says more.
    Range {
        is_direct: bool,
        size: usize,
    },
    Clash,
    Width,
    Features,
    Condition,
}

/// A statement, or what an alias has made of one.
#[derive(Clone, Copy)]
struct Statement<'t> {
    mnemonic: &'t [u8],
    operands: Cursor<'t>,
    /// What a guard puts on it.
    condition: Option<&'static str>,
    width: Option<u8>,
}

pub(super) struct Search<'s> {
    spot: &'s Spot,
    choices: Vec<Choice>,
    nearest: Option<(Nearness, usize, Option<Error>)>,
    /// The aliases that have led here.
    path: SmallVec<[&'static Alias; MAX_ALIASES]>,
}

impl Search<'_> {
    fn note(&mut self, nearness: Nearness, at: usize, error: impl FnOnce() -> Option<Error>) {
        let is_direct = self.path.is_empty();
        let is_telling = is_direct || !matches!(nearness, Nearness::Text(..));
        if is_telling && self.choices.is_empty() && self.nearest.as_ref().is_none_or(|nearest| nearest.0 < nearness) {
            self.nearest = Some((nearness, if is_direct { at } else { self.spot.at }, error()));
        }
    }

    fn least_known_size(&self) -> Option<usize> {
        self.choices.iter().filter(|choice| choice.is_known()).map(Choice::size).min()
    }
}

/// The other side of an alias.
fn rewritten(alias: &Alias, captures: &Captures, condition: Option<&str>) -> Vec<u8> {
    let piece = |piece: &AsmPiece| match *piece {
        AsmPiece::Text(text) => text.as_bytes(),
        AsmPiece::Operand(hole) => captures.get(usize::from(hole)).and_then(Option::as_deref).unwrap_or_default(),
        AsmPiece::Condition(otherwise) => condition.unwrap_or(otherwise).as_bytes(),
        _ => &[],
    };
    alias.means.iter().flat_map(piece).copied().collect()
}

fn takes_condition(pieces: &[AsmPiece]) -> bool {
    pieces.iter().any(|piece| matches!(piece, AsmPiece::Condition(_)))
}

impl Assembler<'_> {
    /// What an instruction may be, the shortest first. `mnemonic` is in lower case.
    pub(super) fn choices(
        &mut self,
        mnemonic: &[u8],
        operands: Cursor,
        condition: Option<&'static str>,
        spot: &Spot,
    ) -> Result<Vec<Choice>> {
        let mut search = Search { spot, choices: Vec::new(), nearest: None, path: SmallVec::new() };
        self.search(Statement { mnemonic, operands, condition, width: None }, &mut search)?;
        let Search { mut choices, nearest, .. } = search;
        // A word that is an operand's name is not also a symbol.
        if choices.iter().any(Choice::is_known) {
            choices.retain(Choice::is_known);
        }
        choices.sort_by_key(Choice::size);
        match nearest {
            _ if !choices.is_empty() => Ok(choices),
            Some((_, at, Some(error))) => Err(error.at(Origin::new(at))),
            Some((_, at, None)) => Err(self.wrong_operands(mnemonic).at(Origin::new(at))),
            None if self.index.find(self.index.without_width(mnemonic).0).is_empty() => {
                Err(Error::new(format!("unknown instruction {}", quoted(mnemonic))))
            }
            None => Err(self.wrong_operands(mnemonic)),
        }
    }

    fn wrong_operands(&self, mnemonic: &[u8]) -> Error {
        Error::new(format!("no form of {} takes these operands", quoted(mnemonic)))
    }

    fn search(&mut self, outer: Statement, search: &mut Search) -> Result<()> {
        let (mnemonic, width) = self.index.without_width(outer.mnemonic);
        if width.zip(outer.width).is_some_and(|(own, asked)| own != asked) {
            return Ok(());
        }
        let statement = Statement { mnemonic, width: width.or(outer.width), ..outer };
        let groups = self.index.find(mnemonic);
        let all =
            || groups.iter().flat_map(|&(templates, condition)| templates.iter().map(move |each| (each, condition)));
        for (template, condition) in all() {
            if let Meaning::Encoded(what) = template.meaning {
                self.try_encoding(template, what, condition, statement, search);
            }
        }
        let least = statement.width.map_or(self.format.padding().len(), usize::from);
        let for_any = self.index.for_any.iter().filter(|_| !groups.is_empty()).map(|each| (each, statement.condition));
        let aliases = all().chain(for_any).filter_map(|(template, condition)| match template.meaning {
            Meaning::Alias(alias) => Some((template, alias, condition)),
            Meaning::Encoded(_) => None,
        });
        // A literal is the last resort.
        let (literals, plain): (SmallVec<[_; 2]>, SmallVec<[_; 2]>) = match search.least_known_size() {
            Some(size) if size <= least => return Ok(()),
            _ => aliases.partition(|each| each.1.literal_bytes != 0),
        };
        for (template, alias, condition) in plain.into_iter().chain(literals) {
            let is_needed = search.least_known_size().is_none_or(|size| size > least && alias.literal_bytes == 0);
            let is_new =
                search.path.len() < MAX_ALIASES && !search.path.iter().any(|&taken| std::ptr::eq(taken, alias));
            if is_needed && is_new && self.machine.cpu.holds(alias.when) {
                self.try_alias(template, alias, condition, statement, search)?;
            }
        }
        Ok(())
    }

    /// `condition` is the one that the mnemonic has if it is this template's.
    fn try_encoding(
        &mut self,
        template: &Template,
        what: Encodable,
        condition: Option<&str>,
        statement: Statement,
        search: &mut Search,
    ) {
        let (rules, here) = (self.index.rules, search.spot.at);
        let mut choice = match self.operands(template, what, statement.operands) {
            Ok(choice) => choice,
            Err(mismatch) => {
                let (nearness, at) = match mismatch {
                    Mismatch::Text(at) => (Nearness::Text(at, false), at),
                    Mismatch::Expression(at, _) => (Nearness::Text(at, true), at),
                    Mismatch::Range(at, ..) => {
                        (Nearness::Range { is_direct: search.path.is_empty(), size: what.info.encoding.shortest() }, at)
                    }
                };
                return search.note(nearness, at, || mismatch.error());
            }
        };
        let has_needs = self.index.syntax.is_for_any_cpu || self.machine.cpu.machine().has(what.info.needs);
        if !choice.complete(rules) {
            search.note(Nearness::Clash, here, || Some(clash()));
        } else if let Some(bytes) = statement.width.filter(|&bytes| usize::from(bytes) != choice.size()) {
            search.note(Nearness::Width, here, || Some(Error::new(format!("this has no encoding of {bytes} bytes"))));
        } else if !has_needs || !self.machine.cpu.holds(what.when) {
            search.note(Nearness::Features, here, || Some(self.lacking(what.info.needs)));
        } else if condition != statement.condition {
            search.note(Nearness::Condition, here, || Some(wrong_condition(statement.condition)));
        } else {
            search.choices.push(choice);
        }
    }

    fn lacking(&self, needs: Features) -> Error {
        let (machine, error) = (self.machine.cpu.machine(), Error::new("the CPU does not have this instruction"));
        let is_lacking =
            |&(index, _): &(usize, _)| needs.includes(Features::only(index)) && !machine.has(Features::only(index));
        let lacking = machine.rules.features.iter().enumerate().filter(is_lacking);
        lacking.fold(error, |error, (_, name)| error.note(format!("it needs the feature `{name}`")))
    }

    fn try_alias(
        &mut self,
        template: &Template,
        alias: &'static Alias,
        condition: Option<&str>,
        statement: Statement,
        search: &mut Search,
    ) -> Result<()> {
        let mut captures = Captures::new();
        if matches!(alias.written, [AsmPiece::Text(""), AsmPiece::Operand(_), ..]) {
            captures.push(Some(statement.mnemonic.into()));
        }
        if !self.capture(template.tokens, alias.lists, statement.operands, &mut captures) {
            return Ok(());
        } else if condition != statement.condition {
            search.note(Nearness::Condition, search.spot.at, || Some(wrong_condition(statement.condition)));
            return Ok(());
        }
        if let Some(Some(value)) = captures.last_mut().filter(|_| alias.literal_bytes != 0) {
            let label = self.literal(value, alias.literal_bytes, search.spot);
            *value = Cow::Owned(label.map_err(|error| error.moved(Origin::UNKNOWN))?);
            (search.choices, search.nearest) = (Vec::new(), None);
        }
        let text = rewritten(alias, &captures, statement.condition);
        let mut operands = Cursor::new(&text, 0);
        let mnemonic = operands.plain_name().to_ascii_lowercase();
        let drops_condition = takes_condition(alias.written) && !takes_condition(alias.means);
        let condition = statement.condition.filter(|_| !drops_condition);
        search.path.push(alias);
        self.search(Statement { mnemonic: &mnemonic, operands, condition, width: statement.width }, search)?;
        search.path.pop();
        Ok(())
    }

    /// Puts a value in the pool, and gives the name of its place there.
    fn literal(&mut self, text: &[u8], bytes: u8, spot: &Spot) -> Result<Vec<u8>> {
        let mut cursor = Cursor::new(text, 0);
        let value = self.expression(&mut cursor)?;
        cursor.finish()?;
        let (label, _) =
            self.sections.pool().entry((bytes, value)).or_insert_with(|| (self.symbols.literal(), spot.clone()));
        Ok(self.symbols[*label].name.to_vec())
    }

    /// The lines that a directive stands for, if an alias matches it.
    pub(in crate::assembler) fn directive_alias(&mut self, name: &[u8], operands: Cursor) -> Option<Vec<u8>> {
        let groups = if self.index.knows(name) { self.index.find(name) } else { return None };
        groups[0].0.iter().find_map(|template| {
            let (Meaning::Alias(alias), mut captures) = (template.meaning, Captures::new()) else { return None };
            let is_match = self.machine.cpu.holds(alias.when)
                && self.capture(template.tokens, alias.lists, operands, &mut captures);
            is_match.then(|| rewritten(alias, &captures, None))
        })
    }
}

fn wrong_condition(wanted: Option<&str>) -> Error {
    Error::new(match wanted {
        Some(condition) => format!("the block that this is in gives it the condition `{condition}`"),
        None => "this has a condition, but is in no block that gives it one".to_owned(),
    })
}
