//! What generic parameters, calls and returns mean once the new code has lowered them: what the `abi` says. And the
//! calls of the library that stand for other instructions.

use std::rc::Rc;

use tinsel_ir::mir::{
    Align, Convention, Extension, HelperSymbol, Inst, Operand, Param, Passing, Signature, Ty, is_block_operation,
};
use tinsel_ir::op::{self, view};
use tinsel_ir::verify::Phase;
use tinsel_selector::lowering::{Assignment, Location, Part};
use tinsel_tables::{Action, UnitSet};

use super::calls::{Event, EventKind};
use super::check::Check;
use super::failure::{Going, Stop, differs, unsupported};
use super::names::Name;
use super::path::{Cell, Path, Side};
use super::registers::{Registers, Source};
use crate::logic::Term;
use crate::pattern::Pattern;

/// The longest block that is followed byte by byte.
const MAX_BLOCK_BYTES: u128 = 1024;

impl Check<'_> {
    pub fn is_legalizing(&self) -> bool {
        self.old.version.phase == Phase::Generic && self.new.version.phase > Phase::Generic
    }

    fn assignment(&self, assigned: tinsel_ir::Result<Option<Assignment>>) -> Going<Assignment> {
        assigned.ok().flatten().map_or_else(|| unsupported("results that go through memory"), Ok)
    }

    fn extension(&self, param: &Param) -> Extension {
        let is_implied = param.extension == Extension::Any && self.machine.abi().zero_extended.contains(param.ty);
        if is_implied { Extension::Zero } else { param.extension }
    }

    fn extended(&mut self, bits: Term, extension: Extension, width: u32) -> Term {
        if extension == Extension::Sign { self.terms.sext(bits, width) } else { self.terms.zext(bits, width) }
    }

    /// A value that arrives in some parts. Its sender has extended it as the signature says.
    fn receive(
        &mut self,
        path: &mut Path,
        inst: Inst,
        registers: &Registers,
        param: &Param,
        parts: &[Part],
    ) -> Going<Cell> {
        let mut pieces = Vec::new();
        for part in parts {
            let piece = match (part.location, param.passing) {
                (Location::Stack(offset), Passing::ByValue(_)) => return Ok(self.on_stack(offset.into()).into()),
                (Location::Reg(reg), _) => self.register(registers, reg),
                (Location::Stack(offset), _) => {
                    let address = self.on_stack(offset.into());
                    self.load(path, Side::Old, inst, address, part.ty.bytes())?
                }
            };
            pieces.push(self.terms.zext(piece.bits, part.ty.bits()));
        }
        let whole = self.terms.join(&pieces);
        let value = self.terms.zext(whole, param.ty.bits());
        if param.extension != Extension::Any && !self.machine.abi().extends_again {
            let extended = self.extended(value, param.extension, self.terms.width(whole));
            let is_extended = self.terms.eq(extended, whole);
            self.assume(&mut path.past.facts, is_extended);
        }
        if param.ty.is_pointer() && param.align > Align::BYTE {
            let low = self.terms.zext(value, param.align.log2());
            let is_aligned = self.terms.is(low, 0);
            self.assume(&mut path.past.facts, is_aligned);
        }
        Ok(value.into())
    }

    /// Demands that values are in their places at an event. `area` is where the stack arguments start.
    fn send(
        &mut self,
        path: &mut Path,
        inst: Inst,
        event: &Event,
        to: &Assignment,
        values: &[(&Param, Cell)],
        area: Term,
    ) -> Going<()> {
        let mut units = UnitSet::EMPTY;
        for (index, parts) in to.values() {
            let ((param, value), each) = (values[index], parts[0].ty.bits());
            if matches!(param.passing, Passing::ByValue(_)) {
                return unsupported("an object that is passed by value");
            }
            let bits = match self.extension(param) {
                Extension::Any => value.bits,
                extension => self.extended(value.bits, extension, each * parts.len() as u32),
            };
            for (part, low) in parts.iter().zip((0..).step_by(each as usize)) {
                let own = Cell { bits: self.terms.extract(bits, low, each.min(self.terms.width(bits) - low)), ..value };
                match part.location {
                    Location::Reg(reg) => {
                        units |= self.machine.rules.units(reg);
                        let (theirs, name) =
                            (self.register(&event.registers, reg), self.machine.rules.register(reg).name);
                        self.require(path, theirs, own, || format!("the value that is passed in {name}"))?;
                    }
                    Location::Stack(offset) => {
                        let address = self.terms.offset(area, offset as u128);
                        let range = self.range(address, part.ty.bytes());
                        let open = &path.trace.accesses[Check::open_accesses(path)];
                        let theirs =
                            open.iter().rev().find(|new| new.is_store && new.range == range).map(|new| new.value.bits);
                        let padded = theirs.unwrap_or_else(|| self.variable(Name::Unspecified, each));
                        self.leave_open(Side::Old, padded);
                        let bits = self.with_low_bits(padded, own.bits);
                        self.old_store(path, inst, range, Cell { bits, ..own })?;
                    }
                }
            }
        }
        let is_tail_return = matches!(event.kind, EventKind::Return(None))
            && self.machine.rules.props(self.new.function.opcode(event.inst)).contains(tinsel_tables::Props::CALL);
        if is_tail_return || self.new.listed(event.inst).0.includes(units) {
            Ok(())
        } else {
            unsupported("a call or a return that lists too few registers")
        }
    }

    pub fn run_params(&mut self, path: &mut Path, side: Side, inst: Inst) -> Going<()> {
        let function = self.code(side).function;
        let (params, results) = (&function.signature.params, function.results(inst));
        if !self.is_legalizing() {
            for (index, (param, &result)) in params.iter().zip(results).enumerate() {
                let value = self.aligned(
                    Name::Param(index),
                    param.ty.bits(),
                    if param.ty.is_pointer() { param.align } else { Align::BYTE },
                );
                self.define(path, side, result, value.into())?;
            }
            return Ok(());
        }
        let assignment = self.assignment(Assignment::of_params(self.machine, &function.signature).map(Some))?;
        let registers = Registers::new(Source::Caller, self.entry_stack_pointer);
        for (index, parts) in assignment.values() {
            let value = self.receive(path, inst, &registers, &params[index], parts)?;
            self.define(path, side, results[index], value)?;
        }
        Ok(())
    }

    /// Passes the new code's next event as a call, and gives the results.
    fn call_by_convention(
        &mut self,
        path: &mut Path,
        inst: Inst,
        signature: &Signature,
        callee: Cell,
        arguments: &[Cell],
    ) -> Going<Vec<Cell>> {
        let event = Check::next_event(path)?;
        let EventKind::Call { callee: theirs, is_tail } = event.kind else { return self.mismatch(inst, &event) };
        if let Operand::Helper(_) = self.new.function.inputs(event.inst)[0]
            && theirs != callee.bits
        {
            return unsupported("this call of the library");
        }
        self.require(path, theirs.into(), callee, || "the callee".into())?;
        let params = self.assignment(Assignment::of_params(self.machine, signature).map(Some))?;
        let results = self.assignment(Assignment::of_results(self.machine, signature))?;
        let area = if is_tail { self.entry_stack_pointer } else { self.outgoing_area() };
        self.send(
            path,
            inst,
            &event,
            &params,
            &signature.params.iter().zip(arguments.iter().copied()).collect::<Vec<_>>(),
            area,
        )?;
        let function = self.old.function;
        if is_tail {
            let own = self.assignment(Assignment::of_params(self.machine, &function.signature).map(Some))?;
            let site = function.call(inst).map(|call| &function.call_sites[call.site]);
            let needs_frame = params.stack_bytes > own.stack_bytes || function.signature.variadic.is_some();
            let is_required = site.is_some_and(|site| site.must_tail_call);
            let callee = self.new.function.inputs(event.inst)[0];
            if needs_frame || !is_required && !site.is_some_and(|site| site.may_tail_call) {
                return differs("a call has become a jump, though its callee may need the caller's frame");
            } else if !is_required && matches!(callee, Operand::Symbol(callee, _) if self.module[callee].may_be_null())
            {
                return differs("a call has become a jump, which a linker drops if nothing defines its callee");
            }
        } else if !self.new.listed(event.inst).1.includes(self.machine.call_clobbered()) {
            return unsupported("a call that lists too few of the registers that it changes");
        }
        self.pass_event(path, &event)?;
        let registers = Registers::new(Source::Callee(event.memory), self.entry_stack_pointer);
        results
            .values()
            .map(|(index, parts)| self.receive(path, inst, &registers, &signature.results[index], parts))
            .collect()
    }

    /// Runs an opaque instruction of the old code that the new code does not have next.
    pub fn run_lowered(&mut self, path: &mut Path, inst: Inst) -> Going<()> {
        let function = self.old.function;
        let is_selected = self.old.is_selected();
        let mut inputs = |operands: &[Operand]| {
            operands.iter().map(|&input| self.operand(path, Side::Old, input)).collect::<Going<Vec<_>>>()
        };
        match function.opcode(inst) {
            opcode if is_block_operation(opcode) && !is_selected => {
                let inputs = inputs(function.inputs(inst))?;
                self.run_block_operation(path, inst, &inputs)
            }
            op::G_CALL if let Some(call) = function.call(inst) => {
                let (arguments, callee) = (inputs(call.arguments)?, inputs(&[call.callee])?[0]);
                let results =
                    self.call_by_convention(path, inst, &function.call_sites[call.site].signature, callee, &arguments)?;
                function
                    .results(inst)
                    .iter()
                    .zip(results)
                    .try_for_each(|(&result, value)| self.define(path, Side::Old, result, value))
            }
            op::G_RETURN => {
                let (values, event) = (inputs(function.inputs(inst))?, Check::next_event(path)?);
                let EventKind::Return(_) = event.kind else { return self.mismatch(inst, &event) };
                let results = self.assignment(Assignment::of_results(self.machine, &function.signature))?;
                self.send(
                    path,
                    inst,
                    &event,
                    &results,
                    &function.signature.results.iter().zip(values).collect::<Vec<_>>(),
                    self.entry_stack_pointer,
                )?;
                self.pass_event(path, &event)
            }
            op::G_VASTART if self.is_legalizing() && self.machine.abi().files.iter().any(|file| file.homed) => {
                let list = self.operand(path, Side::Old, function.view(inst, view::G_VASTART).list.into())?;
                let named = self.assignment(Assignment::of_params(self.machine, &function.signature).map(Some))?;
                let first = self.on_stack(named.next_in_memory(self.machine).into());
                self.store(path, Side::Old, inst, list.bits, first.into(), self.entry_stack_pointer)
            }
            opcode if !self.old.is_selected() => {
                unsupported(format!("what `{}` becomes", self.machine.rules.inst(opcode).name))
            }
            _ => self.mismatch(inst, &*Check::next_event(path)?),
        }
    }

    pub fn has_open_stores(&self, path: &Path) -> bool {
        self.replay.is_some()
            || path.trace.accesses[Check::open_accesses(path)].iter().any(|access| access.is_unmatched_store())
    }

    /// The next event, if it is a call of the library that the new code has made for this instruction.
    fn library_call(&self, path: &Path, inst: Inst) -> Option<(Rc<Event>, &'static str)> {
        let (event, new) = (Check::next_event(path).ok()?, self.new.function);
        let EventKind::Call { callee, .. } = event.kind else { return None };
        let name = new.helpers.values().iter().find_map(|&helper| match helper {
            HelperSymbol::External(name)
                if self.names.get(&(Name::Helper(helper), self.pointer_bits())) == Some(&callee) =>
            {
                Some(name)
            }
            _ => None,
        })?;
        (new[event.inst].origin == self.old.function[inst].origin).then_some((event, name))
    }

    fn call_library(
        &mut self,
        path: &mut Path,
        inst: Inst,
        name: &'static str,
        signature: &Signature,
        arguments: &[Cell],
    ) -> Going<Vec<Cell>> {
        let callee = self.helper_address(HelperSymbol::External(name))?;
        self.call_by_convention(path, inst, signature, callee.into(), arguments)
    }

    /// Runs an instruction as the call that a `libcall` clause names for it, if the new code has that next.
    pub fn run_as_libcall(&mut self, path: &mut Path, inst: Inst) -> Going<bool> {
        let Some((_, name)) = self.library_call(path, inst) else { return Ok(false) };
        let (function, rules) = (self.old.function, self.machine.rules);
        let types: Vec<Ty> =
            function.operands(inst).iter().filter_map(|operand| Some(function.ty(operand.value()?))).collect();
        // A remainder is the second result of the division that gives both.
        let (opcode, skipped) = match function.opcode(inst) {
            op::G_SREM => (op::G_SDIVREM, 1),
            op::G_UREM => (op::G_UDIVREM, 1),
            opcode => (opcode, 0),
        };
        for rule in rules.rules {
            let Some(Action::Libcall { name: own, runtime }) = rule.action else { continue };
            let Some(clause) = (own == name).then(|| Pattern::new(rules, rule)) else { continue };
            let skipped = if clause.root().opcode == opcode { skipped } else { 0 };
            let types = [&types[..skipped], &types].concat();
            let suits = |check: &_| match *check {
                tinsel_tables::bytecode::Check::Type(place, wanted) => {
                    types.get(usize::from(place.operand)).is_some_and(|&ty| wanted.contains(ty))
                }
                _ => true,
            };
            if ![opcode, function.opcode(inst)].contains(&clause.root().opcode) || !clause.checks.iter().all(suits) {
                continue;
            }
            let (results, params) = types.split_at(function.result_count(inst) + skipped);
            let mut signature = Signature::new(params.iter().copied(), results.iter().copied());
            signature.convention = if runtime { Convention::Runtime } else { Convention::C };
            let arguments = function
                .inputs(inst)
                .iter()
                .map(|&input| self.operand(path, Side::Old, input))
                .collect::<Going<Vec<_>>>()?;
            let values = self.call_library(path, inst, name, &signature, &arguments)?;
            for (&result, &value) in function.results(inst).iter().zip(&values[skipped..]) {
                self.define(path, Side::Old, result, value)?;
            }
            return Ok(true);
        }
        Ok(false)
    }

    /// A copy or a fill, as a call of the C library or as single accesses.
    fn run_block_operation(&mut self, path: &mut Path, inst: Inst, inputs: &[Cell]) -> Going<()> {
        let (opcode, pointer) = (self.old.function.opcode(inst), self.machine.abi().pointer);
        let &[to, mut source, length] = inputs else { return unsupported("such a block operation") };
        let fills = matches!(opcode, op::G_MEMSET | op::G_MEMSET_INLINE);
        let names: &[_] = match opcode {
            op::G_MEMCPY => &["memcpy", "memmove"],
            op::G_MEMMOVE => &["memmove"],
            op::G_MEMSET => &["memset"],
            _ => &[],
        };
        if let Some((_, name)) = self.library_call(path, inst).filter(|call| names.contains(&call.1)) {
            let length = self.resized(length, pointer.bits());
            let signature = Signature::new([pointer, if fills { Ty::S8 } else { pointer }, pointer.to_integer()], []);
            return self.call_library(path, inst, name, &signature, &[to, source, length]).map(drop);
        }
        let Some(length) = self.terms.value(length.bits).filter(|&length| length <= MAX_BLOCK_BYTES) else {
            return if self.new.blocks.len() == self.old.blocks.len() && Check::next_event(path).is_err() {
                Err(Stop::Behind)
            } else {
                unsupported("a long block that is copied or filled in line")
            };
        };
        if length > 0 {
            self.undefined_if(path, Side::Old, to.poison);
            self.undefined_if(path, Side::Old, if fills { crate::logic::FALSE } else { source.poison });
        }
        self.rely_on_blocks(&[to.bits, source.bits][..if fills { 1 } else { 2 }], length, opcode != op::G_MEMMOVE);
        let (from, mut bytes) = (source.bits, Vec::new());
        for offset in 0..length {
            let address = self.terms.offset(from, offset);
            source = if fills { source } else { self.load(path, Side::Old, inst, address, 1)? };
            bytes.push(source);
        }
        (0..).zip(bytes).try_for_each(|(offset, byte)| {
            let address = self.terms.offset(to.bits, offset);
            self.store(path, Side::Old, inst, address, byte, self.entry_stack_pointer)
        })
    }
}
