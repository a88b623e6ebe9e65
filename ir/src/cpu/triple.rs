//! Reads target triples.

use std::str::FromStr;

use target_lexicon::{Architecture, BinaryFormat, Endianness, Environment, OperatingSystem, Vendor};

/// A target triple. `target-lexicon` reads each part; as for LLVM, a part may be missing, unknown or end in a version.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Triple {
    /// Its first part as it is written, such as `thumbv8.1m.main`.
    pub spelling: String,
    /// What that is a version of. The version itself may be lost.
    pub architecture: Architecture,
    /// The operating system.
    pub system: OperatingSystem,
    /// The C library and the calling convention.
    pub environment: Environment,
    /// The number after the environment, as in `android29`, or else 0.
    pub environment_version: u32,
    /// It names only an architecture.
    pub(super) is_bare: bool,
    is_elf: bool,
}

/// The longest start of a part that names a `T`, and what follows it.
fn known_start<T: FromStr>(part: &str) -> Option<(T, &str)> {
    /// No name is longer, which bounds the work on a hostile part.
    const LONGEST: usize = 32;
    (1..=part.len().min(LONGEST)).rev().find_map(|end| Some((part.get(..end)?.parse().ok()?, &part[end..])))
}

impl Triple {
    /// Reads a triple. What is not recognised is `Unknown`.
    pub fn new(text: &str) -> Triple {
        let mut parts = text.split('-');
        let spelling = parts.next().unwrap_or_default();
        // The lexicon has only Rust's Thumb targets, and not `thumb` itself.
        let architecture =
            known_start(spelling).or_else(|| spelling.starts_with("thumb").then(|| known_start("arm"))?);
        let mut triple = Triple {
            spelling: spelling.to_owned(),
            architecture: architecture.map_or(Architecture::Unknown, |found| found.0),
            system: OperatingSystem::Unknown,
            environment: Environment::Unknown,
            environment_version: 0,
            is_bare: spelling == text,
            is_elf: true,
        };
        for part in parts.filter(|&part| part != "unknown") {
            if let Ok(format) = part.parse::<BinaryFormat>() {
                triple.is_elf &= format == BinaryFormat::Elf;
            } else if let Some((system, _)) = known_start::<OperatingSystem>(part) {
                triple.system = system;
                triple.is_elf &= !system.is_like_darwin() && system != OperatingSystem::Windows;
            } else if let Some((environment, version)) = known_start(part) {
                (triple.environment, triple.environment_version) = (environment, version.parse().unwrap_or(0));
            } else {
                triple.is_elf &= part.parse() != Ok(Vendor::Apple);
            }
        }
        triple
    }

    /// Whether its object files are ELF.
    pub fn is_elf(&self) -> bool {
        self.is_elf
    }

    /// Whether it is known to be big-endian.
    pub fn is_big_endian(&self) -> bool {
        self.architecture.endianness() == Ok(Endianness::Big)
    }

    /// The width of its pointers, if the architecture is known.
    pub fn pointer_bits(&self) -> Option<u32> {
        let (architecture, environment) = (self.architecture, self.environment);
        let whole = target_lexicon::Triple { architecture, environment, ..target_lexicon::Triple::unknown() };
        whole.pointer_width().ok().map(|width| width.bits().into())
    }
}
