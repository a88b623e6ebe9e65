// x86-64, with the System V convention.
//
// An instruction's name has its width in bits, and then what it takes: `r` a register, `i` an immediate, `m` memory at
// a base and an index, `g` memory at a global. As in Intel's manuals, the destination comes first in the name.

include "machine.pat";
include "files.pat";
include "encoding.pat";
include "addresses.pat";
include "flags.pat";

include "moves.pat";
include "memory.pat";
include "arithmetic.pat";
include "multiply.pat";
include "shifts.pat";
include "counts.pat";
include "float.pat";
include "x87.pat";
include "compare.pat";
include "conditional.pat";
include "branches.pat";
include "atomics.pat";
include "calls.pat";
include "system.pat";
include "long_jumps.pat";
include "inline_assembly.pat";

include "legalize.pat";
include "syntax.pat";
include <generic/legalize.pat>;
include <generic/select.pat>;
include <generic/combine.pat>;
