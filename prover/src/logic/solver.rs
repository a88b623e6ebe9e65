//! An SMT solver in a process of its own, which answers one query after another and is killed if it takes too long.

use std::io::{BufRead, BufReader, ErrorKind, Write};
use std::path::PathBuf;
use std::process::{Child, Command, Stdio};
use std::sync::mpsc::{Receiver, RecvTimeoutError, Sender, channel};
use std::time::{Duration, Instant};

use xxhash_rust::xxh3::Xxh3;

use super::eval::Model;
use super::smtlib::Script;

/// What a solver of unknown units may spend on a first attempt, and what z3 may.
const BRIEF_TIME: Duration = Duration::from_secs(2);
const BRIEF_RESOURCES: u32 = 250_000;

/// The solver cannot be used.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub enum SolverError {
    /// There is no such program.
    NotFound(String),
    /// The program could not be started, stopped early or did not speak SMT-LIB.
    Failed {
        /// The command line.
        command: String,
        /// What went wrong.
        cause: String,
    },
}

impl std::error::Error for SolverError {}

impl std::fmt::Display for SolverError {
    fn fmt(&self, out: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        match self {
            SolverError::NotFound(command) => write!(
                out,
                "the SMT solver `{command}` was not found; install z3 (`apt-get install z3`, `brew install z3`, or from \
                 https://github.com/Z3Prover/z3/releases), or name another solver with `--solver`"
            ),
            SolverError::Failed { command, cause } => write!(out, "the SMT solver `{command}` failed: {cause}"),
        }
    }
}

/// How to run a solver.
#[derive(Clone, Debug)]
pub struct Solver {
    /// A program and its arguments, separated by spaces.
    pub command: String,
    pub timeout: Duration,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Effort {
    /// There are other things to try if this is not quick.
    Brief,
    /// The other things would take some seconds.
    Moderate,
    Full,
}

impl Effort {
    /// How many brief attempts it is worth.
    fn shares(self) -> Option<u32> {
        match self {
            Effort::Brief => Some(1),
            Effort::Moderate => Some(16),
            Effort::Full => None,
        }
    }
}

pub enum Answer {
    Sat(Model),
    Unsat,
    Unknown,
}

/// A solver that is started when it is first needed.
pub struct Session<'a> {
    solver: &'a Solver,
    process: Option<Process>,
}

/// Threads do the reading and writing, so that a solver that has hung cannot block the caller.
struct Process {
    child: Child,
    input: Sender<String>,
    lines: Receiver<String>,
}

impl Drop for Process {
    fn drop(&mut self) {
        let _ = self.child.kill();
        let _ = self.child.wait();
    }
}

impl Solver {
    fn is_z3(&self) -> bool {
        let program = self.command.split_whitespace().next().unwrap_or_default();
        std::path::Path::new(program).file_stem().is_some_and(|stem| stem == "z3")
    }

    fn failed(&self, cause: impl ToString) -> SolverError {
        SolverError::Failed { command: self.command.clone(), cause: cause.to_string() }
    }

    fn start(&self) -> Result<Process, SolverError> {
        let mut words = self.command.split_whitespace();
        let mut command = Command::new(words.next().unwrap_or_default());
        command.args(words).args(self.is_z3().then_some("-in"));
        let spawned = command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::null()).spawn();
        let mut child = spawned.map_err(|error| match error.kind() {
            ErrorKind::NotFound => SolverError::NotFound(self.command.clone()),
            _ => self.failed(error),
        })?;
        let (mut stdin, stdout) = child.stdin.take().zip(child.stdout.take()).expect("both are piped");
        let ((input, requests), (replies, lines)) = (channel::<String>(), channel());
        std::thread::spawn(move || requests.iter().try_for_each(|text| stdin.write_all(text.as_bytes())));
        std::thread::spawn(move || {
            BufReader::new(stdout).lines().map_while(Result::ok).try_for_each(|line| replies.send(line))
        });
        Ok(Process { child, input, lines })
    }

    /// Fails unless the program runs and gives the right answers to the simplest questions.
    pub fn probe(&self) -> Result<(), SolverError> {
        let patient = Solver { timeout: self.timeout.max(Duration::from_secs(10)), ..self.clone() };
        let mut session = Session::new(&patient);
        let mut answer = |fact: &str| {
            let text = format!("(assert {fact})");
            session.check(&Script { text, logic: "QF_BV", variables: Vec::new(), is_weaker: false }, Effort::Full)
        };
        if matches!(answer("false")?, Answer::Unsat) && matches!(answer("true")?, Answer::Sat(_)) {
            return Ok(());
        }
        Err(self.failed("it must read SMT-LIB 2 from its standard input, and answer each `check-sat`"))
    }

    /// A hash of the command, the files that it names and the version that the solver gives.
    pub fn identity(&self) -> u128 {
        let mut hasher = Xxh3::new();
        let path = std::env::var_os("PATH").unwrap_or_default();
        for (index, word) in self.command.split_whitespace().enumerate() {
            let is_looked_up = index == 0 && !word.contains(std::path::is_separator);
            let folders = std::env::split_paths(&path).filter(|_| is_looked_up).chain([PathBuf::new()]);
            let file = folders.map(|folder| folder.join(word)).find(|file| file.is_file());
            hasher.update(format!("{word} ").as_bytes());
            hasher.update(&file.and_then(|file| std::fs::read(file).ok()).unwrap_or_default());
        }
        // The program may be only a launcher for a library.
        let version = Session::new(self).ask("(get-info :version)\n".to_owned(), Instant::now() + BRIEF_TIME);
        hasher.update(version.ok().flatten().unwrap_or_default().as_bytes());
        hasher.digest128()
    }
}

impl<'a> Session<'a> {
    pub fn new(solver: &'a Solver) -> Session<'a> {
        Session { solver, process: None }
    }

    pub fn check(&mut self, script: &Script, effort: Effort) -> Result<Answer, SolverError> {
        let (Script { text, logic, .. }, mut timeout) = (script, self.solver.timeout);
        let request = if self.solver.is_z3() {
            // Counted resources, unlike time, run out at the same point on every machine. A reset is slow.
            let limit = effort.shares().map_or(0, |shares| shares * BRIEF_RESOURCES);
            let tactic = match *logic {
                "QF_BV" => "qfbv",
                "BV" => "bv",
                _ => "qffpbv",
            };
            let start = if self.process.is_some() { "(pop 1)" } else { "" };
            format!(
                "{start}(push 1){text}(set-option :rlimit {limit})(check-sat-using {tactic})(set-option :rlimit 0)\n"
            )
        } else {
            timeout = effort.shares().map_or(timeout, |shares| timeout.min(shares * BRIEF_TIME));
            format!("(reset)(set-option :produce-models true)(set-logic {logic})\n{text}(check-sat)\n")
        };
        let deadline = Instant::now() + timeout;
        match self.ask(request, deadline)?.as_deref().map(str::trim) {
            Some("unsat") => Ok(Answer::Unsat),
            Some("sat") => Ok(self.model(script)?.map_or(Answer::Unknown, Answer::Sat)),
            Some("unknown" | "timeout") | None => Ok(Answer::Unknown),
            Some(other) if other.contains("resource limit") || other.contains("canceled") => {
                self.process = None;
                Ok(Answer::Unknown)
            }
            Some(other) => Err(self.solver.failed(format_args!("it answered `{other}`"))),
        }
    }

    fn model(&mut self, script: &Script) -> Result<Option<Model>, SolverError> {
        if script.variables.is_empty() {
            return Ok(Some(Model::default()));
        }
        let names: Vec<_> = script.variables.iter().map(|variable| variable.1.as_str()).collect();
        let deadline = Instant::now() + self.solver.timeout;
        let Some(reply) = self.ask(format!("(get-value ({}))\n", names.join(" ")), deadline)? else { return Ok(None) };
        let values: Vec<u128> = reply.split([' ', '(', ')', '\t']).filter_map(parse_value).collect();
        if values.len() != names.len() {
            return Err(self.solver.failed(format_args!("it gave the model `{reply}`")));
        }
        Ok(Some(script.variables.iter().map(|variable| variable.0).zip(values).collect()))
    }

    /// One expression in reply, or `None` if the time is up.
    fn ask(&mut self, request: String, deadline: Instant) -> Result<Option<String>, SolverError> {
        let process = self.process.take().map_or_else(|| self.solver.start(), Ok)?;
        // If the solver is gone, reading says so.
        let _ = process.input.send(request);
        let mut reply = String::new();
        while reply.trim().is_empty() || reply.matches('(').count() > reply.matches(')').count() {
            match process.lines.recv_timeout(deadline.saturating_duration_since(Instant::now())) {
                Ok(line) => reply = reply + " " + &line,
                Err(RecvTimeoutError::Timeout) => return Ok(None),
                Err(RecvTimeoutError::Disconnected) => return Err(self.solver.failed("it stopped without an answer")),
            }
        }
        self.process = Some(process);
        Ok(Some(reply))
    }
}

fn parse_value(word: &str) -> Option<u128> {
    match word.split_at_checked(2)? {
        ("#x", digits) => u128::from_str_radix(digits, 16).ok(),
        ("#b", digits) => u128::from_str_radix(digits, 2).ok(),
        ("bv", digits) => digits.parse().ok(),
        _ => word.parse::<bool>().ok().map(u128::from),
    }
}
