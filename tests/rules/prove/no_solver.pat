//! --solver ./no-such-solver
include "../machine.pat";

select add: G_ADD:s32(a, b) => ADD(a, b);
