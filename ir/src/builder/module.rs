//! Declaring and defining symbols. What these leave at its default can be set through `module[symbol]`.

use std::cell::Cell;

use super::{BuilderScratch, FunctionBuilder};
use crate::mir::{Align, Data, Definition, Function, Linkage, Module, Piece, Signature, Symbol, SymbolKind};
use crate::{Error, Result};

impl Module {
    /// A function to call, which this module or another defines.
    pub fn declare_function(&mut self, name: impl AsRef<[u8]>) -> Symbol {
        let symbol = self.declare(name);
        if self[symbol].definition == Definition::Undefined {
            self[symbol].kind = SymbolKind::Function;
        }
        symbol
    }

    /// An exported function of this module, with no body yet. It is an error if the name is already defined.
    pub fn define_function(&mut self, name: impl AsRef<[u8]>, signature: Signature) -> Result<Function> {
        Ok(Function::new(self.define(name.as_ref(), SymbolKind::Function, Definition::Code)?, signature))
    }

    /// An exported variable. It is an error if the name is already defined.
    pub fn define_data(&mut self, name: impl AsRef<[u8]>, data: impl Into<Data>, align: Align) -> Result<Symbol> {
        let symbol = self.define(name.as_ref(), SymbolKind::Data, Definition::Data(data.into()))?;
        self[symbol].align = align;
        Ok(symbol)
    }

    /// A private constant that holds `text` and a zero byte.
    pub fn define_string(&mut self, text: impl AsRef<[u8]>) -> Symbol {
        let mut name = format!(".string.{}", self.symbols().len());
        while self.find(&name).is_some() {
            name.push('.');
        }
        let symbol = self.declare(name);
        let data = &mut self[symbol];
        data.definition = Definition::Data(vec![Piece::Bytes([text.as_ref(), &[0]].concat())].into());
        (data.linkage, data.constant, data.unnamed_addr) = (Linkage::Private, true, true);
        symbol
    }

    fn define(&mut self, name: &[u8], kind: SymbolKind, definition: Definition) -> Result<Symbol> {
        let symbol = self.declare(name);
        let data = &mut self[symbol];
        if data.definition != Definition::Undefined {
            return Err(Error::new(format!("`{}` is defined twice", String::from_utf8_lossy(name))));
        }
        (data.kind, data.definition) = (kind, definition);
        Ok(symbol)
    }
}

thread_local! {
    /// Empty while in use, so one function can be built in the middle of another.
    static SCRATCH: Cell<Option<Box<BuilderScratch>>> = const { Cell::new(None) };
}

impl Function {
    /// Gives the function the body that `build` makes.
    pub fn build(mut self, build: impl FnOnce(&mut FunctionBuilder) -> Result<()>) -> Result<Function> {
        self.build_in_place(build).map(|()| self)
    }

    /// Like [`Function::build`], for a function that is new or [reset](Function::reset) and whose storage is to be kept.
    pub fn build_in_place(&mut self, build: impl FnOnce(&mut FunctionBuilder) -> Result<()>) -> Result<()> {
        let mut scratch = SCRATCH.take().unwrap_or_default();
        let mut builder = FunctionBuilder::new(self, &mut scratch)?;
        build(&mut builder)?;
        builder.finish()?;
        SCRATCH.set(Some(scratch));
        Ok(())
    }
}
