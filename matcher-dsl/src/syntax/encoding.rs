//! Builds `asm` and `bits` clauses, and compound operands.

use super::ast::{BitField, Component, Compound, Name, Piece, Statement, Template, Term, TermKind};
use super::parse::{Node, Rule};
use super::term::{Family, MAX_CHAIN};
use crate::Diagnostic;
use crate::diagnostic::Checked;

impl Family {
    /// The `asm` clauses of a declaration.
    pub fn templates(&self, node: &Node<'_>) -> Checked<Vec<Template>> {
        let mut templates: Vec<Template> = Vec::new();
        for asm in node.all(Rule::asm) {
            if templates.last().is_some_and(|before| before.guard.is_none()) {
                return Err(Diagnostic::new(asm.span, "this clause is given twice"));
            } else if templates.len() == MAX_CHAIN {
                return Err(Diagnostic::new(asm.span, format!("at most {MAX_CHAIN} `asm` clauses can be given")));
            }
            let lines: Vec<_> = asm.all(Rule::string).map(|line| self.string(line)).collect();
            let guard = asm.find(Rule::guard).map(|guard| self.term(&guard.children[0])).transpose()?;
            templates.push(Template { text: Name { text: lines.join("\n"), span: asm.span }, guard });
        }
        match templates.last().and_then(|last| last.guard.as_ref()) {
            Some(guard) => Err(Diagnostic::new(guard.span, "nothing is printed where this does not hold")
                .help("end with an `asm` that has no `if`")),
            None => Ok(templates),
        }
    }

    pub fn pieces(&self, nodes: &[Node<'_>]) -> Checked<Vec<Piece>> {
        let piece = |node: &Node<'_>| match (node.rule, &node.children[..]) {
            (Rule::branches, parts) if parts.len() <= MAX_CHAIN => Ok(self.branches(parts)?.remove(0)),
            (Rule::branches, _) => Err(Diagnostic::new(node.span, format!("this has more than {MAX_CHAIN} parts"))),
            (Rule::spliced, [name, args]) => Ok(Piece::Spliced(self.name(name)?, self.terms(&args.children)?)),
            _ => self.bit_field(node).map(Piece::Field),
        };
        nodes.iter().map(piece).collect()
    }

    /// `nodes` holds each condition with its pieces, and then those of any `else`.
    fn branches(&self, nodes: &[Node<'_>]) -> Checked<Vec<Piece>> {
        match nodes {
            [condition, then, rest @ ..] => {
                Ok(vec![Piece::If(self.term(condition)?, self.pieces(&then.children)?, self.branches(rest)?)])
            }
            [otherwise] => self.pieces(&otherwise.children),
            [] => Ok(Vec::new()),
        }
    }

    fn bit_field(&self, node: &Node<'_>) -> Checked<BitField> {
        let (value, extent) = match &node.children[..] {
            [value, extent] => (self.primary(value)?, extent),
            [whole, member, extent] => {
                let kind = TermKind::Member(self.name(whole)?, self.name(&member.children[0])?);
                (Term { kind, span: whole.span.to(member.span) }, extent)
            }
            _ => {
                let value = self.primary(node)?;
                let width = if let TermKind::Number { width, .. } = value.kind { width.into() } else { 0 };
                return Ok(BitField { value, low: 0, width, whole: true });
            }
        };
        if extent.rule != Rule::slice {
            return Ok(BitField { value, low: 0, width: self.count::<u8>(extent)?.into(), whole: true });
        }
        let (high, low) = self.slice(extent)?;
        Ok(BitField { value, low, width: high - low + 1, whole: false })
    }

    pub fn compound(&self, node: &Node<'_>) -> Checked<Compound> {
        let component = |each: &Node<'_>| {
            let (name, kind) = (self.name(&each.children[0])?, self.name(&each.children[1])?);
            Ok(Component { name, kind, is_optional: each.find(Rule::optional).is_some() })
        };
        if let Some(second) = node.all(Rule::does).nth(1) {
            return Err(Diagnostic::new(second.span, "this clause is given twice"));
        }
        let value = |does: &Node<'_>| match self.statement(&does.children[0])? {
            Statement::Term(value) => Ok(value),
            _ => Err(Diagnostic::new(does.span, "the `does` of an operand is an expression: its value")),
        };
        Ok(Compound {
            name: self.name(&node.children[0])?,
            components: node.all(Rule::component).map(component).collect::<Checked<_>>()?,
            asm: self.templates(node)?,
            does: node.find(Rule::does).map(value).transpose()?,
        })
    }
}
