inst Reverse(out d: GPR, m: GPR) {
    asm  "rbit {d}, {m}"
    bits 1111 1010 1001 m:4  1111 d:4 1010 m:4
    does d = reverse_bits(m)
}
select own_reverse over reverse_bits: G_BITREVERSE:s32(m) => Reverse(m);

inst Leading(out d: GPR, m: GPR) {
    asm  "clz{?} {d}, {m}"
    bits 1111 1010 1011 m:4  1111 d:4 1000 m:4
    does d = clz(m)
}
select own_leading: G_CTLZ:s32(m) => Leading(m);
