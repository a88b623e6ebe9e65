// Atomic accesses. Only a load can pass an earlier store, so a sequentially consistent store has a fence after it.

include <generic/fences.pat>;

// What no instruction can do goes to the library.
legalize G_LOAD, G_ZEXTLOAD, G_SEXTLOAD, G_STORE, G_ATOMIC_CMPXCHG, G_ATOMICRMW_XCHG {
    custom mem(atomic, align < size || size > 8 || !is_power_of_two(size));
}

inst MFENCE() { asm "mfence"  bits (0x0faef0):24  does barrier  orders seq_cst }
inst NoFence() { asm ""  does barrier  orders acq_rel }
select fence: G_FENCE(seq_cst, 1) => MFENCE();
select free_fence: G_FENCE(order, 1) if order != Ordering.seq_cst => NoFence();

// An old value that is narrower than a word is zero-extended afterwards.
for (N, z, w, Stored, Extend) in [
    (8, "b", 0, from_byte, MOVZX32r8), (16, "w", 1, from_half, MOVZX32r16), (32, "l", 1, from_word, MOV32rr), (64, "q", 1, quadword, MOV64rr),
] {
    bits locked#N(code, r, at) = if N == 16 { (0x66):8 } (0xf0):8 m_with(if N == 16 { 32 } else { N }, N == 8 && r > 3, code + w, r, at);
    inst XCHG#N(out old: R#N, new: old, at: Mem) {
        asm  "xchg{z} %{old}, {at}"
        bits m_with(N, N == 8 && old > 3, 0x86 + w, old, at)
        does { old = load(at, N >> 3); store(at, new) }  orders seq_cst
    }
    inst XADD#N(out old: R#N, out flags: Flags, step: old, at: Mem) {
        asm  "lock xadd{z} %{old}, {at}"
        bits locked#N(0x0fc0, old, at)
        does { let seen = load(at, N >> 3); old = seen; store(at, seen + step); flags = spoiled }  orders seq_cst
    }
    /// It writes rax only if the exchange fails.
    inst CMPXCHG#N(out old: A64, out flags: Flags, expected: A#N, new: R#N, at: Mem) {
        asm  "lock cmpxchg{z} %{new}, {at}"
        bits locked#N(0x0fb0, new, at)
        does {
            let seen = load(at, N >> 3);
            if seen == expected { store(at, new) };
            old = zext(seen, 64) | undefined(64) << N; flags = spoiled
        }
        orders seq_cst
    }
    inst StoreInOrder#N(v: R#N, at: Mem) {
        asm  "mov{z} %{v}, {at}" "mfence"
        bits m_with(N, N == 8 && v > 3, 0x88 + w, v, at) (0x0faef0):24
        does store(at, v)  orders seq_cst
    }
    select store_in_order: G_STORE:Stored(v, to) mem(size == N >> 3, ordering == Ordering.seq_cst) => StoreInOrder#N(v, Mem(to, 0, none, 1));
    select exchange: G_ATOMICRMW_XCHG:Stored(to, v) mem(size == N >> 3) => Extend(XCHG#N(v, Mem(to, 0, none, 1)));
    select fetch_and_add: G_ATOMICRMW_ADD:Stored(to, v) mem(size == N >> 3) => Extend(XADD#N(v, Mem(to, 0, none, 1)));
    select fetch_and_subtract: G_ATOMICRMW_SUB:Stored(to, v) mem(size == N >> 3) => Extend(XADD#N(NEG64(v), Mem(to, 0, none, 1)));
    select compare_exchange: G_ATOMIC_CMPXCHG:Stored(to, expected, new) mem(size == N >> 3)
        => Extend(CMPXCHG#N(expected, new, Mem(to, 0, none, 1)));
}

// The other operations become loops round a compare-exchange.
legalize G_ATOMIC_CMPXCHG, G_ATOMICRMW_XCHG, G_ATOMICRMW_ADD, G_ATOMICRMW_SUB { legal from_byte mem(size in [1, 2, 4, 8], align >= size); }
legalize G_LOAD, G_STORE { soften float mem(atomic); }
legalize G_LOAD, G_ZEXTLOAD, G_SEXTLOAD, G_STORE { legal from_byte mem(atomic, align >= size); }
