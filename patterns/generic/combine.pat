// Rewrites that make generic code smaller or faster on any target.
//
// They run before legalisation and after it. A rule that merges, splits or resizes accesses fires only where the
// target has the new ones, and after legalisation every rule fires only where all that it makes is legal.

include "combine/shapes.pat";
include "combine/constants.pat";
include "combine/identities.pat";
include "combine/extensions.pat";
include "combine/shifts.pat";
include "combine/compares.pat";
include "combine/choices.pat";
include "combine/floats.pat";
include "combine/division.pat";
include "combine/pairs.pat";
include "combine/addresses.pat";
include "combine/loads.pat";
include "combine/merged_loads.pat";
include "combine/stores.pat";
