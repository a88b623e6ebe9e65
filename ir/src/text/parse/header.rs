//! Reads the lines of a file that are outside its functions.

use super::Parser;
use super::scanner::{Scanner, error_at, integer_value};
use crate::Result;
use crate::mir::{
    Comdat, Data, Definition, Entity, Objection, Origin, Piece, Structor, Symbol, SymbolData, SymbolKind,
    TargetOptions, TbaaType,
};
use crate::spelling::{
    LINKAGES, OBJECTIONS, SYMBOL_KINDS, SYMBOL_SWITCHES, TARGET_SWITCHES, TLS_MODELS, VERSION, VISIBILITIES, member_for,
};
use crate::verify::Phase;

/// No address space that a machine has is larger.
const MAX_DATA_BYTES: u64 = 1 << 48;

/// A scanner at the start of each line that has something on it.
fn lines(text: &str) -> impl Iterator<Item = Scanner<'_>> {
    let mut scan = Scanner::new(text, 0);
    std::iter::from_fn(move || {
        let line = scan.skip_blank_lines().then_some(scan);
        scan.skip_line();
        line
    })
}

pub(in crate::text) fn target_options(text: &str) -> Result<TargetOptions> {
    for mut scan in lines(text) {
        if scan.eat_word("mir") {
            version(&mut scan)?;
        } else if scan.eat_word("target") {
            return target(&mut scan);
        }
    }
    Ok(TargetOptions::default())
}

fn version(scan: &mut Scanner) -> Result<()> {
    let at = scan.at;
    match scan.integer::<u32>()? {
        1..=VERSION => Ok(()),
        other => {
            Err(error_at(at, format!("this is version {other} of MIR text, and Tinsel reads up to version {VERSION}")))
        }
    }
}

fn target(scan: &mut Scanner) -> Result<TargetOptions> {
    let mut target = TargetOptions::default();
    if scan.peek() == Some(b'"') {
        target.triple = Some(scan.string()?);
    }
    while !scan.is_at_line_end() {
        if scan.eat_word("cpu") {
            target.cpu = Some(scan.string()?);
        } else if scan.eat_word("features") {
            target.features = scan.string()?;
        } else if scan.eat_word("wchar_size") {
            target.wchar_size = Some(scan.integer()?);
        } else if scan.eat_word("min_enum_size") {
            target.min_enum_size = Some(scan.integer()?);
        } else if !scan.switch(TARGET_SWITCHES, &mut target) {
            return Err(scan.expected("a quoted triple, or an option such as `cpu`, `features` or `pic`"));
        }
    }
    Ok(target)
}

impl Parser<'_> {
    pub fn file(&mut self) -> Result<()> {
        // Symbols keep the order of their own lines, even where data mentions a later one.
        for mut scan in lines(self.text) {
            if scan.word_as(|word| member_for(SYMBOL_KINDS, word)).is_some()
                && let (at, Ok(name)) = (scan.at, scan.global_name("@"))
            {
                self.declare(&name, at)?;
            }
        }
        let mut has_target = false;
        while self.scan.skip_blank_lines() {
            let start = self.scan;
            match self.scan.word() {
                Some("function") => self.function(start.at)?,
                Some("mir") => version(&mut self.scan)?,
                Some("target") if std::mem::replace(&mut has_target, true) => {
                    return Err(start.error("the file has two `target` lines"));
                }
                Some("target") => self.module.target = target(&mut self.scan)?,
                Some("phase") => {
                    let phase = self.scan.word_as(|word| Phase::ALL.iter().copied().find(|phase| phase.name() == word));
                    let names = Phase::ALL.iter().map(|phase| phase.name()).collect::<Vec<_>>().join(", ");
                    self.phase = Some(phase.ok_or_else(|| self.scan.expected(&format!("one of {names}")))?);
                }
                Some("optimized") => self.module.is_optimized = true,
                Some("source") => self.module.source_name = Some(self.scan.string()?),
                Some("asm") => {
                    let (all, _) = self.module.assembly.get_or_insert((String::new(), Origin::new(start.at)));
                    all.push_str(if all.is_empty() { "" } else { "\n" });
                    all.push_str(&self.scan.string()?);
                }
                Some("library") => self.module.libraries.push(self.scan.string()?),
                Some("comdat") => {
                    let comdat = self.module.comdats.push(self.scan.bytes()?.into());
                    self.module.unmerged_comdats.extend(self.scan.eat_word("unmerged").then_some(comdat));
                }
                Some("constructor") => self.structor().map(|entry| self.module.constructors.push(entry))?,
                Some("destructor") => self.structor().map(|entry| self.module.destructors.push(entry))?,
                Some(word) if let Some(kind) = member_for(SYMBOL_KINDS, word) => self.declaration(kind)?,
                None if self.scan.peek() == Some(b'!') => self.tbaa_node()?,
                _ => return Err(start.expected("`function`, `target`, `declare` or `data`")),
            }
            self.scan.end_line()?;
        }
        Ok(())
    }

    fn structor(&mut self) -> Result<Structor> {
        let function = self.callee()?;
        Ok(Structor {
            function,
            priority: if self.scan.eat_word("priority") { self.scan.integer()? } else { u16::MAX },
            comdat: self.scan.eat_word("comdat").then(|| self.comdat()).transpose()?,
        })
    }

    fn declaration(&mut self, kind: SymbolKind) -> Result<()> {
        let at = self.scan.at;
        let symbol = self.symbol()?;
        let mut data = SymbolData { kind, origin: Origin::new(at), ..SymbolData::default() };
        while self.symbol_attribute(symbol, &mut data)? {}
        if !self.declared.insert(symbol) || self.defined.contains(&symbol) {
            return Err(error_at(at, "a symbol is declared once, and before its body"));
        }
        if self.scan.eat("=") {
            data.definition = match self.scan.peek() {
                Some(b'@') => Definition::Alias(self.symbol()?, self.scan.offset()?),
                _ if kind == SymbolKind::Data && self.scan.eat("[") => Definition::Data(self.data()?),
                _ if kind != SymbolKind::Data && self.scan.eat_word("code") => Definition::Code,
                _ => return Err(self.scan.expected("the contents of data in brackets, or a symbol to stand for")),
            };
        }
        self.module[symbol] = data;
        Ok(())
    }

    fn symbol_attribute(&mut self, symbol: Symbol, data: &mut SymbolData) -> Result<bool> {
        let scan = &mut self.scan;
        if scan.eat_word("align") {
            data.align = scan.align()?;
        } else if scan.eat_word("addrspace") {
            data.space = scan.integer()?;
        } else if scan.eat_word("section") {
            data.section = Some(scan.string()?);
        } else if scan.eat_word("prefix") {
            data.prefix = scan.bytes()?;
        } else if let Some(is_error) = scan.word_as(|word| member_for(OBJECTIONS, word)) {
            self.module.objections.insert(symbol, Objection::new(is_error, scan.string()?));
        } else if scan.eat_word("comdat") {
            data.comdat = Some(self.comdat()?);
        } else {
            return Ok(scan.choice(LINKAGES, &mut data.linkage)
                || scan.choice(VISIBILITIES, &mut data.visibility)
                || scan.choice(TLS_MODELS, &mut data.tls)
                || scan.switch(SYMBOL_SWITCHES, data));
        }
        Ok(true)
    }

    fn comdat(&mut self) -> Result<Comdat> {
        let signature = self.scan.bytes()?.into_boxed_slice();
        let known = self.module.comdats.iter().find(|comdat| *comdat.1 == signature).map(|comdat| comdat.0);
        Ok(known.unwrap_or_else(|| self.module.comdats.push(signature)))
    }

    fn data(&mut self) -> Result<Data> {
        let at = self.scan.at;
        let pieces = self.list("]", Parser::piece)?;
        match pieces.iter().try_fold(0u64, |size, piece| size.checked_add(piece.size())) {
            Some(..=MAX_DATA_BYTES) => Ok(pieces.into()),
            _ => Err(error_at(at, "the data is too large for any address space")),
        }
    }

    fn piece(&mut self) -> Result<Piece> {
        if self.scan.peek() == Some(b'"') {
            return self.scan.bytes().map(Piece::Bytes);
        }
        if self.scan.eat_word("zeros") {
            return self.scan.integer().map(Piece::Zeros);
        }
        let bytes = self.scan.word_as(|word| member_for(&[(1, "s8"), (2, "s16"), (4, "s32"), (8, "s64")], word));
        let bytes: u8 = bytes.ok_or_else(|| self.scan.expected("a string, `zeros`, or `s8` to `s64` and a value"))?;
        if self.scan.peek() == Some(b'@') {
            let (symbol, offset) = (self.symbol()?, self.scan.offset()?);
            let relative_to = self.scan.eat("-").then(|| self.symbol()).transpose()?;
            return Ok(Piece::Address { symbol, offset, relative_to, bytes });
        }
        let at = self.scan.at;
        let number = super::infer::fit(self.scan.integer()?, 8 * u32::from(bytes), at)?;
        Ok(Piece::Bytes(number.to_le_bytes()[..bytes.into()].to_vec()))
    }

    /// Takes a reference such as `!type.3`.
    pub(super) fn numbered_node<E: Entity>(&mut self, sigil: &str) -> Result<E> {
        let start = self.scan;
        let index = self.scan.named(sigil).and_then(integer_value).and_then(|index| u32::try_from(index).ok());
        index.map(|index| E::new(index as usize)).ok_or_else(|| start.expected(&format!("a node such as `{sigil}0`")))
    }

    fn tbaa_node(&mut self) -> Result<()> {
        let at = self.scan.at;
        let is_type = self.scan.rest().starts_with("!type.");
        let (sigil, next) =
            if is_type { ("!type.", self.module.tbaa.types.len()) } else { ("!tag.", self.module.tbaa.tags.len()) };
        if self.numbered_node::<TbaaType>(sigil)?.index() != next {
            return Err(error_at(at, format!("nodes are numbered in order, so this one must be `{sigil}{next}`")));
        }
        self.scan.expect("=")?;
        if is_type {
            self.scan.expect("[")?;
            let members = self.list("]", |parser| {
                let offset = parser.scan.integer::<u64>()?;
                parser.scan.expect(":")?;
                Ok((offset, parser.numbered_node("!type.")?))
            })?;
            if !members.is_sorted_by_key(|member| member.0) {
                return Err(error_at(at, "the members of a type must be in the order of their offsets"));
            }
            self.module.tbaa.types.push(members);
            return Ok(());
        }
        let accessed = self.numbered_node("!type.")?;
        self.scan.expect_word("at")?;
        let offset = self.scan.integer()?;
        self.scan.expect_word("in")?;
        let outer = self.numbered_node("!type.")?;
        if self.module.tbaa.types.get(outer).and(self.module.tbaa.types.get(accessed)).is_none() {
            return Err(error_at(at, "a tag must come after the types that it names"));
        }
        self.module.tbaa.tags.push((outer, accessed, offset));
        Ok(())
    }
}
