// Choosing between values, and truth values.

for (N, z, _, Int) in words {
    inst CMOV#N(out d: R#N, otherwise: d, then: R#N, cc: Cond, flags: Flags) {
        asm  "cmov{cc}{z} %{then}, %{d}"
        bits opcode(N, 0, 0x0f, d, 0, then) 0100 cc:4 11 d[2:0] then[2:0]
        does d = if holds(cc, flags) { then } else { otherwise }
    }
    for (G, takes_y) in [(G_SMIN, g), (G_SMAX, l), (G_UMIN, a), (G_UMAX, b)] {
        select extreme: G:Int(x, y) => CMOV#N(x, y, Cond.takes_y, CMP#N#rr(x, y));
    }
    select abs: G_ABS:Int(x) => { let (negated, flags) = NEG#N(x); CMOV#N(negated, x, Cond.s, flags) };
}
select choose_word: G_SELECT:in_word(condition(cc, flags), x, y) => CMOV32(y, x, cc, flags);
select choose: G_SELECT:quadword(condition(cc, flags), x, y) => CMOV64(y, x, cc, flags);

inst SETcc(out d: R8, cc: Cond, flags: Flags) {
    asm  "set{cc} %{d}"
    bits opcode(8, d > 3, 0x0f, 0, 0, d) 1001 cc:4 11 000 d[2:0]
    does d = zext(holds(cc, flags), 8)
}
select truth: comparison(cc, flags) => SETcc(cc, flags);
select truth_as_byte: G_ZEXT:s8(comparison(cc, flags)) => SETcc(cc, flags);
select truth_as_number: G_ZEXT:from_half(comparison(cc, flags)) => MOVZX32r8(SETcc(cc, flags));
