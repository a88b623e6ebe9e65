//! Read-modify-write operations as loops round a compare-exchange, and which atomic accesses a target describes.

use tinsel_ir::mir::{Access, Cursor, Function, Inst, Opcode, Ty};
use tinsel_ir::op::view;
use tinsel_ir::{Context, Error, IntPred, Ordering, op};
use tinsel_tables::bytecode::{Check, Op, Reader, Source};
use tinsel_tables::{Expr, ExprId, Leaf, MemField, Rule, RuleId, RuleSet, Stage};

use super::repeat::Loop;
use crate::Matcher;

/// Each operation, with the one that computes the new contents from the old.
const UPDATES: [(Opcode, Option<Opcode>); 13] = [
    (op::G_ATOMICRMW_XCHG, None),
    (op::G_ATOMICRMW_ADD, Some(op::G_ADD)),
    (op::G_ATOMICRMW_SUB, Some(op::G_SUB)),
    (op::G_ATOMICRMW_AND, Some(op::G_AND)),
    (op::G_ATOMICRMW_NAND, Some(op::G_AND)),
    (op::G_ATOMICRMW_OR, Some(op::G_OR)),
    (op::G_ATOMICRMW_XOR, Some(op::G_XOR)),
    (op::G_ATOMICRMW_MAX, Some(op::G_SMAX)),
    (op::G_ATOMICRMW_MIN, Some(op::G_SMIN)),
    (op::G_ATOMICRMW_UMAX, Some(op::G_UMAX)),
    (op::G_ATOMICRMW_UMIN, Some(op::G_UMIN)),
    (op::G_ATOMICRMW_FADD, Some(op::G_FADD)),
    (op::G_ATOMICRMW_FSUB, Some(op::G_FSUB)),
];

pub(super) fn is_update(opcode: Opcode) -> bool {
    UPDATES.iter().any(|update| update.0 == opcode)
}

pub(super) fn lower(cursor: &mut Cursor, inst: Inst, rules: &RuleSet) {
    let (opcode, mem) = (cursor.function.opcode(inst), cursor.function.mems(inst)[0]);
    let access = cursor.function.view(inst, view::G_ATOMICRMW_XCHG);
    let (address, operand) = (access.address, access.x);
    let (ty, stored) = (cursor.ty(operand), Ty::scalar(8 * mem.size));
    let operand = if ty.is_scalar() { cursor.resize(op::G_ZEXT, stored, operand) } else { operand };
    // Only a first guess: the exchange checks it, so it may even be torn.
    let peek = mem.with(|peek| (peek.access, peek.ordering, peek.volatile) = (Access::Load, Ordering::NotAtomic, true));
    let guess = cursor.load(op::G_LOAD, stored, address, peek);
    let mut repeat = Loop::open(cursor, rules);
    let expected = repeat.carry(cursor, guess);
    let old = cursor.reinterpret(cursor.ty(operand), expected);
    let update = UPDATES.iter().find(|update| update.0 == opcode).and_then(|update| update.1);
    let mut new = update.map_or(operand, |update| cursor.binary(update, old, operand));
    if opcode == op::G_ATOMICRMW_NAND {
        new = cursor.binary_imm(op::G_XOR, new, -1);
    }
    let (new, found) = (cursor.reinterpret(stored, new), cursor.function.new_value(stored));
    cursor.emit_access(op::G_ATOMIC_CMPXCHG, 1, &[found.into(), address.into(), expected.into(), new.into()], mem);
    let again = cursor.compare(IntPred::Ne, found, expected);
    let result = if ty.is_scalar() { cursor.resize(op::G_ZEXT, ty, found) } else { cursor.reinterpret(ty, found) };
    repeat.close(cursor, again, [found]);
    cursor.replace(inst, result);
}

/// Whether `clause`, which calls an instruction legal, would let an atomic load or store pass for a plain one.
///
/// It does not if it tests the ordering, or the rule that selects the access does. A target whose other clauses tell
/// orderings apart also leaves the relaxed ones to its plain accesses on purpose.
pub(super) fn is_overlooked(
    matcher: &mut Matcher,
    function: &Function,
    context: &Context,
    inst: Inst,
    clause: RuleId,
) -> bool {
    let (rules, opcode) = (context.machine.rules, function.opcode(inst));
    let Some(mem) = function.mems(inst).first().filter(|mem| mem.is_atomic()) else { return false };
    let tests = |rule: &Rule| tests_ordering(rules, rule, opcode);
    let is_described = !matches!(opcode, op::G_LOAD | op::G_ZEXTLOAD | op::G_SEXTLOAD | op::G_STORE)
        || tests(rules.rule(clause))
        || mem.ordering <= Ordering::Monotonic && rules.rules.iter().any(|it| it.stage == Stage::Legalize && tests(it))
        || matcher.find(Stage::Select, function, context, inst).is_some_and(|rule| tests(rules.rule(rule)));
    !is_described
}

/// Whether a rule is for this opcode and has a guard on how an access is ordered.
fn tests_ordering(rules: &RuleSet, rule: &Rule, opcode: Opcode) -> bool {
    fn reads_ordering(rules: &RuleSet, id: ExprId) -> bool {
        let expr = rules.expr(id);
        matches!(expr, Expr::Leaf(Leaf::Mem { field: MemField::Ordering, .. }))
            || expr.children().any(|child| reads_ordering(rules, child))
    }
    let mut reader = Reader::new(rules.naive_tables[rule.stage as usize], rule.checks as usize);
    let mut checks = std::iter::from_fn(|| if let Op::Check(check) = reader.read() { Some(check) } else { None });
    checks.next() == Some(Check::Opcode(Source::Root, opcode))
        && checks.any(|check| matches!(check, Check::Guard(guard) if reads_ordering(rules, guard)))
}

#[cold]
pub(super) fn undescribed(function: &Function, inst: Inst, clause: RuleId, rules: &RuleSet) -> Error {
    let mem = function.mems(inst)[0];
    let (ordering, verb) = (mem.ordering.name(), if mem.access == Access::Store { "store" } else { "load" });
    Error::new(format!("the target does not describe an atomic {verb} of {} bytes with {ordering} ordering", mem.size))
        .note(format!("the clause {} would make it a plain access", rules.describe(clause)))
        .note("add a `legalize` clause that tests `mem(atomic)` or `mem(ordering ...)`")
        .at(function[inst].origin)
}
