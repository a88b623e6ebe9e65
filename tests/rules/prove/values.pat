include "../machine.pat";

select swapped: G_SUB:s32(a, b) => SUB(b, a);
select upper_bits: G_LSHR:s8(a, n) => SHR(a, n);
select branch: G_BRCOND(G_ICMP(ult, a:s32, b), to) => JUMPIF(LESS(a, b), to);
combine known_bits: G_AND(x, const m) if known_one(x) | m == all_ones => x;
combine extension: G_ZEXT:s32(x:s8) => G_ANYEXT(x);
combine unasked_fusion: G_FADD:f32(G_FMUL(a, b), c) => G_FMA(a, b, c);
combine third unproved "too hard for a solver": G_UDIV:s32(x, 3) => G_UMULH(x, 0x55555556);
