//! One function: encodings, relaxation, jump tables and inline assembly.

use tinsel_ir::mir::{AsmOperand, AsmOperandKind, InlineAsm, Module, Operand};
use tinsel_mc::Output;

use crate::toy::{Code, FLAGS, block, r};

fn start() -> (Module, Code) {
    let mut module = Module::default();
    let code = Code::new(&mut module, "f");
    (module, code)
}

fn bytes(code: &Code, module: &Module) -> Vec<u8> {
    code.emit(module, Output::Object).unwrap().bytes().to_vec()
}

fn failure(code: &Code, module: &Module, output: Output) -> String {
    code.emit(module, output).unwrap_err().to_string()
}

fn template(text: &str) -> InlineAsm {
    let mut asm = InlineAsm::default();
    asm.template = text.to_owned();
    asm
}

#[test]
fn prints_and_encodes_operands_and_drops_jumps_to_the_next_block() {
    let (module, code) = start();
    let code = code.inst("PUSH", &[Operand::Imm(0x30)]).inst("MOV", &[r(9), Operand::Imm(200)]);
    let code = code.inst("BCC", &[block(0), Operand::Imm(1), FLAGS]).inst("B", &[block(1)]).block().inst("RET", &[]);
    assert_eq!(code.text(&module), "f:\n.LBB0_0:\n\tpush {r4, r5}\n\tmov.w r9, #200\n\tbne.n .LBB0_0\n\tbx lr\n");
    assert_eq!(bytes(&code, &module), [0x30, 0xb4, 0x4f, 0xf0, 0xc8, 0x09, 0xfb, 0xd1, 0x70, 0x47]);
}

#[test]
fn refuses_an_operand_that_does_not_fit() {
    let (module, code) = start();
    for (name, operands) in [("MOV", &[r(0), Operand::Imm(256)][..]), ("MOVS", &[r(8), FLAGS, Operand::Imm(0)])] {
        for output in [Output::Object, Output::Assembly] {
            assert!(failure(&code.clone().inst(name, operands), &module, output).contains("cannot hold"));
        }
    }
}

#[test]
fn a_branch_grows_only_when_it_must() {
    for (nops, first) in [(1024, &[0xff, 0xe3][..]), (1025, &[0x00, 0xf0, 0x01, 0xbc])] {
        let (module, code) = start();
        let code = code.inst("B", &[block(2)]).block().nops(nops).block().inst("RET", &[]);
        assert!(bytes(&code, &module).starts_with(first));
        assert_eq!(code.text(&module).contains("b.w"), first.len() == 4);
    }
}

#[test]
fn a_branch_that_cannot_reach_is_an_error() {
    let (module, code) = start();
    let code = code.nops(200).inst("BCC", &[block(0), Operand::Imm(0), FLAGS]);
    assert!(failure(&code, &module, Output::Object).contains("`BCC` cannot reach"));
}

#[test]
fn branches_that_push_each_other_out_of_reach_all_grow() {
    const BRANCHES: usize = 40;
    // Each branch spans the next and only just reaches. The last does not.
    let (module, mut code) = start();
    for index in 0..BRANCHES {
        code = code.nops(1021).inst("B", &[block(2 * index + 4)]).block().nops(1).block();
    }
    let code = code.block().nops(2000).block().inst("RET", &[]);
    assert_eq!(code.text(&module).matches("b.w").count(), BRANCHES);
}

#[test]
fn a_table_is_padded_and_widens_with_its_owner() {
    let (module, code) = start();
    let with_gap = |nops| code.clone().table(&[1, 2, 1]).block().nops(nops).block().inst("RET", &[]);
    assert!(bytes(&with_gap(253), &module).starts_with(&[0xdf, 0xe8, 0, 0xf0, 2, 255, 2, 0, 0, 0xbf]));
    assert!(bytes(&with_gap(254), &module).starts_with(&[0xdf, 0xe8, 0x10, 0xf0, 3, 0, 1, 1, 3, 0, 0, 0xbf]));
    assert!(with_gap(1).text(&module).contains(".LJT0_0:\n\t.byte (.LBB0_1-.LJT0_0)/2\n"));
}

#[test]
fn relocations_move_with_the_branches_before_them() {
    let (mut module, code) = start();
    let callee = Operand::Symbol(module.declare("g"), 0);
    let code = code.inst("BL", &[callee]).inst("B", &[block(2)]).block().nops(2000).block().inst("BL", &[callee]);
    let compiled = code.emit(&module, Output::Object).unwrap();
    assert_eq!(compiled.relocations().iter().map(|relocation| relocation.offset).collect::<Vec<_>>(), [0, 4008]);
    assert!(compiled.bytes().ends_with(&[0xff, 0xf7, 0xfe, 0xff]));
}

#[test]
fn expands_templates() {
    let (mut module, code) = start();
    let mut asm = template("op $0, ${1}, $2, $$3 $(a$|b$) ${:private}x${:uid}");
    let kinds = [AsmOperandKind::Output { early: false }, AsmOperandKind::Input, AsmOperandKind::Input];
    asm.operands = kinds.map(|kind| AsmOperand::new(kind, "X")).to_vec();
    let inputs = [Operand::Imm(-5), Operand::Symbol(module.declare("a b"), 4)];
    let code = code.assembly(asm.clone(), &[r(3)], &inputs).assembly(asm, &[r(4)], &inputs);
    assert_eq!(code.text(&module), "f:\n\top r3, -5, \"a b\"+4, $3 a .Lx0\n\top r4, -5, \"a b\"+4, $3 a .Lx2\n");
    assert!(failure(&code, &module, Output::Object).contains("Output::Mixed"));
}

#[test]
fn refuses_malformed_templates() {
    let (module, code) = start();
    for text in ["$", "$0", "${0", "$x", "$(a", "$($($)$)", "${:nothing}", "$99999999999999999999", "$é"] {
        let code = code.clone().assembly(template(text), &[], &[]);
        assert!(failure(&code, &module, Output::Assembly).starts_with("inline assembly"), "{text}");
    }
}

#[test]
fn a_blank_template_has_no_bytes() {
    let (module, code) = start();
    assert_eq!(bytes(&code.assembly(template(" \n\t"), &[], &[]).inst("RET", &[]), &module), [0x70, 0x47]);
}

#[test]
fn branches_allow_for_the_size_of_inline_assembly() {
    let many = "nop.w; ".repeat(513);
    for (text, is_long) in [("1: nop\n.word 1, 2", false), (&many, true), ("x: .space 4096", true), (".rept 9", true)] {
        let (module, code) = start();
        let code = code.inst("B", &[block(2)]).block().assembly(template(text), &[], &[]).block().inst("RET", &[]);
        assert_eq!(code.text(&module).contains("b.w"), is_long, "{text}");
    }
}
