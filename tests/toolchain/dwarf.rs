//! The corpus's debug information is sound, covers nearly what llc's does, and changes no code.

use crate::case::{Case, trial};
use anyhow::{Context, Result, ensure};
use libtest_mimic::Trial;
use object::{Object, ObjectSection};
use regex_lite::Regex;
use std::path::{Path, PathBuf};
use tinsel_bench::{Flavor, Level, Platform, Program, Tool, stem};

/// Of the share of their scopes over which llc gives locals a place.
const LEAST_COVERAGE: f64 = 0.9;

pub fn cases() -> Vec<Trial> {
    let mut trials = Vec::new();
    for program in Program::ALL {
        for platform in [Platform::LINUX, Platform::AARCH64, Platform::X86_64] {
            for level in [Level::O0, Level::O2] {
                let name = format!("dwarf::{}::{}::{level}", program.name(), platform.name);
                let tools = [platform.tools(), vec![Tool::DWARFDUMP]].concat();
                let trial = trial(name, tools, move |case| check(case, program, Flavor::Debug(platform, level)));
                trials.push(trial.with_ignored_flag(program != Program::Zlib));
            }
        }
    }
    trials
}

fn check(case: &Case, program: Program, flavor: Flavor) -> Result<()> {
    let (platform, level, cache) = (flavor.platform(), flavor.level(), program.cache(&case.cache, flavor));
    let (mut ours, mut peers) = (Vec::new(), Vec::new());
    for ir in program.ir(&case.cache, flavor)? {
        let object = case.make(&format!("{}.o", stem(&ir)), case.tinsel(&ir, level))?;
        let bare = case.make("bare.o", case.tinsel(&ir, level).arg("-g=none"))?;
        ensure!(loaded_sections(&object)? == loaded_sections(&bare)?, "`-g` changes the code of {}", stem(&ir));
        ours.push(object);
        peers.push(platform.llc_object(&cache, &ir, level)?);
    }
    let (ours, peer) = (Coverage::of(case, "ours", &ours, platform)?, Coverage::of(case, "peer", &peers, platform)?);
    Tool::DWARFDUMP.command().arg("--verify").input(&case.file("ours")).run()?;
    let share = ours.of_locals / peer.of_locals;
    println!("{}, {}, -{level}: {ours:.3?}, {share:.3} of llc's", program.name(), platform.name);
    match level {
        Level::O0 => ensure!(ours.of_locals >= peer.of_locals && ours.placed >= peer.placed, "llc has {peer:?}"),
        _ => ensure!(share >= LEAST_COVERAGE, "llc has {peer:?}"),
    }
    Ok(())
}

fn loaded_sections(object: &Path) -> Result<Vec<(String, Vec<u8>)>> {
    let bytes = std::fs::read(object)?;
    let mut sections = Vec::new();
    for section in object::File::parse(&*bytes)?.sections() {
        if matches!(section.flags(), object::SectionFlags::Elf { sh_flags } if sh_flags & u64::from(object::elf::SHF_ALLOC) != 0)
        {
            sections.push((section.name()?.to_owned(), section.data()?.to_owned()));
        }
    }
    Ok(sections)
}

/// What `llvm-dwarfdump --statistics` says.
#[derive(Debug)]
struct Coverage {
    /// The share of their scopes' bytes over which local variables have a place.
    of_locals: f64,
    /// The share of those that have any.
    placed: f64,
}

impl Coverage {
    fn of(case: &Case, name: &str, objects: &[PathBuf], platform: Platform) -> Result<Coverage> {
        let image = case.make(name, platform.linker(objects))?;
        let text = Tool::DWARFDUMP.command().arg("--statistics").input(&image).run()?.stdout;
        let figure = |key: &str| -> Result<f64> {
            let found = Regex::new(&format!(r#""{}": (\d+)"#, regex_lite::escape(key)))?.captures(&text);
            Ok(found.with_context(|| format!("the statistics lack {key}"))?[1].parse()?)
        };
        let scopes = "sum_all_local_vars(#bytes in parent scope";
        Ok(Coverage {
            of_locals: figure(&format!("{scopes} covered by DW_AT_location)"))? / figure(&format!("{scopes})"))?,
            placed: figure("#local vars with binary location")? / figure("#local vars")?,
        })
    }
}
