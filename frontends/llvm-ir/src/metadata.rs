//! The metadata that changes code: module flags, libraries, TBAA, ranges and branch weights.

use rustc_hash::FxHashMap;
use tinsel_ir::Result;
use tinsel_ir::mir::{Align, Flags, Module, Tbaa, TbaaTag, TbaaType, Ty, ValueRange};

use crate::debug::node;
use crate::lexer::Lexer;
use crate::vocabulary::{Place, pass_over};
use crate::{attributes, fault, literal, undefined};

/// A branch is hinted when one side is this many times as likely as the other.
const LIKELY_RATIO: u64 = 4;

/// `!N = ...`.
#[derive(Clone, Copy)]
struct Node {
    number: u64,
    start: usize,
    tag: Option<TbaaTag>,
}

#[derive(Default)]
pub struct Metadata {
    /// The tuples, by rising number.
    tuples: Vec<Node>,
    /// By its number, where each node of debug information starts, or 0.
    pub debug_nodes: Vec<u32>,
    /// The version of DWARF, and that of the metadata.
    debug_versions: [i64; 2],
    /// Where each of these lists starts.
    units: Option<usize>,
    module_flags: Option<usize>,
    libraries: Option<usize>,
    producers: Option<usize>,
    is_from_clang_for_arm: bool,
    has_pic_level: bool,
    /// What the stack must be aligned to, if that is more than it always is.
    pub stack_align: Option<Align>,
}

/// An operand of an instruction that names metadata.
#[derive(Clone, Copy)]
pub enum Reference {
    Numbered(u64, usize),
    /// Written in place, here.
    Inline(usize),
}

/// Reads `!7`, `!{...}`, `!"text"` or `!DIExpression(...)`.
#[inline]
pub fn reference(lex: &mut Lexer) -> Result<Reference> {
    let at = lex.at();
    if lex.digits(1).is_some() {
        return Ok(Reference::Numbered(lex.numbered(b'!')?, at));
    }
    if lex.rest().starts_with(b"!{") {
        lex.advance(1);
        lex.skip_group(b'{', b'}')?;
    } else {
        lex.name(b'!')?;
        lex.skip_arguments()?;
    }
    Ok(Reference::Inline(at))
}

/// A member of a tuple.
#[derive(Clone, Copy)]
enum Item<'t> {
    Node(u64),
    Text(&'t [u8]),
    Integer(i64),
}

/// The members of the tuple at an offset, up to the first of another kind.
fn items(text: &[u8], at: usize) -> impl Iterator<Item = Item<'_>> {
    let is_tuple = text[at..].starts_with(b"!{");
    let mut lex = Lexer::new(text, if is_tuple { at + 2 } else { text.len() });
    std::iter::from_fn(move || {
        let item = match (lex.peek(), lex.digits(1)) {
            (b'!', Some(_)) => Item::Node(lex.numbered(b'!').ok()?),
            (b'!', None) => Item::Text(lex.eat(b'!').then(|| lex.string().ok())??),
            (b'i', Some((bits @ 1..=64, length))) => {
                lex.advance(length);
                Item::Integer(literal::small_integer(&mut lex, Ty::scalar(bits as u32))?)
            }
            _ => return None,
        };
        lex.eat(b',');
        Some(item)
    })
    .fuse()
}

impl Metadata {
    /// Notes where a line of metadata is, and passes it.
    pub fn outline(&mut self, lex: &mut Lexer) -> Result<()> {
        let (at, name) = (lex.at(), lex.name(b'!')?);
        lex.expect(b'=')?;
        lex.eat_word("distinct");
        match name {
            _ if lex.peek() != b'!' => return Err(lex.expected("metadata")),
            crate::Name::Number(number) if lex.rest().starts_with(b"!{") => {
                self.tuples.push(Node { number: number.into(), start: lex.at(), tag: None });
            }
            crate::Name::Number(number) => self.note_debug_node(number as usize, lex)?,
            crate::Name::Text(b"llvm.dbg.cu") => self.units = Some(lex.at()),
            crate::Name::Text(b"llvm.module.flags") => self.module_flags = Some(lex.at()),
            crate::Name::Text(b"llvm.dependent-libraries") => self.libraries = Some(lex.at()),
            crate::Name::Text(b"llvm.ident") => self.producers = Some(lex.at()),
            crate::Name::Text(name) if !lex.rest().starts_with(b"!{}") => {
                pass_over(Place::NamedMetadata, name, b"", at)?
            }
            _ => {}
        }
        lex.skip_metadata_line()
    }

    fn note_debug_node(&mut self, number: usize, lex: &Lexer) -> Result<()> {
        // LLVM counts from 0, so this much is only reached by hand.
        let most = (lex.at() + lex.rest().len()).max(1 << 20);
        let start = u32::try_from(lex.at()).ok().filter(|_| number < most);
        let start = start.ok_or_else(|| {
            fault(lex.at(), format!("debug information must be numbered below {most}, and lie in the first 4 GiB"))
        })?;
        self.debug_nodes.resize(self.debug_nodes.len().max(number + 1), 0);
        self.debug_nodes[number] = start;
        Ok(())
    }

    /// The units of debug information. As for LLVM, there are none unless a flag gives their version.
    pub fn units(&self, text: &[u8]) -> Result<Vec<node::Reference>> {
        let Some(at) = self.units.filter(|_| self.debug_versions[1] == 3) else { return Ok(Vec::new()) };
        let (mut lex, mut units) = (Lexer::new(text, at + 1), Vec::new());
        lex.expect(b'{')?;
        while lex.has_item(b'}', units.is_empty())? {
            units.push(node::Reference::parse(&mut lex)?);
        }
        Ok(units)
    }

    pub fn dwarf_version(&self) -> u16 {
        self.debug_versions[0].clamp(4, 5) as u16
    }

    /// Gives the module its flags, its libraries and its type-based alias information.
    pub fn read(&mut self, text: &[u8], module: &mut Module, pointer: Ty) -> Result<()> {
        self.tuples.sort_by_key(|node| node.number);
        self.read_tbaa(text, &mut module.tbaa);
        for at in self.members(text, self.module_flags)? {
            self.read_flag(text, at, module, pointer)?;
        }
        for at in self.members(text, self.libraries)? {
            let name = self.text(text, Reference::Inline(at))?.map(attributes::text);
            let name = name.filter(|name| !name.contains('\0'));
            module.libraries.push(name.ok_or_else(|| fault(at, "expected the name of a library"))?);
        }
        // Of clang's targets, only 32-bit ARM has this flag.
        if module.target.min_enum_size.is_some() {
            let mut names = self.members(text, self.producers)?.into_iter().flat_map(|at| items(text, at));
            let is_clang = |item| matches!(item, Item::Text(name) if memchr::memmem::find(name, b"clang").is_some());
            self.is_from_clang_for_arm = names.any(is_clang);
        }
        Ok(())
    }

    pub fn is_clangs_without_pic_level(&self) -> bool {
        self.is_from_clang_for_arm && !self.has_pic_level
    }

    /// Where each tuple of a named list starts.
    fn members(&self, text: &[u8], list: Option<usize>) -> Result<Vec<usize>> {
        let Some(at) = list else { return Ok(Vec::new()) };
        let (mut lex, mut starts) = (Lexer::new(text, at + 1), Vec::new());
        lex.expect(b'{')?;
        while lex.has_item(b'}', starts.is_empty())? {
            let at = lex.at();
            starts.push(self.required(lex.numbered(b'!')?, at)?.start);
        }
        Ok(starts)
    }

    fn read_flag(&mut self, text: &[u8], at: usize, module: &mut Module, pointer: Ty) -> Result<()> {
        let mut parts = items(text, at).skip(1);
        let Some(Item::Text(key)) = parts.next() else { return Err(fault(at, "expected a module flag with a name")) };
        match (key, parts.next()) {
            (b"PIC Level", Some(Item::Integer(level))) => (module.target.pic, self.has_pic_level) = (level != 0, true),
            (b"Dwarf Version", Some(Item::Integer(version))) => self.debug_versions[0] = version,
            (b"Debug Info Version", Some(Item::Integer(version))) => self.debug_versions[1] = version,
            (b"PIE Level", Some(Item::Integer(level))) => module.target.pie = level != 0,
            (b"wchar_size", Some(Item::Integer(size))) => module.target.wchar_size = u8::try_from(size).ok(),
            (b"min_enum_size", Some(Item::Integer(size))) => module.target.min_enum_size = u8::try_from(size).ok(),
            (b"override-stack-alignment", Some(Item::Integer(bytes))) => {
                let align = Align::new(bytes.max(1) as u64).ok_or_else(|| fault(at, "this is no alignment"))?;
                self.stack_align = Some(align).filter(|align| align.bytes() > 2 * pointer.bytes());
            }
            (_, Some(Item::Integer(value))) => pass_over(Place::ModuleFlag, key, value.to_string().as_bytes(), at)?,
            (_, Some(Item::Text(value))) => pass_over(Place::ModuleFlag, key, value, at)?,
            _ => pass_over(Place::ModuleFlag, key, b"", at)?,
        }
        Ok(())
    }

    /// A tuple of 32-bit numbers, as they lie in memory.
    pub fn words(&self, text: &[u8], reference: Reference) -> Result<Vec<u8>> {
        let word = |item| if let Item::Integer(word) = item { Some((word as u32).to_le_bytes()) } else { None };
        Ok(self.items(text, reference)?.filter_map(word).flatten().collect())
    }

    #[inline]
    fn tuple(&self, number: u64) -> Option<&Node> {
        // Without debug information nearly every node is a tuple, and so at its number.
        let guess = self.tuples.get(number as usize).filter(|node| node.number == number);
        guess.or_else(|| Some(&self.tuples[self.tuples.binary_search_by_key(&number, |node| node.number).ok()?]))
    }

    #[inline]
    fn required(&self, number: u64, at: usize) -> Result<&Node> {
        self.tuple(number).ok_or_else(|| undefined(at, format!("metadata `!{number}` is not defined as a tuple")))
    }

    fn items<'t>(&self, text: &'t [u8], reference: Reference) -> Result<impl Iterator<Item = Item<'t>> + use<'t>> {
        Ok(items(text, self.start(reference)?))
    }

    /// Where a tuple starts.
    pub fn start(&self, tuple: Reference) -> Result<usize> {
        match tuple {
            Reference::Numbered(number, at) => Ok(self.required(number, at)?.start),
            Reference::Inline(at) => Ok(at),
        }
    }

    /// Every tuple that has the shape of an access tag becomes one.
    fn read_tbaa(&mut self, text: &[u8], tbaa: &mut Tbaa) {
        let (mut known, mut unread) = (FxHashMap::default(), Vec::new());
        let mut type_of = |metadata: &Metadata, number: u64, tbaa: &mut Tbaa, unread: &mut Vec<(TbaaType, usize)>| {
            *known.entry(number).or_insert_with(|| {
                let start = metadata.tuple(number)?.start;
                let ty = matches!(items(text, start).next()?, Item::Text(_)).then(|| tbaa.types.push(Vec::new()))?;
                unread.push((ty, start));
                Some(ty)
            })
        };
        for index in 0..self.tuples.len() {
            let mut parts = items(text, self.tuples[index].start);
            if let Some(Item::Node(outer)) = parts.next()
                && let Some(Item::Node(accessed)) = parts.next()
                && let Some(Item::Integer(offset @ 0..)) = parts.next()
                && let Some(outer) = type_of(self, outer, tbaa, &mut unread)
                && let Some(accessed) = type_of(self, accessed, tbaa, &mut unread)
            {
                self.tuples[index].tag = Some(tbaa.tags.push((outer, accessed, offset as u64)));
            }
        }
        while let Some((ty, start)) = unread.pop() {
            let (mut parts, mut members) = (items(text, start).skip(1), Vec::new());
            while let Some(Item::Node(member)) = parts.next() {
                let offset = if let Some(Item::Integer(offset)) = parts.next() { offset as u64 } else { 0 };
                members.push(type_of(self, member, tbaa, &mut unread).map(|member| (offset, member)));
            }
            // A type that cannot be read is a root of its own, and so may alias everything.
            let members: Vec<_> = members.into_iter().collect::<Option<_>>().unwrap_or_default();
            if members.is_sorted_by_key(|member| member.0) {
                tbaa.types[ty] = members;
            }
        }
    }

    #[inline]
    pub fn tbaa(&self, reference: Reference) -> Result<Option<TbaaTag>> {
        match reference {
            Reference::Numbered(number, at) => Ok(self.required(number, at)?.tag),
            Reference::Inline(_) => Ok(None),
        }
    }

    /// One range that covers all those listed, which LLVM keeps in order.
    pub fn range(&self, text: &[u8], reference: Reference) -> Result<Option<ValueRange>> {
        let mut bounds = self.items(text, reference)?;
        Ok(match (bounds.next(), bounds.last()) {
            (Some(Item::Integer(low)), Some(Item::Integer(high))) if low != high => Some(ValueRange { low, high }),
            _ => None,
        })
    }

    /// The hint that the weights of a two-way branch give.
    pub fn branch_hint(&self, text: &[u8], reference: Reference) -> Result<Flags> {
        let mut weights = self.items(text, reference)?.filter_map(|item| match item {
            Item::Integer(weight) => Some(u64::from(weight as u32)),
            _ => None,
        });
        Ok(match (weights.next(), weights.next()) {
            (Some(then), Some(otherwise)) if then >= otherwise.max(1) * LIKELY_RATIO => Flags::LIKELY,
            (Some(then), Some(otherwise)) if otherwise >= then.max(1) * LIKELY_RATIO => Flags::UNLIKELY,
            _ => Flags::NONE,
        })
    }

    /// The string that a tuple starts with.
    pub fn text<'t>(&self, text: &'t [u8], reference: Reference) -> Result<Option<&'t [u8]>> {
        Ok(if let Some(Item::Text(first)) = self.items(text, reference)?.next() { Some(first) } else { None })
    }
}
