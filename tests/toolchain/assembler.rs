//! Tinsel's objects hold the same bytes as GNU `as` makes from Tinsel's assembly. Tinsel's own assembler makes the same
//! objects of that, and `llvm-mc` accepts it.

use crate::case::{Case, trial};
use anyhow::{Context, Result, bail, ensure};
use libtest_mimic::Trial;
use object::elf::{R_ARM_ABS32, SHF_ALLOC};
use object::{
    Architecture, Object, ObjectSection, ObjectSymbol, RelocationFlags, RelocationTarget, SectionFlags, SectionKind,
    SymbolKind,
};
use std::collections::BTreeMap;
use std::path::Path;
use tinsel_bench::{Flavor, Level, Program, Tool, stem};

pub fn cases() -> Vec<Trial> {
    let cases_of = |program: Program| {
        let others = [Flavor::Thumb1(Level::Oz), Flavor::X86_64Pie(Level::O2)];
        let others = others.into_iter().filter(move |_| program != Program::Sqlite);
        [Flavor::Thumb(Level::O0), Flavor::Thumb(Level::O2), Flavor::AArch64(Level::O2)].into_iter().chain(others).map(
            move |flavor| {
                let name = format!("assembler::{}::{}::{}", program.name(), flavor.platform().name, flavor.level());
                trial(name, [flavor.platform().tools(), vec![Tool::LLVM_MC]].concat(), move |case| {
                    check(case, program, flavor)
                })
                .with_ignored_flag(program == Program::Sqlite)
            },
        )
    };
    Program::ALL.into_iter().flat_map(cases_of).collect()
}

fn check(case: &Case, program: Program, flavor: Flavor) -> Result<()> {
    for ir in program.ir(&case.cache, flavor)? {
        let (name, level) = (stem(&ir), flavor.level());
        // On x86-64, GNU `as` shortens a jump to a static function in the same section.
        let sections = matches!(flavor, Flavor::X86_64Pie(_)).then_some("--function-sections");
        let tinsel = || case.tinsel(&ir, level).args(sections);
        let ours = case.make(&format!("{name}.o"), tinsel())?;
        let theirs = case.assembled(flavor.platform(), &name, tinsel())?;
        compare(&ours, &theirs).with_context(|| format!("{name}.o differs from {name}.as.o"))?;
        let triple = match flavor {
            Flavor::AArch64(_) => "aarch64-linux-gnu",
            Flavor::Thumb1(_) => "thumbv6m-none-eabi",
            Flavor::X86_64Pie(_) => "x86_64-linux-gnu",
            _ => "thumbv7-linux-gnueabihf",
        };
        let assembly = case.file(&format!("{name}.s"));
        let again = case.make("again.o", case.command().args(["compile", "--target", triple]).input(&assembly))?;
        crate::contents::ensure_same(&ours, &again).with_context(|| format!("{name}.s does not give {name}.o"))?;
        case.make("mc.o", Tool::LLVM_MC.command().args(["-filetype=obj", "-triple", triple]).input(&assembly))?;
    }
    Ok(())
}

/// What `.eh_frame` says at each address. There are many ways to encode that.
fn frame_rows(object: &Path) -> Result<Vec<String>> {
    let text = Tool::DWARFDUMP.command().arg("--eh-frame").input(object).run()?.stdout;
    Ok(text.lines().filter(|line| line.contains(": CFA=")).map(str::to_owned).collect())
}

fn compare(ours: &Path, theirs: &Path) -> Result<()> {
    ensure!(frame_rows(ours)? == frame_rows(theirs)?, "GNU as makes other tables for unwinding");
    let (ours, theirs) = (loaded_sections(ours)?, loaded_sections(theirs)?);
    ensure!(ours.keys().eq(theirs.keys()), "the sections are {:?}, but GNU as makes {:?}", ours.keys(), theirs.keys());
    for ((name, ours), theirs) in ours.iter().zip(theirs.values()) {
        if let Some(offset) = ours.bytes.iter().zip(&theirs.bytes).position(|(a, b)| a != b) {
            let offset = offset & !1;
            let (start, symbol) = ours.symbols.range(..=offset).next_back().unwrap_or((&0, name));
            let show =
                |section: &Section| format!("{:02x?}", &section.bytes[offset..section.bytes.len().min(offset + 8)]);
            let place = format!("{symbol}+{:#x} ({name}+{offset:#x})", offset - start);
            bail!("at {place} Tinsel has {} and GNU as has {}", show(ours), show(theirs));
        }
        // GNU as may pad the end of a section to its alignment.
        let allowed = ours.size..=ours.size.next_multiple_of(theirs.alignment.max(1));
        ensure!(allowed.contains(&theirs.size), "{name} has {} bytes, but GNU as makes {}", ours.size, theirs.size);
    }
    Ok(())
}

struct Section {
    /// Empty for `.bss` and its kind.
    bytes: Vec<u8>,
    size: u64,
    alignment: u64,
    /// Functions and variables, by offset.
    symbols: BTreeMap<usize, String>,
}

/// The code and data of an object, by section name.
fn loaded_sections(path: &Path) -> Result<BTreeMap<String, Section>> {
    let contents = std::fs::read(path)?;
    let file = object::File::parse(&*contents).with_context(|| format!("{} is no object file", path.display()))?;
    let mut sections = BTreeMap::new();
    for section in file.sections() {
        let loaded = matches!(section.flags(), SectionFlags::Elf { sh_flags } if sh_flags & u64::from(SHF_ALLOC) != 0);
        if !loaded || section.size() == 0 || section.name()? == ".eh_frame" {
            continue;
        }
        let mut bytes = section.data()?.to_vec();
        resolve_pointers(&file, &section, &mut bytes)?;
        let (mut symbols, mut end) = (BTreeMap::new(), 0);
        for symbol in file.symbols().filter(|symbol| symbol.section_index() == Some(section.index())) {
            if matches!(symbol.kind(), SymbolKind::Text | SymbolKind::Data) && symbol.size() > 0 {
                let thumb_bit = usize::from(symbol.kind() == SymbolKind::Text);
                symbols.insert(symbol.address() as usize & !thumb_bit, symbol.name()?.to_owned());
                end = end.max((symbol.address() + symbol.size()) as usize);
            }
        }
        // On x86-64, GNU `as` has nops of its own for the end of a function's section.
        if file.architecture() == Architecture::X86_64 && section.kind() == SectionKind::Text {
            bytes.truncate(end);
        }
        let (size, alignment) = (section.size(), section.align());
        sections.insert(section.name()?.to_owned(), Section { bytes, size, alignment, symbols });
    }
    Ok(sections)
}

/// A stored pointer may count from its symbol or from that symbol's section. This makes all count from the section.
fn resolve_pointers(file: &object::File, section: &object::Section, bytes: &mut [u8]) -> Result<()> {
    for (offset, relocation) in section.relocations() {
        let RelocationTarget::Symbol(symbol) = relocation.target() else { continue };
        let is_arm = file.architecture() == Architecture::Arm;
        if is_arm && relocation.flags() == (RelocationFlags::Elf { r_type: R_ARM_ABS32 }) {
            let word = bytes.get_mut(offset as usize..).and_then(<[u8]>::first_chunk_mut);
            let word = word.context("a relocation lies outside its section")?;
            *word =
                u32::from_le_bytes(*word).wrapping_add(file.symbol_by_index(symbol)?.address() as u32).to_le_bytes();
        }
    }
    Ok(())
}
