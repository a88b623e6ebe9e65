//! An input on which a rule is wrong, in the rule's own terms.

use std::fmt;

use tinsel_tables::{Bits, PhysReg, Ty};

use super::case::{Case, Datum, Style};
use super::claim::Claim;
use super::logic::{Model, Term, WORD};

const SIDES: [&str; 2] = ["the pattern", "the result"];

/// An input on which a rule is wrong.
#[derive(Clone, Debug)]
pub struct Counterexample {
    fault: String,
    /// Names and values.
    inputs: Vec<(String, String)>,
    /// What the pattern gives, and what the result gives.
    sides: Option<[String; 2]>,
    /// What the two sides are called.
    labels: [String; 2],
    golden: Option<String>,
}

impl Counterexample {
    pub(crate) fn new(case: &Case, claim: &Claim, model: &Model, golden: Option<String>) -> Counterexample {
        let mut inputs = Vec::new();
        for named in &case.named {
            let name = match named.style {
                Style::UnlessZero | Style::UnlessFirst(_)
                    if words(case, named.value.bits, model).all(|word| word == 0) =>
                {
                    continue;
                }
                Style::Typed(ty) => format!("{}: {ty}", named.name),
                _ => named.name.clone(),
            };
            inputs.push((name, show(case, &named.value, named.style, model)));
        }
        let mut memory: Vec<_> =
            case.memory.iter().map(|&(at, byte)| (case.terms.eval(at, model), case.terms.eval(byte, model))).collect();
        memory.sort_unstable();
        memory.dedup();
        for run in memory.chunk_by(|a, b| a.0 + 1 == b.0).filter(|run| run.iter().any(|byte| byte.1 != 0)) {
            let bytes: Vec<_> = run.iter().map(|byte| format!("{:02x}", byte.1)).collect();
            inputs.push((format!("memory at {:#x}", run[0].0), bytes.join(" ")));
        }
        let poisoned = case.poisoned_memory.iter().filter(|byte| case.terms.eval(byte.1, model) == 1);
        inputs
            .extend(poisoned.map(|byte| (format!("memory at {:#x}", case.terms.eval(byte.0, model)), "poison".into())));
        let sides =
            claim.sides.as_ref().map(|(old, new, style)| [old, new].map(|side| show(case, side, *style, model)));
        Counterexample { fault: claim.fault.clone(), inputs, sides, labels: SIDES.map(str::to_owned), golden }
    }

    /// The same, for two sides that are no pattern and result.
    pub(crate) fn between(mut self, labels: [String; 2]) -> Counterexample {
        for (usual, label) in SIDES.iter().zip(&labels) {
            for after in ["'s", " does", " accesses", " writes", " has"] {
                self.fault = self.fault.replace(&format!("{usual}{after}"), &format!("{label}{after}"));
            }
        }
        Counterexample { labels, ..self }
    }

    /// What goes wrong, in a line.
    pub fn fault(&self) -> &str {
        &self.fault
    }

    /// A golden test that runs the pattern on this input, if one can be written.
    pub fn golden(&self) -> Option<&str> {
        self.golden.as_deref()
    }
}

impl fmt::Display for Counterexample {
    /// One line for each input and each side.
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        let mut lines: Vec<_> = self.inputs.iter().map(|(name, value)| format!("{name} = {value}")).collect();
        let width = self.labels.iter().map(|label| label.len() + " gives".len()).max().unwrap_or(0);
        for (label, side) in self.labels.iter().zip(self.sides.iter().flatten()) {
            lines.push(format!("{:width$} {side}", format!("{label} gives")));
        }
        out.write_str(&lines.join("\n"))
    }
}

/// The types of a case's variables, as a clause to end a message with.
pub(crate) fn types_of(case: &Case) -> String {
    let typed = case.named.iter().filter_map(|named| match named.style {
        Style::Typed(ty) => Some(format!("{}: {ty}", named.name)),
        _ => None,
    });
    let typed = typed.collect::<Vec<_>>().join(", ");
    if typed.is_empty() { typed } else { format!(" (with {typed})") }
}

/// The lowest comes first.
fn words(case: &Case, term: Term, model: &Model) -> impl DoubleEndedIterator<Item = u128> {
    let width = case.terms.width(term);
    (0..width).step_by(WORD as usize).map(move |low| case.terms.eval_slice(term, low, WORD.min(width - low), model))
}

fn show(case: &Case, value: &Datum, style: Style, model: &Model) -> String {
    let width = case.terms.width(value.bits) / value.poison.len() as u32;
    if width > WORD {
        let digits: Vec<_> = words(case, value.bits, model).rev().map(|word| format!("{word:032x}")).collect();
        return format!("0x{}", digits.join("_"));
    }
    let lanes = value.poison.iter().zip(0..).map(|(&poison, lane)| {
        let bits = Bits::new(case.terms.eval_slice(value.bits, lane * width, width, model), width);
        let (unsigned, signed) = (bits.unsigned(), bits.signed());
        match style {
            _ if case.terms.eval(poison, model) == 1 => "poison".to_owned(),
            Style::Member(names) | Style::UnlessFirst(names) if unsigned < names.len() as u128 => {
                names[unsigned as usize].to_owned()
            }
            Style::Register => case.rules.register(PhysReg(unsigned as u8)).name.to_owned(),
            Style::Typed(ty) if ty.element() == Ty::F32 => {
                format!("{unsigned:#x} ({:?})", f32::from_bits(unsigned as u32))
            }
            Style::Typed(ty) if ty.element() == Ty::F64 => {
                format!("{unsigned:#x} ({:?})", f64::from_bits(unsigned as u64))
            }
            Style::Number => signed.to_string(),
            _ if unsigned < 10 => unsigned.to_string(),
            Style::Typed(ty) if ty.element().is_scalar() => format!("{unsigned:#x} ({signed})"),
            _ => format!("{unsigned:#x}"),
        }
    });
    let lanes: Vec<_> = lanes.collect();
    if let [only] = &lanes[..] { only.clone() } else { format!("<{}>", lanes.join(", ")) }
}
