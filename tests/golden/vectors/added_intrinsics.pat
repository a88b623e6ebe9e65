// An intrinsic that takes no Rust, one that takes over from a shipped one, and one with a mistake.
intrinsic own_doubled(x: int_vector, const saturates) => if saturates { G_SADDSAT(x, x) } else { G_SHL(x, 1) };
intrinsic arm_mve_vhadd(a: v4s32, b, const u) if u == 2 => own_doubled(G_XOR(a, b), 0);
intrinsic own_untyped(x) => G_ADD(G_ZEXT(x), 1);
