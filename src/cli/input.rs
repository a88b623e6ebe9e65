//! The input file, and the options that say how to compile it.

use std::io::{Read, Write};
use std::num::NonZeroUsize;
use std::path::{Path, PathBuf};

use clap::ValueEnum;
use tinsel::{Compiler, Error, Language, Level, Program, RuleFiles, SourceText};

use super::Failure;
use super::contents::{self, Contents};

/// What every command that compiles takes.
#[derive(clap::Args)]
#[group(skip)]
pub struct Arguments {
    /// A .ll, .mir, .toy or .s file, or - for standard input
    file: PathBuf,
    #[command(flatten)]
    pub options: Options,
}

/// How to compile.
#[derive(Clone, clap::Args)]
pub struct Options {
    /// Optimise for compile time (0), run time (2) or size (s)
    #[arg(short = 'O', value_name = "LEVEL", default_value = "2", overrides_with = "level")]
    level: LevelName,
    /// The target triple [default: the file's]
    #[arg(long, value_name = "TRIPLE")]
    target: Option<String>,
    /// The CPU [default: the file's]
    #[arg(long, value_name = "NAME")]
    cpu: Option<String>,
    /// Features to turn on and off
    #[arg(long, value_name = "+A,-B", allow_hyphen_values = true)]
    features: Vec<String>,
    /// Whether the code is position-independent [default: the file's]
    #[arg(long, value_name = "MODEL")]
    relocation_model: Option<RelocationModel>,
    /// Give each function a section of its own, for the linker's --gc-sections
    #[arg(long)]
    function_sections: bool,
    /// Give each variable and constant a section of its own
    #[arg(long)]
    data_sections: bool,
    /// Say how much stack each function takes, in the section .stack_sizes
    #[arg(long)]
    stack_sizes: bool,
    /// Whether functions get tables for unwinding [default: those that ask]
    #[arg(long, value_name = "WHICH")]
    unwind_tables: Option<Amount>,
    /// Describe a .toy program to debuggers, or with =none drop what LLVM IR has
    #[arg(short = 'g', long, value_name = "WHICH", num_args = 0..=1, require_equals = true, default_missing_value = "all")]
    debug_info: Option<Amount>,
    /// Where assembly finds the files of .include and .incbin, after the current folder
    #[arg(short = 'I', value_name = "FOLDER")]
    include_folders: Vec<PathBuf>,
    /// Functions to compile at once [default: one for each core]
    #[arg(short = 'j', value_name = "N")]
    threads: Option<NonZeroUsize>,
    /// Check each function after every pass
    #[arg(long)]
    verify: bool,
    /// Check that the code of each function does what its input does
    #[arg(long)]
    validate: bool,
    /// Skip an optional pass
    #[arg(long, value_name = "PASS", value_delimiter = ',')]
    disable: Vec<String>,
    /// Rules to use on top of the built-in ones
    #[arg(long, value_name = "FILE.pat")]
    pub rules: Vec<PathBuf>,
}

#[derive(Clone, Copy, ValueEnum)]
enum LevelName {
    #[value(name = "0")]
    None,
    #[value(name = "2", aliases = ["1", "3"])]
    Speed,
    #[value(name = "s", alias = "z")]
    Size,
}

#[derive(Clone, Copy, PartialEq, ValueEnum)]
enum Amount {
    All,
    None,
}

#[derive(Clone, Copy, PartialEq, ValueEnum)]
enum RelocationModel {
    Static,
    Pic,
}

impl Options {
    /// A compiler for a file.
    pub fn compiler(&self, input: &Input) -> Result<Compiler, Failure> {
        self.apply(Compiler::new(), input)
    }

    fn apply(&self, compiler: Compiler, input: &Input) -> Result<Compiler, Failure> {
        let level = match self.level {
            LevelName::None => Level::None,
            LevelName::Speed => Level::Speed,
            LevelName::Size => Level::Size,
        };
        let mut compiler = compiler.level(level).verify(self.verify).validate(self.validate);
        compiler = self.target.iter().fold(compiler, Compiler::target);
        compiler = self.cpu.iter().fold(compiler, Compiler::cpu);
        compiler = self.features.iter().fold(compiler, |compiler, features| compiler.features(features));
        compiler = self.threads.into_iter().fold(compiler, Compiler::threads);
        compiler = self.disable.iter().fold(compiler, Compiler::disable);
        compiler = self.include_folders.iter().fold(compiler.include_folder("."), Compiler::include_folder);
        compiler = compiler.stack_sizes(self.stack_sizes).source_path(&input.name);
        compiler =
            self.unwind_tables.map(|amount| amount == Amount::All).into_iter().fold(compiler, Compiler::unwind_tables);
        compiler = self.debug_info.map(|amount| amount == Amount::All).into_iter().fold(compiler, Compiler::debug_info);
        if self.function_sections {
            compiler = compiler.function_sections(true);
        }
        if self.data_sections {
            compiler = compiler.data_sections(true);
        }
        if let Some(model) = self.relocation_model {
            compiler = compiler.position_independent(model == RelocationModel::Pic);
        }
        if self.rules.is_empty() {
            return Ok(compiler);
        }
        let triple = compiler.triple_for(input.language, &input.text);
        let built_in = RuleFiles::built_in(triple.as_deref()).map_err(|error| input.failure(&error))?;
        let tables = self.rules.iter().fold(built_in, RuleFiles::file).searched_tables();
        Ok(compiler.rules(tables.map_err(|mistakes| Failure::Input(mistakes.to_string()))?))
    }
}

impl Arguments {
    /// Reads the file, and makes a compiler for it.
    pub fn open(&self) -> Result<(Input, Compiler), Failure> {
        let input = Input::read(&self.file)?;
        let compiler = self.options.compiler(&input)?;
        Ok((input, compiler))
    }

    /// Likewise for this machine. IR that was made for another has that one's layouts and calls in it.
    #[cfg(target_os = "linux")]
    pub fn open_for_host(&self) -> Result<(Input, Compiler), Failure> {
        let (input, host) = (Input::read(&self.file)?, Compiler::host().map_err(Failure::usage)?);
        let triples = [&Compiler::new(), &host].map(|compiler| compiler.triple_for(input.language, &input.text));
        if let [Some(own), Some(host)] = &triples
            && own.split('-').next() != host.split('-').next()
        {
            let error = Error::new(format!("`{}` is for `{own}`, and this machine is `{host}`", input.name));
            return Err(input.failure(&error.note("make it for this machine, or leave out `--native`")));
        }
        let compiler = self.options.apply(host, &input)?;
        Ok((input, compiler))
    }
}

/// The contents of a file that a message speaks of, or nothing if they cannot be had at once.
pub fn regular_file(path: &Path) -> Vec<u8> {
    path.is_file().then(|| std::fs::read(path).ok()).flatten().unwrap_or_default()
}

/// A file that has been read.
pub struct Input {
    name: String,
    language: Language,
    text: Contents,
}

impl Input {
    pub fn read(path: &Path) -> Result<Input, Failure> {
        let (name, text) = if path == Path::new("-") {
            let mut text = Vec::new();
            ("<stdin>".to_owned(), std::io::stdin().read_to_end(&mut text).map(|_| Contents::Copied(text)))
        } else {
            (path.display().to_string(), Contents::of_file(path))
        };
        let text = text.map_err(|error| Failure::Input(format!("error: cannot read `{name}`: {error}")))?;
        Ok(Input { name, language: Language::of_path(path).unwrap_or_else(|| Language::of_text(&text)), text })
    }

    /// Takes it for assembly whatever its name, with some statements before its own.
    pub fn make_assembly(&mut self, prelude: &str) {
        self.language = Language::Assembly;
        if !prelude.is_empty() {
            let own = self.text.strip_prefix("\u{feff}".as_bytes()).unwrap_or(&self.text);
            let mark = format!("# 1 \"{}\"\n", self.name.replace(char::is_control, "?"));
            self.text = Contents::Copied([prelude.as_bytes(), mark.as_bytes(), own].concat());
        }
    }

    pub fn source(&self) -> SourceText<'_> {
        SourceText::new(&self.name, &self.text)
    }

    pub fn program(&self, compiler: &Compiler) -> Result<Program<'_>, Failure> {
        let program = compiler.read(self.language, &self.text).map_err(|error| self.failure(&error))?;
        program.check_pass_names().map_err(Failure::usage)?;
        Ok(program)
    }

    /// An error at its place in this file.
    pub fn failure(&self, error: &Error) -> Failure {
        self.check_unchanged().err().unwrap_or_else(|| Failure::Input(self.source().render(error)))
    }

    /// Shows a compiled program's warnings and verdicts, and makes sure that it came from one version of the file.
    pub fn conclude<T>(&self, program: &Program, outcome: tinsel::Result<T>) -> Result<T, Failure> {
        self.check_unchanged()?;
        let validation = program.validation();
        let refuted = validation.as_ref().map_or(&[][..], |validation| &validation.refuted);
        if let Err(error) = &outcome
            && !refuted.contains(error)
        {
            return Err(self.failure(error));
        }
        let (source, warnings) = (self.source(), program.warnings());
        let doubts = validation.iter().flat_map(|validation| &validation.unknown);
        let warnings = warnings.iter().chain(doubts).map(|warning| source.render_warning(warning));
        let errors = refuted.iter().map(|error| source.render(error));
        for text in warnings.chain(errors).chain(validation.as_ref().map(ToString::to_string)) {
            let _ = writeln!(std::io::stderr(), "{text}");
        }
        outcome.map_err(|_| Failure::Reported)
    }

    fn check_unchanged(&self) -> Result<(), Failure> {
        if self.text.has_changed() { Err(Failure::Input(contents::change_of(&self.name))) } else { Ok(()) }
    }
}
