//! Finds operations that a `legalize` clause calls legal and no `select` rule covers.
//!
//! Each is tried on its own, with inputs that nothing is known about. Whatever its clauses and rules ask (a type, a
//! feature, a size) is answered in every way that matters, one after another.

use indexmap::IndexMap;
use tinsel_tables::bytecode::{Check, Op, Reader};
use tinsel_tables::{
    Action, Bits, Features, ImmForm, InstInfo, Leaf, MemField, Opcode, OperandKind, Place, Props, Query, RuleSet,
    Shape, Stage, Ty,
};

use crate::{Compiled, Diagnostic, FileName, Span};

/// The most instructions that are tried for one opcode.
const MAX_TRIES: usize = 20_000;
const NUMBERS: [i128; 7] = [1, 8, 16, 0, 3, 0x1234_5678, -1];

/// The index and the checks of each form with one root.
type Forms = Vec<(usize, Vec<Check>)>;

pub fn warnings(compiled: &Compiled, wanted: impl Fn(Span) -> bool) -> Vec<Diagnostic> {
    let rules = &compiled.rules;
    let mut by_root = IndexMap::<Opcode, [Forms; 2]>::new();
    for (index, rule) in
        rules.rules.iter().enumerate().filter(|form| matches!(form.1.stage, Stage::Legalize | Stage::Select))
    {
        let mut reader = Reader::new(rules.naive_tables[rule.stage as usize], rule.checks as usize);
        let mut checks = std::iter::from_fn(|| if let Op::Check(check) = reader.read() { Some(check) } else { None });
        if let Some(Check::Opcode(_, root)) = checks.next() {
            by_root.entry(root).or_default()[usize::from(rule.stage == Stage::Select)].push((index, checks.collect()));
        }
    }
    let is_wanted =
        |clause: usize| rules.rules[clause].action == Some(Action::Legal) && wanted(compiled.details[clause].span);
    let mut warnings = Vec::new();
    for (root, [clauses, selections]) in by_root {
        let info = rules.inst(root);
        if info.props.contains(Props::STRUCTURAL) || !clauses.iter().any(|clause| is_wanted(clause.0)) {
            continue;
        }
        // A target's own opcode is made by its own rules, and only in the forms that they need.
        let declared_in = &compiled.sources.file(compiled.inst_docs[usize::from(root.0)].1).name;
        if !matches!(declared_in, FileName::Prelude(_)) && !selections.is_empty() {
            continue;
        }
        let mut trial = Trial { rules, info, choices: Vec::new(), answers: IndexMap::new() };
        let mut gaps = IndexMap::new();
        for _ in 0..MAX_TRIES {
            if let Some(clause) = trial.gap(&clauses, &selections).filter(|&clause| is_wanted(clause)) {
                gaps.entry(clause).or_insert_with(|| trial.describe());
            }
            if !trial.advance() {
                break;
            }
        }
        warnings.extend(gaps.into_iter().map(|(clause, example)| {
            let span = compiled.details[clause].span;
            let warning = Diagnostic::warning(span, format!("no `select` rule covers a legal `{}`", info.name));
            let warning =
                if example.is_empty() { warning } else { warning.label(span, format!("legal with {example}")) };
            warning.help("add a `select` rule that needs no other instruction, or narrow this clause")
        }));
    }
    warnings
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Question {
    /// The shape of a type variable.
    Type(u8),
    Leaf(Leaf),
}

/// One instruction, made up as questions are asked about it.
struct Trial<'a> {
    rules: &'a RuleSet,
    info: &'a InstInfo,
    /// For each question so far, the option that is taken and how many there are.
    choices: Vec<(usize, usize)>,
    answers: IndexMap<Question, i128>,
}

impl Trial<'_> {
    /// Moves on to the next combination of answers, if there is one.
    fn advance(&mut self) -> bool {
        self.answers.clear();
        while let Some((taken, count)) = self.choices.pop() {
            if taken + 1 < count {
                self.choices.push((taken + 1, count));
                return true;
            }
        }
        false
    }

    fn ask(&mut self, question: Question, options: &[i128]) -> Option<i128> {
        if let Some(&answer) = self.answers.get(&question) {
            return Some(answer);
        }
        if self.answers.len() == self.choices.len() {
            self.choices.push((0, options.len()));
        }
        let answer = *options.get(self.choices[self.answers.len()].0)?;
        self.answers.insert(question, answer);
        Some(answer)
    }

    /// The clause that calls this instruction legal, if no rule selects it.
    fn gap(&mut self, clauses: &Forms, selections: &Forms) -> Option<usize> {
        let types: Vec<_> =
            (0..self.info.operands.len()).filter_map(|operand| self.ty(Place::root(operand as u8))).collect();
        let is_well_typed = match self.info.name {
            "G_BITCAST" => types.first()?.bits() == types.last()?.bits(),
            _ => !self.info.props.contains(Props::LANEWISE) || types.iter().all(|ty| ty.lanes() == types[0].lanes()),
        };
        if !is_well_typed || !self.info.requires.is_none_or(|requires| self.passes(Check::Guard(requires))) {
            return None;
        }
        let mut first_match =
            |forms: &Forms| forms.iter().find(|form| form.1.iter().all(|&check| self.passes(check))).map(|form| form.0);
        let clause = first_match(clauses)?;
        let is_gap = self.rules.rules[clause].action == Some(Action::Legal)
            && !selections.iter().any(|form| form.1.iter().all(|&check| self.passes(check)));
        (is_gap && types.into_iter().all(|ty| self.has_bank(ty))).then_some(clause)
    }

    fn has_bank(&mut self, ty: Ty) -> bool {
        let banks = self.rules.banks.iter().filter(|bank| bank.types.contains(ty));
        let needs: Vec<Features> = banks.map(|bank| bank.needs).collect();
        needs
            .into_iter()
            .any(|needs| needs.indices().all(|index| self.leaf(Leaf::Feature(index as u8)).is_some_and(Bits::is_true)))
    }

    fn ty(&mut self, place: Place) -> Option<Ty> {
        let OperandKind::Typed(variable) = self.info.operands.get(usize::from(place.operand))?.kind else {
            return None;
        };
        let is_possible = |ty: Ty| {
            self.info.takes(variable, ty)
                && self.rules.banks.iter().any(|bank| bank.types.distinct_shapes().any(|shape| shape == ty.shape()))
        };
        let is_new = !self.answers.contains_key(&Question::Type(variable));
        let shapes = Shape::all().take_while(|_| is_new).filter(|shape| is_possible(shape.example()));
        let shapes: Vec<_> = shapes.map(|shape| shape.index() as i128).collect();
        Some(Shape::all().nth(self.ask(Question::Type(variable), &shapes)? as usize)?.example())
    }

    fn passes(&mut self, check: Check) -> bool {
        match check {
            Check::Opcode(..) | Check::Same(..) => false,
            Check::Type(place, types) => self.ty(place).is_some_and(|ty| types.contains(ty)),
            Check::SameType(a, b) => self.ty(a) == self.ty(b),
            Check::Guard(guard) => self.rules.evaluator().holds(guard, &mut |leaf| self.leaf(leaf)),
        }
    }

    fn leaf(&mut self, leaf: Leaf) -> Option<Bits> {
        let options: Vec<i128> = match leaf {
            Leaf::Width(place) => return Some(Bits::number(self.ty(place)?.element_bits().into())),
            Leaf::Query(Query::KnownZero | Query::KnownOne, place) => {
                return Some(Bits::new(0, self.ty(place)?.element_bits()));
            }
            Leaf::Query(Query::Lanes, place) => return Some(Bits::number(self.ty(place)?.lanes().into())),
            Leaf::Query(Query::SignBits | Query::OneUse, _) => return Some(Bits::number(1)),
            Leaf::Operand(place) => {
                let OperandKind::Immediate(kind) = self.info.operands[usize::from(place.operand)].kind else {
                    return None;
                };
                let kind = self.rules.imm_kind(kind);
                let options = match kind.form {
                    ImmForm::Enum(members) => (0..members.len() as i128).collect(),
                    ImmForm::Number => NUMBERS.to_vec(),
                    _ => vec![0],
                };
                return Some(kind.bits(self.ask(Question::Leaf(leaf), &options)? as i64));
            }
            Leaf::Mem { field: MemField::Size, .. } => {
                let ty = self.ty(Place::root(0))?;
                let sizes = [1, 2, 4, 8, 16].into_iter().filter(|&size| match self.info.name {
                    "G_ZEXTLOAD" | "G_SEXTLOAD" => 8 * size < ty.bits(),
                    "G_LOAD" | "G_STORE" if !ty.is_scalar() => size == ty.bytes(),
                    _ => size <= ty.bytes(),
                });
                sizes.map(i128::from).collect()
            }
            Leaf::Mem { field: MemField::Align, .. } => vec![16, 8, 4, 2, 1],
            Leaf::Mem { field: MemField::Space, .. } => (0..8).collect(),
            Leaf::Mem { field: MemField::Ordering, .. } => vec![0, 2, 6],
            Leaf::Mem { field: MemField::Volatile, .. } | Leaf::Feature(_) => vec![0, 1],
            _ => return Some(Bits::number(0)),
        };
        self.ask(Question::Leaf(leaf), &options).map(Bits::number)
    }

    fn describe(&self) -> String {
        let answers = self.answers.iter().filter_map(|(question, &answer)| match *question {
            Question::Type(variable) => {
                let operand = self.info.operands.iter().find(|operand| operand.kind == OperandKind::Typed(variable))?;
                Some(format!("{}: {}", operand.name, Shape::all().nth(answer as usize)?.name()))
            }
            Question::Leaf(Leaf::Feature(index)) => {
                Some(format!("{}has({})", if answer == 0 { "!" } else { "" }, self.rules.features[usize::from(index)]))
            }
            Question::Leaf(Leaf::Mem { field, .. }) => Some(format!("{field:?} == {answer}").to_lowercase()),
            Question::Leaf(Leaf::Operand(place)) => {
                let operand = self.info.operands[usize::from(place.operand)];
                Some(match operand.kind {
                    OperandKind::Immediate(kind) if let ImmForm::Enum(members) = self.rules.imm_kind(kind).form => {
                        format!("{} == {}", operand.name, members[answer as usize])
                    }
                    _ => format!("{} == {answer}", operand.name),
                })
            }
            Question::Leaf(_) => None,
        });
        answers.collect::<Vec<_>>().join(", ")
    }
}
