// Loads that extend, shrink, merge, or give way to what was just stored.

list loads = [G_LOAD, G_ZEXTLOAD, G_SEXTLOAD];

for (EXT, LOAD) in [(G_ZEXT, G_ZEXTLOAD), (G_SEXT, G_SEXTLOAD)] {
    combine extending_load: EXT:accessed_int(x @ G_LOAD:accessed_int(p) mem(8 * size == width(x))) if one_use(x) => LOAD(p);
}

for (EXT, LOAD, OTHER) in [(G_ZEXT_INREG, G_ZEXTLOAD, G_SEXTLOAD), (G_SEXT_INREG, G_SEXTLOAD, G_ZEXTLOAD)], OLD in [G_LOAD, OTHER] {
    combine extend_load: EXT(x @ OLD:accessed_int(p) mem(8 * size == n), n) if one_use(x) => LOAD(p);
}

for OLD in loads {
    for (EXT, LOAD) in [(G_ZEXT_INREG, G_ZEXTLOAD), (G_SEXT_INREG, G_SEXTLOAD)] {
        combine narrow_load: EXT(x @ OLD:accessed_int(p) mem(8 * size > n), n) if n in [8, 16, 32] && one_use(x)
            => LOAD(p) mem(size = n >> 3);
    }
    combine narrow_masked_load: G_AND(x @ OLD:accessed_int(p) mem(8 * size >= popcount(m)), const m)
        if m in [0xff, 0xffff] && m != all_ones && one_use(x)
        => G_ZEXTLOAD(p) mem(size = popcount(m) >> 3);
}

for (SHIFT, LOAD) in [(G_LSHR, G_ZEXTLOAD), (G_ASHR, G_SEXTLOAD)] {
    combine load_top_bytes: SHIFT(x @ G_LOAD:accessed_int(p) mem(size == type), const by)
        if by > 0 && by & 7 == 0 && width(x) - unsigned(by) in [8, 16, 32] && one_use(x)
        => LOAD(G_PTR_ADD(p, unsigned(by) >> 3)) mem(offset = unsigned(by) >> 3, size = width(x) - unsigned(by) >> 3);
}

// A load gives what was just stored there.
combine forward_store: x @ G_LOAD(q) mem(8 * size == width(x)) after G_STORE(v, p) mem(8 * size == width(x))
    if distance(p, q) == 0
    => v;
for bytes in [1, 2] {
    for (LOAD, EXT) in [(G_ZEXTLOAD, G_ZEXT_INREG), (G_SEXTLOAD, G_SEXT_INREG)] {
        combine forward_narrow_store: LOAD(q) mem(size == bytes) after G_STORE(v, p) mem(size >= bytes)
            if distance(p, q) == 0
            => EXT(v, 8 * bytes);
    }
}

for OLD in loads {
    combine load_inner_bytes: and_mask(field @ G_LSHR(x @ OLD:accessed_int(p) mem(8 * size >= unsigned(by) + popcount(m)), const by), m)
        if m in [0xff, 0xffff] && by & 7 == 0 && by > 0 && unsigned(by) + popcount(m) <= width(x) && one_use(field) && one_use(x)
        => G_ZEXTLOAD(G_PTR_ADD(p, unsigned(by) >> 3)) mem(offset = unsigned(by) >> 3, size = popcount(m) >> 3);
}

// A float whose bits are all that is wanted need not pass through the floating-point registers.
for (Bits, Float, bytes) in [(s16, f16, 2), (s32, f32, 4)] {
    combine load_bits: G_BITCAST:Bits(x @ G_LOAD:Float(p) mem(size == bytes)) if one_use(x) => G_LOAD(p);
    combine constant_bits: G_BITCAST:Bits(G_FCONSTANT:Float(k)) => k;
}
