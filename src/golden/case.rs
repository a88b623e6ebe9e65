//! Checks one golden file.

use std::fs;
use std::num::NonZeroUsize;
use std::path::Path;

use tinsel_ir::{Error, Result};
use tinsel_mc::Output;
use tinsel_selector::Tracing;

use super::directives::{Directives, Variant};
use super::expected::{Expected, diff};
use super::{Change, stages};
use crate::coverage::{RulePlace, fired_in};
use crate::{Compiler, Language, SourceText};

/// What compiling a file has set to work.
#[derive(Default)]
pub struct Fired {
    pub rules: Vec<RulePlace>,
    pub changes: Vec<Change>,
}

pub struct Verdict {
    pub outcome: Result<(), String>,
    pub fired: Vec<RulePlace>,
}

pub fn check_file(path: &Path, compiler: &Compiler, blesses: bool) -> Verdict {
    let mut fired = Fired::default();
    let mut check = || {
        let text = fs::read_to_string(path).map_err(|error| format!("cannot read `{}`: {error}", path.display()))?;
        let language = Language::of_path(path).expect("files are listed by their endings");
        match Case::new(path, language, &text)?.compile_all(compiler, &mut fired)? {
            actual if actual == text => Ok(()),
            actual if blesses => {
                fs::write(path, actual).map_err(|error| format!("cannot write `{}`: {error}", path.display()))
            }
            actual => {
                Err(format!("{}\n{}If this is right, run the test with BLESS=1.", path.display(), diff(&text, &actual)))
            }
        }
    };
    Verdict { outcome: check(), fired: fired.rules }
}

pub struct Case<'t> {
    path: &'t Path,
    language: Language,
    text: &'t str,
    directives: Directives<'t>,
}

fn render(path: &Path, text: &str, error: &Error) -> String {
    SourceText::new(&path.display().to_string(), text.as_bytes()).render(error)
}

impl<'t> Case<'t> {
    pub fn new(path: &'t Path, language: Language, text: &'t str) -> Result<Case<'t>, String> {
        let directives = Directives::parse(path, text).map_err(|error| render(path, text, &error))?;
        Ok(Case { path, language, text, directives })
    }

    /// Compiles and runs every variant, and gives the file as it should be.
    pub fn compile_all(&self, compiler: &Compiler, fired: &mut Fired) -> Result<String, String> {
        let mut expected = Expected::new(self.text);
        for variant in &self.directives.variants {
            self.compile(compiler.clone(), variant, &mut expected, fired).map_err(|error| match variant.options {
                "" => render(self.path, self.text, &error),
                options => render(self.path, self.text, &error.note(format!("with {options}"))),
            })?;
        }
        Ok(expected.render(self.directives.comment))
    }

    fn compile(&self, compiler: Compiler, variant: &Variant, expected: &mut Expected, fired: &mut Fired) -> Result<()> {
        let Directives { variants, shown, expects_error, .. } = &self.directives;
        let label = if variants.iter().filter(|variant| variant.is_shown).count() > 1 { variant.options } else { "" };
        let compiler = variant
            .configure(compiler, self.path, self.language, self.text)
            .map_err(|error| error.at(variant.origin))?;
        let tracing = if shown.iter().any(|shown| shown.0 == "remarks") { Tracing::Explain } else { Tracing::Rules };
        let compiler = compiler.verify(true).snapshots(true).tracing(tracing).threads(NonZeroUsize::MIN);
        let compiled = compiler.read(self.language, self.text.as_bytes()).and_then(|program| {
            let outcomes = program.outcomes(Output::Assembly)?;
            if *expects_error && outcomes.iter().all(|outcome| outcome.compiled.code.is_some()) {
                program.object()?;
            }
            Ok((outcomes, program))
        });
        if *expects_error && variant.is_shown {
            let error = compiled.err().ok_or_else(|| Error::new("the file expects an error, but compiles"))?;
            expected.add_error(label, &error, self.path);
            return Ok(());
        }
        let (outcomes, program) = compiled?;
        if let Some(doubt) =
            program.validation().filter(|_| variant.validates()).and_then(|all| all.unknown.into_iter().next())
        {
            return Err(doubt);
        }
        fired.rules.extend(outcomes.iter().flat_map(|outcome| fired_in(program.rules(), &outcome.compiled.report)));
        stages::check(&program, &outcomes, &self.directives, &mut fired.changes)?;
        for (index, &(name, origin)) in shown.iter().enumerate().filter(|_| variant.is_shown) {
            let is_code = |name| !matches!(name, "rules" | "remarks");
            let has_name = shown.iter().filter(|other| is_code(other.0)).count() > 1 && is_code(name);
            let label = [if index == 0 { label } else { "" }, if has_name { name } else { "" }].join(" ");
            expected.add_shown(label.trim(), name, &program, &outcomes).map_err(|error| error.at(origin))?;
        }
        Ok(())
    }
}
