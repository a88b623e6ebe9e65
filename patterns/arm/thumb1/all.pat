// Thumb-1, for ARMv6-M and ARMv8-M Baseline: the instructions of `short.pat`, selected outright.
//
// Values live in r0 to r7. Nearly all arithmetic sets the flags, and shows that as a result which nothing reads. What the
// allocator may add between a compare and its branch, which is copies, spills and constants, leaves them alone.

include "constants.pat";
include "arithmetic.pat";
include "bits.pat";
include "compare.pat";
include "conditional.pat";
include "branches.pat";
include "memory.pat";
include "wide.pat";
