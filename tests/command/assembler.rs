//! Assembly as input: what is refused and where, the limits, and random damage to good files.

use std::time::{Duration, Instant};

use tinsel::{Compiler, Language, SourceText};

use crate::{Folder, assert_mentions};

fn m4() -> Compiler {
    Compiler::new().target("thumbv7em-none-eabihf").cpu("cortex-m4")
}

fn assemble(compiler: &Compiler, text: &[u8]) -> Result<Vec<u8>, String> {
    compiler
        .read(Language::Assembly, text)
        .unwrap()
        .object()
        .map_err(|error| SourceText::new("x.s", text).render(&error))
}

#[track_caller]
fn assert_refused(compiler: &Compiler, cases: &[(&str, &str, &str)]) {
    for &(text, place, cause) in cases {
        let Err(message) = assemble(compiler, text.as_bytes()) else { panic!("this is accepted: {text}") };
        assert_mentions(&message, &[&format!("x.s:{place}"), cause]);
    }
}

#[test]
fn wrong_instructions_are_refused_at_their_place() {
    assert_refused(
        &m4(),
        &[
            ("nop\n  frob r0", "2:3", "unknown instruction `frob`"),
            ("add r0, r1, [r2]", "1:13", "no form of `add`"),
            ("ldr r0, [r1, #4096]", "1:15", "-255 to 4095"),
            ("mov r0, #0x12345", "1:", "74565 does not fit"),
            ("cmp r0, #1 << 32", "1:", "does not fit"),
            ("adds.n r8, r1, r2", "1:1", "no encoding of 2 bytes"),
            ("umull r0, r0, r1, r2", "1:1", "do not go together"),
            ("ldr r0, [r0], #4", "1:1", "do not go together"),
            ("vpush {s0, s2}", "1:", "list of registers"),
            ("vadd.f64 d0, d1, d2", "1:1", "`fp64`"),
            ("mrs r0, cpsr", "1:1", "the CPU does not have"),
            (".cpu cortex-m3\n.fpu softvfp\nsmlad r0, r0, r0, r0", "3:1", "`dsp`"),
            ("moveq r0, r1", "1:1", "in no block"),
            ("it eq\nmovne r0, r1", "2:1", "the condition `eq`"),
            ("ite eq\nmoveq r0, r1\nmov r0, r2", "3:1", "the condition `ne`"),
            ("itt eq\nbxeq lr\nmoveq r0, r1", "2:1", "must be the last"),
            ("nop\nitt eq\nmoveq r0, r1", "2:1", "governs more"),
            ("cbz r0, 1f\n.space 200\n1:", "1:1", "cannot reach"),
            ("b.n 1f\n.space 3000\n1:", "1:1", "cannot reach"),
            ("ldr r0, =0x12345678\n.space 5000", "1:1", "cannot reach"),
            ("nop; b 1f", "1:6", "the label `1:` is not defined"),
            ("b 1b", "1:3", "nothing before it defines"),
            ("ldr r0, x\n.data\nx:", "1:1", "another section"),
            ("mov r0, #UNKNOWN", "1:1", "`UNKNOWN` is not defined"),
            (".byte 1\nnop", "2:1", "not aligned"),
            (".arm\nmov r0, r1", "2:1", "another instruction set"),
            (".syntax divided\nadd r0, r1", "2:1", "unified"),
        ],
    );
    assert_refused(
        &Compiler::new().target("aarch64-linux-gnu"),
        &[
            ("add xzr, x1, #1", "1:", "no form of `add`"),
            ("ldr x0, [xzr]", "1:10", "no form of `ldr`"),
            ("mov x0, #0x12345", "1:", "does not fit"),
            ("ldadd x0, x1, [x2]", "1:1", "`lse`"),
        ],
    );
}

#[test]
fn wrong_directives_are_refused_at_their_place() {
    assert_refused(
        &m4(),
        &[
            (".frob", "1:1", "unknown directive"),
            ("x:\nx:", "2:1", "defined twice"),
            (".byte 256", "1:1", "does not fit in 8 bits"),
            (".word 1 / 0", "1:1", "divides by zero"),
            (".word 1 2", "1:9", "the end of the statement"),
            (".word 99999999999999999999", "1:7", "64 bits"),
            (".word a + b", "1:1", "two addresses"),
            (".word a - b", "1:1", "no relocation"),
            (".set a, b\n.set b, a\n.word a", "3:1", "defined by itself"),
            (".ascii \"open", "1:8", "does not end"),
            ("nop /* open", "1:5", "does not end"),
            (".bss\n.byte 1", "2:1", "nothing but zeros"),
            (".space 8\n.org 4", "2:1", "goes back"),
            (".space -1", "1:1", "negative"),
            ("a: .space b - a + 1\nb:", "1:4", "never settles"),
            (".balign 3", "1:9", "power of two"),
            (".if UNKNOWN\n.endif", "1:5", "not defined"),
            ("nop\n.if 1", "2:1", "no `.endif`"),
            (".macro m", "1:1", "no `.endm`"),
            (".macro m a\nfrob \\a\n.endm\n\n m 5", "5:2", "in the macro `m`: `frob 5`"),
            (".rept 2\n nop\n frob\n.endr", "3:2", "unknown instruction"),
            (".error \"not for this chip\"", "1:1", "not for this chip"),
            ("#ifdef X\n#endif", "1:1", "C preprocessor"),
            (".cpu z80", "1:1", "`z80` is not supported"),
            (".incbin \"Cargo.toml\"", "1:1", "no folder"),
        ],
    );
}

#[test]
fn what_is_past_a_limit_is_refused_quickly() {
    let doubling = |lines: &dyn Fn(usize) -> String| (0..60).map(lines).collect::<String>();
    let macros = doubling(&|n| format!(".macro m{n}\nm{0}\nm{0}\n.endm\n", n + 1)) + ".macro m60\n.endm\nm0";
    let symbols = doubling(&|n| format!(".set s{n}, s{0} + s{0}\n", n + 1)) + ".set s60, 1\n.word s0";
    let (nested, long) = (format!(".word {}1", "(".repeat(100_000)), format!(".word a{}", " + a".repeat(100_000)));
    let started = Instant::now();
    assert_refused(
        &m4(),
        &[
            (".macro m\nm\n.endm\nm", "4:1", "100 deep"),
            (".macro m a\nm \\a\\a\\a\\a\n.endm\nm x", "4:1", "64 MiB"),
            (".rept 1 << 40\n.endr", "1:1", "1048576 statements"),
            (".rept 1000\n.rept 1000\n.rept 1000\n.endr\n.endr\n.endr", "", "1048576 statements"),
            (&macros, "243:1", "1048576 statements"),
            (&symbols, "", "2048 terms"),
            (&nested, "1:", "64 deep"),
            (&long, "1:", "128 operators"),
            (".space 1 << 31, 1\n.space 1", "2:1", "does not fit in section"),
            (".fill 1 << 62, 8, 1", "1:1", "does not fit in section"),
            (".bss\n.org 1 << 40", "2:1", "does not fit in section"),
            (".p2align 31", "1:10", "0 to 30"),
        ],
    );
    assert!(started.elapsed() < Duration::from_secs(120));
}

#[test]
fn line_endings_and_a_byte_order_mark_change_nothing() {
    for text in [THUMB[0], THUMB[1], SHARED[0], SHARED[1]] {
        let saved = format!("\u{feff}{}", text.replace('\n', "\r\n"));
        assert_eq!(assemble(&m4(), saved.trim_end().as_bytes()).unwrap(), assemble(&m4(), text.as_bytes()).unwrap());
    }
}

#[test]
fn the_command_assembles_files_that_include_others() {
    let folder = Folder::with(&[
        ("good.s", b".warning \"take care\"\n.include \"part.inc\"\n"),
        ("part.inc", b"bx lr\n"),
        ("bad.s", b"nop\n.include \"bad.inc\"\n"),
        ("bad.inc", b"/* a\nb */ nop; frob\n"),
        ("circle.s", b".include \"circle.s\"\n"),
    ]);
    let finished = folder.run("compile good.s -o good.o");
    assert_mentions(&finished.stderr, &["warning: take care", "good.s:1:1"]);
    assert!(folder.read("good.o").windows(2).any(|code| code == [0x70, 0x47]));
    assert_mentions(&folder.run("compile bad.s -o bad.o").stderr, &["bad.s:2:1", "in `bad.inc`, line 2: `frob`"]);
    assert_mentions(&folder.run("compile circle.s -o circle.o").stderr, &["100 deep"]);
    assert_mentions(&folder.run("compile good.s").stderr, &["only become an object"]);
}

#[test]
fn an_error_in_inline_assembly_shows_its_statement_and_its_line() {
    let function = |template: &str| {
        format!(
            "define void @f(i32 %x) {{\n  call void asm \"nop\", \"\"()\n  call void asm \"{template}\", \"r\"(i32 %x)\n  ret void\n}}\n"
        )
    };
    for (template, words) in
        [("nop\\0Afrob $0", &["unknown instruction", "`frob r0`"][..]), ("it eq", &["ends within a block"])]
    {
        let finished = Folder::with(&[("x.ll", function(template).as_bytes())]).run("compile x.ll -o x.o");
        assert_mentions(&finished.stderr, &[words, &["x.ll:3:"]].concat());
    }
}

const THUMB: [&str; 3] = [
    include_str!("../assembly/thumb_spellings.s"),
    include_str!("../assembly/thumb_labels.s"),
    include_str!("../assembly/mve.s"),
];
const AARCH64: &str = include_str!("../assembly/aarch64_spellings.s");
const SHARED: [&str; 2] = [include_str!("../assembly/directives.s"), include_str!("../assembly/macros.s")];
const EDGES: [&str; 14] = [
    "0",
    "-1",
    "255",
    "0x7fffffffffffffff",
    "0x8000000000000000",
    "1 << 31",
    ".",
    "1f",
    "(",
    "\"",
    "\\",
    "'",
    "\u{e9}",
    "",
];

/// Some lines of a file, in which some words are others from any line, or awkward ones.
fn damaged(text: &str, rng: &mut fastrand::Rng) -> Vec<u8> {
    let lines: Vec<_> = text.split_inclusive(['\n', ';']).collect();
    let words_of = |line| str::split_inclusive(line, [' ', '\t', ',', '#', '[', ']', '\n', ';']);
    let first = rng.usize(0..lines.len());
    let part = if rng.u8(..16) == 0 { &lines[..] } else { &lines[first..lines.len().min(first + rng.usize(1..12))] };
    let mut words: Vec<&str> = part.iter().copied().flat_map(words_of).collect();
    for _ in 0..rng.usize(1..4) {
        let (at, other) = (rng.usize(0..words.len()), Vec::from_iter(words_of(lines[rng.usize(0..lines.len())])));
        let new = if rng.bool() { EDGES[rng.usize(0..EDGES.len())] } else { other[rng.usize(0..other.len())] };
        match rng.u8(..3) {
            0 => words.insert(at, new),
            1 => words[at] = new,
            _ => {
                let end = words[at].char_indices().last().map_or(0, |last| last.0);
                words.splice(at..=at, [new, &words[at][end..]]);
            }
        }
    }
    let mut bytes = words.concat().into_bytes();
    if rng.u8(..8) == 0 && !bytes.is_empty() {
        let at = rng.usize(0..bytes.len());
        bytes[at] = rng.u8(..);
    }
    bytes
}

/// `ASSEMBLER_SEEDS` says how many texts to try.
#[test]
fn damaged_assembly_gives_an_object_or_an_error_with_its_place() {
    let count = std::env::var("ASSEMBLER_SEEDS").map_or(4000, |count| count.parse().unwrap());
    let (m55, aarch64) =
        (m4().target("thumbv8.1m.main-none-eabihf").cpu("cortex-m55"), Compiler::new().target("aarch64-linux-gnu"));
    let files = Vec::from_iter(
        THUMB.iter().chain(&SHARED).map(|&text| (&m55, text)).chain([(&aarch64, AARCH64), (&aarch64, SHARED[0])]),
    );
    let mut accepted = 0;
    for seed in 0..count {
        let rng = &mut fastrand::Rng::with_seed(seed);
        let (compiler, text) = files[rng.usize(0..files.len())];
        let text = damaged(text, rng);
        let outcome = std::panic::catch_unwind(std::panic::AssertUnwindSafe(|| assemble(compiler, &text)));
        let fault = match outcome {
            Ok(Ok(object)) => object::File::parse(&*object).map(|_| accepted += 1).err().map(|error| error.to_string()),
            Ok(Err(message)) => {
                (!message.contains("x.s:") && !message.contains("not enough memory")).then_some(message)
            }
            Err(_) => Some("it panics".to_owned()),
        };
        assert!(fault.is_none(), "seed {seed}: {}\n{}", fault.unwrap_or_default(), String::from_utf8_lossy(&text));
    }
    assert!(accepted > count / 100, "only {accepted} texts get as far as an object");
}
