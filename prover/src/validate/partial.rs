//! Values of which some bits are left open.

use tinsel_tables::Function;

use crate::logic::{Node, Op, Terms, mask};

#[derive(Clone, Copy, Default)]
pub struct Partial {
    pub bits: u128,
    pub open: u128,
}

impl Partial {
    pub const OPEN: Partial = Partial { bits: 0, open: u128::MAX };

    pub fn exact(self) -> Option<u128> {
        (self.open == 0).then_some(self.bits)
    }

    pub fn may_equal(self, other: Partial) -> bool {
        (self.bits ^ other.bits) & !(self.open | other.open) == 0
    }

    /// The value of a node that is no variable.
    pub fn of(terms: &Terms, node: Node, [a, b, c]: [Partial; 3]) -> Partial {
        if node.width > 128 || node.operands().iter().any(|&arg| terms.width(arg) > 128) {
            return Partial::OPEN;
        }
        let (bits, any) = (terms.apply(node, [a.bits, b.bits, c.bits]), a.open | b.open | c.open);
        let open = match node.op {
            // A product and a sum may be fused or not, any NaN will do, and the sign of a zero may be free.
            Op::Float(Function::Fma, _) => u128::MAX,
            Op::Float(..) if !(1..mask(5) << node.width.saturating_sub(6)).contains(&(bits & mask(node.width - 1))) => {
                u128::MAX
            }
            _ if any == 0 => 0,
            Op::Not | Op::Xor => any,
            Op::And => any & (a.bits | a.open) & (b.bits | b.open),
            Op::Or => any & (!a.bits | a.open) & (!b.bits | b.open),
            Op::Add | Op::Sub | Op::Mul => u128::MAX << any.trailing_zeros(),
            Op::Concat | Op::Extract(_) | Op::SExt | Op::Reverse => terms.apply(node, [a.open, b.open, 0]),
            Op::Shl | Op::LShr | Op::AShr if b.open == 0 => terms.apply(node, [a.open, b.bits, 0]),
            Op::Ite if a.open == 0 => terms.apply(node, [a.bits, b.open, c.open]),
            _ => u128::MAX,
        };
        Partial { bits, open: open & mask(node.width) }
    }
}
