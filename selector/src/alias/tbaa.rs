//! Whether the types of two accesses keep them apart.

use tinsel_ir::mir::{Tbaa, TbaaTag, TbaaType};

/// Paths are far shorter than this, unless the types form a cycle.
const MAX_DEPTH: usize = 64;

/// Where following one access's path inwards, and then up its scalar's parents, leads.
enum Outcome {
    /// To the outermost type of the other access, which decides whether they may overlap.
    Decided(bool),
    /// To the root of a family of types.
    Root(TbaaType),
}

pub(super) fn may_overlap(tbaa: &Tbaa, a: TbaaTag, b: TbaaTag) -> bool {
    match (follow(tbaa, a, b), follow(tbaa, b, a)) {
        (Some(Outcome::Decided(true)) | None, _) | (_, Some(Outcome::Decided(true)) | None) => true,
        // Types from different families, such as two languages', say nothing of each other.
        (Some(Outcome::Root(a)), Some(Outcome::Root(b))) => a != b,
        _ => false,
    }
}

/// `None` where the path is malformed or ambiguous.
fn follow(tbaa: &Tbaa, tag: TbaaTag, other: TbaaTag) -> Option<Outcome> {
    let &(mut ty, accessed, mut offset) = tbaa.tags.get(tag)?;
    let &(other_outer, other_accessed, other_offset) = tbaa.tags.get(other)?;
    for _ in 0..MAX_DEPTH {
        if ty == other_outer {
            return Some(Outcome::Decided(offset == other_offset || ty == accessed || ty == other_accessed));
        }
        let members = tbaa.types.get(ty)?;
        // An access to a whole aggregate covers all its members, not just the one at its offset.
        if ty == accessed && members.len() > 1 {
            return None;
        }
        match members[..members.partition_point(|member| member.0 <= offset)] {
            [] => return members.is_empty().then_some(Outcome::Root(ty)),
            [.., (before, _), (start, _)] if before == start => return None,
            [.., (start, member)] => (ty, offset) = (member, offset - start),
        }
    }
    None
}
