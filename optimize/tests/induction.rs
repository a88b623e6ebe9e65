//! Induction variables and trip counts, checked against runs of their loops.

use tinsel_ir::analysis::{Cfg, Dominators, Loops};
use tinsel_ir::mir::{Cursor, Function, Position, Ty};
use tinsel_ir::op::view;
use tinsel_ir::tables::Features;
use tinsel_ir::text::{Parsed, parse};
use tinsel_ir::{GENERIC, IntPred, Machine, op};
use tinsel_optimize::{Atom, Induction};
use tinsel_simulator::{Datum, Image, Program, Simulator};

const EDGES: [i8; 7] = [-128, -3, -1, 0, 5, 13, 127];

fn analyse(function: &Function) -> (Cfg, Loops, Induction) {
    let (mut cfg, mut dominators, mut loops) = (Cfg::default(), Dominators::default(), Loops::default());
    cfg.compute(function, &GENERIC);
    dominators.compute(function, &cfg);
    loops.compute(function, &cfg, &dominators);
    let induction = Induction::find(function, &cfg, &loops).remove(0);
    (cfg, loops, induction)
}

/// A loop from `start` that returns how often it has repeated, twice.
fn counting(start: &str, step: i8, flags: &str, test: &str) -> Parsed {
    let text = format!(
        "function @f(%a: s8, %b: s8) -> (s8, s8) {{
           %zero:s8 = G_CONSTANT 0
           %start = G_ADD {start}, %zero
           G_BR %bb.loop
         bb.loop:
           %i:s8 = G_PHI %start, %bb.entry, %next, %bb.loop
           %repeats:s8 = G_PHI %zero, %bb.entry, %more, %bb.loop
           %more = G_ADD %repeats, 1
           %next = {flags} G_ADD %i, {step}
           %again = G_ICMP {test}
           G_BRCOND %again, %bb.loop
           G_BR %bb.done
         bb.done:
           G_RETURN %repeats, %repeats
         }}"
    );
    parse(&text, &GENERIC).unwrap_or_else(|error| panic!("{error} in {text}"))
}

/// The results for each pair of arguments with which the loop is defined and ends.
fn runs(parsed: &Parsed, arguments: impl Iterator<Item = [i8; 2]>) -> Vec<([i8; 2], Vec<String>)> {
    let image = Image::new(&parsed.module, &parsed.functions, Machine::new(&GENERIC, Features::EMPTY)).unwrap();
    let program = Program::new(parsed.functions.clone(), parsed.phase);
    let run = |pair: [i8; 2]| {
        let mut simulator = Simulator::new(&image, &program).strict(true).with_step_limit(3000);
        let data = pair.map(|number| Datum::parse(Ty::S8, &number.to_string()).unwrap());
        Some((pair, simulator.call(parsed.functions[0].symbol, &data).ok()?.iter().map(Datum::to_string).collect()))
    };
    arguments.filter_map(run).collect()
}

fn shapes() -> impl Iterator<Item = (IntPred, i8, &'static str, &'static str)> {
    let steps = [(1, ""), (1, "nuw"), (-1, ""), (-1, "nsw"), (4, ""), (4, "nsw"), (4, "nuw"), (-2, "nsw"), (3, "nsw")];
    IntPred::ALL.iter().flat_map(move |&predicate| {
        steps.into_iter().flat_map(move |(step, flags)| ["%i", "%next"].map(|tested| (predicate, step, flags, tested)))
    })
}

#[test]
fn computed_trip_counts_are_those_of_runs() {
    let mut counted = 0;
    for (predicate, step, flags, tested) in shapes() {
        let test = format!("{}, {tested}, %b", predicate.name());
        let mut parsed = counting("%a", step, flags, &test);
        let function = &mut parsed.functions[0];
        let (cfg, loops, induction) = analyse(function);
        let Some(trips) = induction.trip_count(function, &cfg, &loops) else { continue };
        let before_loop = Position::before_terminators(function, induction.entry, &GENERIC);
        let repeats = trips.emit(&mut Cursor::new(function, before_loop), Ty::pointer(0, 32));
        let exit = function.last_inst(function.blocks().last().unwrap()).unwrap();
        function.set_operand(exit, 1, repeats.into());
        for (arguments, results) in runs(&parsed, EDGES.into_iter().flat_map(|a| EDGES.map(|b| [a, b]))) {
            assert_eq!(results[0], results[1], "{flags} step {step} while {test}, from and to {arguments:?}");
            counted += 1;
        }
    }
    assert!(counted > 1500, "only {counted} runs were counted");
}

#[test]
fn constant_trip_counts_are_those_of_runs() {
    let mut counted = 0;
    for ((predicate, step, flags, tested), (start, bound)) in
        shapes().flat_map(|shape| [(-3, 13), (13, 5)].map(|ends| (shape, ends)))
    {
        let test = format!("{}, {tested}, {bound}", predicate.name());
        let parsed = counting(&format!("s8 {start}"), step, flags, &test);
        let function = &parsed.functions[0];
        let (cfg, loops, induction) = analyse(function);
        let Some(trips) = induction.trip_count(function, &cfg, &loops) else { continue };
        for (_, results) in runs(&parsed, [[0, 0]].into_iter()) {
            let repeats = trips.constant(function).unwrap() as i8;
            assert_eq!(results[0], repeats.to_string(), "{flags} step {step} from {start} while {test}");
            counted += 1;
        }
    }
    assert!(counted > 60, "only {counted} loops were counted");
}

#[test]
fn addresses_are_recurrences_and_loaded_values_are_not() {
    let text = "function @f(%base: p0, %stride: s32) {
          %three:s32 = G_CONSTANT 3
          %zero:s32 = G_CONSTANT 0
          G_BR %bb.loop
        bb.loop:
          %i:s32 = G_PHI %three, %bb.entry, %next, %bb.loop
          %j:s32 = G_PHI %zero, %bb.entry, %far, %bb.loop
          %doubling:s32 = G_PHI %three, %bb.entry, %twice, %bb.loop
          %scaled = G_SHL %i, 2
          %sum = G_SUB %scaled, %j
          %address = G_PTR_ADD %base, %sum
          %loaded:s32 = G_LOAD %address
          %next = G_ADD %i, 1
          %far = G_ADD %j, %stride
          %twice = G_ADD %doubling, %doubling
          G_BR %bb.loop
        }";
    let function = &parse(text, &GENERIC).unwrap().functions[0];
    let (_, loops, induction) = analyse(function);
    let find = |block, opcode| function.insts(block).find(|&inst| function.opcode(inst) == opcode).unwrap();
    let (params, load) = (find(induction.entry, op::G_PARAMS), find(induction.latch, op::G_LOAD));
    let [base, stride] = [0, 1].map(|index| Atom::Value(function.received(params, index)));
    assert_eq!(induction.counters.len(), 2);
    let address = induction.expand(function, &loops, function.view(load, view::G_LOAD).address).unwrap();
    let recurrence = induction.recurrence(function, &loops, &address).unwrap();
    assert_eq!((recurrence.start.terms(), recurrence.start.constant()), (&[(base, 1)][..], 12));
    assert_eq!((recurrence.step.terms(), recurrence.step.constant()), (&[(stride, -1)][..], 4));
    assert_eq!(induction.expand(function, &loops, function.result(load)), None);
}
