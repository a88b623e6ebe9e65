//! Checks the declarations of instructions against the outside: `bits` against assemblers, `does` against an emulator.
//!
//! Only a [`Subject`] knows its target.

#[cfg(feature = "aarch64")]
mod a64;
mod encodings;
mod execution;
mod meaning;
mod reading;
mod samples;
mod thumb;
#[cfg(feature = "x86_64")]
mod x86;

use libtest_mimic::Trial;
use tinsel_bench::{Platform, Tool};
use tinsel_ir::tables::{InstInfo, StaticRules};

use crate::case::trial;

/// A target, and the outside tools that know its instructions.
#[derive(Clone, Copy)]
struct Subject {
    name: &'static str,
    rules: &'static StaticRules,
    /// Each with the name of its test, and its flags.
    assemblers: &'static [(&'static str, Tool, &'static str)],
    /// The lines that start an assembly file, for each of some CPUs that have every instruction between them.
    preambles: &'static [&'static str],
    /// How the statements start that GNU `as` gets wrong.
    misread: &'static [&'static str],
    /// Instructions that cannot run alone, as they govern those after them or need the link register saved.
    dependent: &'static [&'static str],
    /// The instruction that must come just before one, if any.
    lead_in: fn(&InstInfo) -> Option<&'static str>,
    /// The lines that an assembler wants after a sample with this text.
    sequel: fn(&str) -> String,
    /// Where `runner.c` runs.
    platform: fn() -> Platform,
    /// Assembly that defines `enter`, which calls a sample on the registers in `state` and saves them there again, and
    /// the macros `start`, `fall` and `take`: what comes before a sample, after it, and where its branch goes. A target
    /// with branches that only go back also has `behind`: a jump over a `take` of four bytes.
    harness: &'static str,
    /// The size of `fall`.
    exit_bytes: i64,
    /// The registers in `state`, each in whole words. Those that lie over others are left out.
    state: fn() -> Vec<String>,
    /// Those of them that have all bits set when a sample starts.
    all_ones: &'static [&'static str],
    /// Whether this is the CPU on which to run an instruction.
    runs: fn(&InstInfo) -> bool,
}

pub fn cases() -> Vec<Trial> {
    let mut cases = Vec::new();
    for subject in [
        &thumb::THUMB,
        &thumb::MVE,
        #[cfg(feature = "aarch64")]
        &a64::A64,
        #[cfg(feature = "x86_64")]
        &x86::X86,
    ] {
        for &(name, tool, flags) in subject.assemblers {
            let name = format!("instructions::{}::{name}", subject.name);
            let samples = || encodings::emit(subject, subject.rules, 0);
            cases.push(trial(name, vec![tool], move |case| encodings::check(case, subject, samples()?, tool, flags)));
        }
        if let Some(&(_, tool, flags)) = subject.assemblers.first() {
            let name = |test| format!("instructions::{}::{test}", subject.name);
            cases.push(trial(name("tinsel"), Vec::new(), |_| reading::instructions(subject)));
            cases.push(trial(name("forms"), vec![tool], move |case| reading::forms(case, subject, tool, flags)));
        }
        let name = format!("instructions::{}::qemu", subject.name);
        cases.push(trial(name, (subject.platform)().tools(), move |case| execution::check(case, subject)));
    }
    let (_, tool, flags) = thumb::THUMB.assemblers[0];
    for cpu in ["cortex-m0plus", "cortex-m23"] {
        let check = move |case: &_| reading::on_small_cpu(case, &thumb::THUMB, cpu, tool, flags);
        cases.push(trial(format!("instructions::arm::{cpu}"), vec![tool], check));
    }
    cases
}

/// What went wrong with each instruction.
#[derive(Default)]
struct Faults(std::collections::BTreeMap<&'static str, Vec<String>>);

impl Faults {
    const SHOWN_PER_INSTRUCTION: usize = 2;

    fn add(&mut self, instruction: &'static str, fault: String) {
        self.0.entry(instruction).or_default().push(fault);
    }

    fn verdict(self, judge: &str) -> anyhow::Result<()> {
        let list = self.0.iter().map(|(instruction, faults)| {
            let shown = faults[..faults.len().min(Self::SHOWN_PER_INSTRUCTION)].join("\n    ");
            format!("  {instruction}, in {} samples:\n    {shown}\n", faults.len())
        });
        anyhow::ensure!(self.0.is_empty(), "{judge} disagrees about\n{}", list.collect::<String>());
        Ok(())
    }
}
