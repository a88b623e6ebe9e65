// Shifts and rotations. The processor takes the amount modulo the width.

for (N, z, _, Int) in words {
    imm bit#N: 8 range 0..N;
    fn modulo#N(n) = zext(n & N - 1, N);
    // Only the low bits of an amount count.
    pattern amount#N(n) {
        n;
        G_ZEXT(n:narrow_int);
        G_AND(n, const mask) if mask & N - 1 == N - 1;
    }

    for (I, name, digit, value) in [
        (SHL, "shl", 4, a << by), (SHR, "shr", 5, a >> by), (SAR, "sar", 7, a >>s by), (ROR, "ror", 1, ror(a, by)),
        (ROL, "rol", 0, ror(a, -by)),
    ] {
        inst I#N#ri(out d: R#N, out flags: Flags, a: d, n: bit#N) {
            asm  "{name}{z} ${n}, %{d}"
            bits if n == 1 { one(N, 0xd1, digit, d) } else { one(N, 0xc1, digit, d) n:8 }
            does { let by = zext(n, N); d = value; flags = spoiled }
        }
        inst I#N#rr(out d: R#N, out flags: Flags, a: d, n: Count) {
            asm  "{name}{z} %{n}, %{d}"
            bits one(N, 0xd3, digit, d)
            does { let by = modulo#N(n); d = value; flags = spoiled }  cost 6
        }
    }
    for (I, name, stands_for, G, value) in [(SHL, "shl", 1, G_SHL, a << by), (SHR, "shr", 3, G_LSHR, a >> by), (SAR, "sar", 2, G_ASHR, a >>s by)] {
        inst I#X#N(out d: R#N, a: R#N, n: R#N) {
            asm  "{name}x{z} %{n}, %{a}, %{d}"
            bits vex(N, stands_for, 0xf7, d, n, a)
            does { let by = modulo#N(n); d = value }  needs bmi2
        }
        select shift_imm: G:Int(x, const n) => I#N#ri(x, n);
        select shift: G:Int(x, amount#N(n)) => I#N#rr(x, n);
        select shift_anywhere: G:Int(x, amount#N(n)) => I#X#N(x, n);
    }
    select double over shift_imm: G_SHL:Int(x, 1) => Sum#N(x, x);
    select rotate_imm: G_ROTR:Int(x, const n) => ROR#N#ri(x, n & N - 1);
    select rotate: G_ROTR:Int(x, n) => ROR#N#rr(x, n);
    select rotate_left: G_ROTR:Int(x, G_SUB(0, n)) => ROL#N#rr(x, n);

    inst BSWAP#N(out d: R#N, a: d) { asm "bswap{z} %{d}"  bits within(N, 0x0fc8, d)  does d = reverse_bytes(a) }
    select reverse_bytes: G_BSWAP:Int(x) => BSWAP#N(x);
}
