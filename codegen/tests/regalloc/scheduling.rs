//! The scheduler, which works on what the allocators leave.

use tinsel_codegen::Scheduler;
use tinsel_codegen::regalloc::Allocator;
use tinsel_ir::mir::{Access, Align, Inst, MemOperand, Operand, SlotData, SlotKind};
use tinsel_ir::tables::PhysReg;
use tinsel_ir::verify::Phase;

use crate::generate::generate;
use crate::machine::agree;
use crate::small::reg::*;
use crate::small::*;

fn scheduled(code: &Code) -> Code {
    let mut code = code.clone();
    Scheduler::default().run(
        &mut code.function,
        &code.module,
        &tinsel_ir::Machine::new(&RULES, Default::default()),
        units(&[FLAGS]),
    );
    code
}

/// The new order of some instructions of one block, as their places in the list.
fn order(mut code: Code, insts: &[Inst]) -> Vec<usize> {
    code.run(op::RET, &[]);
    let function = scheduled(&code).function;
    let block = function.block_of(insts[0]).unwrap();
    function.insts(block).filter_map(|inst| insts.iter().position(|&listed| listed == inst)).collect()
}

fn load(code: &mut Code, to: PhysReg) -> Inst {
    code.emit(op::LDRR, 1, &[to.into(), R7.into(), 0.into()])
}

fn double(code: &mut Code, reg: PhysReg) -> Inst {
    code.emit(op::ADDR, 1, &[reg.into(); 3])
}

#[test]
fn independent_work_fills_the_wait_for_a_load() {
    let mut code = Code::new();
    let insts = [load(&mut code, R0), double(&mut code, R0), load(&mut code, R1), double(&mut code, R1)];
    assert_eq!(order(code, &insts), [0, 2, 1, 3]);
}

#[test]
fn a_register_is_not_overwritten_before_it_is_read() {
    let mut code = Code::new();
    let first = load(&mut code, R0);
    let sum = code.emit(op::ADDR, 1, &[R2.into(), R0.into(), R1.into()]);
    let insts = [first, sum, load(&mut code, R1), double(&mut code, R1)];
    assert_eq!(order(code, &insts), [0, 1, 2, 3]);
}

#[test]
fn a_load_passes_only_a_store_to_other_memory() {
    for (is_same, is_volatile, expected) in
        [(false, false, [1, 0, 2]), (true, false, [0, 1, 2]), (false, true, [0, 1, 2])]
    {
        let mut code = Code::new();
        let slots = [(); 2].map(|()| code.function.slots.push(SlotData::new(SlotKind::Local, 4, Align::of(4))));
        let store = code.run(op::STRR, &[R1.into(), R7.into(), 0.into()]);
        let insts = [store, load(&mut code, R0), double(&mut code, R0)];
        for (inst, access, slot) in
            [(store, Access::Store, slots[0]), (insts[1], Access::Load, slots[usize::from(!is_same)])]
        {
            let mut mem = MemOperand::of_slot(access, slot, 4, Align::of(4));
            mem.volatile = is_volatile;
            code.function.set_mems(inst, &[mem]);
        }
        assert_eq!(order(code, &insts), expected);
    }
}

#[test]
fn a_comparison_stays_next_to_its_reader() {
    let mut code = Code::new();
    let (first, second) = (load(&mut code, R0), double(&mut code, R0));
    let compare = code.emit(op::CMP, 1, &[FLAGS.into(), R1.into(), R1.into()]);
    let pick = code.emit(op::PICK, 1, &[R2.into(), R2.into(), R1.into(), FLAGS.into()]);
    assert_eq!(order(code, &[first, second, compare, pick]), [0, 2, 3, 1]);
}

#[test]
fn what_is_compared_is_made_next_to_the_comparison() {
    let mut code = Code::new();
    let [first, second, counter] = [load(&mut code, R0), double(&mut code, R0), double(&mut code, R1)];
    let compare = code.emit(op::CMP, 1, &[FLAGS.into(), R1.into(), R1.into()]);
    let pick = code.emit(op::PICK, 1, &[R0.into(), R0.into(), R1.into(), FLAGS.into()]);
    assert_eq!(order(code, &[first, second, counter, compare, pick]), [0, 1, 2, 3, 4]);
}

#[test]
fn a_load_for_the_next_trip_of_a_loop_starts_early() {
    for (repeats, expected) in [(true, [0, 2, 1]), (false, [0, 1, 2])] {
        let mut code = Code::new();
        let [body, exit] = [code.block(), code.block()];
        code.run(op::B, &[body.into()]);
        code.enter(body);
        let reader = code.emit(op::ADDR, 1, &[R1.into(), R0.into(), R0.into()]);
        let insts = [reader, double(&mut code, R1), load(&mut code, R0)];
        code.run(op::B, &[Operand::Block(if repeats { body } else { exit })]);
        code.enter(exit);
        assert_eq!(order(code, &insts), expected);
    }
}

#[test]
fn random_functions_keep_their_meaning_and_their_size() {
    let (mut allocator, mut changed) = (Allocator::default(), 0);
    for (seed, mode) in (0..150).flat_map(|seed| MODES.map(|mode| (seed, mode))) {
        let (code, setup) = generate(seed);
        let before = code.allocate(&mut allocator, &setup, mode, false).unwrap();
        let after = scheduled(&before);
        after.verify(Phase::Allocated);
        assert!(agree(&code.function, &after.function, 0), "seed {seed}\n{}\n{}", before.text(), after.text());
        assert_eq!(before.text().len(), after.text().len());
        changed += usize::from(before.text() != after.text());
    }
    assert!(changed > 100, "only {changed} changed");
}
