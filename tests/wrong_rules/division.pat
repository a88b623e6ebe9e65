// Quotients and remainders: rounding, signs, and behaviour that is undefined.

// Wrong: -1 / 2 is 0, and the shift gives -1.
combine halve: G_SDIV:s32(x, 2) => G_ASHR(x, 1);

// Wrong: -1 % 4 is -1, and the mask gives 3.
combine low_bits: G_SREM:s32(x, const d) if d > 0 && is_power_of_two(d) => G_AND(x, d - 1);

// Wrong: the least number has one bit set, but is negative: it divided by itself is 1, and the shift gives -1.
combine exact_shift: exact G_SDIV:s32(x, const d) if is_power_of_two(d) => G_ASHR(x, ctz(d));

// Wrong: the result divides by zero where the pattern does not divide at all.
//! says undefined
combine times_one: G_MUL:s32(x, y) => G_ADD(G_MUL(x, y), G_AND(G_UDIV(x, y), 0));

// Wrong: with x the least number and y = 1, the result divides that by -1.
//! says undefined
combine both_negated: G_SUB:s8(0, G_SDIV(x, y)) => G_SDIV(x, G_SUB(0, y));

// Wrong: the product of the divisors may wrap: 200 / 16 / 17 is 0, and 200 / 16 is 12.
combine one_division: G_UDIV:s8(G_UDIV(x, const a), const b) if a * b != 0 => G_UDIV(x, a * b);

// Wrong: the product may wrap: 128 * 2 / 2 is 0.
combine cancel: G_UDIV:s8(G_MUL(x, y), y) => x;

// Wrong: -128 / -1 is 128 in 16 bits, and undefined in 8.
combine narrower: G_SDIV:s16(G_SEXT(a:s8), G_SEXT(b:s8)) => G_SEXT(G_SDIV(a, b));

// Wrong: the divisor that is not chosen may be zero.
//! says undefined
combine divide_first: G_UDIV:s32(x, G_SELECT(c, a, b)) => G_SELECT(c, G_UDIV(x, a), G_UDIV(x, b));

// Wrong: a poison dividend may be the least number, so dividing it by -1 is undefined where negating it is not.
//! says undefined
combine negate_by_division: nsw G_SUB:s32(0, x) => G_SDIV(x, -1);

// Wrong: a remainder has the dividend's sign: -1 % 2 is -1.
combine is_odd: G_ICMP(eq, G_SREM:s32(x, 2), 1) => G_TRUNC(x);

// Wrong: 1 / 2 is 0, and the result is poison.
//! says poison
combine gains_exact: G_UDIV:s32(x, 2) => exact G_LSHR(x, 1);
