//! A function's accesses in a form that is quick to search, and which of them may touch the same bytes.

use tinsel_ir::Context;
use tinsel_ir::analysis::Cfg;
use tinsel_ir::insts::table;
use tinsel_ir::mir::{Block, EntityVec, Function, Inst, Operand, Slot, Symbol, Value, is_block_operation};
use tinsel_ir::op::{self, view};
use tinsel_ir::tables::Props;
use tinsel_selector::alias::{may_alias, must_stay_ordered};

use super::objects::{Objects, address};

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum Base {
    Slot(Slot),
    Symbol(Symbol),
    Value(Value),
}

/// Some bytes at a constant distance from a base.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct Location {
    pub base: Base,
    pub offset: i64,
    pub size: u32,
}

impl Location {
    pub fn of(function: &Function, pointer: Value, size: u32) -> Location {
        let (base, offset) = function.base_and_offset(pointer);
        match function.def(base).and_then(|def| function.addressed_object(def)) {
            Some(Operand::Slot(slot)) => Location { base: Base::Slot(slot), offset, size },
            Some(Operand::Symbol(symbol, start)) => {
                Location { base: Base::Symbol(symbol), offset: offset.wrapping_add(start.into()), size }
            }
            _ => Location { base: Base::Value(base), offset, size },
        }
    }

    /// How far into these bytes some others start, if they lie wholly inside.
    pub fn place_of(self, other: Location) -> Option<u32> {
        let place = u32::try_from(other.offset.checked_sub(self.offset)?).ok()?;
        (self.base == other.base && other.size > 0 && place.checked_add(other.size)? <= self.size).then_some(place)
    }
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Kind {
    Load,
    Store,
    /// A plain block copy or fill. The location is its destination.
    Block,
    /// The start or the end of a lifetime.
    Marker(Slot),
    Other,
}

/// An instruction that has to do with memory.
#[derive(Clone, Copy)]
pub struct Event {
    pub inst: Inst,
    pub kind: Kind,
    pub location: Option<Location>,
    /// The stack object that the location is in, if no pointer from elsewhere reaches that.
    pub private: Option<Slot>,
}

pub struct Memory {
    pub objects: Objects,
    pub events: Vec<Event>,
    /// Where each block's events are.
    pub spans: EntityVec<Block, (u32, u32)>,
}

impl Memory {
    pub fn find(function: &Function, cfg: &Cfg, context: &Context) -> Memory {
        let objects = Objects::find(function, cfg);
        let mut memory = Memory { objects, events: Vec::new(), spans: table(function.block_count(), (0, 0)) };
        for &block in cfg.order() {
            let start = memory.events.len() as u32;
            for inst in function.insts(block) {
                if context.rules().props(function.opcode(inst)).intersects(Props::MEMORY) {
                    memory.events.push(memory.describe(function, inst));
                }
            }
            memory.spans[block] = (start, memory.events.len() as u32);
        }
        memory
    }

    pub fn describe(&self, function: &Function, inst: Inst) -> Event {
        let kind = match function.opcode(inst) {
            op::G_LIFETIME_START | op::G_LIFETIME_END => Kind::Marker(function.view(inst, view::G_LIFETIME_START).slot),
            _ if !function.has_only_plain_accesses(inst) => Kind::Other,
            op::G_LOAD | op::G_ZEXTLOAD | op::G_SEXTLOAD => Kind::Load,
            op::G_STORE => Kind::Store,
            opcode if is_block_operation(opcode) => Kind::Block,
            _ => Kind::Other,
        };
        let pointer = matches!(kind, Kind::Load | Kind::Store | Kind::Block).then(|| address(function, inst, 0));
        let location = pointer.map(|pointer| Location::of(function, pointer, function.mems(inst)[0].size));
        let slot = pointer.and_then(|pointer| self.objects.place(pointer)).map(|place| place.slot);
        Event { inst, kind, location, private: slot.filter(|&slot| self.objects.is_private(slot)) }
    }

    pub fn in_block(&self, block: Block) -> std::ops::Range<usize> {
        self.spans[block].0 as usize..self.spans[block].1 as usize
    }
}

/// Whether an event may touch the bytes of a plain load or store, and one of the two writes. The base of that access
/// must have the same value at both.
pub fn conflicts(function: &Function, context: &Context, access: &Event, other: &Event) -> bool {
    let Some(own) = access.location else { return true };
    match (other.kind, other.location) {
        (Kind::Marker(slot), _) => own.base == Base::Slot(slot) || access.private == Some(slot),
        (Kind::Load, _) if access.kind == Kind::Load => false,
        (Kind::Block, _) if access.kind != Kind::Load => {
            may_alias(function, context.module, context.rules(), access.inst, other.inst)
        }
        _ if access.private != other.private => false,
        (_, Some(theirs))
            if theirs.base == own.base && theirs.size > 0 && theirs.offset.abs_diff(own.offset) < 1 << 15 =>
        {
            theirs.offset - own.offset < own.size.into() && own.offset - theirs.offset < theirs.size.into()
        }
        _ => {
            may_alias(function, context.module, context.rules(), access.inst, other.inst)
                || other.kind == Kind::Other && must_stay_ordered(function, context.rules(), access.inst, other.inst)
        }
    }
}
