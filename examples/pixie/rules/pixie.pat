// Pixie, a made-up 64-bit core for compute kernels.

include "machine.pat";
include "arithmetic.pat";
include "memory.pat";
include "control.pat";

// The clauses above say what is legal. These turn everything else into that.
types least_int = s64;
types widest_int = s64;
include <generic/legalize.pat>;
include <generic/select.pat>;
include <generic/combine.pat>;
