//! Runs a program with a time limit, and reports a failure as a line that can be pasted into a shell.

use anyhow::{Context, Result, bail};
use std::cell::RefCell;
use std::ffi::{OsStr, OsString};
use std::fmt;
use std::fs::File;
use std::hash::Hash;
use std::io::{Read, Seek};
use std::path::{Path, PathBuf};
use std::process::{ExitStatus, Stdio};
use std::time::{Duration, Instant};
use wait_timeout::ChildExt;
use xxhash_rust::xxh3::Xxh3;

/// Long enough for clang to optimise SQLite on a busy machine.
const DEFAULT_LIMIT: Duration = Duration::from_secs(900);
const QUOTED_LINES: usize = 40;
/// More than any program here prints, unless it is stuck in a loop.
const KEPT_BYTES: u64 = 16 << 20;

thread_local! {
    static TRANSCRIPT: RefCell<Vec<String>> = const { RefCell::new(Vec::new()) };
}

/// A command line that knows which files it reads.
#[derive(Clone, Debug)]
pub struct Command {
    program: PathBuf,
    arguments: Vec<OsString>,
    inputs: Vec<PathBuf>,
    folder: Option<PathBuf>,
    limit: Duration,
}

/// What a command left behind.
#[derive(Debug)]
pub struct Finished {
    /// `None` if it was stopped at its time limit.
    pub status: Option<ExitStatus>,
    pub stdout: String,
    pub stderr: String,
    pub elapsed: Duration,
}

impl Command {
    pub fn new(program: impl Into<PathBuf>) -> Self {
        Self { program: program.into(), arguments: Vec::new(), inputs: Vec::new(), folder: None, limit: DEFAULT_LIMIT }
    }

    pub fn arg(self, argument: impl AsRef<OsStr>) -> Self {
        self.args([argument])
    }

    pub fn args(mut self, arguments: impl IntoIterator<Item: AsRef<OsStr>>) -> Self {
        self.arguments.extend(arguments.into_iter().map(|argument| argument.as_ref().to_owned()));
        self
    }

    /// Adds arguments that are separated by spaces.
    pub fn flags(self, flags: &str) -> Self {
        self.args(flags.split_whitespace())
    }

    /// Adds an argument that names a file to read, or a folder of C headers.
    pub fn input(self, path: &Path) -> Self {
        self.arg(path).depends_on(path)
    }

    pub fn inputs(self, paths: &[PathBuf]) -> Self {
        paths.iter().fold(self, |command, path| command.input(path))
    }

    /// Notes a file, or a folder of C headers, that is read without being named.
    pub fn depends_on(mut self, path: &Path) -> Self {
        self.inputs.push(path.to_owned());
        self
    }

    pub fn output(self, file: &Path) -> Self {
        self.arg("-o").arg(file)
    }

    pub fn in_folder(self, folder: &Path) -> Self {
        Self { folder: Some(folder.to_owned()), ..self }
    }

    pub fn time_limit(self, limit: Duration) -> Self {
        Self { limit, ..self }
    }

    /// Has `launcher`, such as `time`, start this command.
    pub fn under(self, launcher: Self) -> Self {
        let launcher = launcher.arg(&self.program).args(&self.arguments);
        Self { program: launcher.program, arguments: launcher.arguments, ..self }
    }

    /// Runs the command, which must succeed.
    pub fn run(&self) -> Result<Finished> {
        let finished = self.attempt()?;
        let fate = match finished.status {
            Some(status) if status.success() => return Ok(finished),
            Some(status) => format!("failed ({status})"),
            None => format!("did not finish in {} s", self.limit.as_secs()),
        };
        bail!("this command {fate}:\n  {self}\n{}{}", excerpt(&finished.stdout), excerpt(&finished.stderr))
    }

    /// Runs the command, which may fail.
    pub fn attempt(&self) -> Result<Finished> {
        self.record();
        // Unlike a pipe, a file never fills up while we wait.
        let (stdout, stderr) = (tempfile::tempfile()?, tempfile::tempfile()?);
        let mut process = std::process::Command::new(&self.program);
        process.args(&self.arguments).stdin(Stdio::null()).stdout(stdout.try_clone()?).stderr(stderr.try_clone()?);
        if let Some(folder) = &self.folder {
            process.current_dir(folder);
        }
        let start = Instant::now();
        let mut child = process.spawn().with_context(|| format!("cannot start: {self}"))?;
        let status = child.wait_timeout(self.limit)?;
        let elapsed = start.elapsed();
        if status.is_none() {
            child.kill()?;
            child.wait()?;
        }
        Ok(Finished { status, stdout: read_back(stdout)?, stderr: read_back(stderr)?, elapsed })
    }

    /// The commands that this thread ran, or found in the cache, since the last call.
    pub fn take_transcript() -> Vec<String> {
        TRANSCRIPT.take()
    }

    pub(crate) fn record(&self) {
        TRANSCRIPT.with_borrow_mut(|lines| lines.push(self.to_string()));
    }

    /// A hash of the program, its flags and what its inputs hold. Paths are left out, so checkouts can share a cache.
    pub(crate) fn fingerprint(&self) -> Result<u128> {
        let mut hasher = Xxh3::new();
        let program = locate(&self.program).with_context(|| format!("cannot find {}", self.program.display()))?;
        let metadata = program.metadata()?;
        (metadata.len(), metadata.modified()?).hash(&mut hasher);
        for argument in &self.arguments {
            let path = Path::new(argument);
            if self.inputs.iter().any(|input| input == path) { path.extension() } else { Some(&**argument) }
                .hash(&mut hasher);
        }
        for input in &self.inputs {
            let files = if input.is_dir() { crate::files_in(input, "h")? } else { vec![input.clone()] };
            for file in files {
                std::fs::read(&file).with_context(|| format!("cannot read {}", file.display()))?.hash(&mut hasher);
            }
        }
        Ok(hasher.digest128())
    }
}

impl fmt::Display for Command {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        let words = std::iter::once(self.program.as_os_str()).chain(self.arguments.iter().map(|word| &**word));
        let words: Vec<_> = words.map(OsStr::to_string_lossy).collect();
        out.write_str(&shlex::try_join(words.iter().map(|word| &**word)).map_err(|_| fmt::Error)?)
    }
}

fn read_back(mut file: File) -> Result<String> {
    let mut bytes = Vec::new();
    file.rewind()?;
    file.take(KEPT_BYTES).read_to_end(&mut bytes)?;
    Ok(String::from_utf8_lossy(&bytes).into_owned())
}

/// The start and the end of `text`: a compiler's cause comes first, and a crashed program's last.
fn excerpt(text: &str) -> String {
    let mut lines: Vec<_> = text.lines().collect();
    if lines.len() > QUOTED_LINES {
        lines.splice(QUOTED_LINES / 2..lines.len() - QUOTED_LINES / 2, ["..."]);
    }
    lines.iter().map(|line| format!("  | {line}\n")).collect()
}

/// The file that runs when `program` is called.
pub(crate) fn locate(program: &Path) -> Option<PathBuf> {
    std::env::split_paths(&std::env::var_os("PATH")?).map(|folder| folder.join(program)).find(|file| file.is_file())
}
