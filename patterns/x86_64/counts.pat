// Counting bits.

for (N, z, _, Int) in words {
    for (I, name, code, G, count, Feature) in [
        (POPCNT, "popcnt", 0x0fb8, G_CTPOP, popcount, popcnt), (TZCNT, "tzcnt", 0x0fbc, G_CTTZ, ctz, bmi),
        (LZCNT, "lzcnt", 0x0fbd, G_CTLZ, clz, lzcnt),
    ] {
        inst I#N(out d: R#N, out flags: Flags, a: R#N) {
            asm  "{name}{z} %{a}, %{d}"
            bits (0xf3):8 two(N, code, d, a)
            does { d = count(a); flags = spoiled }  needs Feature
        }
        select count: G:Int(x) => I#N(x);
    }

    // Every CPU has these, which find no bit in zero.
    for (I, name, code, index) in [(BSF, "bsf", 0x0fbc, ctz(a)), (BSR, "bsr", 0x0fbd, N - 1 - clz(a))] {
        inst I#N(out d: R#N, out flags: Flags, a: R#N) {
            asm  "{name}{z} %{a}, %{d}"
            bits two(N, code, d, a)
            does { d = if a == 0 { undefined(N) } else { index }; flags = undefined(2) ++ (a == 0) ++ undefined(2) }
        }
    }
}
for (N, _, _, Int) in words {
    select lowest_bit: G_CTTZ:Int(x) => { let (index, flags) = BSF#N(x); CMOV#N(index, MOV32ri(N), Cond.e, flags) };
    select highest_bit: G_CTLZ:Int(x) => {
        let (index, flags) = BSR#N(x);
        XOR32ri(CMOV#N(index, MOV32ri(2 * N - 1), Cond.e, flags), N - 1)
    };
}
