//! The flavour of ELF and of GNU assembly.

use super::Condition;

/// A line of an `object`, `assembly` or `foreign_set` block. The checker sees that it has the values that its key takes.
#[derive(Clone, Copy, Debug, crate::Pack)]
pub struct Setting {
    pub key: Key,
    pub when: Condition,
    /// It applies only if none of those that it follows by `else` does.
    pub is_else: bool,
    pub numbers: &'static [u32],
    pub texts: &'static [&'static str],
}

/// What a [`Setting`] sets. `docs/platform.md` explains each.
#[derive(Clone, Copy, Debug, PartialEq, Eq, crate::Pack)]
pub enum Key {
    Machine,
    Flags,
    Address,
    ImplicitAddends,
    Absolute,
    Relative,
    Structor,
    Nop,
    Stub,
    FunctionAlign,
    FunctionTag,
    CodeFlags,
    Mapping,
    Attributes,
    Attribute,
    Dwarf,
    ReturnColumn,
    Ehabi,
    ThreadOffset,
    SameRegister,
    Comment,
    TypePrefix,
    FunctionAlias,
    LongestInstruction,
    AttributeDirective,
    Cpu,
    Mode,
    BeforeFunction,
    Pool,
    Goto,
    ForeignMapping,
    ForeignMode,
    Enter,
    Leave,
    LeaveBytes,
}
