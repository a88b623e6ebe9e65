// MVE, for Cortex-M55.

include "machine.pat";
include "moves.pat";
include "constants.pat";
include "arithmetic.pat";
include "exact.pat";
include "narrowing.pat";
include "shifts.pat";
include "long_shifts.pat";
include "float.pat";
include "convert.pat";
include "complex.pat";
include "predicates.pat";
include "memory.pat";
include "scattered.pat";
include "interleaved.pat";
include "reduce.pat";
include "tail.pat";
include "idioms.pat";
include "sums.pat";
include "intrinsics/all.pat";
