//! The language's types, and how they map to Tinsel's.

use std::fmt;
use std::rc::Rc;

use tinsel_ir::mir::{Align, Extension, Param, Ty};

#[derive(Clone, PartialEq)]
pub enum Type<'t> {
    Bool,
    Integer { bits: u32, is_signed: bool },
    Float { bits: u32 },
    Pointer { to: Rc<Type<'t>>, is_volatile: bool, space: u8 },
    Array(Rc<Type<'t>>, u64),
    Struct(&'t str),
}

#[derive(Clone, Copy)]
pub struct Layout {
    pub size: u64,
    pub align: Align,
}

pub struct Struct<'t> {
    pub layout: Layout,
    /// Each member's name, type and offset.
    pub members: Vec<(&'t str, Type<'t>, u64)>,
}

impl<'t> Type<'t> {
    pub const I32: Type<'t> = Type::Integer { bits: 32, is_signed: true };
    pub const U8: Type<'t> = Type::Integer { bits: 8, is_signed: false };
    pub const F64: Type<'t> = Type::Float { bits: 64 };

    pub fn built_in(name: &str) -> Option<Type<'t>> {
        Some(match name.split_at_checked(1)? {
            ("b", "ool") => Type::Bool,
            (sign @ ("i" | "u"), bits @ ("8" | "16" | "32" | "64")) => {
                Type::Integer { bits: bits.parse().ok()?, is_signed: sign == "i" }
            }
            ("f", bits @ ("32" | "64")) => Type::Float { bits: bits.parse().ok()? },
            _ => return None,
        })
    }

    /// A plain pointer to this type.
    pub fn pointer(self) -> Type<'t> {
        Type::Pointer { to: self.into(), is_volatile: false, space: 0 }
    }

    pub fn is_signed(&self) -> bool {
        matches!(self, Type::Integer { is_signed: true, .. })
    }

    /// The type of its values. Arrays and structs have none: they live in memory.
    pub fn ty(&self, pointer_bits: u32) -> Option<Ty> {
        match *self {
            Type::Bool => Some(Ty::S1),
            Type::Integer { bits, .. } => Some(Ty::scalar(bits)),
            Type::Float { bits } => Some(Ty::float(bits)),
            Type::Pointer { space, .. } => Some(Ty::pointer(space, pointer_bits)),
            Type::Array(..) | Type::Struct(_) => None,
        }
    }

    /// Tinsel's integers have no sign, so a signature says how C expects a narrow one to be extended.
    pub fn param(&self, ty: Ty) -> Param {
        match ty.is_scalar() && ty.bits() < 32 {
            true => Param::new(ty).extended(if self.is_signed() { Extension::Sign } else { Extension::Zero }),
            false => Param::new(ty),
        }
    }
}

impl fmt::Display for Type<'_> {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Type::Bool => write!(out, "bool"),
            Type::Integer { bits, is_signed } => write!(out, "{}{bits}", if *is_signed { 'i' } else { 'u' }),
            Type::Float { bits } => write!(out, "f{bits}"),
            Type::Pointer { to, is_volatile, space } => {
                let space = if *space == 0 { String::new() } else { format!("space({space}) ") };
                write!(out, "*{}{space}{to}", if *is_volatile { "volatile " } else { "" })
            }
            Type::Array(element, length) => write!(out, "[{element}; {length}]"),
            Type::Struct(name) => write!(out, "{name}"),
        }
    }
}
