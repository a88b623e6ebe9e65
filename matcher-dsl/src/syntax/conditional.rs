//! `if has(feature) { ... }`, which keeps the items in it to some CPUs.

use super::ast::conventions::Convention;
use super::ast::{Item, Name, Term, TermKind};
use crate::Diagnostic;
use crate::diagnostic::Checked;

pub(super) struct Condition {
    written: Term,
    feature: Name,
    is_negated: bool,
}

impl Condition {
    pub fn of(written: Term) -> Checked<Condition> {
        let (test, is_negated) = match &written.kind {
            TermKind::Unary('!', test) => (&**test, true),
            _ => (&written, false),
        };
        let asked = test.call().filter(|call| call.name.text == "has" && call.args.len() == 1);
        let Some(feature) = asked.and_then(|call| call.args[0].name()).cloned() else {
            return Err(Diagnostic::new(written.span, "expected `has(feature)` or `!has(feature)`"));
        };
        Ok(Condition { written, feature, is_negated })
    }

    pub fn restrict(&self, item: &mut Item) {
        match item {
            // An instruction can only need what is there.
            Item::Inst(inst) | Item::Form(inst) if !inst.generic && !self.is_negated => {
                let word = Name { text: "needs".to_owned(), span: self.feature.span };
                inst.name_clauses.push((word, vec![self.feature.clone()]));
            }
            Item::Rule(rule) => self.add_to(&mut rule.guard),
            Item::Legalize(block) => block.clauses.iter_mut().for_each(|clause| self.add_to(&mut clause.guard)),
            Item::Convention(Convention::Role { needs, unless, .. } | Convention::Addressing { needs, unless, .. }) => {
                if self.is_negated { unless } else { needs }.push(self.feature.clone())
            }
            _ => {}
        }
    }

    fn add_to(&self, guard: &mut Option<Term>) {
        let both = |own: Term| Term {
            span: own.span,
            kind: TermKind::Binary("&&".to_owned(), Box::new(self.written.clone()), Box::new(own)),
        };
        *guard = Some(guard.take().map_or_else(|| self.written.clone(), both));
    }
}
