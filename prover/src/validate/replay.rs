//! Runs both versions on particular values, one after the other, and compares only what can be observed.
//!
//! Nothing is matched here but the events, so a difference is one between two real runs.

use std::hash::BuildHasher;

use rustc_hash::{FxBuildHasher, FxHashMap, FxHashSet};
use tinsel_ir::mir::{Inst, is_block_operation, sign_extend};
use tinsel_selector::alias::may_alias;

use super::calls::EventKind;
use super::check::Check;
use super::failure::{Cause, Failure, Going, Stop, differs};
use super::names::Name;
use super::partial::Partial;
use super::path::{Cell, Path, Side};
use crate::logic::{Op, Term, mask};

/// How much further than the way to the failure the new code is run.
const FURTHER_INSTS: usize = 1500;
const FURTHER_EVENTS: usize = 10;

/// How many events have gone by.
pub type Epoch = usize;

/// The values of a run. What is missing is made up.
#[derive(Default)]
pub struct Inputs {
    pub seed: u64,
    /// How many instructions and events lie on the way to the failure.
    pub length: (usize, usize),
    pub named: FxHashMap<(Name, u32), u128>,
    /// What memory holds at the start, or once a callee has changed it.
    pub bytes: FxHashMap<(Epoch, u128), u8>,
}

#[derive(Clone, Copy)]
struct Byte {
    address: u128,
    cell: Cell,
    inst: Inst,
    epoch: Epoch,
    is_store: bool,
    is_volatile: bool,
}

#[derive(Default)]
pub struct Replay {
    inputs: Inputs,
    variables: FxHashMap<Term, u128>,
    /// By term. What the old code leaves open is open here too.
    values: Vec<Partial>,
    /// Each side's stores and volatile loads.
    logs: [Vec<Byte>; 2],
    /// Each side's latest store to each address.
    memories: [FxHashMap<u128, Byte>; 2],
    /// The old code's instructions that have touched each address, and whether they stored.
    touched: FxHashMap<u128, FxHashSet<(Inst, bool)>>,
    /// The arguments of the new code's calls. A callee can be relied on to reach a local only through those.
    /// Each has the epoch that ends with its first call, as the old code must not know of later ones either.
    arguments: FxHashMap<u128, Epoch>,
    /// The old code's behaviour is undefined, or depends on what it leaves open.
    is_void: bool,
}

impl Replay {
    fn is_passed(&self, address: u128, now: Epoch) -> bool {
        (0..4).any(|offset| self.arguments.get(&address.wrapping_sub(offset)).is_some_and(|&epoch| epoch < now))
    }

    pub fn give_value(&mut self, name: Name, width: u32, variable: Term) {
        let given = match name {
            Name::Byte(epoch, address) => self.inputs.bytes.get(&(epoch, address)).map(|&byte| byte.into()),
            _ => self.inputs.named.get(&(name, width)).copied(),
        };
        let made_up = || fastrand::Rng::with_seed(FxBuildHasher.hash_one((self.inputs.seed, name))).u128(..);
        self.variables.insert(variable, given.unwrap_or_else(made_up) & mask(width));
    }
}

impl Check<'_> {
    /// The first difference between the two runs.
    pub fn replay(&mut self, inputs: Inputs) -> Option<Box<Failure>> {
        let (insts, events) = (inputs.length.0 + FURTHER_INSTS, inputs.length.1 + FURTHER_EVENTS);
        let mut replay = Replay { inputs, ..Replay::default() };
        self.names.iter().for_each(|(&(name, width), &variable)| replay.give_value(name, width, variable));
        (self.replay, self.hints.has_values) = (Some(Box::new(replay)), false);
        let mut path = self.first_path()?;
        let new = self.run_alone(&mut path, Side::New, insts, events);
        let failure = match (self.run_alone(&mut path, Side::Old, 2 * insts, usize::MAX), new) {
            (Err(Stop::Failed(failure)), _) | (Ok(()) | Err(Stop::Behind), Err(Stop::Failed(failure))) => failure,
            _ => return None,
        };
        (matches!(failure.cause, Cause::Differs { .. }) && !self.state().is_void).then_some(failure)
    }

    fn state(&mut self) -> &mut Replay {
        self.replay.as_mut().expect("it is replaying")
    }

    fn run_alone(&mut self, path: &mut Path, side: Side, most_insts: usize, most_events: usize) -> Going<()> {
        let mut insts = 0;
        while insts < most_insts && path.trace.events.len() < most_events {
            insts += 1 + self.code(side).blocks[path.blocks[side as usize]].len();
            let exits = self.run_block(path, side)?;
            match exits.iter().find(|exit| self.value(exit.0) == Some(1)) {
                _ if exits.is_empty() => return Ok(()),
                Some(&(_, Some(to))) => self.enter(path, side, to)?,
                Some(_) if side == Side::New => {
                    return differs("the output's behaviour is undefined where the input's is not");
                }
                _ => break,
            }
        }
        if side == Side::Old { Err(Cause::Lost.into()) } else { Ok(()) }
    }

    pub fn partial(&mut self, term: Term) -> Partial {
        let Some(replay) = &mut self.replay else { return Partial::OPEN };
        for next in self.terms.between(replay.values.len(), term) {
            let node = self.terms.node(next);
            let operands = std::array::from_fn(|index| {
                node.operands().get(index).map_or(Partial::default(), |arg| replay.values[arg.index()])
            });
            replay.values.push(match (node.op, replay.variables.get(&next)) {
                (Op::Var(_), Some(&bits)) => Partial { bits, open: 0 },
                (Op::Var(_), None) => Partial { bits: 0, open: mask(node.width) },
                _ => Partial::of(&self.terms, node, operands),
            });
        }
        replay.values[term.index()]
    }

    fn value(&mut self, term: Term) -> Option<u128> {
        self.partial(term).exact()
    }

    /// Notes that the old code could have anything in a variable's place.
    pub fn leave_open(&mut self, side: Side, variable: Term) {
        if let Some(replay) = self.replay.as_mut().filter(|_| side == Side::Old) {
            replay.variables.remove(&variable);
            replay.values.truncate(variable.index());
        }
    }

    pub fn note_arguments(&mut self, path: &Path, inst: Inst, kind: &EventKind) {
        let (reads, _) = self.new.listed(inst);
        let mut arguments: Vec<_> =
            reads.indices().map(|unit| self.unit(&path.registers[Side::New as usize], unit)).collect();
        if let EventKind::Opaque(inputs) = kind {
            arguments.extend(inputs.iter().flatten());
        }
        let values: Vec<_> = arguments.into_iter().filter_map(|cell| self.value(cell.bits)).collect();
        for value in values {
            self.state().arguments.entry(value).or_insert(path.trace.events.len());
        }
    }

    /// Gives up the run unless something that the old code relies on is true.
    pub fn rely_on(&mut self, fact: Term) {
        self.state().is_void |= self.value(fact) != Some(1);
    }

    /// No object wraps round the end of memory.
    fn rely_on_span(&mut self, start: Term, bytes: u128) {
        let last = mask(self.terms.width(start));
        self.state().is_void |= self.value(start).is_none_or(|start| start + bytes > last);
    }

    /// Gives up a run unless the blocks of a copy or a fill are objects, and are apart if they must be.
    pub fn rely_on_blocks(&mut self, starts: &[Term], bytes: u128, are_apart: bool) {
        if self.replay.is_none() {
            return;
        }
        starts.iter().for_each(|&start| self.rely_on_span(start, bytes));
        if let (true, &[to, from]) = (are_apart, starts) {
            let distance = self.value(to).zip(self.value(from)).map(|(to, from)| to.abs_diff(from));
            self.state().is_void |= distance.is_some_and(|distance| (1..bytes).contains(&distance));
        }
    }

    pub fn may_be_equal(&mut self, a: Term, b: Term, unless: Term) -> bool {
        self.value(unless) != Some(0) || self.partial(a).may_equal(self.partial(b))
    }

    fn is_on_stack(&mut self, address: u128) -> bool {
        let is_object = |name: &Name| matches!(name, Name::Slot(_) | Name::Outgoing | Name::StackPointer);
        let objects: Vec<_> = self.names.iter().filter(|named| is_object(&named.0.0)).map(|named| *named.1).collect();
        objects.into_iter().any(|upper| {
            let start = self.value(upper).unwrap_or(0) << (self.pointer_bits() - self.terms.width(upper));
            start.abs_diff(address) < 1 << 16
        })
    }

    fn byte_at(&mut self, address: u128, now: Epoch, stored: Option<Byte>) -> Cell {
        let given =
            (0..=now).rev().find(|&epoch| self.state().inputs.bytes.contains_key(&(epoch, address))).unwrap_or(0);
        match stored {
            Some(store)
                if store.epoch >= given || self.is_on_stack(address) && !self.state().is_passed(address, now) =>
            {
                store.cell
            }
            _ => self.variable(Name::Byte(given, address), 8).into(),
        }
    }

    /// Loads some bytes, or stores `stored` in them.
    pub fn access(
        &mut self,
        path: &Path,
        side: Side,
        inst: Inst,
        start: Term,
        size: u32,
        stored: Option<Cell>,
    ) -> Going<Cell> {
        let (function, rules, is_store) = (self.code(side).function, self.machine.rules, stored.is_some());
        let epoch = if side == Side::Old { path.trace.passed.events } else { path.trace.events.len() };
        let is_volatile = function.mems(inst).iter().any(|mem| mem.volatile);
        let first = self.value(start).filter(|_| self.terms.width(start) == self.pointer_bits()).ok_or(Cause::Lost)?;
        let stack_pointer = path.registers[side as usize].stack_pointer;
        let [own, bottom] = [start, stack_pointer].map(|address| {
            let distance = self.terms.sub(address, self.entry_stack_pointer);
            sign_extend(self.partial(distance).bits as i64, self.pointer_bits())
        });
        if side == Side::New && own < bottom && self.frame.as_ref().is_some_and(|frame| frame.has(own)) {
            return differs("an access reaches a frame that has been released");
        }
        if side == Side::Old {
            self.rely_on_span(start, size.into());
        }
        let base = self.range(start, size).base;
        let is_constant = self.objects.get(&base).is_some_and(|object| object.is_constant);
        let mut whole = None;
        for (place, address) in (0..size).zip(first..) {
            let earlier = self.state().memories[side as usize].get(&address).copied();
            let is_unread = !self.names.contains_key(&(Name::Byte(0, address), 8));
            let cell = match stored {
                Some(value) => self.bytes_of(value, place, 1),
                None => self.byte_at(address, epoch, earlier),
            };
            // The new code may have taken it from the constant's definition.
            if is_constant && is_unread && !is_store {
                self.leave_open(side, cell.bits);
            }
            let (module, replay) = (self.module, self.state());
            if side == Side::Old && !function.mems(inst).is_empty() {
                let touched = replay.touched.entry(address).or_default();
                let breaks_promise = |&(other, stores): &(Inst, bool)| {
                    (is_store || stores) && other != inst && !may_alias(function, module, rules, other, inst)
                };
                replay.is_void |= touched.insert((inst, is_store)) && touched.iter().any(breaks_promise);
            }
            let byte = Byte { address, cell, inst, epoch, is_store, is_volatile };
            replay.logs[side as usize].extend((is_store || is_volatile).then_some(byte));
            replay.memories[side as usize].extend(is_store.then_some((address, byte)));
            whole = Some(whole.map_or(cell, |low| self.concat(cell, low)));
        }
        let whole = whole.expect("an access has bytes");
        if side == Side::Old && !is_store {
            self.assume_range(&mut Default::default(), inst, whole.bits);
        }
        Ok(whole)
    }

    /// Demands that the two sides leave memory alike at the next event.
    pub fn compare_memories(&mut self, path: &Path, is_return: bool) -> Going<()> {
        let now = path.trace.passed.events;
        let logs =
            self.state().logs.clone().map(|log| log.into_iter().filter(|byte| byte.epoch <= now).collect::<Vec<_>>());
        let mut volatile = logs
            .each_ref()
            .map(|log| log.iter().filter(|byte| byte.is_volatile && byte.epoch == now).copied().collect::<Vec<_>>());
        // An access that is too wide is split in any order.
        if !self.old.is_selected() {
            volatile.iter_mut().for_each(|bytes| bytes.sort_by_key(|byte| byte.address));
        }
        // A block may be copied in pieces that overlap.
        if volatile[0].iter().any(|byte| is_block_operation(self.old.function.opcode(byte.inst))) {
            volatile = Default::default();
        }
        if !volatile[0]
            .iter()
            .map(|byte| (byte.address, byte.is_store))
            .eq(volatile[1].iter().map(|byte| (byte.address, byte.is_store)))
        {
            return differs("the volatile accesses differ");
        }
        for (old, new) in volatile[0].iter().zip(&volatile[1]).filter(|pair| pair.0.is_store) {
            self.require(path, new.cell, old.cell, || format!("a volatile store to {:#x}", old.address))?;
        }
        let stores = || logs.iter().flatten().filter(|byte| byte.is_store && byte.epoch == now);
        let latest = logs.each_ref().map(|log| {
            log.iter().filter(|byte| byte.is_store).map(|&byte| (byte.address, byte)).collect::<FxHashMap<_, _>>()
        });
        for address in stores().map(|byte| byte.address) {
            if !(is_return && self.is_on_stack(address)) {
                let [old, new] = [Side::Old, Side::New]
                    .map(|side| self.byte_at(address, now, latest[side as usize].get(&address).copied()));
                self.require(path, new, old, || format!("the byte at {address:#x}"))?;
            }
        }
        Ok(())
    }
}
