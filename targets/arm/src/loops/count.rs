//! Gives counted loops, on generic code, a counter that runs down.

use tinsel_codegen::Pass;
use tinsel_codegen::analysis::{Atom, ExitTest, Induction, Linear, Loops, TripCount};
use tinsel_patterns::arm::{class, feature, op as arm};
use tinsel_selector::analysis::{Cfg, Dominators};
use tinsel_selector::mir::{Block, Cursor, Flags, Function, Inst, Position, Ty, Value};
use tinsel_selector::tables::{Props, RuleSet};
use tinsel_selector::{IntPred, op};

use crate::aapcs::POINTER;

/// So few iterations do not pay for saving the link register.
const FEW: u64 = 2;
/// How many blocks before a loop a test of its count is sought.
const GUARD_REACH: usize = 3;

/// The storage that finding loops reuses.
#[derive(Default)]
pub(crate) struct Counting {
    cfg: Cfg,
    dominators: Dominators,
    loops: Loops,
}

impl Counting {
    fn find(&mut self, pass: &Pass) -> Vec<Induction> {
        if !pass.context.machine.has(feature::V8_1M) {
            return Vec::new();
        }
        self.cfg.compute(pass.function, pass.context.machine.rules);
        self.dominators.compute(pass.function, &self.cfg);
        self.loops.compute(pass.function, &self.cfg, &self.dominators);
        Induction::find(pass.function, &self.cfg, &self.loops)
    }

    /// Before legalization: a vector loop that masks off its last lanes counts the elements that are left.
    pub fn count_elements(&mut self, pass: &mut Pass) {
        for induction in self.find(pass) {
            self.count_elements_of(pass.function, &induction, pass.context.machine.rules);
        }
    }

    fn count_elements_of(&self, function: &mut Function, induction: &Induction, rules: &RuleSet) -> Option<()> {
        let trips = induction.trip_count(function, &self.cfg, &self.loops)?;
        let (test, lanes) = (trips.test(), trips.test().step);
        let index = induction.counters.iter().find(|counter| counter.next == test.tested)?;
        let starts_at_zero = function.constant(index.start) == Some(0) && function.ty(index.phi) == Ty::S32;
        if test.predicate != IntPred::Ne || !matches!(lanes, 4 | 8 | 16) || !starts_at_zero {
            return None;
        }
        let expand = |value| induction.expand(function, &self.loops, value);
        let limit_of = |inst: Inst| {
            let is_remainder = function.opcode(inst) == op::G_USUBSAT && function.value(inst, 2) == index.phi;
            let limit = is_remainder.then(|| expand(function.value(inst, 1)))??;
            let mut beyond = limit.clone();
            beyond.add_constant(lanes - 1);
            let is_bound = match (test.bound.as_constant(), only_value(&test.bound)) {
                (Some(bound), _) => beyond.as_constant().map(|beyond| beyond & -lanes) == Some(bound),
                (None, bound) => function.def_with(bound?, op::G_AND).is_some_and(|and| {
                    function.constant(function.value(and, 2)) == Some(-lanes)
                        && expand(function.value(and, 1)) == Some(beyond)
                }),
            };
            is_bound.then_some((inst, limit))
        };
        let remainders: Vec<_> = insts_of(function, induction).filter_map(limit_of).collect();
        let limit = &remainders.first()?.1;
        // With no elements the index would go all the way round, unless it promises not to.
        if !makes_promise(function, induction, test, Flags::NUW) && !self.is_nonzero(function, limit, induction) {
            return None;
        }
        let start = limit.emit(&mut before(function, induction, rules), Ty::S32, POINTER);
        let left = run_down(function, induction, test, start, lanes, rules);
        for (inst, _) in remainders.iter().filter(|other| other.1 == *limit) {
            function.replace_value(function.value(*inst, 0), left);
            function.remove(*inst);
        }
        function.settle_replacements();
        Some(())
    }

    /// On legal code, where every call shows: any other counted loop counts its iterations.
    pub fn count_iterations(&mut self, pass: &mut Pass) {
        let rules = pass.context.machine.rules;
        for induction in self.find(pass) {
            let last = pass.function.last_inst(induction.latch);
            let origin = last.map_or(pass.function.origin, |last| pass.function[last].origin);
            if let Err(cause) = self.count_iterations_of(pass.function, &induction, rules) {
                pass.remark(origin, || format!("no hardware loop: {cause}"));
            }
        }
    }

    fn count_iterations_of(
        &self,
        function: &mut Function,
        induction: &Induction,
        rules: &RuleSet,
    ) -> Result<(), &'static str> {
        if let Some(cause) = obstacle(function, induction, rules) {
            return Err(cause);
        }
        if insts_of(function, induction).any(|inst| function.opcode(inst) == arm::G_ARM_GOES_ON) {
            return Ok(());
        }
        let trips = induction.trip_count(function, &self.cfg, &self.loops);
        let trips = trips.filter(|trips| function.ty(trips.test().tested).bits() == 32);
        let trips = trips.ok_or("it has no 32-bit count that is known on entry and tested only at its end")?;
        if trips.constant(function).is_some_and(|repeats| repeats < FEW) {
            return Err("it runs only twice");
        }
        let count = self.iterations(function, induction, &trips, rules).ok_or("it may run 2^32 times")?;
        run_down(function, induction, trips.test(), count, 1, rules);
        Ok(())
    }

    /// Just before allocation: asks for those counters in the link register.
    pub fn pin_counters(&mut self, pass: &mut Pass) {
        for induction in self.find(pass) {
            let function = &mut *pass.function;
            let test = function.insts_backwards(induction.latch).find(|&inst| function.opcode(inst) == arm::LoopTest);
            let Some(stepped) = test.and_then(|test| function.operand(test, 1).value()) else { continue };
            if obstacle(function, &induction, pass.context.machine.rules).is_none() {
                let carries = |&phi: &Inst| function.phi_inputs(phi).any(|input| input == (stepped, induction.latch));
                let counter = function.phis(induction.blocks[0]).find(carries).map(|phi| function.value(phi, 0));
                let is_free = |function: &Function, value| function.class(value) == Some(class::GPR);
                if let Some(counter) =
                    counter.filter(|&counter| is_free(function, counter) && is_free(function, stepped))
                {
                    [counter, stepped].into_iter().for_each(|value| function.set_class(value, class::LINK));
                }
            }
        }
    }

    /// Computes how often the body runs, if that is sure to fit in a word.
    fn iterations(
        &self,
        function: &mut Function,
        induction: &Induction,
        trips: &TripCount,
        rules: &RuleSet,
    ) -> Option<Value> {
        let (test, stride) = (trips.test(), trips.test().step.abs());
        let mut travel = test.bound.clone().plus(&test.start, -1).times(test.step.signum());
        travel.add_constant(stride);
        let is_exact = test.predicate == IntPred::Ne;
        let cannot_wrap = makes_promise(function, induction, test, Flags::NUW | Flags::NSW | Flags::INBOUNDS)
            || is_exact && self.is_nonzero(function, &travel, induction);
        let cursor = &mut before(function, induction, rules);
        if is_exact && cannot_wrap {
            let travel = travel.emit(cursor, Ty::S32, POINTER);
            return Some(if stride == 1 {
                travel
            } else {
                cursor.binary_imm(op::G_LSHR, travel, stride.ilog2().into())
            });
        }
        (cannot_wrap || stride > 1).then(|| {
            let repeats = trips.emit(cursor, POINTER);
            cursor.binary_imm(op::G_ADD, repeats, 1)
        })
    }

    /// Whether a sum is a constant other than zero, or a value that a branch on the way to a loop has found not to be.
    fn is_nonzero(&self, function: &Function, sum: &Linear, induction: &Induction) -> bool {
        let Some(value) = only_value(sum) else { return sum.as_constant().is_some_and(|number| number != 0) };
        let (mut block, mut onward) = (induction.entry, induction.blocks[0]);
        for _ in 0..GUARD_REACH {
            if excludes_zero(function, block, onward, value) == Some(true) {
                return true;
            }
            let &[earlier] = self.cfg.predecessors(block) else { break };
            onward = std::mem::replace(&mut block, earlier);
        }
        false
    }
}

/// Whether a block goes to `onward` only if a value is not zero.
fn excludes_zero(function: &Function, block: Block, onward: Block, value: Value) -> Option<bool> {
    let jump = function.last_inst(block)?;
    let branch = function.prev(jump).filter(|&branch| function.opcode(branch) == op::G_BRCOND)?;
    let compare = function.def_with(function.value(branch, 0), op::G_ICMP)?;
    let tests_zero = function.value(compare, 2) == value && function.constant(function.value(compare, 3)) == Some(0);
    let way_of_zero = match IntPred::ALL[function.imm(compare, 1) as usize] {
        IntPred::Eq | IntPred::Sle | IntPred::Sge | IntPred::Ule | IntPred::Uge => function.operand(branch, 1),
        _ => function.operand(jump, 0),
    };
    Some(tests_zero && way_of_zero != onward.into())
}

fn only_value(sum: &Linear) -> Option<Value> {
    if let (&[(Atom::Value(value), 1)], 0) = (sum.terms(), sum.constant()) { Some(value) } else { None }
}

fn insts_of(function: &Function, induction: &Induction) -> impl Iterator<Item = Inst> {
    induction.blocks.iter().flat_map(|&block| function.insts(block))
}

fn before<'f>(function: &'f mut Function, induction: &Induction, rules: &RuleSet) -> Cursor<'f> {
    Cursor::new(function, Position::before_terminators(function, induction.entry, rules))
}

/// Whether what is tested is a counter just after a step that makes one of these promises.
fn makes_promise(function: &Function, induction: &Induction, test: &ExitTest, promises: Flags) -> bool {
    let counter = induction.counters.iter().find(|counter| counter.next == test.tested);
    counter.zip(function.def(test.tested)).is_some_and(|(counter, step)| {
        matches!(function.opcode(step), op::G_ADD | op::G_PTR_ADD)
            && function.value(step, 1) == counter.phi
            && function[step].flags.intersects(promises)
    })
}

/// What in a loop may want the link register for itself.
fn obstacle(function: &Function, induction: &Induction, rules: &RuleSet) -> Option<&'static str> {
    insts_of(function, induction).find_map(|inst| match function.opcode(inst) {
        op::INLINEASM => Some("it has inline assembly"),
        opcode => rules
            .inst(opcode)
            .props
            .contains(Props::CALL)
            .then_some("it makes a call, perhaps to the compiler's own library"),
    })
}

/// Makes a new counter, which it returns, end the loop in place of `test`.
fn run_down(
    function: &mut Function,
    induction: &Induction,
    test: &ExitTest,
    start: Value,
    step: i64,
    rules: &RuleSet,
) -> Value {
    let (header, counter) = (induction.blocks[0], function.new_value(Ty::S32));
    let jump = function.next(test.branch).expect("a jump follows the branch");
    let ways = [function.operand(test.branch, 1), function.operand(jump, 0)];
    let exit = ways[usize::from(ways[0] == header.into())];
    let mut cursor = Cursor::before(function, test.branch);
    let next = cursor.binary_imm(op::G_ADD, counter, -step);
    let again = cursor.compute(arm::G_ARM_GOES_ON, Ty::S1, &[next.into(), step.into()]);
    cursor.emit(op::G_BRCOND, 0, &[again.into(), header.into()]);
    cursor.position = Position::after_phis(cursor.function, header);
    cursor.emit(
        op::G_PHI,
        1,
        &[counter.into(), start.into(), induction.entry.into(), next.into(), induction.latch.into()],
    );
    function.set_operand(jump, 0, exit);
    function.remove_with_dead_inputs(test.branch, rules);
    counter
}
