// GCC's constraints, register names and operand modifiers.

class FirstEight: f128 = v0..v7;
class FirstSixteen: f128 = v0..v15;
class EightToEleven: s64 = x8..x11;
class TwelveToFifteen: s64 = x12..x15;

fn is_one_halfword(v) = v & ~0xffff == 0 || v & ~(0xffff << 16) == 0 || v & ~(0xffff << 32) == 0 || v << 16 == 0;

inline_assembly {
    // Pairs start at an even number, as GCC gives them, among the registers that a call may change.
    register "r": GPR, pair(x0, x2, x4, x6, x8);
    register "w": FPR(f16, f32, f64), Quad;
    register "x": FirstSixteen(f16, f32, f64), FirstEight;
    register "y": FirstEight(f16, f32, f64, f128);
    register "Uci": EightToEleven;
    register "Ucj": TwelveToFifteen;
    named GPR_SP, FPR(f16, f32, f64, f128);
    flag_output CSET(condition, nzcv);

    number "I": add_imm(n);
    number "J": add_imm(-n);
    number "K": W_bitmask(n);
    number "L": X_bitmask(n);
    number "M": W_bitmask(n) || is_one_halfword(n & 0xffff_ffff) || is_one_halfword(~n & 0xffff_ffff);
    number "N": X_bitmask(n) || is_one_halfword(n) || is_one_halfword(~n);
    number "Z", "z": n == 0;
    symbol "S";

    alias w0..w30, r0..r30: x0..x30;
    alias b0..b31, h0..h31, s0..s31, d0..d31, q0..q31, z0..z31: v0..v31;
    alias fp, lr, wsp, cc: x29, x30, sp, nzcv;
    alias "@cccs", "@cccc": "@cchs", "@cclo";
    // The zero register, and those of the scalable vectors and matrices.
    unused xzr, wzr, p0..p15, pn0..pn15, ffr, za, zt0, fpmr;

    modifier "", memory: "[", operand, "]";
    modifier "a", number: operand;
    modifier "a", symbol: operand;
    modifier "a": "[", operand, "]";
    modifier "c": operand;
    modifier "", number, "z": "xzr" if n == 0;
    modifier "w", number: "wzr" if n == 0;
    modifier "x", number: "xzr" if n == 0;
    modifier "w", "x", number: operand;
    modifier "n", number: -n;
    modifier "A", symbol: operand;
    modifier "L", symbol: ":lo12:", operand;
    modifier "w", GPR: "w", n;
    modifier "x", GPR_SP: operand;
    modifier "H", GPR: next if n < 30;
}
for part in ["b", "h", "s", "d", "q", "z"] { inline_assembly { modifier part, FPR: part, n; } }
