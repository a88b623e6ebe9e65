//! x86-64 as a subject.

use super::Subject;
use tinsel_bench::{Platform, Tool};

const GENERAL: &str = "rax rcx rdx rbx rsp rbp rsi rdi r8 r9 r10 r11 r12 r13 r14 r15";

pub static X86: Subject = Subject {
    name: "x86_64",
    rules: &tinsel_patterns::x86_64::RULES,
    assemblers: &[("gnu_as", Tool::HOST_GCC, "-c")],
    preambles: &[""],
    misread: &[],
    dependent: &[],
    lead_in: |_| None,
    all_ones: &[],
    sequel: |_| String::new(),
    platform: || Platform::X86_64,
    harness: include_str!("x86.s"),
    exit_bytes: 5,
    state: || {
        let vectors = (0..16).map(|number| format!("xmm{number}"));
        GENERAL.split(' ').map(str::to_owned).chain(vectors).chain(["rflags".to_owned()]).collect()
    },
    runs: |_| true,
};
