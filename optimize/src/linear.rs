//! Sums of multiples of unknowns, in which induction variables are described.

use smallvec::SmallVec;
use tinsel_ir::mir::{Cursor, Operand, Slot, Symbol, Ty, Value, sign_extend};
use tinsel_ir::op;

/// An unknown. Addresses of objects are named by the object, since each use has a value of its own.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
#[non_exhaustive]
pub enum Atom {
    /// A value.
    Value(Value),
    /// The address of a symbol.
    Symbol(Symbol),
    /// The address of a stack object.
    Slot(Slot),
}

/// A constant plus multiples of unknowns, wrapping round at a width of at most 64 bits.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Linear {
    bits: u32,
    constant: i64,
    /// Sorted, and with no factor of 0.
    terms: SmallVec<[(Atom, i64); 3]>,
}

impl Linear {
    /// A constant of a width.
    pub fn number(bits: u32, constant: i64) -> Linear {
        Linear { bits, constant: sign_extend(constant, bits), terms: SmallVec::new() }
    }

    /// The constant part, sign-extended.
    pub fn constant(&self) -> i64 {
        self.constant
    }

    /// The unknowns with their factors.
    pub fn terms(&self) -> &[(Atom, i64)] {
        &self.terms
    }

    /// The value, if there is no unknown.
    pub fn as_constant(&self) -> Option<i64> {
        self.terms.is_empty().then_some(self.constant)
    }

    /// The factor of an unknown.
    pub fn factor(&self, atom: Atom) -> i64 {
        self.terms.iter().find(|term| term.0 == atom).map_or(0, |term| term.1)
    }

    /// Adds a constant.
    pub fn add_constant(&mut self, constant: i64) {
        self.constant = sign_extend(self.constant.wrapping_add(constant), self.bits);
    }

    /// Adds a multiple of an unknown.
    pub fn add_term(&mut self, atom: Atom, times: i64) {
        let at = self.terms.partition_point(|term| term.0 < atom);
        let old = if self.terms.get(at).is_some_and(|term| term.0 == atom) { self.terms.remove(at).1 } else { 0 };
        let factor = sign_extend(old.wrapping_add(times), self.bits);
        if factor != 0 {
            self.terms.insert(at, (atom, factor));
        }
    }

    /// This plus a multiple of another.
    #[must_use]
    pub fn plus(mut self, other: &Linear, times: i64) -> Linear {
        self.add_constant(other.constant.wrapping_mul(times));
        other.terms.iter().for_each(|&(atom, factor)| self.add_term(atom, factor.wrapping_mul(times)));
        self
    }

    /// A multiple of this.
    #[must_use]
    pub fn times(&self, factor: i64) -> Linear {
        Linear::number(self.bits, 0).plus(self, factor)
    }

    /// Adds generic instructions that compute the sum as a value of `ty`. `pointer` is the type of objects' addresses.
    pub fn emit(&self, cursor: &mut Cursor, ty: Ty, pointer: Ty) -> Value {
        let integer = ty.to_integer();
        let (mut base, mut sum, mut constant) = (None, None, self.constant);
        // What is subtracted comes last, so that there is something to subtract it from.
        let (added, subtracted) = (self.terms.iter().filter(|t| t.1 > 0), self.terms.iter().filter(|t| t.1 < 0));
        for &(atom, factor) in added.chain(subtracted) {
            let value = match atom {
                Atom::Value(value) => value,
                Atom::Symbol(symbol) => cursor.compute(op::G_GLOBAL_VALUE, pointer, &[Operand::Symbol(symbol, 0)]),
                Atom::Slot(slot) => cursor.slot_address(pointer, slot),
            };
            if factor == 1 && base.is_none() && ty.is_pointer() && cursor.ty(value) == ty {
                base = Some(value);
                continue;
            }
            let value = cursor.reinterpret(integer, value);
            let value = match factor.unsigned_abs() {
                1 => value,
                size if size.is_power_of_two() => cursor.binary_imm(op::G_SHL, value, size.ilog2().into()),
                size => cursor.binary_imm(op::G_MUL, value, size as i64),
            };
            if factor < 0 && sum.is_none() {
                sum = Some(cursor.constant(integer, std::mem::take(&mut constant)));
            }
            sum = Some(
                sum.map_or(value, |sum| cursor.binary(if factor < 0 { op::G_SUB } else { op::G_ADD }, sum, value)),
            );
        }
        let (total, add) = match (base, sum) {
            (Some(base), Some(sum)) => (cursor.binary(op::G_PTR_ADD, base, sum), op::G_PTR_ADD),
            (Some(base), None) => (base, op::G_PTR_ADD),
            (None, Some(sum)) => (sum, op::G_ADD),
            (None, None) => return cursor.constant(ty, constant),
        };
        let total = if constant == 0 {
            total
        } else {
            let constant = cursor.constant(integer, constant);
            cursor.binary(add, total, constant)
        };
        cursor.reinterpret(ty, total)
    }
}
