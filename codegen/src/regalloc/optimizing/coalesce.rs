//! Joins values into webs.
//!
//! Two sets of values may share their places unless they are live at once with different contents. In SSA form a copy
//! and its source always have the same contents, so those may overlap.

use bumpalo::Bump;
use bumpalo::collections::Vec;
use tinsel_selector::mir::{Entity, Value};
use tinsel_selector::tables::RegSet;

use super::UnionFind;
use crate::analysis::Segment;

#[derive(Clone, Copy)]
struct Stretch {
    segment: Segment,
    contents: Value,
}

/// Where some values are live, as rising runs that do not overlap. Each run is less than half as long as the one
/// before, so that adding to a large group is cheap.
struct Group<'b> {
    stretches: Vec<'b, Stretch>,
    run_starts: Vec<'b, u32>,
    allowed: RegSet,
}

impl Group<'_> {
    fn runs(&self) -> impl Iterator<Item = &[Stretch]> {
        let ends = self.run_starts.iter().skip(1).map(|&end| end as usize).chain([self.stretches.len()]);
        self.run_starts.iter().zip(ends).map(|(&start, end)| &self.stretches[start as usize..end])
    }

    fn overlapping(&self, segment: Segment) -> impl Iterator<Item = &Stretch> {
        self.runs().flat_map(move |run| {
            let first = run.partition_point(|stretch| stretch.segment.end <= segment.start);
            run[first..].iter().take_while(move |stretch| stretch.segment.start < segment.end)
        })
    }

    fn absorb(&mut self, other: &Group) {
        self.allowed = self.allowed & other.allowed;
        let mut start = self.stretches.len();
        self.stretches.extend_from_slice_copy(&other.stretches);
        while let Some(&last) = self.run_starts.last()
            && start - last as usize <= 2 * (self.stretches.len() - start)
        {
            start = last as usize;
            self.run_starts.pop();
        }
        self.run_starts.push(start as u32);
        self.stretches[start..].sort_by_key(|stretch| stretch.segment.start);
        let mut kept = start;
        for index in start + 1..self.stretches.len() {
            let next = self.stretches[index];
            let last = &mut self.stretches[kept];
            if next.segment.start <= last.segment.end && next.contents == last.contents {
                last.segment.end = last.segment.end.max(next.segment.end);
            } else {
                kept += 1;
                self.stretches[kept] = next;
            }
        }
        self.stretches.truncate(kept + 1);
    }
}

/// What coalescing needs to know about one value.
#[derive(Clone, Copy)]
pub(super) struct Member<'b> {
    pub segments: &'b [Segment],
    /// The value that it is a copy of, or itself.
    pub contents: Value,
    pub allowed: RegSet,
}

pub(super) struct Coalescer<'b> {
    pub members: &'b mut [Member<'b>],
    leaders: UnionFind<'b>,
    /// For each leader that has taken part in a join.
    groups: &'b mut [Option<&'b mut Group<'b>>],
    scratch: &'b Bump,
}

impl<'b> Coalescer<'b> {
    pub fn new(members: &'b mut [Member<'b>], scratch: &'b Bump) -> Coalescer<'b> {
        let groups = scratch.alloc_slice_fill_with(members.len(), |_| None);
        Coalescer { leaders: UnionFind::new(members.len(), scratch), members, groups, scratch }
    }

    #[inline]
    pub fn leader(&mut self, value: Value) -> Value {
        Value::new(self.leaders.find(value.index()))
    }

    fn take_group(&mut self, leader: Value) -> &'b mut Group<'b> {
        self.groups[leader.index()].take().unwrap_or_else(|| {
            let Member { segments, contents, allowed } = self.members[leader.index()];
            let stretches =
                Vec::from_iter_in(segments.iter().map(|&segment| Stretch { segment, contents }), self.scratch);
            self.scratch.alloc(Group { stretches, run_starts: bumpalo::vec![in self.scratch; 0], allowed })
        })
    }

    /// Joins the webs of two values if they can be, or without looking if they `must` be.
    pub fn join(&mut self, a: Value, b: Value, must: bool) {
        let [a, b] = [a, b].map(|value| self.leader(value));
        if a == b {
            return;
        }
        let mut pair = [a, b].map(|leader| (leader, self.take_group(leader)));
        pair.sort_by_key(|entry| entry.1.stretches.len());
        let [(minor, small), (major, large)] = pair;
        let agrees = |own: &Stretch| large.overlapping(own.segment).all(|other| other.contents == own.contents);
        if must || small.allowed.overlaps(large.allowed) && small.stretches.iter().all(agrees) {
            if !small.stretches.is_empty() {
                large.absorb(small);
            }
            self.leaders.union(major.index(), minor.index());
        } else {
            self.groups[minor.index()] = Some(small);
        }
        self.groups[major.index()] = Some(large);
    }

    /// Where the web of a leader is live.
    pub fn segments(&mut self, leader: Value) -> &'b [Segment] {
        let Some(group) = self.groups[leader.index()].take() else { return self.members[leader.index()].segments };
        let mut segments = Vec::from_iter_in(group.stretches.iter().map(|stretch| stretch.segment), self.scratch);
        segments.sort_by_key(|segment| segment.start);
        segments.dedup_by(|next, last| {
            let touches = next.start <= last.end;
            last.end = if touches { last.end.max(next.end) } else { last.end };
            touches
        });
        segments.into_bump_slice()
    }
}
