//! --timeout 0.2
include "../machine.pat";

combine third: G_UDIV:s64(x, 3) => G_LSHR(G_UMULH(x, 0xaaaaaaaaaaaaaaab), 1);
