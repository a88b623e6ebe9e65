// Poison, undefined values, and what freezes them.

// Wrong: x may be poison.
combine dropped: G_FREEZE:s32(x) => x;

// Wrong: a frozen value is the same at every use, and an undefined one is not.
combine still_undefined: G_FREEZE:s32(G_IMPLICIT_DEF()) => G_IMPLICIT_DEF();

// Wrong: the sum may overflow even so.
combine pushed_past_flag: G_FREEZE:s32(nsw G_ADD(a, b)) => nsw G_ADD(G_FREEZE(a), G_FREEZE(b));

// Wrong: the amount may be too large even so.
combine pushed_past_shift: G_FREEZE:s32(G_SHL(a, n)) => G_SHL(G_FREEZE(a), G_FREEZE(n));

// Wrong: the other operand may be poison.
combine pushed_to_one: G_FREEZE:s32(G_ADD(a, b)) => G_ADD(G_FREEZE(a), b);

// Wrong: each user of the extension may take other upper bits.
//! says one use to the next
combine pushed_past_open_bits: G_FREEZE:s32(G_ANYEXT(x:s8)) => G_ANYEXT(G_FREEZE(x));

// Wrong: the same, where the extension is there already.
//! says one use to the next
combine open_bits_kept: G_FREEZE:s32(wide @ G_ANYEXT(G_FREEZE(_:s8))) => wide;

// Wrong: two freezes of poison may differ.
combine frozen_alike: G_SUB:s32(G_FREEZE(x), G_FREEZE(x)) => 0;

// Wrong: other users see the first freeze, and a second may differ from it.
combine frozen_again: G_ADD:s32(G_FREEZE(x), 0) => G_FREEZE(x);

// Wrong: twice a frozen value is even, and the sum of two is not.
combine frozen_twice: G_FREEZE:s32(G_MUL(x, 2)) => G_ADD(G_FREEZE(x), x);

// Wrong: what is known of poison says nothing of its frozen value.
combine known_before_freezing: G_AND:s32(frozen @ G_FREEZE(x), 1) if known_zero(x) == -2 => frozen;

// Wrong: an undefined value need not be poison, and x may be.
combine other_arm: G_SELECT:s32(_, x, G_IMPLICIT_DEF()) => x;

// Wrong: with any bits for the operand, the upper ones of the result are zero.
combine masked_undefined: G_AND:s32(G_IMPLICIT_DEF(), 255) => G_IMPLICIT_DEF();

// Wrong: each use of an undefined value may read other bits.
combine cancelled: G_SUB:s32(x, x) => { let any = G_IMPLICIT_DEF:s32(); G_SUB(any, any) };

// Wrong: the undefined half may be poison, which spoils the whole.
combine undefined_half: G_ANYEXT:s64(x:s32) => G_MERGE_VALUES(x, G_IMPLICIT_DEF());

// Wrong: the arm that is not chosen may be poison.
combine as_and: G_SELECT:s1(c, d, 0) => G_AND(c, d);

// Wrong: a branch on poison is undefined.
//! says undefined
combine branch_on_poison: G_BRCOND(G_FREEZE(c), to) => G_BRCOND(c, to);

// Wrong: a division by poison is undefined.
//! says undefined
combine divide_by_poison: G_UDIV:s8(a, G_OR(G_FREEZE(b), 1)) => G_UDIV(a, G_OR(b, 1));

// Wrong: memory may hold poison.
combine loaded_is_frozen: G_FREEZE:s32(loaded @ G_LOAD(_) mem(size == 4)) => loaded;

// Wrong: the same, with a new load.
combine reloaded: G_FREEZE:s32(G_ZEXTLOAD(p) mem(size == 1)) => G_ZEXTLOAD(p);

// Wrong: the byte that is not chosen may be poison, and a load of both then is.
//! says poison
combine load_both: G_SELECT:s32(c, low @ G_ZEXTLOAD(p) mem(size == 1), G_ZEXTLOAD(q) mem(size == 1)) if distance(p, q) == 1
    => G_AND(G_LSHR(G_ZEXTLOAD(p) mem(from = low, size = 2), G_SELECT:s32(c, 0, 8)), 255);

// Wrong: memory then holds poison.
//! says poison
combine stored_unfrozen: G_STORE:s32(G_FREEZE(x), p) mem(size == 4) => G_STORE(x, p);

// Wrong: poison in one lane spreads to the others.
//! says poison
combine lanes_as_one: G_AND:v2s32(a, b) => G_BITCAST(G_AND(G_BITCAST:s64(a), G_BITCAST:s64(b)));

// Wrong: poison in one lane of what is loaded spreads to the others.
//! says poison
combine loaded_as_one: G_LOAD:v2s32(p) => G_BITCAST(G_LOAD:s64(p));

// Wrong: poison in one lane spreads to all the bytes that are stored.
//! says poison
combine stored_as_one: G_STORE:v2s32(v, p) => G_STORE(G_BITCAST:s64(v), p);
