//! Gives each variable its places, over the instructions of its scope.

use std::ops::Range;

use rustc_hash::FxHashMap;
use tinsel_ir::debug::{Attribute, Binding, DebugInfo, Entry, Formula, FunctionDebug, Step};

use super::locate::{Locator, Operation, Search, Whereabouts, has_anything};
use super::scopes::{Tree, spots};
use super::timeline::{Clock, Time, Timeline};
use super::{Lifetime, Shown};
use crate::spot::Spot;

/// In one function, the instructions in scope, summed over the variables that move. Further ones get no place.
const MAX_WORK: usize = 200_000_000;
/// The most parts of one variable that are followed.
const MAX_PARTS: usize = 64;

/// Some bits of a variable that every binding covers or leaves alone.
struct Part<'a> {
    /// `None` for all.
    bits: Option<Range<u32>>,
    timeline: Timeline<'a>,
    clock: Option<&'a Clock<'a>>,
    formula: Option<&'a Formula>,
    /// The first and the last time at which that is sure to hold.
    holds: Option<[Time; 2]>,
}

pub(super) fn place(tree: &mut Tree, code: &[Shown], debug: &FunctionDebug, info: &DebugInfo, locator: &Locator) {
    let mut clocks = FxHashMap::default();
    let mut bindings = Vec::from_iter(&debug.bindings);
    bindings.sort_by_key(|binding| (binding.inlined_at, binding.variable));
    let mut work = 0;
    for own in bindings.chunk_by(|a, b| (a.inlined_at, a.variable) == (b.inlined_at, b.variable)) {
        let scope = info.entries[own[0].variable].parent.unwrap_or(debug.start.scope);
        let node = tree.indices.get(&(scope, own[0].inlined_at)).map(|&index| &mut tree.nodes[index]);
        let Some(node) = node.filter(|node| node.scope.entry == scope) else { continue };
        let body = debug.body_of(own[0].inlined_at);
        let new_clock = || debug.graph_of(body).map(|graph| Clock::new(&graph.0, &graph.1));
        let clock = clocks.entry(body).or_insert_with(new_clock).as_ref();
        let time = |inst: usize| {
            clock.map_or(Time::NEVER, |clock| clock.time(debug.seen_from(body, code[inst].call, code[inst].moment)))
        };
        let mut parts = parts(own, clock, info);
        let is_fixed = |binding: &&Binding| {
            binding.from.is_none()
                && binding.formula.regions.is_empty()
                && !binding.formula.steps.iter().any(|step| matches!(step, Step::Value(_)))
        };
        let lifetime = if own.iter().all(is_fixed) {
            parts.iter_mut().for_each(|part| _ = part.advance(Time::NEVER));
            Some(search(&parts, 0, locator).found).filter(|found| has_anything(found)).map(Lifetime::Whole)
        } else {
            work += parts.len() * node.insts.iter().map(Range::len).sum::<usize>();
            (work <= MAX_WORK).then(|| follow(&mut parts, &node.insts, time, locator)).flatten()
        };
        node.scope.variables.extend(lifetime.map(|lifetime| (own[0].variable, lifetime)));
    }
}

fn parts<'a>(bindings: &[&'a Binding], clock: Option<&'a Clock>, info: &DebugInfo) -> Vec<Part<'a>> {
    let mut cuts = Vec::from_iter(
        bindings.iter().flat_map(|binding| &binding.formula.part).flat_map(|part| [part.start, part.end]),
    );
    // gdb takes bits after the last piece for a pointer.
    cuts.extend(cuts.first().and_then(|_| bits_of(bindings[0].variable, info)));
    cuts.sort_unstable();
    cuts.dedup();
    let part = |bits: Option<Range<u32>>| {
        let covers = |binding: &&&Binding| {
            binding.formula.part.as_ref().zip(bits.as_ref()).is_none_or(|(own, bits)| own.contains(&bits.start))
        };
        // Only memory can be taken apart.
        let usable = |binding: &'a Binding| {
            let (formula, start) =
                (&binding.formula, |part: &Option<Range<u32>>| part.as_ref().map_or(0, |part| part.start));
            let fits = formula.part == bits || formula.is_address && (start(&bits) - start(&formula.part)) % 8 == 0;
            Some(formula).filter(|_| fits && !(formula.steps.is_empty() && formula.regions.is_empty()))
        };
        let timeline = match bindings.iter().filter(covers).rfind(|binding| binding.from.is_none()) {
            Some(always) => Timeline::always(usable(always)?),
            None => clock?
                .timeline(bindings.iter().filter(covers).filter_map(|binding| Some((binding.from?, usable(binding))))),
        };
        Some(Part { bits, timeline, clock, formula: None, holds: None })
    };
    let listed = cuts.windows(2).take(MAX_PARTS).map(|pair| Some(pair[0]..pair[1]));
    listed.chain(cuts.is_empty().then_some(None)).filter_map(part).collect()
}

fn bits_of(variable: Entry, info: &DebugInfo) -> Option<u32> {
    const MAX_ALIASES: usize = 16;
    let aliased = |&entry: &Entry| match info.entries[entry].get(gimli::DW_AT_type) {
        Some(&Attribute::Entry(ty))
            if ![gimli::DW_TAG_array_type, gimli::DW_TAG_pointer_type].contains(&info.entries[entry].tag) =>
        {
            Some(ty)
        }
        _ => None,
    };
    let mut types = std::iter::successors(Some(variable), aliased).take(MAX_ALIASES);
    let &Attribute::Unsigned(bytes) = types.find_map(|ty| info.entries[ty].get(gimli::DW_AT_byte_size))? else {
        return None;
    };
    u32::try_from(bytes).ok()?.checked_mul(8)
}

impl Part<'_> {
    /// Says whether another formula holds at a time.
    #[inline(always)]
    fn advance(&mut self, time: Time) -> bool {
        if self.holds.is_some_and(|[first, last]| first <= time && time <= last) {
            return false;
        }
        let (mut formula, mut holds) = self.timeline.at(time);
        if let Some((whole, clock)) = formula.filter(|it| !it.regions.is_empty()).zip(self.clock) {
            let region = whole.regions.iter().find(|region| clock.is_under(region.0, time));
            (formula, holds) = (Some(region.map_or(whole, |region| &region.1)), [time; 2]);
        }
        self.holds = Some(holds);
        std::mem::replace(&mut self.formula, formula) != formula
    }
}

fn search(parts: &[Part], inst: usize, locator: &Locator) -> Search {
    let mut search = Search { inst, until: usize::MAX, ends_in_call: false, found: Whereabouts::new() };
    let mut end = 0;
    for (part, formula) in parts.iter().filter_map(|part| Some((part, part.formula?))) {
        let (start, bits) = part.bits.as_ref().map_or((0, None), |bits| (bits.start, Some(bits.end - bits.start)));
        search.found.extend((start > end).then(|| Operation::Piece(start - end)));
        locator.locate(formula, bits, (start - formula.part.as_ref().map_or(0, |whole| whole.start)) / 8, &mut search);
        end = start + bits.unwrap_or(0);
    }
    let last = parts.last().and_then(|part| part.bits.as_ref()).filter(|last| last.end > end);
    search.found.extend(last.map(|last| Operation::Piece(last.end - end)));
    search
}

fn follow(
    parts: &mut [Part],
    scope: &[Range<usize>],
    time: impl Fn(usize) -> Time,
    locator: &Locator,
) -> Option<Lifetime> {
    let advance = |parts: &mut [Part], inst| {
        let time = time(inst);
        parts.iter_mut().fold(false, |any, part| part.advance(time) | any)
    };
    let mut ranges = Vec::<(Range<Spot>, Whereabouts)>::new();
    for insts in scope {
        let mut start = insts.start;
        while start < insts.end {
            advance(parts, start);
            let Search { until, ends_in_call, found, .. } = search(parts, start, locator);
            let limit = until.min(insts.end);
            let end = (start + 1..limit).find(|&inst| advance(parts, inst)).unwrap_or(limit);
            let mut range = spots(start..end);
            if ends_in_call {
                range.end = Spot::after(start).less_one();
            }
            match ranges.last_mut().filter(|last| last.0.end == range.start && last.1 == found) {
                Some(last) => last.0.end = range.end,
                None => ranges.extend(has_anything(&found).then_some((range, found))),
            }
            start = end;
        }
    }
    let is_whole = ranges.iter().map(|range| range.0.clone()).eq(scope.iter().cloned().map(spots));
    match ranges.first()? {
        (_, first) if is_whole && ranges.iter().all(|range| range.1 == *first) => Some(Lifetime::Whole(first.clone())),
        _ => Some(Lifetime::Ranges(ranges)),
    }
}
