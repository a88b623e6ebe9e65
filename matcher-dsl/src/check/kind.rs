//! Kinds of operand that are no registers: immediates, enums, labels, symbols and the like.

use tinsel_tables::{ClassId, Expr, ExprId, ImmForm, ImmKind, OperandKind};

use super::Scope;
use super::expr::{Binding, Env};
use crate::diagnostic::Checked;
use crate::syntax::ast::{Kind, Name, Term, TermKind};
use crate::{Diagnostic, leak, leak_str};

fn unbounded(name: &Name, form: ImmForm, width: u8) -> ImmKind {
    let (min, max) = (i64::MIN >> (64 - width), i64::MAX >> (64 - width));
    ImmKind { name: leak_str(&name.text), form, width, min, max, step: 1, test: None, encode: None }
}

impl Scope<'_> {
    pub(super) fn declare_enum(&mut self, name: &Name, members: &[(Name, Option<Term>)]) -> Checked<()> {
        let members: Vec<_> = members.iter().map(|member| &member.0).collect();
        let repeated = members.iter().enumerate().find(|(index, a)| members[..*index].iter().any(|b| a.text == b.text));
        if let Some((_, member)) = repeated {
            return Err(Diagnostic::new(member.span, format!("`{}` is listed twice", member.text)));
        }
        let form = ImmForm::Enum(leak(members.iter().map(|member| leak_str(&member.text))));
        self.kinds
            .declare(name, Ok(ImmKind { min: 0, max: members.len() as i64 - 1, ..unbounded(name, form, 32) }))
            .map(drop)
    }

    /// Makes `bits` see each member's code in place of its index.
    pub(super) fn encode_enum(&mut self, name: &Name, members: &[(Name, Option<Term>)]) -> Checked<()> {
        let mut codes = Vec::new();
        for (member, code) in members {
            let lacking = || Diagnostic::new(member.span, format!("`{}` needs a code like the others", member.text));
            codes.push(self.number::<i32>(code.as_ref().ok_or_else(lacking)?)?);
        }
        let index = self.kinds.find(name)?.0;
        self.kinds.entries[index].1.encode = Some(self.search_codes(0, &codes));
        Ok(())
    }

    /// The code of the member whose index is local 0, among those from `first` on.
    fn search_codes(&mut self, first: usize, codes: &[i32]) -> ExprId {
        if let [only] = *codes {
            return self.plain(only);
        }
        let (low, high) = codes.split_at(codes.len() / 2);
        let (middle, index) = (first + low.len(), self.local(0));
        let condition = self.in_range(index, 0, middle as i64);
        let (then, otherwise) = (self.search_codes(first, low), self.search_codes(middle, high));
        self.intern(Expr::If { condition, then, otherwise })
    }

    pub(super) fn declare_kind(&mut self, declared: &Kind) -> Checked<()> {
        let kind = self.kind(declared);
        self.kinds.declare(&declared.name, kind).map(drop)
    }

    fn kind(&mut self, declared: &Kind) -> Checked<ImmKind> {
        let width @ 2..=64 = declared.width.unwrap_or(32) else {
            return Err(Diagnostic::new(declared.name.span, "an immediate has 2 to 64 bits"));
        };
        let form = match declared.form.as_str() {
            "imm" => ImmForm::Number,
            "label" => ImmForm::Label,
            "symbol" => ImmForm::Symbol { relocation: 0, at: 0, relative: false, is_displacement: false },
            "table" => ImmForm::Table { entry: None },
            "slot" => ImmForm::Slot,
            "site" => ImmForm::CallSite,
            "template" => ImmForm::Assembly,
            _ => match operand_of(declared) {
                Some(name) => match self.classes.find(name)? {
                    (class, info) if info.parts.is_empty() && info.ty.bits() <= 128 => {
                        ImmForm::RegisterList(ClassId(class as u8))
                    }
                    _ => return Err(Diagnostic::new(name.span, "a list holds whole registers of at most 128 bits")),
                },
                None => return Err(Diagnostic::new(declared.name.span, "a register list needs `of CLASS`")),
            },
        };
        let mut kind = unbounded(&declared.name, form, width);
        let mut env = Env::default();
        if let Some(parameter) = &declared.parameter {
            env.bind(&parameter.text, Binding::Computed(self.local(0).into()));
        }
        for (word, term) in &declared.clauses {
            match (word.text.as_str(), term, &mut kind.form) {
                ("range", Some(term), _) => (kind.min, kind.max) = self.inclusive_range(term, &kind)?,
                ("step", Some(term), _) => {
                    kind.step = self.number(term)?;
                    if !kind.step.is_power_of_two() {
                        return Err(Diagnostic::new(term.span, "a step is a power of two"));
                    }
                }
                ("if", Some(term), _) => kind.test = Some(self.expr(term, &mut env)?),
                ("encode", Some(term), _) => kind.encode = Some(self.expr(term, &mut env)?),
                ("relocation", Some(term), ImmForm::Symbol { relocation, .. }) => *relocation = self.number(term)?,
                ("at", Some(term), ImmForm::Symbol { at, .. }) => *at = self.number(term)?,
                ("relative", _, ImmForm::Symbol { relative, .. }) => *relative = true,
                ("displacement", _, ImmForm::Symbol { is_displacement, .. }) => *is_displacement = true,
                ("of", _, ImmForm::RegisterList(_) | ImmForm::Table { .. }) => {}
                _ => {
                    let message = format!("`{}` does not apply to this `{}`", word.text, declared.form);
                    return Err(Diagnostic::new(word.span, message));
                }
            }
        }
        Ok(kind)
    }

    fn inclusive_range(&mut self, term: &Term, within: &ImmKind) -> Checked<(i64, i64)> {
        if let TermKind::Binary(operator, low, high) = &term.kind
            && operator == ".."
        {
            let (low, high): (i64, i64) = (self.number(low)?, self.number(high)?);
            if within.min <= low && low < high && high - 1 <= within.max {
                return Ok((low, high - 1));
            }
        }
        Err(Diagnostic::new(term.span, format!("expected `low..high`, within {} signed bits", within.width)))
    }

    /// Entries are instructions, which are declared after the kinds.
    pub(super) fn link_table_entry(&mut self, declared: &Kind) -> Checked<()> {
        let Some(name) = operand_of(declared).filter(|_| declared.form == "table") else { return Ok(()) };
        let (entry, info) = self.opcode(name)?;
        let is_label =
            |kind| matches!(kind, OperandKind::Immediate(kind) if self.kinds[kind.0.into()].form == ImmForm::Label);
        if !matches!(info.operands, [only] if is_label(only.kind)) {
            return Err(Diagnostic::new(name.span, "a table's entry is an instruction whose one operand is a label"));
        }
        let index = self.kinds.find(&declared.name)?.0;
        self.kinds.entries[index].1.form = ImmForm::Table { entry: Some(entry) };
        Ok(())
    }
}

/// The name after `of`.
fn operand_of(declared: &Kind) -> Option<&Name> {
    declared.clauses.iter().find(|clause| clause.0.text == "of")?.1.as_ref()?.name()
}
