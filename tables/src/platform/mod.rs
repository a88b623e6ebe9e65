//! What the rules say beside instructions: their CPUs, their files, and what inline assembly may ask for.

mod cpus;
mod format;
mod inline_asm;
mod relocations;
mod syntax;

pub use cpus::{Condition, CpuInfo, Cpus, Subject, Switch, SwitchId, SwitchKind, Test, TimingId};
pub use format::{Key, Setting};
pub use inline_asm::{Accepts, Constraint, FlagInput, FlagOutput, InlineRules, Modified, Modifier, Printed};
pub use relocations::{Aim, RelocationField, RelocationRule};
pub use syntax::{Alias, Block, Form, Syntax};
