//! A register that is always zero.

use crate::target::{Small, assert_lines};

// It has rules only for what the tests do, which draws warnings.
#[allow(dead_code, deprecated)]
mod rules {
    tinsel::rules!("tests/machines/riscv.pat");
}

static RISCV: Small = Small(&rules::RULES);

#[test]
fn rules_read_it() {
    let assembly = RISCV.run(
        ";! call: negate(5) = -5
        function @negate(%a: s64) -> s64 {
          %negated = G_SUB 0, %a
          G_RETURN %negated
        }
        function @clear_if_zero(%p: p0, %a: s64) {
          %is_zero = G_ICMP intpred(eq), %a, 0
          G_BRCOND %is_zero, %bb.clear
          G_BR %bb.done
        bb.clear:
          G_STORE s64 0, %p :: (store (s64))
          G_BR %bb.done
        bb.done:
          G_RETURN
        }",
    );
    assert_lines(&assembly, &["sub x10, x0, x10", "sd x0, 0(x10)"]);
    assert!(assembly.contains("beq x11, x0, "), "{assembly}");
}

#[test]
fn a_write_vanishes() {
    let assembly = RISCV.run(
        r#";! call: touch("abcdefgh") = 0
        function @touch(%p: p0) -> s64 {
          %loaded:s64 = G_LOAD %p :: (volatile load (s64))
          %nothing = G_AND %loaded, 0
          G_RETURN %nothing
        }"#,
    );
    assert_lines(&assembly, &["ld x0, 0(x10)", "add x10, x0, x0"]);
}

#[test]
fn a_shortening_can_ask_for_it() {
    let code = RISCV.code("phase framed\nfunction @f() {\n$x10 = ADDI $x0, 5\n$x10 = ADDI $x10, 5\nRET\n}");
    assert_eq!(code[..6], [0x15, 0x45, 0x13, 0x05, 0x55, 0x00]);
}

/// There are more constants than registers, and each is needed twice.
#[test]
fn constants_made_from_it_are_made_again_and_it_holds_no_value() {
    let constants: String = (0..12).map(|n| format!("%k{n}:s64 = G_CONSTANT {}\n", 100 + n)).collect();
    let sums: String = (0..24).map(|n| format!("%sum{} = G_ADD %sum{n}, %k{}\n", n + 1, n % 12)).collect();
    let assembly = RISCV
        .run(&format!(";! call: f(1) = 2533\nfunction @f(%sum0: s64) -> s64 {{\n{constants}{sums}G_RETURN %sum24\n}}"));
    assert!(!assembly.contains("sp") && !assembly.contains("addi x0") && !assembly.contains("add x0"), "{assembly}");
}

#[test]
fn what_reads_it_leaves_a_loop() {
    let assembly = RISCV.run(
        ";! call: count(6, 2) = 0
        ;! skip: count
        function @count(%from: s64, %by: s64) -> s64 {
          G_BR %bb.loop
        bb.loop:
          %left:s64 = G_PHI %from, %bb.entry, %next, %bb.loop
          %step = G_SUB 0, %by
          %next = G_ADD %left, %step
          %is_done = G_ICMP intpred(eq), %next, 0
          G_BRCOND %is_done, %bb.done
          G_BR %bb.loop
        bb.done:
          G_RETURN %next
        }",
    );
    assert!(assembly.find("sub x11, x0, x11").is_some_and(|at| Some(at) < assembly.find(".LBB")), "{assembly}");
}
