//! Machine IR and the passes that take it from generic opcodes to a target's instructions.

pub use tinsel_ir::{
    Context, Error, FloatPred, GENERIC, IntPred, Level, Machine, Ordering, Result, builder, mir, op, tables, text,
    variant, verify,
};
pub use tinsel_selector::{Firing, Matcher, Miss, Tracing};

/// Facts about functions that passes and guards ask for.
pub mod analysis {
    pub use tinsel_ir::analysis::{Cfg, Dominators};
    pub use tinsel_selector::{Known, KnownBits, alias};
}
