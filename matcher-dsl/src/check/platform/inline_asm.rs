//! The `inline_assembly` blocks.

use tinsel_tables::platform::{Accepts, Constraint, FlagInput, FlagOutput, InlineRules, Modified, Modifier, Printed};
use tinsel_tables::{ClassId, ExprId, OperandKind, PhysReg, Props};

use super::{quoted_name, text};
use crate::check::Scope;
use crate::check::declare::expand_run;
use crate::check::expr::{Binding, Env};
use crate::diagnostic::Checked;
use crate::syntax::ast::entry::Entry;
use crate::syntax::ast::{Name, Run, Term, TermKind};
use crate::{Diagnostic, leak, leak_str};

const WORDS: [&str; 8] = ["register", "named", "number", "symbol", "alias", "unused", "modifier", "flag_output"];

/// The names of words, strings and runs such as `w0..w30`.
pub(super) fn names(terms: &[Term]) -> Checked<Vec<Name>> {
    let each = |term: &Term| match &term.kind {
        TermKind::Name(name) => Ok(vec![name.clone()]),
        TermKind::Binary(operator, first, last) if operator == ".." => match (first.name(), last.name()) {
            (Some(first), Some(last)) => expand_run(&Run { first: first.clone(), last: Some(last.clone()) }),
            _ => Err(Diagnostic::new(term.span, "a run of registers is like `r0..r7`")),
        },
        _ => Ok(vec![quoted_name(term)?]),
    };
    Ok(terms.iter().map(each).collect::<Checked<Vec<_>>>()?.concat())
}

impl Scope<'_> {
    pub(super) fn add_inline_rules(&mut self, block: &Entry) -> Checked<()> {
        const USAGE: &str = "inline_assembly { ... }";
        if !block.only_case(USAGE)?.values.is_empty() {
            return Err(block.mistake(USAGE));
        }
        block.body.iter().try_for_each(|entry| match entry.word.text.as_str() {
            "register" | "named" | "number" | "symbol" => self.add_constraints(entry),
            "alias" => self.add_aliases(entry),
            "unused" => {
                let names = names(entry.subjects("unused NAMES;")?.0)?;
                self.platform.unused.extend(names.iter().map(|name| leak_str(&name.text)));
                Ok(())
            }
            "modifier" => self.add_modifiers(entry),
            "flag_output" => self.set_flag_output(entry),
            _ => Err(entry.unknown(WORDS.into_iter())),
        })
    }

    pub(in crate::check) fn finish_inline_rules(&self) -> InlineRules {
        InlineRules {
            constraints: leak(self.platform.constraints.iter().copied()),
            aliases: leak(self.platform.aliases.iter().copied()),
            unused: leak(self.platform.unused.iter().copied()),
            modifiers: leak(self.platform.modifiers.iter().copied()),
            flag_output: self.platform.flag_output,
        }
    }

    /// An expression of `n`.
    fn of_number(&mut self, term: &Term) -> Checked<ExprId> {
        let mut env = Env::default();
        env.bind("n", Binding::Computed(self.local(0).into()));
        self.expr(term, &mut env)
    }

    fn add_constraints(&mut self, entry: &Entry) -> Checked<()> {
        let word = entry.word.text.as_str();
        let usage = match word {
            "register" => "register \"letter\": PLACES if CONDITION;",
            "named" => "named PLACES if CONDITION;",
            "number" => "number \"letter\": TEST if CONDITION;",
            _ => "symbol \"letter\" if CONDITION;",
        };
        let (codes, ways) = match (word, entry.subjects(usage)?) {
            ("named", (places, _)) => (&[][..], self.places(places)?),
            ("register", (codes, places @ [_, ..])) => (codes, self.places(places)?),
            ("number", (codes, [test])) => (codes, vec![Accepts::Number(self.of_number(test)?)]),
            ("symbol", (codes, _)) => (codes, vec![Accepts::Symbol]),
            _ => return Err(entry.mistake(usage)),
        };
        let when = self.condition(entry.guard())?;
        for code in codes.iter().map(text).chain((word == "named").then_some(Ok(""))) {
            let code = code?;
            self.platform.constraints.extend(ways.iter().map(|&accepts| Constraint { code, when, accepts }));
        }
        Ok(())
    }

    /// Each is `CLASS`, `CLASS(TYPES)` or `pair(REGISTERS)`.
    fn places(&self, terms: &[Term]) -> Checked<Vec<Accepts>> {
        let mut places = Vec::new();
        for term in terms {
            let (name, arguments) = match &term.kind {
                TermKind::Name(name) => (name, Vec::new()),
                TermKind::Call(call) if !call.args.is_empty() => (&call.name, names(&call.args)?),
                _ => return Err(Diagnostic::new(term.span, "expected `CLASS`, `CLASS(TYPES)` or `pair(REGISTERS)`")),
            };
            if name.text == "pair" && !arguments.is_empty() {
                let firsts = arguments.iter().map(|first| self.first_of_pair(first));
                places.push(Accepts::Pair(leak(firsts.collect::<Checked<Vec<_>>>()?)));
                continue;
            }
            let (index, class) = self.classes.find(name)?;
            places.extend(arguments.is_empty().then_some(Accepts::Class(ClassId(index as u8), class.ty)));
            for written in &arguments {
                let ty = self.exact_type(written)?;
                if ty.bits() > class.ty.bits() {
                    return Err(Diagnostic::new(written.span, format!("`{ty}` does not fit in `{}`", name.text)));
                }
                places.push(Accepts::Class(ClassId(index as u8), ty));
            }
        }
        Ok(places)
    }

    fn first_of_pair(&self, name: &Name) -> Checked<PhysReg> {
        let (index, first) = self.registers.find(name)?;
        match self.registers.values().nth(index + 1) {
            Some(second) if second.bits == first.bits => Ok(PhysReg(index as u8)),
            _ => Err(Diagnostic::new(name.span, format!("no register as wide is declared after `{}`", name.text))),
        }
    }

    fn add_aliases(&mut self, entry: &Entry) -> Checked<()> {
        let (others, own) = entry.subjects("alias NAMES: REGISTERS;")?;
        let (others, own) = (names(others)?, names(own)?);
        if own.is_empty() || !others.len().is_multiple_of(own.len()) {
            return Err(Diagnostic::new(entry.span, "each register after the colon needs as many names before it"));
        }
        own.iter()
            .filter(|name| !name.text.starts_with("@cc"))
            .try_for_each(|name| self.registers.find(name).map(drop))?;
        let pairs = others.iter().zip(own.iter().cycle());
        self.platform.aliases.extend(pairs.map(|(other, own)| (leak_str(&other.text), leak_str(&own.text))));
        Ok(())
    }

    fn add_modifiers(&mut self, entry: &Entry) -> Checked<()> {
        const USAGE: &str = "modifier \"letter\", OPERANDS: PIECES if TEST;";
        let (keys, written @ [_, ..]) = entry.subjects(USAGE)? else { return Err(entry.mistake(USAGE)) };
        let (letters, rest) = keys.split_at(keys.iter().take_while(|key| key.name().is_none()).count());
        let of = match rest.first().and_then(Term::name) {
            None => Modified::Any,
            Some(name) => match name.text.as_str() {
                "memory" => Modified::Memory,
                "number" => Modified::Number,
                "symbol" => Modified::Symbol,
                _ => Modified::Class(ClassId(self.classes.find(name)?.0 as u8)),
            },
        };
        let constraint = match (letters, rest) {
            ([_, ..], [] | [_]) => "",
            ([_, ..], [_, constraint]) => text(constraint)?,
            _ => return Err(entry.mistake(USAGE)),
        };
        let test = entry.guard().map(|test| self.of_number(test)).transpose()?;
        let piece = |piece: &Term| {
            Ok(match &piece.kind {
                TermKind::Text(text) => Printed::Text(leak_str(text)),
                TermKind::Name(name) if name.text == "operand" => Printed::Operand,
                TermKind::Name(name) if name.text == "next" => Printed::Next,
                TermKind::Name(name) if let Some((class, _)) = self.classes.get(&name.text) => {
                    Printed::Part(ClassId(class as u8))
                }
                _ => Printed::Number(self.of_number(piece)?),
            })
        };
        let pieces = leak(written.iter().map(piece).collect::<Checked<Vec<_>>>()?);
        for letter in letters {
            self.platform.modifiers.push(Modifier { name: text(letter)?, of, constraint, test, pieces });
        }
        Ok(())
    }

    fn set_flag_output(&mut self, entry: &Entry) -> Checked<()> {
        const USAGE: &str = "flag_output INST(..., condition, FLAGS);";
        let [Term { kind: TermKind::Call(call), .. }] = entry.subjects(USAGE)?.0 else {
            return Err(entry.mistake(USAGE));
        };
        let (opcode, info) = self.opcode(&call.name)?;
        let (Some(OperandKind::Register(class)), 1, false) =
            (info.operands.first().map(|result| result.kind), info.results, info.props.intersects(Props::PINNED))
        else {
            return Err(Diagnostic::new(call.name.span, "expected a machine instruction that only gives one result"));
        };
        crate::check::expr::check_arity(&call.name, info.operands.len() - 1, call.args.len())?;
        let (mut flags, mut conditions, mut inputs) = (None, None, Vec::new());
        for (argument, operand) in call.args.iter().zip(&info.operands[1..]) {
            inputs.push(match (argument.name(), operand.kind) {
                (Some(name), OperandKind::Immediate(kind)) if name.text == "condition" => {
                    conditions = self.as_enum(kind);
                    FlagInput::Condition
                }
                (Some(name), OperandKind::Register(_)) => {
                    flags = Some(PhysReg(self.registers.find(name)?.0 as u8));
                    FlagInput::Flags
                }
                (_, OperandKind::Immediate(_)) => FlagInput::Immediate(self.number(argument)?),
                _ => FlagInput::Constant(self.number(argument)?),
            });
        }
        let (flags, conditions) = flags.zip(conditions).ok_or_else(|| entry.mistake(USAGE))?;
        let ty = self.classes[class.0.into()].ty;
        self.platform.flag_output = Some(FlagOutput { opcode, ty, flags, conditions, inputs: leak(inputs) });
        Ok(())
    }
}
