//! One version of a function, ready to be run on terms.

use std::sync::Arc;

use tinsel_ir::analysis::Cfg;
use tinsel_ir::mir::{
    Block, Entity, EntityVec, Function, Inst, Module, Operand, Origin, Slot, SlotKind, StackProtector, Value,
};
use tinsel_ir::verify::Phase;
use tinsel_ir::{Machine, op};
use tinsel_tables::{InstRole, PhysReg, Props, UnitSet};

use super::Version;
use super::liveness::{Live, live_at_starts};
use super::template::{Template, Templates};

/// Something other than a register that holds a value: an SSA value, a spill slot, or a word that a prologue saves.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Local(pub u32);

impl From<Value> for Local {
    fn from(value: Value) -> Local {
        Local(value.index() as u32)
    }
}

#[derive(Clone)]
pub enum Kind {
    Declared(Arc<Template>),
    /// A generic opcode that the validator knows by name.
    Builtin,
    Spill(PhysReg, Slot),
    Reload(PhysReg, Slot),
    /// It may do anything, so both versions must do it alike.
    Opaque,
}

pub struct Code<'a> {
    pub version: Version<'a>,
    pub function: &'a Function,
    pub cfg: Cfg,
    /// Without the phis, and what makes no code.
    pub blocks: EntityVec<Block, Vec<(Inst, Kind)>>,
    /// What is live once a block's phis have their values.
    pub live: EntityVec<Block, Live>,
    pub has_markers: bool,
}

impl<'a> Code<'a> {
    pub fn new(
        version: Version<'a>,
        machine: &Machine,
        templates: &mut Templates,
        spills_are_memory: bool,
        earlier: Option<&Function>,
    ) -> Code<'a> {
        let (function, mut cfg, mut blocks) = (version.function, Cfg::default(), EntityVec::default());
        // Final blocks no longer name the next one. The new code's graph is only a guide, so an earlier one will do.
        let earlier = earlier.filter(|it| version.phase == Phase::Final && it.block_count() == function.block_count());
        cfg.compute(earlier.unwrap_or(function), machine.rules);
        blocks.reset(function.block_count(), Vec::new());
        let plays = |role, inst| machine.opcodes(role).any(|opcode| opcode == function.opcode(inst));
        let mut has_markers = false;
        let mut kind = |inst: Inst| {
            Some(match (function.opcode(inst), function.operands(inst)) {
                (op::G_PHI, _) => return None,
                (op::G_LIFETIME_START | op::G_LIFETIME_END, _) => {
                    has_markers = true;
                    return None;
                }
                (opcode, _) if BUILTINS.contains(&opcode) => Kind::Builtin,
                (_, []) if plays(InstRole::Prologue, inst) || plays(InstRole::Epilogue, inst) => return None,
                (_, &[Operand::Reg(reg), Operand::Slot(slot), Operand::Imm(offset)])
                    if !spills_are_memory
                        && function.slots[slot].kind == SlotKind::Spill
                        && (offset == 0
                            || 8 * function.slots[slot].size <= machine.rules.register(reg).bits.into())
                        && machine.takes(function.opcode(inst), &[reg]) =>
                {
                    match (plays(InstRole::Spill, inst), plays(InstRole::Reload, inst)) {
                        (true, _) => Kind::Spill(reg, slot),
                        (_, true) => Kind::Reload(reg, slot),
                        _ => templates.of(function, inst, machine).map_or(Kind::Opaque, Kind::Declared),
                    }
                }
                _ => templates.of(function, inst, machine).map_or(Kind::Opaque, Kind::Declared),
            })
        };
        let mut insts = Vec::new();
        for block in function.blocks() {
            insts.extend(function.insts(block).filter_map(|inst| Some((inst, kind(inst)?))));
            blocks[block].append(&mut insts);
        }
        let mut code = Code { version, function, cfg, blocks, live: EntityVec::default(), has_markers };
        code.live = live_at_starts(&code, machine);
        code
    }

    /// Generic code in which the markers of lifetimes are events, which must stay as they are.
    pub fn with_markers(version: Version<'a>, machine: &Machine, templates: &mut Templates) -> Code<'a> {
        let mut code = Code::new(version, machine, templates, false, None);
        if std::mem::take(&mut code.has_markers) {
            for block in version.function.blocks() {
                let mut others = std::mem::take(&mut code.blocks[block]).into_iter().peekable();
                let kind = |inst| others.next_if(|other| other.0 == inst).unwrap_or((inst, Kind::Opaque));
                let insts = version.function.insts(block).filter(|&inst| version.function.opcode(inst) != op::G_PHI);
                code.blocks[block] = insts.map(kind).collect();
            }
        }
        code
    }

    pub fn spilled(&self, slot: Slot) -> Local {
        Local((self.function.value_count() + slot.index()) as u32)
    }

    pub fn local_count(&self) -> usize {
        self.function.value_count() + self.function.slots.len()
    }

    pub fn is_selected(&self) -> bool {
        self.version.phase >= Phase::Selected
    }

    pub fn is_framed(&self) -> bool {
        self.version.phase >= Phase::Framed
    }

    pub fn has_block(&self, block: Block) -> bool {
        block.index() < self.function.block_count() && self.cfg.position(block).is_some()
    }

    /// The registers that an instruction lists as read and as written.
    pub fn listed(&self, inst: Inst) -> (UnitSet, UnitSet) {
        self.function.inputs(inst).iter().fold(Default::default(), |(reads, writes), operand| match operand {
            Operand::Reads(units) => (reads | units.unpack(), writes),
            Operand::Writes(units) => (reads, writes | units.unpack()),
            _ => (reads, writes),
        })
    }
}

/// Whether a later version is an earlier one again, and means the same.
pub fn is_same(earlier: Version, later: Version) -> bool {
    let (a, b) = (earlier.function, later.function);
    let kind = |phase| [Phase::Legal, Phase::Selected, Phase::Allocated, Phase::Framed].map(|start| phase >= start);
    let is_same = |inst| {
        (a.opcode(inst), a[inst].flags, a.result_count(inst), a.mems(inst))
            == (b.opcode(inst), b[inst].flags, b.result_count(inst), b.mems(inst))
            && a.operands(inst) == b.operands(inst)
    };
    let is_same_block =
        |block| a.label(block) == b.label(block) && a.insts(block).eq(b.insts(block)) && a.insts(block).all(is_same);
    kind(earlier.phase) == kind(later.phase)
        && a.blocks().eq(b.blocks())
        && a.blocks().all(is_same_block)
        && (&a.signature, a.slots.values(), a.helpers.values()) == (&b.signature, b.slots.values(), b.helpers.values())
        && (a.jump_tables.values(), a.call_sites.values()) == (b.jump_tables.values(), b.call_sites.values())
        && a.value_count() == b.value_count()
        && a.values().all(|value| {
            a.ty(value) == b.ty(value) && (earlier.phase < Phase::Selected || a.class(value) == b.class(value))
        })
}

const BUILTINS: [tinsel_tables::Opcode; 13] = [
    op::COPY,
    op::G_CONSTANT,
    op::G_GLOBAL_VALUE,
    op::G_FRAME_INDEX,
    op::G_IMPLICIT_DEF,
    op::G_ARBITRARY,
    op::G_FREEZE,
    op::G_ASSERT_ZEXT,
    op::G_ASSERT_SEXT,
    op::G_ASSERT_ALIGN,
    op::G_PARAMS,
    op::G_SWITCH,
    op::G_UNREACHABLE,
];

/// What a function has, as it comes, that the validator has no model of.
pub fn obstacle(function: &Function, module: &Module, machine: &Machine) -> Option<(String, Origin)> {
    let attributes = &function.attributes;
    let of_function = [
        (attributes.naked, "a naked function"),
        (attributes.interrupt.is_some(), "an interrupt handler"),
        (
            function.signature.nonsecure || function.call_sites.values().iter().any(|call| call.signature.nonsecure),
            "a change of the security state",
        ),
        (attributes.calls_returns_twice, "a call that returns twice"),
        (attributes.personality.is_some(), "landing pads"),
        (attributes.changes_float_mode, "a change of the rounding mode"),
        (attributes.stack_protector != StackProtector::Off, "a stack protector"),
        (attributes.stack_align.is_some() || attributes.dynamic_stack, "a stack pointer that moves at run time"),
        (
            function.slots.values().iter().any(|slot| slot.align > machine.stack_align()),
            "an object that is more aligned than the stack",
        ),
    ];
    let of_operand = |operand: &Operand| match *operand {
        Operand::Value(value) if function.ty(value).is_vector() => Some("vectors"),
        Operand::Value(value) if function.ty(value).bits() > 128 => Some("values of over 128 bits"),
        Operand::Symbol(symbol, _) if module[symbol].tls.is_some() => Some("thread-local variables"),
        _ => None,
    };
    let of_inst = |inst: Inst| {
        let (opcode, mems) = (function.opcode(inst), function.mems(inst));
        let info = machine.rules.inst(opcode);
        let reads_frame =
            [op::G_DYN_STACKALLOC, op::G_STACKSAVE, op::G_STACKRESTORE, op::G_FRAME_ADDRESS, op::G_RETURN_ADDRESS];
        let what = match function.operands(inst).iter().find_map(of_operand) {
            Some(what) => what.to_owned(),
            None if reads_frame.contains(&opcode) || info.props.contains(Props::CHANGES_FLOAT_MODE) => {
                format!("`{}`", info.name)
            }
            None if mems.iter().any(|mem| mem.ordering > tinsel_ir::Ordering::Monotonic) => {
                "accesses that acquire or release".to_owned()
            }
            None => return None,
        };
        Some((what, function[inst].origin))
    };
    let found = of_function.iter().find(|test| test.0).map(|test| (test.1.to_owned(), function.origin));
    let (what, origin) =
        found.or_else(|| function.blocks().flat_map(|block| function.insts(block)).find_map(of_inst))?;
    Some((format!("the validator has no model of {what}"), origin))
}
