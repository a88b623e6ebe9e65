//! Adds rules to a shipped target without compiling that again.
//!
//! Nearly all of a target is instructions and rules, and its tables already hold what those compile to. Its outline is
//! the rest of its text: registers, kinds, functions, patterns and the like. That is compiled as usual, and the
//! instructions and rules are adopted from the tables.

use tinsel_tables::{Opcode, Packed, Place, RuleSet};

use crate::{Compiled, FileName, Loader, compile_on, leak, leak_str};

/// For each root opcode, the places whose definitions patterns look at, in the order that numbers them.
pub(crate) type Paths = &'static [(Opcode, &'static [Option<Place>])];

/// A compiled target that other files go on top of.
#[derive(Clone, Copy)]
pub(crate) struct Base {
    pub rules: &'static RuleSet,
    /// The file that declares each instruction.
    pub inst_files: &'static [u16],
    pub paths: Paths,
}

impl Compiled {
    /// What [`extend`] needs beside the tables.
    #[doc(hidden)]
    pub fn outline(&self) -> Packed {
        let texts = leak(self.sources.files().iter().map(|file| leak_str(&file.outline)));
        Packed::new(&(texts, leak(self.inst_docs.iter().map(|doc| doc.1.file)), self.paths))
    }
}

/// What [`compile`](crate::compile) makes of `roots`, given the tables of the first root alone and their outline. The
/// tables are the same, but the places and details of what is in the first root are not to be used.
///
/// It is `None` if the files have a mistake. An outline is no text to show, so it is for `compile` to say which.
#[doc(hidden)]
pub fn extend(rules: &'static RuleSet, outline: Packed, loader: &Loader, roots: &[FileName]) -> Option<Compiled> {
    let (texts, inst_files, paths): (&[&str], _, _) = outline.unpack();
    let loader = loader.clone().with_outlines(rules.files.iter().copied().zip(texts.iter().copied()).collect());
    compile_on(Some(Base { rules, inst_files, paths }), &loader, roots).ok()
}
