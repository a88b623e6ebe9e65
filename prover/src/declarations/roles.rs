//! The instructions that passes make by their role. The rule compiler tries each on samples, with small immediates.

use tinsel_tables::{Idle, InstRole, Opcode};

use super::{Claimed, Done};
use crate::allocated::{Allocated, type_of};
use crate::case::{Case, Stop};
use crate::logic::{FALSE, TRUE};
use crate::run::Run;

/// Those that compute something.
pub const PROVED: [InstRole; 5] =
    [InstRole::Copy, InstRole::Spill, InstRole::Reload, InstRole::Add, InstRole::Subtract];

pub fn claims(case: &mut Case, role: InstRole, opcode: Opcode) -> Claimed {
    let (rules, info) = (case.rules, case.rules.inst(opcode));
    let (results, width) = (usize::from(info.results), type_of(rules, info, 0).bits());
    let mut inputs = Allocated::valid(case, info)?.any_inputs(case);
    for (index, input) in (results..).zip(&mut inputs).filter(|each| each.0 >= 3) {
        let number = if let Some(Idle::Number(number)) = rules.idle(opcode, index) { number } else { 0 };
        *input = case.terms.like(*input, number as u128);
    }
    let (found, mut run) = (Done::by(case, info, &inputs)?, Run::new());
    let value = if role == InstRole::Copy {
        let named = || Some(run.register(case, rules.copied_register(info)?));
        Some(inputs.first().copied().or_else(named).ok_or(Stop::Excluded)?)
    } else {
        let base = inputs[1 - results];
        let number = case.terms.sext(inputs[2 - results], case.terms.width(base));
        let sum = if role == InstRole::Subtract { case.terms.sub(base, number) } else { case.terms.add(base, number) };
        match role {
            InstRole::Spill => {
                run.store(case, sum, inputs[0], FALSE, TRUE);
                None
            }
            InstRole::Reload => Some(run.load(case, sum, width / 8, TRUE).bits),
            _ => Some(sum),
        }
    };
    let results = value.map(|value| case.terms.zext(value, width)).into_iter().collect();
    Done { run, results }.matched_by(case, info, &found)
}
