//! The unknowns, and the addresses of objects.

use tinsel_ir::mir::{Align, Block, Definition, HelperSymbol, Slot, SlotKind, Symbol, SymbolKind};
use tinsel_tables::PhysReg;

use super::access::Range;
use super::check::Check;
use super::code::Local;
use super::failure::{Going, unsupported};
use super::path::{Memory, Path, Side};
use super::registers::Source;
use super::replay::Epoch;
use crate::logic::Term;

/// What a variable stands for. No path gives one name two values.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Name {
    Param(usize),
    Unit(Source, usize),
    Fixed(PhysReg),
    StackPointer,
    /// The area for the arguments of calls, until the frame is laid out.
    Outgoing,
    Symbol(Symbol),
    Helper(HelperSymbol),
    Slot(Slot),
    Loaded(Memory, Range),
    /// In a replay: what an address holds, from a point on.
    Byte(Epoch, u128),
    /// A result of the call or the like that left this state of memory.
    Result(Memory, usize),
    /// What differs between the ways into a block, by the order in which it was found.
    Joined(Block, u32),
    /// How often a loop has gone round.
    Trips(Block),
    /// What a stack object holds before it is set.
    NeverSet,
    /// What a local holds that nothing has set.
    Unset(Side, Local),
    /// What an instruction leaves open: by its template, the step there, and its first inputs.
    Choice(u32, usize, [Term; 2]),
    /// The upper bits of a register that takes a narrower value.
    Unspecified,
}

/// Something in memory that can always be read.
#[derive(Clone, Copy, Default)]
pub struct Object {
    pub size: u64,
    pub is_constant: bool,
    /// Its address is not null.
    pub exists: bool,
    /// The address that a word of the back end's holds.
    pub holds: Option<Term>,
    /// The old code has no such stack object.
    pub is_new: bool,
}

impl Check<'_> {
    #[inline]
    pub fn variable(&mut self, name: Name, width: u32) -> Term {
        *self.names.entry((name, width)).or_insert_with(|| {
            let variable = self.terms.fresh(width);
            self.replay.iter_mut().for_each(|replay| replay.give_value(name, width, variable));
            variable
        })
    }

    pub fn aligned(&mut self, name: Name, width: u32, align: Align) -> Term {
        let zeros = align.log2().min(width - 1);
        let upper = self.variable(name, width - zeros);
        if zeros == 0 {
            return upper;
        }
        let zeros = self.terms.constant(0, zeros);
        self.terms.concat(upper, zeros)
    }

    pub fn pointer_bits(&self) -> u32 {
        self.machine.abi().pointer.bits()
    }

    pub fn symbol_address(&mut self, symbol: Symbol) -> Term {
        let data = &self.module[symbol];
        let align = if data.kind == SymbolKind::Data { data.align } else { Align::BYTE };
        let address = self.aligned(Name::Symbol(symbol), self.pointer_bits(), align);
        let size = || if let Definition::Data(contents) = &data.definition { contents.size() } else { 0 };
        self.objects.entry(address).or_insert_with(|| Object {
            size: size(),
            is_constant: data.constant,
            exists: data.definition != Definition::Undefined && data.space == 0,
            ..Object::default()
        });
        address
    }

    pub fn helper_address(&mut self, helper: HelperSymbol) -> Going<Term> {
        let holds = match helper {
            HelperSymbol::External(_) => None,
            HelperSymbol::ExternalAddress(name) => Some(self.helper_address(HelperSymbol::External(name))?),
            HelperSymbol::Address(symbol) => Some(self.symbol_address(symbol)),
            HelperSymbol::Words(_) => return unsupported("a constant vector in memory"),
            _ => return unsupported("a word that the linker fills in"),
        };
        let address = self.variable(Name::Helper(helper), self.pointer_bits());
        self.objects.insert(address, Object { holds, ..Object::default() });
        Ok(address)
    }

    /// Takes it that an address in or just after a stack object or a symbol that the module defines is not 0.
    pub fn assume_object_is_not_null(&mut self, path: &mut Path, address: Term) {
        let Range { base, offset, .. } = self.range(address, 0);
        if self.objects.get(&base).is_some_and(|object| object.exists && (0..=object.size as i64).contains(&offset)) {
            let null = self.terms.like(address, 0);
            let is_null = self.terms.eq(address, null);
            let exists = self.terms.not(is_null);
            self.assume(&mut path.past.facts, exists);
        }
    }

    /// An address at some distance from the stack pointer on entry.
    pub fn on_stack(&mut self, offset: i64) -> Term {
        self.terms.offset(self.entry_stack_pointer, offset as u128)
    }

    pub fn outgoing_area(&mut self) -> Term {
        self.aligned(Name::Outgoing, self.pointer_bits(), self.machine.stack_align())
    }

    pub fn slot_address(&mut self, side: Side, slot: Slot) -> Going<Term> {
        let slot = if side == Side::Old { self.hosts.get(&slot).copied().unwrap_or(slot) } else { slot };
        let Some(&data) = self.new.function.slots.get(slot) else { return unsupported("a stack object that is gone") };
        Ok(match (data.kind, data.from_entry) {
            (SlotKind::Incoming(offset), _) | (_, Some(offset)) => self.on_stack(offset.into()),
            _ if self.new.is_framed() => return unsupported("a stack object that has no place"),
            (SlotKind::Outgoing, _) => self.outgoing_area(),
            (SlotKind::Spill, _) => return unsupported("such a use of a spill slot"),
            _ => {
                let address = self.aligned(Name::Slot(slot), self.pointer_bits(), data.align);
                let is_new = self.old.function.slots.get(slot).is_none();
                self.objects
                    .insert(address, Object { size: data.size.into(), is_new, exists: true, ..Object::default() });
                address
            }
        })
    }
}
