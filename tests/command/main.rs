//! The `tinsel` command as a build system sees it: exit statuses, messages and output files.

mod assembler;
#[cfg(all(target_os = "linux", any(target_arch = "x86_64", target_arch = "aarch64")))]
mod native;
#[cfg(target_os = "linux")]
mod output;
mod simulator;

use std::fs;
use std::io::Write;
use std::process::{Command, Stdio};

use tempfile::TempDir;

const SCALE: &str = "define i32 @scale(i32 %a, i32 %b) {
  %shifted = shl i32 %b, 2
  %sum = add i32 %a, %shifted
  ret i32 %sum
}
";

struct Folder(TempDir);

struct Finished {
    status: i32,
    stdout: String,
    stderr: String,
}

impl Folder {
    fn with(files: &[(&str, &[u8])]) -> Folder {
        let folder = TempDir::new().unwrap();
        files.iter().for_each(|(name, bytes)| fs::write(folder.path().join(name), bytes).unwrap());
        Folder(folder)
    }

    fn command(&self, arguments: &str) -> Command {
        let mut command = Command::new(env!("CARGO_BIN_EXE_tinsel"));
        command.args(arguments.split(' ')).current_dir(self.0.path());
        command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped());
        command
    }

    fn run_with_input(&self, arguments: &str, input: &str) -> Finished {
        let mut child = self.command(arguments).spawn().unwrap();
        child.stdin.take().unwrap().write_all(input.as_bytes()).unwrap();
        let output = child.wait_with_output().unwrap();
        let text = |bytes| String::from_utf8(bytes).unwrap();
        Finished { status: output.status.code().unwrap(), stdout: text(output.stdout), stderr: text(output.stderr) }
    }

    fn run(&self, arguments: &str) -> Finished {
        self.run_with_input(arguments, "")
    }

    #[track_caller]
    fn succeeds(&self, arguments: &str) -> String {
        let finished = self.run(arguments);
        assert_eq!(finished.status, 0, "{}", finished.stderr);
        finished.stdout
    }

    fn read(&self, name: &str) -> Vec<u8> {
        fs::read(self.0.path().join(name)).unwrap()
    }
}

#[track_caller]
fn assert_mentions(text: &str, words: &[&str]) {
    words.iter().for_each(|word| assert!(text.contains(word), "no `{word}` in:\n{text}"));
}

fn many_functions(count: usize) -> String {
    (0..count).map(|index| SCALE.replace("scale", &format!("scale{index}"))).collect()
}

#[test]
fn bad_input_is_placed_and_explained_and_spares_the_output() {
    let invoke =
        "declare void @g()\ndefine void @f() {\n  invoke void @g() to label %a unwind label %a\na:\n  ret void\n}\n";
    let cases: [(&[u8], &[&str]); 6] = [
        (b"BC\xc0\xde\x35\x14\0\0", &["in.ll:1:1", "bitcode", "llvm-dis"]),
        (b"define void @f(i32* %p) {\n  ret void\n}\n", &["in.ll:1:", "pointer"]),
        (b"\ntarget triple = \"riscv32-unknown-elf\"\n", &["in.ll:2:", "riscv32", "such as"]),
        (invoke.as_bytes(), &["in.ll:3:3", "invoke", "personality"]),
        (&SCALE.as_bytes()[..70], &["in.ll:", "end"]),
        (b"define i32 @f(i64 %a) {\n  %b = add i32 %a, 1\n  ret i32 %b\n}\n", &["in.ll:2:", "64"]),
    ];
    for (text, words) in cases {
        let folder = Folder::with(&[("in.ll", text), ("out.o", b"as it was")]);
        let finished = folder.run("compile in.ll -o out.o");
        assert_eq!(finished.status, 1, "{}", finished.stderr);
        assert_mentions(&finished.stderr, words);
        assert_eq!(folder.read("out.o"), b"as it was");
        assert_eq!(fs::read_dir(folder.0.path()).unwrap().count(), 2, "a temporary file is left");
    }
}

#[test]
fn a_wrong_call_has_status_two() {
    let folder = Folder::with(&[("in.ll", SCALE.as_bytes())]);
    for (arguments, word) in [
        ("compile", "FILE"),
        ("compile in.ll -O7", "possible values"),
        ("compile in.ll -j 0", "zero"),
        ("compile in.ll --stop-after nothing", "legalize"),
        ("compile in.ll --disable select", "optional"),
        ("compile in.ll --stop-after select -o out.o", "--emit mir"),
    ] {
        let finished = folder.run(arguments);
        assert_eq!(finished.status, 2, "{arguments}");
        assert_mentions(&finished.stderr, &[word]);
    }
}

#[test]
fn the_ending_chooses_the_output() {
    let folder = Folder::with(&[("in.ll", SCALE.as_bytes())]);
    for (name, start) in [("out.o", &b"\x7fELF"[..]), ("out.s", b"\t.arch"), ("out.mir", b"mir 1")] {
        folder.succeeds(&format!("compile in.ll -o {name}"));
        assert!(folder.read(name).starts_with(start), "{name}");
    }
}

#[test]
fn standard_input_may_hold_any_language() {
    let folder = Folder::with(&[]);
    let mir = folder.run_with_input("compile - --stop-after input", SCALE).stdout;
    for text in [SCALE, &mir, &format!("\u{feff}{}", SCALE.replace('\n', "\r\n"))] {
        assert_mentions(&folder.run_with_input("compile -", text).stdout, &["add.w r0, r0, r1, lsl #2"]);
    }
}

#[test]
fn threads_change_neither_the_output_nor_the_error() {
    let good = many_functions(40);
    let bad = good.replace("shl i32", "shl i64");
    let folder = Folder::with(&[("good.ll", good.as_bytes()), ("bad.ll", bad.as_bytes())]);
    for threads in [1, 4] {
        folder.succeeds(&format!("compile good.ll -j {threads} -o {threads}.o"));
        assert_mentions(&folder.run(&format!("compile bad.ll -j {threads}")).stderr, &["bad.ll:2:"]);
    }
    assert_eq!(folder.read("1.o"), folder.read("4.o"));
}

#[test]
fn the_first_error_in_the_file_is_reported_whichever_pass_finds_it() {
    let emitting = "define void @emitting() {\n  call void asm sideeffect \"nop $9\", \"\"()\n  ret void\n}\n";
    let legalizing = "define void @legalizing(...) {\n  musttail call void @reading()\n  ret void\n}\n";
    let reading = "define void @reading() {\n  nonsense\n}\n";
    for functions in [[emitting, legalizing, reading], [legalizing, reading, emitting], [reading, emitting, legalizing]]
    {
        let folder = Folder::with(&[("bad.ll", (SCALE.to_owned() + &functions.concat()).as_bytes())]);
        assert_mentions(&folder.run("compile bad.ll -O2 -j 1 -o bad.o").stderr, &["bad.ll:7:"]);
    }
}

#[test]
fn a_function_compiles_the_same_alone_and_among_others() {
    let attributes =
        ["", "noinline optnone", "minsize", "\"target-cpu\"=\"cortex-m55\"", "\"target-cpu\"=\"cortex-m3\""];
    let function = |(index, attribute)| {
        format!(
            "define i32 @sum{index}(ptr %p, i32 %n) {attribute} {{
entry:
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %next, %loop ]
  %sum = phi i32 [ 0, %entry ], [ %more, %loop ]
  %at = getelementptr i16, ptr %p, i32 %i
  %half = load i16, ptr %at
  %word = sext i16 %half to i32
  %more = add i32 %sum, %word
  %next = add i32 %i, 1
  %done = icmp eq i32 %next, %n
  br i1 %done, label %end, label %loop
end:
  ret i32 %more
}}
"
        )
    };
    let functions: Vec<String> = attributes.into_iter().enumerate().map(function).collect();
    let code = |text: &str| {
        let finished = Folder::with(&[]).run_with_input("compile - -O2 -j 1", text);
        assert_eq!(finished.status, 0, "{}", finished.stderr);
        let is_instruction = |line: &&str| line.starts_with('\t') && !line.starts_with("\t.");
        // Labels hold the function's number.
        let without_label = |line: &str| line.split(".L").next().unwrap().to_owned();
        finished.stdout.lines().filter(is_instruction).map(without_label).collect::<Vec<_>>()
    };
    let alone: Vec<_> = functions.iter().map(|function| code(function)).collect();
    assert!(
        alone[1..].iter().all(|other| other.len() > 4) && alone[0] != alone[1] && alone[3] != alone[4],
        "{alone:?}"
    );
    assert_eq!(code(&functions.concat()), alone.concat());
}

#[test]
fn rules_load_at_run_time_and_explain_their_misses() {
    let rules = "select aligned_word: G_LOAD:s32(p) mem(size == 4, align >= 4) => LDRi(p, 0);";
    let load = |name, align| {
        format!("define i32 @{name}(ptr %p) {{\n  %v = load i32, ptr %p, align {align}\n  ret i32 %v\n}}\n")
    };
    let text = load("aligned", 4) + &load("packed", 2);
    let folder = Folder::with(&[("in.ll", text.as_bytes()), ("my.pat", rules.as_bytes())]);
    assert_mentions(
        &folder.succeeds("select in.ll --rules my.pat --explain"),
        &["; aligned_word\n", "; load_word\n", "not aligned_word (my.pat:1): needs align >= 4, the access has align 2"],
    );
}

#[test]
fn explain_says_why_neighbouring_accesses_stay_apart() {
    let sum = |name, align| {
        format!(
            "define i32 @{name}(ptr %p) {{\n  %q = getelementptr i8, ptr %p, i32 4\n  %a = load i32, ptr %p, align {align}\n  \
             %b = load i32, ptr %q, align {align}\n  %r = add i32 %a, %b\n  ret i32 %r\n}}\n"
        )
    };
    let text = sum("aligned", 4) + &sum("packed", 2);
    assert_mentions(
        &Folder::with(&[("in.ll", text.as_bytes())]).succeeds("compile in.ll --emit mir --explain"),
        &["in.ll:3: merge-accesses: neighbouring accesses are merged", "in.ll:11: group-accesses", "aligned to a word"],
    );
}

#[test]
fn a_wrong_rule_stops_the_compile() {
    let rules = b"combine halve: G_SDIV:s32(x, 2) => G_ASHR(x, 1);";
    let folder = Folder::with(&[("in.ll", SCALE.as_bytes()), ("my.pat", rules)]);
    // No solver can be found.
    let output = folder.command("compile in.ll --rules my.pat -o out.o").env("PATH", "").output().unwrap();
    assert_eq!((output.status.code(), folder.0.path().join("out.o").exists()), (Some(1), false));
    assert_mentions(&String::from_utf8_lossy(&output.stderr), &["`halve` is wrong", "my.pat:1:", "the result gives"]);
}

#[test]
fn rules_that_the_search_cannot_judge_are_used() {
    let rules = b"legalize G_SHL { libcall \"my_shift\" s32; }
combine third: G_UDIV:s64(x, 3) => G_LSHR(G_UMULH(x, 0xaaaaaaaaaaaaaaab), 1);";
    let folder = Folder::with(&[("in.ll", SCALE.as_bytes()), ("my.pat", rules)]);
    assert_mentions(&folder.succeeds("select in.ll --rules my.pat"), &["my_shift"]);
}

#[test]
fn a_rule_that_halves_an_odd_width_is_named() {
    // The search for counterexamples does not reach such wide integers.
    let rule =
        b"narrow odd: G_SELECT:huge(c, a, b) => G_MERGE_VALUES(G_SELECT(c, lo(a), lo(b)), G_SELECT(c, hi(a), hi(c)));";
    let pick =
        b"define i256 @pick(i1 %c, i256 %a, i256 %b) {\n  %x = select i1 %c, i256 %a, i256 %b\n  ret i256 %x\n}\n";
    let finished = Folder::with(&[("odd.pat", rule), ("pick.ll", pick)]).run("compile pick.ll --rules odd.pat");
    assert_eq!(finished.status, 1);
    assert_mentions(&finished.stderr, &["pick.ll:2:", "odd.pat", "computes a width"]);
}

#[test]
fn rules_that_undo_each_other_are_named() {
    let rules = "legalize G_SMIN, G_SMAX { lower s32; }
lower min_by_max: G_SMIN:s32(a, b) => G_XOR(G_SMAX(G_XOR(a, -1), G_XOR(b, -1)), -1);
lower max_by_min: G_SMAX:s32(a, b) => G_XOR(G_SMIN(G_XOR(a, -1), G_XOR(b, -1)), -1);";
    let text = "function @f(%a: s32, %b: s32) -> s32 {\n  %r = G_SMIN %a, %b\n  G_RETURN %r\n}\n";
    let finished = Folder::with(&[("in.mir", text.as_bytes()), ("my.pat", rules.as_bytes())])
        .run("compile in.mir -O0 --rules my.pat");
    assert_eq!(finished.status, 1);
    assert_mentions(&finished.stderr, &["in.mir:2:", "min_by_max (my.pat:2)", "max_by_min (my.pat:3)"]);
}

#[test]
fn validation_warns_of_what_is_unknown_and_ends_with_its_counts() {
    let wide = "define void @wide(ptr %p) {\n  store <4 x i32> zeroinitializer, ptr %p\n  ret void\n}\n";
    let folder = Folder::with(&[("in.ll", [SCALE, wide].concat().as_bytes())]);
    let finished = folder.run("compile in.ll --validate");
    assert_eq!((finished.status, finished.stdout), (0, folder.succeeds("compile in.ll")));
    assert_mentions(&finished.stderr, &["warning", "`wide` is not validated", "vectors", "in.ll:7"]);
    assert_eq!(finished.stderr.lines().last(), Some("1 validated, 0 refuted, 1 unknown"));
}

#[test]
fn a_refuted_function_is_an_error_and_spares_the_output() {
    // The search for counterexamples tries no input on which this rule is wrong.
    let rule = "combine rare: G_XOR:s32(x, const c) if c * c * c == 0xa7794449 => x;";
    let text = "define i32 @mix(i32 %a) {\n  %b = xor i32 %a, 1808114649\n  ret i32 %b\n}\n";
    let folder = Folder::with(&[("in.ll", text.as_bytes()), ("rare.pat", rule.as_bytes()), ("out.o", b"as it was")]);
    let finished = folder.run("compile in.ll --rules rare.pat --validate -o out.o");
    assert_eq!(finished.status, 1, "{}", finished.stderr);
    assert_mentions(&finished.stderr, &["`simplify` has changed what `mix` does", "in.ll:"]);
    assert_eq!(finished.stderr.lines().last(), Some("0 validated, 1 refuted, 0 unknown"));
    assert_eq!(folder.read("out.o"), b"as it was");
}

#[test]
fn explain_says_when_too_much_is_live_for_the_optimising_allocator() {
    let explained = |count: usize| {
        let each = |line: &dyn Fn(usize) -> String| (0..count).map(line).collect::<String>();
        let text = format!(
            "define void @f(ptr %p) {{\n{}  br label %b0\n{}b{count}:\n{}  ret void\n}}\n",
            each(&|n| format!("  %v{n} = load volatile i32, ptr %p\n")),
            each(&|n| format!("b{n}:\n  br label %b{}\n", n + 1)),
            each(&|n| format!("  store volatile i32 %v{n}, ptr %p\n")),
        );
        Folder::with(&[("in.ll", text.as_bytes())])
            .succeeds("compile in.ll --disable middle-end --stop-after allocate --explain")
    };
    let remark = "in.ll:1: allocate: too much is live at once, so the fast allocator is used";
    assert!(!explained(500).contains(remark));
    assert_mentions(&explained(1000), &[remark]);
}
