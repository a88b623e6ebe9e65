//! Fills in the fields of an instruction's `bits`.

use smallvec::SmallVec;
use tinsel_ir::mir::Operand;
use tinsel_ir::tables::{Encoding, Evaluator, ExprId, FieldSource, ImmForm, InstInfo, RuleSet};

use crate::operands::{imm_kind, leaf_value};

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
    let (Some(&first), Some(&last), 2 | 4, false) =
        (bytes.first_chunk(), bytes.last_chunk(), bytes.len(), info.encoding.varies())
    else {
        return encode_runs(info, operands, rules, evaluator, out);
    };
    // Both usual lengths go one way, with a copy of a fixed size, as no processor can guess which comes next.
    let mut word = u64::from(u16::from_le_bytes(first)) | u64::from(u16::from_le_bytes(last)) << 16;
    for_each_field(&info.encoding, info, operands, rules, evaluator, |value, at| word |= value << at)?;
    out.extend_from_slice(&(word as u32).to_le_bytes());
    out.truncate(start + bytes.len());
    Some(())
}

/// [`encode`], for any length.
fn encode_runs(
    info: &InstInfo,
    operands: &[i64],
    rules: &RuleSet,
    evaluator: &mut Evaluator,
    out: &mut Vec<u8>,
) -> Option<()> {
    let start = out.len();
    let written = runs(info, operands, rules, evaluator)?.into_iter().try_for_each(|run| {
        let first = out.len();
        out.extend_from_slice(run.bytes);
        for_each_field(run, info, operands, rules, evaluator, |value, at| {
            let (mut rest, mut index) = (u128::from(value) << (at % 8), first + usize::from(at / 8));
            while rest != 0 {
                out[index] |= rest as u8;
                (rest, index) = (rest >> 8, index + 1);
            }
        })
    });
    if written.is_none() {
        out.truncate(start);
    }
    written
}

/// The bytes that an instruction has with these operands. Any that are wrong are an error when it is written.
#[inline]
pub(crate) fn length(info: &InstInfo, operands: &[Operand], rules: &RuleSet) -> usize {
    if info.encoding.varies() { varying_length(info, operands, rules) } else { info.encoding.bytes.len() }
}

#[cold]
fn varying_length(info: &InstInfo, operands: &[Operand], rules: &RuleSet) -> usize {
    let evaluator = &mut rules.evaluator();
    let number = |(index, operand): (usize, &Operand)| match (*operand, imm_kind(info, index, rules)) {
        (Operand::Reg(reg), _) => rules.register(reg).number.into(),
        (Operand::Imm(value), Some(kind)) => kind.encoded(value, evaluator).unwrap_or(0) as i64,
        // No condition looks at an address.
        _ => 0,
    };
    let numbers: SmallVec<[_; 16]> = operands.iter().take(info.operands.len()).enumerate().map(number).collect();
    let runs = runs(info, &numbers, rules, evaluator);
    runs.map_or_else(|| info.encoding.longest(), |runs| runs.iter().map(|run| run.bytes.len()).sum())
}

/// How many bytes come before the run that holds an operand's first field, or for a displacement before that field. A
/// relocation's `at` counts from there.
#[inline]
pub(crate) fn before_field(
    info: &InstInfo,
    operand: u8,
    operands: &[i64],
    rules: &RuleSet,
    evaluator: &mut Evaluator,
) -> Option<usize> {
    let is_displacement = is_displacement(info, operand.into(), rules);
    if !info.encoding.varies() && !is_displacement {
        return Some(0);
    }
    let mut before = 0;
    for run in runs(info, operands, rules, evaluator)? {
        let own = run.fields.iter().filter(|field| field.source == FieldSource::Operand(operand));
        if let Some(first) = own.map(|field| usize::from(field.at) / 8).min() {
            return Some(before + if is_displacement { first } else { 0 });
        }
        before += run.bytes.len();
    }
    None
}

/// Whether an operand is a symbol that counts from the end of its instruction.
#[inline]
pub(crate) fn is_displacement(info: &InstInfo, operand: usize, rules: &RuleSet) -> bool {
    imm_kind(info, operand, rules)
        .is_some_and(|kind| matches!(kind.form, ImmForm::Symbol { is_displacement: true, .. }))
}

/// The runs that the conditions choose, in order.
fn runs<'a>(
    info: &'a InstInfo,
    operands: &[i64],
    rules: &RuleSet,
    evaluator: &mut Evaluator,
) -> Option<SmallVec<[&'a Encoding; 16]>> {
    let mut leaves = |leaf| leaf_value(leaf, info, rules, |index| operands.get(index).copied());
    let mut chosen = SmallVec::new();
    choose(&info.encoding, &mut |condition| Some(evaluator.eval(condition, &mut leaves)?.is_true()), &mut chosen)?;
    Some(chosen)
}

fn choose<'a>(
    encoding: &'a Encoding,
    holds: &mut impl FnMut(ExprId) -> Option<bool>,
    chosen: &mut SmallVec<[&'a Encoding; 16]>,
) -> Option<()> {
    chosen.push(encoding);
    for branch in encoding.branches {
        choose(if holds(branch.condition)? { &branch.then } else { &branch.otherwise }, holds, chosen)?;
        chosen.push(&branch.after);
    }
    Some(())
}

#[inline(always)]
fn for_each_field(
    run: &Encoding,
    info: &InstInfo,
    operands: &[i64],
    rules: &RuleSet,
    evaluator: &mut Evaluator,
    mut place: impl FnMut(u64, u16),
) -> Option<()> {
    for field in run.fields {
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
