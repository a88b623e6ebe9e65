//! Divides a switch's cases into runs that one test, one table or one set of masks can tell apart.

use tinsel_ir::mir::Block;

/// How many ranges in a row may be too sparse before the search for a longer table stops.
const MAX_SPARSE_RUN: usize = 32;

/// Consecutive numbers with one target.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct Range {
    pub low: i64,
    pub high: i64,
    pub target: Block,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Method {
    Compare,
    Table,
    /// One mask for each target, with a bit for each number.
    Masks,
}

#[derive(Clone, Copy, Debug)]
pub(super) struct Cluster<'a> {
    pub method: Method,
    pub ranges: &'a [Range],
}

impl Cluster<'_> {
    pub fn low(&self) -> i64 {
        self.ranges[0].low
    }

    pub fn high(&self) -> i64 {
        self.ranges[self.ranges.len() - 1].high
    }
}

/// What tables and masks may be.
#[derive(Clone, Copy)]
pub(super) struct Limits {
    /// The most entries in a table for each range that it replaces; 0 forbids tables.
    pub entries_per_range: u64,
    pub mask_bits: u32,
}

/// The ranges of some cases, rising.
pub(super) fn ranges(mut cases: Vec<(i64, Block)>) -> Vec<Range> {
    cases.sort_unstable();
    let mut ranges = Vec::<Range>::new();
    for (number, target) in cases {
        match ranges.last_mut() {
            Some(last) if last.target == target && last.high.checked_add(1) == Some(number) => last.high = number,
            _ => ranges.push(Range { low: number, high: number, target }),
        }
    }
    ranges
}

/// From the lowest number up, takes the method that covers the most ranges.
pub(super) fn clusters(mut ranges: &[Range], limits: Limits) -> Vec<Cluster<'_>> {
    let mut clusters = Vec::new();
    while !ranges.is_empty() {
        let (table, (masks, targets)) = (table_length(ranges, limits), masks_length(ranges, limits));
        // One mask is quicker than a table, and several are slower.
        let (method, length) = match table.max(masks) {
            0 => (Method::Compare, 1),
            _ if masks > table || masks == table && targets == 1 => (Method::Masks, masks),
            _ => (Method::Table, table),
        };
        let taken;
        (taken, ranges) = ranges.split_at(length);
        clusters.push(Cluster { method, ranges: taken });
    }
    clusters
}

/// How many of the first ranges are worth a table.
fn table_length(ranges: &[Range], limits: Limits) -> usize {
    const MIN_RANGES: usize = 4;
    let mut best = 0;
    for (count, last) in (1..).zip(ranges) {
        if last.high.abs_diff(ranges[0].low) < count as u64 * limits.entries_per_range {
            best = count;
        } else if count - best > MAX_SPARSE_RUN {
            break;
        }
    }
    if best >= MIN_RANGES { best } else { 0 }
}

/// How many of the first ranges are worth masks, and how many targets those have.
fn masks_length(ranges: &[Range], limits: Limits) -> (usize, usize) {
    /// For one, two and three targets.
    const MIN_RANGES: [usize; 3] = [3, 5, 7];
    let (mut best, mut targets) = ((0, 0), smallvec::SmallVec::<[Block; 4]>::new());
    for (count, last) in
        (1..).zip(ranges).take_while(|(_, last)| last.high.abs_diff(ranges[0].low) < limits.mask_bits.into())
    {
        if !targets.contains(&last.target) {
            targets.push(last.target);
        }
        match MIN_RANGES.get(targets.len() - 1) {
            Some(&least) if count >= least => best = (count, targets.len()),
            Some(_) => {}
            None => break,
        }
    }
    best
}
