//! The functions of a module at one point of the pipeline.

use std::rc::Rc;

use rustc_hash::FxHashMap;
use tinsel_ir::mir::{Function, Inst, Symbol};
use tinsel_ir::verify::Phase;

/// A function that is ready to run.
pub(crate) struct Code {
    pub function: Function,
    pub phase: Phase,
    /// Its stack objects have no place in a frame yet, so the simulator gives them one.
    pub names_slots: bool,
    /// It is the simulator's own, so its instructions are not counted.
    pub is_adapter: bool,
}

impl Code {
    pub fn new(function: Function, phase: Phase, is_adapter: bool) -> Rc<Code> {
        let names_slots = phase < Phase::Framed && !function.slots.is_empty();
        Rc::new(Code { function, phase, names_slots, is_adapter })
    }
}

pub(crate) fn insts(function: &Function) -> impl Iterator<Item = Inst> {
    function.blocks().flat_map(|block| function.insts(block))
}

/// The functions of a module at one point of the pipeline. Clones share them.
#[derive(Clone, Default)]
pub struct Program {
    pub(crate) functions: FxHashMap<Symbol, Rc<Code>>,
}

impl Program {
    /// Functions that have come as far as `phase`, and pass the verifier.
    pub fn new(functions: impl IntoIterator<Item = Function>, phase: Phase) -> Program {
        let mut program = Program::default();
        functions.into_iter().for_each(|function| program.insert(function, phase));
        program
    }

    /// Adds a function, or replaces the one with its symbol. Lowered and generic functions cannot call each other.
    pub fn insert(&mut self, function: Function, phase: Phase) {
        self.functions.insert(function.symbol, Code::new(function, phase, false));
    }

    /// The function with a symbol.
    pub fn function(&self, symbol: Symbol) -> Option<&Function> {
        self.functions.get(&symbol).map(|code| &code.function)
    }
}
