//! Tells a debugger of a function's lines, scopes and variables. Without a describer, all this does nothing.

use tinsel_ir::Result;
use tinsel_ir::debug::{Entry, Formula, Step};
use tinsel_ir::mir::Origin;

use super::Body;
use super::place::{Location, Place};
use crate::lexer::Word;

impl<'t> Body<'_, 't> {
    pub fn describe_function(&mut self) {
        let Some(describer) = &mut self.program.describer else { return };
        let (name, result) = (self.source.name, self.prototype.result.as_ref().map(|ty| describer.ty(ty)));
        let at = describer.location(describer.info.unit(), name.at);
        let start = describer.info.function(name.text, result, at.file, at.line);
        self.builder.describe(start);
        self.debug_scope = Some(start.scope);
    }

    /// Says which place in the source the next instructions come from.
    pub fn locate(&mut self, at: Origin) {
        self.builder.set_origin(at);
        if let Some((describer, scope)) = self.program.describer.as_ref().zip(self.debug_scope) {
            self.builder.set_location(describer.location(scope, at));
        }
    }

    /// Starts a scope within the current one, which it gives back.
    pub fn open_debug_scope(&mut self) -> Option<Entry> {
        let inner = self.program.describer.as_mut()?.info.block(self.debug_scope?);
        self.debug_scope.replace(inner)
    }

    /// It must come before the variable's first value.
    pub fn describe_variable(&mut self, name: Word<'t>, place: &Place<'t>) -> Result<()> {
        if self.scopes.last().is_some_and(|scope| scope.contains_key(name.text)) {
            self.open_debug_scope();
        }
        let Some((describer, scope)) = self.program.describer.as_mut().zip(self.debug_scope) else { return Ok(()) };
        let (ty, at) = (describer.ty(&place.ty), describer.location(scope, name.at));
        let entry = match self.scopes.len() {
            1 => describer.info.parameter(name.text, ty, at),
            _ => describer.info.variable(name.text, ty, at),
        };
        match place.location {
            Location::Variable(variable) => self.builder.declare_variable(entry, variable),
            Location::Slot(slot) => self.builder.declare_slot(entry, slot)?,
            Location::Address(address) => self.builder.bind(entry, Formula::at([Step::Value(address)]))?,
        }
        Ok(())
    }
}
