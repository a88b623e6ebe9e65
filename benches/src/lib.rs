//! Builds real programs with clang, llc, GCC and Tinsel, and runs them under QEMU.
//!
//! The benchmark and the `toolchain` tests share this. Nothing here links Tinsel: it is used as a command.

#![allow(missing_docs, reason = "this crate is not published")]

mod cache;
mod cmsis;
mod command;
mod compile;
mod corpus;
mod platform;
mod tool;
mod unit;

pub use cache::Cache;
pub use cmsis::{CmsisDsp, cmsis_core};
pub use command::{Command, Finished};
pub use compile::{Level, Tinsel, llc, opt};
pub use corpus::{Flavor, Program, crate_folder};
pub use platform::Platform;
pub use tool::Tool;
pub use unit::Unit;

use std::path::{Path, PathBuf};

/// The root of the repository.
pub fn repository() -> &'static Path {
    Path::new(env!("CARGO_MANIFEST_DIR")).parent().expect("this crate is inside the workspace")
}

/// The folder of drivers and kernels.
pub fn workloads() -> PathBuf {
    repository().join("benches/workloads")
}

/// The files of `folder` that end in `.extension`, sorted.
pub fn files_in(folder: &Path, extension: &str) -> anyhow::Result<Vec<PathBuf>> {
    use anyhow::Context;
    let entries = folder.read_dir().with_context(|| format!("cannot list {}", folder.display()))?;
    let mut files = entries.map(|entry| Ok(entry?.path())).collect::<std::io::Result<Vec<_>>>()?;
    files.retain(|file| file.extension().is_some_and(|ending| ending == extension));
    files.sort();
    Ok(files)
}

/// The name of `file` without its folder and ending.
pub fn stem(file: &Path) -> String {
    file.file_stem().unwrap_or_default().to_string_lossy().into_owned()
}
