// Results that are poison, or undefined, where the pattern is not.

// Wrong: a select hides poison in the arm that is not chosen, and an AND does not.
//! says poison
combine as_and: G_SELECT:s1(c, x, 0) => G_AND(c, x);

// Wrong: a rotation by 0 becomes a shift by the width.
//! says poison
combine by_shifts: G_ROTR:s32(x, n) => G_OR(G_LSHR(x, G_AND(n, 31)), G_SHL(x, G_SUB(32, G_AND(n, 31))));

// Wrong: the machine masks an amount, but a generic shift does not.
combine unmasked: G_SHL:s32(x, G_AND(n, 31)) => G_SHL(x, n);

// Wrong: the inner sum may overflow once it is regrouped.
//! says poison
combine regroup: nsw G_ADD:s8(nsw G_ADD(a, b), c) => nsw G_ADD(a, nsw G_ADD(b, c));

// Wrong: `nuw` says nothing of the sign.
combine undo: G_ASHR:s32(nuw G_SHL(x, n), n) => x;

// Wrong: only the outer instruction has the flag.
//! says poison
combine outer: nsw G_SUB:s8(G_ADD(a, b), c) => G_SUB(nsw G_ADD(a, b), c);

// Wrong: 1 * -128 does not overflow, and 1 << 7 does.
//! says poison
combine as_shift: nsw G_MUL:s8(x, const k) if is_power_of_two(k) => nsw G_SHL(x, ctz(k));

// Wrong: a sum without a carry out may still have carries.
combine as_or: nuw G_ADD:s32(a, b) => disjoint G_OR(a, b);

// Wrong: a select on poison is poison, and a branch on it is undefined.
//! says undefined
combine branch_first: G_BRCOND(G_FREEZE(c), to) => G_BRCOND(c, to);

// Wrong: the promise is made of a value that may break it.
combine promise: G_AND:s32(x, 255) => G_ASSERT_ZEXT(x, 8);

// Wrong: the upper bits of the result are anything, and those of the pattern are zero.
combine any_bits: G_ZEXT:s32(x:s8) => G_ANYEXT(x);

// Wrong: the wide shift brings in the bits above the byte.
widen wider: G_LSHR:s8(a, n) => G_TRUNC(G_LSHR(G_ANYEXT:wide(a), G_ZEXT:wide(n)));

// Wrong: a float out of range converts to poison at 8 bits, and not at 32.
combine narrower: G_TRUNC:s8(G_FPTOSI:s32(x:f32)) => G_FPTOSI(x);
