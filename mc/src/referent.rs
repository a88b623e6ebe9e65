//! The symbols that code names.

use tinsel_ir::mir::{Function, HelperSymbol, Module, Operand, Symbol};

/// What code can refer to.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Referent {
    /// A symbol of the module.
    Symbol(Symbol),
    /// A symbol that the back end brought in, and that the module lacks.
    Helper(HelperSymbol),
}

impl Referent {
    /// What a symbol operand names, and its offset.
    #[inline]
    pub(crate) fn of(operand: Operand, function: &Function, module: &Module) -> Option<(Referent, i32)> {
        let helper = match operand {
            Operand::Symbol(symbol, offset) => return Some((Referent::Symbol(symbol), offset)),
            Operand::Helper(helper) => function.helpers[helper],
            _ => return None,
        };
        let in_module = match helper {
            HelperSymbol::External(name) => module.find(name).map(Referent::Symbol),
            HelperSymbol::ExternalAddress(name) => module.find(name).map(HelperSymbol::Address).map(Referent::Helper),
            _ => None,
        };
        Some((in_module.unwrap_or(Referent::Helper(helper)), 0))
    }
}
