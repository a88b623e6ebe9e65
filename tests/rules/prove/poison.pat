include "../machine.pat";

combine keeps_nsw: nsw G_ADD:s8(G_ADD(a, b), c) => nsw G_ADD(a, G_ADD(b, c));
combine wide_shift: G_SHL:s8(G_SHL(x, const a), const b) => G_SHL(x, a + b);
combine select_to_and: G_SELECT:s1(c, x, 0) => G_AND(c, x);
combine thaw: G_FREEZE:s8(x) => x;
combine divides_by_zero: G_MUL:s8(x, 0) => G_UREM(x, x);
