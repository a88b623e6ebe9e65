// Instructions that passes use by their role or as a variant of another, with no rule to prove.

include "machines/small.pat";

// Wrong: it adds the offset first.
//! says `variant post`
inst X(out d: GPR, out next: GPR, a: next, k: signed_byte) {
    asm  "x {d}, {k}({a})!"
    bits (64):8 d:8 next:8 k:8
    does { d = load32(a + k); next = a + k }
}
variant post: LW => X;

// Wrong: it adds the offset afterwards.
//! says `variant pre`
inst X(out d: GPR, out next: GPR, a: next, k: signed_byte) {
    asm  "x {d}, {k}({a})!"
    bits (64):8 d:8 next:8 k:8
    does { d = load32(a); next = a + k }
}
variant pre: LW => X;

// Wrong: it moves the base by the size of the access.
//! says `variant post`
inst X(out d: GPR, out next: GPR, a: next, k: signed_byte) {
    asm  "x {d}, {k}({a})!"
    bits (64):8 d:8 next:8 k:8
    does { d = load32(a); next = a + 4 }
}
variant post: LW => X;

// Wrong: it extends the byte with its sign.
//! says `variant pre`
inst X(out d: GPR, out next: GPR, a: next, k: signed_byte) {
    asm  "x {d}, {k}({a})!"
    bits (64):8 d:8 next:8 k:8
    does { d = sext(load8(a + k), 32); next = a + k }
}
variant pre: LB => X;

// Wrong: its results are in the other order.
//! says `variant post`
inst X(out d: GPR, out next: GPR, a: next, k: signed_byte) {
    asm  "x {d}, {k}({a})!"
    bits (64):8 d:8 next:8 k:8
    does { next = load32(a); d = a + k }
}
variant post: LW => X;

// Wrong: neither branch is taken when the two are equal.
//! says `variant opposite`
inst BLT(a: GPR, b: GPR, to: nearby) { asm "blt {a}, {b}, {to}"  bits (64):8 a:8 b:8 to:8  does if a < b { jump(to) } }
inst BGT(a: GPR, b: GPR, to: nearby) { asm "bgt {a}, {b}, {to}"  bits (65):8 a:8 b:8 to:8  does if a > b { jump(to) } }
variant opposite: BLT => BGT;

// Wrong: the opposite goes elsewhere.
//! says its label
inst X(s: Status, to: nearby) {
    asm  "x {to}"
    bits (64):24 to:8
    does if !s { jump(to + 4) }
}
variant opposite: JUMPIF => X;

// Wrong: a number of 128 or more is extended with its sign.
//! says `role`
inst X(out d: GPR, a: GPR, k: byte) {
    asm  "x {d}, {a}, {k}"
    bits (64):8 d:8 a:8 k:8
    does d = a + sext(k[7:0], 32)
}
role add: X;

// Wrong: it stores one value as zero.
//! says `role`
inst X(t: GPR, a: Base, k: signed_byte) {
    asm  "x {t}, {k}({a})"
    bits (64):8 t:8 a:8 k:8
    does store(a + k, if t == 0xdeadbeef { 0 } else { t })
}
role spill: X;

// Wrong: it flushes -0.
//! says `role`
inst X(out t: GPR, a: Base, k: byte) {
    asm  "x {t}, {k}({a})"
    bits (64):8 t:8 a:8 k:8
    does { let word = load32(a + k); t = if word == 0x80000000 { 0 } else { word } }
}
role reload: X;

// Wrong: it changes one pattern of bits.
//! says `role`
inst X(out d: FPR, a: FPR) {
    asm  "x {d}, {a}"
    bits (64):16 d:8 a:8
    does d = if a == 0x7fa00000 { a | 0x400000 } else { a }
}
role copy: X;

// Wrong: the second block would run under the first one's condition.
//! says `guards`
enum When { set, clear }
inst X(when: When, s: Status, to: nearby) {
    asm  "x {when}"
    bits (64):31 when:1
    does if s == when[0] { jump(to) }  guards when else when
}

// Wrong: the block after it would be taken for unreachable.
//! says `no_fallthrough`
inst X(s: Status, to: nearby) { asm "x {to}"  bits (64):24 to:8  does if s { jump(to) }  is no_fallthrough }

// Wrong: the pass that moves bases does not ask whether the CPU has the feature.
//! says needs more of the CPU
inst X(out d: GPR, out next: GPR, a: next, k: signed_byte) {
    asm  "x {d}, {k}({a})!"
    bits (64):8 d:8 next:8 k:8
    does { d = load32(a); next = a + k }  needs divide
}
variant post: LW => X;
