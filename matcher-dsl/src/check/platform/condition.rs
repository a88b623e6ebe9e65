//! Conditions on a machine, such as `"mve" && !environment("*hf")`.

use tinsel_tables::platform::{Condition, Subject, Test};

use super::text;
use crate::check::Scope;
use crate::diagnostic::Checked;
use crate::syntax::ast::{Term, TermKind};
use crate::{Diagnostic, leak};

const SUBJECTS: [(&str, Subject); 7] = [
    ("triple", Subject::Triple),
    ("system", Subject::System),
    ("environment", Subject::Environment),
    ("cpu", Subject::Cpu),
    ("relocation_model", Subject::RelocationModel),
    ("wchar_size", Subject::WcharSize),
    ("enum_size", Subject::EnumSize),
];

impl Scope<'_> {
    /// That all of the terms hold.
    pub(super) fn condition<'t>(&self, terms: impl IntoIterator<Item = &'t Term>) -> Checked<Condition> {
        let mut tests = Vec::new();
        for (index, term) in terms.into_iter().enumerate() {
            self.push_tests(term, &mut tests)?;
            tests.extend((index > 0).then_some(Test::And));
        }
        Ok(leak(tests))
    }

    fn push_tests(&self, term: &Term, tests: &mut Vec<Test>) -> Checked<()> {
        match &term.kind {
            TermKind::Text(_) => tests.push(Test::Switch(self.switch(term)?)),
            TermKind::Name(name) => tests.push(Test::Feature(self.features.find(name)?.0 as u16)),
            TermKind::Unary('!', operand) => {
                self.push_tests(operand, tests)?;
                tests.push(Test::Not);
            }
            TermKind::Binary(operator, left, right) if operator == "&&" || operator == "||" => {
                self.push_tests(left, tests)?;
                self.push_tests(right, tests)?;
                tests.push(if operator == "&&" { Test::And } else { Test::Or });
            }
            TermKind::Call(call) if !call.args.is_empty() => {
                let name = &call.name;
                let (_, subject) = SUBJECTS.iter().find(|known| known.0 == name.text).ok_or_else(|| {
                    Diagnostic::new(name.span, format!("a condition cannot ask for `{}`", name.text))
                        .suggest(&name.text, SUBJECTS.map(|known| known.0))
                })?;
                for (index, argument) in call.args.iter().enumerate() {
                    tests.push(Test::Given(*subject, pattern(text(argument)?, argument)?));
                    tests.extend((index > 0).then_some(Test::Or));
                }
            }
            _ => {
                return Err(Diagnostic::new(term.span, "expected a condition on the machine")
                    .help("join features, switches in quotes and tests such as `cpu(\"*\")` with `!`, `&&` and `||`"));
            }
        }
        Ok(())
    }
}

pub(super) fn pattern(text: &'static str, written: &Term) -> Checked<&'static str> {
    if text.matches('*').count() > 1 {
        return Err(Diagnostic::new(written.span, "a pattern has at most one `*`"));
    }
    Ok(text)
}
