// Inputs that `commutes` lets the allocator, or a pattern, exchange.

include "machines/small.pat";

// Wrong: 5 - 3 is not 3 - 5.
//! says `commutes`
inst X(out d: GPR, a: d, b: GPR) {
    asm  "x {d}, {b}"
    bits (64):16 d:8 b:8
    commutes a, b  does d = a - b
}

// Wrong: the sum commutes, and the borrow beside it does not.
//! says `commutes`
inst X(out d: GPR, out s: Status, a: d, b: GPR) {
    asm  "x {d}, {b}"
    bits (64):16 d:8 b:8
    commutes a, b  does { d = a + b; s = a <u b }
}

// Wrong: the upper half comes from the tied input.
//! says `commutes`
inst X(out d: GPR, a: d, b: GPR) {
    asm  "x {d}, {b}"
    bits (64):16 d:8 b:8
    commutes a, b  does d = a[31:16] ++ a[15:0] + b[15:0]
}

// Wrong: the factors commute, and the addend is not one of them.
//! says `commutes`
inst X(out d: GPR, a: d, b: GPR, c: GPR) {
    asm  "x {d}, {b}, {c}"
    bits (64):8 d:8 b:8 c:8
    commutes a, b  does d = a + b * c
}

// Wrong: only one of the two is shifted, unless the amount is 0.
//! says `commutes`
inst X(out d: GPR, a: d, b: GPR, n: amount) {
    asm  "x {d}, {b}, {n}"
    bits (64):8 d:8 b:8 n:8
    commutes a, b  does d = a + (b << n)
}

// Wrong: with a NaN, or with both zeros, the second input is the result.
//! says `commutes`
inst X(out d: FPR, a: d, b: FPR) {
    asm  "x {d}, {b}"
    bits (64):16 d:8 b:8
    commutes a, b  does d = if flt(a, b) { a } else { b }
}

// Wrong: the value and the address of a store are not alike.
//! says `commutes`
inst X(a: GPR, b: GPR) {
    asm  "x {a}, {b}"
    bits (64):16 a:8 b:8
    commutes a, b  does store(a, b)
}

// Wrong: the branch is taken the other way.
//! says `commutes`
inst X(a: GPR, b: GPR, to: nearby) {
    asm  "x {a}, {b}, {to}"
    bits (64):8 a:8 b:8 to:8
    commutes a, b  does if a < b { jump(to) }
}

// Wrong: the register that it sets by name gets the other input.
//! says `commutes`
inst X(out d: GPR, a: d, b: GPR) {
    asm  "x {d}, {b}"
    bits (64):16 d:8 b:8
    commutes a, b  does { d = a & b; mode = a }
}

// Wrong: the pattern also matches with the constant first, where the opcode gives `k - x`.
op G_DIFFERENCE<T: s32>(out d: T, a: T, b: T) { commutes a, b  does d = a - b }
combine as_sum: G_DIFFERENCE(x, const k) => G_ADD(x, -k);
