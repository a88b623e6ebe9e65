// Thumb-2 and Thumb-1, for ARMv7-A and Cortex-M.
//
// An instruction's name ends in what it takes: `r` a register, `i` an immediate, `s` a shifted register. One that
// starts with `t` has 16 bits, and one with `cc` brings its own IT. One whose `asm` has `{?}` can stand under an IT.

include "machine.pat";
include "files.pat";
include "operands.pat";
include <generic/nzcv.pat>;
include <generic/combine.pat>;
include <generic/saturation.pat>;

include "moves.pat";
if has(thumb2) {
    include "arithmetic.pat";
    include "shifts.pat";
    include "multiply.pat";
    include "bits.pat";
    include "compare.pat";
    include "conditional.pat";
    include "branches.pat";
    include "memory.pat";
    include "multiple.pat";
    include "dsp.pat";
    include "wide.pat";
    include "guarded.pat";
    include "loops.pat";
}
include "divide.pat";
include "pairs.pat";
include "jumps.pat";
include "lanes.pat";
include "parallel.pat";
include "float.pat";
include "half.pat";
include "short.pat";
include "pools.pat";

include "calls.pat";
include "frame.pat";
include "atomics.pat";
include "system.pat";
if has(thumb2) { include "coprocessors.pat"; }
include "special_registers.pat";
include "security.pat";
include "float_mode.pat";
if has(thumb2_basics) { include "exclusives.pat"; }
include "long_jumps.pat";
include "counts.pat";
include "inline_assembly.pat";
include "mve/all.pat";
if !has(thumb2) { include "thumb1/all.pat"; }
include "legalize.pat";
include "syntax/all.pat";

include <generic/legalize.pat>;
include <generic/select.pat>;
