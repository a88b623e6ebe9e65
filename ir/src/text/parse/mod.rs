//! Reads MIR text.

mod body;
pub(super) mod draft;
mod header;
mod infer;
mod mem;
mod operand;
pub(super) mod scanner;
mod signature;

use rustc_hash::{FxHashMap, FxHashSet};
use tinsel_tables::{Features, Props, RuleSet};

pub(super) use self::header::target_options;
use self::scanner::{Scanner, error_at};
use super::Parsed;
use crate::mir::{Definition, Function, Linkage, Module, Opcode, Origin, Symbol, SymbolKind};
use crate::spelling;
use crate::verify::{Phase, verify_for};
use crate::{Error, Result};

/// Whose text is being read.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Dialect {
    Own,
    Llvm,
}

pub(super) struct Parser<'t> {
    pub text: &'t str,
    pub scan: Scanner<'t>,
    pub rules: &'t RuleSet,
    pub dialect: Dialect,
    pub module: Module,
    pub functions: Vec<Function>,
    phase: Option<Phase>,
    opcodes: FxHashMap<&'static str, Opcode>,
    pointer_bits: u32,
    /// The symbols that have had a line of their own, and those that have had a body.
    declared: FxHashSet<Symbol>,
    defined: FxHashSet<Symbol>,
}

impl<'t> Parser<'t> {
    pub fn new(module: Module, text: &'t str, rules: &'t RuleSet) -> Parser<'t> {
        Parser {
            text,
            scan: Scanner::new(text, 0),
            rules,
            dialect: Dialect::Own,
            declared: FxHashSet::default(),
            defined: FxHashSet::default(),
            module,
            functions: Vec::new(),
            phase: None,
            opcodes: (0..).zip(rules.insts).map(|(index, info)| (info.name, Opcode(index))).collect(),
            pointer_bits: spelling::pointer_bits(rules),
        }
    }

    pub fn finish(self) -> Result<Parsed> {
        self.check_aliases()?;
        let phase = self.phase.unwrap_or_else(|| self.evident_phase());
        for function in &self.functions {
            verify_for(function, &self.module, self.rules, Features::ALL, phase)?;
        }
        Ok(Parsed { module: self.module, functions: self.functions, phase })
    }

    /// Text that names no phase is selected if it has target instructions and nothing that is left to select.
    fn evident_phase(&self) -> Phase {
        let mut phase = Phase::Generic;
        for function in &self.functions {
            for inst in function.blocks().flat_map(|block| function.insts(block)) {
                let props = self.rules.props(function.opcode(inst));
                let mut results = function.results(inst).iter().filter_map(|result| result.value());
                if !props.contains(Props::GENERIC) {
                    phase = Phase::Selected;
                } else if !props.contains(Props::STRUCTURAL) {
                    return Phase::Generic;
                }
                if results.any(|value| function.class(value).is_none()) {
                    return Phase::Generic;
                }
            }
        }
        phase
    }

    fn check_aliases(&self) -> Result<()> {
        let target = |symbol: &Symbol| match self.module[*symbol].definition {
            Definition::Alias(target, _) => Some(target),
            _ => None,
        };
        let mut leads_out = FxHashSet::default();
        for symbol in self.module.symbols().filter(|symbol| target(symbol).is_some()) {
            let chain = std::iter::successors(Some(symbol), target).take_while(|link| !leads_out.contains(link));
            let chain: Vec<_> = chain.take(self.module.symbols().len() + 1).collect();
            if chain.len() > self.module.symbols().len() {
                return Err(Error::new("this alias leads round in a circle").at(self.module[symbol].origin));
            }
            leads_out.extend(chain);
        }
        Ok(())
    }

    /// Takes `@name`, which declares the symbol if it is new.
    pub fn symbol(&mut self) -> Result<Symbol> {
        let at = self.scan.at;
        let name = self.scan.global_name("@")?;
        self.declare(&name, at)
    }

    pub fn declare(&mut self, name: &[u8], at: usize) -> Result<Symbol> {
        if name.is_empty() || name.contains(&0) {
            return Err(error_at(at, "a symbol's name cannot be empty or hold a zero byte"));
        }
        let symbol = self.module.declare(name);
        if self.module[symbol].origin == Origin::UNKNOWN {
            self.module[symbol].origin = Origin::new(at);
        }
        Ok(symbol)
    }

    /// Notes that a body or a block defines a symbol.
    pub fn define_code(&mut self, symbol: Symbol, kind: SymbolKind, at: usize) -> Result<()> {
        let (name, data) = (String::from_utf8_lossy(self.module.name(symbol)), &self.module[symbol]);
        if !self.defined.insert(symbol) || !matches!(data.definition, Definition::Undefined | Definition::Code) {
            return Err(error_at(at, format!("`@{name}` is defined twice")));
        }
        if self.declared.contains(&symbol) && data.kind != kind {
            return Err(error_at(at, format!("`@{name}` is declared as another kind of symbol")));
        }
        (self.module[symbol].kind, self.module[symbol].definition) = (kind, Definition::Code);
        Ok(())
    }

    /// A function that only LLVM's embedded IR defines is taken to be elsewhere, so that a file may be trimmed.
    pub fn forget_missing_bodies(&mut self) {
        for symbol in self.module.symbols().filter(|symbol| !self.defined.contains(symbol)) {
            let data = &mut self.module[symbol];
            if data.definition == Definition::Code {
                (data.definition, data.linkage, data.comdat) = (Definition::Undefined, Linkage::External, None);
            }
        }
    }

    pub fn opcode(&self, name: &str) -> Option<Opcode> {
        self.opcodes.get(name).copied()
    }

    /// Takes the items of a list whose opening bracket has been taken.
    pub fn list<T>(&mut self, close: &str, mut item: impl FnMut(&mut Self) -> Result<T>) -> Result<Vec<T>> {
        let mut items = Vec::new();
        while self.scan.next_item(items.is_empty(), close)? {
            items.push(item(self)?);
        }
        Ok(items)
    }
}

/// An error for a name that is not among `known`, with the closest that is.
fn unknown<'a>(at: usize, what: &str, name: &str, known: impl Iterator<Item = &'a str>) -> Error {
    let error = error_at(at, format!("there is no {what} `{name}`"));
    let distance = |known: &str| strsim::levenshtein(&known.to_ascii_lowercase(), &name.to_ascii_lowercase());
    let closest = known.filter(|_| name.len() < 64).min_by_key(|known| distance(known));
    match closest.filter(|closest| distance(closest) <= name.len().div_ceil(3)) {
        Some(closest) => error.note(format!("did you mean `{closest}`?")),
        None => error,
    }
}
