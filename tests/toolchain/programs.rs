//! The programs in `tests/programs/` print what llc's build prints.
//!
//! Each says how to build it in comment lines at its top, which `docs/testing.md` lists.

use crate::case::{Case, trial};
use anyhow::{Context, Result, bail, ensure};
use libtest_mimic::Trial;
use std::path::{Path, PathBuf};
use tinsel_bench::{Cache, Command, Level, Platform, files_in, repository, stem};

const LIBRARY: &str = "library.so";

/// How to build a program, whatever the platform.
#[derive(Clone, Default)]
struct Recipe {
    /// The program's own file, then those of its `module` lines.
    modules: Vec<PathBuf>,
    library: Option<PathBuf>,
    /// A file that GCC compiles.
    foreign: Option<PathBuf>,
    clang_flags: String,
    link_flags: String,
    /// It holds assembly that only another assembler reads.
    needs_assembler: bool,
    /// It links only once LLVM has inlined what its headers alone define.
    needs_optimizer: bool,
    /// Lines that it must print, where llc's build is wrong.
    expected: Option<String>,
    /// The level of llc's build, where it is not the level under test.
    reference_level: Option<Level>,
}

/// A platform to run on, with further flags for clang.
#[derive(Clone)]
struct Variant {
    name: String,
    platform: Platform,
    clang_flags: String,
}

pub fn cases() -> Result<Vec<Trial>> {
    let folder = repository().join("tests/programs");
    let mut trials = Vec::new();
    for file in [files_in(&folder, "c")?, files_in(&folder, "cpp")?, files_in(&folder, "ll")?].concat() {
        let (recipe, variants) = read_header(&file)?;
        for (index, variant) in variants.into_iter().enumerate() {
            // Exceptions are what the other suites do not take through the middle end.
            let throws = index == 0 && file.extension().is_some_and(|ending| ending == "cpp");
            let raw = (throws || crate::csmith::levels() == [Level::O2raw])
                .then_some(Level::O2raw)
                .filter(|_| !recipe.needs_optimizer);
            for level in [Level::O0, Level::O2].into_iter().chain(raw) {
                let name = format!("programs::{}::{}::{level}", stem(&file), variant.name);
                let (recipe, variant) = (recipe.clone(), variant.clone());
                let mut tools = variant.platform.tools();
                tools.extend(file.extension().filter(|&ending| ending == "cpp").map(|_| variant.platform.cxx_tool()));
                trials.push(trial(name, tools, move |case| check(case, &recipe, &variant, level)));
            }
        }
    }
    Ok(trials)
}

fn read_header(file: &Path) -> Result<(Recipe, Vec<Variant>)> {
    let mut recipe = Recipe { modules: vec![file.to_owned()], ..Recipe::default() };
    let mut variants = Vec::new();
    let mut read_line = |line: &str| {
        let (key, value) = line.split_once(':').context("expected `key: value`")?;
        let value = value.trim();
        let variant = |name: &str, platform: &str, flags: &str| -> Result<_> {
            Ok(Variant { name: name.to_owned(), platform: Platform::named(platform)?, clang_flags: flags.to_owned() })
        };
        match *key.split_whitespace().collect::<Vec<_>>() {
            ["run"] => variants
                .extend(value.split_whitespace().map(|name| variant(name, name, "")).collect::<Result<Vec<_>>>()?),
            ["run", name] => {
                let (platform, flags) = value.split_once(' ').unwrap_or((value, ""));
                variants.push(variant(name, platform, flags)?);
            }
            ["flags"] => recipe.clang_flags = value.to_owned(),
            ["link"] => recipe.link_flags = value.to_owned(),
            ["module"] => recipe.modules.push(file.with_file_name(value)),
            ["library"] => recipe.library = Some(file.with_file_name(value)),
            ["gcc"] => recipe.foreign = Some(file.with_file_name(value)),
            ["reference"] if value == "O0" => recipe.reference_level = Some(Level::O0),
            ["raw"] if value == "no" => recipe.needs_optimizer = true,
            ["emit"] if value == "asm" => recipe.needs_assembler = true,
            ["prints"] => *recipe.expected.get_or_insert_default() += &format!("{value}\n"),
            _ => bail!(
                "expected `run`, `run NAME`, `flags`, `link`, `module`, `library`, `gcc`, `prints`, `reference: O0`, `raw: no` or `emit: asm`"
            ),
        }
        Ok(())
    };
    for (index, line) in std::fs::read_to_string(file)?.lines().enumerate() {
        if let Some(directive) = line.strip_prefix("//!").or_else(|| line.strip_prefix(";!")) {
            read_line(directive).with_context(|| format!("{}:{}", file.display(), index + 1))?;
        }
    }
    ensure!(!variants.is_empty(), "{} needs a line such as `//! run: linux`", file.display());
    Ok((recipe, variants))
}

fn check(case: &Case, recipe: &Recipe, variant: &Variant, level: Level) -> Result<()> {
    let expected = match &recipe.expected {
        Some(lines) => lines.clone(),
        None => {
            // llc alone cannot lower all that LLVM's optimiser removes.
            let own = if level == Level::O2raw { Level::O2 } else { level };
            let reference = Build::new(case, recipe, variant, recipe.reference_level.unwrap_or(own))?;
            reference.output_by_llc().context("llc's build went wrong")?
        }
    };
    let build = Build::new(case, recipe, variant, level)?;
    let run = |compile: &dyn Fn(&Path) -> Result<PathBuf>| {
        let linker = build.linker(compile, |name, command| case.make(name, command))?;
        case.expect_output(variant.platform, linker, &expected)
    };
    if !recipe.needs_assembler {
        run(&|ir| case.validated_object(ir, level))?;
    }
    run(&|ir| case.assembled(variant.platform, &stem(ir), case.tinsel(ir, level).arg("--verify")))
        .context("through GNU as")
}

/// A program's IR for one variant and level.
struct Build<'a> {
    platform: Platform,
    level: Level,
    cache: Cache,
    modules: Vec<PathBuf>,
    library: Option<PathBuf>,
    foreign: Option<PathBuf>,
    link_flags: &'a str,
}

impl<'a> Build<'a> {
    fn new(case: &Case, recipe: &'a Recipe, variant: &Variant, level: Level) -> Result<Self> {
        let platform = variant.platform;
        let cache = case.cache.within(format!("programs/{}/{}-{level}", stem(&recipe.modules[0]), variant.name));
        let ir_of = |source: &Path, extra_flags: &str| {
            if source.extension().is_some_and(|ending| ending == "ll") {
                return Ok(source.to_owned());
            }
            let clang = platform.clang(source, level).flags(&recipe.clang_flags).flags(&variant.clang_flags);
            let headers = repository().join("tests/programs");
            cache.build(&format!("{}.ll", stem(source)), clang.flags(extra_flags).arg("-I").input(&headers))
        };
        let modules = recipe.modules.iter().map(|source| ir_of(source, "")).collect::<Result<_>>()?;
        let library = recipe.library.as_ref().map(|source| ir_of(source, "-fPIC")).transpose()?;
        let foreign =
            recipe.foreign.as_ref().map(|source| cache.build("foreign.o", platform.gcc(source, level))).transpose()?;
        Ok(Self { platform, level, cache, modules, library, foreign, link_flags: &recipe.link_flags })
    }

    /// Compiles each module with `compile`, links any library with `make`, and returns the program's link command.
    fn linker(
        &self,
        compile: impl Fn(&Path) -> Result<PathBuf>,
        make: impl Fn(&str, Command) -> Result<PathBuf>,
    ) -> Result<Command> {
        let mut inputs = self.modules.iter().map(|ir| compile(ir)).collect::<Result<Vec<_>>>()?;
        inputs.extend(self.foreign.clone());
        if let Some(ir) = &self.library {
            inputs.push(make(LIBRARY, self.platform.library_linker(&[compile(ir)?], LIBRARY))?);
        }
        Ok(self.platform.linker(&inputs).flags(self.link_flags))
    }

    fn output_by_llc(&self) -> Result<String> {
        let Self { platform, cache, level, .. } = self;
        let linker =
            self.linker(|ir| platform.llc_object(cache, ir, *level), |name, command| cache.build(name, command))?;
        let run = platform.emulator(&cache.build("reference", linker)?);
        cache.stdout("expected.txt", self.library.iter().fold(run, |run, ir| run.depends_on(ir)))
    }
}
