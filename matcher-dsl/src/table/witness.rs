//! Looks for an input on which the guards of two rules all hold.
//!
//! Guards are arbitrary arithmetic and the build has no solver, so this tries the numbers that they mention and the
//! usual edge values. A tie that it misses is harmless: both rules are right, and the earlier one fires.

use indexmap::IndexMap;
use tinsel_tables::bytecode::Check;
use tinsel_tables::{Bits, Expr, ExprId, Leaf, MemField, Place, Query, RuleSet, Ty, TypeSet};

const TRIALS: usize = 200;
const EDGES: [i128; 12] = [0, 1, 2, 3, 4, 8, 16, 255, 256, 0xffff, -1, -4];

pub fn exists(rules: &RuleSet, checks: &[Check]) -> bool {
    let guards: Vec<ExprId> =
        checks.iter().filter_map(|check| if let Check::Guard(guard) = *check { Some(guard) } else { None }).collect();
    let mut numbers = EDGES.to_vec();
    guards.iter().for_each(|&guard| collect_numbers(rules, guard, &mut numbers));
    let mut evaluator = rules.evaluator();
    let mut state = 0x9e37_79b9_u64;
    let mut pick = move |count: usize| {
        state = state.wrapping_mul(6_364_136_223_846_793_005).wrapping_add(1);
        (state >> 33) as usize % count
    };
    (0..TRIALS).any(|_| {
        let (mut chosen, choice) = (IndexMap::<Leaf, Bits>::new(), pick(64));
        let width = |place| width_at(checks, place, choice);
        let mut env = |leaf: Leaf| {
            let number = numbers[pick(numbers.len())];
            let fresh = match leaf {
                Leaf::Width(place) => Bits::number(width(place).into()),
                Leaf::Constant(inst) => Bits::new(number as u128, width(Place { inst, operand: 0 }).min(128)),
                Leaf::Query(Query::KnownZero | Query::KnownOne, place) => {
                    Bits::new(number as u128, width(place).min(128))
                }
                Leaf::Mem { field: MemField::Size | MemField::Align, .. } => Bits::number(1 << pick(4)),
                Leaf::Mem { field: MemField::Ordering, .. } => Bits::number(pick(7) as i128),
                Leaf::Mem { field: MemField::Volatile, .. }
                | Leaf::Query(Query::OneUse | Query::Unused | Query::IsConstant, _)
                | Leaf::Feature(_)
                | Leaf::HasFlags(..) => Bits::number(pick(2) as i128),
                _ => Bits::number(number),
            };
            Some(*chosen.entry(leaf).or_insert(fresh))
        };
        guards.iter().all(|&guard| evaluator.holds(guard, &mut env))
    })
}

/// A width that the checks allow at a place, or at the root if they say nothing about the place.
fn width_at(checks: &[Check], place: Place, choice: usize) -> u32 {
    let allowed = |place: Place| {
        let sets = checks.iter().filter_map(|check| match *check {
            Check::Type(at, types) if at == place => Some(types),
            _ => None,
        });
        sets.reduce(|a, b| a & b)
    };
    let types = allowed(place).or(allowed(Place::root(0))).unwrap_or(TypeSet::ANY);
    types
        .distinct_shapes()
        .nth(choice % types.distinct_shapes().count().max(1))
        .map_or(Ty::S32, |shape| shape.example())
        .element_bits()
}

fn collect_numbers(rules: &RuleSet, id: ExprId, numbers: &mut Vec<i128>) {
    let node = rules.expr(id);
    let mentioned = match node {
        Expr::Literal { value, .. } => vec![value],
        Expr::InRange { low, high, .. } => vec![low.into(), i128::from(high) - 1],
        _ => Vec::new(),
    };
    numbers.extend(mentioned.into_iter().filter(|number| !numbers.contains(number)).collect::<Vec<_>>());
    node.children().for_each(|child| collect_numbers(rules, child, numbers));
}
