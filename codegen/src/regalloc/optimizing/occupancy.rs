//! Which piece holds each register unit at each point.

use tinsel_selector::mir::Entity;
use tinsel_selector::tables::UnitSet;

use super::PieceId;
use crate::analysis::{Point, Segment};

const WORD: usize = u64::BITS as usize;

/// The holder of a unit that is not to be taken away.
pub(super) const FIXED: PieceId = PieceId(u32::MAX);

#[derive(Default)]
struct Unit {
    busy: Vec<u64>,
    /// It means something only at busy points, and so is never cleared.
    holders: Vec<PieceId>,
}

#[derive(Default)]
pub(super) struct Occupancy {
    units: Vec<Unit>,
    /// The units whose arrays are ready. The rest are free everywhere.
    touched: UnitSet,
    points: usize,
}

/// The words that a segment has bits in, with those bits.
#[inline]
fn words(segment: Segment) -> impl DoubleEndedIterator<Item = (usize, u64)> {
    let (start, last) = (segment.start.index(), segment.end.index() - 1);
    (start / WORD..last / WORD + 1).map(move |word| {
        let from_start = if word == start / WORD { u64::MAX << (start % WORD) } else { u64::MAX };
        (word, if word == last / WORD { from_start & u64::MAX >> (WORD - 1 - last % WORD) } else { from_start })
    })
}

impl Occupancy {
    pub fn reset(&mut self, points: usize) {
        self.units.resize_with(UnitSet::CAPACITY, Unit::default);
        (self.touched, self.points) = (UnitSet::EMPTY, points);
    }

    #[inline]
    pub fn take(&mut self, units: UnitSet, segment: Segment, holder: PieceId) {
        for unit in units.without(self.touched).indices() {
            let Unit { busy, holders } = &mut self.units[unit];
            busy.clear();
            busy.resize(self.points.div_ceil(WORD), 0);
            holders.resize(self.points.max(holders.len()), FIXED);
        }
        self.touched |= units;
        for unit in units.indices() {
            let Unit { busy, holders } = &mut self.units[unit];
            words(segment).for_each(|(word, bits)| busy[word] |= bits);
            holders[segment.start.index()..segment.end.index()].fill(holder);
        }
    }

    #[inline]
    pub fn release(&mut self, units: UnitSet, segment: Segment) {
        for unit in units.indices() {
            words(segment).for_each(|(word, bits)| self.units[unit].busy[word] &= !bits);
        }
    }

    #[inline]
    pub fn is_free(&self, units: UnitSet, segments: &[Segment]) -> bool {
        (units & self.touched).indices().all(|unit| {
            let busy = &self.units[unit].busy[..];
            segments.iter().all(|&segment| words(segment).all(|(word, bits)| busy[word] & bits == 0))
        })
    }

    /// The first point of a segment at which one unit is busy, and its holder.
    #[inline]
    pub fn first_holder(&self, unit: usize, segment: Segment) -> Option<(Point, PieceId)> {
        if !self.touched.overlaps(UnitSet(1 << unit)) || segment.start >= segment.end {
            return None;
        }
        let Unit { busy, holders } = &self.units[unit];
        let (word, bits) = words(segment).map(|(word, bits)| (word, busy[word] & bits)).find(|found| found.1 != 0)?;
        let point = word * WORD + bits.trailing_zeros() as usize;
        Some((Point::new(point), holders[point]))
    }

    /// The first and the last point of a segment at which any of the units is busy.
    #[inline]
    pub fn busy_between(&self, units: UnitSet, segment: Segment) -> Option<(Point, Point)> {
        let busy =
            |word: usize| (units & self.touched).indices().fold(0, |all, unit| all | self.units[unit].busy[word]);
        let mut found = words(segment).map(|(word, bits)| (word, busy(word) & bits)).filter(|found| found.1 != 0);
        let first = found.next()?;
        let last = found.next_back().unwrap_or(first);
        let (low, high) = (first.1.trailing_zeros() as usize, last.1.ilog2() as usize);
        Some((Point::new(first.0 * WORD + low), Point::new(last.0 * WORD + high)))
    }
}
