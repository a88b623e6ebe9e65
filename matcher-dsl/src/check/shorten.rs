//! `shorten` rules: smaller instructions that do the same once registers are known.

use tinsel_tables::{ExprId, Function, OperandKind, PhysReg, Props, ShortOperand, Shortening};

use super::Scope;
use super::expr::{Binding, Env, Typed};
use crate::diagnostic::Checked;
use crate::syntax::ast::{Call, Name, Shorten, Term, TermKind};
use crate::{Diagnostic, leak};

impl Scope<'_> {
    /// Both sides list all their operands, results first.
    pub(super) fn add_shortening(&mut self, rule: &Shorten) -> Checked<()> {
        let mut compounds = Vec::new();
        let (long, short) =
            (&self.machine_call(&rule.long, &mut compounds)?, &self.machine_call(&rule.short, &mut compounds)?);
        let ((from, long_info), (to, short_info)) = (self.opcode(&long.name)?, self.opcode(&short.name)?);
        let (mut env, mut conditions, mut names) = (Env::default(), Vec::<ExprId>::new(), Vec::new());
        env.sees_numbers = true;
        for (index, (arg, operand)) in long.args.iter().zip(long_info.operands).enumerate() {
            let id = self.as_number(index, operand.kind);
            let is_zero = self.zero_register(arg, operand.kind)?.is_some();
            let member_of = if let OperandKind::Immediate(kind) = operand.kind { self.as_enum(kind) } else { None };
            let is_member =
                |scope: &mut Self, name: &str| member_of.is_some_and(|kind| scope.member(kind, name).is_some());
            match arg.name().filter(|name| !is_zero && env.peek(&name.text).is_none() && !is_member(self, &name.text)) {
                Some(name) => {
                    env.bind(&name.text, Binding::Computed(Typed { id, member_of }));
                    names.push((name.text.as_str(), index as u8));
                }
                None => {
                    let wanted = self.typed(arg, &mut env, member_of)?.id;
                    conditions.push(self.apply(Function::Eq, &[id, wanted]));
                }
            }
        }
        conditions
            .extend(rule.guard.as_ref().map(|guard| self.expr(&dotted(guard, &compounds), &mut env)).transpose()?);

        let mut operands = Vec::new();
        for (index, (arg, operand)) in short.args.iter().zip(short_info.operands).enumerate() {
            let name = arg.name().map_or("", |name| name.text.as_str());
            if let Some(zero) = self.zero_register(arg, operand.kind)? {
                operands.push(ShortOperand::Clobber(zero));
                continue;
            }
            operands.push(match (names.iter().find(|bound| bound.0 == name), self.registers.get(name), operand.kind) {
                (Some(&(_, same)), ..) => ShortOperand::Same(same),
                (None, Some((reg, _)), _) if index < short_info.results.into() => {
                    ShortOperand::Clobber(PhysReg(reg as u8))
                }
                (None, _, OperandKind::Immediate(kind)) => {
                    ShortOperand::Computed(self.typed(arg, &mut env, self.as_enum(kind))?.id)
                }
                _ => {
                    return Err(Diagnostic::new(
                        arg.span,
                        "expected an operand of the longer instruction, or a dead register",
                    ));
                }
            });
        }
        if short_info.encoding.shortest() >= long_info.encoding.longest() {
            return Err(Diagnostic::new(
                short.name.span,
                format!("`{}` is no shorter than `{}`", short_info.name, long_info.name),
            ));
        }
        let guard = conditions.into_iter().reduce(|a, b| self.both(a, b));
        let added = Shortening {
            to,
            operands: leak(operands),
            guard,
            file: rule.span.file,
            line: self.sources.line(rule.span),
        };
        self.insts.entries[usize::from(from.0)].1.shorter = leak(long_info.shorter.iter().copied().chain([added]));
        Ok(())
    }

    /// The zero register that a term names, which the operand must be able to hold.
    fn zero_register(&self, term: &Term, kind: OperandKind) -> Checked<Option<PhysReg>> {
        let Some((reg, _)) = term.name().and_then(|name| self.register_or_part(name).ok()) else { return Ok(None) };
        match kind {
            _ if !self.registers[reg.0.into()].is_zero => Ok(None),
            OperandKind::Register(class) if self.classes[class.0.into()].members.contains(reg) => Ok(Some(reg)),
            _ => Err(Diagnostic::new(term.span, "this operand cannot be the zero register")),
        }
    }

    /// One side, with a term for each operand. A variable `m` for a compound operand becomes `m.base` and so on, and
    /// is added to `compounds`.
    fn machine_call(&self, term: &Term, compounds: &mut Vec<String>) -> Checked<Call> {
        let error =
            || Diagnostic::new(term.span, "expected a machine instruction with all its operands, results first");
        let term = dotted(term, compounds);
        let call = term.call().ok_or_else(error)?;
        let (opcode, info) = self.opcode(&call.name)?;
        let args = self.spread(opcode, call, 0, |arg, compound| {
            let whole = arg.name()?;
            compounds.push(whole.text.clone());
            Some(compound.components.iter().map(|each| component(whole, &each.name)).collect())
        })?;
        if info.props.contains(Props::GENERIC) { Err(error()) } else { Ok(Call { args, ..call.clone() }) }
    }
}

fn component(whole: &Name, name: &Name) -> Term {
    Term::named(&Name { text: format!("{}.{}", whole.text, name.text), span: whole.span })
}

/// The term with each component of these variables as a name of its own.
fn dotted(term: &Term, compounds: &[String]) -> Term {
    let mut term = term.clone();
    term.visit_mut(&mut |inner| match &inner.kind {
        TermKind::Member(whole, name) if compounds.contains(&whole.text) => inner.kind = component(whole, name).kind,
        _ => {}
    });
    term
}
