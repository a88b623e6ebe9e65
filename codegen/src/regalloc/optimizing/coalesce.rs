//! Joins values into webs.
//!
//! Two sets of values may share their places unless they are live at once with different contents. In SSA form a copy
//! and its source always have the same contents, so those may overlap.

use bumpalo::Bump;
use bumpalo::collections::Vec;
use tinsel_ir::mir::{Entity, Value};
use tinsel_ir::tables::RegSet;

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
}

impl Group<'_> {
    /// Whether all that is live during a stretch has the same contents.
    #[inline]
    fn agrees_with(&self, own: Stretch) -> bool {
        let mut end = self.stretches.len();
        self.run_starts.iter().rev().all(|&start| {
            let run = &self.stretches[start as usize..std::mem::replace(&mut end, start as usize)];
            let later = run[run.partition_point(|other| other.segment.end <= own.segment.start)..].iter();
            later.take_while(|other| other.segment.start < own.segment.end).all(|other| other.contents == own.contents)
        })
    }

    fn absorb(&mut self, others: &[Stretch]) {
        let mut start = self.stretches.len();
        self.stretches.extend_from_slice_copy(others);
        while let Some(&last) = self.run_starts.last()
            && start - last as usize <= 2 * (self.stretches.len() - start)
        {
            start = last as usize;
            self.run_starts.pop();
        }
        self.run_starts.push(start as u32);
        let run = &mut self.stretches[start..];
        run.sort_by_key(|stretch| stretch.segment.start);
        let mut kept = 0;
        for index in 1..run.len() {
            let (next, last) = (run[index], &mut run[kept]);
            if next.segment.start <= last.segment.end && next.contents == last.contents {
                last.segment.end = last.segment.end.max(next.segment.end);
            } else {
                kept += 1;
                run[kept] = next;
            }
        }
        self.stretches.truncate(start + kept + 1);
    }
}

/// What coalescing needs to know about one value.
#[derive(Clone, Copy)]
pub(super) struct Member<'b> {
    pub segments: &'b [Segment],
    /// The value that it is a copy of, or itself.
    pub contents: Value,
    /// For a leader, what suits its whole web.
    pub allowed: RegSet,
}

impl Member<'_> {
    fn stretches(&self) -> impl Iterator<Item = Stretch> {
        self.segments.iter().map(|&segment| Stretch { segment, contents: self.contents })
    }
}

pub(super) struct Coalescer<'b> {
    pub members: &'b mut [Member<'b>],
    leaders: UnionFind<'b>,
    /// For each leader that others have been tried against.
    groups: &'b mut [Option<&'b mut Group<'b>>],
    /// The stretches of a value that is in no group.
    lone: Vec<'b, Stretch>,
    scratch: &'b Bump,
}

impl<'b> Coalescer<'b> {
    pub fn new(members: &'b mut [Member<'b>], scratch: &'b Bump) -> Coalescer<'b> {
        let groups = scratch.alloc_slice_fill_with(members.len(), |_| None);
        Coalescer {
            leaders: UnionFind::new(members.len(), scratch),
            members,
            groups,
            lone: Vec::new_in(scratch),
            scratch,
        }
    }

    #[inline]
    pub fn leader(&mut self, value: Value) -> Value {
        Value::new(self.leaders.find(value.index()))
    }

    #[inline]
    fn size(&self, leader: usize) -> usize {
        self.groups[leader].as_ref().map_or(self.members[leader].segments.len(), |group| group.stretches.len())
    }

    /// Joins the webs of two values if they can be, or without looking if they `must` be.
    pub fn join(&mut self, a: Value, b: Value, must: bool) {
        let (a, b) = (self.leaders.find(a.index()), self.leaders.find(b.index()));
        let allowed = self.members[a].allowed & self.members[b].allowed;
        if a == b || !must && allowed.is_empty() {
            return;
        }
        let rank = |leader: usize| (self.size(leader), self.groups[leader].is_some());
        let (minor, major) = if rank(a) < rank(b) { (a, b) } else { (b, a) };
        let large = self.groups[major].take().unwrap_or_else(|| {
            let mut stretches = Vec::with_capacity_in(self.members[major].segments.len() + 7, self.scratch);
            self.members[major].stretches().for_each(|stretch| stretches.push(stretch));
            let mut run_starts = Vec::with_capacity_in(4, self.scratch);
            run_starts.push(0);
            self.scratch.alloc(Group { stretches, run_starts })
        });
        let small = self.groups[minor].as_ref().map(|group| &group.stretches).unwrap_or_else(|| {
            self.lone.clear();
            self.members[minor].stretches().for_each(|stretch| self.lone.push(stretch));
            &self.lone
        });
        if must || small.iter().all(|&stretch| large.agrees_with(stretch)) {
            if !small.is_empty() {
                large.absorb(small);
            }
            self.members[major].allowed = allowed;
            self.leaders.union(major, minor);
        }
        self.groups[major] = Some(large);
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
