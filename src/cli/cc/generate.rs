//! The steps that Tinsel takes in place of LLVM's back end and its assembler.

use std::path::Path;
use std::process::Stdio;

use memchr::memmem;
use tinsel::mir::Origin;
use tinsel::{Compiler, Error, Language, Level, SourceText};

use super::job::{Job, Work};
use super::{Failure, error, say};
use crate::cli::debug_lines::DebugLines;
use crate::cli::input::{Input, regular_file};
use crate::cli::{output, stack_usage};

/// These change only what a back end does, and Tinsel cannot do it. Each has the option that asks for it.
const REFUSED: [(&str, &str); 5] = [
    ("-fno-zero-initialized-in-bss", "-fno-zero-initialized-in-bss"),
    ("-fno-use-init-array", "-fno-use-init-array"),
    ("-femulated-tls", "-femulated-tls"),
    ("-split-dwarf-output", "-gsplit-dwarf"),
    ("-fembed-bitcode=all", "-fembed-bitcode"),
];
const CONVENTIONS: [&str; 3] = ["aapcs", "aapcs-linux", "aapcs-vfp"];
const LINE_TABLES: [&str; 2] = ["-debug-info-kind=line-tables-only", "-dwarf-version=5"];

/// What was made of one text of IR.
struct Generated {
    outcome: tinsel::Result<(Vec<u8>, Option<Vec<u8>>)>,
    warnings: Vec<Error>,
}

/// A compiler for the job's target. The CPU is left to the text if that names one, as each function may have its own.
fn compiler_for(job: &Job, text_names_cpu: bool) -> Result<Compiler, Failure> {
    let mut compiler = Compiler::new().include_folder(".");
    compiler = job.values("-I").fold(compiler, Compiler::include_folder);
    compiler = job.flags().filter_map(|flag| flag.strip_prefix("-I")).fold(compiler, Compiler::include_folder);
    let triple = job.text("-triple").unwrap_or_default();
    if !text_names_cpu {
        compiler = job.text("-target-cpu").into_iter().fold(compiler.target(triple), Compiler::cpu);
        // The triple says as much.
        let features =
            job.values("-target-feature").filter_map(|word| word.to_str()).filter(|&word| word != "+soft-float-abi");
        compiler = features.fold(compiler, Compiler::features);
    }
    Compiler::new().target(triple).cpu(job.text("-target-cpu").unwrap_or_default()).pointer_type().map_err(
        |cause| error(format_args!("{cause}\n  choose the machine as for clang, with `--target=` and `-mcpu=`")),
    )?;
    Ok(compiler)
}

fn options_for(job: &Job, compiler: Compiler) -> Result<Compiler, Failure> {
    let unsupported = |option: &str| Err(error(format_args!("`{option}` is not supported")));
    if let Some((_, option)) = REFUSED.iter().find(|refused| job.has(refused.0)) {
        return unsupported(option);
    } else if let Some(convention) = job.text("-target-abi").filter(|name| !CONVENTIONS.contains(name)) {
        return unsupported(&format!("-mabi={convention}"));
    }
    let is_pic = match job.text("-mrelocation-model") {
        Some("static") => false,
        Some("pic") | None => true,
        Some(model) => return unsupported(&format!("-f{}", model.replace('-', " -f"))),
    };
    let level = match job.flags().rev().find_map(|flag| flag.strip_prefix("-O")) {
        None | Some("0") => Level::None,
        Some("s" | "z") => Level::Size,
        Some(_) => Level::Speed,
    };
    let apart = compiler.function_sections(job.has("-ffunction-sections")).data_sections(job.has("-fdata-sections"));
    Ok(apart.level(level).position_independent(is_pic).stack_sizes(job.has("-fstack-size-section")))
}

fn ir_of(job: &Job, messages: Stdio) -> Result<Vec<u8>, Failure> {
    let finished = job.command().stdin(Stdio::inherit()).stderr(messages).output();
    match finished.map_err(|cause| error(format_args!("cannot run clang: {cause}")))? {
        finished if finished.status.success() => Ok(finished.stdout),
        finished if finished.status.code().is_some() => Err(Failure::Reported),
        finished => Err(error(format_args!("clang was stopped ({})", finished.status))),
    }
}

fn generate(job: &Job, compiler: &Compiler, source: SourceText) -> Generated {
    let program = match compiler.read(Language::LlvmIr, source.text()) {
        Ok(program) => program,
        Err(error) => return Generated { outcome: Err(error), warnings: Vec::new() },
    };
    let code = if job.work() == Work::Object { program.object() } else { program.assembly().map(String::into_bytes) };
    let usage = || job.has("-stack-usage-file").then(|| stack_usage::report(&program, source)).transpose();
    Generated { outcome: code.and_then(|code| Ok((code, usage()?))), warnings: program.warnings() }
}

/// From source to an object or to assembly.
pub fn compile(job: &Job) -> Result<(), Failure> {
    let (name, usage_file) = (job.input().display().to_string(), job.values("-stack-usage-file").next_back());
    let has_lines = job.flags().any(|flag| flag.starts_with("-debug-info-kind="));
    let with_lines = job.printing_ir(if has_lines { &[] } else { &LINE_TABLES });
    options_for(job, compiler_for(job, true)?).map(drop)?;
    let mut ir =
        ir_of(&if usage_file.is_some() { with_lines.clone() } else { job.printing_ir(&[]) }, Stdio::inherit())?;
    let compiler =
        options_for(job, compiler_for(job, memmem::rfind(&ir, b"\"target-cpu\"=").is_some())?)?.debug_info(has_lines);
    let Generated { outcome, mut warnings } = generate(job, &compiler, SourceText::new(&name, &ir));
    let mut fault = outcome.as_ref().err().cloned();
    // Only a message needs the lines of the source, so only a message pays for them.
    if (fault.is_some() || !warnings.is_empty())
        && !(has_lines || usage_file.is_some())
        && job.input().is_file()
        && let Ok(placed) = ir_of(&with_lines, Stdio::null())
        && let again = generate(job, &compiler, SourceText::new(&name, &placed))
        && again.outcome.is_err() == fault.is_some()
    {
        (ir, fault, warnings) = (placed, again.outcome.err(), again.warnings);
    }
    warnings
        .iter()
        .for_each(|warning| say(in_source(warning, &name, &ir, |text, warning| text.render_warning(warning))));
    let (code, usage) = outcome.map_err(|first| {
        Failure::Input(in_source(&fault.unwrap_or(first), &name, &ir, |text, error| text.render(error)))
    })?;
    let is_lenient = job.flags().any(|flag| flag == "-w" || flag.starts_with("-Wno-error"));
    if !warnings.is_empty() && job.has("-Werror") && !is_lenient {
        return Err(error("`-Werror` makes these warnings errors"));
    }
    usage_file.zip(usage).map_or(Ok(()), |(file, usage)| output::write(Some(Path::new(file)), &usage))?;
    output::write(job.output(), &code)
}

/// A message at the place in the source that its place in the IR came from.
fn in_source(message: &Error, name: &str, ir: &[u8], render: fn(&SourceText, &Error) -> String) -> String {
    let placed = DebugLines::new(ir).place(message.origin()).and_then(|place| {
        let text = regular_file(&place.file);
        let offset = place.line_start(&text)? + place.column.unwrap_or(1).saturating_sub(1);
        Some(render(&SourceText::new(&place.file.display().to_string(), &text), &message.moved(Origin::new(offset))))
    });
    placed.unwrap_or_else(|| render(&SourceText::new(name, &[]), &message.moved(Origin::UNKNOWN)))
}

/// From assembly to an object.
pub fn assemble(job: &Job) -> Result<(), Failure> {
    let mut input = Input::read(job.input())?;
    let definition = |word: &std::ffi::OsStr| format!("{}\n", word.display());
    let mut prelude: String = job.values("--defsym").map(definition).collect();
    if job.has("-mnoexecstack") {
        prelude += ".pushsection .note.GNU-stack, \"\"\n.popsection\n";
    }
    input.make_assembly(&prelude);
    let compiler = compiler_for(job, false)?;
    let program = input.program(&compiler)?;
    let object = input.conclude(&program, program.object())?;
    if job.has("-massembler-fatal-warnings") && !program.warnings().is_empty() {
        return Err(error("`--fatal-warnings` makes these warnings errors"));
    }
    output::write(job.output(), &object)
}
