//! Which piece holds each register unit at each point.

use tinsel_ir::mir::Entity;
use tinsel_ir::tables::UnitSet;

use super::PieceId;
use crate::analysis::{Point, Segment};

/// How many points one summary covers.
const CHUNK: usize = 16;

#[inline]
fn union(sets: &[UnitSet]) -> UnitSet {
    sets.iter().fold(UnitSet::EMPTY, |all, &set| all | set)
}

/// A set of units for each point, so that one walk answers for every register.
#[derive(Default)]
pub(super) struct Timeline {
    points: Vec<UnitSet>,
    chunks: Vec<UnitSet>,
}

impl Timeline {
    fn reset(&mut self, points: usize) {
        self.points.clear();
        self.chunks.clear();
        self.points.resize(points.next_multiple_of(CHUNK), UnitSet::EMPTY);
        self.chunks.resize(points.div_ceil(CHUNK), UnitSet::EMPTY);
    }

    #[inline]
    fn add(&mut self, units: UnitSet, segment: Segment) {
        let (start, end) = (segment.start.index(), segment.end.index());
        self.points[start..end].iter_mut().for_each(|set| *set |= units);
        self.chunks[start / CHUNK..end.div_ceil(CHUNK)].iter_mut().for_each(|set| *set |= units);
    }

    #[inline]
    fn remove(&mut self, units: UnitSet, segment: Segment) {
        let (start, end) = (segment.start.index(), segment.end.index());
        let (first, last) = (start / CHUNK, (end - 1) / CHUNK);
        self.points[start..end].iter_mut().for_each(|set| *set = set.without(units));
        self.chunks[first..last].iter_mut().for_each(|set| *set = set.without(units));
        for chunk in [first, last] {
            self.chunks[chunk] = union(&self.points[chunk * CHUNK..][..CHUNK]);
        }
    }

    #[inline]
    pub fn at(&self, point: Point) -> UnitSet {
        self.points[point.index()]
    }

    /// The units at any point of a segment.
    #[inline]
    pub fn during(&self, segment: Segment) -> UnitSet {
        let (start, end) = (segment.start.index(), segment.end.index());
        let (first, last) = (start.div_ceil(CHUNK), end / CHUNK);
        if first >= last {
            return union(&self.points[start..end]);
        }
        union(&self.points[start..first * CHUNK])
            | union(&self.chunks[first..last])
            | union(&self.points[last * CHUNK..end])
    }

    /// Those of `units` that are at any point of some segments.
    #[inline]
    pub fn among(&self, units: UnitSet, segments: &[Segment]) -> UnitSet {
        /// Stopping early, even within a segment, keeps many long values from costing their length each.
        const STRIDE: usize = 16 * CHUNK;
        let mut found = UnitSet::EMPTY;
        for &Segment { mut start, end } in segments {
            while start < end && !found.includes(units) {
                let stop = end.min(Point::new(start.index() / CHUNK * CHUNK + STRIDE));
                found |= self.during(Segment { start, end: stop });
                start = stop;
            }
        }
        found & units
    }

    /// The first point of a segment that has any of the units.
    #[inline]
    pub fn first(&self, units: UnitSet, segment: Segment) -> Option<Point> {
        let mut point = segment.start.index();
        while point < segment.end.index() {
            if !self.chunks[point / CHUNK].overlaps(units) {
                point = (point / CHUNK + 1) * CHUNK;
            } else if self.points[point].overlaps(units) {
                return Some(Point::new(point));
            } else {
                point += 1;
            }
        }
        None
    }

    /// Likewise, the last.
    #[inline]
    pub fn last(&self, units: UnitSet, segment: Segment) -> Option<Point> {
        let mut end = segment.end.index();
        while end > segment.start.index() {
            end -= 1;
            if !self.chunks[end / CHUNK].overlaps(units) {
                end -= end % CHUNK;
            } else if self.points[end].overlaps(units) {
                return Some(Point::new(end));
            }
        }
        None
    }
}

#[derive(Default)]
pub(super) struct Occupancy {
    pub busy: Timeline,
    /// The busy units that no piece holds, and that cannot be taken away.
    pub fixed: Timeline,
    /// By unit and point. An entry means something only where a piece has the unit, and so is never cleared.
    holders: Vec<Vec<PieceId>>,
}

impl Occupancy {
    pub fn reset(&mut self, points: usize) {
        self.busy.reset(points);
        self.fixed.reset(points);
        self.holders.resize(UnitSet::CAPACITY, Vec::new());
    }

    #[inline]
    pub fn fix(&mut self, units: UnitSet, segment: Segment) {
        self.busy.add(units, segment);
        self.fixed.add(units, segment);
    }

    #[inline]
    pub fn take(&mut self, units: UnitSet, segment: Segment, holder: PieceId) {
        self.busy.add(units, segment);
        for unit in units.indices() {
            let holders = &mut self.holders[unit];
            if holders.len() < segment.end.index() {
                holders.resize(self.busy.points.len(), holder);
            }
            holders[segment.start.index()..segment.end.index()].fill(holder);
        }
    }

    #[inline]
    pub fn release(&mut self, units: UnitSet, segment: Segment) {
        self.busy.remove(units, segment);
    }

    /// The piece that holds a unit at a point where that is busy and not fixed.
    #[inline]
    pub fn holder(&self, unit: usize, point: Point) -> PieceId {
        self.holders[unit][point.index()]
    }
}
