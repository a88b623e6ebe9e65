//! What is known of a loop's count from how it is computed, and from the branches on the way to the loop.

use tinsel_ir::IntPred::{self, Eq, Ne, Sge, Sgt, Sle, Uge, Ugt, Ule, Ult};
use tinsel_ir::analysis::Cfg;
use tinsel_ir::mir::{Block, Function, Ty, Value};
use tinsel_ir::op::{self, view};
use tinsel_optimize::{Atom, Induction, Linear};

/// How many blocks before a loop a test of its count is sought.
const GUARD_REACH: usize = 3;
/// How many additions are looked through.
const MAX_STEPS: usize = 8;

pub(super) fn sum_of(value: Value) -> Linear {
    let mut sum = Linear::number(32, 0);
    sum.add_term(Atom::Value(value), 1);
    sum
}

pub(super) fn only_value(sum: &Linear) -> Option<Value> {
    if let (&[(Atom::Value(value), 1)], 0) = (sum.terms(), sum.constant()) { Some(value) } else { None }
}

/// A sum of words with the additions among its terms taken apart, so that equal sums compare equal.
pub(super) fn in_full(function: &Function, sum: &Linear) -> Linear {
    let parts_of = |value: Value| {
        if let Some(number) = function.constant(value) {
            return Some(Linear::number(32, number));
        }
        let def = function.def(value).filter(|_| function.ty(value) == Ty::S32)?;
        let inputs = || [function.binary(def).a, function.binary(def).b].map(sum_of);
        match function.opcode(def) {
            op::G_ADD => Some(inputs()).map(|[a, b]| a.plus(&b, 1)),
            op::G_SUB => Some(inputs()).map(|[a, b]| a.plus(&b, -1)),
            op::G_XOR if function.constant(function.binary(def).b) == Some(-1) => {
                Some(inputs()).map(|[a, b]| b.plus(&a, -1))
            }
            _ => None,
        }
    };
    let mut sum = sum.clone();
    for _ in 0..MAX_STEPS {
        let found = sum.terms().iter().find_map(|&(atom, times)| match atom {
            Atom::Value(value) => Some((atom, times, parts_of(value)?)),
            _ => None,
        });
        let Some((atom, times, parts)) = found else { break };
        sum.add_term(atom, times.wrapping_neg());
        sum = sum.plus(&parts, times);
    }
    sum
}

/// A comparison, and what it must have given for a loop to be reached.
struct Guard {
    predicate: IntPred,
    operands: [Value; 2],
    outcome: bool,
}

impl Guard {
    fn between(function: &Function, block: Block, onward: Block) -> Option<Guard> {
        let jump = function.view_if(function.last_inst(block)?, view::G_BR)?;
        let branch = function.view_if(function.prev(jump.inst)?, view::G_BRCOND)?;
        let compare = function.def_as(branch.c, view::G_ICMP)?;
        let decides = branch.target != jump.target && function.ty(compare.a).bits() == 32;
        decides.then_some(Guard {
            predicate: compare.p,
            operands: [compare.a, compare.b],
            outcome: branch.target == onward,
        })
    }

    fn holding(&self) -> IntPred {
        if self.outcome { self.predicate } else { self.predicate.inverted() }
    }

    fn rules_out_equality(&self) -> bool {
        !matches!(self.holding(), Eq | Sle | Sge | Ule | Uge)
    }

    /// The least that the first operand can be, taken as signed or not, if that is not negative.
    fn least(&self, function: &Function, is_signed: bool) -> Option<i64> {
        match (self.holding(), function.constant(self.operands[1])) {
            (Sgt, Some(bound @ -1..)) => Some(bound + 1),
            (Sge, Some(bound @ 0..)) => Some(bound),
            _ if is_signed => None,
            (Ugt, bound) => Some(bound.map_or(0, |bound| bound.max(0)) + 1),
            (Uge, Some(bound @ 0..)) => Some(bound),
            (Ne, Some(0)) => Some(1),
            _ => None,
        }
    }
}

fn guards(function: &Function, cfg: &Cfg, induction: &Induction) -> impl Iterator<Item = Guard> {
    let earlier =
        |&(block, _): &(Block, Block)| if let &[only] = cfg.predecessors(block) { Some((only, block)) } else { None };
    let edges = std::iter::successors(Some((induction.entry, induction.blocks[0])), earlier).take(GUARD_REACH);
    edges.filter_map(|(block, onward)| Guard::between(function, block, onward))
}

/// Whether a word is not zero when a loop starts.
pub(super) fn is_nonzero(function: &Function, cfg: &Cfg, induction: &Induction, sum: &Linear) -> bool {
    let full = in_full(function, sum);
    if let Some(number) = full.as_constant() {
        return number != 0;
    }
    let is_sum = |other: &Linear| in_full(function, other) == full;
    let shows_it = |guard: Guard| {
        let [a, b] = guard.operands.map(sum_of);
        let difference = a.clone().plus(&b, -1);
        guard.least(function, false) > Some(0) && is_sum(&a)
            || guard.rules_out_equality() && (is_sum(&difference) || is_sum(&difference.times(-1)))
    };
    is_raised(function, sum) || guards(function, cfg, induction).any(shows_it)
}

/// Whether a sum is a maximum with a positive constant, or a small value plus one.
fn is_raised(function: &Function, sum: &Linear) -> bool {
    let (&[(Atom::Value(value), 1)], added @ 0..0x1_0000) = (sum.terms(), sum.constant()) else { return false };
    let Some(def) = function.def(value) else { return false };
    let other = || function.constant(function.binary(def).b);
    match function.opcode(def) {
        op::G_SMAX => other().is_some_and(|least| least >= 0 && least + added > 0),
        op::G_UMAX => added == 0 && other().is_some_and(|least| least != 0),
        op::G_AND => added > 0 && other().is_some_and(|mask| mask >= 0),
        op::G_ZEXT => added > 0,
        _ => false,
    }
}

/// Whether one unsigned word is no more than another when a loop starts.
pub(super) fn is_at_most(function: &Function, cfg: &Cfg, induction: &Induction, low: Value, high: &Linear) -> bool {
    let shows_it = |guard: Guard| {
        let [a, b] = guard.operands;
        match guard.holding() {
            Ult | Ule => a == low && sum_of(b) == *high,
            Ugt | Uge => b == low && sum_of(a) == *high,
            _ => false,
        }
    };
    function.constant(low) == Some(0) || guards(function, cfg, induction).any(shows_it)
}

/// The least that a word, taken as signed or not, can be when a loop starts, if it is known not to be negative.
pub(super) fn least(
    function: &Function,
    cfg: &Cfg,
    induction: &Induction,
    value: Value,
    is_signed: bool,
) -> Option<i64> {
    let tested = |value: Value, is_signed: bool| {
        let guards = guards(function, cfg, induction).filter(|guard| guard.operands[0] == value);
        guards.filter_map(|guard| guard.least(function, is_signed)).chain((!is_signed).then_some(0)).max()
    };
    let computed = function.def(value).and_then(|def| {
        let other = || function.constant(function.binary(def).b);
        match function.opcode(def) {
            op::G_CONSTANT => function.constant(value).filter(|&number| number >= 0),
            op::G_LSHR => Some(tested(function.binary(def).a, false)? >> other().filter(|by| (1..32).contains(by))?),
            op::G_AND => other().filter(|&mask| mask >= 0).map(|_| 0),
            op::G_ZEXT | op::G_ZEXTLOAD => Some(0),
            _ => None,
        }
    });
    computed.max(tested(value, is_signed && computed.is_none()))
}
