// Multiplication.

inst MUL(out d: GPR, a: GPR, b: GPR) {
    asm  "mul{?} {d}, {a}, {b}"
    bits 1111 1011 0000 a:4  1111 d:4 0000 b:4
    does d = a * b  commutes a, b  latency multiply
}
for (I, name, code, value) in [(MLA, "mla", 0b0000, c + a * b), (MLS, "mls", 0b0001, c - a * b)] {
    inst I(out d: GPR, a: GPR, b: GPR, c: GPR) {
        asm  "{name}{?} {d}, {a}, {b}, {c}"
        bits 1111 1011 0000 a:4  c:4 d:4 code:4 b:4
        does d = value  commutes a, b  latency multiply
    }
}

for (X, x, is_unsigned, extend) in [(S, "s", 0, sext), (U, "u", 1, zext)] {
    inst X#MULL(out low: GPR, out high: GPR, a: GPR, b: GPR) {
        asm  "{x}mull{?} {low}, {high}, {a}, {b}"
        bits 1111 1011 10 is_unsigned:1 0 a:4  low:4 high:4 0000 b:4
        does { let r = extend(a, 64) * extend(b, 64); low = r[31:0]; high = r[63:32] }  commutes a, b  latency multiply
    }
    inst X#MLAL(out low: GPR, out high: GPR, a: GPR, b: GPR, cl: low, ch: high) {
        asm  "{x}mlal{?} {low}, {high}, {a}, {b}"
        bits 1111 1011 11 is_unsigned:1 0 a:4  low:4 high:4 0000 b:4
        does { let r = extend(a, 64) * extend(b, 64) + (ch ++ cl); low = r[31:0]; high = r[63:32] }  commutes a, b  latency multiply
    }
}

// A product that nothing else needs.
pattern product(a, b) { p @ G_MUL(a, b) if one_use(p); }

select multiply: G_MUL:s32(a, b) => MUL(a, b);
select multiply_add over add_imm, add_imm12, add_negative_imm, add_negative_imm12: sum(c, product(a, b))
    => MLA(a, b, c);
select multiply_subtract over sub_from_imm: G_SUB:s32(c, product(a, b)) => MLS(a, b, c);
select unsigned_long_multiply: G_UMUL_LOHI:s32(a, b) => UMULL(a, b);
select signed_long_multiply: G_SMUL_LOHI:s32(a, b) => SMULL(a, b);

select multiply_by_power: G_MUL:s32(a, const k) if is_power_of_two(k) => LSLri(a, ctz(k));
select multiply_by_power_plus_one over multiply_by_power, multiply_by_power_minus_one, multiply_by_one_minus_power:
    G_MUL:s32(a, const k) if is_power_of_two(k - 1) => ADDrs(a, a, lsl, ctz(k - 1));
select multiply_by_power_minus_one over multiply_by_one_minus_power:
    G_MUL:s32(a, const k) if is_power_of_two(k + 1) => RSBrs(a, a, lsl, ctz(k + 1));
select multiply_by_one_minus_power: G_MUL:s32(a, const k) if is_power_of_two(1 - k) => SUBrs(a, a, lsl, ctz(1 - k));
select add_scaled over add_shifted: sum(a, G_MUL(m, const k)) if is_power_of_two(k) => ADDrs(a, m, lsl, ctz(k));
