// `long double`. It has no bank, so its bits travel as an integer's. Each operation is one instruction here, which finds
// its inputs in 32 bytes of memory, leaves its result at their start, and leaves the x87's stack as it was.

bits x87(code, digit, at, disp) = indirect(32, 0, code, digit, at, disp, none, 0);
bits load_both(at) = x87(0xdb, 5, at, 16) x87(0xdb, 5, at, 0);

for (I, name, digit, value) in [(Add, "fadd", 0, fadd), (Multiply, "fmul", 1, fmul), (Subtract, "fsub", 4, fsub), (Divide, "fdiv", 6, fdiv)] {
    inst X87#I(at: R64) {
        asm  "fldt 16(%{at})" "fldt (%{at})" "{name} %st(1), %st" "fstpt (%{at})" "fstp %st(0)"
        bits load_both(at) (0xd8):8 11 digit:3 001 x87(0xdb, 7, at, 0) (0xddd8):16
        does store(at, value(load(at, 10), load(at + 16, 10)))
    }
}
for (I, get, get_code, get_digit, put, put_code, put_digit, value) in [
    (FromSingle, "flds", 0xd9, 0, "fstpt", 0xdb, 7, fconvert(load32(at), 80)),
    (FromDouble, "fldl", 0xdd, 0, "fstpt", 0xdb, 7, fconvert(load64(at), 80)),
    (FromInteger, "fildll", 0xdf, 5, "fstpt", 0xdb, 7, signed_to_float(load64(at), 80)),
    (ToSingle, "fldt", 0xdb, 5, "fstps", 0xd9, 3, fconvert(load(at, 10), 32)),
    (ToDouble, "fldt", 0xdb, 5, "fstpl", 0xdd, 3, fconvert(load(at, 10), 64)),
] {
    inst X87#I(at: R64) {
        asm  "{get} (%{at})" "{put} (%{at})"
        bits x87(get_code, get_digit, at, 0) x87(put_code, put_digit, at, 0)
        does store(at, value)
    }
}
/// Gives the status word, which has the flags of a comparison at bits 14, 10 and 8.
inst X87Compare(out status: A16, at: R64) {
    asm  "fldt 16(%{at})" "fldt (%{at})" "fucompp" "fnstsw %{status}"
    bits load_both(at) (0xdae9dfe0):32
    does {
        let order = float_flags(load(at, 10), load(at + 16, 10));
        status = undefined(1) ++ order[2] ++ undefined(3) ++ order[1] ++ undefined(1) ++ order[0] ++ undefined(8)
    }
}

// A function returns its result at the top of the stack, and the second half of a complex one below that.
fixed register st0..st1: 80;
inst X87Push(at: R64) { asm "fldt (%{at})"  bits x87(0xdb, 5, at, 0)  does { st0 = load(at, 10); st1 = st0 } }
inst X87PushBelow(at: R64) { asm "fldt (%{at})" "fxch"  bits x87(0xdb, 5, at, 0) (0xd9c9):16  does st1 = load(at, 10) }
inst X87Pop(at: R64) { asm "fstpt (%{at})"  bits x87(0xdb, 7, at, 0)  does { store(at, st0); st0 = st1 } }

legalize G_PHI, G_IMPLICIT_DEF, G_FREEZE, G_SELECT, G_LOAD, G_STORE { soften f80; }
legalize G_FADD, G_FSUB, G_FMUL, G_FDIV { custom f80; }
legalize G_FCMP { custom s1, f80; }
legalize G_FPEXT { custom f80, real; libcall "__extendxftf2" f128, f80; }
legalize G_FPTRUNC { custom real, f80; libcall "__truncxfhf2" f16, f80; libcall "__trunctfxf2" f80, f128; }
legalize G_SITOFP { custom f80, s64; widen f80, below s64 to s64; widen f80, s65_127; libcall "__floattixf" f80, s128; }
legalize G_UITOFP { widen f80, below s128 to s128; libcall "__floatuntixf" f80, s128; }
// The x87 converts in the program's rounding mode, and so the library does these.
legalize G_FPTOSI { widen below s128, f80 to s128; libcall "__fixxfti" s128, f80; }
legalize G_FPTOUI { widen below s128, f80 to s128; libcall "__fixunsxfti" s128, f80; }

routine "__extendxftf2" = G_FPEXT f128, f80;
routine "__truncxfhf2" = G_FPTRUNC f16, f80;
routine "__trunctfxf2" = G_FPTRUNC f80, f128;
routine "__floattixf" = G_SITOFP f80, s128;
routine "__floatuntixf" = G_UITOFP f80, s128;
routine "__fixxfti" = G_FPTOSI s128, f80;
routine "__fixunsxfti" = G_FPTOUI s128, f80;

include <generic/legalize/math.pat>;
for (G, name) in math_functions {
    routine "{name}l" = G f80;
    legalize G { libcall "{name}l" f80; libcall "{name}f128" f128; }
}
routine "roundevenl" = G_INTRINSIC_ROUNDEVEN f80;
legalize G_INTRINSIC_ROUNDEVEN { libcall "roundevenl" f80; }
