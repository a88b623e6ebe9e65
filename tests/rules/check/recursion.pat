include "../machine.pat";

fn forever(x) = forever(x) + 1;
pattern endless(x) { G_ADD(endless(x), 1); }
combine function: G_SUB(x, const c) if forever(c) == 0 => x;
combine nested: G_MUL(endless(x), 1) => x;
