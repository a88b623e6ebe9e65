//! Parallel DSP: does the work of two halfwords or four bytes at once, on generic instructions.
//!
//! This only finds neighbouring lanes and moves their accesses together. What it emits are the `op`s of `dsp.pat`,
//! `lanes.pat` and `parallel.pat`, and proved rules turn those into instructions.

mod dot;
mod lanes;
mod loops;
mod packed;
mod sums;
mod words;

use tinsel_ir::mir::{Block, EntityVec, Function, Inst, Value};
use tinsel_ir::{Level, Result, op};
use tinsel_pipeline::Pass;
use tinsel_selector::KnownBits;

use self::words::Word;

/// The pass, and the storage that it reuses.
#[derive(Default)]
struct ParallelDsp {
    known: KnownBits,
    /// Each instruction's place in its block, once the block has been looked at.
    order: EntityVec<Inst, u32>,
    /// A pointer or word for each run of lanes whose distances from each other are known.
    streams: Vec<Value>,
    /// The wide loads made so far.
    words: Vec<Word>,
    /// Whether the function has a SEL or inline assembly, once that has been asked.
    may_read_lane_flags: Option<bool>,
}

pub(crate) fn run(pass: &mut Pass) -> Result<()> {
    pass.with_storage(ParallelDsp::run);
    Ok(())
}

impl ParallelDsp {
    fn run(&mut self, pass: &mut Pass) {
        self.known.clear();
        self.order.clear();
        self.may_read_lane_flags = None;
        self.streams.clear();
        self.words.clear();
        let blocks: Vec<_> = pass.function.blocks().filter(|&block| is_promising(pass.function, block)).collect();
        let mut unrollable = Vec::new();
        for block in blocks {
            let is_loop = is_loop(pass.function, block);
            let is_short = is_loop && loops::is_short(pass, block);
            let is_paired = self.pair(pass, block, is_loop);
            unrollable.extend((is_loop && (is_short || !is_paired)).then_some((block, is_paired)));
        }
        pass.function.settle_replacements();
        if pass.context.level == Level::Speed && !unrollable.is_empty() {
            unrollable.sort_unstable();
            self.unroll(pass, &unrollable);
            pass.function.settle_replacements();
        }
    }

    /// Combines what it can in one block, and says whether there was anything.
    fn pair(&mut self, pass: &mut Pass, block: Block, is_loop: bool) -> bool {
        self.order.grow(pass.function.inst_count(), 0);
        for (place, inst) in (1..).zip(pass.function.insts(block)) {
            self.order[inst] = place;
        }
        let mut pairing = Pairing { state: self, pass, block, is_loop, has_paired: false };
        pairing.expose_subtractions();
        pairing.pair_sums();
        pairing.pack_stores();
        pairing.has_paired
    }
}

/// The work on one block.
struct Pairing<'a, 'p> {
    state: &'a mut ParallelDsp,
    pass: &'a mut Pass<'p>,
    block: Block,
    /// The block repeats, so what is made of values from outside it will be hoisted and cost nothing.
    is_loop: bool,
    has_paired: bool,
}

impl Pairing<'_, '_> {
    fn function(&self) -> &Function {
        self.pass.function
    }

    /// The place of one of the block's own instructions, and 0 for a new one.
    fn order(&self, inst: Inst) -> u32 {
        self.state.order.get(inst).copied().unwrap_or(0)
    }

    /// The instruction of this block that defines a value.
    fn local_def(&self, value: Value) -> Option<Inst> {
        self.function().def(value).filter(|&def| self.function().block_of(def) == Some(self.block))
    }

    /// Likewise, if it would die with the value's user.
    fn private_def(&self, value: Value) -> Option<Inst> {
        self.local_def(value).filter(|_| self.function().uses(value) == 1)
    }

    /// Whether a value is its low `bits`, extended with their sign or with zeros.
    fn fits(&mut self, value: Value, bits: u32, is_signed: bool) -> bool {
        let (function, module) = (&*self.pass.function, self.pass.context.module);
        let Some(spare) = function.ty(value).bits().checked_sub(bits) else { return false };
        match is_signed {
            true => self.state.known.sign_bits(function, module, value) > spare,
            false => (self.state.known.bits(function, module, value).zero >> bits).trailing_ones() >= spare,
        }
    }

    fn remark(&mut self, about: Inst, text: impl FnOnce() -> String) {
        self.pass.remark(self.function()[about].origin, text);
    }
}

fn is_loop(function: &Function, block: Block) -> bool {
    let mut branches = function.insts_backwards(block).take(2);
    branches.any(|inst| {
        matches!(function.opcode(inst), op::G_BR | op::G_BRCOND) && function.operands(inst).contains(&block.into())
    })
}

/// A quick test that passes over nearly all the blocks of ordinary code.
fn is_promising(function: &Function, block: Block) -> bool {
    let [mut loads, mut stores, mut products, mut sums] = [0; 4];
    for inst in function.insts(block) {
        match function.opcode(inst) {
            op::G_LOAD if function.mems(inst)[0].size < 4 => loads += 1,
            op::G_STORE if function.mems(inst)[0].size < 4 => stores += 1,
            op::G_MUL => products += 1,
            op::G_ADD | op::G_SUB => sums += 1,
            _ => {}
        }
    }
    let is_in_block = products >= 2 && sums >= 1 || loads >= 2 && (stores >= 2 || products + sums >= 2);
    is_in_block || loads >= 1 && stores + sums >= 1 && is_loop(function, block)
}
