//! What can be assigned to or pointed at. A place carries what its accesses' memory operands will say.

use tinsel_ir::builder::{Memory, Variable};
use tinsel_ir::mir::{Origin, Slot, Value};
use tinsel_ir::{Error, Result, op};

use super::Body;
use super::expression::Operand;
use crate::ast::{Expr, ExprKind};
use crate::constant::Number;
use crate::error;
use crate::lexer::Word;
use crate::program::Global;
use crate::types::Type;

#[derive(Clone)]
pub struct Place<'t> {
    pub location: Location,
    pub ty: Type<'t>,
    /// Its alignment, and whether it is volatile.
    pub memory: Memory,
    pub is_mutable: bool,
}

#[derive(Clone, Copy)]
pub enum Location {
    Variable(Variable),
    Slot(Slot),
    Address(Value),
}

impl<'t> Body<'_, 't> {
    pub fn local(&self, name: Word) -> Option<&Place<'t>> {
        self.scopes.iter().rev().find_map(|scope| scope.get(name.text))
    }

    pub fn place(&mut self, expr: &Expr<'t>) -> Result<Place<'t>> {
        match &*expr.kind {
            ExprKind::Name(name) if let Some(local) = self.local(*name) => Ok(local.clone()),
            ExprKind::Name(name) => match self.program.global(*name)?.clone() {
                Global::Static(symbol, ty) => {
                    let address = self.builder.symbol_address(self.program.pointer(), symbol)?;
                    self.pointee(address, &ty.pointer(), name.at)
                }
                _ => Err(error(name.at, format!("`{}` is no variable", name.text))),
            },
            ExprKind::Unary("*", pointer) => {
                self.typed(pointer).and_then(|(address, ty)| self.pointee(address, &ty, expr.at))
            }
            ExprKind::Index(base, index) => self.element(base, index),
            ExprKind::Member(base, name) => self.member(base, *name),
            ExprKind::List(_) => Err(error(expr.at, "a list can only initialise a variable whose type is given")),
            ExprKind::Call(..)
                if let Operand::Value(address, ty @ (Type::Array(..) | Type::Struct(_))) = self.operand(expr)? =>
            {
                self.temporary(address, &ty, expr.at)
            }
            _ => Err(error(expr.at, "expected a variable, a member, an element or `*pointer`")),
        }
    }

    /// The place of an array or a struct that is a value.
    pub fn temporary(&self, address: Value, ty: &Type<'t>, at: Origin) -> Result<Place<'t>> {
        Ok(Place { is_mutable: false, ..self.pointee(address, &ty.clone().pointer(), at)? })
    }

    fn pointee(&self, address: Value, pointer: &Type<'t>, at: Origin) -> Result<Place<'t>> {
        let Type::Pointer { to, is_volatile, .. } = pointer else {
            return Err(error(at, format!("`{pointer}` is no pointer, array or struct")));
        };
        let memory = Memory::aligned(self.program.layout(to, at)?.align()).volatile(*is_volatile);
        Ok(Place { location: Location::Address(address), ty: (**to).clone(), memory, is_mutable: true })
    }

    /// The array or struct that an expression names, or else what it points to, and which of the two it is.
    fn container(&mut self, expr: &Expr<'t>) -> Result<(Place<'t>, bool)> {
        let (address, ty) = match *expr.kind {
            ExprKind::Name(_) | ExprKind::Unary("*", _) | ExprKind::Index(..) | ExprKind::Member(..) => {
                let place = self.place(expr)?;
                if let Type::Array(..) | Type::Struct(_) = place.ty {
                    return Ok((place, false));
                }
                let pointer = self.read(&place, expr.at)?;
                (self.coerce(pointer, &place.ty, expr.at)?, place.ty)
            }
            _ => match self.typed(expr)? {
                (address, ty @ (Type::Array(..) | Type::Struct(_))) => {
                    return Ok((self.temporary(address, &ty, expr.at)?, false));
                }
                pointer => pointer,
            },
        };
        Ok((self.pointee(address, &ty, expr.at)?, true))
    }

    fn element(&mut self, base: &Expr<'t>, index: &Expr<'t>) -> Result<Place<'t>> {
        let (whole, is_pointee) = self.container(base)?;
        let (ty, length) = match &whole.ty {
            _ if is_pointee => (whole.ty.clone(), None),
            Type::Array(element, length) => ((**element).clone(), Some(*length)),
            other => return Err(error(base.at, format!("`{other}` has no elements"))),
        };
        let (position, size) = (self.operand(index)?, self.program.layout(&ty, base.at)?.size());
        if let (Operand::Number(Number::Integer(position)), Some(length)) = (&position, length)
            && !(0..length.into()).contains(position)
        {
            return Err(error(index.at, format!("`{}` has no element {position}", whole.ty)));
        }
        let start = self.address(&whole)?;
        let location = Location::Address(self.advance(start, (position, index.at), size as i64)?);
        let mut memory = whole.memory;
        memory.align = memory.align.at_offset(size as i64);
        Ok(Place { location, ty, memory, ..whole })
    }

    /// A pointer plus an integer of any type times `stride` bytes.
    pub fn advance(&mut self, pointer: Value, (count, at): (Operand<'t>, Origin), stride: i64) -> Result<Value> {
        let ty = count.ty();
        if !matches!(ty, Type::Integer { .. }) {
            return Err(error(at, format!("expected an integer, found `{ty}`")));
        }
        let (count, word) = (self.coerce(count, &ty, at)?, self.program.pointer().to_integer());
        let count = self.builder.resize(if ty.is_signed() { op::G_SEXT } else { op::G_ZEXT }, word, count)?;
        self.builder.index(pointer, count, stride as u64)
    }

    fn member(&mut self, base: &Expr<'t>, name: Word) -> Result<Place<'t>> {
        let (whole, _) = self.container(base)?;
        let missing = || error(name.at, format!("`{}` has no member `{}`", whole.ty, name.text));
        let Type::Struct(structure) = whole.ty else { return Err(missing()) };
        let members = &self.program.structure(structure, base.at)?.members;
        let listed = || members.iter().map(|member| format!("`{}`", member.0)).collect::<Vec<_>>().join(", ");
        let found = members.iter().find(|member| member.0 == name.text);
        let (_, ty, offset) = found.ok_or_else(|| missing().note(format!("its members are {}", listed())))?;
        self.part(&whole, ty.clone(), *offset)
    }

    /// In a packed struct, a part is less aligned than its type, and its accesses say so.
    pub fn part(&mut self, whole: &Place<'t>, ty: Type<'t>, offset: u64) -> Result<Place<'t>> {
        let (start, mut memory) = (self.address(whole)?, whole.memory);
        memory.align = memory.align.at_offset(offset as i64);
        let location = Location::Address(self.builder.offset(start, offset as i64)?);
        Ok(Place { location, ty, memory, is_mutable: whole.is_mutable })
    }

    pub fn address(&mut self, place: &Place) -> Result<Value> {
        match place.location {
            Location::Address(address) => Ok(address),
            Location::Slot(slot) => self.builder.slot_address(self.program.pointer(), slot),
            Location::Variable(_) => Err(Error::new("the variable has no address")),
        }
    }

    /// `&place`.
    pub fn reference(&mut self, expr: &Expr<'t>) -> Result<Operand<'t>> {
        let place = self.place(expr)?;
        let needed = self.program.layout(&place.ty, expr.at)?.align();
        if place.memory.align < needed {
            let message = format!("this is in a packed struct, so it is not aligned as `*{}` must be", place.ty);
            return Err(error(expr.at, message).note("copy it to a variable first"));
        }
        let address = self.address(&place)?;
        let space = self.builder.ty(address)?.address_space();
        Ok(Operand::Value(address, Type::Pointer { to: place.ty.into(), is_volatile: place.memory.volatile, space }))
    }

    /// The value of an array or a struct is the address of a copy, which what is evaluated later cannot change.
    pub fn read(&mut self, place: &Place<'t>, at: Origin) -> Result<Operand<'t>> {
        let Some(ty) = place.ty.ty(self.program.pointer()) else {
            let layout = self.program.layout(&place.ty, at)?;
            let slot = self.builder.slot(layout.size(), layout.align(), true)?;
            let address = self.builder.slot_address(self.program.pointer(), slot)?;
            self.copy(&self.temporary(address, &place.ty, at)?, place, at)?;
            return Ok(Operand::Value(address, place.ty.clone()));
        };
        let value = match place.location {
            Location::Variable(variable) => self.builder.get(variable)?,
            _ => self.address(place).and_then(|address| self.builder.load(ty, address, place.memory))?,
        };
        Ok(Operand::Value(value, place.ty.clone()))
    }

    pub fn write(&mut self, place: &Place, value: Value) -> Result<()> {
        match place.location {
            Location::Variable(variable) => self.builder.set(variable, value),
            _ => self.address(place).and_then(|address| self.builder.store(value, address, place.memory)),
        }
    }
}
