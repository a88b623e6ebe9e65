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
use tinsel_ir::tables::Features;
use tinsel_mc::{CompiledFunction, Emitter, Output};

use super::samples::{self, Reach, with_fillers};
use super::{Faults, Subject};
use crate::case::Case;

/// An assembler reports errors in phases, and stops after one that has any.
const ROUNDS: usize = 5;

/// A sample, as both kinds of output.
struct Emitted {
    instruction: &'static str,
    lead_in: Option<&'static str>,
    code: CompiledFunction,
    text: CompiledFunction,
    /// Why the first CPU's assembler refused it.
    refusal: Option<String>,
}

pub fn check(case: &Case, subject: &Subject, assembler: Tool, flags: &str) -> Result<()> {
    let rules = with_fillers(subject.rules);
    let machine = Machine::new(rules, Features::ALL);
    let (mut module, mut emitter, mut pending) = (Module::default(), Emitter::default(), BTreeMap::new());
    for opcode in samples::instructions(rules) {
        let instruction = rules.inst(opcode).name;
        for (number, sample) in samples::of(opcode, rules, Reach::Any)?.iter().enumerate() {
            let name = format!("{instruction}_{number}");
            let (mut function, _) = sample.function(&name, rules, &mut module)?;
            let mut emit = |output| emitter.function(&mut function, &module, &machine, output);
            let (code, text) = (emit(Output::Object)?, emit(Output::Assembly)?);
            pending.insert(
                name,
                Emitted { instruction, lead_in: (subject.lead_in)(rules.inst(opcode)), code, text, refusal: None },
            );
        }
    }
    ensure!(!pending.is_empty(), "the rules declare no instruction");

    let mut faults = Faults::default();
    let mut report = |sample: &Emitted, fault: &str| {
        let text = String::from_utf8_lossy(sample.text.bytes());
        let lines: Vec<_> = text.lines().skip(1).map(str::trim).collect();
        faults.add(sample.instruction, format!("`{}`: {fault}", lines.join("; ")));
    };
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
                compare(&accepted, &fs::read(&object)?, &mut report)?;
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
    pending.values().for_each(|sample| report(sample, sample.refusal.as_deref().unwrap_or_default()));
    faults.verdict("the assembler")
}

fn assembly(subject: &Subject, preamble: &str, samples: &BTreeMap<String, Emitted>) -> Result<String> {
    let mut text = preamble.to_owned();
    for (name, sample) in samples {
        let lines = str::from_utf8(sample.text.bytes())?;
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

fn compare(samples: &BTreeMap<String, Emitted>, object: &[u8], report: &mut impl FnMut(&Emitted, &str)) -> Result<()> {
    let file = object::File::parse(object)?;
    let section = file.section_by_name(".text").context("the object has no code")?;
    let relocations: BTreeMap<_, _> = section.relocations().map(|(at, relocation)| (at, relocation.flags())).collect();
    let mut compared = 0;
    for symbol in file.symbols() {
        let Some(sample) = samples.get(symbol.name()?) else { continue };
        compared += 1;
        let (start, size) = (symbol.address() & !1, symbol.size());
        let (ours, theirs) = (sample.code.bytes(), section.data_range(start, size)?.unwrap_or_default());
        let own =
            sample.code.relocations().iter().map(|own| (own.offset.into(), RelocationFlags::Elf { r_type: own.kind }));
        let own: Vec<(u64, _)> = own.collect();
        let other: Vec<_> = relocations.range(start..start + size).map(|(at, kind)| (at - start, *kind)).collect();
        if ours != theirs {
            let from = ours.iter().zip(theirs).position(|(a, b)| a != b).unwrap_or(0).saturating_sub(3) & !1;
            let show = |bytes: &[u8]| format!("{:02x?}", &bytes[from..bytes.len().min(from + 12)]);
            report(sample, &format!("`bits` gives {}, and the assembler {}", show(ours), show(theirs)));
        } else if own != other {
            report(sample, &format!("Tinsel relocates {own:?}, and the assembler {other:?}"));
        }
    }
    ensure!(compared == samples.len(), "the object holds {compared} of {} samples", samples.len());
    Ok(())
}
