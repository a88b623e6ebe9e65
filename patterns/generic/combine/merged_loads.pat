// Neighbouring loads that are ORed together become one. They merge two at a time, so four bytes make two halves and
// then a word.

/// `bytes` from `p`, zero-extended and moved up by `at` bits.
pattern piece_in_order(access, p, bytes, at) {
    access @ G_ZEXTLOAD:accessed_int(p) mem(size == bytes) if one_use(access) with at = 0;
    moved @ G_SHL(access @ G_ZEXTLOAD:accessed_int(p) mem(size == bytes), const by) if one_use(access) && one_use(moved)
        with at = unsigned(by);
}

/// Likewise, with the first byte highest.
pattern piece_reversed(access, p, bytes, at) {
    G_BSWAP(access @ G_ZEXTLOAD:accessed_int(p) mem(size == bytes)) if one_use(access) with at = width(access) - 8 * bytes;
    G_LSHR(G_BSWAP(access @ G_ZEXTLOAD:accessed_int(p) mem(size == bytes)), const by)
        if one_use(access) && unsigned(by) <=u width(access) - 8 * bytes
        with at = width(access) - 8 * bytes - unsigned(by);
}

// Either of two operands of a chain of ORs may hold the first piece.
pattern chain(rest, a, b) {
    G_OR(inner @ G_OR(rest, a), b) if one_use(inner);
    G_OR(inner @ G_OR(rest, b), a) if one_use(inner);
}

fn adjoin(p, q, low, high, n) = high == low + 8 * n && distance(p, q) == n;
fn can_reverse(x, low, n) = width(x) % 16 == 0 && low + 16 * n <= width(x);

for (n, backwards) in [(1, in_order), (2, reversed), (4, reversed)] {
    combine merge_into_whole: G_OR(piece_in_order(first, p, n, low), piece_in_order(_second, q, n, high))
        if low == 0 && width(first) == 16 * n && adjoin(p, q, low, high, n)
        => G_LOAD(p) mem(from = first, size = 2 * n);
    combine merge_loads: G_OR(piece_in_order(first, p, n, low), piece_in_order(_second, q, n, high))
        if width(first) > 16 * n && adjoin(p, q, low, high, n)
        => G_SHL(G_ZEXTLOAD(p) mem(from = first, size = 2 * n), low);
    combine merge_loads_in_chain: chain(rest, piece_in_order(first, p, n, low), piece_in_order(_second, q, n, high))
        if width(first) > 16 * n && adjoin(p, q, low, high, n)
        => G_OR(rest, G_SHL(G_ZEXTLOAD(p) mem(from = first, size = 2 * n), low));

    combine merge_into_reversed_whole: G_OR(piece_#backwards(first, p, n, high), piece_#backwards(_second, q, n, low))
        if low == 0 && width(first) == 16 * n && adjoin(p, q, low, high, n)
        => G_BSWAP(G_LOAD(p) mem(from = first, size = 2 * n));
    combine merge_reversed_loads: G_OR(piece_#backwards(first, p, n, high), piece_#backwards(_second, q, n, low))
        if width(first) > 16 * n && adjoin(p, q, low, high, n) && can_reverse(first, low, n)
        => G_LSHR(G_BSWAP(G_ZEXTLOAD(p) mem(from = first, size = 2 * n)), width(first) - 16 * n - low);
    combine merge_reversed_loads_in_chain: chain(rest, piece_#backwards(first, p, n, high), piece_#backwards(_second, q, n, low))
        if width(first) > 16 * n && adjoin(p, q, low, high, n) && can_reverse(first, low, n)
        => G_OR(rest, G_LSHR(G_BSWAP(G_ZEXTLOAD(p) mem(from = first, size = 2 * n)), width(first) - 16 * n - low));
}
