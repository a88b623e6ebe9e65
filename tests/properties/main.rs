//! Seeded random functions, run on the simulator before and after every pass. They check what no proof covers: the
//! rewrites that are written in Rust, the rules marked `unproved`, and how all of them work together.

mod arithmetic;
mod body;
mod branches;
mod control;
mod counted;
mod families;
mod faults;
mod frames;
mod frozen;
mod lanes;
mod large;
mod masked_loops;
mod memory;
mod naive;
mod registers;
mod runs;
mod switches;
mod vectors;

use std::ops::Range;
use std::process::ExitCode;

use libtest_mimic::{Arguments, Trial};
use tinsel::golden::{Change, checked_changes};
use tinsel::{Compiler, Language, Ty};

use self::body::Body;
use self::families::{AARCH64, FAMILIES, Family, HASWELL_PIC, NAIVE, X86_64};

/// How many failures of one family are shown.
const MAX_FAILURES: usize = 8;

/// The function of a seed, as a golden file.
fn generate(family: &Family, seed: u64) -> String {
    let mut body = Body::new(seed);
    let (machine, level) = (body.pick(family.machines), body.pick(family.levels));
    body.index = if [AARCH64, X86_64, HASWELL_PIC].contains(&machine) { Ty::S64 } else { Ty::S32 };
    (family.generate)(&mut body);
    // The middle end would leave too little for the passes that most families aim at.
    let skipped = if family.name != NAIVE && (seed < family.seeds || seed.is_multiple_of(2)) {
        " --disable middle-end"
    } else {
        ""
    };
    format!(";! options: {machine} {level}{skipped}\n{}", body.finish())
}

/// Whether a change is what a member of [`Family::fires`] asks for.
fn shows(change: &Change, aim: &str) -> bool {
    let (pass, text) = aim.split_once(": ").unwrap_or((aim, ""));
    change.pass == pass && change.text.contains(text)
}

fn check(family: &Family, seeds: Range<u64>) -> Result<(), String> {
    let (mut unseen, mut failures) = (family.fires.to_vec(), Vec::new());
    let has_usual_seeds = seeds.start == 0 && seeds.end >= family.seeds;
    for seed in seeds {
        let text = generate(family, seed);
        let checked =
            std::panic::catch_unwind(|| checked_changes(&Compiler::new().validate(true), Language::Mir, &text));
        match checked.unwrap_or_else(|_| Err("it panics".into())) {
            Ok(changes) => unseen.retain(|aim| !changes.iter().any(|change| shows(change, aim))),
            Err(error) => failures.push(format!("seed {seed} fails. As a golden file:\n\n{text}\n{error}\n")),
        }
        if failures.len() == MAX_FAILURES {
            break;
        }
    }
    if failures.is_empty() && has_usual_seeds && !unseen.is_empty() {
        return Err(format!("no seed brings these about: {}", unseen.join(", ")));
    }
    if failures.is_empty() { Ok(()) } else { Err(failures.join("\n")) }
}

fn every_pass_has_a_generator() -> Result<(), String> {
    let aims = || FAMILIES.iter().flat_map(|family| family.fires).filter_map(|aim| aim.split(':').next());
    for target in ["thumbv7m-none-eabi", "aarch64-linux-gnu", "x86_64-linux-gnu"] {
        let passes = Compiler::new()
            .target(target)
            .read(Language::Mir, b"")
            .map(|program| tinsel::codegen::pass_names(program.target()))
            .map_err(|error| error.to_string())?;
        if let Some((pass, _)) =
            passes.iter().find(|&&(pass, is_optional)| is_optional && aims().all(|aim| aim != pass))
        {
            return Err(format!("no family aims at `{pass}`"));
        }
    }
    Ok(())
}

fn main() -> ExitCode {
    let seeds = std::env::var("PROPERTY_SEEDS").ok().map(|text| {
        let bounds = text.split_once("..").and_then(|(from, to)| Some(from.parse().ok()?..to.parse().ok()?));
        bounds.filter(|seeds: &Range<u64>| !seeds.is_empty()).expect("PROPERTY_SEEDS is FROM..TO, with FROM below TO")
    });
    let trial = |family: &'static Family| {
        let seeds = seeds.clone().unwrap_or(0..family.seeds + family.seeds / 8);
        Trial::test(family.name, move || Ok(check(family, seeds)?))
    };
    let coverage = Trial::test("every_pass_has_a_generator", || Ok(every_pass_has_a_generator()?));
    let faults = Trial::test("seeded_faults_are_refuted", || Ok(faults::check()?));
    libtest_mimic::run(&Arguments::from_args(), FAMILIES.iter().map(trial).chain([faults, coverage]).collect())
        .exit_code()
}
