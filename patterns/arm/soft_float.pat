// Floats that the CPU has no unit for go to the functions of the run-time ABI.

include <generic/legalize/math.pat>;
include "routines.pat";

types abi_float = f32 | f64;

for (T, x) in [(f32, "f"), (f64, "d")] {
    for (G, name) in [(G_FADD, "add"), (G_FSUB, "sub"), (G_FMUL, "mul"), (G_FDIV, "div")] {
        legalize G { runtime "__aeabi_{x}{name}" T; }
    }
    legalize G_FPTOSI { runtime "__aeabi_{x}2iz" s32, T; runtime "__aeabi_{x}2lz" s64, T; }
    legalize G_FPTOUI { runtime "__aeabi_{x}2uiz" s32, T; runtime "__aeabi_{x}2ulz" s64, T; }
    legalize G_SITOFP { runtime "__aeabi_i2{x}" T, s32; runtime "__aeabi_l2{x}" T, s64; }
    legalize G_UITOFP { runtime "__aeabi_ui2{x}" T, s32; runtime "__aeabi_ul2{x}" T, s64; }
}
legalize G_FPEXT { runtime "__aeabi_f2d" f64, f32; runtime "__gnu_h2f_ieee" f32, f16; }
legalize G_FPTRUNC { runtime "__aeabi_d2f" f32, f64; runtime "__gnu_f2h_ieee" f16, f32; runtime "__gnu_d2h_ieee" f16, f64; }

// A `long double` is a `double` here, so `sqrtl` and its like do not take quadruple precision.
for (G, name) in math_functions {
    legalize G { libcall "{name}f128" f128; }
}

// Each function answers one predicate with 0 or 1, and so its opposite too.
for (Name, name, yes, no) in [
    (EQ, "eq", oeq, une), (LT, "lt", olt, uge), (LE, "le", ole, ugt), (GE, "ge", oge, ult), (GT, "gt", ogt, ule),
    (UN, "un", uno, ord),
] {
    op G_ARM_FCMP#Name<I: s32, T: abi_float>(out d: I, a: T, b: T) { does d = zext(fcompare(FloatPred.yes, a, b), 32) }
    legalize G_ARM_FCMP#Name { runtime "__aeabi_fcmp{name}" s32, f32; runtime "__aeabi_dcmp{name}" s32, f64; }
    for (p, test) in [(yes, ne), (no, eq)] {
        lower abi_compare: G_FCMP(p, a:abi_float, b) => G_ICMP(test, G_ARM_FCMP#Name(a, b), 0);
    }
}
