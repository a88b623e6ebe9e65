//! C's types on a target: their layout, and how they are passed and returned.
//!
//! The value of a struct, a union or an array is the address of its bytes, aligned as its type is. That of a scalar is
//! the scalar itself.

mod fields;
mod passing;
mod prototype;
mod types;

use tinsel_tables::{ArgumentFile, CRules};

pub use self::fields::{Field, Member};
pub use self::prototype::Prototype;
pub use self::types::{Scalar, Type};
use crate::Machine;
use crate::mir::Ty;
use crate::spelling::pointer_bits;

/// C on one machine, as the `abi` of its rules declares it. It makes [`Type`]s and [`Prototype`]s for that machine.
#[derive(Clone, Copy, Debug)]
pub struct Abi {
    machine: Machine,
    pointer: Ty,
    rules: CRules,
}

impl Abi {
    /// That of a rule set on a CPU.
    pub fn new(machine: Machine) -> Abi {
        let rules = machine.rules.abi.map(|abi| abi.c).unwrap_or_default();
        Abi { machine, pointer: Ty::pointer(0, pointer_bits(machine.rules)), rules }
    }

    /// The type of the values that are plain pointers.
    pub fn pointer_type(&self) -> Ty {
        self.pointer
    }

    fn word_bytes(&self) -> u32 {
        self.pointer.bytes()
    }

    fn files(&self) -> &'static [ArgumentFile] {
        self.machine.rules.abi.map_or(&[], |abi| abi.files)
    }
}
