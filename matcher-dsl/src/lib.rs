//! The rule compiler: `.pat` text to checked rules to match tables.

mod check;
mod diagnostic;
mod lint;
mod listing;
mod outline;
mod source;
mod syntax;
mod table;

use tinsel_tables::{Leaf, RuleSet};

pub use diagnostic::{Diagnostic, Diagnostics};
pub use listing::Listing;
pub use outline::extend;
pub use source::{File, FileName, Library, Loader, Sources, Span};

/// A checked rule set, with what tools need to speak of it in its author's terms.
#[non_exhaustive]
pub struct Compiled {
    /// The declarations and tables. Their storage is never freed.
    pub rules: RuleSet,
    /// The files that were read, in the order of [`RuleSet::files`].
    pub sources: Sources,
    /// One for each of [`RuleSet::rules`].
    pub details: Vec<RuleDetails>,
    /// The doc comment and the place of each of [`RuleSet::insts`].
    #[doc(hidden)]
    pub inst_docs: Vec<(String, Span)>,
    /// The doc comment and the place of each of [`RuleSet::imm_kinds`].
    #[doc(hidden)]
    pub kind_docs: Vec<(String, Span)>,
    #[doc(hidden)]
    pub variants: Vec<Variants>,
    #[doc(hidden)]
    pub mappings: Vec<Mapping>,
    /// Of those with one symbol, the last holds.
    #[doc(hidden)]
    pub routines: Vec<Routine>,
    /// Where each instruction is given each role.
    #[doc(hidden)]
    pub roles: Vec<(tinsel_tables::InstRole, tinsel_tables::Opcode, Span)>,
    paths: outline::Paths,
    /// Each `form` that was not adopted from finished tables.
    forms: Vec<(tinsel_tables::InstInfo, Span)>,
}

#[doc(hidden)]
pub use check::{Mapping, Routine};

/// The `variant` declarations of one kind.
#[doc(hidden)]
pub struct Variants {
    pub kind: String,
    /// Each base with its variant, in the order of declaration.
    pub pairs: Vec<(tinsel_tables::Opcode, tinsel_tables::Opcode)>,
    /// Where each pair is declared.
    pub spans: Vec<Span>,
}

/// How one form of a rule was written.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct RuleDetails {
    /// The whole rule.
    pub span: Span,
    /// The same for all forms of one member of a family.
    pub member: usize,
    /// The pattern's variables: each is a [`Leaf::Operand`] or a [`Leaf::Constant`].
    #[doc(hidden)]
    pub variables: Vec<(String, Leaf)>,
    /// Why it is tested and not proved, if it is marked so.
    pub unproved: Option<String>,
    /// The width up to which it must be proved all the same, if it is marked `unproved above` a type.
    pub proved_up_to: Option<u32>,
}

/// Whether the files describe a machine, as opposed to adding rules to one. A file that cannot be read does not.
pub fn declares_machine(loader: &Loader, roots: &[FileName]) -> bool {
    let layers = syntax::read(loader, roots, &mut Sources::default(), &mut Vec::new());
    layers.iter().flatten().any(|item| matches!(item, syntax::ast::Item::Bank { .. }))
}

/// Compiles the prelude and then each of `roots`. The rules of a later root take precedence over those before it.
pub fn compile(loader: &Loader, roots: &[FileName]) -> Result<Compiled, Diagnostics> {
    compile_on(None, loader, roots)
}

/// With a `base`, the loader gives only the outline of the prelude and the first root.
fn compile_on(base: Option<outline::Base>, loader: &Loader, roots: &[FileName]) -> Result<Compiled, Diagnostics> {
    let mut sources = Sources::default();
    let mut errors = Vec::new();
    let layers = syntax::read(loader, roots, &mut sources, &mut errors);
    // Names missing because of a syntax error would only add noise.
    if !errors.is_empty() {
        return Err(Diagnostics::new(sources, errors));
    }
    let mut checked = check::check(base, &layers, &sources, &mut errors);
    let tables = table::build(base.map(|base| base.rules), &mut checked, &mut errors);
    let Some(tables) = tables.filter(|_| errors.is_empty()) else { return Err(Diagnostics::new(sources, errors)) };
    let compiled = checked.finish(tables, sources);
    let errors = [lint::slots::errors(&compiled), lint::unencoded::errors(&compiled)].concat();
    if errors.is_empty() { Ok(compiled) } else { Err(Diagnostics::new(compiled.sources, errors)) }
}

/// Rule sets hold `'static` data, so that one type serves for tables made by the macro and at run time.
fn leak<T>(items: impl IntoIterator<Item = T>) -> &'static [T] {
    items.into_iter().collect::<Vec<_>>().leak()
}

fn leak_str(text: &str) -> &'static str {
    text.to_owned().leak()
}

#[doc(hidden)]
pub fn plural(count: usize, noun: &str) -> String {
    format!("{count} {noun}{}", if count == 1 { "" } else { "s" })
}
