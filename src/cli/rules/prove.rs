//! `tinsel rules prove`.

use std::num::NonZeroUsize;
use std::path::PathBuf;
use std::time::Duration;

use tinsel::dsl::prove::{Finding, Outcome, Prover, Report};
use tinsel::dsl::{Sources, Span};

use super::super::{Failure, output};
use super::progress::Progress;
use super::{Files, counted};

#[derive(clap::Args)]
pub struct Arguments {
    #[command(flatten)]
    files: Files,
    /// Prove only the rules with this name, or in files whose paths contain it
    #[arg(long, value_name = "NAME")]
    only: Vec<String>,
    /// A solver that reads SMT-LIB 2 from its standard input, with any arguments
    #[arg(long, value_name = "COMMAND", default_value = "z3")]
    solver: String,
    /// Give up on a query after this long
    #[arg(long, value_name = "SECONDS", default_value = "60", value_parser = seconds)]
    timeout: Duration,
    /// Try each integer width from 1 to 128 on its own, where most are otherwise proved at once. This is slow
    #[arg(long)]
    every_width: bool,
    /// Where proofs are kept [default: `tinsel` in the user's cache directory]
    #[arg(long, value_name = "DIR")]
    cache: Option<PathBuf>,
    /// Neither use nor keep proofs
    #[arg(long, conflicts_with = "cache")]
    no_cache: bool,
    /// Write the golden file of each counterexample here, in place of printing it
    #[arg(long, value_name = "DIR")]
    goldens: Option<PathBuf>,
    /// List each rule as it is done, with its time
    #[arg(short, long)]
    verbose: bool,
    /// How many rules to prove at once [default: one for each core]
    #[arg(short = 'j', value_name = "N")]
    threads: Option<NonZeroUsize>,
}

fn seconds(text: &str) -> Result<Duration, &'static str> {
    let seconds = text.parse().ok().filter(|seconds| (0.001..=1e6).contains(seconds));
    seconds.map(Duration::from_secs_f64).ok_or("expected a number from 0.001 to 1000000")
}

fn default_cache() -> Option<PathBuf> {
    let set = |name| std::env::var_os(name).filter(|value| !value.is_empty()).map(PathBuf::from);
    let base =
        set("XDG_CACHE_HOME").or_else(|| set("LOCALAPPDATA")).or_else(|| Some(std::env::home_dir()?.join(".cache")));
    Some(base?.join("tinsel"))
}

pub fn run(arguments: &Arguments) -> Result<(), Failure> {
    let prover =
        Prover::default().solver(&arguments.solver).timeout(arguments.timeout).every_width(arguments.every_width);
    let prover = arguments.threads.into_iter().fold(prover, Prover::threads);
    let cache = arguments.cache.clone().or_else(default_cache).filter(|_| !arguments.no_cache);
    let prover = cache.into_iter().fold(prover, Prover::cache);

    let (mut whole, mut seen) = (Report::default(), std::collections::HashSet::new());
    for loaded in arguments.files.load()? {
        let sources = &loaded.compiled.sources;
        let wanted = |name: &str, span: Span| {
            let file = &sources.file(span).name;
            let is_named = |only: &String| only == name || only.contains(['/', '.']) && file.to_string().contains(only);
            loaded.is_meant(file) && (arguments.only.is_empty() || arguments.only.iter().any(is_named))
        };
        let progress = Progress::start();
        let report = prover.prove(loaded.compiled, wanted, |finding: &Finding, total: usize| {
            progress.advance(total, &finding.name, arguments.verbose.then(|| listed(finding, sources)));
        });
        drop(progress);
        let mut report = report.map_err(|error| Failure::Input(format!("error: {error}")))?;
        // A rule that targets share is proved for each, and counts once unless it fails.
        let place = |finding: &Finding| (sources.file(finding.span).name.clone(), finding.span.start);
        let is_sound = |finding: &Finding| matches!(finding.outcome, Outcome::Proved | Outcome::Tested(_));
        report.findings.retain(|finding| !is_sound(finding) || !seen.contains(&place(finding)));
        seen.extend(report.findings.iter().map(place));
        // The members of a family mostly share their fault.
        for family in report.findings.chunk_by(|a, b| (a.span, a.declaration) == (b.span, b.declaration)) {
            arguments.show(family, sources)?;
        }
        whole.append(report);
    }
    if whole.findings.is_empty() && !arguments.only.is_empty() {
        return Err(Failure::usage("`--only` names no rule"));
    }
    if let count @ 1.. = whole.proved_declarations() {
        output::print(format!("{} proved\n", counted(count, "declaration")))?;
    }
    output::print(format!("{whole}\n"))?;
    if whole.is_success() { Ok(()) } else { Err(Failure::Reported) }
}

fn listed(finding: &Finding, sources: &Sources) -> String {
    let Finding { name, span, time, .. } = finding;
    let opcodes = finding.declaration.unwrap_or(&finding.opcodes);
    let outcome = match finding.outcome {
        Outcome::Proved => "proved",
        Outcome::Tested(_) => "tested",
        Outcome::Unknown(_) => "unknown",
        _ => "failed",
    };
    format!(
        "{outcome:7} {:6.2} s  {name} ({}:{}) {opcodes}",
        time.as_secs_f32(),
        sources.file(*span).name,
        sources.line(*span)
    )
}

impl Arguments {
    fn show(&self, family: &[Finding], sources: &Sources) -> Result<(), Failure> {
        let mut failed = family.iter().filter_map(|finding| Some((finding, finding.diagnostic()?)));
        let Some((finding, mut diagnostic)) = failed.next() else {
            return match family
                .iter()
                .find_map(|each| if let Outcome::Tested(why) = &each.outcome { Some(why) } else { None })
            {
                Some(why) => output::print(format!("`{}` is tested only: {why}\n", family[0].name)),
                None => Ok(()),
            };
        };
        if let others @ 1.. = failed.count() {
            diagnostic = diagnostic.note(format!("{others} more of this family's {} members fail", family.len()));
        }
        let golden =
            if let Outcome::Refuted(counterexample) = &finding.outcome { counterexample.golden() } else { None };
        let mut printed = String::new();
        if let Some(golden) = golden.map(|golden| self.with_options(golden)) {
            if let Some(folder) = &self.goldens {
                let path = folder.join(&finding.name).with_extension("mir");
                let _ = std::fs::create_dir_all(folder);
                output::write(Some(&path), golden.as_bytes())?;
                diagnostic = diagnostic.help(format!("the golden file `{}` reproduces this", path.display()));
            } else {
                diagnostic = diagnostic.help("this golden file reproduces it:");
                printed = golden + "\n";
            }
        }
        output::print(format!("{}\n\n{printed}", diagnostic.render(sources)))
    }

    /// A golden that is compiled with the rules that were proved, wherever it is put.
    fn with_options(&self, golden: &str) -> String {
        let absolute = |path: &PathBuf| std::path::absolute(path).unwrap_or_else(|_| path.clone());
        let target = self.files.target.iter().map(|target| format!(" --target {target}"));
        let rules = self.files.files.iter().map(|path| format!(" --rules {}", absolute(path).display()));
        golden.replacen(";! options:", &format!(";! options:{}", target.chain(rules).collect::<String>()), 1)
    }
}
