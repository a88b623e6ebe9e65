//! The induction variables and trip counts of innermost loops, on generic instructions.

use smallvec::SmallVec;
use tinsel_ir::analysis::{Cfg, Loop, Loops};
use tinsel_ir::edges::two_way_branch;
use tinsel_ir::mir::{Block, Cursor, EntityVec, Flags, Function, Inst, Operand, Ty, Value};
use tinsel_ir::op::view;
use tinsel_ir::{IntPred, op};

use super::{Atom, Linear};

/// How many definitions are looked at for one value.
const MAX_STEPS: u32 = 32;
/// How many phis of one header are considered.
const MAX_PHIS: usize = 32;

/// A phi of a loop's header to which each iteration adds the same amount.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Counter {
    /// The phi's result.
    pub phi: Value,
    /// Its value in the first iteration.
    pub start: Value,
    /// Its value in the next iteration.
    pub next: Value,
    /// `next` minus `phi`.
    pub step: Linear,
}

/// A value that is `start + step * k` in iteration `k`, counted from 0. Both are made of what the loop does not change.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Recurrence {
    /// The value in the first iteration.
    pub start: Linear,
    /// What each iteration adds.
    pub step: Linear,
}

/// A branch that stays in the loop while a value with a constant step compares with a fixed bound in some way.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct ExitTest {
    /// The `G_BRCOND`.
    pub branch: Inst,
    /// The `G_ICMP`.
    pub compare: Inst,
    /// The loop goes on while `tested` is so related to `bound`.
    pub predicate: IntPred,
    /// The operand that changes.
    pub tested: Value,
    /// What that is in the first iteration.
    pub start: Linear,
    /// What each iteration adds to it. It is not 0.
    pub step: i64,
    /// The other operand.
    pub bound: Linear,
}

/// How often a loop goes back to its header: once less than its body runs, so that the number always fits.
#[derive(Clone, Debug)]
pub struct TripCount {
    test: ExitTest,
}

/// What is known of an innermost loop that is entered from one block and has one back edge.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Induction {
    /// The loop.
    pub id: Loop,
    /// The block outside that goes to the header. It may have other successors.
    pub entry: Block,
    /// The block that goes back to the header.
    pub latch: Block,
    /// The blocks in reverse post-order, and so the header first.
    pub blocks: SmallVec<[Block; 4]>,
    /// The basic induction variables.
    pub counters: SmallVec<[Counter; 2]>,
}

impl Induction {
    /// Describes each innermost loop of the right shape.
    pub fn find(function: &Function, cfg: &Cfg, loops: &Loops) -> Vec<Induction> {
        let mut found = Vec::new();
        let mut index_of = EntityVec::<Loop, Option<usize>>::default();
        index_of.reset(loops.all().count(), None);
        for &block in cfg.order() {
            let Some(id) = loops.innermost(block).filter(|&id| loops.height(id) == 0) else { continue };
            if block == loops.header(id)
                && let &[entry, latch] = cfg.predecessors(block)
            {
                index_of[id] = Some(found.len());
                let mut induction = Induction { id, entry, latch, blocks: SmallVec::new(), counters: SmallVec::new() };
                let phis = function.phis(block).take(MAX_PHIS);
                induction.counters = phis.filter_map(|phi| induction.counter(function, loops, phi)).collect();
                found.push(induction);
            }
            if let Some(index) = index_of[id] {
                found[index].blocks.push(block);
            }
        }
        found
    }

    fn counter(&self, function: &Function, loops: &Loops, inst: Inst) -> Option<Counter> {
        let phi = function.result(inst);
        let input = |from| Some(function.phi_inputs(inst).find(|input| input.1 == from)?.0);
        let (start, next) = (input(self.entry)?, input(self.latch)?);
        let mut step = self.expand_over(function, loops, next, &|value| value == phi)?;
        step.add_term(Atom::Value(phi), -1);
        (step.factor(Atom::Value(phi)) == 0).then_some(Counter { phi, start, next, step })
    }

    /// Whether a value is defined outside the loop.
    pub fn is_outside(&self, function: &Function, loops: &Loops, value: Value) -> bool {
        let block = function.def(value).and_then(|def| function.block_of(def));
        block.is_some_and(|block| loops.innermost(block) != Some(self.id))
    }

    /// A value as a sum of the counters' phis and of what is defined outside the loop.
    pub fn expand(&self, function: &Function, loops: &Loops, value: Value) -> Option<Linear> {
        self.expand_over(function, loops, value, &|value| self.counters.iter().any(|counter| counter.phi == value))
    }

    fn expand_over(
        &self,
        function: &Function,
        loops: &Loops,
        value: Value,
        is_counter: &dyn Fn(Value) -> bool,
    ) -> Option<Linear> {
        let ty = function.ty(value);
        if !(ty.is_scalar() || ty.is_pointer()) || ty.bits() > 64 {
            return None;
        }
        let mut sum = Linear::number(ty.bits(), 0);
        let mut pending = SmallVec::<[(Value, i64); 8]>::from_slice(&[(value, 1)]);
        for _ in 0..MAX_STEPS {
            let Some((value, times)) = pending.pop() else { return Some(sum) };
            let def = function.def(value)?;
            let is_outside = self.is_outside(function, loops, value);
            let adds = |opcode| {
                matches!(opcode, op::G_ADD | op::G_PTR_ADD)
                    || opcode == op::G_OR && function[def].flags.contains(Flags::DISJOINT)
            };
            match function.opcode(def) {
                op::G_CONSTANT => sum.add_constant(function.view(def, view::G_CONSTANT).value.wrapping_mul(times)),
                op::G_FRAME_INDEX => sum.add_term(Atom::Slot(function.view(def, view::G_FRAME_INDEX).slot), times),
                _ if let Some(Operand::Symbol(symbol, offset)) = function.addressed_object(def) => {
                    sum.add_term(Atom::Symbol(symbol), times);
                    sum.add_constant(i64::from(offset).wrapping_mul(times));
                }
                // Outside the loop only constant offsets are taken apart, which shows neighbouring addresses.
                opcode
                    if adds(opcode)
                        && let [a, b] = function.input_pair(def)
                        && (!is_outside || function.constant(b).is_some()) =>
                {
                    pending.extend([(a, times), (b, times)]);
                }
                _ if is_outside || is_counter(value) => sum.add_term(Atom::Value(value), times),
                op::G_SUB => pending.extend(function.input_pair(def).into_iter().zip([times, times.wrapping_neg()])),
                op::G_MUL => {
                    let product = function.view(def, view::G_MUL);
                    pending.push((product.a, times.wrapping_mul(function.constant(product.b)?)));
                }
                op::G_SHL => {
                    let shift = function.view(def, view::G_SHL);
                    let by = function.constant(shift.n).filter(|by| (0..ty.bits().into()).contains(by))?;
                    pending.push((shift.a, times << by));
                }
                _ => return None,
            }
        }
        None
    }

    /// How a sum from [`Induction::expand`] changes from one iteration to the next.
    pub fn recurrence(&self, function: &Function, loops: &Loops, sum: &Linear) -> Option<Recurrence> {
        let (mut start, mut step) = (sum.clone(), sum.times(0));
        for counter in &self.counters {
            let factor = sum.factor(Atom::Value(counter.phi));
            if factor != 0 {
                start.add_term(Atom::Value(counter.phi), factor.wrapping_neg());
                start = start.plus(&self.expand(function, loops, counter.start)?, factor);
                step = step.plus(&counter.step, factor);
            }
        }
        Some(Recurrence { start, step })
    }

    /// The test with which a block of the loop decides whether to leave it.
    pub fn exit_test(&self, function: &Function, loops: &Loops, block: Block) -> Option<ExitTest> {
        let (branch, jump) = two_way_branch(function, block)?;
        let compare = function.def_as(branch.c, view::G_ICMP)?;
        let predicate = match [branch.target, jump.target].map(|target| loops.contains(self.id, target)) {
            [true, false] => compare.p,
            [false, true] => compare.p.inverted(),
            _ => return None,
        };
        let side = |value| {
            let Recurrence { start, step } = self.recurrence(function, loops, &self.expand(function, loops, value)?)?;
            Some((value, start, step.as_constant()?))
        };
        let (predicate, (tested, start, step), (_, bound, _)) = match (side(compare.a)?, side(compare.b)?) {
            (left, right) if left.2 != 0 && right.2 == 0 => (predicate, left, right),
            (left, right) if left.2 == 0 && right.2 != 0 => (predicate.swapped(), right, left),
            _ => return None,
        };
        Some(ExitTest { branch: branch.inst, compare: compare.inst, predicate, tested, start, step, bound })
    }

    /// How often the loop repeats, if its only exit is at its latch and its step is a power of two.
    pub fn trip_count(&self, function: &Function, cfg: &Cfg, loops: &Loops) -> Option<TripCount> {
        let exits = |&block: &Block| cfg.successors(block).iter().any(|&to| !loops.contains(self.id, to));
        if self.blocks.iter().any(|block| *block != self.latch && exits(block)) {
            return None;
        }
        let test = self.exit_test(function, loops, self.latch)?;
        let stride = Some(test.step.unsigned_abs()).filter(|stride| stride.is_power_of_two())?;
        let flags = self.increment_flags(function, &test);
        let signed_safe = flags.contains(Flags::NSW);
        let unsigned_safe = flags.contains(Flags::INBOUNDS) || flags.contains(Flags::NUW) && test.step > 0;
        let cannot_wrap = if test.predicate.is_signed() { signed_safe } else { unsigned_safe };
        let is_counted = match test.predicate {
            IntPred::Eq => false,
            IntPred::Ne => {
                let distance = test.bound.clone().plus(&test.start, -1);
                // A mask's low zeros count as a factor.
                let mask = |atom: Atom| match atom {
                    Atom::Value(value) => function.constant(function.def_as(value, view::G_AND)?.b),
                    _ => None,
                };
                let terms = distance
                    .terms()
                    .iter()
                    .map(|&(atom, factor)| factor.trailing_zeros() + mask(atom).map_or(0, i64::trailing_zeros));
                let mut zeros = terms.chain([distance.constant().trailing_zeros()]);
                signed_safe || unsigned_safe || zeros.all(|zeros| zeros >= stride.ilog2())
            }
            IntPred::Ult | IntPred::Slt => test.step > 0 && (stride == 1 || cannot_wrap),
            IntPred::Ugt | IntPred::Sgt => {
                // No step from above such a bound wraps round.
                let least = if test.predicate.is_signed() { 0 } else { stride - 1 };
                let stays_clear = test.bound.as_constant().is_some_and(|bound| bound >= 0 && bound as u64 >= least);
                test.step < 0 && (stride == 1 || cannot_wrap || stays_clear)
            }
            IntPred::Ule | IntPred::Sle => test.step > 0 && cannot_wrap,
            IntPred::Uge | IntPred::Sge => test.step < 0 && cannot_wrap,
        };
        is_counted.then_some(TripCount { test })
    }

    /// The promises of the one addition that steps the tested counter, if a counter itself is tested.
    fn increment_flags(&self, function: &Function, test: &ExitTest) -> Flags {
        let counter = self.counters.iter().find(|counter| [counter.phi, counter.next].contains(&test.tested));
        let increment = counter.and_then(|counter| {
            let def = function.def(counter.next)?;
            let adds = matches!(function.opcode(def), op::G_ADD | op::G_PTR_ADD);
            (adds && function.binary(def).a == counter.phi).then_some(def)
        });
        increment.map_or(Flags::NONE, |def| function[def].flags)
    }
}

impl TripCount {
    /// The test that ends the loop.
    pub fn test(&self) -> &ExitTest {
        &self.test
    }

    /// How far the tested value can go from its start and still pass, or for `!=` how far it goes in all.
    fn distance(&self) -> Linear {
        let mut distance = self.test.bound.clone().plus(&self.test.start, -1).times(self.test.step.signum());
        if matches!(self.test.predicate, IntPred::Ult | IntPred::Slt | IntPred::Ugt | IntPred::Sgt) {
            distance.add_constant(-1);
        }
        distance
    }

    /// The number of repeats, if it is constant.
    pub fn constant(&self, function: &Function) -> Option<u64> {
        let ExitTest { predicate, step, .. } = self.test;
        let unsigned = |number: i64| number as u64 & u64::MAX >> (64 - function.ty(self.test.tested).bits());
        let steps = unsigned(self.distance().as_constant()?) / step.unsigned_abs();
        if predicate == IntPred::Ne {
            return Some(steps);
        }
        let (start, bound) = (self.test.start.as_constant()?, self.test.bound.as_constant()?);
        let order = if predicate.is_signed() { start.cmp(&bound) } else { unsigned(start).cmp(&unsigned(bound)) };
        let passes = match predicate {
            IntPred::Ult | IntPred::Slt => order.is_lt(),
            IntPred::Ule | IntPred::Sle => order.is_le(),
            IntPred::Ugt | IntPred::Sgt => order.is_gt(),
            _ => order.is_ge(),
        };
        if passes { steps.checked_add(1) } else { Some(0) }
    }

    /// Adds generic instructions, before the loop, that compute the number of repeats as an unsigned integer.
    /// `pointer` is the type of objects' addresses.
    pub fn emit(&self, cursor: &mut Cursor, pointer: Ty) -> Value {
        let ty = cursor.ty(self.test.tested).to_integer();
        let mut steps = self.distance().emit(cursor, ty, pointer);
        if self.test.step.unsigned_abs() > 1 {
            steps = cursor.binary_imm(op::G_LSHR, steps, self.test.step.trailing_zeros().into());
        }
        if self.test.predicate == IntPred::Ne {
            return steps;
        }
        let [start, bound] = [&self.test.start, &self.test.bound].map(|sum| sum.emit(cursor, ty, pointer));
        let passes = cursor.compare(self.test.predicate, start, bound);
        let (repeats, none) = (cursor.binary_imm(op::G_ADD, steps, 1), cursor.constant(ty, 0));
        cursor.select(passes, repeats, none)
    }
}
