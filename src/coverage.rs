//! Which rules have fired.

use std::collections::BTreeMap;
use std::fmt;

use tinsel_ir::tables::{RuleId, RuleSet, Stage};
use tinsel_pipeline::Report;

/// A rule's file and line.
pub(crate) type RulePlace = (&'static str, u32);

/// The written rules of a rule set, and whether each has fired. The members of a family count as one, and `legalize`
/// clauses, which only choose among rules, not at all. It displays as a list of those that have not.
#[derive(Clone, Debug)]
pub struct Coverage {
    /// The keyword, the name, and whether it has fired. A `shorten` rule goes by its longer instruction.
    rules: BTreeMap<RulePlace, (&'static str, &'static str, bool)>,
}

impl Coverage {
    /// The rules in the files whose paths pass `counts`, with none fired.
    pub fn new(rules: &RuleSet, counts: impl Fn(&str) -> bool) -> Coverage {
        Coverage { rules: BTreeMap::new() }.with(rules, counts)
    }

    /// Adds the rules of another rule set. Those in files that both have count once.
    #[must_use]
    pub fn with(mut self, rules: &RuleSet, counts: impl Fn(&str) -> bool) -> Coverage {
        let rewrites = rules.rules.iter().filter(|rule| rule.stage != Stage::Legalize);
        let rewrites = rewrites.map(|rule| (rule.file, rule.line, rule.stage.keyword(), rule.name));
        let shortenings = (rules.insts.iter())
            .flat_map(|inst| inst.shorter.iter().map(|rule| (rule.file, rule.line, "shorten", inst.name)));
        for (file, line, keyword, name) in rewrites.chain(shortenings) {
            let file = rules.files[usize::from(file)];
            if counts(file) {
                self.rules.entry((file, line)).or_insert((keyword, name, false));
            }
        }
        self
    }

    /// Notes that a rule has fired. `rules` may be another rule set that has the same files.
    pub fn record(&mut self, rules: &RuleSet, rule: RuleId) {
        let rule = rules.rule(rule);
        self.mark((rules.files[usize::from(rule.file)], rule.line));
    }

    /// Notes every rule that fired in a function that was compiled with tracing, `shorten` rules too.
    pub fn record_all(&mut self, rules: &RuleSet, report: &Report) {
        fired_in(rules, report).for_each(|place| self.mark(place));
    }

    pub(crate) fn mark(&mut self, place: RulePlace) {
        self.rules.entry(place).and_modify(|entry| entry.2 = true);
    }

    /// Each rule that has not fired, as `file:line: stage name`.
    pub fn unfired(&self) -> impl Iterator<Item = String> {
        let unfired = self.rules.iter().filter(|(_, rule)| !rule.2);
        unfired.map(|((file, line), (keyword, name, _))| format!("{file}:{line}: {keyword} {name}"))
    }
}

pub(crate) fn fired_in(rules: &RuleSet, report: &Report) -> impl Iterator<Item = RulePlace> {
    let rewrites = report.firings.iter().map(|firing| rules.rule(firing.rule)).map(|rule| (rule.file, rule.line));
    let shortenings = report.shortenings.iter().map(|rule| (rule.file, rule.line));
    rewrites.chain(shortenings).map(|(file, line)| (rules.files[usize::from(file)], line))
}

impl fmt::Display for Coverage {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.unfired().try_for_each(|rule| writeln!(out, "{rule}"))?;
        let (all, unfired) = (self.rules.len(), self.unfired().count());
        writeln!(out, "{} of {all} rules fired, {unfired} did not", all - unfired)
    }
}
