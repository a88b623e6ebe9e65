//! The choices that apply to a compilation.

use std::num::NonZeroUsize;
use std::path::PathBuf;
use std::sync::Arc;

use tinsel_ir::builder::FunctionBuilder;
use tinsel_ir::cpu::Cpu;
use tinsel_ir::debug::DebugInfo;
use tinsel_ir::debug::dwarf::DW_LANG_C11;
use tinsel_ir::mir::{Function, Module, Origin, TargetOptions, Ty};
use tinsel_ir::tables::RuleSet;
use tinsel_ir::verify::{Phase, verify};
use tinsel_ir::{Error, Level, Result, c, text};
use tinsel_llvm_ir::Source;
use tinsel_pipeline::{Options, Target};
use tinsel_selector::Tracing;

use crate::choice::Choice;
use crate::program::{Input, Setup};
use crate::{Language, Program, backends, host};

/// How to compile. What is not set follows the module. One compiler serves any number of programs and threads.
#[derive(Clone, Default)]
#[must_use]
pub struct Compiler {
    choice: Choice,
    backend: Option<Arc<dyn Target>>,
    options: Options,
    threads: Option<NonZeroUsize>,
    validates: bool,
    debug_info: Option<bool>,
    source_path: PathBuf,
    include_folders: Vec<PathBuf>,
}

impl Compiler {
    /// A compiler that optimises for speed, on every core.
    pub fn new() -> Compiler {
        Compiler::default()
    }

    /// A compiler for the machine that this runs on, with the features that its processor has.
    ///
    /// # Errors
    /// Unless that is x86-64 or AArch64 Linux, and its back end is in this build.
    pub fn host() -> Result<Compiler> {
        Ok(Compiler::new().target(host::triple()?).features(&host::features()))
    }

    /// Compiles for a target triple, such as `thumbv7em-none-eabihf`.
    pub fn target(mut self, triple: impl Into<String>) -> Compiler {
        self.choice.triple = Some(triple.into());
        self
    }

    /// Compiles for a CPU, in place of the one that the module names and its features. What the program demands, such
    /// as `+strict-align`, still holds.
    pub fn cpu(mut self, name: impl Into<String>) -> Compiler {
        self.choice.cpu = Some(name.into());
        self
    }

    /// Turns features on and off, as in `+strict-align,-dsp`.
    pub fn features(mut self, features: &str) -> Compiler {
        let list = &mut self.choice.features;
        list.push_str(if list.is_empty() || features.is_empty() { "" } else { "," });
        list.push_str(features);
        self
    }

    /// Whether the code must be position-independent.
    pub fn position_independent(mut self, pic: bool) -> Compiler {
        self.choice.pic = Some(pic);
        self
    }

    /// Whether each function gets a section of its own, which the linker's `--gc-sections` can drop.
    pub fn function_sections(mut self, apart: bool) -> Compiler {
        self.choice.function_sections = Some(apart);
        self
    }

    /// Whether each variable and constant gets a section of its own.
    pub fn data_sections(mut self, apart: bool) -> Compiler {
        self.choice.data_sections = Some(apart);
        self
    }

    /// Whether the section `.stack_sizes` says how much stack each function takes, as LLVM's does.
    pub fn stack_sizes(mut self, stack_sizes: bool) -> Compiler {
        self.choice.stack_sizes = Some(stack_sizes);
        self
    }

    /// Whether every function gets a table for unwinding, or only those where exceptions land.
    pub fn unwind_tables(mut self, unwind_tables: bool) -> Compiler {
        self.choice.unwind_tables = Some(unwind_tables);
        self
    }

    /// Whether what is [read](Compiler::read) gets debug information. Unless this is set, LLVM IR keeps what it has.
    pub fn debug_info(mut self, debug_info: bool) -> Compiler {
        self.debug_info = Some(debug_info);
        self
    }

    /// The file in which debuggers look for a toy program that is read.
    pub fn source_path(mut self, path: impl Into<PathBuf>) -> Compiler {
        self.source_path = path.into();
        self
    }

    /// Lets `.include` and `.incbin` in assembly read files, and adds a folder in which they look.
    pub fn include_folder(mut self, folder: impl Into<PathBuf>) -> Compiler {
        self.include_folders.push(folder.into());
        self
    }

    /// Compiles with a back end of your own.
    pub fn backend(mut self, target: impl Target + 'static) -> Compiler {
        self.backend = Some(Arc::new(target));
        self
    }

    /// Uses the target's rules with others on top, as made by [`rules!`](crate::rules) or at run time.
    pub fn rules(mut self, rules: &'static RuleSet) -> Compiler {
        self.options.rules = Some(rules);
        self
    }

    /// What to optimise for.
    pub fn level(mut self, level: Level) -> Compiler {
        self.options.level = level;
        self
    }

    /// How many functions to compile at once. The output is the same for any number.
    pub fn threads(mut self, threads: NonZeroUsize) -> Compiler {
        self.threads = Some(threads);
        self
    }

    /// Whether to check each function after every pass.
    pub fn verify(mut self, verify: bool) -> Compiler {
        self.options.verify = verify;
        self
    }

    /// Whether to check that each function's final instructions refine what came in. One that does not is an error, and
    /// [`Program::validation`] has every verdict.
    #[cfg(feature = "prover")]
    pub fn validate(mut self, validate: bool) -> Compiler {
        self.validates = validate;
        self
    }

    /// Stops after a pass, so that only machine IR can be had.
    pub fn stop_after(mut self, pass: impl Into<String>) -> Compiler {
        self.options.stop_after = Some(pass.into());
        self
    }

    /// Skips an optional pass.
    pub fn disable(mut self, pass: impl Into<String>) -> Compiler {
        self.options.disabled.push(pass.into());
        self
    }

    /// What each [`Outcome`](crate::Outcome) records about rules.
    pub fn tracing(mut self, tracing: Tracing) -> Compiler {
        self.options.tracing = tracing;
        self
    }

    /// Whether each [`Outcome`](crate::Outcome) keeps its function as it was after every pass.
    pub fn snapshots(mut self, snapshots: bool) -> Compiler {
        self.options.snapshots = snapshots;
        self
    }

    /// Whether to measure each pass, for [`Program::times`].
    pub fn time_passes(mut self, time_passes: bool) -> Compiler {
        self.options.time_passes = time_passes;
        self
    }

    /// The type of the target's plain pointers, for a frontend to build with.
    ///
    /// # Errors
    /// If the target, the CPU or a feature is unknown.
    pub fn pointer_type(&self) -> Result<Ty> {
        let target = self.resolve(&mut TargetOptions::default())?.target;
        Ok(Ty::pointer(0, pointer_bits(&*target)))
    }

    /// C's types and calls on the target, for a frontend to build with.
    ///
    /// # Errors
    /// If the target, the CPU or a feature is unknown.
    pub fn c_abi(&self) -> Result<c::Abi> {
        let mut options = TargetOptions::default();
        let rules = self.resolve(&mut options)?.rules;
        Ok(c::Abi::new(Cpu::of_module(rules, &options)?.machine()))
    }

    /// A program of functions that a frontend has built.
    ///
    /// # Errors
    /// If the target, the CPU or a feature is unknown.
    pub fn program(&self, mut module: Module, functions: Vec<Function>) -> Result<Program<'static>> {
        let setup = self.resolve(&mut module.target)?;
        Ok(Program::new(setup, Input::Built { module: Box::new(module), functions, phase: Phase::Generic }))
    }

    /// A program of functions that have no bodies yet. `build` gets the index of each when its turn comes, on the thread
    /// that compiles it and in storage that is reused, so a large program takes far less time and memory this way.
    /// No function is inlined into another.
    ///
    /// # Errors
    /// If the target, the CPU or a feature is unknown. Those of `build` come when the program is compiled.
    pub fn program_on_demand<'a>(
        &self,
        mut module: Module,
        functions: Vec<Function>,
        build: impl Fn(usize, &mut FunctionBuilder) -> Result<()> + Send + Sync + 'a,
    ) -> Result<Program<'a>> {
        let setup = self.resolve(&mut module.target)?;
        Ok(Program::new(setup, Input::OnDemand { module: Box::new(module), functions, build: Box::new(build) }))
    }

    /// A program in text. Origins are byte offsets into it, which [`SourceText`](crate::SourceText) shows.
    ///
    /// # Errors
    /// If the text is malformed, or names a target that there is no back end for. LLVM IR's function bodies are only
    /// read, and so only checked, when the program is compiled.
    pub fn read<'a>(&self, language: Language, text: &'a [u8]) -> Result<Program<'a>> {
        let started = std::time::Instant::now();
        let program = match language {
            Language::LlvmIr => self.read_llvm_ir(text),
            Language::Mir => self.read_mir(text),
            Language::Toy => {
                let debug = (self.debug_info == Some(true)).then(|| {
                    let folder = std::env::current_dir().unwrap_or_default().into_os_string();
                    DebugInfo::new(
                        folder.as_encoded_bytes(),
                        self.source_path.as_os_str().as_encoded_bytes(),
                        DW_LANG_C11,
                    )
                });
                let (module, functions) = tinsel_toy::translate(as_text(text)?, self.c_abi()?, debug)?;
                self.program(module, functions)
            }
            Language::Assembly => {
                let mut module = Box::<Module>::default();
                Ok(Program::new(self.resolve(&mut module.target)?, Input::Assembly { module, text }))
            }
        };
        program.inspect(|program| program.add_times([("scan", started.elapsed())]))
    }

    /// The triple that a text would be compiled for, or `None` for the default target.
    pub fn triple_for(&self, language: Language, text: &[u8]) -> Option<String> {
        self.choice.triple.clone().or_else(|| match language {
            Language::LlvmIr => triple_in(text).map(|(_, triple)| triple),
            Language::Mir => text::target_options(as_text(text).ok()?).ok()?.triple,
            Language::Toy | Language::Assembly => None,
        })
    }

    fn read_llvm_ir<'a>(&self, text: &'a [u8]) -> Result<Program<'a>> {
        let mut source = match (&self.backend, &self.choice.triple) {
            (Some(backend), _) => Source::parse_with_pointers(text, pointer_bits(&**backend)),
            (None, Some(triple)) => Source::parse_for(text, triple),
            (None, None) => Source::parse(text),
        }?;
        if let Some(origin) = source.unrecorded_relocation_model().filter(|_| self.choice.pic.is_none()) {
            return Err(Error::new("this IR was made with `-fropi` or `-frwpi`, which are not supported")
                .note("generate it without those, or choose another model with `--relocation-model`")
                .at(origin));
        }
        let setup = self.resolve(&mut source.module_mut().target).map_err(|error| self.at_triple(error, text))?;
        let optimizes = self.options.level != Level::None;
        let source = source.with_rules(setup.rules).keep_lifetimes(optimizes).share_slot_addresses(!optimizes);
        let source = if self.debug_info == Some(false) { source } else { source.with_debug_info()? };
        let mut program = Program::new(setup, Input::LlvmIr(Box::new(source)));
        if self.options.level == Level::Size {
            program.join_variables()?;
        }
        Ok(program)
    }

    fn read_mir(&self, bytes: &[u8]) -> Result<Program<'static>> {
        let text = as_text(bytes)?;
        let triple = self.choice.triple.clone().or(text::target_options(text)?.triple);
        let rules = match self.options.rules.or(self.backend.as_ref().map(|backend| backend.rules())) {
            Some(rules) => rules,
            None => backends::find(triple.as_deref()).map_err(|error| self.at_triple(error, bytes))?.rules,
        };
        let declared = text::embedded_ir(text).map(|ir| Source::parse(ir.as_bytes()).map(Source::into_module));
        let text::Parsed { mut module, mut functions, phase, .. } =
            text::parse_in(declared.transpose()?.unwrap_or_default(), text, rules)?;
        let setup = self.resolve(&mut module.target).map_err(|error| self.at_triple(error, bytes))?;
        // The reader knows no CPU, and text may hold instructions that this one lacks.
        for function in &mut functions {
            let written = function.attributes.clone();
            setup.functions.apply(&mut function.attributes);
            let machine = Cpu::of_function(rules, &module.target, function)?.machine();
            verify(function, &module, &machine, phase)?;
            function.attributes = written;
        }
        Ok(Program::new(setup, Input::Built { module: Box::new(module), functions, phase }))
    }

    fn at_triple(&self, error: Error, text: &[u8]) -> Error {
        match triple_in(text).filter(|_| self.choice.triple.is_none()) {
            Some((offset, _)) => error.at(Origin::new(offset)),
            None => error,
        }
    }

    /// Applies these choices to a module's, and sets up the back end.
    fn resolve(&self, options: &mut TargetOptions) -> Result<Setup> {
        let functions = self.choice.apply(options);
        let target = match &self.backend {
            Some(backend) => backend.clone(),
            None => (backends::find(options.triple.as_deref())?.create)(),
        };
        self.check_rules(&*target)?;
        let rules = self.options.rules.unwrap_or(target.rules());
        Cpu::of_module(rules, options)?;
        Ok(Setup {
            target,
            rules,
            functions,
            options: self.options.clone(),
            threads: self.threads,
            validates: self.validates,
            include_folders: self.include_folders.clone(),
        })
    }

    fn check_rules(&self, target: &dyn Target) -> Result<()> {
        let (own, given) = (target.rules(), self.options.rules.unwrap_or(target.rules()));
        // A shipped opcode whose name a user's has taken has a longer one.
        let extends = || {
            given.insts.len() >= own.insts.len()
                && given.insts.iter().zip(own.insts).all(|(given, own)| given.name.starts_with(own.name))
        };
        if std::ptr::eq(own, given) || extends() {
            return Ok(());
        }
        Err(Error::new("the rules are not on top of this target's").note("name the target's own rules first"))
    }
}

fn pointer_bits(target: &dyn Target) -> u32 {
    text::pointer_bits(target.rules())
}

/// Where LLVM IR names its target, and the name.
fn triple_in(text: &[u8]) -> Option<(usize, String)> {
    const KEY: &[u8] = b"target triple = \"";
    let start = memchr::memmem::find(text, KEY)? + KEY.len();
    Some((start, String::from_utf8_lossy(&text[start..][..memchr::memchr(b'"', &text[start..])?]).into_owned()))
}

fn as_text(bytes: &[u8]) -> Result<&str> {
    str::from_utf8(bytes).map_err(|error| {
        Error::new("this is not UTF-8 text").note("save the file as UTF-8").at(Origin::new(error.valid_up_to()))
    })
}
