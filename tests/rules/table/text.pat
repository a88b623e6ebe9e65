//! --stage select
include "../machine.pat";

select add: G_ADD:s32(a, b) => ADD(a, b);
select add_byte: G_ADD:s32(a, const k) => ADDI(a, k);
select load: G_LOAD:s32(p) mem(size == 4, align >= 4) => LOAD(p, 0);
