//! Naming the CPU, and build attributes.

use tinsel_ir::tables::platform::{Key, SwitchKind};
use tinsel_ir::{Error, Result};

use crate::assembler::Assembler;
use crate::assembler::cursor::{Cursor, quoted};
use crate::attributes::Value;

/// From this tag on, an odd one has a text and an even one a number.
const FIRST_REGULAR_TAG: u32 = 33;
/// The lower ones say what a list of attributes applies to.
const FIRST_TAG: i64 = 4;

impl Assembler<'_> {
    /// `.cpu` or `.arch`, with any extensions after `+`.
    pub(super) fn choose_cpu(&mut self, is_cpu: bool, cursor: &mut Cursor) -> Result<()> {
        let (mut start, written) = (*cursor, cursor.rest().to_ascii_lowercase());
        let mut parts = written.split(|&byte| byte == b'+');
        let name = parts.next().filter(|name| !name.is_empty()).ok_or_else(|| start.expected("a name"))?;
        let name = self.index.synonym(name).unwrap_or(name);
        let switches = self.machine.rules().cpus.switches.iter();
        let mut all = switches.filter(|switch| matches!(switch.kind, SwitchKind::Architecture | SwitchKind::Version));
        if is_cpu {
            self.machine.choose(Some(&String::from_utf8_lossy(name)), None)?;
        } else if let Some(known) = all.find(|switch| switch.name.as_bytes() == name) {
            self.machine.choose(None, Some(known.name))?;
        } else {
            return Err(start.error(format!("the architecture {} is not supported", quoted(name))));
        }
        parts.try_for_each(|extension| self.extend_cpu(extension))
    }

    /// Adds an extension, or after `no` takes one away.
    pub(super) fn extend_cpu(&mut self, written: &[u8]) -> Result<()> {
        let (sign, name) = written.strip_prefix(b"no").map_or(('+', written), |name| ('-', name));
        self.machine.switch(&format!("{sign}{}", String::from_utf8_lossy(self.index.synonym(name).unwrap_or(name))))
    }

    pub(super) fn attribute(&mut self, cursor: &mut Cursor) -> Result<()> {
        let mut declared = self.machine.rules().settings.iter().filter(|setting| setting.key == Key::Attribute);
        let mut after = *cursor;
        let name = after.word().to_ascii_lowercase();
        let name = self.index.synonym(&name).unwrap_or(&name).strip_prefix(b"tag_").filter(|name| !name.is_empty());
        let named = declared
            .clone()
            .find(|setting| name.is_some_and(|name| name.eq_ignore_ascii_case(setting.texts[0].as_bytes())));
        let tag = match named {
            Some(setting) => {
                *cursor = after;
                setting.numbers[0]
            }
            None => self.number_in(FIRST_TAG..=u32::MAX.into(), cursor)? as u32,
        };
        cursor.expect(b',')?;
        let is_text = match declared.find(|setting| setting.numbers[0] == tag) {
            Some(setting) => setting.texts.len() > 1,
            None => tag >= FIRST_REGULAR_TAG && tag % 2 == 1,
        };
        let value = match is_text {
            true => String::from_utf8(cursor.string()?).ok().filter(|text| !text.contains('\0')).map(Value::Text),
            false => Some(Value::Number(self.number_in(0..=u32::MAX.into(), cursor)? as u32)),
        };
        self.machine
            .attributes
            .insert(tag, ("", value.ok_or_else(|| Error::new("an attribute's text is UTF-8, with no zero"))?));
        Ok(())
    }
}
