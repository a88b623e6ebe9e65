// Instructions that the loop passes were not written for.
inst OwnXor(out d: QPR, a: QPR, b: QPR) {
    asm  "veor {d}, {a}, {b}"
    bits 1111 1111 0000 a:3 0  d:3 0 0001 0101 b:3 0
    does d = a ^ b  needs mve
}
select own_xor over vector_logic: G_XOR:v16s8(a, b) => OwnXor(a, b);

inst OwnSplat(out d: QPR, x: GPR) {
    asm  "vdup.8 {d}, {x}"
    bits 1110 1110 1110 d:3 0  x:4 1011 0001 0000
    does d = splat8(x)  needs mve
}
select own_splat over splat: G_ARM_SPLAT:v16s8(x) => OwnSplat(x);

inst OwnReverse(out d: GPR, m: GPR) {
    asm  "rbit {d}, {m}"
    bits 1111 1010 1001 m:4  1111 d:4 1010 m:4
    does d = reverse_bits(m)
}
select own_reverse over reverse_bits: G_BITREVERSE:s32(m) => OwnReverse(m);

inst OwnOr(out d: QPR, a: QPR, b: QPR) {
    asm  "vorr {d}, {a}, {b}"
    bits 1110 1111 0010 a:3 0  d:3 0 0001 0101 b:3 0
    does d = a | b  lanes 8 apart  needs mve
}
select own_or over vector_logic: G_OR:v16s8(a, b) => OwnOr(a, b);
