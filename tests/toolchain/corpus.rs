//! Lua, SQLite, zlib and LZ4 print what llc's build prints.

use crate::case::{Case, trial};
use anyhow::Result;
use libtest_mimic::Trial;
use tinsel_bench::{Flavor, Level, Platform, Program};

pub fn cases() -> Vec<Trial> {
    let builds: [(&str, Flavor, &[Platform]); 10] = [
        ("O0", Flavor::Thumb(Level::O0), &[Platform::LINUX]),
        ("O2", Flavor::Thumb(Level::O2), &[Platform::LINUX]),
        ("aarch64::O0", Flavor::AArch64(Level::O0), &[Platform::AARCH64]),
        ("aarch64::O2", Flavor::AArch64(Level::O2), &[Platform::AARCH64]),
        ("aarch64::O2raw", Flavor::AArch64(Level::O2raw), &[Platform::AARCH64]),
        ("x86_64::O0", Flavor::X86_64(Level::O0), &[Platform::X86_64]),
        ("x86_64::O2", Flavor::X86_64(Level::O2), &[Platform::X86_64]),
        ("x86_64_pie::O2", Flavor::X86_64Pie(Level::O2), &[Platform::X86_64_PIE]),
        ("m0plus::Oz", Flavor::Thumb1(Level::Oz), &[Platform::M0_PLUS]),
        ("plain", Flavor::Plain, &[Platform::PLAIN_STATIC, Platform::PLAIN_PIE]),
    ];
    let cases_of = |program: Program| {
        builds.map(|(build, flavor, platforms)| {
            let name = format!("corpus::{}::{build}", program.name());
            trial(name, [Platform::LINUX.tools(), flavor.platform().tools()].concat(), move |case| {
                check(case, program, flavor, platforms)
            })
            .with_ignored_flag(
                program == Program::Sqlite && !["O0", "O2", "aarch64::O2", "x86_64::O2"].contains(&build),
            )
        })
    };
    Program::ALL.into_iter().flat_map(cases_of).collect()
}

fn check(case: &Case, program: Program, flavor: Flavor, platforms: &[Platform]) -> Result<()> {
    let modules = program.ir(&case.cache, flavor)?;
    let expected = program.expected_output(&case.cache, flavor)?;
    let objects = modules.iter().map(|ir| case.object(ir, flavor.level())).collect::<Result<Vec<_>>>()?;
    platforms.iter().try_for_each(|&platform| case.expect_output(platform, platform.linker(&objects), &expected))
}
