//! Operands whose registers a target would like to be in order, so that it can merge their instructions afterwards.

use std::ops::Range;

use tinsel_ir::mir::Inst;
use tinsel_pipeline::GroupOrder;

/// Wishes for the optimising allocator. It grants one where that costs less than an instruction for each member after
/// the first, and never spills for it.
#[derive(Default)]
pub struct Groups {
    members: Vec<(Inst, usize)>,
    groups: Vec<(GroupOrder, Range<usize>)>,
}

impl Groups {
    /// Adds a group. A member is an instruction and the place of a value among its operands.
    pub fn add(&mut self, order: GroupOrder, members: impl IntoIterator<Item = (Inst, usize)>) {
        let start = self.members.len();
        self.members.extend(members);
        self.groups.push((order, start..self.members.len()));
    }

    pub(super) fn clear(&mut self) {
        self.members.clear();
        self.groups.clear();
    }

    pub(super) fn iter(&self) -> impl Iterator<Item = (GroupOrder, &[(Inst, usize)])> {
        self.groups.iter().map(|(order, range)| (*order, &self.members[range.clone()]))
    }
}
