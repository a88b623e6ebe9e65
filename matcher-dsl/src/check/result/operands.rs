//! The operands of a new instruction that are no values: immediates, frame slots and memory operands.

use tinsel_tables::{Arg, ClassId, Expr, Function, ImmForm, ImmKindId, InstInfo, Leaf, MemSource, OperandKind, Place};

use super::Builder;
use crate::check::expr::{Binding, shown};
use crate::check::pattern::Node;
use crate::diagnostic::Checked;
use crate::syntax::ast::{Call, Statement, Term};
use crate::{Diagnostic, leak};

impl Builder<'_, '_> {
    pub(super) fn immediate(&mut self, term: &Term, kind: ImmKindId) -> Checked<Arg> {
        let info = self.scope.kinds[kind.0.into()];
        let typed = self.scope.typed(term, &mut self.matched.env, self.scope.as_enum(kind))?;
        let matched = match self.scope.node(typed.id) {
            Expr::Leaf(Leaf::Operand(place)) => Some((place, self.kind_at(place))),
            _ => None,
        };
        let wrong_kind = || Diagnostic::new(term.span, format!("expected an operand of the kind `{}`", info.name));
        match (info.form, matched) {
            (ImmForm::Enum(_), _) if typed.member_of.is_some_and(|found| found != kind) => Err(wrong_kind()),
            (ImmForm::Enum(_), _) if typed.member_of == Some(kind) => Ok(Arg::Immediate(typed.id)),
            (
                ImmForm::Number | ImmForm::Enum(_) | ImmForm::RegisterList(_),
                None | Some((_, ImmForm::Number | ImmForm::Enum(_))),
            ) => {
                let fits = self.scope.fits(kind, typed.id);
                if self.scope.constant(fits).is_some_and(|fits| !fits.is_true()) {
                    return Err(Diagnostic::new(term.span, format!("this does not fit `{}`", info.name)));
                }
                let text = format!("{}({})", info.name, shown(self.scope.sources.text(term.span)));
                self.scope.add_guard(fits, &text, self.matched);
                Ok(Arg::Immediate(typed.id))
            }
            (wanted, Some((place, found))) if std::mem::discriminant(&wanted) == std::mem::discriminant(&found) => {
                if matches!(wanted, ImmForm::Symbol { .. }) {
                    let fits = self.scope.fits(kind, typed.id);
                    self.scope.add_guard(fits, &format!("an offset that fits {}", info.name), self.matched);
                }
                Ok(Arg::Matched(place))
            }
            (ImmForm::Symbol { .. }, None)
                if let Expr::Apply(Function::Add, [name, amount, _]) = self.scope.node(typed.id)
                    && let Expr::Leaf(Leaf::Operand(place)) = self.scope.node(name)
                    && matches!(self.kind_at(place), ImmForm::Symbol { .. }) =>
            {
                let fits = self.scope.fits(kind, typed.id);
                self.scope.add_guard(fits, &format!("an offset that fits {}", info.name), self.matched);
                Ok(Arg::Offset(place, amount))
            }
            _ => Err(wrong_kind()),
        }
    }

    /// The matched frame slot that `term` names, if the class takes one.
    pub(super) fn slot(&mut self, term: &Term, class: ClassId) -> Option<Place> {
        let Binding::Computed(typed) = self.matched.env.lookup(&term.name()?.text)? else { return None };
        let Expr::Leaf(Leaf::Operand(place)) = self.scope.node(typed.id) else { return None };
        (self.scope.classes[class.0.into()].takes_slots && self.kind_at(place) == ImmForm::Slot).then_some(place)
    }

    fn kind_at(&self, place: Place) -> ImmForm {
        let node = self.matched.nodes.iter().find(|node| node.number == place.inst);
        match node.map(|node| self.scope.inst(node.opcode).operands[usize::from(place.operand)].kind) {
            Some(OperandKind::Immediate(kind)) => self.scope.kinds[kind.0.into()].form,
            _ => ImmForm::Number,
        }
    }

    /// By default the new accesses take the matched memory operands in order, or all take the only one.
    pub(super) fn mem_sources(&mut self, call: &Call, info: &InstInfo) -> Checked<&'static [MemSource]> {
        let accesses = |node: &Node| {
            (0..self.scope.inst(node.opcode).accesses).map({
                let inst = node.number;
                move |index| (inst, index)
            })
        };
        let available: Vec<(u8, u8)> = self.matched.nodes.iter().flat_map(accesses).collect();
        if let Some(extra) = call.mems.iter().find(|mem| mem.index.unwrap_or(0) >= info.accesses) {
            return Err(Diagnostic::new(extra.span, format!("`{}` has no such memory operand", info.name)));
        }
        let first = self.accesses.len();
        for position in 0..info.accesses {
            let &(inst, index) = available.get(self.accesses.len()).or(available.last()).ok_or_else(|| {
                Diagnostic::new(call.name.span, format!("`{}` accesses memory, but the pattern does not", info.name))
            })?;
            let mut source = MemSource { inst, index, offset: None, size: None };
            for entry in call.mems.iter().filter(|mem| mem.index.unwrap_or(0) == position).flat_map(|mem| &mem.entries)
            {
                self.edit_mem_source(&mut source, entry)?;
            }
            self.accesses.push(source);
        }
        Ok(leak(self.accesses[first..].iter().copied()))
    }

    fn edit_mem_source(&mut self, source: &mut MemSource, entry: &Statement) -> Checked<()> {
        let (env, value) = (&mut self.matched.env, entry.term());
        let key = if let Statement::Assign(key, _) = entry { key.text.as_str() } else { "" };
        let access = value.name().and_then(|name| env.accesses.iter().find(|access| access.0 == name.text)).cloned();
        env.mem = Some((source.inst, source.index));
        match (key, access) {
            ("from", Some((name, inst))) => {
                env.used.push(name);
                (source.inst, source.index) = (inst, 0);
            }
            ("offset", _) => source.offset = Some(self.scope.expr(value, env)?),
            ("size", _) => source.size = Some(self.scope.expr(value, env)?),
            _ => {
                return Err(Diagnostic::new(
                    value.span,
                    "expected `from = ACCESS`, `offset = BYTES` or `size = BYTES`",
                ));
            }
        }
        env.mem = None;
        Ok(())
    }
}
