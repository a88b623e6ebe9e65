//! Checks a program after each pass that changes it: it must do what the input does, and its text must read back.

use tinsel_ir::mir::{Function, Module};
use tinsel_ir::tables::RuleSet;
use tinsel_ir::text::{self, Printer};
use tinsel_ir::verify::Phase;
use tinsel_ir::{Error, Result};
use tinsel_pipeline::Snapshot;
use tinsel_simulator::{Image, Oracle};

use super::Change;
use super::directives::Directives;
use crate::{Outcome, Program};

/// One function on its way through the passes.
struct Track<'a> {
    /// The snapshots still to come.
    rest: &'a [Snapshot],
    text: String,
    phase: Phase,
    oracle: Option<Oracle<'a>>,
}

/// Adds to `changes` what the passes did.
pub fn check(
    program: &Program,
    outcomes: &[Outcome],
    directives: &Directives,
    changes: &mut Vec<Change>,
) -> Result<()> {
    let Some(first) = outcomes.first() else {
        return directives.calls.first().map_or(Ok(()), |call| Err(Error::new("there is no function").at(call.origin)));
    };
    let (module, printer) = (program.module(), Printer::new(program.module(), program.rules()));
    let phase = first.compiled.report.snapshots[0].phase;
    let inputs: Vec<_> = outcomes.iter().map(|outcome| outcome.compiled.report.snapshots[0].function.clone()).collect();
    let image = Image::new(module, &inputs, first.compiled.machine)?.with_target(program.target());
    let mut running = tinsel_simulator::Program::new(inputs.clone(), phase);
    if let Some((name, origin)) = directives.skipped.iter().find(|skipped| module.find(skipped.0).is_none()) {
        return Err(Error::new(format!("there is no function `{name}`")).at(*origin));
    }
    let mut tracks = Vec::new();
    for (outcome, input) in outcomes.iter().zip(&inputs) {
        let oracle = oracle(module, &image, &running, input, directives)?;
        tracks.push(Track { rest: &outcome.compiled.report.snapshots, text: String::new(), phase, oracle });
    }

    while let Some(pass) = next_pass(&tracks) {
        let (mut changed, mut phase) = (Vec::new(), phase);
        for (index, track) in
            tracks.iter_mut().enumerate().filter(|(_, track)| track.rest.first().is_some_and(|next| next.pass == pass))
        {
            let snapshot = track.rest.split_off_first().expect("it has a next pass");
            let text = printer.function(&snapshot.function);
            let is_checked_more =
                snapshot.phase != track.phase && matches!(snapshot.phase, Phase::Legal | Phase::Framed);
            if text != track.text {
                changes.push(Change { pass, text: text.clone() });
            }
            if text != track.text || is_checked_more {
                changed.push((index, snapshot, std::mem::replace(&mut track.text, text)));
            }
            running.insert(snapshot.function.clone(), snapshot.phase);
            (track.phase, phase) = (snapshot.phase, snapshot.phase);
        }
        let can_run = image.can_run(&running);
        for (index, snapshot, before) in changed.iter().filter(|_| can_run && pass != "input") {
            let Track { oracle: Some(oracle), .. } = &tracks[*index] else { continue };
            oracle.check(&running).map_err(|error| {
                let name = String::from_utf8_lossy(module.name(snapshot.function.symbol));
                Error::new(format!("`{pass}` changes what `{name}` does"))
                    .at(snapshot.function.origin)
                    .note(error.to_string())
                    .note(format!("before:\n{before}"))
                    .note(format!("after:\n{}", printer.with_rule_names(true).function(&snapshot.function)))
            })?;
        }
        if changed.is_empty() {
            continue;
        }
        for call in directives.calls.iter().filter(|_| can_run) {
            let blame = if pass == "input" {
                "the input fails this call".into()
            } else {
                format!("`{pass}` changes what this call does")
            };
            call.check(module, &image, &running)
                .map_err(|error| Error::new(blame).at(call.origin).note(error.to_string()))?;
        }
        let texts: Vec<_> = changed.iter().map(|change| tracks[change.0].text.as_str()).collect();
        read_back(&printer.in_phase(phase).module_header(), &texts, program.rules())
            .map_err(|error| error.note(format!("after `{pass}`")))?;
    }
    Ok(())
}

/// Functions may skip different passes. They move on together, and none leaves a phase before the others.
fn next_pass(tracks: &[Track]) -> Option<&'static str> {
    let waiting = tracks.iter().filter_map(|track| Some((track.rest.first()?, track)));
    let order = |&(next, track): &(&Snapshot, &Track)| (next.phase, std::cmp::Reverse(track.rest.len()));
    waiting.min_by_key(order).map(|(next, _)| next.pass)
}

fn oracle<'a>(
    module: &Module,
    image: &'a Image<'a>,
    input: &tinsel_simulator::Program,
    function: &Function,
    directives: &Directives,
) -> Result<Option<Oracle<'a>>> {
    let is_named = |name: &str| name.as_bytes() == module.name(function.symbol);
    if directives.trials == 0 || directives.skipped.iter().any(|skipped| is_named(skipped.0)) {
        return Ok(None);
    }
    // The name makes each function's arguments its own, and keeps them when others are added.
    let seed =
        module.name(function.symbol).iter().fold(0u64, |seed, &byte| seed.wrapping_mul(257).wrapping_add(byte.into()));
    match Oracle::new(image, input, function.symbol, directives.trials, seed) {
        Ok(oracle) => Ok(Some(oracle)),
        Err(_) if directives.calls.iter().any(|call| is_named(call.function)) => Ok(None),
        Err(error) => Err(error.at(function.origin).note("give the function a `call:`, or name it in `skip:`")),
    }
}

fn read_back(header: &str, functions: &[&str], rules: &RuleSet) -> Result<()> {
    let text = header.to_owned() + &functions.concat();
    let parsed = text::parse(&text, rules).map_err(|error| {
        Error::new("printed MIR does not read back")
            .note(crate::SourceText::new("printed", text.as_bytes()).render(&error))
    })?;
    let printer = Printer::new(&parsed.module, rules).in_phase(parsed.phase);
    let again =
        parsed.functions.iter().fold(printer.module_header(), |text, function| text + &printer.function(function));
    if again == text {
        Ok(())
    } else {
        Err(Error::new("printed MIR reads back differently").note(super::expected::diff(&text, &again)))
    }
}
