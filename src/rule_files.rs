//! Rules that are compiled at run time.

use std::path::PathBuf;

use tinsel_ir::Result;
use tinsel_ir::tables::RuleSet;
use tinsel_matcher_dsl::{Compiled, Diagnostics, FileName, Library, Loader};

use crate::backends::{self, BACKENDS};

/// `.pat` files to compile at run time. They may include the shipped ones, as in `include <generic/legalize.pat>`.
///
/// The tables are never freed, so compile once and keep them.
#[derive(Clone, Debug)]
pub struct RuleFiles {
    loader: Loader,
    roots: Vec<FileName>,
    /// Whether the shipped files are others than those that the built-in tables were made from.
    has_own_library: bool,
}

impl Default for RuleFiles {
    fn default() -> RuleFiles {
        let shipped = BACKENDS.iter().flat_map(|backend| backend.sources).copied();
        RuleFiles {
            loader: Loader::new("", Library::Embedded(shipped.collect())),
            roots: Vec::new(),
            has_own_library: false,
        }
    }
}

impl RuleFiles {
    /// The built-in rules for a triple, or for the default target.
    ///
    /// # Errors
    /// If there is no back end for it.
    pub fn built_in(triple: Option<&str>) -> Result<RuleFiles> {
        Ok(RuleFiles { roots: vec![FileName::Library(backends::find(triple)?.root.into())], ..RuleFiles::default() })
    }

    /// The built-in rules of each back end.
    pub fn every_built_in() -> Vec<RuleFiles> {
        let rooted = |root: &str| RuleFiles { roots: vec![FileName::Library(root.into())], ..RuleFiles::default() };
        BACKENDS.iter().map(|backend| rooted(backend.root)).collect()
    }

    /// Reads the shipped files from a directory, such as `patterns` in a checkout. Call it before adding text.
    #[must_use]
    pub fn library(self, directory: impl Into<PathBuf>) -> RuleFiles {
        RuleFiles { loader: Loader::new("", Library::Directory(directory.into())), has_own_library: true, ..self }
    }

    /// Whether the files declare a bank, and so describe a machine of their own.
    pub fn declares_machine(&self) -> bool {
        tinsel_matcher_dsl::declares_machine(&self.loader, &self.roots)
    }

    /// Adds a file, whose rules win over equally large ones before it.
    #[must_use]
    pub fn file(mut self, path: impl Into<PathBuf>) -> RuleFiles {
        self.roots.push(FileName::Path(path.into()));
        self
    }

    /// Adds a file that has this text, whatever is on disk.
    #[must_use]
    pub fn text(mut self, path: impl Into<PathBuf>, text: impl Into<String>) -> RuleFiles {
        let name = FileName::Path(path.into());
        self.loader = self.loader.with_file(name.clone(), text);
        self.roots.push(name);
        self
    }

    /// Makes the tables that the macro would make of these files.
    ///
    /// # Errors
    /// The mistakes in the files.
    pub fn compile(&self) -> Result<&'static Compiled, Diagnostics> {
        Ok(Box::leak(Box::new(tinsel_matcher_dsl::compile(&self.loader, &self.roots)?)))
    }

    /// The tables alone, which is all that [`Compiler::rules`](crate::Compiler::rules) needs. It is several times quicker
    /// than [`compile`](RuleFiles::compile) for files on top of the built-in rules, as those are not compiled again.
    ///
    /// # Errors
    /// The mistakes in the files.
    pub fn tables(&self) -> Result<&'static RuleSet, Diagnostics> {
        Ok(&self.compile_own()?.rules)
    }

    /// The same tables, unless a quick search finds an input on which a rule or a declaration of the added files is
    /// wrong. That needs no solver, and is no proof. `--rules` does this.
    ///
    /// # Errors
    /// The mistakes in the files, or the counterexamples.
    #[cfg(feature = "prover")]
    pub fn searched_tables(&self) -> Result<&'static RuleSet, Diagnostics> {
        let compiled = self.compile_own()?;
        let is_own = |_: &str, span| matches!(compiled.sources.file(span).name, FileName::Path(_));
        let mut wrong = tinsel_prover::search(compiled, is_own);
        // The members of a family mostly share their fault.
        wrong.dedup_by_key(|finding| finding.span);
        let errors: Vec<_> = wrong.iter().filter_map(tinsel_prover::Finding::diagnostic).collect();
        if errors.is_empty() { Ok(&compiled.rules) } else { Err(Diagnostics::new(compiled.sources.clone(), errors)) }
    }

    /// Has the places and details of only what is not built in.
    fn compile_own(&self) -> Result<&'static Compiled, Diagnostics> {
        let is_first = |root: &str| self.roots.first() == Some(&FileName::Library(root.into()));
        let base = BACKENDS.iter().find(|backend| is_first(backend.root) && !self.has_own_library);
        match base.and_then(|base| tinsel_matcher_dsl::extend(base.rules, base.outline, &self.loader, &self.roots)) {
            Some(compiled) => Ok(Box::leak(Box::new(compiled))),
            None => self.compile(),
        }
    }
}
