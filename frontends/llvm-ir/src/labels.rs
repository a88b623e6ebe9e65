//! The blocks whose address is taken. Each needs a symbol before any function is read, since those cannot add one.

use memchr::{memchr2, memmem};
use rustc_hash::FxHashMap;
use tinsel_ir::Result;
use tinsel_ir::mir::{Definition, Entity, Linkage, Module, Origin, Symbol, SymbolKind};

use crate::fault;
use crate::lexer::{Lexer, Name};

const KEYWORD: &str = "blockaddress";

#[derive(Default)]
pub struct Labels<'t> {
    symbols: FxHashMap<(Symbol, Name<'t>), Symbol>,
    by_function: FxHashMap<Symbol, Vec<(Name<'t>, Symbol)>>,
}

impl<'t> Labels<'t> {
    /// A faulty `blockaddress` is passed over here, and reported when it is read.
    pub fn find(text: &'t [u8], module: &mut Module) -> Labels<'t> {
        let (mut labels, mut code) = (Labels::default(), 0);
        for at in memmem::find_iter(text, KEYWORD) {
            code = first_code_from(text, code, at);
            let mut lex = Lexer::new(text, at + KEYWORD.len());
            let Some(key @ (function, block)) = (code == at).then(|| arguments(&mut lex, module).ok()).flatten() else {
                continue;
            };
            let serial = labels.symbols.len();
            labels.symbols.entry(key).or_insert_with(|| {
                let mut name = format!("block.{}.{serial}", function.index());
                while module.find(&name).is_some() {
                    name.push('.');
                }
                let label = module.declare(name);
                let data = &mut module[label];
                (data.kind, data.definition, data.linkage) = (SymbolKind::Label, Definition::Code, Linkage::Private);
                data.origin = Origin::new(at);
                labels.by_function.entry(function).or_default().push((block, label));
                label
            });
        }
        labels
    }

    /// Reads what follows `blockaddress`.
    pub fn parse(&self, lex: &mut Lexer<'t>, module: &Module) -> Result<Symbol> {
        let at = lex.at();
        self.symbols.get(&arguments(lex, module)?).copied().ok_or_else(|| fault(at, "this is no block's address"))
    }

    /// A function's labelled blocks.
    pub fn of(&self, function: Symbol) -> &[(Name<'t>, Symbol)] {
        self.by_function.get(&function).map_or(&[], Vec::as_slice)
    }
}

fn arguments<'t>(lex: &mut Lexer<'t>, module: &Module) -> Result<(Symbol, Name<'t>)> {
    lex.expect(b'(')?;
    let (at, name) = (lex.at(), lex.name(b'@')?);
    let is_defined =
        |&symbol: &Symbol| module[symbol].kind == SymbolKind::Function && module[symbol].definition == Definition::Code;
    let function = module.find(name.symbol()).filter(is_defined);
    let function = function.ok_or_else(|| fault(at, format!("`@{name}` is no function of this file")))?;
    lex.expect(b',')?;
    let block = lex.name(b'%')?;
    lex.expect(b')').map(|()| (function, block))
}

/// The first offset from `target` on that is in no string or comment, given that `at` is in none.
fn first_code_from(text: &[u8], mut at: usize, target: usize) -> usize {
    if at < target {
        at += memchr::memrchr(b'\n', &text[at..target]).unwrap_or(0);
    }
    while let Some(length) = text.get(at..target).and_then(|before| memchr2(b'"', b';', before)) {
        let close = if text[at + length] == b'"' { b'"' } else { b'\n' };
        at += length + 1;
        at = memchr::memchr(close, &text[at..]).map_or(text.len(), |length| at + length + 1);
    }
    at.max(target)
}
