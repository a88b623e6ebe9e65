//! Which piece holds each register unit at each point.

use tinsel_ir::mir::Entity;
use tinsel_ir::tables::UnitSet;

use super::PieceId;
use super::timeline::Timeline;
use crate::analysis::{Point, Segment};

#[derive(Default)]
pub(super) struct Occupancy {
    pub busy: Timeline,
    /// The busy units that no piece holds, and that cannot be taken away.
    pub fixed: Timeline,
    /// By unit and point. An entry means something only where a piece has the unit, and so is never cleared.
    holders: Vec<Vec<PieceId>>,
}

impl Occupancy {
    /// Only `units` will be asked about.
    pub fn reset(&mut self, points: usize, units: UnitSet) {
        self.busy.reset(points, units);
        self.fixed.reset(points, units);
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
                holders.resize(self.busy.points(), holder);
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
