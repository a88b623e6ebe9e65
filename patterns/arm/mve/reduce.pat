// Sums across lanes, sums of their products, and their extremes. Each starts from a number in core registers.

types total = s8 | s16 | s32 | s64;
types short_lanes = v16s8 | v8s16;

for (X, x, is_unsigned, extend, EXT) in [(S, s, 0, sext, G_SEXT), (U, u, 1, zext, G_ZEXT)] {
    for (F, lane) in [(sum, extend(a, 64)), (dot, extend(a, 64) * extend(b, 64))] {
        fn x#F#_1(a, b, w) = lane;
        for (n, m) in doublings {
            fn x#F#_#n(a, b, w) =
                x#F#_#m(zext(a >> m * w, m * w), zext(b >> m * w, m * w), w) + x#F#_#m(zext(a, m * w), zext(b, m * w), w);
        }
        fn x#F(a, b, w) = match w { 8 => x#F#_16(a, b, 8), 16 => x#F#_8(a, b, 16), _ => x#F#_4(a, b, 32) };
    }

    // The vectors have at most 128 bits, in lanes of 8, 16 or 32.
    op G_ARM_VADDV#X<T: total, V: int_vector | other_vector>(out d: T, c: T, a: V) { does d = c + x#sum(a, a, width(a)) }
    op G_ARM_VMLAV#X<T: total, V: int_vector | other_vector>(out d: T, c: T, a: V, b: V) { does d = c + x#dot(a, b, width(a)) }
    legalize G_ARM_VADDV#X, G_ARM_VMLAV#X { legal s32, int_vector; widen below s32; narrow s64; }
    widen wider_lane_sum: G_ARM_VADDV#X(c, a:int_vector) => G_TRUNC(G_ARM_VADDV#X(G_ANYEXT:wide(c), a));
    widen wider_lane_products: G_ARM_VMLAV#X(c, a:int_vector, b) => G_TRUNC(G_ARM_VMLAV#X(G_ANYEXT:wide(c), a, b));
    // Terms of up to 16 bits cannot make a word overflow.
    narrow short_lane_sum: G_ARM_VADDV#X(c, a:short_lanes) => G_ADD(c, EXT(G_ARM_VADDV#X:s32(0, a)));
    narrow short_lane_products: G_ARM_VMLAV#X(c, a:v16s8, b) => G_ADD(c, EXT(G_ARM_VMLAV#X:s32(0, a, b)));
    narrow long_lane_sum: G_ARM_VADDV#X(c, a:v4s32)
        => { let (low, high) = G_ARM_VADDLV#X(lo(c), hi(c), a); G_MERGE_VALUES(low, high) };
    narrow long_lane_products: G_ARM_VMLAV#X(c, a:wide_lanes, b)
        => { let (low, high) = G_ARM_VMLALV#X(lo(c), hi(c), a, b); G_MERGE_VALUES(low, high) };

    for (T, w, n, size) in lane_sizes {
        inst VADDV#X#_#w(out d: Even, c: d, a: QPR) {
            asm  "vaddva.{x}{w} {d}, {a}"
            bits 111 is_unsigned:1 1110 1111 size:2 01  d:4 1111 0010 a:3 0
            does d = c + x#sum#_#n(a, a, w)[31:0]  lanes w summed  needs mve
        }
        inst VMLAV#X#_#w(out d: Even, c: d, a: QPR, b: QPR) {
            asm  "vmlava.{x}{w} {d}, {a}, {b}"
            bits 111 is_unsigned:1 1110 1111 a:3 (w == 32):1  d:4 111 (w == 8):1 0010 b:3 0
            does d = c + x#dot#_#n(a, b, w)[31:0]  lanes w summed  needs mve
        }
        inst VADDV#X#_#w#_first(out d: Even, a: QPR) {
            asm  "vaddv.{x}{w} {d}, {a}"
            bits 111 is_unsigned:1 1110 1111 size:2 01  d:4 1111 0000 a:3 0
            does d = x#sum#_#n(a, a, w)[31:0]  lanes w summed  needs mve
        }
        inst VMLAV#X#_#w#_first(out d: Even, a: QPR, b: QPR) {
            asm  "vmlav.{x}{w} {d}, {a}, {b}"
            bits 111 is_unsigned:1 1110 1111 a:3 (w == 32):1  d:4 111 (w == 8):1 0000 b:3 0
            does d = x#dot#_#n(a, b, w)[31:0]  lanes w summed  needs mve
        }
        select first_sum_lanes: G_ARM_VADDV#X:s32(0, a:T) => VADDV#X#_#w#_first(a);
        select first_sum_products: G_ARM_VMLAV#X:s32(0, a:T, b) => VMLAV#X#_#w#_first(a, b);
        select sum_lanes: G_ARM_VADDV#X:s32(c, a:T) => VADDV#X#_#w(c, a);
        select sum_products: G_ARM_VMLAV#X:s32(c, a:T, b) => VMLAV#X#_#w(c, a, b);
    }

    op G_ARM_VADDLV#X<T: s32, V: v4s32>(out low: T, out high: T, cl: T, ch: T, a: V) {
        does { let r = (ch ++ cl) + x#sum_4(a, a, 32); low = r[31:0]; high = r[63:32] }
    }
    inst VADDLV#X(out low: Even, out high: Odd, cl: low, ch: high, a: QPR) {
        asm  "vaddlva.{x}32 {low}, {high}, {a}"
        bits 111 is_unsigned:1 1110 1 high[3:1] 1001  low:4 1111 0010 a:3 0
        does { let r = (ch ++ cl) + x#sum_4(a, a, 32); low = r[31:0]; high = r[63:32] }  lanes 32 summed  needs mve
    }
    select long_sum_lanes: G_ARM_VADDLV#X(cl, ch, a:v4s32) => VADDLV#X(cl, ch, a);

    op G_ARM_VMLALV#X<T: s32, V: v8s16 | v4s32>(out low: T, out high: T, cl: T, ch: T, a: V, b: V) {
        does { let r = (ch ++ cl) + x#dot(a, b, width(a)); low = r[31:0]; high = r[63:32] }
    }
    for (T, w, n) in [(v8s16, 16, 8), (v4s32, 32, 4)] {
        inst VMLALV#X#_#w(out low: Even, out high: Odd, cl: low, ch: high, a: QPR, b: QPR) {
            asm  "vmlalva.{x}{w} {low}, {high}, {a}, {b}"
            bits 111 is_unsigned:1 1110 1 high[3:1] a:3 (w == 32):1  low:4 1110 0010 b:3 0
            does { let r = (ch ++ cl) + x#dot#_#n(a, b, w); low = r[31:0]; high = r[63:32] }  lanes w summed  needs mve
        }
        inst VMLALV#X#_#w#_first(out low: Even, out high: Odd, a: QPR, b: QPR) {
            asm  "vmlalv.{x}{w} {low}, {high}, {a}, {b}"
            bits 111 is_unsigned:1 1110 1 high[3:1] a:3 (w == 32):1  low:4 1110 0000 b:3 0
            does { let r = x#dot#_#n(a, b, w); low = r[31:0]; high = r[63:32] }  lanes w summed  needs mve
        }
        select first_long_sum_products: G_ARM_VMLALV#X(0, 0, a:T, b) => VMLALV#X#_#w#_first(a, b);
        select long_sum_products: G_ARM_VMLALV#X(cl, ch, a:T, b) => VMLALV#X#_#w(cl, ch, a, b);
    }
    for (I, F, is_min) in [(VMAXV, vmax, 0), (VMINV, vmin, 1)] {
        fn F#x#_of_1(a, w) = zext(a, w);
        for (n, m) in doublings {
            fn F#x#_of_#n(a, w) = F#x#_1(F#x#_of_#m(a, w), F#x#_of_#m(a >> m * w, w), 0, w);
        }
        for (T, w, n, size) in lane_sizes, value in [extend(F#x#_1(zext(c, w), F#x#_of_#n(a, w), 0, w), 32)] {
            inst I#X#_#w(out d: GPR, c: d, a: QPR) {
                asm  "{F}v.{x}{w} {d}, {a}"
                bits 111 is_unsigned:1 1110 1110 size:2 10  d:4 1111 is_min:1 000 a:3 0
                does d = value  lanes w across  needs mve
            }
            op G_ARM_#I#X#_#w<N: s32, V: T>(out d: N, c: N, a: V) { does d = value }
            legalize G_ARM_#I#X#_#w { legal if has(mve); }
            select extreme_lane: G_ARM_#I#X#_#w(c, a) => I#X#_#w(c, a);
        }
    }
    legalize G_ARM_VADDLV#X, G_ARM_VMLALV#X { legal; }
}

// Signed sums in which odd products are subtracted, or neighbours in `a` are exchanged, as the parts of complex products are.
list crossed_sums = [(X, "vmla", "x", 0, 1), (S, "vmls", "", 1, 0), (SX, "vmls", "x", 1, 1)];
fn crossed_1(a, b, subtracts, exchanges, w) = {
    let even = sdot_1(if exchanges { im(a) } else { re(a) }, re(b), w);
    let odd = sdot_1(if exchanges { re(a) } else { im(a) }, im(b), w);
    if subtracts { even - odd } else { even + odd }
};
for (n, m) in [(2, 1), (4, 2), (8, 4)] {
    fn crossed_#n(a, b, subtracts, exchanges, w) = crossed_#m(zext(a >> n * w, n * w), zext(b >> n * w, n * w), subtracts, exchanges, w)
        + crossed_#m(zext(a, n * w), zext(b, n * w), subtracts, exchanges, w);
}
for (How, name, ending, subtracts, exchanges) in crossed_sums {
    for (T, w, pairs) in [(v16s8, 8, 8), (v8s16, 16, 4), (v4s32, 32, 2)], value in [c + crossed_#pairs(a, b, subtracts, exchanges, w)[31:0]] {
        inst VMLADAV#How#w(out d: Even, c: d, a: QPR, b: QPR) {
            asm  "{name}dava{ending}.s{w} {d}, {a}, {b}"
            bits 111 (w == 8 && subtracts):1 1110 1111 a:3 (w == 32):1  d[3:1] exchanges:1 111 (w == 8 && !subtracts):1 0010 b:3 subtracts:1
            does d = value  lanes w across  needs mve
        }
        op G_ARM_VMLADAV#How#w<N: s32, V: T>(out d: N, c: N, a: V, b: V) { does d = value }
        legalize G_ARM_VMLADAV#How#w { legal if has(mve); }
        select crossed_products: G_ARM_VMLADAV#How#w(c, a, b) => VMLADAV#How#w(c, a, b);
    }
    for (T, w, pairs) in [(v8s16, 16, 4), (v4s32, 32, 2)],
        meaning in [{ let r = (ch ++ cl) + crossed_#pairs(a, b, subtracts, exchanges, w); low = r[31:0]; high = r[63:32] }] {
        inst VMLALDAV#How#w(out low: Even, out high: Odd, cl: low, ch: high, a: QPR, b: QPR) {
            asm  "{name}ldava{ending}.s{w} {low}, {high}, {a}, {b}"
            bits 1110 1110 1 high[3:1] a:3 (w == 32):1  low[3:1] exchanges:1 1110 0010 b:3 subtracts:1
            does meaning  lanes w across  needs mve
        }
        op G_ARM_VMLALDAV#How#w<N: s32, V: T>(out low: N, out high: N, cl: N, ch: N, a: V, b: V) { does meaning }
        legalize G_ARM_VMLALDAV#How#w { legal if has(mve); }
        select long_crossed_products: G_ARM_VMLALDAV#How#w(cl, ch, a, b) => VMLALDAV#How#w(cl, ch, a, b);
    }
}

// Sums of products that each lose their low byte, with rounding. Odd ones may be subtracted, and neighbours in `a` exchanged.
list rounded_sums = [
    (VRMLALVHU, "vrmlaldavh", ".u32", 1, 0, 0), (VRMLALVHS, "vrmlaldavh", ".s32", 0, 0, 0), (VRMLALVHX, "vrmlaldavh", "x.s32", 0, 0, 1),
    (VRMLSLVH, "vrmlsldavh", ".s32", 0, 1, 0), (VRMLSLVHX, "vrmlsldavh", "x.s32", 0, 1, 1),
];
fn rounded_term(a, b, i, u, subtracts, exchanges) = {
    let x = zext(a >> 32 * (i ^ exchanges), 32);
    let y = zext(b >> 32 * i, 32);
    let product = if u { zext(x, 64) * zext(y, 64) } else { sext(x, 64) * sext(y, 64) };
    scaled_by(if subtracts { -product } else { product }, -8, u, 1, 0)
};
for (I, name, ending, u, subtracts, exchanges) in rounded_sums, meaning in [{
    let r = start + rounded_term(a, b, 0, u, 0, exchanges) + rounded_term(a, b, 1, u, subtracts, exchanges)
        + rounded_term(a, b, 2, u, 0, exchanges) + rounded_term(a, b, 3, u, subtracts, exchanges);
    low = r[31:0]; high = r[63:32]
}] {
    inst I(out low: Even, out high: Odd, cl: low, ch: high, a: QPR, b: QPR) {
        asm  "{name}a{ending} {low}, {high}, {a}, {b}"
        bits 111 (u + subtracts):1 1110 1 high[3:1] a:3 0  low[3:1] exchanges:1 111 (!subtracts):1 0010 b:3 subtracts:1
        does { let start = ch ++ cl; meaning }  lanes 32 across  needs mve
    }
    inst I#_first(out low: Even, out high: Odd, a: QPR, b: QPR) {
        asm  "{name}{ending} {low}, {high}, {a}, {b}"
        bits 111 (u + subtracts):1 1110 1 high[3:1] a:3 0  low[3:1] exchanges:1 111 (!subtracts):1 0000 b:3 subtracts:1
        does { let start = zext(0, 64); meaning }  lanes 32 across  needs mve
    }
    op G_ARM_#I<T: s32, V: v4s32>(out low: T, out high: T, cl: T, ch: T, a: V, b: V) { does { let start = ch ++ cl; meaning } }
    legalize G_ARM_#I { legal if has(mve); }
    select rounded_sum_products: G_ARM_#I(cl, ch, a, b) => I(cl, ch, a, b);
    select first_rounded_sum_products: G_ARM_#I(0, 0, a, b) => I#_first(a, b);
}

// The extreme of floats, or of their magnitudes, starts from bits in a core register. Any NaN gives way to a number.
for (I, F, is_min, if_less, if_greater, if_equal) in [(VMAXNM, vmaxnm, 0, b, a, a & b), (VMINNM, vminnm, 1, a, b, a | b)] {
    fn F#_among(a, b) = if flt(a, b) { if_less } else if flt(b, a) { if_greater } else if feq(a, b) { if_equal }
        else if !is_nan(a) { a } else if !is_nan(b) { b } else { fadd(a, b) };
    fn F#_of_1(x, is_size, w) = flush(if is_size { fabs(zext(x, w)) } else { zext(x, w) });
    for (n, m) in doublings {
        fn F#_of_#n(x, is_size, w) = F#_among(F#_of_#m(x, is_size, w), F#_of_#m(x >> m * w, is_size, w));
    }
    for (T, w, n, is_half, _) in float_sizes, (Of, of, is_size) in [(V, "v", 0), (AV, "av", 1)],
        value in [zext(F#_among(flush(zext(c, w)), F#_of_#n(x, is_size, w)), 32)] {
        inst I#Of#w(out d: GPR, c: d, x: QPR) {
            asm  "{F}{of}.f{w} {d}, {x}"
            bits 111 is_half:1 1110 1110 11 (!is_size):1 0  d:4 1111 is_min:1 000 x:3 0
            does d = value  lanes w across  needs mve_float
        }
        op G_ARM_#I#Of#w<N: s32, W: T>(out d: N, c: N, x: W) { does d = value }
        legalize G_ARM_#I#Of#w { legal if has(mve_float); }
        select extreme_float_lane: G_ARM_#I#Of#w(c, x) => I#Of#w(c, x);
    }
}
