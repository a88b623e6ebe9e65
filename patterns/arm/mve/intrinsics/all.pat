// The intrinsics of `arm_mve.h`, as the generic vector code from which rules make those instructions.
//
// A constant `u` says that lanes are unsigned. A predicated form has a mask, and then perhaps what the other lanes get.

types float_vector = v4f32 | v8f16;
types mve_vector = int_vector | float_vector;
types lane_mask = v16s1 | v8s1 | v4s1;

intrinsic _bits(x) => G_BITCAST:[lanes(x), width(x)](x);
intrinsic _extend(x, const bits, const u) => if u { G_ZEXT:[lanes(x), bits](x) } else { G_SEXT:[lanes(x), bits](x) };
// The low bits of a word in every lane.
intrinsic _spread(word: s32) -> d => { let low = G_TRUNC:[width(d)](word); G_BUILD_VECTOR(low) };

include "predicates.pat";
include "lanewise.pat";
include "across.pat";
include "memory.pat";
