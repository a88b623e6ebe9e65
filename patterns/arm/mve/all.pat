// MVE, for Cortex-M55.

include "machine.pat";
include "moves.pat";
include "arithmetic.pat";
include "exact.pat";
include "float.pat";
include "predicates.pat";
include "memory.pat";
include "scattered.pat";
include "interleaved.pat";
include "reduce.pat";
include "tail.pat";
include "idioms.pat";
include "sums.pat";
include "intrinsics/all.pat";
