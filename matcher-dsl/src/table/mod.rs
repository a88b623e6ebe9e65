//! Orders the rules and writes their tables.

mod order;
mod overlap;
mod tree;
mod witness;

use std::sync::LazyLock;

use tinsel_tables::bytecode::{Check, Writer, renumbered};
use tinsel_tables::{Action, Opcode, Place, Props, RuleId, RuleSet, Shape, Stage, Ty, TypeSet};

use crate::check::{Form, Unfinished};
use crate::{Compiled, Diagnostic, Sources, leak};

pub struct Tables {
    pub optimised: [&'static [u8]; 6],
    pub naive: [&'static [u8]; 6],
    pub always_legal: &'static [TypeSet],
}

/// Leaves the forms in order of precedence, so that a form's index is its [`RuleId`].
pub fn build(base: Option<&RuleSet>, checked: &mut Unfinished, errors: &mut Vec<Diagnostic>) -> Option<Tables> {
    let Unfinished { rules, forms, .. } = checked;
    if let Some(extra) = forms.get(usize::from(u16::MAX)) {
        errors.push(Diagnostic::new(extra.name_span, format!("a rule set has at most {} forms of rules", u16::MAX)));
        return None;
    }
    order::sort(forms, rules, errors);
    let naive = Stage::ALL.map(|stage| naive_table(forms, stage));
    let optimised = Stage::ALL.map(|stage| {
        let first = forms.partition_point(|form| form.rule.stage < stage);
        let of_stage = &forms[first..forms.partition_point(|form| form.rule.stage <= stage)];
        if let Some(base) = base.filter(|_| of_stage.iter().all(|form| form.is_settled)) {
            let added_before = forms[..first].iter().filter(|form| !form.is_settled).count();
            return leak(renumbered(base.tables[stage as usize], added_before as u16));
        }
        leak(tree::write(
            rules,
            of_stage.iter().zip(first..).map(|(form, id)| (RuleId(id as u16), in_order_of_use(form))),
        ))
    });
    let last_generic = rules.insts.iter().rposition(|inst| inst.props.contains(Props::GENERIC))?;
    // An access may be atomic, which the legalizer has to see.
    let always_legal = leak((0..=last_generic).map(|opcode| match rules.insts[opcode].accesses {
        0 => always_legal(forms, Opcode(opcode as u16)),
        _ => TypeSet::default(),
    }));
    Some(Tables { optimised, naive, always_legal })
}

/// A combine seldom fires, and a test of types that ordinary code passes is never the reason. So those come last.
fn in_order_of_use(form: &Form) -> Vec<Check> {
    static USUAL: LazyLock<[TypeSet; 2]> =
        LazyLock::new(|| [TypeSet::matching(Ty::is_pointer), TypeSet::matching(|ty| ty == Ty::S1)]);
    let is_usual = |check: &Check| {
        let Check::Type(_, types) = *check else { return false };
        [Ty::S8, Ty::S32, Ty::S64].iter().all(|&ty| types.contains(ty)) || USUAL.contains(&types)
    };
    let mut checks = form.checks.clone();
    if form.rule.stage == Stage::Combine {
        checks.sort_by_key(is_usual);
    }
    checks
}

/// Each rule in turn, with nothing shared.
fn naive_table(forms: &mut [Form], stage: Stage) -> &'static [u8] {
    let mut table = Writer::default();
    for (form, id) in forms.iter_mut().zip(0..).filter(|(form, _)| form.rule.stage == stage) {
        let next = table.try_();
        form.rule.checks = table.offset() as u32;
        form.checks.iter().for_each(|&check| table.check(check));
        table.accept(RuleId(id));
        table.fill(next, table.offset());
    }
    table.fail();
    leak(table.finish())
}

fn always_legal(forms: &[Form], opcode: Opcode) -> TypeSet {
    let key = |form: &Form| (form.rule.stage, form.root).cmp(&(Stage::Legalize, opcode));
    let clauses =
        &forms[forms.partition_point(|form| key(form).is_lt())..forms.partition_point(|form| key(form).is_le())];
    let is_always_legal = |shape: &Shape| {
        let admits = |check: &Check| matches!(*check, Check::Type(place, types) if place == Place::root(0) && types.contains(shape.example()));
        let excludes =
            |check: &Check| matches!(*check, Check::Type(place, _) if place == Place::root(0)) && !admits(check);
        let first = clauses.iter().find(|clause| !clause.checks.iter().any(excludes));
        first.is_some_and(|clause| clause.rule.action == Some(Action::Legal) && clause.checks[1..].iter().all(admits))
    };
    Shape::all().filter(is_always_legal).collect()
}

impl Unfinished {
    pub fn finish(self, tables: Tables, sources: Sources) -> Compiled {
        let rules = RuleSet {
            rules: leak(self.forms.iter().map(|form| form.rule)),
            tables: tables.optimised,
            naive_tables: tables.naive,
            always_legal: tables.always_legal,
            ..self.rules
        };
        let details = self.forms.into_iter().map(|form| form.details).collect();
        Compiled {
            rules,
            sources,
            details,
            inst_docs: self.inst_docs,
            kind_docs: self.kind_docs,
            variants: self.variants,
            paths: self.paths,
            forms: self.assembled_forms,
            mappings: self.mappings,
            routines: self.routines,
            roles: self.roles,
        }
    }
}
