//! A function's body: its storage, and the ways to read it.

mod blocks;
mod compact;
mod edit;
mod parts;
mod position;
mod values;
mod views;

use tinsel_tables::{ClassId, Props, RuleId, RuleSet};

pub use compact::Compactor;
pub use parts::{Attributes, HelperSymbol, PROBE_STEP, SlotData, SlotKind, StackProtector};
pub use position::Position;
pub use views::{Binary, Call, Fills, LoadOrStore, Mir, Unary};

use super::entity::Mention;
use super::{
    Asm, Block, CallData, CallSite, Entity, EntityVec, Flags, Helper, InlineAsm, Inst, JumpTable, MemOperand, Opcode,
    Operand, Origin, Signature, Slot, Symbol, Ty, Value,
};
use crate::debug::FunctionDebug;
use crate::op::{self, view};

/// The fixed-size part of an instruction.
#[derive(Clone, Copy, Debug)]
pub struct InstData {
    /// What it does.
    pub opcode: Opcode,
    /// What it promises.
    pub flags: Flags,
    /// The source that it came from.
    pub origin: Origin,
    /// The rule that selected it.
    pub rule: Option<RuleId>,
    results: u16,
    mem_count: u8,
    /// How many more operands fit where its own are.
    spare_operands: u8,
    first_operand: u32,
    inputs: u32,
    first_mem: u32,
    /// `None` once removed.
    block: Option<Block>,
    prev: Option<Inst>,
    next: Option<Inst>,
}

impl InstData {
    #[inline]
    fn first_input(&self) -> usize {
        self.first_operand as usize + usize::from(self.results)
    }

    #[inline]
    fn operand_range(&self) -> std::ops::Range<usize> {
        self.first_operand as usize..self.first_input() + self.inputs as usize
    }
}

/// The start of an instruction's operands in its function's storage.
#[derive(Clone, Copy, Default)]
#[doc(hidden)]
pub struct OperandsPlace(u32);

#[inline]
fn resolve(values: &EntityVec<Value, ValueData>, mut value: Value) -> Value {
    while let Some(next) = values[value].replaced_by {
        std::hint::cold_path();
        value = next;
    }
    value
}

#[derive(Clone, Copy, Debug)]
struct ValueData {
    ty: Ty,
    def: Option<Inst>,
    uses: u32,
    /// Operands that still name this value mean that one.
    replaced_by: Option<Value>,
    latest_mention: Option<Mention>,
    class: Option<ClassId>,
}

/// An operand that was made to read a value. It may have been changed since: these lists only ever grow, which makes
/// them much cheaper than true lists of uses.
#[derive(Clone, Copy, Debug)]
struct MentionData {
    operand: u32,
    earlier: Option<Mention>,
}

#[derive(Clone, Copy, Debug, Default)]
struct BlockData {
    first: Option<Inst>,
    last: Option<Inst>,
    prev: Option<Block>,
    next: Option<Block>,
    label: Option<Symbol>,
    in_layout: bool,
}

/// A function in machine IR, from generic opcodes to allocated registers.
///
/// Every block ends in terminators that name all its successors, until layout drops jumps to the next block.
#[derive(Debug)]
pub struct Function {
    /// Its name.
    pub symbol: Symbol,
    /// Its parameters and results.
    pub signature: Signature,
    /// How to compile it.
    pub attributes: Attributes,
    /// Where it was defined.
    pub origin: Origin,
    /// Its stack objects.
    pub slots: EntityVec<Slot, SlotData>,
    /// The targets of its computed jumps.
    pub jump_tables: EntityVec<JumpTable, Vec<Block>>,
    /// The signatures of its calls.
    pub call_sites: EntityVec<CallSite, CallData>,
    /// Its inline assembly.
    pub asms: EntityVec<Asm, InlineAsm>,
    /// The symbols that compiling it brought in.
    pub helpers: EntityVec<Helper, HelperSymbol>,
    /// What a debugger is told of it.
    pub debug: Option<Box<FunctionDebug>>,
    insts: EntityVec<Inst, InstData>,
    values: EntityVec<Value, ValueData>,
    blocks: EntityVec<Block, BlockData>,
    operands: Vec<Operand>,
    mems: Vec<MemOperand>,
    first_block: Option<Block>,
    last_block: Option<Block>,
    mentions: EntityVec<Mention, MentionData>,
    /// The values that operands may still name though they are replaced.
    replaced: Vec<Value>,
}

impl Function {
    /// A function with no blocks.
    pub fn new(symbol: Symbol, signature: Signature) -> Function {
        Function {
            symbol,
            signature,
            attributes: Attributes::default(),
            origin: Origin::UNKNOWN,
            slots: EntityVec::default(),
            jump_tables: EntityVec::default(),
            call_sites: EntityVec::default(),
            asms: EntityVec::default(),
            helpers: EntityVec::default(),
            debug: None,
            insts: EntityVec::default(),
            values: EntityVec::default(),
            blocks: EntityVec::default(),
            operands: Vec::new(),
            mems: Vec::new(),
            first_block: None,
            last_block: None,
            mentions: EntityVec::default(),
            replaced: Vec::new(),
        }
    }

    /// Becomes a function with no blocks, and keeps its storage.
    pub fn reset(&mut self, symbol: Symbol, signature: Signature) {
        self.clone_from(&Function::new(symbol, Signature::default()));
        self.signature = signature;
    }

    /// One more than the largest index of a value.
    #[inline]
    pub fn value_count(&self) -> usize {
        self.values.len()
    }

    /// One more than the largest index of an instruction, removed ones included.
    #[inline]
    pub fn inst_count(&self) -> usize {
        self.insts.len()
    }

    /// One more than the largest index of a block, removed ones included.
    #[inline]
    pub fn block_count(&self) -> usize {
        self.blocks.len()
    }

    /// The first block.
    #[inline]
    pub fn entry(&self) -> Option<Block> {
        self.first_block
    }

    /// The blocks in layout order.
    pub fn blocks(&self) -> impl Iterator<Item = Block> {
        std::iter::successors(self.first_block, |&block| self.next_block(block))
    }

    /// The block after this one in layout order.
    #[inline]
    pub fn next_block(&self, block: Block) -> Option<Block> {
        self.blocks[block].next
    }

    /// Whether the block has a place in the layout.
    pub fn is_placed(&self, block: Block) -> bool {
        self.blocks[block].in_layout
    }

    /// The symbol that holds a block's address, if that is taken.
    pub fn label(&self, block: Block) -> Option<Symbol> {
        self.blocks[block].label
    }

    /// A block's instructions.
    #[inline]
    pub fn insts(&self, block: Block) -> impl Iterator<Item = Inst> {
        std::iter::successors(self.first_inst(block), |&inst| self.next(inst))
    }

    /// A block's instructions, last first.
    #[inline]
    pub fn insts_backwards(&self, block: Block) -> impl Iterator<Item = Inst> {
        std::iter::successors(self.last_inst(block), |&inst| self.prev(inst))
    }

    /// A block's phis.
    pub fn phis(&self, block: Block) -> impl Iterator<Item = Inst> {
        self.insts(block).take_while(|&inst| self.opcode(inst) == op::G_PHI)
    }

    /// The instructions that end a block, last first.
    #[inline]
    pub fn terminators(&self, block: Block, rules: &RuleSet) -> impl Iterator<Item = Inst> {
        self.insts_backwards(block).take_while(|&inst| rules.props(self.opcode(inst)).contains(Props::TERMINATOR))
    }

    /// Calls `visit` with each block that an instruction names, repeats included.
    #[inline(always)]
    pub fn for_each_target(&self, inst: Inst, mut visit: impl FnMut(Block)) {
        for operand in self.operands(inst) {
            if let Operand::Block(block) = *operand {
                visit(block);
            } else if let Operand::Table(table) = *operand {
                std::hint::cold_path();
                for &block in &self.jump_tables[table] {
                    visit(block);
                }
            }
        }
    }

    /// A block's first instruction.
    #[inline]
    pub fn first_inst(&self, block: Block) -> Option<Inst> {
        self.blocks[block].first
    }

    /// A block's last instruction.
    #[inline]
    pub fn last_inst(&self, block: Block) -> Option<Inst> {
        self.blocks[block].last
    }

    /// The next instruction of the same block.
    #[inline]
    pub fn next(&self, inst: Inst) -> Option<Inst> {
        self.insts[inst].next
    }

    /// The previous instruction of the same block.
    #[inline]
    pub fn prev(&self, inst: Inst) -> Option<Inst> {
        self.insts[inst].prev
    }

    /// An instruction's block, or `None` once it is removed.
    #[inline]
    pub fn block_of(&self, inst: Inst) -> Option<Block> {
        self.insts[inst].block
    }

    /// An instruction's opcode.
    #[inline]
    pub fn opcode(&self, inst: Inst) -> Opcode {
        self.insts[inst].opcode
    }

    /// The results and then the inputs. While a pass replaces values, these need [`Function::resolve`].
    #[inline]
    pub fn operands(&self, inst: Inst) -> &[Operand] {
        &self.operands[self.insts[inst].operand_range()]
    }

    /// The operands, followed by others that mean nothing, if there are at most `N`. A loop over them all has no
    /// branch to mispredict.
    #[doc(hidden)]
    #[inline(always)]
    pub fn padded_operands<const N: usize>(&self, inst: Inst) -> Option<(&[Operand; N], usize)> {
        let range = self.insts[inst].operand_range();
        let padded = self.operands.get(range.start..range.start + N)?.first_chunk()?;
        (range.len() <= N).then_some((padded, range.len()))
    }

    /// How many of the operands are results.
    #[inline]
    pub fn result_count(&self, inst: Inst) -> usize {
        self.insts[inst].results.into()
    }

    /// The operands that an instruction defines.
    #[inline]
    pub fn results(&self, inst: Inst) -> &[Operand] {
        let data = &self.insts[inst];
        &self.operands[data.first_operand as usize..data.first_input()]
    }

    /// The operands that an instruction does not define.
    #[inline]
    pub fn inputs(&self, inst: Inst) -> &[Operand] {
        let data = &self.insts[inst];
        &self.operands[data.first_input()..data.operand_range().end]
    }

    /// The results and then the inputs, with replaced values resolved.
    #[inline]
    pub fn resolved_operands(&self, inst: Inst) -> impl ExactSizeIterator<Item = Operand> {
        self.operands(inst).iter().map(|&operand| operand.value().map_or(operand, |value| self.resolve(value).into()))
    }

    /// One operand, with a replaced value resolved. It is for a walk over them all: [`Function::view`] names one.
    #[inline]
    pub fn operand(&self, inst: Inst, index: usize) -> Operand {
        self.operand_at(self.place_of_operands(inst), index)
    }

    /// Where an instruction's operands are, until it is rewritten. It spares looking that up for each of them.
    #[inline]
    #[doc(hidden)]
    pub fn place_of_operands(&self, inst: Inst) -> OperandsPlace {
        OperandsPlace(self.insts[inst].first_operand)
    }

    /// An operand as it is stored, which may name a replaced value.
    #[inline]
    #[doc(hidden)]
    pub fn stored_at(&self, place: OperandsPlace, index: usize) -> &Operand {
        &self.operands[place.0 as usize + index]
    }

    #[inline]
    pub(crate) fn operand_at(&self, place: OperandsPlace, index: usize) -> Operand {
        match self.stored_at(place, index) {
            &Operand::Value(value) => Operand::Value(self.resolve(value)),
            other => *other,
        }
    }

    #[inline]
    #[doc(hidden)]
    pub fn value_at(&self, place: OperandsPlace, index: usize) -> Option<Value> {
        let Operand::Value(value) = *self.stored_at(place, index) else {
            std::hint::cold_path();
            return None;
        };
        Some(self.resolve(value))
    }

    /// An operand that the opcode's declaration makes a value. Panics if it is none.
    #[inline]
    #[track_caller]
    pub fn value(&self, inst: Inst, index: usize) -> Value {
        self.value_at(self.place_of_operands(inst), index).expect("the operand is declared as a value")
    }

    /// An operand that the opcode's declaration makes a number. Panics if it is none.
    #[inline]
    #[track_caller]
    pub fn imm(&self, inst: Inst, index: usize) -> i64 {
        self.stored_at(self.place_of_operands(inst), index).imm().expect("the operand is declared as a number")
    }

    /// An instruction's memory operands.
    #[inline]
    pub fn mems(&self, inst: Inst) -> &[MemOperand] {
        let data = &self.insts[inst];
        &self.mems[data.first_mem as usize..data.first_mem as usize + usize::from(data.mem_count)]
    }

    /// The value that has taken this one's place, or itself.
    #[inline]
    pub fn resolve(&self, value: Value) -> Value {
        resolve(&self.values, value)
    }

    /// A value's type.
    #[inline]
    pub fn ty(&self, value: Value) -> Ty {
        self.values[value].ty
    }

    /// A value's register class, once banks are selected.
    #[inline]
    pub fn class(&self, value: Value) -> Option<ClassId> {
        self.values[value].class
    }

    /// The instruction that defines a value.
    #[inline]
    pub fn def(&self, value: Value) -> Option<Inst> {
        self.values[value].def
    }

    /// The instruction that defines a value, if it has this opcode.
    #[inline]
    pub fn def_with(&self, value: Value, opcode: Opcode) -> Option<Inst> {
        self.def(value).filter(|&def| self.opcode(def) == opcode)
    }

    /// How many operands read a value.
    #[inline]
    pub fn uses(&self, value: Value) -> u32 {
        self.values[value].uses
    }

    /// The number, sign-extended, if a `G_CONSTANT` defines the value.
    #[inline]
    pub fn constant(&self, value: Value) -> Option<i64> {
        let constant = self.def_with(value, op::G_CONSTANT)?;
        self.stored_at(self.place_of_operands(constant), view::G_CONSTANT.value.index()).imm()
    }

    /// A pointer as a base and the constant offsets added to it, looking a bounded way back.
    pub fn base_and_offset(&self, mut pointer: Value) -> (Value, i64) {
        const MAX_STEPS: usize = 8;
        let mut offset = 0i64;
        for _ in 0..MAX_STEPS {
            let Some(add) = self.def_as(pointer, view::G_PTR_ADD) else { break };
            let Some(step) = self.constant(add.offset) else { break };
            (pointer, offset) = (add.base, offset.wrapping_add(step));
        }
        (pointer, sign_extend(offset, self.ty(pointer).bits()))
    }

    /// Whether removing the instruction would change nothing.
    #[inline(always)]
    pub fn is_dead(&self, inst: Inst, rules: &RuleSet) -> bool {
        let unused = |result: &Operand| matches!(*result, Operand::Value(value) if self.uses(value) == 0);
        // Nearly every instruction shows by its first result that it is needed.
        let (first, count) = (self.insts[inst].first_operand as usize, self.result_count(inst));
        (count == 0 || unused(&self.operands[first])) && (count <= 1 || self.results(inst).iter().all(unused)) && {
            let props = rules.props(self.opcode(inst));
            !props.intersects(Props::PINNED) && (!props.contains(Props::LOADS) || self.has_only_plain_accesses(inst))
        }
    }

    /// Whether an instruction may compute with floats in a function that changes how those are rounded.
    #[inline]
    pub fn follows_float_mode(&self, inst: Inst) -> bool {
        let mut values = self.operands(inst).iter().filter_map(|operand| operand.value());
        self.attributes.changes_float_mode
            && self.inputs(inst).iter().any(|input| input.value().is_some())
            && values.any(|value| self.ty(value).element().is_float())
    }

    /// Whether the instruction has memory operands, none of them volatile or atomic.
    #[inline]
    pub fn has_only_plain_accesses(&self, inst: Inst) -> bool {
        let mems = self.mems(inst);
        !mems.is_empty() && mems.iter().all(MemOperand::is_plain)
    }

    /// The first instruction, by id from `from` on, that is in a block and whose opcode passes `test`. It is the quick
    /// way to visit a few opcodes in no particular order.
    #[inline]
    pub fn find_by_opcode(&self, from: usize, test: impl Fn(Opcode) -> bool) -> Option<Inst> {
        let found = self.insts.values().get(from..)?.iter().position(|data| test(data.opcode) && data.block.is_some());
        found.map(|distance| Inst::new(from + distance))
    }

    /// The first value whose type passes `test`.
    #[inline]
    #[doc(hidden)]
    pub fn find_by_type(&self, test: impl Fn(Ty) -> bool) -> Option<Value> {
        self.values.values().iter().position(|data| test(data.ty)).map(Value::new)
    }

    /// Every value, removed ones included.
    pub fn values(&self) -> impl Iterator<Item = Value> + use<> {
        (0..self.value_count()).map(Value::new)
    }
}

impl Clone for Function {
    fn clone(&self) -> Function {
        let mut copy = Function::new(self.symbol, Signature::default());
        copy.clone_from(self);
        copy
    }

    /// Keeps the storage.
    fn clone_from(&mut self, source: &Function) {
        macro_rules! copy {
            ($($field:ident)*) => {
                let Function { $($field),* } = self;
                $($field.clone_from(&source.$field);)*
            };
        }
        copy!(symbol signature attributes origin slots jump_tables call_sites asms helpers debug insts values blocks
            operands mems first_block last_block mentions replaced);
    }
}

impl std::ops::Index<Inst> for Function {
    type Output = InstData;
    #[inline]
    fn index(&self, inst: Inst) -> &InstData {
        &self.insts[inst]
    }
}

impl std::ops::IndexMut<Inst> for Function {
    #[inline]
    fn index_mut(&mut self, inst: Inst) -> &mut InstData {
        &mut self.insts[inst]
    }
}

/// The low `bits` of `value`, sign-extended: the one form in which constants are held.
#[inline]
pub fn sign_extend(value: i64, bits: u32) -> i64 {
    let spare = 64u32.saturating_sub(bits);
    value << spare >> spare
}
