//! More features, registers and register units than one word can count, and registers of 256 and 512 bits.

use crate::target::{Small, assert_lines};

// It has rules only for what the tests do, which draws warnings.
#[allow(dead_code, deprecated)]
mod rules {
    tinsel::rules!("tests/machines/large.pat");
}

static LARGE: Small = Small(&rules::RULES);

/// A function that holds this many values of a type at once, and then stores their sum.
fn crowded(ty: &str, bytes: usize, count: usize) -> String {
    let mut body = String::new();
    for n in 0..count {
        body += &format!("%at{n} = G_PTR_ADD %p, s64 {}\n", bytes * (n % 3) + n % 5);
        body += &format!("%v{n}:{ty} = G_LOAD %at{n} :: (volatile load ({ty}), align 1)\n");
    }
    body += &format!("%sum1 = G_ADD %v{}, %v{}\n", count - 1, count - 2);
    body.extend((2..count).map(|n| format!("%sum{n} = G_ADD %sum{}, %v{}\n", n - 1, count - 1 - n)));
    format!("function @f(%p: p0) {{\n{body}G_STORE %sum{}, %p :: (store ({ty}), align 1)\nG_RETURN\n}}", count - 1)
}

fn spills(assembly: &str) -> usize {
    assembly.lines().filter(|line| line.starts_with("store") && line.contains(" sp,")).count()
}

#[test]
fn every_register_is_allocated() {
    assert_eq!(spills(&LARGE.run(&crowded("s64", 8, 79))), 0);
    assert!((21..=23).contains(&spills(&LARGE.run(&crowded("s64", 8, 100)))));
}

#[test]
fn features_past_the_64th_are_told_apart() {
    let assembly = LARGE.run("function @f(%a: s64) -> s64 {\n%twice = G_ADD %a, %a\nG_RETURN %twice\n}");
    assert_lines(&assembly, &["add r76, r76, r76"]);
}

#[test]
fn wide_vectors_are_allocated_and_spilled() {
    for (ty, bytes, registers) in [("<8 x s32>", 32, 32), ("<16 x s32>", 64, 16)] {
        assert_eq!(spills(&LARGE.run(&crowded(ty, bytes, registers))), 0);
        assert!(spills(&LARGE.run(&crowded(ty, bytes, registers + 4))) >= 4);
    }
}

#[test]
fn words_parts_and_pairs_lie_where_they_are_declared() {
    let bytes: String = (0..64).map(|byte| format!("\\{byte:02x}")).collect();
    LARGE.run(&format!(
        r#";! trials: 0
        ;! call: upper_half("{bytes}") = 0x333231302f2e2d2c
        ;! call: zeroed("{bytes}") = 0x0f0e0d0c
        phase final
        function @upper_half(p0) -> s64 {{
          $z1 = LOAD512 $r76, 0
          $r76 = MIDDLE $y3
          RET reads($r76)
        }}
        function @zeroed(p0) -> s64 {{
          $y0 = LOAD256 $r76, 0
          $x0 = LOAD128 $r76
          $r76 = MIDDLE $y0
          RET reads($r76)
        }}"#
    ));
}
