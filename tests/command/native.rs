//! `tinsel run --native`.

use crate::{Folder, assert_mentions};

#[test]
fn the_samples_print_what_they_say() {
    let paths = std::fs::read_dir("examples").unwrap().map(|entry| entry.unwrap().path());
    let samples = Vec::from_iter(paths.filter(|path| path.extension().is_some_and(|ending| ending == "toy")));
    assert!(samples.len() >= 4);
    for (path, level) in samples.iter().flat_map(|path| ["-O0", "-O2"].map(|level| (path, level))) {
        let text = std::fs::read_to_string(path).unwrap();
        let expected = text.split_once("// Prints:").unwrap().1.replace("\n// ", "\n");
        let printed = Folder::with(&[("in.toy", text.as_bytes())]).succeeds(&format!("run --native in.toy {level}"));
        assert_eq!(printed, expected[1..], "{}", path.display());
    }
}

#[test]
fn main_starts_and_ends_as_in_c() {
    let says = |name: &str| {
        format!(
            "@{name}.text = private constant [{} x i8] c\"{name}\\00\"
             define internal void @{name}() {{\n %n = call i32 @puts(ptr @{name}.text)\n ret void\n}}\n",
            name.len() + 1
        )
    };
    let text = ["constructor", "destructor", "registered"].map(says).concat()
        + "@llvm.global_ctors = appending global [1 x { i32, ptr, ptr }] [{ i32, ptr, ptr } { i32 65535, ptr @constructor, ptr null }]
        @llvm.global_dtors = appending global [1 x { i32, ptr, ptr }] [{ i32, ptr, ptr } { i32 65535, ptr @destructor, ptr null }]
        @stdout = external global ptr
        declare i32 @puts(ptr)
        declare i32 @fputs(ptr, ptr)
        declare i32 @atexit(ptr)
        declare void @exit(i32)
        define i32 @main(i32 %count, ptr %list) {
          %registered = call i32 @atexit(ptr @registered)
          %at = getelementptr ptr, ptr %list, i32 1
          %first = load ptr, ptr %at
          %stream = load ptr, ptr @stdout
          %put = call i32 @fputs(ptr %first, ptr %stream)
          %leaves = icmp eq i32 %count, 3
          br i1 %leaves, label %leave, label %return
        leave:
          call void @exit(i32 9)
          unreachable
        return:
          ret i32 %count
        }";
    let folder = Folder::with(&[("in.ll", text.as_bytes())]);
    for (arguments, status, ending) in [("one:", 2, "main returned 2\n"), ("one: two", 9, "")] {
        let finished = folder.run(&format!("run --native in.ll {arguments}"));
        assert_eq!((finished.status, &*finished.stderr), (status, ending));
        assert_eq!(finished.stdout, "constructor\none:registered\ndestructor\n");
    }
}

#[test]
fn any_function_can_be_the_entry() {
    let text = "declare i64 @strlen(ptr)
        define internal { double, i64 } @mix(i8 signext %a, double %b, ptr %text) {
          %wide = sitofp i8 %a to double
          %product = fmul double %wide, %b
          %length = call i64 @strlen(ptr %text)
          %first = insertvalue { double, i64 } poison, double %product, 0
          %both = insertvalue { double, i64 } %first, i64 %length, 1
          ret { double, i64 } %both
        }";
    let finished = Folder::with(&[("in.ll", text.as_bytes())]).run("run --native in.ll --entry mix -3 1.5 four");
    assert_eq!((finished.status, &*finished.stderr), (0, "mix returned -4.5, 4\n"));
}

#[test]
fn mistakes_are_explained() {
    let folder = Folder::with(&[
        ("in.toy", b"fn f(x: i32) {}\nextern fn absent();\nfn main() { absent(); }"),
        ("arm.ll", b"target triple = \"thumbv7m-none-eabi\"\ndefine void @main() {\n  ret void\n}\n"),
    ]);
    for (arguments, status, words) in [
        ("in.toy", 1, &["`absent` is not defined", "in.toy:2:11"][..]),
        ("arm.ll", 1, &["thumbv7m-none-eabi", "this machine"]),
        ("in.toy --entry g", 2, &["no function `g`", "f, main"]),
        ("in.toy --entry f", 2, &["`f` takes (s32)"]),
        ("in.toy --library ./absent.so", 2, &["absent.so"]),
        ("in.toy --strict", 2, &["--strict"]),
    ] {
        let finished = folder.run(&format!("run --native {arguments}"));
        assert_eq!(finished.status, status, "{arguments}: {}", finished.stderr);
        assert_mentions(&finished.stderr, words);
    }
}
