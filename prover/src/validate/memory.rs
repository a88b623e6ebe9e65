//! Matches the old code's accesses with the new code's, byte by byte, between two events.
//!
//! The old code takes its bytes from the new code's loads. Accesses may change places only where the old code's memory
//! operands allow.

use tinsel_ir::mir::{Block, Inst, MemOperand, Object, Operand};
use tinsel_ir::op;
use tinsel_selector::alias::{may_alias, must_stay_ordered};
use tinsel_tables::Props;

use super::access::{Access, Range};
use super::check::Check;
use super::failure::{Cause, Going, Stop, differs, unsupported};
use super::names::Name;
use super::path::{Cell, Memory, Path, Side};
use crate::logic::{FALSE, TRUE};

/// How many of the old code's loads are searched for one that the new code makes later.
const REMEMBERED_LOADS: usize = 4096;
/// How many of the new code's accesses are tried for an address that is written in another way.
const MAX_CANDIDATES: usize = 4;

fn byte_mask(from: u32, count: u32) -> u32 {
    ((1 << count) - 1) << from
}

impl Check<'_> {
    /// The indices of the new code's accesses that the old code can match now.
    pub fn open_accesses(path: &Path) -> std::ops::Range<usize> {
        let trace = &path.trace;
        trace.passed.accesses
            ..trace.events.get(trace.passed.events).map_or(trace.accesses.len(), |event| event.before.accesses)
    }

    /// The same bytes in the terms of the new code, which may have computed their address in another way.
    fn as_new_code_has_it(&mut self, path: &Path, range: Range, is_store: bool) -> Range {
        let open = &path.trace.accesses[Check::open_accesses(path)];
        if open.iter().any(|access| access.is_store == is_store && access.range.overlaps(range)) {
            return range;
        }
        let is_candidate =
            |access: &&Access| access.is_store == is_store && access.matched == 0 && access.range.base != range.base;
        let address = self.address(range);
        for access in open.iter().filter(is_candidate).take(MAX_CANDIDATES) {
            let theirs = self.address(access.range);
            if self.terms.width(theirs) == self.terms.width(address)
                && self.are_equal(path.past.facts, theirs, address, FALSE)
            {
                return Range { size: range.size, ..access.range };
            }
        }
        range
    }

    fn conflict(&self, a: &Access, b: &Access) -> bool {
        let (function, rules) = (self.old.function, self.machine.rules);
        if a.inst == b.inst && function.opcode(a.inst) != op::G_MEMMOVE {
            return false;
        }
        let is_object = |access: &Access| self.objects.contains_key(&access.range.base);
        let is_on_stack = |access: &Access| access.range.base == self.entry_stack_pointer;
        let are_ordered = !self.is_plain(Side::Old, a.inst) && !self.is_plain(Side::Old, b.inst);
        // Arguments on the stack are apart from all else.
        let is_argument =
            |access: &Access| matches!(function.opcode(access.inst), op::G_CALL | op::G_PARAMS | op::G_VASTART);
        are_ordered
            || (a.is_store || b.is_store)
                && match a.range.base == b.range.base {
                    true => a.range.overlaps(b.range),
                    false
                        if is_argument(a)
                            || is_argument(b)
                            || is_object(a) && is_on_stack(b)
                            || is_object(b) && is_on_stack(a) =>
                    {
                        false
                    }
                    false => a.inst == b.inst || may_alias(function, self.module, rules, a.inst, b.inst),
                }
    }

    /// The earlier access of the old code that one must not pass, if it would at this time.
    fn passed(&self, path: &Path, access: &Access, time: usize) -> Option<Access> {
        let is_passed = |earlier: &&Access| {
            earlier.time.map_or(!access.is_store, |theirs| theirs > time) && self.conflict(earlier, access)
        };
        path.trace.old_accesses.iter().find(is_passed).copied()
    }

    fn reordered<T>(&mut self, earlier: Access, later: Access) -> Going<T> {
        let [a, b] = [earlier, later].map(|access| self.address(access.range));
        let is_sure = earlier.range.base == later.range.base
            || !self.is_plain(Side::Old, later.inst)
            || self.terms.width(a) != self.terms.width(b);
        let when = if is_sure { TRUE } else { self.terms.eq(a, b) };
        Err(Cause::Differs {
            what: "two accesses that must keep their order have changed places".into(),
            when,
            values: None,
        }
        .into())
    }

    /// Notes that some bytes of an access of the old code are those of one of the new code.
    fn pair(&mut self, path: &mut Path, old: Access, index: usize, place: u32) -> Going<()> {
        let new = &mut path.trace.accesses[index];
        new.matched |= byte_mask(place, old.range.size);
        let new = *new;
        let [own, theirs] =
            [(Side::Old, old), (Side::New, new)].map(|(side, access)| self.mem(side, access.inst, access.is_store));
        let kind = |mem: Option<&MemOperand>| {
            mem.map_or((false, tinsel_ir::Ordering::NotAtomic), |mem| (mem.volatile, mem.ordering))
        };
        if kind(own).0 && !kind(theirs).0
            || kind(own).1 > kind(theirs).1
            || own.is_some_and(|own| own.is_atomic()) && old.range != new.range
        {
            return differs("a volatile or atomic access has become another");
        }
        let is_argument = self.old.function.opcode(old.inst) == op::G_PARAMS;
        let promises_more = |theirs: &MemOperand| {
            let is_constant = matches!(theirs.object, Object::Symbol(symbol) if self.module[symbol].constant);
            theirs.invariant && !is_argument && !is_constant && !own.is_some_and(|own| own.invariant)
                || theirs.range.is_some() && theirs.range != own.and_then(|own| own.range)
        };
        if theirs.is_some_and(promises_more) {
            return unsupported("a memory operand that promises more than the input's");
        }
        if new.memory.changes > path.old_memory.changes {
            path.old_memory = new.memory;
        }
        path.trace.old_accesses.push(Access { time: Some(2 * index + 1), ..old });
        Ok(())
    }

    pub fn old_load(&mut self, path: &mut Path, inst: Inst, range: Range) -> Going<Cell> {
        self.check_frame_is_there(path, inst, range)?;
        path.past.owed.retain(|&owed| !range.covers(owed));
        let (range, is_plain) = (self.as_new_code_has_it(path, range, false), self.is_plain(Side::Old, inst));
        let (mut whole, mut done) = (None::<Cell>, 0);
        while done < range.size {
            let rest = range.piece(done, range.size - done);
            let own = Access::new(path, Side::Old, inst, rest, FALSE.into(), false);
            let mut candidates: smallvec::SmallVec<[_; 4]> = Check::open_accesses(path)
                .filter_map(|index| Some((index, path.trace.accesses[index])).filter(|it| !it.1.is_store))
                .filter_map(|(index, access)| {
                    access.range.place_of(rest).map(|place| {
                        (
                            access.matched >> place & 1 != 0,
                            (!self.has_same_origin(inst, access.inst), access.range != rest),
                            index,
                            place,
                        )
                    })
                })
                .filter(|candidate| is_plain || !candidate.0)
                .collect();
            // Before selection, a load that is gone must not take the place of one that comes after further stores.
            let is_barrier = |store: &Access| store.is_unmatched_store() && !self.old.is_selected();
            let next_store = Check::open_accesses(path).find(|&index| is_barrier(&path.trace.accesses[index]));
            candidates.retain(|&mut (_, (is_foreign, _), index, _)| {
                !(is_plain && is_foreign && next_store.is_some_and(|store| store < index))
            });
            candidates.sort_unstable();
            let piece = match candidates.iter().find(|candidate| self.passed(path, &own, 2 * candidate.2 + 1).is_none())
            {
                Some(&(.., index, place)) => {
                    let new = path.trace.accesses[index];
                    let size = rest.size.min(new.range.size - place);
                    self.pair(path, Access { range: rest.piece(0, size), ..own }, index, place)?;
                    let piece = self.bytes_of(new.value, place, size);
                    // A block may be copied in pieces that overlap.
                    let is_block = tinsel_ir::mir::is_block_operation(self.old.function.opcode(inst));
                    for &(is_taken, (is_foreign, _), other, place) in
                        candidates.iter().filter(|it| is_block && it.2 > index)
                    {
                        if !is_taken && !is_foreign && self.passed(path, &own, 2 * other + 1).is_none() {
                            self.pair(path, own, other, place)?;
                            let again = self.bytes_of(path.trace.accesses[other].value, place, size);
                            let is_same = self.terms.eq(again.bits, piece.bits);
                            self.assume(&mut path.past.facts, is_same);
                        }
                    }
                    piece
                }
                None if !is_plain => return Err(Stop::Behind),
                None => self.unmatched_load(path, own, done == 0)?,
            };
            done += self.terms.width(piece.bits) / 8;
            whole = Some(whole.map_or(piece, |low| self.concat(piece, low)));
        }
        let whole = whole.expect("an access has bytes");
        self.assume_range(&mut path.past.facts, inst, whole.bits);
        Ok(whole)
    }

    /// The first bytes of a load that the new code leaves out, or makes in another block.
    fn unmatched_load(&mut self, path: &mut Path, mut own: Access, is_whole: bool) -> Going<Cell> {
        let later =
            Check::open_accesses(path).map(|index| path.trace.accesses[index]).filter(|access| !access.is_store);
        let size = later
            .filter_map(|access| own.range.place_of(access.range))
            .filter(|&place| place > 0)
            .min()
            .unwrap_or(own.range.size);
        own.range = own.range.piece(0, size);
        let last_store =
            path.trace.old_accesses.iter().rev().find(|earlier| earlier.is_store && self.conflict(earlier, &own));
        if let Some((store, place)) = last_store.and_then(|store| Some((*store, store.range.place_of(own.range)?))) {
            return Ok(self.bytes_of(store.value, place, size.min(store.range.size - place)));
        }
        let time = path
            .trace
            .old_accesses
            .iter()
            .filter(|earlier| earlier.is_store)
            .filter_map(|earlier| earlier.time)
            .max()
            .map_or(0, |last| last + 1);
        if let Some(earlier) = self.passed(path, &own, time) {
            return if earlier.time.is_none() { Err(Stop::Behind) } else { self.reordered(earlier, own) };
        }
        let hoisted = if is_whole { self.hoisted(path, &own) } else { None };
        let value = self.contents(Side::Old, own.inst, hoisted.unwrap_or(path.old_memory), own.range);
        let name = self.variable(Name::Loaded(path.old_memory, own.range), 8 * size);
        self.lists.push(&mut path.past.loaded, name);
        path.trace.old_accesses.push(Access { time: Some(time), ..own });
        Ok(value.into())
    }

    /// The memory at the end of the block to which the new code has moved a load up, if nothing on any way from there
    /// may change what it reads.
    fn hoisted(&self, path: &Path, load: &Access) -> Option<Memory> {
        let (old, new, rules) = (self.old.function, self.new.function, self.machine.rules);
        let &[Operand::Value(result)] = old.results(load.inst) else { return None };
        let home = new.block_of(
            new.def(new.resolve(Some(result).filter(|&it| tinsel_ir::mir::Entity::index(it) < new.value_count())?))?,
        )?;
        let own = path.blocks[Side::Old as usize];
        let memory = *self.memory_after.get(&home).filter(|_| home != own && self.old.has_block(home))?;
        let is_harmless = |inst| {
            !rules.props(old.opcode(inst)).intersects(Props::MEMORY)
                || !may_alias(old, self.module, rules, load.inst, inst)
                    && !must_stay_ordered(old, rules, load.inst, inst)
        };
        let mut between: indexmap::IndexSet<Block, rustc_hash::FxBuildHasher> = [own].into_iter().collect();
        let mut visited = 0;
        while let Some(&block) = between.get_index(visited) {
            visited += 1;
            if Some(block) == old.entry() || !old.insts(block).all(is_harmless) {
                return None;
            }
            between.extend(self.old.cfg.predecessors(block).iter().filter(|&&from| from != home));
        }
        Some(memory)
    }

    pub fn old_store(&mut self, path: &mut Path, inst: Inst, range: Range, value: Cell) -> Going<()> {
        if self.replay.is_some() {
            let address = self.address(range);
            return self.access(path, Side::Old, inst, address, range.size, Some(value)).map(drop);
        }
        self.check_frame_is_there(path, inst, range)?;
        let (range, is_plain) = (self.as_new_code_has_it(path, range, true), self.is_plain(Side::Old, inst));
        let is_block = tinsel_ir::mir::is_block_operation(self.old.function.opcode(inst));
        let mut done = 0;
        while done < range.size {
            let rest = range.piece(done, range.size - done);
            let mut own = Access::new(path, Side::Old, inst, rest, value, true);
            let (mut size, mut is_matched) = (rest.size, false);
            for index in Check::open_accesses(path) {
                let new = path.trace.accesses[index];
                let Some(place) =
                    new.range.place_of(rest).filter(|place| new.is_store && new.matched >> place & 1 == 0)
                else {
                    size = rest
                        .place_of(new.range)
                        .filter(|&place| new.is_store && place > 0 && !is_matched)
                        .map_or(size, |place| size.min(place));
                    continue;
                };
                if is_matched && !self.has_same_origin(inst, new.inst) {
                    break;
                }
                size = size.min(new.range.size - place);
                (own.range, own.value) = (rest.piece(0, size), self.bytes_of(value, done, size));
                let theirs = self.bytes_of(new.value, place, size);
                if self.refines(path.past.facts, theirs, own.value) {
                    if let Some(earlier) = self.passed(path, &own, 2 * index + 1) {
                        return self.reordered(earlier, own);
                    }
                    self.pair(path, own, index, place)?;
                    is_matched = true;
                    // A block may be copied in pieces that overlap.
                    if !is_block {
                        break;
                    }
                }
            }
            (own.range, own.value) = (rest.piece(0, size), self.bytes_of(value, done, size));
            self.overwrite(path, own.range, is_plain);
            let is_idle = self.names.get(&(Name::Loaded(path.old_memory, own.range), 8 * size))
                == Some(&own.value.bits)
                && path.trace.old_accesses.iter().all(|earlier| earlier.time.is_some());
            if !is_matched && !(is_plain && (value.poison == TRUE || is_idle)) {
                path.trace.old_accesses.push(own);
            }
            done += size;
        }
        Ok(())
    }

    /// Drops the bytes of unmatched plain stores that a store writes again.
    fn overwrite(&mut self, path: &mut Path, range: Range, is_plain: bool) {
        let is_hit = |store: &mut Access| {
            store.time.is_none() && store.range.overlaps(range) && is_plain && self.is_plain(Side::Old, store.inst)
        };
        let hit: Vec<_> = path.trace.old_accesses.extract_if(.., is_hit).collect();
        for store in hit {
            let below = (range.offset - store.range.offset).max(0) as u32;
            let above = (store.range.end() - range.end()).max(0) as u32;
            for (from, size) in [(0, below), (store.range.size - above, above)].into_iter().filter(|part| part.1 > 0) {
                let value = self.bytes_of(store.value, from, size);
                path.trace.old_accesses.push(Access { range: store.range.piece(from, size), value, ..store });
            }
        }
    }

    /// Whether the old code has made a store that the new code has not.
    pub fn is_waiting(path: &Path) -> bool {
        path.trace.old_accesses.iter().any(|access| access.time.is_none())
    }

    /// Whether it has made that, or a load that the new code has not, since an earlier state.
    pub fn is_ahead(earlier: &Path, path: &Path) -> bool {
        earlier.past.loaded != path.past.loaded || Check::is_waiting(path)
    }

    fn missing_store(&mut self, path: &Path, store: Access) -> Cause {
        let address = self.address(store.range);
        let mut when = self.terms.not(store.value.poison);
        for new in path.trace.accesses[Check::open_accesses(path)].iter().filter(|new| new.is_store) {
            if let Some(place) = new.range.place_of(store.range).filter(|place| new.matched >> place & 1 == 0) {
                let theirs = self.bytes_of(new.value, place, store.range.size);
                return self.difference(theirs, store.value, "a stored value differs".to_owned());
            }
            let theirs = self.address(new.range);
            if new.matched == 0 && self.terms.width(theirs) == self.terms.width(address) {
                let is_same = self.terms.eq(theirs, address);
                when = self.terms.and_not(when, is_same);
            }
        }
        Cause::Differs { what: "a store of the input is missing".to_owned(), when, values: None }
    }

    /// Demands that the two sides have made the same accesses, up to the new code's next event.
    pub fn settle_accesses(&mut self, path: &mut Path) -> Going<()> {
        if let Some(&store) = path.trace.old_accesses.iter().find(|access| access.time.is_none()) {
            return Err(self.missing_store(path, store).into());
        }
        let open = Check::open_accesses(path);
        for index in open.clone() {
            let new = path.trace.accesses[index];
            let is_matched = new.matched == byte_mask(0, new.range.size);
            if !is_matched && (new.is_store || !self.is_plain(Side::New, new.inst)) {
                return differs(if new.is_store {
                    "the output makes a store that the input does not"
                } else {
                    "the output makes a volatile load that the input does not"
                });
            } else if new.matched != 0 {
                self.check_alignment(path, new)?;
            }
            if !is_matched && !self.is_readable(path, new) {
                path.past.owed.push(new.range);
            }
        }
        path.trace.old_accesses.clear();
        path.trace.passed.accesses = open.end;
        Ok(())
    }

    fn is_aligned(&mut self, path: &Path, range: Range, align: u32) -> bool {
        let (function, rules) = (self.old.function, self.machine.rules);
        let address = self.address(range);
        self.terms.facts(address).zeros.trailing_ones() >= align.ilog2()
            || path.trace.old_accesses.iter().filter(|old| old.range.base == range.base).any(|old| {
                let mem = self.mem(Side::Old, old.inst, old.is_store);
                let known =
                    mem.map_or(1, |mem| mem.align.bytes()).max(rules.inst(function.opcode(old.inst)).align.into());
                let first = path.trace.old_accesses.iter().filter(|other| {
                    (other.inst, other.is_store, other.range.base) == (old.inst, old.is_store, range.base)
                });
                known >= align
                    && first
                        .map(|other| other.range.offset)
                        .min()
                        .is_some_and(|start| (range.offset - start) % i64::from(align) == 0)
            })
    }

    fn check_alignment(&mut self, path: &Path, new: Access) -> Going<()> {
        let align = u32::from(self.machine.rules.inst(self.new.function.opcode(new.inst)).align).min(new.range.size);
        if align <= 1 || self.is_aligned(path, new.range, align) {
            return Ok(());
        }
        unsupported("an access that needs more alignment than the input's memory operands give")
    }

    /// Whether a load cannot fault where the old code does not.
    fn is_readable(&mut self, path: &Path, load: Access) -> bool {
        let range = load.range;
        let is_inside = |size: u64| range.offset >= 0 && range.end() as u64 <= size;
        let name = self.names.get(&(Name::Loaded(load.memory, range), 8 * range.size)).copied();
        range.base == self.entry_stack_pointer
            || self.objects.get(&range.base).is_some_and(|object| is_inside(object.size))
            || name.is_some_and(|name| {
                self.lists.iter(path.past.loaded).take(REMEMBERED_LOADS).any(|loaded| loaded == name)
            })
            || load.matched != 0 && range.size.is_power_of_two() && self.is_aligned(path, range, range.size)
    }
}
