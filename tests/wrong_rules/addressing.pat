// Addresses, tests of memory operands, and what may happen between matched accesses.

include "machines/small.pat";

// Wrong: the offset is subtracted in the pattern, and added in the result.
select backwards: G_LOAD:s32(G_PTR_ADD(p, G_SUB(0, const k))) mem(size == 4, align >= 4) => LW(p, k);

// Wrong: an OR is a sum only if no bit is in both.
select or_offset: G_LOAD:s32(G_INTTOPTR(G_OR(a, const k))) mem(size == 4, align >= 4) => LW(a, k);

// Wrong: the index wraps at 16 bits before it is extended.
select index: G_ZEXTLOAD:s32(G_PTR_ADD(p, G_ZEXT(G_ADD:s16(i, 1)))) mem(size == 1)
    => LB(ADD(p, SHRI(SHL(i, LI(16)), 16)), 1);

// Wrong: a load of a word may be of fewer bytes.
select any_size: G_LOAD:s32(p) mem(align >= 4) => LW(p, 0);

// Wrong: a store of a word may truncate it.
select any_store: G_STORE:s32(x, p) mem(size >= 2, align >= 4) => SW(x, p, 0);

// Wrong: the test of the alignment is too weak.
select half_aligned: G_LOAD:s32(p) mem(size == 4, align >= 2) => LW(p, 0);

// Wrong: the instruction needs its alignment though it carries no memory operand.
//! says multiple of 4
inst X(out d: GPR, a: GPR) {
    asm  "x {d}, {a}"
    bits (64):16 d:8 a:8
    does d = load32(a)  aligned 4  accesses 0
}
select bare: G_LOAD:s32(p) mem(size == 4) => X(p);

// Wrong: its second access is not aligned as its first is.
inst X(out d: GPR, a: GPR) {
    asm  "x {d}, {a}"
    bits (64):16 d:8 a:8
    does d = load16(a + 2) ++ load16(a)  aligned 4
}
select halves: G_LOAD:s32(p) mem(size == 4, align >= 2) => X(p);

// Wrong: the memory operand names the first byte, and the load reads the last.
//! says memory operand
select top_byte: G_LSHR:s32(w @ G_LOAD(p) mem(size == 4), 24) if one_use(w) => LB(p, 3) mem(size = 1);

// Wrong: the bytes are in the other order.
combine low_byte: G_TRUNC:s8(G_LOAD:s32(p) mem(size == 4)) => G_LOAD(G_PTR_ADD(p, 3)) mem(offset = 3, size = 1);

// Wrong: the store may be anywhere near the load.
combine forward: G_LOAD:s32(_) mem(size == 4) after G_STORE(v, _) mem(size == 4) => v;

// Wrong: the earlier store is wider, so it is not dead.
combine dead: G_STORE:s32(x, p) mem(size == 2) after G_STORE(_:s32, q) mem(size == 4) if distance(q, p) == 0
    => G_STORE(x, p);

// Wrong: storing a byte by a word rewrites its neighbours, which another thread may own.
select by_word: G_STORE:s32(x, p) mem(size == 1, align >= 4)
    => SW(OR(AND(LW(p, 0) mem(size = 4), SHL(LI(-1), LI(8))), ANDI(x, 255)), p, 0) mem(size = 4);

// Wrong: the pointer that is not chosen may be null.
combine load_both: G_LOAD:s32(G_SELECT(c, p, q)) mem(size == 4) => G_SELECT(c, G_LOAD:s32(p), G_LOAD:s32(q));
