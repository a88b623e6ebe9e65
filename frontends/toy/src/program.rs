//! The items of a program: constants, structs, statics and the signatures of functions.

use std::collections::HashMap;
use std::rc::Rc;

use tinsel_ir::mir::{Module, Origin, Piece, Symbol, Ty};
use tinsel_ir::{Error, Result, c};

use crate::ast::{self, Expr, ExprKind, Field, Item, TypeName};
use crate::constant::Number;
use crate::debug::Describer;
use crate::error;
use crate::lexer::Word;
use crate::types::{Struct, Type};

/// The size of the largest type.
const MAX_SIZE: u64 = 1 << 30;

pub struct Program<'t> {
    pub module: Module,
    pub describer: Option<Describer>,
    abi: c::Abi,
    pub globals: HashMap<&'t str, Global<'t>>,
    /// `None` until the definition is reached, so that only pointers can refer forwards.
    structs: HashMap<&'t str, Option<Rc<Struct<'t>>>>,
}

#[derive(Clone)]
pub enum Global<'t> {
    Const(Number),
    Static(Symbol, Type<'t>),
    Function(Rc<Prototype<'t>>),
}

pub struct Prototype<'t> {
    pub symbol: Symbol,
    pub params: Vec<Type<'t>>,
    pub result: Option<Type<'t>>,
    pub is_variadic: bool,
    /// How C would pass those.
    pub c: c::Prototype,
}

/// One scalar of an initialiser.
pub struct Part<'a, 't> {
    pub offset: u64,
    pub ty: Type<'t>,
    pub value: &'a Expr<'t>,
}

/// A function as it is written, and as it is declared.
pub type Declared<'a, 't> = (&'a ast::Function<'t>, Rc<Prototype<'t>>);

/// Declares every item. That comes before any body is built, so a function can use what follows it.
pub fn declare<'a, 't>(items: &'a [Item<'t>], abi: c::Abi) -> Result<(Program<'t>, Vec<Declared<'a, 't>>)> {
    let mut program =
        Program { module: Module::default(), describer: None, abi, globals: HashMap::new(), structs: HashMap::new() };
    for item in items {
        if let Item::Struct { name, .. } = item
            && (Type::built_in(name.text).is_some() || program.structs.insert(name.text, None).is_some())
        {
            return Err(defined_twice(*name));
        }
    }
    let mut functions = Vec::new();
    for item in items {
        match item {
            Item::Const(name, value) => program.name(*name, Global::Const(program.constant(value)?))?,
            Item::Struct { name, is_packed, fields } => program.define_struct(*name, *is_packed, fields)?,
            Item::Static(field, value) => program.define_static(field, value.as_ref())?,
            Item::Function(function) => functions.push((function, program.declare_function(function)?)),
        }
    }
    Ok((program, functions))
}

pub fn defined_twice(name: Word) -> Error {
    error(name.at, format!("`{}` is defined twice", name.text))
}

impl<'t> Program<'t> {
    fn name(&mut self, name: Word<'t>, global: Global<'t>) -> Result<()> {
        self.globals.insert(name.text, global).map_or(Ok(()), |_| Err(defined_twice(name)))
    }

    pub fn global(&self, name: Word) -> Result<&Global<'t>> {
        self.globals.get(name.text).ok_or_else(|| error(name.at, format!("`{}` is not defined", name.text)))
    }

    fn declare_function(&mut self, function: &ast::Function<'t>) -> Result<Rc<Prototype<'t>>> {
        let params = function.params.iter().map(|(_, ty)| self.resolve(ty)).collect::<Result<Vec<_>>>()?;
        let result = function.result.as_ref().map(|ty| self.resolve(ty)).transpose()?;
        let (at, is_variadic) = (function.name.at, function.is_variadic);
        let passed = params.iter().zip(&function.params).map(|(ty, (name, _))| self.layout(ty, name.at));
        let passed = passed.collect::<Result<Vec<_>>>()?;
        let returned = result.as_ref().map(|ty| self.layout(ty, at)).transpose()?;
        let c = match is_variadic {
            true => self.abi.variadic_prototype(&passed, returned.as_ref()),
            false => self.abi.prototype(&passed, returned.as_ref()),
        };
        let c = c.map_err(|error| error.at(at))?;
        let symbol = self.module.declare_function(function.name.text);
        self.module[symbol].origin = at;
        let prototype = Rc::new(Prototype { symbol, params, result, is_variadic, c });
        self.name(function.name, Global::Function(prototype.clone())).map(|()| prototype)
    }

    fn define_struct(&mut self, name: Word<'t>, is_packed: bool, fields: &[Field<'t>]) -> Result<()> {
        let (mut members, mut layouts) = (Vec::<(&str, _, _)>::new(), Vec::new());
        for (field, ty) in fields {
            if members.iter().any(|member| member.0 == field.text) {
                return Err(defined_twice(*field));
            }
            let ty = self.resolve(ty)?;
            layouts.push(self.layout(&ty, field.at)?);
            members.push((field.text, ty, 0));
        }
        let layout = if is_packed { self.abi.packed_structure(layouts) } else { self.abi.structure(layouts) };
        let layout = layout.map_err(|error| error.at(name.at))?;
        members.iter_mut().zip(layout.fields()).for_each(|(member, field)| member.2 = field.offset);
        self.structs.insert(name.text, Some(Struct { layout, members }.into()));
        Ok(())
    }

    fn define_static(&mut self, (name, ty): &Field<'t>, value: Option<&Expr<'t>>) -> Result<()> {
        let ty = self.resolve(ty)?;
        let (layout, mut pieces, mut size) = (self.layout(&ty, name.at)?, Vec::new(), 0);
        for Part { offset, ty, value } in value.map_or(Ok(Vec::new()), |value| self.parts(&ty, value))? {
            let bytes = self.scalar(&ty, value.at)?.bytes() as usize;
            pieces.extend((offset > size).then(|| Piece::Zeros(offset - size)));
            pieces.push(match &*value.kind {
                ExprKind::String(text) if ty == Type::U8.pointer() => {
                    let symbol = self.module.define_string(text);
                    Piece::Address { symbol, offset: 0, relative_to: None, bytes: bytes as u8 }
                }
                &ExprKind::Bool(truth) if ty == Type::Bool => Piece::Bytes(vec![truth.into()]),
                _ => Piece::Bytes(self.constant(value)?.bits(&ty, value.at)?.to_le_bytes()[..bytes].into()),
            });
            size = offset + bytes as u64;
        }
        pieces.extend((layout.size() > size).then(|| Piece::Zeros(layout.size() - size)));
        let symbol = self.module.define_data(name.text, pieces, layout.align()).map_err(|error| error.at(name.at))?;
        (self.module[symbol].dso_local, self.module[symbol].origin) = (true, name.at);
        self.name(*name, Global::Static(symbol, ty))
    }

    /// Takes an initialiser apart at its braces. What it leaves out is zero.
    pub fn parts<'a>(&self, ty: &Type<'t>, value: &'a Expr<'t>) -> Result<Vec<Part<'a, 't>>> {
        let ExprKind::List(values) = &*value.kind else { return Ok(vec![Part { offset: 0, ty: ty.clone(), value }]) };
        let mut parts = Vec::new();
        for (index, value) in values.iter().enumerate() {
            let member = match ty {
                Type::Array(element, length) if (index as u64) < *length => {
                    Some(((**element).clone(), index as u64 * self.layout(element, value.at)?.size()))
                }
                Type::Struct(name) => {
                    self.structure(name, value.at)?.members.get(index).map(|(_, ty, offset)| (ty.clone(), *offset))
                }
                _ => None,
            };
            let (member, start) = member.ok_or_else(|| error(value.at, format!("`{ty}` has no member for this")))?;
            parts.extend(
                self.parts(&member, value)?.into_iter().map(|part| Part { offset: start + part.offset, ..part }),
            );
        }
        Ok(parts)
    }

    pub fn constant(&self, expr: &Expr<'t>) -> Result<Number> {
        let number = match &*expr.kind {
            ExprKind::Number(number) => Some(*number),
            ExprKind::Name(name) if let Global::Const(number) = self.global(*name)? => Some(*number),
            ExprKind::SizeOf(ty) => Some(Number::Integer(self.layout(&self.resolve(ty)?, expr.at)?.size().into())),
            ExprKind::Unary(operator, x) => self.constant(x)?.unary(operator),
            ExprKind::Binary(operator, a, b) => self.constant(a)?.binary(*operator, self.constant(b)?)?,
            _ => None,
        };
        number.ok_or_else(|| error(expr.at, "this must be a constant number"))
    }

    pub fn resolve(&self, name: &TypeName<'t>) -> Result<Type<'t>> {
        let number =
            |expr: &Expr<'t>, bits| self.constant(expr)?.bits(&Type::Integer { bits, is_signed: false }, expr.at);
        Ok(match name {
            TypeName::Named(name) if self.structs.contains_key(name.text) => Type::Struct(name.text),
            TypeName::Named(name) => {
                Type::built_in(name.text).ok_or_else(|| error(name.at, format!("there is no type `{}`", name.text)))?
            }
            TypeName::Pointer { to, is_volatile, space } => Type::Pointer {
                is_volatile: *is_volatile,
                space: space.as_ref().map_or(Ok(0), |space| number(space, 8))? as u8,
                to: self.resolve(to)?.into(),
            },
            TypeName::Array(element, length) => Type::Array(self.resolve(element)?.into(), number(length, 32)?),
        })
    }

    pub fn structure(&self, name: &str, at: Origin) -> Result<Rc<Struct<'t>>> {
        let defined = self.structs.get(name).cloned().flatten();
        defined.ok_or_else(|| error(at, format!("`{name}` must be defined before this")).note("or use a pointer to it"))
    }

    pub fn layout(&self, ty: &Type, at: Origin) -> Result<c::Type> {
        let too_large = || error(at, format!("`{ty}` is larger than 1 GiB"));
        let layout = match ty {
            Type::Struct(name) => Ok(self.structure(name, at)?.layout.clone()),
            Type::Array(element, length) => match self.layout(element, at)? {
                one if one.size() * length > MAX_SIZE => Err(too_large()),
                one => self.abi.array(&one, *length),
            },
            _ => self.abi.scalar(ty.in_c().expect("all other types are scalars")),
        };
        Some(layout.map_err(|error| error.at(at))?).filter(|layout| layout.size() <= MAX_SIZE).ok_or_else(too_large)
    }

    pub fn pointer(&self) -> Ty {
        self.abi.pointer_type()
    }

    pub fn scalar(&self, ty: &Type, at: Origin) -> Result<Ty> {
        let in_memory =
            || error(at, format!("`{ty}` cannot be used as a value")).note("use a member, or a pointer to it");
        ty.ty(self.pointer()).ok_or_else(in_memory)
    }
}
