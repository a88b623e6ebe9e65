// Extensions, bit fields, reversals and saturation.

imm bit_position range 0..32;
imm bit_count range 1..33;
imm rotation range 0..25 step 8;

list extensions = [
    (SXT, H, "sxt", "h", 0b000, sext(m[15:0], 32)), (UXT, H, "uxt", "h", 0b001, zext(m[15:0], 32)),
    (SXT, B, "sxt", "b", 0b100, sext(m[7:0], 32)), (UXT, B, "uxt", "b", 0b101, zext(m[7:0], 32)),
];
for (I, Size, name, size, code, value) in extensions {
    inst I#Size(out d: GPR, m: GPR) {
        asm  "{name}{size}.w {d}, {m}"
        bits 1111 1010 0 code:3 1111  1111 d:4 1000 m:4
        does d = value
    }
    inst I#A#Size(out d: GPR, a: GPR, x: GPR, n: rotation) {
        asm  "{name}a{size} {d}, {a}, {x}, ror #{n}"
        bits 1111 1010 0 code:3 a:4  1111 d:4 10 n[4:3] x:4
        does { let m = ror(x, n); d = a + value }  needs dsp
    }
}

for (I, name, is_unsigned, how) in [(SBFX, "sbfx", 0, asr), (UBFX, "ubfx", 1, lsr)] {
    inst I(out d: GPR, a: GPR, low: bit_position, n: bit_count) {
        asm  "{name} {d}, {a}, #{low}, #{n}"
        bits 1111 0011 is_unsigned:1 100 a:4  0 low[4:2] d:4 low[1:0] 0 (n - 1):5
        does d = shift(a << 32 - low - n, Shift.how, 32 - n)  requires low + n <= 32
    }
}

fn field_mask(low, n) = ~(zext(-1, 32) << n) << low;
inst BFI(out d: GPR, old: d, a: GPR, low: bit_position, n: bit_count) {
    asm  "bfi {d}, {a}, #{low}, #{n}"
    bits 1111 0011 0110 a:4  0 low[4:2] d:4 low[1:0] 0 (low + n - 1):5
    does d = old & ~field_mask(low, n) | a << low & field_mask(low, n)  requires low + n <= 32
}
inst BFC(out d: GPR, old: d, low: bit_position, n: bit_count) {
    asm  "bfc {d}, #{low}, #{n}"
    bits 1111 0011 0110 1111  0 low[4:2] d:4 low[1:0] 0 (low + n - 1):5
    does d = old & ~field_mask(low, n)  requires low + n <= 32
}

list byte_reversals = [
    (REV, "rev", 0b00, reverse_bytes(m)),
    (REV16, "rev16", 0b01, ror(reverse_bytes(m), 16)),
    (REVSH, "revsh", 0b11, sext(reverse_bytes(m[15:0]), 32)),
];
for (I, name, code, value) in byte_reversals {
    inst I(out d: GPR, m: GPR) { asm "{name}.w {d}, {m}"  bits 1111 1010 1001 m:4  1111 d:4 10 code:2 m:4  does d = value }
}
inst RBIT(out d: GPR, m: GPR) { asm "rbit {d}, {m}"  bits 1111 1010 1001 m:4  1111 d:4 1010 m:4  does d = reverse_bits(m) }
inst CLZ(out d: GPR, m: GPR) { asm "clz {d}, {m}"  bits 1111 1010 1011 m:4  1111 d:4 1000 m:4  does d = clz(m) }

// The nearest value to the signed `x` that has `n` bits. The sticky Q flag is not modelled: nothing reads it.
fn clamp(x, least, most) = min(max(x, least), most);
fn saturate_signed(x, n) = { let least = sext(-1, width(x)) << n - 1; clamp(x, least, ~least) };
fn saturate_unsigned(x, n) = clamp(x, zext(0, width(x)), ~(sext(-1, width(x)) << n));

for (I, name, is_unsigned, Count, field, saturate) in [
    (SSAT, "ssat", 0, bit_count, n - 1, saturate_signed), (USAT, "usat", 1, bit_position, n, saturate_unsigned),
] {
    inst I(out d: GPR, n: Count, a: GPR) {
        asm  "{name} {d}, #{n}, {a}"
        bits 1111 0011 is_unsigned:1 000 a:4  0000 d:4 000 field:5
        does d = saturate(a, n)
    }
    for (how, is_right) in [(lsl, 0), (asr, 1)] {
        inst I#_#how(out d: GPR, n: Count, a: GPR, by: shift_amount) {
            asm  "{name} {d}, #{n}, {a}, {how} #{by}"
            bits 1111 0011 is_unsigned:1 0 is_right:1 0 a:4  0 by[4:2] d:4 by[1:0] 0 field:5
            does d = saturate(shift(a, Shift.how, by), n)
        }
    }
}
