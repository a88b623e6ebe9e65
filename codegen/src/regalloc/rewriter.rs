//! The edits that both allocators make to a function.

use smallvec::SmallVec;
use tinsel_ir::mir::{
    Access, Align, Cursor, Function, Inst, MemOperand, Operand, Position, Slot, SlotData, SlotKind, Value,
};
use tinsel_ir::tables::{ClassId, Idle, InstRole, Opcode, OperandKind, PhysReg, Props, RuleSet, UnitSet};
use tinsel_ir::{Error, Result, op};

use super::{RegisterFile, Request};

/// More would make some targets realign the stack.
const MAX_SPILL_ALIGN: Align = Align::of(8);

pub(crate) fn idle_operand(idle: Idle) -> Operand {
    match idle {
        Idle::Zero(reg) => reg.into(),
        Idle::Number(number) => number.into(),
    }
}

pub(super) struct Rewriter<'a> {
    pub function: &'a mut Function,
    pub rules: &'static RuleSet,
    pub file: &'a RegisterFile,
    pub request: &'a Request<'a>,
    written: UnitSet,
    /// A register that had to go to or from memory, and the role that no instruction plays for it.
    stranded: Option<(PhysReg, InstRole)>,
    /// The opcodes of the latest spill and reload, each with its operands after the offset.
    idle: [(Option<Opcode>, SmallVec<[Operand; 2]>); 2],
}

impl<'a> Rewriter<'a> {
    pub fn new(function: &'a mut Function, file: &'a RegisterFile, request: &'a Request) -> Rewriter<'a> {
        Rewriter {
            function,
            rules: request.machine.rules,
            file,
            request,
            written: UnitSet::EMPTY,
            stranded: None,
            idle: Default::default(),
        }
    }

    /// The units that the function now writes.
    pub fn finish(self) -> Result<UnitSet> {
        let Some((reg, role)) = self.stranded else { return Ok(self.written) };
        Err(Error::new(format!("the target has no `role {}` for {}", role.name(), self.rules.register(reg).name)))
    }

    pub fn written(&self) -> UnitSet {
        self.written
    }

    #[inline]
    pub fn note_written(&mut self, units: UnitSet) {
        self.written |= units;
    }

    #[inline]
    pub fn is_terminator(&self, inst: Inst) -> bool {
        self.rules.props(self.function.opcode(inst)).contains(Props::TERMINATOR)
    }

    /// The bytes that a register of this class fills.
    #[inline]
    pub fn spill_size(&self, class: ClassId) -> u32 {
        let class = self.rules.class(class);
        class.order.first().map_or(class.ty.bytes(), |&reg| u32::from(self.rules.register(reg).bits).div_ceil(8))
    }

    pub fn new_slot(&mut self, size: u32) -> Slot {
        self.function.slots.push(SlotData::new(SlotKind::Spill, size, Align::of(size.into()).min(MAX_SPILL_ALIGN)))
    }

    /// The definition of a value, if running it again anywhere gives the same value in any register of its class.
    #[inline]
    pub fn recipe(&self, value: Value) -> Option<Inst> {
        let function = &*self.function;
        let def = function.def(value)?;
        let is_constant = |operand: &Operand| match *operand {
            Operand::Reg(reg) => self.rules.is_zero(reg),
            _ => matches!(operand, Operand::Imm(_) | Operand::Symbol(..) | Operand::Helper(_) | Operand::Slot(_)),
        };
        if function.result_count(def) != 1 || !function.inputs(def).iter().all(is_constant) {
            return None;
        }
        let (info, mems) = (self.rules.inst(function.opcode(def)), function.mems(def));
        let reads_constant = !mems.is_empty() && mems.iter().all(|mem| mem.invariant && mem.is_plain());
        let suits_class = match info.operands.first()?.kind {
            OperandKind::Register(class) => self.file.usable(class).includes(self.file.usable(function.class(value)?)),
            _ => function.opcode(def) == op::G_IMPLICIT_DEF,
        };
        let is_pure = !info.props.intersects(Props::PINNED) && (!info.props.contains(Props::LOADS) || reads_constant);
        (suits_class && is_pure).then_some(def)
    }

    pub fn cursor(&mut self, at: Position) -> Cursor<'_> {
        match at {
            Position::Before(inst) => Cursor::before(self.function, inst),
            Position::End(_) => Cursor::new(self.function, at),
        }
    }

    /// Runs a [`recipe`](Self::recipe), which may have been removed since, into a register.
    pub fn rematerialize(&mut self, at: Position, reg: PhysReg, recipe: Inst) {
        if self.function.opcode(recipe) != op::G_IMPLICIT_DEF {
            self.repeat(at, reg.into(), recipe);
            self.written |= self.file.units(reg);
        }
    }

    /// How many machine instructions a recipe is.
    #[inline]
    pub fn length(&self, recipe: Inst) -> usize {
        let opcode = self.function.opcode(recipe);
        if opcode == op::G_IMPLICIT_DEF { 0 } else { self.rules.inst(opcode).lines.into() }
    }

    /// Adds a recipe with another result.
    pub fn repeat(&mut self, at: Position, result: Operand, recipe: Inst) -> Inst {
        let data = self.function[recipe];
        let mut operands = SmallVec::<[Operand; 4]>::from_slice(self.function.operands(recipe));
        operands[0] = result;
        let mems = SmallVec::<[MemOperand; 1]>::from_slice(self.function.mems(recipe));
        let origin = data.origin.with_point(self.cursor(at).origin.point());
        let inst = self.function.insert(at, data.opcode, 1, &operands, origin);
        self.function.set_mems(inst, &mems);
        self.function[inst].rule = data.rule;
        inst
    }

    pub fn copy(&mut self, at: Position, to: PhysReg, from: PhysReg) {
        if to != from {
            self.cursor(at).copy(to, from);
            self.written |= self.file.units(to);
        }
    }

    pub fn spill(&mut self, at: Position, reg: PhysReg, slot: Slot) {
        self.access_slot(at, InstRole::Spill, reg, slot);
    }

    pub fn reload(&mut self, at: Position, reg: PhysReg, slot: Slot) {
        self.access_slot(at, InstRole::Reload, reg, slot);
        self.written |= self.file.units(reg);
    }

    /// Makes an instruction that names no value a reload if it has a result, and else a spill.
    pub fn become_transfer(&mut self, inst: Inst, reg: PhysReg, slot: Slot) {
        match self.function.result_count(inst) {
            0 => self.spill(Position::Before(inst), reg, slot),
            _ => self.reload(Position::Before(inst), reg, slot),
        }
        self.function.remove_inline(inst);
    }

    #[inline(always)]
    fn access_slot(&mut self, at: Position, role: InstRole, reg: PhysReg, slot: Slot) {
        let Some(opcode) = self.file.transfer(role, reg) else {
            return self.stranded = Some((reg, role));
        };
        let (access, results) = if role == InstRole::Spill { (Access::Store, 0) } else { (Access::Load, 1) };
        let bytes = self.rules.register(reg).bits.div_ceil(8);
        let mem = MemOperand::of_slot(access, slot, bytes.into(), self.function.slots[slot].align);
        let (usual, count) = ([reg.into(), slot.into(), 0.into()], self.rules.inst(opcode).operands.len());
        if count <= usual.len() {
            let origin = self.cursor(at).origin;
            let inst = self.function.insert_inline(at, opcode, results, &usual, origin);
            return self.function.set_mems(inst, &[mem]);
        }
        let (known, idle) = &mut self.idle[results];
        if known.replace(opcode) != Some(opcode) {
            let operand = |index| idle_operand(self.rules.idle(opcode, index).expect("the role's check has tried it"));
            *idle = (usual.len()..count).map(operand).collect();
        }
        let mut operands = SmallVec::<[Operand; 5]>::from_slice(&usual);
        operands.extend_from_slice(idle);
        self.cursor(at).emit_access(opcode, results, &operands, mem);
    }
}
