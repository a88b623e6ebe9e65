// What people write for RISC-V, beyond what the compiler prints.

include "riscv.pat";

legalize INLINEASM { custom; }
inline_assembly { register "r": GPR; named GPR; }

form() { asm "ebreak"  bits (0x00100073):32 }
syntax {
    synonym zero, a0..a1: x0, x10..x11;
    alias "neg {d}, {a}": "sub {d}, zero, {a}";
    alias "{any} {t}, ({base})": "{any} {t}, 0({base})";
}
