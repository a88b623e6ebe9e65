//! All of CMSIS-DSP compiles, and functions from each part give what llc's build gives.

use crate::case::{Case, trial};
use anyhow::{Context, Result, ensure};
use libtest_mimic::Trial;
use std::path::{Path, PathBuf};
use tinsel_bench::{Command, Level, Platform, Tool, files_in, repository, stem};

const VERSION: &str = "1.10.3";
const PARTS: usize = 29;
/// With contraction, each compiler may round in its own way.
const FLAGS: &str = "-w -DARM_MATH_LOOPUNROLL -flax-vector-conversions -ffp-contract=off";

/// They take minutes, so only `--ignored` runs them.
pub fn cases() -> Result<Vec<Trial>> {
    let case_of = |name| {
        let board = Platform::named(name)?;
        let tools = [board.tools(), vec![Tool::NPM, Tool::PIP]].concat();
        Ok(trial(format!("cmsis_dsp::{name}"), tools, move |case| check(case, board)).with_ignored_flag(true))
    };
    ["m4", "m55"].into_iter().map(case_of).collect()
}

fn check(case: &Case, board: Platform) -> Result<()> {
    let (shared, level) = (case.cache.within("cmsis_dsp"), Level::O2);
    let unpack = |name, archive: PathBuf| shared.unpack(name, Command::new("tar").arg("-xzf").input(&archive));
    let pip = Tool::PIP.command().flags(&format!("download --no-deps --no-binary cmsisdsp cmsisdsp=={VERSION} -d"));
    let library = unpack("library", shared.fetch("library.tgz", pip)?)?.join(format!("cmsisdsp-{VERSION}"));
    let core = unpack("core", crate::builtins::cmsis_core(case)?)?.join("package/CMSIS/Core/Include");

    let cache = shared.within(board.name);
    let ir_of = |source: &Path| {
        let folders = [library.join("Include"), library.join("PrivateInclude"), core.clone()];
        let includes = folders.map(|folder| format!("-I{}", folder.display()));
        let clang = board.clang(source, level).flags(FLAGS).args(includes).arg("-I");
        cache.build(&format!("{}.ll", stem(source)), clang.input(&repository().join("tests/programs")))
    };
    // The tables only fit in flash if the linker can drop most of them.
    let by_llc = |ir: &Path| {
        cache.build(&format!("{}.o", stem(ir)), board.llc(ir, level).flags("-function-sections -data-sections"))
    };
    let driver = by_llc(&ir_of(&repository().join("tests/toolchain/cmsis_dsp.c"))?)?;
    let (mut theirs, mut ours) = (vec![driver.clone()], vec![driver]);
    for folder in std::fs::read_dir(library.join("Source"))? {
        let sources = files_in(&folder?.path(), "c").unwrap_or_default();
        for part in sources.iter().filter(|source| stem(source).starts_with(char::is_uppercase)) {
            let ir = ir_of(part)?;
            let tinsel = case.tinsel(&ir, level).flags("--verify --function-sections --data-sections");
            ours.push(case.make(&format!("{}.o", stem(part)), tinsel)?);
            theirs.push(by_llc(&ir)?);
        }
    }
    ensure!(ours.len() == 1 + PARTS, "the library should have {PARTS} parts");
    let reference = cache.build("reference", board.linker(&theirs))?;
    let expected = cache.stdout("expected.txt", board.emulator(&reference)).context("llc's build went wrong")?;
    case.expect_output(board, board.linker(&ours), &expected)
}
