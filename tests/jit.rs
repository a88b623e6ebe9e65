//! The JIT, as an embedder uses it. `.ci/jit-aarch64` runs this under QEMU too.
#![cfg(all(target_os = "linux", any(target_arch = "x86_64", target_arch = "aarch64")))]
#![expect(unsafe_code)]

#[expect(dead_code, reason = "its `main` reads standard input")]
#[path = "../examples/calculator.rs"]
mod calculator;

use std::sync::Mutex;
use std::sync::atomic::{AtomicI32, Ordering};

use tinsel::c::Scalar;
use tinsel::mir::Clause;
use tinsel::{Compiler, Error, Jit, Language, Level, Module, Result, Signature, Ty, op};

/// Held by the tests that look at where those lie.
static LARGE_MAPPINGS: Mutex<()> = Mutex::new(());

fn add(jit: &mut Jit, language: Language, text: &str) -> Result<()> {
    jit.add(Compiler::host()?.verify(true).read(language, text.as_bytes())?)
}

fn add_ir(jit: &mut Jit, text: &str) -> Result<()> {
    add(jit, Language::LlvmIr, text)
}

fn with_ir(text: &str) -> Jit {
    let mut jit = Jit::new();
    add_ir(&mut jit, text).unwrap();
    jit
}

/// Calls a function of the type `i32 (i32)`.
fn call(jit: &Jit, name: &str, argument: i32) -> i32 {
    unsafe { jit.function::<extern "C" fn(i32) -> i32>(name).unwrap()(argument) }
}

#[track_caller]
fn assert_says(outcome: Result<impl std::fmt::Debug>, words: &[&str]) -> Error {
    let error = outcome.unwrap_err();
    let text = format!("{} {}", error.message(), error.notes().join(" "));
    words.iter().for_each(|word| assert!(text.contains(word), "no `{word}` in: {text}"));
    error
}

/// The permissions of the mapping that holds an address, as in `r-x`.
fn permissions(address: *mut u8) -> Option<String> {
    std::fs::read_to_string("/proc/self/maps").unwrap().lines().find_map(|line| {
        let (range, rest) = line.split_once(' ')?;
        let [start, end] =
            <[_; 2]>::from(range.split_once('-')?).map(|bound| usize::from_str_radix(bound, 16).unwrap());
        (start..end).contains(&address.addr()).then(|| rest[..3].to_owned())
    })
}

extern "C" fn triple(x: i32) -> i32 {
    3 * x
}

#[test]
fn later_programs_use_earlier_ones_and_the_host() {
    static COUNT: AtomicI32 = AtomicI32::new(100);
    for level in [Level::None, Level::Speed, Level::Size] {
        let (compiler, mut jit) = (Compiler::host().unwrap().level(level), Jit::new());
        jit.bind("triple", triple as *const ()).unwrap();
        jit.bind("count", COUNT.as_ptr()).unwrap();
        let first = "extern fn triple(x: i32) -> i32; extern fn fmod(a: f64, b: f64) -> f64;
            static total: i32 = 5;
            fn step(x: i32) -> i32 { total += triple(x) + fmod(x as f64, 4.0) as i32; return total; }";
        jit.add(compiler.read(Language::Toy, first.as_bytes()).unwrap()).unwrap();
        assert_eq!(call(&jit, "step", 7), 29);

        // These claim to be near, as in IR that is made with `-fno-pic`.
        let second = "@total = external dso_local global i32
            @count = external hidden global i32
            @table = internal constant [2 x ptr] [ptr @step, ptr @triple]
            declare dso_local i32 @step(i32)
            declare dso_local i32 @triple(i32)
            define i32 @pick(i32 %n) {
              %at = getelementptr ptr, ptr @table, i32 %n
              %function = load ptr, ptr %at
              %old = load i32, ptr @count
              store i32 0, ptr @total
              %a = call i32 %function(i32 %old)
              %b = tail call i32 @triple(i32 %a)
              ret i32 %b
            }";
        jit.add(compiler.read(Language::LlvmIr, second.as_bytes()).unwrap()).unwrap();
        COUNT.store(9, Ordering::Relaxed);
        assert_eq!([call(&jit, "pick", 1), call(&jit, "pick", 0)], [81, 84]);
        assert_eq!(unsafe { *jit.address("total").unwrap().cast::<i32>() }, 28);
    }
}

#[test]
fn calls_and_addresses_reach_beyond_any_branch() {
    let _alone = LARGE_MAPPINGS.lock();
    let mut jit = with_ir(
        "@near = global i32 40
         @gap = global [1200000000 x i8] zeroinitializer
         define i32 @first(i32 %x) {\n %y = add i32 %x, 1\n ret i32 %y\n}",
    );
    add_ir(&mut jit, "@between = global [1200000000 x i8] zeroinitializer").unwrap();
    let far = "@near = external global i32
        @other_gap = global [1200000000 x i8] zeroinitializer
        declare i32 @first(i32)
        define i32 @second(i32 %x) {
          %n = load i32, ptr @near
          %a = call i32 @first(i32 %n)
          %b = add i32 %a, %x
          %c = tail call i32 @first(i32 %b)
          ret i32 %c
        }";
    add_ir(&mut jit, far).unwrap();
    assert!(jit.address("first").unwrap().addr().abs_diff(jit.address("second").unwrap().addr()) > 1 << 31);
    assert_eq!(call(&jit, "second", 100), 142);
}

#[test]
fn memory_is_never_both_writable_and_executable_and_is_freed() {
    let _alone = LARGE_MAPPINGS.lock();
    let jit = with_ir(
        "@variable = global i32 1, align 65536
         @constant = constant i32 2
         @pointer = constant ptr @variable
         @marker = global [77000000 x i8] zeroinitializer
         define i32 @code(i32 %x) {\n ret i32 %x\n}",
    );
    let of = |name| permissions(jit.address(name).unwrap()).unwrap();
    assert_eq!(["code", "variable"].map(of), ["r-x", "rw-"]);
    // QEMU lists constants together with the code before them.
    let is_read_only = |own: &String| own == "r--" || cfg!(target_arch = "aarch64") && own == "r-x";
    assert!(["constant", "pointer"].map(of).iter().all(is_read_only));
    assert!(jit.address("variable").unwrap().addr().is_multiple_of(65536));
    let mixed = "@data = global i32 1, section \".mixed\"\ndefine void @f() section \".mixed\" {\n ret void\n}";
    assert_says(add_ir(&mut Jit::new(), mixed), &["`.mixed`", "writable and executable"]);

    // Other tests may map memory meanwhile, but none as much as this.
    let start = jit.address("marker").unwrap();
    let is_mapped =
        || (0..77).all(|step| permissions(start.wrapping_add(step * 1_000_000)).is_some_and(|own| own == "rw-"));
    assert!(is_mapped());
    drop(jit);
    assert!(!is_mapped());
}

#[test]
fn new_code_runs_where_old_code_was() {
    for number in 0..50 {
        let jit = with_ir(&format!("define i32 @f(i32 %x) {{\n %y = add i32 %x, {number}\n ret i32 %y\n}}"));
        assert_eq!(call(&jit, "f", 1), number + 1);
    }
}

#[test]
fn a_program_that_fails_names_its_fault_and_adds_nothing() {
    let text = "extern fn absent(); extern fn also_absent(); extern fn unused();
        fn f(x: i32) -> i32 { absent(); also_absent(); return x; }";
    let mut jit = Jit::new();
    let error = assert_says(add(&mut jit, Language::Toy, text), &["`absent` is not defined", "`also_absent`"]);
    assert_eq!((error.origin().offset(), error.notes().len()), (text.find("absent"), 1));
    assert_says(jit.address("f"), &["`f` is not defined"]);

    add(&mut jit, Language::Toy, "fn absent() {} fn also_absent() {} static variable: i32;").unwrap();
    add(&mut jit, Language::Toy, text).unwrap();
    assert_eq!(call(&jit, "f", 4), 4);
    assert_says(add(&mut jit, Language::Toy, "fn g() {} fn f() {}"), &["`f` is already defined"]);
    assert_says(jit.address("g"), &["`g`"]);
    assert_says(jit.bind("f", triple as *const ()), &["`f` is already defined"]);
    assert_says(unsafe { jit.function::<extern "C" fn()>("variable") }, &["`variable` is no function"]);
    assert_says(unsafe { jit.load_library("libabsent.so") }, &["libabsent.so", "No such file"]);

    let foreign = Compiler::host().unwrap().target(format!("{}-unknown-freebsd", std::env::consts::ARCH));
    assert_says(jit.add(foreign.program(Module::default(), Vec::new()).unwrap()), &["freebsd", "Compiler::host"]);
}

#[test]
fn a_sealed_one_has_only_what_is_bound() {
    let (text, mut jit) = ("extern fn abs(x: i32) -> i32; fn f(x: i32) -> i32 { return abs(x); }", Jit::sealed());
    assert_says(add(&mut jit, Language::Toy, text), &["`abs` is not defined"]);
    assert_says(jit.bind_by_name("no_such_function"), &["`no_such_function`"]);
    jit.bind_by_name("abs").unwrap();
    add(&mut jit, Language::Toy, text).unwrap();
    assert_eq!(call(&jit, "f", -3), 3);
}

#[test]
fn weak_symbols_take_the_first_definition_or_null() {
    let program = |name: &str, start: i32| {
        format!(
            "@shared = weak dso_local global i32 {start}
             @merged = common global i32 0
             @optional = extern_weak global i32
             define linkonce i32 @inline() {{\n ret i32 {start}\n}}
             define i32 @{name}(i32 %x) {{
               %is_null = icmp eq ptr @optional, null
               %null = select i1 %is_null, i32 1000, i32 0
               %old = atomicrmw add ptr @merged, i32 %x monotonic
               %value = load i32, ptr @shared
               %called = call i32 @inline()
               %a = add i32 %null, %old
               %b = add i32 %value, %called
               %c = add i32 %a, %b
               ret i32 %c
             }}"
        )
    };
    let mut jit = with_ir(&program("first", 10));
    add_ir(&mut jit, &program("second", 70)).unwrap();
    assert_eq!([call(&jit, "first", 3), call(&jit, "second", 0)], [1020, 1023]);
}

#[test]
fn constructors_and_destructors_come_in_order() {
    let digit = |n| {
        format!(
            "define internal void @f{n}() {{\n %a = load i32, ptr @log\n %b = mul i32 %a, 10
             %c = add i32 %b, {n}\n store i32 %c, ptr @log\n ret void\n}}\n"
        )
    };
    let list = |name, entries: [(u32, u32); 3]| {
        let entries =
            entries.map(|(priority, n)| format!("{{ i32, ptr, ptr }} {{ i32 {priority}, ptr @f{n}, ptr null }}"));
        format!("@llvm.global_{name} = appending global [3 x {{ i32, ptr, ptr }}] [{}]\n", entries.join(", "))
    };
    let lists = list("ctors", [(65535, 3), (200, 2), (101, 1)]) + &list("dtors", [(101, 6), (65535, 4), (200, 5)]);
    let mut jit = with_ir(&format!("@log = global i32 0\n{lists}{}", String::from_iter((1..=6).map(digit))));
    for function in [jit.take_constructors(), jit.take_constructors(), jit.take_destructors()].concat() {
        unsafe { function() };
    }
    assert_eq!(unsafe { *jit.address("log").unwrap().cast::<i32>() }, 123456);
}

#[test]
fn each_thread_has_its_own_thread_locals() {
    let bump = |name| {
        format!(
            "define i32 @{name}(i32 %x) {{
               %start = call ptr @llvm.threadlocal.address.p0(ptr @own)
               %at = getelementptr i32, ptr %start, i32 1
               %old = load i32, ptr %at
               %new = add i32 %old, %x
               store i32 %new, ptr %at
               ret i32 %new
             }}
             declare ptr @llvm.threadlocal.address.p0(ptr)"
        )
    };
    let mut jit = with_ir(&format!("@own = thread_local global [2 x i32] [i32 0, i32 50]\n{}", bump("first")));
    add_ir(&mut jit, &format!("@own = external thread_local global [2 x i32]\n{}", bump("second"))).unwrap();
    assert_eq!(call(&jit, "first", 1), 51);
    std::thread::scope(|scope| _ = scope.spawn(|| assert_eq!(call(&jit, "second", 7), 57)));
    assert_eq!(call(&jit, "second", 1), 52);
}

#[test]
fn structs_go_to_and_from_rust_by_value() -> Result<()> {
    #[repr(C)]
    #[derive(Clone, Copy, Debug, PartialEq)]
    struct Sample {
        weight: f64,
        count: i16,
    }
    extern "C" fn doubled(sample: Sample) -> Sample {
        Sample { weight: 2.0 * sample.weight, ..sample }
    }

    let (compiler, mut module, mut jit) = (Compiler::host()?, Module::default(), Jit::new());
    let c = compiler.c_abi()?;
    let sample = c.structure([c.scalar(Scalar::F64)?, c.scalar(Scalar::I16)?])?;
    assert_eq!((sample.size(), sample.fields()[1].offset), (size_of::<Sample>() as u64, 8));
    let (prototype, callee) = (c.prototype([&sample], Some(&sample))?, module.declare_function("doubled"));
    let function = module.define_function("next", prototype.signature())?.build(|builder| {
        let (own, count) = (prototype.params(builder)?[0], &sample.fields()[1]);
        let old = count.load(builder, own)?;
        let new = builder.binary_imm(op::G_ADD, old, 1)?;
        count.store(builder, new, own)?;
        let result = prototype.call(builder, callee, &[own])?;
        prototype.ret(builder, result)
    })?;
    jit.bind("doubled", doubled as *const ())?;
    jit.add(compiler.program(module, vec![function])?)?;
    let next: extern "C" fn(Sample) -> Sample = unsafe { jit.function("next")? };
    assert_eq!(next(Sample { weight: 1.25, count: -8 }), Sample { weight: 2.5, count: -7 });
    Ok(())
}

#[test]
fn the_calculator() {
    let mut calculator = calculator::Calculator::new().unwrap();
    let session = [
        ("1 + 2 * -(3 - 5) / 8", Ok(Some(1.5))),
        ("length(a, b) = sqrt(a * a + b * b)", Ok(None)),
        ("x = length(3, 4)", Ok(Some(5.0))),
        ("length(a, b) = pow(a, b) + length(x, 12)", Ok(None)),
        ("length(2, 10) - x - 1", Ok(Some(1031.0))),
        ("degrees(cos(0) * 3.141592653589793)", Ok(Some(180.0))),
        ("length(1)", Err("expected `,`, found `)`")),
        ("f(y) = y +", Err("the line ends too early")),
        ("f(1)", Err("`f` is not defined")),
        ("1 2", Err("expected the end, found `2`")),
    ];
    for (line, expected) in session {
        assert_eq!(calculator.evaluate(line).as_ref().copied().map_err(Error::message), expected, "{line}");
    }
}

#[test]
fn a_panic_passes_through_and_runs_a_landing_pad() -> Result<()> {
    static CLEANED: AtomicI32 = AtomicI32::new(0);
    extern "C-unwind" fn fail(code: i32) {
        std::panic::resume_unwind(Box::new(code));
    }
    extern "C" fn clean(code: i32) {
        CLEANED.store(code, Ordering::Relaxed);
    }
    let (compiler, mut module, mut jit) = (Compiler::host()?.verify(true), Module::default(), Jit::new());
    let (pointer, signature) = (compiler.pointer_type()?, Signature::new([Ty::S32], []));
    let [failing, cleaning, personality] =
        ["fail", "clean", "__gcc_personality_v0"].map(|name| module.declare_function(name));
    let mut function = module.define_function("guarded", signature.clone())?;
    function.attributes.personality = Some(personality);
    let function = function.build(|builder| {
        let (code, pad, next) = (builder.param(0)?, builder.new_block(), builder.new_block());
        let doubled = builder.binary(op::G_ADD, code, code)?;
        builder.call(failing, signature.clone(), &[code])?;
        builder.unwind_to(pad, next)?;
        builder.start_block(pad)?;
        let [exception, _] = builder.landing_pad(pointer, &[Clause::Cleanup])?;
        builder.call(cleaning, signature.clone(), &[doubled])?;
        builder.resume(exception)?;
        builder.start_block(next)?;
        builder.ret(&[])
    })?;
    jit.bind("fail", fail as *const ())?;
    jit.bind("clean", clean as *const ())?;
    jit.add(compiler.program(module, vec![function])?)?;
    let outer = b"extern fn guarded(x: i32); fn outer(x: i32) -> i32 { guarded(x); return x; }";
    jit.add(compiler.unwind_tables(true).read(Language::Toy, outer)?)?;
    let outer: extern "C-unwind" fn(i32) -> i32 = unsafe { jit.function("outer")? };
    let payload = std::panic::catch_unwind(|| outer(21)).unwrap_err();
    assert_eq!((payload.downcast_ref(), CLEANED.load(Ordering::Relaxed)), (Some(&21), 42));
    Ok(())
}
