//! `tinsel rules check`.

use std::collections::BTreeSet;
use std::io::Write;

use tinsel::dsl::Diagnostics;
use tinsel::selector::tables::Stage;

use super::super::{Failure, output};
use super::{Files, counted};

pub fn run(files: &Files) -> Result<(), Failure> {
    let (mut rules, mut warnings) = (0, 0);
    for loaded in files.load()? {
        let compiled = loaded.compiled;
        for warning in compiled.warnings(|file| loaded.is_meant(file)) {
            let _ = writeln!(std::io::stderr(), "{}\n", warning.render(&compiled.sources));
            warnings += 1;
        }
        let is_meant = |file: u16| loaded.is_meant(&compiled.sources.files()[usize::from(file)].name);
        let forms = compiled.rules.rules.iter().zip(&compiled.details);
        let forms = forms.filter(|(rule, _)| rule.stage != Stage::Legalize && is_meant(rule.file));
        rules += forms.map(|(_, details)| details.member).collect::<BTreeSet<_>>().len();
        rules += compiled.rules.insts.iter().flat_map(|inst| inst.shorter).filter(|rule| is_meant(rule.file)).count();
    }
    output::print(format!("{} checked, no errors, {}\n", counted(rules, "rule"), counted(warnings, "warning")))
}

pub fn summarised(mistakes: &Diagnostics) -> String {
    format!("{mistakes}\n\nerror: the rules have {}", counted(mistakes.list().len(), "mistake"))
}
