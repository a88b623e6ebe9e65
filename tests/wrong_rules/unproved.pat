// Rules that are marked `unproved`, whose tests must meet their guards and have a meaning to go by.

include "machines/small.pat";

// Wrong: the sum of <1, 1, 0, 0> is 2, and the XOR is 0.
combine sum_of_lanes unproved "why": G_VECREDUCE_ADD:s32(v:v4s32) => G_VECREDUCE_XOR(v);

// Wrong: the greatest of <-1, 0, 0, 0> is 0 if signed, and -1 if not.
combine greatest unproved "why": G_VECREDUCE_SMAX:s32(v:v4s32) => G_VECREDUCE_UMAX(v);

// Wrong: a sum in order starts from `start`, which is not added last.
combine start_last unproved "why": G_VECREDUCE_SEQ_FADD:f32(start, v:v4f32) => G_FADD(G_VECREDUCE_SEQ_FADD(0x80000000, v), start);

// Wrong: the least is not the greatest, though nothing says what either is.
//! unknown
combine least_lane unproved "why": G_VECREDUCE_FMIN:f32(v:v4f32) => G_VECREDUCE_FMAX(v);

// Wrong: the frame's address is not the return address.
//! unknown
combine frame unproved "why": G_FRAME_ADDRESS:ptr32() => G_RETURN_ADDRESS();

// Wrong: nothing says what the instruction does.
//! unknown
inst MAGIC(out d: GPR, a: GPR) { asm "magic {d}, {a}"  bits (64):16 d:8 a:8  does builtin }
select magic unproved "why": G_CTPOP:s32(x) => MAGIC(x);

// Wrong: the stack pointer is not restored.
//! says `sp`
select restore unproved "why": G_STACKRESTORE(saved:ptr32) => MOV(saved);

// Wrong: 1000003 / 1000003 is 1, and the shift gives 0.
combine near_a_million unproved "why": G_UDIV:s32(x, const c) if c in 1000001..1000100 => G_LSHR(x, 20);

// Wrong: it is right for 8, which chance meets, and not for the other divisor.
combine one_of_two unproved "why": G_UDIV:s32(x, const c) if c == 8 || c == 0x12345679 => G_LSHR(x, 3);

// Wrong: likewise, and only solving the guard gives the other divisor.
combine hidden_divisor unproved "why": G_UDIV:s32(x, const c) if c == 8 || c * 0x9e3779b1 == 0x12345677 => G_LSHR(x, 3);

// Wrong: the guard ties two constants together, and the result divides by neither.
combine related unproved "why": G_UDIV:s64(G_MUL(x, const a), const b) if a == 3 * b + 77777 => G_MUL(x, 3);

// Wrong: the guard needs known bits, and the quotient of 16 bits does not fit in 8.
combine short_quotient unproved "why": G_UDIV:s32(x, const c) if known_zero(x) >> 16 == 0xffff && c == 100
    => G_AND(G_UDIV(x, c), 255);

// Wrong: the reciprocal of 7 needs 33 bits, which shows only for a large dividend just below a multiple.
combine seventh unproved "why": G_UDIV:s32(x, 7) => G_UMULH(x, 0x24924925);

// Wrong: for one dividend in four billion.
combine one_dividend unproved "why": G_UREM:s32(x, 10) => G_SELECT(G_ICMP(eq, x, 0x5eedface), 11, G_SUB(x, G_MUL(G_UDIV(x, 10), 10)));

// Wrong: the pattern is poison unless the product has 24 low zeros, and is then not 0.
combine rarely_exact unproved "why": exact G_LSHR:s32(G_ADD(G_MUL(_, 0x9e3779b1), 0x7f4a7c15), 24) => 0;
