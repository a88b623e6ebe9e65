//! What one small function costs through the API, beside SQLite's cost for each instruction.

use std::hint::black_box;
use std::num::NonZeroUsize;
use std::time::Instant;

use tinsel::builder::{FunctionBuilder, Memory};
use tinsel::{Compiler, IntPred, Language, Level, Module, Result, Signature, Ty, op};
use tinsel_bench::{Cache, Flavor, Program};

const POINTER: Ty = Ty::pointer(0, 32);
/// Each is 10 instructions of LLVM IR, which has no instructions for constants.
const STEPS: usize = 10;
const INSTRUCTIONS: usize = 10 * STEPS;

fn body(builder: &mut FunctionBuilder) -> Result<()> {
    let (table, sum, memory) = (builder.param(0)?, builder.variable(Ty::S32), Memory::natural(Ty::S32));
    builder.set(sum, builder.param(1)?)?;
    for step in 0..STEPS as i64 {
        let (address, old) = (builder.offset(table, 4 * step + 4)?, builder.get(sum)?);
        let entry = builder.load(Ty::S32, address, memory)?;
        let scaled = builder.binary_imm(op::G_SHL, entry, 2)?;
        let new = builder.binary(op::G_ADD, old, scaled)?;
        builder.set(sum, new)?;
        let (is_over, over, next) =
            (builder.compare_imm(IntPred::Ugt, new, 200)?, builder.new_block(), builder.new_block());
        builder.branch(is_over, over, next)?;
        builder.start_block(over)?;
        builder.store(new, address, memory)?;
        builder.set(sum, entry)?;
        builder.jump(next)?;
        builder.start_block(next)?;
    }
    let result = builder.get(sum)?;
    builder.ret(&[result])
}

/// From nothing to an object file.
fn job(compiler: &Compiler) -> Result<Vec<u8>> {
    let mut module = Module::default();
    let function = module.define_function("job", Signature::new([POINTER, Ty::S32], [Ty::S32]))?.build(body)?;
    compiler.program(module, vec![function])?.object()
}

/// The median, in microseconds.
fn time(runs: usize, run: impl Fn() -> Result<Vec<u8>>) -> Result<f64> {
    let once = |_| {
        let started = Instant::now();
        black_box(run()).map(|_| started.elapsed().as_secs_f64() * 1e6)
    };
    let mut times = (0..runs).map(once).collect::<Result<Vec<_>>>()?;
    times.sort_by(f64::total_cmp);
    Ok(times[runs / 2])
}

fn main() -> anyhow::Result<()> {
    println!("| Level | First job, µs | Later jobs, µs | µs an instruction | SQLite, µs an instruction | Ratio |");
    println!("|---|--:|--:|--:|--:|--:|");
    for (level, ir_level) in [(Level::None, tinsel_bench::Level::O0), (Level::Speed, tinsel_bench::Level::O2)] {
        let compiler = Compiler::new().level(level).threads(NonZeroUsize::MIN);
        let small = compiler.clone().target("thumbv7-linux-gnueabihf").cpu("cortex-a7");
        let (first, later) = (time(1, || job(&small))?, time(2001, || job(&small))?);

        let files = Program::Sqlite.ir(&Cache::open()?, Flavor::Thumb(ir_level))?;
        let texts = files.iter().map(std::fs::read_to_string).collect::<Result<Vec<_>, _>>()?;
        let text = texts.into_iter().max_by_key(String::len).unwrap_or_default();
        let starts_instruction = |rest: &str| !rest.starts_with([' ', ']']);
        let count = text.lines().filter(|line| line.strip_prefix("  ").is_some_and(starts_instruction)).count();
        let large = time(3, || compiler.read(Language::LlvmIr, text.as_bytes())?.object())? / count as f64;
        let each = later / INSTRUCTIONS as f64;
        println!("| -{ir_level} | {first:.0} | {later:.0} | {each:.2} | {large:.2} | {:.2} |", each / large);
    }
    Ok(())
}
