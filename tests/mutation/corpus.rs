//! The samples that mutations start from: the tests, the examples, the manual and the shipped rules.

use std::fs;
use std::path::{Path, PathBuf};

use anyhow::Result;
use fastrand::Rng;
use tinsel::codegen::pass_names;

use crate::attempt::{MACHINES, Setup};
use crate::reader::Reader;
use crate::tokens::{self, Line};

const SMALL_MACHINE: &str = include_str!("../rules/machine.pat");

#[derive(Clone)]
pub struct Sample {
    pub lines: Vec<Line>,
    /// The index in [`MACHINES`] of the one that it was written for. Rules with one go on top of its built-in rules.
    pub machine: Option<usize>,
}

impl Sample {
    fn new(text: &str, machine: Option<usize>) -> Sample {
        Sample { lines: tokens::lines(text), machine }
    }
}

/// The files below a folder that have an ending, in a fixed order.
pub fn files(folder: &Path, ending: &str) -> Result<Vec<PathBuf>> {
    let mut found = Vec::new();
    for entry in fs::read_dir(folder)? {
        let path = entry?.path();
        if path.is_dir() {
            found.extend(files(&path, ending)?);
        } else if path.extension().is_some_and(|own| own == ending) {
            found.push(path);
        }
    }
    found.sort();
    Ok(found)
}

fn texts(folders: &[&str], reader: Reader) -> Result<Vec<String>> {
    let mut texts = Vec::new();
    for folder in folders {
        for path in files(Path::new(folder), reader.ending())? {
            texts.push(String::from_utf8_lossy(&fs::read(path)?).into_owned());
        }
    }
    Ok(texts)
}

fn without_comments(reader: Reader, text: &str) -> String {
    let is_code = |line: &&str| !line.trim_start().starts_with(reader.comment()) && !line.starts_with('#');
    text.lines().filter(is_code).filter(|line| !line.is_empty()).flat_map(|line| [line, "\n"]).collect()
}

/// The manual's blocks of code, and its spans of code.
pub fn manual(reader: Reader) -> Result<(Vec<String>, Vec<String>)> {
    let page = fs::read_to_string(reader.manual())?;
    let blocks = page.split("```").skip(1).step_by(2).filter_map(|block| Some(block.split_once('\n')?.1.to_owned()));
    let spans = page.split("```").step_by(2).flat_map(|prose| prose.split('`').skip(1).step_by(2)).map(str::to_owned);
    Ok((blocks.collect(), spans.collect()))
}

/// What starts in the first column, each with the indented lines that follow it.
fn items(text: &str) -> Vec<String> {
    let mut items: Vec<String> = Vec::new();
    for line in text.split_inclusive('\n') {
        let is_label =
            line.split_whitespace().next().is_some_and(|word| word.ends_with(':') || word.starts_with("bb."));
        match items.last_mut() {
            Some(item) if is_label || line.starts_with([' ', '}', ']']) => *item += line,
            _ => items.push(line.to_owned()),
        }
    }
    items
}

/// Each function of a module, with the functions that it names and all that is no function.
fn functions(text: &str) -> Vec<String> {
    let name = |item: &str| {
        let is_function = item.starts_with("define ") || item.starts_with("function ");
        tokens::line(item.lines().next()?).into_iter().find(|token| is_function && token.starts_with('@'))
    };
    let items: Vec<_> = items(text).into_iter().map(|item| (name(&item), item)).collect();
    let alone = |function: &str| {
        let words = tokens::lines(function).concat();
        let needed = items.iter().filter(|(name, _)| name.as_ref().is_none_or(|name| words.contains(name)));
        needed.map(|(_, item)| item.as_str()).collect()
    };
    let modules: Vec<_> = items.iter().filter(|item| item.0.is_some()).map(|item| alone(&item.1)).collect();
    if modules.is_empty() || text.starts_with("---") { vec![text.to_owned()] } else { modules }
}

/// The parts of a file, each from a line that starts with two comment marks.
pub fn cases(reader: Reader, file: &str) -> Vec<&str> {
    let mark = format!("\n{0}{0}", reader.comment());
    let ends = file.match_indices(&mark).map(|(end, _)| end + 1).chain([file.len()]);
    ends.scan(0, |start, end| Some(&file[std::mem::replace(start, end)..end])).collect()
}

/// The machine that a line of options names.
pub fn machine_of(options: &str) -> Option<usize> {
    MACHINES.iter().position(|(triple, cpu)| options.split([' ', '=']).any(|word| word == *triple || word == *cpu))
}

/// Small programs in one language.
pub fn programs(reader: Reader) -> Result<Vec<Sample>> {
    let mut samples = Vec::new();
    for file in texts(&["tests", "examples", "frontends"], reader)?.into_iter().chain(manual(reader)?.0) {
        let options = file.lines().find(|line| line.contains("! options:")).unwrap_or_default();
        for case in cases(reader, &file) {
            let machine = machine_of(options).or(machine_of(case.lines().next().unwrap_or_default()));
            samples.extend(functions(&without_comments(reader, case)).iter().map(|text| Sample::new(text, machine)));
        }
    }
    samples.retain(|sample| !sample.lines.is_empty());
    Ok(samples)
}

/// Where the samples of one reader come from.
pub struct Corpus {
    reader: Reader,
    /// Those in the reader's own language.
    pub written: Vec<Sample>,
    /// Those of them that are whole, right targets, and so most likely to stand a mutation.
    sound: Vec<Sample>,
    /// Programs to print as MIR, or to compile with mutated rules.
    pub programs: Vec<(Reader, Sample)>,
    /// The items of the shipped rules, for Thumb-2 and for AArch64.
    shipped: [Vec<String>; 2],
}

impl Corpus {
    pub fn load(reader: Reader) -> Result<Corpus> {
        let mut corpus = Corpus {
            reader,
            written: Vec::new(),
            sound: Vec::new(),
            programs: Vec::new(),
            shipped: Default::default(),
        };
        if matches!(reader, Reader::Mir | Reader::Rules) {
            for other in [Reader::LlvmIr, Reader::Mir, Reader::Toy] {
                corpus.programs.extend(programs(other)?.into_iter().map(|sample| (other, sample)));
            }
        }
        if reader != Reader::Rules {
            corpus.written = programs(reader)?;
            return Ok(corpus);
        }
        for text in texts(&["tests/rules"], reader)? {
            // Many of these files are all mistakes, so their items also stand alone.
            let text = without_comments(reader, &text).replace("include \"../machine.pat\";", "");
            let parts = items(&text).into_iter().chain([text]).filter(|part| !SMALL_MACHINE.contains(part));
            corpus
                .written
                .extend(parts.map(|part| Sample::new(&(without_comments(reader, SMALL_MACHINE) + &part), None)));
        }
        let blocks = manual(reader)?.0.into_iter().map(|block| SMALL_MACHINE.to_owned() + &block);
        let pixie = texts(&["examples/pixie/rules"], reader)?.into_iter().filter(|text| !text.contains("include"));
        let (machine, rules): (Vec<_>, Vec<_>) = pixie.partition(|text| text.contains("\nbank "));
        let pixie = rules.into_iter().map(|rules| machine.concat() + &rules);
        let sample = |text: String| Sample::new(&without_comments(reader, &text), None);
        corpus.sound = pixie.map(sample).collect();
        corpus.written.extend(blocks.map(sample).chain(corpus.sound.iter().cloned()));
        for (shipped, own) in corpus.shipped.iter_mut().zip(["patterns/arm", "patterns/aarch64"]) {
            *shipped =
                items(&without_comments(reader, &texts(&[own, "patterns/generic", "tests/golden"], reader)?.concat()));
        }
        Ok(corpus)
    }

    /// Lines to learn the language from.
    pub fn lines(&self, rng: &mut Rng) -> Vec<Line> {
        const PRINTED: usize = 300;
        let printed = (0..PRINTED).filter(|_| self.reader == Reader::Mir).filter_map(|_| self.printed(rng));
        let samples = self.written.iter().cloned().chain(printed).flat_map(|sample| sample.lines);
        samples.chain(self.shipped.iter().flatten().flat_map(|item| tokens::lines(item))).collect()
    }

    pub fn sample(&self, rng: &mut Rng) -> Sample {
        let made = match self.reader {
            Reader::Mir if rng.u8(..3) != 0 => self.printed(rng),
            // These take fifty times as long as rules for a small machine.
            Reader::Rules if rng.u8(..10) == 0 => Some(self.overlay(rng)),
            Reader::Rules if rng.u8(..3) == 0 => rng.choice(&self.sound).cloned(),
            _ => None,
        };
        made.unwrap_or_else(|| self.written[rng.usize(..self.written.len())].clone())
    }

    /// A program as MIR, after any pass.
    fn printed(&self, rng: &mut Rng) -> Option<Sample> {
        let (reader, sample) = &self.programs[rng.usize(..self.programs.len())];
        let (setup, text) = (Setup::random(rng, sample.machine), tokens::join(&sample.lines));
        let read = |compiler: tinsel::Compiler| compiler.read(reader.language()?, text.as_bytes()).ok();
        let passes = pass_names(read(setup.compiler())?.target());
        let pass = if rng.u8(..4) == 0 { "input" } else { passes[rng.usize(..passes.len())].0 };
        let printed = read(setup.compiler().stop_after(pass))?.mir().ok()?;
        let lines = printed.lines().map(|line| line.split(" ;").next().unwrap_or_default().trim_end());
        let lines = lines.filter(|line| !line.is_empty()).map(tokens::line).collect();
        Some(Sample { lines, machine: Some(setup.machine) })
    }

    /// A few of the shipped rules and instructions under new names, so that they can go on top of the originals.
    fn overlay(&self, rng: &mut Rng) -> Sample {
        const RULES: [&str; 5] = ["select", "combine", "widen", "narrow", "lower"];
        let machine = rng.usize(..MACHINES.len());
        let items = &self.shipped[usize::from(MACHINES[machine].0.starts_with("aarch64"))];
        let is_rule =
            |item: &&String| RULES.iter().chain(&["legalize", "shorten", "for"]).any(|word| item.starts_with(word));
        let rules: Vec<_> = items.iter().filter(is_rule).filter(|item| !item.contains("inst ")).collect();
        let start = rng.usize(..rules.len());
        let mut lines: Vec<_> =
            rules[start..].iter().take(rng.usize(1..4)).flat_map(|rule| tokens::lines(rule)).collect();
        for line in &mut lines {
            let keyword = line.iter().position(|token| !token.starts_with(' ')).unwrap_or_default();
            if line.len() > keyword + 3
                && RULES.contains(&&*line[keyword])
                && !line.concat().ends_with('{')
                && line.contains(&":".into())
            {
                line[keyword + 2].insert_str(0, "new_");
            }
        }
        let declaration = |word: &String| items.iter().find(|item| item.starts_with(&format!("inst {word}(")));
        if let Some((word, item)) = lines.concat().iter().find_map(|word| Some((word, declaration(word)?))) {
            lines.extend(tokens::lines(item));
            lines.iter_mut().flatten().filter(|token| *token == word).for_each(|token| token.insert_str(0, "NEW"));
        }
        Sample { lines, machine: Some(machine) }
    }
}
