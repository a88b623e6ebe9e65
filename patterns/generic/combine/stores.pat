// Stores that need less of their value, that are overwritten, or that merge with a neighbour.

combine truncating_store: G_STORE(narrow @ G_TRUNC(x:accessed_int), p) mem(8 * size <= width(narrow)) => G_STORE(x, p);
for EXT in [G_ZEXT_INREG, G_SEXT_INREG] {
    combine store_below_extension: G_STORE:accessed_int(EXT(x, n), p) mem(8 * size <= n) => G_STORE(x, p);
}
combine store_below_mask: G_STORE:accessed_int(G_AND(x, const m), p) mem(8 * size <= ctz(~m)) => G_STORE(x, p);

for n in [1, 2, 4] {
    combine overwritten_store over truncating_store, store_below_extension:
        last @ G_STORE:accessed_lane(x, q) mem(size == n) after G_STORE(_, p) mem(size <= n) if distance(p, q) == 0
        => G_STORE(x, q) mem(from = last);
}

/// The bits of `x` from `at` up.
pattern part(x, at) {
    x with at = 0;
    G_LSHR(x, const by) with at = unsigned(by);
}
/// Likewise of `x` with its bytes reversed.
pattern reversed_part(x, at) {
    G_BSWAP(x) with at = 0;
    G_LSHR(G_BSWAP(x), const by) with at = unsigned(by);
}

fn joined(low, high, bytes) = unsigned(high) << 8 * bytes | unsigned(low) & low_mask(8 * bytes);

types accessed_constant = accessed_int | ptr;

// Stores merge two at a time, and the one to the lower address may come first or last.
list orders = [(high, low, earlier, 1), (low, high, later, -1)];
for n in [1, 2] {
    for (now, before, access, direction) in orders {
        combine merge_constant_stores:
            later @ G_STORE:accessed_constant(const now, to_#now) mem(size == n) after earlier @ G_STORE:accessed_constant(const before, to_#before) mem(size == n)
            if distance(to_#before, to_#now) == direction * n
            => G_STORE(G_CONSTANT:s32(sext(zext(joined(low, high, n), 32), 0)), to_low) mem(from = access, size = 2 * n);
        combine merge_stores:
            later @ G_STORE:accessed_int(part(x, now), to_#now) mem(size == n) after earlier @ G_STORE:accessed_int(part(x, before), to_#before) mem(size == n)
            if low <u width(x) && high == low + 8 * n && width(x) >= 16 * n && distance(to_#before, to_#now) == direction * n
            => G_STORE(G_LSHR(x, low), to_low) mem(from = access, size = 2 * n);
    }
}
for (now, before, access, direction) in orders {
    combine merge_reversed_bytes:
        later @ G_STORE:accessed_int(part(x, now), to_#now) mem(size == 1) after earlier @ G_STORE:accessed_int(part(x, before), to_#before) mem(size == 1)
        if high <u width(x) && high & 7 == 0 && low == high + 8 && low + 8 <= width(x) && width(x) % 16 == 0
            && distance(to_#before, to_#now) == direction
        => G_STORE(G_LSHR(G_BSWAP(x), width(x) - 8 - low), to_low) mem(from = access, size = 2);
    combine merge_reversed_halves:
        later @ G_STORE:accessed_int(reversed_part(x, now), to_#now) mem(size == 2)
        after earlier @ G_STORE:accessed_int(reversed_part(x, before), to_#before) mem(size == 2)
        if low <u width(x) && high == low + 16 && width(x) >= 32 && distance(to_#before, to_#now) == direction * 2
        => G_STORE(G_LSHR(G_BSWAP(x), low), to_low) mem(from = access, size = 4);
}
