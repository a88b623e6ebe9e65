//! Takes the numbers of values as hints. Where the new code's value of the same number refines the old code's, the old
//! code goes on with that. So the two differ only within one rewrite, and the old code's open choices are made.

use rustc_hash::FxHashMap;
use tinsel_ir::mir::{Entity, Function, Inst, Value};
use tinsel_ir::op::{self, view};
use tinsel_ir::verify::Phase;
use tinsel_tables::Opcode;

use super::check::Check;
use super::code::Code;
use super::path::{Cell, Path, Side};
use crate::logic::Term;

#[derive(Default)]
pub struct Hints {
    pub has_values: bool,
    /// The removed instructions that wrapped the pieces of a value.
    wrappers: FxHashMap<Value, Inst>,
    /// The old code's assertions about what arrives in registers, by the value that they are about.
    promises: FxHashMap<Value, Inst>,
}

impl Hints {
    pub fn new(old: &Code, new: &Code) -> Hints {
        let mut hints = Hints { has_values: new.version.phase < Phase::Allocated, ..Hints::default() };
        if old.is_selected() {
            return hints;
        }
        let wrapping = [op::G_MERGE_VALUES, op::G_TRUNC, op::G_BITCAST, op::G_INTTOPTR, op::G_PTRTOINT];
        for inst in (0..new.function.inst_count()).map(Inst::new) {
            if wrapping.contains(&new.function.opcode(inst)) && new.function.block_of(inst).is_none() {
                hints.wrappers.extend(new.function.results(inst)[0].value().map(|value| (value, inst)));
            }
        }
        let function = old.function;
        for inst in function
            .blocks()
            .flat_map(|block| function.insts(block))
            .filter(|&inst| is_assertion(function.opcode(inst)))
        {
            let (value, _) = asserted(function, inst);
            // What is asserted of a phi is the code's own doing, which the new code may have undone.
            let arrives = |def| function.opcode(def) != op::G_PHI && function.block_of(def) == function.block_of(inst);
            if function.def(value).is_some_and(arrives) {
                hints.promises.insert(value, inst);
            }
        }
        hints
    }
}

pub fn is_assertion(opcode: Opcode) -> bool {
    matches!(opcode, op::G_ASSERT_ZEXT | op::G_ASSERT_SEXT | op::G_ASSERT_ALIGN)
}

/// The value and the number of an assertion.
pub fn asserted(function: &Function, inst: Inst) -> (Value, u32) {
    match function.view_if(inst, view::G_ASSERT_ALIGN) {
        Some(assertion) => (assertion.x, assertion.bytes.trailing_zeros()),
        None => (function.view(inst, view::G_ASSERT_ZEXT).x, function.view(inst, view::G_ASSERT_ZEXT).n as u32),
    }
}

impl Check<'_> {
    /// A term that is this one wherever an assertion about it is true, and of which the assertion is always true.
    pub fn as_asserted(&mut self, function: &Function, assertion: Inst, bits: Term) -> Term {
        let (number, width) = (asserted(function, assertion).1, self.terms.width(bits));
        let own = function.ty(asserted(function, assertion).0).bits().min(width);
        let (value, low) = (self.terms.zext(bits, own), self.terms.zext(bits, number.clamp(1, own)));
        let promised = match function.opcode(assertion) {
            op::G_ASSERT_ZEXT => self.terms.zext(low, own),
            op::G_ASSERT_SEXT => self.terms.sext(low, own),
            _ => {
                let mask = self.terms.like(value, u128::MAX << number);
                self.terms.and(value, mask)
            }
        };
        self.with_low_bits(bits, promised)
    }

    pub fn with_low_bits(&mut self, whole: Term, low: Term) -> Term {
        if self.terms.width(low) == self.terms.width(whole) {
            return low;
        }
        let (upper, _) = self.terms.split(whole, self.terms.width(low));
        self.terms.concat(upper, low)
    }

    /// An assertion is a promise of the calling convention, so it is true of a value from the start.
    #[inline]
    pub fn as_promised(&mut self, path: &mut Path, side: Side, value: Value, cell: Cell) -> Cell {
        let Some(&assertion) = self.hints.promises.get(&value) else { return cell };
        let bits = self.as_asserted(self.old.function, assertion, cell.bits);
        if side == Side::Old {
            let is_kept = self.terms.eq(bits, cell.bits);
            let is_fine = self.either(is_kept, cell.poison);
            self.assume(&mut path.past.facts, is_fine);
        }
        Cell { bits, ..cell }
    }

    /// The low bits of what the new code has in place of one of the old code's values.
    pub fn hint(&mut self, value: Value, width: u32) -> Option<Cell> {
        let function = self.new.function;
        let value =
            (self.hints.has_values && value.index() < function.value_count()).then(|| function.resolve(value))?;
        if let Some(cell) = self.known(Side::New, value.into()) {
            return (self.terms.width(cell.bits) >= width).then(|| self.resized(cell, width));
        }
        let wrapper = *self.hints.wrappers.get(&value).filter(|_| function.def(value).is_none())?;
        let Some(halves) = function.view_if(wrapper, view::G_MERGE_VALUES) else {
            let source = function.unary(wrapper).x;
            return if source == value { None } else { self.hint(source, width) };
        };
        let half = function.ty(value).bits() / 2;
        let low = self.hint(halves.low, width.min(half))?;
        if width <= half {
            return Some(low);
        }
        let high = self.hint(halves.high, width - half)?;
        Some(self.concat(high, low))
    }

    /// What the old code goes on with, if it is the hint.
    pub fn adopted(&mut self, path: &Path, hint: Cell, own: Cell) -> Option<Cell> {
        // Selected code has no poison, but the rules that made it may rely on the old code's.
        let poison = if self.new.is_selected() { own.poison } else { hint.poison };
        self.refines(path.past.facts, hint, own).then_some(Cell { poison, ..hint })
    }
}
