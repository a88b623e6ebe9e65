// `shorten` rules, which run on allocated registers.

encoding 16;
include "machines/small.pat";

// Wrong: the operands of a difference are exchanged.
inst x(out d: GPR, a: d, b: GPR) { asm "x {d}, {b}"  bits (1):8 d:4 b:4  does d = a - b }
shorten SUB(d, a, b) => x(d, b, a);

// Wrong: the pass does not look at `requires`.
//! says `requires`
inst x(out d: GPR, a: d, b: GPR) { asm "x {d}, {b}"  bits (1):8 d:4 b:4  requires b != 0  does d = a + b }
shorten ADD(d, a, b) => x(d, a, b);

// Wrong: it sets the flags by name, so nothing checks that they are dead.
//! says `status`
inst x(out d: GPR, a: d, b: GPR) { asm "x {d}, {b}"  bits (1):8 d:4 b:4  does { d = a + b; status = a + b == 0 } }
shorten ADD(d, a, b) => x(d, a, b);

// Wrong: the dead register may be that of the result.
//! says two results
inst x(out d: GPR, out t: GPR, a: d, b: GPR) { asm "x {d}, {t}, {b}"  bits (1):4 t:4 d:4 b:4  does { d = a + b; t = 0 } }
shorten ADD(d, a, b) => x(d, r7, a, b);

// Wrong: the shorter one extends its immediate with the sign.
inst x(out d: GPR, a: d, k: byte) { asm "x {d}, {k}"  bits (1):4 d:4 k:8  does d = a + sext(k[7:0], 32) }
shorten ADDI(d, a, k) => x(d, a, k);

// Wrong: the offset is in words, and the guard lets its low bits be lost.
inst x(out d: GPR, a: GPR, k: amount) { asm "x {d}, {k}({a})"  bits (1):5 d:3 a:3 k:5  does d = load32(a + 4 * k)  aligned 4 }
shorten LW(d, a, k) => x(d, a, k >> 2);

// Wrong: it loads a word to give a byte.
inst x(out d: GPR, b: GPR) { asm "x {d}, {b}"  bits (1):8 d:4 b:4  does d = load32(b) & 255 }
shorten LB(d, b, 0) => x(d, b);

// Wrong: it loads less than the longer one, whose access may be volatile.
//! says volatile
inst X(out d: GPR, b: GPR) {
    asm  "long {d}, {b}"
    bits (64):16 d:8 b:8
    does d = load32(b) & 255
}
shorten X(d, b) => x(d, b);
inst x(out d: GPR, b: GPR) { asm "x {d}, {b}"  bits (1):8 d:4 b:4  does d = zext(load8(b), 32) }

// Wrong: it faults on an address that the longer one takes.
//! says alignment
inst x(out d: GPR, b: GPR) { asm "x {d}, {b}"  bits (1):8 d:4 b:4  does d = load32(b)  aligned 8 }
shorten LW(d, b, 0) => x(d, b);

// Wrong: it drops the input that is kept where the condition fails.
inst x(out d: GPR, b: GPR) { asm "x {d}, {b}"  bits (1):8 d:4 b:4  does d = b }
shorten MOVIF(d, _old, b, _s) => x(d, b);

// Wrong: no operand shows that the flags are read, so an earlier instruction may be shortened to one that sets them.
//! says by name
inst x(out d: GPR) { asm "x {d}"  bits (1):12 d:4  does d = zext(status, 32) }
shorten GET(d, _s) => x(d);
