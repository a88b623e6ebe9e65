//! Says how to find a function's caller from each of its instructions, and where its calls land if they throw.

mod ehabi;
pub(crate) mod frames;
mod handlers;
pub(crate) mod registers;
mod state;
mod tables;
mod walk;

use gimli::write::CallFrameInstruction;

pub(crate) use self::ehabi::RELOCATIONS;
pub(crate) use self::handlers::calls;
pub(crate) use self::tables::FrameSections;
pub(crate) use self::walk::Walker;
use crate::spot::Spot;

/// What an unwinder needs of one function.
#[derive(Clone, Default)]
pub(crate) struct Unwinding {
    /// The running program must be able to unwind it. Otherwise this is only for debuggers.
    pub is_needed: bool,
    /// How its frame changes, in order. Text has these among its instructions.
    pub rules: Vec<(Spot, CallFrameInstruction)>,
    /// For ARM's tables, how to leave its body, if they can say.
    pub opcodes: Option<Vec<u8>>,
    pub handlers: Option<handlers::Handlers>,
}
