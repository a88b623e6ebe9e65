//! Generated loops, as clang vectorises them for Cortex-M55, do on the board what llc's builds do.

mod expression;
mod program;

use crate::case::{Case, trial};
use crate::csmith::seeds;
use anyhow::Result;
use libtest_mimic::Trial;
use tinsel_bench::{Level, Platform, repository};

const FUNCTIONS: usize = 24;
/// It masks the last iteration even of loops that it would give a scalar remainder.
const ALWAYS_MASKED: &str = "-ffast-math -mllvm -prefer-predicate-over-epilogue=predicate-else-scalar-epilogue";
/// A name, clang's flags and our level.
const VARIANTS: [(&str, &str, Level); 6] = [
    ("plain", "-O2", Level::O2),
    ("masked", ALWAYS_MASKED, Level::O2),
    ("interleaved", "-O3 -mllvm -mve-max-interleave-factor=4", Level::O2),
    ("small", "-Os", Level::Os),
    ("fast_math", "-ffast-math", Level::O2),
    ("unoptimised", ALWAYS_MASKED, Level::O0),
];

pub fn cases() -> Result<Vec<Trial>> {
    let board = Platform::named("m55")?;
    let case_of = |seed: u32| {
        let (name, flags, level) = VARIANTS[seed as usize % VARIANTS.len()];
        trial(format!("loops::{name}::{seed}"), board.tools(), move |case| check(case, board, flags, level, seed))
    };
    Ok(seeds("LOOP_SEEDS", 0..VARIANTS.len() as u32)?.map(case_of).collect())
}

fn check(case: &Case, board: Platform, flags: &str, level: Level, seed: u32) -> Result<()> {
    let shared = case.cache.within("loops");
    let driver =
        shared.build("driver.o", board.gcc(&repository().join("tests/toolchain/loops/driver.c"), Level::O2))?;
    let cache = shared.within(seed.to_string());
    let source = cache.within("source").write("loops.c", &program::program(seed.into(), FUNCTIONS))?;
    let ir = cache.build("loops.ll", board.clang(&source, Level::O2).flags(flags).arg("-w"))?;
    let reference =
        cache.build("reference", board.linker(&[driver.clone(), board.llc_object(&cache, &ir, Level::O2)?]))?;
    let expected = cache.stdout("expected.txt", board.emulator(&reference))?;
    case.expect_output(board, board.linker(&[driver, case.object(&ir, level)?]), &expected)
}
