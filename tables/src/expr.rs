//! The bit-vector language of meanings, guards, immediate transforms and encodings.

use crate::{Flags, PhysReg};

/// An index into [`RuleSet::exprs`](crate::RuleSet::exprs). Equal expressions have equal ids.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord, crate::Pack)]
pub struct ExprId(pub u16);

/// An operand of a matched instruction. Results count as operands and come first; instruction 0 is the root.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord, crate::Pack)]
pub struct Place {
    pub inst: u8,
    pub operand: u8,
}

impl Place {
    /// An operand of the root instruction.
    pub const fn root(operand: u8) -> Place {
        Place { inst: 0, operand }
    }
}

/// A node of an expression.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, crate::Pack)]
pub enum Expr {
    /// A literal; width 0 is a plain number.
    Literal {
        value: i128,
        width: u8,
    },
    /// A fact that comes from outside the expression.
    Leaf(Leaf),
    /// A value bound by `Let`. Local 0 is the argument of an immediate kind.
    Local(u8),
    Let {
        local: u8,
        value: ExprId,
        body: ExprId,
    },
    /// Evaluates one arm only. The result has that arm's width.
    If {
        condition: ExprId,
        then: ExprId,
        otherwise: ExprId,
    },
    /// Whether the value, taken as signed, is at least `low` and below `high`.
    InRange {
        value: ExprId,
        low: i64,
        high: i64,
    },
    /// Bits `low..low + width`.
    Slice {
        value: ExprId,
        low: u8,
        width: u8,
    },
    /// The plain number at an index; an index past the end has no value.
    Lookup {
        index: ExprId,
        values: &'static [i32],
    },
    /// The little-endian bytes at an address.
    Load {
        address: ExprId,
        bytes: ExprId,
    },
    /// Unused arguments repeat the first.
    Apply(Function, [ExprId; 3]),
}

impl Expr {
    /// The nodes that this one is computed from.
    pub fn children(self) -> impl Iterator<Item = ExprId> {
        let (ids, count) = match self {
            Expr::Literal { .. } | Expr::Leaf(_) | Expr::Local(_) => ([ExprId(0); 3], 0),
            Expr::InRange { value, .. } | Expr::Slice { value, .. } | Expr::Lookup { index: value, .. } => {
                ([value; 3], 1)
            }
            Expr::Let { value: a, body: b, .. } | Expr::Load { address: a, bytes: b } => ([a, b, b], 2),
            Expr::If { condition, then, otherwise } => ([condition, then, otherwise], 3),
            Expr::Apply(function, args) => (args, function.arity()),
        };
        ids.into_iter().take(count)
    }
}

/// An input of an expression. All but operands, constants, registers and known bits are plain numbers.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord, crate::Pack)]
pub enum Leaf {
    /// The operand's value, at the width of its type, class or immediate kind. In `asm`, `bits` and `shorten` guards a
    /// register stands for its number. In other guards only immediates have a value.
    Operand(Place),
    /// In `does`, 128 bits of a wider register operand: the operand's index, and the word's from the lowest.
    Word(u8, u8),
    /// The value of a matched `G_CONSTANT`, at the width of its type.
    Constant(u8),
    /// The width of one lane of the operand's type.
    Width(Place),
    /// The width that a `widen` clause asks for.
    Wide,
    Query(Query, Place),
    /// The second pointer minus the first; it has no value unless that is known to be constant.
    Distance(Place, Place),
    /// A field of a matched instruction's memory operand; it has no value when that is missing.
    Mem {
        inst: u8,
        index: u8,
        field: MemField,
    },
    /// 1 when the instruction has all these flags.
    HasFlags(u8, Flags),
    /// 1 when the CPU has the feature with this index.
    Feature(u8),
    /// The contents of a register that `does` names outright.
    Register(PhysReg),
    /// Any value of this width, chosen afresh by each execution.
    Undefined(u8),
}

/// A question that a guard asks about a value.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord, crate::Pack)]
pub enum Query {
    /// A mask of the bits known to be 0.
    KnownZero,
    /// A mask of the bits known to be 1.
    KnownOne,
    /// How many top bits are known to be equal, at least 1.
    SignBits,
    /// 1 when the value has one use, and that is in the block that defines it.
    OneUse,
    /// 1 when the value has no use.
    Unused,
    /// How many lanes its type has; 1 if that is no vector.
    Lanes,
    /// 1 when a phi defines the value.
    IsPhi,
    /// 1 when a `G_CONSTANT` does.
    IsConstant,
}

/// What `mem(...)` can test. Sizes and alignments are in bytes.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord, crate::Pack)]
pub enum MemField {
    Size,
    Align,
    Space,
    /// A member of the prelude's `ordering`.
    Ordering,
    Volatile,
}

macro_rules! functions {
    ($($(#[$doc:meta])* $variant:ident $name:literal $arity:literal,)*) => {
        /// A built-in operation; [`apply`](crate::apply) defines each.
        ///
        /// Two operands of arithmetic are brought to one width first: a plain number is cut to the other's width, and
        /// the narrower of two vectors is sign-extended. Floats are IEEE values of the operand's width.
        #[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, crate::Pack)]
        pub enum Function { $($(#[$doc])* $variant,)* }

        impl Function {
            /// Each function, with its name or operator and its number of arguments.
            pub const ALL: &[(Function, &str, usize)] = &[$((Function::$variant, $name, $arity),)*];
        }
    };
}

functions! {
    Add "+" 2,
    Sub "-" 2,
    Mul "*" 2,
    /// Division and remainder by zero follow SMT-LIB.
    SDiv "/" 2,
    UDiv "/u" 2,
    SRem "%" 2,
    URem "%u" 2,
    And "&" 2,
    Or "|" 2,
    Xor "^" 2,
    /// Shifts have the left operand's width. The amount is unsigned, and a large one shifts everything out.
    Shl "<<" 2,
    LShr ">>" 2,
    AShr ">>s" 2,
    /// A plain number equals a vector when it is that vector's signed or its unsigned value.
    Eq "==" 2,
    /// Compares the signed values; neither side is cut.
    SLt "<" 2,
    /// Compares the unsigned values; neither side is cut.
    ULt "<u" 2,
    /// The first operand above the second.
    Concat "++" 2,
    Not "~" 1,
    /// The second operand is the new width, which may also be smaller. Width 0 makes a plain number.
    ZExt "zext" 2,
    SExt "sext" 2,
    /// The width of a computed value, as a plain number.
    WidthOf "width" 1,
    /// Counts are plain numbers; zero has as many leading and trailing zeros as bits.
    Clz "clz" 1,
    Ctz "ctz" 1,
    Popcount "popcount" 1,
    ReverseBits "reverse_bits" 1,
    ReverseBytes "reverse_bytes" 1,
    /// Rotates right by the unsigned amount modulo the width.
    Ror "ror" 2,
    FAdd "fadd" 2,
    FSub "fsub" 2,
    FMul "fmul" 2,
    FDiv "fdiv" 2,
    /// C's `fmod`.
    FRem "frem" 2,
    /// `a * b + c`, rounded once.
    Fma "fma" 3,
    FSqrt "fsqrt" 1,
    /// Rounds to a whole number: 0 to nearest even, 1 up, 2 down, 3 towards zero, 4 to nearest with ties away.
    FRound "fround" 2,
    /// False when either is NaN.
    FLt "flt" 2,
    FEq "feq" 2,
    /// Conversions take the result's width second.
    FConvert "fconvert" 2,
    SToF "signed_to_float" 2,
    UToF "unsigned_to_float" 2,
    /// Rounds towards zero and saturates; NaN gives 0.
    FToS "float_to_signed" 2,
    FToU "float_to_unsigned" 2,
}

impl Function {
    /// The name or operator in `.pat` files.
    pub fn name(self) -> &'static str {
        Function::ALL[self as usize].1
    }

    /// The number of arguments.
    #[inline]
    pub fn arity(self) -> usize {
        Function::ALL[self as usize].2
    }
}

/// A statement of a `does`. Operands and registers read as they were before the instruction; memory changes in order.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, crate::Pack)]
pub enum Effect {
    Let(u8, ExprId),
    /// Gives the result with this operand index its value, sign-extended or cut to fit.
    Set(u8, ExprId),
    /// Likewise, one [word](Leaf::Word) of a result.
    SetWord(u8, u8, ExprId),
    SetRegister(PhysReg, ExprId),
    /// Writes all of `value`, whose width is whole bytes.
    Store {
        address: ExprId,
        value: ExprId,
    },
    /// Loads the registers of a list operand from rising addresses, lowest number first.
    LoadList {
        address: ExprId,
        list: u8,
    },
    StoreList {
        address: ExprId,
        list: u8,
    },
    If(ExprId, &'static [Effect]),
    /// Goes to a block: a label operand, or a block's address.
    Jump(ExprId),
    /// Goes to the entry of a jump-table operand with this index.
    JumpTable {
        table: u8,
        index: ExprId,
    },
    Call(ExprId),
    Return,
    /// Stops the program.
    Trap,
    /// Keeps memory accesses on their side of the instruction.
    Barrier,
    /// The results are poison.
    Poison,
    /// The program's behaviour is undefined.
    Undefined,
    /// The meaning is structural, and the simulator knows it by opcode.
    Builtin,
}
