//! What the files in `tests/objects/` ask for is in their objects, or is refused. GNU `as` must make the same of our
//! assembly, and so must ours of a module that holds some. Each says what to expect in comment lines, which `docs/testing.md` lists.

use crate::case::{Case, trial};
use anyhow::{Context, Result, bail, ensure};
use libtest_mimic::Trial;
use regex_lite::Regex;
use std::path::{Path, PathBuf};
use tinsel_bench::{Level, Platform, Tool, files_in, repository, stem};

/// One build of a file, and what it must give.
#[derive(Clone, Default)]
struct Build {
    source: PathBuf,
    clang_flags: String,
    options: String,
    /// With these flags the object is linked, and the program is looked at in its place.
    link_flags: Option<String>,
    /// Each with whether the listing must have it or lack it.
    patterns: Vec<(Regex, bool)>,
    messages: Vec<Regex>,
    is_refused: bool,
}

pub fn cases() -> Result<Vec<Trial>> {
    let folder = repository().join("tests/objects");
    let mut trials = Vec::new();
    for source in
        ["c", "cpp", "ll"].map(|ending| files_in(&folder, ending)).into_iter().collect::<Result<Vec<_>>>()?.concat()
    {
        for (line, platforms, build) in builds(&source).with_context(|| source.display().to_string())? {
            trials.extend(platforms.into_iter().map(|platform| {
                let name = format!("objects::{}::{line}::{}", stem(&source), platform.name);
                let (tools, build) = ([platform.tools(), vec![Tool::OBJDUMP]].concat(), build.clone());
                trial(name, tools, move |case| build.check(case, platform))
            }));
        }
    }
    Ok(trials)
}

/// Each `on` line starts a build. Gives its line, and its platforms.
fn builds(source: &Path) -> Result<Vec<(usize, Vec<Platform>, Build)>> {
    let mut builds: Vec<(usize, Vec<Platform>, Build)> = Vec::new();
    for (line, text) in (1..).zip(std::fs::read_to_string(source)?.lines()) {
        let Some(directive) = text.strip_prefix("//!").or_else(|| text.strip_prefix(";!")) else { continue };
        let (key, value) = directive.split_once(':').with_context(|| format!("line {line}: expected `key: value`"))?;
        let (key, value) = (key.trim(), value.trim());
        if key == "on" {
            let platforms = value.split_whitespace().map(Platform::named).collect::<Result<_>>()?;
            builds.push((line, platforms, Build { source: source.to_owned(), ..Build::default() }));
            continue;
        }
        let build = &mut builds.last_mut().context("the first line must be `on`")?.2;
        match key {
            "flags" => build.clang_flags = value.to_owned(),
            "options" => build.options = value.to_owned(),
            "link" => build.link_flags = Some(value.to_owned()),
            "has" | "lacks" => build.patterns.push((Regex::new(value)?, key == "has")),
            "warning" | "error" => {
                build.messages.push(Regex::new(&format!(r"{key}: .*{value}.*\n *--> .*:\d+:\d+"))?);
                build.is_refused |= key == "error";
            }
            _ => bail!("line {line}: there is no key `{key}`"),
        }
    }
    ensure!(!builds.is_empty(), "it needs a line such as `//! on: m4`");
    ensure!(
        builds.iter().all(|(.., build)| build.patterns.len() + build.messages.len() > 0),
        "a build expects nothing"
    );
    ensure!(builds.iter().all(|(_, platforms, _)| !platforms.is_empty()), "an `on` line names no platform");
    ensure!(
        builds.iter().all(|(.., build)| !build.is_refused || build.patterns.is_empty()),
        "a build that is refused has no object to look at"
    );
    Ok(builds)
}

impl Build {
    fn check(&self, case: &Case, platform: Platform) -> Result<()> {
        let ir = match self.source.extension().is_some_and(|ending| ending == "ll") {
            true => self.source.clone(),
            false => case.make("file.ll", platform.clang(&self.source, Level::O2).flags(&self.clang_flags))?,
        };
        let (tinsel, object) = (case.tinsel(&ir, Level::O2).arg("--verify").flags(&self.options), case.file("file.o"));
        let finished = tinsel.clone().output(&object).attempt()?;
        let (status, said) = (finished.status.and_then(|status| status.code()), finished.stderr);
        ensure!(status == Some(self.is_refused.into()), "the exit status is {status:?}:\n{said}");
        ensure!(said.matches("-->").count() == self.messages.len(), "the messages are:\n{said}");
        for message in &self.messages {
            ensure!(message.is_match(&said), "no message matches /{message}/:\n{said}");
        }
        if self.is_refused {
            ensure!(!object.exists(), "an object was written all the same");
            return Ok(());
        }
        let mixed =
            case.write("mixed.ll", &format!("{}\nmodule asm \"// nothing\"\n", std::fs::read_to_string(&ir)?))?;
        let mixed = case.make("mixed.o", case.tinsel(&mixed, Level::O2).flags(&self.options))?;
        crate::contents::ensure_same(&object, &mixed).context("through our assembler")?;
        self.inspect(case, platform, object)?;
        self.inspect(case, platform, case.assembled(platform, "file", tinsel)?)
    }

    fn inspect(&self, case: &Case, platform: Platform, mut file: PathBuf) -> Result<()> {
        if let Some(flags) = &self.link_flags {
            file = case.make("program", platform.linker(&[file]).flags(flags))?;
        }
        let headers = Tool::READELF.command().flags("--all --wide --dependent-libraries").input(&file).run()?.stdout;
        let code = || Tool::OBJDUMP.command().flags("-dr --no-show-raw-insn").input(&file).run();
        let listing = if self.link_flags.is_some() { headers } else { headers + &code()?.stdout };
        std::fs::write(case.file("listing.txt"), &listing)?;
        for (pattern, is_wanted) in &self.patterns {
            let fault = if *is_wanted { "lacks" } else { "has" };
            ensure!(pattern.is_match(&listing) == *is_wanted, "{} {fault} /{pattern}/", file.display());
        }
        Ok(())
    }
}
