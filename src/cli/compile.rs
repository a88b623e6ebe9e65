//! `tinsel compile`.

use std::io::Write;
use std::path::{Path, PathBuf};
use std::time::Duration;

use clap::ValueEnum;
use tinsel::selector::Tracing;

use super::{Failure, html, input, output, stack_usage};

#[derive(clap::Args)]
pub struct Arguments {
    #[command(flatten)]
    input: input::Arguments,
    /// Where to write [default: standard output]
    #[arg(short, value_name = "OUT")]
    output: Option<PathBuf>,
    /// What to write [default: by the ending of OUT, or assembly]
    #[arg(long, value_name = "KIND")]
    emit: Option<Emit>,
    /// Stop after a pass, and write machine IR
    #[arg(long, value_name = "PASS")]
    stop_after: Option<String>,
    /// Write machine IR, with comments on why each rule and pass did or did not apply
    #[arg(long)]
    explain: bool,
    /// Write how much stack each function takes, as GCC's -fstack-usage does
    #[arg(long, value_name = "FILE.su")]
    stack_usage: Option<PathBuf>,
    /// Print the time of each pass to standard error
    #[arg(long)]
    time_passes: bool,
}

#[derive(Clone, Copy, PartialEq, ValueEnum)]
enum Emit {
    Asm,
    Obj,
    Mir,
    Html,
}

impl Emit {
    fn of_path(path: &Path) -> Option<Emit> {
        match path.extension()?.to_str()?.to_ascii_lowercase().as_str() {
            "s" | "asm" => Some(Emit::Asm),
            "o" | "obj" => Some(Emit::Obj),
            "mir" => Some(Emit::Mir),
            "html" | "htm" => Some(Emit::Html),
            _ => None,
        }
    }
}

pub fn run(arguments: &Arguments) -> Result<(), Failure> {
    let needs_mir = arguments.stop_after.is_some() || arguments.explain;
    let named = arguments.emit.or_else(|| Emit::of_path(arguments.output.as_ref()?));
    let emit = named.unwrap_or(if needs_mir { Emit::Mir } else { Emit::Asm });
    if needs_mir && matches!(emit, Emit::Asm | Emit::Obj) {
        return Err(Failure::usage("`--stop-after` and `--explain` give machine IR, so they need `--emit mir`"));
    }
    if arguments.stack_usage.is_some() && !matches!(emit, Emit::Asm | Emit::Obj) {
        return Err(Failure::usage("`--stack-usage` goes with assembly or an object"));
    }
    let (input, compiler) = arguments.input.open()?;
    let compiler = arguments.stop_after.iter().fold(compiler, tinsel::Compiler::stop_after);
    let tracing = if arguments.explain { Tracing::Explain } else { Tracing::Off };
    let program =
        input.program(&compiler.time_passes(arguments.time_passes).tracing(tracing).snapshots(emit == Emit::Html))?;
    let bytes = match emit {
        Emit::Asm => program.assembly().map(String::into_bytes),
        Emit::Html => html::page(&program, input.source()).map(String::into_bytes),
        Emit::Obj => program.object(),
        Emit::Mir if arguments.explain => program.explained_mir(input.source()).map(String::into_bytes),
        Emit::Mir => program.mir().map(String::into_bytes),
    };
    if arguments.time_passes && bytes.is_ok() {
        let _ = std::io::stderr().write_all(time_table(&program.times()).as_bytes());
    }
    let bytes = input.conclude(&program, bytes)?;
    if let Some(file) = &arguments.stack_usage {
        output::write(
            Some(file),
            &stack_usage::report(&program, input.source()).map_err(|error| input.failure(&error))?,
        )?;
    }
    output::write(arguments.output.as_deref(), &bytes)?;
    // The process is about to end, and freeing a large module takes a measurable time.
    std::mem::forget(program);
    Ok(())
}

fn time_table(times: &[(&str, Duration)]) -> String {
    let total: Duration = times.iter().map(|time| time.1).sum();
    let row = |&(step, time): &(&str, Duration)| {
        format!("{step:<24}{:>9.1} ms{:>6.1}%\n", 1e3 * time.as_secs_f64(), 100.0 * time.div_duration_f64(total))
    };
    times.iter().chain([&("total", total)]).map(row).collect()
}
