//! FreeRTOS's kernel and its ports, with their inline assembly, build through `tinsel cc` and run tasks.

use crate::case::{Case, trial};
use anyhow::Result;
use libtest_mimic::Trial;
use tinsel_bench::{Level, Platform, crate_folder, files_in, repository, stem};

const PORTS: [(&str, &str, Level); 5] = [
    ("m0plus", "ARM_CM0", Level::Oz),
    ("m23", "ARM_CM23_NTZ/non_secure", Level::O2),
    ("m3", "ARM_CM3", Level::O0),
    ("m4", "ARM_CM4F", Level::O2),
    ("m55", "ARM_CM55_NTZ/non_secure", Level::O2),
];

pub fn cases() -> Result<Vec<Trial>> {
    let case_of = |(name, port, level)| {
        let board = Platform::named(name)?;
        Ok(trial(format!("freertos::{name}"), board.tools(), move |case| check(case, board, port, level)))
    };
    PORTS.into_iter().map(case_of).collect()
}

fn check(case: &Case, board: Platform, port: &str, level: Level) -> Result<()> {
    let (kernel, own) =
        (crate_folder("freertos-next")?.join("FreeRTOS-Kernel"), repository().join("tests/toolchain/freertos"));
    let port = kernel.join("portable/GCC").join(port);
    let mut sources = vec![kernel.join("portable/MemMang/heap_4.c")];
    for folder in [&kernel, &port, &own] {
        sources.extend(files_in(folder, "c")?);
    }
    let includes = [kernel.join("include"), port, own].map(|folder| format!("-I{}", folder.display()));
    let compile = |source: &std::path::PathBuf| {
        case.make(
            &format!("{}.o", stem(source)),
            case.cc(board).arg(level.flag()).args(&includes).arg("-c").input(source),
        )
    };
    let objects = sources.iter().map(compile).collect::<Result<Vec<_>>>()?;
    case.expect_output(board, board.linker(&objects), "1750 abab\n")
}
