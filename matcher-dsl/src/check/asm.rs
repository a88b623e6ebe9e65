//! The `asm` of a machine instruction or of a compound operand.

use tinsel_tables::{AsmPiece, Flags, ImmForm, ImmKindId, Leaf, OperandInfo, Place};

use super::Scope;
use super::compound::Group;
use super::expr::Env;
use crate::diagnostic::Checked;
use crate::syntax::ast::{Call, Name, Template, Term, TermKind};
use crate::{Diagnostic, Span, leak, leak_str};

/// What a template can name.
struct Reach<'r> {
    operands: &'r [OperandInfo],
    /// Names, each with an index into `operands`.
    names: Vec<(String, usize)>,
    groups: &'r [Group<'r>],
    env: Env,
}

impl Scope<'_> {
    pub(super) fn asm(
        &mut self,
        templates: &[Template],
        operands: &[OperandInfo],
        groups: &[Group],
    ) -> Checked<&'static [AsmPiece]> {
        let mut names: Vec<_> = operands.iter().map(|operand| operand.name.to_owned()).zip(0..).collect();
        for group in groups {
            let dotted = group.compound.components.iter().map(|each| format!("{}.{}", group.name, each.name.text));
            names.extend(dotted.zip(group.places()));
        }
        let env = self.numbers_env(operands, groups);
        self.first_that_holds(templates, &mut Reach { operands, names, groups, env })
    }

    fn first_that_holds(&mut self, templates: &[Template], reach: &mut Reach) -> Checked<&'static [AsmPiece]> {
        let Some((Template { text, guard }, rest)) = templates.split_first() else { return Ok(&[]) };
        let then = self.template(text, reach)?;
        let Some(guard) = guard else { return Ok(then) };
        Ok(leak([AsmPiece::If(self.expr(guard, &mut reach.env)?, then, self.first_that_holds(rest, reach)?)]))
    }

    /// `{{` and `}}` print a brace.
    fn template(&mut self, template: &Name, reach: &Reach) -> Checked<&'static [AsmPiece]> {
        let (mut pieces, mut text, mut rest) = (Vec::new(), String::new(), template.text.as_str());
        while let Some(at) = rest.find(['{', '}']) {
            let (brace, after) = rest[at..].split_at(1);
            text += &rest[..at];
            if let Some(after) = after.strip_prefix(brace) {
                text += brace;
                rest = after;
                continue;
            }
            let Some((name, after)) = after.split_once('}').filter(|_| brace == "{") else {
                return Err(
                    Diagnostic::new(template.span, "a brace is not matched").help("write `{{` or `}}` to print one")
                );
            };
            pieces.push(AsmPiece::Text(leak_str(&std::mem::take(&mut text))));
            match reach.groups.iter().find(|group| group.name == name) {
                Some(group) => pieces.extend(self.compound_asm(group, template.span, reach)?),
                None if name.ends_with(')') && !name.contains(" if ") => {
                    pieces.extend(self.mapped_member(name, template.span, reach)?)
                }
                None => pieces.push(self.asm_piece(name, template.span, reach)?),
            }
            rest = after;
        }
        pieces.push(AsmPiece::Text(leak_str(&(text + rest))));
        Ok(leak(pieces.into_iter().filter(|piece| !matches!(piece, AsmPiece::Text("")))))
    }

    fn compound_asm(&mut self, group: &Group, span: Span, outer: &Reach) -> Checked<&'static [AsmPiece]> {
        let compound = group.compound;
        if compound.asm.is_empty() {
            return Err(Diagnostic::new(span, format!("`{}` has no `asm`", compound.name.text)));
        }
        let names = compound.components.iter().map(|each| each.name.text.clone()).zip(group.places()).collect();
        let env = outer.env.with_only(group.components(&outer.env));
        self.first_that_holds(&compound.asm, &mut Reach { operands: outer.operands, names, groups: &[], env })
    }

    /// `{function(name)}` prints the member of an enum that a function gives for an operand, which is one too.
    fn mapped_member(&mut self, written: &str, span: Span, reach: &Reach) -> Checked<Vec<AsmPiece>> {
        let name = |text: &str| Name { text: text.to_owned(), span };
        let (function, operand) = written.trim_end_matches(')').split_once('(').unwrap_or_default();
        let (args, binders, mems) = (vec![Term::named(&name(operand))], Vec::new(), Vec::new());
        let call = Call { binders, flags: Flags::NONE, name: name(function), annotation: None, args, mems };
        let value = self.typed(&Term { kind: TermKind::Call(Box::new(call)), span }, &mut reach.env.clone(), None)?;
        let Some(ImmForm::Enum(members)) = value.member_of.map(|kind| self.kinds[kind.0.into()].form) else {
            return Err(Diagnostic::new(span, format!("`{written}` is no member of an `enum`")));
        };
        Ok((0..).zip(members).map(|(index, member)| AsmPiece::When(self.equals(value.id, index), member)).collect())
    }

    /// `{name}` prints an operand, `{#name}` its number, `{table}` the start of a jump table, `{?}` a guard's
    /// condition, and `{text if kind(name)}` the text if the operand fits the kind.
    fn asm_piece(&mut self, written: &str, span: Span, reach: &Reach) -> Checked<AsmPiece> {
        let index_of = |name: &str| {
            reach.names.iter().find(|known| known.0 == name).map(|known| known.1).ok_or_else(|| {
                Diagnostic::new(span, format!("`{name}` is not an operand"))
                    .suggest(name, reach.names.iter().map(|known| known.0.as_str()))
            })
        };
        if let Some(otherwise) = written.strip_suffix('?') {
            return Ok(AsmPiece::Condition(leak_str(otherwise)));
        }
        if let Some((text, test)) = written.split_once(" if ") {
            let (kind, name) = (test.strip_suffix(')').and_then(|test| test.split_once('(')))
                .ok_or_else(|| Diagnostic::new(span, "expected `{text if kind(operand)}`"))?;
            let kind = ImmKindId(self.kinds.find(&Name { text: kind.to_owned(), span })?.0 as u8);
            let value = self.leaf(Leaf::Operand(Place::root(index_of(name)? as u8)));
            return Ok(AsmPiece::When(self.fits(kind, value), leak_str(text)));
        }
        Ok(match written.strip_prefix('#').map(index_of).transpose()? {
            Some(index) => AsmPiece::Number(self.as_number(index, reach.operands[index].kind)),
            None if written == "table" && index_of(written).is_err() => AsmPiece::TableStart,
            None => AsmPiece::Operand(index_of(written)? as u8),
        })
    }
}

/// The most that the pieces may print.
pub fn line_breaks(pieces: &[AsmPiece]) -> usize {
    let breaks = |piece: &AsmPiece| match *piece {
        AsmPiece::Text(text) => text.matches('\n').count(),
        AsmPiece::If(_, then, otherwise) => line_breaks(then).max(line_breaks(otherwise)),
        _ => 0,
    };
    pieces.iter().map(breaks).sum()
}
