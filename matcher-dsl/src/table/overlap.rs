//! What the checks of two rules say about each other. Every answer errs towards "may overlap" and "does not imply".

use std::hash::BuildHasher;

use rustc_hash::FxBuildHasher;
use tinsel_tables::bytecode::Check;
use tinsel_tables::{Expr, ExprId, Function, RuleSet};

use crate::check::{Digest, Form};

/// The guard as `value == number`, for a number that is not negative, and so is also the value taken as unsigned.
pub fn as_equality(rules: &RuleSet, guard: ExprId) -> Option<(ExprId, u128)> {
    let Expr::Apply(Function::Eq, [value, number, _]) = rules.expr(guard) else { return None };
    let Expr::Literal { value: number @ 0.., width: 0 } = rules.expr(number) else { return None };
    Some((value, number as u128))
}

fn contradict(rules: &RuleSet, a: Check, b: Check) -> bool {
    match (a, b) {
        (Check::Opcode(here, a), Check::Opcode(there, b)) => here == there && a != b,
        (Check::Type(here, a), Check::Type(there, b)) => here == there && (a & b).is_empty(),
        (Check::Guard(a), Check::Guard(b)) => match (as_equality(rules, a), as_equality(rules, b)) {
            (Some((value, 0)), _) if value == b => true,
            (_, Some((value, 0))) if value == a => true,
            (Some((here, a)), Some((there, b))) => here == there && a != b,
            _ => false,
        },
        _ => false,
    }
}

/// Whether nothing passes both lists.
pub fn exclusive(rules: &RuleSet, a: &[Check], b: &[Check]) -> bool {
    a.iter().any(|&a| b.iter().any(|&b| contradict(rules, a, b)))
}

impl Digest {
    pub fn of(rules: &RuleSet, checks: &[Check]) -> Digest {
        let is_exact = |check: &&Check| match **check {
            Check::Type(..) => false,
            Check::Guard(guard) => !matches!(rules.expr(guard), Expr::InRange { .. }),
            _ => true,
        };
        Digest(checks.iter().filter(is_exact).fold(0, |bits, check| bits | 1 << (FxBuildHasher.hash_one(check) % 127)))
    }
}

/// Whether all that passes `narrow` also passes `wide`.
pub fn implies(rules: &RuleSet, narrow: &Form, wide: &Form) -> bool {
    wide.digest.0 & !narrow.digest.0 == 0
        && wide.checks.iter().all(|&wide| narrow.checks.iter().any(|&narrow| check_implies(rules, narrow, wide)))
}

fn check_implies(rules: &RuleSet, narrow: Check, wide: Check) -> bool {
    let range = |guard| match rules.expr(guard) {
        Expr::InRange { value, low, high } => Some((value, low, high)),
        _ => None,
    };
    match (narrow, wide) {
        _ if narrow == wide => true,
        (Check::Type(here, narrow), Check::Type(there, wide)) => here == there && narrow.is_subset(wide),
        (Check::Guard(narrow), Check::Guard(wide)) => range(narrow)
            .zip(range(wide))
            .is_some_and(|(narrow, wide)| narrow.0 == wide.0 && narrow.1 >= wide.1 && narrow.2 <= wide.2),
        _ => false,
    }
}
