//! Rules on vectors, which may be wider than a term.
//!
//! A rule that does the same to every lane is proved on one. In any other, a generic instruction can take a wide
//! vector only if it is lanewise, sums it or moves it whole.

use tinsel_tables::{Arg, InstInfo, Leaf, Props, Query, RuleSet, Stage, Step, Ty, TypeExpr, TypeSet};

use super::case::Case;
use super::expr::leaves;
use super::logic::Term;
use super::pattern::Pattern;

pub fn is_lanewise(info: &InstInfo) -> bool {
    info.props.contains(Props::LANEWISE) || info.is_constant()
}

/// Whether a combine on vectors holds if it does on one lane. `allowed` has the types of each group of its values.
pub fn treats_lanes_alike(rules: &RuleSet, pattern: &Pattern, allowed: &[TypeSet]) -> bool {
    // With one group, or with only vectors, all values have as many lanes as each other.
    let vectors = TypeSet::matching(Ty::is_vector);
    let has_vectors = match allowed {
        &[only] => !(only & vectors).is_empty(),
        _ => allowed.iter().all(|types| types.is_subset(vectors)),
    };
    has_vectors && keeps_lanes_apart(rules, pattern)
}

/// Whether each lane of a combine's result comes from that lane of its inputs alone, and all in the same way.
pub fn keeps_lanes_apart(rules: &RuleSet, pattern: &Pattern) -> bool {
    let keeps_lanes = |step: &Step| match *step {
        Step::Emit { opcode, args, .. } => {
            let has_own_type = |arg: &Arg| matches!(arg, Arg::NewTemp(_, TypeExpr::Fixed(_) | TypeExpr::Scalar(_)));
            rules.props(opcode).contains(Props::LANEWISE) && !args.iter().any(has_own_type)
        }
        Step::Constant { ty, .. } => matches!(ty, TypeExpr::Of(_)),
        Step::Split { .. } => false,
        Step::Replace { .. } => true,
    };
    pattern.rule.stage == Stage::Combine
        && pattern.nodes.iter().all(|node| is_lanewise(node.info))
        && pattern.rule.steps.iter().all(keeps_lanes)
}

/// A lane's own type, and a vector of it for each shape that one can have.
pub fn of_lane(lane: Ty) -> impl Iterator<Item = Ty> {
    [1, 2, 3, 4, 8, 16, 32, 64].into_iter().map(move |lanes| Ty::vector(lanes, lane))
}

pub fn asks_for_lanes(rules: &RuleSet, pattern: &Pattern) -> bool {
    pattern.guards().flat_map(|guard| leaves(rules, guard)).any(|leaf| matches!(leaf, Leaf::Query(Query::Lanes, _)))
}

/// The vectors at which a rule that asks for its lanes is proved too.
pub fn usual() -> impl Iterator<Item = Ty> {
    [4, 8, 16].into_iter().flat_map(|lanes| [1, 8, 16, 32, 64].map(|bits| Ty::vector(lanes, Ty::scalar(bits))))
}

impl Case<'_, '_> {
    pub fn lane(&mut self, vector: Term, ty: Ty, index: u32) -> Term {
        self.terms.extract(vector, index * ty.element_bits(), ty.element_bits())
    }
}
