//! The `object`, `assembly` and `foreign_set` blocks.

use tinsel_tables::Ty;
use tinsel_tables::platform::{Key, Setting};

use super::text;
use crate::check::Scope;
use crate::diagnostic::Checked;
use crate::syntax::ast::entry::Entry;
use crate::syntax::ast::{Term, TermKind};
use crate::{Diagnostic, leak};

/// The ways to write each entry of a block. A value in quotes is a string, any other is a number, and `...` repeats one.
const OBJECT: &[(Key, &str)] = &[
    (Key::Machine, "machine NUMBER"),
    (Key::Flags, "flags BITS"),
    (Key::Address, "address BYTES"),
    (Key::ImplicitAddends, "implicit_addends"),
    (Key::Absolute, "absolute BYTES: RELOCATION"),
    (Key::Relative, "relative BYTES: RELOCATION"),
    (Key::Structor, "structor RELOCATION, \"suffix\""),
    (Key::Nop, "nop BYTE, ..."),
    (Key::Stub, "stub BYTE, ..."),
    (Key::FunctionAlign, "function_align BYTES"),
    (Key::FunctionTag, "function_tag NUMBER"),
    (Key::CodeFlags, "code_flags BITS"),
    (Key::Mapping, "mapping \"code\", \"data\""),
    (Key::Dwarf, "dwarf NUMBER: REGISTER, ..."),
    (Key::ReturnColumn, "return_column NUMBER"),
    (Key::Ehabi, "ehabi"),
    (Key::ThreadOffset, "thread_offset RELOCATION, \"suffix\""),
    (Key::Attributes, "attributes \"section\", TYPE, \"vendor\""),
    (Key::Attribute, "attribute TAG, \"name\": NUMBER"),
    (Key::Attribute, "attribute TAG, \"name\": \"text\""),
];
const ASSEMBLY: &[(Key, &str)] = &[
    (Key::Comment, "comment \"start\""),
    (Key::TypePrefix, "type_prefix \"start\""),
    (Key::FunctionAlias, "function_alias \"directive\""),
    (Key::LongestInstruction, "longest_instruction BYTES"),
    (Key::AttributeDirective, "attribute_directive \"directive\""),
    (Key::Cpu, "cpu \"line\", ..."),
    (Key::Mode, "mode \"line\", ..."),
    (Key::BeforeFunction, "before_function \"line\", ..."),
    (Key::SameRegister, "same_register \"start\", \"start\""),
    (Key::Goto, "goto \"set\", \"jump\""),
    (Key::Pool, "pool \"mark\", \"directive\""),
];
const FOREIGN_SET: &[(Key, &str)] = &[
    (Key::ForeignMapping, "mapping \"code\""),
    (Key::ForeignMode, "mode \"line\", ..."),
    (Key::Enter, "enter \"line\", ..."),
    (Key::Leave, "leave \"line\", ..."),
    (Key::LeaveBytes, "leave_bytes BYTE, ..."),
];

fn word_of(usage: &str) -> &str {
    usage.split(' ').next().unwrap_or(usage)
}

fn is_text(value: &Term) -> bool {
    matches!(value.kind, TermKind::Text(_))
}

fn follows(usage: &str, values: &[&Term]) -> bool {
    let mut wanted: Vec<_> = usage.split(' ').skip(1).collect();
    if wanted.pop_if(|last| *last == "...").is_some() {
        wanted.resize(values.len().max(wanted.len()), wanted[0]);
    }
    wanted.iter().map(|value| value.starts_with('"')).eq(values.iter().map(|value| is_text(value)))
}

/// What is wrong with a setting's numbers, if anything.
fn fault(key: Key, numbers: &[u32]) -> Option<&'static str> {
    let are_bytes = numbers.iter().all(|&number| number <= 0xff);
    let (is_right, fault) = match (key, numbers) {
        (Key::Machine, &[number]) => (number <= 0xffff, "a machine's number has 16 bits"),
        (Key::Address, _) => (matches!(numbers, [4 | 8]), "an address in ELF has 4 or 8 bytes"),
        (Key::Absolute | Key::Relative, _) => (matches!(numbers[0], 1 | 2 | 4 | 8), "a field has 1, 2, 4 or 8 bytes"),
        (Key::Nop, _) => (are_bytes && matches!(numbers.len(), 1 | 2 | 4), "list 1, 2 or 4 bytes"),
        (Key::Stub, _) => (are_bytes && numbers.len().is_multiple_of(8), "list a multiple of 8 bytes"),
        (Key::FunctionAlign, &[bytes]) => {
            (bytes.is_power_of_two() && bytes <= 4096, "expected a power of two up to 4096")
        }
        (Key::FunctionTag | Key::LongestInstruction | Key::LeaveBytes, _) => (are_bytes, "expected at most 255"),
        (Key::Dwarf | Key::ReturnColumn, _) => (numbers[0] <= 0xfe00, "a register's number has 16 bits"),
        (Key::CodeFlags, &[bits]) => (bits & 0x0fff_ffff == 0, "the processor's own flags are the top four bits"),
        _ => return None,
    };
    (!is_right).then_some(fault)
}

impl Scope<'_> {
    pub(super) fn add_settings(&mut self, block: &Entry) -> Checked<()> {
        let usages = match block.word.text.as_str() {
            "object" => OBJECT,
            "assembly" => ASSEMBLY,
            _ => FOREIGN_SET,
        };
        let usage = format!("{} if CONDITION {{ ... }}", block.word.text);
        if !block.only_case(&usage)?.values.is_empty() {
            return Err(block.mistake(&usage));
        }
        let has = |word| block.body.iter().any(|entry| entry.word.text == word);
        if let Some((_, lacking)) = FOREIGN_SET.iter().find(|usage| usages == FOREIGN_SET && !has(word_of(usage.1))) {
            return Err(Diagnostic::new(block.word.span, format!("a `foreign_set` needs `{lacking};`")));
        }
        block.body.iter().try_for_each(|entry| {
            match (block.word.text.as_str(), entry.word.text.as_str(), block.guard()) {
                ("object", "relocation", None) => self.add_relocations(entry),
                ("object", "relocation", Some(guard)) => {
                    Err(Diagnostic::new(guard.span, "a `relocation` holds on every CPU"))
                }
                _ => self.add_setting(entry, usages, block.guard()),
            }
        })
    }

    fn add_setting(&mut self, entry: &Entry, usages: &[(Key, &str)], outer: Option<&Term>) -> Checked<()> {
        let own = usages.iter().filter(|usage| word_of(usage.1) == entry.word.text);
        let unknown = || entry.unknown(usages.iter().map(|usage| word_of(usage.1)));
        let (_, first) = own.clone().next().ok_or_else(unknown)?;
        for (index, case) in entry.cases.iter().enumerate() {
            let values: Vec<_> = entry.keys.iter().chain(&case.values).collect();
            let &(key, _) = (own.clone().find(|usage| follows(usage.1, &values) && entry.body.is_empty()))
                .ok_or_else(|| entry.mistake(&format!("{first};")))?;
            let (texts, numbers): (Vec<&Term>, Vec<&Term>) = values.into_iter().partition(|value| is_text(value));
            let (numbers, registers) = numbers.split_at(if key == Key::Dwarf { 1 } else { numbers.len() });
            let registers = self.register_list(&Vec::from_iter(registers.iter().copied().cloned()))?;
            let numbers = numbers.iter().map(|number| self.number(number)).collect::<Checked<Vec<u32>>>()?;
            let numbers = leak(numbers.into_iter().chain(registers.iter().map(|reg| reg.0.into())));
            if let Some(fault) = fault(key, numbers) {
                return Err(Diagnostic::new(entry.span, fault));
            }
            let texts = leak(texts.into_iter().map(text).collect::<Checked<Vec<_>>>()?);
            let when = self.condition(outer.into_iter().chain(&case.guard))?;
            self.platform.settings.push(Setting { key, when, is_else: index > 0, numbers, texts });
        }
        Ok(())
    }

    /// The declared settings, after those that follow from the machine.
    pub(in crate::check) fn finish_settings(&self) -> &'static [Setting] {
        let has_wide_pointers = self.banks.iter().any(|bank| bank.types.contains(Ty::pointer(0, 64)));
        let address: &[u32] = if has_wide_pointers { &[8] } else { &[4] };
        let zeros: &[u32] = &[0; 4][..usize::from(self.encoding_word / 8).min(4)];
        let usual = [(Key::Address, address), (Key::Nop, zeros)];
        let usual = usual.map(|(key, numbers)| Setting { key, when: &[], is_else: false, numbers, texts: &[] });
        leak(usual.into_iter().chain(self.platform.settings.iter().copied()))
    }
}
