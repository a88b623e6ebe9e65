//! The `relocation` entries of an `object` block.

use tinsel_tables::platform::{Aim, RelocationField, RelocationRule};

use crate::check::Scope;
use crate::diagnostic::Checked;
use crate::syntax::ast::entry::Entry;
use crate::syntax::ast::{Term, TermKind};
use crate::{Diagnostic, leak};

const USAGE: &str = "relocation TYPES: symbol|callee|entry { ... }";
const FIELD_USAGE: &str = "field BIT: FROM..TO;";

impl Scope<'_> {
    pub(super) fn add_relocations(&mut self, entry: &Entry) -> Checked<()> {
        let (kinds, [aim]) = entry.subjects(USAGE)? else { return Err(entry.mistake(USAGE)) };
        let aim = match aim.name().map(|name| name.text.as_str()) {
            Some("symbol") => Aim::Symbol,
            Some("callee") => Aim::Callee,
            Some("entry") => Aim::Entry,
            _ => return Err(entry.mistake(USAGE)),
        };
        let mut rule = RelocationRule { kind: 0, aim, relative: None, wraps: false, addend: 0, fields: &[] };
        let mut fields = Vec::new();
        for part in &entry.body {
            let (word, values) = (part.word.text.as_str(), |usage| part.only_case(usage).map(|case| &case.values[..]));
            let usage = match word {
                "field" => FIELD_USAGE,
                "relative" => "relative [PAGE];",
                "wraps" => "wraps;",
                "addend" => "addend NUMBER;",
                _ => return Err(part.unknown(["field", "relative", "wraps", "addend"].into_iter())),
            };
            match (word, &part.keys[..], values(usage)?) {
                ("field", [at], [bits]) => fields.push(self.relocation_field(at, bits)?),
                ("relative", _, []) => rule.relative = Some(1),
                ("relative", _, [page]) => rule.relative = Some(self.power_of_two(page)?),
                ("wraps", _, []) => rule.wraps = true,
                ("addend", _, [addend]) => rule.addend = self.number(addend)?,
                _ => return Err(part.mistake(usage)),
            }
        }
        fields.sort_by_key(|field| field.from);
        if fields.is_empty() || !fields.windows(2).all(|pair| pair[0].from + pair[0].width == pair[1].from) {
            return Err(Diagnostic::new(entry.span, "a relocation's fields hold one run of the value's bits")
                .help(format!("write `{FIELD_USAGE}`")));
        }
        rule.fields = leak(fields);
        for kind in kinds {
            let kind = self.number(kind)?;
            self.platform.relocations.push(RelocationRule { kind, ..rule });
        }
        Ok(())
    }

    fn relocation_field(&mut self, at: &Term, bits: &Term) -> Checked<RelocationField> {
        if let TermKind::Binary(operator, from, to) = &bits.kind
            && operator == ".."
            && let (at @ ..64, from, to @ ..=64) = (self.number::<u8>(at)?, self.number(from)?, self.number::<u8>(to)?)
            && from < to
            && at + (to - from) <= 64
        {
            return Ok(RelocationField { at, from, width: to - from });
        }
        Err(Diagnostic::new(bits.span, "expected `FROM..TO`, with the value and the place each within 64 bits"))
    }

    pub(in crate::check) fn finish_relocations(&self) -> &'static [RelocationRule] {
        leak(self.platform.relocations.iter().copied())
    }
}
