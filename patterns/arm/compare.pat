// Comparisons, which only set the flags.

for (I, name, code, status) in [
    (CMP, "cmp", 0b1101, sub_flags(a, b)), (CMN, "cmn", 0b1000, add_flags(a, b)),
    (TST, "tst", 0b0000, logic_flags(a & b)), (TEQ, "teq", 0b0100, logic_flags(a ^ b)),
] {
    inst I#rr(out flags: Flags, a: GPR, b: GPR) {
        asm  "{name}.w {a}, {b}"
        bits 1110101 code:4 1 a:4  0000 1111 0000 b:4
        does flags = status
    }
    inst I#ri(out flags: Flags, a: GPR, b: mod_imm) {
        asm  "{name}.w {a}, #{b}"
        bits 11110 b[11] 0 code:4 1 a:4  0 b[10:8] 1111 b[7:0]
        does flags = status
    }
    inst I#rs(out flags: Flags, a: GPR, m: GPR, how: Shift, n: shift_amount) {
        asm  "{name}.w {a}, {m}, {how} #{n}"
        bits 1110101 code:4 1 a:4  0 n[4:2] 1111 n[1:0] how:2 m:4
        does { let b = shift(m, how, n); flags = status }
    }
}
