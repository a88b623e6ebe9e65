//! Reads files into syntax trees, following includes and expanding families.

pub mod ast;
mod conditional;
mod conventions;
mod encoding;
mod entry;
mod item;
mod outline;
mod parse;
mod recover;
mod term;

use rustc_hash::FxHashMap;

use crate::diagnostic::Checked;
use crate::source::PRELUDE;
use crate::{Diagnostic, FileName, Loader, Sources, Span};
use ast::{Item, Term, TermKind};
use conditional::Condition;
use parse::{Node, Rule};
use term::Family;

/// The most items that a compilation may expand to.
const MAX_ITEMS: usize = 100_000;
/// The deepest that includes may nest.
const MAX_INCLUDE_DEPTH: usize = 64;

/// The items of the prelude and then of each root, each list with all that it includes.
pub fn read(
    loader: &Loader,
    roots: &[FileName],
    sources: &mut Sources,
    errors: &mut Vec<Diagnostic>,
) -> Vec<Vec<Item>> {
    let mut reader = Reader {
        loader,
        sources,
        errors,
        open: Vec::new(),
        lists: FxHashMap::default(),
        items: Vec::new(),
        budget: MAX_ITEMS,
    };
    let prelude = PRELUDE.map(|file| FileName::Prelude(file.0));
    let layers = std::iter::once(&prelude[..]).chain(roots.chunks(1)).map(|files| {
        for file in files {
            let read = reader.file(file.clone(), None);
            reader.errors.extend(read.err());
        }
        std::mem::take(&mut reader.items)
    });
    layers.collect()
}

struct Reader<'a> {
    loader: &'a Loader,
    sources: &'a mut Sources,
    errors: &'a mut Vec<Diagnostic>,
    /// The chain of includes that leads to the current file.
    open: Vec<FileName>,
    lists: FxHashMap<String, Vec<Term>>,
    items: Vec<Item>,
    budget: usize,
}

impl Reader<'_> {
    fn file(&mut self, name: FileName, included_at: Option<Span>) -> Checked<()> {
        let error = |message: String| match included_at {
            Some(span) => Diagnostic::new(span, message),
            None => Diagnostic::unplaced(message),
        };
        if let Some(start) = self.open.iter().position(|open| *open == name) {
            let chain: Vec<_> = self.open[start..].iter().chain([&name]).map(FileName::to_string).collect();
            return Err(error(format!("`{name}` includes itself")).help(format!("the cycle is {}", chain.join(" -> "))));
        }
        if self.open.len() == MAX_INCLUDE_DEPTH {
            return Err(error(format!("includes nest more than {MAX_INCLUDE_DEPTH} deep")));
        }
        if self.sources.files().iter().any(|file| file.name == name) {
            return Ok(());
        }
        let text = self.loader.read(&name).map_err(|cause| error(format!("cannot read `{name}`: {cause}")))?;
        let file = self.sources.add(name.clone(), &text);
        let text = self.sources.files()[usize::from(file)].text.clone();
        let nodes = match parse::file(file, &text) {
            Ok(nodes) => nodes,
            Err(first) => {
                self.errors.extend(recover::later_errors(file, &text, &first));
                return Err(first);
            }
        };
        self.sources.set_outline(file, outline::of(&nodes, &text));
        self.open.push(name);
        self.items(&nodes, &mut Family::default());
        self.open.pop();
        Ok(())
    }

    fn items(&mut self, nodes: &[Node<'_>], family: &mut Family) {
        for node in nodes {
            let read = self.item(node, family);
            self.errors.extend(read.err());
        }
    }

    fn item(&mut self, node: &Node<'_>, family: &mut Family) -> Checked<()> {
        match node.rule {
            Rule::include => {
                let written = &node.children[0];
                let path = &written.text[1..written.text.len() - 1];
                let includer = &self.sources.file(node.span).name;
                let name =
                    if written.rule == Rule::string { includer.sibling(path) } else { FileName::Library(path.into()) };
                self.file(name, Some(written.span))
            }
            Rule::list => {
                let name = family.name(&node.children[0])?;
                let entries = self.entries(&node.children[1], family)?;
                match self.lists.insert(name.text.clone(), entries) {
                    Some(_) => Err(Diagnostic::new(name.span, format!("the list `{}` is declared twice", name.text))),
                    None => Ok(()),
                }
            }
            Rule::family => self.expand(&node.children, family),
            Rule::conditional => {
                let (condition, first) =
                    (Condition::of(family.term(&node.children[0].children[0])?)?, self.items.len());
                self.items(&node.children[1..], family);
                self.items[first..].iter_mut().for_each(|item| condition.restrict(item));
                Ok(())
            }
            _ => {
                self.items.extend(family.items(node)?);
                Ok(())
            }
        }
    }

    /// `nodes` holds the axes that are still to be bound, and then the family's items.
    fn expand(&mut self, nodes: &[Node<'_>], family: &mut Family) -> Checked<()> {
        let Some((axis, rest)) = nodes.split_first().filter(|(first, _)| first.rule == Rule::axis) else {
            self.items(nodes, family);
            return Ok(());
        };
        let variables = &axis.children[0].children;
        for entry in self.entries(&axis.children[1], family)? {
            self.budget = self
                .budget
                .checked_sub(rest.len().max(1))
                .ok_or_else(|| Diagnostic::new(axis.span, format!("families expand to more than {MAX_ITEMS} items")))?;
            let values = match entry.kind {
                TermKind::Tuple(values) if values.len() == variables.len() => values,
                _ if variables.len() == 1 => vec![entry],
                _ => {
                    return Err(Diagnostic::new(
                        entry.span,
                        format!("expected a tuple of {} entries", variables.len()),
                    ));
                }
            };
            let outer = family.bind(variables.iter().map(|variable| variable.text.to_owned()).zip(values));
            let expanded = self.expand(rest, family);
            family.unbind(outer);
            expanded?;
        }
        Ok(())
    }

    fn entries(&self, node: &Node<'_>, family: &Family) -> Checked<Vec<Term>> {
        if node.rule == Rule::array {
            return family.terms(&node.children);
        }
        let name = family.name(node)?;
        self.lists.get(&name.text).cloned().ok_or_else(|| {
            Diagnostic::new(name.span, format!("unknown list `{}`", name.text))
                .suggest(&name.text, self.lists.keys().map(String::as_str))
        })
    }
}
