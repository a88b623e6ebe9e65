//! Functions that are large in one way.

use tinsel_codegen::regalloc::Allocator;
use tinsel_ir::mir::Operand;

use crate::machine::agree;
use crate::small::*;

/// Adds code of some size, given a value, and returns another.
type Shape = fn(&mut Code, Operand, usize) -> Operand;

const SHAPES: &[(&str, Shape)] = &[
    ("chain", |code, seed, size| (0..size).fold(seed, |sum, _| code.compute(op::SUBR, &[sum, seed]))),
    ("live at once", |code, seed, size| across(code, seed, size, |_, seed, _| seed)),
    ("calls", |code, seed, size| across(code, seed, 12, |code, seed, _| calls(code, seed, size))),
    ("diamonds", |code, seed, size| across(code, seed, 12, |code, seed, _| diamonds(code, seed, size))),
    ("live across diamonds", |code, seed, size| across(code, seed, size / 2, diamonds)),
    ("switch", |code, seed, size| across(code, seed, 12, |code, seed, _| switch(code, seed, size))),
    ("phi inputs", |code, seed, size| across(code, seed, 12, |code, seed, _| exits(code, seed, size))),
    ("rotating phis", rotation),
    ("nested loops", |code, seed, size| across(code, seed, 12, |code, seed, _| nest(code, seed, size))),
];

fn across(
    code: &mut Code,
    seed: Operand,
    count: usize,
    middle: impl FnOnce(&mut Code, Operand, usize) -> Operand,
) -> Operand {
    let values: Vec<_> = (0..count).map(|_| code.compute(op::MLA, &[seed; 3])).collect();
    let start = middle(code, seed, count);
    values.iter().fold(start, |sum, &value| code.compute(op::ADDR, &[sum, value]))
}

fn calls(code: &mut Code, seed: Operand, size: usize) -> Operand {
    (0..size).fold(seed, |last, _| {
        code.call(op::CALL, &[(reg::R1, last), (reg::R0, seed)]);
        code.take(reg::R0)
    })
}

fn diamonds(code: &mut Code, seed: Operand, size: usize) -> Operand {
    (0..size).fold(seed, |last, _| {
        let [left, right, join] = [(); 3].map(|()| code.block());
        code.run(op::CBZ, &[left.into(), last]);
        code.run(op::B, &[right.into()]);
        let inputs = [(left, op::ADDR), (right, op::SUBR)].map(|(block, opcode)| {
            code.enter(block);
            let value = code.compute(opcode, &[last, seed]);
            code.run(op::B, &[join.into()]);
            (value, block)
        });
        code.enter(join);
        let merged = code.phi(class::GPR);
        code.feed(merged, &inputs);
        merged
    })
}

/// An interpreter's loop, whose cases all make calls.
fn switch(code: &mut Code, seed: Operand, size: usize) -> Operand {
    let [head, exit] = [code.block(), code.block()];
    let cases: Vec<_> = (0..size).map(|_| code.block()).collect();
    code.run(op::B, &[head.into()]);
    let mut inputs = vec![(seed, code.enter(head))];
    let state = code.phi(class::GPR);
    code.run(op::MARK, &[0.into()]);
    let table = code.function.jump_tables.push(cases.iter().copied().chain([exit]).collect());
    code.run(op::SWITCH, &[table.into(), state]);
    for case in cases {
        code.enter(case);
        let result = calls(code, seed, 1);
        inputs.push((code.compute(op::ADDR, &[result, state]), case));
        code.run(op::B, &[head.into()]);
    }
    code.feed(state, &inputs);
    code.enter(exit);
    state
}

/// A run of tests that all leave for one block.
fn exits(code: &mut Code, seed: Operand, size: usize) -> Operand {
    let (exit, mut inputs, mut last) = (code.block(), Vec::new(), seed);
    for _ in 0..size {
        let next = code.block();
        last = code.compute(op::ADDR, &[last, seed]);
        code.run(op::CBZ, &[exit.into(), last]);
        code.run(op::B, &[next.into()]);
        inputs.push((last, code.enter(next)));
    }
    code.run(op::B, &[exit.into()]);
    inputs.push((seed, code.enter(exit)));
    let merged = code.phi(class::GPR);
    code.feed(merged, &inputs);
    merged
}

fn rotation(code: &mut Code, seed: Operand, size: usize) -> Operand {
    let starts: Vec<_> = (0..size).map(|_| code.compute(op::MLA, &[seed; 3])).collect();
    let [body, exit] = [code.block(), code.block()];
    code.run(op::B, &[body.into()]);
    let before = code.enter(body);
    let phis: Vec<_> = (0..size).map(|_| code.phi(class::GPR)).collect();
    (0..size).for_each(|index| code.feed(phis[index], &[(starts[index], before), (phis[(index + 1) % size], body)]));
    code.run(op::MARK, &[0.into()]);
    code.run(op::CBZ, &[body.into(), phis[0]]);
    code.run(op::B, &[exit.into()]);
    code.enter(exit);
    phis[0]
}

fn nest(code: &mut Code, seed: Operand, size: usize) -> Operand {
    let (mut open, mut last) = (Vec::new(), seed);
    for _ in 0..size {
        let head = code.block();
        code.run(op::B, &[head.into()]);
        let entry = (last, code.enter(head));
        last = code.phi(class::GPR);
        code.run(op::MARK, &[0.into()]);
        open.push((head, last, entry));
    }
    for (head, phi, entry) in open.into_iter().rev() {
        let next = code.block();
        last = code.compute(op::ADDR, &[last, seed]);
        code.run(op::CBZ, &[head.into(), last]);
        code.run(op::B, &[next.into()]);
        let latch = code.enter(next);
        code.feed(phi, &[entry, (last, latch)]);
    }
    last
}

fn build(shape: Shape, size: usize) -> Code {
    let mut code = Code::new();
    let seed = code.take(reg::R0);
    let result = shape(&mut code, seed, size);
    code.give(result);
    code
}

#[test]
fn large_functions_keep_meaning() {
    for (&(name, shape), mode) in SHAPES.iter().flat_map(|shape| MODES.map(|mode| (shape, mode))) {
        let before = build(shape, if name == "live at once" { 1500 } else { 200 });
        let after = before.allocate(&mut Allocator::default(), &Setup::default(), mode, true).unwrap();
        assert!(agree(&before.function, &after.function, 0), "{name} in {mode:?}");
    }
}
