// Instructions of several lines, and the registers that their operands may share.

include "machines/small.pat";

// Wrong: with d and b in one register, the first line overwrites b.
//! says not `early`
inst X(out d: GPR, a: GPR, b: GPR) {
    asm  "mov {d}, {a}" "sub {d}, {d}, {b}"
    bits (64):8 d:8 a:8 b:8  (65):8 d:8 a:8 b:8
    does d = a - b
}

// Wrong: likewise, where no declared instruction is spelled as the lines are.
//! says not `early`
inst X(out d: GPR, a: GPR, b: GPR) {
    asm  "neg {d}, {b}" "inc {d}, {a}"
    bits (64):8 d:8 a:8 b:8  (65):8 d:8 a:8 b:8
    does d = a - b
}

// Wrong: likewise, with both on one line of text.
//! says not `early`
inst X(out d: GPR, a: GPR, b: GPR) {
    asm  "neg {d}, {b}; inc {d}, {a}"
    bits (64):8 d:8 a:8 b:8  (65):8 d:8 a:8 b:8
    does d = a - b
}

// Wrong: likewise, with the registers printed by number.
//! says not `early`
inst X(out d: GPR, a: GPR, b: GPR) {
    asm  "neg w{#d}, w{#b}" "inc w{#d}, w{#a}"
    bits (64):8 d:8 a:8 b:8  (65):8 d:8 a:8 b:8
    does d = a - b
}

// Wrong: the first line reads a, and so does the second.
//! says not `early`
inst X(out d: GPR, a: GPR, b: GPR) {
    asm  "mul {d}, {a}, {b}" "add {d}, {d}, {a}"
    bits (64):8 d:8 a:8 b:8  (65):8 d:8 a:8 b:8
    does d = a * b + a
}

// Wrong: the first result is `early`, and the scratch register is not.
inst X(out early d: GPR, out t: GPR, a: GPR, b: GPR) {
    asm  "xor {t}, {a}, {b}" "and {d}, {a}, {b}" "add {d}, {d}, {t}"
    bits (64):8 d:8 a:8 b:8  (65):24 t:8
    does { d = a | b; t = undefined(32) }
}

// Wrong: if a and b are one value, they are one register, which the first line doubles.
//! says not `early`
inst X(out d: GPR, a: d, b: GPR) {
    asm  "add {d}, {d}, {d}" "add {d}, {d}, {b}"
    bits (64):8 d:8 a:8 b:8  (65):8 d:8 a:8 b:8
    does d = 2 * a + b
}

// Wrong: likewise, but nothing says whether the first line writes d.
//! says not `early`
//! unknown
inst X(out d: GPR, a: d, b: GPR) {
    asm  "double {d}" "inc {d}, {b}"
    bits (64):8 d:8 a:8 b:8  (65):8 d:8 a:8 b:8
    does d = 2 * a + b
}

// Wrong: the loop reads the address again after its last use in the text.
//! says not `early`
inst X(out failed: GPR, a: GPR, b: GPR) {
    asm  "1: reserve {a}" "try {failed}, {b}, {a}" "bnz {failed}, 1b"
    bits (64):8 failed:8 a:8 b:8
    does { store(a, b); failed = 0 }
}

// Wrong: the scratch register is named outright, and b may be in it.
//! says not `early`
class Scratch: s32 = r7;
inst X(out d: GPR, out t: Scratch, a: GPR, b: GPR) {
    asm  "not r7, {a}" "nor {d}, r7, {b}"
    bits (64):8 d:8 a:8 b:8  (65):8 d:8 a:8 b:8
    does { d = a & ~b; t = ~a }
}

// Wrong: the result is right, and the input a is destroyed.
inst X(out early d: GPR, a: GPR, b: GPR) {
    asm  "sub {a}, {a}, {b}" "mov {d}, {a}"
    bits (64):8 d:8 a:8 b:8  (65):8 d:8 a:8 b:8
    does d = a - b
}

// Wrong: the first line sets the flags, which are no result.
//! says `status`
inst X(out d: GPR, a: GPR, b: GPR) {
    asm  "less {a}, {b}" "get {d}"
    bits (64):8 d:8 a:8 b:8  (65):8 d:8 a:8 b:8
    does d = zext(a < b, 32)
}

// Wrong: the lines use r7, which is no operand.
inst X(out early d: GPR, a: GPR, b: GPR) {
    asm  "mul r7, {a}, {b}" "add {d}, r7, {a}"
    bits (64):8 d:8 a:8 b:8  (65):8 d:8 a:8 b:8
    does d = a * b + a
}

// Wrong: the lines subtract the other way round.
//! says `d` differs
inst X(out early d: GPR, a: GPR, b: GPR) {
    asm  "mov {d}, {b}" "sub {d}, {d}, {a}"
    bits (64):8 d:8 a:8 b:8  (65):8 d:8 a:8 b:8
    does d = a - b
}

// Wrong: only the second spelling has two lines, and it needs `early`.
//! says not `early`
inst X(out d: GPR, a: GPR, b: GPR) {
    asm  "dec {d}, {b}" if d == a
    asm  "copy {d}, {a}" "dec {d}, {b}"
    bits (64):8 d:8 a:8 b:8  (65):8 d:8 a:8 b:8
    does d = a - b
}

// Wrong: one register cannot hold both inputs.
//! says tied
inst X(out d: GPR, a: d, b: d) {
    asm  "x {d}"
    bits (64):24 d:8
    does d = a - b
}

// Wrong: the first line destroys a, whatever the second does.
//! says no result
inst X(out early d: GPR, a: GPR, b: GPR) {
    asm  "sub {a}, {a}, {b}" "copy {d}, {b}" "neg {d}"
    bits (64):8 d:8 a:8 b:8
    does d = -b
}

// Wrong: the comparison sets the flags, which are no result.
//! says no result
inst X(out early d: GPR, a: GPR, b: GPR) {
    asm  "less {a}, {b}" "choose {d}, {a}, {b}"
    bits (64):8 d:8 a:8 b:8
    does d = min(a, b)
}
