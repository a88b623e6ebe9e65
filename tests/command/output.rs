//! What is written stays data, and a write that fails leaves nothing behind.

use std::fs::{self, File};
use std::process::Command;

use crate::{Folder, SCALE, assert_mentions, many_functions};

/// Everything that writes to standard output.
const PRINTERS: [&str; 8] = [
    "compile in.ll",
    "compile in.ll --emit obj",
    "compile in.ll --emit html",
    "compile in.ll -o /dev/stdout",
    "select in.ll --explain",
    "run in.toy",
    "rules coverage in.ll",
    "rules table my.pat --dot",
];

const MACHINE: &str = include_str!("../rules/machine.pat");

fn with_inputs() -> Folder {
    let toy = include_bytes!("../../examples/packet.toy");
    Folder::with(&[("in.ll", SCALE.as_bytes()), ("in.toy", toy), ("my.pat", MACHINE.as_bytes())])
}

#[test]
fn a_closed_pipe_is_a_clean_exit() {
    let folder = with_inputs();
    for arguments in PRINTERS.into_iter().filter(|arguments| !arguments.contains("/dev/")) {
        let (_, closed) = std::io::pipe().unwrap();
        let status = folder.command(arguments).stdout(closed.try_clone().unwrap()).stderr(closed).status().unwrap();
        assert_eq!(status.code(), Some(0), "{arguments}");
    }
}

#[test]
fn a_pipe_that_closes_half_way_is_a_silent_exit() {
    let folder = Folder::with(&[("in.ll", many_functions(2000).as_bytes())]);
    for arguments in ["compile in.ll -O0", "compile in.ll -O0 -o /dev/stdout"] {
        let mut child = folder.command(arguments).spawn().unwrap();
        std::io::Read::read_exact(&mut child.stdout.take().unwrap(), &mut [0]).unwrap();
        let output = child.wait_with_output().unwrap();
        assert_eq!((output.status.code(), &output.stderr[..]), (Some(0), &b""[..]), "{arguments}");
    }
}

#[test]
fn a_full_device_is_an_error() {
    let folder = with_inputs();
    for arguments in PRINTERS {
        let output = folder.command(arguments).stdout(File::create("/dev/full").unwrap()).output().unwrap();
        assert_eq!(output.status.code(), Some(1), "{arguments}");
        assert_mentions(&String::from_utf8_lossy(&output.stderr), &["cannot write", "No space"]);
    }
}

/// A limit on the size of files stands in for the disk.
#[test]
fn a_disk_that_fills_half_way_leaves_no_part_of_a_file() {
    let folder = Folder::with(&[("in.ll", many_functions(100).as_bytes()), ("old.o", b"as it was")]);
    for name in ["old.o", "new.s", "new.html"] {
        let script = r#"trap '' XFSZ; ulimit -f 1; exec "$0" compile in.ll -O0 -o "$1""#;
        let mut shell = Command::new("sh");
        let output =
            shell.args(["-c", script, env!("CARGO_BIN_EXE_tinsel"), name]).current_dir(&folder.0).output().unwrap();
        assert_eq!(output.status.code(), Some(1));
        assert_mentions(&String::from_utf8_lossy(&output.stderr), &[&format!("cannot write `{name}`")]);
        assert_eq!(folder.read("old.o"), b"as it was");
        assert_eq!(fs::read_dir(&folder.0).unwrap().count(), 2, "a file is left");
    }
}

#[test]
fn a_name_that_no_assembler_reads_is_refused_but_suits_an_object() {
    let folder = Folder::with(&[("in.ll", SCALE.replace("scale", r#""a\0Ab""#).as_bytes())]);
    let finished = folder.run("compile in.ll");
    assert_eq!((finished.status, finished.stdout.as_str()), (1, ""));
    assert_mentions(&finished.stderr, &["in.ll:1:", r"`a\nb`", "--emit obj"]);
    folder.succeeds("compile in.ll -o out.o");
    assert!(folder.read("out.o").windows(5).any(|bytes| bytes == b"\0a\nb\0"));
}

#[test]
fn names_and_source_lines_are_text_in_a_page() {
    let page = |file: &str, name: &str| {
        let text = format!(
            "@\"{name}_\" = global i8 0\ndefine ptr @\"{name}\"() section \"{name}.\" {{\n\"{name}\":\n  ret ptr @\"{name}_\" ; {file}\n}}\n"
        );
        Folder::with(&[(file, text.as_bytes())]).succeeds(&format!("compile {file} --emit html"))
    };
    let (plain, odd) = (page("in.ll", "f"), page("<i>\"'&é.ll", r"</template><!--\22'&lt; é"));
    let markup = |page: &str| page.replace(|c| !"<>\"'".contains(c), "");
    assert_eq!(markup(&odd), markup(&plain));
    assert_mentions(
        &odd,
        &["<title>&#60;i&#62;&#34;&#39;&#38;é.ll", "&#60;/template&#62;&#60;!--&#34;&#39;&#38;lt; é"],
    );
}

#[test]
fn the_name_of_a_file_is_text_in_a_graph() {
    let (file, rules) = ("a\"];\nb\\N&lt;é.pat", format!("select add: G_ADD:s32(a, b) => ADD(a, b);\n{MACHINE}"));
    let graph = Folder::with(&[(file, rules.as_bytes())]).succeeds(&format!("rules table {file} --dot"));
    assert_mentions(&graph, &["=> add (a\\\"];\u{fffd}b\\\\N&amp;lt;é.pat:1)\\l\""]);
}

#[test]
fn an_input_that_changes_during_the_compile_is_an_error() {
    let large = format!("{}{SCALE}", "; padding\n".repeat(300_000));
    // A cut of whole pages, and one that leaves every page.
    for length in [100, large.len() - 3] {
        let folder = Folder::with(&[("in.ll", large.as_bytes())]);
        let path = |name| folder.0.path().join(name);
        assert!(Command::new("mkfifo").arg(path("late.pat")).status().unwrap().success());
        let child =
            folder.command("compile in.ll --target aarch64-linux-gnu --rules late.pat -o out.o").spawn().unwrap();
        // The command waits for its rules, with the input open.
        let rules = File::options().write(true).open(path("late.pat")).unwrap();
        File::options().write(true).open(path("in.ll")).unwrap().set_len(length as u64).unwrap();
        drop(rules);
        let output = child.wait_with_output().unwrap();
        assert_eq!((output.status.code(), path("out.o").exists()), (Some(1), false));
        assert_eq!(output.stderr, b"error: `in.ll` was cut short or changed while it was compiled\n");
    }
}
