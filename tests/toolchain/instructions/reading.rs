//! Tinsel's assembler reads every instruction back to its `bits`, and makes of every `form` what GNU `as` does.

use std::collections::BTreeMap;

use anyhow::Result;
use regex_lite::{Captures, Regex};
use tinsel_bench::Tool;
use tinsel_ir::cpu::Cpu;
use tinsel_ir::mir::TargetOptions;
use tinsel_ir::tables::{AsmPiece, Encoding, InstInfo, Opcode, RuleSet};

use super::encodings::{self, Code, Emitted, assembly, emit};
use super::{Faults, Subject};
use crate::case::Case;

/// What the first CPU that accepts a sample makes of it, or else why the first does not.
fn assemble(subject: &Subject, name: &String, sample: &Emitted) -> Result<Result<Code, String>> {
    let mut refusal = None;
    for preamble in subject.preambles {
        let text = assembly(subject, preamble, [(name, sample)])?;
        match tinsel_mc::assemble(text.as_bytes(), &TargetOptions::default(), subject.rules, &[]) {
            Ok(assembled) => {
                return Ok(Code::of_symbols(&assembled.object)?.remove(name).ok_or("it has no symbol".to_owned()));
            }
            Err(error) => _ = refusal.get_or_insert(error),
        }
    }
    Ok(Err(refusal.map(|error| error.to_string()).unwrap_or_default()))
}

pub fn instructions(subject: &Subject) -> Result<()> {
    let mut faults = Faults::default();
    for (name, sample) in &emit(subject, subject.rules, 0)? {
        let fault = assemble(subject, name, sample)?.map_or_else(Some, |code| sample.code.difference(&code));
        fault.iter().for_each(|fault| sample.report(fault, &mut faults));
    }
    faults.verdict("Tinsel's assembler")
}

/// The instructions, and after them the forms.
fn with_forms(subject: &Subject) -> Vec<InstInfo> {
    let syntax = subject.rules.unpack_syntax();
    let named = |info: InstInfo| {
        let text = |piece: &AsmPiece| if let AsmPiece::Text(text) = *piece { text } else { "_" };
        InstInfo { name: info.asm.iter().map(text).collect::<String>().leak(), ..info }
    };
    // The printer has no spelling for these operands. `tests/assembly/` has them.
    let forms = syntax.forms.iter().filter(|form| !form.is_real && !form.is_difference).map(|form| named(form.info));
    subject.rules.insts.iter().copied().chain(forms).collect()
}

/// A CPU that lacks most instructions has all whose `needs` it meets, but for those that are `only` for others.
pub fn on_small_cpu(case: &Case, subject: &Subject, cpu: &str, assembler: Tool, flags: &str) -> Result<()> {
    let mut options = TargetOptions::default();
    options.cpu = Some(cpu.to_owned());
    let (resolved, syntax) = (Cpu::of_module(subject.rules, &options)?, subject.rules.unpack_syntax());
    let mut insts = with_forms(subject);
    for (opcode, info) in (0..).map(Opcode).zip(&mut insts) {
        let is_for_others = syntax.only.iter().any(|only| only.0 == opcode && !resolved.holds(only.1));
        if is_for_others || !resolved.machine().has(info.needs) {
            info.encoding = Encoding::EMPTY;
        }
    }
    let preambles = vec![&*format!(".syntax unified\n.thumb\n.cpu {cpu}\n").leak()].leak();
    // There, GNU `as` keeps a call within 4 MB.
    let subject = &Subject { preambles, misread: &["bl elsewhere"], ..*subject };
    let mut samples = emit(subject, &RuleSet { insts: insts.leak(), ..**subject.rules }, 0)?;
    read_again(subject, &mut samples)?;
    encodings::check(case, subject, samples, assembler, flags)
}

/// A form's text may have a shorter encoding than its own, so the two assemblers are compared.
pub fn forms(case: &Case, subject: &Subject, assembler: Tool, flags: &str) -> Result<()> {
    let (insts, first) = (with_forms(subject).leak(), subject.rules.insts.len());
    let mut samples = emit(subject, &RuleSet { insts, ..**subject.rules }, first)?;
    read_again(subject, &mut samples)?;
    encodings::check(case, subject, samples, assembler, flags)
}

/// Gives samples the code that Tinsel's assembler makes of their text.
fn read_again(subject: &Subject, samples: &mut BTreeMap<String, Emitted>) -> Result<()> {
    let syntax = subject.rules.unpack_syntax();
    let (numbered, mut faults) = (Regex::new(r"\b[wx]3[12]\b")?, Faults::default());
    let usual = |found: &Captures| syntax.synonyms.iter().find(|pair| *pair.1 == found[0]).map_or("", |pair| pair.0);
    let mut refused = Vec::new();
    for (name, sample) in &mut *samples {
        sample.text = numbered.replace_all(&sample.text, usual).into_owned();
        match assemble(subject, name, sample)? {
            Ok(code) => sample.code = code,
            // A filler may put a label where it is out of step.
            Err(_) if sample.text.contains(".space") => refused.push(name.clone()),
            Err(fault) => sample.report(&fault, &mut faults),
        }
    }
    faults.verdict("Tinsel's assembler")?;
    refused.iter().for_each(|name| drop(samples.remove(name)));
    samples.retain(|_, sample| !subject.misread.iter().any(|start| sample.text.contains(&format!("\t{start}"))));
    Ok(())
}
