// GCC's constraints, register names and operand modifiers.

class High: s32 = r12, lr, r8..r11;
class HighButLink: s32 = r12, r8..r11;
class LowSPR: f32 = s0..s15;
class LowDPR: f64 = d0..d7;

inline_assembly {
    // Pairs start at an even number, as GCC gives them, but have no register that may be reserved.
    register "r": GPR, pair(r0, r2, r4, r10) if thumb2;
    register "r": Low, pair(r0, r2, r4) if thumb1;
    register "l": Low, pair(r0, r2, r4);
    register "h": High if thumb2;
    register "h": HighButLink if thumb1;
    register "Te": Even;
    register "To": Odd;
    register "t", "w": SPR if fp32;
    register "t", "w": DPR if fp64;
    register "t", "w": QPR;
    register "x": LowSPR if fp32;
    register "x": LowDPR if fp64;
    register "x": LowQPR;
    named GPR_SP, pair(r0..r11), QPR;
    named SPR if fp32;
    named DPR if fp64;
    flag_output MOVcci(0, 1, condition, cpsr);

    number "I": mod_imm(n) if thumb2;
    number "J": n in -4095..4096 if thumb2;
    number "K": mod_imm(~n) if thumb2;
    number "L": mod_imm(-n) if thumb2;
    number "M": n in 0..33 || is_power_of_two(n[31:0]) if thumb2;
    number "I": n in 0..256 if thumb1;
    number "J": n in -255..0 if thumb1;
    number "K": is_shifted_byte(n[31:0]) if thumb1;
    number "L": n in -7..8 if thumb1;
    number "M": stack_offset(n) if thumb1;
    number "N": n in 0..32 if thumb1;
    number "O": n in -508..509 && n & 3 == 0 if thumb1;
    number "j": n in 0..65536;

    alias sb, sl, fp, ip, r13, r14, r15, p0: r9, r10, r11, r12, sp, lr, pc, vpr;
    alias cc, apsr, apsr_nzcv: cpsr;
    alias "@cccs", "@cccc": "@cchs", "@cclo";
    unused vfpcc, fpscr_nzcv, d16..d31, q8..q15;

    modifier "", memory: "[", operand, "]";
    modifier "", number: "#", operand;
    modifier "a", number: operand;
    modifier "a", symbol: operand;
    modifier "a": "[", operand, "]";
    modifier "c", "m", "P", "p", "Q", "q": operand;
    modifier "n", number: -n;
    modifier "B", number: ~n;
    modifier "L", number: n & 0xffff;
    modifier "H", "R", GPR: next if n < 12;
    modifier "M", GPR: "{", operand, ", ", next, "}" if n < 12;
    modifier "y", SPR: "d", n / 2, "[", n % 2, "]";
    modifier "e", QPR: "d", 2 * n;
    modifier "f", QPR: "d", 2 * n + 1;
}
