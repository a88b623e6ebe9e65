//! Prints Tinsel beside llc on the corpus, as Markdown tables.

mod effort;
mod kernels;
mod library;
mod measure;
mod passes;
mod report;
mod scaling;
mod toy;
mod validation;

use anyhow::{Context, Result, bail};
use clap::Parser;
use rayon::prelude::*;
use std::num::NonZeroUsize;
use std::path::Path;
use tinsel_bench::{Cache, CmsisDsp, Command, Flavor, Level, Platform, Program, Tinsel, Tool, Unit, repository};

/// Compares Tinsel with llc-22 on Lua, SQLite, zlib and LZ4.
///
/// TINSEL names a command to measure in place of a fresh release build. TINSEL_CACHE moves the cache.
#[derive(Parser)]
struct Options {
    /// The programs to measure
    #[arg(long, value_delimiter = ',', default_value = "lua,sqlite,zlib,lz4")]
    programs: Vec<Program>,
    /// The optimisation levels, each measured on clang's IR of that level
    #[arg(long, value_delimiter = ',', default_value = "O0,O2")]
    levels: Vec<Level>,
    /// Measure AArch64 in place of Thumb-2
    #[arg(long)]
    aarch64: bool,
    /// Measure Thumb-1, on a Cortex-M0+, in place of Thumb-2
    #[arg(long, conflicts_with = "aarch64")]
    thumb1: bool,
    /// Measure x86-64 in place of Thumb-2
    #[arg(long = "x86-64", conflicts_with_all = ["aarch64", "thumb1"])]
    x86_64: bool,
    /// Measure on IR that has debug information
    #[arg(short = 'g')]
    debug: bool,
    /// How many times each compiler is timed, after one run to warm up
    #[arg(long, default_value = "5")]
    runs: NonZeroUsize,
    /// Only build the IR, and list its files
    #[arg(long)]
    ir_only: bool,
    /// Print what each optional pass buys and costs, instead of the comparison
    #[arg(long)]
    passes: bool,
    /// Print how many functions `--validate` covers and how long it takes, instead of the comparison
    #[arg(long)]
    validate: bool,
    /// Measure the firmware kernels on a Cortex-M board, beside LLVM and GCC, and not the corpus
    #[arg(long, group = "firmware")]
    kernels: bool,
    /// Measure functions of CMSIS-DSP on a Cortex-M board, and not the corpus
    #[arg(long, group = "firmware")]
    cmsis_dsp: bool,
    /// Count the modelled cycles of a Cortex-M4, and not instructions
    #[arg(long, requires = "firmware", conflicts_with = "board")]
    cycles: bool,
    /// The board for the kernels or CMSIS-DSP
    #[arg(long, default_value = "m4", requires = "firmware", value_parser = Platform::BOARDS.map(|board| board.name))]
    board: String,
    /// Measure the toy language's samples beside the same programs in C, and not the corpus
    #[arg(long)]
    toy: bool,
    /// Measure how time and memory grow with the input, and not the corpus
    #[arg(long)]
    scaling: bool,
    /// Count the instructions that the compiler executes at two commits. Without `..TO`, the second is the working tree
    #[arg(long, value_name = "FROM[..TO]")]
    effort: Option<String>,
}

fn main() -> Result<()> {
    let options = Options::parse();
    let (target, flavor): (_, fn(Level) -> Flavor) = match options {
        Options { aarch64: true, .. } => ("AArch64", Flavor::AArch64),
        Options { thumb1: true, .. } => ("Thumb-1", Flavor::Thumb1),
        Options { x86_64: true, .. } => ("x86-64", Flavor::X86_64),
        _ => ("Thumb-2", Flavor::Thumb),
    };
    let flavor = |level| if options.debug { Flavor::Debug(flavor(level).platform(), level) } else { flavor(level) };
    let is_firmware = options.kernels || options.cmsis_dsp;
    let platform = if is_firmware { Platform::named(&options.board)? } else { flavor(Level::O0).platform() };
    let mut tools = [platform.tools(), vec![Tool::HOST_GCC, Tool::TIME]].concat();
    tools.extend(options.effort.as_ref().map(|_| Tool::VALGRIND));
    tools.extend(CmsisDsp::TOOLS.into_iter().filter(|_| options.cmsis_dsp));
    if let Some(advice) = Tool::missing(&tools) {
        bail!("the benchmark {advice}");
    }
    let cache = Cache::open()?;
    let tinsel = || Tinsel::from_environment().map_or_else(|| build_tinsel(repository()), Ok);
    let unit = if options.cycles { Unit::Cycles } else { Unit::Instructions };
    if options.kernels {
        print!("{}", kernels::tables(&cache, &tinsel()?, platform, unit)?);
        return Ok(());
    }
    if options.cmsis_dsp {
        print!("{}", library::table(&cache, &tinsel()?, platform, unit)?);
        return Ok(());
    }
    if options.toy {
        print!("{}", toy::table(&cache, &tinsel()?, flavor(Level::O2))?);
        return Ok(());
    }
    if options.scaling {
        return scaling::report(&cache, &tinsel()?, flavor(Level::O2), &options.levels, options.runs.get());
    }
    eprintln!("Building the corpus's IR");
    let wanted: Vec<_> = options
        .levels
        .iter()
        .flat_map(|&level| options.programs.iter().map(move |&program| (program, level)))
        .collect();
    let modules = wanted.par_iter().map(|&(program, level)| program.ir(&cache, flavor(level)));
    let modules = modules.collect::<Result<Vec<_>>>()?;
    if options.ir_only {
        modules.iter().flatten().for_each(|file| println!("{}", file.display()));
        return Ok(());
    }
    if let Some(commits) = &options.effort {
        let at = |commit| effort::build(&cache, commit).map(|tinsel| (commit, tinsel));
        let contenders = match commits.split_once("..") {
            Some((from, to)) => [at(from)?, at(to)?],
            None => [at(commits)?, ("now", tinsel()?)],
        };
        let flavors: Vec<_> = options.levels.iter().map(|&level| flavor(level)).collect();
        print!("{}", effort::table(&cache, &contenders, &options.programs, &flavors)?);
        return Ok(());
    }
    let tinsel = tinsel()?;
    if options.passes {
        for &level in options.levels.iter().filter(|&&level| level != Level::O0) {
            print!("{}", passes::table(&cache, &tinsel, &options.programs, flavor(level), options.runs.get())?);
        }
        return Ok(());
    }
    if options.validate {
        for &level in &options.levels {
            print!("{}", validation::table(&cache, &tinsel, &options.programs, flavor(level), options.runs.get())?);
        }
        return Ok(());
    }
    println!("{}", report::method(target, options.runs.get()));
    for &level in &options.levels {
        let compare = |&program: &Program| {
            eprintln!("Measuring {} at -{level}", program.name());
            measure::compare(&cache, &tinsel, program, flavor(level), options.runs.get())
        };
        print!("{}", report::tables(level, &options.programs.iter().map(compare).collect::<Result<Vec<_>>>()?));
    }
    Ok(())
}

fn build_tinsel(sources: &Path) -> Result<Tinsel> {
    eprintln!("Building tinsel in {}", sources.display());
    // With one build folder for two commits, the second command would replace the first.
    let own_folder = (sources != repository()).then_some("--target-dir=target");
    let cargo = Command::new(env!("CARGO"))
        .flags("build --release --package tinsel --bin tinsel --message-format json-render-diagnostics")
        .args(own_folder)
        .in_folder(sources);
    let executable = |line: &str| {
        let message: serde_json::Value = serde_json::from_str(line).ok()?;
        message["executable"].as_str().map(Tinsel::at)
    };
    cargo.run()?.stdout.lines().rev().find_map(executable).context("cargo built no tinsel command")
}
