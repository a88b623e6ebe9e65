//! Changes to a sample. Most keep its structure, so that it gets past the reader to the passes behind it.

use std::collections::{BTreeSet, HashMap};
use std::hash::{DefaultHasher, Hash, Hasher};

use fastrand::Rng;

use crate::reader::Reader;
use crate::tokens::{self, Kind, Line};

const WIDTHS: [u32; 22] = [1, 1, 2, 3, 7, 8, 8, 16, 16, 17, 24, 32, 32, 33, 48, 64, 64, 65, 96, 128, 129, 256];
const LANES: [u32; 12] = [1, 2, 2, 3, 4, 4, 4, 5, 8, 8, 16, 33];
const ODD_TOKENS: [&str; 16] =
    ["é", "\"", "\\", "\0", "\r", "\t", "\u{feff}", "()", "{}", "[]", "<>", "...", "0x", "1e999", "\"\\00\"", "\"\""];
/// How many times a piece of text is repeated to find the limits on nesting and length.
const REPEATS: [usize; 6] = [3, 20, 90, 120, 300, 5000];
const MAX_REPEATED_TOKENS: usize = 40_000;

type Place = (usize, usize);

/// What the samples show of a language.
pub struct Mutator {
    reader: Reader,
    lines: Vec<Line>,
    /// The tokens that were seen in each context.
    alike: HashMap<u64, Vec<String>>,
    /// Pieces of code from the manual.
    phrases: Vec<String>,
}

fn pick<'a, T>(rng: &mut Rng, choices: &'a [T]) -> Option<&'a T> {
    choices.get(rng.usize(..choices.len().max(1)))
}

impl Mutator {
    pub fn new(reader: Reader, lines: Vec<Line>, phrases: Vec<String>) -> Mutator {
        let mut seen: HashMap<u64, BTreeSet<&String>> = HashMap::new();
        for line in &lines {
            for (at, token) in line.iter().enumerate().filter(|(_, token)| !token.starts_with(' ')) {
                contexts(reader, line, at).into_iter().for_each(|key| _ = seen.entry(key).or_default().insert(token));
            }
        }
        let alike = seen.into_iter().map(|(key, tokens)| (key, tokens.into_iter().cloned().collect())).collect();
        Mutator { reader, lines, alike, phrases }
    }

    /// Makes one change, or none if the sample has no place for any that is tried.
    pub fn mutate(&self, rng: &mut Rng, lines: &mut Vec<Line>) {
        let mut attempt = || match rng.u8(..40) {
            0..=9 => self.replace_word(rng, lines),
            10..=16 => self.replace_type(rng, lines),
            17..=21 => self.replace_number(rng, lines),
            22..=26 => self.replace_name(rng, lines),
            27..=29 => self.derive_value(rng, lines),
            30..=31 => self.splice(rng, lines),
            32..=34 => move_lines(rng, lines),
            35..=36 => self.insert(rng, lines),
            37 => repeat(rng, lines),
            _ => self.damage(rng, lines),
        };
        (0..8).find_map(|_| attempt());
    }

    fn places(&self, lines: &[Line], wanted: impl Fn(Kind) -> bool) -> Vec<Place> {
        let all = lines.iter().enumerate().flat_map(|(row, line)| (0..line.len()).map(move |at| (row, at)));
        all.filter(|&(row, at)| !lines[row][at].starts_with(' ') && wanted(tokens::kind(self.reader, &lines[row][at])))
            .collect()
    }

    fn place(&self, rng: &mut Rng, lines: &[Line], wanted: impl Fn(Kind) -> bool) -> Option<Place> {
        pick(rng, &self.places(lines, wanted)).copied()
    }

    /// Another token that was seen in the same context: an opcode for an opcode, a predicate for a predicate.
    fn rival(&self, rng: &mut Rng, line: &Line, at: usize) -> Option<String> {
        let key = contexts(self.reader, line, at)[usize::from(rng.u8(..4) == 0)];
        pick(rng, self.alike.get(&key)?).filter(|new| **new != line[at]).cloned()
    }

    fn replace_word(&self, rng: &mut Rng, lines: &mut [Line]) -> Option<()> {
        let with_operators = rng.u8(..4) == 0;
        let (row, at) = self.place(rng, lines, |kind| kind == Kind::Word || (with_operators && kind == Kind::Other))?;
        lines[row][at] = self.rival(rng, &lines[row], at)?;
        Some(())
    }

    fn random_type(&self, rng: &mut Rng) -> Option<String> {
        let (integer, others) = self.reader.types();
        let has_any_width = self.reader != Reader::Toy;
        let scalar = match rng.u8(..100) {
            0..25 => (*pick(rng, others)?).to_owned(),
            _ if !has_any_width => format!("{integer}{}", 8 << rng.u8(..4)),
            25 => format!("{integer}{}", pick(rng, &[0, 520, 2049, 65536])?),
            _ => format!("{integer}{}", pick(rng, &WIDTHS)?),
        };
        let count = if rng.u8(..200) == 0 { *pick(rng, &[0, 130, 4097, u32::MAX])? } else { *pick(rng, &LANES)? };
        Some(match (rng.u8(..20), self.reader) {
            (0, Reader::LlvmIr) => format!("[{count} x {scalar}]"),
            (1, Reader::LlvmIr) => format!("{{ {scalar}, {} }}", self.random_type(rng)?),
            (0, Reader::Toy) => format!("[{scalar}; {count}]"),
            (1, Reader::Toy) => format!("*{scalar}"),
            (2..=6, _) if has_any_width => format!("<{count} x {scalar}>"),
            _ => scalar,
        })
    }

    /// Most often everywhere, so that the types still agree.
    fn replace_type(&self, rng: &mut Rng, lines: &mut [Line]) -> Option<()> {
        let (row, at) = self.place(rng, lines, |kind| kind == Kind::Type)?;
        let (mut old, mut new) = (lines[row][at].clone(), self.random_type(rng)?);
        let (extent, part) = (rng.u8(..8), rng.u8(..3));
        if let Some((lanes, lane)) = old.split_once(" x ").filter(|_| part != 0) {
            (old, new) = match part {
                1 => (format!("{lanes} x "), format!("<{} x ", pick(rng, &LANES)?)),
                _ => (format!(" x {lane}"), format!(" x {new}>")),
            };
        }
        let change = |token: &mut String| {
            if *token == old || (token.starts_with('<') && old.contains(" x ")) {
                *token = token.replace(&old, &new);
            }
        };
        match extent {
            0 => change(&mut lines[row][at]),
            1 => lines[row].iter_mut().for_each(change),
            _ => lines.iter_mut().flatten().for_each(change),
        }
        Some(())
    }

    fn replace_number(&self, rng: &mut Rng, lines: &mut [Line]) -> Option<()> {
        let (row, at) = self.place(rng, lines, |kind| kind == Kind::Number)?;
        let old: i128 = lines[row][at].parse().unwrap_or_default();
        let power = 1i128 << *pick(rng, &[rng.clone().u8(..33), 7, 8, 12, 15, 16, 30, 31, 32, 63, 64, 126])?;
        let near = [old.wrapping_add(1), old.wrapping_sub(1), old.wrapping_neg(), old.wrapping_mul(2), old / 2];
        let new = match rng.u8(..3) {
            0 => *pick(rng, &near)?,
            1 => *pick(rng, &[0, 0, 1, -1, 2, 3, 4, 8, 31, 32, 33, 64])?,
            _ => *pick(rng, &[power, power, power - 1, power + 1, -power])?,
        };
        lines[row][at] = new.to_string();
        Some(())
    }

    /// Another name from before it, or a literal.
    fn replace_name(&self, rng: &mut Rng, lines: &mut [Line]) -> Option<()> {
        let has_sigils = matches!(self.reader, Reader::LlvmIr | Reader::Mir);
        let (row, at) =
            self.place(rng, lines, |kind| matches!(kind, Kind::Name(_)) || (!has_sigils && kind == Kind::Word))?;
        if lines[row].get(at + 2).is_some_and(|next| next == "=") && rng.u8(..8) != 0 {
            return None;
        }
        let (kind, reach) =
            (tokens::kind(self.reader, &lines[row][at]), if rng.u8(..4) == 0 { lines.len() } else { 6 });
        let near = row.saturating_sub(reach)..lines.len().min(row + reach / 6);
        let (other, position) = self.place(rng, &lines[near.clone()], |other| other == kind)?;
        let literal = *pick(rng, self.reader.literals())?;
        lines[row][at] = if rng.u8(..3) == 0 { literal.into() } else { lines[near.start + other][position].clone() };
        Some(())
    }

    /// Copies a line that defines a value, changes the copy, and has some later lines use it.
    fn derive_value(&self, rng: &mut Rng, lines: &mut Vec<Line>) -> Option<()> {
        let row = rng.usize(..lines.len().max(1));
        let mut copy = lines.get(row).filter(|line| line.iter().any(|token| token == "="))?.clone();
        let old = copy.iter().find(|token| !token.starts_with(' ') && *token != "let" && *token != "var")?.clone();
        let new = format!("{}n{}", if old.starts_with('%') { "%" } else { "" }, rng.u16(..));
        let defined = copy.iter().position(|token| *token == old)?;
        if let Some(&(_, at)) = pick(rng, &self.places(&[copy.clone()], |kind| kind == Kind::Name('%'))) {
            copy[at] = old.clone();
        }
        copy[defined] = new.clone();
        self.replace_word(rng, std::slice::from_mut(&mut copy));
        lines[row + 1..]
            .iter_mut()
            .flatten()
            .filter(|token| **token == old && rng.u8(..4) != 0)
            .for_each(|token| token.clone_from(&new));
        lines.insert(row + 1, copy);
        Some(())
    }

    /// A line of another sample, with the names and a type of this one's.
    fn splice(&self, rng: &mut Rng, lines: &mut Vec<Line>) -> Option<()> {
        let (mut new, row) = (pick(rng, &self.lines)?.clone(), rng.usize(..lines.len().max(1)));
        let near = lines.get(row.saturating_sub(3)..=row)?;
        let mut renamed: HashMap<String, String> = HashMap::new();
        for token in &mut new {
            let kind = tokens::kind(self.reader, token);
            if let (Kind::Name(_) | Kind::Type, Some((other, at))) =
                (kind, self.place(rng, near, |other| other == kind))
            {
                *token = renamed.entry(token.clone()).or_insert_with(|| near[other][at].clone()).clone();
            }
        }
        let assignment = |line: &Line| line.iter().position(|token| token == "=");
        match (assignment(&lines[row]), assignment(&new)) {
            (Some(own), Some(other)) => drop(lines[row].splice(own.., new.split_off(other))),
            _ => lines.insert(row + 1, new),
        }
        Some(())
    }

    /// An attribute, a flag or anything else that may follow the token before it.
    fn insert(&self, rng: &mut Rng, lines: &mut [Line]) -> Option<()> {
        let (row, at) = self.place(rng, lines, |_| true)?;
        let new = match rng.bool() {
            true => pick(rng, self.alike.get(&contexts(self.reader, &lines[row], at)[2])?)?,
            false => pick(rng, &self.phrases)?,
        };
        lines[row].splice(at..at, tokens::line(&format!("{new} ")));
        Some(())
    }

    fn damage(&self, rng: &mut Rng, lines: &mut Vec<Line>) -> Option<()> {
        let (row, at) = self.place(rng, lines, |_| true)?;
        let line = &mut lines[row];
        match rng.u8(..6) {
            0 => {
                line.truncate(at + 1);
                lines.truncate(row + 1);
            }
            1 => line[at] = (*pick(rng, &ODD_TOKENS)?).to_owned(),
            2 => {
                let middle = line[at].floor_char_boundary(rng.usize(..=line[at].len()));
                line[at].insert_str(middle, pick(rng, &ODD_TOKENS)?);
            }
            _ => drop(line.drain(at..line.len().min(at + rng.usize(1..7)))),
        }
        Some(())
    }
}

/// Keys for a token's place: by the shape of its whole line, by its neighbours, and by what comes before it.
fn contexts(reader: Reader, line: &Line, at: usize) -> [u64; 3] {
    const REACH: usize = 12;
    let key = |before: usize, after: usize| {
        let mut hasher = DefaultHasher::new();
        let is_token = |token: &&String| !token.starts_with(' ');
        let (left, right) = (line[..at].iter().rev().filter(is_token), line[at + 1..].iter().filter(is_token));
        for token in left.take(before).chain(right.take(after)) {
            match tokens::kind(reader, token) {
                Kind::Word if after == REACH && reader.comment() == "//" => {}
                Kind::Word | Kind::Other => token.hash(&mut hasher),
                kind => kind.hash(&mut hasher),
            }
        }
        (before, after).hash(&mut hasher);
        hasher.finish()
    };
    [key(3, REACH), key(1, 1), key(1, 0)]
}

/// Drops, copies or moves some lines.
fn move_lines(rng: &mut Rng, lines: &mut Vec<Line>) -> Option<()> {
    let start = rng.usize(..lines.len().max(1));
    let range = start..lines.len().min(start + rng.usize(1..4).min(rng.usize(1..4)));
    let (taken, choice) = (lines.get(range.clone())?.to_vec(), rng.u8(..3));
    if choice != 0 {
        lines.drain(range);
    }
    if choice != 1 {
        let to = (start + rng.usize(..8)).saturating_sub(4).min(lines.len());
        lines.splice(to..to, taken);
    }
    Some(())
}

/// Repeats a few tokens, or nests a pair of brackets in itself with what surrounds them.
fn repeat(rng: &mut Rng, lines: &mut Vec<Line>) -> Option<()> {
    let mut all: Vec<&str> = lines.iter().flat_map(|line| line.iter().map(String::as_str).chain(["\n"])).collect();
    let start = rng.usize(..all.len().max(1));
    let mut end = all.len().min(start + rng.usize(1..10));
    let mut depth = 0;
    let mut step = |token: &str| {
        depth += i32::from(["(", "[", "{"].contains(&token)) - i32::from([")", "]", "}"].contains(&token));
        depth
    };
    let opened = all.get(start..end)?.iter().fold(0, |_, token| step(token));
    let count = (*pick(rng, &REPEATS)?).min(MAX_REPEATED_TOKENS / (end - start).max(1));
    if opened > 0 {
        let closed = all[end..].iter().position(|token| step(token) == 0)? + end;
        let closers = all[end..=closed].iter().rev().filter(|token| [")", "]", "}"].contains(token));
        let mut closers: Vec<_> = closers.take(opened as usize).copied().collect();
        closers.reverse();
        all.splice(closed + 1..closed + 1, closers.repeat(count));
    } else if rng.bool() {
        end = all[end..].iter().position(|token| *token == "\n").map_or(end, |length| end + length + 1);
    }
    let piece = all[start..end].repeat(count.min(MAX_REPEATED_TOKENS / (end - start).max(1)));
    all.splice(start..start, piece);
    *lines =
        all.split(|token| *token == "\n").map(|line| line.iter().map(|&token| token.to_owned()).collect()).collect();
    Some(())
}
