//! Resolves names and checks declarations and rules.

mod adopt;
mod asm;
mod compound;
mod conventions;
mod declare;
mod does;
mod encoding;
mod expand;
mod expr;
mod inst;
mod intrinsic;
mod kind;
mod legalize;
mod mapping;
mod parts;
mod pattern;
mod platform;
mod predication;
mod result;
mod rule;
mod shorten;
mod window;

use std::collections::BTreeMap;
use std::ops::Range;

use indexmap::{IndexMap, IndexSet};
use rustc_hash::{FxBuildHasher, FxHashMap};
use tinsel_tables::bytecode::Check;
use tinsel_tables::{
    BankInfo, ClassInfo, Expr, ExprId, Guard, ImmKind, InstInfo, InstRole, Opcode, PartInfo, Place, RegInfo, Rule,
    RuleSet, TypeSet,
};

pub use self::conventions::Routine;
pub use self::mapping::Mapping;
use crate::diagnostic::Checked;
use crate::outline::{Base, Paths};
use crate::source::PRELUDE;
use crate::syntax::ast::{self, Item, Name};
use crate::{Diagnostic, FileName, RuleDetails, Sources, Span, Variants, leak, leak_str, plural};

/// A hashed bit for each of a form's checks that only an equal check implies. One rule may have thousands of forms, and
/// this tells most pairs apart at once.
#[derive(Clone, Copy, Default)]
pub struct Digest(pub u128);

/// One form of a rule, ready for the table builder.
pub struct Form {
    pub rule: Rule,
    pub details: RuleDetails,
    /// The root's opcode comes first, and each instruction is reached before anything looks at it.
    pub checks: Vec<Check>,
    /// Filled in by the table builder.
    pub digest: Digest,
    pub root: Opcode,
    /// The index of the root file that it came through.
    pub layer: usize,
    /// It comes from finished tables, and so has its place among those of its layer.
    pub is_settled: bool,
    /// The instructions in the pattern.
    pub size: usize,
    pub cost: u32,
    pub name_span: Span,
    /// The rules that it is declared to beat.
    pub over: Vec<Name>,
    /// For a `legalize` clause, where its block starts.
    pub block: Option<Span>,
}

/// Declarations of one sort, by name and in order.
pub struct Names<T> {
    sort: &'static str,
    limit: usize,
    entries: IndexMap<String, (Span, T), FxBuildHasher>,
    /// Declarations with a mistake. A use of one repeats that mistake, which is reported once.
    broken: FxHashMap<String, Diagnostic>,
    /// The files of a shipped target that the rest go on top of.
    shipped: Range<u16>,
}

/// What a shipped declaration is called once a user's has taken its name.
fn displaced(name: &str) -> String {
    format!("{name}_shipped")
}

impl<T> Names<T> {
    fn new(sort: &'static str, limit: usize) -> Names<T> {
        Names { sort, limit, entries: IndexMap::default(), broken: FxHashMap::default(), shipped: 0..0 }
    }

    fn declare(&mut self, name: &Name, value: Checked<T>) -> Checked<usize> {
        if let Some(index) = self.shipped_index(name) {
            _ = self.entries.replace_index(index, displaced(&name.text));
        }
        if let Some((first, _)) = self.entries.get(&name.text) {
            let error = Diagnostic::new(name.span, format!("the {} `{}` is declared twice", self.sort, name.text));
            return Err(if *first == Span::default() { error } else { error.label(*first, "first declared here") });
        }
        if self.entries.len() == self.limit {
            return Err(Diagnostic::new(
                name.span,
                format!("this is one {} too many: at most {} can be declared", self.sort, self.limit),
            ));
        }
        let value = value.inspect_err(|error| drop(self.broken.insert(name.text.clone(), error.clone())))?;
        Ok(self.entries.insert_full(name.text.clone(), (name.span, value)).0)
    }

    /// Refuses a name that one of these has, for another sort that is used in the same places.
    fn refuse_clash(&self, name: &Name) -> Checked<()> {
        let Some((first, _)) = self.entries.get(&name.text) else { return Ok(()) };
        let error = Diagnostic::new(name.span, format!("the {} `{}` has this name too", self.sort, name.text));
        Err(error.label(*first, "it is declared here"))
    }

    /// The shipped declaration of this name, if there is one.
    fn shipped_index(&self, name: &Name) -> Option<usize> {
        self.entries.get_full(&name.text).filter(|found| self.shipped.contains(&found.2.0.file)).map(|found| found.0)
    }

    fn get(&self, name: &str) -> Option<(usize, &T)> {
        self.entries.get_full(name).map(|(index, _, entry)| (index, &entry.1))
    }

    fn has(&self, name: &str) -> bool {
        self.entries.contains_key(name) || self.broken.contains_key(name)
    }

    fn find(&self, name: &Name) -> Checked<(usize, &T)> {
        // A shipped function or pattern means the same wherever it is expanded.
        let original = self.shipped.contains(&name.span.file).then(|| self.get(&displaced(&name.text))).flatten();
        original.or_else(|| self.get(&name.text)).ok_or_else(|| {
            self.broken.get(&name.text).cloned().unwrap_or_else(|| {
                Diagnostic::new(name.span, format!("unknown {} `{}`", self.sort, name.text))
                    .suggest(&name.text, self.names())
            })
        })
    }

    fn names(&self) -> impl Iterator<Item = &str> {
        self.entries.keys().map(String::as_str)
    }

    fn named(&self) -> impl Iterator<Item = (&'static str, &T)> {
        self.entries.iter().map(|(name, entry)| (leak_str(name), &entry.1))
    }

    pub fn values(&self) -> impl Iterator<Item = &T> {
        self.entries.values().map(|entry| &entry.1)
    }
}

impl<T> std::ops::Index<usize> for Names<T> {
    type Output = T;
    fn index(&self, index: usize) -> &T {
        &self.entries[index].1
    }
}

/// All that has been declared and checked so far. What instructions and rules add to it, [`adopt`] must restore.
pub struct Scope<'a> {
    sources: &'a Sources,
    features: Names<()>,
    registers: Names<RegInfo>,
    parts: Names<PartInfo>,
    classes: Names<ClassInfo>,
    types: Names<TypeSet>,
    kinds: Names<ImmKind>,
    functions: Names<&'a ast::Function>,
    patterns: Names<&'a ast::Pattern>,
    compounds: Names<&'a ast::Compound>,
    fragments: Names<&'a ast::Fragment>,
    insts: Names<InstInfo>,
    /// The compound operands of each instruction.
    groups: Vec<Vec<compound::Group<'a>>>,
    rule_names: FxHashMap<&'a str, Span>,
    banks: Vec<BankInfo>,
    guards: Vec<Guard>,
    platform: platform::Platform,
    disjoint_spaces: Vec<(u8, u8)>,
    /// The bits in each little-endian word of an encoding.
    encoding_word: u16,
    units: usize,
    exprs: IndexSet<Expr, FxBuildHasher>,
    guard_texts: FxHashMap<ExprId, &'static str>,
    /// For each root opcode, the places whose definitions patterns look at. A position here numbers the definition.
    paths: FxHashMap<Opcode, IndexSet<Option<Place>, FxBuildHasher>>,
    intrinsics: Vec<tinsel_tables::Intrinsic>,
    forms: Vec<Form>,
    members: usize,
    /// For each kind of variant and each base, the variant and where it is declared.
    variants: BTreeMap<&'a str, IndexMap<Opcode, (Opcode, Span), FxBuildHasher>>,
    conventions: conventions::Conventions,
}

/// The outcome of checking: a rule set that lacks only its rules and tables.
pub struct Unfinished {
    pub rules: RuleSet,
    pub forms: Vec<Form>,
    pub inst_docs: Vec<(String, Span)>,
    pub kind_docs: Vec<(String, Span)>,
    pub variants: Vec<Variants>,
    pub mappings: Vec<Mapping>,
    pub routines: Vec<Routine>,
    pub roles: Vec<(InstRole, Opcode, Span)>,
    pub paths: Paths,
    pub assembled_forms: Vec<(InstInfo, Span)>,
}

pub fn check(
    mut base: Option<Base>,
    layers: &[Vec<Item>],
    sources: &Sources,
    errors: &mut Vec<Diagnostic>,
) -> Unfinished {
    let mut scope = Scope::new(sources);
    let shipped = shipped_layers(layers, sources);
    base.iter().for_each(|base| scope.adopt_expressions(base.rules));
    for group in [0..shipped, shipped..layers.len()] {
        let items = || group.clone().flat_map(|layer| layers[layer].iter().map(move |item| (layer, item)));
        // Each round uses only what those before it declared, so the order within files is free.
        errors.extend(items().filter_map(|(_, item)| scope.declare(item).err()));
        errors.extend(items().filter_map(|(_, item)| scope.declare_operands(item).err()));
        errors.extend(items().filter_map(|(_, item)| scope.declare_inst(item).err()));
        match base.take() {
            Some(base) => errors.extend(scope.adopt(base).err()),
            None => scope.pin_readers_of_state(),
        }
        errors.extend(items().filter_map(|(layer, item)| scope.add_rules(layer, item).err()));
        if group.end == shipped && shipped > 0 {
            scope.yield_names();
        }
    }
    errors.extend(scope.forms.iter().flat_map(|form| &form.over).filter_map(|name| scope.check_rule_name(name).err()));
    let conventions = std::mem::take(&mut scope.conventions);
    let mut checked = scope.finish();
    conventions.complete(&mut checked, errors);
    checked
}

/// How many layers, from the prelude on, make up a whole shipped target. They are checked before the others.
fn shipped_layers(layers: &[Vec<Item>], sources: &Sources) -> usize {
    let is_shipped_bank = |item: &Item| matches!(item, Item::Bank { name, .. } if matches!(sources.file(name.span).name, FileName::Library(_)));
    let starts_with_library =
        matches!(sources.files().get(PRELUDE.len()), Some(file) if matches!(file.name, FileName::Library(_)));
    if starts_with_library && layers[1].iter().any(is_shipped_bank) { 2 } else { 0 }
}

impl<'a> Scope<'a> {
    /// Lets what is declared from now on take the name of something shipped, so that a new release breaks no file.
    fn yield_names(&mut self) {
        let files = self.sources.files().iter().take_while(|file| !matches!(file.name, FileName::Path(_)));
        let shipped = PRELUDE.len() as u16..files.count() as u16;
        self.platform.cpus.yield_names(&shipped);
        let Scope {
            features,
            registers,
            classes,
            types,
            kinds,
            functions,
            patterns,
            insts,
            parts,
            compounds,
            fragments,
            ..
        } = self;
        for own in [
            &mut features.shipped,
            &mut registers.shipped,
            &mut classes.shipped,
            &mut types.shipped,
            &mut kinds.shipped,
            &mut functions.shipped,
            &mut patterns.shipped,
            &mut insts.shipped,
            &mut parts.shipped,
            &mut compounds.shipped,
            &mut fragments.shipped,
        ] {
            own.clone_from(&shipped);
        }
    }

    fn add_rules(&mut self, layer: usize, item: &'a Item) -> Checked<()> {
        match item {
            Item::Features(names, definition) => {
                names.iter().try_for_each(|name| self.define_feature(name, definition.as_ref()))
            }
            Item::Platform(entry) => self.add_entry(entry),
            Item::Kind(kind) => self.link_table_entry(kind),
            Item::Inst(inst) => {
                self.link_relaxed_form(inst).and_then(|()| self.link_pool(inst)).and_then(|()| self.declare_guard(inst))
            }
            Item::Form(form) => self.add_form(form),
            Item::Variant { kind, base, variant } => self.add_variant(kind, base, variant),
            Item::Compound(compound) => self.check_compound(compound),
            Item::Rule(rule) => self.add_rule(layer, rule),
            Item::Legalize(block) => self.add_legalize(layer, block),
            Item::Intrinsic(intrinsic) => self.add_intrinsic(intrinsic),
            Item::Shorten(rule) => self.add_shortening(rule),
            Item::Convention(convention) => self.add_convention(convention),
            _ => Ok(()),
        }
    }

    fn inst(&self, opcode: Opcode) -> InstInfo {
        self.insts[usize::from(opcode.0)]
    }

    fn opcode(&self, name: &Name) -> Checked<(Opcode, InstInfo)> {
        self.insts.find(name).map(|(index, info)| (Opcode(index as u16), *info))
    }

    /// The `///` comment above each declaration.
    fn docs<T>(&self, names: &Names<T>) -> Vec<(String, Span)> {
        let doc = |span: Span| {
            let above = self.sources.file(span).text[..span.start].rsplit('\n').skip(1);
            let mut lines: Vec<_> = above.map_while(|line| line.trim().strip_prefix("///")).map(str::trim).collect();
            lines.reverse();
            (lines.join(" "), span)
        };
        names.entries.values().map(|entry| doc(entry.0)).collect()
    }

    fn finish(self) -> Unfinished {
        let mut guard_texts: Vec<_> = self.guard_texts.iter().map(|(&id, &text)| (id, text)).collect();
        guard_texts.sort_unstable();
        let registers = leak(self.registers.values().copied());
        let rules = RuleSet {
            files: leak(self.sources.files().iter().map(|file| leak_str(&file.name.to_string()))),
            features: leak(self.features.names().map(leak_str)),
            registers,
            units: Box::leak(Box::new(RuleSet::units_of(registers))),
            classes: leak(self.classes.named().map(|(name, class)| ClassInfo { name, ..*class })),
            banks: leak(self.banks.iter().copied()),
            roles: Default::default(),
            abi: None,
            disjoint_spaces: leak(self.disjoint_spaces.iter().copied()),
            imm_kinds: leak(self.kinds.named().map(|(name, kind)| ImmKind { name, ..*kind })),
            insts: leak(self.insts.named().map(|(name, info)| InstInfo { name, ..*info })),
            cpus: self.platform.cpus.finish(self.features.entries.len()),
            settings: self.finish_settings(),
            relocations: self.finish_relocations(),
            inline_asm: self.finish_inline_rules(),
            syntax: Some(self.platform.syntax.finish()),
            guards: leak(self.guards.iter().copied()),
            intrinsics: leak(self.intrinsics.iter().copied()),
            exprs: leak(self.exprs.iter().copied()),
            guard_texts: leak(guard_texts),
            rules: &[],
            tables: [&[]; 6],
            naive_tables: [&[]; 6],
            always_legal: &[],
        };
        let variants = self.variants.iter().map(|(&kind, pairs)| Variants {
            kind: kind.to_owned(),
            pairs: pairs.iter().map(|(&base, &(variant, _))| (base, variant)).collect(),
            spans: pairs.values().map(|pair| pair.1).collect(),
        });
        let (inst_docs, kind_docs) = (self.docs(&self.insts), self.docs(&self.kinds));
        let mut paths: Vec<_> = self.paths.iter().map(|(&root, places)| (root, leak(places.iter().copied()))).collect();
        paths.sort_unstable();
        Unfinished {
            rules,
            paths: leak(paths),
            inst_docs,
            kind_docs,
            variants: variants.collect(),
            mappings: self.mappings(),
            routines: Vec::new(),
            roles: Vec::new(),
            assembled_forms: self.platform.syntax.own_forms,
            forms: self.forms,
        }
    }
}
