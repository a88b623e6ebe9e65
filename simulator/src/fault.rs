//! Why a run stopped early.

use tinsel_ir::Error;
use tinsel_ir::mir::Origin;

/// What kind of thing stopped a run.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum FaultKind {
    /// The program called `exit` with this status.
    Exit(i32),
    /// The program trapped or called `abort`.
    Trap,
    /// The behaviour is undefined, or in a strict run depends on undefined bits.
    Undefined,
    /// An access left its object, or changed a constant.
    Memory,
    /// An address lacks the alignment that the instruction needs or its memory operand promises.
    Alignment,
    /// A function did not restore a register, the stack pointer or its return address.
    Convention,
    /// The steps, the stack or the memory ran out.
    Limit,
    /// The simulator cannot run this.
    Unsupported,
}

/// Why a run stopped early, and at which instruction.
#[derive(Clone, Debug)]
pub struct Fault {
    kind: FaultKind,
    error: Error,
}

impl std::error::Error for Fault {}

impl std::fmt::Display for Fault {
    fn fmt(&self, out: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        self.error.fmt(out)
    }
}

pub(crate) type Run<T = ()> = Result<T, Fault>;

impl Fault {
    #[cold]
    pub(crate) fn new(kind: FaultKind, message: impl Into<String>) -> Fault {
        Fault { kind, error: Error::new(message) }
    }

    pub(crate) fn unsupported(message: impl Into<String>) -> Fault {
        Fault::new(FaultKind::Unsupported, message)
    }

    pub(crate) fn undefined(message: impl Into<String>) -> Fault {
        Fault::new(FaultKind::Undefined, message)
    }

    pub(crate) fn note(self, origin: Origin, note: String) -> Fault {
        Fault { kind: self.kind, error: self.error.at(origin).note(note) }
    }

    /// What kind of thing it was.
    pub fn kind(&self) -> FaultKind {
        self.kind
    }
}

impl From<Fault> for Error {
    fn from(fault: Fault) -> Error {
        fault.error
    }
}
