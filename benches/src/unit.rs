//! What QEMU's plugins count.

use crate::{Cache, Tool, stem, workloads};
use anyhow::Result;
use std::path::PathBuf;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Unit {
    Instructions,
    /// Those of a Cortex-M4, by `workloads/cycle_model.h`.
    Cycles,
}

impl Unit {
    /// Builds a plugin of `workloads/`.
    pub fn plugin(self, cache: &Cache, name: &str) -> Result<PathBuf> {
        let source = workloads().join(name);
        let gcc =
            Tool::HOST_GCC.command().flags("-shared -fPIC -O2").args((self == Unit::Cycles).then_some("-DCYCLES"));
        cache.build(&format!("{}.{self:?}.so", stem(&source)), gcc.input(&source).depends_on(&workloads()))
    }

    /// The figures that a plugin has printed.
    pub fn counts(printed: &str) -> Result<Vec<u64>> {
        Ok(printed
            .lines()
            .filter_map(|line| line.strip_prefix("counted: "))
            .map(str::parse)
            .collect::<Result<_, _>>()?)
    }

    /// How far the figures can be trusted.
    pub fn caveat(self) -> &'static str {
        match self {
            Unit::Instructions => "The figures are instructions: they are exact, but are not cycles.",
            Unit::Cycles => {
                "The figures are cycles by a model of a Cortex-M4 with no wait states, and not from hardware."
            }
        }
    }
}
