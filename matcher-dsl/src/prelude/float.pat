// Generic opcodes on floats. Which NaN an operation gives is left open.

/// A constant, given by its bits.
op G_FCONSTANT<T: float>(out d: T, value: number) { requires width(d) <= 64  does d = value }

op G_FADD<T: float | f80>(out d: T, a: T, b: T) { is lanewise  commutes a, b  does d = fadd(a, b) }
op G_FSUB<T: float | f80>(out d: T, a: T, b: T) { is lanewise  does d = fsub(a, b) }
op G_FMUL<T: float | f80>(out d: T, a: T, b: T) { is lanewise  commutes a, b  does d = fmul(a, b) }
op G_FDIV<T: float | f80>(out d: T, a: T, b: T) { is lanewise  does d = fdiv(a, b) }
op G_FREM<T: float | f80>(out d: T, a: T, b: T) { is lanewise  does d = frem(a, b) }
/// `a * b + c`, rounded once.
op G_FMA<T: float | f80>(out d: T, a: T, b: T, c: T) { is lanewise  commutes a, b  does d = fma(a, b, c) }
/// `a * b + c`, rounded once or twice as the target prefers.
op G_FMULADD<T: float | f80>(out d: T, a: T, b: T, c: T) {
    is lanewise  commutes a, b
    does d = if undefined(1) { fma(a, b, c) } else { fadd(fmul(a, b), c) }
}
op G_FNEG<T: float | f80>(out d: T, x: T) { is lanewise  does d = fneg(x) }
op G_FABS<T: float | f80>(out d: T, x: T) { is lanewise  does d = fabs(x) }
op G_FCOPYSIGN<T: float | f80>(out d: T, x: T, sign: T) { is lanewise  does d = fabs(x) | sign & min_signed(sign) }
op G_FSQRT<T: float | f80>(out d: T, x: T) { is lanewise  does d = fsqrt(x) }

// The first three agree in the default mode, which is all that `does` can say. But `G_FRINT` and `G_FNEARBYINT` follow
// the program's rounding mode, and `G_FRINT` alone may raise the inexact exception. So none stands in for another.
for (name, mode) in [
    (G_FRINT, 0), (G_FNEARBYINT, 0), (G_INTRINSIC_ROUNDEVEN, 0),
    (G_FCEIL, 1), (G_FFLOOR, 2), (G_INTRINSIC_TRUNC, 3), (G_INTRINSIC_ROUND, 4),
] {
    op name<T: float | f80>(out d: T, x: T) { is lanewise  does d = fround(x, mode) }
}

fn is_signalling(x) = is_nan(x) && (x >> match width(x) { 16 => 9, 32 => 22, 64 => 51, 80 => 62, _ => 111 }) & 1 == 0;
// A quiet NaN gives way to a number, and a signalling one may. Either zero may count as the lesser.
fn either_number(a, b) =
    if (is_signalling(a) || is_signalling(b)) && undefined(1) { fadd(a, b) }
    else if is_nan(a) || !is_nan(b) && undefined(1) { b } else { a };
/// C's `fmin`.
op G_FMINNUM<T: float | f80>(out d: T, a: T, b: T) {
    is lanewise  commutes a, b
    does d = if flt(a, b) { a } else if flt(b, a) { b } else { either_number(a, b) }
}
/// C's `fmax`.
op G_FMAXNUM<T: float | f80>(out d: T, a: T, b: T) {
    is lanewise  commutes a, b
    does d = if flt(a, b) { b } else if flt(b, a) { a } else { either_number(a, b) }
}

op G_FCMP<B: s1, T: float | f80>(out d: B, p: FloatPred, a: T, b: T) { is lanewise  does d = fcompare(p, a, b) }

op G_FPEXT<T: float | f80, U: float | f80>(out d: T, x: U) { is lanewise  requires width(d) > width(x)  does d = fconvert(x, width(d)) }
op G_FPTRUNC<T: float | f80, U: float | f80>(out d: T, x: U) { is lanewise  requires width(d) < width(x)  does d = fconvert(x, width(d)) }
op G_SITOFP<T: float | f80, U: int>(out d: T, x: U) { is lanewise  does d = signed_to_float(x, width(d)) }
op G_UITOFP<T: float | f80, U: int>(out d: T, x: U) {
    is lanewise
    does { d = unsigned_to_float(x, width(d)); if nneg && x < 0 { poison } }
}
op G_FPTOSI<T: int, U: float | f80>(out d: T, x: U) {
    is lanewise
    does {
        let whole = float_to_signed(x, width(d));
        d = whole;
        // At 128 bits there is no wider result to compare with, but only a float of that very value gives a limit.
        let saturates = if width(d) < 128 { whole != float_to_signed(x, 128) } else {
            whole == max_signed(whole) || whole == min_signed(whole) && (width(x) == 16 || flt(x, signed_to_float(whole, width(x))))
        };
        if is_nan(x) || saturates { poison }
    }
}
op G_FPTOUI<T: int, U: float | f80>(out d: T, x: U) {
    is lanewise
    does {
        let whole = float_to_unsigned(x, width(d));
        d = whole;
        let wide = float_to_signed(x, 128);
        let saturates = if width(d) < 128 { unsigned(whole) != wide } else { whole == -1 || wide < 0 };
        if is_nan(x) || saturates { poison }
    }
}
