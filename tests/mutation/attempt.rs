//! Takes one input as far as it goes, and judges what happens.

use std::fmt;
use std::num::NonZeroUsize;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::Mutex;

use fastrand::Rng;
use tinsel::dsl::{Compiled, Listing};
use tinsel::selector::Tracing;
use tinsel::selector::tables::Stage;
use tinsel::{Compiler, Error, Language, Level, RuleFiles, SourceText};

use crate::corpus::Sample;
use crate::reader::Reader;
use crate::tokens;

/// A triple and a CPU.
pub const MACHINES: [(&str, &str); 9] = [
    ("thumbv6m-none-eabi", "cortex-m0plus"),
    ("thumbv7em-none-eabihf", "cortex-m4"),
    ("thumbv7m-none-eabi", "cortex-m3"),
    ("thumbv7em-none-eabi", "cortex-m7"),
    ("thumbv8.1m.main-none-eabihf", "cortex-m55"),
    ("thumbv7-linux-gnueabihf", "cortex-a7"),
    ("armv7a-linux-gnueabihf", "cortex-a9"),
    ("aarch64-linux-gnu", "generic"),
    ("aarch64-unknown-linux-gnu", "generic"),
];
const LEVELS: [(Level, &str); 3] = [(Level::None, "-O0"), (Level::Speed, "-O2"), (Level::Size, "-Os")];
/// How many programs are compiled with rules that go on top of a target's.
const PROGRAMS_FOR_RULES: usize = 400;

#[derive(Clone, Copy, Debug, PartialEq)]
enum Goal {
    Assembly,
    Object,
    /// With the verifier after every pass.
    Verified,
    Explained,
    /// Run on the simulator after every pass.
    Simulated,
}

const GOALS: [Goal; 5] = [Goal::Assembly, Goal::Object, Goal::Verified, Goal::Explained, Goal::Simulated];

/// How to compile. It prints as the options of `tinsel compile`.
#[derive(Clone, Copy)]
pub struct Setup {
    pub machine: usize,
    level: usize,
    is_pic: bool,
    is_strict: bool,
    goal: Goal,
}

pub enum Outcome {
    /// It went through code generation.
    Compiled,
    /// Rules for a machine that has no back end passed their checks.
    Checked,
    Refused(String),
    /// The first line tells one kind of fault from another.
    Fault(String),
}

static PANIC: Mutex<String> = Mutex::new(String::new());

pub fn last_panic() -> String {
    PANIC.lock().unwrap().clone()
}

/// Has a panic's place and message kept for [`last_panic`], and not printed.
pub fn catch_panics() {
    std::panic::set_hook(Box::new(|panic| {
        let place = panic.location().map(ToString::to_string).unwrap_or_default();
        let trace = std::backtrace::Backtrace::capture();
        *PANIC.lock().unwrap() = format!("a panic at {place}\n{}\n{trace}", panic.payload_as_str().unwrap_or_default());
    }));
}

impl Setup {
    pub fn random(rng: &mut Rng, preferred: Option<usize>) -> Setup {
        let machine = preferred.filter(|_| rng.u8(..4) != 0).unwrap_or(rng.usize(..MACHINES.len()));
        let goal = GOALS[rng.choice([0, 0, 0, 0, 0, 1, 1, 1, 1, 1, 2, 2, 2, 2, 3, 4]).unwrap_or_default()];
        Setup { machine, level: rng.usize(..LEVELS.len()), is_pic: rng.u8(..4) == 0, is_strict: rng.u8(..6) == 0, goal }
    }

    /// Every level and goal, on one machine or on all.
    pub fn all(machine: Option<usize>) -> impl Iterator<Item = Setup> {
        let machines = machine.map_or(0..MACHINES.len(), |machine| machine..machine + 1);
        let setups = machines.flat_map(|machine| (0..LEVELS.len()).map(move |level| (machine, level)));
        setups.flat_map(|(machine, level)| {
            GOALS.map(|goal| Setup { machine, level, is_pic: machine % 2 == 1, is_strict: machine == 2, goal })
        })
    }

    fn features(&self) -> &'static str {
        if self.is_strict { "+strict-align" } else { "" }
    }

    pub fn compiler(&self) -> Compiler {
        let ((triple, cpu), level) = (MACHINES[self.machine], LEVELS[self.level].0);
        let compiler = Compiler::new().target(triple).cpu(cpu).features(self.features()).level(level);
        compiler.position_independent(self.is_pic).threads(NonZeroUsize::MIN)
    }

    /// Rules go on top of the machine's own if there are `programs` to compile with them.
    pub fn attempt(&self, reader: Reader, text: &[u8], programs: Option<&[(Reader, Sample)]>) -> Outcome {
        let attempt = || match reader.language() {
            Some(language) => self.program(language, text),
            None => self.rules(&String::from_utf8_lossy(text), programs),
        };
        catch_unwind(AssertUnwindSafe(attempt)).unwrap_or_else(|_| Outcome::Fault(last_panic()))
    }

    fn compile(&self, compiler: Compiler, language: Language, text: &[u8]) -> Result<(), Error> {
        let tracing = if self.goal == Goal::Explained { Tracing::Explain } else { Tracing::Off };
        let program = compiler.verify(self.goal == Goal::Verified).tracing(tracing).read(language, text)?;
        match self.goal {
            Goal::Object | Goal::Verified => program.object().map(drop),
            Goal::Assembly | Goal::Simulated => program.assembly().map(drop),
            Goal::Explained => program.explained_mir(SourceText::new("input", text)).map(drop),
        }
    }

    fn program(&self, language: Language, text: &[u8]) -> Outcome {
        // Machine code may break promises that no verifier can check, but generic code has none to break.
        let whole = String::from_utf8_lossy(text);
        let is_generic = language != Language::Mir || !(whole.contains("phase ") || whole.contains('$'));
        let is_target_opcode = |word: &str| word.starts_with(char::is_uppercase) && !word.starts_with("G_");
        let may_move_stack = language == Language::Mir && whole.lines().map(str::trim).any(is_target_opcode);
        if let Err(error) = self.compile(self.compiler(), language, text) {
            let shown = SourceText::new("input", text).render(&error);
            return match error.notes().iter().find(|note| note.starts_with("after `")) {
                Some(pass) if is_generic => {
                    Outcome::Fault(format!("invalid code {pass}: {}\n{shown}", gist(error.message())))
                }
                _ => Outcome::Refused(gist(error.message())),
            };
        }
        if self.goal == Goal::Simulated
            && is_generic
            && !may_move_stack
            && text.len() < 4000
            && language != Language::Toy
        {
            let checked =
                tinsel::golden::check_behaviour(&self.compiler(), language, &format!(";! trials: 4\n{whole}"));
            // The simulator has no linker, and a wide division becomes a loop that may take more steps than it allows.
            let is_wrong = |error: &str| {
                let is_beyond = error.contains("still running") || error.contains("the simulator cannot");
                error.contains("printed MIR") || (error.contains("changes what") && !is_beyond)
            };
            if let Some(error) = checked.err().filter(|error| is_wrong(error)) {
                return Outcome::Fault(format!("{}\n{error}", error.split(" what ").next().unwrap_or_default()));
            }
        }
        Outcome::Compiled
    }

    fn rules(&self, text: &str, programs: Option<&[(Reader, Sample)]>) -> Outcome {
        let below = programs.map(|_| RuleFiles::built_in(Some(MACHINES[self.machine].0)).expect("it is built in"));
        let compiled: &'static Compiled = match below.unwrap_or_default().text("input.pat", text).compile() {
            Ok(compiled) => compiled,
            Err(mistakes) => return Outcome::Refused(gist(mistakes.to_string().lines().next().unwrap_or_default())),
        };
        for warning in compiled.warnings(|file| file.to_string() == "input.pat") {
            warning.render(&compiled.sources);
        }
        let Some(programs) = programs else {
            Stage::ALL.into_iter().map(|stage| Listing::new(&compiled.rules, stage, None)).for_each(|listing| {
                listing.text();
                listing.dot();
            });
            return Outcome::Checked;
        };
        // The rules may well be wrong, so any error is in order. Those programs go first that have their opcodes.
        let opcodes: Vec<_> = tokens::lines(text).concat().into_iter().filter(|word| word.starts_with("G_")).collect();
        let mut rng = Rng::with_seed(self.machine as u64);
        let mut programs: Vec<_> = programs.iter().collect();
        rng.shuffle(&mut programs);
        programs.sort_by_cached_key(|(_, sample)| !sample.lines.iter().flatten().any(|word| opcodes.contains(word)));
        for (reader, sample) in programs.into_iter().take(PROGRAMS_FOR_RULES) {
            let setup = Setup { machine: self.machine, ..Setup::random(&mut rng, None) };
            let (language, text) = (reader.language().expect("it is a program"), tokens::join(&sample.lines));
            if let Err(error) = setup.compile(setup.compiler().rules(&compiled.rules), language, text.as_bytes()) {
                SourceText::new("input", text.as_bytes()).render(&error);
            }
        }
        Outcome::Compiled
    }
}

/// A message without its names and numbers.
fn gist(message: &str) -> String {
    let prose: String = message.lines().next().unwrap_or_default().split('`').step_by(2).collect();
    let words = prose.split(' ').filter(|word| !word.contains(|c: char| c.is_ascii_digit() || "%$@_".contains(c)));
    words.take(12).collect::<Vec<_>>().join(" ")
}

impl fmt::Display for Setup {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        let ((triple, cpu), level) = (MACHINES[self.machine], LEVELS[self.level].1);
        let model = if self.is_pic { "pic" } else { "static" };
        let goal = ["--emit asm", "--emit obj", "--emit obj --verify", "--explain", ""][self.goal as usize];
        write!(
            out,
            "{level} --target {triple} --cpu {cpu} --relocation-model {model} --features={} {goal}",
            self.features()
        )
    }
}
