//! What `tinsel::c` makes of generated types and signatures agrees with GCC, which calls it and is called by it.

mod program;
mod types;

use self::program::Halves;
use crate::case::{Case, trial};
use crate::csmith::seeds;
use anyhow::Result;
use libtest_mimic::Trial;
use tinsel::Compiler;
use tinsel_bench::{Level, Platform, repository};

/// Each platform with its triple and its CPU.
const BUILDS: [(&str, &str, &str); 7] = [
    ("linux", "thumbv7-linux-gnueabihf", "cortex-a7"),
    ("aarch64", "aarch64-linux-gnu", "generic"),
    ("x86_64", "x86_64-linux-gnu", "x86-64"),
    ("m3", "thumbv7m-none-eabi", "cortex-m3"),
    ("m4", "thumbv7em-none-eabihf", "cortex-m4"),
    ("m4_softfp", "thumbv7em-none-eabi", "cortex-m4"),
    ("m0plus", "thumbv6m-none-eabi", "cortex-m0plus"),
];

pub fn cases() -> Result<Vec<Trial>> {
    let mut trials = Vec::new();
    for seed in seeds("C_TYPE_SEEDS", 0..BUILDS.len() as u32)?.map(u64::from) {
        let (name, triple, cpu) = BUILDS[seed as usize % BUILDS.len()];
        let (platform, compiler) = (Platform::named(name)?, Compiler::new().target(triple).cpu(cpu).verify(true));
        trials.push(trial(format!("c_types::{name}::{seed}"), platform.tools(), move |case| {
            check(case, platform, &compiler, seed)
        }));
    }
    Ok(trials)
}

fn check(case: &Case, platform: Platform, compiler: &Compiler, seed: u64) -> Result<()> {
    let Halves { c, module, functions, checks, .. } = Halves::new(compiler.c_abi()?, seed)?;
    let cache = case.cache.within("c_types").within(format!("{}-{seed}", platform.name));
    let gcc =
        platform.gcc(&cache.write("half.c", &c)?, Level::O2).flags("-w -Wno-psabi -Wno-packed-bitfield-compat -I");
    let theirs = cache.build("half.o", gcc.input(&repository().join("tests/toolchain/c_types")))?;
    for level in [tinsel::Level::None, tinsel::Level::Speed] {
        let ours = case.file(&format!("{level:?}.o"));
        std::fs::write(&ours, compiler.clone().level(level).program(module.clone(), functions.clone())?.object()?)?;
        case.expect_output(platform, platform.linker(&[theirs.clone(), ours]), &format!("{checks} checks\n"))?;
    }
    Ok(())
}
