// Right rules that are close to the wrong ones on flags, freezes, orderings and widths.

combine one_step: inbounds G_PTR_ADD:ptr32(inbounds G_PTR_ADD(p, a), b) => inbounds G_PTR_ADD(p, G_ADD(a, b));
combine as_number: G_PTR_ADD:ptr32(p, G_SUB(a, G_PTRTOINT(p))) => G_INTTOPTR(a);
combine commuted: contract G_FMUL:f32(a, b) => contract G_FMUL(b, a);
combine plus_zero: nsz G_FADD:f16(x, G_FCONSTANT(0)) => x;

combine pushed: G_FREEZE(G_XOR(a, const k)) => G_XOR(G_FREEZE(a), k);
combine any_number: G_FREEZE:s32(G_IMPLICIT_DEF()) => 0;

combine stronger: G_FENCE(acquire, scope) => G_FENCE(seq_cst, scope);
combine in_halves: G_FENCE(acq_rel, 1) => { G_FENCE(release, 1); G_FENCE(acquire, 1) };
combine by_exchange: G_STORE:s32(x, p) mem(size == 4, atomic, !volatile) => { G_ATOMICRMW_XCHG(p, x) };

// These hold at every width up to 2,048 bits.
lower by_complement: G_SUB(a, b) => G_XOR(G_ADD(G_XOR(a, -1), b), -1);
narrow unsigned_halves: G_ICMP(ult, a:huge, b)
    => G_SELECT(G_ICMP(eq, hi(a), hi(b)), G_ICMP(ult, lo(a), lo(b)), G_ICMP(ult, hi(a), hi(b)));
combine doubled_lanes: G_ADD:vector(x, x) if width(x) > 1 => G_SHL(x, 1);

// This is proved up to 64 bits, and counts as tested.
combine high_of_double unproved above s64 "the product is too wide": G_UMULH(x, 2) if width(x) > 2 => G_LSHR(x, width(x) - 1);
