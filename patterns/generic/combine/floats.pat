// Float operations on constants, and those that a cheaper one does exactly.

types usual_float = f16 | f32 | f64;

// An ordered sum across lanes starts with this.
combine add_negative_zero: G_FADD:usual_float(x, G_FCONSTANT(zero)) if zero == min_signed(x) => x;

for (T, bits, fraction, bias) in [(f32, 32, 23, 127), (f64, 64, 52, 1023)] {
    for (OP, f) in [(G_FADD, fadd), (G_FSUB, fsub), (G_FMUL, fmul), (G_FDIV, fdiv)] {
        combine fold_floats over add_negative_zero, times_two, divide_by_power_of_two:
            OP:T(G_FCONSTANT(a), G_FCONSTANT(b)) => G_FCONSTANT(sext(f(zext(a, bits), zext(b, bits)), 0));
    }
    combine fold_float_negation: G_FNEG:T(G_FCONSTANT(a)) => G_FCONSTANT(sext(fneg(zext(a, bits)), 0));
    combine fold_float_compare: G_FCMP(p, G_FCONSTANT:T(a), G_FCONSTANT(b)) => fcompare(p, zext(a, bits), zext(b, bits));
    combine fold_to_float: G_SITOFP:T(G_CONSTANT:whole_register(a)) => G_FCONSTANT(sext(signed_to_float(sext(a, 64), bits), 0));

    combine times_two: G_FMUL:T(x, G_FCONSTANT(two)) if two == bias + 1 << fraction => G_FADD(x, x);
    combine divide_by_power_of_two: G_FDIV:T(x, G_FCONSTANT(k)) if k & low_mask(fraction) == 0 && k >> fraction in 1..2 * bias
        => G_FMUL(x, G_FCONSTANT((2 * bias << fraction) - k));
}
combine fold_float_extension: G_FPEXT:f64(G_FCONSTANT:f32(a)) => G_FCONSTANT(sext(fconvert(zext(a, 32), 64), 0));
