//! Starts workers, outlives the inputs that kill them, and sums up.

use std::collections::BTreeMap;
use std::fs::{self, File};
use std::io::{BufRead, BufReader};
use std::process::{Command, Stdio};
use std::time::{Duration, Instant};

use anyhow::{Context, Result, ensure};

use crate::reader::Reader;
use crate::worker::{self, Job};

const PROGRESS_SECONDS: u64 = 30;

struct Tally {
    started: Instant,
    inputs: u64,
    /// Those that went through code generation.
    compiled: u64,
    /// Those that were not refused.
    accepted: u64,
    time: Duration,
    faults: BTreeMap<String, u64>,
}

impl Tally {
    fn new() -> Tally {
        let (inputs, compiled, accepted, time, faults) = Default::default();
        Tally { started: Instant::now(), inputs, compiled, accepted, time, faults }
    }

    fn print(&self, reader: Reader) {
        let Tally { inputs, compiled, accepted, .. } = self;
        let [processor, clock] = [self.time, self.started.elapsed()].map(|time| time.as_secs_f64() / 60.0);
        let (ending, faults) = (reader.ending(), self.faults.values().sum::<u64>());
        println!(
            ".{ending}: {inputs} inputs, {accepted} accepted, {compiled} through code generation, {faults} faults; \
             {processor:.1} minutes of processor time in {clock:.1}"
        );
    }
}

fn setting<T: std::str::FromStr>(name: &str) -> Result<Option<T>> {
    let parse = |text: String| text.parse().ok().with_context(|| format!("{name} is `{text}`, which is not a number"));
    std::env::var(name).ok().map(parse).transpose()
}

/// Tries the inputs that once showed a fault.
pub fn replay(reader: Reader) -> Result<()> {
    let (job, mut tally) = (Job { reader, seed: None, inputs: 0, time: Duration::ZERO }, Tally::new());
    clear(&job)?;
    supervise(&job, &mut tally)?;
    ensure!(tally.inputs > 0, "the kept files hold no case");
    verdict(&job, &tally)
}

pub fn fuzz(reader: Reader) -> Result<()> {
    const YEAR: Duration = Duration::from_secs(365 * 86_400);
    let quick = if reader == Reader::Rules { 200 } else { 2000 };
    let time = setting("MUTATION_MINUTES")?.map(|minutes: f64| Duration::from_secs_f64(minutes * 60.0));
    let (inputs, time) = time.map_or((quick, YEAR), |time| (u64::MAX, time));
    let (first, mut tally) = (setting("MUTATION_SEED")?.unwrap_or(0u32), Tally::new());
    let mut job = Job { reader, seed: Some(u64::from(first) << 32), inputs, time };
    clear(&job)?;
    while tally.inputs < inputs && tally.time < time {
        (job.inputs, job.time) = (inputs - tally.inputs, time - tally.time);
        supervise(&job, &mut tally)?;
        job.seed = job.seed.map(|seed| seed + 1);
    }
    tally.print(reader);
    verdict(&job, &tally)?;
    ensure!(tally.accepted * 20 > tally.inputs, "too few inputs got past the reader to test what follows it");
    ensure!(tally.compiled > 0, "no input went through code generation");
    Ok(())
}

fn clear(job: &Job) -> Result<()> {
    if job.folder().exists() {
        fs::remove_dir_all(job.folder())?;
    }
    Ok(fs::create_dir_all(job.folder())?)
}

fn supervise(job: &Job, tally: &mut Tally) -> Result<()> {
    let log = job.folder().join("stderr");
    let mut command = Command::new(std::env::current_exe()?);
    command.env(worker::VARIABLE, job.encode()).stdout(Stdio::piped()).stderr(File::create(&log)?);
    let (mut worker, before) = (command.spawn()?, tally.time);
    for line in BufReader::new(worker.stdout.take().context("the worker has no output")?).lines() {
        let line = line?;
        let mut words = line.splitn(3, ' ');
        let (letter, time) = words.next().zip(words.next()).context("the worker's output is cut short")?;
        let earlier = std::mem::replace(&mut tally.time, before + Duration::from_millis(time.parse()?));
        tally.inputs += 1;
        tally.compiled += u64::from(letter == "C");
        tally.accepted += u64::from(letter == "C" || letter == "K");
        if letter == "F" {
            *tally.faults.entry(words.collect()).or_default() += 1;
        }
        if earlier.as_secs() / PROGRESS_SECONDS != tally.time.as_secs() / PROGRESS_SECONDS {
            tally.print(job.reader);
        }
    }
    let status = worker.wait()?;
    if !status.success() {
        let said = fs::read_to_string(log)?;
        ensure!(job.current().metadata().is_ok_and(|file| file.len() > 0), "the worker does not start: {said}");
        let name = format!("fatal_{}.{}", tally.inputs, job.reader.ending());
        fs::rename(job.current(), job.folder().join(&name))?;
        tally.faults.insert(format!("{name}: {} ({status})", said.trim().lines().next().unwrap_or_default()), 1);
        tally.inputs += 1;
    }
    Ok(())
}

fn verdict(job: &Job, tally: &Tally) -> Result<()> {
    let faults: String = tally.faults.iter().map(|(kind, count)| format!("{count:>6} {kind}\n")).collect();
    ensure!(faults.is_empty(), "\n{faults}An input for each is in {}.", job.folder().display());
    Ok(())
}
