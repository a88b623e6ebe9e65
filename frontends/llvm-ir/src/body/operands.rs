//! The operands of instructions. A constant becomes instructions at each place where it is used.

use tinsel_ir::Result;
use tinsel_ir::mir::{Ty, Value};

use super::instructions::{self, Kind};
use super::locals::Local;
use super::{Body, Leaves};
use crate::lexer::unescape;
use crate::types::{AggregateId, Members, Type, spelling};
use crate::{fault, literal};

impl Body<'_> {
    /// A type that is no aggregate.
    #[inline]
    pub fn value_type(&mut self) -> Result<Ty> {
        self.types.parse_value(&mut self.lex)
    }

    /// A type that must be `expected`.
    pub fn repeated_type(&mut self, expected: Type) -> Result<Type> {
        let at = self.lex.at();
        let ty = self.types.parse(&mut self.lex)?;
        self.types.expect(ty, expected, at).map(|()| ty)
    }

    #[inline]
    pub fn typed_value(&mut self) -> Result<Value> {
        let ty = self.value_type()?;
        self.value(ty)
    }

    /// A comma, a type and a value.
    #[inline]
    pub fn next_value(&mut self) -> Result<Value> {
        self.lex.expect(b',')?;
        self.typed_value()
    }

    #[inline]
    pub fn ty(&self, value: Value) -> Ty {
        self.builder.function().ty(value)
    }

    #[inline]
    pub fn value(&mut self, ty: Ty) -> Result<Value> {
        let known = |number| match self.locals.numbered(number)? {
            Local::Value(value) if self.builder.function().ty(value) == ty => Some(value),
            _ => None,
        };
        match self.lex.eat_phrase("%", "", known) {
            Some(value) => Ok(value),
            None => self.other_value(ty),
        }
    }

    fn other_value(&mut self, ty: Ty) -> Result<Value> {
        if self.lex.peek() != b'%' {
            return self.constant(ty);
        }
        let start = self.lex;
        let local = self.locals.entry(self.lex.name(b'%')?).local;
        match local {
            Local::Value(value) if self.ty(value) == ty => Ok(value),
            Local::Slot(slot, _) if ty == self.pointer => self.builder.slot_address(ty, slot),
            _ => {
                self.lex = start;
                self.later_value(ty)
            }
        }
    }

    #[inline(never)]
    fn later_value(&mut self, ty: Ty) -> Result<Value> {
        let (local, mut leaves) = (self.local(Type::Value(ty))?, Leaves::new());
        self.unbundle(local, &mut leaves).map(|()| leaves[0])
    }

    /// Reads a value of any type, and adds its leaves.
    #[inline]
    pub fn values(&mut self, ty: Type, leaves: &mut Leaves) -> Result<()> {
        match ty {
            Type::Value(ty) | Type::OneLane(ty) => leaves.push(self.value(ty)?),
            Type::Aggregate(id) => self.aggregate_value(id, leaves)?,
            Type::Void => {}
        }
        Ok(())
    }

    pub fn typed_values(&mut self) -> Result<(Type, Leaves)> {
        let (ty, mut leaves) = (self.types.parse(&mut self.lex)?, Leaves::new());
        self.values(ty, &mut leaves).map(|()| (ty, leaves))
    }

    fn constant(&mut self, ty: Ty) -> Result<Value> {
        if let Some(number) = literal::small_integer(&mut self.lex, ty) {
            return self.builder.constant(ty, number);
        }
        let start = self.lex;
        let wrong = || start.expected(&format!("a value of type `{}`", spelling(ty)));
        if self.lex.eat_word("zeroinitializer") || ty.is_pointer() && self.lex.eat_word("null") {
            return self.builder.constant_bits(ty, &[]);
        }
        if !ty.is_vector()
            && let Some(words) = literal::scalar(&mut self.lex, ty)?
        {
            return self.builder.constant_bits(ty, &words);
        }
        self.lex.enter()?;
        let value = match self.lex.word() {
            b"" | b"dso_local_equivalent" | b"no_cfi" if self.lex.peek() == b'@' && ty.is_pointer() => {
                self.builder.symbol_address(ty, self.source.symbol(&mut self.lex)?)?
            }
            b"" if self.lex.eat(b'<') => {
                let mut lanes = Leaves::new();
                while self.lex.has_item(b'>', lanes.is_empty())? {
                    lanes.push(self.typed_value()?);
                }
                self.builder.vector(&lanes)?
            }
            b"undef" | b"poison" => self.builder.undefined(ty)?,
            b"splat" => {
                self.lex.expect(b'(')?;
                let lane = self.typed_value()?;
                self.lex.expect(b')')?;
                self.builder.splat(ty.lanes(), lane)?
            }
            b"blockaddress" => {
                self.builder.symbol_address(ty, self.source.labels.parse(&mut self.lex, &self.source.module)?)?
            }
            word => self.expression(Kind::of(word).ok_or_else(wrong)?)?.ok_or_else(wrong)?,
        };
        self.lex.leave();
        self.types.expect(Type::Value(self.ty(value)), Type::Value(ty), start.at()).map(|()| value)
    }

    /// A constant expression, which differs from the instruction by its parentheses and its repeated types.
    fn expression(&mut self, kind: Kind) -> Result<Option<Value>> {
        let flags = instructions::flags(&mut self.lex)?;
        let predicate = self.lex;
        if let Kind::Compare | Kind::CompareFloats = kind {
            self.lex.word();
        }
        if !self.lex.eat(b'(') {
            return Ok(None);
        }
        let value = match kind {
            Kind::ElementAddress => self.element_address(flags)?,
            Kind::Cast(opcode) => self.cast(opcode, flags)?,
            Kind::Binary(_) | Kind::Compare | Kind::CompareFloats | Kind::Select => {
                let (a, b) = (self.typed_value()?, self.next_value()?);
                match kind {
                    Kind::Binary(opcode) => self.builder.binary(opcode, a, b)?,
                    Kind::Select => {
                        let otherwise = self.next_value()?;
                        self.builder.select(a, b, otherwise)?
                    }
                    _ => self.comparison(kind, predicate, a, b)?,
                }
            }
            _ => return Ok(None),
        };
        self.lex.expect(b')').map(|()| Some(value))
    }

    fn aggregate_value(&mut self, id: AggregateId, leaves: &mut Leaves) -> Result<()> {
        let (ty, at, aggregate) = (Type::Aggregate(id), self.lex.at(), *self.types.aggregate(id));
        self.types.check_leaves(ty, at)?;
        if self.lex.peek() == b'%' {
            let local = self.local(ty)?;
            return self.unbundle(local, leaves);
        }
        let first = leaves.len();
        if self.lex.eat_word("zeroinitializer") {
            leaves.extend(self.for_leaves(ty, |body, ty, _| body.builder.constant_bits(ty, &[]))?);
        } else if self.lex.eat_word("undef") || self.lex.eat_word("poison") {
            leaves.extend(self.for_leaves(ty, |body, ty, _| body.builder.undefined(ty))?);
        } else if self.lex.eat(b'c') {
            for &byte in unescape(self.lex.string()?).iter() {
                leaves.push(self.builder.constant(Ty::S8, byte.into())?);
            }
        } else {
            self.lex.enter()?;
            let is_array = matches!(aggregate.members, Members::Array(_));
            let is_packed = !is_array && self.lex.eat(b'<');
            self.lex.expect(if is_array { b'[' } else { b'{' })?;
            let mut index = 0;
            while self.lex.has_item(if is_array { b']' } else { b'}' }, index == 0)? {
                let Some((member, _)) = self.types.member(id, index) else { return Err(mismatch(at)) };
                let member = self.repeated_type(member)?;
                self.values(member, leaves)?;
                index += 1;
            }
            if is_packed {
                self.lex.expect(b'>')?;
            }
            self.lex.leave();
        }
        let expected = self.types.leaves(ty, at)?.into_iter().filter_map(|(leaf, _)| leaf.ty());
        if expected.eq(leaves[first..].iter().map(|&leaf| self.ty(leaf))) { Ok(()) } else { Err(mismatch(at)) }
    }
}

#[cold]
fn mismatch(at: usize) -> tinsel_ir::Error {
    fault(at, "the members of the constant are not those of its type")
}
