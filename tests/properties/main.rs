//! Seeded random functions, run on the simulator before and after every pass. They check what no proof covers: the
//! rewrites that are written in Rust, the rules marked `unproved`, and how all of them work together.

mod arithmetic;
mod body;
mod control;
mod memory;
mod registers;
mod vectors;

use std::ops::Range;
use std::process::ExitCode;

use libtest_mimic::{Arguments, Trial};
use tinsel::{Compiler, Language};

use self::body::Body;

type Generate = fn(&mut Body);

/// Each kind of function, with how many seeds it gets by default.
const FAMILIES: &[(&str, Generate, u64)] = &[
    ("integers", arithmetic::integers, 80),
    ("divisions", arithmetic::divisions, 100),
    ("expressions", arithmetic::expressions, 60),
    ("floats", arithmetic::floats, 80),
    ("conversions", arithmetic::conversions, 60),
    ("vectors", vectors::vectors, 50),
    ("masked_accesses", vectors::masked_accesses, 15),
    ("registers", registers::registers, 40),
    ("accesses", memory::accesses, 60),
    ("blocks", memory::blocks, 50),
    ("atomics", memory::atomics, 50),
    ("switches", control::switches, 30),
    ("loops", control::loops, 20),
    ("calls", control::calls, 30),
    ("stack", control::stack, 15),
];

const MACHINES: &[&str] = &[
    "--target thumbv7m-none-eabi --cpu cortex-m3",
    "--target thumbv7em-none-eabihf --cpu cortex-m4",
    "--target thumbv7em-none-eabi --cpu cortex-m7 --features +strict-align",
    registers::MACHINE,
    "--target armv7a-linux-gnueabihf --cpu cortex-a9 --relocation-model pic",
];

fn check(generate: Generate, seeds: Range<u64>) -> Result<(), String> {
    let failures = seeds.filter_map(|seed| {
        let mut body = Body::new(seed);
        let (machine, level) = (body.pick(MACHINES), body.pick(&["-O0", "-O2", "-O2", "-Os"]));
        generate(&mut body);
        let options = format!("{} {level}", body.machine.unwrap_or(machine));
        let text = format!(";! options: {options}\n{}", body.finish());
        let checked =
            std::panic::catch_unwind(|| tinsel::golden::check_behaviour(&Compiler::new(), Language::Mir, &text));
        let error = checked.unwrap_or_else(|_| Err("it panics".into())).err()?;
        Some(format!("seed {seed} fails. As a golden file:\n\n{text}\n{error}\n"))
    });
    let failures: Vec<_> = failures.take(8).collect();
    if failures.is_empty() { Ok(()) } else { Err(failures.join("\n")) }
}

fn main() -> ExitCode {
    let seeds = std::env::var("PROPERTY_SEEDS").ok().map(|text| {
        let bounds = text.split_once("..").and_then(|(from, to)| Some(from.parse().ok()?..to.parse().ok()?));
        bounds.expect("PROPERTY_SEEDS is FROM..TO")
    });
    let trial = |&(name, generate, count): &(&str, Generate, u64)| {
        let seeds = seeds.clone().unwrap_or(0..count);
        Trial::test(name, move || Ok(check(generate, seeds)?))
    };
    libtest_mimic::run(&Arguments::from_args(), FAMILIES.iter().map(trial).collect()).exit_code()
}
