//! The body of one function, read in one pass. Only the inputs of phis wait until its end.

mod aggregates;
mod asm;
mod asm_goto;
mod calls;
mod control;
mod debug;
mod decided;
mod declared;
mod exceptions;
mod floats;
mod instructions;
mod integers;
mod intrinsics;
mod locals;
mod machine;
mod memory;
mod operands;
mod registers;
mod vectors;

use smallvec::SmallVec;
use tinsel_ir::Result;
use tinsel_ir::builder::{BuilderScratch, FunctionBuilder};
use tinsel_ir::mir::{Block, Function, Origin, Ty, Value};

use self::control::Phis;
use self::debug::Records;
pub(crate) use self::instructions::flags;
use self::locals::{Local, LocalStorage, Locals};
use crate::groups::{Group, Switch};
use crate::lexer::{Lexer, Name};
use crate::types::{Type, TypeTable, Types};
use crate::{BodyText, Source, fault, header};

/// The scalars and vectors of some values.
type Leaves = SmallVec<[Value; 8]>;

/// Working storage for reading functions. Keep one for each thread, so that it is reused.
#[derive(Default)]
pub struct Scratch {
    builder: BuilderScratch,
    types: TypeTable,
    locals: LocalStorage,
    phis: Phis,
    records: Records,
}

struct Body<'a> {
    source: &'a Source<'a>,
    lex: Lexer<'a>,
    types: Types<'a>,
    locals: Locals<'a>,
    phis: &'a mut Phis,
    records: &'a mut Records,
    builder: FunctionBuilder<'a>,
    attributes: Group<'a>,
    /// Into address space 0.
    pointer: Ty,
    /// Where the current instruction starts.
    start: usize,
    /// The block that the last label named. An instruction may have added others since.
    block: Option<Block>,
    lifetimes: Lifetimes,
    /// It has asked whether a value is a constant, or how large an object is.
    has_queries: bool,
    /// The operands of the latest `llvm.expect`.
    expected: Option<(Value, i64)>,
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Lifetimes {
    Kept,
    Dropped,
    /// A marker named no plain stack object. It may be any object's start, so none of the others can be trusted.
    Unsound,
}

pub(crate) fn read(source: &Source, text: BodyText, scratch: &mut Scratch, function: &mut Function) -> Result<()> {
    let wanted = if source.keeps_lifetimes { Lifetimes::Kept } else { Lifetimes::Dropped };
    if read_once(source, text, scratch, function, wanted)? == Lifetimes::Unsound {
        read_once(source, text, scratch, function, Lifetimes::Dropped)?;
    }
    Ok(())
}

fn read_once(
    source: &Source,
    text: BodyText,
    scratch: &mut Scratch,
    function: &mut Function,
    lifetimes: Lifetimes,
) -> Result<Lifetimes> {
    let mut lex = Lexer::new(&source.text[..text.end], text.start);
    let mut types = Types::new(&source.types, &mut scratch.types);
    let mut params = SmallVec::<[_; 8]>::new();
    let signature = header::signature(&mut lex, &mut types, |ty, name, at| params.push((ty, name, at)))?;
    let (attributes, placement) = header::trailer(&mut lex, &source.groups, true)?;
    function.reset(text.symbol, signature);
    function.signature.nonsecure = attributes.has(Switch::SecureEntry);
    function.origin = source.module[text.symbol].origin;
    attributes.apply(&mut function.attributes, source.usual);
    function.attributes.stack_align = function.attributes.stack_align.max(source.metadata.stack_align);
    function.attributes.personality =
        placement.personality.map(|(name, at)| source.symbol_named(name, at)).transpose()?;
    scratch.phis.clear();
    scratch.records.clear();
    let mut body = Body {
        source,
        lex,
        types,
        locals: Locals::new(&mut scratch.locals, text.end - text.start),
        phis: &mut scratch.phis,
        records: &mut scratch.records,
        builder: FunctionBuilder::new(function, &mut scratch.builder)?.with_rules(source.rules),
        attributes,
        pointer: source.types.pointer,
        start: text.start,
        block: None,
        lifetimes,
        has_queries: false,
        expected: None,
    };
    placement.debug.iter().try_for_each(|&node| body.describe_function(node))?;
    body.name_params(&params)?;
    body.statements()?;
    let has_queries = body.has_queries;
    let lifetimes = body.finish()?;
    if has_queries {
        decided::drop_untaken_edges(function, source);
    }
    Ok(lifetimes)
}

impl<'a> Body<'a> {
    fn name_params(&mut self, params: &[(Type, Option<Name<'a>>, usize)]) -> Result<()> {
        let mut next = 0;
        for &(ty, name, at) in params {
            let count = self.types.leaf_count(ty);
            let passed = (next..next + count).map(|index| self.builder.param(index)).collect::<Result<Leaves>>()?;
            next += count;
            self.start = at;
            let local = self.received(ty, &passed)?;
            self.define(name, local)?;
        }
        Ok(())
    }

    fn statements(&mut self) -> Result<()> {
        self.lex.expect(b'{')?;
        loop {
            self.start = self.lex.at();
            self.builder.set_origin(Origin::new(self.start));
            let (name, word) = match self.lex.peek() {
                _ if let Some(number) = self.lex.eat_phrase("%", " =", Some) => {
                    (Some(Name::Number(number)), self.opcode_word())
                }
                b'%' => {
                    let name = self.lex.name(b'%')?;
                    self.lex.expect(b'=')?;
                    (Some(name), self.opcode_word())
                }
                b'}' => return self.end_block(),
                b'#' => {
                    let name = self.lex.name(b'#')?;
                    self.note_record(name.symbol().strip_prefix(b"dbg_").unwrap_or_default());
                    self.lex.skip_group(b'(', b')')?;
                    continue;
                }
                b'"' => {
                    let name = Name::Text(self.lex.string()?);
                    self.lex.expect(b':')?;
                    self.start_block(Some(name))?;
                    continue;
                }
                _ => match self.opcode_word() {
                    word @ [_, ..] if self.lex.eat(b':') => {
                        self.start_block(Some(Name::of_word(word)))?;
                        continue;
                    }
                    b"uselistorder" => {
                        self.lex.skip_to(b'\n')?;
                        continue;
                    }
                    word => (None, word),
                },
            };
            if self.block.is_none() || self.builder.current_block().is_none() {
                self.start_block(None)?;
            }
            self.start_point();
            match self.instruction(word)? {
                Local::Nothing if name.is_some() => return Err(fault(self.start, "the instruction gives no value")),
                Local::Nothing => {}
                local => self.define(name, local)?,
            }
            if self.lex.peek() == b',' {
                self.attachments()?;
            }
        }
    }

    #[inline(always)]
    fn opcode_word(&mut self) -> &'a [u8] {
        match self.lex.peek() {
            b'l' if self.lex.eat_text("load ") => b"load",
            b's' if self.lex.eat_text("store ") => b"store",
            b'b' if self.lex.eat_text("br ") => b"br",
            b'i' if self.lex.eat_text("icmp ") => b"icmp",
            b'g' if self.lex.eat_text("getelementptr ") => b"getelementptr",
            _ => self.lex.word(),
        }
    }

    fn end_block(&self) -> Result<()> {
        match self.builder.current_block() {
            Some(_) => Err(fault(self.start, "the block before this does not end in a branch or a return")),
            None => Ok(()),
        }
    }

    fn start_block(&mut self, name: Option<Name<'a>>) -> Result<()> {
        let entry = self.builder.current_block().filter(|_| self.block.is_none());
        if entry.is_none() {
            self.end_block()?;
        }
        let block = self.define_block(name, entry)?;
        self.block = Some(block);
        self.builder.start_block(block)
    }

    fn finish(mut self) -> Result<Lifetimes> {
        self.check_all_defined()?;
        self.fill_phis()?;
        self.check_all_defined()?;
        self.read_records()?;
        let source = self.source;
        for &(name, label) in source.labels.of(self.builder.function().symbol) {
            let Local::Block(block) = self.locals.entry(name).local else {
                let error = tinsel_ir::Error::new(format!("the function has no block `%{name}`"));
                return Err(error.at(source.module[label].origin));
            };
            self.builder.set_label(block, label)?;
        }
        if !self.builder.function().call_sites.is_empty() {
            self.builder.attributes().frame_pointer |= self.attributes.has(Switch::FramePointerUnlessLeaf);
            self.builder.attributes().unwind_table |= !self.attributes.has(Switch::NoUnwind);
        }
        self.builder.finish().map(|()| self.lifetimes)
    }
}
