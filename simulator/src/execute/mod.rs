//! The state of a run, and the loop that steps it.

mod access;
mod builtin;
mod call;
mod footprint;
mod lane_switch;
mod library;
mod meaning;
mod operand;
mod vector;

use std::rc::Rc;

use fastrand::Rng;
use rustc_hash::FxHashMap;
use smallvec::SmallVec;
use tinsel_ir::mir::{Block, Entity, HelperSymbol, Inst, Symbol, Ty};
use tinsel_ir::op;
use tinsel_ir::tables::RuleSet;
use tinsel_ir::text::Printer;
use tinsel_ir::verify::Phase;

pub(crate) use self::call::ExternalCall;
use self::call::{Link, Serving};
use self::library::Heap;
use self::meaning::Scratch;
use crate::fault::Run;
use crate::memory::{Memory, Zone};
use crate::program::Code;
use crate::registers::Registers;
use crate::volatile::VolatileAccess;
use crate::word::{Word, Words};
use crate::{Datum, Fault, FaultKind, Image, Program};

const DEFAULT_STEP_LIMIT: u64 = 1_000_000_000;
/// How many callers a fault names.
const TRACE_DEPTH: usize = 6;

/// One call that is under way.
struct Frame {
    code: Rc<Code>,
    link: Link,
    block: Block,
    /// The instruction being run.
    inst: Option<Inst>,
    next: Option<Inst>,
    values: Vec<Words>,
    /// The address of each stack object, unless the frame is laid out.
    slots: Vec<u64>,
    locals_mark: u64,
    /// What `G_STACKSAVE` has given, and so what may be restored.
    saved_marks: std::collections::BTreeSet<u64>,
    /// What a generic call passed: the named arguments, and the address of the others.
    arguments: Vec<Words>,
    unnamed: u64,
    /// In a stub, the library function that it stands for.
    serving: Option<Serving>,
}

/// A machine that runs a [`Program`]. Memory lasts from one call to the next.
pub struct Simulator<'a> {
    pub(crate) image: &'a Image<'a>,
    program: &'a Program,
    rules: &'static RuleSet,
    /// Taken out while it is in use, since expressions read the rest.
    scratch: Option<Box<Scratch>>,
    pub(crate) memory: Memory,
    pub(crate) heap: Heap,
    registers: Registers,
    /// The inputs of the running instruction that have more than one word, by their indices.
    wide_inputs: Vec<(usize, Words)>,
    frames: Vec<Frame>,
    returned: Vec<Words>,
    helpers: FxHashMap<HelperSymbol, u64>,
    pub(crate) rng: Rng,
    pub(crate) is_strict: bool,
    step_limit: u64,
    pub(crate) steps: u64,
    instructions: u64,
    pub(crate) output: Vec<u8>,
    /// Set if unknown functions are recorded and give values drawn from this seed.
    pub(crate) external_seed: Option<u64>,
    pub(crate) external_calls: Vec<ExternalCall>,
    /// Those outside the stack, if they are recorded.
    pub(crate) volatile_accesses: Option<Vec<VolatileAccess>>,
    /// The word that a stack protector reads, which is no access of the program's own.
    stack_guard: Option<u64>,
}

impl<'a> Simulator<'a> {
    /// A machine with the image's globals and nothing else in memory.
    pub fn new(image: &'a Image<'a>, program: &'a Program) -> Simulator<'a> {
        Simulator {
            image,
            program,
            rules: image.machine.rules,
            scratch: Some(Scratch::new(image.machine.rules.evaluator())),
            memory: image.memory.clone(),
            heap: Heap::default(),
            registers: image.registers.clone(),
            wide_inputs: Vec::new(),
            frames: Vec::new(),
            returned: Vec::new(),
            helpers: FxHashMap::default(),
            rng: Rng::with_seed(1),
            is_strict: false,
            step_limit: DEFAULT_STEP_LIMIT,
            steps: 0,
            instructions: 0,
            output: Vec::new(),
            external_seed: None,
            external_calls: Vec::new(),
            volatile_accesses: None,
            stack_guard: None,
        }
    }

    /// Stops a run after this many steps in all, in place of a billion. The library's work takes steps too.
    #[must_use]
    pub fn with_step_limit(mut self, steps: u64) -> Self {
        self.step_limit = steps;
        self
    }

    /// Follows poison and undefined bits into results, and stops where they decide a branch or an address.
    #[must_use]
    pub fn strict(mut self, is_strict: bool) -> Self {
        self.is_strict = is_strict;
        self
    }

    /// Chooses the garbage that poison and undefined bits hold.
    #[must_use]
    pub fn with_seed(mut self, seed: u64) -> Self {
        self.rng = Rng::with_seed(seed);
        self
    }

    /// The MIR instructions run so far, not counting the library's or those that make no code.
    pub fn instructions(&self) -> u64 {
        self.instructions
    }

    /// What the program has printed since this was last asked.
    pub fn take_output(&mut self) -> Vec<u8> {
        std::mem::take(&mut self.output)
    }

    /// A pointer of type `ty` to a new object with these contents, aligned to 16 bytes.
    pub fn buffer(&mut self, ty: Ty, contents: &[u8]) -> Result<Datum, Fault> {
        let zone = if ty.bits() < self.image.pointer.bits() { Zone::Near } else { Zone::Data };
        let address = self.memory.allocate(zone, contents.len() as u64, 16)?;
        self.memory.store_bytes(address, contents)?;
        Ok(Datum::from_bits(ty, address.into()))
    }

    /// The bytes that a pointer points at.
    pub fn read(&mut self, pointer: &Datum, size: usize) -> Result<Vec<u8>, Fault> {
        Ok(self.memory.load_bytes(pointer.bits() as u64, size as u64)?.iter().map(|byte| byte.bits as u8).collect())
    }

    /// Calls a function and gives its results.
    pub fn call(&mut self, function: Symbol, arguments: &[Datum]) -> Result<Vec<Datum>, Fault> {
        let name = self.image.name(function);
        let code = self.program.functions.get(&function);
        let code = code.ok_or_else(|| Fault::unsupported(format!("the function `{name}` is not defined")))?;
        let params = &self.image.signature(&code.function).params;
        if !params.iter().map(|param| param.ty).eq(arguments.iter().map(Datum::ty)) {
            let types: Vec<_> = params.iter().map(|param| param.ty.to_string()).collect();
            return Err(Fault::unsupported(format!("`{name}` takes ({})", types.join(", "))));
        }
        let mark = self.memory.locals_mark();
        let results = self.run_from_outside(code, arguments).map_err(|fault| self.locate(fault));
        self.frames.clear();
        self.memory.release_locals(mark);
        let mut results = results?;
        if !self.is_strict {
            let words = results.iter_mut().flat_map(|result| &mut result.words);
            words.for_each(|word| *word = Word::new(word.bits, word.width));
        }
        Ok(results)
    }

    fn run(&mut self) -> Run {
        while let Some(frame) = self.frames.last_mut() {
            let code = frame.code.clone();
            let function = &code.function;
            let Some(inst) = frame.next else {
                let next = function.next_block(frame.block).filter(|_| code.phase == Phase::Final);
                self.enter_block(&code, next.ok_or_else(|| Fault::undefined("control runs off the end of a block"))?)?;
                continue;
            };
            (frame.inst, frame.next) = (Some(inst), function.next(inst));
            let opcode = function.opcode(inst);
            self.instructions +=
                u64::from(!code.is_adapter && !matches!(opcode, op::G_IMPLICIT_DEF | op::G_ARBITRARY | op::G_PARAMS));
            self.spend(1)?;
            if !self.run_builtin(&code, inst)? {
                self.run_meaning(&code, inst)?;
            }
        }
        Ok(())
    }

    #[inline]
    pub(crate) fn spend(&mut self, steps: u64) -> Run {
        self.steps = self.steps.saturating_add(steps);
        if self.steps > self.step_limit {
            return Err(Fault::new(
                FaultKind::Limit,
                format!("the program is still running after {} steps", self.step_limit),
            ));
        }
        Ok(())
    }

    #[inline]
    fn frame(&mut self) -> &mut Frame {
        self.frames.last_mut().expect("a function is running")
    }

    /// Goes to a block and runs its phis, all at once.
    fn enter_block(&mut self, code: &Code, block: Block) -> Run {
        let (function, frame) = (&code.function, self.frame());
        let mut taken = SmallVec::<[_; 4]>::new();
        for phi in function.phis(block) {
            let input = function.phi_inputs(phi).find(|input| input.1 == frame.block);
            let (value, _) = input.ok_or_else(|| Fault::undefined("a phi has no value for the block before"))?;
            taken.push((phi, frame.values[value.index()].clone()));
        }
        (frame.block, frame.next) = (block, function.first_inst(block));
        for (phi, words) in taken {
            frame.values[function.result(phi).index()] = words;
            frame.next = function.next(phi);
        }
        Ok(())
    }

    /// Adds the instruction that was being run, and the calls that led there.
    fn locate(&self, mut fault: Fault) -> Fault {
        let printer = Printer::new(self.image.module, self.rules).with_rule_names(true);
        let is_shown =
            |&(depth, frame): &(usize, &Frame)| !frame.code.is_adapter || depth == 0 && frame.serving.is_none();
        for (depth, frame) in self.frames.iter().rev().enumerate().filter(is_shown).take(TRACE_DEPTH) {
            let (function, Some(inst)) = (&frame.code.function, frame.inst) else { continue };
            let (printer, name) = (printer.of(function), self.image.name(function.symbol));
            let note = match depth {
                _ if frame.code.is_adapter => format!("in the simulator's call of `{name}`: {}", printer.inst(inst)),
                0 => format!("in `{name}`, {}: {}", printer.block(frame.block), printer.inst(inst)),
                _ => format!("called from `{name}`, {}", printer.block(frame.block)),
            };
            fault = fault.note(function[inst].origin, note);
        }
        fault
    }
}
