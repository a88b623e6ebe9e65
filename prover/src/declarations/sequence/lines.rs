//! Reads an `asm` line by line, and finds the declared instructions that its lines spell.

use tinsel_tables::{AsmPiece, Effect, ExprId, ImmForm, InstInfo, Leaf, Opcode, PhysReg, Props, RuleSet};

use crate::allocated::{class_of, kind_of};
use crate::expr::leaves;
use crate::state::{all_effects, inputs_of};

/// One of an instruction's `asm` clauses.
#[derive(Debug)]
pub struct Spelling {
    /// It is printed if each of these is as given.
    pub conditions: Vec<(ExprId, bool)>,
    pub lines: Vec<Line>,
    /// A line branches back, so that any may come after any other.
    pub loops: bool,
}

#[derive(Debug)]
pub struct Line {
    /// The operands that it mentions.
    pub named: Vec<usize>,
    /// The instruction that is spelled so, with its operands.
    pub known: Option<(Opcode, Vec<Source>)>,
}

/// An operand of one line.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Source {
    /// One of the whole instruction's.
    Operand(usize),
    Register(PhysReg),
    Number(i64),
}

#[derive(Clone, Copy, PartialEq)]
enum Token {
    Char(char),
    Operand(usize),
    /// Text that depends on an operand in another way.
    Mention(usize),
}

/// `None` unless the instruction has several lines, and a register for them to get wrong.
pub fn spellings(rules: &RuleSet, info: &InstInfo) -> Option<Vec<Spelling>> {
    let mut clauses = Vec::new();
    let (mut rest, mut conditions) = (info.asm, Vec::new());
    while let [AsmPiece::If(condition, then, otherwise)] = *rest {
        clauses.push(([&conditions[..], &[(condition, true)]].concat(), then));
        conditions.push((condition, false));
        rest = otherwise;
    }
    clauses.push((conditions, rest));
    let spelling = |(conditions, pieces)| {
        let tokens = tokens(rules, pieces);
        let lines = tokens.split(|token| matches!(token, Token::Char('\n' | ';'))).map(trimmed);
        let lines: Vec<_> = lines.filter(|line| !line.is_empty()).collect();
        (lines.len() > 1).then(|| {
            let loops = lines.iter().any(|line| branches_back(&text_of(line)));
            Spelling { conditions, lines: lines.into_iter().map(|tokens| line(rules, info, tokens)).collect(), loops }
        })
    };
    let has_registers = (0..info.operands.len()).any(|index| class_of(info, index).is_some());
    let spellings: Vec<_> = clauses.into_iter().filter(|_| has_registers).filter_map(spelling).collect();
    (!spellings.is_empty()).then_some(spellings)
}

fn tokens(rules: &RuleSet, pieces: &[AsmPiece]) -> Vec<Token> {
    let mentions = |id| {
        let mention =
            |leaf| if let Leaf::Operand(place) = leaf { Some(Token::Mention(place.operand.into())) } else { None };
        leaves(rules, id).into_iter().filter_map(mention).collect()
    };
    let of = |piece: &AsmPiece| match *piece {
        AsmPiece::Text(text) | AsmPiece::Condition(text) => text.chars().map(Token::Char).collect(),
        AsmPiece::Operand(index) => vec![Token::Operand(index.into())],
        AsmPiece::Number(id) | AsmPiece::When(id, _) => mentions(id),
        AsmPiece::If(id, then, otherwise) => [mentions(id), tokens(rules, then), tokens(rules, otherwise)].concat(),
        AsmPiece::TableStart => vec![Token::Char('.')],
    };
    pieces.iter().flat_map(of).collect()
}

fn trimmed(mut tokens: &[Token]) -> &[Token] {
    while let [Token::Char(' ' | '\t'), rest @ ..] | [rest @ .., Token::Char(' ' | '\t')] = tokens {
        tokens = rest;
    }
    tokens
}

fn text_of(tokens: &[Token]) -> String {
    tokens.iter().map(|token| if let Token::Char(c) = *token { c } else { '_' }).collect()
}

fn words(text: &str) -> impl Iterator<Item = &str> {
    text.split(|c: char| !c.is_alphanumeric() && c != '_')
}

/// As in `bne 1b`, `cbnz w0, .-8` and `retry:`. A numbered label may be one that is only jumped forward to.
fn branches_back(line: &str) -> bool {
    let is_number = |word: &str| word.parse::<u32>().is_ok();
    let label = line.split_once(':').map(|parts| parts.0).filter(|label| !label.contains([' ', '\t', '%']));
    words(line).any(|word| word.strip_suffix('b').is_some_and(is_number))
        || [" .-", " . -", ",.-"].iter().any(|back| line.contains(back))
        || label.is_some_and(|label| !is_number(label))
}

fn line(rules: &RuleSet, whole: &InstInfo, tokens: &[Token]) -> Line {
    let text = text_of(tokens);
    let is_named = |&index: &usize| {
        let only = class_of(whole, index).map(|class| rules.class(class).order).filter(|members| members.len() == 1);
        tokens.iter().any(|token| matches!(*token, Token::Operand(named) | Token::Mention(named) if named == index))
            || only.is_some_and(|only| words(&text).any(|word| rules.register_named(word) == Some(only[0])))
    };
    let spelled = |(info, index): (&InstInfo, u16)| {
        let mut sources = vec![None; info.operands.len()];
        spells(rules, whole, tokens, (info, info.asm), &mut sources)?;
        let sources = completed(rules, info, &sources).filter(|_| is_fully_known(rules, info))?;
        Some((Opcode(index), sources))
    };
    let known =
        rules.insts.iter().zip(0..).filter(|(info, _)| info.lines == 1 && !info.asm.is_empty()).find_map(spelled);
    let mut named: Vec<_> = (0..whole.operands.len()).filter(is_named).collect();
    for source in known.iter().flat_map(|known| &known.1) {
        let is_it = |&index: &usize| {
            class_of(whole, index)
                .is_some_and(|class| matches!(rules.class(class).order, &[only] if *source == Source::Register(only)))
        };
        named.extend((0..whole.operands.len()).filter(is_it));
    }
    Line { named, known }
}

/// Whether its `does` says all that an instruction does, for all operands.
fn is_fully_known(rules: &RuleSet, info: &InstInfo) -> bool {
    info.requires.is_none()
        && !info.props.intersects(Props::SIDE_EFFECTS | Props::TERMINATOR | Props::CALL | Props::MOVES_LIST)
        && !all_effects(info.does)
            .iter()
            .any(|effect| matches!(effect, Effect::Builtin | Effect::Poison | Effect::Undefined))
        && !inputs_of(rules, info).iter().any(|leaf| matches!(leaf, Leaf::Undefined(_)))
}

/// Matches a line of `whole` with what is left of another instruction's `asm`, and notes the operands of that.
fn spells(
    rules: &RuleSet,
    whole: &InstInfo,
    mut line: &[Token],
    (info, pieces): (&InstInfo, &[AsmPiece]),
    sources: &mut [Option<Source>],
) -> Option<()> {
    let after = |line: &'_ [Token], text: &str| {
        let count = text.chars().count();
        line.iter().copied().take(count).eq(text.chars().map(Token::Char)).then_some(count)
    };
    for piece in pieces {
        let taken = match *piece {
            AsmPiece::Text(text) | AsmPiece::Condition(text) => after(line, text)?,
            AsmPiece::When(_, text) => after(line, text).unwrap_or(0),
            AsmPiece::Operand(index) => {
                let (source, taken) = operand(rules, whole, line, info, index.into())?;
                (*sources[usize::from(index)].get_or_insert(source) == source).then_some(taken)?
            }
            _ => return None,
        };
        line = &line[taken..];
    }
    line.is_empty().then_some(())
}

/// What stands at the start of `line`, if an operand of `info` can hold it, and how many tokens that is.
fn operand(
    rules: &RuleSet,
    whole: &InstInfo,
    line: &[Token],
    info: &InstInfo,
    index: usize,
) -> Option<(Source, usize)> {
    let (class, kind) = (class_of(info, index).map(|class| rules.class(class)), kind_of(rules, info, index));
    if let Token::Operand(own) = *line.first()? {
        let suits =
            match (class_of(whole, own).map(|own| rules.class(own)).zip(class), kind_of(rules, whole, own).zip(kind)) {
                (Some((own, class)), _) => {
                    class.members.includes(own.members)
                        && class.ty.bits() == own.ty.bits()
                        && own.order.iter().all(|&reg| own.part_of(reg) == class.part_of(reg))
                }
                (_, Some((given, kind))) => {
                    let is_within = kind.test.is_none()
                        && kind.min <= given.min
                        && given.max <= kind.max
                        && kind.step <= given.step;
                    let is_same = whole.operands[own].kind == info.operands[index].kind;
                    matches!(kind.form, ImmForm::Number | ImmForm::Enum(_))
                        && given.form == kind.form
                        && (is_same || is_within)
                }
                _ => false,
            };
        // A tied input is printed as its result is.
        return suits.then_some((Source::Operand(whole.operands[own].tied_to.map_or(own, usize::from)), 1));
    }
    let is_in_word = |token: &&Token| matches!(token, Token::Char(c) if c.is_alphanumeric() || matches!(c, '_' | '-'));
    let taken = line.iter().take_while(is_in_word).count();
    let word = text_of(&line[..taken]);
    let source = match (class, kind.map(|kind| (kind, kind.form))) {
        (Some(class), _) => {
            let name = |reg| class.part_of(reg).map_or(rules.register(reg).name, |part| part.name);
            Source::Register(class.order.iter().copied().find(|&reg| name(reg) == word)?)
        }
        (_, Some((_, ImmForm::Enum(names)))) => Source::Number(names.iter().position(|name| *name == word)? as i64),
        (_, Some((kind, ImmForm::Number))) => {
            Source::Number(word.parse().ok().filter(|&number| kind.fits(number, &mut rules.evaluator()))?)
        }
        _ => return None,
    };
    Some((source, taken))
}

/// Fills in the operands that are not printed: those that are tied, and the flags.
fn completed(rules: &RuleSet, info: &InstInfo, printed: &[Option<Source>]) -> Option<Vec<Source>> {
    let place = |index: usize| info.operands[index].tied_to.map_or(index, usize::from);
    let source = |index: usize| {
        let mut given =
            (0..printed.len()).filter(|&other| place(other) == place(index)).filter_map(|other| printed[other]);
        match (given.next(), class_of(info, index).map(|class| rules.class(class).order)) {
            (Some(first), _) => given.all(|other| other == first).then_some(first),
            (None, Some(&[only])) => Some(Source::Register(only)),
            _ => None,
        }
    };
    (0..printed.len()).map(source).collect()
}
