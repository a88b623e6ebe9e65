//! Emits one instruction of a result.

use tinsel_tables::{Arg, Leaf, OperandKind, Place, Props, Stage, Step, TypeExpr};

use super::{Builder, Built, Wanted};
use crate::check::expr::Binding;
use crate::diagnostic::Checked;
use crate::syntax::ast::Call;
use crate::{Diagnostic, Span, leak};

impl Builder<'_, '_> {
    /// Emits an instruction whose first results that are no fixed registers define `roots`.
    pub(super) fn emit(&mut self, call: &Call, roots: &[Place], wanted: Wanted) -> Checked<Vec<Built>> {
        let (opcode, info) = self.scope.opcode(&call.name)?;
        let span = call.name.span;
        let generic = info.props.contains(Props::GENERIC);
        if info.props.contains(Props::VARIADIC)
            || !info.props.contains(Props::STRUCTURAL) && generic == (self.stage == Stage::Select)
        {
            return Err(Diagnostic::new(
                span,
                format!("a `{}` rule cannot emit `{}`", self.stage.keyword(), info.name),
            )
            .help("`select` rules emit machine instructions, and the others generic opcodes with fixed operands"));
        }
        let (results, inputs) = info.operands.split_at(info.results.into());
        let terms = self.scope.spread(opcode, call, results.len(), |term, compound| {
            let Binding::Deferred(given) = self.matched.env.lookup(&term.name()?.text)? else { return None };
            self.scope.components(&given, compound)
        })?;
        let types = self.infer(call, &info, roots.first().map(|&root| self.type_at(root)).or(wanted.ty))?;

        let mut args = Vec::new();
        let mut fixed_inputs = Vec::new();
        for (term, input) in terms.iter().zip(inputs) {
            args.push(match input.kind {
                OperandKind::Immediate(kind) => self.immediate(term, kind)?,
                OperandKind::Typed(variable) => {
                    let ty = types[usize::from(variable)];
                    let value = self.value(term, Wanted { ty: Some(ty), class: None })?;
                    self.unify(ty, value.ty, term.span)?;
                    value.arg
                }
                OperandKind::Register(class) if let Some(slot) = self.slot(term, class) => Arg::Matched(slot),
                OperandKind::Register(class) => {
                    let value = self.value(term, Wanted { ty: None, class: Some(class) })?;
                    self.check_class(value, class, term.span)?;
                    if input.tied_to.is_some()
                        && matches!(value.arg, Arg::Register(reg) if self.scope.registers[reg.0.into()].is_zero)
                    {
                        return Err(Diagnostic::new(
                            term.span,
                            "this input is tied to a result, which a zero register would lose",
                        ));
                    }
                    fixed_inputs.extend(value.written_by.map(|step| (value.arg, step, term.span)));
                    value.arg
                }
            });
        }
        fixed_inputs.into_iter().try_for_each(|(reg, step, span)| self.check_not_overwritten(reg, step, span))?;

        let mut roots = roots.iter().copied();
        let built: Vec<Built> =
            results.iter().map(|result| self.result(result.kind, &types, &mut roots, span)).collect::<Checked<_>>()?;
        if roots.next().is_some() {
            return Err(Diagnostic::new(span, format!("`{}` has too few results to replace the pattern's", info.name)));
        }
        let definitions = built.iter().map(|result| match result.arg {
            Arg::Temp(temp) => Arg::NewTemp(temp, result.ty),
            other => other,
        });
        let args = leak(definitions.chain(args));
        let mem = self.mem_sources(call, &info)?;
        for feature in info.needs.indices() {
            let has = self.scope.leaf(Leaf::Feature(feature as u8));
            let text = format!("has({})", self.scope.features.names().nth(feature).unwrap_or_default());
            self.scope.add_guard(has, &text, self.matched);
        }
        self.cost += u32::from(info.cost);
        self.steps.push(Step::Emit { opcode, args, flags: call.flags, mem });
        Ok(built)
    }

    fn result(
        &mut self,
        kind: OperandKind,
        types: &[TypeExpr],
        roots: &mut impl Iterator<Item = Place>,
        span: Span,
    ) -> Checked<Built> {
        let (ty, class) = match kind {
            OperandKind::Register(class) => (TypeExpr::Fixed(self.scope.classes[class.0.into()].ty), Some(class)),
            OperandKind::Typed(variable) => (types[usize::from(variable)], None),
            OperandKind::Immediate(_) => unreachable!("no declaration has an immediate result"),
        };
        if let Some(&[only]) = class.map(|class| self.scope.classes[class.0.into()].order) {
            return Ok(Built { arg: Arg::Register(only), ty, class, written_by: Some(self.steps.len()) });
        }
        let arg = match (roots.next(), class) {
            (Some(root), Some(class)) => self.place_in_class(root, class, span).map(|()| Arg::Matched(root))?,
            (Some(root), None) => self.unify(ty, self.type_at(root), span).map(|()| Arg::Matched(root))?,
            (None, _) => Arg::Temp(self.new_temps(1, span)?),
        };
        Ok(Built { arg, ty, class, written_by: None })
    }

    fn check_not_overwritten(&self, reg: Arg, written_by: usize, span: Span) -> Checked<()> {
        for step in &self.steps[written_by + 1..] {
            if let Step::Emit { opcode, args, .. } = step
                && args[..self.scope.inst(*opcode).results.into()].contains(&reg)
            {
                let message = format!("`{}` overwrites this register before it is read", self.scope.inst(*opcode).name);
                return Err(Diagnostic::new(span, message));
            }
        }
        Ok(())
    }
}
