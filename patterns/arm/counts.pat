// Checksums, and the count of leading sign bits.

for (I, name, code, polynomial) in crc_polynomials, (Size, suffix, log, N) in [(B, "b", 0, 8), (H, "h", 1, 16), (W, "w", 2, 32)],
    value in [crc_#N(sum ^ zext(zext(m, N), 32), polynomial)]
{
    inst I#Size(out d: GPR, sum: GPR, m: GPR) {
        asm  "{name}{suffix} {d}, {sum}, {m}"
        bits 1111 1010 110 code:1 sum:4  1111 d:4 10 log:2 m:4
        does d = value  needs crc
    }
    op G_ARM_#I#Size<T: s32>(out d: T, sum: T, m: T) { does d = value }
    legalize G_ARM_#I#Size { legal if has(crc) && has(a_profile); }
    select checksum: G_ARM_#I#Size(sum, m) => I#Size(sum, m);
}

op G_ARM_CLS<T: s32>(out d: T, x: T) { does d = leading_sign_bits(x) }
op G_ARM_CLS64<T: s32, W: s64>(out d: T, x: W) { does d = leading_sign_bits(x) }
legalize G_ARM_CLS, G_ARM_CLS64 { lower; }
lower sign_bits: G_ARM_CLS(x) => G_SUB(G_CTLZ(G_XOR(x, G_ASHR(x, 31))), 1);
lower long_sign_bits: G_ARM_CLS64(x) => G_SUB(G_TRUNC(G_CTLZ(G_XOR(x, G_ASHR(x, 63)))), 1);
