//! What is known from memory operands, signatures, objects and phis, which no `does` shows.

use tinsel_ir::mir::Object;
use tinsel_selector::KnownBits;
use tinsel_selector::alias::refine_mem_operands;

use crate::Subject;

fn subject(body: &str) -> Subject {
    Subject::parse(&format!(
        "data @table align 16
         declare @code align 4
         function @f(p0, p0 align 8, s32, s1) -> s32 {{
           %stack.0 = local size 64 align 8
         bb.0:
           %p:_(p0), %aligned:_(p0), %x:_(s32), %c:_(s1) = G_PARAMS
           {body}
           G_RETURN %r
         }}"
    ))
}

/// The zeros, the ones and the sign bits of `%r`.
fn known(body: &str) -> (u128, u128, u32) {
    let subject = subject(body);
    let Subject { module, function } = &subject;
    let (result, mut cache) = (function.value(subject.insts().last().unwrap(), 0), KnownBits::default());
    let bits = cache.bits(function, module, result);
    (bits.zero, bits.one, cache.sign_bits(function, module, result))
}

#[test]
fn loads_extend_from_the_size_of_their_access() {
    assert_eq!(known("%r:_(s32) = G_ZEXTLOAD %p :: (load (s8))"), (0xffff_ff00, 0, 24));
    assert_eq!(known("%r:_(s32) = G_SEXTLOAD %p :: (load (s16))"), (0, 0, 17));
    assert_eq!(known("%r:_(s32) = G_LOAD %p :: (load (s8))"), (0, 0, 1));
}

#[test]
fn a_range_is_at_the_width_of_the_access_and_may_wrap() {
    assert_eq!(known("%r:_(s32) = G_ZEXTLOAD %p :: (load (s8), !range (0, 2))"), (0xffff_fffe, 0, 31));
    assert_eq!(known("%r:_(s32) = G_LOAD %p :: (load (s8), !range (0, 2))"), (0xfe, 0, 1));
    assert_eq!(known("%r:_(s32) = G_SEXTLOAD %p :: (load (s8), !range (-2, 2))"), (0, 0, 31));
    assert_eq!(known("%r:_(s32) = G_ZEXTLOAD %p :: (load (s8), !range (-2, 2))"), (0xffff_ff00, 0, 24));
    assert_eq!(known("%r:_(s32) = G_LOAD %p :: (load (s32), !range (1, 0))"), (0, 0, 1));
    assert_eq!(known("%r:_(s32) = G_LOAD %p :: (load (s32), !range (0, -2147483648))"), (0x8000_0000, 0, 1));
}

#[test]
fn addresses_have_the_alignment_of_their_objects() {
    let address = |of: &str| known(&format!("%a:_(p0) = {of}\n %r:_(s32) = G_PTRTOINT %a"));
    assert_eq!(address("G_FRAME_INDEX %stack.0"), (7, 0, 1));
    assert_eq!(address("G_GLOBAL_VALUE @table + 4"), (0b1011, 0b0100, 1));
    assert_eq!(address("COPY %aligned"), (7, 0, 1));
    assert_eq!(address("COPY %p"), (0, 0, 1));
    assert_eq!(address("G_GLOBAL_VALUE @code"), (0, 0, 1), "bit 0 may tell the instruction set");
}

#[test]
fn a_counter_keeps_the_bits_below_its_step() {
    let counter = |next: &str| {
        known(&format!(
            "  %start:_(s32) = G_CONSTANT 1
               %step:_(s32) = G_CONSTANT 12
               G_BR %bb.1
             bb.1:
               %r:_(s32) = G_PHI %start, %bb.0, %next, %bb.1
               %next:_(s32) = {next}
               G_BRCOND %c, %bb.1
               G_BR %bb.2
             bb.2:"
        ))
    };
    assert_eq!(counter("G_ADD %r, %step"), (2, 1, 1));
    assert_eq!(counter("G_SUB %r, %step"), (2, 1, 1));
    assert_eq!(counter("G_SUB %step, %r"), (0, 0, 1));
    assert_eq!(counter("G_ADD %r, %x"), (0, 0, 1));
    assert_eq!(counter("G_AND %r, %step"), (0xffff_fff2, 0, 28));
}

#[test]
fn a_long_chain_is_cut_short() {
    let chain: String =
        (0..20_000).map(|index| format!("%v{}:_(s32) = G_XOR %v{index}, %v{index}\n", index + 1)).collect();
    assert_eq!(known(&format!("%v0:_(s32) = COPY %x\n {chain} %r:_(s32) = COPY %v20000")), (0, 0, 1));
}

#[test]
fn memory_operands_learn_their_alignment_and_object() {
    let mut subject = subject(
        "%four:_(s32) = G_CONSTANT 4
         %slot:_(p0) = G_FRAME_INDEX %stack.0
         %field:_(p0) = G_PTR_ADD %slot, %four
         G_MEMCPY %field, %aligned, %four :: (store (s32), align 1), (load (s32), align 1)
         %r:_(s32) = G_LOAD %p :: (load (s32), align 2)",
    );
    refine_mem_operands(&mut subject.function, &subject.module, &mut KnownBits::default());
    let mems: Vec<_> = subject.insts().flat_map(|inst| subject.function.mems(inst)).collect();
    assert_eq!(mems.iter().map(|mem| mem.align.bytes()).collect::<Vec<_>>(), [4, 8, 2]);
    assert!(matches!((mems[0].object, mems[0].offset), (Object::Slot(_), Some(4))));
    assert_eq!(mems[2].object, Object::Unknown);
}
