//! Looks for inputs on which a claim fails.
//!
//! Where the pattern leaves something open, such as the upper bits of `G_ANYEXT`, a claim fails only if it does so for
//! every way of filling that in. Likely ways are tried first, since a solver is slow with quantifiers.

use super::case::{Case, Going, Stop};
use super::claim::Claim;
use super::logic::{FALSE, Model, Op, TRUE, Term, Terms, Verdict};

/// How many inputs that pass its guards a rule that is marked `unproved` is tried on, in each case.
const TRIALS: usize = 2000;
/// How many nodes are evaluated in looking for one such input, before the solver is asked.
const EXPLORED_NODES: usize = 20_000;
/// How often a filling that works for one input is added before the solver is left to it.
const MAX_REFINEMENTS: usize = 3;
/// All the fillings of this many bits are tried.
const MAX_ENUMERATED_BITS: usize = 4;

pub const NO_ANSWER: &str = "the solver gave no answer in time";

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Method {
    Prove,
    Test,
}

/// The first claim that fails, and a small input on which it does.
pub fn refute<'c>(
    case: &mut Case,
    claims: &'c [Claim],
    choices: &[Term],
    method: Method,
) -> Going<Option<(&'c Claim, Model)>> {
    let found = refute_once(case, claims, choices, method)?;
    if found.is_some() || method == Method::Prove {
        return Ok(found);
    }
    // Poison excuses any result, so a promise such as `exact` is a guard that tests must meet too.
    let mut poison: Vec<_> =
        claims.iter().filter_map(|claim| Some(&claim.sides.as_ref()?.0.poison)).flatten().copied().collect();
    poison.retain(|&poison| {
        case.terms.value(poison).is_none()
            && case.terms.variables(poison).iter().any(|&input| case.terms.width(input) > 1)
    });
    let is_poison = case.terms.any(poison);
    if is_poison == FALSE {
        return Ok(None);
    }
    case.assumed.push(case.terms.not(is_poison));
    let found = refute_once(case, claims, choices, method);
    case.assumed.pop();
    if let Err(Stop::Excluded) = found { Ok(None) } else { found }
}

fn refute_once<'c>(
    case: &mut Case,
    claims: &'c [Claim],
    choices: &[Term],
    method: Method,
) -> Going<Option<(&'c Claim, Model)>> {
    let assumed = case.assumptions();
    let is_open = |terms: &Terms, term: Term| terms.variables(term).iter().any(|variable| choices.contains(variable));
    // The claims that depend on a choice must all hold for the same one.
    let all_open = is_open(&case.terms, assumed);
    let (open, closed): (Vec<_>, Vec<_>) =
        claims.iter().partition(|claim| all_open || is_open(&case.terms, claim.holds));
    let starts = if method == Method::Test { Some(passing_inputs(case)?) } else { None };
    let mut unknown = None;
    for group in closed.into_iter().map(|claim| vec![claim]).chain([open]) {
        let holds = case.terms.all(group.iter().map(|claim| claim.holds));
        if holds == TRUE {
            continue;
        }
        let fails = case.terms.and_not(assumed, holds);
        match search(case, fails, &group, choices, starts.as_deref()) {
            Ok(Some(model)) => {
                let failed = group.iter().find(|claim| case.terms.eval(claim.holds, &model) == 0);
                return Ok(Some((failed.unwrap_or(&group[0]), model)));
            }
            Ok(None) => {}
            // A later claim may still be refuted, which says more.
            Err(Stop::Unknown(why)) => unknown = Some(why),
            Err(other) => return Err(other),
        }
    }
    unknown.map_or(Ok(None), |why| Err(Stop::Unknown(why)))
}

fn settled(verdict: Verdict) -> Going<Option<Model>> {
    match verdict {
        Verdict::Possible(model) => Ok(Some(model)),
        Verdict::Impossible => Ok(None),
        Verdict::Unknown => Err(Stop::Unknown(NO_ANSWER.to_owned())),
    }
}

/// An input for which a case's assumptions hold.
pub fn witness(case: &mut Case, seed: u64) -> Going<Option<Model>> {
    let assumed = case.assumptions();
    match case.terms.guess(assumed, 32, seed) {
        Some(model) => Ok(Some(model)),
        None => settled(case.decider.decide(&mut case.terms, assumed)?),
    }
}

/// Inputs for which a case's assumptions hold, from which tests set out. Each comparison in those goes both ways among
/// them if that can be arranged, so that a part of a guard which chance seldom meets is tested too.
fn passing_inputs(case: &mut Case) -> Going<Vec<Model>> {
    let assumed = case.assumptions();
    let mut inputs = match case.terms.explore(assumed, EXPLORED_NODES) {
        Some(input) => vec![input],
        None => match case.decider.decide(&mut case.terms, assumed)? {
            Verdict::Possible(input) => vec![input],
            Verdict::Impossible => return Err(Stop::Excluded),
            Verdict::Unknown => return Err(Stop::Unknown("no input was found that passes its guards".to_owned())),
        },
    };
    for comparison in case.terms.reachable(&[assumed]) {
        if !matches!(case.terms.node(comparison).op, Op::Eq | Op::ULt | Op::SLt) {
            continue;
        }
        let other_way = case.terms.is(comparison, 1 ^ case.terms.eval(comparison, &inputs[0]));
        if inputs.iter().all(|input| case.terms.eval(other_way, input) == 0) {
            let wanted = case.terms.and(assumed, other_way);
            inputs.extend(match case.terms.explore(wanted, EXPLORED_NODES) {
                None => case.decider.find_briefly(&mut case.terms, wanted)?,
                found => found,
            });
        }
    }
    Ok(inputs)
}

/// With `starts`, it only tests.
fn search(
    case: &mut Case,
    fails: Term,
    claims: &[&Claim],
    choices: &[Term],
    starts: Option<&[Model]>,
) -> Going<Option<Model>> {
    let variables = case.terms.variables(fails);
    let (choices, inputs): (Vec<_>, Vec<_>) = variables.into_iter().partition(|variable| choices.contains(variable));
    let fillings = fillings(&mut case.terms, &choices, claims);
    let instances: Vec<_> = fillings.iter().map(|filling| case.terms.substitute(fails, filling)).collect();
    let mut always_fails = case.terms.all(instances);
    for _ in 0..=MAX_REFINEMENTS {
        let found = match starts {
            None => settled(case.decider.decide(&mut case.terms, always_fails)?)?,
            Some(starts) => {
                let assumed = case.assumptions();
                let found = case.terms.test(assumed, always_fails, starts, TRIALS);
                found.or_else(|| case.terms.find_among_ties(always_fails))
            }
        };
        let Some(mut model) = found else { return Ok(None) };
        case.terms.shrink(always_fails, &mut model);
        let pinned: Vec<_> = inputs
            .iter()
            .map(|&input| (input, case.terms.like(input, model.get(&input).copied().unwrap_or(0))))
            .collect();
        let fails_here = case.terms.substitute(fails, &pinned);
        let succeeds_here = case.terms.not(fails_here);
        let way_out =
            if choices.is_empty() { None } else { settled(case.decider.decide(&mut case.terms, succeeds_here)?)? };
        let Some(way_out) = way_out else {
            let shown: Vec<_> =
                fillings[0].iter().map(|&(choice, value)| (choice, case.terms.eval(value, &model))).collect();
            model.extend(shown);
            return Ok(Some(model));
        };
        let filling: Vec<_> = choices
            .iter()
            .map(|&choice| (choice, case.terms.like(choice, way_out.get(&choice).copied().unwrap_or(0))))
            .collect();
        let instance = case.terms.substitute(fails, &filling);
        always_fails = case.terms.and(always_fails, instance);
    }
    settled(case.decider.decide_for_all(&mut case.terms, fails, &choices)?)
}

/// The likely values of the choices: what the result has in their place, and each value of single bits.
fn fillings(terms: &mut Terms, choices: &[Term], claims: &[&Claim]) -> Vec<Vec<(Term, Term)>> {
    let mut pieces = Vec::new();
    for (old, new, _) in claims.iter().filter_map(|claim| claim.sides.as_ref()).filter(|_| !choices.is_empty()) {
        align(terms, old.bits, new.bits, choices, &mut pieces);
    }
    let mut fillings = vec![Vec::new()];
    for &choice in choices {
        let (width, mut taken) = (terms.width(choice), 0);
        let mut value = terms.constant(0, width);
        for &(_, low, piece) in pieces.iter().filter(|piece| piece.0 == choice) {
            let bits = super::logic::mask(terms.width(piece)) << low;
            if taken & bits == 0 {
                let wide = terms.zext(piece, width);
                let placed = terms.shift_by(Op::Shl, wide, low);
                (value, taken) = (terms.or(value, placed), taken | bits);
            }
        }
        let mut values = vec![value];
        if width == 1 && taken == 0 && fillings.len() < 1 << MAX_ENUMERATED_BITS {
            values.push(TRUE);
        }
        fillings = values
            .iter()
            .flat_map(|&value| fillings.iter().map(move |rest| [&rest[..], &[(choice, value)]].concat()))
            .collect();
    }
    fillings
}

/// Finds the parts of `new` that lie where `old` has bits of a choice, each with the lowest such bit.
fn align(terms: &mut Terms, old: Term, new: Term, choices: &[Term], pieces: &mut Vec<(Term, u32, Term)>) {
    match terms.view(old) {
        _ if choices.contains(&old) => pieces.push((old, 0, new)),
        (Op::Extract(low), whole, _) if choices.contains(&whole) => pieces.push((whole, low, new)),
        (Op::Concat, high, low) => {
            let (new_high, new_low) = terms.split(new, terms.width(low));
            align(terms, high, new_high, choices, pieces);
            align(terms, low, new_low, choices, pieces);
        }
        (Op::Ite, _, then) => {
            align(terms, then, new, choices, pieces);
            align(terms, terms.node(old).args[2], new, choices, pieces);
        }
        (Op::Not, inner, _) => {
            let new = terms.not(new);
            align(terms, inner, new, choices, pieces);
        }
        _ => {}
    }
}
