// Floats that the target cannot compute on: by their bits, in a wider format, or through the libraries.

include "math.pat";

legalize G_FCONSTANT { soften; }
legalize G_FNEG, G_FABS, G_FCOPYSIGN, G_FMULADD, G_INTRINSIC_ROUNDEVEN { scalarize vector; lower; }

for (op, name) in [(G_FADD, add), (G_FSUB, sub), (G_FMUL, mul), (G_FDIV, div)] {
    legalize op {
        scalarize vector; lower f16;
        libcall "__{name}sf3" f32; libcall "__{name}df3" f64; libcall "__{name}tf3" f128;
    }
}
for (op, name) in math_functions {
    legalize op { scalarize vector; lower f16; libcall "{name}f" f32; libcall "{name}" f64; libcall "{name}l" f128; }
}
legalize G_FCMP { scalarize vector; lower; }

legalize G_FPEXT, G_FPTRUNC { scalarize vector; }
for (short, s, long, l) in [(f16, hf, f32, sf), (f32, sf, f64, df), (f32, sf, f128, tf), (f64, df, f128, tf)] {
    legalize G_FPEXT { libcall "__extend{s}{l}2" long, short; }
    legalize G_FPTRUNC { libcall "__trunc{l}{s}2" short, long; }
}
legalize G_FPEXT { lower any, f16; }
legalize G_FPTRUNC { libcall "__truncdfhf2" f16, f64; libcall "__trunctfhf2" f16, f128; }

legalize G_SITOFP, G_UITOFP { scalarize vector; widen any, odd | below s32 to s32; lower f16; narrow any, above s64; }
legalize G_FPTOSI, G_FPTOUI { scalarize vector; lower any, f16; widen odd | below s32 to s32; narrow above s64; }
for (real, f) in [(f32, sf), (f64, df), (f128, tf)], (whole, i) in [(s32, si), (s64, di)] {
    legalize G_SITOFP { libcall "__float{i}{f}" real, whole; }
    legalize G_UITOFP { libcall "__floatun{i}{f}" real, whole; }
    legalize G_FPTOSI { libcall "__fix{f}{i}" whole, real; }
    legalize G_FPTOUI { libcall "__fixuns{f}{i}" whole, real; }
}

// The sign bit.

lower flip_sign: G_FNEG(x) => G_BITCAST(G_XOR(G_BITCAST:[width(x)](x), min_signed(x)));
lower clear_sign: G_FABS(x) => G_BITCAST(G_AND(G_BITCAST:[width(x)](x), max_signed(x)));
lower copy_sign: G_FCOPYSIGN(x, sign) =>
    G_BITCAST(G_OR(G_AND(G_BITCAST:[width(x)](x), max_signed(x)), G_AND(G_BITCAST:[width(x)](sign), min_signed(x))));
lower multiply_then_add: G_FMULADD(a, b, c) => G_FADD(G_FMUL(a, b), c);

// Few C libraries have `roundeven`, and float arithmetic would follow the rounding mode. A carry out of the fraction goes
// on into the exponent, as it should.
for (real, bits, digits, bias) in [(f16, s16, 10, 15), (f32, s32, 23, 127), (f64, s64, 52, 1023), (f128, s128, 112, 16383)] {
    lower round_bits_to_even: G_INTRINSIC_ROUNDEVEN:real(x) => {
        let raw = G_BITCAST:bits(x);
        let magnitude = G_AND(raw, max_signed(x));
        let exponent = G_ADD(G_LSHR(magnitude, digits), -bias);
        let fraction = G_LSHR(G_CONSTANT:bits(-1), G_ADD(G_UMIN(exponent, digits - 1), width(x) - digits));
        let is_odd = G_ICMP(ne, G_AND(raw, G_ADD(fraction, 1)), 0);
        let rounded = G_AND(G_ADD(G_ADD(raw, G_LSHR(fraction, 1)), G_ZEXT:bits(is_odd)), G_XOR(fraction, -1));
        let one = G_SHL(G_CONSTANT:bits(bias), digits);
        let below_one = G_OR(G_XOR(raw, magnitude), G_SELECT(G_ICMP(ugt, magnitude, bias - 1 << digits), one, 0));
        G_BITCAST(G_SELECT(G_ICMP(slt, exponent, 0), below_one, G_SELECT(G_ICMP(slt, exponent, digits), rounded, raw)))
    };
}

// Comparisons. The library's answer has a meaning only in its sign.

types library_float = f32 | f64 | f128;
for (Name, name, answer) in [
    (LE, "le", float_order(a, b, 1)), (GE, "ge", float_order(a, b, -1)), (UNORDERED, "unord", zext(is_nan(a) || is_nan(b), 32)),
] {
    op G_SOFT_#Name<I: s32, T: library_float>(out d: I, a: T, b: T) { does d = answer }
    for (T, f) in [(f32, sf), (f64, df), (f128, tf)] { routine "__{name}{f}2" = G_SOFT_#Name s32, T; }
    legalize G_SOFT_#Name { libcall "__{name}sf2" s32, f32; libcall "__{name}df2" s32, f64; libcall "__{name}tf2" s32, f128; }
}
fn float_order(a, b, unordered) = if flt(a, b) { -1 } else if feq(a, b) { 0 } else if flt(b, a) { 1 } else { unordered };

for (p, Function, test) in [
    (oeq, LE, eq), (une, LE, ne), (olt, LE, slt), (ole, LE, sle), (ugt, LE, sgt), (uge, LE, sge),
    (ogt, GE, sgt), (oge, GE, sge), (ult, GE, slt), (ule, GE, sle), (uno, UNORDERED, ne), (ord, UNORDERED, eq),
] {
    lower library_compare: G_FCMP(p, a:library_float, b) => G_ICMP(test, G_SOFT_#Function(a, b), 0);
}
lower less_or_greater: G_FCMP(one, a:library_float, b) => G_OR(G_FCMP(olt, a, b), G_FCMP(ogt, a, b));
lower equal_or_unordered: G_FCMP(ueq, a:library_float, b) => G_OR(G_FCMP(oeq, a, b), G_FCMP(uno, a, b));
for (p, truth) in [(false, 0), (true, 1)] {
    lower constant_compare: G_FCMP(p, _:library_float, _) => truth;
}

// Half precision is computed in a format with over twice the digits, where rounding twice does no harm.

for op in [G_FADD, G_FSUB, G_FMUL, G_FDIV, G_FREM] {
    lower half_binary unproved "a solver is too slow to show that rounding twice is harmless":
        op:f16(a, b) => G_FPTRUNC(op(G_FPEXT:f32(a), G_FPEXT:f32(b)));
}
for (op, wins) in [(G_FMINNUM, olt), (G_FMAXNUM, ogt)] {
    lower half_extreme: op:f16(a, b) => G_SELECT(G_OR(G_FCMP(wins, a, b), G_AND(G_FCMP(uno, b, b), G_FCMP(ord, a, a))), a, b);
}
for op in [G_FRINT, G_FNEARBYINT, G_FCEIL, G_FFLOOR, G_INTRINSIC_TRUNC, G_INTRINSIC_ROUND] {
    lower half_to_whole: op:f16(x) => G_FPTRUNC(op(G_FPEXT:f32(x)));
}
lower half_root:
    G_FSQRT:f16(x) => G_FPTRUNC(G_FSQRT(G_FPEXT:f32(x)));
lower half_fused unproved "a solver is too slow to show that rounding twice is harmless":
    G_FMA:f16(a, b, c) => G_FPTRUNC(G_FADD(G_FMUL(G_FPEXT:f64(a), G_FPEXT:f64(b)), G_FPEXT:f64(c)));
lower half_compare: G_FCMP(p, a:f16, b) => G_FCMP(p, G_FPEXT:f32(a), G_FPEXT:f32(b));
lower half_extension: d @ G_FPEXT(x:f16) if width(d) > 32 => G_FPEXT(G_FPEXT:f32(x));
for (to_float, to_integer) in [(G_SITOFP, G_FPTOSI), (G_UITOFP, G_FPTOUI)] {
    lower half_from_integer unproved above s128 "a solver converts no wider integer":
        to_float:f16(x) => G_FPTRUNC(to_float:f32(x));
    lower half_to_integer: to_integer(x:f16) => to_integer(G_FPEXT:f32(x));
}

// Conversions with integers that no instruction or library takes.

for (to_float, to_integer, extend) in [(G_SITOFP, G_FPTOSI, G_SEXT), (G_UITOFP, G_FPTOUI, G_ZEXT)] {
    widen from_wider_integer: to_float(x) => to_float(extend:wide(x));
    widen to_wider_integer: to_integer(x) => G_TRUNC(to_integer:wide(x));
}
narrow from_magnitude unproved above s128 "a solver converts no wider integer": d @ G_SITOFP:library_float(x) => {
    let magnitude = G_UITOFP:d(G_ABS(x));
    G_SELECT(G_ICMP(slt, x, 0), G_FNEG(magnitude), magnitude)
};
for (real, bits, digits, bias) in [(f32, s32, 23, 127), (f64, s64, 52, 1023)] {
    // Converts the top half of the digits, with the rest as one sticky bit, and scales the result.
    narrow from_top_digits unproved "a solver is too slow with conversions of wide integers":
        G_UITOFP:real(x) => {
        let dropped = G_SUB(half(x), G_CTLZ(hi(x)));
        let top = G_LSHR(x, G_ZEXT:x(dropped));
        let sticky = G_ICMP(ne, G_SHL(top, G_ZEXT:x(dropped)), x);
        let exponent = G_UMIN(G_ADD(G_ZEXT:bits(G_TRUNC:s16(dropped)), bias), 2 * bias + 1);
        G_FMUL(G_UITOFP:real(G_OR(lo(top), G_ZEXT:dropped(sticky))), G_BITCAST:real(G_SHL(exponent, digits)))
    };
    narrow from_exponent_and_digits unproved above s128 "a solver converts no wider integer": d @ G_FPTOUI(x:real) => {
        let raw = G_BITCAST:bits(x);
        let significand = G_OR(G_AND(raw, low_mask(digits)), 1 << digits);
        let scale = G_ADD(G_AND(G_LSHR(raw, digits), 2 * bias + 1), -bias - digits);
        let whole = G_LSHR(significand, G_UMIN(G_SMAX(G_SUB(0, scale), 0), digits + 1));
        G_SHL(G_ZEXT:d(whole), G_ZEXT:d(G_SMAX(scale, 0)))
    };
}
// The same for quadruple precision, whose digits take two integers that the library converts.
narrow from_top_words unproved "a solver is too slow with conversions of wide integers": G_UITOFP:f128(x) => {
    let dropped = G_USUBSAT(G_CONSTANT:x(width(x) - 128), G_CTLZ(x));
    let top = G_LSHR(x, dropped);
    let low = G_OR(G_TRUNC:s64(top), G_ZEXT:s64(G_ICMP(ne, G_SHL(top, dropped), x)));
    let high = G_FMUL(G_UITOFP:f128(G_TRUNC:s64(G_LSHR(top, 64))), G_BITCAST:f128(G_SHL(G_CONSTANT:s128(16383 + 64), 112)));
    let scale = G_BITCAST:f128(G_SHL(G_ZEXT:s128(G_ADD(G_TRUNC:s32(dropped), 16383)), 112));
    G_FMUL(G_FADD(high, G_UITOFP:f128(low)), scale)
};
narrow from_exponent_and_words unproved above s128 "a solver converts no wider integer": d @ G_FPTOUI(x:f128) => {
    let raw = G_BITCAST:s128(x);
    let scale = G_ADD(G_AND(G_TRUNC:s32(G_LSHR(raw, 112)), 32767), -16383 - 112);
    let whole = G_LSHR(G_OR(G_AND(raw, low_mask(112)), 1 << 112), G_ZEXT:s128(G_UMIN(G_SMAX(G_SUB(0, scale), 0), 113)));
    G_SHL(G_OR(G_ZEXT:d(lo(whole)), G_SHL(G_ZEXT:d(hi(whole)), 64)), G_ZEXT:d(G_SMAX(scale, 0)))
};
for (real, bits) in [(f32, s32), (f64, s64), (f128, s128)] {
    narrow to_magnitude unproved "a solver is too slow with conversions of wide integers": d @ G_FPTOSI(x:real) => {
        let magnitude = G_FPTOUI:d(G_FABS(x));
        G_SELECT(G_ICMP(slt, G_BITCAST:bits(x), 0), G_SUB(0, magnitude), magnitude)
    };
}
