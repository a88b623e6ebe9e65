// Comparisons, which only set the flags.

for (N, z, w, T) in sizes {
    inst CMP#N#rr(out flags: Flags, a: R#N, b: R#N) { asm "cmp{z} %{b}, %{a}"  bits two(N, 0x38 + w, b, a)  does flags = sub_flags(a, b) }
    inst CMP#N#ri(out flags: Flags, a: R#N, k: imm#N) {
        asm  "cmp{z} ${k}, %{a}"
        bits with_immediate(N, w, 7, a, k)
        does flags = sub_flags(a, k)
    }
    inst TEST#N#rr(out flags: Flags, a: R#N, b: R#N) {
        asm  "test{z} %{b}, %{a}"
        bits two(N, 0x84 + w, b, a)
        does flags = logic_flags(a & b)
    }
    inst TEST#N#ri(out flags: Flags, a: R#N, k: imm#N) {
        asm  "test{z} ${k}, %{a}"
        bits if a == 0 { opcode(N, 0, 0xa8 + w, 0, 0, 0) } else { one(N, 0xf6 + w, 0, a) } immediate(N, k)
        does flags = logic_flags(a & k)  cost 2 + (N >> 3)
    }
    pattern in_registers#N(cc, flags) {
        G_ICMP(pred, x:T, y) with cc = int_cond(pred), flags = CMP#N#rr(x, y);
        G_ICMP(pred, x:T, const k) if k != 0 with cc = int_cond(pred), flags = CMP#N#ri(x, k);
        G_ICMP(pred, x:T, 0) with cc = int_cond(pred), flags = TEST#N#rr(x, x);
        G_ICMP(pred, t @ G_AND:s#N(x, y), 0) if one_use(t) with cc = int_cond(pred), flags = TEST#N#rr(x, y);
        G_ICMP(pred, t @ G_AND:s#N(x, const k), 0) if one_use(t) with cc = int_cond(pred), flags = TEST#N#ri(x, k);
    }

    for (X, At) in places {
        inst CMP#N#X#r(out flags: Flags, at: At, b: R#N) {
            asm  "cmp{z} %{b}, {at}"
            bits X#_with(N, N == 8 && b > 3, 0x38 + w, b, at)
            does flags = sub_flags(load(at, N >> 3), b)
        }
        inst CMP#N#r#X(out flags: Flags, a: R#N, at: At) {
            asm  "cmp{z} {at}, %{a}"
            bits X#_with(N, N == 8 && a > 3, 0x3a + w, a, at)
            does flags = sub_flags(a, load(at, N >> 3))
        }
        inst CMP#N#X#i(out flags: Flags, at: At, k: imm#N) {
            asm  "cmp{z} ${k}, {at}"
            bits X#_with_immediate(N, w, 7, at, k)
            does flags = sub_flags(load(at, N >> 3), k)
        }
        inst TEST#N#X#i(out flags: Flags, at: At, k: imm#N) {
            asm  "test{z} ${k}, {at}"
            bits X#_with(N, 0, 0xf6 + w, 0, at) immediate(N, k)
            does flags = logic_flags(load(at, N >> 3) & k)  cost 2 + (N >> 3)
        }
        pattern X#_loaded#N(at) { G_LOAD:T(X#_address(at)) mem(size == N >> 3, !atomic); }
        pattern X#_comparison#N(cc, flags) {
            G_ICMP(pred, X#_loaded#N(at), y) with cc = int_cond(pred), flags = CMP#N#X#r(at, y);
            G_ICMP(pred, x, X#_loaded#N(at)) with cc = int_cond(pred), flags = CMP#N#r#X(x, at);
            G_ICMP(pred, X#_loaded#N(at), const k) with cc = int_cond(pred), flags = CMP#N#X#i(at, k);
            G_ICMP(pred, G_AND(G_LOAD:s#N(X#_address(at)) mem(size == N >> 3, !atomic), const k), 0)
                with cc = int_cond(pred), flags = TEST#N#X#i(at, k);
        }
    }
    pattern in_memory#N(cc, flags) { m_comparison#N(cc, flags); g_comparison#N(cc, flags); }
    variant folded: CMP#N#rr => CMP#N#rm;
    variant folded: CMP#N#ri => CMP#N#mi;
    variant folded: TEST#N#ri => TEST#N#mi;
    variant folded_first: CMP#N#rr => CMP#N#mr;
    // What the pass `fold-loads` makes of a register that is tested against itself.
    variant folded_zero: TEST#N#rr => CMP#N#mi;
}

for (N, z, _, Int) in words {
    inst BT#N#rr(out flags: Flags, a: R#N, n: R#N) {
        asm  "bt{z} %{n}, %{a}"
        bits two(N, 0x0fa3, n, a)
        does flags = undefined(4) ++ (a >> modulo#N(n))[0]
    }
    pattern chosen_bit#N(x, n) { G_AND:Int(G_LSHR(x, n), 1); G_AND:Int(x, G_SHL(1, n)); }
    pattern bit_test#N(cc, flags) {
        G_ICMP(pred, chosen_bit#N(x, n), 0) if is_equality(pred)
            with cc = if pred == IntPred.eq { Cond.ae } else { Cond.b }, flags = BT#N#rr(x, n);
    }
}

for (P, kind, _, N, T) in precisions {
    inst UCOMI#P(out flags: Flags, a: XMM, b: XMM) {
        asm  "ucomi{kind} %{b}, %{a}"
        bits if N == 64 { (0x66):8 } two(32, 0x0f2e, a, b)
        does flags = float_flags(zext(a, N), zext(b, N))
    }
    pattern P#_comparison(cc, flags) {
        G_FCMP(pred, x:T, y) if is_direct(pred) with cc = float_cond(pred), flags = UCOMI#P(x, y);
        G_FCMP(pred, x:T, y) if is_reversed(pred) with cc = float_cond(pred), flags = UCOMI#P(y, x);
    }
}
// No one condition says that floats are equal and ordered, but a mask does.
for (P, kind, prefix, N, T) in precisions, (Name, name, code, pred) in [(EQ, "eq", 0, oeq), (NEQ, "neq", 4, une)] {
    inst CMP#Name#P(out d: XMM, a: d, b: XMM) {
        asm  "cmp{name}{kind} %{b}, %{d}"
        bits prefix:8 two(32, 0x0fc2, d, b) code:8
        does d = lane(sext(fcompare(FloatPred.pred, zext(a, N), zext(b, N)), N))  commutes a, b
    }
    select equal_floats: G_FCMP(pred, x:T, y) => MOV32rx(CMP#Name#P(x, y));
}

// An instruction whose result is true just when `cc` holds of `flags`.
pattern comparison(cc, flags) {
    in_registers8(cc, flags);
    in_registers16(cc, flags);
    in_registers32(cc, flags);
    in_registers64(cc, flags);
    G_ICMP(pred, t @ G_AND:from_half(x, const k), 0) if is_equality(pred) && one_use(t) && k >> 8 == 0
        with cc = int_cond(pred), flags = TEST8ri(x, k[7:0]);
    G_ICMP(pred, t @ G_AND:s64(x, const k), 0) if is_equality(pred) && one_use(t) && k >> 32 == 0
        with cc = int_cond(pred), flags = TEST32ri(x, k[31:0]);
    bit_test32(cc, flags);
    bit_test64(cc, flags);
    // The high halves are subtracted only for their flags, which leaves zero meaningless: so `>` has to turn into `<`.
    G_ICMP_PAIR(pred, x:s64, xh, y, yh) if pred in [ult, uge, slt, sge] with cc = int_cond(pred), flags = SBB64rr(xh, yh, CMP64rr(x, y));
    G_ICMP_PAIR(pred, x:s64, xh, y, yh) if pred in [ugt, ule, sgt, sle]
        with cc = int_cond(swapped(pred)), flags = SBB64rr(yh, xh, CMP64rr(y, x));
    SS_comparison(cc, flags);
    SD_comparison(cc, flags);
}
pattern memory_comparison(cc, flags) { in_memory8(cc, flags); in_memory16(cc, flags); in_memory32(cc, flags); in_memory64(cc, flags); }

// Any truth value. One that is already in a register has only its lowest bit defined.
pattern condition(cc, flags) {
    comparison(cc, flags);
    truth with cc = Cond.ne, flags = TEST8ri(truth, 1);
    G_XOR(truth, -1) with cc = Cond.e, flags = TEST8ri(truth, 1);
}

// These say by the zero flag what a test of their result would, so the pass `fold-compares` drops that.
for (N, _, _, _) in words {
    for (I, _, _, _, _, _) in operations, Form in [rr, ri, rm, rg] { variant tested: I#N#Form => TEST#N#rr; }
    for I in [INC, DEC, NEG, ANDN] { variant tested: I#N => TEST#N#rr; }
}
