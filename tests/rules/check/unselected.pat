include "../machine.pat";

legalize G_ADD, G_SUB { legal s32; }
legalize G_LOAD { legal s32 mem(size == 4); }
legalize G_MUL { legal s32; }

select add: G_ADD:s32(a, b) => ADD(a, b);
select load: G_LOAD:s32(p) mem(size == 4, align >= 4) => LOAD(p, 0);
select multiply: G_MUL:s32(a, b) if has(divide) => MUL(a, b);
