//! Applies one relocation.

use tinsel_ir::tables::platform::{Aim, Key, RelocationField, RelocationRule};
use tinsel_ir::{Error, Result};

use crate::format::Format;

/// The rule that is declared for a type, or else that which follows from its being `absolute` or `relative` in data.
pub(super) fn rule_for(kind: u32, format: &Format) -> Result<RelocationRule> {
    const fn whole(width: u8) -> [RelocationField; 1] {
        [RelocationField { at: 0, from: 0, width }]
    }
    static FIELDS: [[RelocationField; 1]; 4] = [whole(8), whole(16), whole(32), whole(64)];
    let in_data = |key| {
        let bytes = format.all(key).rfind(|setting| setting.numbers[1] == kind)?.numbers[0];
        let (relative, fields) = ((key == Key::Relative).then_some(1), &FIELDS[bytes.ilog2() as usize]);
        Some(RelocationRule { kind, aim: Aim::Symbol, relative, wraps: false, addend: 0, fields })
    };
    let declared = format.cpu.machine().rules.relocations.iter().rfind(|rule| rule.kind == kind).copied();
    (declared.or_else(|| in_data(Key::Absolute)).or_else(|| in_data(Key::Relative)))
        .ok_or_else(|| Error::new(format!("a relocation of type {kind} cannot be applied in memory")))
}

/// Makes the `bytes` at the address `place` refer to `aim`. They stay as they are if it does not fit.
pub(super) fn apply(rule: &RelocationRule, aim: u64, place: u64, bytes: &mut [u8]) -> Option<()> {
    let in_pages = |page: u32| (aim & !u64::from(page - 1)).wrapping_sub(place & !u64::from(page - 1));
    let value = rule.relative.map_or(aim, in_pages) as i64;
    let (lowest, highest) = (rule.fields.first()?, rule.fields.last()?);
    // The top bit of a field that holds an address stays clear, as some instructions extend it and some do not.
    let above = value >> (highest.from + highest.width - 1);
    let fits = rule.wraps || above == 0 || above == -1 && (rule.relative.is_some() || highest.width == 64);
    if !fits || value.trailing_zeros() < lowest.from.into() {
        return None;
    }
    let length = rule.fields.iter().map(|field| (field.at + field.width).div_ceil(8)).max()?;
    let (bytes, mut word) = (bytes.get_mut(..length.into())?, [0; 8]);
    word[..bytes.len()].copy_from_slice(bytes);
    let insert = |word: u64, field: &RelocationField| {
        let mask = u64::MAX >> (64 - field.width) << field.at;
        word & !mask | ((value >> field.from) as u64) << field.at & mask
    };
    bytes.copy_from_slice(&rule.fields.iter().fold(u64::from_le_bytes(word), insert).to_le_bytes()[..length.into()]);
    Some(())
}
