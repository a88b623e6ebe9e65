//! `bits`: whatever operands fit have an encoding, and two sets of them share one only if they do the same.

use tinsel_tables::{Encoding, FieldSource, ImmForm, InstInfo, Leaf, RuleSet};

use super::{Claimed, forms};
use crate::allocated::{Allocated, class_of, index_of, kind_of, stands_in};
use crate::case::{Case, Going, Stop};
use crate::claim::Claims;
use crate::expr::{Inputs, Locals, Value, eval, fits, leaves};
use crate::logic::{TRUE, Term, Verdict};

/// The operands that the rule compiler cannot see to have fields wide enough.
pub fn doubtful_operands(rules: &RuleSet, info: &InstInfo) -> Vec<usize> {
    if info.encoding.longest() == 0 || forms::shared_tie(info).is_some() {
        return Vec::new();
    }
    let (mut computed, mut plain) = (Vec::from_iter(info.requires), Vec::new());
    for run in info.encoding.nested() {
        computed.extend(run.branches.iter().map(|branch| branch.condition));
        for field in run.fields {
            match field.source {
                FieldSource::Operand(index) => plain.push(usize::from(index)),
                FieldSource::Expr(id) => computed.push(id),
            }
        }
    }
    let operand = |leaf| if let Leaf::Operand(place) = leaf { Some(usize::from(place.operand)) } else { None };
    let computed: Vec<_> = computed.into_iter().flat_map(|id| leaves(rules, id)).filter_map(operand).collect();
    let is_doubtful = |&index: &usize| {
        let is_it = |&other: &usize| other == index || info.operands[other].tied_to == Some(index as u8);
        let is_computed = computed.iter().any(is_it);
        match (class_of(info, index).map(|class| rules.class(class).order), kind_of(rules, info, index)) {
            (Some(members), _) => {
                let number = |at: usize| rules.register(members[at]).number;
                is_computed || (0..members.len()).any(|at| (0..at).any(|earlier| number(earlier) == number(at)))
            }
            // The target of a jump may follow from the layout.
            (_, Some(kind)) if kind.form == ImmForm::Label => is_computed || plain.contains(&index),
            (_, Some(kind)) => matches!(kind.form, ImmForm::Number | ImmForm::Enum(_) | ImmForm::RegisterList(_)),
            _ => false,
        }
    };
    (0..info.operands.len()).filter(|&index| info.operands[index].tied_to.is_none()).filter(is_doubtful).collect()
}

pub fn claims(case: &mut Case, info: &'static InstInfo) -> Claimed {
    let (mut inst, doubtful) = (Allocated::new(case, info), doubtful_operands(case.rules, info));
    let mut has_absent = false;
    // An absent index leaves its scale out of the bits, and as a case of its own also out of the meaning.
    for &index in doubtful.iter().filter(|_| info.encoding.varies()) {
        let members = class_of(info, index).map_or(&[][..], |class| case.rules.class(class).order);
        if let Some(&zero) = members.iter().find(|&&reg| case.rules.is_zero(reg)) {
            let (own, zero) = (inst.operands[index], index_of(case, zero));
            if case.choose(|_| Ok(vec![0, 1]))? == 1 {
                has_absent = true;
                inst.operands.iter_mut().filter(|operand| **operand == own).for_each(|operand| *operand = zero);
            } else {
                let is_zero = case.terms.eq(own, zero);
                let is_present = case.terms.not(is_zero);
                case.assume(is_present)?;
            }
        }
    }
    inst.assume_valid(case)?;
    inst.show_all(case);
    let mut twin = inst.clone();
    for (index, operand) in info.operands.iter().enumerate() {
        if let Some(result) = operand.tied_to {
            twin.operands[index] = twin.operands[usize::from(result)];
        } else if doubtful.contains(&index) {
            let name = format!("{} of a twin with the same bits", operand.name);
            twin.operands[index] = twin.variable(case, index, &name);
            twin.show(case, index, &name);
        }
    }
    twin.assume_valid(case)?;
    let (own, other) = (Encoded::of(case, &inst)?, Encoded::of(case, &twin)?);
    let mut claims = Claims::default();
    claims.add(own.exists, || "a field has no value".to_owned());
    let mut are_twins = TRUE;
    for (&a, &b) in own.fields.iter().zip(&other.fields) {
        let is_same = case.terms.eq(a, b);
        are_twins = case.terms.and(are_twins, is_same);
    }
    let are_same: Vec<_> = doubtful.iter().map(|&at| case.terms.eq(inst.operands[at], twin.operands[at])).collect();
    let are_same = case.terms.all(are_same);
    let (clash, assumed) = (case.terms.and_not(are_twins, are_same), case.assumptions());
    let clash = case.terms.and(assumed, clash);
    // Nearly always there are no twins, and then the meaning need not be looked at.
    if is_impossible(case, info, clash)? {
        return Ok((claims, Vec::new()));
    }
    // What follows relies on a solver to tell which operands of such twins must be the same.
    if info.encoding.varies() && !case.decider.has_solver() {
        return Err(Stop::Unknown("it needs a solver".to_owned()));
    }
    for index in doubtful {
        let (own, other) = (inst.operands[index], twin.operands[index]);
        let is_same = case.terms.eq(own, other);
        let differs = case.terms.and_not(clash, is_same);
        if is_impossible(case, info, differs)? {
            twin.operands.iter_mut().filter(|operand| **operand == other).for_each(|operand| *operand = own);
        }
    }
    let (same, choices) = stands_in(case, &inst, &[twin], &[])?;
    for mut claim in same.0 {
        // What the bits leave open beside an absent index must not matter at all, which is far quicker to show.
        claim.holds = if has_absent { claim.holds } else { case.terms.implies(are_twins, claim.holds) };
        claim.fault = format!("other operands have the same encoding, and {}", claim.fault);
        claims.0.push(claim);
    }
    Ok((claims, choices))
}

/// Splitting an encoding that varies into cases would only slow the solver down.
fn is_impossible(case: &mut Case, info: &InstInfo, formula: Term) -> Going<bool> {
    let verdict = match info.encoding.varies() && case.decider.has_solver() {
        true => case.decider.decide_for_all(&mut case.terms, formula, &[])?,
        false => case.decider.decide(&mut case.terms, formula)?,
    };
    Ok(matches!(verdict, Verdict::Impossible))
}

/// An instruction's bits, as far as they vary.
struct Encoded<'a> {
    inst: &'a Allocated,
    /// The condition of each branch and the value of each field, or zero where those are not reached.
    fields: Vec<Term>,
    exists: Term,
}

impl<'a> Encoded<'a> {
    fn of(case: &mut Case, inst: &'a Allocated) -> Going<Encoded<'a>> {
        // How far away a label is matters only here.
        for (index, &operand) in inst.operands.iter().enumerate() {
            if let Some(kind) = kind_of(case.rules, inst.info, index).filter(|kind| kind.form == ImmForm::Label) {
                let is_in_reach = fits(case, kind, operand)?;
                case.assume(is_in_reach)?;
            }
        }
        let mut encoded = Encoded { inst, fields: Vec::new(), exists: TRUE };
        encoded.add(case, &inst.info.encoding, TRUE)?;
        Ok(encoded)
    }

    fn add(&mut self, case: &mut Case, run: &Encoding, when: Term) -> Going<()> {
        for field in run.fields {
            let (value, is_signed) = match field.source {
                FieldSource::Operand(index) if self.is_left_to_linker(case, index.into()) => continue,
                FieldSource::Operand(index) => self.operand(case, index.into())?,
                FieldSource::Expr(id) => (eval(case, id, self)?, false),
            };
            let whole = if is_signed { value.signed(&mut case.terms, 64) } else { value.unsigned(&mut case.terms, 64) };
            let whole = case.terms.sext(whole, 128);
            let bits = case.terms.extract(whole, field.from.into(), field.width.into());
            self.push(case, &value, bits, when);
        }
        for branch in run.branches {
            let condition = eval(case, branch.condition, self)?;
            let holds = condition.holds(&mut case.terms);
            self.push(case, &condition, holds, when);
            let paths = [case.terms.and(when, holds), case.terms.and_not(when, holds), when];
            for (run, when) in [&branch.then, &branch.otherwise, &branch.after].into_iter().zip(paths) {
                self.add(case, run, when)?;
            }
        }
        Ok(())
    }

    fn push(&mut self, case: &mut Case, source: &Value, bits: Term, when: Term) {
        let terms = &mut case.terms;
        let (exists, zero) = (source.exists(terms), terms.like(bits, 0));
        let is_fine = terms.implies(when, exists);
        self.exists = terms.and(self.exists, is_fine);
        self.fields.push(terms.ite(when, bits, zero));
    }

    fn is_left_to_linker(&self, case: &Case, index: usize) -> bool {
        kind_of(case.rules, self.inst.info, index).is_some_and(|kind| matches!(kind.form, ImmForm::Symbol { .. }))
    }

    /// What a field sees of an operand, and whether that is signed.
    fn operand(&mut self, case: &mut Case, index: usize) -> Going<(Value, bool)> {
        let value = self.inst.leaf(case, Leaf::Operand(tinsel_tables::Place::root(index as u8)))?;
        let Some(encode) = kind_of(case.rules, self.inst.info, index).and_then(|kind| kind.encode) else {
            return Ok((value, true));
        };
        let mut locals = Locals::default();
        locals.set(0, value);
        Ok((locals.eval(case, encode, &mut |_: &mut Case, _| Ok(Value::default()), TRUE)?, false))
    }
}

impl Inputs for Encoded<'_> {
    fn leaf(&mut self, case: &mut Case, leaf: Leaf) -> Going<Value> {
        let Leaf::Operand(place) = leaf else { return self.inst.leaf(case, leaf) };
        let (value, _) = self.operand(case, place.operand.into())?;
        let Some(kind) = kind_of(case.rules, self.inst.info, place.operand.into()) else { return Ok(value) };
        let (exists, bits) = (value.exists(&mut case.terms), value.unsigned(&mut case.terms, kind.width.into()));
        Ok(Value::vector(bits).only_if(&mut case.terms, exists))
    }
}
