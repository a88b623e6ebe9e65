include "../machine.pat";

legalize G_ADD { legal s32; }
select add: G_ADD:s32(a, b) => ADD(a, b);
