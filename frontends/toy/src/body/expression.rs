//! Expressions: checks their types, and picks the generic opcode for each operator.

use tinsel_ir::mir::{Origin, Ty, Value};
use tinsel_ir::{Error, FloatPred, IntPred, Result, op};

use super::Body;
use crate::ast::{Expr, ExprKind};
use crate::constant::Number;
use crate::error;
use crate::lexer::Word;
use crate::program::Global;
use crate::types::Type;

/// What an expression gives. A number takes the type of whatever it meets, and an array or a struct is an address.
pub enum Operand<'t> {
    Number(Number),
    Value(Value, Type<'t>),
}

impl<'t> Operand<'t> {
    pub fn ty(&self) -> Type<'t> {
        match self {
            Operand::Number(number) => number.default_type(),
            Operand::Value(_, ty) => ty.clone(),
        }
    }

    pub fn common_type(a: &Operand<'t>, b: &Operand<'t>) -> Type<'t> {
        match (a, b) {
            (Operand::Value(..), _) => a.ty(),
            (_, Operand::Value(..)) => b.ty(),
            _ if a.ty() == Type::I32 || b.ty() == Type::F64 => b.ty(),
            _ => a.ty(),
        }
    }
}

/// An operand, and where it is written.
type Located<'t> = (Operand<'t>, Origin);

impl<'t> Body<'_, 't> {
    /// The value of an expression that must have type `ty`.
    pub fn value(&mut self, expr: &Expr<'t>, ty: &Type<'t>) -> Result<Value> {
        self.operand(expr).and_then(|operand| self.coerce(operand, ty, expr.at))
    }

    /// The value of an expression of any type.
    pub fn typed(&mut self, expr: &Expr<'t>) -> Result<(Value, Type<'t>)> {
        let operand = self.operand(expr)?;
        let ty = operand.ty();
        Ok((self.coerce(operand, &ty, expr.at)?, ty))
    }

    /// Without `as`, only a number takes a type, and a pointer becomes volatile or points to an array's first element.
    pub fn coerce(&mut self, operand: Operand<'t>, ty: &Type<'t>, at: Origin) -> Result<Value> {
        let (value, own) = match operand {
            Operand::Number(number) => {
                return self.builder.constant_bits(self.program.scalar(ty, at)?, &[number.bits(ty, at)?]);
            }
            Operand::Value(value, own) => (value, own),
        };
        let fits = match (&own, ty) {
            (
                Type::Pointer { to: from, is_volatile: was_volatile, space: was },
                Type::Pointer { to, is_volatile, space },
            ) => {
                let points_alike = from == to || matches!(&**from, Type::Array(element, _) if element == to);
                points_alike && was == space && was_volatile <= is_volatile
            }
            _ => own == *ty,
        };
        if fits { Ok(value) } else { Err(error(at, format!("expected `{ty}`, found `{own}`")).note("`as` converts")) }
    }

    pub fn operand(&mut self, expr: &Expr<'t>) -> Result<Operand<'t>> {
        match &*expr.kind {
            ExprKind::Number(_) | ExprKind::SizeOf(_) => self.program.constant(expr).map(Operand::Number),
            ExprKind::Name(name)
                if let (None, Some(Global::Const(number))) =
                    (self.local(*name), self.program.globals.get(name.text)) =>
            {
                Ok(Operand::Number(*number))
            }
            &ExprKind::Bool(truth) => Ok(Operand::Value(self.builder.constant(Ty::S1, truth.into())?, Type::Bool)),
            ExprKind::String(text) => {
                let symbol = self.program.module.define_string(text);
                Ok(Operand::Value(self.builder.symbol_address(self.program.pointer(), symbol)?, Type::U8.pointer()))
            }
            ExprKind::Unary("&", x) => self.reference(x),
            ExprKind::Unary(operator @ ("-" | "~" | "!"), x) => self.unary(Word { text: operator, at: expr.at }, x),
            ExprKind::Binary(Word { text: "&&" | "||", .. }, ..) => self.truth(expr),
            ExprKind::Binary(operator, a, b) => {
                let (a, b) = ((self.operand(a)?, a.at), (self.operand(b)?, b.at));
                self.binary(*operator, a, b)
            }
            ExprKind::Cast(x, ty) => {
                let (to, (value, from)) = (self.program.resolve(ty)?, self.typed(x)?);
                Ok(Operand::Value(self.cast(value, &from, &to, expr.at)?, to))
            }
            ExprKind::Call(name, arguments) => {
                self.call(*name, arguments)?.ok_or_else(|| error(name.at, format!("`{}` returns nothing", name.text)))
            }
            _ => self.place(expr).and_then(|place| self.read(&place, expr.at)),
        }
    }

    fn unary(&mut self, operator: Word, x: &Expr<'t>) -> Result<Operand<'t>> {
        let operand = self.operand(x)?;
        if let Operand::Number(number) = operand
            && let Some(result) = number.unary(operator.text)
        {
            return Ok(Operand::Number(result));
        }
        let ty = operand.ty();
        let x = self.coerce(operand, &ty, x.at)?;
        let value = match (operator.text, &ty) {
            ("-", Type::Float { .. }) => self.builder.unary(op::G_FNEG, x)?,
            ("-", Type::Integer { .. }) => {
                let zero = self.builder.constant(self.builder.ty(x)?, 0)?;
                self.builder.binary(op::G_SUB, zero, x)?
            }
            ("~", Type::Integer { .. }) | ("!", Type::Bool) => self.builder.binary_imm(op::G_XOR, x, -1)?,
            _ => return Err(misapplied(operator, &ty)),
        };
        Ok(Operand::Value(value, ty))
    }

    /// `&&` or `||` as a value: a variable that each way out of the condition sets.
    fn truth(&mut self, condition: &Expr<'t>) -> Result<Operand<'t>> {
        let (result, [yes, no, join]) = (self.builder.variable(Ty::S1), [(); 3].map(|()| self.builder.new_block()));
        self.branch(condition, yes, no)?;
        for (block, truth) in [(yes, 1), (no, 0)] {
            self.builder.start_block(block)?;
            let truth = self.builder.constant(Ty::S1, truth)?;
            self.builder.set(result, truth)?;
            self.builder.jump(join)?;
        }
        self.builder.start_block(join)?;
        Ok(Operand::Value(self.builder.get(result)?, Type::Bool))
    }

    pub fn binary(&mut self, operator: Word, a: Located<'t>, b: Located<'t>) -> Result<Operand<'t>> {
        let ty = Operand::common_type(&a.0, &b.0);
        match (operator.text, &a.0, &b.0) {
            (_, &Operand::Number(a), &Operand::Number(b)) if let Some(result) = a.binary(operator, b)? => {
                return Ok(Operand::Number(result));
            }
            ("+" | "-", Operand::Value(pointer, Type::Pointer { to, .. }), _) => {
                let size = self.program.layout(to, a.1)?.size() as i64;
                return Ok(Operand::Value(
                    self.advance(*pointer, b, if operator.text == "+" { size } else { -size })?,
                    ty,
                ));
            }
            _ => {}
        }
        let (a, mut b) = (self.coerce(a.0, &ty, a.1)?, self.coerce(b.0, &ty, b.1)?);
        let by_sign = |signed, unsigned| if ty.is_signed() { signed } else { unsigned };
        let opcode = match (operator.text, &ty) {
            ("==" | "!=" | "<" | "<=" | ">" | ">=", _) => {
                return Ok(Operand::Value(self.compare(operator, a, b, &ty)?, Type::Bool));
            }
            ("+", Type::Float { .. }) => op::G_FADD,
            ("-", Type::Float { .. }) => op::G_FSUB,
            ("*", Type::Float { .. }) => op::G_FMUL,
            ("/", Type::Float { .. }) => op::G_FDIV,
            ("+", Type::Integer { .. }) => op::G_ADD,
            ("-", Type::Integer { .. }) => op::G_SUB,
            ("*", Type::Integer { .. }) => op::G_MUL,
            ("/", Type::Integer { .. }) => by_sign(op::G_SDIV, op::G_UDIV),
            ("%", Type::Integer { .. }) => by_sign(op::G_SREM, op::G_UREM),
            ("&", Type::Integer { .. } | Type::Bool) => op::G_AND,
            ("|", Type::Integer { .. } | Type::Bool) => op::G_OR,
            ("^", Type::Integer { .. } | Type::Bool) => op::G_XOR,
            ("<<" | ">>", &Type::Integer { bits, .. }) => {
                // A generic shift by the width or more is poison, so the language wraps the count.
                b = self.builder.binary_imm(op::G_AND, b, i64::from(bits) - 1)?;
                if operator.text == "<<" { op::G_SHL } else { by_sign(op::G_ASHR, op::G_LSHR) }
            }
            _ => return Err(misapplied(operator, &ty)),
        };
        Ok(Operand::Value(self.builder.binary(opcode, a, b)?, ty))
    }

    pub fn compare(&mut self, operator: Word, a: Value, b: Value, ty: &Type) -> Result<Value> {
        let (signed, unsigned, float) = match operator.text {
            "==" => (IntPred::Eq, IntPred::Eq, FloatPred::Oeq),
            "!=" => (IntPred::Ne, IntPred::Ne, FloatPred::Une),
            "<" => (IntPred::Slt, IntPred::Ult, FloatPred::Olt),
            "<=" => (IntPred::Sle, IntPred::Ule, FloatPred::Ole),
            ">" => (IntPred::Sgt, IntPred::Ugt, FloatPred::Ogt),
            _ => (IntPred::Sge, IntPred::Uge, FloatPred::Oge),
        };
        match ty {
            Type::Array(..) | Type::Struct(_) => Err(misapplied(operator, ty)),
            Type::Float { .. } => self.builder.compare_floats(float, a, b),
            _ => self.builder.compare(if ty.is_signed() { signed } else { unsigned }, a, b),
        }
    }

    fn cast(&mut self, x: Value, from: &Type, to: &Type, at: Origin) -> Result<Value> {
        let (own, ty, word) =
            (self.program.scalar(from, at)?, self.program.scalar(to, at)?, self.program.pointer().to_integer());
        let extend = if from.is_signed() { op::G_SEXT } else { op::G_ZEXT };
        let builder = &mut self.builder;
        match (from, to) {
            _ if own == ty => Ok(x),
            (Type::Bool | Type::Integer { .. }, Type::Integer { .. }) => builder.resize(extend, ty, x),
            (Type::Integer { .. }, Type::Float { .. }) => {
                builder.convert(if from.is_signed() { op::G_SITOFP } else { op::G_UITOFP }, ty, x)
            }
            (Type::Float { .. }, Type::Integer { .. }) => {
                builder.convert(if to.is_signed() { op::G_FPTOSI } else { op::G_FPTOUI }, ty, x)
            }
            (Type::Float { .. }, Type::Float { .. }) => {
                builder.convert(if ty == Ty::F64 { op::G_FPEXT } else { op::G_FPTRUNC }, ty, x)
            }
            (Type::Pointer { .. }, Type::Pointer { .. }) => builder.convert(op::G_ADDRSPACE_CAST, ty, x),
            (Type::Pointer { .. }, Type::Integer { .. }) => {
                builder.reinterpret(word, x).and_then(|bits| builder.resize(op::G_ZEXT, ty, bits))
            }
            (Type::Integer { .. }, Type::Pointer { .. }) => {
                builder.resize(extend, word, x).and_then(|bits| builder.reinterpret(ty, bits))
            }
            _ => Err(error(at, format!("`{from}` cannot be converted to `{to}`"))),
        }
    }

    pub fn call(&mut self, name: Word, arguments: &[Expr<'t>]) -> Result<Option<Operand<'t>>> {
        let Global::Function(callee) = self.program.global(name)?.clone() else {
            return Err(error(name.at, format!("`{}` is no function", name.text)));
        };
        let named = callee.params.len();
        if arguments.len() < named || arguments.len() > named && !callee.is_variadic {
            let (plural, given) = (if named == 1 { "" } else { "s" }, arguments.len());
            return Err(error(name.at, format!("`{}` takes {named} argument{plural}, not {given}", name.text)));
        }
        let named_values = arguments.iter().zip(&callee.params).map(|(argument, ty)| self.value(argument, ty));
        let values = named_values.collect::<Result<Vec<_>>>()?;
        let mut unnamed = Vec::new();
        for argument in &arguments[named..] {
            let (value, ty) = self.typed(argument)?;
            if let Type::Array(..) = ty {
                return Err(
                    error(argument.at, format!("`{ty}` cannot be an unnamed argument")).note("`&` points to it")
                );
            }
            unnamed.push((value, self.program.layout(&ty, argument.at)?));
        }
        let unnamed: Vec<_> = unnamed.iter().map(|(value, ty)| (*value, ty)).collect();
        let result = callee.c.call_variadic(&mut self.builder, callee.symbol, &values, &unnamed)?;
        Ok(result.zip(callee.result.clone()).map(|(value, ty)| Operand::Value(value, ty)))
    }
}

fn misapplied(operator: Word, ty: &Type) -> Error {
    error(operator.at, format!("`{}` does not apply to `{ty}`", operator.text))
}
