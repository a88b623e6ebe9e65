include "../machine.pat";

select first: G_ADD:s32(a, b) -> ADD(a, b);
select fine: G_SUB:s32(a, b) => SUB(a, b);
select second: G_MUL:s32(a, b => MUL(a, b);
select third: G_SHL:s32(a, b) => SHL(a, b)
select also_fine: G_LSHR:s32(a, b) => SHR(a, b);
