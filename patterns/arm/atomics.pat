// Fences and exclusive accesses. An ordered access becomes a monotonic one between fences, or LDA or STL.

// ARMv6-M can only load and store.
legalize G_ATOMIC_CMPXCHG, G_ATOMICRMW_XCHG { custom if !has(thumb2_basics); }
legalize G_ATOMICRMW_ADD, G_ATOMICRMW_SUB, G_ATOMICRMW_AND, G_ATOMICRMW_NAND, G_ATOMICRMW_OR, G_ATOMICRMW_XOR {
    custom mem(size in [1, 2, 4], align >= size) if !has(thumb2_basics);
}
legalize G_LOAD, G_ZEXTLOAD, G_SEXTLOAD, G_STORE, G_ATOMIC_CMPXCHG {
    custom mem(ordering > Ordering.monotonic);
    custom mem(atomic, size > 4);
    custom mem(atomic, align < size);
}
legalize G_ATOMICRMW_XCHG { custom mem(align < size || size > 8); }
legalize G_ATOMIC_CMPXCHG { legal word mem(size in [1, 2, 4], align >= size); }
include <generic/fences.pat>;

inst DMB_ISH() { asm "dmb{?} ish"  bits (0xf3bf8f5b):32  does barrier  orders seq_cst  needs a_profile }
inst DMB_SY() { asm "dmb{?} sy"  bits (0xf3bf8f5f):32  does barrier  orders seq_cst }

select inner_fence: G_FENCE(_, 1) if has(a_profile) => DMB_ISH();
select system_fence: G_FENCE(_, 1) if !has(a_profile) => DMB_SY();

// A word has an encoding of its own, with an offset where the others have their size.
fn exclusive_load_size(log) = if log == 2 { 0xf00 } else { 0xf4f + 16 * log };
fn exclusive_store_size(log, status) = if log == 2 { status << 8 } else { 0xf40 + 16 * log + status };

list exclusive_sizes = [(Byte, "b", 0, 1), (Half, "h", 1, 1), (Word, "", 2, 0)];
list exclusive_updates = [
    (ADD, "add", 0b1000, rmw_add), (SUB, "sub", 0b1101, rmw_sub), (AND, "and", 0b0000, rmw_and),
    (OR, "orr", 0b0010, rmw_or), (XOR, "eor", 0b0100, rmw_xor),
];

// Each loop is one instruction, since a spill between its halves could make the store fail for ever.
for (Size, suffix, log, narrow) in exclusive_sizes, compare_exchange in [{
    let seen = zext(load(at, 1 << log), 32);
    if seen == expected { store(at, zext(new, 8 << log)) };
    old = seen; failed = undefined(32); flags = undefined(4)
}] {
    inst CompareExchange#Size(out early old: GPR, out early failed: Low, out flags: Flags, at: GPR, expected: GPR, new: GPR) {
        asm  "1: ldrex{suffix} {old}, [{at}]" "cmp.w {old}, {expected}" "bne.n 2f"
             "strex{suffix} {failed}, {new}, [{at}]" "cmp {failed}, #0" "bne.n 1b; 2:"
        bits 1110 1000 narrow:1 101 at:4  old:4 (exclusive_load_size(log)):12
             (0xebb):12 old:4  (0x0f0):12 expected:4  (0xd103):16
             1110 1000 narrow:1 100 at:4  new:4 (exclusive_store_size(log, failed)):12
             00101 failed:3 00000000  (0xd1f6):16
        does compare_exchange  aligned 1 << log  orders monotonic  needs thumb2, thumb2_basics
    }
    inst tCompareExchange#Size(out early old: Low, out early failed: Low, out flags: Flags, at: Low, expected: Low, new: Low) {
        asm  "1: ldrex{suffix} {old}, [{at}]" "cmp {old}, {expected}" "bne.n 2f"
             "strex{suffix} {failed}, {new}, [{at}]" "cmp {failed}, #0" "bne.n 1b; 2:"
        bits 1110 1000 narrow:1 101 at:4  old:4 (exclusive_load_size(log)):12
             010000 1010 expected:3 old:3  (0xd103):16
             1110 1000 narrow:1 100 at:4  new:4 (exclusive_store_size(log, failed)):12
             00101 failed:3 00000000  (0xd1f7):16
        does compare_exchange  aligned 1 << log  orders monotonic  needs thumb2_basics
    }
    inst Exchange#Size(out early old: GPR, out early failed: Low, out flags: Flags, at: GPR, new: GPR) {
        asm  "1: ldrex{suffix} {old}, [{at}]" "strex{suffix} {failed}, {new}, [{at}]" "cmp {failed}, #0" "bne.n 1b"
        bits 1110 1000 narrow:1 101 at:4  old:4 (exclusive_load_size(log)):12
             1110 1000 narrow:1 100 at:4  new:4 (exclusive_store_size(log, failed)):12
             00101 failed:3 00000000  (0xd1f9):16
        does {
            let seen = zext(load(at, 1 << log), 32);
            store(at, zext(new, 8 << log));
            old = seen; failed = undefined(32); flags = undefined(4)
        }
        aligned 1 << log  orders monotonic  needs thumb2_basics
    }
    select exchange: G_ATOMICRMW_XCHG:word(at, new) mem(size == 1 << log, align >= size) => Exchange#Size(at, new);

    for (I, name, code, update) in exclusive_updates {
        inst Fetch#I#Size(out early old: GPR, out early new: GPR, out early failed: Low, out flags: Flags, at: GPR, x: GPR) {
            asm  "1: ldrex{suffix} {old}, [{at}]" "{name}.w {new}, {old}, {x}"
                 "strex{suffix} {failed}, {new}, [{at}]" "cmp {failed}, #0" "bne.n 1b"
            bits 1110 1000 narrow:1 101 at:4  old:4 (exclusive_load_size(log)):12
                 1110101 code:4 0 old:4  0000 new:4 0000 x:4
                 1110 1000 narrow:1 100 at:4  new:4 (exclusive_store_size(log, failed)):12
                 00101 failed:3 00000000  (0xd1f7):16
            does {
                let seen = zext(load(at, 1 << log), 32);
                store(at, zext(update(seen, x), 8 << log));
                old = seen; new = update(seen, x); failed = undefined(32); flags = undefined(4)
            }
            aligned 1 << log  orders monotonic  needs thumb2, thumb2_basics
        }
        select fetch_and_update: G_ATOMICRMW_#I:s32(at, x) mem(size == 1 << log, align >= size) => Fetch#I#Size(at, x);
    }

    inst LoadAcquire#Size(out t: GPR, at: GPR) {
        asm  "lda{suffix}{?} {t}, [{at}]"
        bits 1110 1000 1101 at:4  t:4 1111 10 log:2 1111
        does t = zext(load(at, 1 << log), 32)  aligned 1 << log  orders seq_cst  needs v8m
    }
    inst StoreRelease#Size(t: GPR, at: GPR) {
        asm  "stl{suffix}{?} {t}, [{at}]"
        bits 1110 1000 1100 at:4  t:4 1111 10 log:2 1111
        does store(at, zext(t, 8 << log))  aligned 1 << log  orders seq_cst  needs v8m
    }
}

for (t, is_chosen) in [("", 1), (t, !has(thumb2))],
    (Size, bytes, expectation) in [(Byte, 1, t#UXTB(expected)), (Half, 2, t#UXTH(expected)), (Word, 4, expected)]
{
    select compare_exchange: G_ATOMIC_CMPXCHG:word(at, expected, new) mem(size == bytes, align >= size) if is_chosen
        => t#CompareExchange#Size(at, expectation, new);
}

// The other operations become loops round a compare-exchange.
legalize G_ATOMICRMW_ADD, G_ATOMICRMW_SUB, G_ATOMICRMW_AND, G_ATOMICRMW_OR, G_ATOMICRMW_XOR { lower if !has(thumb2); }
legalize G_ATOMICRMW_XCHG, G_ATOMICRMW_ADD, G_ATOMICRMW_SUB, G_ATOMICRMW_AND, G_ATOMICRMW_OR, G_ATOMICRMW_XOR {
    lower mem(size > 4);
    lower mem(align < size);
    custom mem(ordering > Ordering.monotonic);
    legal s32;
    widen below s32;
}

// Only the A profile has exclusive pairs. They are also its only 64-bit accesses that are sure to be atomic.
inst LoadPairAtomic(out low: GPR, out high: GPR, at: GPR) {
    asm  "ldrexd{?} {low}, {high}, [{at}]" "clrex{?}"
    bits 1110 1000 1101 at:4  low:4 high:4 0111 1111  (0xf3bf8f2f):32
    does { low = load32(at); high = load32(at + 4) }  aligned 8  orders monotonic  needs a_profile
}
inst StorePairAtomic(out early failed: Low, out early spare: GPR, out flags: Flags, at: GPR, low: GPR, high: GPR) {
    asm  "1: ldrexd {failed}, {spare}, [{at}]" "strexd {failed}, {low}, {high}, [{at}]" "cmp {failed}, #0" "bne.n 1b"
    bits 1110 1000 1101 at:4  failed:4 spare:4 0111 1111
         1110 1000 1100 at:4  low:4 high:4 0111 failed:4
         00101 failed:3 00000000  (0xd1f9):16
    does { store(at, high ++ low); failed = undefined(32); spare = undefined(32); flags = undefined(4) }
    aligned 8  orders monotonic  needs a_profile
}
inst CompareExchangePair(
    out early old_low: GPR, out early old_high: GPR, out early failed: Low, out flags: Flags,
    at: GPR, expected_low: GPR, expected_high: GPR, low: GPR, high: GPR
) {
    asm  "1: ldrexd {old_low}, {old_high}, [{at}]"
         "cmp.w {old_low}, {expected_low}" "it eq" "cmpeq.w {old_high}, {expected_high}" "bne.n 2f"
         "strexd {failed}, {low}, {high}, [{at}]" "cmp {failed}, #0" "bne.n 1b; 2:"
    bits 1110 1000 1101 at:4  old_low:4 old_high:4 0111 1111
         (0xebb):12 old_low:4  (0x0f0):12 expected_low:4  (0xbf08):16
         (0xebb):12 old_high:4  (0x0f0):12 expected_high:4  (0xd103):16
         1110 1000 1100 at:4  low:4 high:4 0111 failed:4
         00101 failed:3 00000000  (0xd1f3):16
    does {
        let seen = load64(at);
        if seen == expected_high ++ expected_low { store(at, high ++ low) };
        old_low = seen[31:0]; old_high = seen[63:32]; failed = undefined(32); flags = undefined(4)
    }
    aligned 8  orders monotonic  needs a_profile
}
