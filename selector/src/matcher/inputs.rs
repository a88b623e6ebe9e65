//! The instructions that a pattern has matched, and what its expressions can read from them.

use std::cell::Cell;

use tinsel_tables::{Bits, Env, Features, Leaf, MemField, OperandKind, Place, Query};

use super::Matcher;
use crate::Context;
use crate::analysis::KnownBits;
use crate::analysis::alias::pointer_distance;
use crate::mir::{Entity, Function, Inst, Operand, Ty, Value};

/// The matched instructions, by the numbers that tables give them.
pub(super) struct Matched {
    insts: [Inst; 256],
    /// The number of the instruction that each was reached from.
    users: [u8; 256],
    pub wide: u32,
    /// An expression has read more than types, memory operands and features.
    looked_at_values: Cell<bool>,
}

impl Matcher {
    /// Whether any match since the last call has depended on more than types, memory operands and features.
    pub(crate) fn take_looked_at_values(&mut self) -> bool {
        self.matched.looked_at_values.take()
    }
}

impl Default for Matched {
    fn default() -> Matched {
        Matched { insts: [Inst::new(0); 256], users: [0; 256], wide: 0, looked_at_values: Cell::new(false) }
    }
}

impl Matched {
    #[inline]
    pub fn start(&mut self, root: Inst) {
        self.insts[0] = root;
    }

    #[inline]
    pub fn record(&mut self, number: u8, inst: Inst, user: u8) {
        (self.insts[usize::from(number)], self.users[usize::from(number)]) = (inst, user);
    }

    #[inline]
    pub fn root(&self) -> Inst {
        self.insts[0]
    }

    #[inline]
    pub fn inst(&self, number: u8) -> Inst {
        self.insts[usize::from(number)]
    }

    /// A matched instruction and those between it and the root.
    pub fn chain(&self, number: u8) -> impl Iterator<Item = Inst> {
        let numbers = std::iter::successors(Some(number), |&number| Some(self.users[usize::from(number)]));
        numbers.take_while(|&number| number != 0).map(|number| self.inst(number))
    }

    #[inline]
    pub fn operand(&self, function: &Function, place: Place) -> Operand {
        function.operand(self.inst(place.inst), place.operand.into())
    }

    #[inline]
    pub fn ty(&self, function: &Function, place: Place) -> Option<Ty> {
        Some(function.ty(self.operand(function, place).value()?))
    }
}

/// Gives the leaves of expressions their values.
pub(super) struct Inputs<'a> {
    pub matched: &'a Matched,
    pub known: &'a mut KnownBits,
    pub function: &'a Function,
    pub context: &'a Context<'a>,
}

impl Env for Inputs<'_> {
    #[inline]
    fn leaf(&mut self, leaf: Leaf) -> Option<Bits> {
        let Inputs { matched, function, context, .. } = *self;
        let value = |place| matched.operand(function, place).value();
        if !matches!(leaf, Leaf::Mem { .. } | Leaf::Width(_) | Leaf::Feature(_)) {
            matched.looked_at_values.set(true);
        }
        Some(match leaf {
            Leaf::Operand(place) => self.immediate(place)?,
            Leaf::Constant(number) => {
                let inst = matched.inst(number);
                let bits = function.ty(function.value(inst, 0)).bits();
                (bits <= Bits::MAX_WIDTH).then(|| Bits::new(function.imm(inst, 1) as u128, bits))?
            }
            Leaf::Width(place) => Bits::number(matched.ty(function, place)?.element_bits().into()),
            Leaf::Wide => Bits::number(matched.wide.into()),
            Leaf::Query(query, place) => self.query(query, value(place)?)?,
            Leaf::Distance(from, to) => Bits::number(pointer_distance(function, value(from)?, value(to)?)?.into()),
            Leaf::Mem { inst, index, field } => {
                let mem = function.mems(matched.inst(inst)).get(usize::from(index))?;
                Bits::number(match field {
                    MemField::Size => mem.size.into(),
                    MemField::Align => mem.align.bytes().into(),
                    MemField::Space => mem.space.into(),
                    MemField::Ordering => mem.ordering as i128,
                    MemField::Volatile => mem.volatile.into(),
                })
            }
            Leaf::HasFlags(number, flags) => Bits::truth(function[matched.inst(number)].flags.contains(flags)),
            Leaf::Feature(index) => Bits::truth(context.machine.has(Features(1 << index))),
            Leaf::Register(_) | Leaf::Undefined(_) => return None,
        })
    }
}

impl Inputs<'_> {
    #[inline]
    fn immediate(&self, place: Place) -> Option<Bits> {
        let rules = self.context.machine.rules;
        let declared = rules.inst(self.function.opcode(self.matched.inst(place.inst))).operands;
        let OperandKind::Immediate(kind) = declared.get(usize::from(place.operand))?.kind else { return None };
        Some(rules.imm_kind(kind).bits(match self.matched.operand(self.function, place) {
            Operand::Imm(number) => number,
            Operand::Symbol(_, offset) => offset.into(),
            Operand::Helper(_) => 0,
            _ => return None,
        }))
    }

    fn query(&mut self, query: Query, value: Value) -> Option<Bits> {
        let (function, module) = (self.function, self.context.module);
        let bits = function.ty(value).element_bits();
        let mask = |mask| (bits <= Bits::MAX_WIDTH).then(|| Bits::new(mask, bits));
        match query {
            Query::KnownZero => mask(self.known.bits(function, module, value).zero),
            Query::KnownOne => mask(self.known.bits(function, module, value).one),
            Query::SignBits => Some(Bits::number(self.known.sign_bits(function, module, value).into())),
            Query::OneUse => {
                let block = function.def(value).and_then(|def| function.block_of(def));
                Some(Bits::truth(function.uses(value) == 1 && block == function.block_of(self.matched.root())))
            }
            Query::Unused => Some(Bits::truth(function.uses(value) == 0)),
        }
    }
}
