//! What the optimising allocator makes of small functions.

use tinsel_codegen::regalloc::{Allocator, GroupOrder, Mode};
use tinsel_ir::mir::{AsmOperand, AsmOperandKind, Block, InlineAsm, Opcode, Operand};
use tinsel_ir::op as generic;

use crate::machine::agree;
use crate::small::*;

fn allocate(before: &Code, setup: Setup) -> Code {
    let after = before.allocate(&mut Allocator::default(), &setup, Mode::Optimizing, true).unwrap();
    assert!((0..4).all(|path| agree(&before.function, &after.function, path)), "{}", after.text());
    println!("{}", after.text());
    after
}

fn count_in(code: &Code, block: Block, opcodes: &[Opcode]) -> usize {
    code.function.insts(block).filter(|&inst| opcodes.contains(&code.function.opcode(inst))).count()
}

fn count(code: &Code, opcodes: &[Opcode]) -> usize {
    code.function.blocks().map(|block| count_in(code, block, opcodes)).sum()
}

/// The number of the first operand's register, for each instruction with an opcode.
fn first_registers(code: &Code, opcode: Opcode) -> Vec<u8> {
    let function = &code.function;
    let insts = function.blocks().flat_map(|block| function.insts(block)).filter(|&i| function.opcode(i) == opcode);
    insts.map(|inst| RULES.register(function.operand(inst, 0).reg().unwrap()).number).collect()
}

const OVERHEAD: &[Opcode] = &[generic::COPY, op::LDRR, op::STRR];

/// Values that cannot be made again.
fn unknowns(code: &mut Code, seed: Operand, count: usize) -> Vec<Operand> {
    (0..count).map(|_| code.compute(op::MLA, &[seed; 3])).collect()
}

fn show(code: &mut Code, values: &[Operand]) {
    values.iter().for_each(|&value| _ = code.run(op::SHOWR, &[value]));
}

/// A loop of one block, whose body turns a counter into its next value.
fn repeat(code: &mut Code, start: Operand, body: impl FnOnce(&mut Code, Operand) -> Operand) -> (Block, Operand) {
    let [block, exit] = [code.block(), code.block()];
    code.run(op::B, &[block.into()]);
    let before = code.enter(block);
    let counter = code.phi(class::GPR);
    code.run(op::MARK, &[0.into()]);
    let next = body(code, counter);
    code.feed(counter, &[(start, before), (next, block)]);
    code.run(op::CBZ, &[block.into(), next]);
    code.run(op::B, &[exit.into()]);
    code.enter(exit);
    (block, next)
}

#[test]
fn a_tie_is_commuted_to_the_input_that_dies() {
    let mut code = Code::new();
    let [dying, lasting] = [reg::R0, reg::R1].map(|reg| code.take(reg));
    let sum = code.compute(op::ACCR, &[lasting, dying]);
    show(&mut code, &[sum, lasting]);
    code.give(sum);
    assert_eq!(count(&allocate(&code, Setup::default()), OVERHEAD), 0);
}

#[test]
fn a_tie_moves_below_the_last_read_of_its_input() {
    let mut code = Code::new();
    let [a, b] = [reg::R0, reg::R1].map(|reg| code.take(reg));
    let difference = code.compute(op::SUBR, &[a, b]);
    code.run(op::STRR, &[a, b, 0.into()]);
    code.give(difference);
    let after = allocate(&code, Setup::default());
    assert_eq!(count(&after, &[generic::COPY]), 0);
}

#[test]
fn the_last_read_moves_above_a_counter_that_is_needed_at_once() {
    let mut code = Code::new();
    let [start, step] = [reg::R0, reg::R1].map(|reg| code.take(reg));
    let (_, last) = repeat(&mut code, start, |code, counter| {
        let next = code.compute(op::ADDR, &[counter, step]);
        let early = code.compute(op::MLA, &[next; 3]);
        let late = code.compute(op::MLA, &[counter; 3]);
        show(code, &[early, late]);
        next
    });
    code.give(last);
    assert_eq!(count(&allocate(&code, Setup::default()), OVERHEAD), 0);
}

#[test]
fn values_that_a_loop_does_not_use_make_way_for_those_it_does() {
    let mut code = Code::new();
    let seed = code.take(reg::R0);
    let (cold, hot) = (unknowns(&mut code, seed, 8), unknowns(&mut code, seed, 6));
    let (body, last) = repeat(&mut code, seed, |code, counter| {
        hot.iter().fold(counter, |sum, &term| code.compute(op::ADDR, &[sum, term]))
    });
    show(&mut code, &cold);
    code.give(last);
    assert_eq!(count_in(&allocate(&code, Setup::default()), body, OVERHEAD), 0);
}

#[test]
fn a_value_is_split_between_the_loops_that_use_it_and_those_that_do_not() {
    let mut code = Code::new();
    let mut counter = code.take(reg::R0);
    let sets = [unknowns(&mut code, counter, 6), unknowns(&mut code, counter, 6)];
    let mut bodies = Vec::new();
    for set in sets.iter().cycle().take(4) {
        let body;
        (body, counter) = repeat(&mut code, counter, |code, counter| {
            set.iter().fold(counter, |sum, &term| code.compute(op::ADDR, &[sum, term]))
        });
        bodies.push(body);
    }
    code.give(counter);
    let after = allocate(&code, Setup::default());
    assert!(bodies.iter().all(|&body| count_in(&after, body, OVERHEAD) == 0));
}

#[test]
fn constants_are_made_again_and_never_stored() {
    let mut code = Code::new();
    let constants: Vec<_> = (0..20).map(|number| code.compute(op::CONSTR, &[number.into()])).collect();
    show(&mut code, &constants);
    code.call(op::CALL, &[]);
    show(&mut code, &constants);
    code.give(constants[0]);
    let after = allocate(&code, Setup::default());
    assert_eq!((count(&after, OVERHEAD), after.function.slots.len()), (0, 0));
}

#[test]
fn spills_that_follow_each_other_share_slots() {
    let slots = |rounds: usize| {
        let mut code = Code::new();
        let seed = code.take(reg::R0);
        for _ in 0..rounds {
            let values = unknowns(&mut code, seed, 12);
            show(&mut code, &values);
        }
        code.give(seed);
        allocate(&code, Setup::default()).function.slots.len()
    };
    assert!(slots(1) > 0 && slots(10) <= slots(1) + 1);
}

#[test]
fn a_short_form_gets_low_and_shared_registers() {
    let mut code = Code::new();
    let seed = code.take(reg::R0);
    let (idle, terms) = (unknowns(&mut code, seed, 4), unknowns(&mut code, seed, 3));
    let sum = terms.iter().fold(seed, |sum, &term| code.compute(op::ADDR, &[term, sum]));
    show(&mut code, &idle);
    code.give(sum);
    let mut after = allocate(&code, Setup::default());
    tinsel_codegen::Shortener::default().run(&mut after.function, &machine());
    assert_eq!(count(&after, &[op::SHORT]), 3);
}

#[test]
fn singles_leave_whole_doubles_free() {
    let mut code = Code::new();
    let base = code.take(reg::R0);
    let banks = [1, 2, 1, 3, 1, 2, 1, 2, 2];
    let values = banks.map(|bank| code.compute(LOADS[bank], &[base, 0.into()]));
    banks.iter().zip(values).for_each(|(&bank, value)| _ = code.run(SHOWS[bank], &[value]));
    code.give(base);
    assert!(allocate(&code, Setup::default()).function.slots.is_empty());
}

#[test]
fn groups_get_their_registers_in_order() {
    let mut code = Code::new();
    let base = code.take(reg::R0);
    let mut values = unknowns(&mut code, base, 4);
    values.swap(0, 3);
    values.iter().for_each(|&value| _ = code.run(op::STRR, &[value, base, 0.into()]));
    code.give(base);
    let stored = |order| first_registers(&allocate(&code, Setup { order, ..Setup::default() }), op::STRR);
    assert!(!stored(None).is_sorted());
    assert!(stored(Some(GroupOrder::Ascending)).is_sorted());
    assert!(stored(Some(GroupOrder::Consecutive)).windows(2).all(|pair| pair[1] == pair[0] + 1));
}

#[test]
fn assembly_that_needs_too_many_registers_is_an_error() {
    let mut code = Code::new();
    let seed = code.take(reg::R0);
    let inputs = unknowns(&mut code, seed, 9);
    let mut asm = InlineAsm::default();
    asm.operands.resize(inputs.len(), AsmOperand::new(AsmOperandKind::Input, "r"));
    let template = Operand::Asm(code.function.asms.push(asm));
    code.run(generic::INLINEASM, &[&[template], &inputs[..]].concat());
    code.give(seed);
    for mode in MODES {
        let error = code.allocate(&mut Allocator::default(), &Setup::default(), mode, true).err().unwrap();
        assert!(error.to_string().starts_with("inline assembly needs more registers than are available"), "{error}");
    }
}
