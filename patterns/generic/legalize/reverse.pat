// For a target that can reverse bytes but not bits: within each byte, exchanges the halves, their pairs and their bits.

lower reverse_within_bytes: G_BITREVERSE(x) if width(x) in [32, 64] => {
    let bytes = G_BSWAP(x);
    let fours = G_OR(G_AND(G_LSHR(bytes, 4), 0x0f0f_0f0f_0f0f_0f0f), G_SHL(G_AND(bytes, 0x0f0f_0f0f_0f0f_0f0f), 4));
    let twos = G_OR(G_AND(G_LSHR(fours, 2), 0x3333_3333_3333_3333), G_SHL(G_AND(fours, 0x3333_3333_3333_3333), 2));
    G_OR(G_AND(G_LSHR(twos, 1), 0x5555_5555_5555_5555), G_SHL(G_AND(twos, 0x5555_5555_5555_5555), 1))
};
