//! Just before allocation, chooses each loop's counter and asks for it in the link register.

use tinsel_ir::insts::as_constant;
use tinsel_ir::mir::{Cursor, Function, Inst, Opcode, Operand, Position, Ty, Value};
use tinsel_ir::tables::RuleSet;
use tinsel_ir::{Result, op as generic};
use tinsel_optimize::Induction;
use tinsel_patterns::arm::op::view;
use tinsel_patterns::arm::{Shift, class, op};
use tinsel_pipeline::Pass;

use super::count::{find, obstacle};
use super::tail::{Places, TailLoop, USED_AFTERWARDS, is_zeros};

/// The counter that a `LoopTest` tests.
struct Counter {
    test: Inst,
    phi: Value,
    start: Value,
    stepped: Value,
}

pub(crate) fn pin_counters(pass: &mut Pass) -> Result<()> {
    let rules = pass.context.machine.rules;
    for induction in find(pass) {
        let function = &mut *pass.function;
        let Some(mut counter) = Counter::of(function, &induction) else { continue };
        if obstacle(function, &induction, rules).is_some() {
            continue;
        }
        let (origin, lanes) = (function[counter.test].origin, function.view(counter.test, view::LoopTest).step);
        let refusal = (lanes > 1).then(|| check_tail(function, &induction, counter.phi, lanes, rules).err()).flatten();
        if refusal.is_some() {
            counter = counter.in_iterations(function, &induction, lanes, rules);
        }
        let values = [counter.phi, counter.stepped];
        if values.iter().all(|&value| function.class(value) == Some(class::GPR)) {
            values.into_iter().for_each(|value| function.set_class(value, class::LINK));
        }
        refusal.inspect(|cause| pass.remark(origin, || format!("no tail predication: {cause}")));
    }
    Ok(())
}

fn check_tail(
    function: &Function,
    induction: &Induction,
    counter: Value,
    lanes: i64,
    rules: &RuleSet,
) -> Result<(), &'static str> {
    let inputs = || function.insts(induction.latch).flat_map(|inst| function.inputs(inst)).filter_map(|it| it.value());
    let values = inputs().filter(|&value| function.def(value).is_some_and(|def| is_zeros(function, def))).collect();
    let blocks = [induction.blocks[0], induction.latch];
    let tail =
        TailLoop::check(function, blocks, (counter.into(), lanes), Places { values, ..Places::default() }, rules)?;
    let escapes = |&value: &Value| inputs().filter(|&input| input == value).count() < function.uses(value) as usize;
    if tail.changed.values.iter().any(escapes) { Err(USED_AFTERWARDS) } else { Ok(()) }
}

impl Counter {
    fn of(function: &Function, induction: &Induction) -> Option<Counter> {
        let test = function.insts_backwards(induction.latch).find(|&inst| function.opcode(inst) == op::LoopTest)?;
        let stepped = function.view(test, view::LoopTest).stepped.value()?;
        let carries = |&phi: &Inst| function.phi_inputs(phi).any(|input| input == (stepped, induction.latch));
        let phi = function.phis(induction.blocks[0]).find(carries)?;
        let start = function.phi_inputs(phi).find(|input| input.1 == induction.entry)?.0;
        Some(Counter { test, phi: function.result(phi), start, stepped })
    }

    /// Makes a second counter, of iterations, end a loop that counts elements.
    fn in_iterations(&self, function: &mut Function, induction: &Induction, lanes: i64, rules: &RuleSet) -> Counter {
        fn compute(cursor: &mut Cursor, opcode: Opcode, inputs: &[Operand]) -> Value {
            let value = cursor.compute(opcode, Ty::S32, inputs);
            cursor.function.set_class(value, class::GPR);
            value
        }
        let known = function.def(self.start).and_then(|def| as_constant(function, def, rules));
        let known = known.and_then(|elements| u16::try_from((elements as u32).div_ceil(lanes as u32)).ok());
        let cursor = &mut Cursor::new(function, Position::before_terminators(function, induction.entry, rules));
        let start = known.map(|count| compute(cursor, op::MOVW, &[i64::from(count).into()])).unwrap_or_else(|| {
            // Rounding up in one addition could overflow.
            let (rest, log) = (Operand::Imm(lanes - 1), Operand::Imm(lanes.ilog2().into()));
            let whole = compute(cursor, op::LSRri, &[self.start.into(), log]);
            let over = compute(cursor, op::ANDri, &[self.start.into(), rest]);
            let over = compute(cursor, op::ADDri, &[over.into(), rest]);
            compute(cursor, op::ADDrs, &[whole.into(), over.into(), (Shift::Lsr as i64).into(), log])
        });
        cursor.position = Position::after_phis(cursor.function, induction.blocks[0]);
        let phi = compute(cursor, generic::G_PHI, &[]);
        let stepped = compute(&mut Cursor::before(function, self.test), op::SUBri, &[phi.into(), 1.into()]);
        let inputs = [(start, induction.entry), (stepped, induction.latch)];
        function.set_phi_inputs(function.def(phi).expect("a phi defines it"), inputs);
        function.set(self.test, view::LoopTest.stepped, stepped);
        function.set(self.test, view::LoopTest.step, 1);
        Counter { test: self.test, phi, start, stepped }
    }
}
