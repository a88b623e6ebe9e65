// What becomes of an instruction that the target's own clauses do not mention. Include this after them, with:
//
//     types least_int = s32;   the narrowest integer that the target computes on
//     types widest_int = s32;  the widest

include "legalize/clauses.pat";
include "legalize/widen.pat";
include "legalize/narrow.pat";
include "legalize/lower.pat";
include "legalize/convert.pat";
include "legalize/float.pat";
