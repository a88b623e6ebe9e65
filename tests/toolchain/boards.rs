//! The firmware kernels give the same checksums as GCC's build, on each emulated Cortex-M.

use crate::case::{Case, trial};
use anyhow::{Context, Result};
use libtest_mimic::Trial;
use tinsel_bench::{Level, Platform, workloads};

pub fn cases() -> Vec<Trial> {
    let cases_of = |board: Platform| {
        [Level::O0, Level::O2].map(|level| {
            trial(format!("boards::{}::{level}", board.name), board.tools(), move |case| check(case, board, level))
        })
    };
    Platform::BOARDS.into_iter().flat_map(cases_of).collect()
}

fn check(case: &Case, board: Platform, level: Level) -> Result<()> {
    let cache = case.cache.within("boards").within(board.name);
    let kernels = workloads().join("kernels.c");
    let driver = board.gcc(&workloads().join("kernels_all.c"), Level::O2);
    let driver = cache.build("driver.o", driver)?;
    let by_gcc = cache.build("kernels.gcc.o", board.gcc(&kernels, Level::O2))?;
    let reference = cache.build("reference", board.linker(&[driver.clone(), by_gcc]))?;
    let expected = cache.stdout("expected.txt", board.emulator(&reference)).context("GCC's build went wrong")?;

    let ir = cache.build(&format!("kernels-{level}.ll"), board.clang(&kernels, level).arg("-ffreestanding"))?;
    case.expect_output(board, board.linker(&[driver, case.object(&ir, level)?]), &expected)
}
