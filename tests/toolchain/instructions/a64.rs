//! A64 as a subject.

use super::Subject;
use tinsel_bench::{Platform, Tool};

pub static A64: Subject = Subject {
    name: "aarch64",
    rules: &tinsel_patterns::aarch64::RULES,
    assemblers: &[
        ("gnu_as", Tool::A64_GCC, "-c"),
        ("llvm_mc", Tool::LLVM_MC, "-triple=aarch64-linux-gnu -filetype=obj"),
    ],
    preambles: &[".arch armv8-a+crc+lse\n"],
    misread: &[],
    dependent: &[],
    lead_in: |_| None,
    all_ones: &[],
    sequel: |_| String::new(),
    platform: || Platform::AARCH64,
    harness: include_str!("a64.s"),
    exit_bytes: 4,
    state: || {
        let general = (0..31).map(|number| format!("x{number}")).chain(["sp".to_owned()]);
        general.chain((0..32).map(|number| format!("v{number}"))).chain(["nzcv".to_owned()]).collect()
    },
    runs: |_| true,
};
