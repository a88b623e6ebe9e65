//! Says which rules fired, and why others did not.

use tinsel_ir::mir::{Function, Inst, Origin};
use tinsel_ir::text::Printer;
use tinsel_ir::{Context, Error, GENERIC, Machine};
use tinsel_tables::bytecode::{Check, Op, Reader, Source};
use tinsel_tables::{Env, Expr, ExprId, Leaf, MemField, Place, Query, RuleId, RuleSet, Stage};

use super::Matcher;
use super::inputs::Inputs;

/// The most near misses that are shown for one instruction.
const MAX_MISSES: usize = 4;

/// How much a [`Matcher`] records.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum Tracing {
    /// Nothing.
    #[default]
    Off,
    /// Each rule that fires.
    Rules,
    /// Each rule that fires, with its instruction and the rules that nearly did. This is slow.
    Explain,
}

/// One use of a rule.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Firing {
    /// The rule.
    pub rule: RuleId,
    /// Its root.
    pub inst: Inst,
    /// Where the root came from.
    pub origin: Origin,
    /// With [`Tracing::Explain`], the root as it was.
    pub before: String,
    /// With [`Tracing::Explain`], the rules that would have won but for one check, closest first.
    pub misses: Vec<Miss>,
}

/// A rule that nearly matched.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Miss {
    /// The rule.
    pub rule: RuleId,
    /// The check that failed.
    pub reason: String,
    /// If that check asks only about the CPU, what it found.
    features: Option<String>,
}

impl Miss {
    /// The rule's name and place, and the reason.
    pub fn describe(&self, rules: &RuleSet) -> String {
        format!("{}: {}", rules.describe(self.rule), self.reason)
    }
}

/// How near a rule came. Nearer sorts first.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
struct Nearness {
    wrong_shape: bool,
    checks_left: usize,
}

impl Matcher {
    /// Sets what is recorded from now on.
    pub fn set_tracing(&mut self, tracing: Tracing) {
        self.tracing = tracing;
    }

    /// What has been recorded since the last call.
    pub fn take_firings(&mut self) -> Vec<Firing> {
        std::mem::take(&mut self.firings)
    }

    /// Records that the last match's rule is used, if tracing is on.
    #[cold]
    pub(crate) fn record(&mut self, rule: RuleId, function: &Function, context: &Context) {
        let (inst, stage) = (self.matched.root(), context.machine.rules.rule(rule).stage);
        let mut firing =
            Firing { rule, inst, origin: function[inst].origin, before: String::new(), misses: Vec::new() };
        if self.tracing == Tracing::Explain {
            let printer = Printer::new(context.module, context.machine.rules).with_lasting_numbers();
            firing.before = printer.inst(function, inst);
            firing.misses = self.misses(stage, Some(rule), function, context, inst);
        }
        self.firings.push(firing);
    }

    #[inline]
    pub(crate) fn is_tracing(&self) -> bool {
        self.tracing != Tracing::Off
    }

    /// The error for an instruction that no rule of a stage covers.
    #[cold]
    pub(crate) fn no_rule(&mut self, stage: Stage, function: &Function, context: &Context, inst: Inst) -> Error {
        let rules = context.machine.rules;
        let shown = Printer::new(context.module, rules).inst(function, inst);
        let misses = self.misses(stage, None, function, context, inst);
        let is_targets = usize::from(function.opcode(inst).0) >= GENERIC.insts.len();
        if let Some(Miss { rule, features: Some(features), .. }) = misses.first().filter(|_| is_targets) {
            let error = Error::new(format!("this CPU has no instruction for `{}`", shown.trim()));
            return error.note(format!("{}: the CPU {features}", rules.describe(*rule))).at(function[inst].origin);
        }
        let mut error = Error::new(format!("no `{}` rule covers `{}`", stage.keyword(), shown.trim()));
        let types = function.inputs(inst).iter().filter_map(|input| input.value());
        let types: Vec<_> = types.map(|value| function.ty(value).to_string()).collect();
        if !types.is_empty() {
            error = error.note(format!("its inputs are {}", types.join(", ")));
        }
        if misses.is_empty() {
            error = error.note(format!("none starts with {}", rules.inst(function.opcode(inst)).name));
        }
        misses.iter().fold(error, |error, miss| error.note(miss.describe(rules))).at(function[inst].origin)
    }

    /// The rules that come before `winner` and came closest. Beside a winner, only those of the right shape count.
    fn misses(
        &mut self,
        stage: Stage,
        winner: Option<RuleId>,
        function: &Function,
        context: &Context,
        root: Inst,
    ) -> Vec<Miss> {
        let rules = context.machine.rules;
        self.matched.start(function, root);
        self.trail.clear();
        let earlier = (0..winner.map_or(rules.rules.len() as u16, |winner| winner.0)).map(RuleId);
        let of_stage = earlier.filter(|&rule| rules.rule(rule).stage == stage);
        let mut near: Vec<_> = of_stage.filter_map(|rule| self.try_rule(rule, function, context)).collect();
        near.retain(|(nearness, _)| winner.is_none() || !nearness.wrong_shape);
        near.sort_by(|a, b| a.0.cmp(&b.0));
        let place = |rule| (rules.rule(rule).file, rules.rule(rule).line);
        let mut misses = Vec::<Miss>::new();
        for (_, miss) in near {
            if misses.iter().map(|shown| shown.rule).chain(winner).all(|shown| place(shown) != place(miss.rule)) {
                misses.push(miss);
            }
        }
        misses.truncate(MAX_MISSES);
        misses
    }

    fn try_rule(&mut self, rule: RuleId, function: &Function, context: &Context) -> Option<(Nearness, Miss)> {
        let rules = context.machine.rules;
        let info = rules.rule(rule);
        let mut reader = Reader::new(rules.naive_tables[info.stage as usize], info.checks as usize);
        let mut checks = std::iter::from_fn(|| if let Op::Check(check) = reader.read() { Some(check) } else { None });
        let (failed, reason) = match checks.find(|&check| !self.passes(check, function, context)) {
            Some(Check::Opcode(Source::Root, _)) => return None,
            Some(check) => (check, self.reason(check, function, context)),
            None => {
                let reason = self.hazard(rule, function, context)?.to_string();
                let nearness = Nearness { wrong_shape: false, checks_left: 0 };
                return Some((nearness, Miss { rule, reason, features: None }));
            }
        };
        let features = if let Check::Guard(guard) = failed { features_found(guard, context) } else { None };
        let nearness = Nearness { wrong_shape: !matches!(failed, Check::Guard(_)), checks_left: 1 + checks.count() };
        Some((nearness, Miss { rule, reason, features }))
    }

    fn reason(&mut self, check: Check, function: &Function, context: &Context) -> String {
        let rules = context.machine.rules;
        let name = |place: Place| {
            let info = rules.inst(function.opcode(self.matched.inst(place.inst)));
            format!("`{}` of {}", info.operands[usize::from(place.operand)].name, info.name)
        };
        match check {
            Check::Opcode(Source::Def { of, .. }, opcode) => {
                let def = self.matched.value(function, of).and_then(|value| function.def(value));
                let found = def.map_or("nothing", |def| rules.inst(function.opcode(def)).name);
                format!("needs {} from {}, it comes from {found}", name(of), rules.inst(opcode).name)
            }
            Check::Opcode(..) => "needs an earlier store through the same pointer".to_owned(),
            Check::Type(place, types) => {
                let found = self.matched.ty(function, place).map_or("no value".to_owned(), |ty| ty.to_string());
                format!("needs {} to be {types}, it is {found}", name(place))
            }
            Check::Same(a, b) => format!("needs {} and {} to be one value", name(a), name(b)),
            Check::SameType(a, b) => format!("needs {} and {} to have one type", name(a), name(b)),
            Check::Guard(guard) => {
                let mut reason = format!("needs {}", rules.guard_text(guard).unwrap_or("its guard to hold"));
                let mut inputs = Inputs { matched: &self.matched, known: &mut self.known, function, context };
                reason.extend(leaves(rules, guard).into_iter().filter_map(|leaf| finding(leaf, &mut inputs)));
                reason
            }
        }
    }
}

/// The inputs of an expression, each once.
fn leaves(rules: &RuleSet, root: ExprId) -> Vec<Leaf> {
    let mut reached = indexmap::IndexSet::<ExprId, rustc_hash::FxBuildHasher>::from_iter([root]);
    let mut leaves = Vec::new();
    for next in 0.. {
        match reached.get_index(next).map(|&id| rules.expr(id)) {
            Some(Expr::Leaf(leaf)) => leaves.push(leaf),
            Some(expr) => reached.extend(expr.children()),
            None => break,
        }
    }
    leaves
}

/// Which of the features in a guard the CPU has and lacks, if the guard asks about nothing else.
fn features_found(guard: ExprId, context: &Context) -> Option<String> {
    let Machine { rules, features, .. } = context.machine;
    let found = leaves(rules, guard).into_iter().map(|leaf| {
        let Leaf::Feature(index) = leaf else { return None };
        let verb = if features.indices().any(|has| has == index.into()) { "has" } else { "lacks" };
        Some(format!("{verb} `{}`", rules.features[usize::from(index)]))
    });
    Some(found.collect::<Option<Vec<_>>>()?.join(" and "))
}

/// What a guard found for one of its inputs.
fn finding(leaf: Leaf, inputs: &mut Inputs) -> Option<String> {
    let Some(value) = inputs.leaf(leaf) else {
        return matches!(leaf, Leaf::Mem { .. }).then(|| ", there is no memory operand".to_owned());
    };
    let (number, mask) = (value.signed(), value.unsigned());
    Some(match leaf {
        Leaf::Mem { field: MemField::Size, .. } => format!(", the access has size {number}"),
        Leaf::Mem { field: MemField::Align, .. } => format!(", the access has align {number}"),
        Leaf::Mem { field: MemField::Space, .. } => format!(", the access is in space {number}"),
        Leaf::Mem { field: MemField::Ordering, .. } => {
            format!(", the access is {}atomic", if number == 0 { "not " } else { "" })
        }
        Leaf::Mem { field: MemField::Volatile, .. } => {
            format!(", the access is {}volatile", if number == 0 { "not " } else { "" })
        }
        Leaf::Constant(_) => format!(", the constant is {number}"),
        Leaf::Width(_) => format!(", the width is {number}"),
        Leaf::Distance(..) => format!(", the distance is {number}"),
        Leaf::Query(Query::KnownZero, _) => format!(", the known zeros are {mask:#x}"),
        Leaf::Query(Query::KnownOne, _) => format!(", the known ones are {mask:#x}"),
        Leaf::Query(Query::SignBits, _) => format!(", the sign bits are {number}"),
        _ => return None,
    })
}
