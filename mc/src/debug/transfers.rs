//! What each final instruction does to the registers and spill slots that may hold a variable.

use std::ops::Range;

use tinsel_ir::debug::{FunctionDebug, Stage};
use tinsel_ir::mir::{Function, Inst, Object, SlotKind};
use tinsel_ir::tables::{PhysReg, Props, RegisterRole, UnitSet};

use super::Shown;
use crate::moves::{Move, Moves, Reader, Sum, Term, written_units};
use crate::unwind::registers::Registers;

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Place {
    Reg(PhysReg),
    /// So far above the stack pointer on entry.
    Stack(i32),
}

#[derive(Clone, Copy)]
pub(super) enum Source {
    /// So many low bits of what a place held, plus a number.
    Copy(Place, u32, i32),
    Number(i64),
    /// The instruction computes it.
    Value(tinsel_ir::mir::Value),
}

#[derive(Clone, Default)]
pub(super) struct Transfer {
    pub spoiled: UnitSet,
    /// The spill slots that start in here are overwritten.
    pub overwritten: Range<i32>,
    /// Its part of [`Transfers::copies`].
    pub copies: Range<u32>,
}

pub(super) struct Transfers {
    /// One for each instruction.
    pub all: Vec<Transfer>,
    pub copies: Vec<(Place, Source)>,
}

struct Frame<'a> {
    function: &'a Function,
    debug: &'a FunctionDebug,
    /// The register that stack objects are reached from.
    base: Option<PhysReg>,
    /// The bytes of the spill slots, in order.
    spills: Vec<Range<i32>>,
}

impl Frame<'_> {
    /// The lowest byte that an instruction's memory operands place in the frame, and the end of all.
    fn accessed(&self, inst: Inst) -> Option<Range<i32>> {
        let bytes = self.function.mems(inst).iter().filter_map(|mem| {
            let Object::Slot(slot) = mem.object else { return None };
            let start = self.debug.offset_of(slot)? + mem.offset?;
            Some(start..start + mem.size as i32)
        });
        bytes.reduce(|a, b| a.start.min(b.start)..a.end.max(b.end))
    }

    /// The offset of one of an instruction's accesses, of which `first` is the lowest.
    fn offset(&self, inst: Inst, Sum(reg, offset): Sum, first: Sum) -> Option<i32> {
        // The frame's own code has no memory operands, and runs while the stack pointer is elsewhere.
        self.function.mems(inst).first()?;
        match Some(reg) == self.base {
            true => i32::try_from(offset - i64::from(self.debug.frame_bytes)).ok(),
            false => self.accessed(inst)?.start.checked_add(i32::try_from(offset - first.1).ok()?),
        }
    }

    fn spill_at(&self, offset: i32) -> Option<&Range<i32>> {
        self.spills
            .get(self.spills.partition_point(|spill| spill.end <= offset))
            .filter(|spill| spill.contains(&offset))
    }
}

impl Transfers {
    pub fn of(function: &Function, debug: &FunctionDebug, code: &[Shown], registers: &Registers) -> Transfers {
        let (machine, rules) = (&registers.machine, registers.machine.rules);
        let spills = function.slots.iter().filter(|(_, data)| data.kind == SlotKind::Spill);
        let spills =
            spills.filter_map(|(slot, data)| debug.offset_of(slot).map(|start| start..start + data.size as i32));
        let role = if function.attributes.dynamic_stack { RegisterRole::FrameBase } else { RegisterRole::StackPointer };
        let mut frame = Frame { function, debug, base: machine.register(role), spills: spills.collect() };
        frame.spills.sort_unstable_by_key(|spill| spill.start);

        let (mut reader, mut moves) = (Reader::default(), Moves::new());
        let mut transfers = Transfers { all: Vec::with_capacity(code.len()), copies: Vec::new() };
        for (count, &Shown { inst, .. }) in code.iter().enumerate() {
            reader.read(function, inst, rules, |_| None, &mut moves);
            let first = transfers.copies.len() as u32;
            let mut transfer = Transfer { spoiled: written_units(function, inst, rules), ..Transfer::default() };
            transfers.add_moves(inst, &moves, &frame, &mut transfer, registers);
            if let Some(&Stage::In(_, start, end)) = debug.at(function[inst].origin).map(|point| &point.stage) {
                // An instruction may have become several, of which the last gives the result.
                let rest = code[count + 1..]
                    .iter()
                    .take(4)
                    .filter(|later| function[later.inst].origin == function[inst].origin);
                for &(reg, value) in &debug.values.definitions[start as usize..end as usize] {
                    let writes = |later: &Shown| written_units(function, later.inst, rules).overlaps(rules.units(reg));
                    if transfer.spoiled.overlaps(rules.units(reg)) && !rest.clone().any(writes) {
                        transfers.copies.push((Place::Reg(reg), Source::Value(value)));
                    }
                }
            }
            transfers.all.push(Transfer { copies: first..transfers.copies.len() as u32, ..transfer });
        }
        transfers
    }

    fn add_moves(&mut self, inst: Inst, moves: &[Move], frame: &Frame, transfer: &mut Transfer, registers: &Registers) {
        let rules = registers.machine.rules;
        let address = |step: &Move| match *step {
            Move::Set(_, Term::Loaded(address, _)) | Move::Store(address, _) => address,
            Move::Set(..) => None,
        };
        let lowest = moves.iter().filter_map(address).min_by_key(|address| address.1);
        let spill = |address: Option<Sum>| {
            let offset = frame.offset(inst, address?, lowest?)?;
            Some((offset, frame.spill_at(offset)?))
        };
        let whole = |address| {
            spill(address).filter(|(offset, spill)| *offset == spill.start).map(|(offset, _)| Place::Stack(offset))
        };
        let mut overwrite = |bytes: Range<i32>| {
            let all = &mut transfer.overwritten;
            *all = if Range::is_empty(all) { bytes } else { all.start.min(bytes.start)..all.end.max(bytes.end) };
        };
        if rules.props(frame.function.opcode(inst)).contains(Props::STORES) {
            frame.accessed(inst).into_iter().for_each(&mut overwrite);
        }
        let overlaps = |place, reg| matches!(place, Place::Reg(own) if rules.units(own).overlaps(rules.units(reg)));
        for &step in moves {
            let (to, term) = match step {
                Move::Set(reg, term) => {
                    transfer.spoiled |= rules.units(reg);
                    (Some(Place::Reg(reg)).filter(|_| !rules.units(reg).is_empty()), term)
                }
                Move::Store(address, term) => {
                    spill(address).into_iter().for_each(|(_, spill)| overwrite(spill.clone()));
                    (whole(address), term)
                }
            };
            let source = match term {
                // Numbers only serve to find phis that have no homes.
                Term::Number(number) if frame.debug.values.homes.is_empty() => {
                    i64::try_from(number.signed()).ok().map(Source::Number)
                }
                Term::Sum(Sum(reg, 0), bits) => Some(Source::Copy(Place::Reg(reg), bits, 0)),
                Term::Sum(Sum(reg, step), bits) if to.is_some_and(|to| overlaps(to, reg)) => {
                    i32::try_from(step).ok().map(|step| Source::Copy(Place::Reg(reg), bits, step))
                }
                Term::Loaded(address, bits) => whole(address).map(|from| Source::Copy(from, bits, 0)),
                _ => None,
            };
            self.copies.extend(to.zip(source));
        }
    }
}
