include "../machine.pat";

select too_few: G_ADD:s32(a) => ADD(a, a);
select too_many: G_SUB:s32(a, b) => SUB(a, b, b);
combine function: G_MUL(x, const c) if is_power_of_two(c, 2) => x;
