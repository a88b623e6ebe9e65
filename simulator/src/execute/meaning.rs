//! Runs an instruction by its `does`.

use std::ops::Range;

use tinsel_ir::mir::{Block, Entity, Flags, Inst, Opcode, Operand, Ty};
use tinsel_ir::tables::{
    Bits, Effect, Env, Evaluator, ExprId, ImmForm, InstInfo, Leaf, MemField, OperandKind, PhysReg, Props,
};

use super::Simulator;
use super::access::check_alignment;
use super::footprint::{Reach, span_of};
use super::operand::{BLOCK_MARK, depends_on_undefined};
use crate::fault::Run;
use crate::program::Code;
use crate::wide::{Wide, WideEvaluator};
use crate::word::{Word, Words, lane, layout, zeros};
use crate::{Fault, FaultKind};

/// A strict run finds which bits of a result are undefined by filling those of the inputs in this many other ways.
const FILLINGS: u64 = 32;

#[derive(Clone, Copy, PartialEq, Eq)]
enum Destination {
    Result(u8),
    /// One word of a result that has several.
    Word(u8, u8),
    Register(PhysReg),
    Memory(u64),
}

#[derive(Clone, Copy, Default, PartialEq, Eq)]
enum Control {
    #[default]
    Next,
    Jump(u128),
    Table(u8, u128),
    Call(u64),
    TailCall(u64),
    Return,
    Trap,
    Undefined,
}

/// What one execution does. Nothing has changed yet.
#[derive(Clone, Default)]
struct Outcome {
    changes: Vec<(Destination, Word)>,
    control: Control,
    accesses: Vec<Range<u64>>,
    makes_poison: bool,
}

/// What is executed.
#[derive(Clone, Copy)]
struct Subject {
    info: &'static InstInfo,
    flags: Flags,
    access_size: Option<u32>,
    gives_any_nan: bool,
    /// The type of the vectors that a target's opcode takes whole.
    vector: Option<Ty>,
}

/// The storage that every execution reuses.
pub struct Scratch {
    evaluator: Evaluator,
    /// Results first, as zeros of their widths.
    operands: Vec<Word>,
    /// The real one, and one to compare it with.
    outcomes: [Outcome; 2],
}

impl Scratch {
    pub fn new(evaluator: Evaluator) -> Box<Scratch> {
        Box::new(Scratch { evaluator, operands: Vec::new(), outcomes: Default::default() })
    }
}

struct Execution<'s, 'a> {
    simulator: &'s mut Simulator<'a>,
    subject: Subject,
    operands: &'s [Word],
    /// What replaces undefined bits: 0 for nothing, 1 for zeros, 2 for ones, or a seed.
    filling: u64,
    outcome: &'s mut Outcome,
    read_poison: bool,
    read_undefined: bool,
    fault: Option<Fault>,
}

impl<'s, 'a> Execution<'s, 'a> {
    #[inline]
    fn new(
        simulator: &'s mut Simulator<'a>,
        subject: Subject,
        operands: &'s [Word],
        filling: u64,
        outcome: &'s mut Outcome,
    ) -> Self {
        outcome.changes.clear();
        outcome.accesses.clear();
        (outcome.control, outcome.makes_poison) = (Control::Next, false);
        Execution {
            simulator,
            subject,
            operands,
            filling,
            outcome,
            read_poison: false,
            read_undefined: false,
            fault: None,
        }
    }

    /// `key` tells inputs apart, so that one is filled alike each time that it is read.
    #[inline]
    fn fill(&mut self, word: Word, key: u64) -> Bits {
        if word.undefined == 0 {
            return word.value();
        }
        (self.read_undefined, self.read_poison) = (true, self.read_poison | word.poison);
        let pattern = match self.filling {
            0 => word.bits,
            1 => 0,
            2 => u128::MAX,
            seed => fastrand::Rng::with_seed(seed << 40 ^ key).u128(..),
        };
        Bits::new(word.bits & !word.undefined | pattern & word.undefined, word.width)
    }

    fn note_access(&mut self, address: u64, size: u32) {
        self.outcome.accesses.push(address..address.saturating_add(size.into()));
    }

    fn store(&mut self, address: u64, value: Bits) {
        self.note_access(address, value.span() / 8);
        self.outcome.changes.push((Destination::Memory(address), value.into()));
    }

    fn set_register(&mut self, reg: PhysReg, value: Bits) {
        let value = value.resize(self.simulator.registers.width(reg));
        self.outcome.changes.push((Destination::Register(reg), value.into()));
    }

    /// The registers of a list operand, each with its address.
    fn listed(&self, list: u8, start: Bits) -> Option<Vec<(PhysReg, Bits)>> {
        let (rules, mask) = (self.simulator.rules, self.operands[usize::from(list)].bits);
        let OperandKind::Immediate(kind) = self.subject.info.operands[usize::from(list)].kind else { return None };
        let ImmForm::RegisterList(class) = rules.imm_kind(kind).form else { return None };
        let mut address = start.unsigned();
        let place = |number: u8| {
            let reg = *rules.class(class).order.iter().find(|&&reg| rules.register(reg).number == number)?;
            let at = Bits::new(address, start.width());
            address += u128::from(rules.register(reg).bits / 8);
            Some((reg, at))
        };
        (0..64).filter(|number| mask >> number & 1 != 0).map(place).collect()
    }

    fn run(&mut self, evaluator: &mut Evaluator, effects: &[Effect]) -> Option<()> {
        for effect in effects {
            let mut eval = |execution: &mut Self, id: ExprId| evaluator.eval(id, execution);
            match *effect {
                Effect::Let(local, value) => {
                    let value = eval(self, value)?;
                    evaluator.set_local(local, value);
                }
                Effect::Set(result, value) => {
                    let value = eval(self, value)?.resize(self.operands[usize::from(result)].width);
                    self.outcome.changes.push((Destination::Result(result), value.into()));
                }
                Effect::SetWord(result, index, value) => {
                    let value = eval(self, value)?.resize(Bits::MAX_WIDTH);
                    self.outcome.changes.push((Destination::Word(result, index), value.into()));
                }
                Effect::SetRegister(reg, value) => {
                    let value = eval(self, value)?;
                    self.set_register(reg, value);
                }
                Effect::Store { address, value } => {
                    let (address, value) = (eval(self, address)?, eval(self, value)?);
                    self.store(address.unsigned() as u64, value);
                }
                Effect::LoadList { address, list } => {
                    let start = eval(self, address)?;
                    for (reg, address) in self.listed(list, start)? {
                        let value = self.load(address, self.simulator.registers.width(reg) / 8)?;
                        self.set_register(reg, value);
                    }
                }
                Effect::StoreList { address, list } => {
                    let start = eval(self, address)?;
                    for (reg, address) in self.listed(list, start)? {
                        let value = self.leaf(Leaf::Register(reg))?;
                        self.store(address.unsigned() as u64, value);
                    }
                }
                Effect::If(condition, then) => {
                    if eval(self, condition)?.is_true() {
                        self.run(evaluator, then)?;
                    }
                }
                Effect::Jump(target) => self.outcome.control = Control::Jump(eval(self, target)?.unsigned()),
                Effect::JumpTable { table, index } => {
                    self.outcome.control = Control::Table(table, eval(self, index)?.unsigned())
                }
                Effect::Call(target) => self.outcome.control = Control::Call(eval(self, target)?.unsigned() as u64),
                Effect::Return if let Control::Call(target) = self.outcome.control => {
                    self.outcome.control = Control::TailCall(target)
                }
                Effect::Return => self.outcome.control = Control::Return,
                Effect::Trap => self.outcome.control = Control::Trap,
                Effect::Undefined => self.outcome.control = Control::Undefined,
                Effect::Poison => self.outcome.makes_poison = true,
                Effect::Barrier => {}
                Effect::Builtin => return None,
            }
        }
        Some(())
    }
}

impl Env for Execution<'_, '_> {
    #[inline]
    fn leaf(&mut self, leaf: Leaf) -> Option<Bits> {
        let (operands, Subject { flags, access_size, .. }) = (self.operands, self.subject);
        Some(match leaf {
            Leaf::Operand(place) => self.fill(operands[usize::from(place.operand)], place.operand.into()),
            Leaf::Word(operand, index) => {
                let (_, words) = self.simulator.wide_inputs.iter().find(|input| input.0 == operand.into())?;
                self.fill(words[usize::from(index)], u64::from(u16::from_le_bytes([operand, index + 2])))
            }
            Leaf::Register(reg) => self.fill(self.simulator.registers.read(reg), 0x100 | u64::from(reg.0)),
            Leaf::Undefined(width) => {
                let garbage = Word::garbage(width.into(), &mut self.simulator.rng);
                self.fill(garbage, garbage.bits as u64)
            }
            Leaf::Width(place) => {
                let width = operands[usize::from(place.operand)].width;
                Bits::number(self.subject.vector.filter(|ty| ty.bits() == width).map_or(width, Ty::element_bits).into())
            }
            Leaf::Mem { field: MemField::Size, .. } => Bits::number(access_size?.into()),
            Leaf::HasFlags(_, wanted) => Bits::number(flags.contains(wanted).into()),
            Leaf::Feature(index) => Bits::number(self.simulator.image.machine.features.has(index.into()).into()),
            _ => return None,
        })
    }

    fn load(&mut self, address: Bits, bytes: u32) -> Option<Bits> {
        let address = address.unsigned() as u64;
        self.note_access(address, bytes);
        let word = self.simulator.memory.load_word(address, bytes).map_err(|fault| self.fault = Some(fault)).ok()?;
        let mut value = self.fill(word, address).unsigned().to_le_bytes();
        // The instruction sees its own stores.
        for &(destination, stored) in &self.outcome.changes {
            let Destination::Memory(start) = destination else { continue };
            for (at, &byte) in (start..).zip(&stored.bits.to_le_bytes()[..stored.width as usize / 8]) {
                if at.wrapping_sub(address) < bytes.into() {
                    value[(at - address) as usize] = byte;
                }
            }
        }
        Some(Bits::new(u128::from_le_bytes(value), 8 * bytes))
    }
}

impl Simulator<'_> {
    fn with_scratch<T>(&mut self, run: impl FnOnce(&mut Self, &mut Scratch) -> T) -> T {
        let mut scratch = self.scratch.take().expect("evaluations do not nest");
        let result = run(self, &mut scratch);
        self.scratch = Some(scratch);
        result
    }

    /// Works out the outcome of the scratch's operands. False if the meaning needs more bits than a word has, or is
    /// not declared.
    fn evaluate(&mut self, scratch: &mut Scratch, subject: Subject) -> Run<bool> {
        let Scratch { evaluator, operands, outcomes: [first, other] } = scratch;
        let mut execution = Execution::new(self, subject, operands, 0, first);
        if execution.run(evaluator, subject.info.does).is_none() {
            return execution.fault.map_or(Ok(false), Err);
        }
        let Execution { read_undefined, read_poison, .. } = execution;
        if self.is_strict && read_undefined {
            for filling in 1..=FILLINGS {
                let ran = Execution::new(self, subject, operands, filling, other).run(evaluator, subject.info.does);
                let same_places =
                    first.changes.iter().map(|change| change.0).eq(other.changes.iter().map(|change| change.0));
                if ran.is_none() || !same_places || (first.control, &first.accesses) != (other.control, &other.accesses)
                {
                    return Err(depends_on_undefined());
                }
                first.makes_poison |= other.makes_poison;
                for ((_, word), (_, other)) in first.changes.iter_mut().zip(&other.changes) {
                    word.undefined |= word.bits ^ other.bits;
                }
            }
            // One lane of poison leaves the others of a whole vector as they are.
            first.makes_poison |=
                read_poison && subject.info.props.contains(Props::GENERIC) && subject.vector.is_none();
        }
        if first.makes_poison {
            first.changes.retain(|change| !matches!(change.0, Destination::Result(_) | Destination::Word(..)));
            for (result, word) in (0..subject.info.results).zip(operands) {
                first.changes.push((Destination::Result(result), Word::poison(word.width, &mut self.rng)));
            }
        }
        if subject.gives_any_nan {
            first.changes.iter_mut().for_each(|(_, word)| *word = word.with_any_nan());
        }
        Ok(true)
    }

    pub(super) fn run_meaning(&mut self, code: &Code, inst: Inst) -> Run {
        let function = &code.function;
        let info = self.rules.inst(function.opcode(inst));
        let is_generic = info.props.contains(Props::GENERIC);
        let is_targets = usize::from(function.opcode(inst).0) >= tinsel_ir::GENERIC.insts.len();
        let takes_whole_vectors = is_targets && !info.props.contains(Props::LANEWISE);
        let is_large = |operand: &Operand| {
            operand
                .value()
                .map(|value| function.ty(value))
                .is_some_and(|ty| ty.is_vector() && !takes_whole_vectors || ty.bits() > Bits::MAX_WIDTH)
        };
        let fits_words = !is_generic || !function.operands(inst).iter().any(is_large);
        if fits_words && self.with_scratch(|simulator, scratch| simulator.run_on_words(scratch, code, inst, info))? {
            return Ok(());
        }
        if is_generic { self.run_by_lanes(code, inst) } else { Err(no_meaning(info)) }
    }

    fn run_on_words(&mut self, scratch: &mut Scratch, code: &Code, inst: Inst, info: &'static InstInfo) -> Run<bool> {
        let function = &code.function;
        scratch.operands.clear();
        self.wide_inputs.clear();
        for (index, &operand) in function.operands(inst)[..info.operands.len()].iter().enumerate() {
            let width = self.width_of(code, info, index, operand);
            scratch.operands.push(if index < info.results.into() {
                zeros(width)
            } else if let Some(words) = self.wide_operand(code, info.operands[index].kind, operand)? {
                let lowest = words[0];
                self.wide_inputs.push((index, words));
                lowest
            } else {
                self.word(code, operand, width)?
            });
        }
        let gives_any_nan = info.results > 0 && self.gives_any_nan(function.opcode(inst), || self.own_type(code, inst));
        let access_size = function.mems(inst).first().map(|mem| mem.size);
        let typed = function.operands(inst).iter().filter(|_| info.props.contains(Props::GENERIC));
        let vector = typed.filter_map(|operand| Some(function.ty(operand.value()?))).find(|ty| ty.is_vector());
        let mut subject = Subject { info, flags: function[inst].flags, access_size, gives_any_nan, vector };
        let switch = self.switch_for(function.opcode(inst));
        if let Some(switch) = &switch {
            subject.info = switch.info;
            switch.mask_inputs(function.operands(inst), &mut scratch.operands);
        }
        if !self.evaluate(scratch, subject)? {
            return Ok(false);
        }
        self.check_accesses(scratch, subject, code, inst)?;
        for (destination, word) in scratch.outcomes[0].changes.iter_mut().filter(|_| switch.is_some()) {
            if let (Some(switch), Destination::Result(index)) = (&switch, *destination)
                && let Operand::Reg(reg) = function.operand(inst, index.into())
            {
                *word = switch.mask_result(*word, self.registers.read(reg));
            }
        }
        self.commit(code, inst, info, &scratch.outcomes[0]).map(|()| true)
    }

    /// A memory operand describes all that an instruction accesses with every lane on, or else each of its lanes.
    fn check_accesses(&mut self, scratch: &mut Scratch, subject: Subject, code: &Code, inst: Inst) -> Run {
        let Scratch { evaluator, operands, outcomes: [outcome, spare] } = scratch;
        let (info, accesses) = (subject.info, &outcome.accesses);
        let Some(span) = span_of(accesses) else { return Ok(()) };
        check_alignment(span.start, info.align.into(), info.name, "needs")?;
        let [mem] = code.function.mems(inst) else { return Ok(()) };
        let is_sized = |range: &Range<u64>| range.end - range.start == mem.size.into();
        let vectors: Vec<_> = (0..operands.len()).filter(|&index| operands[index].width == Bits::MAX_WIDTH).collect();
        let mut whole = Some(span.clone());
        if !vectors.is_empty() {
            let rules = self.rules;
            let execution = &mut Execution::new(self, subject, operands, 0, spare);
            let footprint = Reach::of(info.does, rules, evaluator, &vectors, |leaf| execution.leaf(leaf));
            whole = match footprint.ok_or_else(|| no_meaning(info))? {
                Reach::Range(whole) => Some(whole),
                Reach::Lanes if accesses.iter().all(is_sized) => {
                    return accesses.iter().try_for_each(|lane| {
                        check_alignment(lane.start, info.align.into(), info.name, "needs")?;
                        self.check_promises(code, mem, lane.start, lane.clone())
                    });
                }
                Reach::Lanes => None,
            };
        }
        let unlike =
            || format!("{} does not access the {} bytes that its memory operand describes", info.name, mem.size);
        let whole = whole.filter(is_sized).ok_or_else(|| Fault::new(FaultKind::Memory, unlike()))?;
        self.check_promises(code, mem, whole.start, span)
    }

    fn gives_any_nan(&self, opcode: Opcode, result: impl FnOnce() -> Ty) -> bool {
        self.is_strict && self.image.makes_floats[usize::from(opcode.0)] && result().is_float()
    }

    fn commit(&mut self, code: &Code, inst: Inst, info: &InstInfo, outcome: &Outcome) -> Run {
        let operands = code.function.operands(inst);
        if matches!(outcome.control, Control::Next) {
            self.scramble_writes(&operands[info.operands.len()..]);
        }
        for &(destination, word) in &outcome.changes {
            match destination {
                Destination::Result(index) => self.write_word(operands[usize::from(index)], word),
                Destination::Word(result, index) => {
                    let (kind, operand) = (info.operands[usize::from(result)].kind, operands[usize::from(result)]);
                    let mut words = self.wide_operand(code, kind, operand)?.ok_or_else(|| no_meaning(info))?;
                    words[usize::from(index)] = word;
                    self.write(operand, words);
                }
                Destination::Register(reg) if Some(reg) == self.image.stack_pointer => {
                    self.move_stack_pointer(code, word.bits as u64)
                }
                Destination::Register(reg) => self.registers.write(reg, word),
                Destination::Memory(_) => {}
            }
        }
        // A push stores where the stack pointer has just moved to.
        for &(destination, word) in &outcome.changes {
            if let Destination::Memory(address) = destination {
                self.memory.store_word(address, word)?;
            }
        }
        match outcome.control {
            Control::Next => Ok(()),
            Control::Jump(target) if target & BLOCK_MARK != 0 => {
                self.enter_block(code, Block::new(target as u32 as usize))
            }
            Control::Jump(target) => self.jump_to_address(code, inst, target as u64),
            Control::Table(table, index) => {
                let Operand::Table(table) = operands[usize::from(table)] else { return Err(no_meaning(info)) };
                let target = usize::try_from(index).ok().and_then(|index| code.function.jump_tables[table].get(index));
                self.enter_block(
                    code,
                    *target.ok_or_else(|| Fault::undefined(format!("the jump table has no entry {index}")))?,
                )
            }
            Control::Call(target) => self.call_lowered(code, inst, target),
            Control::TailCall(target) => self.tail_call(code, inst, target),
            Control::Return => {
                let loaded = outcome.changes.iter().map(|change| change.1.bits);
                self.return_lowered(code, inst, loaded.filter(|_| !outcome.accesses.is_empty()).collect())
            }
            Control::Trap => Err(Fault::new(FaultKind::Trap, "the program trapped")),
            Control::Undefined => Err(undefined_behaviour(info)),
        }
    }

    /// Fills the registers that the operands say are written with garbage.
    pub(super) fn scramble_writes(&mut self, operands: &[Operand]) {
        for operand in operands {
            if let Operand::Writes(units) = *operand {
                self.registers.scramble(units.unpack(), &mut self.rng);
            }
        }
    }

    /// Runs a generic instruction on vectors or wide integers.
    fn run_by_lanes(&mut self, code: &Code, inst: Inst) -> Run {
        let function = &code.function;
        let (info, operands) = (self.rules.inst(function.opcode(inst)), function.operands(inst));
        let mut all = Vec::new();
        for (index, &operand) in operands.iter().enumerate().take(info.operands.len()) {
            all.push(match (info.operands[index].kind, self.type_of(code, inst, index)) {
                (_, ty) if index < info.results.into() => (layout(ty).map(zeros).collect(), ty),
                (OperandKind::Typed(_), _) => self.typed(code, inst, index)?,
                _ => ([self.word(code, operand, self.width_of(code, info, index, operand))?].into(), Ty::S64),
            });
        }
        let ty = all.first().ok_or_else(|| no_meaning(info))?.1;
        let mut results = vec![Words::new(); info.results.into()];
        for index in 0..ty.lanes() {
            let lanes: Vec<_> = all.iter().map(|(words, ty)| lane(words, *ty, index)).collect();
            let computed = self.compute(function.opcode(inst), function[inst].flags, ty.element(), &lanes)?;
            results.iter_mut().zip(computed).for_each(|(result, words)| result.extend(words));
        }
        operands.iter().zip(results).for_each(|(&operand, words)| self.write(operand, words));
        Ok(())
    }

    /// The results of a generic opcode on one lane. `operands` starts with anything of the results' widths.
    pub(super) fn compute(&mut self, opcode: Opcode, flags: Flags, ty: Ty, operands: &[&[Word]]) -> Run<Vec<Words>> {
        let info = self.rules.inst(opcode);
        let (results, inputs) = operands.split_at(info.results.into());
        if info.props.intersects(Props::MEMORY | Props::TERMINATOR) {
            return Err(no_meaning(info));
        }
        if operands.iter().all(|words| words.len() == 1) {
            let subject = Subject {
                info,
                flags,
                access_size: None,
                gives_any_nan: self.gives_any_nan(opcode, || ty),
                vector: None,
            };
            let outcome = self.with_scratch(|simulator, scratch| {
                scratch.operands.splice(.., operands.iter().map(|words| words[0]));
                simulator.evaluate(scratch, subject).map(|is_known| is_known.then(|| scratch.outcomes[0].clone()))
            });
            if let Some(outcome) = outcome? {
                if outcome.control == Control::Undefined {
                    return Err(undefined_behaviour(info));
                }
                let mut computed = vec![Words::new(); results.len()];
                for (destination, word) in outcome.changes {
                    let Destination::Result(index) = destination else { continue };
                    computed[usize::from(index)] = [word].into();
                }
                return Ok(computed);
            }
        }
        let mut wide =
            WideEvaluator::new(self.rules, flags, operands.iter().map(|words| Wide::from_words(words)).collect());
        wide.run(info.does).ok_or_else(|| no_meaning(info))?;
        if wide.is_undefined {
            return Err(undefined_behaviour(info));
        }
        let is_unknown = self.is_strict && inputs.iter().copied().flatten().any(|word| word.undefined != 0);
        let mut computed: Vec<_> = wide.operands[..results.len()].iter().map(Wide::words).collect();
        if wide.is_poison || is_unknown {
            computed.iter_mut().flatten().for_each(|word| *word = Word::poison(word.width, &mut self.rng));
        }
        Ok(computed)
    }
}

fn no_meaning(info: &InstInfo) -> Fault {
    Fault::unsupported(format!("the simulator cannot work out what {} does to these operands", info.name))
}

fn undefined_behaviour(info: &InstInfo) -> Fault {
    Fault::undefined(format!("the behaviour of {} is undefined here", info.name))
}
