include "../machine.pat";

select misaligned: G_LOAD:s32(p) mem(size == 4, align >= 2) => LOAD(p, 0);
select reads_more: G_ZEXTLOAD:s32(p) mem(size == 1, align >= 4) => LOAD(p, 0);
select writes_elsewhere: G_STORE:s32(x, p) mem(size == 4) => STORE(x, ADDI(p, 4));
combine overlaps: G_LOAD:s64(q) mem(size == 8) after G_STORE(v, p) mem(size == 8) if distance(p, q) == 1 => v;
combine untrue_operand: G_LSHR:s32(G_LOAD(p) mem(size == 4), 24) => G_ZEXTLOAD(G_PTR_ADD(p, 3)) mem(size = 1);
