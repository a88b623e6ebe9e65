// Multiplication and division.

for (S, r, sf, N, _, Int) in sizes {
    inst MUL#S(out d: GPR, a: GPR, b: GPR) {
        asm  "mul {r}{#d}, {r}{#a}, {r}{#b}"
        bits sf:1 00 11011 000 b:5 0 11111 a:5 d:5
        does d = gpr(zext(a, N) * zext(b, N), N)  commutes a, b  cost 12
    }
    for (I, name, code, value) in [(MADD, "madd", 0, zext(c, N) + product), (MSUB, "msub", 1, zext(c, N) - product)] {
        inst I#S(out d: GPR, a: GPR, b: GPR, c: GPR) {
            asm  "{name} {r}{#d}, {r}{#a}, {r}{#b}, {r}{#c}"
            bits sf:1 00 11011 000 b:5 code:1 c:5 a:5 d:5
            does { let product = zext(a, N) * zext(b, N); d = gpr(value, N) }  commutes a, b  cost 12
        }
    }
    for (I, name, code, value) in [(UDIV, "udiv", 0, zext(a, N) /u zext(b, N)), (SDIV, "sdiv", 1, zext(a, N) / zext(b, N))] {
        inst I#S(out d: GPR, a: GPR, b: GPR) {
            asm  "{name} {r}{#d}, {r}{#a}, {r}{#b}"
            bits sf:1 00 11010110 b:5 00001 code:1 a:5 d:5
            does d = gpr(if zext(b, N) == 0 { zext(0, N) } else { value }, N)
        }
        select divide: G_#I:Int(a, b) => I#S(a, b);
    }

    select multiply: G_MUL:Int(a, b) => MUL#S(a, b);
    select multiply_by_shift: G_MUL:Int(a, const k) if is_power_of_two(k) => LSL#S#i(a, ctz(k));
    select multiply_by_add over multiply_by_shift: G_MUL:Int(a, const k) if is_power_of_two(k - 1) => ADD#S#rs(a, a, lsl, ctz(k - 1));
    select multiply_add: S#_sum(c, product @ G_MUL(a, b)) if one_use(product) => MADD#S(a, b, c);
    select multiply_subtract: G_SUB:Int(c, product @ G_MUL(a, b)) if one_use(product) => MSUB#S(a, b, c);
}

for (X, x, u, widened, extend, high) in [(S, "s", 0, signed_word, sext, smul_high), (U, "u", 1, unsigned_word, zext, umul_high)] {
    inst X#MULL(out d: GPR, a: GPR, b: GPR) {
        asm  "{x}mull {d}, w{#a}, w{#b}"
        bits 100 11011 u:1 01 b:5 0 11111 a:5 d:5
        does d = extend(a[31:0], 64) * extend(b[31:0], 64)  commutes a, b  cost 12
    }
    inst X#MADDL(out d: GPR, a: GPR, b: GPR, c: GPR) {
        asm  "{x}maddl {d}, w{#a}, w{#b}, {c}"
        bits 100 11011 u:1 01 b:5 0 c:5 a:5 d:5
        does d = c + extend(a[31:0], 64) * extend(b[31:0], 64)  commutes a, b  cost 12
    }
    inst X#MULH(out d: GPR, a: GPR, b: GPR) {
        asm  "{x}mulh {d}, {a}, {b}"
        bits 100 11011 u:1 10 b:5 0 11111 a:5 d:5
        does d = high(a, b)  commutes a, b
    }

    select multiply_long: G_MUL:s64(widened(a), widened(b)) => X#MULL(a, b);
    select multiply_high: G_#X#MULH:s64(a, b) => X#MULH(a, b);
    select multiply_high_word: G_#X#MULH:s32(a, b) => LSRXi(X#MULL(a, b), 32);
}

// The address of an element whose size is no power of two.
pattern plus_long_product(c, k, result) {
    G_MUL(signed_word(a), const k) with result = SMADDL(a, MOVZW(k, 0), c);
    G_MUL(unsigned_word(a), const k) with result = UMADDL(a, MOVZW(k, 0), c);
}
select index_long: X_sum(c, plus_long_product(c, k, result)) if k > 0 && !is_power_of_two(k) => result;

// On a Cortex-A53 with erratum 835769, this goes between an access and the products that accumulate 64 bits.
inst Spacer() { asm "nop"  bits (0xd503201f):32  does barrier }
