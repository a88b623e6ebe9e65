//! Machine IR and the passes that take it from generic opcodes to a target's instructions.

pub use tinsel_ir::{
    Context, Error, FloatPred, GENERIC, IntPred, Level, Machine, Ordering, Result, builder, mir, op, text, variant,
    verify,
};
pub use tinsel_selector::{Firing, Matcher, Miss, Tracing};

/// Facts about functions that passes and guards ask for.
pub mod analysis {
    pub use tinsel_ir::analysis::{Cfg, Dominators};
    pub use tinsel_selector::{Known, KnownBits, alias};
}

/// What a compiled `.pat` file declares.
pub mod tables {
    pub use tinsel_ir::tables::{
        Abi, ArgumentFile, ClassId, ClassInfo, Features, Flags, InstInfo, InstRole, Lanes, Mixing, Opcode, OperandInfo,
        OperandKind, PackedUnits, PartInfo, PhysReg, Props, RegInfo, RegSet, RegisterRole, Rule, RuleId, RuleSet,
        Stage, StaticRules, Ty, UnitSet, VariantRole,
    };

    /// Names for the operands of instructions. `rules!` makes one view for each opcode.
    pub mod view {
        pub use tinsel_ir::tables::view::{Place, Shape, View};
    }
}
