//! The ways to change a function's blocks, and the phis that go with their edges.

use tinsel_tables::RuleSet;

use super::{BlockData, Function};
use crate::mir::{Block, Inst, Operand, Position, Symbol, Value};
use crate::op;

impl Function {
    /// A block with no place in the layout yet.
    pub fn new_block(&mut self) -> Block {
        self.blocks.push(BlockData::default())
    }

    /// Puts a block last in the layout.
    pub fn append_block(&mut self, block: Block) {
        self.link_block(block, self.last_block, None);
    }

    /// Puts a block after another in the layout.
    pub fn place_block_after(&mut self, block: Block, after: Block) {
        self.link_block(block, Some(after), self.blocks[after].next);
    }

    /// A new block after another in the layout.
    pub fn new_block_after(&mut self, after: Block) -> Block {
        let block = self.new_block();
        self.place_block_after(block, after);
        block
    }

    fn link_block(&mut self, block: Block, prev: Option<Block>, next: Option<Block>) {
        debug_assert!(!self.is_placed(block));
        self.blocks[block] = BlockData { prev, next, in_layout: true, ..self.blocks[block] };
        *prev.map_or(&mut self.first_block, |prev| &mut self.blocks[prev].next) = Some(block);
        *next.map_or(&mut self.last_block, |next| &mut self.blocks[next].prev) = Some(block);
    }

    /// Takes a block, with its instructions, out of the layout.
    pub fn unplace_block(&mut self, block: Block) {
        let BlockData { prev, next, .. } = self.blocks[block];
        *prev.map_or(&mut self.first_block, |prev| &mut self.blocks[prev].next) = next;
        *next.map_or(&mut self.last_block, |next| &mut self.blocks[next].prev) = prev;
        self.blocks[block] = BlockData { prev: None, next: None, in_layout: false, ..self.blocks[block] };
    }

    /// Makes `symbol` the address of a block.
    pub fn set_label(&mut self, block: Block, symbol: Symbol) {
        self.blocks[block].label = Some(symbol);
    }

    /// Moves the instructions after `inst` to a new block that follows its own, which is left with no terminator.
    pub fn split_block_after(&mut self, inst: Inst, rules: &RuleSet) -> Block {
        let head = self.block_of(inst).expect("the instruction is in a block");
        let tail = self.new_block_after(head);
        while let Some(next) = self.next(inst) {
            self.move_inst(next, Position::End(tail));
        }
        let mut successors = Vec::new();
        for terminator in self.terminators(tail, rules) {
            self.for_each_target(terminator, |target| successors.push(target));
        }
        successors.sort_unstable();
        successors.dedup();
        for successor in successors {
            self.replace_predecessor(successor, head, &[tail]);
        }
        tail
    }

    /// Makes the phis of `block` take from each of `new` what they took from `old`.
    #[doc(hidden)]
    pub fn replace_predecessor(&mut self, block: Block, old: Block, new: &[Block]) {
        self.edit_phis(block, |inputs| {
            let taken = inputs.iter().find(|input| input.1 == old).map(|input| input.0);
            inputs.retain(|input| input.1 != old);
            inputs.extend(taken.into_iter().flat_map(|value| new.iter().map(move |&from| (value, from))));
        });
    }

    /// Lets `edit` change the inputs of each phi of a block.
    pub(crate) fn edit_phis(&mut self, block: Block, mut edit: impl FnMut(&mut Vec<(Value, Block)>)) {
        let (mut next, mut inputs) = (self.first_inst(block), Vec::new());
        while let Some(phi) = next.filter(|&inst| self.opcode(inst) == op::G_PHI) {
            inputs.extend(self.phi_inputs(phi));
            edit(&mut inputs);
            self.set_phi_inputs(phi, inputs.drain(..));
            next = self.next(phi);
        }
    }

    /// A phi's inputs with each predecessor once, sorted by those.
    pub fn distinct_phi_inputs(&self, phi: Inst) -> smallvec::SmallVec<[(Value, Block); 8]> {
        let mut inputs: smallvec::SmallVec<[_; 8]> = self.phi_inputs(phi).collect();
        inputs.sort_by_key(|input| input.1);
        inputs.dedup_by_key(|input| input.1);
        inputs
    }

    /// Gives a phi these inputs.
    pub fn set_phi_inputs(&mut self, phi: Inst, inputs: impl IntoIterator<Item = (Value, Block)>) {
        let mut operands = smallvec::SmallVec::<[Operand; 9]>::from_slice(self.results(phi));
        for (value, from) in inputs {
            operands.push(value.into());
            operands.push(from.into());
        }
        self.rewrite(phi, self.opcode(phi), 1, &operands);
    }
}
