//! Which rules have fired.

use std::collections::BTreeMap;
use std::fmt;

use tinsel_ir::tables::{RuleId, RuleSet, Stage};

/// The written rules of a rule set, and whether each has fired. The members of a family count as one, and `legalize`
/// clauses, which only choose among rules, not at all. It displays as a list of those that have not.
#[derive(Clone, Debug)]
pub struct Coverage {
    /// By file and line: the stage, the name, and whether it has fired.
    rules: BTreeMap<(&'static str, u32), (Stage, &'static str, bool)>,
}

impl Coverage {
    /// The rules in the files whose paths pass `counts`, with none fired.
    pub fn new(rules: &RuleSet, counts: impl Fn(&str) -> bool) -> Coverage {
        Coverage { rules: BTreeMap::new() }.with(rules, counts)
    }

    /// Adds the rules of another rule set. Those in files that both have count once.
    #[must_use]
    pub fn with(mut self, rules: &RuleSet, counts: impl Fn(&str) -> bool) -> Coverage {
        for rule in rules.rules.iter().filter(|rule| rule.stage != Stage::Legalize) {
            let file = rules.files[usize::from(rule.file)];
            if counts(file) {
                self.rules.entry((file, rule.line)).or_insert((rule.stage, rule.name, false));
            }
        }
        self
    }

    /// Notes that a rule has fired. `rules` may be another rule set that has the same files.
    pub fn record(&mut self, rules: &RuleSet, rule: RuleId) {
        let rule = rules.rule(rule);
        self.rules.entry((rules.files[usize::from(rule.file)], rule.line)).and_modify(|entry| entry.2 = true);
    }

    /// Each rule that has not fired, as `file:line: stage name`.
    pub fn unfired(&self) -> impl Iterator<Item = String> {
        let unfired = self.rules.iter().filter(|(_, rule)| !rule.2);
        unfired.map(|((file, line), (stage, name, _))| format!("{file}:{line}: {} {name}", stage.keyword()))
    }
}

impl fmt::Display for Coverage {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.unfired().try_for_each(|rule| writeln!(out, "{rule}"))?;
        let (all, unfired) = (self.rules.len(), self.unfired().count());
        writeln!(out, "{} of {all} rules fired, {unfired} did not", all - unfired)
    }
}
