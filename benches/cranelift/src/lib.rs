//! What the comparisons with Cranelift share: the functions, their building, and the timing.

pub mod peer;
pub mod plan;

#[path = "."]
pub mod current {
    use tinsel;
    pub mod ours;
}

use std::time::Instant;

use anyhow::Result;

pub const RUNS: usize = 11;

/// Does what is timed, and gives a number to show beside the time.
pub type Job<'a> = Box<dyn FnMut() -> Result<usize> + 'a>;

/// Prints the time for one item. The jobs take turns, in which each is repeated and does so many items each time.
pub fn compare(
    title: &str,
    column: &str,
    (repeats, items): (usize, usize),
    mut jobs: Vec<(&String, Job)>,
) -> Result<()> {
    let mut times = vec![Vec::new(); jobs.len()];
    for _ in 0..RUNS {
        for ((_, job), times) in jobs.iter_mut().zip(&mut times) {
            let started = Instant::now();
            (0..repeats).try_for_each(|_| job().map(drop))?;
            times.push(started.elapsed().as_secs_f64() * 1e6 / (repeats * items) as f64);
        }
    }
    println!("\n| {title} | Microseconds | Over Tinsel's | {column} |\n|---|--:|--:|--:|");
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
