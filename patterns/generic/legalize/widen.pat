// Computing on a wider integer than the program's, and truncating the result.

widen wider_constant: G_CONSTANT(value) => G_TRUNC(G_CONSTANT:wide(value));
widen wider_undefined: G_IMPLICIT_DEF() => G_TRUNC(G_IMPLICIT_DEF:wide());
widen wider_freeze: G_FREEZE(x) => G_TRUNC(G_FREEZE(G_ANYEXT:wide(x)));
widen wider_select: G_SELECT(c, a, b) => G_TRUNC(G_SELECT(c, G_ANYEXT:wide(a), G_ANYEXT:wide(b)));

for (op, extend) in [
    (G_ADD, G_ANYEXT), (G_SUB, G_ANYEXT), (G_MUL, G_ANYEXT), (G_AND, G_ANYEXT), (G_OR, G_ANYEXT), (G_XOR, G_ANYEXT),
    (G_UDIV, G_ZEXT), (G_UREM, G_ZEXT), (G_UMIN, G_ZEXT), (G_UMAX, G_ZEXT), (G_USUBSAT, G_ZEXT),
    (G_SDIV, G_SEXT), (G_SREM, G_SEXT), (G_SMIN, G_SEXT), (G_SMAX, G_SEXT),
] {
    widen wider_binary: op(a, b) => G_TRUNC(op(extend:wide(a), extend:wide(b)));
}
// A constant gets the upper bits that make it small, or that leave those of the other operand alone.
for op in [G_ADD, G_MUL, G_AND] {
    widen wider_with_number: op(a, const c) if width(c) < 64
        => G_TRUNC(op(G_ANYEXT:wide(a), if width(c) == 1 { unsigned(c) } else { signed(c) }));
}
for op in [G_OR, G_XOR] {
    widen wider_with_bits: op(a, const c) if width(c) < 64
        => G_TRUNC(op(G_ANYEXT:wide(a), if width(c) > 8 && c == -1 { -1 } else { unsigned(c) }));
}
for (shift, extend) in [(G_SHL, G_ANYEXT), (G_LSHR, G_ZEXT), (G_ASHR, G_SEXT)] {
    widen wider_shift: shift(a, n) => G_TRUNC(shift(extend:wide(a), G_ZEXT:wide(n)));
}
for (op, extend) in [(G_CTPOP, G_ZEXT), (G_ABS, G_SEXT)] {
    widen wider_unary: op(x) => G_TRUNC(op(extend:wide(x)));
}
for op in [G_ZEXT_INREG, G_SEXT_INREG] {
    widen wider_in_register: op(x, n) => G_TRUNC(op(G_ANYEXT:wide(x), n));
}

widen wider_signed_compare: G_ICMP(p, a, b) if is_signed(p) => G_ICMP(p, G_SEXT:wide(a), G_SEXT:wide(b));
widen wider_compare: G_ICMP(p, a, b) if !is_signed(p) => G_ICMP(p, G_ZEXT:wide(a), G_ZEXT:wide(b));
for (extend, number, wanted) in [(G_SEXT, signed(c), is_signed(p)), (G_ZEXT, unsigned(c), !is_signed(p))] {
    widen wider_compare_with_number: G_ICMP(p, a, const c) if width(c) < 64 && wanted => G_ICMP(p, extend:wide(a), number);
}

widen wider_leading_zeros: G_CTLZ(x) => G_TRUNC(G_ADD(G_CTLZ(G_ZEXT:wide(x)), width(x) - wide));
widen wider_trailing_zeros: G_CTTZ(x) => G_TRUNC(G_UMIN(G_CTTZ(G_ANYEXT:wide(x)), width(x)));
for reverse in [G_BSWAP, G_BITREVERSE] {
    widen wider_reversal: reverse(x) => G_TRUNC(G_LSHR(reverse(G_ANYEXT:wide(x)), wide - width(x)));
}
for (high, extend) in [(G_UMULH, G_ZEXT), (G_SMULH, G_SEXT)] {
    widen wider_high_product unproved above s64 "a solver cannot follow such long products":
        high(a, b) => G_TRUNC(high(G_SHL(G_ANYEXT:wide(a), wide - width(a)), extend:wide(b)));
}

// With a bit to spare the sum cannot wrap, and only has to be clamped.
widen wider_unsigned_saturation: G_UADDSAT(a, b) => {
    let sum = G_ADD(G_ZEXT:wide(a), G_ZEXT:wide(b));
    G_TRUNC(G_UMIN(sum, G_ZEXT:wide(G_CONSTANT:a(-1))))
};
for (saturate, op) in [(G_SADDSAT, G_ADD), (G_SSUBSAT, G_SUB)] {
    widen wider_signed_saturation: saturate(a, b) => {
        let least = G_SHL(G_CONSTANT:wide(-1), width(a) - 1);
        G_TRUNC(G_SMAX(G_SMIN(op(G_SEXT:wide(a), G_SEXT:wide(b)), G_XOR(least, -1)), least))
    };
}

for load in [G_LOAD, G_ZEXTLOAD, G_SEXTLOAD] {
    widen wider_load: load(p) => G_TRUNC(load:wide(p));
}
widen wider_store: G_STORE(x, p) mem(8 * size <= width(x)) => G_STORE(G_ANYEXT:wide(x), p);
widen padded_store: G_STORE(x, p) mem(8 * size > width(x)) => G_STORE(G_ZEXT:wide(x), p);
// These leave the bits of the access as they would be at its own width.
for update in [G_ATOMICRMW_XCHG, G_ATOMICRMW_ADD, G_ATOMICRMW_SUB, G_ATOMICRMW_AND, G_ATOMICRMW_OR, G_ATOMICRMW_XOR] {
    widen wider_update: update(p, x) mem(8 * size <= width(x)) => G_TRUNC(update(p, G_ANYEXT:wide(x)));
}
widen wider_exchange: G_ATOMIC_CMPXCHG(p, old, new) => G_TRUNC(G_ATOMIC_CMPXCHG(p, G_ZEXT:wide(old), G_ZEXT:wide(new)));
