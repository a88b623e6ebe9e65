//! A switch becomes a balanced search over jump tables, bit masks and comparisons.

mod clusters;

use tinsel_ir::mir::{Block, Cursor, Flags, Function, Inst, Position, Ty, Value};
use tinsel_ir::op::view;
use tinsel_ir::{IntPred, Level, op};

use self::clusters::{Cluster, Limits, Method, Range, clusters, ranges};

/// Up to this many clusters are tried one after another.
const MAX_LINEAR: usize = 3;

/// The least and the greatest that the value can be at some point, as signed numbers.
type Bounds = (i64, i64);

/// `word` is the type of a table's index.
pub(super) fn lower(cursor: &mut Cursor, inst: Inst, word: Ty, level: Level) {
    let function = &*cursor.function;
    let (switch, head) =
        (function.view(inst, view::G_SWITCH), function.block_of(inst).expect("the switch is in a block"));
    let (default, mut cases) = (switch.default, Vec::from_iter(function.switch_cases(inst)));
    let mut targets: Vec<Block> = cases.iter().map(|case| case.1).chain([default]).collect();
    cases.retain(|case| case.1 != default);
    let is_exhaustive = function.first_inst(default).is_some_and(|first| function.opcode(first) == op::G_UNREACHABLE);
    let (entries_per_range, padding) = if level == Level::Size { (5, 2) } else { (12, 16) };
    let entries_per_range = if function.attributes.no_jump_tables { 0 } else { entries_per_range };
    cursor.function.remove(inst);
    cursor.position = Position::End(head);
    let (value, bounds) = widen(cursor, switch.x, word, &mut cases);
    cases.retain(|case| (bounds.0..=bounds.1).contains(&case.0));
    let ranges = ranges(cases);
    let mut search = Search { cursor, value, word, default, is_exhaustive, padding, last: head, edges: Vec::new() };
    search.dispatch(head, &clusters(&ranges, Limits { entries_per_range, mask_bits: word.bits() }), bounds);
    let mut edges = search.edges;
    edges.sort_unstable();
    edges.dedup();
    targets.sort_unstable();
    targets.dedup();
    for target in targets {
        let from_target = &edges[edges.partition_point(|edge| edge.0 < target)..];
        let sources: Vec<Block> = from_target.iter().take_while(|edge| edge.0 == target).map(|edge| edge.1).collect();
        cursor.function.replace_predecessor(target, head, &sources);
    }
}

/// The value at a word's width or more, extended in the way that keeps the cases closest, and its bounds.
fn widen(cursor: &mut Cursor, value: Value, word: Ty, cases: &mut [(i64, Block)]) -> (Value, Bounds) {
    let bits = cursor.ty(value).bits();
    let greatest = i64::MAX >> (64 - bits);
    if bits >= word.bits() {
        return (value, upper_bound(cursor.function, value).map_or((!greatest, greatest), |bound| (0, bound)));
    }
    let mask = i64::MAX >> (63 - bits);
    let span = |mask: i64| {
        let numbers = cases.iter().map(|case| case.0 & mask);
        numbers.clone().max().zip(numbers.min()).map(|(high, low)| high - low)
    };
    if span(-1) < span(mask) {
        return (cursor.convert(op::G_SEXT, word, value), (!greatest, greatest));
    }
    cases.iter_mut().for_each(|case| case.0 &= mask);
    let bound = upper_bound(cursor.function, value).unwrap_or(mask);
    (cursor.convert(op::G_ZEXT, word, value), (0, bound))
}

/// The most that a value can be, if the way that it was cut from a larger one keeps it from being negative.
fn upper_bound(function: &Function, value: Value) -> Option<i64> {
    let (def, bits) = (function.def(value)?, function.ty(value).bits());
    let low_bits = |count: i64| (1..i64::from(bits)).contains(&count).then(|| i64::MAX >> (63 - count));
    match function.opcode(def) {
        op::G_AND => function.constant(function.view(def, view::G_AND).b).filter(|&mask| mask >= 0),
        op::G_LSHR => low_bits(i64::from(bits).checked_sub(function.constant(function.view(def, view::G_LSHR).n)?)?),
        op::G_ZEXT => low_bits(function.ty(function.view(def, view::G_ZEXT).x).bits().into()),
        op::G_ZEXT_INREG => low_bits(function.view(def, view::G_ZEXT_INREG).n),
        op::G_UBFX => low_bits(function.view(def, view::G_UBFX).n),
        op::G_ZEXTLOAD => low_bits(i64::from(function.mems(def).first()?.size) * 8),
        _ => None,
    }
}

struct Search<'a, 'f> {
    cursor: &'a mut Cursor<'f>,
    value: Value,
    word: Ty,
    default: Block,
    /// The value is always one of the cases.
    is_exhaustive: bool,
    /// How many more entries a table may have to save an instruction.
    padding: u64,
    /// The block that new ones follow.
    last: Block,
    /// Each new edge's target and source.
    edges: Vec<(Block, Block)>,
}

impl Search<'_, '_> {
    fn dispatch(&mut self, mut block: Block, clusters: &[Cluster], mut bounds: Bounds) {
        self.cursor.position = Position::End(block);
        if clusters.is_empty() {
            return self.jump(block, self.default);
        }
        if clusters.len() > MAX_LINEAR {
            let (lower, upper) = clusters.split_at(clusters.len() / 2);
            let pivot = upper[0].low();
            let is_upper = self.cursor.compare_imm(IntPred::Sgt, self.value, pivot - 1);
            let (lower_block, upper_block) = (self.new_block(), self.cursor.function.new_block());
            self.cursor.branch(is_upper, upper_block, lower_block);
            self.dispatch(lower_block, lower, (bounds.0, pivot - 1));
            self.cursor.function.place_block_after(upper_block, self.last);
            self.last = upper_block;
            return self.dispatch(upper_block, upper, (pivot, bounds.1));
        }
        // What covers the most cases is tried first.
        let mut order: smallvec::SmallVec<[&Cluster; MAX_LINEAR]> = clusters.iter().collect();
        order.sort_by_key(|cluster| std::cmp::Reverse(cluster.ranges.len()));
        for (index, cluster) in order.into_iter().enumerate() {
            let is_last = index + 1 == clusters.len();
            if is_last && self.is_exhaustive {
                bounds = (cluster.low(), cluster.high());
            }
            let otherwise = if is_last { self.default } else { self.cursor.function.new_block() };
            // Masks that start at zero send on the numbers below their cluster, and with them those in its holes.
            let passes_holes_on =
                cluster.method == Method::Masks && self.masks_start(cluster).max(bounds.0) < cluster.low();
            match cluster.method {
                Method::Compare => self.compare(block, cluster.ranges[0], bounds, otherwise),
                Method::Table => self.table(block, cluster, bounds, otherwise),
                Method::Masks if passes_holes_on => self.masks(block, cluster, bounds, otherwise, otherwise),
                Method::Masks => self.masks(block, cluster, bounds, otherwise, self.default),
            }
            if !is_last {
                self.cursor.function.place_block_after(otherwise, self.last);
                (self.last, block, self.cursor.position) = (otherwise, otherwise, Position::End(otherwise));
                if cluster.low() == bounds.0 {
                    bounds.0 = cluster.high() + 1;
                } else if cluster.high() == bounds.1 && !passes_holes_on {
                    bounds.1 = cluster.low() - 1;
                }
            }
        }
    }

    fn compare(&mut self, block: Block, Range { low, high, target }: Range, bounds: Bounds, otherwise: Block) {
        let is_inside = match (low == bounds.0, high == bounds.1) {
            (true, true) => return self.jump(block, target),
            _ if low == high => self.cursor.compare_imm(IntPred::Eq, self.value, low),
            (true, false) => self.cursor.compare_imm(IntPred::Sle, self.value, high),
            (false, true) => self.cursor.compare_imm(IntPred::Sge, self.value, low),
            (false, false) => {
                let index = self.index(low);
                self.cursor.compare_imm(IntPred::Ule, index, high.wrapping_sub(low))
            }
        };
        self.branch(block, is_inside, target, otherwise);
    }

    fn index(&mut self, low: i64) -> Value {
        if low == 0 { self.value } else { self.cursor.binary_imm(op::G_ADD, self.value, low.wrapping_neg()) }
    }

    /// Leaves for `otherwise` unless the value is within `span`. Returns the block that goes on, and the value's place.
    fn enter(&mut self, mut block: Block, span: Bounds, bounds: Bounds, otherwise: Block) -> (Block, Value) {
        let index = self.index(span.0);
        if bounds.0 < span.0 || bounds.1 > span.1 {
            let is_outside = self.cursor.compare_imm(IntPred::Ugt, index, span.1 - span.0);
            let inside = self.new_block();
            let test = self.branch(block, is_outside, otherwise, inside);
            self.cursor.function[test].flags = Flags::UNLIKELY | Flags::GUESSED;
            (block, self.cursor.position) = (inside, Position::End(inside));
        }
        (block, self.cursor.convert(op::G_TRUNC, self.word, index))
    }

    fn table(&mut self, block: Block, cluster: &Cluster, bounds: Bounds, otherwise: Block) {
        let (mut low, mut high) = (cluster.low(), cluster.high());
        if low.abs_diff(bounds.0).saturating_add(high.abs_diff(bounds.1)) <= 2 * self.padding {
            (low, high) = bounds;
        }
        if low > 0 && low as u64 <= self.padding {
            low = 0;
        }
        let (block, index) = self.enter(block, (low, high), bounds, otherwise);
        // Only the padding can hold another cluster's numbers.
        let mut targets = vec![otherwise; (high - low + 1) as usize];
        let mut fill = |from: i64, to: i64, target| targets[(from - low) as usize..=(to - low) as usize].fill(target);
        fill(cluster.low(), cluster.high(), self.default);
        cluster.ranges.iter().for_each(|range| fill(range.low, range.high, range.target));
        self.edges.extend(targets.iter().map(|&target| (target, block)));
        let table = self.cursor.function.jump_tables.push(targets);
        self.cursor.emit(op::G_BRJT, 0, &[index.into(), table.into()]);
    }

    /// The number that a mask's lowest bit stands for. Zero spares a subtraction.
    fn masks_start(&self, cluster: &Cluster) -> i64 {
        if cluster.low() > 0 && cluster.high() < self.word.bits().into() { 0 } else { cluster.low() }
    }

    /// Numbers beyond the masks go to `otherwise`, and those that no mask has to `missed`.
    fn masks(&mut self, block: Block, cluster: &Cluster, bounds: Bounds, otherwise: Block, missed: Block) {
        let low = self.masks_start(cluster);
        let (mut block, index) = self.enter(block, (low, cluster.high()), bounds, otherwise);
        let mut masks = Vec::<(Block, u64)>::new();
        for range in cluster.ranges {
            let bits = u64::MAX >> (63 - (range.high - range.low)) << (range.low - low);
            match masks.iter_mut().find(|mask| mask.0 == range.target) {
                Some(mask) => mask.1 |= bits,
                None => masks.push((range.target, bits)),
            }
        }
        masks.sort_by_key(|mask| std::cmp::Reverse(mask.1.count_ones()));
        let one = self.cursor.constant(self.word, 1);
        let bit = self.cursor.binary(op::G_SHL, one, index);
        for (position, &(target, mask)) in masks.iter().enumerate() {
            let masked = self.cursor.binary_imm(op::G_AND, bit, mask as i64);
            let is_set = self.cursor.compare_imm(IntPred::Ne, masked, 0);
            let next = if position + 1 == masks.len() { missed } else { self.new_block() };
            self.branch(block, is_set, target, next);
            (block, self.cursor.position) = (next, Position::End(next));
        }
    }

    fn new_block(&mut self) -> Block {
        self.last = self.cursor.function.new_block_after(self.last);
        self.last
    }

    fn jump(&mut self, from: Block, target: Block) {
        self.cursor.jump(target);
        self.edges.push((target, from));
    }

    fn branch(&mut self, from: Block, condition: Value, then: Block, otherwise: Block) -> Inst {
        let test = self.cursor.emit(op::G_BRCOND, 0, &[condition.into(), then.into()]);
        self.edges.push((then, from));
        self.jump(from, otherwise);
        test
    }
}
