//! `legalize` blocks: for each opcode, clauses of which the first that matches says what to do.

use std::cmp::Ordering;

use tinsel_tables::{Action, Stage, TypeSet};

use super::pattern::{Matched, restrict};
use super::{Scope, plural};
use crate::diagnostic::Checked;
use crate::syntax::ast::{Clause, Legalize, Name};
use crate::{Diagnostic, leak_str};

const SIMPLE_ACTIONS: [(&str, Action); 7] = [
    ("legal", Action::Legal),
    ("defer", Action::Defer),
    ("narrow", Action::Narrow),
    ("lower", Action::Lower),
    ("soften", Action::Soften),
    ("scalarize", Action::Scalarize),
    ("custom", Action::Custom),
];

impl Scope<'_> {
    pub(super) fn add_legalize(&mut self, layer: usize, block: &Legalize) -> Checked<()> {
        for clause in &block.clauses {
            for opcode in &block.opcodes {
                let (matched, action) = self.clause(opcode, clause)?;
                let mut form = self.new_form(layer, Stage::Legalize, &clause.action, clause.span, &matched);
                (form.rule.action, form.block) = (Some(action), Some(block.clauses[0].span));
                self.forms.push(form);
            }
            self.members += 1;
        }
        Ok(())
    }

    fn clause(&mut self, opcode: &Name, clause: &Clause) -> Checked<(Matched, Action)> {
        let (mut matched, info) = self.match_root(opcode)?;
        matched.env = self.operand_env(info.operands, info.operands.len());
        let mut chosen = None;
        for (variable, union) in clause.types.iter().enumerate() {
            let Some(place) = matched.groups.get(variable).map(|group| group.places[0]) else {
                let message = format!("`{}` has {}", info.name, plural(info.type_variables.len(), "type variable"));
                return Err(Diagnostic::new(union.span, message));
            };
            let types = self.type_union(union)?;
            restrict(&mut matched, place, types, union.span)?;
            chosen = if types == TypeSet::ANY { chosen } else { Some((place.operand, union)) };
        }
        clause.mems.iter().try_for_each(|mem| self.match_mem(matched.nodes[0], mem, &mut matched))?;
        clause.guard.iter().try_for_each(|guard| self.match_guard(guard, &mut matched))?;

        let word = clause.action.text.as_str();
        let simple = SIMPLE_ACTIONS.iter().find(|action| action.0 == word);
        let action = match (word, &clause.symbol, simple, chosen) {
            (_, None, Some(&(_, action)), _) if clause.to.is_none() => action,
            ("libcall" | "runtime", Some(name), ..) => {
                Action::Libcall { name: leak_str(name), runtime: word == "runtime" }
            }
            ("widen", None, _, Some((operand, union))) => {
                let below = union.atoms.iter().find(|atom| atom.0 == Some(Ordering::Less)).map(|atom| &atom.1);
                let at_least =
                    clause.to.as_ref().or(below).map_or(Ok(8), |ty| self.exact_type(ty).map(|ty| ty.bits()))?;
                Action::Widen { operand, at_least: at_least as u16 }
            }
            _ => {
                let names = SIMPLE_ACTIONS.map(|action| action.0);
                return Err(Diagnostic::new(clause.action.span, format!("`{word}` is no action in this form")).help(
                    format!(
                        "the actions are {}, `widen TYPES [to TYPE]`, `libcall \"name\"` and `runtime \"name\"`",
                        names.map(|name| format!("`{name}`")).join(", ")
                    ),
                ));
            }
        };
        Ok((matched, action))
    }
}
