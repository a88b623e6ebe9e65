//! Takes from a compiled target what its [outline](crate::outline) leaves out.
//!
//! Whatever an instruction, an intrinsic or a rule adds to the [`Scope`] must be restored here. The test `layers` compares
//! the outcome with a whole compilation.

use tinsel_tables::bytecode::{Check, Op, Reader};
use tinsel_tables::{Rule, RuleSet, Stage};

use super::{Form, Scope};
use crate::diagnostic::Checked;
use crate::outline::Base;
use crate::{Diagnostic, RuleDetails, Span};

/// The layer of a shipped target, which comes after the prelude's.
const SHIPPED: usize = 1;

fn start_of(file: u16) -> Span {
    Span { file, start: 0, end: 0 }
}

impl Scope<'_> {
    /// Comes first, so that the outline's expressions get the ids that the tables know them by.
    pub(super) fn adopt_expressions(&mut self, rules: &RuleSet) {
        self.exprs.extend(rules.exprs);
        self.guard_texts.extend(rules.guard_texts.iter().copied());
    }

    /// Stands in for the round that declares instructions, and for the rules.
    pub(super) fn adopt(&mut self, Base { rules, inst_files, paths }: Base) -> Checked<()> {
        self.groups.resize_with(rules.insts.len(), Vec::new);
        let insts = rules.insts.iter().zip(inst_files);
        self.insts.entries.extend(insts.map(|(&info, &file)| (info.name.to_owned(), (start_of(file), info))));
        self.guards.extend(rules.guards);
        self.platform.syntax = rules.unpack_syntax().into();
        self.intrinsics.extend(rules.intrinsics);
        self.paths.extend(paths.iter().map(|&(root, places)| (root, places.iter().copied().collect())));
        let named = rules.rules.iter().filter(|rule| rule.stage != Stage::Legalize);
        self.rule_names.extend(named.map(|rule| (rule.name, start_of(rule.file))));
        self.forms.extend(rules.rules.iter().map(|&rule| settled_form(rules, rule)));
        // Such a target is compiled whole.
        match self.compounds.entries.is_empty() {
            true => Ok(()),
            false => Err(Diagnostic::unplaced("tables do not say which operands make up a compound")),
        }
    }
}

fn settled_form(rules: &RuleSet, rule: Rule) -> Form {
    let mut reader = Reader::new(rules.naive_tables[rule.stage as usize], rule.checks as usize);
    let checks: Vec<_> =
        std::iter::from_fn(|| if let Op::Check(check) = reader.read() { Some(check) } else { None }).collect();
    let Check::Opcode(_, root) = checks[0] else { unreachable!("the root's opcode is checked first") };
    let span = start_of(rule.file);
    Form {
        rule,
        details: RuleDetails { span, member: usize::MAX, variables: Vec::new(), unproved: None, proved_up_to: None },
        size: checks.iter().filter(|check| matches!(check, Check::Opcode(..))).count(),
        checks,
        digest: Default::default(),
        root,
        layer: SHIPPED,
        is_settled: true,
        cost: 0,
        name_span: span,
        over: Vec::new(),
        block: None,
    }
}
