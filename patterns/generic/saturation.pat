// What `llvm.fptosi.sat` and `llvm.fptoui.sat` are read as, for machines that convert in just this way.

pattern float_bits(k) { G_FCONSTANT(k); G_BITCAST(G_CONSTANT(k)); }
/// The bits of a power of two, in single or double precision.
fn power_bits(exponent, N) = if N == 32 { 127 + exponent << 23 } else { 1023 + exponent << 52 };

for (X, G) in [(signed, G_FPTOSI), (unsigned, G_FPTOUI)], Int in [s32, s64] {
    pattern saturating_#X#Int(x, below, least, above, most) {
        G_SELECT:Int(G_FCMP(uno, x, x), 0, G_SELECT(G_FCMP(ole, x, float_bits(below)), const least,
            G_SELECT(G_FCMP(oge, x, float_bits(above)), const most, G(x))));
    }
}

// Whether those bounds are the limits of `M` bits, for a float of `N`.
fn are_signed_limits(below, least, above, most, M, N) =
    above == power_bits(M - 1, N) && below == power_bits(M - 1, N) - (1 << N - 1) && most == low_mask(M - 1) && least == ~most;
fn are_unsigned_limits(below, least, above, most, M, N) = above == power_bits(M, N) && below == 0 && least == 0 && most == ~least;
