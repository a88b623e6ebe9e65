//! Turns what the source says of a variable into registers and addresses.

use gimli::write::{Address, Expression};
use gimli::{DwOp, Register};
use rustc_hash::FxHashMap;
use smallvec::SmallVec;
use tinsel_ir::debug::{Equation, Formula, FunctionDebug, Step};
use tinsel_ir::mir::{Definition, Function, Module, Slot, Symbol, Value};
use tinsel_ir::tables::RegisterRole;

use super::Shown;
use super::holders::{self, Stay};
use super::transfers::Place;
use crate::unwind::registers::Registers;

/// How many equations are followed to find a value.
const MAX_DEPTH: usize = 4;

/// An operation of one of DWARF's expressions.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Operation {
    /// The variable is in the register.
    In(Register),
    Sum(Register, i64),
    Frame(i32),
    Symbol(Symbol, i32),
    Number(i64),
    Load(u8),
    Plain(DwOp),
    /// What comes before is about so many bits.
    Piece(u32),
}

pub(super) type Whereabouts = SmallVec<[Operation; 2]>;

pub(super) struct Locator<'a> {
    function: &'a Function,
    debug: &'a FunctionDebug,
    module: &'a Module,
    registers: &'a Registers,
    stays: FxHashMap<Value, Vec<Stay>>,
    word_bits: u32,
}

/// The search for a variable at one instruction.
pub(super) struct Search {
    pub inst: usize,
    /// The first later instruction at which the answer may differ.
    pub until: usize,
    /// The answer stops being true within the instruction, which is a call.
    pub ends_in_call: bool,
    pub found: Whereabouts,
}

/// The operations for a step that needs no function. `None` means that it has none.
pub(super) fn plain_step(step: Step, word_bits: u32, out: &mut Whereabouts) -> Option<()> {
    match step {
        Step::Symbol(symbol) => out.push(Operation::Symbol(symbol, 0)),
        Step::Number(number) => out.push(Operation::Number(number)),
        Step::Load(bytes) if 8 * u32::from(bytes) <= word_bits => out.push(Operation::Load(bytes)),
        Step::Plain(op) => out.push(Operation::Plain(op)),
        Step::Extend { bits, .. } if bits == word_bits => {}
        Step::Extend { bits, is_signed: false } if bits < word_bits => {
            out.extend([Operation::Number(((1u64 << bits) - 1) as i64), Operation::Plain(gimli::DW_OP_and)]);
        }
        Step::Extend { bits: bits @ 1.., is_signed: true } if bits < word_bits => {
            let spare = Operation::Number((word_bits - bits).into());
            out.extend([spare, Operation::Plain(gimli::DW_OP_shl), spare, Operation::Plain(gimli::DW_OP_shra)]);
        }
        _ => return None,
    }
    Some(())
}

pub(super) const STACK_VALUE: Operation = Operation::Plain(gimli::DW_OP_stack_value);

impl<'a> Locator<'a> {
    pub fn new(
        function: &'a Function,
        debug: &'a FunctionDebug,
        module: &'a Module,
        registers: &'a Registers,
        code: &mut [Shown],
    ) -> Locator<'a> {
        let (stays, word_bits) =
            (holders::find(function, debug, code, registers), registers.machine.abi().pointer.bits());
        Locator { function, debug, module, registers, stays, word_bits }
    }

    /// The stack pointer on entry.
    pub fn frame_base(&self) -> Whereabouts {
        let attributes = &self.function.attributes;
        let role = if attributes.dynamic_stack { RegisterRole::FrameBase } else { RegisterRole::StackPointer };
        // A handler aligns the stack before it builds its frame.
        let base = self.registers.machine.register(role).filter(|_| attributes.interrupt.is_some());
        let base = base
            .and_then(|reg| self.registers.number(reg))
            .map(|reg| Operation::Sum(reg, self.debug.frame_bytes.into()));
        [base.unwrap_or(Operation::Plain(gimli::DW_OP_call_frame_cfa))][..].into()
    }

    /// Appends where a formula puts so many bits, which lie `skipped` bytes into what it is about.
    pub fn locate(&self, formula: &Formula, bits: Option<u32>, skipped: u32, search: &mut Search) {
        let start = search.found.len();
        let outcome = match *formula.steps {
            [] => None,
            [Step::Value(value)] if !formula.is_address => self.whole(value, bits, 0, search),
            _ => self.computed(formula, bits, skipped, search),
        };
        if outcome.is_none() {
            search.found.truncate(start);
            search.found.extend(bits.map(Operation::Piece));
        }
    }

    fn computed(&self, formula: &Formula, bits: Option<u32>, skipped: u32, search: &mut Search) -> Option<()> {
        if let ([Step::Number(number)], false) = (&formula.steps[..], formula.is_address) {
            self.number(*number, bits.or(formula.whole_bits), search);
            return Some(());
        }
        for &step in &formula.steps {
            match step {
                Step::Value(value) => self.push(value, 0, search)?,
                Step::Slot(slot) => self.slot(slot, search)?,
                Step::Symbol(symbol) => self.symbol(symbol, 0, search)?,
                _ => plain_step(step, self.word_bits, &mut search.found)?,
            }
        }
        add(skipped.into(), &mut search.found);
        search.found.extend((!formula.is_address).then_some(STACK_VALUE).into_iter().chain(bits.map(Operation::Piece)));
        Some(())
    }

    /// The stack machine has only words, so a wider number comes in pieces.
    fn number(&self, number: i64, bits: Option<u32>, search: &mut Search) {
        let Some(bits) = bits else { return search.found.extend([Operation::Number(number), STACK_VALUE]) };
        for low in (0..bits).step_by(self.word_bits as usize) {
            search.found.extend([
                Operation::Number(number >> low.min(63)),
                STACK_VALUE,
                Operation::Piece(self.word_bits.min(bits - low)),
            ]);
        }
    }

    fn symbol(&self, symbol: Symbol, offset: i32, search: &mut Search) -> Option<()> {
        // A debugger's wish must not make the linker look for anything.
        let is_plain = self.module[symbol].definition != Definition::Undefined && self.module[symbol].tls.is_none();
        is_plain.then(|| search.found.push(Operation::Symbol(symbol, offset)))
    }

    fn slot(&self, slot: Slot, search: &mut Search) -> Option<()> {
        let (offset, align) = (self.debug.offset_of(slot)?, self.debug.slots[slot].rounded_to.bytes());
        search.found.push(Operation::Frame(offset.checked_add(align as i32 - 1)?));
        search.found.extend(
            (align > 1)
                .then_some([Operation::Number(-i64::from(align)), Operation::Plain(gimli::DW_OP_and)])
                .into_iter()
                .flatten(),
        );
        Some(())
    }

    fn place(&self, value: Value, search: &mut Search) -> Option<(Place, i32)> {
        let stays = self.stays.get(&value)?;
        let stay = stays.get(stays.partition_point(|stay| stay.insts.end <= search.inst))?;
        let is_there = stay.insts.start <= search.inst;
        search.until = search.until.min(if is_there { stay.insts.end } else { stay.insts.start });
        search.ends_in_call |= is_there && stay.ends_in_call;
        is_there.then_some((stay.place, stay.excess))
    }

    /// For a variable that is just a value.
    fn whole(&self, value: Value, bits: Option<u32>, depth: usize, search: &mut Search) -> Option<()> {
        let values = &self.debug.values;
        let ((same, equation), own) = (values.explain(value).filter(|_| depth < MAX_DEPTH)?, values.bits(value));
        let place = if is_constant(equation) || own % 8 != 0 { None } else { self.place(same, search) };
        let sized = bits.or((own > self.word_bits).then_some(own));
        match (place, equation) {
            (Some((Place::Reg(reg), 0)), _) => search.found.push(Operation::In(self.registers.number(reg)?)),
            (Some((Place::Stack(offset), 0)), _) => search.found.push(Operation::Frame(offset)),
            (None, Some(Equation::Number(number))) if own % 8 == 0 => {
                self.number(number, sized, search);
                return Some(());
            }
            (None, Some(Equation::Sum(other, 0))) if own % 8 == 0 => {
                return self.whole(other, sized, depth + 1, search);
            }
            (None, Some(Equation::Halves(low, high))) => {
                let (half, start) = (values.bits(low), search.found.len());
                for (part, bits) in [(low, sized?.min(half)), (high, sized?.saturating_sub(half))] {
                    let before = search.found.len();
                    if bits > 0 && self.whole(part, Some(bits), depth + 1, search).is_none() {
                        search.found.truncate(before);
                        search.found.push(Operation::Piece(bits));
                    }
                }
                return has_anything(&search.found[start..]).then_some(());
            }
            _ => {
                self.push(value, depth, search)?;
                search.found.push(STACK_VALUE);
            }
        }
        search.found.extend(bits.map(Operation::Piece));
        Some(())
    }

    /// Puts a value on the stack, with zeros above it.
    fn push(&self, value: Value, depth: usize, search: &mut Search) -> Option<()> {
        let (values, word_bits) = (&self.debug.values, self.word_bits);
        let (same, equation) = values.explain(value).filter(|_| depth < MAX_DEPTH)?;
        let bits = Some(values.bits(value)).filter(|&bits| bits <= word_bits)?;
        match (if is_constant(equation) { None } else { self.place(same, search) }, equation) {
            (Some((Place::Reg(reg), excess)), _) => {
                search.found.push(Operation::Sum(self.registers.number(reg)?, -i64::from(excess)))
            }
            (Some((Place::Stack(offset), excess)), _) => {
                search.found.extend([Operation::Frame(offset), Operation::Load(bits.div_ceil(8) as u8)]);
                add(-i64::from(excess), &mut search.found);
            }
            (None, Some(Equation::Number(number))) => search.found.push(Operation::Number(number)),
            (None, Some(Equation::Slot(slot))) => self.slot(slot, search)?,
            (None, Some(Equation::Symbol(symbol, offset))) => self.symbol(symbol, offset, search)?,
            (None, Some(Equation::Sum(other, step))) => {
                self.push(other, depth + 1, search).map(|()| add(step, &mut search.found))?
            }
            (None, Some(Equation::Extension { of, is_signed })) => {
                self.push(of, depth + 1, search)?;
                plain_step(
                    Step::Extend { bits: if is_signed { values.bits(of) } else { word_bits }, is_signed },
                    word_bits,
                    &mut search.found,
                )?;
            }
            _ => return None,
        }
        plain_step(Step::Extend { bits, is_signed: false }, word_bits, &mut search.found)
    }
}

fn is_constant(equation: Option<Equation>) -> bool {
    matches!(equation, Some(Equation::Number(_) | Equation::Slot(_)))
}

pub(super) fn has_anything(whereabouts: &[Operation]) -> bool {
    whereabouts.iter().any(|operation| !matches!(operation, Operation::Piece(_)))
}

fn add(step: i64, out: &mut Whereabouts) {
    match out.last_mut() {
        _ if step == 0 => {}
        Some(Operation::Sum(_, offset)) => *offset = offset.wrapping_add(step),
        Some(Operation::Frame(offset)) if let Ok(sum) = i32::try_from(i64::from(*offset).wrapping_add(step)) => {
            *offset = sum
        }
        _ => out.extend([Operation::Number(step), Operation::Plain(gimli::DW_OP_plus)]),
    }
}

pub(super) fn expression(whereabouts: &[Operation], address_of: impl Fn(Symbol, i32) -> Address) -> Expression {
    let mut out = Expression::new();
    for &operation in whereabouts {
        match operation {
            Operation::In(reg) => out.op_reg(reg),
            Operation::Sum(reg, offset) => out.op_breg(reg, offset),
            Operation::Frame(offset) => out.op_fbreg(offset.into()),
            Operation::Symbol(symbol, offset) => out.op_addr(address_of(symbol, offset)),
            Operation::Number(number @ 0..) => out.op_constu(number as u64),
            Operation::Number(number) => out.op_consts(number),
            Operation::Load(bytes) => out.op_deref_size(bytes),
            Operation::Plain(op) => out.op(op),
            Operation::Piece(bits) if bits % 8 == 0 => out.op_piece((bits / 8).into()),
            Operation::Piece(bits) => out.op_bit_piece(bits.into(), 0),
        }
    }
    out
}
