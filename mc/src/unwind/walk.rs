//! Follows a function's frame along its control flow, by what its instructions do.

use std::ops::Range;

use gimli::write::CallFrameInstruction;
use smallvec::SmallVec;
use tinsel_ir::insts::as_constant;
use tinsel_ir::mir::{Block, EntityVec, Function, Inst, Operand};
use tinsel_ir::op;
use tinsel_ir::tables::{Effect, Expr, Leaf, PhysReg, Props, RegisterRole, RuleSet, UnitSet};

use super::ehabi;
use super::registers::Registers;
use super::state::{Address, Content, Row, State};
use crate::moves::{Move, Moves, Reader, Sum, written_units};
use crate::spot::Spot;

/// An index into [`Walker::states`].
type StateId = usize;

#[derive(Clone, Default)]
struct Node {
    on_entry: Option<StateId>,
    /// It is reached with frames that differ.
    is_ambiguous: bool,
    inst_count: usize,
    /// Its part of [`Walker::changes`].
    changes: Range<usize>,
}

/// Keep one for each thread, so that its storage is reused.
#[derive(Default)]
pub(crate) struct Walker {
    reader: Reader,
    moves: Moves,
    /// For each opcode that has been met, whether it names the stack pointer or a list of registers.
    concerns_stack: Vec<Option<bool>>,
    states: Vec<(State, Row)>,
    nodes: EntityVec<Block, Node>,
    /// Each place counts from the start of its block.
    changes: Vec<(Spot, StateId)>,
    pending: Vec<Block>,
    /// The state at a call, which is the same for all.
    at_calls: Option<StateId>,
}

/// What the walk needs of one function.
struct Subject<'a> {
    function: &'a Function,
    registers: &'a Registers,
    rules: &'static RuleSet,
    stack_pointer: PhysReg,
    /// The registers that the frame may be found from, the best first.
    bases: SmallVec<[PhysReg; 3]>,
    /// Those that the prologue points into the frame.
    frame_units: UnitSet,
}

/// The units that an instruction must touch to matter.
#[derive(Clone, Copy)]
struct Watch {
    read: UnitSet,
    written: UnitSet,
}

impl Walker {
    /// Forgets what it knew of another rule set's opcodes.
    pub fn turn_to(&mut self, rules: &RuleSet) {
        self.concerns_stack = vec![None; rules.insts.len()];
    }

    /// The rules of a function's table, in order.
    pub fn rules(&mut self, function: &Function, registers: &Registers) -> Vec<(Spot, CallFrameInstruction)> {
        self.states.clear();
        self.changes.clear();
        self.nodes.reset(function.block_count(), Node::default());
        self.at_calls = None;
        let Some((entry, stack_pointer)) = function.entry().zip(registers.stack_pointer) else { return Vec::new() };
        let subject = Subject::new(function, registers, stack_pointer);
        let first = self.add(State::on_entry(registers), &subject);
        self.enter(entry, first);
        while let Some(block) = self.pending.pop() {
            self.follow(block, &subject);
        }
        let (mut rules, mut count, mut current) = (Vec::new(), 0, &self.states[first].1);
        let lost = Row::default();
        for block in function.blocks() {
            let node = &self.nodes[block];
            let start = node.on_entry.filter(|_| node.inst_count > 0).map(|state| (Spot::before(0), state));
            for &(Spot(spot), state) in start.iter().chain(&self.changes[node.changes.clone()]) {
                let (spot, row) = (Spot(spot + Spot::after(count).0 - Spot::after(0).0), &self.states[state].1);
                let row = if node.is_ambiguous { &lost } else { row };
                if !std::ptr::eq(row, current) && row != current {
                    row.changes_from(current, registers.return_address, |rule| rules.push((spot, rule)));
                }
                current = row;
            }
            count += if node.on_entry.is_some() { node.inst_count } else { function.insts(block).count() };
        }
        rules
    }

    /// For ARM's tables, how to leave the body of the last function.
    pub fn opcodes(&self, registers: &Registers) -> Option<Vec<u8>> {
        let depth = |(state, _): &&(State, Row)| {
            let top = registers.stack_pointer.and_then(|reg| state.address(Sum(reg, 0)));
            (state.slots.len(), top.map(|top| (top.moved_by.is_some(), -top.offset)))
        };
        let (_, row) = self.at_calls.map(|id| &self.states[id]).or_else(|| self.states.iter().max_by_key(depth))?;
        ehabi::opcodes(row)
    }

    fn add(&mut self, state: State, subject: &Subject) -> StateId {
        let row = state.row(&subject.bases, subject.registers);
        self.states.push((state, row));
        self.states.len() - 1
    }

    #[inline]
    fn enter(&mut self, block: Block, state: StateId) {
        let node = &mut self.nodes[block];
        match node.on_entry {
            Some(old) => node.is_ambiguous |= old != state && !self.states[old].1.agrees_with(&self.states[state].1),
            None => {
                node.on_entry = Some(state);
                self.pending.push(block);
            }
        }
    }

    fn follow(&mut self, block: Block, subject: &Subject) {
        let (function, rules) = (subject.function, subject.rules);
        let mut state = self.nodes[block].on_entry.expect("it has been entered");
        let (first, mut watch) = (self.changes.len(), subject.watch(&self.states[state].0));
        let (mut count, mut props) = (0, Props::NONE);
        for inst in function.insts(block) {
            props = rules.props(function.opcode(inst));
            if props.intersects(Props::TERMINATOR | Props::CALL) {
                function.for_each_target(inst, |target| self.enter(target, state));
                if !props.contains(Props::TERMINATOR) {
                    self.at_calls.get_or_insert(state);
                }
            } else if self.matters(inst, watch, subject) {
                let new = self.after(inst, state, subject);
                (watch, state) = (subject.watch(&new), self.add(new, subject));
                // Assembly may spoil a register at any of its lines.
                let is_assembly = function.opcode(inst) == op::INLINEASM;
                self.changes.push((if is_assembly { Spot::before(count) } else { Spot::after(count) }, state));
            }
            count += 1;
        }
        (self.nodes[block].inst_count, self.nodes[block].changes) = (count, first..self.changes.len());
        if let Some(next) = function.next_block(block).filter(|_| !props.contains(Props::NO_FALLTHROUGH)) {
            self.enter(next, state);
        }
    }

    #[inline(always)]
    fn matters(&mut self, inst: Inst, watch: Watch, subject: &Subject) -> bool {
        let (function, rules, opcode) = (subject.function, subject.rules, subject.function.opcode(inst));
        let results = function.result_count(inst);
        let touches = |(index, operand): (usize, &Operand)| match *operand {
            Operand::Reg(reg) if index < results => {
                reg == subject.stack_pointer || rules.units(reg).overlaps(watch.written)
            }
            Operand::Reg(reg) => rules.units(reg).overlaps(watch.read),
            Operand::Writes(units) => units.unpack().overlaps(watch.written),
            _ => false,
        };
        *self.concerns_stack[usize::from(opcode.0)]
            .get_or_insert_with(|| subject.concerns_stack(rules.inst(opcode).does))
            || function.operands(inst).iter().enumerate().any(touches)
    }

    fn after(&mut self, inst: Inst, old: StateId, subject: &Subject) -> State {
        let Subject { function, registers, rules, stack_pointer, .. } = *subject;
        let (old, attributes) = (&self.states[old].0, &function.attributes);
        // Where no instruction can add a large number to the stack pointer, it is put in a register first.
        let number_in = |reg: PhysReg| {
            let last = function.prev(inst).filter(|&last| function.results(last).first() == Some(&reg.into()))?;
            as_constant(function, last, rules)
        };
        self.reader.read(function, inst, rules, number_in, &mut self.moves);
        // Restoring a stack pointer that has never moved changes nothing.
        let is_fixed = !attributes.dynamic_stack && attributes.interrupt.is_none();
        self.moves.retain(|step| {
            !matches!(*step, Move::Set(reg, term) if reg == stack_pointer && is_fixed && old.content(term, registers).is_none())
        });
        let mut new = old.clone();
        // What the program itself stores has a memory operand, and may be overwritten.
        new.apply(&self.moves, written_units(function, inst, rules), function.mems(inst).is_empty(), registers);
        let is_base = |step: &Move| matches!(*step, Move::Set(reg, _) if Some(reg) == subject.frame_base());
        let has_set_base = self.moves.iter().any(is_base)
            && subject.frame_base().is_some_and(|base| new.address(Sum(base, 0)).is_some());
        match new.address(Sum(stack_pointer, 0)) {
            // From here on the stack pointer may differ from one way into a block to another.
            Some(top) if !(has_set_base && top.moved_by.is_none()) => new.release_below(top, registers),
            _ => {
                new.registers.retain(|held| held.0 != stack_pointer);
                new.registers.push((stack_pointer, Content::Address(Address { moved_by: Some(inst), offset: 0 })));
            }
        }
        new
    }
}

impl<'a> Subject<'a> {
    fn new(function: &'a Function, registers: &'a Registers, stack_pointer: PhysReg) -> Subject<'a> {
        let (machine, rules) = (&registers.machine, registers.machine.rules);
        let frame_units = machine.frame_registers(function);
        let mut subject = Subject { function, registers, rules, stack_pointer, bases: SmallVec::new(), frame_units };
        // Assembly may change the frame pointer for good.
        let is_spoiled = |&reg: &PhysReg| {
            let mut insts = function.blocks().flat_map(|block| function.insts(block));
            let spoils = |inst| {
                function.opcode(inst) == op::INLINEASM
                    && written_units(function, inst, rules).overlaps(rules.units(reg))
            };
            !function.asms.is_empty() && insts.any(spoils)
        };
        let pointer = machine.register(RegisterRole::FramePointer).filter(|_| function.attributes.frame_pointer);
        subject.bases = [pointer.filter(|reg| !is_spoiled(reg)), subject.frame_base(), Some(stack_pointer)]
            .into_iter()
            .flatten()
            .collect();
        subject
    }

    fn frame_base(&self) -> Option<PhysReg> {
        self.registers.machine.register(RegisterRole::FrameBase).filter(|_| self.function.attributes.dynamic_stack)
    }

    fn watch(&self, state: &State) -> Watch {
        let mut watch = Watch { read: state.unsaved, written: self.frame_units };
        for &(reg, content) in &state.registers {
            watch.written |= self.rules.units(reg);
            if let Content::Kept(kept) = content {
                (watch.read, watch.written) =
                    (watch.read | self.rules.units(reg), watch.written | self.rules.units(kept));
            }
        }
        watch
    }

    fn concerns_stack(&self, effects: &[Effect]) -> bool {
        effects.iter().any(|effect| match *effect {
            Effect::SetRegister(reg, _) => reg == self.stack_pointer,
            Effect::Set(_, value) => {
                self.rules.exprs[usize::from(value.0)] == Expr::Leaf(Leaf::Register(self.stack_pointer))
            }
            Effect::LoadList { .. } | Effect::StoreList { .. } => true,
            Effect::If(_, inner) => self.concerns_stack(inner),
            _ => false,
        })
    }
}
