//! Operands by name.

use tinsel_ir::IntPred;
use tinsel_ir::mir::{Block, Cursor, Entity, Function, Operand, Position, Signature, Symbol, Ty};
use tinsel_ir::op::{self, view};

fn in_a_block(test: impl FnOnce(&mut Cursor, Block)) {
    let mut function = Function::new(Symbol::new(0), Signature::default());
    let block = function.new_block();
    function.append_block(block);
    test(&mut Cursor::new(&mut function, Position::End(block)), block);
}

#[test]
fn operands_are_read_and_set_by_name() {
    in_a_block(|cursor, _| {
        let [one, two, three] = [1, 2, 3].map(|number| cursor.constant(Ty::S32, number));
        let less = cursor.compare(IntPred::Ult, one, two);
        let function = &mut *cursor.function;
        let compare = function.def_as(less, view::G_ICMP).unwrap();
        assert_eq!((compare.d, compare.p, compare.a, compare.b), (less, IntPred::Ult, one, two));

        function.set(compare.inst, view::G_ICMP.p, IntPred::Sge);
        function.set(compare.inst, view::G_ICMP.b, three);
        assert_eq!((function.uses(two), function.uses(three)), (0, 1));
        function.replace_value(one, two);
        let compare = function.view(compare.inst, view::G_ICMP);
        assert_eq!((compare.p, compare.a, compare.b), (IntPred::Sge, two, three));
    });
}

#[test]
fn a_view_covers_the_opcodes_with_its_operands() {
    assert!(view::G_LOAD.covers(op::G_SEXTLOAD) && !view::G_LOAD.covers(op::G_STORE));
    in_a_block(|cursor, _| {
        let [one, two] = [1, 2].map(|number| cursor.constant(Ty::S32, number));
        let [difference, shifted] = [op::G_SUB, op::G_SHL].map(|opcode| cursor.binary(opcode, one, two));
        let function = &*cursor.function;
        assert!(function.def_as(difference, view::G_ADD).is_none());
        assert_eq!(function.view(function.def(difference).unwrap(), view::G_ADD).b, two);
        assert_eq!(function.binary(function.def(shifted).unwrap()).b, two);
    });
}

#[test]
#[cfg(debug_assertions)]
#[should_panic = "other operands than its view"]
fn the_wrong_view_is_caught() {
    in_a_block(|cursor, _| {
        let one = cursor.constant(Ty::S32, 1);
        let sum = cursor.binary(op::G_ADD, one, one);
        cursor.function.view(cursor.function.def(sum).unwrap(), view::G_PTR_ADD);
    });
}

#[test]
fn variadic_tails_have_types() {
    in_a_block(|cursor, block| {
        let lanes = [1, 2].map(|number| cursor.constant(Ty::S32, number));
        let vector = cursor.vector(&lanes);
        let mixed = cursor.compute(
            op::G_SHUFFLE_VECTOR,
            cursor.ty(vector),
            &[vector.into(), vector.into(), 3.into(), (-1).into()],
        );
        let switch = cursor.emit(op::G_SWITCH, 0, &[lanes[0].into(), block.into(), 7.into(), block.into()]);
        let function = &*cursor.function;
        assert!(function.vector_lanes(function.def(vector).unwrap()).eq(lanes));
        assert!(function.shuffle_mask(function.def(mixed).unwrap()).eq([3, -1]));
        assert!(function.switch_cases(switch).eq([(7, block)]));
    });
}

#[test]
fn any_name_compiles_even_inside_a_function() {
    tinsel_macros::rules!(in "" with tinsel_ir::tables; "tests/views/names.pat");
    in_a_block(|cursor, block| {
        let inst = cursor.emit(op::inst, 1, &[reg::R0.into(), reg::R1.into(), 1.into(), 0.into()]);
        cursor.function.set(inst, op::view::inst.r#type, view::Down);
        cursor.function.set(inst, op::view::inst.inst_, reg::R2);
        let read = cursor.function.view(inst, op::view::inst);
        assert_eq!((read.inst__, read.inst_), (Operand::Reg(reg::R0), Operand::Reg(reg::R2)));
        assert_eq!((read.inst, read.self_, read.r#type), (inst, 1, view::Down));

        let branch = cursor.emit(op::operands, 0, &[IntPred::Ne.into(), block.into()]);
        let read = cursor.function.view(branch, op::view::operands);
        assert_eq!((read.p, read.Self_), (IntPred::Ne, block));
        assert_eq!(op::view::View.opcode.index(), 0);
    });
    let places = [Place::Near, Place::Far, Place::Gone];
    assert_eq!(places.map(Place::further), [Place::Far, Place::Far, Place::Gone]);
    assert_eq!(places.map(Place::nearer), [Place::Near, Place::Near, Place::Far]);
}
