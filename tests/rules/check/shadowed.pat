include "../machine.pat";

select any_sum: G_ADD:s32(a, b) => ADD(a, b);
select dearer_sum: G_ADD:s32(a, b) if one_use(a) => ADDI(ADD(a, b), 0);
legalize G_ADD { legal int; widen s8 to s32; }
select impossible: G_SUB:s32(a, b) if 1 > 2 => SUB(a, b);
