include "../machine.pat";

select bank: G_FADD:f32(a, b) => ADD(a, b);
select class: G_ADD:s32(a, b) => ADD(FADD(f0, f1), ADD(a, b));
select never: G_MUL:f32(a, b) => MUL(a, b);
combine mixed: G_SUB:s32(a, b) => G_TRUNC:s8(G_ADD(a, b));
select number: G_SHL:s32(a, 1) => ADD(a, 2);
select immediate: G_LSHR:s32(a, 0) => ADDI(a, 300);
select generic: G_ASHR:s32(a, b) => G_LSHR(a, b);
