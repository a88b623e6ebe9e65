include "../machine.pat";

imm byte range 0..16;
select sum: G_ADD:s32(a, b) => ADD(a, b);
select sum: G_SUB:s32(a, b) => SUB(a, b);
