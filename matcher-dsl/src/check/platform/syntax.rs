//! The `form`s and `syntax` blocks, which only the assembler reads.

use tinsel_tables::platform::{Alias, Block, Condition, Form, Syntax};
use tinsel_tables::{AsmPiece, InstInfo, Opcode, Packed};

use super::inline_asm::names;
use super::text;
use crate::check::Scope;
use crate::diagnostic::Checked;
use crate::syntax::ast::entry::Entry;
use crate::syntax::ast::{Inst, Name, Statement, Term, TermKind};
use crate::{Diagnostic, Span, leak, leak_str};

const WORDS: [&str; 10] =
    ["alias", "literal", "synonym", "width", "optional", "block", "suffix", "only", "any_cpu", "compiler_attributes"];
const MAX_HOLES: usize = 16;

/// The parts of a [`Syntax`], as they are declared.
#[derive(Default)]
pub struct DeclaredSyntax {
    forms: Vec<Form>,
    /// Those that were not adopted, for the check of their `bits`.
    pub own_forms: Vec<(InstInfo, Span)>,
    aliases: Vec<Alias>,
    synonyms: Vec<(&'static str, &'static str)>,
    widths: Vec<(&'static str, u8)>,
    optional: Vec<u8>,
    blocks: Vec<Block>,
    suffixes: Vec<(&'static str, u8, u32)>,
    only: Vec<(Opcode, Condition)>,
    is_for_any_cpu: bool,
    compiler_attributes: Vec<u32>,
}

impl From<Syntax> for DeclaredSyntax {
    fn from(syntax: Syntax) -> DeclaredSyntax {
        DeclaredSyntax {
            forms: syntax.forms.into(),
            own_forms: Vec::new(),
            aliases: syntax.aliases.into(),
            synonyms: syntax.synonyms.into(),
            widths: syntax.widths.into(),
            optional: syntax.optional.into(),
            blocks: syntax.blocks.into(),
            suffixes: syntax.suffixes.into(),
            only: syntax.only.into(),
            is_for_any_cpu: syntax.is_for_any_cpu,
            compiler_attributes: syntax.compiler_attributes.into(),
        }
    }
}

impl DeclaredSyntax {
    pub fn finish(&self) -> Packed {
        Packed::new(&Syntax {
            forms: leak(self.forms.clone()),
            aliases: leak(self.aliases.clone()),
            synonyms: leak(self.synonyms.clone()),
            widths: leak(self.widths.clone()),
            optional: leak(self.optional.clone()),
            blocks: leak(self.blocks.clone()),
            suffixes: leak(self.suffixes.clone()),
            only: leak(self.only.clone()),
            is_for_any_cpu: self.is_for_any_cpu,
            compiler_attributes: leak(self.compiler_attributes.clone()),
        })
    }
}

/// The holes of an alias.
#[derive(Default)]
struct Holes {
    names: Vec<&'static str>,
    lists: u16,
    /// The side that is written has been read, so there are no more.
    are_known: bool,
}

impl Holes {
    fn pieces(&mut self, template: &Term) -> Checked<Vec<AsmPiece>> {
        let (mut pieces, mut rest) = (Vec::new(), text(template)?);
        while let Some(at) = rest.find(['{', '}']) {
            let (brace, after) = rest[at..].split_at(1);
            let is_doubled = after.starts_with(brace);
            pieces.push(AsmPiece::Text(&rest[..at + usize::from(is_doubled)]));
            rest = match after.split_once('}') {
                _ if is_doubled => &after[1..],
                Some((name, after)) if brace == "{" => {
                    pieces.push(self.piece(name).map_err(|message| Diagnostic::new(template.span, message))?);
                    after
                }
                _ => return Err(Diagnostic::new(template.span, "a brace is not matched").help("write `{{` or `}}`")),
            };
        }
        pieces.push(AsmPiece::Text(rest));
        Ok(pieces)
    }

    fn piece(&mut self, written: &'static str) -> Result<AsmPiece, String> {
        if let Some(otherwise) = written.strip_suffix('?') {
            return Ok(AsmPiece::Condition(otherwise));
        }
        let name = written.trim_end_matches("...");
        let index = match self.names.iter().position(|&known| known == name) {
            Some(index) => index,
            None if self.are_known => return Err(format!("`{name}` is not in what is written")),
            None if self.names.len() == MAX_HOLES => return Err(format!("an alias has at most {MAX_HOLES} holes")),
            None => {
                self.lists |= u16::from(name != written) << self.names.len();
                self.names.push(name);
                self.names.len() - 1
            }
        };
        Ok(AsmPiece::Operand(index as u8))
    }
}

impl Scope<'_> {
    pub(in crate::check) fn add_form(&mut self, written: &Inst) -> Checked<()> {
        let span = written.name.span;
        if written.does.is_some() || written.operands.iter().any(|operand| operand.out) {
            return Err(Diagnostic::new(span, "a `form` has no `does` and no results")
                .help("declare an instruction that the compiler may use with `inst`"));
        }
        let mut inst = written.clone();
        inst.does = Some(Statement::Term(Term { kind: TermKind::Block(Vec::new()), span }));
        let [is_difference, is_address, is_real] = ["difference", "address", "real"].map(|property| {
            let listed = inst.name_clauses.iter_mut().filter(|clause| clause.0.text == "is");
            listed.map(|clause| clause.1.extract_if(.., |name| name.text == property).count()).sum::<usize>() > 0
        });
        let (flat, groups) = self.flatten(&inst)?;
        let info = self.inst_info(&flat, &groups)?;
        if info.lines > 1 {
            return Err(Diagnostic::new(span, "a `form` is one line of assembly"));
        }
        self.platform.syntax.own_forms.push((info, span));
        self.platform.syntax.forms.push(Form { info, is_difference, is_address, is_real });
        Ok(())
    }

    pub(super) fn add_syntax(&mut self, block: &Entry) -> Checked<()> {
        const USAGE: &str = "syntax { ... }";
        if !block.only_case(USAGE)?.values.is_empty() {
            return Err(block.mistake(USAGE));
        }
        block.body.iter().try_for_each(|entry| match entry.word.text.as_str() {
            "alias" | "literal" => self.add_alias(entry),
            "synonym" => self.add_synonyms(entry),
            "only" => {
                let (insts, _) = entry.subjects("only INSTS if CONDITION;")?;
                let when = self.condition(entry.guard())?;
                for name in names(insts)? {
                    let opcode = self.opcode(&name)?.0;
                    self.platform.syntax.only.push((opcode, when));
                }
                Ok(())
            }
            "any_cpu" if entry.keys.is_empty() && entry.only_case("any_cpu;")?.values.is_empty() => {
                self.platform.syntax.is_for_any_cpu = true;
                Ok(())
            }
            _ => self.add_spelling(entry),
        })
    }

    fn add_alias(&mut self, entry: &Entry) -> Checked<()> {
        let is_literal = entry.word.text == "literal";
        let usage = match is_literal {
            true => "literal BYTES, \"written\": \"meaning\" if CONDITION;",
            false => "alias \"written\", ...: \"meaning\", ... if CONDITION;",
        };
        let (literal_bytes, spellings, lines) = match entry.subjects(usage)? {
            ([bytes, rest @ ..], lines @ [_]) if is_literal && rest.len() == 1 => (self.number(bytes)?, rest, lines),
            (spellings, lines @ [_, ..]) if !is_literal => (0, spellings, lines),
            _ => return Err(entry.mistake(usage)),
        };
        let when = self.condition(entry.guard())?;
        for spelling in spellings {
            let mut holes = Holes::default();
            let written = leak(holes.pieces(spelling)?);
            holes.are_known = true;
            if is_literal && (holes.names.is_empty() || !matches!(literal_bytes, 1 | 2 | 4 | 8)) {
                return Err(Diagnostic::new(entry.span, "a literal has 1, 2, 4 or 8 bytes, and a hole for its value"));
            } else if lines.len() > 1 && !text(spelling)?.starts_with('.') {
                return Err(Diagnostic::new(entry.span, "only a directive can stand for several lines"));
            }
            let lines = lines.iter().map(|line| holes.pieces(line)).collect::<Checked<Vec<_>>>()?;
            let means = leak(lines.join(&AsmPiece::Text("\n")));
            self.platform.syntax.aliases.push(Alias { written, means, lists: holes.lists, literal_bytes, when });
        }
        Ok(())
    }

    fn add_synonyms(&mut self, entry: &Entry) -> Checked<()> {
        let (others, own) = entry.subjects("synonym WORDS: WORDS;")?;
        let (others, own) = (names(others)?, names(own)?);
        if others.len() != own.len() {
            return Err(Diagnostic::new(entry.span, "each word before the colon needs one after it"));
        }
        let word = |name: &Name| leak_str(&name.text.to_ascii_lowercase());
        self.platform.syntax.synonyms.extend(others.iter().map(word).zip(own.iter().map(word)));
        Ok(())
    }

    fn add_spelling(&mut self, entry: &Entry) -> Checked<()> {
        let usage = match entry.word.text.as_str() {
            "width" => "width \"ending\": BYTES;",
            "optional" => "optional \"mark\";",
            "block" => "block \"stem\", ...: \"then\", \"else\";",
            "suffix" => "suffix \"text\": BYTES, RELOCATION;",
            "any_cpu" => "any_cpu;",
            "compiler_attributes" => "compiler_attributes TAG, ...;",
            _ => return Err(entry.unknown(WORDS.into_iter())),
        };
        let letter = |term: &Term| match *text(term)?.as_bytes() {
            [letter] => Ok(letter),
            _ => Err(Diagnostic::new(term.span, "expected one character")),
        };
        match (entry.word.text.as_str(), entry.subjects(usage)?) {
            ("width", ([ending], [bytes])) => {
                let width = (text(ending)?, self.number(bytes)?);
                self.platform.syntax.widths.push(width);
            }
            ("optional", ([mark], [])) => self.platform.syntax.optional.push(letter(mark)?),
            ("block", (stems, [then, otherwise])) => {
                for stem in stems {
                    let letters = [letter(then)?, letter(otherwise)?];
                    self.platform.syntax.blocks.push(Block { stem: text(stem)?, letters });
                }
            }
            ("suffix", ([suffix], [bytes, relocation])) => {
                let suffix = (text(suffix)?, self.number(bytes)?, self.number(relocation)?);
                self.platform.syntax.suffixes.push(suffix);
            }
            ("compiler_attributes", (tags, [])) => {
                let tags = tags.iter().map(|tag| self.number(tag)).collect::<Checked<Vec<u32>>>()?;
                self.platform.syntax.compiler_attributes.extend(tags);
            }
            _ => return Err(entry.mistake(usage)),
        }
        Ok(())
    }
}
