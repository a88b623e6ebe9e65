// Guards, known bits and uses: what an analysis may answer, and what a test lets through.

// Wrong: bits that are not known to be one need not be zero.
combine not_known: G_AND:s32(x, const m) if known_one(x) & m == 0 => 0;

// Wrong: the bits known to be zero must cover those that the mask clears, not those that it keeps.
combine wrong_side: G_AND:s32(x, const m) if known_zero(x) & m == m => x;

// Wrong: an analysis may know nothing: a sign that is not known to be zero may be zero.
combine negative: G_ICMP(slt, x:s32, 0) if known_zero(x)[31] == 0 => 1;

// Wrong: 24 sign bits leave 9 that matter.
combine extended: G_SEXT_INREG:s32(x, 8) if sign_bits(x) >= 24 => x;

// Wrong: the count of sign bits is a lower bound.
combine exactly: G_ICMP(eq, x:s32, 0) if sign_bits(x) == 1 => 0;

// Wrong: a bit that is known to be one in both makes a carry.
combine no_carry: G_ADD:s32(a, b) if known_zero(a) | known_one(a) == all_ones
    && known_zero(b) | known_one(b) == all_ones => G_OR(a, b);

// Wrong: two factors of 17 bits overflow a word.
combine cannot_wrap: G_UMULH:s32(a, b) if known_zero(a) >> 17 == 0x7fff && known_zero(b) >> 17 == 0x7fff => 0;

// Wrong: what is known of poison says nothing of what freezing it gives.
//! says poison
combine frozen_sign: G_LSHR:s32(G_FREEZE(x), 31) if known_zero(x)[31] == 1 => G_LSHR(x, 31);

// Wrong: a value with one use is still used.
combine single: G_UADDO:s32(a, b) if one_use(a) => (G_ADD(a, b), 0);

// Wrong: it is the sum that is unused, and the carry that is dropped.
combine other_result: (sum, _) @ G_UADDO:s32(a, b) if unused(sum) => (G_ADD(a, b), 0);

// Wrong: the guard passes when either result is unused.
combine either: (q, r) @ G_UDIVREM:s8(a, b) if unused(q) || unused(r) => (G_UDIV(a, b), 0);

// Wrong: comparisons in guards are signed, and -1 is below 8.
combine small: G_ICMP(ult, G_OR:s32(_, 8), const k) if k < 8 => 0;

// Wrong: a range leaves out its upper bound, but this one is past the last right amount.
combine shifted_out: G_LSHR:s32(G_ZEXT(_:s8), const n) if n in 7..32 => 0;

// Wrong: the sum in the guard wraps at the width of the constants.
combine one_shift: G_AND:s8(G_ADD(x, const a), const b) if a + b == 0 && a != 0 => G_AND(x, b);

// Wrong: a feature changes no meaning.
feature fast;
combine hasty: G_ABS:s32(x) if has(fast) => x;

// Wrong: the guard is right for `eq`, and lets `ne` in.
combine same: G_ICMP(p, x:s32, x) if is_equality(p) => 1;

// Wrong: two wildcards need not be one value.
combine alike: G_XOR:s32(_, _) => 0;

// Wrong: the second alternative of the pattern is no negation.
pattern negated(x) { G_SUB(0, x); G_XOR(x, -1); }
combine subtract: G_ADD:s32(a, negated(b)) => G_SUB(a, b);
