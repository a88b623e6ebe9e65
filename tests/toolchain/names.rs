//! Names and strings stay data in assembly: GNU `as` and our assembler read back the very bytes, whatever they are.

use crate::case::{Case, trial};
use anyhow::{Context, Result, ensure};
use libtest_mimic::Trial;
use object::{Object, ObjectSection, ObjectSymbol, RelocationTarget};
use std::fs;
use tinsel_bench::{Level, Platform};

/// Each is the name of a function, and with a suffix that of a variable.
const SYMBOLS: &[&[u8]] = &[
    b"two words",
    b"a\"quote",
    b"\"; .error \"",
    b"back\\slash\\",
    b"\\n",
    b"a;b@c//d#e/*f",
    b"a,b:c(d)+1",
    b"it's",
    b"a\ttab",
    b" lead",
    b"1f",
    b"$x_",
    b"%a{b}[c]!=",
    b"r0",
    b"x1",
    b"sp",
    b"lsl",
    "größe 日本".as_bytes(),
];
/// What a section, a group or a local symbol may be called besides.
const MULTILINE: &[u8] = b"line\n.error \"taken for code\"\r\n";

pub fn cases() -> Vec<Trial> {
    let platforms = [
        (Platform::LINUX, "thumbv7a-linux-gnueabihf --cpu cortex-a7"),
        (Platform::LINUX, "thumbv7a-linux-gnueabihf --cpu cortex-a7 --relocation-model pic"),
        (Platform::AARCH64, "aarch64-linux-gnu"),
        (Platform::X86_64, "x86_64-linux-gnu"),
    ];
    let case_of = |(platform, target): (Platform, &'static str)| {
        let name = format!("names::{}{}", platform.name, if target.ends_with("pic") { "_pic" } else { "" });
        trial(name, platform.tools(), move |case| check(case, platform, target))
    };
    platforms.map(case_of).into()
}

fn quoted(bytes: &[u8]) -> String {
    format!("\"{}\"", bytes.iter().map(|byte| format!("\\{byte:02X}")).collect::<String>())
}

fn variable_of(name: &[u8]) -> Vec<u8> {
    [name, b"_"].concat()
}

fn section_of(name: &[u8]) -> Vec<u8> {
    [name, MULTILINE].concat()
}

fn every_byte() -> Vec<u8> {
    (0..=u8::MAX).chain(*b"\x001\\\"\n").collect()
}

fn module() -> String {
    let (odd, length) = (quoted(MULTILINE), every_byte().len());
    let mut text = format!("source_filename = {odd}\n${odd} = comdat any\n@{odd} = internal global i8 1\n");
    text += &format!("@grouped = weak global ptr @{odd}, comdat(${odd})\n");
    for &name in SYMBOLS {
        let [function, variable, section, contents] =
            [name, &variable_of(name), &section_of(name), &every_byte()].map(quoted);
        text += &format!(
            "@{variable} = dso_local global [{length} x i8] c{contents}, section {section}
             define ptr @{function}(ptr %p) {{
               store ptr @{function}, ptr %p
               call ptr @{function}(ptr %p)
               ret ptr @{variable}
             }}\n"
        );
    }
    text
}

fn check(case: &Case, platform: Platform, target: &str) -> Result<()> {
    let ir = case.file("names.ll");
    fs::write(&ir, module())?;
    let tinsel = |input| case.tinsel(input, Level::O2).arg("--target").flags(target);
    let (assembly, mixed) =
        (case.file("names.s"), module().replace("ret ptr", "call void asm \"nop\", \"\"()\nret ptr"));
    let mixed = case.write("mixed.ll", &mixed)?;
    for path in [
        case.make("names.o", tinsel(&ir))?,
        case.assembled(platform, "names", tinsel(&ir))?,
        case.make("again.o", tinsel(&assembly))?,
        case.make("mixed.o", tinsel(&mixed))?,
    ] {
        holds_the_names(&object::File::parse(&*fs::read(&path)?)?).with_context(|| path.display().to_string())?;
    }
    Ok(())
}

fn holds_the_names(file: &object::File) -> Result<()> {
    let targets: Vec<_> =
        file.sections().flat_map(|section| section.relocations()).map(|each| each.1.target()).collect();
    let find = |name: &[u8]| {
        let symbol = file.symbol_by_name_bytes(name).filter(ObjectSymbol::is_global);
        let symbol = symbol.with_context(|| format!("there is no symbol `{}`", name.escape_ascii()))?;
        ensure!(
            targets.contains(&RelocationTarget::Symbol(symbol.index())),
            "nothing refers to `{}`",
            name.escape_ascii()
        );
        Ok(file.section_by_index(symbol.section_index().context("a symbol is undefined")?)?)
    };
    for &name in SYMBOLS {
        ensure!(find(name)?.name()? == ".text");
        let section = find(&variable_of(name))?;
        ensure!(section.name_bytes()? == section_of(name), "a section is `{}`", section.name_bytes()?.escape_ascii());
        ensure!(section.data()? == every_byte(), "a string has changed");
    }
    let is_own = |name| !["_GLOBAL_OFFSET_TABLE_", "__aeabi_unwind_cpp_pr0"].map(str::as_bytes).contains(&name);
    let globals = file.symbols().filter(|it| it.is_global() && it.name_bytes().is_ok_and(is_own)).count();
    ensure!(globals == 2 * SYMBOLS.len() + 1, "there are {globals} global symbols");
    Ok(())
}
