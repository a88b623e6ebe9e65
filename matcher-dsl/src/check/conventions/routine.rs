//! `routine`: what a function of a library computes.

use tinsel_tables::{Opcode, OperandKind, Props, Ty};

use crate::check::Scope;
use crate::diagnostic::Checked;
use crate::syntax::ast::Name;
use crate::{Diagnostic, plural};

/// A function that does what a generic opcode does at some types.
#[derive(Clone, Debug)]
pub struct Routine {
    /// Its name to the linker.
    pub symbol: String,
    /// It has the convention of the target's run-time helpers.
    pub is_runtime: bool,
    /// What it does.
    pub opcode: Opcode,
    /// One for each of the opcode's operands.
    pub types: Vec<Ty>,
}

impl Scope<'_> {
    pub(super) fn routine(&self, symbol: &str, is_runtime: bool, name: &Name, written: &[Name]) -> Checked<Routine> {
        let (opcode, info) = self.opcode(name)?;
        let variable = |kind| if let OperandKind::Typed(variable) = kind { Some(usize::from(variable)) } else { None };
        let variables: Option<Vec<_>> = info.operands.iter().map(|operand| variable(operand.kind)).collect();
        let is_plain_op = info.props.contains(Props::GENERIC) && !info.props.contains(Props::VARIADIC);
        let Some(variables) = variables.filter(|_| is_plain_op) else {
            return Err(Diagnostic::new(name.span, "a routine does what an `op` does whose operands are all values"));
        };
        if written.len() != info.type_variables.len() {
            let message = format!("`{}` has {}", info.name, plural(info.type_variables.len(), "type variable"));
            return Err(Diagnostic::new(name.span, message).help("give a type for each"));
        }
        let mut types = Vec::new();
        for (name, variable) in written.iter().zip(0..) {
            let ty = self.exact_type(name)?;
            if !info.takes(variable, ty) {
                return Err(Diagnostic::new(name.span, format!("`{}` cannot have this type here", info.name)));
            }
            types.push(ty);
        }
        let types = variables.into_iter().map(|variable| types[variable]).collect();
        Ok(Routine { symbol: symbol.to_owned(), is_runtime, opcode, types })
    }
}
