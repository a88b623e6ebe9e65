// Rules that are right at the usual widths, and wrong at a few others.

// Wrong: at 17 bits, the lowest bit is left.
//! says s17
combine shifted_out: G_SHL(G_SHL(x, 8), 8) if width(x) in 9..18 => 0;

// Wrong: at 31 bits, the shift is too long.
//! says s31
combine sign_bit: G_ICMP(slt, x, 0) if width(x) in [31, 32] => G_TRUNC(G_LSHR(x, 31));

// Wrong: at 127 bits, it counts one too many.
//! says s127
combine zeros_of_one: G_CTLZ(G_OR(G_AND(x, 1), 1)) if width(x) in [2, 8, 16, 32, 64, 127] => width(x) - 1 | 1;

// Wrong: 5 bits are the most that have no amount of 5.
//! says s5
combine long_rotation: G_ROTR(x, 5) if width(x) in 5..64 => G_OR(G_LSHR(x, 5), G_SHL(x, width(x) - 5));

// Wrong: at 6 bits, the bit for 64 is no part of the number.
//! says s6
combine small_factor: G_ICMP(ult, x, const k) if width(x) >= 6 && width(x) <= 8 && k == zext(64, width(x)) => G_ICMP(eq, G_AND(x, -64), 0);

// Wrong: a sum needs a bit to spare, which 63 bits do not leave two of.
//! says s63
combine mean: G_LSHR(nuw G_ADD(x, y), 1) if width(x) in 2..64
    => G_TRUNC(G_LSHR(G_SHL(G_ADD(G_ZEXT:s64(x), G_ZEXT:s64(y)), 2), 3));

// Wrong: the extension is by exactly 13 bits in no sample.
combine by_thirteen: d @ G_SEXT(x) => G_ASHR(G_SHL(G_ANYEXT:d(x), width(d) - width(x)), width(d) - width(x) + zext(width(d) == width(x) + 13 && width(x) == 40, 8));

// Wrong: at 40 bits, the reversal is of an odd number of bytes.
combine swapped_twice: G_BITREVERSE(G_BITREVERSE(x)) if width(x) % 16 == 0 || width(x) == 40 => G_BSWAP(G_BSWAP(x));

// Wrong: a value of 20 bits is stored in three bytes, and the upper bits of the last are zeros.
combine stored_wide: G_STORE(narrow @ G_TRUNC(x:s32), p) mem(8 * size <= width(narrow) || width(narrow) == 20) => G_STORE(x, p);

// Wrong: a float holds every number of 24 bits, and not of 25.
//! says s25
combine through_float: G_FPTOUI(G_UITOFP:f32(x)) if width(x) in 24..26 => x;

// Wrong: with three free types, only one combination is.
//! unknown
combine thrice: d @ G_TRUNC(m @ G_ZEXT(x)) if width(d) > width(x)
    => G_XOR(G_ZEXT:d(x), zext(width(x) == 19 && width(d) == 41 && width(m) == 90, 8));

// Wrong: at 256 bits, the count does not fit a byte.
//! unknown
types very_long = s128 | huge;
narrow zeros_in_a_byte: G_CTLZ:very_long(x) => {
    let upper = G_TRUNC:s8(G_CTLZ(hi(x)));
    G_ZEXT(G_SELECT(G_ICMP(eq, hi(x), 0), G_ADD(upper, G_TRUNC:s8(G_CTLZ(lo(x)))), upper))
};

// Wrong: a rule's numbers have 128 bits, so above that the mask is all ones.
//! unknown
lower by_mask: G_ZEXT_INREG(x, n) => G_AND(x, low_mask(signed(n)));

// Wrong: above 128 bits, the least number is no number of a rule's.
//! unknown
lower sign_by_mask: G_ICMP(slt, x:int, G_CONSTANT(0)) => G_ICMP(ne, G_AND(x, -(1 << width(x) - 1)), 0);

// Wrong: above 256 bits, an amount does not fit a byte.
//! unknown
lower short_amount: G_SHL(x, n) if width(x) > 8 => G_SHL(x, G_ZEXT:x(G_TRUNC:s8(n)));

// Wrong: only at 2,048 bits, the amount loses its top bit.
//! unknown
lower longest_amount: G_LSHR:huge(x, n) => G_LSHR(x, G_AND(n, 1023));

// Wrong: at 1,000 bits, one is added.
//! unknown
lower one_width: G_SUB(a, b) => G_ADD(G_ADD(a, G_XOR(b, -1)), if width(a) == 1000 { 2 } else { 1 });

// Wrong: at 256 bits, the carry out of the low half is lost.
//! unknown
narrow lost_carry: G_ADD:huge(a, b) => G_MERGE_VALUES(G_ADD(lo(a), lo(b)), G_ADD(hi(a), hi(b)));

// Wrong: the low halves are compared as signed numbers.
//! unknown
narrow signed_halves: G_ICMP(slt, a:huge, b)
    => G_SELECT(G_ICMP(eq, hi(a), hi(b)), G_ICMP(slt, lo(a), lo(b)), G_ICMP(slt, hi(a), hi(b)));

// Wrong: the upper bits of the divisor are anything.
//! unknown
widen open_divisor: G_UDIV:huge_odd(a, b) => G_TRUNC(G_UDIV(G_ZEXT:wide(a), G_ANYEXT:wide(b)));

// Wrong: a signed division needs the signs.
//! unknown
widen zero_extended: G_SDIV:huge_odd(a, b) => G_TRUNC(G_SDIV(G_ZEXT:wide(a), G_ZEXT:wide(b)));

// Wrong: the new bits are counted too.
//! unknown
widen more_zeros: G_CTLZ:huge_odd(x) => G_TRUNC(G_CTLZ(G_ZEXT:wide(x)));

// Wrong: the same, for set bits.
//! unknown
widen more_ones: G_CTPOP:huge_odd(x) => G_TRUNC(G_CTPOP(G_SEXT:wide(x)));

// Wrong: the halves are not exchanged.
//! unknown
narrow halves_in_place: G_BSWAP:huge(x) => G_MERGE_VALUES(G_BSWAP(lo(x)), G_BSWAP(hi(x)));

// Wrong: the bits that pad the value to whole bytes must be zeros.
//! unknown
widen open_padding: G_STORE:huge_odd(x, p) => G_STORE(G_ANYEXT:wide(x), p);

// Wrong: a wider sum may overflow where the narrow one has no flag.
//! unknown
widen wider_promise: G_MUL:huge_odd(a, b) => G_TRUNC(nuw G_MUL(G_ANYEXT:wide(a), G_ANYEXT:wide(b)));

// Wrong: the amount is taken modulo a width that is no power of two.
//! unknown
lower masked_rotation: G_ROTR:huge_odd(x, n) => G_ROTR(x, G_AND(n, width(x) - 1));

// Wrong: at 128 bits, the high half of twice x is its bit 127.
//! unknown
types long = s64 | s128;
combine high_of_double: G_UMULH:long(x, 2) => G_LSHR(x, 63);

// Wrong: from 65 bits, a product may overflow 128.
//! unknown
combine never_overflows: G_UMULO(G_ZEXT(a:s32), b @ G_ZEXT(_)) if width(b) in [96, 128] => (G_MUL(G_ZEXT:b(a), b), 0);

// Wrong: it is marked only above 128 bits, and is wrong at 17.
//! says s17
combine marked unproved above s128 "too wide": G_SHL(G_SHL(x, 8), 8) if width(x) in 9..18 => 0;

// Wrong: a rule that is only tested is tested at every width.
//! says s17
combine tested unproved "too hard": G_SHL(G_SHL(x, 8), 8) if width(x) in 9..18 => 0;
