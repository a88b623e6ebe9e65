//! All of CMSIS-DSP compiles, and functions from each part give what llc's build gives.

use crate::case::{Case, trial};
use anyhow::{Context, Result};
use libtest_mimic::Trial;
use tinsel_bench::{CmsisDsp, Platform, stem};

/// They take minutes, so only `--ignored` runs them.
pub fn cases() -> Result<Vec<Trial>> {
    let case_of = |name| {
        let board = Platform::named(name)?;
        let tools = [board.tools(), CmsisDsp::TOOLS.to_vec()].concat();
        Ok(trial(format!("cmsis_dsp::{name}"), tools, move |case| check(case, board)).with_ignored_flag(true))
    };
    ["m0plus", "m4", "m55"].into_iter().map(case_of).collect()
}

fn check(case: &Case, board: Platform) -> Result<()> {
    let CmsisDsp { cache, parts, driver, reference } = CmsisDsp::build(&case.cache, board)?;
    let mut objects = vec![driver];
    for ir in &parts {
        let tinsel = case.tinsel(ir, CmsisDsp::LEVEL).arg("--verify").flags(CmsisDsp::TINSEL_FLAGS);
        objects.push(case.make(&format!("{}.o", stem(ir)), tinsel)?);
    }
    let expected = cache.stdout("expected.txt", board.emulator(&reference)).context("llc's build went wrong")?;
    case.expect_output(board, board.linker(&objects), &expected)
}
