// The registers. One name stands for each whole register, and an instruction says which part it means, as in `w{#d}`.

include "cpus.pat";

encoding 32;

register x0..x30: 64;
fixed register sp: 64 number 31;
register v0..v31: 128;
register nzcv: 4;

// x16 is kept free for frames, jump tables and thread-locals. x18 is the platform's.
role reserved: x16, x18;
class GPR: s64 = x8..x15, x0..x7, x17..x30, x16;
class GPR_SP: s64 = GPR, sp;
class Base: s64 = GPR_SP, slots;
class Scratch: s64 = x16;
class TailTarget: s64 = x17;
class FirstResult: s64 = x0;
// A callee keeps only the low halves of v8 to v15, so no value of 128 bits lives there.
class Quad: f128 = v0..v7, v16..v31;
class FPR: f128 = Quad, v8..v15;
class Flags: s4 = nzcv;

// A value narrower than its register leaves the upper bits undefined.
types doubleword = s64 | ptr64;
types subword = s1 | s8 | s16;
types in_word = subword | s32;
types core = in_word | doubleword;
types real = f32 | f64;
types short_float = f16 | real;

bank gpr { core => GPR; }
bank fpr { short_float => FPR; f128 => Quad; }

// The name's letter, the assembler's, the `sf` bit, the width, the types, and the one of them that is an integer.
list sizes = [(W, "w", 0, 32, s32, s32), (X, "x", 1, 64, doubleword, s64)];

// A result of `n` bits clears the rest of its register.
fn gpr(value, n) = zext(zext(value, n), 64);
fn fpr(value) = zext(value, 128);
