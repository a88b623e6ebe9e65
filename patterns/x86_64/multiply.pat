// Multiplication and division.

for (N, z, _, Int) in words {
    inst IMUL#N#rr(out d: R#N, out flags: Flags, a: d, b: R#N) {
        asm  "imul{z} %{b}, %{d}"
        bits two(N, 0x0faf, d, b)
        does { d = a * b; flags = spoiled }  commutes a, b  cost 9
    }
    inst IMUL#N#rri(out d: R#N, out flags: Flags, a: R#N, k: imm#N) {
        asm  "imul{z} ${k}, %{a}, %{d}"
        bits if is_byte(k) { two(N, 0x6b, d, a) k[7:0] } else { two(N, 0x69, d, a) le32(k) }
        does { d = a * k; flags = spoiled }  cost 9
    }
    for (X, At) in places {
        inst IMUL#N#r#X(out d: R#N, out flags: Flags, a: d, at: At) {
            asm  "imul{z} {at}, %{d}"
            bits X#_with(N, 0, 0x0faf, d, at)
            does { d = a * load(at, N >> 3); flags = spoiled }  cost 9
        }
        select multiply_by_memory: G_MUL:Int(x, G_LOAD(X#_address(at)) mem(size == N >> 3, !atomic)) if !is_constant(x)
            => IMUL#N#r#X(x, at);
    }
    variant folded: IMUL#N#rr => IMUL#N#rm;

    select multiply: G_MUL:Int(x, y) => IMUL#N#rr(x, y);
    select multiply_by_constant over multiply_by_memory: G_MUL:Int(x, const k) => IMUL#N#rri(x, k);
    select multiply_by_shift: G_MUL:Int(x, const k) if is_power_of_two(k) => SHL#N#ri(x, ctz(k));
    select multiply_by_sum over multiply_by_shift: G_MUL:Int(x, const k) if k in [3, 5, 9] => LEA#N(Mem(x, 0, x, k - 1));

    for (I, name, digit, X, high) in [(MUL, "mul", 4, U, umul_high), (IMUL, "imul", 5, S, smul_high)] {
        inst I#N#_wide(out low: A#N, out upper: D#N, out flags: Flags, a: A#N, b: R#N) {
            asm  "{name}{z} %{b}"
            bits one(N, 0xf7, digit, b)
            does { low = a * b; upper = high(a, b); flags = spoiled }
        }
        select both_halves: G_#X#MUL_LOHI:Int(x, y) => { let (low, upper) = I#N#_wide(x, y); (COPY:Int(low), COPY:Int(upper)) };
    }
}
// A product of 64 bits leaves rax and rdx alone.
select high_word: G_UMULH:s32(x, y) => SHR64ri(IMUL64rr(MOV32rr(x), MOV32rr(y)), 32);
select high_word_signed: G_SMULH:s32(x, y) => SHR64ri(IMUL64rr(MOVSX64r32(x), MOVSX64r32(y)), 32);
for (X, I) in [(U, MUL), (S, IMUL)] {
    select high_half: G_#X#MULH:s64(x, y) => { let (_, upper) = I#64_wide(x, y); COPY(upper) };
}

// The dividend has two registers. Each of these fills the upper one first.
for (N, z, Int, fill) in [(32, "l", s32, "cltd"), (64, "q", s64, "cqto")] {
    inst DIV#N(out early q: A#N, out early r: D#N, out flags: Flags, a: q, b: R#N) {
        asm  "xorl %edx, %edx" "div{z} %{b}"
        bits (0x31d2):16 one(N, 0xf7, 6, b)
        does { q = a /u b; r = a %u b; flags = spoiled; if b == 0 { undefined } }
    }
    inst IDIV#N(out early q: A#N, out early r: D#N, out flags: Flags, a: q, b: R#N) {
        asm  "{fill}" "idiv{z} %{b}"
        bits opcode(N, 0, 0x99, 0, 0, 0) one(N, 0xf7, 7, b)
        does { q = a / b; r = a % b; flags = spoiled; if sdiv_undefined(a, b) { undefined } }
    }
    for (X, I) in [(U, DIV), (S, IDIV)] {
        select quotient: G_#X#DIV:Int(x, y) => { let (q, _) = I#N(x, y); COPY(q) };
        select remainder: G_#X#REM:Int(x, y) => { let (_, r) = I#N(x, y); COPY(r) };
    }
}
