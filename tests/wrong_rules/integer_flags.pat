// Flags that a result gains, or keeps where they no longer hold.

// Wrong: 127 + (1 + -1) does not overflow, and 127 + 1 does.
//! says poison
combine regrouped: nsw G_ADD:s8(a, nsw G_ADD(b, c)) => nsw G_ADD(nsw G_ADD(a, b), c);

// Wrong: x - 1 does not wrap for x = 1, and x + 255 does.
//! says poison
combine negated_constant: nuw G_SUB:s8(x, const c) => nuw G_ADD(x, -c);

// Wrong: 1 times the least number does not overflow, and 1 << 7 does.
//! says poison
combine signed_shift: nsw G_MUL:s8(x, const c) if is_power_of_two(c) => nsw G_SHL(x, ctz(c));

// Wrong: the product of two numbers of 128 bits may overflow too.
//! says poison
combine wide_signed: G_MUL:s128(a, b) => nsw G_MUL(a, b);

// Wrong: -1 times 2 does not overflow as signed numbers, and does as unsigned ones.
//! says poison
combine wide_unsigned: nsw G_MUL:s128(a, b) => nuw G_MUL(a, b);

// Wrong: only the outer shift promises to drop zeros.
//! says poison
combine exact_twice: exact G_LSHR:s32(G_LSHR(x, 1), 1) => exact G_LSHR(x, 2);

// Wrong: the operands of an exclusive OR may share bits.
combine as_or: G_XOR:s32(a, b) => disjoint G_OR(a, b);

// Wrong: a negative byte extends to a number, and not to poison.
//! says poison
combine as_unsigned_extension: G_SEXT:s32(x:s8) => nneg G_ZEXT(x);

// Wrong: 200 fits a byte only as an unsigned number.
//! says poison
combine other_sign: nuw G_TRUNC:s8(x:s32) => nsw G_TRUNC(x);

// Wrong: the inner sum stays, and it may have `nsw` where the other has not.
//! says poison
combine either_sum: G_SELECT:s32(_, G_ADD(a, b), kept @ G_ADD(a, b)) => kept;

// Wrong: passes read `nsw` as a promise, and no meaning says what this one is.
//! says no meaning
combine promising_magnitude: G_ABS:s32(x) => nsw G_ABS(x);

// Wrong: nothing says what an exact remainder would be.
//! says no meaning
combine exact_remainder: G_UREM:s32(a, b) => exact G_UREM(a, b);

// Wrong: -1 as an unsigned number converts to 4294967296, and not to poison.
//! says poison
combine never_negative: G_UITOFP:f32(x:s32) => nneg G_UITOFP(x);
