//! Sub-registers, a compound operand, and encodings whose length varies.

use object::{Object, ObjectSection};
use tinsel::mir::Operand;
use tinsel::{Language, Level};

use crate::target::{Small, assert_lines};

// It has rules only for what the tests do, which draws warnings.
#[allow(dead_code, deprecated)]
mod rules {
    tinsel::rules!("tests/machines/x86.pat");
}

static X86: Small = Small(&rules::RULES);

fn allocated(body: &str) -> String {
    format!("phase final\ndeclare @elsewhere\nfunction @f() {{\n{body}\n  RET\n}}\n")
}

#[test]
fn a_write_of_32_bits_zeroes_the_rest() {
    let assembly = X86.run(
        ";! call: sum(-1, -2) = 0xfffffffd
        function @sum(%a: s64, %b: s64) -> s64 {
          %x:s32 = G_TRUNC %a
          %y:s32 = G_TRUNC %b
          %sum = G_ADD %x, %y
          %wide:s64 = G_ZEXT %sum
          G_RETURN %wide
        }",
    );
    assert_lines(&assembly, &["addl %esi, %edi"]);
    assert!(!assembly.contains("mov"), "{assembly}");
}

#[test]
fn narrower_writes_keep_the_rest() {
    let assembly = X86.run(
        ";! call: low(0x1122334455667788, 0x0102) = 0x1122334455660102
        ;! call: high(0x1122334455667788, 0x01) = 0x1122334455660188
        ;! call: second(0x1122334455667788) = 0x77
        function @low(%old: s64, %new: s16) -> s64 {
          %kept = G_AND %old, -65536
          %wide:s64 = G_ZEXT %new
          %both = G_OR %kept, %wide
          G_RETURN %both
        }
        function @high(%old: s64, %new: s8) -> s64 {
          %kept = G_AND %old, -65281
          %wide:s64 = G_ZEXT %new
          %raised = G_SHL %wide, 8
          %both = G_OR %kept, %raised
          G_RETURN %both
        }
        function @second(%a: s64) -> s64 {
          %lowered = G_LSHR %a, 8
          %byte = G_AND %lowered, 255
          G_RETURN %byte
        }",
    );
    assert_lines(&assembly, &["movw %si, %di", "movb %cl, %ah", "movzbl %ah, %edi"]);
}

#[test]
fn a_class_of_one_part_is_a_fixed_register() {
    let assembly = X86.run(
        ";! call: shift(256, 4) = 16
        ;! call: same(3, 3) = 1
        function @shift(%a: s32, %n: s32) -> s32 {
          %shifted = G_LSHR %a, %n
          G_RETURN %shifted
        }
        function @same(%a: s64, %b: s64) -> s1 {
          %same = G_ICMP intpred(eq), %a, %b
          G_RETURN %same
        }",
    );
    assert_lines(&assembly, &["shrl %cl, %edi", "sete %dil"]);
}

const INDEXED: &str = r#"
    ;! call: add_element("\01\00\00\00\02\00\00\00\03\00\00\00", 1, 10) = 13
    function @add_element(%array: p0, %index: s64, %to: s32) -> s32 {
      %scaled = G_SHL %index, 2
      %element = G_PTR_ADD %array, %scaled
      %next = G_PTR_ADD %element, s64 4
      %loaded:s32 = G_LOAD %next :: (load (s32))
      %sum = G_ADD %to, %loaded
      G_RETURN %sum
    }"#;

#[test]
fn rules_build_a_compound_operand() {
    assert_lines(&X86.run(INDEXED), &["addl 4(%rdi,%rsi,4), %edx"]);
}

#[test]
fn a_view_names_the_components() {
    let compiler = X86.compiler().level(Level::None).stop_after("select").snapshots(true);
    let program = compiler.read(Language::Mir, INDEXED.as_bytes()).unwrap();
    let outcomes = program.outcomes(tinsel::codegen::emit::Output::Assembly).unwrap();
    let function = &outcomes[0].compiled.report.snapshots.last().unwrap().function;
    let mut insts = function.blocks().flat_map(|block| function.insts(block));
    let add = insts.find_map(|inst| function.view_if(inst, rules::op::view::ADD32m)).unwrap();
    assert!(matches!((add.m_base, add.m_disp, add.m_index, add.m_scale), (Operand::Value(_), 4, Operand::Value(_), 4)));
}

#[test]
fn spills_are_addressed_through_a_compound_operand() {
    let (mut loads, mut sums) = (String::new(), String::new());
    for n in 0..30 {
        loads += &format!("%at{n} = G_PTR_ADD %p, s64 {}\n%v{n}:s64 = G_LOAD %at{n} :: (volatile load (s64))\n", 8 * n);
        sums += &format!("%sum{} = G_ADD %sum{n}, %v{}\n", n + 1, 29 - n);
    }
    let assembly = X86.run(&format!("function @f(%p: p0, %sum0: s64) -> s64 {{\n{loads}{sums}G_RETURN %sum30\n}}"));
    assert!(assembly.contains(", 0(%rsp)") && assembly.contains(", 128(%rsp)"), "{assembly}");
}

/// The bytes are those of GNU `as`.
#[test]
fn lengths_follow_the_operands() {
    let cases: &[(&str, &[u8])] = &[
        ("$rax = LOAD32 $rcx, 0, $none, 1", &[0x8b, 0x01]),
        ("$r8d = LOAD32 $rcx, 0, $none, 1", &[0x44, 0x8b, 0x01]),
        ("$rax = LOAD64 $rcx, 0, $none, 1", &[0x48, 0x8b, 0x01]),
        ("$rax = LOAD32 $rbp, 0, $none, 1", &[0x8b, 0x45, 0x00]),
        ("$rax = LOAD32 $r13, 0, $none, 1", &[0x41, 0x8b, 0x45, 0x00]),
        ("$rax = LOAD32 $rsp, 0, $none, 1", &[0x8b, 0x04, 0x24]),
        ("$rax = LOAD32 $r12, -128, $none, 1", &[0x41, 0x8b, 0x44, 0x24, 0x80]),
        ("$rax = LOAD32 $rcx, 128, $none, 1", &[0x8b, 0x81, 0x80, 0, 0, 0]),
        ("$rdx = LOAD32 $rsi, -129, $r12, 8", &[0x42, 0x8b, 0x94, 0xe6, 0x7f, 0xff, 0xff, 0xff]),
        ("$al = SETE $zf", &[0x0f, 0x94, 0xc0]),
        ("$sil = SETE $zf", &[0x40, 0x0f, 0x94, 0xc6]),
        ("$edx = HIGH $rcx", &[0x0f, 0xb6, 0xd5]),
        ("$r13w = INSERT16 $r13w, $ax", &[0x66, 0x41, 0x89, 0xc5]),
    ];
    for (inst, bytes) in cases {
        let code = X86.code(&allocated(&format!("$zf = CMP $rax, $rax\n{inst}")));
        assert_eq!(&code[3..code.len() - 1], *bytes, "{inst}");
    }
}

#[test]
fn a_branch_relaxes_by_the_lengths_between() {
    // Each load has 8 bytes, and each at its shortest would have 2.
    let over = |last: &str| {
        let loads = "$rdx = LOAD32 $rsi, -129, $r12, 8\n".repeat(15);
        X86.code(&allocated(&format!("$zf = CMP $rax, $rcx\nJE $zf, %bb.end\nbb.next:\n{loads}{last}\nbb.end:")))
    };
    let near = over("$rdx = LOAD32 $rsi, 128, $rax, 8");
    assert_eq!((&near[3..5], near.len()), (&[0x74, 127][..], 5 + 127 + 1));
    let far = over("$r8 = LOAD32 $rsi, 128, $rax, 8");
    assert_eq!((&far[3..9], far.len()), (&[0x0f, 0x84, 128, 0, 0, 0][..], 9 + 128 + 1));
}

#[test]
fn a_relocation_moves_with_a_prefix() {
    let object = X86.object(&allocated("$eax = ADDRESS @elsewhere\n$r8d = ADDRESS @elsewhere"));
    let file = object::File::parse(&*object).unwrap();
    let offsets: Vec<_> = file.section_by_name(".text").unwrap().relocations().map(|(offset, _)| offset).collect();
    assert_eq!(offsets, [1, 5 + 2]);
}
