//! What the branches on the way to a block have shown about values.

use tinsel_ir::IntPred;
use tinsel_ir::analysis::Dominators;
use tinsel_ir::edges::two_way_branch;
use tinsel_ir::mir::{Block, EntityVec, Function, Module, Operand, SlotKind, Value};
use tinsel_ir::op::{self, view};

/// How many facts about one value are looked at, the latest first.
const MAX_FACTS: usize = 12;
/// How far a condition is taken apart.
const MAX_DEPTH: u32 = 3;

/// One side of a comparison.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Term {
    Number(i64),
    Value(Value),
}

impl Term {
    pub fn of(function: &Function, value: Value) -> Term {
        function.constant(value).map_or(Term::Value(value), Term::Number)
    }
}

/// That a value compares with a term in some way.
#[derive(Clone, Copy)]
pub struct Test {
    pub value: Value,
    pub predicate: IntPred,
    pub other: Term,
}

impl Test {
    pub fn of_truth(value: Value) -> Test {
        Test { value, predicate: IntPred::Ne, other: Term::Number(0) }
    }
}

struct Fact {
    test: Test,
    /// It holds in all that this dominates.
    block: Block,
    earlier: Option<u32>,
}

#[derive(Default)]
pub struct Facts {
    latest: EntityVec<Value, Option<u32>>,
    facts: Vec<Fact>,
}

impl Facts {
    pub fn clear(&mut self) {
        self.latest.clear();
        self.facts.clear();
    }

    /// Notes what holds in a block that is only entered from another.
    pub fn enter(&mut self, function: &Function, from: Block, block: Block) {
        on_edge(function, from, block, &mut |test| self.note(function, test, block));
    }

    pub fn note(&mut self, function: &Function, test: Test, block: Block) {
        self.latest.grow(function.value_count(), None);
        let earlier = self.latest[test.value].replace(self.facts.len() as u32);
        self.facts.push(Fact { test, block, earlier });
    }

    /// Those about a value that hold in a block.
    pub fn about(&self, dominators: &Dominators, value: Value, block: Block) -> impl Iterator<Item = Test> {
        let at = |index: Option<u32>| index.map(|index| &self.facts[index as usize]);
        let facts = std::iter::successors(at(self.latest.get(value).copied().flatten()), move |fact| at(fact.earlier));
        facts.take(MAX_FACTS).filter(move |fact| dominators.dominates(fact.block, block)).map(|fact| fact.test)
    }
}

/// Calls `visit` with what must hold for a two-way branch to take an edge.
pub fn on_edge(function: &Function, from: Block, to: Block, visit: &mut impl FnMut(Test)) {
    if let Some((branch, jump)) = two_way_branch(function, from).filter(|(branch, jump)| branch.target != jump.target) {
        take_apart(function, branch.c, to != jump.target, MAX_DEPTH, visit);
    }
}

fn take_apart(function: &Function, condition: Value, holds: bool, depth: u32, visit: &mut impl FnMut(Test)) {
    visit(Test { predicate: if holds { IntPred::Ne } else { IntPred::Eq }, ..Test::of_truth(condition) });
    let Some(def) = function.def(condition).filter(|_| depth > 0) else { return };
    let parts = match function.opcode(def) {
        op::G_ICMP => {
            let compare = function.view(def, view::G_ICMP);
            let predicate = if holds { compare.p } else { compare.p.inverted() };
            let other = Term::of(function, compare.b);
            visit(Test { value: compare.a, predicate, other });
            if let Term::Value(value) = other {
                visit(Test { value, predicate: predicate.swapped(), other: Term::Value(compare.a) });
            }
            return;
        }
        op::G_AND if holds => function.input_pair(def),
        op::G_OR if !holds => function.input_pair(def),
        op::G_SELECT => match function.view(def, view::G_SELECT) {
            select if holds && function.constant(select.b) == Some(0) => [select.c, select.a],
            select if !holds && function.constant(select.a) == Some(-1) => [select.c, select.b],
            _ => return,
        },
        _ => return,
    };
    parts.into_iter().for_each(|part| take_apart(function, part, holds, depth - 1, visit));
}

/// The outcome of a test, if it follows from what its value is or from some facts about that.
pub fn decide(function: &Function, module: &Module, test: Test, facts: impl Iterator<Item = Test>) -> Option<bool> {
    let bits = Some(function.ty(test.value)).filter(|ty| !ty.is_vector() && ty.bits() <= 64)?.bits();
    let own = match function.constant(test.value) {
        Some(number) => Some(Test { predicate: IntPred::Eq, other: Term::Number(number), ..test }),
        None => is_object(function, module, test.value).then(|| Test::of_truth(test.value)),
    };
    own.into_iter().chain(facts).find_map(|fact| {
        let implies = |predicate| match (fact.other, test.other) {
            (Term::Number(known), Term::Number(asked)) => {
                Span::of(predicate, asked, bits).includes(Span::of(fact.predicate, known, bits))
            }
            (known, asked) => known == asked && is_stronger(fact.predicate, predicate),
        };
        if implies(test.predicate) { Some(true) } else { implies(test.predicate.inverted()).then_some(false) }
    })
}

/// Whether a pointer is the address of something that exists. Firmware may put a variable or a function at address 0,
/// but C does not let it be compared with null there.
fn is_object(function: &Function, module: &Module, pointer: Value) -> bool {
    let (base, offset) = function.base_and_offset(pointer);
    match function.def(base).and_then(|def| function.addressed_object(def)) {
        Some(Operand::Slot(slot)) => {
            let slot = function.slots[slot];
            matches!(slot.kind, SlotKind::Local | SlotKind::Array) && (0..=slot.size.into()).contains(&offset)
        }
        Some(Operand::Symbol(symbol, 0)) => {
            let about = &module[symbol];
            offset == 0 && about.space == 0 && about.definition != tinsel_ir::mir::Definition::Undefined
        }
        _ => false,
    }
}

fn is_stronger(known: IntPred, asked: IntPred) -> bool {
    use IntPred::{Eq, Ne, Sge, Sgt, Sle, Slt, Uge, Ugt, Ule, Ult};
    known == asked
        || matches!(
            (known, asked),
            (Eq, Uge | Ule | Sge | Sle) | (Ugt, Uge | Ne) | (Ult, Ule | Ne) | (Sgt, Sge | Ne) | (Slt, Sle | Ne)
        )
}

/// `count` consecutive numbers, which wrap round at `whole`.
#[derive(Clone, Copy)]
struct Span {
    first: i128,
    count: i128,
    whole: i128,
}

impl Span {
    /// The numbers that compare so with one that is sign-extended.
    fn of(predicate: IntPred, number: i64, bits: u32) -> Span {
        let whole = 1i128 << bits;
        let least = if predicate.is_signed() { -whole / 2 } else { 0 };
        let (number, below) = (i128::from(number), (i128::from(number) - least) & (whole - 1));
        let (first, count) = match predicate.as_unsigned() {
            IntPred::Eq => (number, 1),
            IntPred::Ne => (number + 1, whole - 1),
            IntPred::Ult => (least, below),
            IntPred::Ule => (least, below + 1),
            IntPred::Ugt => (number + 1, whole - below - 1),
            _ => (number, whole - below),
        };
        Span { first, count, whole }
    }

    fn includes(self, other: Span) -> bool {
        self.count == self.whole || ((other.first - self.first) & (self.whole - 1)) + other.count <= self.count
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn holds(predicate: IntPred, a: i64, b: i64) -> bool {
        let order = if predicate.is_signed() { a.cmp(&b) } else { (a as u64).cmp(&(b as u64)) };
        match predicate.as_unsigned() {
            IntPred::Eq => order.is_eq(),
            IntPred::Ne => order.is_ne(),
            IntPred::Ult => order.is_lt(),
            IntPred::Ule => order.is_le(),
            IntPred::Ugt => order.is_gt(),
            _ => order.is_ge(),
        }
    }

    #[test]
    fn implications_hold_for_every_number_of_three_bits() {
        let tests = || IntPred::ALL.iter().flat_map(|&predicate| (-4..4).map(move |number| (predicate, number)));
        for ((known, a), (asked, b)) in tests().flat_map(|known| tests().map(move |asked| (known, asked))) {
            let follows = (-4..4).all(|x| !holds(known, x, a) || holds(asked, x, b));
            let is_possible = (-4..4).any(|x| holds(known, x, a));
            assert!(!is_possible || Span::of(asked, b, 3).includes(Span::of(known, a, 3)) == follows);
            assert!(a != b || !is_stronger(known, asked) || follows);
        }
    }
}
