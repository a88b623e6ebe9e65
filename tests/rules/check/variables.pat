include "../machine.pat";

select unbound: G_ADD:s32(left, right) => ADD(left, rihgt);
select unused: G_SUB:s32(a, b) => SUB(a, a);
select not_constant: G_MUL:s32(a, b) if b == 1 => ADDI(a, 0);
