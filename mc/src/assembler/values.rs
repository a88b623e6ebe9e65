//! Works out expressions, as far as the layout is known.

use std::cell::Cell;

use object::elf::{SHF_MERGE, SHF_TLS};
use tinsel_ir::{Error, Result};

use super::expression::{Expr, Operator};
use super::sections::{FragmentId, Place, Sections};
use super::symbols::{Definition, SymbolId, Symbols};
use crate::object::Base;
use crate::sections::SectionId;

/// These stop a symbol that is defined by itself, and one whose terms double at each step.
const MAX_DEPTH: usize = 256;
const MAX_STEPS: u32 = 2048;

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Address {
    Symbol(SymbolId),
    Place(Place),
}

/// A number, plus one address and minus another.
#[derive(Clone, Copy)]
pub(super) struct Value {
    pub plus: Option<Address>,
    pub minus: Option<Address>,
    pub offset: i64,
}

impl Value {
    fn number(offset: i64) -> Value {
        Value { plus: None, minus: None, offset }
    }

    fn of(address: Address) -> Value {
        Value { plus: Some(address), ..Value::number(0) }
    }

    pub fn constant(self) -> Option<i64> {
        (self.plus.is_none() && self.minus.is_none()).then_some(self.offset)
    }

    /// The same in at most three terms.
    pub fn simplified(self) -> Option<Expr> {
        let base = match (self.plus, self.minus) {
            (None, None) => return Some(Expr::Number(self.offset)),
            (Some(Address::Symbol(symbol)), None) => Expr::Symbol(symbol),
            (Some(Address::Place(place)), None) => Expr::Place(place),
            (_, Some(_)) => return None,
        };
        Some(if self.offset == 0 {
            base
        } else {
            Expr::Binary(Operator::Add, Box::new([base, Expr::Number(self.offset)]))
        })
    }
}

/// Where an address lies. Once all is laid out, the anchor is the start of the section.
#[derive(Clone, Copy)]
pub(super) struct Location {
    pub section: SectionId,
    anchor: FragmentId,
    pub offset: i64,
}

pub(super) struct Values<'v> {
    pub symbols: &'v Symbols,
    pub sections: &'v Sections,
    function_tag: u8,
    steps: Cell<u32>,
}

impl<'v> Values<'v> {
    pub fn new(symbols: &'v Symbols, sections: &'v Sections, function_tag: u8) -> Values<'v> {
        Values { symbols, sections, function_tag, steps: Cell::new(0) }
    }

    pub fn of(&self, expr: &Expr) -> Result<Value> {
        self.steps.set(0);
        self.evaluate(expr, 0)
    }

    pub fn constant(&self, expr: &Expr) -> Result<i64> {
        let value = self.of(expr)?;
        value.constant().ok_or_else(|| self.not_constant(value))
    }

    pub fn not_constant(&self, value: Value) -> Error {
        let undefined = [value.plus, value.minus].into_iter().flatten().find_map(|address| match address {
            Address::Symbol(symbol) => Some(&self.symbols[symbol]).filter(|symbol| !symbol.is_defined()),
            Address::Place(_) => None,
        });
        Error::new(match undefined {
            Some(symbol) => format!("expected a constant, but {} is not defined", symbol.shown()),
            None => "expected a constant, but this depends on an address that is not known here".to_owned(),
        })
    }

    pub fn locate(&self, address: Address) -> Option<Location> {
        self.steps.set(0);
        self.location(address, 0)
    }

    /// What a function's address has added to it.
    pub fn tag(&self, address: Address) -> i64 {
        let is_tagged = |symbol| self.symbols[symbol].is_function() && !self.symbols[symbol].is_foreign;
        if matches!(address, Address::Symbol(symbol) if is_tagged(symbol)) { self.function_tag.into() } else { 0 }
    }

    /// What a relocation counts from, and its addend. A temporary label gives way to its section if that is allowed.
    pub fn relocation_base(&self, address: Address, addend: i64, may_use_section: bool) -> Result<(Base, i64)> {
        let location = self.locate(address);
        let from_section = |at: Location| (Base::Section(at.section), addend.wrapping_add(at.offset));
        let Address::Symbol(id) = address else { return Ok(from_section(location.expect("a place has a location"))) };
        let symbol = &self.symbols[id];
        if symbol.is_temporary() && !symbol.is_defined() {
            return Err(Error::new(format!("{} is not defined", symbol.shown())));
        }
        let loses_nothing = |at: &Location| {
            let is_plain = self.sections.all[at.section].flags & (SHF_MERGE | SHF_TLS) == 0;
            may_use_section && is_plain && symbol.is_temporary() && !symbol.is_function()
        };
        Ok(location.filter(loses_nothing).map_or((Base::Referent(id.0), addend), from_section))
    }

    fn evaluate(&self, expr: &Expr, depth: usize) -> Result<Value> {
        self.steps.set(self.steps.get() + 1);
        if depth > MAX_DEPTH || self.steps.get() > MAX_STEPS {
            return Err(Error::new(format!("a symbol here is defined by itself, or by more than {MAX_STEPS} terms")));
        }
        match *expr {
            Expr::Number(number) => Ok(Value::number(number)),
            Expr::Place(place) => Ok(Value::of(Address::Place(place))),
            Expr::Symbol(id) => self.symbol(id, depth),
            Expr::Linked(id) => Ok(Some(self.symbol(id, depth)?)
                .filter(|value| value.plus.is_some())
                .unwrap_or(Value::of(Address::Symbol(id)))),
            Expr::Binary(operator, ref terms) => {
                let (a, b) = (self.evaluate(&terms[0], depth + 1)?, self.evaluate(&terms[1], depth + 1)?);
                match (operator, a.constant(), b.constant()) {
                    (_, Some(a), Some(b)) => operator.apply(a, b).map(Value::number),
                    (Operator::Add, ..) => self.sum(a, b, depth),
                    (Operator::Subtract, ..) => self.difference(a, b, depth),
                    (Operator::Equal | Operator::Unequal | Operator::Less | Operator::AtMost, ..)
                    | (Operator::Greater | Operator::AtLeast, ..) => {
                        let apart = self.difference(a, b, depth)?;
                        operator.apply(apart.constant().ok_or_else(|| self.not_constant(apart))?, 0).map(Value::number)
                    }
                    (_, None, _) => Err(self.not_constant(a)),
                    _ => Err(self.not_constant(b)),
                }
            }
        }
    }

    /// Another name for a place stays itself if the linker may replace either of the two, or must know that it is a
    /// function.
    fn symbol(&self, id: SymbolId, depth: usize) -> Result<Value> {
        let (symbol, itself) = (&self.symbols[id], Value::of(Address::Symbol(id)));
        match &symbol.definition {
            &Definition::Predefined(number) => Ok(Value::number(number)),
            Definition::Equated(expr, _) if !symbol.is_weak() => {
                let value = self.evaluate(expr, depth + 1)?;
                let is_global = |other: SymbolId| !self.symbols[other].is_local() && !self.symbols[other].is_weak();
                let names_global = matches!(value.plus, Some(Address::Symbol(other)) if is_global(other));
                let differs = !symbol.is_local() || symbol.is_function() || names_global;
                let is_own = differs && !symbol.is_substituted && value.minus.is_none();
                let is_placed = || value.plus.is_some_and(|address| self.location(address, depth + 1).is_some());
                Ok(if is_own && is_placed() { itself } else { value })
            }
            _ => Ok(itself),
        }
    }

    fn difference(&self, a: Value, b: Value, depth: usize) -> Result<Value> {
        self.sum(a, Value { plus: b.minus, minus: b.plus, offset: b.offset.wrapping_neg() }, depth)
    }

    fn sum(&self, a: Value, b: Value, depth: usize) -> Result<Value> {
        let (mut plus, mut minus, mut offset) = ([a.plus, b.plus], [a.minus, b.minus], a.offset.wrapping_add(b.offset));
        for (to, from) in [(0, 0), (0, 1), (1, 0), (1, 1)] {
            if let Some(distance) = plus[to].zip(minus[from]).and_then(|(to, from)| self.distance(from, to, depth)) {
                (plus[to], minus[from], offset) = (None, None, offset.wrapping_add(distance));
            }
        }
        match (plus, minus) {
            ([Some(_), Some(_)], _) | (_, [Some(_), Some(_)]) => Err(Error::new("this adds two addresses")),
            _ => Ok(Value { plus: plus[0].or(plus[1]), minus: minus[0].or(minus[1]), offset }),
        }
    }

    /// As the linker would have it, a function is reached with its tag.
    fn distance(&self, from: Address, to: Address, depth: usize) -> Option<i64> {
        if from == to {
            return Some(0);
        } else if matches!(to, Address::Symbol(symbol) if self.symbols[symbol].is_weak()) {
            return None;
        }
        let (start, end) = (self.location(from, depth + 1)?, self.location(to, depth + 1)?);
        (start.anchor == end.anchor).then(|| (end.offset | self.tag(to)).wrapping_sub(start.offset))
    }

    fn location(&self, address: Address, depth: usize) -> Option<Location> {
        let place = match address {
            Address::Place(place) => place,
            Address::Symbol(symbol) => match &self.symbols[symbol].definition {
                &Definition::Label(place) => place,
                Definition::Equated(expr, _) => {
                    let value = self.evaluate(expr, depth + 1).ok().filter(|value| value.minus.is_none())?;
                    let base = self.location(value.plus?, depth + 1)?;
                    return Some(Location { offset: base.offset.wrapping_add(value.offset), ..base });
                }
                _ => return None,
            },
        };
        let fragment = &self.sections[place.fragment];
        let offset = (fragment.address + place.offset as u64) as i64;
        Some(Location { section: fragment.section, anchor: fragment.anchor, offset })
    }
}
