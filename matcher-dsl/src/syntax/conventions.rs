//! Builds `role`, `addressing`, `abi` and `routine`.

use super::ast::Term;
use super::ast::conventions::{ArgumentFile, Convention, Setting};
use super::parse::{Node, Rule};
use super::term::Family;
use crate::diagnostic::Checked;

impl Family {
    pub(super) fn convention(&self, node: &Node<'_>) -> Checked<Convention> {
        let first = &node.children[0];
        Ok(match node.rule {
            Rule::role => Convention::Role {
                name: self.name(first)?,
                members: self.own_terms(node)?,
                needs: self.names(node.all(Rule::role_needs).flat_map(|needs| &needs.children))?,
                unless: self.names(node.all(Rule::role_unless).flat_map(|unless| &unless.children))?,
            },
            Rule::addressing => Convention::Addressing {
                types: self.type_union(first)?,
                settings: self.settings(node)?,
                needs: Vec::new(),
                unless: Vec::new(),
            },
            Rule::routine => {
                let mut types = self.names(node.all(Rule::name))?;
                let symbol = self.string(node.find(Rule::string).expect("the grammar requires the symbol"));
                Convention::Routine { symbol, is_runtime: first.rule == Rule::runtime, opcode: types.remove(0), types }
            }
            _ => {
                let file = |file: &Node<'_>| {
                    let (types, registers) = (self.type_union(&file.children[0])?, self.own_terms(file)?);
                    Ok(ArgumentFile { types, registers, settings: self.settings(file)? })
                };
                let files = node.all(Rule::abi_file).map(file).collect::<Checked<_>>()?;
                Convention::Abi { name: self.name(first)?, settings: self.settings(node)?, files }
            }
        })
    }

    fn own_terms(&self, node: &Node<'_>) -> Checked<Vec<Term>> {
        node.all(Rule::term).map(|term| self.term(term)).collect()
    }

    fn settings(&self, node: &Node<'_>) -> Checked<Vec<Setting>> {
        let setting =
            |each: &Node<'_>| Ok(Setting { key: self.name(&each.children[0])?, values: self.own_terms(each)? });
        node.all(Rule::convention_setting).map(setting).collect()
    }
}
