//! Turns measurements into Markdown.

use crate::measure::{Comparison, Figures};
use tinsel_bench::Level;

pub fn method(target: &str, runs: usize) -> String {
    let cpu_info = std::fs::read_to_string("/proc/cpuinfo").unwrap_or_default();
    let cpu = cpu_info.lines().find_map(|line| line.strip_prefix("model name")?.split_once(": "));
    format!(
        "# Tinsel and llc-22 on {target}\n\n\
         Time is the whole process, `.ll` in and `.o` out, on one thread of {}.\n\
         The speed-up is the median ratio of {runs} alternating runs. Size is `.text*` plus `.rodata*`.\n\
         Executed instructions are counted by QEMU: they are exact, but are not cycles.",
        cpu.map_or("an unknown CPU", |(_, name)| name)
    )
}

pub fn tables(level: Level, results: &[Comparison]) -> String {
    let time = |fast: &[f64], slow: &[f64]| {
        let seconds = |runs: &[f64]| format!("{:.3}", median(runs.to_vec()));
        (seconds(fast), seconds(slow), median_ratio(slow, fast))
    };
    let counted = |title: &str, figure: fn(&Figures) -> u64, unit: f64, decimals: usize| {
        table([title, "Tinsel", "llc", "Tinsel / llc"], results, |result| {
            let (ours, peer) = (figure(&result.tinsel) as f64, figure(&result.llc) as f64);
            (format!("{:.decimals$}", ours / unit), format!("{:.decimals$}", peer / unit), ours / peer)
        })
    };
    let mut text = format!("\n## -{level}\n");
    if level == Level::O2raw {
        text += "\nFrom unoptimised IR. The peer is `opt -O2` and then `llc -O2`.\n";
    }
    text += &table(["Compile time (s)", "Tinsel", "llc", "Speed-up"], results, |result| {
        time(&result.tinsel.seconds, &result.llc.seconds)
    });
    text += &table(["Threads (s)", "-j 2", "-j 1", "Speed-up"], results, |result| {
        time(&result.two_threads, &result.tinsel.seconds)
    });
    text += &counted("Peak memory (MiB)", |figures| figures.peak_kibibytes, 1024.0, 1);
    text += &counted("Size (bytes)", |figures| figures.code_bytes, 1.0, 0);
    text += &counted("Executed instructions (millions)", |figures| figures.instructions, 1e6, 2);
    if results.iter().all(|result| !result.tinsel.run_seconds.is_empty()) {
        text += &table(["Run time (ms)", "Tinsel", "llc", "Tinsel / llc"], results, |result| {
            let (ours, peer) = (&result.tinsel.run_seconds, &result.llc.run_seconds);
            let shown = |runs: &[f64]| format!("{:.1}", 1000.0 * median(runs.to_vec()));
            (shown(ours), shown(peer), median_ratio(ours, peer))
        });
    }
    for Comparison { passes: (times, file), .. } in results {
        text += &format!("\nTinsel's time per pass on `{file}`:\n\n```text\n{}\n```\n", times.trim_end());
    }
    text
}

/// `row` gives two figures and their ratio.
fn table(headings: [&str; 4], results: &[Comparison], row: impl Fn(&Comparison) -> (String, String, f64)) -> String {
    let mut text = format!("\n| {} |\n|---|--:|--:|--:|\n", headings.join(" | "));
    let mut ratios = Vec::new();
    for result in results {
        let (ours, peer, ratio) = row(result);
        text += &format!("| {} | {ours} | {peer} | {ratio:.3} |\n", result.program.name());
        ratios.push(ratio);
    }
    text + &format!("| Geometric mean | | | **{:.3}** |\n", geometric_mean(&ratios))
}

fn median(mut values: Vec<f64>) -> f64 {
    values.sort_by(f64::total_cmp);
    values[(values.len() - 1) / 2].midpoint(values[values.len() / 2])
}

/// Neighbouring runs share the machine's load, so their ratio is steadier than the ratio of two medians.
fn median_ratio(numerators: &[f64], denominators: &[f64]) -> f64 {
    median(numerators.iter().zip(denominators).map(|(above, below)| above / below).collect())
}

pub fn geometric_mean(values: &[f64]) -> f64 {
    (values.iter().map(|value| value.ln()).sum::<f64>() / values.len() as f64).exp()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn summaries() {
        assert_eq!(median(vec![9.0, 1.0, 2.0]), 2.0);
        assert_eq!(median(vec![9.0, 1.0, 2.0, 4.0]), 3.0);
        assert_eq!(median_ratio(&[10.0, 40.0, 30.0], &[1.0, 2.0, 10.0]), 10.0);
        assert!((geometric_mean(&[2.0, 8.0]) - 4.0).abs() < 1e-12);
    }
}
