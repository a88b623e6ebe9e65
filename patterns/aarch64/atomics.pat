// Ordered and exclusive accesses. Every one acquires or releases, which suits any ordering that a program can ask for.

include <generic/fences.pat>;

// What no instruction can do goes to the library.
legalize G_LOAD, G_ZEXTLOAD, G_SEXTLOAD, G_STORE, G_ATOMIC_CMPXCHG, G_ATOMICRMW_XCHG {
    custom mem(atomic, align < size || size > 16 || !is_power_of_two(size));
}

inst DMB() { asm "dmb ish"  bits (0xd5033bbf):32  does barrier  orders seq_cst }
inst DMB_LOAD() { asm "dmb ishld"  bits (0xd50339bf):32  does barrier  orders acquire }

select fence: G_FENCE(order, 1) if order != Ordering.acquire => DMB();
select acquire_fence: G_FENCE(acquire, 1) => DMB_LOAD();

for (Size, suffix, r, sf, log, Stored, comparison) in [
    (B, "b", "w", 0, 0, from_byte, "uxtb"), (H, "h", "w", 0, 1, from_half, "uxth"), (W, "", "w", 0, 2, from_word, "uxtw"),
    (X, "", "x", 1, 3, doubleword, "uxtx"),
] {
    inst LDAR#Size(out t: GPR, at: GPR) {
        asm  "ldar{suffix} {r}{#t}, [{at}]"
        bits log:2 001000 110 11111 1 11111 at:5 t:5
        does t = zext(load(at, 1 << log), 64)  aligned 1 << log  orders seq_cst
    }
    inst STLR#Size(t: GPR, at: GPR) {
        asm  "stlr{suffix} {r}{#t}, [{at}]"
        bits log:2 001000 100 11111 1 11111 at:5 t:5
        does store(at, zext(t, 8 << log))  aligned 1 << log  orders seq_cst
    }
    select load_acquire: G_LOAD:core(at) mem(size == 1 << log, atomic, align >= size) => LDAR#Size(at);
    select store_release: G_STORE:Stored(v, at) mem(size == 1 << log, atomic, align >= size) => STLR#Size(v, at);

    // Each loop is one instruction, since a spill between its halves could make the store fail for ever.
    inst CompareExchange#Size(out early old: GPR, out early failed: GPR, out flags: Flags, at: GPR, expected: GPR, new: GPR) {
        asm  "ldaxr{suffix} {r}{#old}, [{at}]" "cmp {r}{#old}, {r}{#expected}, {comparison}" "b.ne .+12"
             "stlxr{suffix} w{#failed}, {r}{#new}, [{at}]" "cbnz w{#failed}, .-16"
        bits log:2 001000 010 11111 1 11111 at:5 old:5  sf:1 11 01011 001 expected:5 log:3 000 old:5 11111  (0x54000061):32
             log:2 001000 000 failed:5 1 11111 at:5 new:5  (0x35ffff80 >> 5):27 failed:5
        does {
            let seen = load(at, 1 << log);
            if seen == zext(expected, 8 << log) { store(at, zext(new, 8 << log)) };
            old = zext(seen, 64); failed = undefined(64); flags = undefined(4)
        }
        aligned 1 << log  orders seq_cst
    }
    select compare_exchange: G_ATOMIC_CMPXCHG:Stored(at, expected, new) mem(size == 1 << log, align >= size)
        => CompareExchange#Size(at, expected, new);

    inst Exchange#Size(out early old: GPR, out early failed: GPR, at: GPR, new: GPR) {
        asm  "ldaxr{suffix} {r}{#old}, [{at}]" "stlxr{suffix} w{#failed}, {r}{#new}, [{at}]" "cbnz w{#failed}, .-8"
        bits log:2 001000 010 11111 1 11111 at:5 old:5  log:2 001000 000 failed:5 1 11111 at:5 new:5  (0x35ffffc0 >> 5):27 failed:5
        does { let seen = load(at, 1 << log); store(at, zext(new, 8 << log)); old = zext(seen, 64); failed = undefined(64) }
        aligned 1 << log  orders seq_cst
    }
    select exchange: G_ATOMICRMW_XCHG:Stored(at, new) mem(size == 1 << log, align >= size) => Exchange#Size(at, new);

    for (I, name, code, update) in [(ADD, "add", 0b00_01011, rmw_add), (SUB, "sub", 0b10_01011, rmw_sub)] {
        inst Fetch#I#Size(out early old: GPR, out early new: GPR, out early failed: GPR, at: GPR, x: GPR) {
            asm  "ldaxr{suffix} {r}{#old}, [{at}]" "{name} {new}, {old}, {x}"
                 "stlxr{suffix} w{#failed}, {r}{#new}, [{at}]" "cbnz w{#failed}, .-12"
            bits log:2 001000 010 11111 1 11111 at:5 old:5  1 code:7 000 x:5 000000 old:5 new:5
                 log:2 001000 000 failed:5 1 11111 at:5 new:5  (0x35ffffa0 >> 5):27 failed:5
            does {
                let seen = zext(load(at, 1 << log), 64);
                store(at, zext(update(seen, x), 8 << log));
                old = seen; new = update(seen, x); failed = undefined(64)
            }
            aligned 1 << log  orders seq_cst
        }
        select fetch_and_update: G_ATOMICRMW_#I:Stored(at, x) mem(size == 1 << log, align >= size) => Fetch#I#Size(at, x);
    }
}

for (Size, bytes) in [(B, 1), (H, 2), (W, 4)] {
    select load_acquire_unsigned: G_ZEXTLOAD:core(at) mem(size == bytes, atomic, align >= size) => LDAR#Size(at);
    select load_acquire_signed: G_SEXTLOAD:core(at) mem(size == bytes, atomic, align >= size) => SBFXX(LDAR#Size(at), 0, 8 * bytes);
}

// ---- Sixteen bytes. An exclusive pair is read at one instant only if a store of it then succeeds, so without LSE2 all
// of these store: a load, or a compare-exchange that fails, puts back what it found.

op G_LOAD_PAIR<T: s64, P: ptr>(out low: T, out high: T, at: P) { does { low = load64(at); high = load64(at + 8) }  orders ordering }
inst LoadPair(out early low: GPR, out early high: GPR, out early failed: GPR, at: GPR) {
    asm  "ldaxp {low}, {high}, [{at}]" "stlxp w{#failed}, {low}, {high}, [{at}]" "cbnz w{#failed}, .-8"
    bits (0xc87f):16 1 high:5 at:5 low:5  1100 1000 001 failed:5 1 high:5 at:5 low:5  (0x35ffffc0 >> 5):27 failed:5
    does { low = load64(at); high = load64(at + 8); failed = undefined(64) }  aligned 16  orders seq_cst
}
narrow load_halves: G_LOAD:s128(at) mem(size == 16, atomic, align >= 16) => { let (low, high) = G_LOAD_PAIR(at); G_MERGE_VALUES(low, high) };
select load_pair: G_LOAD_PAIR(at) mem(size == 16, align >= 16) if !has(lse2) => LoadPair(at);

op G_STORE_PAIR<T: s64, P: ptr>(low: T, high: T, at: P) { does store(at, high ++ low)  orders ordering }
inst StorePair(out early failed: GPR, low: GPR, high: GPR, at: GPR) {
    asm  "ldaxp xzr, {failed}, [{at}]" "stlxp w{#failed}, {low}, {high}, [{at}]" "cbnz w{#failed}, .-8"
    bits (0xc87f):16 1 failed:5 at:5 11111  1100 1000 001 failed:5 1 high:5 at:5 low:5  (0x35ffffc0 >> 5):27 failed:5
    does { store(at, high ++ low); failed = undefined(64) }  aligned 16  orders seq_cst
}
narrow store_halves: G_STORE:s128(v, at) mem(size == 16, atomic, align >= 16) => G_STORE_PAIR(lo(v), hi(v), at);
select store_pair: G_STORE_PAIR(low, high, at) mem(size == 16, align >= 16) if !has(lse2) => StorePair(low, high, at);

// The barriers are those of Arm's ABI for atomics. The LDAR keeps the pair from passing an earlier STLR.
inst LoadPairRelaxed(out early low: GPR, out early high: GPR, at: GPR) {
    asm  "ldp {low}, {high}, [{at}]"
    bits (0xa940):16 0 high:5 at:5 low:5
    does { low = load64(at); high = load64(at + 8) }  aligned 16  orders monotonic  needs lse2
}
inst LoadPairAcquire(out early low: GPR, out early high: GPR, at: GPR) {
    asm  "ldp {low}, {high}, [{at}]" "dmb ishld"
    bits (0xa940):16 0 high:5 at:5 low:5  (0xd50339bf):32
    does { low = load64(at); high = load64(at + 8) }  aligned 16  orders acquire  needs lse2
}
inst LoadPairOrdered(out early low: GPR, out early high: GPR, at: GPR) {
    asm  "ldar {low}, [{at}]" "ldp {low}, {high}, [{at}]" "dmb ishld"
    bits 11 001000 110 11111 1 11111 at:5 low:5  (0xa940):16 0 high:5 at:5 low:5  (0xd50339bf):32
    does { low = load64(at); high = load64(at + 8) }  aligned 16  orders seq_cst  needs lse2
}
inst StorePairRelaxed(low: GPR, high: GPR, at: GPR) {
    asm  "stp {low}, {high}, [{at}]"
    bits (0xa900):16 0 high:5 at:5 low:5
    does store(at, high ++ low)  aligned 16  orders monotonic  needs lse2
}
inst StorePairRelease(low: GPR, high: GPR, at: GPR) {
    asm  "dmb ish" "stp {low}, {high}, [{at}]"
    bits (0xd5033bbf):32  (0xa900):16 0 high:5 at:5 low:5
    does store(at, high ++ low)  aligned 16  orders release  needs lse2
}
inst StorePairOrdered(low: GPR, high: GPR, at: GPR) {
    asm  "dmb ish" "stp {low}, {high}, [{at}]" "dmb ish"
    bits (0xd5033bbf):32  (0xa900):16 0 high:5 at:5 low:5  (0xd5033bbf):32
    does store(at, high ++ low)  aligned 16  orders seq_cst  needs lse2
}
for (Load, Store, weakest, strongest) in [
    (Relaxed, Relaxed, not_atomic, monotonic), (Acquire, Release, acquire, acq_rel), (Ordered, Ordered, seq_cst, seq_cst),
] {
    select load_whole_pair:
        G_LOAD_PAIR(at) mem(size == 16, align >= 16, ordering >= Ordering.weakest, ordering <= Ordering.strongest)
        => LoadPair#Load(at);
    select store_whole_pair:
        G_STORE_PAIR(low, high, at) mem(size == 16, align >= 16, ordering >= Ordering.weakest, ordering <= Ordering.strongest)
        => StorePair#Store(low, high, at);
}

op G_CMPXCHG_PAIR<T: s64, P: ptr>(out low: T, out high: T, at: P, if_low: T, if_high: T, new_low: T, new_high: T) {
    does {
        let seen = load(at, 16);
        if seen == if_high ++ if_low { store(at, new_high ++ new_low) };
        low = seen[63:0]; high = seen[127:64]
    }
    orders ordering
}
inst CompareExchangePair(
    out early low: GPR, out early high: GPR, out early t: GPR, out early u: GPR, out early failed: GPR, out flags: Flags,
    at: GPR, if_low: GPR, if_high: GPR, new_low: GPR, new_high: GPR
) {
    asm  "ldaxp {low}, {high}, [{at}]" "cmp {low}, {if_low}" "ccmp {high}, {if_high}, #0, eq"
         "csel {t}, {new_low}, {low}, eq" "csel {u}, {new_high}, {high}, eq"
         "stlxp w{#failed}, {t}, {u}, [{at}]" "cbnz w{#failed}, .-24"
    bits (0xc87f):16 1 high:5 at:5 low:5  1110 1011 000 if_low:5 000000 low:5 11111  1111 1010 010 if_high:5 000000 high:5 00000
         1001 1010 100 low:5 000000 new_low:5 t:5  1001 1010 100 high:5 000000 new_high:5 u:5
         1100 1000 001 failed:5 1 u:5 at:5 t:5  (0x35ffff40 >> 5):27 failed:5
    does {
        let seen = load(at, 16);
        if seen == if_high ++ if_low { store(at, new_high ++ new_low) };
        low = seen[63:0]; high = seen[127:64];
        t = undefined(64); u = undefined(64); failed = undefined(64); flags = undefined(4)
    }
    aligned 16  orders seq_cst
}
narrow compare_exchange_halves: G_ATOMIC_CMPXCHG:s128(at, expected, new) mem(size == 16, align >= 16) => {
    let (low, high) = G_CMPXCHG_PAIR(at, lo(expected), hi(expected), lo(new), hi(new));
    G_MERGE_VALUES(low, high)
};
select compare_exchange_pair: G_CMPXCHG_PAIR(at, a, b, c, d) mem(size == 16, align >= 16) => CompareExchangePair(at, a, b, c, d);

legalize G_LOAD_PAIR, G_STORE_PAIR, G_CMPXCHG_PAIR { legal mem(size == 16, align >= 16); }
legalize G_ATOMIC_CMPXCHG { narrow s128 mem(size == 16, align >= 16); }

// The other operations become loops round a compare-exchange.
legalize G_ATOMIC_CMPXCHG, G_ATOMICRMW_XCHG, G_ATOMICRMW_ADD, G_ATOMICRMW_SUB { legal from_byte mem(align >= size); }
legalize G_LOAD, G_STORE { soften float mem(atomic); }
legalize G_LOAD, G_ZEXTLOAD, G_SEXTLOAD, G_STORE { legal from_byte mem(atomic, align >= size); lower core mem(atomic); }
