//! The top level of a file. One pass finds and names everything; what may refer forwards is read after it.

use tinsel_ir::cpu::Triple;
use tinsel_ir::mir::{Definition, EntityVec, Module, Objection, Origin, Symbol, SymbolData, SymbolKind};
use tinsel_ir::{GENERIC, Result};

use crate::attributes::text;
use crate::globals::{self, GlobalText};
use crate::groups::{Groups, Key, NamedMachine, Switch};
use crate::header::{self, Comdats, Placement, Presence};
use crate::labels::Labels;
use crate::layout::DataLayout;
use crate::lexer::{Lexer, Name, unescape};
use crate::metadata::Metadata;
use crate::types::{ModuleTypes, TypeDefinition};
use crate::{BodyText, Header, Source, fault, intel, unsupported};

/// A function, with the lexer after its parameters.
struct FunctionText<'t> {
    symbol: Symbol,
    signature: usize,
    trailer: Lexer<'t>,
    has_body: bool,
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
    /// The module's assembly has changed to Intel's syntax.
    is_intel: bool,
}

/// What decides how wide pointers must be.
#[derive(Clone, Copy)]
pub enum Width<'a> {
    OfFile,
    OfTriple(&'a str),
    Bits(u32),
}

pub fn scan<'t>(text: &'t [u8], width: Width) -> Result<Source<'t>> {
    if text.starts_with(b"BC\xc0\xde") || text.starts_with(b"\xde\xc0\x17\x0b") {
        return Err(unsupported(0, "LLVM bitcode", "turn it into text with `llvm-dis`, or use `clang -S -emit-llvm`"));
    }
    if text.starts_with(b"\xff\xfe") || text.starts_with(b"\xfe\xff") {
        return Err(unsupported(0, "UTF-16 text", "save the file as UTF-8"));
    }
    let first_line = &text[..memchr::memchr(b'\n', text).unwrap_or(text.len())];
    if let Some(at) = memchr::memchr(b'\r', first_line.trim_ascii_end()) {
        return Err(unsupported(at, "ending lines in a carriage return alone", "save the file with LF or CRLF"));
    }
    let mut outline = Outline::default();
    let mut lex = Lexer::new(text, if text.starts_with("\u{feff}".as_bytes()) { 3 } else { 0 });
    while !lex.is_at_end() {
        outline.entity(&mut lex)?;
    }
    let layout = outline.choose_layout(width)?;
    outline.metadata.read(text, &mut outline.module, layout.pointer(0))?;
    let (headers, usual) = outline.read_trailers(text)?;
    let Outline { mut module, types, bodies, globals, comdats, groups, metadata, .. } = outline;
    declare_trap_functions(&groups, &mut module);
    let types = ModuleTypes::new(layout, &types)?;
    let labels = Labels::find(text, &mut module);
    let (rules, keeps_lifetimes, shares_slot_addresses) = (&*GENERIC, false, false);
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
        described: Vec::new(),
        debug: None,
        rules,
        keeps_lifetimes,
        shares_slot_addresses,
    };
    globals::read(&mut source, &globals, &comdats)?;
    Ok(source)
}

/// Attributes name these, and reading a body cannot add to the module.
fn declare_trap_functions(groups: &Groups, module: &mut Module) {
    let mut names: Vec<_> = groups.values().filter_map(|group| group.get(Key::TrapFunction)).map(unescape).collect();
    names.retain(|name| !name.is_empty() && module.find(name).is_none());
    names.sort_unstable();
    names.into_iter().for_each(|name| _ = module.declare_function(name));
}

/// The second name of an entry to secure code, for which the linker makes a gateway.
fn declare_secure_name(entry: Symbol, module: &mut Module) -> Result<()> {
    let (name, own) = ([b"__acle_se_", module.name(entry)].concat(), &module[entry]);
    if module.find(&name).is_some() {
        return Err(tinsel_ir::Error::new(format!("`@{}` is declared twice", text(&name))).at(own.origin));
    }
    let mut data = SymbolData::default();
    (data.kind, data.definition) = (SymbolKind::Function, Definition::Alias(entry, 0));
    (data.linkage, data.dso_local, data.origin) = (own.linkage, own.dso_local, own.origin);
    let alias = module.declare(name);
    module[alias] = data;
    Ok(())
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
                let line = lex.text_string()?;
                *assembly += &match line.trim() {
                    mode @ (".intel_syntax" | ".intel_syntax noprefix" | ".att_syntax") => {
                        self.is_intel = mode != ".att_syntax";
                        String::new()
                    }
                    _ if self.is_intel => {
                        intel::rewrite(&line, intel::Text::Module).map_err(|error| error.at(Origin::new(at)))?
                    }
                    _ => line,
                };
                assembly.push('\n');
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
        if presence == Presence::List && name.intrinsic().is_none() {
            return Err(unsupported(at, "`appending` linkage", "put the parts in a section, which the linker joins"));
        }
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
        let comdat = self.module.comdats.push((*name).into());
        if lex.eat_word("nodeduplicate") {
            self.module.unmerged_comdats.insert(comdat);
        } else if !lex.eat_word("any") {
            return Err(unsupported(lex.at(), "this kind of comdat", "ELF has only `any` and `nodeduplicate`"));
        }
        self.comdats.0.insert(name.into_owned(), comdat);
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

    fn choose_layout(&mut self, width: Width) -> Result<DataLayout> {
        let of_triple = |triple: &str| Some((Triple::new(triple).pointer_bits()?, triple.to_owned()));
        let wanted: Option<(u32, String)> = match width {
            Width::OfFile => self.module.target.triple.as_deref().and_then(of_triple),
            Width::OfTriple(triple) => of_triple(triple),
            Width::Bits(bits) => Some((bits, "the target".into())),
        };
        let Some((layout, at)) = self.layout.take() else {
            return DataLayout::natural(wanted.map_or(32, |wanted| wanted.0));
        };
        match (layout.pointer(0).bits(), wanted) {
            (own, Some((bits, target))) if own != bits => {
                let message = format!("the data layout has {own}-bit pointers, but those of {target} have {bits} bits");
                Err(fault(at, message).note("generate the IR for that target, as with clang's `--target`"))
            }
            _ => Ok(layout),
        }
    }

    /// Reads what follows each function's parameters. The module gets the CPU and features that most functions have,
    /// unless a definition names neither: that one must run on any CPU of the triple.
    fn read_trailers(&mut self, file: &[u8]) -> Result<(EntityVec<Symbol, Option<Header>>, NamedMachine<'t>)> {
        let mut headers = EntityVec::default();
        headers.reset(self.module.symbols().len(), None);
        let (mut leader, mut lead) = (NamedMachine::default(), 0usize);
        let mut is_any_generic = false;
        let has_bodies = !self.bodies.is_empty();
        for &FunctionText { symbol, signature, mut trailer, has_body } in &self.functions {
            let (attributes, mut placement) = header::trailer(&mut trailer, &self.groups, has_body)?;
            self.module[symbol].align = attributes.align;
            self.module.is_optimized |= attributes.has(Switch::Optimized);
            if let Some(words) = placement.prefix {
                self.module[symbol].prefix = self.metadata.words(file, words)?;
            }
            placement.section = placement.section.or_else(|| attributes.get(Key::CodeSection).map(text));
            self.comdats.place(&mut self.module, symbol, placement)?;
            for (key, is_error) in [(Key::CallWarning, false), (Key::CallError, true)] {
                self.module
                    .objections
                    .extend(attributes.get(key).map(|why| (symbol, Objection::new(is_error, text(why)))));
            }
            headers[symbol] = Some(Header { signature, returns_twice: attributes.has(Switch::ReturnsTwice) });
            if attributes.has(Switch::SecureEntry) && self.module[symbol].definition == Definition::Code {
                declare_secure_name(symbol, &mut self.module)?;
            }
            let machine = attributes.machine();
            let is_generic = machine == NamedMachine::default();
            is_any_generic |= has_body && is_generic;
            if has_body == has_bodies && !is_generic {
                // Boyer and Moore's vote finds a majority in one pass.
                if lead == 0 {
                    leader = machine;
                }
                lead = if machine == leader { lead + 1 } else { lead - 1 };
            }
        }
        if is_any_generic {
            leader = NamedMachine::default();
        }
        self.module.target.cpu = leader.cpu();
        self.module.target.features = leader.features().unwrap_or_default();
        Ok((headers, leader))
    }
}
