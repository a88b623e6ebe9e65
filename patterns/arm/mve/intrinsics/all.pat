// The intrinsics of `arm_mve.h`, as generic vector code, or as the opcodes that stand for their instructions.
//
// A constant `u` says that lanes are unsigned. A predicated form has a mask, and then perhaps what the other lanes get.

types mve_vector = full_vector;
types lane_mask = v16s1 | v8s1 | v4s1 | v2s1;

intrinsic _bits(x) => G_BITCAST:[lanes(x), width(x)](x);
intrinsic _extend(x, const bits, const u) => if u { G_ZEXT:[lanes(x), bits](x) } else { G_SEXT:[lanes(x), bits](x) };
intrinsic _all_lanes(x) => G_BUILD_VECTOR:[lanes(x), 1](-1);
// The low bits of a word in every lane.
intrinsic _spread(word: s32) -> d => { let low = G_TRUNC:[width(d)](word); G_BUILD_VECTOR(low) };

include "predicates.pat";
include "lanewise.pat";
include "shifts.pat";
include "products.pat";
include "floats.pat";
include "chains.pat";
include "across.pat";
include "memory.pat";
