//! `role`, `addressing`, `abi` and `routine`.

use super::{Name, Term, TypeUnion};

/// What the passes that name no target are told.
#[derive(Clone, Debug)]
pub enum Convention {
    Role { name: Name, members: Vec<Term>, needs: Vec<Name>, unless: Vec<Name> },
    Addressing { types: TypeUnion, settings: Vec<Setting>, needs: Vec<Name>, unless: Vec<Name> },
    Abi { name: Name, settings: Vec<Setting>, files: Vec<ArgumentFile> },
    Routine { symbol: String, is_runtime: bool, opcode: Name, types: Vec<Name> },
}

/// A word, and any number of values.
#[derive(Clone, Debug)]
pub struct Setting {
    pub key: Name,
    pub values: Vec<Term>,
}

#[derive(Clone, Debug)]
pub struct ArgumentFile {
    pub types: TypeUnion,
    pub registers: Vec<Term>,
    pub settings: Vec<Setting>,
}
