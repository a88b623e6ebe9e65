combine there: G_ADD(x, x) => G_SHL(x, 1);
combine back: G_SHL(x, 1) => G_ADD(x, x);
