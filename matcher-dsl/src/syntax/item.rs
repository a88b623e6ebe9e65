//! Builds declarations and rules.

use std::cmp::Ordering;

use tinsel_tables::Stage;

use super::ast::{self, Item, Name, Run, Statement, Term, TypeUnion};
use super::parse::{Node, Rule};
use super::term::Family;
use crate::Diagnostic;
use crate::diagnostic::Checked;

impl Family {
    /// The items that one node declares.
    pub fn items(&self, node: &Node<'_>) -> Checked<Vec<Item>> {
        let children = &node.children;
        let name = || self.name(node.find(Rule::name).unwrap_or(node));
        let item = match node.rule {
            Rule::features => Item::Features(self.list(node, Rule::names)?, self.terms(&children[1..])?.pop()),
            Rule::entry => Item::Platform(self.entry(node)?),
            Rule::registers => {
                let mut runs = self.runs(node)?.into_iter();
                let fixed = node.find(Rule::fixed).is_some();
                Item::Registers(ast::Registers {
                    fixed,
                    is_zero: node.find(Rule::fixed).is_some_and(|word| word.text == "zero"),
                    names: runs.next().expect("the grammar requires the names"),
                    bits: self.count(&children[usize::from(fixed) + 1])?,
                    number: node.find(Rule::numbered).map(|number| self.count(&number.children[0])).transpose()?,
                    over: runs.next(),
                    within: node.find(Rule::within).map(|within| self.within(within)).transpose()?,
                })
            }
            Rule::class => Item::Class {
                name: name()?,
                ty: self.names(node.all(Rule::name))?.remove(1),
                members: self.runs(node)?,
                is_zeroing: node.find(Rule::zeroing).is_some(),
            },
            Rule::bank => {
                let line = |line: &Node<'_>| {
                    let (types, class) = (self.type_union(&line.children[0])?, self.name(&line.children[1])?);
                    Ok(Item::Bank { name: name()?, types, class, needs: self.list(line, Rule::names)? })
                };
                return node.all(Rule::bank_line).map(line).collect();
            }
            Rule::disjoint => Item::Disjoint(children.iter().map(|space| self.count(space)).collect::<Checked<_>>()?),
            Rule::encoding => Item::Encoding(self.count(&children[0])?, node.span),
            Rule::types => Item::Types(name()?, self.type_union(&children[1])?),
            Rule::kind => Item::Kind(self.kind(node)?),
            Rule::enumeration => {
                let member = |member: &Node<'_>| {
                    let code = member.find(Rule::term).map(|code| self.term(code)).transpose()?;
                    Ok((self.name(&member.children[0])?, code))
                };
                Item::Enum { name: name()?, members: node.all(Rule::enumerator).map(member).collect::<Checked<_>>()? }
            }
            Rule::function => Item::Function(ast::Function {
                name: name()?,
                parameters: self.list(node, Rule::parameters)?,
                returns: self.names(node.all(Rule::name).skip(1))?.pop(),
                body: self.nth_term(node, 0)?,
            }),
            Rule::inst => Item::Inst(self.inst(node, name()?)?),
            Rule::form => Item::Form(self.inst(node, keyword(node))?),
            Rule::compound => Item::Compound(self.compound(node)?),
            Rule::fragment => Item::Fragment(ast::Fragment {
                name: name()?,
                parameters: self.list(node, Rule::parameters)?,
                pieces: self.pieces(&children[2..])?,
            }),
            Rule::pattern => Item::Pattern(ast::Pattern {
                name: name()?,
                parameters: self.list(node, Rule::parameters)?,
                alternatives: node.all(Rule::alternative).map(|each| self.alternative(each)).collect::<Checked<_>>()?,
            }),
            Rule::rewrite => Item::Rule(Box::new(ast::Rule {
                stage: Stage::ALL
                    .into_iter()
                    .find(|stage| stage.keyword() == children[0].text)
                    .unwrap_or(Stage::Select),
                name: name()?,
                over: node.find(Rule::over).map_or(Ok(Vec::new()), |over| self.list(over, Rule::names))?,
                unproved: node
                    .find(Rule::unproved)
                    .and_then(|mark| mark.find(Rule::string))
                    .map(|why| self.string(why)),
                proved_up_to: (node.find(Rule::unproved).and_then(|mark| mark.find(Rule::name)))
                    .map(|ty| self.name(ty))
                    .transpose()?,
                pattern: self.nth_term(node, 0)?,
                earlier: self.optional(node, Rule::earlier)?,
                guard: self.optional(node, Rule::guard)?,
                result: self.nth_term(node, 1)?,
                span: node.span,
            })),
            Rule::variant => {
                let mut names = self.names(node.all(Rule::name))?;
                Item::Variant { kind: names.remove(0), base: names.remove(0), variant: names.remove(0) }
            }
            Rule::role | Rule::addressing | Rule::abi | Rule::routine => Item::Convention(self.convention(node)?),
            Rule::legalize => Item::Legalize(ast::Legalize {
                opcodes: self.list(node, Rule::names)?,
                clauses: node.all(Rule::legalize_clause).map(|clause| self.clause(clause)).collect::<Checked<_>>()?,
            }),
            Rule::intrinsic => Item::Intrinsic(Box::new(ast::Intrinsic {
                name: name()?,
                parameters: self.terms(&children[1].children)?,
                result: node.find(Rule::variable).map(|result| self.primary(result)).transpose()?,
                guard: self.optional(node, Rule::guard)?,
                body: self.nth_term(node, 0)?,
            })),
            _ => Item::Shorten(ast::Shorten {
                long: self.nth_term(node, 0)?,
                guard: self.optional(node, Rule::guard)?,
                short: self.nth_term(node, 1)?,
                span: node.span,
            }),
        };
        Ok(vec![item])
    }

    /// The names in a part of a node, which may be absent.
    fn list(&self, node: &Node<'_>, part: Rule) -> Checked<Vec<Name>> {
        self.names(node.all(part).flat_map(|names| &names.children))
    }

    /// The term in a part of a node, which may be absent.
    fn optional(&self, node: &Node<'_>, part: Rule) -> Checked<Option<Term>> {
        node.find(part).map(|part| self.term(&part.children[0])).transpose()
    }

    fn nth_term(&self, node: &Node<'_>, index: usize) -> Checked<Term> {
        self.term(node.all(Rule::term).nth(index).expect("the grammar requires the term"))
    }

    fn runs(&self, node: &Node<'_>) -> Checked<Vec<Run>> {
        let run = |run: &Node<'_>| {
            Ok(Run { first: self.name(&run.children[0])?, last: self.names(&run.children[1..])?.pop() })
        };
        node.all(Rule::run).map(run).collect()
    }

    fn within(&self, node: &Node<'_>) -> Checked<(Run, u16)> {
        Ok((self.runs(node)?.remove(0), node.children.get(1).map_or(Ok(0), |low| self.count(low))?))
    }

    pub(super) fn type_union(&self, node: &Node<'_>) -> Checked<TypeUnion> {
        let atom = |atom: &Node<'_>| {
            let side = |bound: &Node<'_>| if bound.text == "below" { Ordering::Less } else { Ordering::Greater };
            Ok((atom.find(Rule::bound).map(side), self.names(atom.all(Rule::name))?.remove(0)))
        };
        Ok(TypeUnion { atoms: node.children.iter().map(atom).collect::<Checked<_>>()?, span: node.span })
    }

    fn kind(&self, node: &Node<'_>) -> Checked<ast::Kind> {
        let width = node.children[2..].iter().find(|child| matches!(child.rule, Rule::number | Rule::name));
        let clause = |clause: &Node<'_>| Ok((keyword(clause), self.terms(&clause.children[1..])?.pop()));
        Ok(ast::Kind {
            form: node.children[0].text.to_owned(),
            name: self.name(&node.children[1])?,
            parameter: self.list(node, Rule::parameters)?.pop(),
            width: width.map(|width| self.count(width)).transpose()?,
            clauses: node.all(Rule::kind_clause).map(clause).collect::<Checked<_>>()?,
        })
    }

    fn inst(&self, node: &Node<'_>, name: Name) -> Checked<ast::Inst> {
        let single = |rule| match node.all(rule).nth(1) {
            Some(second) => Err(Diagnostic::new(second.span, "this clause is given twice")),
            None => Ok(node.find(rule)),
        };
        let type_variable = |each: &Node<'_>| Ok((self.name(&each.children[0])?, self.type_union(&each.children[1])?));
        let operand = |each: &Node<'_>| {
            let mut names = self.names(each.all(Rule::name))?;
            let (out, early) = (each.find(Rule::out).is_some(), each.find(Rule::early).is_some());
            Ok(ast::Operand { out, early, name: names.remove(0), kind: names.remove(0) })
        };
        let bits = |bits: &Node<'_>| Ok((self.pieces(&bits.children)?, bits.span));
        let name_clause = |clause: &Node<'_>| Ok((keyword(clause), self.list(clause, Rule::names)?));
        let term_clause = |clause: &Node<'_>| Ok((keyword(clause), self.nth_term(clause, 0)?));
        let lanes = |lanes: &Node<'_>| Ok((self.count(&lanes.children[0])?, self.name(&lanes.children[1])?));
        Ok(ast::Inst {
            generic: node.children[0].text == "op",
            name,
            type_variables: node.all(Rule::type_variable).map(type_variable).collect::<Checked<_>>()?,
            operands: node.all(Rule::operand).map(operand).collect::<Checked<_>>()?,
            asm: self.templates(node)?,
            bits: single(Rule::bits)?.map(bits).transpose()?,
            does: single(Rule::does)?.map(|does| self.statement(&does.children[0])).transpose()?,
            guards: self.terms(single(Rule::guards)?.map_or(&[], |guards| &guards.children))?,
            lanes: single(Rule::lanes)?.map(lanes).transpose()?,
            name_clauses: node.all(Rule::names_clause).map(name_clause).collect::<Checked<_>>()?,
            term_clauses: (node.all(Rule::term_clause).chain(node.all(Rule::memory_clause)))
                .map(term_clause)
                .collect::<Checked<_>>()?,
        })
    }

    fn alternative(&self, node: &Node<'_>) -> Checked<ast::Alternative> {
        let mut with = Vec::new();
        for assignment in node.all(Rule::assignment) {
            if let Statement::Assign(name, value) = self.statement(assignment)? {
                with.push((name, value));
            }
        }
        Ok(ast::Alternative { pattern: self.nth_term(node, 0)?, guard: self.optional(node, Rule::guard)?, with })
    }

    fn clause(&self, node: &Node<'_>) -> Checked<ast::Clause> {
        Ok(ast::Clause {
            action: self.name(&node.children[0])?,
            symbol: node.find(Rule::string).map(|symbol| self.string(symbol)),
            types: node.all(Rule::type_set).map(|types| self.type_union(types)).collect::<Checked<_>>()?,
            to: self.list(node, Rule::widen_to)?.pop(),
            mems: self.mems(node)?,
            guard: self.optional(node, Rule::guard)?,
            span: node.span,
        })
    }
}

/// The word that starts a clause.
fn keyword(clause: &Node<'_>) -> Name {
    Name { text: clause.children[0].text.to_owned(), span: clause.children[0].span }
}
