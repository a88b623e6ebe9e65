//! Cuts stack objects into fields, so that each access covers whole ones.

use smallvec::SmallVec;
use tinsel_ir::insts::table;
use tinsel_ir::mir::{EntityVec, Function, Inst, Slot, Ty, is_block_operation};
use tinsel_ir::op;

use super::objects::{Objects, Place, address};

/// The most fields that a block copy or fill may become.
const MAX_PER_BLOCK: usize = 16;
/// How many copies in a row the fields of one object are carried through.
const ROUNDS: usize = 3;

#[derive(Clone, Copy, PartialEq, Eq)]
pub struct Field {
    pub start: u32,
    pub end: u32,
    pub ty: Ty,
}

pub type Layout = SmallVec<[Field; 2]>;

/// Some bytes of an object that an instruction reads or writes.
#[derive(Clone, Copy)]
pub struct Touch {
    pub slot: Slot,
    pub start: u32,
    pub end: u32,
}

/// The bytes of a memory operand, if they are in an object that has no obstacle.
#[inline]
pub fn touch(function: &Function, objects: &Objects, inst: Inst, index: usize) -> Option<Touch> {
    let size = function.mems(inst).get(index)?.size;
    let Place { slot, offset } = objects.place(address(function, inst, index))?;
    let start = offset.filter(|_| objects.obstacles[slot].is_none())? as u32;
    Some(Touch { slot, start, end: start + size })
}

/// The positions of the fields that make up some bytes.
pub fn covered(layout: &[Field], touch: Touch) -> std::ops::Range<usize> {
    layout.partition_point(|field| field.start < touch.start)..layout.partition_point(|field| field.start < touch.end)
}

/// Each object's fields in order, or the instruction for which it cannot be cut. `word` is the widest that a field is
/// made where no access says.
pub fn cut(function: &Function, objects: &Objects, word: u32) -> EntityVec<Slot, Result<Layout, Inst>> {
    let mut accessed: EntityVec<Slot, Layout> = table(function.slots.len(), Layout::new());
    let (mut in_blocks, mut copies) = (table::<Slot, Vec<Touch>>(function.slots.len(), Vec::new()), Vec::new());
    for &inst in &objects.uses {
        let sides = [0, 1].map(|index| touch(function, objects, inst, index));
        if is_block_operation(function.opcode(inst)) {
            sides.into_iter().flatten().for_each(|side| in_blocks[side.slot].push(side));
            copies.extend(sides[0].zip(sides[1]));
        } else if let Some(Touch { slot, start, end }) = sides[0] {
            let field = Field { start, end, ty: held_type(function, inst) };
            if accessed[slot].last() != Some(&field) {
                accessed[slot].push(field);
            }
        }
    }
    let by_place = |fields: &mut Layout| {
        // What is a pointer or a float anywhere is only carried in integers.
        fields.sort_by_key(|field| (field.start, field.end, field.ty.is_scalar()));
        fields.dedup_by_key(|field| (field.start, field.end));
    };
    accessed.values_mut().iter_mut().for_each(by_place);
    for _ in 0..if copies.is_empty() { 0 } else { ROUNDS } {
        let both_ways = copies.iter().flat_map(|&(to, from)| [(to, from), (from, to)]);
        let carried = Vec::from_iter(both_ways.flat_map(|(to, from)| {
            let fields = accessed[from.slot][covered(&accessed[from.slot], from)].iter().take(MAX_PER_BLOCK);
            let shift = move |at: u32| at - from.start + to.start;
            (fields.filter(move |field| field.end <= from.end))
                .map(move |field| (to.slot, Field { start: shift(field.start), end: shift(field.end), ..*field }))
        }));
        carried.into_iter().for_each(|(slot, field)| accessed[slot].push(field));
        accessed.values_mut().iter_mut().for_each(by_place);
    }
    let mut layouts = EntityVec::with_capacity(accessed.len());
    for (slot, accessed) in accessed.iter() {
        layouts.push(Ok(lay_out(accessed, &in_blocks[slot], word)));
    }
    for &inst in &objects.uses {
        for side in (0..function.mems(inst).len()).filter_map(|index| touch(function, objects, inst, index)) {
            if layouts[side.slot].as_ref().is_ok_and(|layout| !suits(function, inst, layout, side)) {
                layouts[side.slot] = Err(inst);
            }
        }
    }
    layouts
}

/// The type of the bytes that a load or a store moves.
pub fn held_type(function: &Function, inst: Inst) -> Ty {
    let (ty, size) = (function.ty(function.load_or_store(inst).value), function.mems(inst)[0].size);
    if ty.is_scalar() { Ty::scalar(8 * size) } else { ty }
}

fn lay_out(accessed: &Layout, in_blocks: &[Touch], word: u32) -> Layout {
    if accessed.len() <= 1 && in_blocks.is_empty() {
        return accessed.clone();
    }
    let ranges = accessed.iter().map(|field| (field.start, field.end));
    let ranges = ranges.chain(in_blocks.iter().map(|touch| (touch.start, touch.end)));
    let mut edges = Vec::from_iter(ranges.flat_map(|(start, end)| [(start, 1), (end, -1)]));
    edges.sort_unstable();
    let (mut layout, mut depth) = (Layout::new(), 0);
    for pair in edges.windows(2) {
        let (mut start, end) = (pair[0].0, pair[1].0);
        depth += pair[0].1;
        if let Ok(exact) = accessed.binary_search_by_key(&(start, end), |field| (field.start, field.end)) {
            layout.push(accessed[exact]);
            continue;
        }
        // One field too many is enough to have the object refused.
        let most = layout.len() + MAX_PER_BLOCK + 1;
        while depth > 0 && start < end && layout.len() < most {
            let size = 1 << (start | word).trailing_zeros().min((end - start).ilog2());
            layout.push(Field { start, end: start + size, ty: Ty::scalar(8 * size) });
            start += size;
        }
    }
    layout
}

fn suits(function: &Function, inst: Inst, layout: &[Field], touch: Touch) -> bool {
    let fields = &layout[covered(layout, touch)];
    let is_plain = |ty: Ty| !ty.is_vector() && ty.bits() <= 64;
    let fills_bytes = |field: &Field| field.ty.bits() == 8 * (field.end - field.start);
    match function.opcode(inst) {
        op::G_MEMSET | op::G_MEMSET_INLINE => {
            let is_known = function.constant(function.view(inst, op::view::G_MEMSET).byte).is_some();
            is_known && fields.len() <= MAX_PER_BLOCK && fields.iter().all(|field| is_plain(field.ty))
        }
        opcode if is_block_operation(opcode) => fields.len() <= MAX_PER_BLOCK && fields.iter().all(fills_bytes),
        _ => match (fields, held_type(function, inst)) {
            ([only], ty) if only.ty == ty => ty.is_vector() || ty.bits() <= 128,
            (_, ty) => is_plain(ty) && fields.iter().all(|field| is_plain(field.ty)),
        },
    }
}
