//! What the inliner knows of a module's functions.

use std::sync::Arc;

use tinsel_ir::Context;
use tinsel_ir::insts::{input_values, table};
use tinsel_ir::mir::{EntityVec, Function, Linkage, Module, Operand, Slot, SlotKind, Symbol, Value};
use tinsel_ir::op::{self, view};

use super::landings::Escape;
use super::references::References;
use super::size::inst_size;

/// What knowing the outcome of a test is taken to save, with the code that it skips.
const DECIDED_TEST: u32 = 6;

/// A function that has been through the middle end.
pub struct Callee {
    /// Its code.
    pub body: Arc<Function>,
    pub(super) size: u32,
    /// The bytes of its stack objects.
    pub(super) frame: u64,
    /// Why it can never be inlined.
    pub(super) obstacle: Option<&'static str>,
    pub(super) defines_labels: bool,
    pub(super) escape: Escape,
    /// If any of its code needs one.
    pub(super) personality: Option<Symbol>,
    /// For each parameter, how much smaller a constant or a known object would make it.
    pub(super) savings: Vec<u32>,
    /// The stack objects that have no markers of their lifetimes.
    pub(super) unmarked_slots: Vec<Slot>,
}

/// The functions that are ready to be inlined, and how often each function is called.
pub struct Callees {
    ready: EntityVec<Symbol, Option<Callee>>,
    calls: EntityVec<Symbol, u32>,
    /// Something other than a call needs the symbol.
    is_pinned: EntityVec<Symbol, bool>,
}

impl Callees {
    /// None is ready yet.
    pub fn new(module: &Module, references: &References) -> Callees {
        let mut ready = EntityVec::with_capacity(module.symbols().len());
        module.symbols().for_each(|_| _ = ready.push(None));
        let (calls, is_pinned) = references.count_calls(module);
        Callees { ready, calls, is_pinned }
    }

    /// Lets later callers inline a function.
    pub fn add(&mut self, callee: Callee) {
        let symbol = callee.body.symbol;
        self.ready[symbol] = Some(callee);
    }

    pub(super) fn get(&self, symbol: Symbol) -> Option<&Callee> {
        self.ready[symbol].as_ref()
    }

    pub(super) fn calls_of(&self, symbol: Symbol) -> u32 {
        self.calls[symbol]
    }

    /// Another copy of a weak function may have kept a call that this one has lost.
    pub(super) fn never_throws(&self, symbol: Symbol, module: &Module) -> bool {
        module[symbol].linkage != Linkage::Weak
            && self.get(symbol).is_some_and(|callee| callee.escape == Escape::Never && callee.obstacle.is_none())
    }

    /// Whether inlining one call leaves a function unused.
    pub(super) fn is_called_once(&self, symbol: Symbol) -> bool {
        self.calls[symbol] == 1 && !self.is_pinned[symbol]
    }
}

impl Callee {
    /// Sums up a function.
    pub fn new(body: Arc<Function>, context: &Context) -> Callee {
        let function = &*body;
        let (mut size, mut obstacle) = (0u32, obstacle_in_heading(function, context.module));
        let (mut escape, mut personality) = (Escape::Never, None);
        let mut savings = vec![0; function.signature.params.len()];
        let mut is_marked: EntityVec<Slot, bool> = table(function.slots.len(), false);
        // The parameter that a value is, or is computed from with constants alone.
        let mut sources: EntityVec<Value, Option<usize>> = table(function.value_count(), None);
        for inst in function.blocks().flat_map(|block| function.insts(block)) {
            let (opcode, own_size) = (function.opcode(inst), inst_size(function, inst, context));
            (size, escape) = (size.saturating_add(own_size), escape.max(Escape::at(function, inst)));
            let mut unknown = input_values(function, inst).filter(|&input| function.constant(input).is_none());
            let source = unknown.next().filter(|_| unknown.next().is_none()).and_then(|input| sources[input]);
            match opcode {
                op::G_PARAMS => {
                    (0..savings.len()).for_each(|index| sources[function.received(inst, index)] = Some(index))
                }
                op::G_LIFETIME_START => is_marked[function.view(inst, view::G_LIFETIME_START).slot] = true,
                op::G_DYN_STACKALLOC | op::G_STACKSAVE | op::G_STACKRESTORE => {
                    obstacle = Some("it moves the stack pointer")
                }
                op::G_FRAME_ADDRESS | op::G_RETURN_ADDRESS => {
                    obstacle = Some("it asks for its frame or its return address")
                }
                op::G_BRCOND | op::G_SWITCH => {
                    source.into_iter().for_each(|it| savings[it] += DECIDED_TEST.max(own_size))
                }
                op::G_BR_UNWIND | op::G_EXCEPTION | op::G_TYPE_ID | op::G_RESUME => {
                    personality = function.attributes.personality
                }
                op::G_CALL | op::G_PHI => {}
                _ if function.operands(inst).iter().any(|operand| matches!(operand, Operand::Reg(_))) => {
                    obstacle = Some("it names machine registers")
                }
                _ if let Some(source) = source => {
                    savings[source] += own_size;
                    if function.mems(inst).is_empty() && function.result_count(inst) == 1 {
                        sources[function.result(inst)] = Some(source);
                    }
                }
                _ => {}
            }
        }
        let frame = function.slots.values().iter().map(|slot| u64::from(slot.size)).sum();
        let defines_labels = function.asms.values().iter().any(|asm| asm.template.replace("${:", "").contains(':'));
        let unmarked_slots = function.slots.keys().filter(|&slot| !is_marked[slot]).collect();
        Callee { body, size, frame, obstacle, defines_labels, escape, personality, savings, unmarked_slots }
    }
}

fn obstacle_in_heading(function: &Function, module: &Module) -> Option<&'static str> {
    let attributes = &function.attributes;
    let has_labels =
        (0..function.block_count()).any(|block| function.label(tinsel_ir::mir::Entity::new(block)).is_some());
    let has_own_frame = attributes.naked
        || attributes.interrupt.is_some()
        || attributes.stack_align.is_some()
        || attributes.dynamic_stack
        || function.signature.nonsecure
        || function.slots.values().iter().any(|slot| !matches!(slot.kind, SlotKind::Local | SlotKind::Array));
    let obstacles = [
        (module[function.symbol].is_interposable(&module.target), "another definition may take its place"),
        (attributes.no_optimize, "it is `optnone`"),
        (function.signature.variadic.is_some(), "it is variadic"),
        (attributes.calls_returns_twice, "it calls something that returns twice"),
        (!attributes.caught_types.is_empty(), "its selectors are fixed"),
        (attributes.changes_float_mode, "it changes how floats are rounded"),
        (has_own_frame, "it needs a frame of its own"),
        (has_labels, "the address of one of its blocks is taken"),
        (function.call_sites.values().iter().any(|call| call.must_tail_call), "it has a call that must become a jump"),
        (module.objections.contains_key(&function.symbol), "its calls are to be reported"),
    ];
    obstacles.iter().find(|obstacle| obstacle.0).map(|obstacle| obstacle.1)
}
