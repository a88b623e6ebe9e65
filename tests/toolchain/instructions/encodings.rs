//! Every instruction's `bits` are what GNU `as` and `llvm-mc` make of its `asm`, over the ranges of its operands.
//!
//! Each sample is a function of one instruction, which goes through the emitter once for each kind of output.

use std::collections::BTreeMap;
use std::fmt::Write;
use std::fs;

use anyhow::{Context, Result, ensure};
use object::{Object, ObjectSection, ObjectSymbol, RelocationFlags};
use tinsel_bench::Tool;
use tinsel_ir::Machine;
use tinsel_ir::mir::Module;
use tinsel_ir::tables::{Features, RuleSet};
use tinsel_mc::{Emitter, Output};

use super::samples::{self, Reach, with_fillers};
use super::{Faults, Subject};
use crate::case::Case;

/// An assembler reports errors in phases, and stops after one that has any.
const ROUNDS: usize = 5;

/// Bytes, and the offset and the type of each relocation in them.
#[derive(PartialEq)]
pub struct Code {
    bytes: Vec<u8>,
    relocations: Vec<(u64, RelocationFlags)>,
}

/// A sample, as both kinds of output.
pub struct Emitted {
    pub instruction: &'static str,
    lead_in: Option<&'static str>,
    pub code: Code,
    pub text: String,
    /// Why the first CPU's assembler refused it.
    refusal: Option<String>,
}

impl Emitted {
    pub fn report(&self, fault: &str, faults: &mut Faults) {
        let lines: Vec<_> = self.text.lines().skip(1).map(str::trim).collect();
        faults.add(self.instruction, format!("`{}`: {fault}", lines.join("; ")));
    }
}

impl Code {
    /// That of each symbol in an object.
    pub fn of_symbols(object: &[u8]) -> Result<BTreeMap<String, Code>> {
        let file = object::File::parse(object)?;
        let section = file.section_by_name(".text").context("the object has no code")?;
        let relocations: BTreeMap<_, _> =
            section.relocations().map(|(at, relocation)| (at, relocation.flags())).collect();
        let code = |symbol: object::Symbol| {
            let (start, size) = (symbol.address() & !1, symbol.size());
            let bytes = section.data_range(start, size)?.unwrap_or_default().to_vec();
            let relocations = relocations.range(start..start + size).map(|(at, kind)| (at - start, *kind)).collect();
            Ok((symbol.name()?.to_owned(), Code { bytes, relocations }))
        };
        file.symbols().map(code).collect()
    }

    /// How an assembler's differs from it, if it does.
    pub fn difference(&self, theirs: &Code) -> Option<String> {
        if self.bytes != theirs.bytes {
            let from =
                self.bytes.iter().zip(&theirs.bytes).position(|(a, b)| a != b).unwrap_or(0).saturating_sub(3) & !1;
            let show = |bytes: &[u8]| format!("{:02x?}", &bytes[from..bytes.len().min(from + 12)]);
            return Some(format!("`bits` gives {}, and the assembler {}", show(&self.bytes), show(&theirs.bytes)));
        }
        (self != theirs)
            .then(|| format!("Tinsel relocates {:?}, and the assembler {:?}", self.relocations, theirs.relocations))
    }
}

/// The samples of the instructions from `first` on, by their names.
pub fn emit(subject: &Subject, rules: &RuleSet, first: usize) -> Result<BTreeMap<String, Emitted>> {
    let rules = with_fillers(rules);
    let machine = Machine::new(rules, Features::ALL);
    let (mut module, mut emitter, mut all) = (Module::default(), Emitter::default(), BTreeMap::new());
    for opcode in samples::instructions(rules).filter(|opcode| usize::from(opcode.0) >= first) {
        let (instruction, lead_in) = (rules.inst(opcode).name, (subject.lead_in)(rules.inst(opcode)));
        for (number, sample) in samples::of(opcode, rules, Reach::Any)?.iter().enumerate() {
            let name = format!("sample{}_{number}", opcode.0);
            let (mut function, _) = sample.function(&name, rules, &mut module)?;
            let mut emit = |output| emitter.function(&mut function, &module, &machine, output);
            let (code, text) = (emit(Output::Object)?, String::from_utf8(emit(Output::Assembly)?.bytes().to_vec())?);
            let relocations =
                code.relocations().iter().map(|own| (own.offset.into(), RelocationFlags::Elf { r_type: own.kind }));
            let code = Code { bytes: code.bytes().to_vec(), relocations: relocations.collect() };
            all.insert(name, Emitted { instruction, lead_in, code, text, refusal: None });
        }
    }
    ensure!(!all.is_empty(), "the rules declare no instruction");
    Ok(all)
}

pub fn check(
    case: &Case,
    subject: &Subject,
    mut pending: BTreeMap<String, Emitted>,
    assembler: Tool,
    flags: &str,
) -> Result<()> {
    let mut faults = Faults::default();
    // No one CPU has every instruction. What the assembler refuses for one goes on to the next.
    for preamble in subject.preambles {
        let mut accepted = std::mem::take(&mut pending);
        let (source, object) = (case.file("samples.s"), case.file("samples.o"));
        for round in 0.. {
            ensure!(round < ROUNDS, "the assembler keeps finding new errors: does an instruction affect the next?");
            let text = assembly(subject, preamble, &accepted)?;
            fs::write(&source, &text)?;
            let finished = assembler.command().flags(flags).input(&source).output(&object).attempt()?;
            if finished.status.is_some_and(|status| status.success()) {
                compare(&accepted, &fs::read(&object)?, &mut faults)?;
                break;
            }
            let refused = refusals(&text, &finished.stderr);
            ensure!(!refused.is_empty(), "the assembler failed:\n{}", finished.stderr);
            for (name, cause) in refused {
                let mut sample = accepted.remove(name).context("the assembler refused what is no sample")?;
                sample.refusal.get_or_insert_with(|| cause.to_owned());
                pending.insert(name.to_owned(), sample);
            }
        }
    }
    pending.values().for_each(|sample| sample.report(sample.refusal.as_deref().unwrap_or_default(), &mut faults));
    faults.verdict("the assembler")
}

pub fn assembly<'s>(
    subject: &Subject,
    preamble: &str,
    samples: impl IntoIterator<Item = (&'s String, &'s Emitted)>,
) -> Result<String> {
    let mut text = preamble.to_owned();
    for (name, sample) in samples {
        let lines = &sample.text;
        writeln!(text, "\t.balign 4")?;
        sample.lead_in.iter().try_for_each(|lead_in| writeln!(text, "\t{lead_in} @ {name}:"))?;
        write!(text, "{lines}\t.size {name}, . - {name}\n{}", (subject.sequel)(lines))?;
    }
    Ok(text)
}

/// The samples on whose lines the assembler reports errors, each with a message.
fn refusals<'a>(text: &'a str, errors: &'a str) -> BTreeMap<&'a str, &'a str> {
    let labels = (1..)
        .zip(text.lines())
        .filter_map(|(number, line)| Some((number, line.strip_suffix(':')?.rsplit(' ').next()?)));
    let starts: BTreeMap<usize, &str> = labels.filter(|(_, label)| !label.starts_with('.')).collect();
    let refusal = |line: &'a str| {
        let (number, message) = line.split_once(".s:")?.1.split_once(':')?;
        let name = *starts.range(..=number.parse::<usize>().ok()?).next_back()?.1;
        message.to_lowercase().contains("error:").then_some((name, message.trim()))
    };
    errors.lines().filter_map(refusal).collect()
}

fn compare(samples: &BTreeMap<String, Emitted>, object: &[u8], faults: &mut Faults) -> Result<()> {
    let theirs = Code::of_symbols(object)?;
    for (name, sample) in samples {
        let difference = sample.code.difference(theirs.get(name).with_context(|| format!("the object lacks {name}"))?);
        difference.iter().for_each(|fault| sample.report(fault, faults));
    }
    Ok(())
}
