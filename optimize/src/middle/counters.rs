//! Gives a loop's counter the shape that strength reduction needs: it is tested for equality, and is as wide as the
//! addresses that are computed from it.

use tinsel_ir::analysis::Flow;
use tinsel_ir::analysis::flow::Level;
use tinsel_ir::edges::two_way_branch;
use tinsel_ir::insts::home;
use tinsel_ir::mir::{Cursor, Flags, Function, Inst, Opcode, Position, Ty, Value};
use tinsel_ir::op::{self, view};
use tinsel_ir::{Context, IntPred, Result};
use tinsel_pipeline::Pass;

use super::facts::{Facts, Term, Test, decide, on_edge};
use super::ssa::empty_phi;
use crate::{Counter, Induction};

/// How many operations may lie between a counter and its extension.
const MAX_DEPTH: u32 = 4;

pub(super) fn run(pass: &mut Pass) -> Result<()> {
    let (function, context, flow) = super::reachable_parts(pass);
    flow.require(Level::Loops, function, context.rules());
    let (inductions, mut facts) = (Induction::find(function, &flow.cfg, &flow.loops), Facts::default());
    for &block in flow.dominators.preorder().iter().filter(|_| !inductions.is_empty()) {
        flow.only_predecessor(block).into_iter().for_each(|from| facts.enter(function, from, block));
    }
    let mut has_changed = false;
    for induction in &inductions {
        for counter in &induction.counters {
            let Some(mut shaper) = Shaper::new(function, context, flow, induction, counter) else { continue };
            // Any other counter would stay beside the one that ends the loop.
            if shaper.exit_test().is_none() {
                continue;
            }
            has_changed |= shaper.test_for_equality(&facts).is_some();
            has_changed |= [op::G_SEXT, op::G_ZEXT].into_iter().any(|extend| shaper.widen(extend).is_some());
        }
    }
    if has_changed {
        function.settle_replacements();
        pass.mark_untidy();
    }
    Ok(())
}

struct Shaper<'a> {
    function: &'a mut Function,
    context: &'a Context<'a>,
    flow: &'a Flow,
    induction: &'a Induction,
    counter: &'a Counter,
    increment: Inst,
    step: i64,
}

impl<'a> Shaper<'a> {
    fn new(
        function: &'a mut Function,
        context: &'a Context,
        flow: &'a Flow,
        induction: &'a Induction,
        counter: &'a Counter,
    ) -> Option<Shaper<'a>> {
        let sum = function.def_as(counter.next, view::G_ADD).filter(|sum| sum.a == counter.phi)?;
        let step = function.constant(sum.b)?;
        Some(Shaper { function, context, flow, induction, counter, increment: sum.inst, step })
    }

    fn is_fixed(&self, value: Value) -> bool {
        self.function.constant(value).is_some() || self.induction.is_outside(self.function, &self.flow.loops, value)
    }

    /// The latch's comparison of the counter's next value, how that compares while the loop goes on, and with what.
    fn exit_test(&self) -> Option<(Inst, IntPred, Value)> {
        let (branch, jump) = two_way_branch(self.function, self.induction.latch)?;
        let compare = self.function.def_as(branch.c, view::G_ICMP).filter(|_| self.function.uses(branch.c) == 1)?;
        let stays = match [branch.target, jump.target].map(|target| target == self.induction.blocks[0]) {
            [true, false] => compare.p,
            [false, true] => compare.p.inverted(),
            _ => return None,
        };
        match [compare.a, compare.b] {
            [own, bound] if own == self.counter.next && self.is_fixed(bound) => Some((compare.inst, stays, bound)),
            [bound, own] if own == self.counter.next && self.is_fixed(bound) => {
                Some((compare.inst, stays.swapped(), bound))
            }
            _ => None,
        }
    }

    /// Has the loop go on while two values differ.
    fn stay_while_unequal(&mut self, old: Inst, a: Value, b: Value) {
        let latch = two_way_branch(self.function, self.induction.latch).expect("it has an exit test").0;
        let predicate = if latch.target == self.induction.blocks[0] { IntPred::Ne } else { IntPred::Eq };
        let new = Cursor::before(self.function, latch.inst).compare(predicate, a, b);
        Cursor::before(self.function, old).replace(old, new);
    }

    /// A counter that starts short of its bound, and moves towards that one at a time, meets it exactly.
    fn test_for_equality(&mut self, facts: &Facts) -> Option<()> {
        let (compare, stays, bound) = self.exit_test()?;
        let (&Induction { entry, ref blocks, .. }, function) = (self.induction, &*self.function);
        let start = function.resolve(self.counter.start);
        let test = match Term::of(function, bound) {
            other @ Term::Number(_) => Test { value: start, predicate: stays, other },
            Term::Value(value) => Test { value, predicate: stays.swapped(), other: Term::of(function, start) },
        };
        let mut known = Vec::from_iter(facts.about(&self.flow.dominators, test.value, entry));
        on_edge(function, entry, blocks[0], &mut |fact| known.extend((fact.value == test.value).then_some(fact)));
        decide(function, self.context.module, test, known.into_iter()).filter(|&holds| holds)?;
        let promise = if stays.is_signed() { Flags::NSW } else { Flags::NUW };
        match (stays.as_unsigned(), self.step) {
            (IntPred::Ult, 1) | (IntPred::Ugt, -1) => {
                self.stay_while_unequal(compare, self.counter.next, bound);
                // Taking one away is an addition that wraps round, if the numbers are unsigned.
                if stays != IntPred::Ugt {
                    self.function[self.increment].flags |= promise;
                }
            }
            (IntPred::Ule, 1) | (IntPred::Uge, -1)
                if stays.is_signed() && function[self.increment].flags.contains(promise) =>
            {
                self.stay_while_unequal(compare, self.counter.phi, bound)
            }
            _ => return None,
        }
        Some(())
    }

    /// Whether extending a value is the same as computing it from the extended counter.
    fn follows_counter(&self, value: Value, promise: Flags, depth: u32) -> bool {
        let Some(def) = self.function.def(value).filter(|_| value != self.counter.phi) else {
            return value == self.counter.phi;
        };
        let follows = |input| self.follows_counter(input, promise, depth - 1);
        depth > 0
            && self.function[def].flags.contains(promise)
            && match self.function.opcode(def) {
                op::G_ADD | op::G_SUB | op::G_MUL => {
                    let [a, b] = self.function.input_pair(def);
                    self.is_fixed(a) && follows(b) || self.is_fixed(b) && follows(a)
                }
                op::G_SHL => {
                    let [a, by] = self.function.input_pair(def);
                    self.function.constant(by).is_some_and(|by| (0..31).contains(&by)) && follows(a)
                }
                _ => false,
            }
    }

    /// Gives the loop a wide counter in place of this one, if that spares extensions of one kind.
    fn widen(&mut self, extend: Opcode) -> Option<()> {
        let (ty, promise) = (
            self.context.machine.abi().pointer.to_integer(),
            if extend == op::G_SEXT { Flags::NSW } else { Flags::NUW },
        );
        let (&Counter { phi, next, start, .. }, header) = (self.counter, self.induction.blocks[0]);
        if (self.function.ty(phi), ty) != (Ty::S32, Ty::S64) || !self.function[self.increment].flags.contains(promise) {
            return None;
        }
        let spared = |&inst: &Inst| {
            self.function.opcode(inst) == extend && {
                let extension = self.function.unary(inst);
                self.function.ty(extension.d) == ty && self.follows_counter(extension.x, promise, MAX_DEPTH)
            }
        };
        let insts = self.induction.blocks.iter().flat_map(|&block| self.function.insts(block));
        let extensions = Some(Vec::from_iter(insts.filter(spared))).filter(|all| !all.is_empty())?;
        let old_phi = self.function.def(phi)?;

        let (wide, wide_phi) = empty_phi(self.function, header, ty);
        let mut wider = Widened { extend, promise, ty, phi: wide, next: None };
        let wide_next = self.wide(&wider, next, self.increment);
        wider.next = Some(wide_next);
        let wide_start = self.wide(&wider, self.function.resolve(start), self.increment);
        self.function.set_phi_inputs(wide_phi, [(wide_start, self.induction.entry), (wide_next, self.induction.latch)]);
        for extension in extensions {
            let value = self.wide(&wider, self.function.unary(extension).x, extension);
            Cursor::before(self.function, extension).replace(extension, value);
        }
        self.widen_test(&wider);
        let low = Cursor::before(self.function, self.increment).convert(op::G_TRUNC, Ty::S32, wide_next);
        Cursor::before(self.function, self.increment).replace(self.increment, low);
        let mut cursor = Cursor::before(self.function, old_phi);
        cursor.position = Position::after_phis(cursor.function, header);
        let low = cursor.convert(op::G_TRUNC, Ty::S32, wide);
        cursor.replace(old_phi, low);
        Some(())
    }

    fn widen_test(&mut self, wider: &Widened) -> Option<()> {
        let (branch, _) = two_way_branch(self.function, self.induction.latch)?;
        let compare = self.function.def_as(branch.c, view::G_ICMP)?;
        let keeps_order =
            matches!(compare.p, IntPred::Eq | IntPred::Ne) || compare.p.is_signed() == (wider.extend == op::G_SEXT);
        let is_inside =
            home(self.function, branch.c).is_some_and(|block| self.flow.loops.contains(self.induction.id, block));
        if keeps_order
            && is_inside
            && [self.counter.phi, self.counter.next].contains(&compare.a)
            && self.is_fixed(compare.b)
        {
            let [a, b] = [compare.a, compare.b].map(|side| self.wide(wider, side, compare.inst));
            self.function.rewrite(
                compare.inst,
                op::G_ICMP,
                1,
                &[compare.d.into(), compare.p.into(), a.into(), b.into()],
            );
        }
        Some(())
    }

    /// The extension of a value that is fixed or [follows the counter](Shaper::follows_counter), for a user.
    fn wide(&mut self, wider: &Widened, value: Value, user: Inst) -> Value {
        let origin = self.function[user].origin.with_point(None);
        match (self.function.constant(value), wider.next) {
            _ if value == self.counter.phi => wider.phi,
            (_, Some(next)) if value == self.counter.next => next,
            (Some(number), _) => {
                let number = if wider.extend == op::G_SEXT { number } else { (number as u32).into() };
                let position = Position::before_terminators(self.function, self.induction.entry, self.context.rules());
                Cursor { function: self.function, position, origin }.constant(wider.ty, number)
            }
            _ if self.is_fixed(value) => super::at_end(self.function, self.induction.entry, self.context.rules())
                .convert(wider.extend, wider.ty, value),
            _ => {
                let def = self.function.def(value).expect("it is computed in the loop");
                let (opcode, [a, b]) = (self.function.opcode(def), self.function.input_pair(def));
                let [a, b] = [a, b].map(|input| self.wide(wider, input, user));
                let result = self.function.new_value(wider.ty);
                let inst = Cursor::before(self.function, user).emit(opcode, 1, &[result.into(), a.into(), b.into()]);
                self.function[inst].flags = wider.promise;
                result
            }
        }
    }
}

/// A counter's wide form.
struct Widened {
    extend: Opcode,
    /// What an operation must promise, for its result to be extended as its inputs are.
    promise: Flags,
    ty: Ty,
    phi: Value,
    next: Option<Value>,
}
