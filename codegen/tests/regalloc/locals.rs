//! Variables that share their place in the frame.

use fastrand::Rng;
use tinsel_ir::mir::{
    Access, Align, Block, Entity, Inst, MemOperand, Object, Operand, Slot, SlotData, SlotKind, StackProtector, TbaaTag,
};
use tinsel_ir::op::{G_LIFETIME_END as END, G_LIFETIME_START as START};
use tinsel_optimize::share_local_slots;

use crate::machine::agree;
use crate::small::*;

fn variable(code: &mut Code, kind: SlotKind, size: u32, align: u64) -> Slot {
    code.function.slots.push(SlotData::new(kind, size, Align::of(align)))
}

fn store(code: &mut Code, slot: Slot, number: i64) -> Inst {
    let value = code.compute(op::CONSTR, &[number.into()]);
    let inst = code.run(op::STRR, &[value, slot.into(), 0.into()]);
    code.function.set_mems(inst, &[MemOperand::of_slot(Access::Store, slot, 4, Align::of(4))]);
    inst
}

fn live_briefly(code: &mut Code, slot: Slot) -> Inst {
    code.run(START, &[slot.into()]);
    let inst = store(code, slot, 0);
    code.run(END, &[slot.into()]);
    inst
}

fn sizes_after_sharing(code: &mut Code) -> Vec<u32> {
    code.run(op::RET, &[]);
    share_local_slots(&mut code.function, &mut Default::default(), &RULES);
    assert!(!code.text().contains("LIFETIME"));
    code.function.slots.values().iter().map(|slot| slot.size).collect()
}

#[test]
fn the_shared_object_suits_both_and_memory_operands_stay_true() {
    let mut code = Code::new();
    let [small, large, unmarked] =
        [(8, 8), (40, 4), (4, 4)].map(|(size, align)| variable(&mut code, SlotKind::Local, size, align));
    let pointer = code.take(reg::R0);
    let unknown = code.run(op::STRR, &[pointer, pointer, 0.into()]);
    let stores =
        [live_briefly(&mut code, small), live_briefly(&mut code, large), store(&mut code, unmarked, 0), unknown];
    stores.iter().for_each(|&inst| code.function.mems_mut(inst)[0].tbaa = Some(TbaaTag::new(0)));
    assert_eq!(sizes_after_sharing(&mut code), [0, 40, 4]);
    assert_eq!(code.function.slots[large].align, Align::of(8));
    let mems = stores.map(|inst| code.function.mems(inst)[0]);
    assert_eq!(
        mems.map(|mem| mem.object),
        [Object::Slot(large), Object::Slot(large), Object::Slot(unmarked), Object::Unknown]
    );
    assert_eq!(mems.map(|mem| mem.tbaa.is_some()), [false, false, true, false]);
}

#[test]
fn setjmp_and_the_stack_protector_keep_variables_apart() {
    for (returns_twice, protector, expected) in [
        (false, StackProtector::Off, [16, 0, 0]),
        (true, StackProtector::Off, [16, 8, 4]),
        (false, StackProtector::Strong, [16, 0, 4]),
    ] {
        let mut code = Code::new();
        (code.function.attributes.calls_returns_twice, code.function.attributes.stack_protector) =
            (returns_twice, protector);
        for (kind, size) in [(SlotKind::Array, 16), (SlotKind::Array, 8), (SlotKind::Local, 4)] {
            let slot = variable(&mut code, kind, size, 4);
            live_briefly(&mut code, slot);
        }
        assert_eq!(sizes_after_sharing(&mut code), expected);
    }
}

/// Starts, ends, writes and reads variables anywhere in a random graph. A write comes only just after a start, since
/// one to a dead variable may do anything.
fn random_lifetimes(seed: u64) -> Code {
    let (mut code, mut rng) = (Code::new(), Rng::with_seed(seed));
    let slots: Vec<_> = (0..5).map(|_| variable(&mut code, SlotKind::Local, 4, 4)).collect();
    let count = rng.usize(2..8);
    (0..count).for_each(|_| _ = code.block());
    for index in 0..count {
        let number = code.compute(op::CONSTR, &[0.into()]);
        code.run(op::MARK, &[(index as i64).into()]);
        for _ in 0..rng.usize(..8) {
            let slot = slots[rng.usize(..slots.len())];
            match rng.usize(..4) {
                0 => {
                    code.run(START, &[slot.into()]);
                    store(&mut code, slot, rng.i64(0..1000));
                }
                1 => {
                    let value = code.compute(op::LDRR, &[slot.into(), 0.into()]);
                    code.run(op::SHOWR, &[value]);
                }
                _ => _ = code.run(END, &[slot.into()]),
            }
        }
        code.run(op::CBZ, &[Block::new(rng.usize(1..=count)).into(), number]);
        code.run(op::B, &[Operand::Block(Block::new(index + 1))]);
        code.enter(Block::new(index + 1));
    }
    code
}

#[test]
fn random_lifetimes_keep_their_contents() {
    let mut merged = 0;
    for seed in 0..600 {
        let mut after = random_lifetimes(seed);
        let before = after.clone();
        merged += sizes_after_sharing(&mut after).iter().filter(|&&size| size == 0).count();
        assert!((0..4).all(|path| agree(&before.function, &after.function, path)), "seed {seed}\n{}", before.text());
    }
    assert!(merged > 100, "only {merged} were merged");
}
