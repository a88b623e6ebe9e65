//! The declarations that the compiler acts on without a rule, each checked against the `does` of its instructions.

mod encoding;
mod forms;
mod lanes;
mod libcall;
mod roles;
mod sequence;

use tinsel_matcher_dsl::{Compiled, Routine, Span};
use tinsel_tables::{Action, Guard, InstInfo, InstRole, Opcode, Props, Rule, RuleSet};

use super::allocated::{run_on, type_of};
use super::case::{Case, Going, Style};
use super::claim::Claims;
use super::form::{Judge, Judgement};
use super::logic::{FALSE, SolverError, Term};
use super::run::Run;

/// Its `Debug` text names all that its proof reads, for the cache.
#[derive(Debug)]
pub enum Declaration {
    Commutes(Opcode),
    Relax(Opcode, Opcode),
    /// An `asm` of several lines, and what is known of each.
    Sequence(Opcode, Vec<sequence::Spelling>),
    Ties(Opcode),
    NoFallthrough(Opcode),
    Encoding(Opcode),
    Lanes(Opcode),
    Guard(Guard),
    Role(InstRole, Opcode),
    Opposite(Opcode, Opcode),
    Indexed {
        base: Opcode,
        form: Opcode,
        is_pre: bool,
    },
    Predicated(Opcode, Opcode),
    Merging(Opcode, Opcode),
    Libcall(&'static Rule, Option<Routine>),
}

/// What must hold, and the choices that may be made to suit.
type Claimed = Going<(Claims, Vec<Term>)>;

/// Those that `wanted` accepts, each with its name and place.
pub fn declarations(
    compiled: &Compiled,
    wanted: &dyn Fn(&str, Span) -> bool,
) -> Vec<(&'static str, Span, Declaration)> {
    let (rules, mut found) = (&compiled.rules, Vec::new());
    let is_machine = |opcode| !rules.props(opcode).contains(Props::GENERIC);
    for ((info, &(_, span)), opcode) in rules.insts.iter().zip(&compiled.inst_docs).zip((0..).map(Opcode)) {
        // Each order of an `op`'s operands is a form of its rules, and is proved as that.
        if !is_machine(opcode) || !wanted(info.name, span) {
            continue;
        }
        let own = [
            info.commutes.map(|_| Declaration::Commutes(opcode)),
            info.relaxed.map(|other| Declaration::Relax(opcode, other)),
            sequence::spellings(rules, info).map(|spellings| Declaration::Sequence(opcode, spellings)),
            forms::shared_tie(info).map(|_| Declaration::Ties(opcode)),
            forms::claims_to_leave(info).then_some(Declaration::NoFallthrough(opcode)),
            (info.pooled.is_none() && !encoding::doubtful_operands(rules, info).is_empty())
                .then_some(Declaration::Encoding(opcode)),
            lanes::are_promised(info).then_some(Declaration::Lanes(opcode)),
            rules.guards.iter().find(|guard| guard.opcode == opcode).map(|&guard| Declaration::Guard(guard)),
        ];
        found.extend(own.into_iter().flatten().map(|declaration| (info.name, span, declaration)));
    }
    for &(role, opcode, span) in compiled.roles.iter().filter(|role| roles::PROVED.contains(&role.0)) {
        found.push((rules.inst(opcode).name, span, Declaration::Role(role, opcode)));
    }
    for variants in &compiled.variants {
        for (&(base, form), &span) in variants.pairs.iter().zip(&variants.spans) {
            let declaration = match variants.kind.as_str() {
                _ if !is_machine(base) || !is_machine(form) => continue,
                // The rule compiler works out the opposites of a branch that is its own, from all its inputs.
                "opposite" if base != form => Declaration::Opposite(base, form),
                kind @ ("pre" | "post") => Declaration::Indexed { base, form, is_pre: kind == "pre" },
                "predicated" if rules.inst(base).lanes.is_some() => Declaration::Predicated(base, form),
                "merging" if rules.inst(base).lanes.is_some() => Declaration::Merging(base, form),
                _ => continue,
            };
            found.push((rules.inst(base).name, span, declaration));
        }
    }
    for (clause, details) in rules.rules.iter().zip(&compiled.details) {
        if let Some(Action::Libcall { name, .. }) = clause.action
            && wanted(name, details.span)
        {
            let routine = compiled.routines.iter().rfind(|routine| routine.symbol == name);
            found.push((name, details.span, Declaration::Libcall(clause, routine.cloned())));
        }
    }
    found.retain(|&(name, span, _)| wanted(name, span));
    found
}

impl Declaration {
    /// The word that makes it.
    pub fn word(&self) -> &'static str {
        match self {
            Declaration::Commutes(_) => "commutes",
            Declaration::Relax(..) => "relax",
            Declaration::Sequence(..) => "asm",
            Declaration::Ties(_) => "inst",
            Declaration::NoFallthrough(_) => "no_fallthrough",
            Declaration::Encoding(_) => "bits",
            Declaration::Lanes(_) => "lanes",
            Declaration::Guard(_) => "guards",
            Declaration::Role(..) => "role",
            Declaration::Opposite(..) => "variant opposite",
            Declaration::Indexed { is_pre: true, .. } => "variant pre",
            Declaration::Indexed { .. } => "variant post",
            Declaration::Predicated(..) => "variant predicated",
            Declaration::Merging(..) => "variant merging",
            Declaration::Libcall(Rule { action: Some(Action::Libcall { runtime: true, .. }), .. }, _) => "runtime",
            Declaration::Libcall(..) => "libcall",
        }
    }

    pub fn judge(&self, judge: &mut Judge) -> Result<Judgement, SolverError> {
        let rules = judge.rules;
        let judgement = match *self {
            Declaration::Commutes(opcode) => judge.judge(|case| forms::commuted(case, rules.inst(opcode))),
            Declaration::Relax(a, b) => judge.judge(|case| forms::relaxed(case, rules.inst(a), rules.inst(b))),
            Declaration::Sequence(opcode, ref spellings) => {
                judge.judge(|case| sequence::claims(case, rules.inst(opcode), spellings))
            }
            Declaration::Ties(opcode) => judge.judge(|_| forms::ties(rules.inst(opcode))),
            Declaration::NoFallthrough(opcode) => judge.judge(|case| forms::leaves(case, rules.inst(opcode))),
            Declaration::Encoding(opcode) => judge.judge(|case| encoding::claims(case, rules.inst(opcode))),
            Declaration::Lanes(opcode) => judge.judge(|case| lanes::claims(case, rules.inst(opcode))),
            Declaration::Guard(guard) => judge.judge(|case| forms::guard(case, guard)),
            Declaration::Role(role, opcode) => judge.judge(|case| roles::claims(case, role, opcode)),
            Declaration::Opposite(a, b) => judge.judge(|case| forms::opposite(case, rules.inst(a), rules.inst(b))),
            Declaration::Indexed { base, form, is_pre } => {
                judge.judge(|case| forms::indexed(case, rules.inst(base), rules.inst(form), is_pre))
            }
            Declaration::Predicated(a, b) => judge.judge(|case| lanes::predicated(case, rules.inst(a), rules.inst(b))),
            Declaration::Merging(a, b) => judge.judge(|case| lanes::merging(case, rules.inst(a), rules.inst(b))),
            Declaration::Libcall(clause, ref routine) => libcall::judge(judge, clause, routine.as_ref()),
        }?;
        Ok(match judgement {
            Judgement::Refuted(counterexample) => Judgement::Refuted(counterexample.between(self.sides(rules))),
            other => other,
        })
    }

    /// What the two things that must agree are called.
    fn sides(&self, rules: &RuleSet) -> [String; 2] {
        let named = |opcode| format!("`{}`", rules.inst(opcode).name);
        match *self {
            Declaration::Relax(base, form)
            | Declaration::Opposite(base, form)
            | Declaration::Indexed { base, form, .. }
            | Declaration::Merging(base, form)
            | Declaration::Predicated(base, form) => [named(base), named(form)],
            Declaration::Commutes(opcode) => [named(opcode), "the other order".to_owned()],
            Declaration::Encoding(opcode) => [named(opcode), "its twin".to_owned()],
            Declaration::Sequence(..) => ["`does`", "`asm`"].map(str::to_owned),
            Declaration::Libcall(..) => ["the opcode", "the routine"].map(str::to_owned),
            _ => ["the declaration", "`does`"].map(str::to_owned),
        }
    }
}

/// A declaration that is wrong whatever the operands are.
fn wrong(fault: String) -> Claimed {
    let mut claims = Claims::default();
    claims.add(FALSE, || fault);
    Ok((claims, Vec::new()))
}

/// What an instruction has done with some inputs.
struct Done {
    run: Run,
    results: Vec<Term>,
}

impl Done {
    fn by(case: &mut Case, info: &'static InstInfo, inputs: &[Term]) -> Going<Done> {
        let mut run = Run::new();
        let results = run_on(case, info, inputs, &mut run)?;
        Ok(Done { run, results })
    }

    /// What must hold for `new` to do the same. The results are those of `info`, and `new` may have more.
    fn matched_by(self, case: &mut Case, info: &InstInfo, new: &Done) -> Claimed {
        let (mut claims, is_defined) =
            (Claims::default(), case.terms.and_not(self.run.has_meaning, self.run.is_undefined));
        case.assume(is_defined)?;
        for (index, (&was, &is)) in self.results.iter().zip(&new.results).enumerate() {
            let ty = type_of(case.rules, info, index);
            let style = if ty.is_float() { Style::Typed(ty) } else { Style::Bits };
            let name = format!("the result `{}`", info.operands[index].name);
            claims.refines(case, &name, &was.into(), &is.into(), style, FALSE);
        }
        claims.same_effects(case, &self.run, &new.run);
        claims.keeps_accesses(case, &self.run, &new.run);
        claims.same_registers(case, &self.run, &new.run);
        Ok((claims, self.run.choices))
    }
}
