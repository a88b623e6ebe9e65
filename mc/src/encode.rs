//! Fills in the fields of an instruction's `bits`.

use tinsel_ir::tables::{Evaluator, FieldSource, InstInfo, RuleSet};

use crate::operands::leaf_value;

/// Appends an instruction, given what `bits` sees of each operand. `None` means that a field has no value.
#[inline(always)]
pub(crate) fn encode(
    info: &InstInfo,
    operands: &[i64],
    rules: &RuleSet,
    evaluator: &mut Evaluator,
    out: &mut Vec<u8>,
) -> Option<()> {
    let (bytes, start) = (info.encoding.bytes, out.len());
    let (Some(&first), Some(&last), 2 | 4) = (bytes.first_chunk(), bytes.last_chunk(), bytes.len()) else {
        out.extend_from_slice(bytes);
        return toggle_fields(info, operands, rules, evaluator, &mut out[start..]).or_else(|| {
            out.truncate(start);
            None
        });
    };
    // Both usual lengths go one way, with a copy of a fixed size, as no processor can guess which comes next.
    let mut word = u64::from(u16::from_le_bytes(first)) | u64::from(u16::from_le_bytes(last)) << 16;
    for_each_field(info, operands, rules, evaluator, |value, at| word |= value << at)?;
    out.extend_from_slice(&(word as u32).to_le_bytes());
    out.truncate(start + bytes.len());
    Some(())
}

/// Sets the fields of the instruction that starts `bytes` if they are zero, and clears them if they hold `operands`.
pub(crate) fn toggle_fields(
    info: &InstInfo,
    operands: &[i64],
    rules: &RuleSet,
    evaluator: &mut Evaluator,
    bytes: &mut [u8],
) -> Option<()> {
    for_each_field(info, operands, rules, evaluator, |value, at| {
        let mut rest = u128::from(value) << (at % 8);
        let mut index = usize::from(at / 8);
        while rest != 0 {
            bytes[index] ^= rest as u8;
            (rest, index) = (rest >> 8, index + 1);
        }
    })
}

#[inline(always)]
fn for_each_field(
    info: &InstInfo,
    operands: &[i64],
    rules: &RuleSet,
    evaluator: &mut Evaluator,
    mut place: impl FnMut(u64, u16),
) -> Option<()> {
    for field in info.encoding.fields {
        let source = match field.source {
            FieldSource::Operand(index) => operands[usize::from(index)],
            FieldSource::Expr(expr) => {
                std::hint::cold_path();
                let mut leaves = |leaf| leaf_value(leaf, info, rules, |index| Some(operands[index]));
                evaluator.eval(expr, &mut leaves)?.unsigned() as i64
            }
        };
        place((source >> field.from) as u64 & u64::MAX >> (64 - field.width), field.at);
    }
    Some(())
}
