//! What a declaration says about an opcode.

use crate::flags::named_bits;
use crate::platform::TimingId;
use crate::{ClassId, Effect, Encoding, ExprId, Features, ImmKindId, Lanes, Mixing, Opcode, PhysReg, Ty, TypeSet};

named_bits! {
    /// How an opcode behaves. Most follow from its `does`.
    Props {
        /// Declared with `op`, so selection must replace it unless it is also `STRUCTURAL`.
        GENERIC "generic" = 0,
        /// A generic opcode that selection leaves for code generation, such as `COPY`.
        STRUCTURAL "structural" = 1,
        /// Reads memory.
        LOADS "loads" = 2,
        /// Writes memory.
        STORES "stores" = 3,
        /// Is neither dropped nor moved past memory accesses.
        SIDE_EFFECTS "side_effects" = 4,
        /// Calls a function.
        CALL "call" = 5,
        /// Belongs to the run of instructions that ends a block.
        TERMINATOR "terminator" = 6,
        /// Control never reaches the instruction after it.
        NO_FALLTHROUGH "no_fallthrough" = 7,
        /// Leaves the function.
        RETURN "returns" = 8,
        /// Takes more operands than it declares.
        VARIADIC "variadic" = 9,
        /// On vectors, does the same to each lane.
        LANEWISE "lanewise" = 10,
        /// Is data among the code, such as a jump table's entry.
        DATA "data" = 11,
        /// Loads or stores the registers of a list operand.
        MOVES_LIST "moves_list" = 12,
        /// Does nothing where a condition that is put on it fails, as under Thumb's IT.
        PREDICABLE "predicable" = 13,
        /// May change how floats are rounded, or whether they can be computed at all.
        CHANGES_FLOAT_MODE "changes_float_mode" = 14,
        /// A pass of its target gives it registers that meet its `requires`, of which the allocators know nothing.
        PLACED "placed" = 15,
    }
}

impl Props {
    /// An instruction with none of these may be dropped when its results are unused, unless its access is ordered.
    pub const PINNED: Props = Props(Props::STORES.0 | Props::SIDE_EFFECTS.0 | Props::CALL.0 | Props::TERMINATOR.0);
    /// An instruction with none of these has nothing to do with memory.
    pub const MEMORY: Props = Props(Props::LOADS.0 | Props::STORES.0 | Props::SIDE_EFFECTS.0 | Props::CALL.0);
}

/// A declared `op` or `inst`.
#[derive(Clone, Copy, Debug, crate::Pack)]
pub struct InstInfo {
    /// Its name in the rules.
    pub name: &'static str,
    /// Results first.
    pub operands: &'static [OperandInfo],
    /// How many of the operands are results.
    pub results: u8,
    /// How it behaves.
    pub props: Props,
    /// The types that each type variable may take; for a lanewise opcode, those of one lane.
    #[doc(hidden)]
    pub type_variables: &'static [TypeSet],
    /// What else well-typed operands satisfy. A machine instruction's registers stand for their numbers.
    #[doc(hidden)]
    pub requires: Option<ExprId>,
    /// Two operands that may be swapped.
    pub commutes: Option<(u8, u8)>,
    /// The memory operands that it carries. A target instruction may have none, which means that nothing is known.
    pub accesses: u8,
    /// The alignment in bytes without which an access faults.
    pub align: u8,
    /// The ordering that it gives its access, or that it has as a fence.
    #[doc(hidden)]
    pub orders: Option<ExprId>,
    /// The only address space that it can access, if it says.
    pub reaches: Option<u8>,
    /// The features that a CPU must have for it.
    pub needs: Features,
    /// What rules weigh it by: unless declared, its bytes.
    pub cost: u16,
    /// The cycles from its start until its results can be read, unless a CPU changes its `timing`.
    pub latency: u8,
    /// What a machine instruction does with the lanes of vectors.
    pub lanes: Option<Lanes>,
    #[doc(hidden)]
    pub timing: Option<TimingId>,
    #[doc(hidden)]
    pub does: &'static [Effect],
    /// Several machine instructions are separated by newlines.
    #[doc(hidden)]
    pub asm: &'static [AsmPiece],
    /// How many machine instructions that is.
    pub lines: u8,
    #[doc(hidden)]
    pub encoding: Encoding,
    /// The form with the same operands to use when a label is out of this one's reach.
    pub relaxed: Option<Opcode>,
    /// If its input goes into a literal pool, the instruction that loads from there and the data that holds it.
    #[doc(hidden)]
    pub pooled: Option<(Opcode, Opcode)>,
    /// Smaller instructions that do the same, to be tried in order.
    #[doc(hidden)]
    pub shorter: &'static [Shortening],
}

impl InstInfo {
    /// Whether a type variable may be a type. A lanewise opcode names the types of its lanes, or else its vectors.
    #[doc(hidden)]
    #[inline]
    pub fn takes(&self, variable: u8, ty: Ty) -> bool {
        let types = self.type_variables[usize::from(variable)];
        types.contains(ty) || self.props.contains(Props::LANEWISE) && types.contains(ty.element())
    }

    /// Whether it is a constant, which in a pattern also stands for a vector with that in every lane.
    #[doc(hidden)]
    pub fn is_constant(&self) -> bool {
        matches!(self.name, "G_CONSTANT" | "G_FCONSTANT")
    }

    /// Its lanes, if turning some off has an effect on it.
    pub fn switched_lanes(&self) -> Option<Lanes> {
        self.lanes.filter(|lanes| lanes.mixing != Mixing::Exempt)
    }
}

/// A declared operand.
#[derive(Clone, Copy, Debug, crate::Pack)]
pub struct OperandInfo {
    /// Its name in the declaration.
    pub name: &'static str,
    /// What it holds.
    pub kind: OperandKind,
    /// The result that must get the same register as this input.
    pub tied_to: Option<u8>,
    /// This result is written before the inputs are read, so it shares a register with none of them.
    pub early: bool,
}

/// What an operand holds.
#[derive(Clone, Copy, Debug, PartialEq, Eq, crate::Pack)]
pub enum OperandKind {
    /// A value whose type is the type variable with this index.
    Typed(u8),
    /// A register of a class.
    Register(ClassId),
    /// Anything else, such as a number, a block or a symbol.
    Immediate(ImmKindId),
}

/// A piece of an `asm` template.
#[derive(Clone, Copy, Debug, crate::Pack)]
#[doc(hidden)]
pub enum AsmPiece {
    Text(&'static str),
    Operand(u8),
    /// Text that is printed only if the expression holds.
    When(ExprId, &'static str),
    /// The first pieces if the expression holds, and else the second.
    If(ExprId, &'static [AsmPiece], &'static [AsmPiece]),
    /// A computed number.
    Number(ExprId),
    /// The condition that a [`Guard`] puts on the instruction, or else this text.
    Condition(&'static str),
    /// The label at the start of the jump table that this entry belongs to.
    TableStart,
}

/// A branch that stands for making the instructions up to its label conditional, as Thumb's IT does.
#[derive(Clone, Copy, Debug, crate::Pack)]
#[doc(hidden)]
pub struct Guard {
    pub opcode: Opcode,
    /// The enum that spells the conditions.
    pub kind: ImmKindId,
    /// That of the instructions up to the label, and that of those which a jump with no text then skips.
    pub conditions: [ExprId; 2],
}

/// A `shorten` rule. It applies after allocation when the guard holds and the operands suit the shorter instruction.
#[derive(Clone, Copy, Debug, crate::Pack)]
#[doc(hidden)]
pub struct Shortening {
    pub to: Opcode,
    pub operands: &'static [ShortOperand],
    pub guard: Option<ExprId>,
    pub file: u16,
    pub line: u32,
}

/// An operand of the shorter instruction.
#[derive(Clone, Copy, Debug, crate::Pack)]
#[doc(hidden)]
pub enum ShortOperand {
    /// The longer instruction's operand with this index.
    Same(u8),
    Computed(ExprId),
    /// An extra result, in a register that must be dead; or a zero register.
    Clobber(PhysReg),
}
