//! Statements: blocks, jumps and variables. The builder makes the phis.

use std::collections::HashMap;

use tinsel_ir::builder::{FunctionBuilder, Memory};
use tinsel_ir::mir::{Block, Origin, Ty, Value};
use tinsel_ir::{Result, op};

use super::expression::Operand;
use super::place::{Location, Place};
use super::{Body, Loop};
use crate::ast::{self, Expr, ExprKind, Statement, TypeName};
use crate::error;
use crate::lexer::Word;
use crate::program::Part;
use crate::types::Type;

impl<'t> Body<'_, 't> {
    pub fn block(&mut self, statements: &ast::Block<'t>) -> Result<()> {
        self.scoped(|body| body.statements(statements))
    }

    fn scoped(&mut self, build: impl FnOnce(&mut Self) -> Result<()>) -> Result<()> {
        let outer = if self.scopes.len() > 1 { self.open_debug_scope() } else { self.debug_scope };
        self.scopes.push(HashMap::new());
        build(self)?;
        self.scopes.pop();
        self.debug_scope = outer;
        Ok(())
    }

    fn statements(&mut self, statements: &ast::Block<'t>) -> Result<()> {
        for (at, statement) in statements {
            if self.builder.current_block().is_none() {
                return Err(error(*at, "this statement can never run"));
            }
            self.locate(*at);
            self.statement(statement, *at)?;
        }
        Ok(())
    }

    fn statement(&mut self, statement: &Statement<'t>, at: Origin) -> Result<()> {
        match statement {
            Statement::Variable { name, is_mutable, ty, value } => {
                self.variable(*name, *is_mutable, ty.as_ref(), value.as_ref())
            }
            Statement::Assign(place, operator, value) => self.assignment(place, *operator, value),
            Statement::Evaluate(expr) => match &*expr.kind {
                ExprKind::Call(name, arguments) => self.call(*name, arguments).map(drop),
                _ => Err(error(at, "the value is not used").note("only a call or an assignment is a statement")),
            },
            Statement::If(arms, otherwise) => self.choice(arms, otherwise),
            Statement::While(condition, body) => self.while_loop(condition.as_ref(), body),
            Statement::For { name, start, end, body } => self.for_loop(*name, start, end, body),
            Statement::Break | Statement::Continue => {
                let Loop { next, exit } = self.loops.last_mut().ok_or_else(|| error(at, "this is not in a loop"))?;
                jump_to(&mut self.builder, if matches!(statement, Statement::Break) { exit } else { next })
            }
            Statement::Return(value) => match (value, &self.prototype.result) {
                (Some(value), Some(ty)) => {
                    let value = self.value(value, ty)?;
                    self.prototype.c.ret(&mut self.builder, Some(value))
                }
                (None, None) => self.builder.ret(&[]),
                (None, Some(ty)) => Err(error(at, format!("the function must return `{ty}`"))),
                (Some(value), None) => Err(error(value.at, "the function returns nothing")),
            },
        }
    }

    fn choice(&mut self, arms: &[(Expr<'t>, ast::Block<'t>)], otherwise: &ast::Block<'t>) -> Result<()> {
        let mut join = None;
        for (condition, body) in arms {
            let next = self.builder.new_block();
            self.locate(condition.at);
            self.only_if(condition, next)?;
            self.block(body)?;
            jump_to(&mut self.builder, &mut join)?;
            self.builder.start_block(next)?;
        }
        self.block(otherwise)?;
        jump_to(&mut self.builder, &mut join)?;
        join.map_or(Ok(()), |join| self.builder.start_block(join))
    }

    /// Goes on in a new block if the condition holds, and jumps to `otherwise` if not.
    fn only_if(&mut self, condition: &Expr<'t>, otherwise: Block) -> Result<()> {
        let then = self.builder.new_block();
        self.branch(condition, then, otherwise)?;
        self.builder.start_block(then)
    }

    /// Jumps by a condition, evaluating no more of it than decides.
    pub fn branch(&mut self, condition: &Expr<'t>, then: Block, otherwise: Block) -> Result<()> {
        match &*condition.kind {
            ExprKind::Unary("!", x) => self.branch(x, otherwise, then),
            ExprKind::Binary(Word { text: operator @ ("&&" | "||"), .. }, a, b) => {
                let second = self.builder.new_block();
                if *operator == "&&" { self.branch(a, second, otherwise) } else { self.branch(a, then, second) }?;
                self.builder.start_block(second)?;
                self.branch(b, then, otherwise)
            }
            _ => self.value(condition, &Type::Bool).and_then(|truth| self.builder.branch(truth, then, otherwise)),
        }
    }

    fn while_loop(&mut self, condition: Option<&Expr<'t>>, body: &ast::Block<'t>) -> Result<()> {
        let (top, mut exit) = (self.builder.new_block(), None);
        self.builder.jump(top)?;
        self.builder.start_block(top)?;
        if let Some(condition) = condition {
            let exit = *exit.insert(self.builder.new_block());
            self.only_if(condition, exit)?;
        }
        let Loop { exit, .. } = self.loop_body(body, Loop { next: Some(top), exit })?;
        exit.map_or(Ok(()), |exit| self.builder.start_block(exit))
    }

    /// The test comes once before the loop and then at its bottom, so each round takes one branch.
    fn for_loop(&mut self, name: Word<'t>, start: &Expr<'t>, end: &Expr<'t>, body: &ast::Block<'t>) -> Result<()> {
        let (first, last) = (self.operand(start)?, self.operand(end)?);
        let ty = Operand::common_type(&first, &last);
        if !matches!(ty, Type::Integer { .. }) {
            return Err(error(start.at, format!("a range needs integers, not `{ty}`")));
        }
        let (first, last) = (self.coerce(first, &ty, start.at)?, self.coerce(last, &ty, end.at)?);
        let counter = self.builder.variable(self.builder.ty(first)?);
        let (top, exit) = (self.builder.new_block(), self.builder.new_block());
        let test = |body: &mut Self, count| {
            body.builder.set(counter, count)?;
            let more = body.compare(Word { text: "<", ..name }, count, last, &ty)?;
            body.builder.branch(more, top, exit)
        };
        test(self, first)?;
        self.builder.start_block(top)?;
        let count = self.builder.get(counter)?;
        self.scoped(|this| {
            this.bind(name, &ty, count, false)?;
            let Some(next) = this.loop_body(body, Loop { next: None, exit: Some(exit) })?.next else { return Ok(()) };
            this.builder.start_block(next)?;
            this.locate(name.at);
            this.builder.binary_imm(op::G_ADD, count, 1).and_then(|count| test(this, count))
        })?;
        self.builder.start_block(exit)
    }

    fn loop_body(&mut self, body: &ast::Block<'t>, targets: Loop) -> Result<Loop> {
        self.loops.push(targets);
        self.block(body)?;
        let mut targets = self.loops.pop().unwrap_or_default();
        jump_to(&mut self.builder, &mut targets.next).map(|()| targets)
    }

    /// A scalar whose address is never taken is one of the builder's variables. All else gets a stack slot.
    fn allocate(&mut self, name: Word<'t>, ty: &Type<'t>) -> Result<Place<'t>> {
        let layout = self.program.layout(ty, name.at)?;
        let location = match ty.ty(self.program.pointer()) {
            Some(scalar) if !self.source.addressed.contains(name.text) => {
                Location::Variable(self.builder.variable(scalar))
            }
            scalar => Location::Slot(self.builder.slot(layout.size(), layout.align(), scalar.is_none())?),
        };
        let place = Place { location, ty: ty.clone(), memory: Memory::aligned(layout.align()), is_mutable: true };
        self.describe_variable(name, &place).map(|()| place)
    }

    fn publish(&mut self, name: Word<'t>, place: Place<'t>, is_mutable: bool) {
        if let Some(scope) = self.scopes.last_mut() {
            scope.insert(name.text, Place { is_mutable, ..place });
        }
    }

    /// An array or a struct is a copy that nothing else names, so the variable takes it over.
    pub fn bind(&mut self, name: Word<'t>, ty: &Type<'t>, value: Value, is_mutable: bool) -> Result<()> {
        if ty.in_c().is_none() {
            let place = self.temporary(value, ty, name.at)?;
            return self.describe_variable(name, &place).map(|()| self.publish(name, place, is_mutable));
        }
        let place = self.allocate(name, ty)?;
        self.write(&place, value).map(|()| self.publish(name, place, is_mutable))
    }

    fn variable(
        &mut self,
        name: Word<'t>,
        is_mutable: bool,
        ty: Option<&TypeName<'t>>,
        value: Option<&Expr<'t>>,
    ) -> Result<()> {
        let Some(ty) = ty.map(|ty| self.program.resolve(ty)).transpose()? else {
            let value = value.ok_or_else(|| error(name.at, format!("`{}` needs a type or a value", name.text)))?;
            let (value, ty) = self.typed(value)?;
            return self.bind(name, &ty, value, is_mutable);
        };
        let place = self.allocate(name, &ty)?;
        if value.is_none_or(|value| matches!(*value.kind, ExprKind::List(_))) {
            self.clear(&place, name.at)?;
        }
        for Part { offset, ty, value } in value.map_or(Ok(Vec::new()), |value| self.program.parts(&ty, value))? {
            let part = if ty == place.ty { place.clone() } else { self.part(&place, ty, offset)? };
            self.assign(&part, value)?;
        }
        self.publish(name, place, is_mutable);
        Ok(())
    }

    fn clear(&mut self, place: &Place<'t>, at: Origin) -> Result<()> {
        if let Some(scalar) = place.ty.ty(self.program.pointer()) {
            let zero = self.builder.constant_bits(scalar, &[])?;
            return self.write(place, zero);
        }
        let (to, zero, size) = (self.address(place)?, self.builder.constant(Ty::S8, 0)?, self.size(place, at)?);
        self.builder.fill_memory(to, place.memory, zero, size)
    }

    fn size(&mut self, place: &Place<'t>, at: Origin) -> Result<Value> {
        self.builder.constant(Ty::S32, self.program.layout(&place.ty, at)?.size() as i64)
    }

    /// Sets a scalar, or copies an array or a struct.
    fn assign(&mut self, place: &Place<'t>, value: &Expr<'t>) -> Result<()> {
        if place.ty.ty(self.program.pointer()).is_some() {
            return self.value(value, &place.ty).and_then(|value| self.write(place, value));
        }
        let source = self.place(value)?;
        if source.ty != place.ty {
            return Err(error(value.at, format!("expected `{}`, found `{}`", place.ty, source.ty)));
        }
        self.copy(place, &source, value.at)
    }

    pub fn copy(&mut self, place: &Place<'t>, source: &Place<'t>, at: Origin) -> Result<()> {
        let (to, from, size) = (self.address(place)?, self.address(source)?, self.size(place, at)?);
        self.builder.copy_memory(op::G_MEMMOVE, (to, place.memory), (from, source.memory), size)
    }

    fn assignment(&mut self, target: &Expr<'t>, operator: Option<Word<'t>>, value: &Expr<'t>) -> Result<()> {
        let place = self.place(target)?;
        if !place.is_mutable {
            return Err(error(target.at, "this cannot be changed").note("declare it with `var`"));
        }
        let Some(operator) = operator else { return self.assign(&place, value) };
        let (old, change) = (self.read(&place, target.at)?, self.operand(value)?);
        let new = self.binary(operator, (old, target.at), (change, value.at))?;
        self.coerce(new, &place.ty, value.at).and_then(|new| self.write(&place, new))
    }
}

/// Ends the current block, if there is one, with a jump to a block that is made on first use.
fn jump_to(builder: &mut FunctionBuilder, target: &mut Option<Block>) -> Result<()> {
    if builder.current_block().is_none() {
        return Ok(());
    }
    let target = *target.get_or_insert_with(|| builder.new_block());
    builder.jump(target)
}
