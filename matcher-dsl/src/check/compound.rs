//! Compound operands. An instruction has an operand for each component, so the tables know nothing of them: `m: Mem`
//! becomes `m_base`, `m_index` and so on.

use std::borrow::Cow;
use std::ops::Range;

use tinsel_tables::{ClassInfo, Opcode, PhysReg, RegSet};

use super::Scope;
use super::expr::{Binding, Env, check_arity};
use crate::diagnostic::Checked;
use crate::syntax::ast::{Call, Component, Compound, Inst, Name, Operand, Term};
use crate::{Diagnostic, leak, leak_str};

/// One compound operand of an instruction.
#[derive(Clone)]
pub struct Group<'a> {
    pub name: String,
    pub compound: &'a Compound,
    /// The index of its first component among the instruction's operands.
    pub first: usize,
}

impl Group<'_> {
    pub fn places(&self) -> Range<usize> {
        self.first..self.first + self.compound.components.len()
    }

    /// Its components by their own names, given an environment that starts with a variable for each operand.
    pub fn components(&self, env: &Env) -> Vec<(String, Binding)> {
        let bindings = env.variables[self.places()].iter().map(|variable| variable.1.clone());
        self.compound.components.iter().map(|component| component.name.text.clone()).zip(bindings).collect()
    }

    pub fn bind(&self, env: &mut Env) {
        env.bind(&self.name, Binding::Compound(self.components(env), self.compound.does.clone()));
    }
}

/// The class or kind of a component. `CLASS?` has a class of its own.
fn kind_of(component: &Component) -> Name {
    let suffix = if component.is_optional { "_or_zero" } else { "" };
    Name { text: component.kind.text.clone() + suffix, span: component.kind.span }
}

impl<'a> Scope<'a> {
    pub(super) fn declare_compound(&mut self, compound: &'a Compound) -> Checked<()> {
        let mut optional = compound.components.iter().filter(|component| component.is_optional);
        let classes = optional.try_for_each(|component| self.declare_optional(component));
        self.compounds.declare(&compound.name, classes.map(|()| compound)).map(drop)
    }

    /// A register that is absent is a zero register, which adds nothing to an address.
    fn declare_optional(&mut self, component: &Component) -> Checked<()> {
        let (class, name) = (*self.classes.find(&component.kind)?.1, kind_of(component));
        let zero = self.registers.values().position(|reg| reg.is_zero && u32::from(reg.bits) == class.ty.bits());
        let Some(zero) = zero.filter(|_| class.parts.is_empty()) else {
            return Err(Diagnostic::new(name.span, "an optional component needs a zero register of its width").help(
                format!(
                    "declare one such as `zero register none: {};`, and use a class of whole registers",
                    class.ty.bits()
                ),
            ));
        };
        let members = class.members | RegSet::only(zero);
        if self.classes.get(&name.text).is_some_and(|known| known.1.members == members) {
            return Ok(());
        }
        let order = leak(class.order.iter().copied().chain((members != class.members).then_some(PhysReg(zero as u8))));
        self.classes.declare(&name, Ok(ClassInfo { name: leak_str(&name.text), order, members, ..class })).map(drop)
    }

    /// Finds the mistakes in one, even if no instruction has it.
    pub(super) fn check_compound(&mut self, compound: &Compound) -> Checked<()> {
        let Some((_, &compound)) = self.compounds.get(&compound.name.text) else { return Ok(()) };
        self.classes.refuse_clash(&compound.name)?;
        self.kinds.refuse_clash(&compound.name)?;
        let input =
            |each: &Component| Operand { out: false, early: false, name: each.name.clone(), kind: kind_of(each) };
        let operands = self.operands(&compound.components.iter().map(input).collect::<Vec<_>>(), &[], false)?;
        self.asm(&compound.asm, &operands, &[])?;
        let mut env = self.contents_env(&operands, 0, &[]);
        compound.does.iter().try_for_each(|value| self.expr(value, &mut env).map(drop))
    }

    /// The instruction with an operand for each component.
    pub(super) fn flatten<'i>(&self, inst: &'i Inst) -> Checked<(Cow<'i, Inst>, Vec<Group<'a>>)> {
        let is_compound = |operand: &Operand| !inst.generic && self.compounds.has(&operand.kind.text) && !operand.out;
        if !inst.operands.iter().any(is_compound) {
            return Ok((Cow::Borrowed(inst), Vec::new()));
        }
        let (mut operands, mut groups) = (Vec::new(), Vec::new());
        for operand in &inst.operands {
            if !is_compound(operand) {
                operands.push(operand.clone());
                continue;
            }
            let (name, compound) = (&operand.name, *self.compounds.find(&operand.kind)?.1);
            if inst.operands.iter().filter(|other| other.name.text == name.text).count() > 1 {
                return Err(Diagnostic::new(name.span, "two operands have this name"));
            }
            groups.push(Group { name: name.text.clone(), compound, first: operands.len() });
            operands.extend(compound.components.iter().map(|component| Operand {
                name: Name { text: format!("{}_{}", name.text, component.name.text), span: name.span },
                kind: kind_of(component),
                ..operand.clone()
            }));
        }
        Ok((Cow::Owned(Inst { operands, ..inst.clone() }), groups))
    }

    /// A term for each of an instruction's operands from `first` on. A compound one is built, as in `Mem(base, 4)`, or
    /// else `otherwise` may say what its components are.
    pub(super) fn spread(
        &self,
        opcode: Opcode,
        call: &Call,
        first: usize,
        mut otherwise: impl FnMut(&Term, &Compound) -> Option<Vec<Term>>,
    ) -> Checked<Vec<Term>> {
        let (operands, groups) = (self.inst(opcode).operands, &self.groups[usize::from(opcode.0)]);
        let written = (first..operands.len()).filter_map(|index| {
            match groups.iter().find(|group| group.places().contains(&index)) {
                Some(group) => (group.first == index).then_some((group.name.as_str(), Some(group.compound))),
                None => Some((operands[index].name, None)),
            }
        });
        let written: Vec<_> = written.collect();
        check_arity(&call.name, written.len(), call.args.len()).map_err(|error| {
            match first < self.inst(opcode).results.into() {
                true => error,
                false => error.help(format!(
                    "its inputs are ({})",
                    written.iter().map(|each| each.0).collect::<Vec<_>>().join(", ")
                )),
            }
        })?;
        let mut terms = Vec::new();
        for (arg, (_, compound)) in call.args.iter().zip(written) {
            let Some(compound) = compound else {
                terms.push(arg.clone());
                continue;
            };
            let Some(components) = self.components(arg, compound).or_else(|| otherwise(arg, compound)) else {
                let names: Vec<_> = compound.components.iter().map(|component| component.name.text.as_str()).collect();
                return Err(Diagnostic::new(
                    arg.span,
                    format!("expected `{}({})`", compound.name.text, names.join(", ")),
                ));
            };
            terms.extend(components);
        }
        Ok(terms)
    }

    /// The components that a term gives, if it builds this compound operand.
    pub(super) fn components(&self, term: &Term, compound: &Compound) -> Option<Vec<Term>> {
        let call =
            term.call().filter(|call| call.annotation.is_none() && call.mems.is_empty() && call.binders.is_empty())?;
        let is_it = std::ptr::eq(*self.compounds.find(&call.name).ok()?.1, compound);
        (is_it && call.args.len() == compound.components.len()).then(|| call.args.clone())
    }
}
