//! Thumb-2 as a subject.

use tinsel_bench::{Platform, Tool};
use tinsel_ir::tables::Features;
use tinsel_patterns::arm::{Cond, feature};

use super::Subject;

pub static THUMB: Subject = Subject {
    name: "arm",
    rules: &tinsel_patterns::arm::RULES,
    assemblers: &[
        ("gnu_as", Tool::LINUX_GCC, "-c"),
        ("llvm_mc", Tool::LLVM_MC, "-triple=thumbv7-linux-gnueabihf -filetype=obj"),
    ],
    preambles: &[
        ".syntax unified\n.thumb\n.cpu cortex-a7\n.fpu neon-vfpv4\n",
        ".syntax unified\n.thumb\n.arch armv8-a\n.fpu neon-fp-armv8\n.arch_extension crc\n",
        ".syntax unified\n.thumb\n.arch armv8.1-m.main\n.fpu fpv5-d16\n.arch_extension mve.fp\n",
    ],
    // 2.40 makes a push of it, which goes the other way.
    misread: &["stm sp!"],
    dependent: &["IT", "tB_far", "tBcc_far", "tTableFar"],
    lead_in: |info| info.name.ends_with("_t").then_some("vpst"),
    all_ones: &[],
    sequel: |sample| fill_it_block(sample).or_else(|| fill_vpt_block(sample)).unwrap_or_default(),
    platform: || Platform::LINUX,
    harness: include_str!("thumb.s"),
    exit_bytes: 4,
    state: || {
        let numbered = |stem, count| (0..count).map(move |number| format!("{stem}{number}"));
        numbered('r', 13).chain(["sp", "lr", "cpsr", "apsr_ge"].map(String::from)).chain(numbered('s', 32)).collect()
    },
    // The state has no d16 to d31.
    runs: |info| !info.needs.overlaps(feature::V8_1M | feature::D32 | VECTOR_UNIT),
};

const VECTOR_UNIT: Features = feature::MVE.union(feature::MVE_FLOAT);

/// The vector and loop instructions run on a board. Its samples keep the real stack, and have the predicate in its place, and
/// the lanes that a loop leaves on in that of the GE flags.
pub static MVE: Subject = Subject {
    name: "mve",
    assemblers: &[],
    platform: || Platform::named("m55").expect("there is such a board"),
    harness: concat!(".set BOARD, 1\n", include_str!("thumb.s")),
    // As numbers, since the assembler would look for what they govern.
    lead_in: |info| match info.name {
        "LETP8" => Some(".inst.w 0xf00ee001 @ dlstp.8 lr, lr"),
        "LETP16" => Some(".inst.w 0xf01ee001 @ dlstp.16 lr, lr"),
        "LETP32" => Some(".inst.w 0xf02ee001 @ dlstp.32 lr, lr"),
        name => name.ends_with("_t").then_some(".inst.w 0xfe710f4d @ vpst"),
    },
    exit_bytes: 20,
    state: || (THUMB.state)().iter().map(|name| name.replace("sp", "vpr").replace("apsr_ge", "lanes_on")).collect(),
    all_ones: &["lanes_on"],
    runs: |info| !(THUMB.runs)(info),
    ..THUMB
};

/// An instruction for each that the IT in `sample` governs.
fn fill_it_block(sample: &str) -> Option<String> {
    let mut words = sample.lines().find(|line| line.contains("@ else"))?.split_whitespace();
    let (slots, condition) = (words.next()?.strip_prefix('i')?, words.next()?);
    let opposite = Cond::ALL[Cond::ALL.iter().position(|cond| cond.name() == condition)? ^ 1].name();
    Some(slots.chars().map(|slot| format!("\tnop{}\n", if slot == 't' { condition } else { opposite })).collect())
}

/// Likewise for a VPST or a VPT.
fn fill_vpt_block(sample: &str) -> Option<String> {
    let mnemonic = sample.lines().last()?.trim_start().split(['.', ' ']).next()?;
    let slots = mnemonic.strip_prefix("vpst").or(mnemonic.strip_prefix("vpt"))?;
    Some("t".chars().chain(slots.chars()).map(|slot| format!("\tvmov{slot} q0, q1\n")).collect())
}
