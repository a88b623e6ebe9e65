//! The lines of a golden file that say how to compile it, what to show and what to run.

use std::path::Path;

use tinsel_ir::mir::Origin;
use tinsel_ir::{Error, Level, Result};

use super::calls::Call;
use crate::{Compiler, Language};

const DEFAULT_TRIALS: usize = 16;

/// One way to compile the file.
pub struct Variant<'t> {
    pub options: &'t str,
    pub is_shown: bool,
    pub origin: Origin,
}

pub struct Directives<'t> {
    /// What starts a comment in the file.
    pub comment: &'static str,
    pub variants: Vec<Variant<'t>>,
    pub shown: Vec<(&'t str, Origin)>,
    pub calls: Vec<Call<'t>>,
    pub trials: usize,
    pub skipped: Vec<(&'t str, Origin)>,
    pub expects_error: bool,
}

impl<'t> Directives<'t> {
    pub fn parse(path: &Path, text: &'t str) -> Result<Directives<'t>> {
        let comment = match path.extension() {
            Some(ending) if ending == "toy" => "//",
            _ if text.lines().any(|line| line.starts_with("---")) => "#",
            _ => ";",
        };
        let (variants, shown, calls, skipped) = Default::default();
        let mut directives =
            Directives { comment, variants, shown, calls, trials: DEFAULT_TRIALS, skipped, expects_error: false };
        let mut offset = 0;
        for line in text.split_inclusive('\n') {
            let origin = Origin::new(offset);
            if let Some(directive) =
                line.trim_start_matches('\u{feff}').trim().strip_prefix(comment).and_then(|rest| rest.strip_prefix('!'))
            {
                directives.add(directive.trim(), origin).map_err(|error| error.at(origin))?;
            }
            offset += line.len();
        }
        if !directives.variants.iter().any(|variant| variant.is_shown) {
            directives.variants.insert(0, Variant { options: "", is_shown: true, origin: Origin::UNKNOWN });
        }
        if directives.shown.is_empty() {
            directives.shown.push(("select", Origin::UNKNOWN));
        }
        Ok(directives)
    }

    fn add(&mut self, directive: &'t str, origin: Origin) -> Result<()> {
        let (key, value) = directive.split_once(':').unwrap_or((directive, ""));
        let words = value.split_whitespace().map(|word| (word, origin));
        match key {
            "options" | "also" => {
                self.variants.push(Variant { options: value.trim(), is_shown: key == "options", origin })
            }
            "show" => self.shown.extend(words),
            "call" => self.calls.push(Call::parse(value.trim(), origin)?),
            "trials" => {
                self.trials =
                    value.trim().parse::<u16>().map_err(|_| Error::new("`trials` takes a number up to 65535"))?.into()
            }
            "skip" => self.skipped.extend(words),
            "error" => self.expects_error = true,
            _ => {
                return Err(Error::new(format!("there is no directive `{key}`"))
                    .note("choose from `options:`, `also:`, `show:`, `call:`, `trials:`, `skip:` and `error`"));
            }
        }
        Ok(())
    }
}

impl Variant<'_> {
    /// Whether the file itself asks for every function to be validated.
    pub fn validates(&self) -> bool {
        self.options.split_whitespace().any(|word| word == "--validate")
    }

    /// Applies the options, which are spelled as for the `tinsel` command. Paths start at the file's folder.
    pub fn configure(&self, mut compiler: Compiler, path: &Path, language: Language, text: &str) -> Result<Compiler> {
        // What describes the code would only hide it.
        compiler = compiler.unwind_tables(false).debug_info(false);
        let mut words = self.options.split_whitespace();
        while let Some(word) = words.next() {
            let (option, mut joined) =
                word.split_once('=').map_or((word, None), |(option, value)| (option, Some(value)));
            let mut value = || {
                joined.take().or_else(|| words.next()).ok_or_else(|| Error::new(format!("`{option}` takes a value")))
            };
            compiler = match option {
                "-O0" => compiler.level(Level::None),
                "-O2" => compiler.level(Level::Speed),
                "-Os" => compiler.level(Level::Size),
                "--target" => compiler.target(value()?),
                "--cpu" => compiler.cpu(value()?),
                "--features" => compiler.features(value()?),
                "--function-sections" => compiler.function_sections(true),
                "--data-sections" => compiler.data_sections(true),
                "--unwind-tables" => compiler.unwind_tables(value()? == "all"),
                "-g" => compiler.debug_info(true),
                "--validate" => compiler.validate(true),
                "--stop-after" => compiler.stop_after(value()?),
                "--disable" => value()?.split(',').fold(compiler, Compiler::disable),
                "--relocation-model" => match value()? {
                    model @ ("static" | "pic") => compiler.position_independent(model == "pic"),
                    _ => return Err(Error::new("the relocation model is `static` or `pic`")),
                },
                "--rules" => {
                    let built_in =
                        crate::RuleFiles::built_in(compiler.triple_for(language, text.as_bytes()).as_deref())?;
                    let tables = built_in.file(path.with_file_name(value()?)).tables();
                    compiler.rules(
                        tables.map_err(|mistakes| Error::new("the rules do not compile").note(mistakes.to_string()))?,
                    )
                }
                _ => return Err(Error::new(format!("a golden file has no option `{option}`"))),
            };
        }
        Ok(compiler)
    }
}
