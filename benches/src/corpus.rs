//! The four real programs. Their sources come inside crates that cargo fetches and never builds.

use crate::{Cache, Command, Level, Platform, files_in, repository, stem, workloads};
use anyhow::{Context, Result};
use std::path::PathBuf;
use std::sync::OnceLock;

/// No files, and no atomic accesses, for which llc would call a library that the board lacks.
const SQLITE_ON_A_BOARD: &str = "-DSQLITE_OS_OTHER -DSQLITE_TEMP_STORE=3 -D__has_extension(x)=0 -w";

/// A program of the corpus, with its driver in `workloads/`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, clap::ValueEnum)]
pub enum Program {
    Lua,
    Sqlite,
    Zlib,
    Lz4,
}

/// A way to make IR of the corpus.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Flavor {
    /// For [`Platform::LINUX`], at this level.
    Thumb(Level),
    /// For [`Platform::AARCH64`], at this level.
    AArch64(Level),
    /// For [`Platform::M0_PLUS`], at this level.
    Thumb1(Level),
    /// For [`Platform::X86_64`], at this level.
    X86_64(Level),
    /// For [`Platform::X86_64_PIE`], at this level.
    X86_64Pie(Level),
    /// With `-O2 -g` and no other flag but the target.
    Plain,
    /// With `-g`.
    Debug(Platform, Level),
}

impl Flavor {
    pub fn level(self) -> Level {
        match self {
            Self::Thumb(level)
            | Self::AArch64(level)
            | Self::Thumb1(level)
            | Self::X86_64(level)
            | Self::X86_64Pie(level)
            | Self::Debug(_, level) => level,
            Self::Plain => Level::O2,
        }
    }

    pub fn platform(self) -> Platform {
        match self {
            Self::Thumb(_) => Platform::LINUX,
            Self::AArch64(_) => Platform::AARCH64,
            Self::Thumb1(_) => Platform::M0_PLUS,
            Self::X86_64(_) => Platform::X86_64,
            Self::X86_64Pie(_) => Platform::X86_64_PIE,
            Self::Plain => Platform::PLAIN_PIE,
            Self::Debug(platform, _) => platform,
        }
    }
}

impl Program {
    pub const ALL: [Self; 4] = [Self::Lua, Self::Sqlite, Self::Zlib, Self::Lz4];

    pub fn name(self) -> &'static str {
        match self {
            Self::Lua => "lua",
            Self::Sqlite => "sqlite",
            Self::Zlib => "zlib",
            Self::Lz4 => "lz4",
        }
    }

    fn crate_and_folder(self) -> (&'static str, &'static str) {
        match self {
            Self::Lua => ("lua-src", "lua-5.4.9"),
            Self::Sqlite => ("libsqlite3-sys", "sqlite3"),
            Self::Zlib => ("libz-sys", "src/zlib"),
            Self::Lz4 => ("lz4-sys", "liblz4/lib"),
        }
    }

    fn defines(self) -> &'static str {
        match self {
            Self::Lua => "-Dluai_makeseed(L)=0",
            Self::Sqlite => "-DSQLITE_THREADSAFE=0 -DSQLITE_OMIT_LOAD_EXTENSION",
            Self::Zlib | Self::Lz4 => "",
        }
    }

    fn uses(self, module: &str) -> bool {
        match self {
            Self::Lua => true,
            Self::Sqlite => module == "sqlite3",
            Self::Zlib => !module.starts_with("gz") && module != "infback",
            Self::Lz4 => module == "lz4",
        }
    }

    /// The program's IR files, its driver's last.
    pub fn ir(self, cache: &Cache, flavor: Flavor) -> Result<Vec<PathBuf>> {
        let (package, folder) = self.crate_and_folder();
        let folder = crate_folder(package)?.join(folder);
        let mut sources = files_in(&folder, "c")?;
        sources.retain(|source| self.uses(&stem(source)));
        sources.push(workloads().join(format!("{}_main.c", self.name())));
        let cache = self.cache(cache, flavor);
        let build = |source: &PathBuf| {
            let clang = flavor
                .platform()
                .clang(source, flavor.level())
                .args(matches!(flavor, Flavor::Plain | Flavor::Debug(..)).then_some("-g"));
            let on_board = matches!(flavor, Flavor::Thumb1(_)) && self == Self::Sqlite;
            let clang = clang.flags(if on_board { SQLITE_ON_A_BOARD } else { "" });
            cache.build(&format!("{}.ll", stem(source)), clang.flags(self.defines()).arg("-I").input(&folder))
        };
        sources.iter().map(build).collect()
    }

    /// What llc's build of the program prints.
    pub fn expected_output(self, cache: &Cache, flavor: Flavor) -> Result<String> {
        let flavor = if flavor == Flavor::Plain { Flavor::Thumb(flavor.level()) } else { flavor };
        let (linux, level) = (flavor.platform(), flavor.level());
        let (modules, cache) = (self.ir(cache, flavor)?, self.cache(cache, flavor));
        let objects = modules.iter().map(|ir| linux.llc_object(&cache, ir, level)).collect::<Result<Vec<_>>>()?;
        let image = cache.build("reference", linux.linker(&objects))?;
        cache.stdout("expected.txt", linux.emulator(&image))
    }

    /// Where its files of one flavour are kept.
    pub fn cache(self, cache: &Cache, flavor: Flavor) -> Cache {
        let flavor = match flavor {
            Flavor::Thumb(level) => level.to_string(),
            Flavor::Plain => "plain".to_owned(),
            Flavor::Debug(platform, level) => format!("{}-{level}-g", platform.name),
            _ => format!("{}-{}", flavor.platform().name, flavor.level()),
        };
        cache.within("corpus").within(flavor).within(self.name())
    }
}

/// Where cargo unpacked `package`, which it downloads if need be.
pub fn crate_folder(package: &str) -> Result<PathBuf> {
    static METADATA: OnceLock<Result<serde_json::Value, String>> = OnceLock::new();
    let ask = || -> Result<_> {
        let cargo = Command::new(env!("CARGO")).flags("metadata --format-version 1").in_folder(repository());
        Ok(serde_json::from_str(&cargo.run()?.stdout)?)
    };
    let metadata = METADATA.get_or_init(|| ask().map_err(|error| format!("{error:#}")));
    let metadata = metadata.as_ref().map_err(|error| anyhow::anyhow!("cannot fetch the corpus: {error}"))?;
    let entry = metadata["packages"].as_array().into_iter().flatten().find(|entry| entry["name"] == package);
    let manifest = entry.and_then(|entry| entry["manifest_path"].as_str());
    let mut folder = PathBuf::from(manifest.with_context(|| format!("cargo does not know the crate {package}"))?);
    folder.pop();
    Ok(folder)
}
