//! Times the way from IR in memory to AArch64 code: for Tinsel, for an earlier commit, and for Cranelift.
//!
//! `run` starts it, with the name of that commit and SQLite's IR.

#[path = "."]
mod before {
    use earlier as tinsel;
    pub mod ours;
}

use anyhow::{Result, bail};
use tinsel_cranelift_bench::{Job, RUNS, compare, current, peer, plan};

const FUNCTIONS: usize = 3000;
const SMALL: usize = 100;
/// How often the small function is compiled in one run.
const SMALL_REPEATS: usize = 2000;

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
    compare("SQLite at `-O0`", "Bytes", (1, 1), jobs.into())?;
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
            compare(&format!("{title} at `-{level}`"), "Bytes", (repeats, 1), jobs)?;
        }
    }
    Ok(())
}
