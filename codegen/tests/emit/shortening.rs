//! A shorter instruction that sets the flags is used only where they are dead.

use tinsel_ir::mir::{Module, Operand};

use crate::toy::{Code, FLAGS, block, machine, r};

fn start() -> Code {
    Code::new(&mut Module::default(), "f")
}

fn mov(code: Code, register: u8) -> Code {
    code.inst("MOV", &[r(register), Operand::Imm(1)])
}

fn branch(code: Code, target: usize) -> Code {
    code.inst("BCC", &[block(target), Operand::Imm(0), FLAGS])
}

/// Whether each move became short.
fn shortened(Code(mut function): Code) -> Vec<bool> {
    tinsel_codegen::Shortener::default().run(&mut function, &machine());
    let insts = function.blocks().flat_map(|block| function.insts(block));
    let names = insts.map(|inst| machine().rules.inst(function.opcode(inst)).name);
    names.filter(|name| name.starts_with("MOV")).map(|name| name == "MOVS").collect()
}

#[test]
fn registers_must_be_of_the_shorter_class() {
    assert_eq!(shortened(mov(mov(start(), 7), 8).inst("RET", &[])), [true, false]);
}

#[test]
fn flags_survive_from_a_compare_to_its_branch() {
    let code = branch(mov(mov(start(), 0).inst("CMP", &[FLAGS]), 1), 1).inst("B", &[block(1)]);
    assert_eq!(shortened(mov(code.block(), 2).inst("RET", &[])), [true, false, true]);
}

#[test]
fn flags_survive_through_blocks_that_leave_them_alone() {
    let code = mov(start().inst("CMP", &[FLAGS]), 0).table(&[1, 3]);
    let code = mov(code.block(), 1).inst("B", &[block(2)]);
    let code = branch(code.block(), 3).inst("B", &[block(3)]);
    let code = mov(code.block(), 2).inst("B", &[block(4)]);
    let code = mov(code.block().inst("CMP", &[FLAGS]), 3).inst("RET", &[]);
    assert_eq!(shortened(code), [false, false, true, true]);
}

#[test]
fn undeclared_reads_count() {
    let reads = Operand::reads(machine().rules.units(FLAGS.reg().unwrap()));
    assert_eq!(shortened(mov(start(), 0).inst("RET", &[reads])), [false]);
}
