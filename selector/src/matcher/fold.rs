//! Whether a rule may move the accesses that it matched to its root. No rule's author has to think of this.

use tinsel_ir::mir::{Function, Inst, MemOperand, Operand, Value};
use tinsel_ir::op::view;
use tinsel_ir::{Context, op};
use tinsel_tables::bytecode::{Check, Op, Reader, Source};
use tinsel_tables::{Props, Rule, RuleId, Stage};

use super::Matcher;
use crate::alias::{may_alias, must_stay_ordered, pointer_distance};

/// The most instructions that an access moves past.
const MAX_DISTANCE: usize = 64;

/// Why a rule whose checks all pass does not apply.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Hazard {
    Reshapes,
    Repeats,
    TooFar,
    Aliases,
    Reorders,
    Rounds,
}

impl std::fmt::Display for Hazard {
    fn fmt(&self, out: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        match self {
            Hazard::Reshapes => write!(out, "it would change a volatile or atomic access"),
            Hazard::Repeats => write!(out, "it would repeat a load whose value has another use"),
            Hazard::TooFar => {
                write!(out, "it would move an access from another block, or past more than {MAX_DISTANCE} instructions")
            }
            Hazard::Aliases => write!(out, "it would move an access past one that may touch the same memory"),
            Hazard::Reorders => write!(out, "it would reorder volatile or atomic accesses"),
            Hazard::Rounds => write!(out, "it would move a float operation past what may change the rounding mode"),
        }
    }
}

/// Whether it takes a look at a match to tell that a rule is safe.
pub(super) fn may_have_hazard(rule: &Rule, function: &Function) -> bool {
    !rule.folded.is_empty() || rule.reshapes_memory || function.attributes.changes_float_mode
}

impl Matcher {
    pub(super) fn hazard(&self, rule: RuleId, function: &Function, context: &Context) -> Option<Hazard> {
        let rule = context.machine.rules.rule(rule);
        if function.attributes.changes_float_mode && self.moves_rounding(rule, function, context) {
            return Some(Hazard::Rounds);
        }
        self.check(rule, function, context).err()
    }

    /// Whether the rule takes in float arithmetic from another block, or from before what may change the mode.
    #[cold]
    fn moves_rounding(&self, rule: &Rule, function: &Function, context: &Context) -> bool {
        let (rules, root) = (context.machine.rules, self.matched.root());
        let is_float = |operand: &Operand| operand.value().is_some_and(|value| function.ty(value).element().is_float());
        let keeps_mode =
            |&inst: &Inst| !rules.props(function.opcode(inst)).intersects(Props::SIDE_EFFECTS | Props::CALL);
        let reaches_root = |inst| {
            let later = std::iter::successors(Some(inst), |&inst| function.next(inst)).take(MAX_DISTANCE);
            later.take_while(keeps_mode).any(|inst| inst == root)
        };
        let mut reader = Reader::new(rules.naive_tables[rule.stage as usize], rule.checks as usize);
        let checks = std::iter::from_fn(|| if let Op::Check(check) = reader.read() { Some(check) } else { None });
        let mut taken = checks.filter_map(|check| match check {
            Check::Opcode(Source::Def { into, .. }, _) => Some(self.matched.inst(into)),
            _ => None,
        });
        let is_arithmetic =
            |inst| matches!(function.operands(inst), [result, input, ..] if is_float(result) && is_float(input));
        matches!(rule.stage, Stage::Combine | Stage::Select)
            && taken.any(|inst| is_arithmetic(inst) && !reaches_root(inst))
    }

    fn check(&self, rule: &Rule, function: &Function, context: &Context) -> Result<(), Hazard> {
        let root = self.matched.root();
        let mut accesses = rule.folded.iter().map(|&number| self.matched.inst(number)).chain([root]);
        if rule.reshapes_memory && !accesses.all(|inst| function.mems(inst).iter().all(MemOperand::is_plain)) {
            return Err(Hazard::Reshapes);
        }
        for &number in rule.folded {
            let has_other_use = |inst| function.result_count(inst) > 0 && function.uses(function.result(inst)) > 1;
            if self.matched.chain(number).any(has_other_use) {
                return Err(Hazard::Repeats);
            }
            check_move(function, context, self.matched.inst(number), root)?;
        }
        Ok(())
    }
}

fn check_move(function: &Function, context: &Context, access: Inst, root: Inst) -> Result<(), Hazard> {
    let rules = context.machine.rules;
    for passed in std::iter::successors(function.next(access), |&inst| function.next(inst)).take(MAX_DISTANCE) {
        if passed == root {
            return Ok(());
        } else if must_stay_ordered(function, rules, access, passed) {
            return Err(Hazard::Reorders);
        } else if may_alias(function, context.module, rules, access, passed) {
            return Err(Hazard::Aliases);
        }
    }
    Err(Hazard::TooFar)
}

/// The plain store that `after` finds: for a load the last to write what it reads, and for a store the last through
/// the same base pointer.
pub(super) fn earlier_store(function: &Function, context: &Context, root: Inst) -> Option<Inst> {
    let rules = context.machine.rules;
    let root_stores = function.opcode(root) == op::G_STORE;
    let earlier = std::iter::successors(function.prev(root), |&inst| function.prev(inst)).take(MAX_DISTANCE);
    let props = |inst| rules.props(function.opcode(inst));
    // Alias queries are costly, and few accesses come after a store through the same pointer.
    let (mut before_call, mut own_base) =
        (earlier.clone().take_while(|&inst| !props(inst).contains(Props::CALL)), None);
    before_call.find(|&inst| {
        function.opcode(inst) == op::G_STORE
            && base(function, inst) == *own_base.get_or_insert_with(|| base(function, root))
    })?;
    for inst in earlier.filter(|&inst| props(inst).intersects(Props::MEMORY)) {
        if must_stay_ordered(function, rules, inst, root) {
            return None;
        }
        let is_candidate = function.opcode(inst) == op::G_STORE
            && function.has_only_plain_accesses(inst)
            && pointer_distance(function, address(function, inst), address(function, root)).is_some();
        if is_candidate && root_stores || may_alias(function, context.module, rules, inst, root) {
            return is_candidate.then_some(inst);
        }
    }
    None
}

fn address(function: &Function, access: Inst) -> Value {
    function.load_or_store(access).address
}

/// The pointer or the object that an access's address is an offset from, looking a bounded way back.
fn base(function: &Function, access: Inst) -> Operand {
    const MAX_STEPS: usize = 4;
    let mut pointer = address(function, access);
    for _ in 0..MAX_STEPS {
        let Some(def) = function.def(pointer) else { break };
        match (function.view_if(def, view::G_PTR_ADD), function.addressed_object(def)) {
            (Some(sum), _) => pointer = sum.base,
            (_, Some(Operand::Symbol(symbol, _))) => return Operand::Symbol(symbol, 0),
            (_, object) => return object.unwrap_or(pointer.into()),
        }
    }
    pointer.into()
}
