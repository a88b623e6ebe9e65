// Checksums, and the count of leading sign bits.

for (I, name, code, polynomial) in crc_polynomials, (Size, suffix, r, sf, log, Data, value) in [
    (B, "b", "w", 0, 0, s32, crc_8(sum[31:0] ^ zext(m[7:0], 32), polynomial)),
    (H, "h", "w", 0, 1, s32, crc_16(sum[31:0] ^ zext(m[15:0], 32), polynomial)),
    (W, "w", "w", 0, 2, s32, crc_32(sum[31:0] ^ m[31:0], polynomial)),
    (X, "x", "x", 1, 3, s64, crc_32(crc_32(sum[31:0] ^ m[31:0], polynomial) ^ m[63:32], polynomial)),
] {
    inst I#Size(out d: GPR, sum: GPR, m: GPR) {
        asm  "{name}{suffix} w{#d}, w{#sum}, {r}{#m}"
        bits sf:1 00 11010110 m:5 010 code:1 log:2 sum:5 d:5
        does d = gpr(value, 32)  needs crc
    }
    op G_AARCH64_#I#Size<T: s32, D: Data>(out d: T, sum: T, m: D) { does d = value }
    legalize G_AARCH64_#I#Size { legal if has(crc); }
    select checksum: G_AARCH64_#I#Size(sum, m) => I#Size(sum, m);
}

for (G, S, r, sf, N, Int) in [(G_AARCH64_CLS, W, "w", 0, 32, s32), (G_AARCH64_CLS64, X, "x", 1, 64, s64)] {
    inst CLS#S(out d: GPR, a: GPR) {
        asm  "cls {r}{#d}, {r}{#a}"
        bits sf:1 10 11010110 00000 000101 a:5 d:5
        does d = gpr(leading_sign_bits(zext(a, N)), N)
    }
    op G<T: s32, A: Int>(out d: T, a: A) { does d = leading_sign_bits(a) }
    legalize G { legal; }
    select sign_bits: G(a) => CLS#S(a);
}
