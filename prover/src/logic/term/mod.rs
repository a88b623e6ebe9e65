//! Terms: a graph in which equal computations are one node. A truth value is a vector of one bit.

mod facts;

use std::hash::BuildHasher;

use indexmap::IndexSet;
use rustc_hash::{FxBuildHasher, FxHashMap, FxHashSet};
use tinsel_tables::{Bits, Function};

pub use self::facts::Facts;

/// A node of [`Terms`]. Its operands have smaller numbers.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct Term(u32);

pub const FALSE: Term = Term(0);
pub const TRUE: Term = Term(1);

impl Term {
    pub fn index(self) -> usize {
        self.0 as usize
    }
}

/// The operations mean what they do in SMT-LIB.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Op {
    Const(u128),
    /// An index into the names, or a number beyond them.
    Var(u32),
    Not,
    And,
    Or,
    Xor,
    Add,
    Sub,
    Mul,
    UDiv,
    URem,
    SDiv,
    SRem,
    Shl,
    LShr,
    AShr,
    Concat,
    /// The bits from this one up.
    Extract(u32),
    SExt,
    Ite,
    Eq,
    ULt,
    SLt,
    /// Counts have [`COUNT_BITS`].
    Clz,
    Ctz,
    Popcount,
    Reverse,
    /// A float operation, with the mode of [`Function::FRound`]. A conversion makes the node's width.
    Float(Function, u8),
}

pub const COUNT_BITS: u32 = 8;

impl Op {
    pub(super) fn arity(self) -> usize {
        match self {
            Op::Const(_) | Op::Var(_) => 0,
            Op::Not | Op::Extract(_) | Op::SExt | Op::Clz | Op::Ctz | Op::Popcount | Op::Reverse => 1,
            Op::Ite | Op::Float(Function::Fma, _) => 3,
            Op::Float(Function::FAdd | Function::FMul | Function::FDiv | Function::FRem, _) => 2,
            Op::Float(..) => 1,
            _ => 2,
        }
    }

    /// Whether the first two operands may be exchanged.
    pub(super) fn commutes(self) -> bool {
        matches!(self, Op::And | Op::Or | Op::Xor | Op::Add | Op::Mul | Op::Eq)
            || matches!(self, Op::Float(Function::FAdd | Function::FMul | Function::Fma, _))
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Node {
    pub op: Op,
    pub width: u32,
    /// Those that the operation does not take are [`FALSE`].
    pub args: [Term; 3],
}

impl Node {
    pub fn operands(&self) -> &[Term] {
        &self.args[..self.op.arity()]
    }
}

/// `width` ones.
pub fn mask(width: u32) -> u128 {
    u128::MAX.checked_shr(128 - width).unwrap_or(0)
}

/// The terms of one proof. Each constructor simplifies what it builds.
pub struct Terms {
    nodes: IndexSet<Node, FxBuildHasher>,
    /// For each node, what is known of its bits and a hash that does not depend on the order of construction.
    derived: Vec<(Facts, u64)>,
    names: IndexSet<String, FxBuildHasher>,
    unnamed: u32,
    /// Slices are pushed towards the leaves, which would visit shared nodes again and again.
    pub(super) slices: FxHashMap<(Term, u32, u32), Term>,
    /// Whether slices stop at arithmetic and choices. Fewer equal terms meet then, but more of their parts are shared.
    pub keeps_whole: bool,
}

impl Terms {
    pub fn new() -> Terms {
        Terms::with_capacity(0)
    }

    pub fn with_capacity(count: usize) -> Terms {
        let (nodes, derived) = (IndexSet::with_capacity_and_hasher(count, FxBuildHasher), Vec::with_capacity(count));
        let (names, slices) = Default::default();
        let mut terms = Terms { nodes, derived, names, unnamed: 0, slices, keeps_whole: false };
        terms.constant(0, 1);
        terms.constant(1, 1);
        terms
    }

    pub fn node(&self, term: Term) -> Node {
        self.nodes[term.index()]
    }

    /// The operation and its first two operands, for matching.
    pub fn view(&self, term: Term) -> (Op, Term, Term) {
        let node = self.node(term);
        (node.op, node.args[0], node.args[1])
    }

    pub fn width(&self, term: Term) -> u32 {
        self.nodes[term.index()].width
    }

    pub fn facts(&self, term: Term) -> Facts {
        self.derived[term.index()].0
    }

    /// The value of a constant.
    pub fn value(&self, term: Term) -> Option<u128> {
        if let Op::Const(value) = self.nodes[term.index()].op { Some(value) } else { None }
    }

    pub fn constant(&mut self, value: u128, width: u32) -> Term {
        if width > Bits::MAX_WIDTH {
            return self.by_words(width, |terms, low, width| terms.constant(if low == 0 { value } else { 0 }, width));
        }
        self.insert(Node { op: Op::Const(value & mask(width)), width, args: [FALSE; 3] })
    }

    /// A constant as wide as `term`.
    pub fn like(&mut self, term: Term, value: u128) -> Term {
        self.constant(value, self.width(term))
    }

    /// The variable with this name and width.
    pub fn var(&mut self, name: &str, width: u32) -> Term {
        if width > Bits::MAX_WIDTH {
            return self.by_words(width, |terms, low, width| terms.var(&format!("{name} from bit {low}"), width));
        }
        let index = self.names.get_index_of(name).unwrap_or_else(|| self.names.insert_full(name.to_owned()).0);
        self.insert(Node { op: Op::Var(index as u32), width, args: [FALSE; 3] })
    }

    /// A variable unlike any other.
    pub fn fresh(&mut self, width: u32) -> Term {
        if width > Bits::MAX_WIDTH {
            return self.by_words(width, |terms, _, width| terms.fresh(width));
        }
        self.unnamed += 1;
        self.insert(Node { op: Op::Var(u32::MAX - self.unnamed), width, args: [FALSE; 3] })
    }

    /// The terms from the one with an index up to `last`, operands first.
    pub fn between(&self, first: usize, last: Term) -> impl Iterator<Item = Term> + use<> {
        (first as u32..=last.0).map(Term)
    }

    pub fn is_var(&self, term: Term) -> bool {
        matches!(self.node(term).op, Op::Var(_))
    }

    pub(super) fn insert(&mut self, node: Node) -> Term {
        assert!((1..=Bits::MAX_WIDTH).contains(&node.width) || node.op == Op::Concat, "arithmetic takes one word");
        let (index, is_new) = self.nodes.insert_full(node);
        if is_new {
            let hash = match node.op {
                Op::Var(index) if let Some(name) = self.names.get_index(index as usize) => FxBuildHasher.hash_one(name),
                op => FxBuildHasher.hash_one((op, node.width, node.args.map(|arg| self.order(arg)))),
            };
            self.derived.push((Facts::of(node, self), hash));
        }
        Term(index as u32)
    }

    /// Sorts commuting operands, constants last.
    pub(super) fn order(&self, term: Term) -> (bool, u64) {
        self.derived.get(term.index()).map_or((true, 0), |derived| (self.value(term).is_some(), derived.1))
    }

    pub(super) fn sorted(&self, a: Term, b: Term) -> (Term, Term) {
        if self.order(a) <= self.order(b) { (a, b) } else { (b, a) }
    }

    /// A node that no rewrite applies to. It is still folded if its bits are known.
    pub(super) fn plain(&mut self, op: Op, width: u32, operands: &[Term]) -> Term {
        let mut node = Node { op, width, args: [FALSE; 3] };
        node.args[..operands.len()].copy_from_slice(operands);
        if op.commutes() {
            (node.args[0], node.args[1]) = self.sorted(operands[0], operands[1]);
        }
        if let [Some(a), Some(b), Some(c)] = node.args.map(|arg| self.value(arg)) {
            return self.constant(self.apply(node, [a, b, c]), width);
        }
        let term = self.insert(node);
        let facts = self.facts(term);
        if facts.zeros | facts.ones == mask(width) { self.constant(facts.ones, width) } else { term }
    }

    /// Builds a node through its operation's constructor.
    pub fn build(&mut self, node: Node) -> Term {
        let Node { op, width, args: [a, b, c] } = node;
        match op {
            Op::Const(_) | Op::Var(_) => self.insert(node),
            Op::Not => self.not(a),
            Op::And | Op::Or | Op::Xor => self.bitwise(op, a, b),
            Op::Add => self.add(a, b),
            Op::Sub => self.sub(a, b),
            Op::Mul => self.mul(a, b),
            Op::UDiv | Op::URem | Op::SDiv | Op::SRem => self.divide(op, a, b),
            Op::Shl | Op::LShr | Op::AShr => self.shift(op, a, b),
            Op::Concat => self.concat(a, b),
            Op::Extract(low) => self.extract(a, low, width),
            Op::SExt => self.sext(a, width),
            Op::Ite => self.ite(a, b, c),
            Op::Eq => self.eq(a, b),
            Op::ULt => self.ult(a, b),
            Op::SLt => self.slt(a, b),
            Op::Clz | Op::Ctz | Op::Popcount => self.count(op, a),
            Op::Reverse => self.reverse(a),
            Op::Float(function, mode) => self.float(function, mode, width, node.operands()),
        }
    }

    /// All that `roots` are computed from, operands first, in an order that depends only on their structure.
    pub fn reachable(&self, roots: &[Term]) -> Vec<Term> {
        let (mut seen, mut order) = (FxHashSet::default(), Vec::new());
        let mut pending: Vec<_> = roots.iter().map(|&root| (root, false)).collect();
        while let Some((term, is_ready)) = pending.pop() {
            if is_ready {
                order.push(term);
            } else if seen.insert(term) {
                pending.push((term, true));
                pending.extend(self.node(term).operands().iter().map(|&operand| (operand, false)));
            }
        }
        order
    }

    pub fn variables(&self, root: Term) -> Vec<Term> {
        self.reachable(&[root]).into_iter().filter(|&term| self.is_var(term)).collect()
    }

    /// `term` on the operands that `new` gives for its own.
    pub(super) fn rebuild(&mut self, term: Term, new: &FxHashMap<Term, Term>) -> Term {
        let node = self.node(term);
        let args = node.args.map(|arg| new.get(&arg).copied().unwrap_or(arg));
        if args == node.args { term } else { self.build(Node { args, ..node }) }
    }

    /// Rebuilds from the leaves up. `replace` is given each node, and that node on its new operands.
    pub(super) fn rewrite(
        &mut self,
        root: Term,
        mut replace: impl FnMut(&mut Terms, Term, Term) -> Term,
    ) -> FxHashMap<Term, Term> {
        let mut new = FxHashMap::default();
        for term in self.reachable(&[root]) {
            let rebuilt = self.rebuild(term, &new);
            new.insert(term, replace(self, term, rebuilt));
        }
        new
    }

    pub fn substitute(&mut self, root: Term, pairs: &[(Term, Term)]) -> Term {
        self.rewrite(root, |_, old, new| pairs.iter().find(|pair| pair.0 == old).map_or(new, |pair| pair.1))[&root]
    }
}
