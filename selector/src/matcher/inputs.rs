//! The instructions that a pattern has matched, and what its expressions can read from them.

use tinsel_ir::Context;
use tinsel_ir::mir::{Entity, Function, Inst, Opcode, Operand, OperandsPlace, Ty, Value};
use tinsel_tables::{Bits, Env, Leaf, MemField, OperandKind, Place, Query};

use crate::KnownBits;
use crate::alias::pointer_distance;

/// All that a leaf's value depends on: a number, and a width or an opcode that says how to read it.
pub(super) type Fact = (i64, u16);

/// The matched instructions, by the numbers that tables give them.
pub(super) struct Matched {
    insts: [(Inst, OperandsPlace); 256],
    /// The number of the instruction that each was reached from.
    users: [u8; 256],
    pub wide: u32,
}

impl Default for Matched {
    fn default() -> Matched {
        let unmatched = (Inst::new(0), OperandsPlace::default());
        Matched { insts: [unmatched; 256], users: [0; 256], wide: 0 }
    }
}

/// Whether [`Matched::fact`] knows a leaf. The others take an analysis.
pub(super) fn is_fact(leaf: Leaf) -> bool {
    use Query::{KnownOne, KnownZero, SignBits};
    !matches!(leaf, Leaf::Query(KnownZero | KnownOne | SignBits, _) | Leaf::Distance(..))
}

impl Matched {
    #[inline]
    pub fn start(&mut self, function: &Function, root: Inst) {
        self.insts[0] = (root, function.place_of_operands(root));
    }

    #[inline]
    pub fn record(&mut self, function: &Function, number: u8, inst: Inst, user: u8) {
        self.insts[usize::from(number)] = (inst, function.place_of_operands(inst));
        self.users[usize::from(number)] = user;
    }

    #[inline]
    pub fn root(&self) -> Inst {
        self.inst(0)
    }

    #[inline]
    pub fn inst(&self, number: u8) -> Inst {
        self.insts[usize::from(number)].0
    }

    /// A matched instruction and those between it and the root.
    pub fn chain(&self, number: u8) -> impl Iterator<Item = Inst> {
        let numbers = std::iter::successors(Some(number), |&number| Some(self.users[usize::from(number)]));
        numbers.take_while(|&number| number != 0).map(|number| self.inst(number))
    }

    /// An operand, which may name a value that has been replaced.
    #[inline]
    pub fn stored<'f>(&self, function: &'f Function, place: Place) -> &'f Operand {
        function.stored_at(self.insts[usize::from(place.inst)].1, place.operand.into())
    }

    #[inline]
    pub fn value(&self, function: &Function, place: Place) -> Option<Value> {
        function.value_at(self.insts[usize::from(place.inst)].1, place.operand.into())
    }

    #[inline]
    pub fn ty(&self, function: &Function, place: Place) -> Option<Ty> {
        Some(function.ty(self.value(function, place)?))
    }

    #[inline(always)]
    pub fn fact(&self, leaf: Leaf, function: &Function, context: &Context) -> Option<Fact> {
        match leaf {
            Leaf::Constant(inst) => {
                let ty = function.ty(self.stored(function, Place { inst, operand: 0 }).value()?);
                Some((self.stored(function, Place { inst, operand: 1 }).imm()?, ty.element_bits() as u16))
            }
            Leaf::Operand(place) => {
                let number = match *self.stored(function, place) {
                    Operand::Imm(number) => number,
                    Operand::Symbol(_, offset) => offset.into(),
                    Operand::Helper(_) => 0,
                    _ => return None,
                };
                Some((number, function.opcode(self.inst(place.inst)).0))
            }
            _ => Some((self.count(leaf, function, context)?.into(), 0)),
        }
    }

    /// The value of a leaf that is a small number or a truth.
    #[inline(always)]
    pub fn count(&self, leaf: Leaf, function: &Function, context: &Context) -> Option<u32> {
        Some(match leaf {
            Leaf::Mem { inst, index, field } => {
                let mem = function.mems(self.inst(inst)).get(usize::from(index))?;
                match field {
                    MemField::Size => mem.size,
                    MemField::Align => mem.align.bytes(),
                    MemField::Space => mem.space.into(),
                    MemField::Ordering => mem.ordering as u32,
                    MemField::Volatile => mem.volatile.into(),
                }
            }
            Leaf::Width(place) => self.ty(function, place)?.element_bits(),
            Leaf::Feature(index) => context.machine.features.has(index.into()).into(),
            Leaf::Wide => self.wide,
            Leaf::HasFlags(number, flags) => function[self.inst(number)].flags.contains(flags).into(),
            Leaf::Query(Query::OneUse, place) => {
                let value = self.value(function, place)?;
                let block = || function.def(value).and_then(|def| function.block_of(def));
                (function.uses(value) == 1 && block() == function.block_of(self.root())).into()
            }
            Leaf::Query(Query::IsPhi, place) => {
                function.def_with(self.value(function, place)?, tinsel_ir::op::G_PHI).is_some().into()
            }
            Leaf::Query(Query::IsConstant, place) => function.constant(self.value(function, place)?).is_some().into(),
            Leaf::Query(Query::Lanes, place) => self.ty(function, place)?.lanes(),
            Leaf::Query(Query::Unused, place) => (function.uses(self.value(function, place)?) == 0).into(),
            _ => return None,
        })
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
    fn leaf(&mut self, leaf: Leaf) -> Option<Bits> {
        let Inputs { matched, function, context, .. } = *self;
        if !is_fact(leaf) {
            return self.analyse(leaf);
        }
        let ((number, kind), rules) = (matched.fact(leaf, function, context)?, context.machine.rules);
        match leaf {
            Leaf::Constant(_) => (u32::from(kind) <= Bits::MAX_WIDTH).then(|| Bits::new(number as u128, kind.into())),
            Leaf::Operand(place) => match rules.inst(Opcode(kind)).operands.get(usize::from(place.operand))?.kind {
                OperandKind::Immediate(kind) => Some(rules.imm_kind(kind).bits(number)),
                _ => None,
            },
            Leaf::Width(_) | Leaf::Query(Query::Lanes, _) | Leaf::Wide | Leaf::Mem { .. } => {
                Some(Bits::number(number.into()))
            }
            _ => Some(Bits::truth(number != 0)),
        }
    }
}

impl Inputs<'_> {
    fn analyse(&mut self, leaf: Leaf) -> Option<Bits> {
        let (function, module) = (self.function, self.context.module);
        let value = |place| self.matched.value(function, place);
        let (query, value) = match leaf {
            Leaf::Distance(from, to) => {
                return Some(Bits::number(pointer_distance(function, value(from)?, value(to)?)?.into()));
            }
            Leaf::Query(query, place) => (query, value(place)?),
            _ => return None,
        };
        let bits = function.ty(value).element_bits();
        let mask = |mask| (bits <= Bits::MAX_WIDTH).then(|| Bits::new(mask, bits));
        match query {
            Query::KnownZero => mask(self.known.bits(function, module, value).zero),
            Query::KnownOne => mask(self.known.bits(function, module, value).one),
            _ => Some(Bits::number(self.known.sign_bits(function, module, value).into())),
        }
    }
}
