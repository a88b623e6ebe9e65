//! Makes the nodes of expressions. Constants are folded, and equal nodes shared.

use tinsel_tables::{Bits, Expr, ExprId, Function, ImmKindId, Leaf, apply};

use crate::check::Scope;

impl Scope<'_> {
    /// Ids past the limit wrap; [`Scope::typed`] reports that before any is used.
    pub(in crate::check) fn intern(&mut self, expr: Expr) -> ExprId {
        ExprId(self.exprs.insert_full(expr).0 as u16)
    }

    pub(in crate::check) fn node(&self, id: ExprId) -> Expr {
        self.exprs[usize::from(id.0)]
    }

    pub(in crate::check) fn leaf(&mut self, leaf: Leaf) -> ExprId {
        self.intern(Expr::Leaf(leaf))
    }

    pub(in crate::check) fn local(&mut self, local: u8) -> ExprId {
        self.intern(Expr::Local(local))
    }

    pub(in crate::check) fn literal(&mut self, bits: Bits) -> ExprId {
        self.intern(Expr::Literal { value: bits.unsigned() as i128, width: bits.width() as u8 })
    }

    pub(in crate::check) fn plain(&mut self, value: impl Into<i128>) -> ExprId {
        self.literal(Bits::number(value.into()))
    }

    pub(in crate::check) fn constant(&self, id: ExprId) -> Option<Bits> {
        if let Expr::Literal { value, width } = self.node(id) {
            Some(Bits::new(value as u128, width.into()))
        } else {
            None
        }
    }

    pub(in crate::check) fn apply(&mut self, function: Function, args: &[ExprId]) -> ExprId {
        let args = [0, 1, 2].map(|index| *args.get(index).unwrap_or(&args[0]));
        if let [Some(a), Some(b), Some(c)] = args.map(|arg| self.constant(arg))
            && let Some(folded) = apply(function, a, b, c)
        {
            return self.literal(folded);
        }
        self.intern(Expr::Apply(function, args))
    }

    pub(in crate::check) fn equals(&mut self, value: ExprId, number: i128) -> ExprId {
        let number = self.plain(number);
        self.apply(Function::Eq, &[value, number])
    }

    pub(super) fn choose(&mut self, condition: ExprId, then: ExprId, otherwise: ExprId) -> ExprId {
        match self.constant(condition) {
            Some(known) if known.is_true() => then,
            Some(_) => otherwise,
            None => self.intern(Expr::If { condition, then, otherwise }),
        }
    }

    pub(in crate::check) fn both(&mut self, a: ExprId, b: ExprId) -> ExprId {
        let no = self.literal(Bits::truth(false));
        self.choose(a, b, no)
    }

    pub(super) fn either(&mut self, a: ExprId, b: ExprId) -> ExprId {
        let yes = self.literal(Bits::truth(true));
        self.choose(a, yes, b)
    }

    pub(in crate::check) fn in_range(&mut self, value: ExprId, low: i64, high: i64) -> ExprId {
        match self.constant(value) {
            Some(known) => self.literal(Bits::truth((low.into()..high.into()).contains(&known.signed()))),
            None => self.intern(Expr::InRange { value, low, high }),
        }
    }

    /// Whether `value`, sign-extended or cut to the kind's width, fits the kind.
    pub(in crate::check) fn fits(&mut self, kind: ImmKindId, value: ExprId) -> ExprId {
        let kind = self.kinds[kind.0.into()];
        let width = self.plain(kind.width);
        let value = self.apply(Function::SExt, &[value, width]);
        let mut tests = Vec::new();
        if (kind.min, kind.max) != (i64::MIN >> (64 - kind.width), i64::MAX >> (64 - kind.width)) {
            tests.push(self.in_range(value, kind.min, kind.max.saturating_add(1)));
        }
        if kind.step > 1 {
            let mask = self.plain(kind.step - 1);
            let low_bits = self.apply(Function::And, &[value, mask]);
            tests.push(self.equals(low_bits, 0));
        }
        tests.extend(kind.test.map(|body| self.intern(Expr::Let { local: 0, value, body })));
        tests.into_iter().reduce(|a, b| self.both(a, b)).unwrap_or_else(|| self.literal(Bits::truth(true)))
    }

    /// Whether any node of an expression passes `test`.
    pub(in crate::check) fn any_node(&self, id: ExprId, test: &mut impl FnMut(Expr) -> bool) -> bool {
        let node = self.node(id);
        test(node) || node.children().any(|child| self.any_node(child, test))
    }
}
