//! What each instruction read before allocation, with copies seen through.

use rustc_hash::FxHashMap;
use smallvec::SmallVec;
use tinsel_ir::analysis::Cfg;
use tinsel_ir::mir::{Block, EntityVec, Function, Inst, Opcode, Operand, Value};
use tinsel_ir::op::{self, view};
use tinsel_ir::tables::{Props, RuleSet};

use super::{Cell, Comparison};

/// A name for one part of something computed.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(super) enum Content {
    /// Anything will do.
    Undefined,
    /// What a cell held when the function was called.
    Incoming(Cell),
    /// What an instruction left in a cell that it lists as written.
    Left(Inst, Cell),
    /// A part of a result. Equal constants are all named after the first instruction that makes one.
    Result { inst: Inst, index: u16, part: u8 },
}

type Parts = SmallVec<[Content; 4]>;

pub(super) struct Meaning<'a> {
    values: EntityVec<Value, Parts>,
    constants: FxHashMap<(Opcode, &'a [Operand]), Inst>,
    phi_inputs: FxHashMap<(Inst, Block), Value>,
    /// What each instruction must find, in the registers that it has now.
    pub reads: EntityVec<Inst, SmallVec<[(Cell, Content); 2]>>,
}

/// What identifies the result of an instruction that depends on nothing and changes nothing else.
pub(super) fn constant_key<'a>(function: &'a Function, inst: Inst, rules: &RuleSet) -> Option<(Opcode, &'a [Operand])> {
    let (opcode, inputs, mems) = (function.opcode(inst), function.inputs(inst), function.mems(inst));
    let props = rules.props(opcode);
    let is_variable = |input: &Operand| match *input {
        Operand::Reg(reg) => !rules.is_zero(reg),
        _ => matches!(input, Operand::Value(_) | Operand::Reads(_) | Operand::Writes(_)),
    };
    let memory_may_change = mems.is_empty() || mems.iter().any(|mem| !mem.invariant || !mem.is_plain());
    let varies = opcode == op::G_ARBITRARY
        || inputs.iter().any(is_variable)
        || props.contains(Props::LOADS) && memory_may_change;
    (function.result_count(inst) == 1 && !varies && !props.intersects(Props::PINNED)).then_some((opcode, inputs))
}

impl Comparison<'_> {
    /// Whether an instruction only passes contents between places that the checker follows.
    pub(super) fn is_move(&self, function: &Function, inst: Inst) -> bool {
        let is_followed =
            |operand: &Operand| operand.value().is_some() || operand.reg().is_some_and(|r| self.is_tracked(r));
        function.opcode(inst) == op::COPY && function.operands(inst).iter().all(is_followed)
    }
}

impl<'a> Meaning<'a> {
    pub fn of(pair: &Comparison<'a>, cfg: &Cfg) -> Meaning<'a> {
        let mut meaning = Meaning {
            values: EntityVec::default(),
            constants: FxHashMap::default(),
            phi_inputs: FxHashMap::default(),
            reads: EntityVec::default(),
        };
        meaning.values.reset(pair.before.value_count(), Parts::new());
        meaning.reads.reset(pair.after.inst_count(), SmallVec::new());
        let mut registers = FxHashMap::default();
        registers.extend(pair.all_cells(pair.allocatable).map(|cell| (cell, Content::Incoming(cell))));
        for &block in cfg.order() {
            pair.before.insts(block).for_each(|inst| meaning.run(pair, inst, &mut registers));
            registers.clear();
        }
        meaning
    }

    fn run(&mut self, pair: &Comparison<'a>, inst: Inst, registers: &mut FxHashMap<Cell, Content>) {
        let function = pair.before;
        let mut moved = None;
        match function.opcode(inst) {
            op::G_PHI => self.phi_inputs.extend(function.phi_inputs(inst).map(|(value, from)| ((inst, from), value))),
            op::G_IMPLICIT_DEF => moved = Some(Parts::new()),
            _ if pair.is_move(function, inst) => {
                moved = Some(self.parts(pair, function.view(inst, view::COPY).x, registers))
            }
            _ if pair.after.block_of(inst).is_some() => self.note_reads(pair, inst, registers),
            _ => {}
        }
        for operand in function.inputs(inst) {
            if let Operand::Writes(units) = *operand {
                registers.extend(pair.all_cells(units.unpack()).map(|cell| (cell, Content::Left(inst, cell))));
            }
        }
        let key = constant_key(function, inst, pair.rules);
        let namesake = key.map_or(inst, |key| *self.constants.entry(key).or_insert(inst));
        for (index, &result) in function.results(inst).iter().enumerate() {
            let fresh = |part| Content::Result { inst: namesake, index: index as u16, part };
            let width = match result {
                Operand::Reg(reg) => Some(reg),
                _ => result.value().and_then(|value| pair.rules.class(function.class(value)?).order.first().copied()),
            };
            let width = width.map_or(0, |reg| usize::from(pair.rules.register(reg).bits).div_ceil(super::PART_BITS));
            let parts = moved.take().unwrap_or_else(|| (0..width as u8).map(fresh).collect());
            match result {
                Operand::Value(value) => self.values[value] = parts.into_iter().take(width).collect(),
                Operand::Reg(reg) => {
                    registers.extend(pair.all_cells(pair.rules.units(reg)).map(|cell| (cell, Content::Undefined)));
                    registers.extend(pair.cells(reg).into_iter().zip(parts));
                }
                _ => {}
            }
        }
    }

    fn note_reads(&mut self, pair: &Comparison, inst: Inst, registers: &FxHashMap<Cell, Content>) {
        for (&was, &now) in pair.before.inputs(inst).iter().zip(pair.after.inputs(inst)) {
            let parts = self.parts(pair, was, registers);
            let reads = &mut self.reads[inst];
            match now {
                Operand::Reg(reg) => reads.extend(pair.cells(reg).into_iter().zip(parts)),
                Operand::Reads(units) => {
                    reads
                        .extend(pair.all_cells(units.unpack()).filter_map(|cell| Some((cell, *registers.get(&cell)?))));
                }
                _ => {}
            }
            reads.retain(|read| read.1 != Content::Undefined);
        }
    }

    fn parts(&self, pair: &Comparison, operand: Operand, registers: &FxHashMap<Cell, Content>) -> Parts {
        let held = |cell| registers.get(cell).copied().unwrap_or(Content::Undefined);
        match operand {
            Operand::Value(value) => self.values[value].clone(),
            Operand::Reg(reg) => pair.cells(reg).iter().map(held).collect(),
            _ => Parts::new(),
        }
    }

    /// The instruction that the results of one in the allocated function are named after.
    pub fn namesake(&self, pair: &Comparison<'a>, inst: Inst) -> Inst {
        constant_key(pair.after, inst, pair.rules).and_then(|key| self.constants.get(&key)).copied().unwrap_or(inst)
    }

    /// What a content at the start of `block` is called at the end of its predecessor.
    pub fn across_edge(&self, before: &Function, content: Content, from: Block, block: Block) -> Content {
        match content {
            Content::Result { inst, part, .. }
                if before.opcode(inst) == op::G_PHI && before.block_of(inst) == Some(block) =>
            {
                let input = self.phi_inputs.get(&(inst, from));
                input.map_or(content, |&input| {
                    self.values[input].get(usize::from(part)).copied().unwrap_or(Content::Undefined)
                })
            }
            _ => content,
        }
    }
}
