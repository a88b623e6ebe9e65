//! The language's types, and how they map to Tinsel's.

use std::fmt;
use std::rc::Rc;

use tinsel_ir::c::{self, Scalar};
use tinsel_ir::mir::Ty;

#[derive(Clone, PartialEq)]
pub enum Type<'t> {
    Bool,
    Integer { bits: u32, is_signed: bool },
    Float { bits: u32 },
    Pointer { to: Rc<Type<'t>>, is_volatile: bool, space: u8 },
    Array(Rc<Type<'t>>, u64),
    Struct(&'t str),
}

pub struct Struct<'t> {
    pub layout: c::Type,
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
    pub fn ty(&self, pointer: Ty) -> Option<Ty> {
        match *self {
            Type::Bool => Some(Ty::S1),
            Type::Integer { bits, .. } => Some(Ty::scalar(bits)),
            Type::Float { bits } => Some(Ty::float(bits)),
            Type::Pointer { space, .. } => Some(Ty::pointer(space, pointer.bits())),
            Type::Array(..) | Type::Struct(_) => None,
        }
    }

    /// What C calls it, if it is a scalar.
    pub fn in_c(&self) -> Option<Scalar> {
        use Scalar::{I8, I16, I32, I64, U8, U16, U32, U64};
        match *self {
            Type::Bool => Some(Scalar::Bool),
            Type::Integer { bits, is_signed } => {
                Some(if is_signed { [I8, I16, I32, I64] } else { [U8, U16, U32, U64] }[(bits / 8).ilog2() as usize])
            }
            Type::Float { bits } => Some(if bits == 32 { Scalar::F32 } else { Scalar::F64 }),
            Type::Pointer { space, .. } => Some(Scalar::PointerInto(space)),
            Type::Array(..) | Type::Struct(_) => None,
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
