include "../machine.pat";

include "include_cycle.pat";
include "absent.pat";
