//! The JIT's linking of AArch64 code, on any host: a C program maps what the loader has filled in, and calls it.

use crate::case::{Case, trial};
use anyhow::{Context, Result};
use libtest_mimic::Trial;
use object::{Object, ObjectSection, ObjectSymbol, RelocationFlags};
use tinsel::{Compiler, Language};
use tinsel_bench::{Level, Platform, repository};
use tinsel_ir::cpu::Cpu;
use tinsel_mc::loader::Loader;

const PAGE: usize = 4096;

pub fn cases() -> Vec<Trial> {
    // The C program lies at 4 MiB, so calls reach it from the first and need stubs from the second.
    let case_of = |(name, base): (&str, u64)| {
        trial(format!("loader::{name}"), Platform::AARCH64.tools(), move |case| check(case, base))
    };
    [("near", 0x400_0000), ("far", 0x20_0000_0000)].map(case_of).into()
}

fn check(case: &Case, base: u64) -> Result<()> {
    let (platform, folder) = (Platform::AARCH64, repository().join("tests/toolchain/loader"));
    let text = std::fs::read(folder.join("relocations.s"))?;
    let program = Compiler::new().target("aarch64-linux-gnu").read(Language::Assembly, &text)?;
    let (bytes, cpu) = (program.object()?, Cpu::of_module(program.rules(), &program.module().target)?);
    let used = Vec::from_iter(
        object::File::parse(&*bytes)?
            .sections()
            .flat_map(|section| section.relocations())
            .map(|(_, relocation)| relocation.flags()),
    );
    for rule in program.rules().relocations {
        anyhow::ensure!(
            used.contains(&RelocationFlags::Elf { r_type: rule.kind }),
            "relocation {} is not tried",
            rule.kind
        );
    }

    let host = case.cache.within("loader").build("host.o", platform.gcc(&folder.join("host.c"), Level::O2))?;
    let host = case.make("host", platform.linker(&[host]))?;
    let host_bytes = std::fs::read(&host)?;
    let symbols = object::File::parse(&*host_bytes)?;
    let loader = Loader::new(&bytes, program.module(), &cpu, PAGE)?;
    let mut block = vec![0; loader.size()];
    loader.load(&mut block, base, |name, _| symbols.symbol_by_name_bytes(name).map(|symbol| symbol.address()))?;
    std::fs::write(case.file("block"), block)?;

    let entry = loader.exports().find(|export| export.name == b"entry").context("there is no entry")?;
    let printed = platform.emulator(&host).args([base.to_string(), entry.offset.to_string()]).run()?.stdout;
    let expected = String::from_iter((1..=14).map(|number| format!("{number} ")));
    anyhow::ensure!(printed == expected, "the program prints: {printed}");
    Ok(())
}
