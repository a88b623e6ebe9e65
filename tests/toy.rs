//! Toy programs print on the simulator what they say that they print, and mistakes get their place and cause.

use std::io::Write;
use std::process::{Command, Stdio};

use tinsel::{Compiler, Language};

/// Runs a program that ends in `// Prints:` and its output, as it is read and as it is compiled.
fn check_output(text: &str) {
    let expected = text.split_once("// Prints:").expect("it says what it prints").1.replace("\n// ", "\n");
    for flags in [&["--stop-after=input", "--strict"][..], &["-O0"], &["-O2"]] {
        let mut run = Command::new(env!("CARGO_BIN_EXE_tinsel"));
        run.args(["run", "-", "--verify"])
            .args(flags)
            .stdin(Stdio::piped())
            .stdout(Stdio::piped())
            .stderr(Stdio::piped());
        let mut child = run.spawn().unwrap();
        child.stdin.take().unwrap().write_all(text.as_bytes()).unwrap();
        let output = child.wait_with_output().unwrap();
        assert!(output.status.success(), "{flags:?}: {}", String::from_utf8_lossy(&output.stderr));
        assert_eq!(String::from_utf8_lossy(&output.stdout), expected[1..], "{flags:?}:\n{text}");
    }
}

#[test]
fn samples() {
    let paths = std::fs::read_dir("examples").unwrap().map(|entry| entry.unwrap().path());
    let samples: Vec<_> = paths.filter(|path| Language::of_path(path) == Some(Language::Toy)).collect();
    assert!(samples.len() >= 4);
    samples.iter().for_each(|path| check_output(&std::fs::read_to_string(path).unwrap()));
}

#[test]
fn the_manual() {
    let manual = std::fs::read_to_string("docs/toy.md").unwrap();
    check_output(manual.split("```").find_map(|block| block.strip_prefix("toy\n")).unwrap());
}

#[test]
fn corners_of_the_language() {
    check_output(
        r#"extern fn printf(format: *u8, ...) -> i32;
struct Node { next: *Node, größe: i8 }
fn noisy(truth: bool) -> bool { printf("[%d]", truth); return truth; }
fn bump(count: *i16) { *count -= 1; }
fn main() -> i32 {
    let small: u8 = 200;
    printf("%d %d %d %u\n", small + 100, small as i8 >> 2, small << 9, (-7 / 2) as u32);
    printf(" %d\n", noisy(false) && noisy(true) || !noisy(false) || noisy(true));
    var count: i16 = -32768;
    bump(&count);
    let count = count as f32 / 2;
    printf("%.1f %d %llu\n", count, -count as i32 % 10, 0xffff_ffff_ffff_ffff / (3 as u64));
    var nodes: [Node; 3] = { { &nodes_end, 1 } };
    nodes[2] = nodes[0];
    var sum = 0;
    for i in 0 as u8..255 { if i == 3 { continue; } else if i == 6 { break; } sum += i as i32; }
    printf("%d %d %d %d\n", (&nodes[2] - 2).größe, nodes[2].next.größe, nodes[1].next == 0, sum);
    return 0;
}
static nodes_end: Node = { 0, -'\t' };
// Prints:
// 44 -14 144 4294967293
// [0][0] 1
// 16383.5 -3 6148914691236517205
// 1 -9 1 12
"#,
    );
}

#[test]
fn arrays_and_structs_are_values() {
    check_output(
        r#"extern fn printf(format: *u8, ...) -> i32;
struct Odd { bytes: [u8; 3] }
struct Wide { a: i64, b: [i32; 9] }
packed struct Packet { tag: u8, wide: Wide }
static odd: Odd = { { 1, 2, 3 } };
fn spoil() -> i32 { odd.bytes[0] = 50; return 4; }
fn total(odd: Odd, more: i32) -> i32 { return (odd.bytes[0] + odd.bytes[2]) as i32 + more; }
fn reversed(list: [u8; 3]) -> [u8; 3] { let other: [u8; 3] = { list[2], list[1], list[0] }; return other; }
fn bumped(wide: Wide) -> Wide { wide.a += 1; wide.b[8] -= 1; return wide; }
fn main() -> i32 {
    let copy = odd;
    printf("%d %d %d\n", total(odd, spoil()), total(copy, 0), reversed(odd.bytes)[2]);
    var packet: Packet = { 7 };
    packet.wide = bumped(bumped(packet.wide));
    printf("%d %lld %d %lld\n", packet.tag, bumped(packet.wide).a, packet.wide.b[8], packet.wide.a);
    return 0;
}
// Prints:
// 8 4 50
// 7 3 -2 2
"#,
    );
}

fn input_mir(text: &str) -> tinsel::Result<String> {
    Compiler::new().stop_after("input").read(Language::Toy, text.as_bytes())?.mir()
}

#[test]
fn qualifiers_and_packing_reach_memory_operands() {
    let mir =
        input_mir("packed struct P { a: u8, b: u32 } fn f(p: *volatile space(2) P) -> u32 { return p.b; }").unwrap();
    assert!(mir.contains("(volatile load (s32), align 1, addrspace 2)"), "{mir}");
}

#[test]
fn line_endings_tabs_and_a_byte_order_mark_change_nothing() {
    let text = std::fs::read_to_string("examples/sort.toy").unwrap();
    assert_eq!(input_mir(&text.replace('\n', "\r")), input_mir(&text));
    assert_eq!(input_mir(&format!("\u{feff}{}", text.replace('\n', "\r\n").replace("    ", "\t"))), input_mir(&text));
}

#[test]
fn mistakes() {
    // The error's place is marked with `»`.
    let cases = [
        ("fn f() { let x = 1 »}", "expected `;`, found `}`"),
        ("fn f() {»", "expected `}`, but the file ends"),
        ("fn f() { f(»\"x); }", "this quote is never closed"),
        ("fn f() { let »if = 1; }", "expected a name, found `if`"),
        ("const X = »1x;", "`1x` is no number"),
        ("const X = 1 »/ 0;", "`1 / 0` has no value of up to 128 bits"),
        ("fn f(x: »int) {}", "there is no type `int`"),
        ("fn f() -> i32 { return »y; }", "`y` is not defined"),
        ("fn f() {} static »f: u8;", "`f` is defined twice"),
        ("fn f(x: u8, y: i8) -> u8 { return x + »y; }", "expected `u8`, found `i8`"),
        ("fn f() -> u8 { return »256; }", "256 does not fit in `u8`"),
        ("fn f(x: i32) { if »x {} }", "expected `bool`, found `i32`"),
        ("fn f(x: f32) -> f32 { return x »% x; }", "`%` does not apply to `f32`"),
        ("fn f(x: f32) -> *u8 { return »x as *u8; }", "`f32` cannot be converted to `*u8`"),
        ("fn f(p: *volatile u8) -> *u8 { return »p; }", "expected `*u8`, found `*volatile u8`"),
        ("fn f(p: *space(1) u8) -> *u8 { return »p; }", "expected `*u8`, found `*space(1) u8`"),
        ("fn f() { let x = 1; »x = 2; }", "this cannot be changed"),
        ("fn f() { »f(1); }", "`f` takes 0 arguments, not 1"),
        ("fn f() { let x = »f(); }", "`f` returns nothing"),
        ("fn »f(x: bool) -> i32 { if x { return 1; } }", "the function may end without returning `i32`"),
        ("fn f() { loop {} »f(); }", "this statement can never run"),
        ("fn f() { »break; }", "this is not in a loop"),
        ("static a: [u8; 2]; fn f() { a[»2] = 0; }", "`[u8; 2]` has no element 2"),
        ("static a: [u8; 1] = { 1, »2 };", "`[u8; 1]` has no member for this"),
        ("static »a: [[u64; 65536]; 65536];", "`[[u64; 65536]; 65536]` is larger than 1 GiB"),
        ("struct S { a: u8 } fn f(s: *S) { s.»b = 0; }", "`S` has no member `b`"),
        ("struct S { »a: S }", "`S` must be defined before this"),
        ("struct S { a: u8 } fn f(s: S) -> bool { return s »== s; }", "`==` does not apply to `S`"),
        ("struct S { a: u8 } fn f(s: S) -> *S { return »s as *S; }", "`S` cannot be used as a value"),
        ("struct S { a: u8 } fn f(s: S) -> S { »f(s).a = 1; }", "this cannot be changed"),
        ("struct S { a: [u8; 0] } fn »f(s: S) {}", "an empty struct or array cannot be passed"),
        ("extern fn f(a: i32, ...); fn g(a: [u8; 2]) { f(0, »a); }", "cannot be an unnamed argument"),
        ("packed struct S { a: u32 } fn f(s: *S) { let p = &»s.a; }", "not aligned as `*u32` must be"),
    ];
    for (marked, expected) in cases {
        let error = input_mir(&marked.replace('»', "")).expect_err(marked);
        assert!(error.message().contains(expected), "{marked}: {error}");
        assert_eq!(error.origin().offset(), marked.find('»'), "{marked}: {error}");
    }
}

#[test]
fn nesting_is_bounded_whatever_its_form() {
    for (open, close) in [("(", ")"), ("-", ""), ("x + ", ""), ("", " as i32"), ("f(", ")"), ("(", " + x + x)")] {
        let nested =
            |depth| format!("fn f(x: i32) -> i32 {{ return {}x{}; }}", open.repeat(depth), close.repeat(depth));
        input_mir(&nested(40)).unwrap();
        assert!(input_mir(&nested(20_000)).unwrap_err().message().contains("nest at most"), "{open}x{close}");
    }
    input_mir(&format!("fn f(x: bool) {{ {} {} }}", "while x {".repeat(125), "}".repeat(125))).unwrap();
    input_mir(&format!("fn f(x: i32) -> i32 {{ return {}x{}; }}", "f(".repeat(125), ")".repeat(125))).unwrap();
}
