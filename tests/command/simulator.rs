//! `tinsel run`, `tinsel rules coverage` and `--emit html`, and the checks that goldens rest on.

use tinsel::codegen::emit::Output;
use tinsel::golden::check_behaviour;
use tinsel::selector::verify::Phase;
use tinsel::simulator::{Image, Oracle, Program};
use tinsel::{Compiler, Language, RuleFiles};

use crate::{Folder, SCALE, assert_mentions};

const GREET: &str = r#"@format = constant [7 x i8] c"%d %s\0A\00"
declare i32 @printf(ptr, ...)
define i32 @main(i32 %count, ptr %arguments) {
  %second = getelementptr ptr, ptr %arguments, i32 1
  %text = load ptr, ptr %second
  call i32 (ptr, ...) @printf(ptr @format, i32 %count, ptr %text)
  ret i32 3
}
define i32 @past_the_end() {
  %end = getelementptr i8, ptr @format, i32 8
  %word = load volatile i32, ptr %end, align 1
  ret i32 %word
}
define void @spin() {
  br label %again
again:
  br label %again
}
"#;

const RIGHT: &str = "select scaled_sum: G_ADD:s32(a, G_SHL(b, 2)) => ADDrs(a, b, lsl, 2);\n";
/// It is wrong only where the sum is used as more than 16 bits.
const WRONG: &str = "select wrong_sum: G_ADD:s32(a, G_SHL(b, 2)) => UXTH(ADDrs(a, b, lsl, 2));\n";

fn folder() -> Folder {
    let files = [("scale.ll", SCALE), ("greet.ll", GREET), ("my.pat", RIGHT)];
    Folder::with(&files.map(|(name, text)| (name, text.as_bytes())))
}

#[test]
fn run_reports_the_result_and_the_count() {
    let folder = folder();
    assert_eq!(folder.run("run scale.ll --entry scale -9 0x2").stderr, "scale returned -1 after 2 instructions\n");
    for pass in ["input", "legalize", "select", "allocate", "frame", "emit"] {
        let finished = folder.run(&format!("run greet.ll --stop-after {pass} né"));
        assert_eq!((finished.status, finished.stdout.as_str()), (0, "2 né\n"), "{}", finished.stderr);
        assert_mentions(&finished.stderr, &["main returned 3 after"]);
    }
}

#[test]
fn run_explains_faults_and_wrong_calls() {
    let folder = folder();
    let cases: [(&str, i32, &[&str]); 5] = [
        ("greet.ll --entry past_the_end", 1, &["greet.ll:11:3", "4-byte load", "not inside an object"]),
        ("greet.ll --entry spin --max-steps 1000", 1, &["after 1000 steps", "spin"]),
        ("scale.ll", 2, &["no function `main`", "scale"]),
        ("scale.ll --entry scale 1", 2, &["(s32, s32)"]),
        ("scale.ll --entry scale 1 x", 2, &["`x` is no value of type s32"]),
    ];
    for (arguments, status, words) in cases {
        let finished = folder.run(&format!("run {arguments}"));
        assert_eq!(finished.status, status, "{arguments}");
        assert_mentions(&finished.stderr, words);
    }
}

#[test]
fn coverage_lists_the_rules_that_never_fire() {
    let folder = folder();
    assert_eq!(folder.succeeds("rules coverage my.pat scale.ll"), "1 of 1 rules fired, 0 did not\n");
    let report = folder.succeeds("rules coverage my.pat greet.ll");
    assert_eq!(report, "my.pat:1: select scaled_sum\n0 of 1 rules fired, 1 did not\n");
}

#[test]
fn a_wrong_rule_is_caught_and_its_pass_is_named() {
    let rules = RuleFiles::built_in(None).unwrap().text("wrong.pat", WRONG).tables().unwrap();
    let check =
        |compiler: Compiler, head: &str| check_behaviour(&compiler, Language::LlvmIr, &format!("{head}\n{SCALE}"));
    let call = ";! trials: 0\n;! call: scale(65536, 1) = 65540";
    assert_eq!(check(Compiler::new(), call), Ok(()));
    let by_trials = check(Compiler::new().rules(rules), "").unwrap_err();
    assert_mentions(&by_trials, &["`select` changes what `scale` does", "for the call scale(", "; wrong_sum"]);
    let by_call = check(Compiler::new().rules(rules), call).unwrap_err();
    assert_mentions(&by_call, &["`select` changes what this call does", "gives 4, not 65540", "generated:2:1"]);
    for (head, message) in [
        (";! call: scale(1, 1) = 6", "the input fails this call"),
        (";! call: scale(1)", "the number of arguments is 2"),
        (";! call: scale 1", "a call is written"),
        (";! shows: asm", "no directive `shows`"),
        (";! show: selected", "no pass `selected` ran"),
        (";! options: --cpu", "takes a value"),
        (";! skip: other", "no function `other`"),
        (";! error", "expects an error, but compiles"),
    ] {
        assert_mentions(&check(Compiler::new(), head).unwrap_err(), &[message]);
    }
}

#[test]
fn the_page_keeps_names_as_text() {
    let text = SCALE.replace("@scale", r#"@"</template><img src=x>\22""#);
    let page = Folder::with(&[("a.ll", text.as_bytes())]).succeeds("compile a.ll --emit html");
    assert_mentions(&page, &["&#60;img src=x&#62;&#34;", "<summary>select"]);
    assert!(!page.contains("<img"));
}

#[test]
fn memory_operands_are_checked_whichever_lanes_are_on() {
    let run = |access: &str| {
        let text = format!(
            "target \"thumbv8.1m.main-none-eabihf\" cpu \"cortex-m55\"\ndata @x align 16 = [zeros 32]\n\
             function @main() -> s32 {{\n%x:p0 = G_GLOBAL_VALUE @x\n%p = G_PTR_ADD %x, s32 4\n%third:s32 = G_CONSTANT 0xf00\n\
             %eight:s32 = G_CONSTANT 8\n%offsets:<4 x s32> = G_ARM_VIDUP %eight, 4\n%v:<4 x s32> = {access}\nG_RETURN 0\n}}\n"
        );
        Folder::with(&[("a.mir", text.as_bytes())]).run("run a.mir --stop-after input")
    };
    let (load, gather) = ("G_ARM_VLDRW %p, %third :: (load", "G_ARM_GATHERW32 %p, %offsets, %third :: (load");
    for right in [format!("{load} (s128) from @x + 4, align 4)"), format!("{gather} (s32) from @x + ?, align 4)")] {
        let finished = run(&right);
        assert_eq!(finished.status, 0, "{}", finished.stderr);
    }
    for (wrong, message) in [
        (format!("{load} (s128) from @x + 12, align 4)"), "offset 4 of its memory operand's object"),
        (format!("{load} (s128), align 8)"), "promises alignment 8"),
        (format!("{load} (s64), align 4)"), "accesses 16 bytes, but its memory operand has 8"),
        (format!("{load} (s32), align 4)"), "accesses 16 bytes, but its memory operand has 4"),
        (format!("{gather} (s32), align 8)"), "promises alignment 8"),
        (format!("{gather} (s16), align 2)"), "accesses 4 bytes, but its memory operand has 2"),
    ] {
        assert_mentions(&run(&wrong).stderr, &[message]);
    }
}

#[test]
fn the_stack_below_its_pointer_is_out_of_bounds() {
    let run = |first: &str, second: &str| {
        let text = format!(
            "phase framed\nfunction @main() -> s32 {{\nSUBsp12 8\n$r0 = MOVi 7\nSTRi $r0, $sp, 0\n$r1 = ReadSP\n\
             {first}\n{second}\nRET reads($r0)\n}}\n"
        );
        Folder::with(&[("a.mir", text.as_bytes())]).run("run a.mir --stop-after input").stderr
    };
    let (load, release) = ("$r0 = LDRi $r1, 0", "ADDsp12 8");
    assert_mentions(&run(load, release), &["main returned 7"]);
    assert_mentions(&run(release, load), &["4-byte load", "is below the stack pointer"]);
}

#[test]
fn volatile_accesses_must_keep_their_number_and_order() {
    let read = |body: String| {
        let text = format!("function @f(%p: p0 align 4) {{\n%q = G_PTR_ADD %p, 4\n{body}\nG_RETURN\n}}\n");
        Compiler::new().snapshots(true).read(Language::Mir, text.leak().as_bytes()).unwrap()
    };
    let run = |program: &tinsel::Program| {
        let compiled = program.outcomes(Output::Assembly).unwrap().remove(0).compiled;
        (compiled.report.snapshots[0].function.clone(), compiled.machine)
    };
    let load = |name: &str, from: &str, kind: &str| format!("%{name}:s32 = G_LOAD %{from} :: ({kind} load (s32))\n");
    let [first, second, again] = [("a", "p"), ("b", "q"), ("c", "q")].map(|(name, from)| load(name, from, "volatile"));
    let program = read(format!("{first}{second}"));
    let (input, machine) = run(&program);
    let image = Image::new(program.module(), std::slice::from_ref(&input), machine).unwrap();
    let oracle = Oracle::new(&image, &Program::new([input.clone()], Phase::Generic), input.symbol, 4, 0).unwrap();
    let check =
        |body| oracle.check(&Program::new([run(&read(body)).0], Phase::Generic)).map_err(|error| error.to_string());
    assert_eq!(check(format!("{first}{}{second}", load("d", "q", ""))), Ok(()));
    for wrong in [format!("{second}{first}"), first.clone(), format!("{first}{second}{again}")] {
        assert_mentions(&check(wrong).unwrap_err(), &["volatile 4-byte load", "where the input makes"]);
    }
}
