//! `shorten` rules: smaller instructions that do the same once registers are known.

use tinsel_tables::{ExprId, Function, Leaf, OperandKind, PhysReg, Place, Props, ShortOperand, Shortening};

use super::Scope;
use super::expr::{Binding, Env, Typed, check_arity};
use crate::diagnostic::Checked;
use crate::syntax::ast::{Call, Shorten, Term};
use crate::{Diagnostic, leak};

impl Scope<'_> {
    /// Both sides list all their operands, results first.
    pub(super) fn add_shortening(&mut self, rule: &Shorten) -> Checked<()> {
        let (long, short) = (self.machine_call(&rule.long)?, self.machine_call(&rule.short)?);
        let ((from, long_info), (to, short_info)) = (self.opcode(&long.name)?, self.opcode(&short.name)?);
        let (mut env, mut conditions, mut names) = (Env::default(), Vec::<ExprId>::new(), Vec::new());
        for (index, (arg, operand)) in long.args.iter().zip(long_info.operands).enumerate() {
            let id = self.leaf(Leaf::Operand(Place::root(index as u8)));
            let member_of = if let OperandKind::Immediate(kind) = operand.kind { self.as_enum(kind) } else { None };
            let is_member =
                |scope: &mut Self, name: &str| member_of.is_some_and(|kind| scope.member(kind, name).is_some());
            match arg.name().filter(|name| env.peek(&name.text).is_none() && !is_member(self, &name.text)) {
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
        conditions.extend(rule.guard.as_ref().map(|guard| self.expr(guard, &mut env)).transpose()?);

        let mut operands = Vec::new();
        for (index, (arg, operand)) in short.args.iter().zip(short_info.operands).enumerate() {
            let name = arg.name().map_or("", |name| name.text.as_str());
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
        if short_info.encoding.bytes.len() >= long_info.encoding.bytes.len() {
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

    fn machine_call<'t>(&self, term: &'t Term) -> Checked<&'t Call> {
        let error =
            || Diagnostic::new(term.span, "expected a machine instruction with all its operands, results first");
        let call = term.call().ok_or_else(error)?;
        let info = self.opcode(&call.name)?.1;
        check_arity(&call.name, info.operands.len(), call.args.len())?;
        if info.props.contains(Props::GENERIC) { Err(error()) } else { Ok(call) }
    }
}
