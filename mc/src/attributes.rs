//! Build attributes, which tell the linker what an object needs and how it passes values.

use std::collections::BTreeMap;

use tinsel_ir::tables::platform::Key;

use crate::format::Format;
use crate::leb128::leb128;
use crate::names::Text;

/// Marks the attributes that apply to the whole file.
const TAG_FILE: u8 = 1;

/// A section that is not loaded.
pub(crate) struct AttributeSection {
    pub name: &'static str,
    pub kind: u32,
    pub bytes: Vec<u8>,
}

#[derive(Clone)]
pub(crate) enum Value {
    Number(u32),
    Text(String),
}

/// Each tag's name and value.
pub(crate) type Attributes = BTreeMap<u32, (&'static str, Value)>;

/// A later number replaces an earlier one, and texts are joined. Zero is left out.
pub(crate) fn declared(format: &Format<'_>) -> Attributes {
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

pub(crate) fn section(format: &Format<'_>, attributes: &Attributes) -> Option<AttributeSection> {
    let (declared, mut tags) = (format.get(Key::Attributes)?, Vec::new());
    for (&tag, (_, value)) in attributes {
        tags.extend(leb128(tag.into(), false, 1));
        match value {
            &Value::Number(number) => tags.extend(leb128(number.into(), false, 1)),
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
    let directive = format.attribute_directive();
    for (tag, (name, value)) in declared(format).into_iter().filter(|(_, (name, _))| !name.is_empty()) {
        out.text("\t").text(directive).text(" ").number(tag.into()).text(", ");
        match value {
            Value::Number(number) => out.number(number.into()),
            Value::Text(text) => out.string(text.as_bytes()),
        };
        out.text("\t").text(format.comment_prefix()).text(" Tag_").text(name).text("\n");
    }
}
