//! The kinds of function, and what each is aimed at.

use crate::body::Body;
use crate::{
    arithmetic, branches, control, counted, frames, frozen, lanes, large, masked_loops, memory, naive, registers, runs,
    switches, vectors,
};

const M0: &str = "--target thumbv6m-none-eabi --cpu cortex-m0plus";
const M23: &str = "--target thumbv8m.base-none-eabi --cpu cortex-m23";
const M3: &str = "--target thumbv7m-none-eabi --cpu cortex-m3";
const M4: &str = "--target thumbv7em-none-eabihf --cpu cortex-m4";
const M7_STRICT: &str = "--target thumbv7em-none-eabi --cpu cortex-m7 --features +strict-align";
const M55: &str = "--target thumbv8.1m.main-none-eabihf --cpu cortex-m55";
const A9_PIC: &str = "--target armv7a-linux-gnueabihf --cpu cortex-a9 --relocation-model pic";
pub const AARCH64: &str = "--target aarch64-linux-gnu";
pub const X86_64: &str = "--target x86_64-linux-gnu";
pub const HASWELL_PIC: &str = "--target x86_64-linux-gnu --cpu haswell --features -avx --relocation-model pic";

/// The family that aims at the middle end.
pub const NAIVE: &str = "naive";

const ALL: &[&str] = &[M0, M23, M3, M4, M7_STRICT, M55, A9_PIC, AARCH64, AARCH64, X86_64, HASWELL_PIC];

pub struct Family {
    pub name: &'static str,
    pub generate: fn(&mut Body),
    /// How many it gets by default.
    pub seeds: u64,
    pub machines: &'static [&'static str],
    pub levels: &'static [&'static str],
    /// The passes that must change some function of those seeds. After `: ` comes text that the result must have.
    pub fires: &'static [&'static str],
}

const fn family(name: &'static str, generate: fn(&mut Body), seeds: u64) -> Family {
    Family { name, generate, seeds, machines: ALL, levels: &["-O0", "-O2", "-O2", "-Os"], fires: &[] }
}

impl Family {
    const fn on(self, machines: &'static [&'static str]) -> Family {
        Family { machines, ..self }
    }

    /// For one that aims at passes which `-O0` skips.
    const fn optimized(self) -> Family {
        Family { levels: &["-O2", "-O2", "-O2", "-Os"], ..self }
    }

    const fn firing(self, fires: &'static [&'static str]) -> Family {
        Family { fires, ..self }
    }
}

pub const FAMILIES: &[Family] = &[
    family(NAIVE, naive::programs, 24).optimized().firing(&[
        "promote: G_PHI",
        "simplify",
        "compact",
        "inline",
        "forward-loads",
        "thread-jumps",
        "rotate-loops",
        "flatten-loops",
        "make-selects",
        "shape-counters",
        "dead-stores",
        "tail-calls",
    ]),
    family("integers", arithmetic::integers, 110).firing(&["legalize: G_ADD_PAIR"]),
    family("divisions", arithmetic::divisions, 100).firing(&["combine: G_UMULH", "combine: G_SMULH"]),
    family("expressions", arithmetic::expressions, 60).firing(&["combine", "combine-legal"]),
    family("floats", arithmetic::floats, 110).firing(&["legalize: &__aeabi_"]),
    family("conversions", arithmetic::conversions, 85).firing(&["legalize: &__aeabi_"]),
    family("vectors", vectors::vectors, 70).firing(&["legalize"]),
    family("masked_accesses", vectors::masked_accesses, 21).firing(&["legalize: G_SELECT"]),
    family("large_integers", large::integers, 20).firing(&["legalize: G_FRAME_INDEX"]),
    family("large_phis", large::phis, 2).firing(&["legalize: G_FRAME_INDEX"]),
    family("large_vectors", large::vectors, 15).firing(&["legalize: G_FRAME_INDEX"]),
    family("registers", registers::registers, 60).on(&[M55]).firing(&[
        "vectors",
        "build-vectors",
        "place-groups",
        "copy-lanes",
    ]),
    family("accesses", memory::accesses, 85).firing(&["legalize: G_LSHR"]),
    family("blocks", memory::blocks, 50).firing(&["legalize: G_STORE"]),
    family("atomics", memory::atomics, 70).firing(&["select: CompareExchange", "select: Fetch"]),
    family("loops", control::loops, 20).firing(&["legalize: G_PHI"]),
    family("calls", control::calls, 30).firing(&["legalize: outgoing"]),
    family("stack", control::stack, 21).firing(&["legalize: Allocate"]),
    family("switches", switches::switches, 60).firing(&[
        "legalize: G_BRJT",
        "legalize: G_SHL",
        "legalize: intpred(sgt)",
        "legalize: intpred(ule)",
    ]),
    family("frozen", frozen::frozen, 40).firing(&["select: G_ARBITRARY", "allocate: spill"]),
    family("branches", branches::branches, 100).optimized().firing(&[
        "split-conditions",
        "duplicate-returns",
        "widen-phis",
        "guess-branches",
        "reuse-tested",
        "split-edges",
        "sink",
        "cse",
        "propagate-copies",
        "dead-writes",
        "fold-branches",
        "merge-tails",
        "place-blocks",
        "duplicate-tails",
        "fold-compares",
        "if-convert",
        "compare-and-branch",
        "reuse-flags",
    ]),
    family("folded", branches::branches, 24)
        .on(&[X86_64, HASWELL_PIC])
        .optimized()
        .firing(&["drop-extensions", "fold-loads"]),
    family("early_exits", frames::early_exits, 40).optimized().firing(&["shrink-wrap: Prologue"]),
    family("lifetimes", frames::lifetimes, 15).firing(&["share-locals: size 0"]),
    family("counted", counted::counted, 60).on(&[M0, M3, M4, M55, M55, AARCH64, X86_64]).optimized().firing(&[
        "reduce-strength",
        "licm",
        "writeback",
        "hardware-loops",
        "pin-counters",
        "expand-loops: LE ",
    ]),
    family("runs", runs::runs, 40).optimized().firing(&[
        "shape-addresses",
        "group-accesses",
        "merge-accesses",
        "schedule",
    ]),
    family("lanes", lanes::lanes, 30).on(&[M4, M4, M7_STRICT]).optimized().firing(&[
        "parallel-dsp: G_ARM_SML",
        "parallel-dsp: G_ARM_LANES_",
        "parallel-dsp: G_LSHR",
        "overlap-loads",
    ]),
    family("masked_loops", masked_loops::masked_loops, 16).on(&[M55]).optimized().firing(&[
        "vector-blocks",
        "count-elements",
        "forward-predicates",
        "merge-selects",
        "expand-loops: LETP",
        "vpt-blocks",
    ]),
];
