//! Places in a function's code, and what is written at them.

use tinsel_ir::mir::{Entity, Inst, Module, Symbol};

use crate::layout::{Layout, Point};
use crate::names::{Name, Text};

/// A place in a function. It counts instructions at first. In machine code it then becomes an offset, and in text it has a
/// label, since only the assembler knows how long inline assembly is.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(crate) struct Spot(pub u32);

impl Spot {
    pub const START: Spot = Spot(0);

    /// The start of the instruction that has so many before it, or the function's end.
    pub fn before(count: usize) -> Spot {
        Spot(4 * count as u32 + 2)
    }

    pub fn after(count: usize) -> Spot {
        Spot(4 * count as u32 + 4)
    }

    /// One byte back. Unwinders and debuggers look there for a call's return address.
    pub fn less_one(self) -> Spot {
        Spot(self.0 - 1)
    }

    /// The place between instructions that it counts from.
    fn stop(self) -> Spot {
        Spot(self.0.next_multiple_of(2))
    }

    /// Appends its name, for a function that is text.
    pub fn write<'o>(self, function: Symbol, module: &Module, out: &'o mut Vec<u8>) -> &'o mut Vec<u8> {
        let label = if self == Spot::START { Name::Start(function) } else { Name::Spot(function, self.stop()) };
        out.name(label, module).text(if self == self.stop() { "" } else { "-1" })
    }
}

/// The places that matter in the function that is being written.
#[derive(Default)]
pub(crate) struct Stops {
    /// In order, each with the end of its text.
    stops: Vec<(Spot, usize)>,
    text: Vec<u8>,
    /// Those that have been reached.
    points: Vec<Point>,
    /// Instructions from this id on came with literal pools, and are not counted.
    inst_count: usize,
    /// How many instructions have begun.
    passed: usize,
    /// The first stop that has not been reached.
    next: u32,
}

impl Stops {
    pub fn reset(&mut self, inst_count: usize) {
        self.stops.clear();
        self.text.clear();
        self.points.clear();
        (self.inst_count, self.passed) = (inst_count, 0);
    }

    /// For machine code.
    pub fn set(&mut self, spots: impl Iterator<Item = Spot>) {
        self.stops.extend(spots.map(|spot| (spot.stop(), 0)));
        self.stops.sort();
        self.stops.dedup();
    }

    /// For text: `labelled` get labels, and `lines` are written at their places.
    pub fn set_text(&mut self, labelled: Vec<Spot>, lines: Vec<(Spot, Vec<u8>)>, function: Symbol, module: &Module) {
        let mut labelled = Vec::from_iter(labelled.into_iter().map(Spot::stop).filter(|&spot| spot != Spot::START));
        labelled.sort_unstable();
        labelled.dedup();
        let label = |spot| (spot, std::mem::take(Vec::new().name(Name::Spot(function, spot), module).text(":\n")));
        let mut all = Vec::from_iter(labelled.into_iter().map(label).chain(lines));
        all.sort_by_key(|each| each.0);
        for (spot, text) in all {
            self.stops.push((spot, self.text.text(text).len()));
        }
    }

    fn reach(&mut self, spot: Spot, point: Point, out: &mut Vec<u8>) {
        while let Some(&(_, end)) = self.stops.get(self.points.len()).filter(|next| next.0 <= spot) {
            let start = self.points.len().checked_sub(1).map_or(0, |last| self.stops[last].1);
            out.extend_from_slice(&self.text[start..end]);
            self.points.push(point);
        }
        self.next = self.stops.get(self.points.len()).map_or(u32::MAX, |next| next.0.0);
    }

    pub fn start(&mut self, point: Point, out: &mut Vec<u8>) {
        self.reach(Spot::START, point, out);
    }

    /// Says whether [`Stops::depart`] must follow the instruction.
    #[inline(always)]
    pub fn arrive(&mut self, inst: Inst, point: Point, out: &mut Vec<u8>) -> bool {
        self.passed += usize::from(inst.index() < self.inst_count);
        let is_stop = self.next <= Spot::after(self.passed).0 - Spot::after(0).0 && inst.index() < self.inst_count;
        if is_stop {
            self.reach(Spot::before(self.passed - 1), point, out);
        }
        is_stop
    }

    pub fn depart(&mut self, point: Point, out: &mut Vec<u8>) {
        self.reach(Spot::after(self.passed - 1), point, out);
    }

    pub fn finish(&mut self, point: Point, out: &mut Vec<u8>) {
        self.reach(Spot(u32::MAX), point, out);
    }

    /// Turns a place into its offset, once all is laid out.
    pub fn resolve(&self, spot: &mut Spot, layout: &Layout) {
        if *spot != Spot::START {
            let point = self.points[self.stops.partition_point(|stop| stop.0 < spot.stop())];
            *spot = Spot((layout.offset(point) as u32).saturating_sub(spot.0 % 2));
        }
    }
}
