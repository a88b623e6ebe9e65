//! The lines of a golden file that hold what it compiles to. They are comments, so the file is an ordinary input.

use std::collections::BTreeMap;
use std::path::Path;

use indexmap::IndexSet;
use tinsel_ir::mir::Origin;
use tinsel_ir::tables::Stage;
use tinsel_ir::text::Printer;
use tinsel_ir::{Error, Result};

use crate::{Outcome, Program};

/// Expected lines, by the offset of the line that they go before.
pub struct Expected<'t> {
    text: &'t str,
    lines: BTreeMap<usize, Vec<String>>,
}

impl<'t> Expected<'t> {
    pub fn new(text: &'t str) -> Expected<'t> {
        Expected { text, lines: BTreeMap::new() }
    }

    /// The lines from an origin on, each with the offset of its end.
    fn lines_from(&self, origin: Origin) -> impl Iterator<Item = (&'t str, usize)> {
        let start = origin.offset().filter(|&offset| self.text.is_char_boundary(offset)).unwrap_or(self.text.len());
        self.text[start..].split_inclusive('\n').scan(start, |end, line| {
            *end += line.len();
            Some((line, *end))
        })
    }

    fn add(&mut self, before: Option<usize>, label: &str, body: &str) {
        let lines = self.lines.entry(before.unwrap_or(self.text.len())).or_default();
        lines.extend((!label.is_empty()).then(|| format!("== {label}")));
        lines.extend(body.lines().map(str::to_owned));
    }

    /// Puts an error under its line. Files beside `path` go by their names, so that the text is the same anywhere.
    pub fn add_error(&mut self, label: &str, error: &Error, path: &Path) {
        let folder = path.with_file_name("").display().to_string();
        let line = self.lines_from(error.origin()).next();
        self.add(line.map(|line| line.1), label, &format!("error: {error}").replace(&folder, ""));
    }

    /// Puts what `show:` names under each function, or at the end.
    pub fn add_shown(&mut self, label: &str, shown: &str, program: &Program, outcomes: &[Outcome]) -> Result<()> {
        match shown {
            "nothing" => {}
            "file" => self.add(None, label, &spaced(&program.assembly()?)),
            _ => {
                for outcome in outcomes {
                    let is_end = |(index, (line, _)): &(usize, (&str, usize))| {
                        line.starts_with('}')
                            || line.starts_with("...")
                            || *index == 0 && line.trim_end().ends_with('}')
                    };
                    let end = self.lines_from(outcome.function.origin).enumerate().find(is_end);
                    self.add(end.map(|(_, (_, end))| end), label, &show(shown, program, outcome)?);
                }
            }
        }
        Ok(())
    }

    /// The file with these lines in place of those that it has.
    pub fn render(mut self, comment: &str) -> String {
        let (mark, newline) = (format!("{comment}>"), if self.text.contains("\r\n") { "\r\n" } else { "\n" });
        let mut file = String::new();
        for (line, end) in self.lines_from(Origin::new(0)).collect::<Vec<_>>() {
            if !line.starts_with(&mark) {
                file += line;
            }
            for expected in self.lines.remove(&end).unwrap_or_default() {
                file += if file.is_empty() || file.ends_with('\n') { "" } else { newline };
                file += format!("{mark} {expected}").trim_end();
                file += newline;
            }
        }
        file
    }
}

fn show(shown: &str, program: &Program, outcome: &Outcome) -> Result<String> {
    let (report, rules) = (&outcome.compiled.report, program.rules());
    match shown {
        "asm" => {
            let code = outcome
                .compiled
                .code
                .as_ref()
                .ok_or_else(|| Error::new("there is no assembly before the last pass"))?;
            let text = String::from_utf8_lossy(code.bytes());
            let name = String::from_utf8_lossy(program.module().name(outcome.function.symbol));
            Ok(spaced(text.split_once(&format!("{name}:\n")).map_or(&text, |(_, body)| body)))
        }
        "rules" => {
            let fired = report.firings.iter().map(|firing| rules.rule(firing.rule));
            let names: IndexSet<_> = fired
                .filter(|rule| !matches!(rule.stage, Stage::Legalize | Stage::Select))
                .map(|rule| rule.name)
                .collect();
            Ok(format!("rules: {}", if names.is_empty() { "none".into() } else { Vec::from_iter(names).join(", ") }))
        }
        "remarks" => Ok(report.remarks.iter().map(|remark| format!("{}: {}\n", remark.pass, remark.text)).collect()),
        pass => {
            let snapshot = report.snapshots.iter().find(|snapshot| snapshot.pass == pass).ok_or_else(|| {
                let ran: IndexSet<_> = report.snapshots.iter().map(|snapshot| snapshot.pass).collect();
                Error::new(format!("no pass `{pass}` ran"))
                    .note(format!("choose from asm, file, rules, remarks, nothing, {}", Vec::from_iter(ran).join(", ")))
            })?;
            let text = Printer::new(program.module(), rules).with_rule_names(true).function(&snapshot.function);
            let is_shown = |line: &&str| *line != "}" && (*line != "bb.0:" || text.contains("bb.1"));
            Ok(text.lines().skip(1).filter(is_shown).flat_map(|line| [line, "\n"]).collect())
        }
    }
}

/// Assembly without tabs, which would not line up after a comment mark.
fn spaced(assembly: &str) -> String {
    assembly
        .replace("\n\t", "\n  ")
        .replacen('\t', if assembly.starts_with('\t') { "  " } else { " " }, 1)
        .replace('\t', " ")
}

pub fn diff(old: &str, new: &str) -> String {
    similar::TextDiff::from_lines(old, new).unified_diff().context_radius(5).to_string()
}
