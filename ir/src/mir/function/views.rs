//! Reads and sets operands by name.

use tinsel_tables::PhysReg;
use tinsel_tables::view::{Member, Place, Reader, Shape, Types, View, sort};

use super::Function;
use crate::mir::{Block, CallSite, Helper, Inst, JumpTable, Opcode, Operand, Slot, Value};
use crate::op::{self, operands, view};
use crate::{FloatPred, IntPred, Ordering};

/// The types that a view gives operands, as in `op::operands::Of_G_ICMP<Mir>`.
pub enum Mir {}

/// An instruction that makes `d` of `x`.
pub type Unary = operands::Of_G_FREEZE<Mir>;

/// An instruction that makes `d` of `a` and `b`.
pub type Binary = operands::Of_G_ADD<Mir>;

/// An access at `address`. Its `value` is what it stores, or else its result.
pub type LoadOrStore = operands::Of_G_STORE<Mir>;

/// The operands of a `G_CALL`.
#[derive(Clone, Copy, Debug)]
pub struct Call<'f> {
    /// Its signature.
    pub site: CallSite,
    /// A symbol or a pointer.
    pub callee: Operand,
    /// While a pass replaces values, these need [`Function::resolve`].
    pub arguments: &'f [Operand],
}

impl Function {
    /// The operands of an instruction that the view [covers](View::covers).
    #[inline(always)]
    #[track_caller]
    pub fn view<S: Shape>(&self, inst: Inst, view: View<S>) -> S::Of<Mir> {
        debug_assert!(view.covers(self.opcode(inst)), "{:?} has other operands than its view", self.opcode(inst));
        self.read::<S>(inst)
    }

    /// The operands of an instruction, if it has the view's own opcode.
    #[inline(always)]
    pub fn view_if<S: Shape>(&self, inst: Inst, view: View<S>) -> Option<S::Of<Mir>> {
        if self.opcode(inst) == view.opcode() { Some(self.read::<S>(inst)) } else { None }
    }

    /// The operands of the instruction that defines a value, if it has the view's own opcode.
    #[inline(always)]
    pub fn def_as<S: Shape>(&self, value: Value, view: View<S>) -> Option<S::Of<Mir>> {
        self.view_if(self.def(value)?, view)
    }

    /// Changes one operand, as in `set(load, view::G_LOAD.address, pointer)`.
    #[inline(always)]
    #[track_caller]
    pub fn set<K: Copy>(&mut self, inst: Inst, place: Place<K>, new: impl Fills<K>) {
        debug_assert!(place.is_in(self.opcode(inst)), "{:?} has other operands than its view", self.opcode(inst));
        self.set_operand(inst, place.index(), new.into_operand());
    }

    /// An instruction's first result. Panics if that is no value.
    #[inline]
    #[track_caller]
    pub fn result(&self, inst: Inst) -> Value {
        debug_assert!(self.result_count(inst) > 0, "{:?} has no result", self.opcode(inst));
        self.value_at(self.place_of_operands(inst), 0).expect("the result is a value")
    }

    /// What a `G_PARAMS` or a `G_CALL` receives, by its position in the signature.
    #[inline]
    #[track_caller]
    pub fn received(&self, inst: Inst, position: usize) -> Value {
        debug_assert!(matches!(self.opcode(inst), op::G_PARAMS | op::G_CALL));
        Mir::value(self, &self.results(inst)[position])
    }

    /// What a `G_RETURN` returns, by its position in the signature.
    #[inline]
    #[track_caller]
    pub fn returned(&self, inst: Inst, position: usize) -> Value {
        Mir::value(self, &self.tail(inst, view::G_RETURN)[position])
    }

    /// Changes an instruction's first result.
    #[inline]
    pub fn set_result(&mut self, inst: Inst, new: impl Into<Operand>) {
        debug_assert!(self.result_count(inst) > 0, "{:?} has no result", self.opcode(inst));
        self.set_operand(inst, 0, new.into());
    }

    /// The operands of any instruction that makes one value of another.
    #[inline(always)]
    #[track_caller]
    pub fn unary(&self, inst: Inst) -> Unary {
        debug_assert_eq!((self.result_count(inst), self.inputs(inst).len()), (1, 1));
        self.read::<operands::Of_G_FREEZE>(inst)
    }

    /// The operands of any instruction that makes one value of two.
    #[inline(always)]
    #[track_caller]
    pub fn binary(&self, inst: Inst) -> Binary {
        debug_assert_eq!((self.result_count(inst), self.inputs(inst).len()), (1, 2));
        self.read::<operands::Of_G_ADD>(inst)
    }

    /// The inputs of any instruction that takes two values, however many results it has.
    #[inline]
    #[track_caller]
    pub fn input_pair(&self, inst: Inst) -> [Value; 2] {
        let [a, b] = self.inputs(inst) else { not_as_declared() };
        [Mir::value(self, a), Mir::value(self, b)]
    }

    /// What the generic loads, stores and atomic updates share, masked or not.
    #[inline(always)]
    #[track_caller]
    pub fn load_or_store(&self, inst: Inst) -> LoadOrStore {
        debug_assert!(has_value_and_address(self.opcode(inst)), "{:?} is no load or store", self.opcode(inst));
        self.read::<operands::Of_G_STORE>(inst)
    }

    /// Changes the address of a [`Function::load_or_store`].
    #[inline]
    #[track_caller]
    pub fn set_address(&mut self, inst: Inst, address: Value) {
        debug_assert!(has_value_and_address(self.opcode(inst)), "{:?} is no load or store", self.opcode(inst));
        self.set_operand(inst, view::G_STORE.address.index(), address.into());
    }

    /// The stack object or symbol whose address an instruction makes, if it is a `G_FRAME_INDEX` or a `G_GLOBAL_VALUE`.
    #[inline(always)]
    pub fn addressed_object(&self, inst: Inst) -> Option<Operand> {
        match self.opcode(inst) {
            op::G_FRAME_INDEX => Some(self.view(inst, view::G_FRAME_INDEX).slot.into()),
            op::G_GLOBAL_VALUE => Some(self.view(inst, view::G_GLOBAL_VALUE).name),
            _ => None,
        }
    }

    /// A phi's values, each with the predecessor that it comes from. A predecessor may be listed more than once.
    pub fn phi_inputs(&self, phi: Inst) -> impl Iterator<Item = (Value, Block)> {
        self.inputs(phi).chunks_exact(2).filter_map(|pair| Some((self.resolve(pair[0].value()?), pair[1].block()?)))
    }

    /// Changes the value at a position among a phi's [inputs](Function::phi_inputs).
    pub fn set_phi_input(&mut self, phi: Inst, position: usize, value: Value) {
        debug_assert_eq!(self.opcode(phi), op::G_PHI);
        self.set_operand(phi, self.result_count(phi) + 2 * position, value.into());
    }

    /// The numbers of a `G_SWITCH`, each with its target.
    pub fn switch_cases(&self, switch: Inst) -> impl ExactSizeIterator<Item = (i64, Block)> {
        let cases = self.tail(switch, view::G_SWITCH).as_chunks().0;
        cases.iter().map(|[number, target]| (Mir::number(self, number), Mir::block(self, target)))
    }

    /// The lanes of a `G_BUILD_VECTOR`.
    pub fn vector_lanes(&self, build: Inst) -> impl ExactSizeIterator<Item = Value> {
        self.tail(build, view::G_BUILD_VECTOR).iter().map(|lane| Mir::value(self, lane))
    }

    /// One of those, without a walk to it.
    pub fn vector_lane(&self, build: Inst, lane: u32) -> Value {
        Mir::value(self, &self.tail(build, view::G_BUILD_VECTOR)[lane as usize])
    }

    /// For each lane of a `G_SHUFFLE_VECTOR`, the index of its source, or -1.
    pub fn shuffle_mask(&self, shuffle: Inst) -> impl ExactSizeIterator<Item = i64> {
        self.tail(shuffle, view::G_SHUFFLE_VECTOR).iter().map(|index| Mir::number(self, index))
    }

    /// The inputs of an instruction, if it is a `G_CALL`.
    #[inline]
    pub fn call(&self, inst: Inst) -> Option<Call<'_>> {
        match self.inputs(inst) {
            [Operand::Site(site), callee, arguments @ ..] if self.opcode(inst) == op::G_CALL => {
                Some(Call { site: *site, callee: Mir::operand(self, callee), arguments })
            }
            _ => None,
        }
    }

    #[inline(always)]
    fn read<S: Shape>(&self, inst: Inst) -> S::Of<Mir> {
        let first = self[inst].first_operand as usize;
        S::read(self, inst, &self.operands[first..first + S::LEN])
    }

    fn tail<S: Shape>(&self, inst: Inst, view: View<S>) -> &[Operand] {
        debug_assert_eq!(self.opcode(inst), view.opcode());
        &self.operands(inst)[S::LEN..]
    }

    /// [`Function::resolve`] with no way to panic or to run forever, so that it is compiled away for an unread field.
    #[inline(always)]
    fn resolve_if_read(&self, mut value: Value) -> Value {
        for _ in 0..u32::MAX {
            let Some(next) = self.values.get(value).and_then(|data| data.replaced_by) else { break };
            std::hint::cold_path();
            value = next;
        }
        value
    }
}

fn has_value_and_address(opcode: Opcode) -> bool {
    let operands = crate::GENERIC.insts.get(usize::from(opcode.0)).map_or(&[][..], |info| info.operands);
    operands.get(view::G_STORE.address.index()).is_some_and(|operand| matches!(operand.name, "address" | "addresses"))
}

impl Types for Mir {
    type Inst = Inst;
    type Member<E: Member> = E;
    type Value = Value;
    type Number = i64;
    type Block = Block;
    type Slot = Slot;
    type Table = JumpTable;
    type Operand = Operand;
    type IntPred = IntPred;
    type FloatPred = FloatPred;
    type Ordering = Ordering;
}

#[cold]
fn not_as_declared() -> ! {
    panic!("an operand is not of the sort that its opcode declares")
}

macro_rules! readers {
    ($($name:ident -> $ty:ty: $stored:pat => $read:expr,)*) => {$(
        #[inline(always)]
        fn $name(_: &Function, operand: &Operand) -> $ty {
            let $stored = *operand else { not_as_declared() };
            $read
        }
    )*};
}

impl Reader for Mir {
    type Function = Function;
    type Stored = Operand;

    readers! {
        number -> i64: Operand::Imm(number) => number,
        block -> Block: Operand::Block(block) => block,
        slot -> Slot: Operand::Slot(slot) => slot,
        table -> JumpTable: Operand::Table(table) => table,
        int_pred -> IntPred: Operand::Imm(index) => Member::at(index as usize),
        float_pred -> FloatPred: Operand::Imm(index) => Member::at(index as usize),
        ordering -> Ordering: Operand::Imm(index) => Member::at(index as usize),
    }

    #[inline(always)]
    fn member<E: Member>(function: &Function, operand: &Operand) -> E {
        E::at(Mir::number(function, operand) as usize)
    }

    #[inline(always)]
    fn value(function: &Function, operand: &Operand) -> Value {
        let Operand::Value(value) = *operand else { not_as_declared() };
        function.resolve_if_read(value)
    }

    #[inline(always)]
    fn operand(function: &Function, operand: &Operand) -> Operand {
        if let Operand::Value(value) = *operand { function.resolve_if_read(value).into() } else { *operand }
    }
}

/// What an operand of the sort or enum `K` can be set to.
pub trait Fills<K> {
    /// As it is stored.
    fn into_operand(self) -> Operand;
}

impl<E: Member> Fills<E> for E {
    #[inline(always)]
    fn into_operand(self) -> Operand {
        Operand::Imm(self.index() as i64)
    }
}

macro_rules! fills {
    ($($sort:ident: $($ty:ty),*;)*) => {$($(
        impl Fills<sort::$sort> for $ty {
            #[inline(always)]
            fn into_operand(self) -> Operand {
                self.into()
            }
        }
    )*)*};
}

fills! {
    Value: Value;
    Number: i64;
    Block: Block;
    Slot: Slot;
    Table: JumpTable;
    Operand: Operand, Value, PhysReg, Slot, Helper;
    IntPred: IntPred;
    FloatPred: FloatPred;
    Ordering: Ordering;
}
