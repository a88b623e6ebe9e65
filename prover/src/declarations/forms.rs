//! Declarations about the operands and the branches of an instruction, and its other forms.

use std::mem::discriminant;

use tinsel_tables::{Effect, Guard, ImmForm, InstInfo, OperandKind, Props, RuleSet};

use super::{Claimed, Done, wrong};
use crate::allocated::{Allocated, Condition, class_of, kind_of, stands_in, type_of};
use crate::case::{Case, Going, Stop, Style};
use crate::claim::Claims;
use crate::expr::{eval, fits};
use crate::logic::{FALSE, Term};
use crate::state::all_effects;

/// Whether one operand could be the other: they are as wide, and registers or the same sort of immediate.
pub fn are_alike(rules: &RuleSet, a: (&InstInfo, usize), b: (&InstInfo, usize)) -> bool {
    let sort = |(info, index)| {
        (type_of(rules, info, index).bits(), kind_of(rules, info, index).map(|kind| discriminant(&kind.form)))
    };
    sort(a) == sort(b)
}

/// A pass that has `old` puts in `new` without asking what the CPU has.
pub fn needs_no_more(old: &InstInfo, new: &InstInfo, claims: &mut Claims) {
    claims.require(old.needs.includes(new.needs), || format!("`{}` needs more of the CPU", new.name));
}

pub fn commuted(case: &mut Case, info: &'static InstInfo) -> Claimed {
    let [a, b] = info.commutes.map(|pair| [pair.0, pair.1].map(usize::from)).ok_or(Stop::Excluded)?;
    if type_of(case.rules, info, a).bits() != type_of(case.rules, info, b).bits() {
        // Nothing can exchange them.
        return Err(Stop::Excluded);
    }
    let mut inputs = Allocated::valid(case, info)?.any_inputs(case);
    let mut written = Done::by(case, info, &inputs)?;
    inputs.swap(a - usize::from(info.results), b - usize::from(info.results));
    let mut exchanged = Done::by(case, info, &inputs)?;
    // Which of two NaNs an operation on floats gives is left open.
    for index in (0..info.results.into()).filter(|&index| type_of(case.rules, info, index).is_float()) {
        for result in [&mut written.results[index], &mut exchanged.results[index]] {
            let (is_nan, usual) = (case.terms.is_nan(*result), case.terms.like(*result, u128::MAX));
            *result = case.terms.ite(is_nan, usual, *result);
        }
    }
    written.matched_by(case, info, &exchanged)
}

/// Layout changes only the opcode, and asks nothing of the other form.
pub fn relaxed(case: &mut Case, near: &'static InstInfo, far: &'static InstInfo) -> Claimed {
    if let Some(index) = (0..near.operands.len()).find(|&index| !are_alike(case.rules, (near, index), (far, index))) {
        return wrong(Condition::Suits(index).fault(far));
    }
    let old = Allocated::valid(case, near)?;
    old.show_all(case);
    let (new, mut claims) = (Allocated { info: far, ..old.clone() }, Claims::default());
    needs_no_more(near, far, &mut claims);
    let is_guarded_alike = far.props.contains(Props::PREDICABLE) && far.lines == near.lines;
    claims.require(!near.props.contains(Props::PREDICABLE) || is_guarded_alike, || {
        format!("`{}` may stand under a guard, which `{}` would not fit", near.name, far.name)
    });
    for (condition, holds) in new.conditions(case)? {
        claims.add(holds, || condition.fault(far));
    }
    let (same, choices) = stands_in(case, &old, &[new], &[])?;
    claims.0.extend(same.0);
    Ok((claims, choices))
}

/// A result that two inputs are tied to.
pub fn shared_tie(info: &InstInfo) -> Option<u8> {
    (0..info.results).find(|&result| info.operands.iter().filter(|input| input.tied_to == Some(result)).count() > 1)
}

pub fn ties(info: &InstInfo) -> Claimed {
    let result = info.operands[usize::from(shared_tie(info).ok_or(Stop::Excluded)?)].name;
    wrong(format!("two inputs are tied to `{result}`, and one register cannot hold both"))
}

/// Whether it is said never to fall through, though it jumps only under conditions.
pub fn claims_to_leave(info: &InstInfo) -> bool {
    let jumps = |effect: &Effect| matches!(effect, Effect::Jump(_) | Effect::JumpTable { .. } | Effect::Return);
    info.props.contains(Props::NO_FALLTHROUGH)
        && !info.does.iter().any(jumps)
        && all_effects(info.does).iter().any(jumps)
}

pub fn leaves(case: &mut Case, info: &'static InstInfo) -> Claimed {
    let inputs = Allocated::valid(case, info)?.any_inputs(case);
    let (run, mut claims) = (Done::by(case, info, &inputs)?.run, Claims::default());
    claims.add(case.terms.implies(run.continues, run.is_undefined), || "control goes on after it".to_owned());
    Ok((claims, Vec::new()))
}

pub fn opposite(case: &mut Case, branch: &'static InstInfo, other: &'static InstInfo) -> Claimed {
    let kinds = |info: &'static InstInfo| info.operands.iter().map(|operand| operand.kind);
    if !kinds(branch).eq(kinds(other)) || branch.results != other.results {
        return wrong(format!("`{}` has other operands", other.name));
    }
    let inputs = Allocated::valid(case, branch)?.any_inputs(case);
    let (mut own, mut opposite) = (Done::by(case, branch, &inputs)?, Done::by(case, other, &inputs)?);
    let mut claims = Claims::default();
    needs_no_more(branch, other, &mut claims);
    let agree = case.terms.eq(own.run.continues, opposite.run.continues);
    claims.add(case.terms.not(agree), || format!("`{}` is not taken just when this is not", other.name));
    let is_label = |&index: &usize| kind_of(case.rules, branch, index).is_some_and(|kind| kind.form == ImmForm::Label);
    let label = (0..branch.operands.len()).find(is_label).map(|index| inputs[index - usize::from(branch.results)]);
    for exit in own.run.exits.drain(..).chain(opposite.run.exits.drain(..)) {
        let goes_there = match (label, &exit.operands[..]) {
            (Some(label), &[target]) if exit.what == "jump" => {
                let [label, target] = [label, target].map(|each| case.terms.zext(each, 128));
                case.terms.eq(label, target)
            }
            _ => FALSE,
        };
        claims.add(case.terms.implies(exit.when, goes_there), || "one of them does not go to its label".to_owned());
    }
    opposite.run.continues = own.run.continues;
    let (rest, choices) = own.matched_by(case, branch, &opposite)?;
    claims.0.extend(rest.0);
    Ok((claims, choices))
}

/// The form of an access that also gives the sum of its base and its offset.
pub fn indexed(case: &mut Case, plain: &'static InstInfo, form: &'static InstInfo, is_pre: bool) -> Claimed {
    let (rules, results, count) = (case.rules, usize::from(plain.results), plain.operands.len());
    let is_offset = |&index: &usize| kind_of(rules, plain, index).is_some_and(|kind| kind.form == ImmForm::Number);
    let offset = (results + 1..count).rfind(is_offset).filter(|&offset| class_of(plain, offset - 1).is_some());
    let has_shape = form.results == plain.results + 1
        && form.operands.len() == count + 1
        && (0..count).all(|index| are_alike(rules, (plain, index), (form, index + usize::from(index >= results))));
    let Some(offset) = offset.filter(|_| has_shape) else {
        return wrong(format!(
            "`{}` must have the same operands, a base and an offset among them, and one more result",
            form.name
        ));
    };
    let inputs = Allocated::valid(case, form)?.any_inputs(case);
    let (base, step, mut unmoved) = (inputs[offset - 1 - results], inputs[offset - results], inputs.clone());
    unmoved[offset - results] = if is_pre { step } else { case.terms.like(step, 0) };
    let applies = fits(case, kind_of(rules, plain, offset).ok_or(Stop::Excluded)?, unmoved[offset - results])?;
    case.assume(applies)?;
    let (old, new) = (Done::by(case, plain, &unmoved)?, Done::by(case, form, &inputs)?);
    let (mut claims, choices) = old.matched_by(case, plain, &new)?;
    let width = case.terms.width(new.results[results]);
    let (base, step) = (case.terms.zext(base, width), case.terms.sext(step, width));
    let (sum, name) = (case.terms.add(base, step), format!("the moved base `{}`", form.operands[results].name));
    claims.refines(case, &name, &sum.into(), &new.results[results].into(), Style::Bits, FALSE);
    needs_no_more(plain, form, &mut claims);
    claims.require(form.align <= plain.align, || format!("`{}` needs more alignment", form.name));
    Ok((claims, choices))
}

/// What a condition means is known only from the guard itself, which lets its first block run just when that holds.
pub fn guard(case: &mut Case, guard: Guard) -> Claimed {
    let info = case.rules.inst(guard.opcode);
    let first = Allocated::valid(case, info)?;
    let mut inputs = first.any_inputs(case);
    let runs = Done::by(case, info, &inputs)?.run.continues;
    let mut second = first.clone();
    for (index, operand) in info.operands.iter().enumerate().skip(info.results.into()) {
        if operand.kind == OperandKind::Immediate(guard.kind) {
            let name = format!("{} of another guard", operand.name);
            second.operands[index] = second.variable(case, index, &name);
            second.show(case, index, &name);
            inputs[index - usize::from(info.results)] = second.operands[index];
        }
    }
    second.assume_valid(case)?;
    let other_runs = Done::by(case, info, &inputs)?.run.continues;
    let mut condition = |mut of: &Allocated, which: usize| -> Going<Term> {
        Ok(eval(case, guard.conditions[which], &mut of)?.signed(&mut case.terms, 32))
    };
    let (then, otherwise, other) = (condition(&first, 0)?, condition(&first, 1)?, condition(&second, 0)?);
    let (terms, mut claims) = (&mut case.terms, Claims::default());
    let (agree, is_then, is_else) = (terms.eq(runs, other_runs), terms.eq(then, other), terms.eq(otherwise, other));
    claims.add(terms.implies(is_then, agree), || "two guards with one condition do not branch alike".to_owned());
    let is_wrong = terms.and(is_else, agree);
    claims.add(terms.not(is_wrong), || "the condition after `else` is not the opposite of the first".to_owned());
    Ok((claims, Vec::new()))
}
