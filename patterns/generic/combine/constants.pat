// Operations on constants.

fn fold_ADD(a, b) = a + b;
fn fold_SUB(a, b) = a - b;
fn fold_MUL(a, b) = a * b;
fn fold_AND(a, b) = a & b;
fn fold_OR(a, b) = a | b;
fn fold_XOR(a, b) = a ^ b;
fn fold_SHL(a, n) = a << n;
fn fold_LSHR(a, n) = a >> n;
fn fold_ASHR(a, n) = a >>s n;
fn fold_UDIV(a, b) = a /u b;
fn fold_SDIV(a, b) = a / b;
fn fold_UREM(a, b) = a %u b;
fn fold_SREM(a, b) = a % b;
for OP in [ADD, SUB, MUL, AND, OR, XOR, SHL, LSHR, ASHR, UDIV, SDIV, UREM, SREM] {
    combine fold_binary: G_#OP:to_s64(const a, const b) => fold_#OP(a, b);
}

for (OP, f) in [(G_CTLZ, clz), (G_CTTZ, ctz), (G_CTPOP, popcount), (G_BSWAP, reverse_bytes), (G_BITREVERSE, reverse_bits)] {
    combine fold_unary: OP:to_s64(const a) => f(a);
}

for (OP, f, most) in [
    (G_TRUNC, signed, 64), (G_SEXT, signed, 63), (G_ZEXT, unsigned, 63), (G_PTRTOINT, signed, 64), (G_INTTOPTR, signed, 64),
] {
    combine fold_conversion: OP(const a) if width(a) <= most => f(a);
}
// Small positive numbers are the cheapest to make, and leave the most bits known.
combine fold_any_extension: G_ANYEXT:to_s64(const a) => unsigned(a);
combine fold_zext_inreg: G_ZEXT_INREG:to_s64(const a, n) => a & low_mask(n);
combine fold_sext_inreg: G_SEXT_INREG:to_s64(const a, n) => a << width(a) - n >>s width(a) - n;
combine fold_compare: G_ICMP(p, const a, const b) => compare(p, a, b);
combine fold_select: G_SELECT(1, a, _) => a;
combine fold_select_false: G_SELECT(0, _, b) => b;
combine fold_freeze: G_FREEZE(const a) => a;

// Two constants meet across an operation that is used nowhere else.
for OP in [ADD, MUL, AND, OR, XOR] {
    combine gather_constants: G_#OP:to_s64(inner @ G_#OP(x, const a), const b) if one_use(inner) => G_#OP(x, fold_#OP(a, b));
}
combine gather_into_minuend: G_ADD:to_s64(inner @ G_SUB(const a, x), const b) if one_use(inner) => G_SUB(a + b, x);
combine subtract_constant_in_range over subtract_constant: nsw G_SUB:whole_register(x, const c) if c > 0 => nsw G_ADD(x, -c);
combine subtract_constant: G_SUB:to_s64(x, const c) => G_ADD(x, -c);
