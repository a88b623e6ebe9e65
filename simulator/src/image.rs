//! A module laid out in memory.

use std::cell::RefCell;
use std::collections::hash_map::Entry;
use std::rc::Rc;

use fastrand::Rng;
use rustc_hash::FxHashMap;
use tinsel_ir::mir::{
    Attributes, Definition, EntityVec, Function, Linkage, Module, Operand, Piece, Signature, Symbol, SymbolKind, Ty,
};
use tinsel_ir::tables::{self, Effect, Expr, ExprId, PhysReg, RegisterRole, RuleSet};
use tinsel_ir::verify::Phase;
use tinsel_ir::{Level, Machine};
use tinsel_mc::Output;
use tinsel_pipeline::{Options, Target, Workspace};

use crate::adapter::{AdapterKey, Mailbox};
use crate::fault::Run;
use crate::memory::{Memory, Zone};
use crate::program::{Code, insts};
use crate::registers::Registers;
use crate::word::Word;
use crate::{Fault, Program};

/// Undefined variables lie this far apart in seeded memory, from `EXTERNAL_DATA` up.
const EXTERNAL_SPACING: u64 = 0x1_0000;
const EXTERNAL_DATA: u64 = 0x5012_8000;
/// What `G_THREAD_POINTER` gives, and the register named `tp` holds.
pub(crate) const THREAD_POINTER: u64 = EXTERNAL_DATA - EXTERNAL_SPACING;
/// The size given to an undefined variable that a narrow pointer must reach.
const NEAR_EXTERNAL_SIZE: u64 = 256;
/// Code addresses leave low bits free for marks such as an instruction set's.
pub(crate) const CODE_ALIGN: u32 = 4;

/// A module laid out in memory, for any number of runs of its functions at any point of the pipeline.
pub struct Image<'a> {
    pub(crate) module: &'a Module,
    pub(crate) machine: Machine,
    pub(crate) target: Option<&'a dyn Target>,
    pub(crate) stack_pointer: Option<PhysReg>,
    pub(crate) return_address: Option<PhysReg>,
    pub(crate) lane_switch: Option<PhysReg>,
    pub(crate) runtime_helpers: Vec<&'static str>,
    pub(crate) pointer: Ty,
    pub(crate) memory: Memory,
    pub(crate) registers: Registers,
    pub(crate) addresses: EntityVec<Symbol, u64>,
    /// The function or label at each code address.
    pub(crate) code: FxHashMap<u64, Symbol>,
    pub(crate) mailbox: Mailbox,
    /// How the input calls each undefined function; unnamed arguments are listed as far as all its calls agree.
    pub(crate) externals: FxHashMap<Symbol, Signature>,
    /// By opcode: whether its meaning does float arithmetic, so that a NaN it gives may be any.
    pub(crate) makes_floats: Vec<bool>,
    signatures: FxHashMap<Symbol, Signature>,
    adapters: RefCell<FxHashMap<AdapterKey, Rc<Code>>>,
}

impl<'a> Image<'a> {
    /// Lays out a module. `functions` are its bodies as they were read, which show how all functions are called.
    pub fn new(module: &'a Module, functions: &[Function], machine: Machine) -> Result<Image<'a>, Fault> {
        let rules = machine.rules;
        let pointer = Ty::pointer(0, tinsel_ir::text::pointer_bits(rules));
        let mut memory = Memory::new(pointer.bits());
        let mailbox_size = if pointer.bits() == 16 { 1 << 10 } else { 1 << 20 };
        let mailbox = Mailbox { address: memory.allocate(Zone::Heap, mailbox_size, 16)?, pointer };
        let mut image = Image {
            module,
            machine,
            target: None,
            stack_pointer: None,
            return_address: None,
            lane_switch: rules.register_named("lanes_on"),
            runtime_helpers: runtime_helpers(rules.rules.iter().filter_map(|rule| rule.action)),
            pointer,
            memory,
            registers: Registers::new(rules, &mut Rng::with_seed(0)),
            addresses: EntityVec::default(),
            code: FxHashMap::default(),
            mailbox,
            externals: FxHashMap::default(),
            makes_floats: rules.insts.iter().map(|info| effects_use_floats(rules, info.does)).collect(),
            signatures: functions.iter().map(|function| (function.symbol, function.signature.clone())).collect(),
            adapters: RefCell::default(),
        };
        if let Some(reg) = rules.register_named("tp") {
            image.registers.write(reg, Word::new(THREAD_POINTER.into(), image.registers.width(reg)));
        }
        if let Some(switch) = image.lane_switch {
            image.registers.write(switch, Word::new(u128::MAX, image.registers.width(switch)));
        }
        functions.iter().for_each(|function| image.learn_calls(function));
        for symbol in module.symbols() {
            let address = image.place(symbol)?;
            image.addresses.push(address);
        }
        module.symbols().for_each(|symbol| image.addresses[symbol] = image.resolve_alias(symbol));
        module.symbols().for_each(|symbol| image.initialize(symbol));
        Ok(image)
    }

    /// Makes it possible to run code whose calls are lowered.
    #[must_use]
    pub fn with_target(self, target: &'a dyn Target) -> Self {
        Image {
            target: Some(target),
            stack_pointer: self.machine.register(RegisterRole::StackPointer),
            return_address: self.machine.register(RegisterRole::ReturnAddress),
            ..self
        }
    }

    pub(crate) fn name(&self, symbol: Symbol) -> std::borrow::Cow<'a, str> {
        String::from_utf8_lossy(self.module.name(symbol))
    }

    fn learn_calls(&mut self, function: &Function) {
        for call in insts(function).filter_map(|inst| function.call(inst)) {
            let Operand::Symbol(callee, _) = call.callee else { continue };
            let signature = &function.call_sites[call.site].signature;
            match self.externals.entry(callee) {
                Entry::Vacant(entry) => drop(entry.insert(signature.clone())),
                Entry::Occupied(entry) => {
                    let known = entry.into_mut();
                    let shared = known.params.iter().zip(&signature.params).take_while(|(a, b)| a.ty == b.ty).count();
                    known.params.truncate(shared);
                    known.variadic = known.variadic.map(|named| named.min(shared as u32));
                }
            }
        }
    }

    fn place(&mut self, symbol: Symbol) -> Run<u64> {
        let data = &self.module[symbol];
        let zone = if data.space == 0 { Zone::Data } else { Zone::Near };
        match &data.definition {
            Definition::Alias(..) => Ok(0),
            Definition::Undefined if data.linkage == Linkage::Weak => Ok(0),
            Definition::Data(contents) => self.memory.allocate(zone, contents.size(), data.align.bytes()),
            _ if data.kind != SymbolKind::Data || self.externals.contains_key(&symbol) => {
                let address = self.memory.reserve(Zone::Data, 0, data.align.bytes().max(CODE_ALIGN))?;
                self.code.insert(address, symbol);
                Ok(address)
            }
            _ if zone == Zone::Near || self.pointer.bits() == 16 => self.memory.allocate(zone, NEAR_EXTERNAL_SIZE, 16),
            _ => Ok(EXTERNAL_DATA + self.addresses.len() as u64 * EXTERNAL_SPACING),
        }
    }

    fn resolve_alias(&self, mut symbol: Symbol) -> u64 {
        let mut offset = 0i64;
        for _ in self.module.symbols() {
            let Definition::Alias(target, added) = self.module[symbol].definition else { break };
            (symbol, offset) = (target, offset.wrapping_add(added));
        }
        self.addresses[symbol].wrapping_add_signed(offset)
    }

    fn initialize(&mut self, symbol: Symbol) {
        let Definition::Data(contents) = &self.module[symbol].definition else { return };
        let mut at = self.addresses[symbol];
        for piece in &contents.pieces {
            match *piece {
                Piece::Bytes(ref bytes) => {
                    (at..).zip(bytes).for_each(|(at, &byte)| self.memory.poke(at, Word::new(byte.into(), 8)));
                }
                Piece::Address { symbol, offset, relative_to, bytes } => {
                    let base = relative_to.map_or(0, |base| self.addresses[base]);
                    let value = self.addresses[symbol].wrapping_add_signed(offset).wrapping_sub(base);
                    self.memory.poke(at, Word::new(value.into(), 8 * u32::from(bytes)));
                }
                _ => {}
            }
            at += piece.size();
        }
        if self.module[symbol].constant {
            self.memory.make_constant(self.addresses[symbol]);
        }
    }

    /// The signature that a function had in the input. A target may change it, as for results that go through memory.
    pub(crate) fn signature<'s>(&'s self, function: &'s Function) -> &'s Signature {
        self.signatures.get(&function.symbol).unwrap_or(&function.signature)
    }

    /// Whether all of a program can run. It cannot between a target's changing a generic function's signature and its
    /// lowering the calls.
    pub fn can_run(&self, program: &Program) -> bool {
        program.functions.values().all(|code| !self.is_half_lowered(code))
    }

    pub(crate) fn is_half_lowered(&self, code: &Code) -> bool {
        code.phase == Phase::Generic
            && self.signature(&code.function).params.len() != code.function.signature.params.len()
    }

    pub(crate) fn driver(&self, callee: &Code) -> Run<Rc<Code>> {
        let (function, signature) = (&callee.function, self.signature(&callee.function));
        self.adapter(AdapterKey::Driver(function.symbol), || self.mailbox.driver(function, signature))
    }

    pub(crate) fn stub(&self, caller: &Code, signature: &Signature) -> Run<Rc<Code>> {
        let Attributes { cpu, features, .. } = &caller.function.attributes;
        let key = AdapterKey::Stub(cpu.clone(), features.clone(), signature.clone().into());
        self.adapter(key, || self.mailbox.stub(&caller.function, signature))
    }

    fn adapter(&self, key: AdapterKey, build: impl FnOnce() -> Function) -> Run<Rc<Code>> {
        let target = self.target.ok_or_else(|| Fault::unsupported("lowered code needs its target to run"))?;
        let mut adapters = self.adapters.borrow_mut();
        let entry = match adapters.entry(key) {
            Entry::Occupied(entry) => return Ok(entry.get().clone()),
            Entry::Vacant(entry) => entry,
        };
        let (mut function, mut options) = (build(), Options::default());
        (options.level, options.rules) = (Level::None, Some(self.machine.rules));
        options.stop_after = Some("legalize".into());
        Workspace::default()
            .compile(&mut function, Phase::Generic, self.module, target, &options, Output::Object)
            .map_err(|error| {
                Fault::unsupported(format!("the target cannot lower a call to or from the simulator: {error}"))
            })?;
        Ok(entry.insert(Code::new(function, Phase::Legal, true)).clone())
    }
}

fn effects_use_floats(rules: &RuleSet, effects: &[Effect]) -> bool {
    effects.iter().any(|effect| match *effect {
        Effect::Let(_, value) | Effect::Set(_, value) | Effect::Store { value, .. } => uses_floats(rules, value),
        Effect::If(_, then) => effects_use_floats(rules, then),
        _ => false,
    })
}

fn uses_floats(rules: &RuleSet, id: ExprId) -> bool {
    use tables::Function::{FAdd, FConvert, FDiv, FLt, FMul, FRem, FRound, FSqrt, FSub, Fma};
    let expr = rules.expr(id);
    matches!(expr, Expr::Apply(FAdd | FSub | FMul | FDiv | FRem | Fma | FSqrt | FRound | FLt | FConvert, _))
        || expr.children().any(|child| uses_floats(rules, child))
}

/// The functions that `legalize` clauses call with the convention of run-time helpers.
fn runtime_helpers(actions: impl Iterator<Item = tables::Action>) -> Vec<&'static str> {
    let name = |action| match action {
        tables::Action::Libcall { name, runtime: true } => Some(name),
        _ => None,
    };
    actions.filter_map(name).collect()
}
