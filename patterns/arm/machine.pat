// The registers, and the types that they hold.

include "cpus.pat";

encoding 16;

register r0..r12: 32;
fixed register sp: 32 number 13;
register lr: 32 number 14;
fixed register pc: 32 number 15;
register s0..s31: 32;
register d0..d15: 64 over s0..s31;
// N, Z, C and V, from the top down.
register cpsr: 4;
// One bit for each byte lane, which parallel arithmetic sets and SEL reads.
fixed register apsr_ge: 4;

// The low registers come first, since 16-bit encodings need them.
class Low: s32 = r0..r7;
class GPR: s32 = Low, r12, lr, r8..r11;
class GPR_SP: s32 = GPR, sp;
class Base: s32 = GPR_SP, slots;
class SP: s32 = sp;
class Stack: s32 = sp, slots;
class IP: s32 = r12;
class SPR: f32 = s0..s31;
class DPR: f64 = d0..d15;
class Flags: s4 = cpsr;

types word = s32 | ptr32;
// These leave the upper bits of their register undefined.
types subword = s1 | s8 | s16;
types least_int = s32;
types widest_int = s32;
types core = word | subword;

// A float with no bank is softened to integers: doubles too, where the unit has single precision only.
bank gpr { core => Low needs thumb1; core => GPR; }
bank fpr { f16 => SPR needs mve_float; f32 => SPR needs fp32; f64 => DPR needs fp32, fp64; }
role compact: Low;
