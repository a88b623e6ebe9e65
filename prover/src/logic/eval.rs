//! Terms on concrete values, by the same arithmetic that the selector and the simulator use.

use std::hash::Hash;

use indexmap::IndexSet;
use rustc_hash::{FxBuildHasher, FxHashMap};
use tinsel_tables::{Bits, Function, apply};
use xxhash_rust::xxh3::Xxh3Default;

use super::term::{Node, Op, Term, Terms, mask};

/// The values of variables. One that is missing is zero.
pub type Model = FxHashMap<Term, u128>;

/// A term prepared to be evaluated many times.
pub struct Program {
    /// Each node, with the positions of its operands.
    steps: Vec<(Term, Node, [usize; 3])>,
    values: Vec<u128>,
}

impl Program {
    pub fn new(terms: &Terms, root: Term) -> Program {
        Program::of_all(terms, &[root])
    }

    /// One whose runs give values to all that [`Terms::reachable`] lists for the roots.
    pub(super) fn of_all(terms: &Terms, roots: &[Term]) -> Program {
        let order: IndexSet<Term, FxBuildHasher> = terms.reachable(roots).into_iter().collect();
        let step = |&term: &Term| {
            (term, terms.node(term), terms.node(term).args.map(|arg| order.get_index_of(&arg).unwrap_or(0)))
        };
        Program { steps: order.iter().map(step).collect(), values: vec![0; order.len()] }
    }

    pub fn run(&mut self, terms: &Terms, model: &Model) -> u128 {
        for (position, &(term, node, operands)) in self.steps.iter().enumerate() {
            self.values[position] = match node.op {
                Op::Var(_) => model.get(&term).map_or(0, |value| value & mask(node.width)),
                _ => terms.apply(node, operands.map(|operand| self.values[operand])),
            };
        }
        self.values[self.values.len() - 1]
    }

    /// The value of each node in the last run.
    pub(super) fn values(&self) -> &[u128] {
        &self.values
    }

    /// A hash of the term's structure, without the names of its variables.
    pub fn fingerprint(&self) -> u128 {
        let step = |&(_, node, operands): &(Term, Node, [usize; 3])| {
            (if let Op::Var(_) = node.op { Op::Var(0) } else { node.op }, node.width, operands)
        };
        let mut hasher = Xxh3Default::new();
        self.steps.iter().for_each(|each| step(each).hash(&mut hasher));
        hasher.digest128()
    }
}

impl Terms {
    pub fn eval(&self, root: Term, model: &Model) -> u128 {
        Program::new(self, root).run(self, model)
    }

    /// A node's value, given those of its operands.
    pub fn apply(&self, node: Node, values: [u128; 3]) -> u128 {
        let [a, mut b, c] = [0, 1, 2].map(|index| Bits::new(values[index], self.width(node.args[index])));
        let function = match node.op {
            Op::Const(value) => return value,
            Op::Var(_) => unreachable!("a variable has no operands to compute it from"),
            Op::Extract(low) => return values[0] >> low & mask(node.width),
            Op::SExt => return a.resize(node.width).unsigned(),
            Op::Ite => return if a.is_true() { values[1] } else { values[2] },
            Op::Not => Function::Not,
            Op::And => Function::And,
            Op::Or => Function::Or,
            Op::Xor => Function::Xor,
            Op::Add => Function::Add,
            Op::Sub => Function::Sub,
            Op::Mul => Function::Mul,
            Op::UDiv => Function::UDiv,
            Op::URem => Function::URem,
            Op::SDiv => Function::SDiv,
            Op::SRem => Function::SRem,
            Op::Shl => Function::Shl,
            Op::LShr => Function::LShr,
            Op::AShr => Function::AShr,
            Op::Concat => Function::Concat,
            Op::Eq => Function::Eq,
            Op::ULt => Function::ULt,
            Op::SLt => Function::SLt,
            Op::Clz => Function::Clz,
            Op::Ctz => Function::Ctz,
            Op::Popcount => Function::Popcount,
            Op::Reverse => Function::ReverseBits,
            Op::Float(function, mode) => {
                if node.operands().len() == 1 {
                    b = Bits::number(if function == Function::FRound { mode.into() } else { node.width.into() });
                }
                function
            }
        };
        apply(function, a, b, c).expect("terms are built at widths that their operations take").unsigned()
    }
}
