// MVE, for Cortex-M55.

include "machine.pat";
include "moves.pat";
include "arithmetic.pat";
include "float.pat";
include "predicates.pat";
include "memory.pat";
include "reduce.pat";
include "tail.pat";
