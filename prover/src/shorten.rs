//! A `shorten` rule: two machine instructions on the same registers. This mirrors the pass that applies them.

use tinsel_tables::{ImmKind, InstInfo, OperandKind, ShortOperand, Shortening};

use super::allocated::{Allocated, Condition, class_of, index_of, stands_in};
use super::case::{Case, Going, Stop};
use super::claim::Claims;
use super::expr::{Value, eval, holds};
use super::logic::Term;
use super::state::read_by_name;

/// What must hold for the shorter instruction to do what the longer does, and the choices that the longer leaves open.
pub fn claims(case: &mut Case, long: &'static InstInfo, rule: &Shortening) -> Going<(Claims, Vec<Term>)> {
    let long = Allocated::valid(case, long)?;
    long.show_all(case);
    let mut short = Allocated { info: case.rules.inst(rule.to), operands: Vec::new() };
    let mut dead = Vec::new();
    for (&source, operand) in rule.operands.iter().zip(short.info.operands) {
        let term = match (source, operand.kind) {
            (ShortOperand::Clobber(reg), _) => {
                dead.push(index_of(case, reg));
                dead[dead.len() - 1]
            }
            (ShortOperand::Same(index), OperandKind::Immediate(kind)) => {
                let value = Value::vector(long.operands[usize::from(index)]);
                held(case, &value, case.rules.imm_kind(kind))?
            }
            (ShortOperand::Computed(value), OperandKind::Immediate(kind)) => {
                let value = eval(case, value, &mut &long)?;
                held(case, &value, case.rules.imm_kind(kind))?
            }
            (ShortOperand::Same(index), _) if class_of(long.info, index.into()).is_some() => {
                long.operands[usize::from(index)]
            }
            _ => return Err(Stop::Excluded),
        };
        short.operands.push(term);
    }
    if let Some(guard) = rule.guard {
        let holds = holds(case, guard, &mut &long)?;
        case.assume(holds)?;
    }
    let mut claims = Claims::default();
    for (condition, holds) in short.conditions(case)? {
        match condition {
            // The pass sees to the others.
            Condition::ResultsApart | Condition::Requires => claims.add(holds, || condition.fault(short.info)),
            _ => case.assume(holds)?,
        }
    }
    claims.require(short.info.switched_lanes().is_some() == long.info.switched_lanes().is_some(), || {
        "only one of them heeds which lanes are on".to_owned()
    });
    let was_hidden = read_by_name(case.rules, long.info);
    for reg in read_by_name(case.rules, short.info).into_iter().filter(|&reg| !case.rules.units(reg).is_empty()) {
        claims.require(was_hidden.contains(&reg), || {
            format!(
                "`{}` reads `{}` by name, so that would be taken for dead",
                short.info.name,
                case.rules.register(reg).name
            )
        });
    }
    let (same, choices) = stands_in(case, &long, &[short], &dead)?;
    claims.0.extend(same.0);
    Ok((claims, choices))
}

/// A number as an operand of a kind, which must hold all of it.
fn held(case: &mut Case, value: &Value, kind: &ImmKind) -> Going<Term> {
    let terms = &mut case.terms;
    let (whole, held) = (value.signed(terms, 128), value.signed(terms, kind.width.into()));
    let ways = [terms.sext(held, 128), terms.zext(held, 128)].map(|extended| terms.eq(extended, whole));
    let (is_whole, exists) = (terms.any(ways), value.exists(terms));
    case.assume(is_whole)?;
    case.assume(exists)?;
    Ok(held)
}
