//! The process that tries inputs. It tells its supervisor of each before it starts, since it may not survive it.

use std::alloc::System;
use std::collections::HashSet;
use std::fs::{self, File};
use std::io::{Seek, Write};
use std::path::{Path, PathBuf};
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};
use std::time::Duration;

use anyhow::{Context, Result, anyhow};
use cap::Cap;
use cpu_time::ProcessTime;
use fastrand::Rng;

use crate::attempt::{self, Outcome, Setup};
use crate::corpus::{self, Corpus, Sample};
use crate::mutator::Mutator;
use crate::reader::Reader;
use crate::{reduce, tokens};

const MAX_MEMORY: usize = 2 << 30;
/// Compiled rules are never freed, so a worker that holds this much makes way for a new one.
const RETIRING_MEMORY: usize = 1 << 29;
/// What the compiler's own threads get.
const STACK_BYTES: usize = 2 << 20;
/// The processor time after which one input counts as a hang. Rules that go on top of a target's get three times that.
const MAX_SECONDS: u64 = 20;
const MAX_POOL: usize = 2000;
/// Longer inputs are tried, but not mutated further.
const MAX_POOLED_BYTES: usize = 8000;
pub const KEPT: &str = "tests/mutation/kept";
pub const VARIABLE: &str = "MUTATION_JOB";

#[global_allocator]
static ALLOCATOR: Cap<System> = Cap::new(System, MAX_MEMORY);

/// The processor time, in seconds, by which the current input must be done.
static DEADLINE: AtomicU64 = AtomicU64::new(u64::MAX);

pub struct Job {
    pub reader: Reader,
    /// `None` to try the kept cases.
    pub seed: Option<u64>,
    pub inputs: u64,
    pub time: Duration,
}

impl Job {
    pub fn encode(&self) -> String {
        let seed = self.seed.map_or("kept".to_owned(), |seed| seed.to_string());
        format!("{} {seed} {} {}", self.reader as usize, self.inputs, self.time.as_millis())
    }

    pub fn from_environment() -> Result<Option<Job>> {
        let Ok(text) = std::env::var(VARIABLE) else { return Ok(None) };
        let [reader, seed, inputs, time] = text.split(' ').collect::<Vec<_>>()[..] else {
            return Err(anyhow!("{VARIABLE} is not for setting by hand"));
        };
        let (reader, time) = (Reader::ALL[reader.parse::<usize>()?], Duration::from_millis(time.parse()?));
        Ok(Some(Job { reader, seed: seed.parse().ok(), inputs: inputs.parse()?, time }))
    }

    /// Where the faults go.
    pub fn folder(&self) -> PathBuf {
        let kind = if self.seed.is_some() { "fuzz" } else { "kept" };
        Path::new(env!("CARGO_TARGET_TMPDIR")).join("mutation").join(format!("{kind}-{}", self.reader.ending()))
    }

    /// The file with the input in hand. Its first line is a comment with the options.
    pub fn current(&self) -> PathBuf {
        self.folder().join("current")
    }
}

pub fn run(job: Job) -> Result<()> {
    let work = move || {
        let (current, corpus) = (File::create(job.current())?, Corpus::load(job.reader)?);
        let mut worker = Worker { job, corpus, current, faults: HashSet::new() };
        attempt::catch_panics();
        match worker.job.seed {
            Some(seed) => worker.fuzz(Rng::with_seed(seed)),
            None => worker.replay(),
        }
    };
    let worker = std::thread::Builder::new().stack_size(STACK_BYTES).spawn(work)?;
    while !worker.is_finished() {
        std::thread::sleep(Duration::from_millis(50));
        if used().as_secs() > DEADLINE.load(Relaxed) {
            return Err(anyhow!("a hang"));
        }
    }
    worker.join().map_err(|_| anyhow!("the fuzzer itself panics: {}", attempt::last_panic()))?
}

fn used() -> Duration {
    ProcessTime::now().as_duration()
}

struct Worker {
    job: Job,
    corpus: Corpus,
    current: File,
    faults: HashSet<String>,
}

impl Worker {
    fn fuzz(&mut self, mut rng: Rng) -> Result<()> {
        let (reader, rng) = (self.job.reader, &mut rng);
        let mutator = Mutator::new(reader, self.corpus.lines(rng), corpus::manual(reader)?.1);
        // Inputs that compiled or gave a new error are mutated further, which takes them far from any sample.
        let (mut pool, mut errors): (Vec<Sample>, _) = (Vec::new(), HashSet::new());
        for _ in 0..self.job.inputs {
            let is_pooled = pool.len() > 8 && rng.u8(..3) != 0;
            let mut sample = if is_pooled { pool[rng.usize(..pool.len())].clone() } else { self.corpus.sample(rng) };
            let changes = if reader == Reader::Rules { 1 } else { rng.u8(1..4).min(rng.u8(1..4)) };
            (0..changes).for_each(|_| mutator.mutate(rng, &mut sample.lines));
            let mut text = tokens::join(&sample.lines).into_bytes();
            if rng.u8(..64) == 0 && !text.is_empty() {
                let at = rng.usize(..text.len());
                text[at] = rng.u8(..);
            }
            let mut setup = Setup::random(rng, sample.machine);
            let is_on_top = reader == Reader::Rules && sample.machine.is_some();
            if let Some(machine) = sample.machine.filter(|_| is_on_top) {
                setup.machine = machine;
            }
            let is_promising = match self.test(setup, &text, is_on_top)? {
                Outcome::Compiled | Outcome::Checked => true,
                // Rules have so many kinds of error that these would crowd out the rest.
                Outcome::Refused(error) => reader != Reader::Rules && errors.insert(error),
                Outcome::Fault(_) => false,
            };
            if is_promising && text.len() < MAX_POOLED_BYTES {
                if pool.len() == MAX_POOL {
                    pool.swap_remove(rng.usize(..MAX_POOL));
                }
                pool.push(sample);
            }
            if used() > self.job.time || ALLOCATOR.allocated() > RETIRING_MEMORY {
                break;
            }
        }
        Ok(())
    }

    /// Rules that name a triple in their first line go on top of that machine's.
    fn replay(&mut self) -> Result<()> {
        let is_rules = self.job.reader == Reader::Rules;
        for path in corpus::files(Path::new(KEPT), self.job.reader.ending())? {
            let file = fs::read_to_string(&path).with_context(|| path.display().to_string())?;
            for case in corpus::cases(self.job.reader, &file) {
                let machine = corpus::machine_of(case.lines().next().unwrap_or_default());
                for setup in Setup::all(machine).take(if is_rules { 1 } else { usize::MAX }) {
                    self.test(setup, case.as_bytes(), is_rules && machine.is_some())?;
                }
            }
        }
        Ok(())
    }

    fn attempt(&self, setup: Setup, text: &[u8], is_on_top: bool) -> Outcome {
        DEADLINE.store(used().as_secs() + MAX_SECONDS * if is_on_top { 3 } else { 1 }, Relaxed);
        let outcome = setup.attempt(self.job.reader, text, is_on_top.then_some(&self.corpus.programs));
        DEADLINE.store(u64::MAX, Relaxed);
        outcome
    }

    /// Prints a line for the supervisor: a letter for the outcome, the processor time so far, and a fault's kind.
    fn test(&mut self, setup: Setup, text: &[u8], is_on_top: bool) -> Result<Outcome> {
        let (reader, is_alone) = (self.job.reader, self.job.reader == Reader::Rules && !is_on_top);
        let options = if is_alone { String::new() } else { setup.to_string() };
        let heading = format!("{0}{0} {options}\n", reader.comment());
        let whole = [heading.as_bytes(), text].concat();
        self.current.rewind()?;
        self.current.write_all(&whole)?;
        self.current.set_len(whole.len() as u64)?;

        let outcome = self.attempt(setup, text, is_on_top);
        let (letter, kind) = match &outcome {
            Outcome::Compiled => ('C', ""),
            Outcome::Checked => ('K', ""),
            Outcome::Refused(_) => ('R', ""),
            Outcome::Fault(fault) => ('F', fault.lines().next().unwrap_or_default()),
        };
        let name = kind.replace(|c: char| !c.is_ascii_alphanumeric(), "_");
        let file = self.job.folder().join(format!("{name:.100}.{}", reader.ending()));
        if let Outcome::Fault(fault) = &outcome
            && self.faults.insert(kind.to_owned())
            && !file.exists()
        {
            fs::write(&file, whole)?;
            fs::write(file.with_extension("txt"), fault)?;
            if let Ok(text) = str::from_utf8(text) {
                let is_same = |other: &str| other.lines().next() == Some(kind);
                let fails = |text: &str| matches!(self.attempt(setup, text.as_bytes(), is_on_top), Outcome::Fault(other) if is_same(&other));
                fs::write(&file, heading + &reduce::reduce(text, if is_on_top { 8 } else { 300 }, fails))?;
            }
        }
        println!("{letter} {} {kind}", used().as_millis());
        Ok(outcome)
    }
}
