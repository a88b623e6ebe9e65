// What the helpers of the Run-time ABI for the Arm Architecture compute, and GCC's for half precision.

include <generic/legalize/math.pat>;

runtime routine "__aeabi_idiv" = G_SDIV s32;
runtime routine "__aeabi_uidiv" = G_UDIV s32;
runtime routine "__aeabi_idivmod" = G_SDIVREM s32;
runtime routine "__aeabi_uidivmod" = G_UDIVREM s32;
runtime routine "__aeabi_ldivmod" = G_SDIVREM s64;
runtime routine "__aeabi_uldivmod" = G_UDIVREM s64;
runtime routine "__aeabi_lmul" = G_MUL s64;

for (T, x) in [(f32, "f"), (f64, "d")] {
    for (G, name) in [(G_FADD, add), (G_FSUB, sub), (G_FMUL, mul), (G_FDIV, div)] {
        runtime routine "__aeabi_{x}{name}" = G T;
    }
    for (I, i) in [(s32, "i"), (s64, "l")] {
        runtime routine "__aeabi_{x}2{i}z" = G_FPTOSI I, T;
        runtime routine "__aeabi_{x}2u{i}z" = G_FPTOUI I, T;
        runtime routine "__aeabi_{i}2{x}" = G_SITOFP T, I;
        runtime routine "__aeabi_u{i}2{x}" = G_UITOFP T, I;
    }
    for (Name, name) in [(EQ, "eq"), (LT, "lt"), (LE, "le"), (GE, "ge"), (GT, "gt"), (UN, "un")] {
        runtime routine "__aeabi_{x}cmp{name}" = G_ARM_FCMP#Name s32, T;
    }
    runtime routine "__gnu_{x}2h_ieee" = G_FPTRUNC f16, T;
}
runtime routine "__aeabi_f2d" = G_FPEXT f64, f32;
runtime routine "__aeabi_d2f" = G_FPTRUNC f32, f64;
runtime routine "__gnu_h2f_ieee" = G_FPEXT f32, f16;

// A `long double` is a `double`.
for (G, name) in math_functions {
    routine "{name}l" = G f64;
}
