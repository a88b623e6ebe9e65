// What `lanes`, `variant predicated` and `variant merging` tell the passes.

include "machines/small.pat";

register q0..q3: 64;
register on: 8;
class Vector: v4s16 = q0..q3;
class Predicate: s8 = on;
bank vectors { v4s16 => Vector; }
fn lane(v, i) = (v >> 16 * i)[15:0];
fn each(a, b) = lane(a, 3) + lane(b, 3) ++ lane(a, 2) + lane(b, 2) ++ lane(a, 1) + lane(b, 1) ++ lane(a, 0) + lane(b, 0);
fn total(a) = zext(lane(a, 0), 32) + zext(lane(a, 1), 32) + zext(lane(a, 2), 32) + zext(lane(a, 3), 32);
fn fetch(a, p, i) = if (p >> 2 * i)[0] { load16(a + 2 * i) } else { zext(0, 16) };
inst VLOAD(out d: Vector, a: GPR) { asm "vload {d}, {a}"  bits (48):16 d:8 a:8  does d = load64(a)  lanes 16 apart }

// Wrong: a carry crosses from one lane to the next.
//! says `lanes`
inst X(out d: Vector, a: Vector, b: Vector) {
    asm  "x {d}, {a}, {b}"
    bits (64):8 d:8 a:8 b:8
    does d = a + b  lanes 16 apart
}

// Wrong: the lanes are wider than it says.
//! says `lanes`
inst X(out d: Vector, a: Vector, b: Vector) {
    asm  "x {d}, {a}, {b}"
    bits (64):8 d:8 a:8 b:8
    does d = each(a, b)  lanes 8 apart
}

// Wrong: it exchanges lanes.
//! says `lanes`
inst X(out d: Vector, a: Vector, b: Vector) {
    asm  "x {d}, {a}, {b}"
    bits (64):8 d:8 a:8 b:8
    does d = each(ror(a, 16), b)  lanes 16 apart
}

// Wrong: a sum is not zero where one input is.
//! says `lanes`
inst X(out d: Vector, a: Vector, b: Vector) {
    asm  "x {d}, {a}, {b}"
    bits (64):8 d:8 a:8 b:8
    does d = each(a, b)  lanes 16 multiplied
}

// Wrong: a number comes from all the lanes.
//! says `lanes`
inst X(out d: GPR, a: d, b: Vector) {
    asm  "x {d}, {a}, {b}"
    bits (64):8 d:8 a:8 b:8
    does d = a + total(b)  lanes 16 apart
}

// Wrong: a lane that is zero lowers a minimum.
//! says `lanes`
inst X(out d: GPR, a: d, b: Vector) {
    asm  "x {d}, {a}, {b}"
    bits (64):8 d:8 a:8 b:8
    does d = min(a, zext(min(lane(b, 0), lane(b, 1)), 32))  lanes 16 summed
}

// Wrong: it counts the lanes that are zero.
//! says `lanes`
inst X(out d: GPR, a: d, b: Vector) {
    asm  "x {d}, {a}, {b}"
    bits (64):8 d:8 a:8 b:8
    does d = a + zext(lane(b, 0) == 0, 32) + zext(lane(b, 1) == 0, 32)  lanes 16 summed
}

// Wrong: a lane that is zero in one input still adds that of the other.
//! says `lanes`
inst X(out d: GPR, a: Vector, b: Vector) {
    asm  "x {d}, {a}, {b}"
    bits (64):8 d:8 a:8 b:8
    does d = total(a) + total(b)  lanes 16 summed
}

// Wrong: it loads the lanes that are off, and then clears them.
//! says `variant predicated`
inst X(out d: Vector, a: GPR, p: Predicate) {
    asm  "x {d}, {a}"
    bits (64):16 d:8 a:8
    does d = load64(a) & (sext(p[6], 16) ++ sext(p[4], 16) ++ sext(p[2], 16) ++ sext(p[0], 16))  lanes 16 apart
}
variant predicated: VLOAD => X;

// Wrong: with every lane on, it loads them in another order.
//! says `variant predicated`
inst X(out d: Vector, a: GPR, p: Predicate) {
    asm  "x {d}, {a}"
    bits (64):16 d:8 a:8
    does d = fetch(a, p, 2) ++ fetch(a, p, 3) ++ fetch(a, p, 1) ++ fetch(a, p, 0)  lanes 16 apart
}
variant predicated: VLOAD => X;

// Wrong: a lane that is off is not zero.
//! says `variant predicated`
inst X(out d: Vector, a: GPR, p: Predicate) {
    asm  "x {d}, {a}"
    bits (64):16 d:8 a:8
    does d = (if p[6] { load16(a + 6) } else { zext(-1, 16) }) ++ fetch(a, p, 2) ++ fetch(a, p, 1) ++ fetch(a, p, 0)  lanes 16 apart
}
variant predicated: VLOAD => X;

// Wrong: the lanes that are off become zero.
//! says `variant merging`
inst X(out d: Vector, a: Vector) { asm "x {d}, {a}"  bits (64):16 d:8 a:8  does d = ~a  lanes 16 apart }
inst Y(out d: Vector, old: d, a: Vector, p: Predicate) {
    asm  "y {d}, {a}"
    bits (65):16 d:8 a:8
    does d = if p == -1 { ~a } else { ~a & 0 }
}
variant merging: X => Y;

// Wrong: a lane follows only its lowest bit of the predicate.
//! says `variant merging`
inst X(out d: Vector, a: Vector) { asm "x {d}, {a}"  bits (64):16 d:8 a:8  does d = ~a  lanes 16 apart }
inst Y(out d: Vector, old: d, a: Vector, p: Predicate) {
    asm  "y {d}, {a}"
    bits (65):16 d:8 a:8
    does { let taken = sext(p[6], 16) ++ sext(p[4], 16) ++ sext(p[2], 16) ++ sext(p[0], 16); d = ~a & taken | old & ~taken }
}
variant merging: X => Y;
