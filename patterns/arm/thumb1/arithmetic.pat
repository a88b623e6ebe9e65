// Addition, subtraction, logic, shifts and multiplication.

for (I, name, code, value, status) in [(ADD, "add", 0, a + b, add_flags(a, b)), (SUB, "sub", 1, a - b, sub_flags(a, b))] {
    /// Whichever of the two encodings assemblers choose for its registers.
    inst t#I#Sri(out d: Low, out flags: Flags, a: Low, b: uimm3) {
        asm  "{name}s {d}, #{b}" if d == a
        asm  "{name}s {d}, {a}, #{b}"
        bits if d == a { 0011 code:1 d:3 b:8 } else { 000111 code:1 b:3 a:3 d:3 }
        does { d = value; flags = status }
    }
}

// What `fold-compares` may rely on: N and Z describe the result, or all the flags are those of a compare.
for I in [
    tADDSrr, tADDSri, tADDSri8, tSUBSrr, tSUBSri, tSUBSri8, tNEGS, tADCS, tSBCS, tMULS, tANDS, tORRS, tEORS, tBICS, tMVNSr,
    tLSLS, tLSRS, tASRS, tRORS, tLSLSri, tLSRSri, tASRSri,
] {
    variant setting_flags: I => I;
}
variant comparing: tSUBSrr => tCMPrr;
for I in [tSUBSri, tSUBSri8] { variant comparing: I => tCMPri; }

// `a` plus a constant, with the flags of that sum.
pattern small_addend(a, result) {
    const k if k in 0..8 with result = tADDSri(a, k);
    const k if k in 8..256 with result = tADDSri8(a, k);
    const k if k in -7..0 with result = tSUBSri(a, -k);
    const k if k in -255..-7 with result = tSUBSri8(a, -k);
}

select t_add: sum(a, b) => tADDSrr(a, b);
select t_add_imm: sum(a, small_addend(a, result)) => result;
select t_add_twice: sum(a, const k) if k in 256..511 => tADDSri8(tADDSri8(a, 255), k - 255);
select t_subtract_twice: sum(a, const k) if k in -510..-255 => tSUBSri8(tSUBSri8(a, 255), -k - 255);
select t_add_negated: G_PTR_ADD(a, G_SUB(0, b)) => tSUBSrr(a, b);
select t_sub: G_SUB:s32(a, b) => tSUBSrr(a, b);
select t_sub_imm over t_negate: G_SUB:s32(a, const k) if k in 1..256 => tSUBSri8(a, k);
select t_negate: G_SUB:s32(0, a) => tNEGS(a);
select t_abs: G_ABS:s32(x) => { let (sign, _) = tASRSri(x, 31); tSUBSrr(tEORS(x, sign), sign) };

for (name, G, I) in [(and, G_AND, tANDS), (or, G_OR, tORRS), (xor, G_XOR, tEORS), (multiply, G_MUL, tMULS)] {
    select t_#name: G:s32(a, b) => I(a, b);
}
select t_not: G_XOR:s32(x, -1) => tMVNSr(x);
select t_and_not: G_AND:s32(a, not(b)) => tBICS(a, b);
select t_multiply_by_power: G_MUL:s32(a, const k) if is_power_of_two(k) => tLSLSri(a, ctz(k));

for (name, G, I) in [(shl, G_SHL, tLSLS), (lshr, G_LSHR, tLSRS), (ashr, G_ASHR, tASRS), (rotate, G_ROTR, tRORS)] {
    select t_#name: G:s32(a, n) => I(a, n);
    select t_#name#_by_byte: G:s32(a, unsigned_byte(n)) => I(a, n);
}
for (name, G, I) in [(shl, G_SHL, tLSLSri), (lshr, G_LSHR, tLSRSri), (ashr, G_ASHR, tASRSri)] {
    select t_#name#_imm: G:s32(a, const n) => I(a, n);
}
select t_rotate_masked: G_ROTR:s32(a, G_AND(n, 31)) => tRORS(a, n);
