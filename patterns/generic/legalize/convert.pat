// Extensions and truncations, among them those that take the pieces out of wrappers.

for extend in [G_ANYEXT, G_ZEXT, G_SEXT] {
    widen wider_extension: extend(x) => G_TRUNC(extend:wide(x));
}

lower truncate_once: G_TRUNC(G_TRUNC(x)) => G_TRUNC(x);
lower unwrap: d @ G_ANYEXT(G_TRUNC(x)) if width(d) == width(x) => x;
lower unwrap_and_truncate: d @ G_ANYEXT(G_TRUNC(x)) if width(d) < width(x) => G_TRUNC(x);
lower unwrap_and_extend: d @ G_ANYEXT(G_TRUNC(x)) if width(d) > width(x) => G_ANYEXT(x);
lower unwrap_halves: G_UNMERGE_VALUES(G_MERGE_VALUES(low, high)) => (low, high);
lower constant_halves: G_UNMERGE_VALUES(x @ G_CONSTANT(_)) => (lo(x), hi(x));
lower copied: COPY(x) => x;
for promise in [G_ASSERT_ZEXT, G_ASSERT_SEXT] {
    lower promise_dropped: promise(x, _) => x;
}

for extend in [G_ZEXT, G_SEXT] {
    lower extend_in_register: d @ extend(x) => extend#_INREG(G_ANYEXT:d(x), width(x));
}
lower zero_extend_by_mask: G_ZEXT_INREG(x, n) if width(x) <= 128 => G_AND(x, low_mask(signed(n)));
lower sign_extend_by_shifts: G_SEXT_INREG(x, n) => G_ASHR(G_SHL(x, width(x) - n), width(x) - n);

narrow low_half: d @ G_TRUNC(x) if width(d) == half(x) => lo(x);
narrow part_of_low_half: d @ G_TRUNC(x) if width(d) < half(x) => G_TRUNC(lo(x));

for extend in [G_ANYEXT, G_ZEXT] {
    narrow zero_high_half: d @ extend(x) if width(x) == half(d) => G_MERGE_VALUES(x, 0);
    narrow extend_low_half: d @ extend(x) if width(x) < half(d) => G_MERGE_VALUES(extend:[half(d)](x), 0);
}
narrow sign_high_half: d @ G_SEXT(x) if width(x) == half(d) => G_MERGE_VALUES(x, G_ASHR(x, width(x) - 1));
narrow sign_extend_twice: d @ G_SEXT(x) if width(x) < half(d) => G_SEXT(G_SEXT:[half(d)](x));

for extend in [G_ZEXT, G_SEXT] {
    narrow within_low_half: extend#_INREG(x, n) if n < half(x) => extend(extend#_INREG(lo(x), n));
    narrow whole_low_half: extend#_INREG(x, n) if n == half(x) => extend(lo(x));
    narrow within_high_half: extend#_INREG(x, n) if n > half(x) => G_MERGE_VALUES(lo(x), extend#_INREG(hi(x), n - half(x)));
}

lower same_address: d @ G_ADDRSPACE_CAST(p) if width(d) == width(p) => G_INTTOPTR(G_PTRTOINT:[width(p)](p));
lower shorter_address: d @ G_ADDRSPACE_CAST(p) if width(d) < width(p) =>
    G_INTTOPTR(G_TRUNC:[width(d)](G_PTRTOINT:[width(p)](p)));
lower longer_address: d @ G_ADDRSPACE_CAST(p) if width(d) > width(p) =>
    G_INTTOPTR(G_ZEXT:[width(d)](G_PTRTOINT:[width(p)](p)));
