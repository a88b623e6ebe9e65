//! Events: calls, returns, and whatever else both sides must do in the same order with the same inputs.

use std::rc::Rc;

use tinsel_ir::mir::{Align, Function, Inst, Operand};
use tinsel_ir::op;
use tinsel_tables::{PhysReg, Props, RegisterRole, UnitSet};

use super::check::Check;
use super::failure::{Going, Stop, differs, unsupported};
use super::names::Name;
use super::path::{Cell, Counts, Memory, Path, Side};
use super::registers::Registers;
use crate::logic::Term;

/// An event of the new code.
pub struct Event {
    pub inst: Inst,
    pub kind: EventKind,
    /// The registers just before it.
    pub registers: Rc<Registers>,
    /// How much of the trace comes before it.
    pub before: Counts,
    /// The memory after it.
    pub memory: Memory,
}

pub enum EventKind {
    Call {
        callee: Term,
        is_tail: bool,
    },
    /// With the address that it goes to, unless a tail call has done that.
    Return(Option<Cell>),
    Trap,
    /// The inputs that have values.
    Opaque(Vec<Option<Cell>>),
}

impl Check<'_> {
    fn record(&mut self, path: &mut Path, inst: Inst, kind: EventKind) -> Memory {
        if self.replay.is_some() {
            self.note_arguments(path, inst, &kind);
        }
        let (trace, memory) = (&mut path.trace, path.past.memory.next());
        let before = Counts { accesses: trace.accesses.len(), events: trace.events.len(), claims: trace.claims.len() };
        trace.events.push(Rc::new(Event {
            inst,
            kind,
            registers: path.registers[Side::New as usize].clone(),
            before,
            memory,
        }));
        path.past.memory = memory;
        self.event_memories.push(memory);
        memory
    }

    pub fn next_event(path: &Path) -> Going<Rc<Event>> {
        path.trace.events.get(path.trace.passed.events).cloned().ok_or(Stop::Behind)
    }

    /// Takes the old code past the next event.
    pub fn pass_event(&mut self, path: &mut Path, event: &Event) -> Going<()> {
        if self.replay.is_some() {
            self.compare_memories(
                path,
                matches!(event.kind, EventKind::Return(_) | EventKind::Call { is_tail: true, .. }),
            )?;
        }
        self.settle_accesses(path)?;
        self.settle_claims(path, event.before.claims)?;
        self.check_nothing_is_owed(&path.past.owed)?;
        (path.trace.passed.events, path.old_memory) = (path.trace.passed.events + 1, event.memory);
        Ok(())
    }

    pub fn check_nothing_is_owed<T>(&self, owed: &[T]) -> Going<()> {
        if owed.is_empty() { Ok(()) } else { differs("the output loads from an address that the input does not") }
    }

    fn name_of(&self, side: Side, inst: Inst) -> &'static str {
        self.machine.rules.inst(self.code(side).function.opcode(inst)).name
    }

    /// Whether it is one of the program's own, rather than a call of the library.
    fn is_call_or_return(&self, side: Side, inst: Inst) -> bool {
        let function = self.code(side).function;
        self.machine.rules.props(function.opcode(inst)).intersects(Props::CALL | Props::RETURN)
            && (self.old.is_selected() || !matches!(function.inputs(inst), [Operand::Helper(_), ..]))
    }

    pub fn mismatch<T>(&self, old: Inst, event: &Event) -> Going<T> {
        let what = format!("`{}` has become `{}`", self.name_of(Side::Old, old), self.name_of(Side::New, event.inst));
        // A rule, a library or another such instruction may be what stands for it.
        if self.is_call_or_return(Side::Old, old) && self.is_call_or_return(Side::New, event.inst) {
            differs(what)
        } else {
            unsupported(format!("how {what}"))
        }
    }

    fn unit_name(&self, unit: usize) -> &'static str {
        self.machine.rules.registers.iter().find(|reg| reg.units.has(unit)).map_or("a register", |reg| reg.name)
    }

    fn require_units(&mut self, path: &Path, new: &Registers, old: &Registers, units: UnitSet, at: &str) -> Going<()> {
        units.indices().try_for_each(|unit| {
            let (mut new, mut old, name) = (self.unit(new, unit), self.unit(old, unit), self.unit_name(unit));
            if self.machine.abi().half_saved.has(unit) {
                [new, old] = [new, old].map(|cell| self.resized(cell, self.unit_widths[unit] / 2));
            }
            self.require(path, new, old, || format!("{name} at {at}"))
        })
    }

    /// Demands that the new code reads these registers too, which a later pass goes by, and that they agree.
    fn require_arguments(&mut self, path: &Path, old: Inst, event: &Event, at: &str) -> Going<()> {
        let (reads, registers) = (self.old.listed(old).0, path.registers[Side::Old as usize].clone());
        if !self.new.listed(event.inst).0.includes(reads) && !self.new.is_framed() {
            return unsupported("a call or a return that lists fewer registers");
        }
        self.require_units(path, &event.registers, &registers, reads, at)
    }

    pub fn is_program_counter(&self, reg: PhysReg) -> bool {
        self.machine.rules.units(reg).is_empty() && self.machine.register(RegisterRole::StackPointer) != Some(reg)
    }

    fn return_address(&mut self, registers: &Registers) -> Option<Cell> {
        Some(self.register(registers, self.machine.register(RegisterRole::ReturnAddress)?))
    }

    /// Demands that the caller gets back what it relies on. `addresses` are those that the two sides return to.
    fn require_kept(&mut self, path: &Path, event: &Event, addresses: [Option<Cell>; 2]) -> Going<()> {
        if !self.new.is_framed() {
            return Ok(());
        }
        let on_entry = self.registers_on_entry(Side::New);
        let (wanted, address) = match self.old.is_framed() {
            true => (path.registers[Side::Old as usize].clone(), addresses[0]),
            false => (on_entry.clone(), self.return_address(&on_entry)),
        };
        let (abi, reserved) = (self.machine.abi(), self.machine.units(RegisterRole::Reserved));
        self.require_units(
            path,
            &event.registers,
            &wanted,
            (abi.saved | abi.half_saved).without(reserved),
            "a return",
        )?;
        self.require(path, event.registers.stack_pointer.into(), wanted.stack_pointer.into(), || {
            "the stack pointer at a return".into()
        })?;
        address
            .zip(addresses[1])
            .map_or(Ok(()), |(old, new)| self.require(path, new, old, || "the return address".into()))
    }

    pub fn call(&mut self, path: &mut Path, side: Side, inst: Inst, callee: Cell, is_tail: bool) -> Going<()> {
        self.undefined_if(path, side, callee.poison);
        let writes = if is_tail { self.machine.call_clobbered() } else { self.code(side).listed(inst).1 };
        if side == Side::New {
            let memory = self.record(path, inst, EventKind::Call { callee: callee.bits, is_tail });
            self.clobber(path, side, writes, memory);
            if is_tail {
                self.record(path, inst, EventKind::Return(None));
            }
            return Ok(());
        }
        let event = Check::next_event(path)?;
        let EventKind::Call { callee: theirs, is_tail: is_theirs_tail } = event.kind else {
            return self.mismatch(inst, &event);
        };
        if is_tail != is_theirs_tail || !is_tail && !self.new.listed(event.inst).1.includes(writes) {
            return unsupported("a call that has become one of another kind");
        }
        self.require(path, theirs.into(), callee, || "the callee".into())?;
        self.require_arguments(path, inst, &event, "a call")?;
        let registers = path.registers[side as usize].clone();
        if is_tail {
            let addresses = [self.return_address(&registers), self.return_address(&event.registers)];
            self.require_kept(path, &event, addresses)?;
        } else if self.frame.is_some() {
            self.check_frame_at_call(event.registers.stack_pointer)?;
        } else {
            self.require(path, event.registers.stack_pointer.into(), registers.stack_pointer.into(), || {
                "the stack pointer at a call".into()
            })?;
        }
        drop(registers);
        self.pass_event(path, &event)?;
        self.clobber(path, side, writes, event.memory);
        path.trace.passed.events += usize::from(is_tail);
        Ok(())
    }

    pub fn leave(&mut self, path: &mut Path, side: Side, inst: Inst, loaded: Option<Cell>) -> Going<()> {
        let address = loaded.or_else(|| self.return_address(&path.registers[side as usize].clone()));
        if side == Side::New {
            self.record(path, inst, EventKind::Return(address));
            return Ok(());
        }
        let event = Check::next_event(path)?;
        let EventKind::Return(theirs) = event.kind else { return self.mismatch(inst, &event) };
        self.require_arguments(path, inst, &event, "a return")?;
        self.require_kept(path, &event, [address, theirs])?;
        self.pass_event(path, &event)
    }

    pub fn trap(&mut self, path: &mut Path, side: Side, inst: Inst) -> Going<()> {
        if side == Side::New {
            self.record(path, inst, EventKind::Trap);
            return Ok(());
        }
        let event = Check::next_event(path)?;
        if matches!(event.kind, EventKind::Trap) { self.pass_event(path, &event) } else { self.mismatch(inst, &event) }
    }

    /// An instruction of which all that is known is that it does the same with the same inputs.
    pub fn run_opaque(&mut self, path: &mut Path, side: Side, inst: Inst) -> Going<()> {
        let (code, function) = (self.code(side), self.code(side).function);
        let has_value = |operand| {
            matches!(
                operand,
                Operand::Value(_) | Operand::Reg(_) | Operand::Symbol(..) | Operand::Helper(_) | Operand::Slot(_)
            )
        };
        let mut input = |&operand: &Operand| has_value(operand).then(|| self.operand(path, side, operand)).transpose();
        let inputs: Vec<_> = function.inputs(inst).iter().map(&mut input).collect::<Going<_>>()?;
        let memory = match side {
            Side::New => self.record(path, inst, EventKind::Opaque(inputs)),
            Side::Old => match self.match_opaque(path, inst, &inputs)? {
                Some(memory) => memory,
                None => return self.run_lowered(path, inst),
            },
        };
        self.clobber(path, side, code.listed(inst).1, memory);
        let site = function.call(inst).map(|call| &function.call_sites[call.site].signature);
        for (index, &result) in function.results(inst).iter().enumerate() {
            let width = match result {
                Operand::Value(value) if function.opcode(inst) != op::INLINEASM => self.width_of(side, value),
                Operand::Reg(reg) if function.opcode(inst) != op::INLINEASM => {
                    self.machine.rules.register(reg).bits.into()
                }
                _ => 128,
            };
            let align = site
                .and_then(|site| site.results.get(index))
                .filter(|result| result.ty.is_pointer())
                .map_or(Align::BYTE, |result| result.align);
            let value = self.aligned(Name::Result(memory, index), width, align);
            self.define(path, side, result, value.into())?;
        }
        Ok(())
    }

    /// `None` if the new code does not do the same next.
    fn match_opaque(&mut self, path: &mut Path, inst: Inst, inputs: &[Option<Cell>]) -> Going<Option<Memory>> {
        let (old, new) = (self.old.function, self.new.function);
        let Ok(event) = Check::next_event(path) else { return Ok(None) };
        let is_alike =
            new.opcode(event.inst) == old.opcode(inst) && new.result_count(event.inst) == old.result_count(inst);
        let (true, EventKind::Opaque(theirs)) = (is_alike, &event.kind) else { return Ok(None) };
        let is_block = tinsel_ir::mir::is_block_operation(old.opcode(inst));
        if is_block && (theirs != inputs || new[event.inst].origin != old[inst].origin) && self.has_open_stores(path) {
            return Ok(None);
        }
        let types = |function: &Function, inst| -> Vec<_> {
            function.operands(inst).iter().filter_map(|it| Some(function.ty(it.value()?).bits())).collect()
        };
        if !self.new.is_selected() && old.opcode(inst) != op::G_CALL && types(old, inst) != types(new, event.inst) {
            return unsupported(format!("`{}` at another width", self.name_of(Side::Old, inst)));
        }
        let is_same = |(&own, &theirs): (&Operand, &Operand)| match (own, theirs) {
            (Operand::Site(own), Operand::Site(theirs)) => old.call_sites[own] == new.call_sites[theirs],
            _ => own == theirs,
        };
        let operands = old.inputs(inst).iter().zip(new.inputs(event.inst));
        if theirs.len() != inputs.len() || !operands.zip(inputs).all(|(pair, input)| input.is_some() || is_same(pair)) {
            return if old.opcode(inst) == op::INLINEASM {
                unsupported("inline assembly")
            } else if self.frame.is_some() && old.inputs(inst).iter().any(|input| matches!(input, Operand::Slot(_))) {
                unsupported(format!("`{}` of a stack object", self.name_of(Side::Old, inst)))
            } else {
                differs(format!("`{}` has other operands", self.name_of(Side::Old, inst)))
            };
        }
        let name = self.name_of(Side::Old, inst);
        for (index, (own, theirs)) in inputs.iter().zip(theirs).enumerate() {
            match (*own, *theirs) {
                (Some(own), Some(theirs)) => {
                    self.require(path, theirs, own, || format!("input {index} of `{name}`"))?
                }
                (None, None) => {}
                _ => return self.mismatch(inst, &event),
            }
        }
        let registers = path.registers[Side::Old as usize].clone();
        self.require_units(path, &event.registers, &registers, self.old.listed(inst).0, name)?;
        self.pass_event(path, &event)?;
        Ok(Some(event.memory))
    }
}
