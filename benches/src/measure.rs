//! Measures both compilers on one program.

use anyhow::{Context, Result, ensure};
use object::{Object, ObjectSection};
use std::fs;
use std::path::{Path, PathBuf};
use tinsel_bench::{Cache, Command, Flavor, Level, Platform, Program, Tinsel, Tool, Unit, llc, opt, stem};

/// The programs end within milliseconds, so they are run more often than they are compiled.
const NATIVE_RUNS: usize = 101;

/// One compiler's figures.
pub struct Figures {
    /// One entry a run, summed over the program's files.
    pub seconds: Vec<f64>,
    /// The most that any one file took.
    pub peak_kibibytes: u64,
    pub code_bytes: u64,
    pub instructions: u64,
    /// How long the program itself takes, if this machine can run it.
    pub run_seconds: Vec<f64>,
}

pub struct Comparison {
    pub program: Program,
    pub tinsel: Figures,
    pub llc: Figures,
    /// Tinsel's time with `-j 2`, in the same runs.
    pub two_threads: Vec<f64>,
    /// What `--time-passes` prints for the program's largest file, and that file's name.
    pub passes: (String, String),
}

pub fn compare(cache: &Cache, tinsel: &Tinsel, program: Program, flavor: Flavor, runs: usize) -> Result<Comparison> {
    let (modules, level, platform) = (program.ir(cache, flavor)?, flavor.level(), flavor.platform());
    let scratch = tempfile::tempdir()?;
    let one_thread = |ir: &Path| tinsel.compile(ir, level).flags("-j 1");
    let ours = Build::new(&scratch.path().join("ours"), &modules, one_thread)?;
    let parallel =
        Build::new(&scratch.path().join("parallel"), &modules, |ir| tinsel.compile(ir, level).flags("-j 2"))?;
    let peer = Build::of_peer(&scratch.path().join("peer"), &modules, level)?;

    let ((mut tinsel, printed), (mut llc, expected)) = (ours.warm_up(cache, platform)?, peer.warm_up(cache, platform)?);
    ensure!(printed == expected, "{} at -{level} prints\n{printed}but llc's build prints\n{expected}", program.name());
    let mut two_threads = Vec::new();
    for _ in 0..runs {
        tinsel.seconds.push(ours.time()?);
        two_threads.push(parallel.time()?);
        for (one, two) in ours.objects.iter().zip(&parallel.objects) {
            ensure!(fs::read(one)? == fs::read(two)?, "{} differs with `-j 2`", stem(one));
        }
        llc.seconds.push(peer.time()?);
    }
    for _ in 0..if platform.is_native() { NATIVE_RUNS } else { 0 } {
        for (figures, build) in [(&mut tinsel, &ours), (&mut llc, &peer)] {
            figures.run_seconds.push(platform.emulator(&build.image()).run()?.elapsed.as_secs_f64());
        }
    }

    let largest = modules.iter().max_by_key(|ir| ir.metadata().map_or(0, |file| file.len())).context("no IR files")?;
    let timed = one_thread(largest).arg("--time-passes").output(&scratch.path().join("timed.o")).run()?;
    Ok(Comparison { program, tinsel, llc, two_threads, passes: (timed.stderr, format!("{}.ll", stem(largest))) })
}

/// The commands with which one compiler builds a program.
pub struct Build {
    folder: PathBuf,
    commands: Vec<Command>,
    objects: Vec<PathBuf>,
}

impl Build {
    pub fn new(folder: &Path, modules: &[PathBuf], compiler: impl Fn(&Path) -> Command) -> Result<Self> {
        fs::create_dir(folder)?;
        let objects: Vec<_> = modules.iter().map(|ir| folder.join(format!("{}.o", stem(ir)))).collect();
        let commands = modules.iter().zip(&objects).map(|(ir, object)| compiler(ir).output(object)).collect();
        Ok(Self { folder: folder.to_owned(), commands, objects })
    }

    /// llc's, after opt if the IR has yet to be optimised.
    fn of_peer(folder: &Path, modules: &[PathBuf], level: Level) -> Result<Self> {
        if level != Level::O2raw {
            return Build::new(folder, modules, |ir| llc(ir, level));
        }
        let optimized = |ir: &Path| folder.join(format!("{}.bc", stem(ir)));
        let mut build = Build::new(folder, modules, |ir| llc(&optimized(ir), level))?;
        build.commands.splice(..0, modules.iter().map(|ir| opt(ir).output(&optimized(ir))));
        Ok(build)
    }

    /// Takes every figure but time, which `time`'s own start-up would blur. Also returns what the program prints.
    pub fn warm_up(&self, cache: &Cache, platform: Platform) -> Result<(Figures, String)> {
        let (report, image) = (self.folder.join("memory.txt"), self.image());
        let peaks = self.commands.iter().map(|command| peak_kibibytes(command, &report));
        let peak_kibibytes = peaks.collect::<Result<Vec<_>>>()?.into_iter().max().unwrap_or(0);
        let code_bytes = self.objects.iter().map(|object| code_bytes(object)).sum::<Result<_>>()?;
        platform.linker(&self.objects).output(&image).run()?;
        let (printed, instructions) = platform.count(cache, &image, Unit::Instructions)?;
        Ok((
            Figures { seconds: Vec::new(), peak_kibibytes, code_bytes, instructions, run_seconds: Vec::new() },
            printed,
        ))
    }

    fn image(&self) -> PathBuf {
        self.folder.join("program")
    }

    fn time(&self) -> Result<f64> {
        self.commands.iter().map(|command| Ok(command.run()?.elapsed.as_secs_f64())).sum()
    }
}

/// Runs a command under GNU `time`, which writes to `report`.
pub fn peak_kibibytes(command: &Command, report: &Path) -> Result<u64> {
    command.clone().under(Tool::TIME.command().flags("-f %M").output(report)).run()?;
    Ok(fs::read_to_string(report)?.trim().parse()?)
}

fn code_bytes(object: &Path) -> Result<u64> {
    let bytes = fs::read(object)?;
    let file = object::File::parse(&*bytes).with_context(|| format!("{} is no object file", object.display()))?;
    let counts = |name: &str| name.starts_with(".text") || name.starts_with(".rodata");
    Ok(file.sections().filter(|section| section.name().is_ok_and(counts)).map(|section| section.size()).sum())
}
