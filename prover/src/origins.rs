//! The object that each pointer was derived from. Alias queries take a pointer to reach no other, even where the
//! addresses are equal, and `inbounds` promises to stay inside it.

use tinsel_tables::{Flags, InstInfo};

use super::case::Case;
use super::logic::{FALSE, TRUE, Term, Terms};

/// The width of each bound of an object.
const BOUND_BITS: u32 = 64;

#[derive(Clone, Copy)]
pub struct Origin {
    /// One that was made of a number may reach any object.
    is_known: Term,
    /// The address after the object, above that of its start.
    bounds: Term,
}

impl Origin {
    /// That of an input.
    pub fn named(terms: &mut Terms, name: &str) -> Origin {
        Origin { is_known: TRUE, bounds: terms.var(&format!("the object of {name}"), 2 * BOUND_BITS) }
    }

    /// That of an instruction's result, given those of its inputs and a select's condition. `None` if it is not followed, as through memory.
    pub fn of_result(
        terms: &mut Terms,
        info: &InstInfo,
        condition: Option<Term>,
        origins: &[Option<Origin>],
    ) -> Option<Origin> {
        match (info.name, origins) {
            ("G_PTR_ADD" | "G_FREEZE" | "G_ASSERT_ALIGN" | "G_ADDRSPACE_CAST", &[first, ..]) => first,
            ("COPY" | "G_BITCAST", &[Some(first)]) => Some(first),
            ("G_INTTOPTR" | "G_CONSTANT", _) => Some(Origin { is_known: FALSE, bounds: terms.fresh(2 * BOUND_BITS) }),
            ("G_SELECT", &[_, Some(a), Some(b)]) => Some(Origin {
                is_known: terms.ite(condition?, a.is_known, b.is_known),
                bounds: terms.ite(condition?, a.bounds, b.bounds),
            }),
            _ => None,
        }
    }

    /// Whether a pointer from here may reach all that one from `other` may.
    pub fn stands_in_for(self, terms: &mut Terms, other: Origin) -> Term {
        let is_same = terms.eq(self.bounds, other.bounds);
        let is_same = terms.and(other.is_known, is_same);
        terms.implies(self.is_known, is_same)
    }
}

/// Whether a `G_PTR_ADD` breaks the promises of its flags.
pub fn strays(case: &mut Case, flags: Flags, origin: Option<Origin>, base: Term, offset: Term) -> Term {
    let terms = &mut case.terms;
    let (sum, width) = (terms.add(base, offset), terms.width(base));
    let is_lower = terms.ult(sum, base);
    let carries = if flags.contains(Flags::NUW) { is_lower } else { FALSE };
    if !flags.contains(Flags::INBOUNDS) {
        return carries;
    }
    let bounds = origin.map_or_else(|| terms.fresh(2 * BOUND_BITS), |origin| origin.bounds);
    let [start, end] = [0, BOUND_BITS].map(|low| terms.extract(bounds, low, width));
    let outside = [terms.ult(base, start), terms.ult(end, base), terms.ult(sum, start), terms.ult(end, sum)];
    let (goes_down, moves) = (terms.sign(offset), terms.is_true(offset));
    let keeps_direction = terms.eq(goes_down, is_lower);
    let wraps = terms.not(keeps_direction);
    let leaves = terms.any(outside.into_iter().chain([wraps]));
    let leaves = terms.and(moves, leaves);
    // No object takes half of the addresses.
    let size = terms.sub(end, start);
    let is_too_large = terms.sign(size);
    case.assumed.push(case.terms.not(is_too_large));
    case.terms.or(carries, leaves)
}
