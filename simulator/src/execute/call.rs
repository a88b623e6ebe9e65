//! Calls and returns: generic ones, lowered ones, and those that leave the program for the library.

use std::rc::Rc;

use fastrand::Rng;
use tinsel_ir::mir::{Entity, HelperSymbol, Inst, Operand, Param, Passing, Signature, SlotKind, Symbol, Ty};
use tinsel_ir::tables::UnitSet;
use tinsel_ir::verify::Phase;

use super::library::{self, Reply, Routine};
use super::{Frame, Simulator};
use crate::adapter::{HOST, UNNAMED};
use crate::fault::Run;
use crate::image::CODE_ALIGN;
use crate::memory::Zone;
use crate::program::Code;
use crate::samples::{self, Style};
use crate::word::{Word, Words, zeros};
use crate::{Datum, Fault, FaultKind};

const MAX_DEPTH: usize = 100_000;
const STACK_ALIGN: u64 = 16;

/// How a function was called, and so what its return must do.
pub enum Link {
    /// From outside the program.
    Outside,
    Generic,
    Lowered(Expectation),
}

/// What a lowered caller relies on.
pub struct Expectation {
    clobbered: UnitSet,
    /// The contents of the other units.
    saved: Vec<Word>,
    stack_pointer: Option<u64>,
    return_address: u128,
}

/// A function outside the program.
#[derive(Clone, Copy)]
enum External {
    Library(&'static Routine),
    /// One that is only recorded.
    Unknown(Symbol),
}

enum Callee {
    Code(Rc<Code>),
    External(External),
    Host,
}

/// A stub's call of the host, with the arguments that it has handed over so far.
pub struct Serving {
    external: External,
    signature: Signature,
    arguments: Vec<Datum>,
    asked: Option<Ty>,
}

/// A call of a function that nothing defines.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct ExternalCall {
    pub callee: Symbol,
    /// The arguments, each pointer followed by what it points at.
    pub seen: Vec<Datum>,
}

/// The bytes that a function with no frame yet needs at the stack pointer, for the arguments of its calls.
pub fn outgoing_room(code: &Code) -> u64 {
    let outgoing = code.function.slots.values().iter().filter(|slot| slot.kind == SlotKind::Outgoing);
    let size = outgoing.map(|slot| slot.size).max().filter(|_| code.phase < Phase::Framed);
    u64::from(size.unwrap_or(0)).next_multiple_of(STACK_ALIGN)
}

impl Simulator<'_> {
    pub(super) fn run_from_outside(&mut self, code: &Rc<Code>, arguments: &[Datum]) -> Run<Vec<Datum>> {
        let signature = self.image.signature(&code.function);
        let stack = self.memory.bounds(Zone::Stack);
        self.set_stack_pointer(stack.end - 4 * STACK_ALIGN);
        if code.phase == Phase::Generic {
            self.enter_generic(code.clone(), Link::Outside, signature, arguments.to_vec())?;
            self.run()?;
            let results = signature.results.iter().zip(std::mem::take(&mut self.returned));
            return Ok(results.map(|(result, words)| Datum { ty: result.ty, words }).collect());
        }
        self.fill_mailbox(&signature.params, arguments)?;
        self.enter(self.image.driver(code)?, Link::Outside)?;
        self.run()?;
        self.empty_mailbox(&signature.results)
    }

    fn fill_mailbox(&mut self, params: &[Param], values: &[Datum]) -> Run {
        let mut places = self.image.mailbox.places(params).zip(values);
        places.try_for_each(|((ty, address), value)| self.memory.store(address, ty.bytes(), &value.words))
    }

    fn empty_mailbox(&mut self, params: &[Param]) -> Run<Vec<Datum>> {
        let places = self.image.mailbox.places(params);
        places.map(|(ty, address)| Ok(Datum { ty, words: self.load(ty, address, ty.bytes())? })).collect()
    }

    fn enter(&mut self, code: Rc<Code>, link: Link) -> Run {
        if self.frames.len() == MAX_DEPTH {
            return Err(Fault::new(FaultKind::Limit, format!("calls are nested {MAX_DEPTH} deep")));
        }
        let block = code.function.entry().ok_or_else(|| Fault::undefined("a function with no code is called"))?;
        if let (Link::Lowered(expectation), Some(top), bytes @ 1..) =
            (&link, self.stack_pointer(), self.pushed_bytes(&code))
        {
            let top = top.wrapping_sub(bytes.into());
            self.set_stack_pointer(top);
            self.memory.store_word(top, Word::new(expectation.return_address, 8 * bytes))?;
        }
        let locals_mark = self.memory.locals_mark();
        let slots = if code.names_slots { self.place_slots(&code)? } else { Vec::new() };
        let values = vec![Words::new(); if code.phase < Phase::Allocated { code.function.value_count() } else { 0 }];
        let (next, arguments) = (code.function.first_inst(block), Vec::new());
        self.frames.push(Frame {
            code,
            link,
            block,
            inst: None,
            next,
            values,
            slots,
            locals_mark,
            saved_marks: Default::default(),
            arguments,
            unnamed: 0,
            serving: None,
        });
        Ok(())
    }

    /// What a call pushes. Code with no frame yet counts from the stack pointer as its caller had it.
    fn pushed_bytes(&self, code: &Code) -> u32 {
        self.image.machine.rules.abi.filter(|_| code.phase >= Phase::Framed).map_or(0, |abi| abi.pushed_bytes)
    }

    /// Does the work of a prologue for a function that has none yet.
    fn place_slots(&mut self, code: &Code) -> Run<Vec<u64>> {
        let entry = self.stack_pointer().unwrap_or(0);
        let (mut addresses, mut below) = (Vec::new(), 0);
        for slot in code.function.slots.values() {
            addresses.push(match slot.kind {
                SlotKind::Incoming(offset) => {
                    below = below.max(offset.min(0).unsigned_abs());
                    entry.wrapping_add_signed(offset.into())
                }
                SlotKind::Outgoing => 0,
                _ => self.memory.allocate(Zone::Locals, slot.size.into(), slot.align.bytes())?,
            });
        }
        self.set_stack_pointer(
            entry.wrapping_sub(u64::from(below).next_multiple_of(STACK_ALIGN) + outgoing_room(code)),
        );
        let mut address = entry;
        // A prologue would store these, as far as stack objects reach there.
        let homed = self.image.machine.rules.abi.iter().flat_map(|abi| abi.files).filter(|file| file.homed);
        for &reg in homed.flat_map(|file| file.registers).rev() {
            let word = self.registers.read(reg);
            address = address.wrapping_sub((word.width / 8).into());
            if entry.wrapping_sub(address) <= below.into() {
                self.memory.store_word(address, word)?;
            }
        }
        Ok(addresses)
    }

    fn leave(&mut self) -> Frame {
        let frame = self.frames.pop().expect("a function is running");
        self.memory.release_locals(frame.locals_mark);
        frame
    }

    fn callee_at(&self, address: u64) -> Run<Callee> {
        let address = address & !u64::from(CODE_ALIGN - 1);
        let symbol = self.image.code.get(&address).copied();
        if let Some(code) = symbol.and_then(|symbol| self.program.functions.get(&symbol)) {
            return Ok(Callee::Code(code.clone()));
        }
        let helper = || {
            self.helpers.iter().find_map(|(helper, &at)| match *helper {
                HelperSymbol::External(name) if at == address => Some(name.into()),
                _ => None,
            })
        };
        let name = symbol.map(|symbol| self.image.name(symbol)).or_else(helper);
        let name = name.ok_or_else(|| Fault::undefined(format!("there is no function at {address:#x}")))?;
        let unknown = symbol.filter(|symbol| self.external_seed.is_some() && self.image.externals.contains_key(symbol));
        match (library::find(&name), unknown) {
            _ if name == HOST => Ok(Callee::Host),
            (Some(routine), _) => Ok(Callee::External(External::Library(routine))),
            (None, Some(symbol)) => Ok(Callee::External(External::Unknown(symbol))),
            (None, None) => {
                Err(Fault::unsupported(format!("`{name}` is neither defined nor in the simulator's library")))
            }
        }
    }

    pub(super) fn call_generic(&mut self, code: &Code, inst: Inst) -> Run {
        let (function, first) = (&code.function, code.function.result_count(inst));
        let Operand::Site(site) = function.operands(inst)[first] else { unreachable!("the verifier checks it") };
        let (signature, arguments) = (&function.call_sites[site].signature, self.data(code, inst, first + 2)?);
        let address = self.number(code, inst, first + 1)?;
        let results = match self.callee_at(address)? {
            Callee::Code(callee) => {
                return self.enter_generic(callee, Link::Generic, signature, arguments);
            }
            Callee::Host => return self.serve_stub(),
            Callee::External(external) => match self.call_external(external, &arguments)? {
                Reply::Results(results) => results,
                Reply::Needs(_) => return Err(Fault::undefined("the call has too few arguments")),
            },
        };
        self.take_results(code, inst, results);
        Ok(())
    }

    /// The operands from one on.
    fn data(&mut self, code: &Code, inst: Inst, first: usize) -> Run<Vec<Datum>> {
        let indices = first..code.function.operands(inst).len();
        indices.map(|index| self.typed(code, inst, index).map(|(words, ty)| Datum { ty, words })).collect()
    }

    fn take_results(&mut self, code: &Code, call: Inst, results: Vec<Words>) {
        code.function.results(call).iter().zip(results).for_each(|(&result, words)| self.write(result, words));
    }

    fn enter_generic(&mut self, callee: Rc<Code>, link: Link, signature: &Signature, arguments: Vec<Datum>) -> Run {
        if self.image.is_half_lowered(&callee) {
            return Err(Fault::unsupported("the target has changed the function's signature, but not yet its calls"));
        }
        let named = callee.function.signature.params.len().min(arguments.len());
        self.enter(callee, link)?;
        for (param, Datum { mut words, .. }) in signature.params.iter().zip(arguments[..named].iter().cloned()) {
            if let Passing::ByValue(size) = param.passing {
                let copy = self.memory.allocate(Zone::Locals, size.into(), param.align.bytes())?;
                self.memory.copy(copy, self.known(&words)?, size.into())?;
                words = self.address_word(copy);
            }
            self.frame().arguments.push(words);
        }
        if signature.variadic.is_some() {
            self.frame().unnamed = self.pack_unnamed(&signature.params[named..], &arguments[named..])?;
        }
        Ok(())
    }

    fn pack_unnamed(&mut self, params: &[Param], arguments: &[Datum]) -> Run<u64> {
        let shape = |param: &Param| match param.passing {
            Passing::ByValue(size) => (size, param.align.bytes()),
            _ => (param.ty.bytes(), param.stack_align.map_or(param.ty.bytes(), |align| align.bytes())),
        };
        let size = params.iter().map(shape).fold(0, |next, (size, align)| self.unnamed_place(next, size, align).1);
        let start = self.memory.allocate(Zone::Locals, size, STACK_ALIGN as u32)?;
        let mut next = start;
        for (param, argument) in params.iter().zip(arguments) {
            let (size, align) = shape(param);
            let (address, end) = self.unnamed_place(next, size, align);
            match param.passing {
                Passing::ByValue(_) => self.memory.copy(address, self.known(&argument.words)?, size.into())?,
                _ => self.memory.store(address, size, &argument.words)?,
            }
            next = end;
        }
        Ok(start)
    }

    pub(super) fn return_generic(&mut self, code: &Code, inst: Inst) -> Run {
        let results = self.data(code, inst, 0)?.into_iter().map(|result| result.words).collect();
        let callee = self.leave();
        match (callee.link, self.frames.last()) {
            (Link::Generic, Some(Frame { code, inst: Some(call), .. })) => {
                self.take_results(&code.clone(), *call, results)
            }
            _ => self.returned = results,
        }
        Ok(())
    }

    /// The units that an instruction reads and writes beyond its declared operands.
    fn implicit_units(code: &Code, inst: Inst) -> (UnitSet, UnitSet) {
        code.function.operands(inst).iter().fold(Default::default(), |(reads, writes), operand| match *operand {
            Operand::Reads(units) => (reads | units.unpack(), writes),
            Operand::Writes(units) => (reads, writes | units.unpack()),
            _ => (reads, writes),
        })
    }

    pub(super) fn call_lowered(&mut self, code: &Code, inst: Inst, address: u64) -> Run {
        let (reads, writes) = Self::implicit_units(code, inst);
        let results =
            code.function.results(inst).iter().filter_map(|result| result.reg()).chain(self.image.return_address);
        let clobbered = results.fold(writes, |all, reg| all | self.rules.units(reg));
        let expectation = Expectation {
            clobbered,
            saved: self.registers.save(self.registers.units.without(clobbered)),
            stack_pointer: self.stack_pointer(),
            return_address: self.rng.u16(0x100..).into(),
        };
        self.enter_lowered(code, address, reads, expectation)
    }

    fn enter_lowered(&mut self, caller: &Code, address: u64, arguments: UnitSet, expectation: Expectation) -> Run {
        self.registers.scramble(expectation.clobbered.without(arguments), &mut self.rng);
        if let Some(reg) = self.image.return_address {
            self.registers.write(reg, Word::new(expectation.return_address, self.registers.width(reg)));
        }
        match self.callee_at(address)? {
            Callee::Code(callee) => self.enter(callee, Link::Lowered(expectation)),
            Callee::Host => self.serve_stub(),
            Callee::External(external) => {
                let serving = self.serving(external);
                self.enter(self.image.stub(caller, &serving.signature)?, Link::Lowered(expectation))?;
                self.frame().serving = Some(serving);
                Ok(())
            }
        }
    }

    pub(super) fn jump_to_address(&mut self, code: &Code, inst: Inst, address: u64) -> Run {
        let label = self.image.code.get(&(address & !u64::from(CODE_ALIGN - 1))).copied();
        match code.function.blocks().find(|&block| label.is_some() && code.function.label(block) == label) {
            Some(block) => self.enter_block(code, block),
            None => self.tail_call(code, inst, address),
        }
    }

    pub(super) fn tail_call(&mut self, code: &Code, inst: Inst, address: u64) -> Run {
        self.callee_at(address)?;
        let expectation = self.leave_lowered(code, Vec::new())?;
        let expectation =
            expectation.ok_or_else(|| Fault::undefined("the jump leaves a function that no lowered call entered"))?;
        self.enter_lowered(code, address, Self::implicit_units(code, inst).0, expectation)
    }

    /// `loaded` is what the returning instruction took from memory.
    pub(super) fn return_lowered(&mut self, code: &Code, inst: Inst, loaded: Vec<u128>) -> Run {
        if let Some(expectation) = self.leave_lowered(code, loaded)? {
            self.registers.scramble(expectation.clobbered.without(Self::implicit_units(code, inst).0), &mut self.rng);
        }
        Ok(())
    }

    /// Code with a frame must have restored what its caller relies on. For other code, this does the work of an epilogue.
    fn leave_lowered(&mut self, code: &Code, mut return_addresses: Vec<u128>) -> Run<Option<Expectation>> {
        let Link::Lowered(expectation) = std::mem::replace(&mut self.frame().link, Link::Outside) else {
            self.leave();
            return Ok(None);
        };
        let pushed = self.pushed_bytes(code);
        let stack_pointer = self.stack_pointer().map(|top| top.wrapping_add(pushed.into()));
        let kept = self.registers.units.without(expectation.clobbered);
        let halved = self.image.machine.rules.abi.map_or(UnitSet::EMPTY, |abi| abi.half_saved);
        let changed = self.registers.restore(kept, &expectation.saved, halved, &mut self.rng);
        match (self.image.return_address, stack_pointer) {
            (None, _) if pushed == 0 => return_addresses.push(expectation.return_address),
            (Some(reg), _) if return_addresses.is_empty() => return_addresses.push(self.registers.read(reg).bits),
            // A pop into the program counter need not declare that load.
            (_, top) => {
                let size = self.image.pointer.bytes();
                return_addresses.extend(top.map(|top| self.memory.peek(top.wrapping_sub(size.into()), size).bits));
            }
        }
        let lost = match changed {
            _ if stack_pointer != expectation.stack_pointer => Some("the stack pointer".to_owned()),
            Some(name) => Some(format!("${name}")),
            None => (!return_addresses.contains(&expectation.return_address)).then(|| "its return address".to_owned()),
        };
        if let Some(lost) = lost.filter(|_| code.phase >= Phase::Framed) {
            return Err(Fault::new(FaultKind::Convention, format!("the function does not restore {lost}")));
        }
        self.set_stack_pointer(expectation.stack_pointer.unwrap_or(0));
        self.leave();
        Ok(Some(expectation))
    }

    fn serving(&self, external: External) -> Serving {
        let mut signature = match external {
            External::Library(routine) => routine.signature(self.image),
            External::Unknown(symbol) => self.image.externals[&symbol].clone(),
        };
        signature.params.truncate(signature.variadic.map_or(usize::MAX, |named| named as usize));
        Serving { external, signature, arguments: Vec::new(), asked: None }
    }

    /// Takes what the running stub has put in the mailbox, and answers it.
    fn serve_stub(&mut self) -> Run {
        let mut serving =
            self.frame().serving.take().ok_or_else(|| Fault::undefined("only a stub may call the host"))?;
        let handed = serving.asked.map_or(serving.signature.params.to_vec(), |ty| vec![ty.into()]);
        serving.arguments.extend(self.empty_mailbox(&handed)?);
        let (external, arguments, params) =
            (serving.external, serving.arguments.clone(), serving.signature.results.clone());
        self.frame().serving = Some(serving);
        let request = match self.call_external(external, &arguments)? {
            Reply::Results(results) => {
                let results: Vec<_> =
                    params.iter().zip(results).map(|(param, words)| Datum { ty: param.ty, words }).collect();
                self.fill_mailbox(&params, &results)?;
                0
            }
            Reply::Needs(ty) => {
                let index =
                    UNNAMED.iter().position(|kind| kind.bits() >= ty.bits() && kind.is_float() == ty.is_float());
                let index = index.ok_or_else(|| Fault::unsupported(format!("the library takes no unnamed {ty}")))?;
                self.frame().serving.iter_mut().for_each(|serving| serving.asked = Some(UNNAMED[index]));
                index + 1
            }
        };
        self.memory.store_bytes(self.image.mailbox.address, &[request as u8])
    }

    fn call_external(&mut self, external: External, arguments: &[Datum]) -> Run<Reply> {
        match external {
            External::Library(routine) => routine.call(self, arguments),
            External::Unknown(callee) => self.record_call(callee, arguments),
        }
    }

    /// Stands in for a function that reads and changes the byte at each pointer, and returns anything.
    fn record_call(&mut self, callee: Symbol, arguments: &[Datum]) -> Run<Reply> {
        let signature = &self.image.externals[&callee];
        let named = signature.variadic.map_or(usize::MAX, |named| named as usize);
        let is_plain =
            |param: &&Param| param.passing == Passing::Direct && param.ty.bits() <= 64 && !param.ty.is_vector();
        let count = named.saturating_add(signature.params.iter().skip(named).take_while(is_plain).count());
        let params = &signature.params[..count.min(signature.params.len())];
        if let Some(missing) = params.get(arguments.len()) {
            return Ok(Reply::Needs(missing.ty));
        }
        let number = (self.external_calls.len() << 16 ^ callee.index()) as u64;
        let mut rng = Rng::with_seed(self.external_seed.unwrap_or(0) ^ number);
        let mut seen = Vec::new();
        for (param, argument) in params.iter().zip(arguments) {
            let mut argument = Datum { ty: param.ty, words: self.retype(argument.words.clone(), param.ty) };
            let address = param.ty.is_pointer().then(|| self.known(&argument.words)).transpose()?;
            let is_on_stack =
                address.is_some_and(|at| matches!(self.memory.zone_of(at), Some(Zone::Locals | Zone::Stack)));
            if is_on_stack || matches!(param.passing, Passing::ByValue(_)) {
                argument.forget();
            }
            seen.push(argument);
            let Some(address) = address else { continue };
            if let Passing::ByValue(size) = param.passing {
                let bytes = self.memory.load_bytes(address, size.into())?;
                seen.extend(bytes.into_iter().map(|byte| Datum { ty: Ty::S8, words: [byte].into() }));
            } else {
                // The pointer may be null, or point at a constant.
                let byte = self.memory.load_word(address, 1).unwrap_or(zeros(8));
                seen.push(Datum { ty: Ty::S8, words: [byte].into() });
                self.memory.store_bytes(address, &[rng.u8(..)]).ok();
            }
        }
        self.external_calls.push(ExternalCall { callee, seen });
        let draw =
            |result: &Param| samples::datum(result.ty, result.align.bytes().max(8), Style::Mixed, &[], &mut rng).words;
        Ok(Reply::Results(signature.results.iter().map(draw).collect()))
    }
}
