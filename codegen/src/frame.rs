//! Gives stack objects their offsets. The target adds what it saves above them, and the prologue and epilogues.

use tinsel_ir::debug::SlotPlace;
use tinsel_ir::mir::{
    Align, Cursor, Entity, EntityVec, Function, Inst, Opcode, Operand, PROBE_STEP, Position, Slot, SlotKind,
};
use tinsel_ir::tables::{InstRole, PhysReg, Props, RegisterRole, RuleSet, UnitSet};
use tinsel_ir::{Context, Error, Level, Machine, Result, op};
use tinsel_mc::immediates::Immediates;
use tinsel_pipeline::Pass;

use crate::analysis::Effects;
use crate::regalloc::idle_operand;

/// Offsets must stay well inside 31 bits, whatever is added to them.
const MAX_FRAME_BYTES: u64 = 1 << 30;

/// The roles of the instructions where a frame's code goes.
const MARKS: [InstRole; 3] = [InstRole::Allocate, InstRole::Prologue, InstRole::Epilogue];

/// A target's pass `frame`. Once the objects have their offsets, `finish` adds the code and gives the frame's size.
///
/// # Errors
/// If the objects are too large for a frame, or more aligned than the stack, or if a naked function has any. And those of
/// `finish`.
pub fn build(
    pass: &mut Pass,
    finish: impl FnOnce(&mut Function, &mut FrameObjects, &Context) -> Result<u32>,
) -> Result<()> {
    let bytes = pass.with_storage(|objects: &mut FrameObjects, pass| {
        objects.lay_out(pass.function, &pass.context.machine, pass.context.level)?;
        let bytes = finish(pass.function, objects, &pass.context)?;
        for slot in pass.function.slots.keys() {
            pass.function.slots[slot].from_entry =
                Some((objects.offset(pass.function, slot, bytes) - i64::from(bytes)) as i32);
        }
        if let Some(debug) = &mut pass.function.debug {
            debug.slots.grow(pass.function.slots.len(), SlotPlace::default());
            objects.placed.iter().for_each(|&slot| debug.slots[slot].offset = pass.function.slots[slot].from_entry);
            debug.frame_bytes = bytes;
        }
        pass.function.attributes.stack_bytes = Some(bytes + objects.bytes_beyond);
        Ok(bytes)
    })?;
    if let Some(limit) = pass.function.attributes.frame_limit.filter(|&limit| bytes > limit) {
        let message = format!("the frame has {bytes} bytes, which is over the limit of {limit}");
        pass.warn(Error::new(message).at(pass.function.origin));
    }
    Ok(())
}

/// An operand that is a stack object.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub struct SlotUse {
    /// The instruction.
    pub inst: Inst,
    /// The operand's index.
    pub index: usize,
    /// The object.
    pub slot: Slot,
}

/// The code that builds a target's frame and takes it down.
pub trait FrameShape {
    /// Builds the frame.
    fn prologue(&self, cursor: &mut Cursor);
    /// Takes it down before an instruction that leaves the function, or that jumps to code with no frame.
    fn epilogue(&self, function: &mut Function, exit: Inst, live: UnitSet);
    /// Moves the stack pointer down.
    fn grow(&self, cursor: &mut Cursor, bytes: u32);
}

/// The stack objects of an allocated function, and what else decides its frame.
///
/// From the stack pointer up lie the outgoing arguments and then the objects, those with the most uses for their size
/// first, where short encodings reach them. Under a stack protector the arrays come last, just below its guard. An
/// object that nothing names gets no room, unless it is a variable that a debugger may show in unoptimised code.
#[derive(Default)]
#[non_exhaustive]
pub struct FrameObjects {
    /// Every mention of a stack object, in layout order, but for those that [`FrameObjects::resolve_near`] has done.
    pub uses: Vec<SlotUse>,
    /// The instructions that leave the function.
    pub exits: Vec<Inst>,
    /// Whether it calls a function that may return to it.
    pub has_calls: bool,
    /// The registers that it writes.
    pub written: UnitSet,
    /// Those that it must save, with the ones that its frame takes. What the program puts in a reserved register outlasts
    /// the function.
    pub to_save: UnitSet,
    /// The room for outgoing arguments, a multiple of the stack's alignment.
    pub outgoing_bytes: u32,
    /// The room for those and for the objects, not rounded.
    pub bytes: u32,
    /// The largest alignment of an object.
    pub align: Align,
    /// How far the incoming arguments that are named reach below the stack pointer on entry.
    pub bytes_below_entry: u32,
    /// The most stack that it takes beyond its frame, as a handler does. The target sets this, for reports of stack usage.
    pub bytes_beyond: u32,
    /// The stack pointer, and the register that holds it as the prologue left it.
    bases: [Option<PhysReg>; 2],
    /// At first, the number of uses.
    offsets: EntityVec<Slot, u32>,
    order: Vec<(u8, u64, Slot)>,
    /// Those that have a place.
    placed: Vec<Slot>,
    /// The opcodes in the roles of [`MARKS`], and the instructions that have one.
    mark_opcodes: [Option<Opcode>; 3],
    marks: Vec<Inst>,
    immediates: Immediates,
}

impl FrameObjects {
    fn lay_out(&mut self, function: &Function, machine: &Machine, level: Level) -> Result<()> {
        let (rules, stack_align) = (machine.rules, machine.stack_align());
        self.bases = [RegisterRole::StackPointer, RegisterRole::FrameBase].map(|role| machine.register(role));
        self.mark_opcodes = MARKS.map(|role| machine.opcodes(role).next());
        self.survey(function, rules);
        let owned = machine.units(RegisterRole::Reserved).without(machine.units(RegisterRole::ReturnAddress));
        self.to_save = (self.written | machine.frame_registers(function)) & machine.needs_saving().without(owned);
        self.immediates.turn_to(rules);
        if let Some(used) = self.uses.first().filter(|_| function.attributes.naked) {
            return Err(Error::new("a naked function cannot use the stack").at(function[used.inst].origin));
        }
        (self.outgoing_bytes, self.bytes_below_entry, self.align) = (0, 0, Align::BYTE);
        self.bytes_beyond = 0;
        self.order.clear();
        self.placed.clear();
        let keeps_variables = level == Level::None && !function.attributes.naked;
        let is_guarded = function.slots.values().iter().any(|slot| slot.kind == SlotKind::Guard);
        for (slot, data) in function.slots.iter() {
            let uses = u64::from(std::mem::take(&mut self.offsets[slot]));
            let tier = match data.kind {
                SlotKind::Outgoing => {
                    let align = function.attributes.stack_align.map_or(stack_align, |own| own.max(stack_align));
                    let size = data.size.checked_next_multiple_of(align.bytes()).unwrap_or(data.size);
                    self.outgoing_bytes = self.outgoing_bytes.max(size);
                    continue;
                }
                SlotKind::Local | SlotKind::Array if uses == 0 && keeps_variables && data.size > 0 => 1,
                _ if uses == 0 => continue,
                SlotKind::Incoming(offset) => {
                    self.placed.push(slot);
                    self.bytes_below_entry = self.bytes_below_entry.max(offset.min(0).unsigned_abs());
                    continue;
                }
                SlotKind::Guard => 2,
                kind => u8::from(is_guarded && kind == SlotKind::Array),
            };
            self.order.push((tier, (u64::from(data.size) << 12) / uses.max(1), slot));
            self.placed.push(slot);
        }
        self.order.sort_unstable();
        let mut end = u64::from(self.outgoing_bytes);
        for &(.., slot) in &self.order {
            let data = &function.slots[slot];
            let start = end.next_multiple_of(data.align.bytes().into());
            // Even an empty object has an address of its own.
            end = start + u64::from(data.size.max(1));
            (self.offsets[slot], self.align) = (start as u32, self.align.max(data.align));
        }
        if end > MAX_FRAME_BYTES {
            return Err(Error::new(format!("the function needs {end} bytes of stack, and the limit is 1 GiB")));
        }
        if self.align > stack_align {
            return Err(Error::new("a stack object is more aligned than the stack"));
        }
        self.bytes = end as u32;
        Ok(())
    }

    fn survey(&mut self, function: &Function, rules: &RuleSet) {
        self.uses.clear();
        self.exits.clear();
        self.marks.clear();
        (self.has_calls, self.written) = (false, UnitSet::EMPTY);
        self.offsets.reset(function.slots.len(), 0);
        for block in function.blocks() {
            function.insts(block).for_each(|inst| self.note(function, inst, rules));
        }
    }

    #[inline(always)]
    fn note(&mut self, function: &Function, inst: Inst, rules: &RuleSet) {
        let props = rules.props(function.opcode(inst));
        if props.intersects(Props::RETURN | Props::CALL | Props::MOVES_LIST) {
            self.exits.extend(props.contains(Props::RETURN).then_some(inst));
            self.has_calls |= props.contains(Props::CALL) && !props.contains(Props::RETURN);
            self.written |= Effects::of(function, inst, rules).writes;
        }
        let (results, operands) = (function.result_count(inst), function.operands(inst));
        // No mark has more operands than this.
        if operands.len() <= 1 && self.mark_opcodes.contains(&Some(function.opcode(inst))) {
            self.marks.push(inst);
        }
        for (index, operand) in operands.iter().enumerate() {
            if let Operand::Reg(reg) = *operand {
                if index < results {
                    self.written |= rules.units(reg);
                }
            } else if let Operand::Slot(slot) = *operand {
                self.uses.push(SlotUse { inst, index, slot });
                self.offsets[slot] += 1;
            } else if let Operand::Writes(units) = *operand {
                self.written |= units.unpack();
                self.has_calls |= assembly_may_call(function, inst);
            }
        }
    }

    /// The base register and the offset that a mention of an object stands for, with the offset after it added.
    ///
    /// # Errors
    /// If the instruction has no offset.
    #[inline(always)]
    pub fn address(&self, function: &Function, used: &SlotUse, frame_bytes: u32) -> Result<(PhysReg, i64)> {
        let Some(added) = function.operands(used.inst).get(used.index + 1).and_then(|offset| offset.imm()) else {
            return Err(Error::new("a stack object has no offset after it").at(function[used.inst].origin));
        };
        let is_left_behind = function.attributes.dynamic_stack && function.slots[used.slot].kind != SlotKind::Outgoing;
        let base = self.bases[usize::from(is_left_behind)]
            .ok_or_else(|| Error::new("the target has no `role stack_pointer`, or no `role frame_base`"))?;
        Ok((base, self.offset(function, used.slot, frame_bytes) + added))
    }

    /// Gives each mention its [address](FrameObjects::address) if the instruction can hold the offset, and leaves only
    /// the others in `uses`.
    ///
    /// # Errors
    /// If an instruction has no offset.
    pub fn resolve_near(&mut self, function: &mut Function, frame_bytes: u32) -> Result<()> {
        let mut kept = 0;
        for place in 0..self.uses.len() {
            let used @ SlotUse { inst, index, .. } = self.uses[place];
            let (base, offset) = self.address(function, &used, frame_bytes)?;
            if self.immediates.fits(function.opcode(inst), index + 1, offset) {
                let operands = function.allocated_operands_mut(inst);
                (operands[index], operands[index + 1]) = (base.into(), offset.into());
            } else {
                (self.uses[kept], kept) = (used, kept + 1);
            }
        }
        self.uses.truncate(kept);
        Ok(())
    }

    /// Adds the prologue and the epilogues: where shrink wrapping has left its marks, or else on entry and at every
    /// exit. Outgoing arguments lie at the stack pointer, so each `allocate` is followed by new room for them.
    pub fn add_code(&self, function: &mut Function, machine: &Machine, shape: &impl FrameShape) {
        let rules = machine.rules;
        let [allocate, prologue, _] = self.mark_opcodes;
        let Some(entry) = function.entry().filter(|_| !function.attributes.naked) else {
            return;
        };
        let leave = |function: &mut Function, exit| {
            let returns = rules.props(function.opcode(exit)).contains(Props::RETURN);
            shape.epilogue(
                function,
                exit,
                if returns { Effects::of(function, exit, rules).reads } else { UnitSet::ALL },
            );
        };
        let mut is_marked = false;
        for &inst in &self.marks {
            let (opcode, Some(next)) = (Some(function.opcode(inst)), function.next(inst)) else { continue };
            if opcode == allocate {
                shape.grow(&mut Cursor::before(function, next), self.outgoing_bytes);
                continue;
            }
            if opcode == prologue {
                shape.prologue(&mut Cursor::before(function, inst))
            } else {
                leave(function, next)
            }
            function.remove(inst);
            is_marked = true;
        }
        if !is_marked {
            shape.prologue(&mut Cursor::new(function, Position::after_phis(function, entry)));
            self.exits.iter().for_each(|&exit| leave(function, exit));
        }
    }

    /// How far an object lies above the stack pointer, once that is `frame_bytes` below its value on entry.
    #[inline]
    fn offset(&self, function: &Function, slot: Slot, frame_bytes: u32) -> i64 {
        match function.slots[slot].kind {
            SlotKind::Incoming(offset) => i64::from(frame_bytes) + i64::from(offset),
            _ => self.offsets[slot].into(),
        }
    }
}

/// Makes room for so many bytes of objects in a prologue, by `grow`. If the function asks, it touches each page on the way
/// by storing whatever a register holds.
pub fn take_stack(cursor: &mut Cursor, machine: &Machine, mut bytes: u32, grow: impl Fn(&mut Cursor, u32)) {
    let any = machine.abi().files[machine.abi().files.len() - 1].registers[0];
    let store = machine.opcode_for(InstRole::Spill, &[any]).zip(machine.register(RegisterRole::StackPointer));
    while let Some((opcode, top)) = store.filter(|_| cursor.function.attributes.probes_stack && bytes >= PROBE_STEP) {
        grow(cursor, PROBE_STEP);
        let idle = (3..machine.rules.inst(opcode).operands.len()).filter_map(|index| machine.rules.idle(opcode, index));
        cursor.emit(
            opcode,
            0,
            &Vec::from_iter([any.into(), top.into(), 0.into()].into_iter().chain(idle.map(idle_operand))),
        );
        bytes -= PROBE_STEP;
    }
    grow(cursor, bytes);
}

/// Whether an instruction is inline assembly that asks for the stack to be as it is at a call.
#[inline]
fn assembly_may_call(function: &Function, inst: Inst) -> bool {
    matches!(*function.inputs(inst), [Operand::Asm(asm), ..] if function.asms[asm].clobbers.iter().any(|name| name == "sp"))
}

/// Keeps the registers that the frame has taken across inline assembly that clobbers them. `transfer` pushes them all or,
/// if told that the assembly has run, pops them. `written` is what the function writes. Says whether any was pushed.
///
/// # Errors
/// If the assembly wants an operand in such a register.
pub fn keep_across_assembly(
    function: &mut Function,
    rules: &RuleSet,
    taken: UnitSet,
    written: UnitSet,
    transfer: impl Fn(&mut Cursor, bool),
) -> Result<bool> {
    let next = |function: &Function, from| function.find_by_opcode(from, |opcode| opcode == op::INLINEASM);
    let mut found = if written.overlaps(taken) { next(function, 0) } else { None };
    let mut is_pushed = false;
    while let Some(inst) = found {
        let mut named = function.operands(inst).iter().filter_map(|operand| operand.reg());
        if let Some(reg) = named.find(|&reg| rules.units(reg).overlaps(taken)) {
            let name = rules.register(reg).name;
            return Err(Error::new(format!(
                "inline assembly has an operand in {name}, which this function's frame needs"
            ))
            .note("use another register")
            .at(function[inst].origin));
        }
        if Effects::of(function, inst, rules).writes.overlaps(taken) {
            transfer(&mut Cursor::before(function, inst), false);
            transfer(&mut Cursor::new(function, Position::after(function, inst)), true);
            is_pushed = true;
        }
        found = next(function, inst.index() + 1);
    }
    Ok(is_pushed)
}
