// A64, for ARMv8-A.
//
// An instruction's name has its size, `W` for 32 bits or `X` for 64, and then what it takes: `r` a register, `i` an
// immediate, `s` a shifted register, `x` an extended one.

include "machine.pat";
include "files.pat";
include <generic/nzcv.pat>;
include "operands.pat";

include "moves.pat";
include "arithmetic.pat";
include "multiply.pat";
include "bits.pat";
include "float.pat";
include "compare.pat";
include "conditional.pat";
include "branches.pat";
include "memory.pat";
include "atomics.pat";
include "calls.pat";
include "system.pat";
include "system_registers.pat";
include "float_mode.pat";
include "exclusives.pat";
include "counts.pat";
include "inline_assembly.pat";

include "legalize.pat";
include "syntax/all.pat";
include <generic/legalize.pat>;
include <generic/select.pat>;
include <generic/combine.pat>;
include <generic/saturation.pat>;
