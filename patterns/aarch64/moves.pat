// Constants and copies.

inst MOVr(out d: GPR, m: GPR) { asm "mov {d}, {m}"  bits 1010 1010 000 m:5 000000 11111 d:5  does d = m }
role copy: MOVr, FMOVr, FMOV_fromX, FMOV_toX, ReadSP;

for (S, r, sf, N, _, _) in sizes {
    for (I, name, code, value) in [(MOVZ, "movz", 0b10, zext(k, 64) << n), (MOVN, "movn", 0b00, ~(zext(k, 64) << n))] {
        inst I#S(out d: GPR, k: uimm16, n: S#_halfword) {
            asm  "{name} {r}{#d}, #{k}, lsl #{n}"
            bits sf:1 code:2 100101 n[5:4] k:16 d:5
            does d = gpr(value, N)
        }
    }
    inst MOV#S#i(out d: GPR, k: S#_bitmask) {
        asm  "orr {r}{#d}, {r}zr, #{k}"
        bits sf:1 01 100100 k:13 11111 d:5
        does d = gpr(k, N)
    }
}
inst MOVK(out d: GPR, old: d, k: uimm16, n: X_halfword) {
    asm  "movk {d}, #{k}, lsl #{n}"
    bits 111 100101 n[5:4] k:16 d:5
    does d = old & ~(zext(0xffff, 64) << n) | zext(k, 64) << n
}

// Each of these is one instruction to the compiler, so that it can be hoisted and made again like any other constant.
inst MOVi32(out d: GPR, a: uimm16, b: uimm16) {
    asm  "movz w{#d}, #{a}" "movk w{#d}, #{b}, lsl #16"
    bits 010 100101 00 a:16 d:5  011 100101 01 b:16 d:5
    does d = zext(b[15:0] ++ a[15:0], 64)
}
inst MOVi32_negative(out d: GPR, a: uimm16, b: uimm16) {
    asm  "movn {d}, #{a}" "movk {d}, #{b}, lsl #16"
    bits 100 100101 00 a:16 d:5  111 100101 01 b:16 d:5
    does d = ~zext(~b[15:0] ++ a[15:0], 64)
}
inst MOVi64(out d: GPR, a: uimm16, b: uimm16, c: uimm16, e: uimm16) {
    asm  "movz {d}, #{a}" "movk {d}, #{b}, lsl #16" "movk {d}, #{c}, lsl #32" "movk {d}, #{e}, lsl #48"
    bits 110 100101 00 a:16 d:5  111 100101 01 b:16 d:5  111 100101 10 c:16 d:5  111 100101 11 e:16 d:5
    does d = e[15:0] ++ c[15:0] ++ b[15:0] ++ a[15:0]
}

// Where the lowest halfword that is not zero starts.
fn halfword_at(k) = ctz(k) & 48 & width(k) - 1;
fn halfword(k, n) = unsigned(k >> n) & 0xffff;
fn is_halfword(k) = unsigned(k >> halfword_at(k)) <u 0x10000;

for (S, T, N) in [(W, in_word, 32), (X, doubleword, 64)] {
    select constant_halfword over constant_inverted, constant_bitmask: G_CONSTANT:T(v) if is_halfword(zext(v, N))
        => { let k = zext(v, N); MOVZ#S(halfword(k, halfword_at(k)), halfword_at(k)) };
    select constant_inverted over constant_bitmask: G_CONSTANT:T(v) if is_halfword(~zext(v, N))
        => { let k = ~zext(v, N); MOVN#S(halfword(k, halfword_at(k)), halfword_at(k)) };
    select constant_bitmask: G_CONSTANT:T(v) => MOV#S#i(zext(v, N));
}
select constant_word: G_CONSTANT:in_word(k) => MOVi32(halfword(k, 0), halfword(k, 16));
select constant_unsigned_word: G_CONSTANT:doubleword(k) if k >> 32 == 0 => MOVi32(halfword(k, 0), halfword(k, 16));
select constant_negative_word: G_CONSTANT:doubleword(k) if ~k >> 32 == 0 => MOVi32_negative(halfword(~k, 0), halfword(k, 16));
select constant_doubleword: G_CONSTANT:doubleword(k) => MOVi64(halfword(k, 0), halfword(k, 16), halfword(k, 32), halfword(k, 48));

select frame_address: G_FRAME_INDEX(slot) => ADDXri(slot, 0);
select frame_address_offset: G_PTR_ADD(G_FRAME_INDEX(slot), const offset) => ADDXri(slot, offset);
