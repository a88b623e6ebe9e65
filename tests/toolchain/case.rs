//! What every test shares: a folder to work in, the steps of a build, and the report of a failure.

use anyhow::{Context, Result, bail, ensure};
use libtest_mimic::{Completion, Trial};
use std::fs;
use std::path::{Path, PathBuf};
use std::time::Duration;
use tinsel_bench::{Cache, Command, Level, Platform, Tinsel, Tool, stem};

/// Enough for an unoptimised build of Tinsel to compile and verify SQLite.
const COMPILE_LIMIT: Duration = Duration::from_secs(300);
const DIFF_LINES: usize = 40;

/// One running test.
pub struct Case {
    pub cache: Cache,
    tinsel: Tinsel,
    /// Removed if the test passes.
    folder: PathBuf,
}

pub fn is_ci() -> bool {
    std::env::var("CI").is_ok_and(|value| value == "true")
}

/// A test that is ignored where one of `tools` is absent, unless `CI` is `true`.
pub fn trial(name: String, tools: Vec<Tool>, body: impl FnOnce(&Case) -> Result<()> + Send + 'static) -> Trial {
    let folder = Path::new(env!("CARGO_TARGET_TMPDIR")).join("toolchain").join(name.replace("::", "/"));
    Trial::ignorable_test(name, move || {
        let built = option_env!("CARGO_BIN_EXE_tinsel").map(Tinsel::at);
        let obstacle = match (Tool::missing(&tools), Tinsel::from_environment().or(built)) {
            (None, Some(tinsel)) => {
                run(tinsel, folder, body).map_err(|error| format!("{error:#}"))?;
                return Ok(Completion::Completed);
            }
            (Some(advice), _) => advice,
            (None, None) => "needs the tinsel command".to_owned(),
        };
        if is_ci() { Err(obstacle.into()) } else { Ok(Completion::ignored_with(obstacle)) }
    })
}

fn run(tinsel: Tinsel, folder: PathBuf, body: impl FnOnce(&Case) -> Result<()>) -> Result<()> {
    if folder.exists() {
        fs::remove_dir_all(&folder)?;
    }
    fs::create_dir_all(&folder)?;
    let case = Case { cache: Cache::open()?, tinsel, folder };
    Command::take_transcript();
    let Err(error) = body(&case) else { return Ok(fs::remove_dir_all(&case.folder)?) };

    let mut commands = Command::take_transcript();
    commands.dedup();
    let script = case.file("commands.sh");
    fs::write(&script, commands.join("\n") + "\n")?;
    let last = commands[commands.len().saturating_sub(3)..].join("\n  ");
    bail!("{error:#}\nThe last commands were:\n  {last}\nAll are in {}, beside the files.", script.display())
}

impl Case {
    /// The path for a file of this test's own.
    pub fn file(&self, name: &str) -> PathBuf {
        self.folder.join(name)
    }

    /// Writes a file of this test's own.
    pub fn write(&self, name: &str, text: &str) -> Result<PathBuf> {
        fs::write(self.file(name), text)?;
        Ok(self.file(name))
    }

    /// Runs `command` to make the file `name`.
    pub fn make(&self, name: &str, command: Command) -> Result<PathBuf> {
        let file = self.file(name);
        command.output(&file).run()?;
        Ok(file)
    }

    /// Tinsel with no arguments.
    pub fn command(&self) -> Command {
        self.tinsel.command().time_limit(COMPILE_LIMIT)
    }

    /// `tinsel cc` for a platform.
    pub fn cc(&self, platform: Platform) -> Command {
        self.command().arg("cc").flags(&platform.clang_flags())
    }

    /// Tinsel compiling `ir`, without the verifier.
    pub fn tinsel(&self, ir: &Path, level: Level) -> Command {
        self.tinsel.compile(ir, level).time_limit(COMPILE_LIMIT)
    }

    /// Tinsel compiling `ir`, which fails if the verifier objects to a pass or the validator refutes one.
    pub fn validating(&self, ir: &Path, level: Level) -> Command {
        self.tinsel(ir, level).flags("--verify --validate")
    }

    /// Tinsel's object for `ir`, verified and validated.
    pub fn validated_object(&self, ir: &Path, level: Level) -> Result<PathBuf> {
        self.make(&format!("{}.o", stem(ir)), self.validating(ir, level))
    }

    /// Tinsel's object for `ir`, verified after every pass.
    pub fn object(&self, ir: &Path, level: Level) -> Result<PathBuf> {
        self.make(&format!("{}.o", stem(ir)), self.tinsel(ir, level).arg("--verify"))
    }

    /// The object that GNU `as` makes of the assembly that `tinsel` prints.
    pub fn assembled(&self, platform: Platform, name: &str, tinsel: Command) -> Result<PathBuf> {
        let assembly = self.make(&format!("{name}.s"), tinsel.flags("--emit asm"))?;
        self.make(&format!("{name}.as.o"), platform.assembler(&assembly))
    }

    /// Links a program and runs it. It must print `expected` and exit with status 0.
    pub fn expect_output(&self, platform: Platform, linker: Command, expected: &str) -> Result<()> {
        ensure!(!expected.is_empty(), "the reference prints nothing, so there is nothing to compare");
        fs::write(self.file("expected.txt"), expected)?;
        let image = self.make(platform.name, linker)?;
        let printed = platform.emulator(&image).run().context("the program went wrong")?.stdout;
        if printed != expected {
            fs::write(self.file("actual.txt"), &printed)?;
            let diff = similar::TextDiff::from_lines(expected, &printed);
            let diff = diff.unified_diff().context_radius(1).header("expected", "actual").to_string();
            bail!("the program's output is wrong:\n{}", diff.lines().take(DIFF_LINES).collect::<Vec<_>>().join("\n"));
        }
        Ok(())
    }
}
