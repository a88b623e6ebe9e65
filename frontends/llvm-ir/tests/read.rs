//! Each file in `cases/` holds modules under `;; title` lines, each followed by what it reads as, on `;>` lines: machine
//! IR or an error. `BLESS=1` rewrites those.

use std::fmt::Write;
use std::path::Path;

use tinsel_ir::mir::{Definition, Piece};
use tinsel_ir::tables::Features;
use tinsel_ir::text::Printer;
use tinsel_ir::verify::{Phase, verify};
use tinsel_ir::{GENERIC, Machine, Result};
use tinsel_llvm_ir::Source;

fn machine_ir(text: &[u8]) -> Result<String> {
    let source = Source::parse(text)?.keep_lifetimes(true);
    let printer = Printer::new(source.module(), &GENERIC);
    source.read_functions()?.iter().try_fold(printer.module_header(), |text, function| {
        verify(function, source.module(), &Machine::new(&GENERIC, Features::default()), Phase::Generic)
            .expect("what is read is well formed");
        Ok(text + &printer.function(function))
    })
}

fn outcome(text: &str) -> String {
    machine_ir(text.as_bytes()).unwrap_or_else(|error| {
        let before = &text[..error.origin().offset().expect("every error has a place")];
        let column = before.len() - before.rfind('\n').map_or(0, |end| end + 1);
        format!("{}:{}: {error}", before.matches('\n').count() + 1, column + 1)
    })
}

fn cases(name: &str) -> Vec<(String, String)> {
    let text = std::fs::read_to_string(Path::new("tests/cases").join(name)).unwrap();
    let mut cases = Vec::<(String, String)>::new();
    for line in text.lines().filter(|line| !line.starts_with(";>") && !line.is_empty()) {
        match line.strip_prefix(";; ") {
            Some(title) => cases.push((title.into(), String::new())),
            None => writeln!(cases.last_mut().unwrap().1, "{line}").unwrap(),
        }
    }
    assert!(!cases.is_empty(), "{name} has no case");
    cases
}

fn check(name: &str, is_valid: bool) {
    let mut sections = Vec::new();
    for (title, text) in cases(name) {
        assert_eq!(machine_ir(text.as_bytes()).is_ok(), is_valid, "{title}: {}", outcome(&text));
        let shown =
            outcome(&text).lines().filter(|line| !line.is_empty()).fold(text, |all, line| all + ";> " + line + "\n");
        sections.push(format!(";; {title}\n{shown}"));
    }
    let (path, actual) = (Path::new("tests/cases").join(name), sections.join("\n"));
    if std::env::var_os("BLESS").is_some_and(|value| !value.is_empty() && value != "0") {
        std::fs::write(&path, &actual).unwrap();
    }
    let expected = std::fs::read_to_string(&path).unwrap();
    let diff = similar::TextDiff::from_lines(&expected, &actual);
    assert!(expected == actual, "{name} differs; BLESS=1 rewrites it\n{}", diff.unified_diff());
}

#[test]
fn modules() {
    check("modules.ll", true);
}

#[test]
fn functions() {
    check("functions.ll", true);
}

#[test]
fn errors() {
    check("errors.ll", false);
}

#[test]
fn line_endings_tabs_comments_and_a_byte_order_mark_change_nothing() {
    for (title, text) in [cases("modules.ll"), cases("functions.ll")].concat() {
        let variants = [
            text.replace('\n', "\r\n"),
            text.replace("\n  ", "\n\t").replace(", ", " ,\t"),
            text.replace('\n', " ; } \" blockaddress(@f, %x) {\n\n"),
            format!("\u{feff}{}", text.trim_end()),
        ];
        for variant in variants {
            assert_eq!(outcome(&variant), outcome(&text), "{title}:\n{variant}");
        }
    }
}

#[test]
fn a_file_cut_inside_a_function_is_refused() {
    for (title, text) in cases("functions.ll") {
        let start = text.find("define").unwrap();
        for end in start + 1..=start + text[start..].find("\n}").unwrap() {
            assert!(machine_ir(&text.as_bytes()[..end]).is_err(), "{title}, cut to:\n{}", &text[..end]);
        }
    }
}

#[test]
fn bitcode_is_refused_with_advice() {
    let error = machine_ir(b"BC\xc0\xde\x35\x14\0\0").unwrap_err();
    assert!(error.message().contains("bitcode") && error.notes()[0].contains("llvm-dis"), "{error}");
}

#[test]
fn a_comment_does_not_swallow_a_file_of_carriage_returns() {
    assert!(outcome("; comment\r@x = global i8 0\r").contains("carriage return"));
}

#[test]
fn deep_nesting_is_refused() {
    const DEPTH: usize = 50_000;
    let nest = |open: &str, inside: &str, close: &str| open.repeat(DEPTH) + inside + &close.repeat(DEPTH);
    let sum = nest("add (i32 1, i32 ", "1", ")");
    let chain: String = (0..DEPTH).map(|index| format!("%t{index} = type {{ %t{} }}\n", index + 1)).collect();
    for text in [
        format!("@x = global {} zeroinitializer", nest("[1 x ", "i8", "]")),
        format!("@x = global i32 {sum}"),
        format!("define i32 @f() {{ ret i32 {sum} }}"),
        format!("{chain}%t{DEPTH} = type {{}}"),
    ] {
        assert!(outcome(&text).contains("nest at most 100 deep"), "{}", outcome(&text));
    }
}

#[test]
fn huge_zeros_and_huge_numbers_cost_no_memory() {
    let source = Source::parse(b"@x = global [1073741824 x i8] zeroinitializer").unwrap();
    let module = source.module();
    assert_eq!(module[module.find("x").unwrap()].definition, Definition::Data(vec![Piece::Zeros(1 << 30)].into()));
    machine_ir(b"define i8 @f(i8 %4000000000) { ret i8 %4000000000 }\n!4000000000 = !{}").unwrap();
}

#[test]
fn a_target_decides_the_width_of_pointers_unless_the_layout_does() {
    let size = |source: Source| match &source.module()[source.module().find("p").unwrap()].definition {
        Definition::Data(data) => data.size(),
        other => panic!("{other:?}"),
    };
    assert_eq!(size(Source::parse(b"@p = global ptr null").unwrap()), 4);
    assert_eq!(size(Source::parse_for(b"@p = global ptr null", "aarch64-linux-gnu").unwrap()), 8);
    let error = Source::parse_for(b"target datalayout = \"e-p:32:32\"", "aarch64-linux-gnu").err().unwrap();
    assert!(error.message().contains("32-bit pointers"), "{error}");
}
