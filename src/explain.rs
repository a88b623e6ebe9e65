//! Writes what a pipeline recorded as MIR comments.

use std::fmt::Write;

use tinsel_ir::mir::Origin;
use tinsel_ir::tables::{Action, RuleSet, Stage};
use tinsel_pipeline::Report;

pub fn comments(report: &Report, rules: &RuleSet, file: &str, line_of: &impl Fn(Origin) -> Option<usize>) -> String {
    let place = |origin| line_of(origin).map_or(file.to_owned(), |line| format!("{file}:{line}"));
    let (selections, rewrites): (Vec<_>, Vec<_>) =
        report.firings.iter().partition(|firing| rules.rule(firing.rule).stage == Stage::Select);
    let rewrites = rewrites.into_iter().filter(|firing| rules.rule(firing.rule).action != Some(Action::Legal));
    let mut text = String::new();
    // Selection runs backwards, and reads better forwards.
    for firing in rewrites.chain(selections.into_iter().rev()) {
        let (stage, rule) = (rules.rule(firing.rule).stage.keyword(), rules.describe(firing.rule));
        let _ = writeln!(text, "{}: {}\n    {stage} {rule}", place(firing.origin), firing.before.trim());
        for miss in &firing.misses {
            let _ = writeln!(text, "    not {}", miss.describe(rules));
        }
    }
    for remark in &report.remarks {
        let _ = writeln!(text, "{}: {}: {}", place(remark.origin), remark.pass, remark.text);
    }
    text.lines().flat_map(|line| ["; ", line, "\n"]).collect()
}
