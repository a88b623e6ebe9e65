// What people write in A64, beyond what the compiler prints.

// The compiler allocates neither the zero register nor the stack pointer, so here a register is a letter and a number.
// Both are encoded as 31, and each operand takes one of them.
imm OrZero: 64 range 0..32;
imm OrStack(v): 64 range 0..33 if v != 31 encode if v == 32 { 31 } else { v };

syntax {
    optional "#";
    synonym xzr, wzr, sp, wsp: x31, w31, x32, w32;
    synonym fp, lr, ip0, ip1: x29, x30, x16, x17;
    synonym cs, cc: hs, lo;
    synonym "armv8.1-a", "armv8.2-a", "armv8.3-a", "armv8.4-a", "armv8.5-a", "armv8.6-a", "armv8.7-a", "armv8.8-a", "armv9-a":
        "v8.1a", "v8.2a", "v8.3a", "v8.4a", "v8.5a", "v8.6a", "v8.7a", "v8.8a", "v9a";
}

include "arithmetic.pat";
include "memory.pat";
include "branches.pat";
include "system.pat";
include "float.pat";
