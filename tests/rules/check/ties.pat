include "../machine.pat";

select left_shifted: G_SUB:s32(G_SHL(a, n), b) => SUB(SHL(a, n), b);
select right_shifted: G_SUB:s32(a, G_SHL(b, n)) => SUB(a, SHL(b, n));
