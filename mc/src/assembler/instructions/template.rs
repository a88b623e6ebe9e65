//! Turns an `asm`, or the written side of an alias, into what a statement is matched against.

use tinsel_ir::tables::platform::{Alias, Condition, Form, Syntax};
use tinsel_ir::tables::{AsmPiece, Expr, ExprId, Guard, ImmForm, InstInfo, Leaf, OperandKind, RuleSet};

use crate::assembler::cursor::{is_name_byte, is_word_byte};

/// Something that can be encoded.
#[derive(Clone, Copy)]
pub(super) struct Encodable {
    pub info: &'static InstInfo,
    /// Unless it is an `inst`.
    pub form: Option<&'static Form>,
    pub guard: Option<&'static Guard>,
    pub when: Condition,
}

#[derive(Clone, Copy)]
pub(super) enum Meaning {
    Encoded(Encodable),
    Alias(&'static Alias),
}

/// A piece of a template, with the choices between pieces made.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Atom {
    Byte(u8),
    Operand(u8),
    /// An operand by its number, which the expression gives.
    Number(u8, ExprId),
    Condition(&'static str),
}

/// What a test must give for a spelling to be the one that is printed.
pub(super) type Test = (ExprId, bool);

pub(super) enum Token {
    Mark(u8),
    Optional(u8),
    /// Letters, digits, registers and members of enums, with nothing between them.
    Word(Vec<Atom>),
    Constant(i64),
    /// An operand that is an expression, or a list of registers.
    Value(u8),
    /// Any text, for an alias.
    Hole(u8),
}

/// One way to write something.
#[derive(Clone, Default)]
pub(super) struct Spelling {
    pub atoms: Vec<Atom>,
    pub tests: Vec<Test>,
}

/// A template with more spellings than this is not read.
const MAX_SPELLINGS: usize = 256;

/// Every way in which some pieces may be printed.
pub(super) fn spellings(pieces: &[AsmPiece], rules: &RuleSet, syntax: &Syntax) -> Vec<Spelling> {
    let mut all = vec![Spelling::default()];
    for &piece in pieces {
        let atom = match piece {
            AsmPiece::Text(text) => {
                all.iter_mut()
                    .for_each(|each| each.atoms.extend(text.bytes().map(|byte| Atom::Byte(byte.to_ascii_lowercase()))));
                continue;
            }
            AsmPiece::When(_, text) if syntax.widths.iter().any(|width| width.0 == text) => continue,
            AsmPiece::When(test, text) => {
                all = either(&all, test, [&[AsmPiece::Text(text)], &[]], rules, syntax);
                continue;
            }
            AsmPiece::If(test, then, otherwise) => {
                all = either(&all, test, [then, otherwise], rules, syntax);
                continue;
            }
            AsmPiece::Operand(index) => Atom::Operand(index),
            AsmPiece::Number(expr) if let Some(index) = operand_in(expr, rules) => Atom::Number(index, expr),
            AsmPiece::Condition(otherwise) => Atom::Condition(otherwise),
            AsmPiece::Number(_) | AsmPiece::TableStart => return Vec::new(),
        };
        all.iter_mut().for_each(|each| each.atoms.push(atom));
    }
    all
}

fn either(
    starts: &[Spelling],
    test: ExprId,
    arms: [&[AsmPiece]; 2],
    rules: &RuleSet,
    syntax: &Syntax,
) -> Vec<Spelling> {
    let ends = arms.into_iter().zip([true, false]).flat_map(|(arm, holds)| {
        spellings(arm, rules, syntax)
            .into_iter()
            .map(move |end| Spelling { tests: [end.tests, vec![(test, holds)]].concat(), ..end })
    });
    let joined = |start: &Spelling, end: &Spelling| Spelling {
        atoms: [&start.atoms[..], &end.atoms].concat(),
        tests: [&start.tests[..], &end.tests].concat(),
    };
    ends.flat_map(|end| starts.iter().map(move |start| joined(start, &end))).take(MAX_SPELLINGS).collect()
}

fn operand_in(expr: ExprId, rules: &RuleSet) -> Option<u8> {
    match rules.expr(expr) {
        Expr::Leaf(Leaf::Operand(place)) => Some(place.operand),
        other => other.children().find_map(|child| operand_in(child, rules)),
    }
}

impl Spelling {
    /// The mnemonic and what follows it, without any comment. `None` for several statements.
    pub fn split(&self, comment: &str) -> Option<(&[Atom], &[Atom])> {
        if self.atoms.iter().any(|atom| matches!(atom, Atom::Byte(b'\n'))) {
            return None;
        }
        let starts_comment = |&at: &usize| {
            let mut rest = self.atoms[at..].iter();
            !comment.is_empty() && comment.bytes().all(|byte| rest.next() == Some(&Atom::Byte(byte)))
        };
        let atoms = &self.atoms[..(0..self.atoms.len()).find(starts_comment).unwrap_or(self.atoms.len())];
        let end = atoms.iter().position(|atom| matches!(*atom, Atom::Byte(byte) if !is_name_byte(byte)));
        Some(atoms.split_at(end.unwrap_or(atoms.len()))).filter(|split| !split.0.is_empty())
    }
}

fn is_value(operand: u8, meaning: Meaning, rules: &RuleSet) -> bool {
    let Meaning::Encoded(Encodable { info, .. }) = meaning else { return true };
    matches!(info.operands[usize::from(operand)].kind,
        OperandKind::Immediate(kind) if !matches!(rules.imm_kind(kind).form, ImmForm::Enum(_)))
}

pub(super) fn tokens(atoms: &[Atom], meaning: Meaning, rules: &RuleSet, syntax: &Syntax) -> Vec<Token> {
    let is_in_word = |atom: &Atom| !matches!(*atom, Atom::Byte(byte) if !is_word_byte(byte));
    let (mut tokens, mut runs) = (Vec::new(), atoms.chunk_by(|a, b| is_in_word(a) && is_in_word(b)).peekable());
    while let Some(run) = runs.next() {
        let byte = |atom: &Atom| if let Atom::Byte(byte) = *atom { Some(char::from(byte)) } else { None };
        let number = run.iter().map(byte).collect::<Option<String>>().and_then(|digits| digits.parse::<i64>().ok());
        let is_by_point =
            matches!(tokens.last(), Some(Token::Mark(b'.'))) || runs.peek() == Some(&&[Atom::Byte(b'.')][..]);
        let token = match *run {
            [Atom::Byte(b' ' | b'\t')] => continue,
            _ if let Some(number) = number.filter(|_| !is_by_point) => {
                let is_negative = tokens.pop_if(|last| matches!(last, Token::Mark(b'-'))).is_some();
                Token::Constant(if is_negative { -number } else { number })
            }
            [Atom::Byte(byte)] if syntax.optional.contains(&byte) => Token::Optional(byte),
            [Atom::Byte(byte)] if !is_word_byte(byte) => Token::Mark(byte),
            [Atom::Operand(index)] if matches!(meaning, Meaning::Alias(_)) => Token::Hole(index),
            [Atom::Operand(index) | Atom::Number(index, _)] if is_value(index, meaning, rules) => Token::Value(index),
            _ => Token::Word(run.to_vec()),
        };
        tokens.push(token);
    }
    tokens
}
