//! Rewrites a function so that the bytes of some private stack objects are in variables, which are values that are set
//! many times. The validator needs no SSA form, so this places no phi, and the comparison checks those of the output.

use std::collections::BTreeSet;

use rustc_hash::FxHashMap;
use tinsel_ir::Machine;
use tinsel_ir::mir::{Access, Cursor, Function, Inst, Position, Slot, Ty, Value, is_block_operation};
use tinsel_ir::op::{self, view};

use super::private::{Private, address, is_plain_access, marked};

/// How many copies in a row the cuts of one object are carried through.
const ROUNDS: usize = 3;
const MAX_BLOCK: u32 = 4096;

/// Some bytes of an object.
#[derive(Clone, Copy)]
struct Span {
    slot: Slot,
    start: u32,
    end: u32,
}

/// The old function with variables for the objects that the new one has emptied, if those are all private and are
/// accessed at known places.
pub fn in_place_of_objects(old: &Function, new: &Function, machine: &Machine) -> Option<Function> {
    let private = Private::of(old);
    let is_gone = |slot: Slot| new.slots.get(slot).is_some_and(|data| data.size == 0) && private.has(slot);
    let mut accesses = Vec::new();
    for inst in super::insts(old).filter(|&inst| is_plain_access(old, inst)) {
        let mut sides = [None; 2];
        for (index, mem) in old.mems(inst).iter().enumerate() {
            if let Some((slot, offset)) = private.place(address(old, inst, index)).filter(|place| is_gone(place.0)) {
                let start = u32::try_from(offset?).ok().filter(|_| (1..=MAX_BLOCK).contains(&mem.size))?;
                let end = start.checked_add(mem.size).filter(|&end| end <= old.slots[slot].size)?;
                sides[index] = Some(Span { slot, start, end });
            }
        }
        accesses.extend(sides.iter().any(Option::is_some).then_some((inst, sides)));
    }
    let mut function = old.clone();
    // The numbers of values are hints, so none may be one of the output's.
    (function.value_count()..new.value_count()).for_each(|_| _ = function.new_value(Ty::S1));
    let mut variables = Variables(FxHashMap::default());
    for (slot, pieces) in pieces(old, &accesses, machine.abi().pointer.bytes()) {
        let variable = |(start, end)| (start, function.new_value(Ty::scalar(8 * (end - start))));
        variables.0.insert(slot, pieces.into_iter().map(variable).collect());
    }
    let first = function.insts(function.entry()?).find(|&inst| function.opcode(inst) != op::G_PARAMS)?;
    old.slots.keys().for_each(|slot| variables.forget(&mut Cursor::before(&mut function, first), slot));
    for inst in super::insts(old) {
        if let Some(slot) = marked(old, inst).filter(|&slot| is_gone(slot)) {
            if old.opcode(inst) == op::G_LIFETIME_START {
                variables.forget(&mut Cursor::before(&mut function, inst), slot);
            }
            function.remove(inst);
        }
    }
    for (inst, sides) in accesses {
        let position = Position::after(&function, inst);
        function.remove(inst);
        variables.access(
            &mut Cursor { origin: old[inst].origin, function: &mut function, position },
            old,
            inst,
            sides,
        )?;
    }
    for value in old.values().filter(|&value| private.place(value).is_some_and(|place| is_gone(place.0))) {
        function.remove(old.def(value)?);
    }
    old.slots.keys().filter(|&slot| is_gone(slot)).for_each(|slot| function.slots[slot] = new.slots[slot]);
    Some(function)
}

/// For each object, the starts and ends of pieces of which each access covers whole ones.
fn pieces(old: &Function, accesses: &[(Inst, [Option<Span>; 2])], word: u32) -> FxHashMap<Slot, Vec<(u32, u32)>> {
    let mut cuts = FxHashMap::<Slot, BTreeSet<u32>>::default();
    let spans = |are_blocks| {
        let chosen = accesses.iter().filter(move |access| is_block_operation(old.opcode(access.0)) == are_blocks);
        chosen.flat_map(|access| access.1).flatten()
    };
    spans(false).chain(spans(true)).for_each(|span| cuts.entry(span.slot).or_default().extend([span.start, span.end]));
    let mut whole = BTreeSet::from_iter(spans(false).map(|span| (span.slot, span.start, span.end)));
    let copies =
        || accesses.iter().filter_map(|access| access.1[0].zip(access.1[1])).flat_map(|(a, b)| [(a, b), (b, a)]);
    for (to, from) in (0..ROUNDS).flat_map(|_| copies()) {
        let inside = whole.range((from.slot, from.start, 0)..(from.slot, from.end, 0)).filter(|it| it.2 <= from.end);
        let carried =
            Vec::from_iter(inside.map(|it| (to.slot, it.1 - from.start + to.start, it.2 - from.start + to.start)));
        cuts.entry(to.slot).or_default().extend(carried.iter().flat_map(|it| [it.1, it.2]));
        whole.extend(carried);
    }
    let cut_up = |(slot, cuts): (Slot, BTreeSet<u32>)| {
        let mut pieces = Vec::new();
        for (mut start, end) in cuts.iter().copied().zip(cuts.iter().copied().skip(1)) {
            let is_whole = whole.contains(&(slot, start, end)) && end - start <= 16;
            while start < end && (is_whole || end - start <= MAX_BLOCK) {
                let size = if is_whole {
                    end - start
                } else {
                    1 << (start | word).trailing_zeros().min((end - start).ilog2())
                };
                pieces.push((start, start + size));
                start += size;
            }
        }
        (slot, pieces)
    };
    cuts.into_iter().map(cut_up).collect()
}

/// For each object, its variables with their offsets.
struct Variables(FxHashMap<Slot, Vec<(u32, Value)>>);

/// Integers, each with its offset in an access.
type Parts = Vec<(u32, Value)>;

impl Variables {
    fn within(&self, span: Span) -> Parts {
        let inside = self.0[&span.slot].iter().filter(|variable| (span.start..span.end).contains(&variable.0));
        inside.map(|&(start, variable)| (start - span.start, variable)).collect()
    }

    fn forget(&self, cursor: &mut Cursor, slot: Slot) {
        self.0.get(&slot).into_iter().flatten().for_each(|it| _ = cursor.emit(op::G_ARBITRARY, 1, &[it.1.into()]));
    }

    /// No analysis of addresses looks through a bit cast, to what it would take for a variable's only definition.
    fn read(&self, cursor: &mut Cursor, span: Span) -> Parts {
        let read = |(start, variable): (u32, Value)| {
            (start, cursor.compute(op::G_BITCAST, cursor.ty(variable), &[variable.into()]))
        };
        self.within(span).into_iter().map(read).collect()
    }

    fn write(&self, cursor: &mut Cursor, span: Span, parts: &Parts) {
        for (start, variable) in self.within(span) {
            let value = bytes_of(cursor, parts, start, cursor.ty(variable));
            cursor.copy(variable, value);
        }
    }

    fn access(&self, cursor: &mut Cursor, old: &Function, inst: Inst, sides: [Option<Span>; 2]) -> Option<()> {
        let place = |cursor: &mut Cursor, index: usize, start: u32, ty: Ty| {
            let mut mem = old.mems(inst)[index].piece(start.into(), ty.bytes());
            mem.access = [Access::Store, Access::Load][index];
            (cursor.offset(address(old, inst, index), start.into()), mem)
        };
        match (old.opcode(inst), sides) {
            (op::G_MEMSET | op::G_MEMSET_INLINE, [span, _]) => {
                let byte = old.view(inst, view::G_MEMSET).byte;
                self.write(cursor, span?, &(0..span?.end - span?.start).map(|start| (start, byte)).collect());
            }
            (op::G_STORE, [span, _]) => {
                let bits = cursor.compute(
                    op::COPY,
                    Ty::scalar(8 * old.mems(inst)[0].size),
                    &[old.load_or_store(inst).value.into()],
                );
                self.write(cursor, span?, &vec![(0, bits)]);
            }
            (opcode @ (op::G_LOAD | op::G_ZEXTLOAD | op::G_SEXTLOAD), [span, _]) => {
                let parts = self.read(cursor, span?);
                let bits = bytes_of(cursor, &parts, 0, Ty::scalar(8 * old.mems(inst)[0].size));
                let extend = if opcode == op::G_SEXTLOAD { op::G_SEXT } else { op::COPY };
                cursor.emit(extend, 1, &[old.result(inst).into(), bits.into()]);
            }
            (_, [Some(to), Some(from)]) => {
                let parts = self.read(cursor, from);
                self.write(cursor, to, &parts);
            }
            (_, [Some(to), None]) => {
                let load = |(start, variable): (u32, Value)| {
                    let ty = cursor.ty(variable);
                    let (address, mem) = place(cursor, 1, start, ty);
                    (start, cursor.load(op::G_LOAD, ty, address, mem))
                };
                let parts = self.within(to).into_iter().map(load).collect();
                self.write(cursor, to, &parts);
            }
            (_, [None, from]) => {
                for (start, value) in self.read(cursor, from?) {
                    let (address, mem) = place(cursor, 0, start, cursor.ty(value));
                    cursor.store(value, address, mem);
                }
            }
        }
        Some(())
    }
}

/// The integer that starts at an offset. To the validator, a copy cuts a value or extends it with zeros.
fn bytes_of(cursor: &mut Cursor, parts: &Parts, start: u32, ty: Ty) -> Value {
    let mut whole = None;
    for &(own, mut value) in parts {
        if own >= start + ty.bytes() || own + cursor.ty(value).bytes() <= start {
            continue;
        }
        if own < start {
            value = cursor.binary_imm(op::G_LSHR, value, (8 * (start - own)).into());
        }
        if cursor.ty(value) != ty {
            value = cursor.compute(op::COPY, ty, &[value.into()]);
        }
        if own > start {
            value = cursor.binary_imm(op::G_SHL, value, (8 * (own - start)).into());
        }
        whole = Some(whole.map_or(value, |lower| cursor.binary(op::G_OR, lower, value)));
    }
    whole.expect("the parts cover the access")
}
