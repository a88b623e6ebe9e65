//! The middle end: what turns a frontend's naive code into what a back end expects. `docs/middle-end.md` describes it.

mod callees;
mod copies;
mod counters;
mod dead_code;
mod facts;
mod fields;
mod flatten;
mod graph;
mod inline;
mod inline_cost;
mod landings;
mod loads;
mod memory;
mod objects;
mod promote;
mod references;
mod rotate;
mod selects;
mod simplify;
mod size;
mod ssa;
mod stores;
mod tail_calls;
mod thread;
mod transplant;
mod variables;

use tinsel_ir::analysis::Flow;
use tinsel_ir::edges::remove_unreachable;
use tinsel_ir::mir::{Block, Cursor, Function, Inst, Module, Operand, Position, Ty, Value, sign_extend};
use tinsel_ir::tables::{Props, RuleSet};
use tinsel_ir::{Context, op};
use tinsel_pipeline::{Leg, Pass, Step};

pub use self::callees::{Callee, Callees};
pub use self::references::{Named, References, without_unneeded};

const fn alone(name: &'static str, run: fn(&mut Pass) -> tinsel_ir::Result<()>) -> Step {
    Step::optional(name, run).in_leg(Leg::Alone)
}

const fn after_callees(name: &'static str, run: fn(&mut Pass) -> tinsel_ir::Result<()>) -> Step {
    Step::optional(name, run).in_leg(Leg::AfterCallees)
}

/// It does nothing unless a pass before it has changed something.
const SIMPLIFY: Step = after_callees("simplify", simplify::run);
const LOADS: Step = after_callees("forward-loads", loads::run);
const THREAD: Step = after_callees("thread-jumps", thread::run);

/// The passes for code that no optimiser has seen. They come first in a table, and need `G_SELECT` and `G_FREEZE`.
pub const MIDDLE_END: Step = Step::group(&[
    alone("promote", promote::run_first),
    alone("simplify", simplify::run),
    alone("compact", transplant::compact),
    after_callees("inline", inline::run).in_every_function(),
    SIMPLIFY,
    after_callees("promote", promote::run),
    LOADS,
    SIMPLIFY,
    THREAD,
    SIMPLIFY,
    after_callees("rotate-loops", rotate::run),
    SIMPLIFY,
    after_callees("flatten-loops", flatten::run),
    SIMPLIFY,
    after_callees("promote", promote::run_last),
    LOADS,
    THREAD,
    SIMPLIFY,
    after_callees("make-selects", selects::run),
    SIMPLIFY,
    after_callees("shape-counters", counters::run),
    after_callees("dead-stores", stores::run),
    SIMPLIFY,
    after_callees("tail-calls", tail_calls::run),
    after_callees("compact", transplant::compact),
]);

/// [`Pass::parts`], with a graph that is up to date and has every block.
fn reachable_parts<'p, 'a>(pass: &'p mut Pass<'a>) -> (&'p mut Function, &'p Context<'a>, &'p mut Flow) {
    let (function, context, flow) = pass.parts();
    remove_unreachable(function, flow, context.rules());
    (function, context, flow)
}

fn remove_block(function: &mut Function, block: Block) {
    while let Some(inst) = function.last_inst(block) {
        function.remove(inst);
    }
    function.unplace_block(block);
}

fn at_end<'f>(function: &'f mut Function, block: Block, rules: &RuleSet) -> Cursor<'f> {
    match Position::before_terminators(function, block, rules) {
        Position::Before(terminator) => Cursor::before(function, terminator),
        position => Cursor::new(function, position),
    }
}

/// Whether an instruction makes a constant or a fixed address. Those are made again for each use, and never shared.
#[inline]
fn is_leaf(function: &Function, module: &Module, inst: Inst) -> bool {
    match function.opcode(inst) {
        op::G_CONSTANT | op::G_FCONSTANT | op::G_FRAME_INDEX => true,
        op::G_GLOBAL_VALUE => {
            !matches!(function.inputs(inst), &[Operand::Symbol(symbol, _)] if module[symbol].tls.is_some())
        }
        _ => false,
    }
}

/// Whether two values are one, or are equal leaves.
#[inline]
fn is_same(function: &Function, module: &Module, a: Value, b: Value) -> bool {
    a == b
        || function.def(a).zip(function.def(b)).is_some_and(|(x, y)| {
            is_leaf(function, module, x)
                && (function.opcode(x), function.ty(a), function.inputs(x))
                    == (function.opcode(y), function.ty(b), function.inputs(y))
        })
}

/// Makes a leaf again.
fn remake(cursor: &mut Cursor, leaf: Inst) -> Value {
    let (function, input) = (&*cursor.function, cursor.function.inputs(leaf)[0]);
    cursor.compute(function.opcode(leaf), function.ty(function.result(leaf)), &[input])
}

/// The integer, pointer or float with some bits, of which it has at most 64.
fn number(cursor: &mut Cursor, ty: Ty, bits: i64) -> Value {
    let opcode = if ty.is_float() { op::G_FCONSTANT } else { op::G_CONSTANT };
    cursor.compute(opcode, ty, &[sign_extend(bits, ty.bits()).into()])
}

/// Whether an instruction only computes values from values.
#[inline]
fn is_pure(function: &Function, inst: Inst, rules: &RuleSet) -> bool {
    let props = rules.props(function.opcode(inst));
    props.contains(Props::GENERIC)
        && !props.contains(Props::LOADS)
        && tinsel_ir::insts::is_movable(function, inst, rules)
}
