//! A program whose functions come from `llc -global-isel -stop-after=irtranslator` prints what llc's build prints.

use crate::case::{Case, trial};
use anyhow::Result;
use libtest_mimic::Trial;
use tinsel_bench::{Level, Platform, Tool, repository};

pub fn cases() -> Result<Vec<Trial>> {
    let platform = Platform::named("linux")?;
    let case =
        |level| trial(format!("translator::{level}"), platform.tools(), move |case| check(case, platform, level));
    Ok([Level::O0, Level::O2].map(case).into())
}

fn check(case: &Case, platform: Platform, level: Level) -> Result<()> {
    let source = repository().join("tests/toolchain/translator.c");
    let ir = case.make("leaves.ll", platform.clang(&source, level))?;
    let llc = || Tool::LLC.command().input(&ir);
    let mir = case.make("leaves.mir", llc().flags("-global-isel -global-isel-abort=1 -stop-after=irtranslator"))?;
    let driver = case.make("driver.o", platform.gcc(&source, Level::O2).arg("-DDRIVER"))?;
    let by_llc = case.make("reference.o", llc().arg("-filetype=obj"))?;
    let reference = case.make("reference", platform.linker(&[driver.clone(), by_llc]))?;
    let expected = platform.emulator(&reference).run()?.stdout;
    case.expect_output(platform, platform.linker(&[driver, case.object(&mir, level)?]), &expected)
}
