//! Takes trees of additions apart into terms, and puts them together again with neighbouring products paired.

use tinsel_ir::mir::{Cursor, Flags, Inst, Opcode, Ty, Value, sign_extend};
use tinsel_ir::op;

use super::Pairing;

/// `value` times `scale`. A value that is narrower than the sum is sign-extended.
#[derive(Clone, Copy)]
pub(super) struct Term {
    pub value: Value,
    pub scale: i64,
    /// The instruction of the tree that takes it.
    pub user: Inst,
}

/// What is added to a sum, just before an instruction of its old tree.
pub(super) struct Step {
    pub before: Inst,
    pub addend: Addend,
}

pub(super) enum Addend {
    Term(Term),
    /// What an `op` that takes two words and a sum adds, or its negation.
    Words {
        opcode: Opcode,
        a: Value,
        b: Value,
        is_negated: bool,
    },
}

impl Pairing<'_, '_> {
    pub fn pair_sums(&mut self) {
        let function = self.function();
        let mut is_inner = vec![false; function.last_inst(self.block).map_or(0, |last| self.order(last) as usize + 1)];
        let mut trees = Vec::new();
        for root in function.insts_backwards(self.block) {
            if matches!(function.opcode(root), op::G_ADD | op::G_SUB)
                && matches!(function.ty(function.result(root)), Ty::S16 | Ty::S32 | Ty::S64)
                && !is_inner[self.order(root) as usize]
            {
                trees.push((root, self.terms(root, &mut is_inner)));
            }
        }
        for (root, terms) in trees.into_iter().rev() {
            let ty = self.function().ty(self.function().result(root));
            if let Some(steps) = self.pair_terms(&terms, ty) {
                self.rebuild(root, steps);
            }
        }
    }

    /// The terms of the sum that `root` ends. Each instruction that is looked through is marked as inner.
    fn terms(&self, root: Inst, is_inner: &mut [bool]) -> Vec<Term> {
        let function = self.function();
        let sum = function.result(root);
        let (ty, mut terms) = (function.ty(sum), Vec::new());
        let mut pending = vec![Term { value: sum, scale: 1, user: root }];
        while let Some(term) = pending.pop() {
            let Some(def) = (term.value == sum).then_some(root).or_else(|| self.private_def(term.value)) else {
                terms.push(term);
                continue;
            };
            let flags = function[def].flags;
            let input = |value, times: i64| Term {
                value,
                scale: sign_extend(term.scale.wrapping_mul(times), ty.bits()),
                user: def,
            };
            let (binary, unary) = (|| function.binary(def), || function.unary(def));
            // A narrower sum that wraps is not the sum of its extended terms.
            let is_exact = function.ty(term.value) == ty || flags.contains(Flags::NSW);
            let widens = || ty == Ty::S64 && function.ty(unary().x) == Ty::S32;
            match function.opcode(def) {
                op::G_ADD if is_exact => pending.extend([input(binary().b, 1), input(binary().a, 1)]),
                op::G_SUB if is_exact => pending.extend([input(binary().b, -1), input(binary().a, 1)]),
                op::G_SEXT if widens() => pending.push(input(unary().x, 1)),
                op::G_ZEXT if widens() && flags.contains(Flags::NNEG) => pending.push(input(unary().x, 1)),
                _ if ty != Ty::S64
                    && let Some(times) = self.shared_coefficient(def) =>
                {
                    pending.push(input(binary().a, times))
                }
                _ => {
                    terms.push(term);
                    continue;
                }
            }
            is_inner[self.order(def) as usize] = true;
        }
        terms
    }

    /// The `c` of `(x + y) * c` on two extensions, which is how equal coefficients of a filter arrive.
    fn shared_coefficient(&self, product: Inst) -> Option<i64> {
        let function = self.function();
        let times = self.constant_factor(product)?;
        let sum = self.private_def(function.binary(product).a)?;
        let is_extension = |value| function.def_with(value, op::G_SEXT).is_some();
        let sum = matches!(function.opcode(sum), op::G_ADD | op::G_SUB).then(|| function.binary(sum))?;
        (is_extension(sum.a) && is_extension(sum.b)).then_some(times)
    }

    /// What a multiplication or a shift multiplies its first operand by.
    pub fn constant_factor(&self, inst: Inst) -> Option<i64> {
        let constant = || self.function().constant(self.function().binary(inst).b);
        match self.function().opcode(inst) {
            op::G_MUL => constant(),
            op::G_SHL => constant().filter(|by| (0..15).contains(by)).map(|by| 1 << by),
            _ => None,
        }
    }

    fn rebuild(&mut self, root: Inst, mut steps: Vec<Step>) {
        let old = self.function().result(root);
        let ty = self.function().ty(old);
        let wide = if ty == Ty::S64 { ty } else { Ty::S32 };
        // Steps stay where their terms were, so no term lives longer. But the sum starts best from a term that is ready.
        steps.sort_by_key(|step| self.order(step.before));
        let first = steps[0].before;
        let starts = |step: &Step| matches!(step.addend, Addend::Term(term) if term.scale == 1 && self.is_ready(term.value, first));
        if let Some(start) = steps.iter().position(starts) {
            steps[start].before = first;
            steps[..=start].rotate_right(1);
        }

        let mut sum = None;
        for step in steps {
            let cursor = &mut Cursor::before(self.pass.function, step.before);
            sum = Some(add(cursor, wide, sum, step.addend));
        }
        let new = Cursor::before(self.pass.function, root).convert(op::G_TRUNC, ty, sum.expect("there are steps"));
        self.pass.function.replace_value(old, new);
        self.pass.function.remove_with_dead_inputs(root, self.pass.context.machine.rules);
        self.has_paired = true;
    }

    fn is_ready(&self, value: Value, before: Inst) -> bool {
        let value = self.function().resolve(value);
        let is_earlier = |def| (1..self.order(before)).contains(&self.order(def));
        self.function().constant(value).is_some() || self.local_def(value).is_none_or(is_earlier)
    }
}

fn add(cursor: &mut Cursor, ty: Ty, sum: Option<Value>, addend: Addend) -> Value {
    let (value, is_negated) = match addend {
        Addend::Words { opcode, a, b, is_negated } => {
            let start = sum.filter(|_| !is_negated).unwrap_or_else(|| cursor.constant(ty, 0));
            let total = cursor.compute(opcode, ty, &[a.into(), b.into(), start.into()]);
            if !is_negated {
                return total;
            }
            (total, true)
        }
        Addend::Term(Term { value, scale, .. }) => {
            let value = cursor.function.resolve(value);
            let value = match cursor.function.constant(value) {
                Some(number) => cursor.constant(ty, number),
                None => cursor.convert(if ty == Ty::S64 { op::G_SEXT } else { op::G_ANYEXT }, ty, value),
            };
            (if matches!(scale, 1 | -1) { value } else { cursor.binary_imm(op::G_MUL, value, scale) }, scale == -1)
        }
    };
    match sum {
        None if !is_negated => value,
        _ => {
            let sum = sum.unwrap_or_else(|| cursor.constant(ty, 0));
            cursor.binary(if is_negated { op::G_SUB } else { op::G_ADD }, sum, value)
        }
    }
}
