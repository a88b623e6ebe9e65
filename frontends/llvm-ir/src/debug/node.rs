//! The syntax of nodes such as `!DIFile(filename: "x.c")`.

use std::hash::{Hash, Hasher};

use smallvec::SmallVec;
use tinsel_ir::Result;

use crate::lexer::Lexer;
use crate::metadata::{self, Metadata};
use crate::{fault, undefined};

/// A node that is named by its number, or written in place.
#[derive(Clone, Copy)]
pub struct Reference(pub metadata::Reference);

impl Reference {
    pub fn parse(lex: &mut Lexer) -> Result<Reference> {
        metadata::reference(lex).map(Reference)
    }

    pub fn number(self) -> Option<usize> {
        if let metadata::Reference::Numbered(number, _) = self.0 { number.try_into().ok() } else { None }
    }

    /// Where it is mentioned.
    pub fn at(self) -> usize {
        let (metadata::Reference::Numbered(_, at) | metadata::Reference::Inline(at)) = self.0;
        at
    }

    fn identity(self) -> Result<usize, usize> {
        self.number().ok_or(self.at())
    }
}

impl PartialEq for Reference {
    fn eq(&self, other: &Reference) -> bool {
        self.identity() == other.identity()
    }
}

impl Eq for Reference {}

impl Hash for Reference {
    fn hash<H: Hasher>(&self, hasher: &mut H) {
        self.identity().hash(hasher);
    }
}

/// The nodes of a file.
#[derive(Clone, Copy)]
pub struct Nodes<'t> {
    pub text: &'t [u8],
    pub metadata: &'t Metadata,
}

pub struct Node<'t> {
    pub kind: &'t [u8],
    /// Each name, with the lexer at its value.
    pub fields: SmallVec<[(&'t [u8], Lexer<'t>); 14]>,
}

impl<'t> Nodes<'t> {
    /// One more than the largest number.
    pub fn count(self) -> usize {
        self.metadata.debug_nodes.len()
    }

    /// A lexer after the `!` that starts a node.
    #[inline]
    pub fn open(self, reference: Reference) -> Result<Lexer<'t>> {
        let start = match reference.0 {
            metadata::Reference::Inline(at) => at,
            metadata::Reference::Numbered(number, at) => {
                let start = self.metadata.debug_nodes.get(number as usize).filter(|&&start| start != 0);
                *start
                    .ok_or_else(|| undefined(at, format!("metadata `!{number}` is not defined as debug information")))?
                    as usize
            }
        };
        Ok(Lexer::new(self.text, start + 1))
    }

    pub fn kind(self, reference: Reference) -> Result<&'t [u8]> {
        Ok(self.open(reference)?.peek_word())
    }

    pub fn get(self, reference: Reference) -> Result<Node<'t>> {
        let mut lex = self.open(reference)?;
        let mut node = Node { kind: lex.word(), fields: SmallVec::new() };
        lex.expect(b'(')?;
        while lex.has_item(b')', node.fields.is_empty())? {
            let name = lex.word();
            lex.expect(b':')?;
            node.fields.push((name, lex));
            lex.skip_to(b',')?;
        }
        Ok(node)
    }

    /// The nodes that the bodies of functions may name, in order.
    pub fn in_functions(self) -> impl Iterator<Item = Reference> {
        let all = (0..).zip(&self.metadata.debug_nodes).map(|(number, &start)| (number, start as usize));
        let is_named = move |&(_, start): &(u64, usize)| {
            start != 0
                && ["!DILocalV", "!DILex", "!DISubp"].iter().any(|kind| self.text[start..].starts_with(kind.as_bytes()))
        };
        all.filter(is_named).map(|(number, start)| Reference(metadata::Reference::Numbered(number, start)))
    }

    /// The members of the tuple in a field, of which some may be `null`.
    pub fn list(self, node: &Node, name: &str) -> Result<Vec<Option<Reference>>> {
        let Some(Reference(tuple)) = node.node(name)? else { return Ok(Vec::new()) };
        let (mut lex, mut members) = (Lexer::new(self.text, self.metadata.start(tuple)? + 1), Vec::new());
        lex.expect(b'{')?;
        while lex.has_item(b'}', members.is_empty())? {
            members.push(if lex.eat_word("null") { None } else { Some(Reference::parse(&mut lex)?) });
        }
        Ok(members)
    }
}

/// A whole number, which may follow its type.
pub fn integer(mut lex: Lexer) -> Option<i128> {
    if let [b'i', b'0'..=b'9', ..] = lex.peek_word() {
        lex.word();
    }
    match lex.digits(0) {
        Some((number, _)) => Some(number.into()),
        None => match str::from_utf8(lex.peek_word()).ok()? {
            word @ ("true" | "false") => Some((word == "true").into()),
            word => word.parse().ok().or_else(|| word.parse::<u128>().ok().map(|number| number as i128)),
        },
    }
}

impl<'t> Node<'t> {
    pub fn field(&self, name: &str) -> Option<Lexer<'t>> {
        self.fields.iter().find(|field| field.0 == name.as_bytes()).map(|field| field.1)
    }

    pub fn word(&self, name: &str) -> Option<&'t [u8]> {
        Some(self.field(name)?.peek_word())
    }

    /// As it is written.
    pub fn text(&self, name: &str) -> Option<&'t [u8]> {
        self.field(name)?.string().ok()
    }

    pub fn integer(&self, name: &str) -> Option<i128> {
        integer(self.field(name)?)
    }

    pub fn node(&self, name: &str) -> Result<Option<Reference>> {
        match self.field(name) {
            Some(mut lex) if lex.peek() == b'!' => Reference::parse(&mut lex).map(Some),
            Some(lex) if lex.peek() == b'"' => Err(fault(lex.at(), format!("`{name}` must name a node"))),
            _ => Ok(None),
        }
    }

    /// The words between the bars of a field.
    pub fn flags(&self, name: &str) -> impl Iterator<Item = &'t [u8]> + use<'t> {
        let mut rest = self.field(name);
        std::iter::from_fn(move || {
            let mut lex = rest?;
            let word = lex.word();
            rest = lex.eat(b'|').then_some(lex);
            Some(word)
        })
    }
}
