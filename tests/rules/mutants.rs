//! The prover can fail: shipped rules are damaged one at a time, and its verdict is compared with the simulator's.
//!
//! A mutant that is proved must run as its input does. One that is refuted comes with a golden, which the shipped rules
//! pass; it fails with the mutant unless the two differ only in poison, or another rule fires first.

use std::collections::BTreeSet;
use std::ops::Range;
use std::time::Duration;

use anyhow::{Result, anyhow, ensure};
use libtest_mimic::Trial;
use tinsel::dsl::prove::{Outcome, Prover};
use tinsel::dsl::{Compiled, FileName, Library, Loader, Span, compile};
use tinsel::golden::check_behaviour;
use tinsel::selector::tables::Stage;
use tinsel::{Compiler, Language};

use crate::{Needs, ROOT, trial};

/// A range of a rule's text, and what replaces it.
type Edit = (Range<usize>, String);
type Mutation = fn(&str) -> Vec<Edit>;

/// Each kind, with how many of its mutants must be judged. Few rules ask for alignment.
const KINDS: [(&str, Mutation, usize); 6] = [
    ("swapped_operands", swapped_operands, 45),
    ("wrong_opcode", wrong_opcode, 45),
    ("off_by_one", off_by_one, 45),
    ("dropped_guard", dropped_guard, 40),
    ("weakened_alignment", weakened_alignment, 4),
    ("signed_for_unsigned", signed_for_unsigned, 31),
];
const SAMPLES: usize = 4;

pub fn trials() -> Vec<Trial> {
    KINDS
        .map(|(name, mutation, count)| {
            trial(format!("mutants::{name}"), Needs::Solver, move || judge(name, mutation, count))
        })
        .into()
}

fn result_start(rule: &str) -> usize {
    rule.find("=>").unwrap_or(0)
}

/// Each way to replace one word of a pair by the other, from `start` on.
fn exchanges(rule: &str, start: usize, pairs: &[(&str, &str)]) -> Vec<Edit> {
    let both_ways = pairs.iter().flat_map(|&(a, b)| [(a, b), (b, a)]);
    let edits = both_ways
        .flat_map(|(old, new)| rule.match_indices(old).map(move |(at, _)| (at..at + old.len(), new.to_owned())));
    edits.filter(|edit| edit.0.start >= start).collect()
}

fn swapped_operands(rule: &str) -> Vec<Edit> {
    let is_name = |c: char| c.is_alphanumeric() || c == '_';
    let commas = rule.match_indices(", ").filter(|comma| comma.0 > result_start(rule));
    let swaps = commas.filter_map(|(at, _)| {
        let (left, right) = (rule[..at].rsplit(|c| !is_name(c)).next()?, rule[at + 2..].split(|c| !is_name(c)).next()?);
        (!left.is_empty() && !right.is_empty() && left != right)
            .then(|| (at - left.len()..at + 2 + right.len(), format!("{right}, {left}")))
    });
    swaps.collect()
}

fn wrong_opcode(rule: &str) -> Vec<Edit> {
    let pairs = [
        ("ADD", "SUB"),
        ("G_AND", "G_OR"),
        ("G_OR", "G_XOR"),
        ("AND", "ORR"),
        ("G_SHL", "G_LSHR"),
        ("MIN", "MAX"),
        ("MLA", "MLS"),
        ("MOV", "MVN"),
        ("lo(", "hi("),
    ];
    exchanges(rule, result_start(rule), &pairs)
}

fn off_by_one(rule: &str) -> Vec<Edit> {
    let start = rule.find(" if ").unwrap_or(result_start(rule));
    let mut edits = exchanges(rule, start, &[(" < ", " <= "), (" > ", " >= "), (" <u ", " <=u ")]);
    let is_name = |c: char| c.is_alphanumeric() || c == '_';
    for word in rule[start..].split(|c| !is_name(c)) {
        let at = word.as_ptr().addr() - rule.as_ptr().addr();
        edits.extend(word.parse::<u64>().ok().map(|number| (at..at + word.len(), (number + 1).to_string())));
    }
    edits
}

fn dropped_guard(rule: &str) -> Vec<Edit> {
    let end = result_start(rule);
    let starts = rule[..end].match_indices(" if ").chain(rule[..end].match_indices(" && ")).map(|found| found.0);
    // What is asked about uses only decides whether a rule pays.
    starts
        .filter(|&start| !rule[start + 4..].starts_with("one_use"))
        .map(|start| (start..end, " ".to_owned()))
        .collect()
}

fn weakened_alignment(rule: &str) -> Vec<Edit> {
    let tests = rule.match_indices("align >= ").map(|(at, words)| at + words.len());
    tests
        .flat_map(|at| ["1", "2"].map(|weaker| (at..at + rule[at..].find([',', ')']).unwrap_or(0), weaker.to_owned())))
        .collect()
}

fn signed_for_unsigned(rule: &str) -> Vec<Edit> {
    let pairs = [
        ("ZEXT", "SEXT"),
        ("LSHR", "ASHR"),
        ("G_UM", "G_SM"),
        ("UDIV", "SDIV"),
        ("UXT", "SXT"),
        ("UBFX", "SBFX"),
        ("UMULL", "SMULL"),
        ("(ult", "(slt"),
        (" <u ", " < "),
        ("fits_unsigned", "fits_signed"),
        (" unsigned(", " signed("),
    ];
    exchanges(rule, rule.find(" if ").unwrap_or(result_start(rule)), &pairs)
}

fn runs_right(compiled: &'static Compiled, golden: &str) -> Result<(), String> {
    let compiler = Compiler::new().target("thumbv7em-none-eabihf").cpu("cortex-m7").rules(&compiled.rules);
    check_behaviour(&compiler, Language::Mir, golden)
}

fn is_about_types(why_unknown: &str) -> bool {
    why_unknown.contains("more than 128 bits") || why_unknown.contains("more types")
}

fn judge(kind: &str, mutation: Mutation, count: usize) -> Result<()> {
    let (loader, roots) = (
        Loader::new("", Library::Directory(format!("{ROOT}/patterns").into())),
        [FileName::Library("arm/all.pat".into())],
    );
    let shipped = &*Box::leak(Box::new(compile(&loader, &roots)?));
    let forms = shipped.rules.rules.iter().zip(&shipped.details);
    let proved = forms.filter(|(rule, details)| rule.stage != Stage::Legalize && details.unproved.is_none());
    let spans: BTreeSet<Span> = proved.map(|(_, details)| details.span).collect();
    let mut mutants: Vec<_> = spans
        .into_iter()
        .flat_map(|span| mutation(shipped.sources.text(span)).into_iter().map(move |edit| (span, edit)))
        .collect();
    fastrand::Rng::with_seed(0).shuffle(&mut mutants);

    let prover = Prover::default().timeout(Duration::from_secs(180)).threads(std::num::NonZero::<usize>::MIN);
    let [mut refuted, mut reproduced, mut still_right, mut too_general] = [0; 4];
    for (span, (range, new)) in mutants {
        if refuted + still_right == count {
            break;
        }
        let file = shipped.sources.file(span);
        let mut text = file.text.clone();
        text.replace_range(span.start + range.start..span.start + range.end, &new);
        // Many mutants do not get past the rule compiler.
        let Ok(mutant) = compile(&loader.clone().with_file(file.name.clone(), text), &roots) else { continue };
        let mutant = &*Box::leak(Box::new(mutant));
        let is_mutated = |_: &str, other: Span| (other.file, other.start) == (span.file, span.start);
        let report = prover.prove(mutant, is_mutated, |_, _| {})?;
        let shown = mutant.sources.text(report.findings[0].span);
        let mut outcomes = report.findings.iter().map(|finding| &finding.outcome);
        let is_proved = |outcome: &Outcome| matches!(outcome, Outcome::Proved);
        let is_too_general = |outcome: &Outcome| matches!(outcome, Outcome::Unknown(why) if is_about_types(why));
        match outcomes.clone().find(|outcome| matches!(outcome, Outcome::Refuted(_) | Outcome::Vacuous)) {
            Some(outcome) => {
                refuted += 1;
                if let Outcome::Refuted(counterexample) = outcome
                    && let Some(golden) = counterexample.golden()
                {
                    reproduced +=
                        usize::from(runs_right(shipped, golden).is_ok() && runs_right(mutant, golden).is_err());
                }
            }
            None if outcomes.clone().all(is_proved) => {
                still_right += 1;
                for golden in prover
                    .samples(mutant, is_mutated, SAMPLES)?
                    .iter()
                    .filter(|golden| runs_right(shipped, golden).is_ok())
                {
                    // A right rule may undo itself or need another CPU, which the compiler reports and no proof is about.
                    let is_reported =
                        |error: &str| error.contains("would never end") || error.contains("the CPU lacks");
                    runs_right(mutant, golden)
                        .or_else(|error| if is_reported(&error) { Ok(()) } else { Err(error) })
                        .map_err(|error| anyhow!("this was proved:\n{shown}\nbut fails:\n{golden}\n{error}"))?;
                }
            }
            // A mutant may match types that the prover cannot cover, and says so. Another is taken in its place.
            None if outcomes.all(|outcome| is_proved(outcome) || is_too_general(outcome)) => too_general += 1,
            None => anyhow::bail!("this is neither proved nor refuted:\n{shown}"),
        }
    }
    println!("{kind}: {refuted} refuted ({reproduced} also by the simulator), {still_right} still right");
    ensure!(refuted + still_right == count, "there are only {} mutants", refuted + still_right);
    ensure!(10 * too_general <= count, "{too_general} mutants match more types than can be proved");
    ensure!(refuted > 0, "no mutant was refuted");
    // The legalizer splits a misaligned access before any `select` rule sees it.
    ensure!(reproduced > 0 || kind == "weakened_alignment", "no counterexample reproduces");
    Ok(())
}
