//! `tinsel cc` as build tools use it, and the firmware example.

use crate::case::{Case, trial};
use anyhow::{Context, Result, ensure};
use libtest_mimic::Trial;
use object::{Object, ObjectSection};
use std::fs;
use std::net::{Ipv4Addr, TcpListener, TcpStream};
use std::path::Path;
use std::time::Duration;
use tinsel_bench::{Command, Platform, Tool, repository};

const M4: &str = "--target=arm-none-eabi -mcpu=cortex-m4 -mfloat-abi=hard";
const M4_BOARD: Platform = Platform::BOARDS[1];
const FIRMWARE_PRINTS: &str = "primes below 2000: 303\npi in thousandths: 3141\n";
const ANSWER: &str = "#include \"answer.h\"\nint answer(void) { return ANSWER; }\nint kept = 1;\n";
const MAIN: &str =
    "#include <stdio.h>\nint answer(void), twice(int);\nint main(void) { printf(\"%d\\n\", twice(answer())); }\n";
const TWICE: &str = "#define SHIFT 1\n.syntax unified\n.global twice\n.thumb_func\ntwice: lsls r0, #SHIFT\nbx lr\n";

pub fn cases() -> Vec<Trial> {
    let with = |name: &str, tools: &[Tool], body: fn(&Case) -> Result<()>| {
        trial(format!("cc::{name}"), [&M4_BOARD.tools(), tools].concat(), move |case| {
            let files =
                [("answer.c", ANSWER), ("answer.h", "#define ANSWER 21\n"), ("main.c", MAIN), ("twice.S", TWICE)];
            files.iter().try_for_each(|(name, text)| case.write(name, text).map(drop))?;
            body(case)
        })
    };
    let firmware = ["m0plus", "m4", "m55"].map(|core| {
        let tools = vec![Tool::BOARD_GCC, Tool::CLANG, Tool::LLD, Tool::MAKE, Tool::QEMU_SYSTEM];
        trial(format!("cc::firmware::{core}"), tools, move |case| firmware(case, core))
    });
    let own = [
        with("options", &[], options),
        with("errors", &[], errors),
        with("linking", &Platform::LINUX.tools(), linking),
        with("outside_assembler", &Platform::X86_64_PIE.tools(), outside_assembler),
        with("llvm_mc", &[Tool::LLVM_MC], llvm_mc),
        with("cmake", &[Tool::CMAKE, Tool::MAKE, Tool::LLD], cmake),
        with("ccache", &[Tool::CCACHE], ccache),
        with("distcc", &[Tool::DISTCC], distcc),
    ];
    own.into_iter().chain(firmware).collect()
}

fn cc(case: &Case, flags: &str) -> Command {
    case.command().arg("cc").flags(flags).in_folder(&case.file(""))
}

fn launcher() -> Result<&'static str> {
    option_env!("CARGO_BIN_EXE_tinsel-cc").context("`tinsel-cc` is not built")
}

fn with_variables(command: Command, variables: &[String]) -> Command {
    command.under(Command::new("env").args(variables))
}

/// The sections of an object that LLVM's back end did not make: that one names itself in `.comment`.
fn own_sections(file: &Path) -> Result<Vec<String>> {
    let bytes = fs::read(file).with_context(|| format!("there is no {}", file.display()))?;
    let names: Vec<_> =
        object::File::parse(&*bytes)?.sections().filter_map(|section| Some(section.name().ok()?.to_owned())).collect();
    ensure!(!names.iter().any(|name| name == ".comment"), "{} is not Tinsel's", file.display());
    Ok(names)
}

fn ensure_mentions(text: &str, words: &[&str]) -> Result<()> {
    for word in words {
        ensure!(text.contains(word), "no `{word}` in:\n{text}");
    }
    Ok(())
}

fn options(case: &Case) -> Result<()> {
    let text = |name| fs::read_to_string(case.file(name));
    cc(case, M4).flags("-O2 -c answer.c twice.S -MD -MP -ffunction-sections -fdata-sections -g").run()?;
    ensure_mentions(&own_sections(&case.file("answer.o"))?.join(" "), &[".text.answer", ".data.kept"])?;
    own_sections(&case.file("twice.o"))?;
    ensure_mentions(&text("answer.d")?, &["answer.o: answer.c answer.h", "answer.h:"])?;
    ensure_mentions(&text("twice.d")?, &["twice.o: twice.S"])?;
    ensure_mentions(&cc(case, M4).flags("-E answer.c").run()?.stdout, &["return 21;"])?;
    ensure_mentions(&cc(case, M4).flags("-MM answer.c").run()?.stdout, &["answer.o: answer.c answer.h"])?;
    ensure_mentions(&cc(case, "--version").run()?.stdout, &["clang version"])?;
    ensure_mentions(
        &cc(case, "-mcpu=cortex-m3 -Os -S answer.c -o -").run()?.stdout,
        &[".cpu cortex-m3", "movs r0, #21"],
    )?;

    case.write("größe x.c", "const char *text = TEXT;\n")?;
    case.write("inner.rsp", "\u{feff}'-DTEXT=\"a b\\\\n\"'\r\n\"größe x.c\"\r\n")?;
    case.write(
        "outer.rsp",
        &format!("{M4} -S @inner.rsp {} -o\tout\\ put.s", "-DLONG_ENOUGH_FOR_A_FILE ".repeat(2000)),
    )?;
    cc(case, "@outer.rsp").run()?;
    ensure_mentions(&text("out put.s")?, &[".cpu cortex-m4", "\"a b\\n\""])?;

    ensure_mentions(&cc(case, M4).flags("-flto -c answer.c -o whole.o").run()?.stderr, &["`-flto` is left out"])?;
    own_sections(&case.file("whole.o"))?;
    cc(case, M4).flags("-save-temps -c answer.c -o kept.o").run()?;
    own_sections(&case.file("kept.o"))?;

    fs::create_dir(case.file("parts"))?;
    case.write("parts/part.inc", ".byte GIVEN\n")?;
    case.write("includes.s", ".data\n.include \"part.inc\"\n.incbin \"answer.h\", 8, 6\n")?;
    let included =
        fs::read(case.make("includes.o", cc(case, M4).flags("-c includes.s -Wa,-Iparts -Wa,-defsym,GIVEN=33"))?)?;
    let data = object::File::parse(&*included)?.section_by_name(".data").context("there is no data")?.data()?.to_vec();
    ensure!(data == b"!ANSWER", "the data is {data:?}");
    Ok(())
}

fn outside_assembler(case: &Case) -> Result<()> {
    case.write("twice.c", "int twice(int x) { __asm__(\"rcl %0\" : \"+r\"(x)); return x & -2; }\n")?;
    let build = cc(case, "--target=x86_64-linux-gnu -g -fno-integrated-as main.c answer.c twice.c");
    case.expect_output(Platform::X86_64_PIE, build, "42\n")
}

fn errors(case: &Case) -> Result<()> {
    let refuses = |command: Command, words: &[&str]| {
        let finished = command.flags("-o failed.o").attempt()?;
        ensure!(finished.status.and_then(|status| status.code()) == Some(1), "it does not fail:\n{}", finished.stderr);
        ensure!(!case.file("failed.o").exists(), "it leaves an object");
        ensure_mentions(&finished.stderr, words)
    };
    case.write(
        "wrong.h",
        "static inline void wrong(int x) {\n  __asm__ volatile(\"nop\\n\\tfrob %0\" : : \"r\"(x));\n}\n",
    )?;
    case.write("inline.c", "#include \"wrong.h\"\nvoid f(int x) { wrong(x); }\n")?;
    refuses(cc(case, M4).flags("-O2 -c inline.c"), &["unknown instruction `frob`", "wrong.h:2:3", "`frob r0`"])?;
    case.write("wrong.S", "#include \"answer.h\"\n/* two\nlines */\n  ldr r0, [r1, #ANSWER * 1000]\n")?;
    refuses(cc(case, M4).flags("-c wrong.S"), &["21000 does not fit", "wrong.S:4:"])?;
    case.write("syntax.c", "int f( {\n")?;
    refuses(cc(case, M4).flags("-c syntax.c"), &["syntax.c:1:"])?;
    refuses(cc(case, M4).flags("-c absent.c"), &["absent.c"])?;
    refuses(
        cc(case, M4).flags("-c answer.c -fno-zero-initialized-in-bss"),
        &["`-fno-zero-initialized-in-bss` is not supported"],
    )?;
    refuses(cc(case, "--target=mips-linux-gnu -c answer.c"), &["no back end", "--target="])?;
    case.write("circle.rsp", "@circle.rsp")?;
    refuses(cc(case, "@circle.rsp"), &["names itself"])?;
    refuses(
        with_variables(cc(case, M4).flags("-c answer.c"), &["PATH=".to_owned()]),
        &["needs clang", "apt-get install"],
    )?;
    refuses(
        with_variables(cc(case, M4).flags("-c answer.c"), &[format!("TINSEL_CLANG={}", launcher()?)]),
        &["`tinsel cc` again"],
    )?;

    case.write("arm.c", "int f(int x) { __asm__(\"rsc %0, %0, #1\" : \"+r\"(x)); return x; }\n")?;
    let arm_mode = || cc(case, "--target=arm-linux-gnueabihf -mcpu=cortex-a7 -marm -c arm.c");
    refuses(arm_mode(), &["another instruction set", "arm.c:1:", "-fno-integrated-as"])?;
    case.make("arm.o", arm_mode().arg("-fno-integrated-as")).map(drop)
}

/// Sources are compiled and linked in one command, by clang's driver and by GCC's.
fn linking(case: &Case) -> Result<()> {
    let sources = || cc(case, "-O2 main.c -x c answer.c -x none twice.S");
    case.expect_output(
        Platform::LINUX,
        sources().flags("--target=arm-linux-gnueabihf -mthumb -mcpu=cortex-a7 -static"),
        "42\n",
    )?;
    let board =
        "-isystem /usr/lib/picolibc/arm-none-eabi/include --specs=picolibc.specs --oslib=semihost --crt0=semihost";
    let memory = "-Wl,--defsym=__flash=0,--defsym=__flash_size=0x400000,--no-enum-size-warning";
    case.expect_output(M4_BOARD, sources().flags(M4).flags(board).arg(memory), "42\n")
}

/// Each CPU's directives suit both other assemblers, and our own.
fn llvm_mc(case: &Case) -> Result<()> {
    case.write(
        "sum.c",
        "int sum(const short *a, int n) { int s = 0; while (n--) s += a[n] * a[n]; return __builtin_arm_qadd(s, s); }",
    )?;
    for machine in [
        "-mcpu=cortex-m4",
        "-mcpu=cortex-m33",
        "-mcpu=cortex-m55",
        "-mcpu=cortex-m55+nomve.fp",
        "-mcpu=cortex-m55+nomve",
        "-mcpu=cortex-m55 -mfloat-abi=soft",
        "-march=armv8-m.main+dsp",
        "-mcpu=cortex-a7 -mthumb",
    ] {
        let compiler = || cc(case, "--target=arm-none-eabi -mfloat-abi=softfp -O2").flags(machine);
        let assembly = case.make("sum.s", compiler().flags("-S sum.c"))?;
        case.make("mc.o", Tool::LLVM_MC.command().flags("-triple=thumbv7-none-eabi -filetype=obj").input(&assembly))?;
        case.make("as.o", M4_BOARD.assembler(&assembly))?;
        let again = case.make("again.o", case.command().arg("compile").input(&assembly))?;
        crate::contents::ensure_same(&case.make("sum.o", compiler().flags("-c sum.c"))?, &again).context(machine)?;
    }
    Ok(())
}

fn firmware(case: &Case, core: &str) -> Result<()> {
    let make =
        Tool::MAKE.command().flags("--silent --no-print-directory run -C").arg(repository().join("examples/firmware"));
    let variables =
        [format!("CORE={core}"), format!("TINSEL={}", case.command()), format!("OUT={}", case.file("out").display())];
    let finished = make.args(variables).time_limit(Duration::from_secs(120)).run()?;
    ensure!(
        finished.stdout == FIRMWARE_PRINTS && finished.stderr.lines().all(|line| line.starts_with("qemu")),
        "it prints\n{}{}",
        finished.stdout,
        finished.stderr
    );
    own_sections(&case.file("out/kernel.o")).map(drop)
}

fn cmake(case: &Case) -> Result<()> {
    let (cmake, example) = (|| Tool::CMAKE.command().in_folder(&case.file("")), repository().join("examples/firmware"));
    let compiler = format!("-DTINSEL_CC={}", launcher()?);
    cmake()
        .arg("-S")
        .arg(&example)
        .flags("-B build --toolchain")
        .arg(example.join("toolchain.cmake"))
        .arg(compiler)
        .run()?;
    cmake().flags("--build build").run()?;
    own_sections(&case.file("build/CMakeFiles/firmware.dir/kernel.c.obj"))?;
    let printed = M4_BOARD.emulator(&case.file("build/firmware")).run()?.stdout;
    ensure!(printed == FIRMWARE_PRINTS, "it prints\n{printed}");
    Ok(())
}

/// What a tool makes by way of `tinsel-cc` is what that makes alone.
fn ensure_same_through(case: &Case, tool: Tool, variables: &[String]) -> Result<()> {
    let flags = format!("{M4} -O2 -ffunction-sections -MD -MF through.d -c answer.c");
    let through = with_variables(tool.command().arg(launcher()?).flags(&flags).in_folder(&case.file("")), variables);
    let object = case.make("through.o", through)?;
    ensure_mentions(&fs::read_to_string(case.file("through.d"))?, &["answer.h"])?;
    crate::contents::ensure_same(&object, &case.make("alone.o", cc(case, &flags))?)?;
    fs::remove_file(case.file("through.d"))?;
    own_sections(&case.file("through.o"))?;
    Ok(fs::remove_file(case.file("through.o"))?)
}

fn ccache(case: &Case) -> Result<()> {
    let variables = [format!("CCACHE_DIR={}", case.file("cache").display())];
    for header in ["#define ANSWER 21\n", "#define ANSWER 21\n", "#define ANSWER 22\n"] {
        case.write("answer.h", header)?;
        ensure_same_through(case, Tool::CCACHE, &variables)?;
    }
    let counts = with_variables(Tool::CCACHE.command().arg("--print-stats"), &variables).run()?.stdout;
    let count = |name| counts.lines().find_map(|line| line.strip_prefix(name)?.trim().parse::<u32>().ok()).unwrap_or(0);
    ensure!((count("cache_miss"), count("direct_cache_hit") + count("preprocessed_cache_hit")) == (2, 1), "{counts}");
    Ok(())
}

struct Server(std::process::Child);

impl Drop for Server {
    /// It ends its workers only if it is asked to stop.
    fn drop(&mut self) {
        let _ = Command::new("sh").arg("-c").arg(format!("kill {}", self.0.id())).attempt();
        let _ = self.0.wait();
    }
}

/// The server is the test's own, and listens only on this machine.
fn distcc(case: &Case) -> Result<()> {
    // Started by root, it runs as a user that may not reach the build's folder.
    let shared = tempfile::tempdir()?;
    let compiler = shared.path().join("tinsel-cc");
    fs::copy(launcher()?, &compiler)?;
    fs::copy(Path::new(launcher()?).with_file_name("tinsel"), shared.path().join("tinsel"))?;
    fs::write(shared.path().join("compilers"), format!("{}\n", compiler.display()))?;
    Command::new("chmod").flags("-R a+rX").arg(shared.path()).run()?;
    let address = TcpListener::bind((Ipv4Addr::LOCALHOST, 0))?.local_addr()?;
    let mut server = std::process::Command::new("distccd");
    server.args("--daemon --no-detach --jobs 1 --listen 127.0.0.1 --allow 127.0.0.1 --log-stderr --port".split(' '));
    server.arg(address.port().to_string()).env("DISTCC_CMDLIST", shared.path().join("compilers"));
    let _server = Server(server.stderr(fs::File::create(case.file("server.log"))?).spawn()?);
    let is_listening =
        |_| TcpStream::connect(address).inspect_err(|_| std::thread::sleep(Duration::from_millis(50))).is_ok();
    ensure!((0..200).any(is_listening), "the server does not start");
    let own = format!("DISTCC_DIR={}", case.file("").display());
    ensure_same_through(case, Tool::DISTCC, &[format!("DISTCC_HOSTS={address}"), "DISTCC_FALLBACK=0".to_owned(), own])
}
