//! Turns the metadata for debuggers into DWARF's entries.

mod attributes;
pub mod expression;
pub mod node;

use rustc_hash::FxHashMap;
use tinsel_ir::Result;
use tinsel_ir::debug::{Attribute, DebugInfo, Entry, File, Formula, Step, dwarf};
use tinsel_ir::mir::Symbol;

use self::node::{Node, Nodes, Reference};
use crate::fault;
use crate::lexer::unescape;

/// How many scopes that only name a file may lie within each other.
const MAX_FILE_SCOPES: usize = 64;

/// What the functions need of the module's debug information.
#[derive(Default)]
pub struct Known {
    /// By the number of its node, an entry, and the file of a scope.
    entries: Vec<Option<(Entry, File)>>,
}

impl Known {
    pub fn entry(&self, reference: Reference) -> Option<(Entry, File)> {
        *self.entries.get(reference.number()?)?
    }
}

struct Converter<'a> {
    nodes: Nodes<'a>,
    info: DebugInfo,
    known: Known,
    files: FxHashMap<Reference, File>,
    /// Entries that say nothing yet. A list keeps deep types off the stack.
    unfilled: Vec<(Entry, Reference)>,
}

/// `None` if no unit asks for any. `attached` has the node of each variable of the module.
pub fn read(
    nodes: Nodes,
    units: &[Reference],
    attached: &[(Symbol, Reference)],
    version: u16,
) -> Result<Option<(DebugInfo, Known)>> {
    let mut units = units.iter().map(|&unit| nodes.get(unit)).collect::<Result<Vec<_>>>()?;
    units.retain(|unit| unit.word("emissionKind") != Some(b"NoDebug"));
    let Some(first) = units.first() else { return Ok(None) };
    let main = first.node("file")?.map(|file| nodes.get(file)).transpose()?;
    let [folder, name] = ["directory", "filename"]
        .map(|key| unescape(main.as_ref().and_then(|main| main.text(key)).unwrap_or_default()));
    let language = first.word("language").and_then(attributes::language).unwrap_or(dwarf::DW_LANG_C99);
    let mut info = DebugInfo::new(if folder.is_empty() { &b"."[..] } else { &folder }, name, language);
    info.version = version;
    if let Some(producer) = first.text("producer") {
        info.set(info.unit(), dwarf::DW_AT_producer, Attribute::text(unescape(producer)));
    }
    let known = Known { entries: vec![None; nodes.count()] };
    let mut converter = Converter { nodes, info, known, files: FxHashMap::default(), unfilled: Vec::new() };
    converter.retain(&units, attached)?;
    for reference in nodes.in_functions() {
        converter.entry(reference)?;
        converter.fill()?;
    }
    converter.fill()?;
    Ok(Some((converter.info, converter.known)))
}

impl<'a> Converter<'a> {
    /// Converts what the units list. They become one.
    fn retain(&mut self, units: &[Node<'a>], attached: &[(Symbol, Reference)]) -> Result<()> {
        let mut places = indexmap::IndexMap::<Entry, Vec<Formula>>::new();
        let symbols: FxHashMap<Reference, Symbol> = attached.iter().map(|&(symbol, node)| (node, symbol)).collect();
        let mut globals = Vec::from_iter(attached.iter().map(|each| each.1));
        for unit in units {
            globals.extend(
                self.nodes.list(unit, "globals")?.into_iter().flatten().filter(|global| !symbols.contains_key(global)),
            );
            for list in ["enums", "retainedTypes", "imports"] {
                for member in self.nodes.list(unit, list)?.into_iter().flatten() {
                    let entry = self.entry(member)?;
                    self.info.retained.push(entry);
                }
            }
        }
        for global in globals {
            let node = self.nodes.get(global)?;
            let variable = node.node("var")?.unwrap_or(global);
            // Those with no name are string literals.
            if self.nodes.get(variable)?.text("name").is_none() {
                continue;
            }
            let (symbol, expression) = (symbols.get(&global).map(|&symbol| Step::Symbol(symbol)), node.node("expr")?);
            let formula = expression::formula(self.nodes, expression, symbol.as_slice(), symbol.is_some(), false)?;
            places.entry(self.entry(variable)?).or_default().extend((!formula.steps.is_empty()).then_some(formula));
        }
        for (variable, mut parts) in places {
            parts.sort_by_key(|formula| formula.part.as_ref().map(|part| part.start));
            parts.truncate(if parts.first().is_some_and(|first| first.part.is_none()) { 1 } else { usize::MAX });
            if !parts.is_empty() {
                self.info.set(variable, dwarf::DW_AT_location, Attribute::Formulas(parts.into()));
            }
            self.info.retained.push(variable);
        }
        Ok(())
    }

    fn file(&mut self, node: &Node) -> Result<Option<File>> {
        let Some(reference) = node.node("file")? else { return Ok(None) };
        if let Some(&known) = self.files.get(&reference) {
            return Ok(Some(known));
        }
        let file = self.nodes.get(reference)?;
        let [folder, name] = ["directory", "filename"].map(|key| unescape(file.text(key).unwrap_or_default()));
        Ok(Some(*self.files.entry(reference).or_insert(self.info.file(folder, name))))
    }

    /// The one entry for a node.
    fn entry(&mut self, reference: Reference) -> Result<Entry> {
        if let Some((known, _)) = self.known.entry(reference) {
            return Ok(known);
        }
        let (mut inner, mut file) = (reference, None);
        for _ in 0..MAX_FILE_SCOPES {
            let kind = self.nodes.kind(inner)?;
            if matches!(kind, b"DILexicalBlockFile" | b"DILexicalBlock" | b"DISubprogram") && file.is_none() {
                file = self.file(&self.nodes.get(inner)?)?;
            }
            let entry = match kind {
                b"DILexicalBlockFile" => {
                    inner = self
                        .nodes
                        .get(inner)?
                        .node("scope")?
                        .ok_or_else(|| fault(inner.at(), "this needs a `scope`"))?;
                    continue;
                }
                b"DIFile" | b"DICompileUnit" => self.info.unit(),
                _ => self.known.entry(inner).map_or_else(|| self.new_entry(inner), |known| known.0),
            };
            if inner != reference && self.known.entry(inner).is_none() {
                let own = self.file(&self.nodes.get(inner)?)?;
                self.remember(inner, entry, own);
            }
            self.remember(reference, entry, file);
            return Ok(entry);
        }
        Err(fault(reference.at(), "this scope lies within itself"))
    }

    fn remember(&mut self, reference: Reference, entry: Entry, file: Option<File>) {
        let known = Some((entry, file.unwrap_or(self.info.main_file())));
        reference
            .number()
            .and_then(|number| self.known.entries.get_mut(number))
            .into_iter()
            .for_each(|own| *own = known);
    }

    /// An entry that nothing else shares.
    fn new_entry(&mut self, reference: Reference) -> Entry {
        let entry = self.info.add(dwarf::DW_TAG_unspecified_type);
        self.unfilled.push((entry, reference));
        entry
    }

    fn fill(&mut self) -> Result<()> {
        while let Some((entry, reference)) = self.unfilled.pop() {
            self.describe(entry, &self.nodes.get(reference)?)?;
        }
        Ok(())
    }
}
