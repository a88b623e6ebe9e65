// Shifts, extensions, bit fields and counts.

fn field(x, low, n) = x >> low & low_mask(unsigned(n));
fn signed_field(x, low, n) = x << width(x) - low - n >>s width(x) - n;

for (S, r, sf, N, _, Int) in sizes {
    for (I, name, code, G, value) in [
        (LSL, "lsl", 0, G_SHL, x << by), (LSR, "lsr", 1, G_LSHR, x >> by), (ASR, "asr", 2, G_ASHR, x >>s by),
        (ROR, "ror", 3, G_ROTR, ror(x, by)),
    ] {
        inst I#S#v(out d: GPR, a: GPR, b: GPR) {
            asm  "{name} {r}{#d}, {r}{#a}, {r}{#b}"
            bits sf:1 00 11010110 b:5 0010 code:2 a:5 d:5
            does { let x = zext(a, N); let by = zext(b, N) & N - 1; d = gpr(value, N) }
        }
        select shift: G:Int(a, b) => I#S#v(a, b);
        select shift_masked: G:Int(a, G_AND(b, N - 1)) => I#S#v(a, b);
    }
    for (I, name, code, G, rotation, top, value) in [
        (LSL, "lsl", 0b10, G_SHL, -n & N - 1, N - 1 - n, x << n), (LSR, "lsr", 0b10, G_LSHR, n, N - 1, x >> n),
        (ASR, "asr", 0b00, G_ASHR, n, N - 1, x >>s n),
    ] {
        inst I#S#i(out d: GPR, a: GPR, n: S#_bit) {
            asm  "{name} {r}{#d}, {r}{#a}, #{n}"
            bits sf:1 code:2 100110 sf:1 (rotation):6 (top):6 a:5 d:5
            does { let x = zext(a, N); d = gpr(value, N) }
        }
        select shift_imm: G:Int(a, const n) => I#S#i(a, n);
    }
    inst EXTR#S(out d: GPR, a: GPR, b: GPR, n: S#_bit) {
        asm  "extr {r}{#d}, {r}{#a}, {r}{#b}, #{n}"
        bits sf:1 00 100111 sf:1 0 b:5 n:6 a:5 d:5
        does d = gpr(zext(b, N) >> n | zext(a, N) << N - n, N)
    }
    select rotate_imm: G_ROTR:Int(a, const n) => EXTR#S(a, a, n & N - 1);
    select funnel: G_OR:Int(G_SHL(a, const up), G_LSHR(b, const down)) if up + down == N && up > 0 => EXTR#S(a, b, down);
    lower rotate_left over funnel_left: G_FSHL:Int(a, a, n) => G_ROTR(a, G_SUB(0, n));
    lower rotate_right over funnel_right: G_FSHR:Int(a, a, n) => G_ROTR(a, n);

    // The `n` bits from `low` move down to bit 0, or the lowest `n` bits up to `low`.
    for (X, x, code, part) in [(UB, "u", 0b10, field), (SB, "s", 0b00, signed_field)] {
        inst X#FX#S(out d: GPR, a: GPR, low: S#_bit, n: S#_count) {
            asm  "{x}bfx {r}{#d}, {r}{#a}, #{low}, #{n}"
            bits sf:1 code:2 100110 sf:1 low:6 (low + n - 1):6 a:5 d:5
            does d = gpr(part(zext(a, N), low, n), N)  requires low + n <= N
        }
        inst X#FIZ#S(out d: GPR, a: GPR, low: S#_bit, n: S#_count) {
            asm  "{x}bfiz {r}{#d}, {r}{#a}, #{low}, #{n}"
            bits sf:1 code:2 100110 sf:1 (-low & N - 1):6 (n - 1):6 a:5 d:5
            does d = gpr(part(zext(a, N), 0, n) << low, N)  requires low + n <= N
        }
    }
    inst BFI#S(out d: GPR, old: d, a: GPR, low: S#_bit, n: S#_count) {
        asm  "bfi {r}{#d}, {r}{#a}, #{low}, #{n}"
        bits sf:1 01 100110 sf:1 (-low & N - 1):6 (n - 1):6 a:5 d:5
        does { let mask = zext(low_mask(unsigned(n)), 64) << low; d = gpr(old & ~mask | a << low & mask, N) }
        requires low + n <= N
    }

    for (I, name, code, G, value) in [
        (RBIT, "rbit", 0, G_BITREVERSE, reverse_bits), (REV, "rev", 2 + sf, G_BSWAP, reverse_bytes), (CLZ, "clz", 4, G_CTLZ, clz),
    ] {
        inst I#S(out d: GPR, a: GPR) {
            asm  "{name} {r}{#d}, {r}{#a}"
            bits sf:1 10 11010110 00000 (code):6 a:5 d:5
            does d = gpr(value(zext(a, N)), N)
        }
        select bit_operation: G:Int(a) => I#S(a);
    }
}

for (S, N, Int, Result) in [(W, 32, s32, in_word), (X, 64, s64, s64)] {
    for (X, extend) in [(UB, G_ZEXT), (SB, G_SEXT)] {
        select extend: extend:Result(x) => X#FX#S(x, 0, width(x));
        select extend_in_place: extend#_INREG:Int(x, n) => X#FX#S(x, 0, n);
        select shifted_field: extend#_INREG:Int(G_LSHR(x, const low), n) if low <u N && low + n <= N => X#FX#S(x, low, n);
        select extend_in_place_and_shift: G_SHL:Int(extend#_INREG(x, bits), const n) if n <u N => X#FIZ#S(x, n, min(bits, N - n));
        select extend_and_shift: G_SHL:Int(extend(x), const n) if n <u N => X#FIZ#S(x, n, min(width(x), N - n));
    }
    select masked_field: G_AND:Int(G_LSHR(x, const low), const mask) if is_low_mask(mask) && low <u N
        => UBFX#S(x, low, min(popcount(mask), N - low));
    select mask_and_shift: G_SHL:Int(G_AND(x, const mask), const n) if is_low_mask(mask) && n <u N
        => UBFIZ#S(x, n, min(popcount(mask), N - n));
    select shift_and_mask: G_AND:Int(G_SHL(x, const n), const mask) if n <u N && is_low_mask(mask >> n) && ctz(mask) == n
        => UBFIZ#S(x, n, popcount(mask));
    select field_by_two_shifts: G_ASHR:Int(G_SHL(x, const up), const down) if up <=u down && down <u N
        => SBFX#S(x, down - up, N - down);
    select insert_low_bits: G_OR:Int(G_AND(old, const keep), G_AND(x, const take)) if is_low_mask(take) && keep == ~take
        => BFI#S(old, x, 0, popcount(take));
}

// An operation on words has cleared the upper half already.
pattern word_operation(result) {
    G_ADD:s32(a, b) with result = ADDWrr(a, b);
    G_ADD:s32(a, const k) with result = ADDWri(a, k);
    G_ADD:s32(a, const k) if k < 0 with result = SUBWri(a, -k);
    G_SUB:s32(a, b) with result = SUBWrr(a, b);
    G_AND:s32(a, b) with result = ANDWrr(a, b);
    G_AND:s32(a, const k) with result = ANDWri(a, k);
    G_LSHR:s32(a, const n) with result = LSRWi(a, n);
    G_SHL:s32(a, const n) with result = LSLWi(a, n);
}
select zero_extended_operation: G_ZEXT:s64(word_operation(result)) => result;
