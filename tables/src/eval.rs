//! Evaluates expressions on concrete values.

use crate::{Bits, Expr, ExprId, Function, Leaf, float};

/// The most values that `let` and inlined functions may hold at once.
pub const MAX_LOCALS: usize = 32;

/// Supplies what an expression cannot compute. `None` means that there is no such value, which fails a guard.
pub trait Env {
    /// The value of an input.
    fn leaf(&mut self, leaf: Leaf) -> Option<Bits>;

    /// The little-endian contents of memory.
    fn load(&mut self, _address: Bits, _bytes: u32) -> Option<Bits> {
        None
    }
}

impl<F: FnMut(Leaf) -> Option<Bits>> Env for F {
    #[inline]
    fn leaf(&mut self, leaf: Leaf) -> Option<Bits> {
        self(leaf)
    }
}

/// Evaluates the expressions of one rule set. Keep one and reuse it.
#[derive(Clone)]
pub struct Evaluator {
    exprs: &'static [Expr],
    locals: [Bits; MAX_LOCALS],
}

impl Evaluator {
    /// An evaluator for ids into `exprs`.
    pub fn new(exprs: &'static [Expr]) -> Evaluator {
        Evaluator { exprs, locals: [Bits::number(0); MAX_LOCALS] }
    }

    /// Binds a local, for [`Effect::Let`](crate::Effect::Let).
    pub fn set_local(&mut self, local: u8, value: Bits) {
        self.locals[usize::from(local)] = value;
    }

    /// Evaluates an immediate kind's expression on `argument`.
    #[inline]
    pub fn eval_on(&mut self, id: ExprId, argument: Bits) -> Option<Bits> {
        self.locals[0] = argument;
        self.eval(id, &mut |_| None)
    }

    /// Whether the expression has a value other than zero.
    #[inline]
    pub fn holds(&mut self, id: ExprId, env: &mut impl Env) -> bool {
        self.eval(id, env).is_some_and(Bits::is_true)
    }

    /// The expression's value, or `None` when an input it needs has none.
    #[inline]
    pub fn eval(&mut self, id: ExprId, env: &mut impl Env) -> Option<Bits> {
        // Most nodes are leaves; answering those inline halves the calls.
        match self.exprs[usize::from(id.0)] {
            Expr::Literal { value, width } => Some(Bits::new(value as u128, width.into())),
            Expr::Local(local) => Some(self.locals[usize::from(local)]),
            _ => self.eval_node(id, env),
        }
    }

    fn eval_node(&mut self, id: ExprId, env: &mut impl Env) -> Option<Bits> {
        let exprs = self.exprs;
        Some(match exprs[usize::from(id.0)] {
            Expr::Literal { .. } | Expr::Local(_) => self.eval(id, env)?,
            Expr::Leaf(leaf) => env.leaf(leaf)?,
            Expr::Let { local, value, body } => {
                let value = self.eval(value, env)?;
                let outer = std::mem::replace(&mut self.locals[usize::from(local)], value);
                let result = self.eval(body, env);
                self.set_local(local, outer);
                result?
            }
            Expr::If { condition, then, otherwise } => {
                let arm = if self.eval(condition, env)?.is_true() { then } else { otherwise };
                self.eval(arm, env)?
            }
            Expr::InRange { value, low, high } => {
                Bits::truth((i128::from(low)..i128::from(high)).contains(&self.eval(value, env)?.signed()))
            }
            Expr::Slice { value, low, width } => Bits::new(self.eval(value, env)?.unsigned() >> low, width.into()),
            Expr::Lookup { index, values } => {
                let index = usize::try_from(self.eval(index, env)?.unsigned()).ok()?;
                Bits::number((*values.get(index)?).into())
            }
            Expr::Load { address, bytes } => {
                let address = self.eval(address, env)?;
                let bytes = self.eval(bytes, env)?.unsigned();
                env.load(address, u32::try_from(bytes).ok().filter(|bytes| (1..=16).contains(bytes))?)?
            }
            // Most guards compare something with a number.
            Expr::Apply(Function::Eq, [a, b, _]) if let Expr::Literal { value, width: 0 } = exprs[usize::from(b.0)] => {
                let a = match exprs[usize::from(a.0)] {
                    Expr::Leaf(leaf) => env.leaf(leaf)?,
                    _ => self.eval(a, env)?,
                };
                Bits::truth(a.unsigned() == value as u128 || a.signed() == value)
            }
            Expr::Apply(function, [a, b, c]) => {
                let arity = function.arity();
                let a = self.eval(a, env)?;
                let b = if arity > 1 { self.eval(b, env)? } else { a };
                let c = if arity > 2 { self.eval(c, env)? } else { a };
                apply(function, a, b, c)?
            }
        })
    }
}

/// Applies a built-in function. `None` means a width that the function cannot take or make.
#[inline]
pub fn apply(function: Function, a: Bits, b: Bits, c: Bits) -> Option<Bits> {
    let width = a.width().max(b.width());
    let (x, y) = (a.signed(), b.signed());
    let common = |value: i128| Bits::new(value as u128, width);
    let like_a = |value: u128| Bits::new(value, a.width());
    let new_width = || u32::try_from(b.unsigned()).ok().filter(|&width| width <= Bits::MAX_WIDTH);
    let amount = || b.unsigned().min(128) as u32;
    let spare = 128 - a.span();
    Some(match function {
        Function::Add => common(x.wrapping_add(y)),
        Function::Sub => common(x.wrapping_sub(y)),
        Function::Mul => common(x.wrapping_mul(y)),
        Function::And => common(x & y),
        Function::Or => common(x | y),
        Function::Xor => common(x ^ y),
        Function::SDiv | Function::SRem | Function::UDiv | Function::URem => divide(function, common(x), common(y)),
        Function::Shl => like_a(a.unsigned().checked_shl(amount()).unwrap_or(0)),
        Function::LShr => like_a(a.unsigned().checked_shr(amount()).unwrap_or(0)),
        Function::AShr => like_a((x >> amount().min(127)) as u128),
        Function::Eq => Bits::truth(x == y || (a.width() == 0 || b.width() == 0) && a.unsigned() == b.unsigned()),
        Function::SLt => Bits::truth(x < y),
        Function::ULt => Bits::truth(a.unsigned() < b.unsigned()),
        Function::Concat if a.span() + b.span() > Bits::MAX_WIDTH => return None,
        Function::Concat => Bits::new(a.unsigned() << b.width() | b.unsigned(), a.width() + b.width()),
        Function::Not => like_a(!a.unsigned()),
        Function::ZExt => Bits::new(a.unsigned(), new_width()?),
        Function::SExt => a.resize(new_width()?),
        Function::WidthOf => Bits::number(a.width().into()),
        Function::Clz => Bits::number((a.unsigned().leading_zeros() - spare).into()),
        Function::Ctz => Bits::number(a.unsigned().trailing_zeros().min(a.span()).into()),
        Function::Popcount => Bits::number(a.unsigned().count_ones().into()),
        Function::ReverseBits => like_a(a.unsigned().reverse_bits() >> spare),
        Function::ReverseBytes => like_a(a.unsigned().swap_bytes() >> spare),
        Function::Ror => {
            let by = (b.unsigned() % u128::from(a.span())) as u32;
            like_a(a.unsigned() >> by | a.unsigned().checked_shl(a.span() - by).unwrap_or(0))
        }
        _ => float::apply(function, a, b, c)?,
    })
}

fn divide(function: Function, a: Bits, b: Bits) -> Bits {
    let value = match function {
        Function::UDiv => a.unsigned().checked_div(b.unsigned()).unwrap_or(u128::MAX),
        Function::URem => a.unsigned().checked_rem(b.unsigned()).unwrap_or(a.unsigned()),
        Function::SDiv if !b.is_true() => (if a.signed() < 0 { 1 } else { -1i128 }) as u128,
        Function::SDiv => a.signed().wrapping_div(b.signed()) as u128,
        _ if !b.is_true() => a.unsigned(),
        _ => a.signed().wrapping_rem(b.signed()) as u128,
    };
    Bits::new(value, a.width())
}

#[cfg(test)]
mod tests {
    use super::*;

    fn binary(function: Function, a: Bits, b: Bits) -> Bits {
        apply(function, a, b, a).unwrap()
    }

    #[test]
    fn a_number_is_not_cut_to_make_it_equal() {
        let byte = Bits::new(0xff, 8);
        assert!(binary(Function::Eq, byte, Bits::number(255)).is_true());
        assert!(binary(Function::Eq, byte, Bits::number(-1)).is_true());
        assert!(!binary(Function::Eq, byte, Bits::number(511)).is_true());
    }

    #[test]
    fn arithmetic_wraps_at_the_vector_width() {
        assert_eq!(binary(Function::Add, Bits::new(0xff, 8), Bits::number(2)), Bits::new(1, 8));
        assert_eq!(binary(Function::AShr, Bits::new(0x80, 8), Bits::number(200)), Bits::new(0xff, 8));
        assert_eq!(binary(Function::Ror, Bits::new(0x81, 8), Bits::number(9)), Bits::new(0xc0, 8));
    }

    #[test]
    fn floats_round_and_saturate() {
        let float = |value: f32| Bits::new(value.to_bits().into(), 32);
        assert_eq!(binary(Function::FDiv, float(1.0), float(3.0)), float(1.0 / 3.0));
        assert_eq!(binary(Function::FToS, float(1e20), Bits::number(32)), Bits::new(0x7fff_ffff, 32));
        assert_eq!(binary(Function::FToU, float(-1.5), Bits::number(32)), Bits::new(0, 32));
        for (value, sign) in [(-7.0, true), (-0.5, false), (3.0, false)] {
            assert_eq!(binary(Function::FToS, float(value), Bits::number(1)), Bits::truth(sign));
        }
    }
}
