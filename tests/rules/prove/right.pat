include "../machine.pat";

select add: G_ADD:s32(a, b) => ADD(a, b);
select narrow_add: G_ADD:s8(a, b) => ADD(a, b);
select shift_right: G_LSHR:s32(a, n) => SHR(a, n);
select load: G_LOAD:s32(G_PTR_ADD(p, const k)) mem(size == 4, align >= 4) => LOAD(p, k);
select branch: G_BRCOND(G_ICMP(sgt, a:s32, b), to) => JUMPIF(LESS(b, a), to);
combine known_bits: G_AND(x, const m) if known_zero(x) | m == all_ones => x;
combine promised: G_ASHR(nsw G_SHL(x, n), n) => x;
combine any_bits: G_ANYEXT(G_TRUNC(x)) => x;
combine undefined_sum: G_ADD:s8(_, G_IMPLICIT_DEF()) => G_IMPLICIT_DEF();
combine forward: G_LOAD:s32(q) mem(size == 4) after G_STORE(v, p) mem(size == 4) if distance(p, q) == 0 => v;
combine fuse: contract G_FADD(contract G_FMUL(a, b), c) => G_FMA(a, b, c);
combine lanes: G_SUB:v4s32(G_ADD(a, b), b) => a;
narrow product: G_MUL:s64(a, b) => {
    let (low, high) = G_UMUL_LOHI(lo(a), lo(b));
    G_MERGE_VALUES(low, G_ADD(high, G_ADD(G_MUL(lo(a), hi(b)), G_MUL(hi(a), lo(b)))))
};
combine third unproved "too hard for a solver": G_UDIV:s32(x, 3) => G_LSHR(G_UMULH(x, 0xaaaaaaab), 1);

routine "my_quotient" = G_UDIV s32;
legalize G_UDIV { libcall "my_quotient" s32; }
legalize G_SDIV { libcall "__divsi3" s32; }
inst ADD3(out early d: GPR, a: GPR, b: GPR, c: GPR) {
    asm  "add {d}, {a}, {b}" "add {d}, {d}, {c}"
    bits (1):8 d:8 a:8 b:8  (1):8 d:8 d:8 c:8
    does d = a + b + c  commutes a, c
}
// It needs no `early`: the second line reads only the result.
inst SQUARE_SUM(out d: GPR, a: GPR, b: GPR) {
    asm  "add {d}, {a}, {b}" "mul {d}, {d}, {d}"
    bits (1):8 d:8 a:8 b:8  (3):8 d:8 d:8 d:8
    does d = (a + b) * (a + b)
}
// Nor does this: with one register, the first line changes nothing.
inst DOUBLE(out d: GPR, a: GPR) {
    asm  "addi {d}, {a}, 0" "add {d}, {d}, {a}"
    bits (7):8 d:8 a:8 (0):8  (1):8 d:8 d:8 a:8
    does d = 2 * a
}
