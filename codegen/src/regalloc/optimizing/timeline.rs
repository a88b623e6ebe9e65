//! A set of units for each point, so that one walk answers for every register.

use tinsel_ir::mir::Entity;
use tinsel_ir::tables::UnitSet;

use crate::analysis::{Point, Segment};

/// The allocator spends much of its time here, so a machine with at most 64 units pays for no more.
#[derive(Default)]
pub(super) struct Timeline {
    low: Plane,
    high: Option<Plane>,
}

impl Timeline {
    /// Only `units` will be asked about.
    pub fn reset(&mut self, points: usize, UnitSet([_, high]): UnitSet) {
        self.high = (high != 0).then(|| self.high.take().unwrap_or_default());
        self.high.iter_mut().chain([&mut self.low]).for_each(|plane| plane.reset(points));
    }

    pub fn points(&self) -> usize {
        self.low.points.len()
    }

    #[inline]
    pub fn add(&mut self, UnitSet([low, high]): UnitSet, segment: Segment) {
        self.low.add(low, segment);
        if let Some(plane) = &mut self.high {
            std::hint::cold_path();
            plane.add(high, segment);
        }
    }

    #[inline]
    pub fn remove(&mut self, UnitSet([low, high]): UnitSet, segment: Segment) {
        self.low.remove(low, segment);
        if let Some(plane) = &mut self.high {
            std::hint::cold_path();
            plane.remove(high, segment);
        }
    }

    #[inline(always)]
    fn ask_high<T: Default>(&self, ask: impl FnOnce(&Plane) -> T) -> T {
        let Some(plane) = &self.high else { return T::default() };
        std::hint::cold_path();
        ask(plane)
    }

    #[inline]
    pub fn at(&self, point: Point) -> UnitSet {
        UnitSet([self.low.at(point), self.ask_high(|plane| plane.at(point))])
    }

    /// The units at any point of a segment.
    #[inline]
    pub fn during(&self, segment: Segment) -> UnitSet {
        UnitSet([self.low.during(segment), self.ask_high(|plane| plane.during(segment))])
    }

    /// Those of some units that are at any point of some segments.
    #[inline]
    pub fn among(&self, UnitSet([low, high]): UnitSet, segments: &[Segment]) -> UnitSet {
        UnitSet([self.low.among(low, segments), self.ask_high(|plane| plane.among(high, segments))])
    }

    /// The first point of a segment that has any of some units.
    #[inline]
    pub fn first(&self, UnitSet([low, high]): UnitSet, segment: Segment) -> Option<Point> {
        let found = self.low.first(low, segment);
        self.ask_high(|plane| plane.first(high, Segment { end: found.unwrap_or(segment.end), ..segment })).or(found)
    }

    /// Likewise, the last.
    #[inline]
    pub fn last(&self, UnitSet([low, high]): UnitSet, segment: Segment) -> Option<Point> {
        self.low.last(low, segment).max(self.ask_high(|plane| plane.last(high, segment)))
    }
}

/// How many points one summary covers.
const CHUNK: usize = 16;

#[inline]
fn union(sets: &[u64]) -> u64 {
    sets.iter().fold(0, |all, &set| all | set)
}

/// One word of a [`UnitSet`] for each point.
#[derive(Default)]
struct Plane {
    points: Vec<u64>,
    chunks: Vec<u64>,
}

impl Plane {
    fn reset(&mut self, points: usize) {
        self.points.clear();
        self.chunks.clear();
        self.points.resize(points.next_multiple_of(CHUNK), 0);
        self.chunks.resize(points.div_ceil(CHUNK), 0);
    }

    #[inline]
    fn add(&mut self, units: u64, segment: Segment) {
        let (start, end) = (segment.start.index(), segment.end.index());
        self.points[start..end].iter_mut().for_each(|set| *set |= units);
        self.chunks[start / CHUNK..end.div_ceil(CHUNK)].iter_mut().for_each(|set| *set |= units);
    }

    #[inline]
    fn remove(&mut self, units: u64, segment: Segment) {
        let (start, end) = (segment.start.index(), segment.end.index());
        let (first, last) = (start / CHUNK, (end - 1) / CHUNK);
        self.points[start..end].iter_mut().for_each(|set| *set &= !units);
        self.chunks[first..last].iter_mut().for_each(|set| *set &= !units);
        for chunk in [first, last] {
            self.chunks[chunk] = union(&self.points[chunk * CHUNK..][..CHUNK]);
        }
    }

    #[inline]
    fn at(&self, point: Point) -> u64 {
        self.points[point.index()]
    }

    #[inline]
    fn during(&self, segment: Segment) -> u64 {
        let (start, end) = (segment.start.index(), segment.end.index());
        let (first, last) = (start.div_ceil(CHUNK), end / CHUNK);
        if first >= last {
            return union(&self.points[start..end]);
        }
        union(&self.points[start..first * CHUNK])
            | union(&self.chunks[first..last])
            | union(&self.points[last * CHUNK..end])
    }

    #[inline]
    fn among(&self, units: u64, segments: &[Segment]) -> u64 {
        /// Stopping early, even within a segment, keeps many long values from costing their length each.
        const STRIDE: usize = 16 * CHUNK;
        let mut found = 0;
        for &Segment { mut start, end } in segments {
            while start < end && found & units != units {
                let stop = end.min(Point::new(start.index() / CHUNK * CHUNK + STRIDE));
                found |= self.during(Segment { start, end: stop });
                start = stop;
            }
        }
        found & units
    }

    #[inline]
    fn first(&self, units: u64, segment: Segment) -> Option<Point> {
        let mut point = segment.start.index();
        while point < segment.end.index() {
            if self.chunks[point / CHUNK] & units == 0 {
                point = (point / CHUNK + 1) * CHUNK;
            } else if self.points[point] & units != 0 {
                return Some(Point::new(point));
            } else {
                point += 1;
            }
        }
        None
    }

    #[inline]
    fn last(&self, units: u64, segment: Segment) -> Option<Point> {
        let mut end = segment.end.index();
        while end > segment.start.index() {
            end -= 1;
            if self.chunks[end / CHUNK] & units == 0 {
                end -= end % CHUNK;
            } else if self.points[end] & units != 0 {
                return Some(Point::new(end));
            }
        }
        None
    }
}
