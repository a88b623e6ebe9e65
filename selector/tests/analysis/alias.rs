//! Which pairs of accesses may touch the same memory, and which must keep their order.

use tinsel_ir::GENERIC;
use tinsel_ir::tables::{Props, RuleSet};
use tinsel_selector::alias::{may_alias, must_stay_ordered};

use crate::Subject;

const POINTERS: &str = "
    data @a align 4
    data @b align 4
    data @also_a = @a
    data @fixed constant align 4
    declare @callee
    !type.0 = []
    !type.1 = [0: !type.0]
    !type.2 = [0: !type.1]
    !type.3 = [0: !type.1]
    !type.4 = [0: !type.2, 4: !type.2]
    !type.5 = []
    !type.6 = [0: !type.5]
    !tag.0 = !type.1 at 0 in !type.1
    !tag.1 = !type.2 at 0 in !type.2
    !tag.2 = !type.3 at 0 in !type.3
    !tag.3 = !type.2 at 0 in !type.4
    !tag.4 = !type.2 at 4 in !type.4
    !tag.5 = !type.6 at 0 in !type.6
    function @f(p0, p0, p0 noalias, p1, s32, s1) {
      %stack.0 = local size 16 align 4
      %stack.1 = local size 16 align 4
    bb.0:
      %p:_(p0), %q:_(p0), %own:_(p0), %far:_(p1), %x:_(s32), %c:_(s1) = G_PARAMS
      %one:_(s32) = G_CONSTANT 1
      %two:_(s32) = G_CONSTANT 2
      %four:_(s32) = G_CONSTANT 4
      %p2:_(p0) = G_PTR_ADD %p, %two
      %p4:_(p0) = G_PTR_ADD %p, %four
      %next:_(s32) = G_ADD %x, %one
      %x4:_(s32) = G_SHL %x, %two
      %next4:_(s32) = G_MUL %next, %four
      %element:_(p0) = G_PTR_ADD %p, %x4
      %neighbour:_(p0) = G_PTR_ADD %p, %next4
      %s0:_(p0) = G_FRAME_INDEX %stack.0
      %s1:_(p0) = G_FRAME_INDEX %stack.1
      %inside:_(p0) = inbounds G_PTR_ADD %s0, %x
      %anywhere:_(p0) = G_PTR_ADD %s0, %x
      %either:_(p0) = G_SELECT %c, %s0, %s1
      %a:_(p0) = G_GLOBAL_VALUE @a
      %a4:_(p0) = G_GLOBAL_VALUE @a + 4
      %b:_(p0) = G_GLOBAL_VALUE @b
      %also_a:_(p0) = G_GLOBAL_VALUE @also_a
      %fixed:_(p0) = G_GLOBAL_VALUE @fixed
";

/// Whether two instructions may alias, and whether they must stay in order, which is the same either way round.
fn ask(rules: &RuleSet, first: &str, second: &str) -> (bool, bool) {
    let subject = Subject::parse(&format!("{POINTERS} {first}\n {second}\n G_RETURN\n }}"));
    let Subject { module, function } = &subject;
    let touches_memory = |&inst: &_| rules.inst(function.opcode(inst)).props.intersects(Props::MEMORY);
    let [.., a, b] = subject.insts().filter(touches_memory).collect::<Vec<_>>()[..] else { unreachable!() };
    let answer = |a, b| (may_alias(function, module, rules, a, b), must_stay_ordered(function, rules, a, b));
    assert_eq!(answer(a, b), answer(b, a));
    answer(a, b)
}

fn store(pointer: &str, facts: &str) -> String {
    format!("G_STORE %x, %{pointer} :: (store (s32){facts})")
}

fn load(pointer: &str, facts: &str) -> String {
    format!("%loaded:_(s32) = G_LOAD %{pointer} :: (load (s32){facts})")
}

fn words_alias(stored: &str, loaded: &str) -> bool {
    ask(&GENERIC, &store(stored, ""), &load(loaded, "")).0
}

#[test]
fn offsets_from_one_base_are_compared_as_bytes() {
    assert!(words_alias("p", "p") && words_alias("p", "p2") && words_alias("p2", "p4") && words_alias("p", "q"));
    assert!(!words_alias("p", "p4") && !words_alias("a", "a4"));
    assert!(!words_alias("element", "neighbour") && words_alias("element", "p4"));
}

#[test]
fn different_objects_are_apart() {
    for (a, b) in [("s0", "s1"), ("s0", "a"), ("s0", "p"), ("a", "b"), ("own", "p"), ("own", "a"), ("inside", "s1")] {
        assert!(!words_alias(a, b), "{a} and {b}");
    }
    for (a, b) in [("a", "also_a"), ("a", "p"), ("inside", "s0"), ("anywhere", "s1"), ("either", "s1")] {
        assert!(words_alias(a, b), "{a} and {b}");
    }
}

#[test]
fn constant_memory_and_two_loads_never_conflict() {
    assert!(!words_alias("p", "fixed"));
    assert!(!ask(&GENERIC, &store("p", ""), "%loaded:_(s32) = G_LOAD %q :: (invariant load (s32))").0);
    assert!(!ask(&GENERIC, "%first:_(s32) = G_LOAD %p :: (load (s32))", &load("p", "")).0);
}

#[test]
fn types_keep_accesses_apart_unless_their_addresses_meet() {
    let typed =
        |p, a, q, b| ask(&GENERIC, &store(p, &format!(", !tbaa !tag.{a}")), &load(q, &format!(", !tbaa !tag.{b}"))).0;
    let (char, int, float, first_field, second_field, foreign) = (0, 1, 2, 3, 4, 5);
    assert!(!typed("p", int, "q", float) && !typed("p", first_field, "q", second_field));
    assert!(typed("p", int, "q", int) && typed("p", char, "q", float) && typed("p", int, "q", second_field));
    assert!(typed("p", int, "q", foreign) && typed("p", int, "p", float));
}

#[test]
fn address_spaces_are_apart_only_where_declared() {
    let (near, far) = (store("p", ""), load("far", ", addrspace 1"));
    assert!(ask(&GENERIC, &near, &far).0);
    assert!(!ask(&RuleSet { disjoint_spaces: &[(0, 1)], ..*GENERIC }, &near, &far).0);
}

#[test]
fn both_memory_operands_of_a_copy_count() {
    let copy = "G_MEMCPY %s0, %a, %x :: (store unknown-size), (load unknown-size)";
    assert!(ask(&GENERIC, copy, &store("a4", "")).0 && ask(&GENERIC, copy, &load("inside", "")).0);
    assert!(!ask(&GENERIC, copy, &load("a", "")).0 && !ask(&GENERIC, copy, &store("b", "")).0);
}

#[test]
fn ordered_accesses_keep_their_order_without_aliasing() {
    let volatile = "G_STORE %x, %a :: (volatile store (s32))";
    assert_eq!(ask(&GENERIC, volatile, "%v:_(s32) = G_LOAD %b :: (volatile load (s32))"), (false, true));
    assert_eq!(ask(&GENERIC, volatile, &load("b", "")), (false, false));
    assert_eq!(ask(&GENERIC, "G_STORE %x, %a :: (store release (s32))", &load("b", "")), (false, true));
    assert_eq!(ask(&GENERIC, "G_FENCE seq_cst, 1", &load("s0", "")), (true, true));
}
