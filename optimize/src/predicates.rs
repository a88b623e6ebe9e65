//! The algebra of `G_ICMP`'s predicates.

use tinsel_ir::IntPred::{self, Eq, Ne, Sge, Sgt, Sle, Slt, Uge, Ugt, Ule, Ult};
use tinsel_ir::mir::{Function, Inst};

/// The predicate of a `G_ICMP`.
pub(crate) fn int_predicate(function: &Function, compare: Inst) -> IntPred {
    IntPred::ALL[function.imm(compare, 1) as usize]
}

/// The predicate that holds with the operands exchanged.
pub(crate) fn swapped(predicate: IntPred) -> IntPred {
    [Eq, Ne, Ult, Ule, Ugt, Uge, Slt, Sle, Sgt, Sge][predicate as usize]
}

/// The predicate that holds when this one does not.
pub(crate) fn inverted(predicate: IntPred) -> IntPred {
    [Ne, Eq, Ule, Ult, Uge, Ugt, Sle, Slt, Sge, Sgt][predicate as usize]
}

pub(crate) fn is_signed(predicate: IntPred) -> bool {
    matches!(predicate, Sgt | Sge | Slt | Sle)
}
