//! Shrink wrapping: the frame is built only on the paths that need one.
//!
//! The prologue goes to the last block that is on no cycle and dominates all that needs a frame. Every way out of the
//! blocks that this one dominates gets an epilogue.

mod check;

use smallvec::SmallVec;
use tinsel_ir::analysis::Flow;
use tinsel_ir::analysis::flow::Level;
use tinsel_ir::edges::{can_retarget, retarget};
use tinsel_ir::insts::{as_register_copy, duplicate, props};
use tinsel_ir::mir::{
    Block, Cursor, EntityVec, Function, Inst, MemOperand, Object, Opcode, Operand, Position, SlotKind,
};
use tinsel_ir::tables::{InstRole, OperandKind, PhysReg, Props, RuleSet, UnitSet};
use tinsel_ir::{Machine, Result, op};
use tinsel_pipeline::Pass;

use crate::analysis::{Effects, LiveUnits};

/// How many blocks down from the entry instructions are moved, and how far up a place for the prologue is sought.
const MAX_STEPS: usize = 6;
/// Longer blocks hardly ever get by with no frame.
const MAX_SUNK_FROM: usize = 24;
/// Each block with no frame that follows one with a frame costs an epilogue.
const MAX_REJOINED: usize = 2;
/// The most instructions of a block that ends the function and is copied, so that its epilogue can return.
const MAX_COPIED: usize = 3;

#[derive(Default)]
struct Storage {
    live: LiveUnits,
    reached: EntityVec<Block, bool>,
}

/// Adds no marks where it gains nothing, or the target has none. The prologue's starts a block. An epilogue's comes just
/// before an instruction that leaves the function, or before a jump.
pub(crate) fn run(pass: &mut Pass) -> Result<()> {
    let machine = pass.context.machine;
    let [Some(prologue), Some(epilogue)] =
        [InstRole::Prologue, InstRole::Epilogue].map(|role| machine.opcodes(role).next())
    else {
        return Ok(());
    };
    pass.with_storage(|storage: &mut Storage, pass| {
        let (function, flow, rules) = (&mut *pass.function, &mut *pass.flow, machine.rules);
        let (kept, may_grow) = (machine.needs_saving(), !pass.context.prefers_size());
        flow.settle(function, rules);
        let mut wrapper = Wrapper { function, flow, rules, machine, prologue, epilogue, kept, may_grow, storage };
        if wrapper.run().is_some() && pass.verify { wrapper.check_marks() } else { Ok(()) }
    })
}

struct Wrapper<'a> {
    function: &'a mut Function,
    flow: &'a mut Flow,
    rules: &'static RuleSet,
    machine: Machine,
    prologue: Opcode,
    epilogue: Opcode,
    /// The registers that only code with a frame may touch.
    kept: UnitSet,
    may_grow: bool,
    storage: &'a mut Storage,
}

impl Wrapper<'_> {
    fn run(&mut self) -> Option<()> {
        let (entry, attributes) = (self.function.entry()?, &self.function.attributes);
        let is_special = attributes.naked
            || attributes.frame_pointer
            || attributes.dynamic_stack
            || attributes.calls_returns_twice
            || attributes.interrupt.is_some()
            || self.function.slots.values().iter().any(|slot| matches!(slot.kind, SlotKind::Incoming(..0)));
        if is_special || !self.only_registers_need_frame(entry) {
            return None;
        }
        self.sink_early_writes(entry);
        self.flow.require(Level::Dominators, self.function, self.rules);
        let start = self.find_start().filter(|&start| start != entry)?;
        let rejoined = self.rejoined(start).filter(|rejoined| !self.may_need_locals(rejoined))?;
        self.mark(start, &rejoined);
        Some(())
    }

    /// Whether an instruction needs a frame whatever registers it has.
    fn uses_stack(&self, inst: Inst) -> bool {
        let props = props(self.function, inst, self.rules);
        props.intersects(Props::CALL | Props::SIDE_EFFECTS) && !props.contains(Props::RETURN)
            || self.function.operands(inst).iter().any(|operand| match *operand {
                Operand::Reg(reg) => self.rules.units(reg).is_empty() && !self.rules.is_zero(reg),
                operand => matches!(operand, Operand::Slot(_)),
            })
    }

    fn needs_frame(&self, inst: Inst) -> bool {
        let effects = Effects::of(self.function, inst, self.rules);
        (effects.reads | effects.writes).overlaps(self.kept) || self.uses_stack(inst)
    }

    /// Whether an instruction lets a pointer to a local loose.
    fn takes_address(&self, inst: Inst) -> bool {
        let is_local = |operand: &Operand| matches!(*operand, Operand::Slot(slot) if matches!(self.function.slots[slot].kind, SlotKind::Local | SlotKind::Array));
        self.function.mems(inst).is_empty() && self.function.operands(inst).iter().any(is_local)
    }

    /// Whether an instruction may reach a local through such a pointer, or wait for something else that does.
    fn may_reach_local(&self, inst: Inst) -> bool {
        let is_elsewhere = |mem: &MemOperand| matches!(mem.object, Object::Symbol(_) | Object::Param(_));
        let is_harmless =
            self.function.has_only_plain_accesses(inst) && self.function.mems(inst).iter().all(is_elsewhere);
        props(self.function, inst, self.rules).intersects(Props::LOADS | Props::STORES) && !is_harmless
    }

    /// Whether a block forks, and would need no frame with other registers.
    fn only_registers_need_frame(&self, block: Block) -> bool {
        self.function.terminators(block, self.rules).nth(1).is_some()
            && self
                .function
                .insts(block)
                .enumerate()
                .all(|(count, inst)| count < MAX_SUNK_FROM && !self.uses_stack(inst))
    }

    // ---- Clearing the first blocks

    /// Moves what the first blocks put in kept registers down to the one way on which it is used.
    fn sink_early_writes(&mut self, entry: Block) {
        let mut block = entry;
        for _ in 0..MAX_STEPS {
            if !self.only_registers_need_frame(block) {
                return;
            }
            self.flow.require(Level::Graph, self.function, self.rules);
            let &[first, second] = self.flow.cfg.successors(block) else { return };
            let needs_frame = |block| self.function.insts(block).any(|inst| self.needs_frame(inst));
            if !needs_frame(block) {
                // Only a later block can be in the way.
                let forks =
                    |&next: &Block| self.flow.only_predecessor(next).is_some() && self.only_registers_need_frame(next);
                let Some(next) = [first, second].into_iter().find(forks) else { return };
                block = next;
                continue;
            }
            self.storage.live.compute(self.function, self.rules, &self.flow.cfg);
            let wants = |next| self.storage.live.live_in(next).overlaps(self.kept);
            let (onward, other) = if wants(first) { (first, second) } else { (second, first) };
            let Some(sunk) = self.sinkable(block, self.storage.live.live_in(other)).filter(|_| !wants(other)) else {
                return;
            };
            let Some(landing) = self.landing(block, onward) else { return };
            self.sink(&sunk, landing);
            block = landing;
        }
    }

    /// Last first, the instructions that must leave a block for it to need no frame, if they all can.
    fn sinkable(&self, block: Block, live_elsewhere: UnitSet) -> Option<SmallVec<[Inst; 8]>> {
        let (function, rules) = (&*self.function, self.rules);
        let (mut sunk, mut staying) = (SmallVec::<[Inst; 8]>::new(), SmallVec::<[Inst; 16]>::new());
        // The flags and their like never live from one block to the next.
        let (mut later, status) = (Effects::default(), rules.status_units());
        for inst in function.insts_backwards(block) {
            let effects = Effects::of(function, inst, rules);
            if !effects.writes.overlaps(self.kept) {
                (later.reads, later.writes) = (later.reads | effects.reads, later.writes | effects.writes);
                staying.push(inst);
                continue;
            }
            let is_pure = !props(function, inst, rules).intersects(Props::PINNED | Props::MEMORY);
            if !is_pure || !self.kept.includes(effects.writes) || effects.reads.overlaps(later.writes | status) {
                return None;
            }
            // What stays must be able to read a copy's source instead.
            if effects.writes.overlaps(later.reads) {
                let (to, from) =
                    as_register_copy(function, inst).filter(|copy| !rules.units(copy.1).overlaps(self.kept))?;
                let is_written_twice =
                    sunk.iter().any(|&other| Effects::of(function, other, rules).writes.overlaps(effects.writes));
                if is_written_twice || !staying.iter().all(|&reader| self.can_read_instead(reader, to, from)) {
                    return None;
                }
                later.reads = later.reads.without(effects.writes);
            }
            sunk.push(inst);
        }
        let all_sunk = !later.reads.overlaps(self.kept) && !live_elsewhere.overlaps(self.kept);
        all_sunk.then_some(sunk)
    }

    fn can_read_instead(&self, reader: Inst, old: PhysReg, new: PhysReg) -> bool {
        let (rules, declared) = (self.rules, self.rules.inst(self.function.opcode(reader)));
        let mut named = UnitSet::EMPTY;
        for (index, &operand) in self.function.operands(reader).iter().enumerate() {
            match (operand, declared.operands.get(index).map(|operand| operand.kind)) {
                (Operand::Reg(reg), Some(OperandKind::Register(class))) if reg == old => {
                    if !rules.class(class).members.contains(new) || declared.requires.is_some() {
                        return false;
                    }
                    named = rules.units(old);
                }
                (Operand::Reg(reg), _) if reg == old && self.function.opcode(reader) == op::COPY => {
                    named = rules.units(old)
                }
                (Operand::Reg(reg), _) if rules.units(reg).overlaps(rules.units(old)) => return false,
                _ => {}
            }
        }
        Effects::of(self.function, reader, rules).reads & rules.units(old) == named
    }

    /// A block that only `from` leads to, on the way to `to`.
    fn landing(&mut self, from: Block, to: Block) -> Option<Block> {
        if self.flow.only_predecessor(to).is_some() {
            return Some(to);
        }
        if !can_retarget(self.function, from, to, self.rules) {
            return None;
        }
        let between = self.function.new_block_after(from);
        self.machine.jump(&mut Cursor::new(self.function, Position::End(between)), to);
        retarget(self.function, from, self.rules, |old| (old == to).then_some(between));
        self.flow.invalidate();
        Some(between)
    }

    fn sink(&mut self, last_first: &[Inst], landing: Block) {
        for &inst in last_first {
            if let Some((to, from)) = as_register_copy(self.function, inst) {
                let mut next = self.function.next(inst);
                while let Some(reader) = next {
                    for index in self.function.result_count(reader)..self.function.operands(reader).len() {
                        if self.function.operand(reader, index) == to.into() {
                            self.function.set_operand(reader, index, from.into());
                        }
                    }
                    next = self.function.next(reader);
                }
            }
            self.function.move_inst(inst, Position::after_phis(self.function, landing));
        }
    }

    // ---- Choosing the region

    fn find_start(&mut self) -> Option<Block> {
        let Flow { cfg, dominators, .. } = &*self.flow;
        let mut start = None;
        for &block in cfg.order() {
            let is_covered = start.is_some_and(|start| dominators.dominates(start, block));
            if !is_covered && self.function.insts(block).any(|inst| self.needs_frame(inst)) {
                let mut above = std::iter::successors(start.or(Some(block)), |&start| dominators.parent(start));
                start = above.find(|&above| dominators.dominates(above, block));
            }
        }
        for _ in 0..MAX_STEPS {
            let candidate = start?;
            let parent = self.flow.dominators.parent(candidate)?;
            if !self.is_on_cycle(candidate) {
                return start;
            }
            start = Some(parent);
        }
        None
    }

    fn is_on_cycle(&mut self, start: Block) -> bool {
        self.reach_from([start]);
        self.storage.reached[start]
    }

    /// Notes the blocks that may run after one of these.
    fn reach_from(&mut self, starts: impl IntoIterator<Item = Block>) {
        let (flow, reached) = (&*self.flow, &mut self.storage.reached);
        reached.reset(self.function.block_count(), false);
        let mut pending = Vec::from_iter(starts);
        while let Some(block) = pending.pop() {
            pending.extend(
                flow.cfg.successors(block).iter().filter(|&&next| !std::mem::replace(&mut reached[next], true)),
            );
        }
    }

    /// Whether a local may still be in use at or after the blocks before which the frame would be released.
    fn may_need_locals(&mut self, rejoined: &[Block]) -> bool {
        let starts: SmallVec<[Block; MAX_REJOINED]> =
            rejoined.iter().copied().filter(|&next| !self.is_copied(next)).collect();
        let takes_address = |block| self.function.insts(block).any(|inst| self.takes_address(inst));
        if starts.is_empty() || !self.function.blocks().any(takes_address) {
            return false;
        }
        self.reach_from(starts.iter().copied());
        let later = self.function.blocks().filter(|block| starts.contains(block) || self.storage.reached[*block]);
        later.flat_map(|block| self.function.insts(block)).any(|inst| self.may_reach_local(inst))
    }

    /// Whether the blocks with a frame get their own copy of a block that they go to, ahead of the epilogue.
    fn is_copied(&self, block: Block) -> bool {
        self.function.insts(block).nth(MAX_COPIED).is_none() && self.exit_of(block).is_some()
    }

    /// The blocks with no frame that follow ones with a frame, if wrapping pays.
    fn rejoined(&self, start: Block) -> Option<SmallVec<[Block; MAX_REJOINED]>> {
        let Flow { cfg, dominators, .. } = &*self.flow;
        let is_framed = |block| dominators.dominates(start, block);
        let mut rejoined = SmallVec::new();
        for &block in cfg.order().iter().filter(|&&block| is_framed(block)) {
            for &next in cfg.successors(block).iter().filter(|&&next| !is_framed(next)) {
                if !rejoined.contains(&next) {
                    rejoined.push(next);
                }
                if !self.may_grow
                    || rejoined.len() > MAX_REJOINED
                    || !can_retarget(self.function, block, next, self.rules)
                {
                    return None;
                }
            }
        }
        cfg.order().iter().any(|&block| !is_framed(block) && self.exit_of(block).is_some()).then_some(rejoined)
    }

    fn exit_of(&self, block: Block) -> Option<Inst> {
        self.function.last_inst(block).filter(|&last| props(self.function, last, self.rules).contains(Props::RETURN))
    }

    fn mark(&mut self, start: Block, rejoined: &[Block]) {
        let Flow { cfg, dominators, .. } = &*self.flow;
        let framed: Vec<Block> =
            cfg.order().iter().copied().filter(|&block| dominators.dominates(start, block)).collect();
        let mut exits: Vec<Inst> = framed.iter().filter_map(|&block| self.exit_of(block)).collect();
        for &next in rejoined {
            let leaving = self.function.new_block_after(framed[framed.len() - 1]);
            if self.is_copied(next) {
                let insts: SmallVec<[Inst; MAX_COPIED]> = self.function.insts(next).collect();
                insts.into_iter().for_each(|inst| _ = duplicate(self.function, inst, Position::End(leaving)));
            } else {
                self.machine.jump(&mut Cursor::new(self.function, Position::End(leaving)), next);
            }
            exits.extend(self.function.last_inst(leaving));
            for &block in &framed {
                retarget(self.function, block, self.rules, |old| (old == next).then_some(leaving));
            }
        }
        for exit in exits {
            Cursor::before(self.function, exit).emit(self.epilogue, 0, &[]);
        }
        Cursor::new(self.function, Position::after_phis(self.function, start)).emit(self.prologue, 0, &[]);
    }
}
