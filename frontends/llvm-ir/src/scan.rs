//! The top level of a file. One pass finds and names everything; what may refer forwards is read after it.

use rustc_hash::FxHashMap;
use tinsel_selector::mir::{Comdat, Definition, EntityVec, Module, Origin, Symbol, SymbolData, SymbolKind};
use tinsel_selector::{GENERIC, Result};

use crate::attributes::{FunctionAttributes, Groups, Switch, text};
use crate::header::{self, Placement, Presence};
use crate::labels::Labels;
use crate::layout::DataLayout;
use crate::lexer::{Lexer, Name};
use crate::metadata::Metadata;
use crate::types::{ModuleTypes, TypeDefinition, TypeTable};
use crate::{BodyText, Header, Source, fault, globals, undefined, unsupported};

/// A function, with the lexer after its parameters.
struct FunctionText<'t> {
    symbol: Symbol,
    signature: usize,
    trailer: Lexer<'t>,
    has_body: bool,
}

/// A variable or an alias, with the lexer after its qualifiers.
pub struct GlobalText<'t> {
    pub name: Name<'t>,
    /// `None` for LLVM's own, such as `@llvm.used`.
    pub symbol: Option<Symbol>,
    pub presence: Presence,
    pub lex: Lexer<'t>,
    pub end: usize,
}

/// The section groups, by name.
#[derive(Default)]
pub struct Comdats(FxHashMap<Vec<u8>, Comdat>);

impl Comdats {
    pub fn place(&self, module: &mut Module, symbol: Symbol, placement: Placement) -> Result<()> {
        module[symbol].section = placement.section;
        if let Some((name, at)) = placement.comdat {
            let name = name.map_or(module.name(symbol).into(), Name::symbol);
            let comdat = *self.0.get(&*name).ok_or_else(|| undefined(at, "the comdat is not defined".into()))?;
            module[symbol].comdat = Some(comdat).filter(|_| module[symbol].definition != Definition::Undefined);
        }
        Ok(())
    }
}

#[derive(Default)]
struct Outline<'t> {
    module: Module,
    layout: Option<(DataLayout, usize)>,
    types: Vec<TypeDefinition<'t>>,
    functions: Vec<FunctionText<'t>>,
    bodies: Vec<BodyText>,
    globals: Vec<GlobalText<'t>>,
    comdats: Comdats,
    groups: Groups<'t>,
    metadata: Metadata,
}

pub fn scan<'t>(text: &'t [u8], triple: Option<&str>) -> Result<Source<'t>> {
    if text.starts_with(b"BC\xc0\xde") || text.starts_with(b"\xde\xc0\x17\x0b") {
        return Err(unsupported(0, "LLVM bitcode", "turn it into text with `llvm-dis`, or use `clang -S -emit-llvm`"));
    }
    if text.starts_with(b"\xff\xfe") || text.starts_with(b"\xfe\xff") {
        return Err(unsupported(0, "UTF-16 text", "save the file as UTF-8"));
    }
    if memchr::memchr(b'\n', text).is_none()
        && let Some(at) = memchr::memchr(b'\r', text.trim_ascii_end())
    {
        return Err(unsupported(at, "ending lines in a carriage return alone", "save the file with LF or CRLF"));
    }
    let mut outline = Outline::default();
    let mut lex = Lexer::new(text, if text.starts_with("\u{feff}".as_bytes()) { 3 } else { 0 });
    while !lex.is_at_end() {
        outline.entity(&mut lex)?;
    }
    let layout = outline.choose_layout(triple)?;
    let (headers, usual) = outline.read_trailers()?;
    let Outline { mut module, types, bodies, globals, comdats, groups, mut metadata, .. } = outline;
    let types = ModuleTypes::new(layout, &types)?;
    let labels = Labels::find(text, &mut module);
    metadata.read(text, &mut module)?;
    let (rules, keeps_lifetimes, shares_slot_addresses) = (&GENERIC, false, false);
    let mut source = Source {
        text,
        module,
        types,
        groups,
        usual,
        metadata,
        labels,
        headers,
        bodies,
        rules,
        keeps_lifetimes,
        shares_slot_addresses,
    };
    let mut local = TypeTable::default();
    globals.iter().try_for_each(|global| globals::read(&mut source, global, &comdats, &mut local))?;
    Ok(source)
}

impl<'t> Outline<'t> {
    fn entity(&mut self, lex: &mut Lexer<'t>) -> Result<()> {
        let (start, at) = (*lex, lex.at());
        match lex.peek() {
            b'!' => return self.metadata.outline(lex),
            b'@' => return self.global(lex),
            b'$' => return self.comdat(lex),
            b'^' => return lex.skip_to(b'\n'),
            b'%' => {
                let name = lex.name(b'%')?;
                lex.expect(b'=')?;
                lex.expect_word("type")?;
                let body = *lex;
                lex.skip_to(b'\n')?;
                self.types.push(TypeDefinition { name, start: at, lex: body, end: lex.at() });
                return Ok(());
            }
            _ => {}
        }
        match lex.word() {
            b"define" => self.function(lex, at, true)?,
            b"declare" => self.function(lex, at, false)?,
            b"attributes" => self.group(lex)?,
            b"source_filename" => {
                lex.expect(b'=')?;
                self.module.source_name = Some(text(lex.string()?));
            }
            b"target" if lex.eat_word("triple") => {
                lex.expect(b'=')?;
                self.module.target.triple = Some(lex.text_string()?).filter(|triple| !triple.is_empty());
            }
            b"target" if lex.eat_word("datalayout") => {
                lex.expect(b'=')?;
                let layout = Some(lex.text_string()?).filter(|layout| !layout.is_empty());
                self.layout = layout.map(|layout| DataLayout::parse(&layout, at)).transpose()?.zip(Some(at));
            }
            b"module" if lex.eat_word("asm") => {
                let (assembly, _) = self.module.assembly.get_or_insert((String::new(), Origin::new(at)));
                *assembly += &(lex.text_string()? + "\n");
            }
            b"uselistorder" | b"uselistorder_bb" => lex.skip_to(b'\n')?,
            _ => {
                let error = start.expected("a function, a global, a type or metadata");
                return Err(error.note("the input must be LLVM IR as text, such as `clang -S -emit-llvm` writes"));
            }
        }
        Ok(())
    }

    /// `None` for a name that belongs to LLVM.
    fn declare(&mut self, name: Name, mut data: SymbolData, at: usize) -> Result<Option<Symbol>> {
        if name.intrinsic().is_some() {
            return Ok(None);
        }
        let known = self.module.symbols().len();
        let symbol = self.module.declare(name.symbol());
        if self.module.symbols().len() == known {
            return Err(fault(at, format!("`@{name}` is declared twice")));
        }
        data.origin = Origin::new(at);
        self.module[symbol] = data;
        Ok(Some(symbol))
    }

    fn global(&mut self, lex: &mut Lexer<'t>) -> Result<()> {
        let (at, mut data) = (lex.at(), SymbolData::default());
        let name = lex.name(b'@')?;
        lex.expect(b'=')?;
        let presence = header::qualifiers(lex, &mut data)?;
        let (symbol, start) = (self.declare(name, data, at)?, *lex);
        lex.skip_to(b'\n')?;
        self.globals.push(GlobalText { name, symbol, presence, lex: start, end: lex.at() });
        Ok(())
    }

    fn function(&mut self, lex: &mut Lexer<'t>, at: usize, has_body: bool) -> Result<()> {
        while lex.peek() == b'!' {
            Placement::default().parse_one(lex)?;
        }
        let mut data = SymbolData::default();
        let is_emitted = header::qualifiers(lex, &mut data)? == Presence::Here && has_body;
        data.kind = SymbolKind::Function;
        data.definition = if is_emitted { Definition::Code } else { Definition::Undefined };
        let signature = lex.at();
        lex.skip_to(b'@')?;
        let name = lex.name(b'@')?;
        lex.skip_group(b'(', b')')?;
        let (trailer, mut end) = (*lex, 0);
        if has_body {
            lex.skip_to(b'{')?;
            if lex.peek() != b'{' {
                return Err(lex.expected("the function's body"));
            }
            end = lex.skip_body()?;
        } else if !lex.starts_line() {
            lex.skip_to(b'\n')?;
        }
        match self.declare(name, data, at)? {
            Some(symbol) => {
                self.functions.push(FunctionText { symbol, signature, trailer, has_body });
                self.bodies.extend(is_emitted.then_some(BodyText { symbol, start: signature, end }));
            }
            None if has_body => return Err(fault(at, "names that start with `llvm.` cannot be defined")),
            None => {}
        }
        Ok(())
    }

    fn comdat(&mut self, lex: &mut Lexer<'t>) -> Result<()> {
        let name = lex.name(b'$')?.symbol();
        lex.expect(b'=')?;
        lex.expect_word("comdat")?;
        if !lex.eat_word("any") {
            return Err(unsupported(lex.at(), "this kind of comdat", "use `comdat any`"));
        }
        self.comdats.0.insert(name.to_vec(), self.module.comdats.push(name.into()));
        Ok(())
    }

    fn group(&mut self, lex: &mut Lexer<'t>) -> Result<()> {
        let number = lex.numbered(b'#')?;
        lex.expect(b'=')?;
        lex.expect(b'{')?;
        let mut attributes = self.groups.remove(&number).unwrap_or_default();
        while !lex.eat(b'}') {
            attributes.parse_one(lex, &self.groups)?;
        }
        self.groups.insert(number, attributes);
        Ok(())
    }

    fn choose_layout(&mut self, triple: Option<&str>) -> Result<DataLayout> {
        let triple = triple.or(self.module.target.triple.as_deref());
        let architecture =
            triple.and_then(|triple| triple.split('-').next()?.parse::<target_lexicon::Architecture>().ok());
        let bits =
            architecture.and_then(|architecture| architecture.pointer_width().ok()).map(|width| width.bits().into());
        let Some((layout, at)) = self.layout.take() else { return DataLayout::natural(bits.unwrap_or(32)) };
        match (layout.pointer(0).bits(), bits.zip(triple)) {
            (own, Some((bits, triple))) if own != bits => {
                let message = format!("the data layout has {own}-bit pointers, but those of {triple} have {bits} bits");
                Err(fault(at, message)
                    .note(format!("generate the IR for that target, as with `clang --target={triple}`")))
            }
            _ => Ok(layout),
        }
    }

    /// Reads what follows each function's parameters. The module gets the CPU and features that most functions have,
    /// unless a definition names neither: that one must run on any CPU of the triple.
    fn read_trailers(&mut self) -> Result<(EntityVec<Symbol, Option<Header>>, FunctionAttributes<'t>)> {
        let mut headers = EntityVec::default();
        headers.reset(self.module.symbols().len(), None);
        let (mut leader, mut lead) = (FunctionAttributes::default(), 0usize);
        let mut is_any_generic = false;
        let has_bodies = !self.bodies.is_empty();
        for &FunctionText { symbol, signature, mut trailer, has_body } in &self.functions {
            let (attributes, placement) = header::trailer(&mut trailer, &self.groups, has_body)?;
            self.module[symbol].align = attributes.align;
            self.comdats.place(&mut self.module, symbol, placement)?;
            headers[symbol] = Some(Header { signature, returns_twice: attributes.has(Switch::ReturnsTwice) });
            let is_generic = attributes.cpu.or(attributes.features).is_none();
            is_any_generic |= has_body && is_generic;
            if has_body == has_bodies && !is_generic {
                // Boyer and Moore's vote finds a majority in one pass.
                if lead == 0 {
                    leader = attributes;
                }
                let agrees = (attributes.cpu, attributes.features) == (leader.cpu, leader.features);
                lead = if agrees { lead + 1 } else { lead - 1 };
            }
        }
        if is_any_generic {
            leader = FunctionAttributes::default();
        }
        self.module.target.cpu = leader.cpu.map(text);
        self.module.target.features = leader.features.map(text).unwrap_or_default();
        Ok((headers, leader))
    }
}
