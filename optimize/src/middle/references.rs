//! Which of a module's symbols name which: the order in which to inline, and what may be left out.

use smallvec::SmallVec;
use tinsel_ir::insts::table;
use tinsel_ir::mir::{
    Block, Comdat, Definition, Entity, EntityVec, Function, HelperSymbol, Linkage, Module, Operand, Piece, Symbol,
};
use tinsel_ir::op;

/// How many functions in a row are moved into their only callers. Each goes over the code of all below it again.
const MAX_CHAIN: u32 = 16;

#[derive(Clone, Copy, PartialEq, Eq)]
enum Use {
    Call,
    Address,
    /// The symbol is a label that the function defines.
    Label,
}

/// The symbols that one function names.
#[derive(Clone, Default)]
pub struct Named(Vec<(Symbol, Use)>);

impl Named {
    /// Looks through a function.
    pub fn of(function: &Function, module: &Module) -> Named {
        let mut named = Vec::new();
        for inst in function.blocks().flat_map(|block| function.insts(block)) {
            for &input in function.inputs(inst) {
                let symbol = match input {
                    Operand::Symbol(symbol, _) => Some(symbol),
                    Operand::Helper(helper) => match function.helpers[helper] {
                        HelperSymbol::Address(symbol) | HelperSymbol::Relocated { symbol, .. } => Some(symbol),
                        HelperSymbol::External(name) | HelperSymbol::ExternalAddress(name) => module.find(name),
                        _ => None,
                    },
                    Operand::Asm(asm) => {
                        named.extend(in_assembly(&function.asms[asm].template, module).map(|it| (it, Use::Address)));
                        None
                    }
                    _ => None,
                };
                let is_call = function.opcode(inst) == op::G_CALL;
                named.extend(symbol.map(|symbol| (symbol, if is_call { Use::Call } else { Use::Address })));
            }
        }
        named.extend(function.attributes.personality.map(|symbol| (symbol, Use::Address)));
        let labels = (0..function.block_count()).filter_map(|block| function.label(Block::new(block)));
        named.extend(labels.map(|label| (label, Use::Label)));
        Named(named)
    }
}

/// The symbols whose names are words of some assembly.
fn in_assembly<'a>(text: &'a str, module: &'a Module) -> impl Iterator<Item = Symbol> {
    let words = text.split(|c: char| c.is_ascii() && !c.is_ascii_alphanumeric() && !"_.$".contains(c));
    let bare = words.flat_map(|word| [word, word.trim_start_matches('$'), word.trim_start_matches(".L")]);
    bare.chain(text.split('"')).filter_map(|word| module.find(word))
}

/// For each symbol, those that it names.
pub struct References {
    named: EntityVec<Symbol, Named>,
    /// Those that stay whatever names them.
    roots: Vec<Symbol>,
}

impl References {
    /// Those of a module with these functions.
    pub fn new(module: &Module, functions: impl IntoIterator<Item = (Symbol, Named)>) -> References {
        let mut named: EntityVec<Symbol, Named> = table(module.symbols().len(), Named::default());
        for (function, own) in functions {
            own.0.iter().filter(|it| it.1 == Use::Label).for_each(|it| named[it.0].0.push((function, Use::Address)));
            named[function] = own;
        }
        let mut members: EntityVec<Comdat, SmallVec<[Symbol; 2]>> = table(module.comdats.len(), SmallVec::new());
        for symbol in module.symbols() {
            let mut name = |other| named[symbol].0.push((other, Use::Address));
            match &module[symbol].definition {
                &Definition::Alias(target, _) => name(target),
                Definition::Data(data) => data.pieces.iter().for_each(|piece| {
                    if let Piece::Address { symbol, relative_to, .. } = *piece {
                        relative_to.into_iter().chain([symbol]).for_each(&mut name);
                    }
                }),
                _ => {}
            }
            module[symbol].comdat.into_iter().for_each(|comdat| members[comdat].push(symbol));
        }
        // The linker takes a group from one file, so its members stay or go together.
        for members in members.values().iter().filter(|members| members.len() > 1) {
            members.iter().zip(members.iter().cycle().skip(1)).for_each(|(&a, &b)| named[a].0.push((b, Use::Address)));
        }
        let mut roots = Vec::from_iter(module.symbols().filter(|&symbol| is_root(module, symbol)));
        for structor in module.constructors.iter().chain(&module.destructors) {
            roots.push(structor.function);
            roots.extend(structor.comdat.into_iter().flat_map(|comdat| &members[comdat]));
        }
        roots.extend(module.assembly.iter().flat_map(|(text, _)| in_assembly(text, module)));
        References { named, roots }
    }

    /// Which symbols the object needs.
    pub fn needed(&self) -> EntityVec<Symbol, bool> {
        let (mut is_needed, mut pending) = (table(self.named.len(), false), self.roots.clone());
        while let Some(symbol) = pending.pop() {
            if !std::mem::replace(&mut is_needed[symbol], true) {
                pending.extend(self.named[symbol].0.iter().map(|named| named.0));
            }
        }
        is_needed
    }

    /// How many calls of each symbol are needed, and whether it is to stay even if it has only one.
    pub(super) fn count_calls(&self, module: &Module) -> (EntityVec<Symbol, u32>, EntityVec<Symbol, bool>) {
        let (mut calls, mut is_pinned) = (table(self.named.len(), 0), table(self.named.len(), false));
        self.roots.iter().for_each(|&root| is_pinned[root] = true);
        let is_needed = self.needed();
        for &(symbol, how) in module.symbols().filter(|&user| is_needed[user]).flat_map(|user| &self.named[user].0) {
            if how == Use::Call { calls[symbol] += 1 } else { is_pinned[symbol] = true }
        }
        let (heights, mut chains) = (self.heights(module), table::<Symbol, u32>(self.named.len(), 0));
        let mut order = Vec::from_iter(module.symbols().filter(|&symbol| calls[symbol] == 1 && !is_pinned[symbol]));
        order.sort_by_key(|&symbol| heights[symbol]);
        for symbol in order {
            let below = self.named[symbol].0.iter().map(|named| chains[named.0]).max().unwrap_or(0);
            if below == MAX_CHAIN { is_pinned[symbol] = true } else { chains[symbol] = below + 1 }
        }
        (calls, is_pinned)
    }

    /// For each symbol, a number that is above those of the functions that it calls, but for one call in each cycle.
    pub fn heights(&self, module: &Module) -> EntityVec<Symbol, u32> {
        let (mut heights, mut is_seen) = (table(self.named.len(), 0), table::<Symbol, _>(self.named.len(), false));
        let mut path: Vec<(Symbol, usize, u32)> = Vec::new();
        for start in module.symbols() {
            path.extend((!std::mem::replace(&mut is_seen[start], true)).then_some((start, 0, 1)));
            while let Some((symbol, next, height)) = path.last_mut() {
                match self.named[*symbol].0.get(*next) {
                    Some(&(callee, _)) if module[callee].definition != Definition::Code => *next += 1,
                    Some(&(callee, _)) if !std::mem::replace(&mut is_seen[callee], true) => path.push((callee, 0, 1)),
                    Some(&(callee, _)) => (*next, *height) = (*next + 1, (*height).max(heights[callee] + 1)),
                    None => {
                        heights[*symbol] = *height;
                        path.pop();
                    }
                }
            }
        }
        heights
    }
}

/// A symbol in a section of its own choice may be found by its place, and lowering may come to call a routine by name.
fn is_root(module: &Module, symbol: Symbol) -> bool {
    const ROUTINES: [&[u8]; 4] = [b"memcpy", b"memmove", b"memset", b"__"];
    let about = &module[symbol];
    !(about.linkage.is_local() || about.linkage == Linkage::Weak && about.linkonce)
        || about.used
        || about.retained
        || about.section.is_some()
        || about.definition == Definition::Code && ROUTINES.iter().any(|start| module.name(symbol).starts_with(start))
}

/// A module in which what is not needed has no definition.
pub fn without_unneeded(module: &Module, is_needed: &EntityVec<Symbol, bool>) -> Module {
    let mut module = module.clone();
    for symbol in module.symbols().filter(|&symbol| !is_needed[symbol]) {
        let about = &mut module[symbol];
        (about.definition, about.linkage, about.comdat) = (Definition::Undefined, Linkage::External, None);
    }
    module
}
