//! Gives the same functions to Tinsel and to Cranelift through their builders, and prints time and size on AArch64.

mod ours;
mod peer;
mod plan;

use std::time::{Duration, Instant};

use anyhow::Result;
use tinsel::Level;

const FUNCTIONS: usize = 3000;
const RUNS: usize = 5;

/// Builds and compiles every function, and gives the bytes of code.
type Run<'a> = &'a dyn Fn() -> Result<usize>;

fn main() -> Result<()> {
    let mut rng = fastrand::Rng::with_seed(1);
    let functions: Vec<_> = (0..FUNCTIONS).map(|_| plan::function(&mut rng)).collect();
    let contenders: [(&str, Run); 5] = [
        ("Tinsel `-O0`", &|| Ok(ours::compile(&functions, Level::None)?)),
        ("Cranelift `none`, `single_pass`", &|| peer::compile(&functions, "none", "single_pass")),
        ("Cranelift `none`, `backtracking`", &|| peer::compile(&functions, "none", "backtracking")),
        ("Tinsel `-O2`", &|| Ok(ours::compile(&functions, Level::Speed)?)),
        ("Cranelift `speed`, `backtracking`", &|| peer::compile(&functions, "speed", "backtracking")),
    ];
    let mut results = contenders.map(|_| (Vec::<Duration>::new(), 0));
    for _ in 0..RUNS {
        for ((_, run), (times, bytes)) in contenders.iter().zip(&mut results) {
            let started = Instant::now();
            *bytes = run()?;
            times.push(started.elapsed());
        }
    }
    println!("{FUNCTIONS} functions, built and compiled on one thread: the median of {RUNS} alternating runs.\n");
    println!("| Compiler | Milliseconds | Bytes |\n|---|--:|--:|");
    for ((name, _), (mut times, bytes)) in contenders.into_iter().zip(results) {
        times.sort();
        println!("| {name} | {} | {bytes} |", times[RUNS / 2].as_millis());
    }
    Ok(())
}
