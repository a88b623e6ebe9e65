// The form that `relax` names, which layout puts in with no further check.

include "machines/small.pat";

// Wrong: the far form branches when the near one does not.
//! says `relax`
inst NEAR(c: GPR, to: nearby) { asm "near {c}, {to}"  bits (64):16 c:8 to:8  does if c[0] { jump(to) }  relax FAR }
inst FAR(c: GPR, to: distant) {
    asm  "far {c}, {to}"
    bits (65):8 c:8 to:16
    does if !c[0] { jump(to) }
}

// Wrong: it tests the whole register, and not one bit.
//! says `relax`
inst NEAR(c: GPR, to: nearby) { asm "near {c}, {to}"  bits (64):16 c:8 to:8  does if c[0] { jump(to) }  relax FAR }
inst FAR(c: GPR, to: distant) {
    asm  "far {c}, {to}"
    bits (65):8 c:8 to:16
    does if c != 0 { jump(to) }
}

// Wrong: it always branches.
//! says `relax`
inst NEAR(c: GPR, to: nearby) { asm "near {c}, {to}"  bits (64):16 c:8 to:8  does if c[0] { jump(to) }  relax FAR }
inst FAR(c: GPR, to: distant) {
    asm  "far {c}, {to}"
    bits (65):8 c:8 to:16
    does jump(to)
}

// Wrong: it lands after the label.
//! says `relax`
inst NEAR(c: GPR, to: nearby) { asm "near {c}, {to}"  bits (64):16 c:8 to:8  does if c[0] { jump(to) }  relax FAR }
inst FAR(c: GPR, to: distant) {
    asm  "far {c}, {to}"
    bits (65):8 c:8 to:16
    does if c[0] { jump(to + 4) }
}

// Wrong: it destroys r7 on the way.
//! says `relax`
inst NEAR(c: GPR, to: nearby) { asm "near {c}, {to}"  bits (64):16 c:8 to:8  does if c[0] { jump(to) }  relax FAR }
inst FAR(c: GPR, to: distant) {
    asm  "far {c}, {to}"
    bits (65):8 c:8 to:16
    does { r7 = 0; if c[0] { jump(to) } }
}

// Wrong: it cannot name r4 to r7.
//! says `relax`
inst NEAR(c: GPR, to: nearby) { asm "near {c}, {to}"  bits (64):16 c:8 to:8  does if c[0] { jump(to) }  relax FAR }
inst FAR(c: Low, to: distant) {
    asm  "far {c}, {to}"
    bits (65):8 c:8 to:16
    does if c[0] { jump(to) }
}

// Wrong: it takes a float register.
//! says `relax`
inst NEAR(c: GPR, to: nearby) { asm "near {c}, {to}"  bits (64):16 c:8 to:8  does if c[0] { jump(to) }  relax FAR }
inst FAR(c: FPR, to: distant) {
    asm  "far {c}, {to}"
    bits (65):8 c:8 to:16
    does if c[0] { jump(to) }
}

// Wrong: it needs a feature that the near form does not.
//! says `relax`
inst NEAR(c: GPR, to: nearby) { asm "near {c}, {to}"  bits (64):16 c:8 to:8  does if c[0] { jump(to) }  relax FAR }
inst FAR(c: GPR, to: distant) {
    asm  "far {c}, {to}"
    bits (65):8 c:8 to:16
    does if c[0] { jump(to) }  needs divide
}

// Wrong: it cannot test r0.
//! says `relax`
inst NEAR(c: GPR, to: nearby) { asm "near {c}, {to}"  bits (64):16 c:8 to:8  does if c[0] { jump(to) }  relax FAR }
inst FAR(c: GPR, to: distant) {
    asm  "far {c}, {to}"
    bits (65):8 c:8 to:16
    does if c[0] { jump(to) }  requires c != 0
}

// Wrong: it has fewer bit numbers.
//! says `relax`
imm few range 0..16;
inst NEAR(n: amount, to: nearby) { asm "near {n}, {to}"  bits (64):16 n:8 to:8  does if (mode >> n)[0] { jump(to) }  relax FAR }
inst FAR(n: few, to: distant) {
    asm  "far {n}, {to}"
    bits (65):8 n:8 to:16
    does if (mode >> n)[0] { jump(to) }
}

// Wrong: it counts down by another step.
//! says `relax`
inst NEAR(out d: GPR, c: d, to: nearby) { asm "near {d}, {to}"  bits (64):16 d:8 to:8  does { d = c - 1; if c != 1 { jump(to) } }  relax FAR }
inst FAR(out d: GPR, c: d, to: distant) {
    asm  "far {d}, {to}"
    bits (65):8 d:8 to:16
    does { d = c - 2; if c != 1 { jump(to) } }
}

// Wrong: its result is `early`, and the allocator has seen only the near form.
//! says `relax`
inst NEAR(out d: GPR, c: GPR, to: nearby) { asm "near {d}, {c}, {to}"  bits (64):16 d:4 c:4 to:8  does { d = c; if c[0] { jump(to) } }  relax FAR }
inst FAR(out early d: GPR, c: GPR, to: distant) {
    asm  "far {d}, {c}, {to}"
    bits (65):8 d:4 c:4 to:16
    does { d = c; if c[0] { jump(to) } }
}

// Wrong: under a guard, the far form takes no condition.
//! says `relax`
inst NEAR(c: GPR, to: nearby) { asm "near{?} {c}, {to}"  bits (64):16 c:8 to:8  does if c[0] { jump(to) }  relax FAR }
inst FAR(c: GPR, to: distant) {
    asm  "far {c}, {to}"
    bits (65):8 c:8 to:16
    does if c[0] { jump(to) }
}
