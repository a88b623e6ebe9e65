//! Times the way from IR in memory to AArch64 code: for Tinsel, for an earlier commit, and for Cranelift.
//!
//! `run` starts it, with the name of that commit and SQLite's IR.

mod peer;
mod plan;

#[path = "."]
mod current {
    use tinsel;
    pub mod ours;
}

#[path = "."]
#[expect(clippy::duplicate_mod, reason = "both commits get the same calls")]
mod before {
    use earlier as tinsel;
    pub mod ours;
}

use std::time::Instant;

use anyhow::{Result, bail};

const FUNCTIONS: usize = 3000;
const SMALL: usize = 100;
/// How often the small function is compiled in one run.
const SMALL_REPEATS: usize = 2000;
const RUNS: usize = 11;

/// Copies and compiles functions that have been built, and gives the bytes of code.
type Job<'a> = Box<dyn FnMut() -> Result<usize> + 'a>;

fn main() -> Result<()> {
    let [_, commit, sqlite] = &Vec::from_iter(std::env::args())[..] else { bail!("start this with `run`") };
    let mut rng = fastrand::Rng::with_seed(1);
    let mut plans = std::iter::repeat_with(|| plan::function(&mut rng));
    let many: Vec<_> = plans.by_ref().take(FUNCTIONS).collect();
    let small: Vec<_> = plans.filter(|plan| plan::instructions(plan) == SMALL).take(1).collect();
    let (now, then) = ("Tinsel".to_owned(), format!("Tinsel at {commit}"));

    println!("On one thread: the median of {RUNS} alternating runs, and of the ratios within each.");
    let text = std::fs::read(sqlite)?;
    let jobs = [(&now, current::ours::of_llvm_ir(&text)?), (&then, before::ours::of_llvm_ir(&text)?)];
    compare("SQLite at `-O0`", 1, jobs.into())?;
    let one = format!("One function of {SMALL} instructions");
    for (title, plans, repeats) in [(one, &small, SMALL_REPEATS), (format!("{FUNCTIONS} functions"), &many, 1)] {
        for (level, optimizes, their_level, allocator) in
            [("O0", false, "none", "single_pass"), ("O2", true, "speed", "backtracking")]
        {
            let cranelift = format!("Cranelift `{their_level}`, `{allocator}`");
            let jobs = vec![
                (&now, current::ours::of_plans(plans, optimizes)?),
                (&then, before::ours::of_plans(plans, optimizes)?),
                (&cranelift, peer::of_plans(plans, their_level, allocator)?),
            ];
            compare(&format!("{title} at `-{level}`"), repeats, jobs)?;
        }
    }
    Ok(())
}

fn compare(title: &str, repeats: usize, mut jobs: Vec<(&String, Job)>) -> Result<()> {
    let mut times = vec![Vec::new(); jobs.len()];
    for _ in 0..RUNS {
        for ((_, job), times) in jobs.iter_mut().zip(&mut times) {
            let started = Instant::now();
            (0..repeats).try_for_each(|_| job().map(drop))?;
            times.push(started.elapsed().as_secs_f64() * 1e6 / repeats as f64);
        }
    }
    println!("\n| {title} | Microseconds | Over Tinsel's | Bytes |\n|---|--:|--:|--:|");
    for ((name, job), own) in jobs.iter_mut().zip(&times) {
        let ratio = median(own.iter().zip(&times[0]).map(|(own, first)| own / first).collect());
        println!("| {name} | {:.1} | {ratio:.2} | {} |", median(own.clone()), job()?);
    }
    Ok(())
}

fn median(mut values: Vec<f64>) -> f64 {
    values.sort_by(f64::total_cmp);
    values[values.len() / 2]
}
