//! Where each value of a function in SSA form is live.

use std::ops::Range;

use tinsel_ir::analysis::Cfg;
use tinsel_ir::mir::{Block, Entity, EntityVec, Function, Inst, Operand, Value};
use tinsel_ir::op;
use tinsel_ir::tables::{Props, RuleSet};

/// How many edges may be crossed for each step of a function, beyond a start that covers any small one.
const BUDGET: (usize, usize) = (128, 200_000);

/// A moment in a function whose blocks are in reverse post-order.
///
/// Each step has two: at the first it reads, and at the second it writes. A step is the start of a block together with
/// its phis, or one instruction, or all of a block's terminators.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Point(u32);

impl Entity for Point {
    #[inline]
    fn new(index: usize) -> Point {
        Point(index as u32)
    }

    #[inline]
    fn index(self) -> usize {
        self.0 as usize
    }
}

impl Point {
    /// The number of its step.
    #[inline]
    pub fn step(self) -> usize {
        self.index() / 2
    }

    /// The point at which its step reads.
    #[inline]
    pub fn reading(self) -> Point {
        Point(self.0 & !1)
    }

    /// The point at which its step writes.
    #[inline]
    pub fn writing(self) -> Point {
        Point(self.0 | 1)
    }

    /// The point at which the next step reads.
    #[inline]
    pub fn next_step(self) -> Point {
        Point(self.writing().0 + 1)
    }
}

/// The points from `start` up to but not including `end`.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub struct Segment {
    /// The first point.
    pub start: Point,
    /// The point after the last.
    pub end: Point,
}

impl Segment {
    /// How many points it has.
    #[inline]
    pub fn points(self) -> usize {
        self.end.index() - self.start.index()
    }

    /// The one among some rising segments that has a point.
    #[inline]
    pub fn find(segments: &[Segment], point: Point) -> Option<Segment> {
        segments.get(segments.partition_point(|segment| segment.end <= point)).copied().filter(|s| s.start <= point)
    }
}

#[derive(Clone, Default)]
struct ValueData {
    /// Its part of the block that defines it.
    home: Segment,
    home_block: u32,
    /// The last of its reads that are in other blocks or by phis.
    last_distant: Option<u32>,
    segments: Range<u32>,
}

#[derive(Clone, Copy)]
struct DistantRead {
    block: u32,
    end: Point,
    previous: Option<u32>,
}

/// A block, in the form that the walk from reads to a definition needs.
#[derive(Clone, Copy)]
struct Node {
    extent: Segment,
    first_predecessor: u32,
    /// How far into it the value at hand lives, or [`UNREACHED`].
    reach: Point,
}

/// No segment ends at the first point.
const UNREACHED: Point = Point(0);

/// The live interval of every value. A phi reads its inputs at the ends of the predecessors.
#[derive(Clone, Default)]
pub struct Liveness {
    points: EntityVec<Inst, Point>,
    extents: EntityVec<Block, Segment>,
    values: EntityVec<Value, ValueData>,
    steps: Vec<(u32, Option<Inst>)>,
    segments: Vec<Segment>,
    distant: Vec<DistantRead>,
    /// By position, with one more that ends the last.
    nodes: Vec<Node>,
    /// The positions of each block's predecessors.
    predecessors: Vec<u32>,
    reached: Vec<u32>,
}

impl Liveness {
    /// Describes `function` as it is now. Returns false, and describes nothing, if so many values are live through so
    /// many blocks that the work would be out of proportion to its size.
    #[must_use]
    pub fn compute(&mut self, function: &Function, rules: &RuleSet, cfg: &Cfg) -> bool {
        self.points.reset(function.inst_count(), Point(0));
        self.extents.reset(function.block_count(), Segment::default());
        self.values.reset(function.value_count(), ValueData::default());
        self.steps.clear();
        self.segments.clear();
        self.distant.clear();
        self.nodes.clear();
        self.predecessors.clear();
        let mut start = Point(0);
        for (position, &block) in cfg.order().iter().enumerate() {
            let end = self.scan(function, rules, block, position as u32, start);
            self.extents[block] = Segment { start, end };
            self.add_node(Segment { start, end });
            self.predecessors.extend(cfg.predecessors(block).iter().filter_map(|&from| cfg.position(from)));
            start = end;
        }
        self.add_node(Segment::default());
        for phi in cfg.order().iter().flat_map(|&block| function.phis(block)) {
            for (value, from) in function.phi_inputs(phi) {
                if let Some(position) = cfg.position(from) {
                    self.read_distantly(value, position, self.extents[from].end);
                }
            }
        }
        let mut budget = BUDGET.0 * start.step() + BUDGET.1;
        for value in function.values() {
            let first = self.segments.len() as u32;
            let ValueData { home, last_distant, .. } = self.values[value];
            if last_distant.is_some() {
                let Some(left) = budget.checked_sub(self.trace(value)) else { return false };
                budget = left;
            } else if home.points() > 0 {
                self.segments.push(home);
            } else {
                continue;
            }
            self.values[value].segments = first..self.segments.len() as u32;
        }
        true
    }

    #[inline]
    fn add_node(&mut self, extent: Segment) {
        self.nodes.push(Node { extent, first_predecessor: self.predecessors.len() as u32, reach: UNREACHED });
    }

    /// Numbers a block, notes its definitions and reads, and returns its end.
    fn scan(&mut self, function: &Function, rules: &RuleSet, block: Block, position: u32, start: Point) -> Point {
        let (mut point, mut in_terminators) = (start, false);
        self.steps.push((position, None));
        for inst in function.insts(block) {
            let is_phi = function.opcode(inst) == op::G_PHI;
            if !is_phi && !in_terminators {
                point = point.next_step();
                self.steps.push((position, Some(inst)));
                in_terminators = rules.props(function.opcode(inst)).contains(Props::TERMINATOR);
            }
            self.points[inst] = point;
            for input in if is_phi { &[] } else { function.inputs(inst) } {
                let Operand::Value(value) = *input else { continue };
                let data = &mut self.values[value];
                if data.home_block == position {
                    data.home.end = data.home.end.max(point.writing());
                } else {
                    self.read_distantly(value, position, point.writing());
                }
            }
            for result in function.results(inst) {
                let Operand::Value(value) = *result else { continue };
                let home = Segment { start: if is_phi { start } else { point.writing() }, end: point.next_step() };
                (self.values[value].home, self.values[value].home_block) = (home, position);
            }
        }
        point.next_step()
    }

    fn read_distantly(&mut self, value: Value, block: u32, end: Point) {
        let previous = self.values[value].last_distant.replace(self.distant.len() as u32);
        self.distant.push(DistantRead { block, end, previous });
    }

    /// Walks back from a value's reads to its definition, and returns how many edges it crossed.
    fn trace(&mut self, value: Value) -> usize {
        let ValueData { home, home_block, last_distant: mut next, .. } = self.values[value];
        self.reached.clear();
        self.reach_to(home_block, home.end);
        while let Some(read) = next.map(|index| self.distant[index as usize]) {
            self.reach_to(read.block, read.end);
            next = read.previous;
        }
        let (mut visited, mut edges) = (1, 0);
        while let Some(&position) = self.reached.get(visited) {
            let [start, end] = [position, position + 1].map(|at| self.nodes[at as usize].first_predecessor as usize);
            for &from in &self.predecessors[start..end] {
                let node = &mut self.nodes[from as usize];
                if std::mem::replace(&mut node.reach, node.extent.end) == UNREACHED {
                    self.reached.push(from);
                }
            }
            edges += end - start;
            visited += 1;
        }
        let last = self.reached.iter().fold(home_block, |last, &position| last.max(position));
        // Where most of the blocks between the first and the last are reached, passing over the rest beats sorting.
        const DENSE: usize = 8;
        let mut open = Segment { start: home.start, end: self.nodes[home_block as usize].extent.start };
        let mut take = |node: &mut Node| match std::mem::replace(&mut node.reach, UNREACHED) {
            UNREACHED => {}
            end if open.end == node.extent.start => open.end = end,
            end => self.segments.push(std::mem::replace(&mut open, Segment { start: node.extent.start, end })),
        };
        if ((last - home_block) as usize) < self.reached.len() * DENSE {
            self.nodes[home_block as usize..=last as usize].iter_mut().for_each(take);
        } else {
            self.reached.sort_unstable();
            self.reached.iter().for_each(|&position| take(&mut self.nodes[position as usize]));
        }
        self.segments.push(open);
        edges
    }

    #[inline]
    fn reach_to(&mut self, position: u32, end: Point) {
        let reach = &mut self.nodes[position as usize].reach;
        if *reach == UNREACHED {
            self.reached.push(position);
        }
        *reach = end.max(*reach);
    }

    /// The point at which an instruction reads.
    #[inline]
    pub fn point(&self, inst: Inst) -> Point {
        self.points[inst]
    }

    /// For each step, its block's position and its first instruction, unless it starts the block.
    pub(crate) fn steps(&self) -> &[(u32, Option<Inst>)] {
        &self.steps
    }

    /// The points of a reachable block.
    #[inline]
    pub fn extent(&self, block: Block) -> Segment {
        self.extents[block]
    }

    /// Where a value is live, rising. The first segment starts at its definition.
    #[inline]
    pub fn interval(&self, value: Value) -> &[Segment] {
        let Range { start, end } = self.values[value].segments;
        &self.segments[start as usize..end as usize]
    }

    /// Whether a value is live at a point.
    #[inline]
    pub fn is_live_at(&self, value: Value, point: Point) -> bool {
        Segment::find(self.interval(value), point).is_some()
    }

    /// Whether a value is live at the end of a block.
    pub fn is_live_out(&self, value: Value, block: Block) -> bool {
        self.is_live_at(value, Point(self.extent(block).end.0.saturating_sub(1)))
    }
}
