//! Compiles an instruction's meaning, and derives its properties from it.

use tinsel_tables::{Effect, Expr, ExprId, ImmForm, Leaf, OperandInfo, OperandKind, Props};

use super::Scope;
use super::expr::Env;
use super::window::misassigned;
use crate::diagnostic::Checked;
use crate::syntax::ast::{Name, Operand, Statement, Term, TermKind};
use crate::{Diagnostic, leak};

const BARE_EFFECTS: [(&str, Effect); 6] = [
    ("return", Effect::Return),
    ("trap", Effect::Trap),
    ("barrier", Effect::Barrier),
    ("poison", Effect::Poison),
    ("undefined", Effect::Undefined),
    ("builtin", Effect::Builtin),
];

/// The operands of the instruction being declared.
#[derive(Clone, Copy)]
pub struct Operands<'a> {
    pub all: &'a [OperandInfo],
    pub results: usize,
}

impl Scope<'_> {
    pub(super) fn effects(
        &mut self,
        statement: &Statement,
        operands: Operands<'_>,
        env: &mut Env,
    ) -> Checked<Vec<Effect>> {
        match statement {
            Statement::Let(names, value) => {
                let [name] = &names[..] else { return Err(Diagnostic::new(value.span, "this gives one value")) };
                let (binding, held) = self.hold(value, env)?;
                env.bind(&name.text, binding);
                Ok(held.map(|(local, value)| Effect::Let(local, value)).into_iter().collect())
            }
            Statement::Assign(name, value) => self.assign(name, None, value, operands, env),
            Statement::AssignSlice(name, slice, value) => self.assign(name, Some(*slice), value, operands, env),
            Statement::Term(term) => self.statement_term(term, operands, env),
        }
    }

    fn assign(
        &mut self,
        name: &Name,
        slice: Option<(u16, u16)>,
        term: &Term,
        operands: Operands<'_>,
        env: &mut Env,
    ) -> Checked<Vec<Effect>> {
        let results = &operands.all[..operands.results];
        let result = results.iter().position(|result| result.name == name.text);
        if result.is_none() && self.register_number(&name.text).is_none() {
            return Err(Diagnostic::new(name.span, format!("`{}` is no result or register", name.text))
                .suggest(&name.text, results.iter().map(|result| result.name)));
        }
        let value = self.expr(term, env)?;
        if let Some(window) = result.and_then(|index| self.window(operands.all, index, operands.results)) {
            return self.write_window(name, window, slice, value, operands.all);
        } else if slice.is_some() {
            return Err(misassigned(name, 0));
        } else if let Some(index) = result {
            return Ok(vec![Effect::Set(index as u8, value)]);
        }
        match self.nameable_register(name)? {
            (reg, None) => Ok(vec![Effect::SetRegister(reg, value)]),
            (reg, Some(_)) => Err(Diagnostic::new(name.span, "`does` cannot set a sub-register by name")
                .help(format!("set all of `{}`, or make this a result", self.registers[reg.0.into()].name))),
        }
    }

    /// Each result is set, and each word of a wide one.
    pub(super) fn check_results_are_set(
        &self,
        does: &[Effect],
        operands: Operands<'_>,
        written: &[Operand],
    ) -> Checked<()> {
        for (index, Operand { name, .. }) in written[..operands.results].iter().enumerate() {
            let words = self.window(operands.all, index, operands.results).map_or(0, |window| window.whole / 128);
            let sets_word = |word: u16| {
                any_effect(
                    does,
                    &mut |effect| matches!(effect, Effect::SetWord(result, at, _) if (index, word) == (result.into(), at.into())),
                )
            };
            let unset = match (0..words).find(|&word| !sets_word(word)) {
                Some(word) if words > 1 => format!("bits {} to {} of `{}`", 128 * word, 128 * word + 127, name.text),
                _ if words > 1 || sets(does, index as u8) => continue,
                _ => format!("the result `{}`", name.text),
            };
            return Err(Diagnostic::new(name.span, format!("`does` never sets {unset}")));
        }
        Ok(())
    }

    fn statement_term(&mut self, term: &Term, operands: Operands<'_>, env: &mut Env) -> Checked<Vec<Effect>> {
        let unknown = || {
            Diagnostic::new(term.span, "expected a statement")
                .help("such as `result = ...`, `store(address, value)`, `jump(target)`, `return` or `poison`")
        };
        let mut effects = Vec::new();
        match &term.kind {
            TermKind::Block(statements) => {
                let (variables, locals) = (env.variables.len(), env.locals);
                for statement in statements {
                    effects.extend(self.effects(statement, operands, env)?);
                }
                env.variables.truncate(variables);
                env.locals = locals;
            }
            TermKind::If(condition, then, otherwise) => {
                let condition = self.expr(condition, env)?;
                let otherwise = otherwise.as_ref().map(|otherwise| (self.equals(condition, 0), otherwise));
                for (condition, arm) in [(condition, then)].into_iter().chain(otherwise) {
                    let inner = self.statement_term(arm, operands, env)?;
                    // An arm that a family's member never takes must not give it properties.
                    if self.constant(condition).is_none_or(|known| known.is_true()) {
                        effects.push(Effect::If(condition, leak(inner)));
                    }
                }
            }
            TermKind::Name(name) => {
                effects.push(BARE_EFFECTS.iter().find(|bare| bare.0 == name.text).ok_or_else(unknown)?.1)
            }
            TermKind::Call(call) => effects.push(match (call.name.text.as_str(), &call.args[..]) {
                ("store", [address, value]) => {
                    Effect::Store { address: self.expr(address, env)?, value: self.expr(value, env)? }
                }
                ("jump", [target]) => Effect::Jump(self.expr(target, env)?),
                ("call", [target]) => Effect::Call(self.expr(target, env)?),
                ("load_list", [address, list]) => {
                    Effect::LoadList { address: self.expr(address, env)?, list: self.list_operand(list, operands)? }
                }
                ("store_list", [address, list]) => {
                    Effect::StoreList { address: self.expr(address, env)?, list: self.list_operand(list, operands)? }
                }
                ("jump_table", [table, index]) => {
                    Effect::JumpTable { table: self.list_operand(table, operands)?, index: self.expr(index, env)? }
                }
                _ => return Err(unknown()),
            }),
            _ => return Err(unknown()),
        }
        Ok(effects)
    }

    fn list_operand(&self, term: &Term, operands: Operands<'_>) -> Checked<u8> {
        let is_list = |operand: &OperandInfo| {
            matches!(operand.kind, OperandKind::Immediate(kind)
                if matches!(self.kinds[kind.0.into()].form, ImmForm::RegisterList(_) | ImmForm::Table { .. }))
        };
        let named = |operand: &OperandInfo| term.name().is_some_and(|name| name.text == operand.name);
        let index = operands.all.iter().position(|operand| named(operand) && is_list(operand));
        index
            .map(|index| index as u8)
            .ok_or_else(|| Diagnostic::new(term.span, "expected a register list or table operand"))
    }

    /// No operand shows that an instruction reads a register by name. If any instruction sets that register, the
    /// reader must keep its place, and its result cannot be reused.
    pub(super) fn pin_readers_of_state(&mut self) {
        let mut changing = Vec::new();
        for info in self.insts.values() {
            any_effect(info.does, &mut |effect| {
                changing.extend(if let Effect::SetRegister(reg, _) = effect { Some(reg) } else { None });
                false
            });
        }
        for index in 0..self.insts.entries.len() {
            let mut is_state = |node| matches!(node, Expr::Leaf(Leaf::Register(reg)) if changing.contains(&reg));
            let mut reads_state = |effect| match effect {
                Effect::Let(_, id)
                | Effect::Set(_, id)
                | Effect::SetWord(.., id)
                | Effect::If(id, _)
                | Effect::StoreList { address: id, .. } => self.any_node(id, &mut is_state),
                Effect::Store { address, value } => [address, value].iter().any(|&id| self.any_node(id, &mut is_state)),
                // The others keep an instruction in its place anyway.
                _ => false,
            };
            if any_effect(self.insts[index].does, &mut reads_state) {
                self.insts.entries[index].1.props |= Props::SIDE_EFFECTS;
            }
        }
    }

    /// What follows from effects that always happen.
    pub(super) fn props_of(&self, effects: &[Effect]) -> Props {
        let leaves = Props::TERMINATOR | Props::NO_FALLTHROUGH;
        let loads = |id: ExprId| {
            if self.any_node(id, &mut |node| matches!(node, Expr::Load { .. })) { Props::LOADS } else { Props::NONE }
        };
        let props = effects.iter().map(|effect| match *effect {
            Effect::Let(_, value) | Effect::Set(_, value) | Effect::SetWord(.., value) => loads(value),
            Effect::SetRegister(_, value) => loads(value) | Props::SIDE_EFFECTS,
            Effect::Store { value, .. } => loads(value) | Props::STORES,
            Effect::LoadList { .. } => Props::LOADS | Props::SIDE_EFFECTS | Props::MOVES_LIST,
            Effect::StoreList { .. } => Props::STORES | Props::MOVES_LIST,
            Effect::If(condition, then) => loads(condition) | Props(self.props_of(then).0 & !Props::NO_FALLTHROUGH.0),
            Effect::Jump(to) => loads(to) | leaves,
            Effect::JumpTable { .. } => leaves,
            Effect::Return => leaves | Props::RETURN,
            Effect::Call(to) => loads(to) | Props::CALL,
            Effect::Trap | Effect::Barrier => Props::SIDE_EFFECTS,
            Effect::Poison | Effect::Undefined | Effect::Builtin => Props::NONE,
        });
        props.fold(Props::NONE, |all, each| all | each)
    }
}

/// Whether the effects say what becomes of a result.
fn sets(effects: &[Effect], result: u8) -> bool {
    effects.iter().any(|effect| match *effect {
        Effect::Set(index, _) => index == result,
        Effect::If(_, then) => then.iter().any(|inner| matches!(*inner, Effect::Set(index, _) if index == result)),
        _ => matches!(effect, Effect::Builtin | Effect::Poison),
    })
}

/// Whether an effect passes a test, those under conditions included.
fn any_effect(effects: &[Effect], test: &mut impl FnMut(Effect) -> bool) -> bool {
    effects.iter().any(|&effect| test(effect) || matches!(effect, Effect::If(_, then) if any_effect(then, test)))
}
