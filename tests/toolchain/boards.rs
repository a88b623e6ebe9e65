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
    let source = |name: &str| workloads().join(format!("{name}.c"));
    let by_gcc = |name: &str| cache.build(&format!("{name}.gcc.o"), board.gcc(&source(name), Level::O2));
    let (mut theirs, mut ours) = (Vec::new(), Vec::new());
    for suite in ["kernels", "more_kernels"] {
        let ir =
            cache.build(&format!("{suite}-{level}.ll"), board.clang(&source(suite), level).arg("-ffreestanding"))?;
        theirs.push(by_gcc(suite)?);
        ours.push(case.object(&ir, level)?);
    }
    for driver in ["kernels_all", "kernels_lengths"] {
        let driver_object = [by_gcc(driver)?];
        let reference = cache.build(driver, board.linker(&[&driver_object, &theirs[..]].concat()))?;
        let expected = cache.stdout(&format!("{driver}.txt"), board.emulator(&reference));
        let expected = expected.context("GCC's build went wrong")?;
        case.expect_output(board, board.linker(&[&driver_object, &ours[..]].concat()), &expected)?;
    }
    Ok(())
}
