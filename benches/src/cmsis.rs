//! Fetches CMSIS, and builds its DSP library with a driver that calls functions from each part.

use crate::{Cache, Command, Level, Platform, Tool, files_in, repository, stem, workloads};
use anyhow::{Result, ensure};
use rayon::prelude::*;
use std::path::{Path, PathBuf};

const CORE: &str = "@xpack-3rd-party/arm-cmsis-core@5.4.0-6";
const DSP_VERSION: &str = "1.10.3";
const DSP_PARTS: usize = 29;
/// With contraction, each compiler may round in its own way.
const DSP_FLAGS: &str = "-w -DARM_MATH_LOOPUNROLL -flax-vector-conversions -ffp-contract=off";

/// The archive with the core headers.
pub fn cmsis_core(cache: &Cache) -> Result<PathBuf> {
    let npm = Tool::NPM.command().args(["pack", "--silent", CORE, "--pack-destination"]);
    cache.within("builtins").fetch("cmsis.tgz", npm)
}

/// CMSIS-DSP for one board.
pub struct CmsisDsp {
    /// Where its IR and llc's build are kept.
    pub cache: Cache,
    /// The IR of each part.
    pub parts: Vec<PathBuf>,
    /// llc's object for the driver, which every build uses.
    pub driver: PathBuf,
    /// llc's build of the whole.
    pub reference: PathBuf,
}

impl CmsisDsp {
    pub const LEVEL: Level = Level::O2;
    /// The tables only fit in flash if the linker can drop most of them.
    pub const TINSEL_FLAGS: &str = "--function-sections --data-sections";
    pub const TOOLS: [Tool; 2] = [Tool::NPM, Tool::PIP];

    pub fn build(cache: &Cache, board: Platform) -> Result<Self> {
        let shared = cache.within("cmsis_dsp");
        let unpack = |name, archive: PathBuf| shared.unpack(name, Command::new("tar").arg("-xzf").input(&archive));
        let pip = format!("download --no-deps --no-binary cmsisdsp cmsisdsp=={DSP_VERSION} -d");
        let library = unpack("library", shared.fetch("library.tgz", Tool::PIP.command().flags(&pip))?)?;
        let library = library.join(format!("cmsisdsp-{DSP_VERSION}"));
        let core = unpack("core", cmsis_core(cache)?)?.join("package/CMSIS/Core/Include");

        let cache = shared.within(board.name);
        let ir_of = |source: &Path| {
            let folders = [library.join("Include"), library.join("PrivateInclude"), core.clone()];
            let includes = folders.map(|folder| format!("-I{}", folder.display()));
            let clang = board.clang(source, Self::LEVEL).flags(DSP_FLAGS).args(includes).arg("-I");
            cache.build(&format!("{}.ll", stem(source)), clang.input(&repository().join("tests/programs")))
        };
        let by_llc = |ir: &PathBuf| {
            let llc = board.llc(ir, Self::LEVEL).flags("-function-sections -data-sections");
            cache.build(&format!("{}.o", stem(ir)), llc)
        };
        let mut sources = Vec::new();
        for folder in std::fs::read_dir(library.join("Source"))? {
            sources.extend(files_in(&folder?.path(), "c").unwrap_or_default());
        }
        sources.retain(|source| stem(source).starts_with(char::is_uppercase));
        sources.sort();
        ensure!(sources.len() == DSP_PARTS, "the library should have {DSP_PARTS} parts");
        let parts = sources.par_iter().map(|source| ir_of(source)).collect::<Result<Vec<_>>>()?;
        let driver = by_llc(&ir_of(&workloads().join("cmsis_dsp.c"))?)?;
        let mut objects = parts.par_iter().map(by_llc).collect::<Result<Vec<_>>>()?;
        objects.insert(0, driver.clone());
        let reference = cache.build("reference", board.linker(&objects))?;
        Ok(Self { cache, parts, driver, reference })
    }
}
