// GCC's constraints, register names and operand modifiers.

class Lettered: s64 = rax, rcx, rdx, rbx;
class Legacy: s64 = Lettered, rsi, rdi, rbp;
class Named: s64 = R64, rsp;

/// For an output such as `@ccz`. Several may read the flags, so it keeps them.
inst Truth(out d: A32, cc: Cond, flags: Flags) {
    asm  "set{cc} %al" "movzbl %al, %eax"
    bits (0x0f):8 1001 cc:4 (0xc0):8 (0x0fb6c0):24
    does d = zext(holds(cc, flags), 32)
}

inline_assembly {
    register "r", "q", "l": R64;
    register "Q": Lettered;
    register "R": Legacy;
    register "x", "v": XMM(f16, f32, f64, f128);
    named Named, XMM(f16, f32, f64, f128);
    flag_output Truth(condition, rflags);

    number "I": n in 0..32;
    number "J": n in 0..64;
    number "K": is_byte(n);
    number "L": n in [0xff, 0xffff, 0xffff_ffff];
    number "M": n in 0..4;
    number "N": n in 0..256;
    number "O": n in 0..128;
    number "e": imm64(n);
    number "Z": n >> 32 == 0;

    alias cc, flags, eflags, esp: rflags, rflags, rflags, rsp;
    alias ymm0..ymm15, zmm0..zmm15: xmm0..xmm15;
    alias "@ccz", "@ccnz", "@ccc", "@ccnc", "@ccnae", "@ccnb", "@ccna", "@ccnbe", "@ccnge", "@ccnl", "@ccng", "@ccnle":
        "@cce", "@ccne", "@ccb", "@ccae", "@ccb", "@ccae", "@ccbe", "@cca", "@ccl", "@ccge", "@ccle", "@ccg";
    // Compiled code keeps nothing in these from one operation to the next.
    unused dirflag, fpsr, fpcr, mxcsr, st, mm0..mm7, k0..k7, xmm16..xmm31,
        "st(0)", "st(1)", "st(2)", "st(3)", "st(4)", "st(5)", "st(6)", "st(7)";

    modifier "", "b", "w", "k", "q", memory: "(%", operand, ")";
    modifier "H", memory: "8(%", operand, ")";
    modifier "", "b", "w", "k", "q", number: "$", operand;
    modifier "", symbol: "$", operand;
    modifier "c", "P", "a", number: operand;
    modifier "c", "P", symbol: operand;
    modifier "a", symbol: operand, "(%rip)";
    modifier "a", "P": "(%", operand, ")";
    modifier "n", number: -n;
    modifier "V": operand;
    modifier "A": "*%", operand;
    modifier "", R64, "/8": "%", R8;
    modifier "", R64, "/16": "%", R16;
    modifier "", R64, "/32": "%", R32;
    modifier "b", R64: "%", R8;
    modifier "w", R64: "%", R16;
    modifier "k", R64: "%", R32;
    modifier "", "q", Named: "%", operand;
    modifier "", "x", XMM: "%", operand;
}
