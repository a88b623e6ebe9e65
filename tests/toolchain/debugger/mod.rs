//! gdb steps through Tinsel's code in QEMU, and in the JIT.

use crate::case::{Case, trial};
use anyhow::{Context, Result, ensure};
use libtest_mimic::Trial;
use regex_lite::Regex;
use std::collections::HashSet;
use std::fs;
use std::path::{Path, PathBuf};
use std::time::Duration;
use tinsel_bench::{Command, Level, Platform, Tool, repository};

const SOCKET: &str = "gdb.socket";
const TIME_LIMIT: Duration = Duration::from_secs(120);

pub fn cases() -> Vec<Trial> {
    type Check = fn(&Case, Platform, Level) -> Result<()>;
    let board = |name| Platform::named(name).expect("it is a board");
    let all = [board("m4"), Platform::M0_PLUS, Platform::LINUX, Platform::AARCH64, Platform::X86_64];
    let suites: [(&str, Check, &[Platform], &[Level]); 5] = [
        ("frames", every_instruction_unwinds, &all, &[Level::O0, Level::O2, Level::Oz]),
        ("values", values_are_those_of_an_unoptimised_build, &all, &[Level::O2, Level::O2raw]),
        ("session", c_session, &all, &[Level::O0, Level::O2, Level::O2raw]),
        ("toy", toy_session, &[Platform::X86_64], &[Level::O0]),
        ("jit", jit_session, if Platform::X86_64.is_native() { &[Platform::X86_64] } else { &[] }, &[Level::O0]),
    ];
    let mut trials = Vec::new();
    for (suite, check, platforms, levels) in suites {
        for (&platform, &level) in
            platforms.iter().flat_map(|platform| levels.iter().map(move |level| (platform, level)))
        {
            let tools = [platform.tools(), vec![Tool::GDB, Tool::DWARFDUMP]].concat();
            let name = format!("debugger::{suite}::{}::{level}", platform.name);
            trials.push(trial(name, tools, move |case| check(case, platform, level)));
        }
    }
    trials
}

fn own_file(name: &str) -> PathBuf {
    repository().join("tests/toolchain/debugger").join(name)
}

fn object(case: &Case, source: &str, platform: Platform, level: Level, flags: &str) -> Result<PathBuf> {
    let ir = case.make("program.ll", platform.clang(&own_file(source), level).flags(flags))?;
    let object = case.object(&ir, level)?;
    Tool::DWARFDUMP.command().arg("--verify").input(&object).run()?;
    Ok(object)
}

fn gdb() -> Command {
    Tool::GDB.command().flags("-batch -nx").time_limit(TIME_LIMIT)
}

/// What gdb prints when it runs a script on a program that has not started.
fn debug(case: &Case, platform: Platform, object: PathBuf, script: &Path) -> Result<String> {
    let image = case.make("program", platform.linker(&[object]))?;
    let (emulator, socket) = (platform.stopped_emulator(&image, SOCKET).time_limit(TIME_LIMIT), case.file(SOCKET));
    _ = fs::remove_file(&socket);
    std::thread::scope(|scope| {
        let running = scope.spawn(|| emulator.attempt());
        while !socket.exists() && !running.is_finished() {
            std::thread::sleep(Duration::from_millis(10));
        }
        let gdb = gdb().input(&image).args(["-ex", &format!("target remote {SOCKET}"), "-x"]).input(script);
        let finished = gdb.flags("-ex kill").in_folder(&case.file("")).attempt()?;
        Ok(finished.stdout + &finished.stderr)
    })
}

fn every_instruction_unwinds(case: &Case, platform: Platform, level: Level) -> Result<()> {
    let object = object(case, "frames.c", platform, level, "-g -fstack-protector-strong")?;
    // Where a function has no table, gdb would guess from its code.
    let [frames, entries] =
        ["--debug-frame", "--debug-info"].map(|part| Tool::DWARFDUMP.command().arg(part).input(&object).run());
    let (tables, functions) = (
        frames?.stdout.split(".eh_frame contents").next().unwrap_or_default().matches(" FDE ").count(),
        entries?.stdout.matches("DW_AT_frame_base").count(),
    );
    ensure!(tables == functions && tables > 10, "{functions} functions have {tables} tables");
    let printed = debug(case, platform, object, &own_file("frames.py"))?;
    ensure!(Regex::new(r"\n\d{3,} instructions unwind\n")?.is_match(&printed), "{printed}");
    Ok(())
}

fn values_are_those_of_an_unoptimised_build(case: &Case, platform: Platform, level: Level) -> Result<()> {
    let seen = |level| {
        let printed = debug(case, platform, object(case, "values.c", platform, level, "-g")?, &own_file("values.py"))?;
        ensure!(printed.contains("\nfinished\n"), "{printed}");
        Ok(HashSet::<_>::from_iter(printed.lines().filter(|line| line.starts_with("seen ")).map(str::to_owned)))
    };
    let (right, shown) = (seen(Level::O0)?, seen(level)?);
    ensure!(!right.iter().any(|line| line.contains("optimized out")), "a variable has no place at -O0");
    let shown = Vec::from_iter(shown.iter().filter(|line| !line.contains("optimized out")));
    let wrong = Vec::from_iter(shown.iter().filter(|line| !right.contains(**line)));
    ensure!(wrong.is_empty(), "these are wrong: {wrong:#?}");
    ensure!(2 * shown.len() > right.len(), "only {} of {} values are shown", shown.len(), right.len());
    Ok(())
}

/// Each `#>` line of a script is a pattern, which what gdb has printed must match in turn.
fn expect_transcript(script: &Path, printed: &str) -> Result<()> {
    let mut rest = printed;
    for pattern in fs::read_to_string(script)?.lines().filter_map(|line| line.strip_prefix("#> ")) {
        let found =
            Regex::new(pattern)?.find(rest).with_context(|| format!("no `{pattern}` in its turn:\n{printed}"))?;
        rest = &rest[found.end()..];
    }
    Ok(())
}

fn c_session(case: &Case, platform: Platform, level: Level) -> Result<()> {
    let (script, flags) =
        (own_file("session.gdb"), if platform == Platform::LINUX { "-gdwarf-4" } else { "-gdwarf-5" });
    expect_transcript(&script, &debug(case, platform, object(case, "session.c", platform, level, flags)?, &script)?)
}

fn toy_session(case: &Case, platform: Platform, level: Level) -> Result<()> {
    let (script, tinsel) = (own_file("toy.gdb"), case.tinsel(&own_file("session.toy"), level));
    let object = case.make("program.o", tinsel.flags("-g --verify --target x86_64-linux-gnu"))?;
    Tool::DWARFDUMP.command().arg("--verify").input(&object).run()?;
    expect_transcript(&script, &debug(case, platform, object, &script)?)
}

fn jit_session(case: &Case, _: Platform, level: Level) -> Result<()> {
    let script = own_file("toy.gdb");
    let gdb = gdb().args(["-ex", "set breakpoint pending on", "-ex", "starti", "-x"]).input(&script).arg("--args");
    let tinsel = case.command().flags("run --native -g").arg(level.flag()).input(&own_file("session.toy"));
    expect_transcript(&script, &tinsel.under(gdb).run()?.stdout)
}
