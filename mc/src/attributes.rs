//! Build attributes, which tell the linker what an object needs and how it passes values.

use std::collections::BTreeMap;

use tinsel_ir::tables::platform::Key;

use crate::format::Format;
use crate::names::Text;

/// Marks the attributes that apply to the whole file.
const TAG_FILE: u8 = 1;

/// A section that is not loaded.
pub(crate) struct AttributeSection {
    pub name: &'static str,
    pub kind: u32,
    pub bytes: Vec<u8>,
}

enum Value {
    Number(u32),
    Text(String),
}

/// Each tag's name and value. A later number replaces an earlier one, and texts are joined. Zero is left out.
fn attributes(format: &Format<'_>) -> BTreeMap<u32, (&'static str, Value)> {
    let mut all = BTreeMap::new();
    for setting in format.all(Key::Attribute) {
        let tag = setting.numbers[0];
        let value = match (setting.texts.get(1).map(|text| format.cpu.fill_in(text)), all.remove(&tag)) {
            (Some(text), Some((_, Value::Text(before)))) => Value::Text(before + &text),
            (Some(text), _) => Value::Text(text.into_owned()),
            (None, _) if setting.numbers[1] == 0 => continue,
            (None, _) => Value::Number(setting.numbers[1]),
        };
        all.insert(tag, (setting.texts[0], value));
    }
    all
}

fn push_uleb128(mut number: u32, out: &mut Vec<u8>) {
    while number >= 0x80 {
        out.push(number as u8 | 0x80);
        number >>= 7;
    }
    out.push(number as u8);
}

pub(crate) fn section(format: &Format<'_>) -> Option<AttributeSection> {
    let (declared, mut tags) = (format.get(Key::Attributes)?, Vec::new());
    for (tag, (_, value)) in attributes(format) {
        push_uleb128(tag, &mut tags);
        match value {
            Value::Number(number) => push_uleb128(number, &mut tags),
            Value::Text(text) => _ = tags.text(text).text("\0"),
        }
    }
    // Each level starts with a length that counts `extra` bytes before it, and itself.
    let sized = |extra: usize, body: &[u8]| [&((extra + 4 + body.len()) as u32).to_le_bytes(), body].concat();
    let vendor = [declared.texts[1].as_bytes(), &[0, TAG_FILE], &sized(1, &tags)].concat();
    let bytes = [&b"A"[..], &sized(0, &vendor)].concat();
    Some(AttributeSection { name: declared.texts[0], kind: declared.numbers[0], bytes })
}

/// Makes an assembler write the same attributes. One with no name follows from the lines that name the CPU.
pub(crate) fn write_directives(format: &Format<'_>, out: &mut Vec<u8>) {
    let directive = format.get(Key::AttributeDirective).map_or(".attribute", |setting| setting.texts[0]);
    for (tag, (name, value)) in attributes(format).into_iter().filter(|(_, (name, _))| !name.is_empty()) {
        out.text("\t").text(directive).text(" ").number(tag.into()).text(", ");
        match value {
            Value::Number(number) => out.number(number.into()),
            Value::Text(text) => out.string(text.as_bytes()),
        };
        out.text("\t").text(format.comment_prefix()).text(" Tag_").text(name).text("\n");
    }
}
