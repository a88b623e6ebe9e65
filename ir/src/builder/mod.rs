//! Builds functions for frontends. Every step is checked, so misuse gives an error and never bad code.
//!
//! ```
//! use tinsel_ir::mir::{Module, Signature, Ty};
//! use tinsel_ir::op;
//!
//! let mut module = Module::default();
//! let twice = module.define_function("twice", Signature::new([Ty::S32], [Ty::S32]))?.build(|builder| {
//!     let x = builder.param(0)?;
//!     let sum = builder.binary(op::G_ADD, x, x)?;
//!     builder.ret(&[sum])
//! })?;
//! # Ok::<(), tinsel_ir::Error>(())
//! ```

mod control;
mod debug;
mod exceptions;
mod memory;
mod module;
mod values;
mod variables;

use smallvec::SmallVec;
use tinsel_tables::{Props, RuleSet};

pub use control::Callee;
pub use memory::Memory;
pub use variables::Variable;

use self::variables::Variables;
use crate::mir::{
    Attributes, Block, Entity, Function, Inst, MemOperand, Opcode, Operand, Origin, Position, Symbol, Ty, Value,
};
use crate::verify::{Structure, check_types};
use crate::{Error, GENERIC, Result, op};

/// The most results of one instruction, and so the most parameters of a function.
const MAX_RESULTS: usize = u16::MAX as usize;

/// A builder's working storage. Keep one for each thread, so that it is reused.
#[derive(Default)]
pub struct BuilderScratch {
    structure: Structure,
    variables: Variables,
    operands: Vec<Operand>,
    pads: exceptions::Pads,
    has_unwinds: bool,
}

/// Adds blocks and generic instructions to a function. A call that fails adds nothing that matters.
pub struct FunctionBuilder<'a> {
    function: &'a mut Function,
    scratch: &'a mut BuilderScratch,
    rules: &'static RuleSet,
    params: Inst,
    /// `None` from the end of one block to the start of the next.
    position: Option<Position>,
    origin: Origin,
}

impl<'a> FunctionBuilder<'a> {
    /// Starts the entry block of a function that is new or [reset](Function::reset).
    pub fn new(function: &'a mut Function, scratch: &'a mut BuilderScratch) -> Result<FunctionBuilder<'a>> {
        let origin = function.origin;
        if function.block_count() != 0 {
            return Err(Error::new("the function already has a body").note("reset it first").at(origin));
        }
        if function.signature.params.len() > MAX_RESULTS {
            return Err(Error::new(format!("a function can have at most {MAX_RESULTS} parameters")).at(origin));
        }
        scratch.variables.clear();
        scratch.operands.clear();
        scratch.pads.clear();
        scratch.has_unwinds = false;
        for index in 0..function.signature.params.len() {
            scratch.operands.push(function.new_value(function.signature.params[index].ty).into());
        }
        let entry = function.new_block();
        function.append_block(entry);
        let at = Position::End(entry);
        let params = function.insert(at, op::G_PARAMS, scratch.operands.len(), &scratch.operands, origin);
        check_types(function, params, &GENERIC)?;
        Ok(FunctionBuilder { function, scratch, rules: &GENERIC, params, position: Some(at), origin })
    }

    /// Also allows the `op`s that a target's rules declare.
    #[must_use]
    pub fn with_rules(self, rules: &'static RuleSet) -> FunctionBuilder<'a> {
        FunctionBuilder { rules, ..self }
    }

    /// The function so far.
    #[inline]
    pub fn function(&self) -> &Function {
        self.function
    }

    /// How the function is to be compiled.
    pub fn attributes(&mut self) -> &mut Attributes {
        &mut self.function.attributes
    }

    /// Says which place in the source the next instructions, and errors about them, come from.
    #[inline]
    pub fn set_origin(&mut self, origin: Origin) {
        self.origin = origin.with_point(self.origin.point());
    }

    /// The parameter with this index.
    pub fn param(&self, index: usize) -> Result<Value> {
        let param = self.function.results(self.params).get(index).and_then(|param| param.value());
        param.ok_or_else(|| self.error(format_args!("the function has no parameter {index}")))
    }

    /// A value's type.
    #[inline]
    pub fn ty(&self, value: Value) -> Result<Ty> {
        if value.index() >= self.function.value_count() {
            return Err(self.error(format_args!("the value is of another function")));
        }
        Ok(self.function.ty(value))
    }

    /// A block to jump to. It takes its place in the function when [`start_block`](Self::start_block) is called.
    #[inline]
    pub fn new_block(&mut self) -> Block {
        self.function.new_block()
    }

    /// The block that instructions go to, or `None` if the last one ended it.
    #[inline]
    pub fn current_block(&self) -> Option<Block> {
        match self.position? {
            Position::End(block) => Some(block),
            Position::Before(inst) => self.function.block_of(inst),
        }
    }

    /// Sends the next instructions to the end of a block that has not ended.
    #[inline]
    pub fn start_block(&mut self, block: Block) -> Result<()> {
        self.check_block(block)?;
        if !self.function.is_placed(block) {
            self.function.append_block(block);
        } else if self.function.terminators(block, self.rules).next().is_some() {
            return Err(self.error(format_args!("the block has already ended")));
        }
        self.position = Some(Position::End(block));
        self.renew_point();
        Ok(())
    }

    /// Sends the next instructions to just before the jump that ends a block, which is where a phi's inputs belong.
    pub fn reopen_block(&mut self, block: Block) -> Result<()> {
        self.check_block(block)?;
        let first = self.function.terminators(block, self.rules).last();
        let first = first.ok_or_else(|| self.error(format_args!("the block has not ended")))?;
        (self.position, self.origin) = (Some(Position::Before(first)), self.origin.with_point(None));
        Ok(())
    }

    /// Makes `label`, a symbol of kind [`Label`](crate::mir::SymbolKind::Label), the address of a block.
    pub fn set_label(&mut self, block: Block, label: Symbol) -> Result<()> {
        self.check_block(block)?;
        if self.function.label(block).is_some_and(|old| old != label) {
            return Err(self.error(format_args!("the block already has a label")));
        }
        self.function.set_label(block, label);
        Ok(())
    }

    /// Any generic instruction, with new results of the given types.
    pub fn instruction(
        &mut self,
        opcode: Opcode,
        results: &[Ty],
        inputs: &[Operand],
        mems: &[MemOperand],
    ) -> Result<SmallVec<[Value; 2]>> {
        if results.len() > MAX_RESULTS || mems.len() > u8::MAX.into() {
            return Err(self.error(format_args!("the instruction has too many results or memory operands")));
        }
        if inputs.iter().any(|input| matches!(input, Operand::Reg(_) | Operand::Reads(_) | Operand::Writes(_))) {
            return Err(self.error(format_args!("a frontend cannot name machine registers")));
        }
        let values: SmallVec<[Value; 2]> = results.iter().map(|&ty| self.function.new_value(ty)).collect();
        let operands = values.iter().map(|&value| value.into()).chain(inputs.iter().copied());
        self.add_list(opcode, results.len(), operands, mems)?;
        Ok(values)
    }

    /// Turns variables into SSA values, checks the control flow and drops the blocks that nothing reaches.
    pub fn finish(self) -> Result<()> {
        let FunctionBuilder { function, scratch, rules, .. } = self;
        scratch.variables.resolve(function, rules);
        function.settle_replacements();
        if scratch.has_unwinds {
            exceptions::add_clauses(function, &scratch.pads)?;
        }
        scratch.structure.check(function, rules)?;
        let cfg = scratch.structure.cfg();
        debug::finish(function, cfg);
        function.remove_unreachable_blocks(cfg);
        // A phi may also list a block that was never started.
        if function.blocks().count() != function.block_count() {
            for &block in cfg.order() {
                function.edit_phis(block, |inputs| inputs.retain(|input| cfg.position(input.1).is_some()));
            }
        }
        Ok(())
    }

    #[cold]
    #[inline(never)]
    pub(crate) fn error(&self, message: std::fmt::Arguments) -> Error {
        self.at_origin(Error::new(message.to_string()))
    }

    pub(crate) fn at_origin(&self, error: Error) -> Error {
        error.at(self.origin)
    }

    #[inline]
    fn check_block(&self, block: Block) -> Result<()> {
        if block.index() >= self.function.block_count() {
            return Err(self.error(format_args!("the block is of another function")));
        }
        Ok(())
    }

    /// A reopened block takes no second terminator.
    #[inline]
    fn check_open(&self) -> Result<()> {
        match self.position {
            Some(Position::Before(_)) => Err(self.error(format_args!("the block has already ended"))),
            _ => Ok(()),
        }
    }

    #[inline]
    fn position(&self) -> Result<Position> {
        self.position.ok_or_else(|| self.error(format_args!("the block has ended: start another before going on")))
    }

    /// Adds an instruction that the caller has checked. The commonest ones have so little to check that it pays.
    #[inline(always)]
    fn add_checked(&mut self, opcode: Opcode, results: usize, operands: &[Operand]) -> Result<Inst> {
        Ok(self.function.insert_inline(self.position()?, opcode, results, operands, self.origin))
    }

    /// Adds an instruction if it agrees with its opcode's declaration.
    fn add(&mut self, opcode: Opcode, results: usize, operands: &[Operand], mems: &[MemOperand]) -> Result<Inst> {
        let at = self.position()?;
        let props = self.rules.insts.get(usize::from(opcode.0)).map_or(Props::NONE, |info| info.props);
        if !props.contains(Props::GENERIC) {
            return Err(self.error(format_args!("the opcode is not a generic one of the builder's rule set")));
        }
        if props.contains(Props::TERMINATOR) {
            self.check_open()?;
        }
        for value in operands.iter().filter_map(|operand| operand.value()) {
            self.ty(value)?;
        }
        let inst = self.function.insert(at, opcode, results, operands, self.origin);
        if !mems.is_empty() {
            self.function.set_mems(inst, mems);
        }
        check_types(self.function, inst, self.rules).inspect_err(|_| self.function.remove(inst))?;
        if props.contains(Props::TERMINATOR | Props::NO_FALLTHROUGH) {
            self.position = None;
        }
        Ok(inst)
    }

    fn add_list(
        &mut self,
        opcode: Opcode,
        results: usize,
        operands: impl Iterator<Item = Operand>,
        mems: &[MemOperand],
    ) -> Result<Inst> {
        let mut list = std::mem::take(&mut self.scratch.operands);
        list.clear();
        operands.for_each(|operand| list.push(operand));
        let inst = self.add(opcode, results, &list, mems);
        self.scratch.operands = list;
        inst
    }
}
