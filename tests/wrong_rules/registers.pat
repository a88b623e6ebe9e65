// Registers that a `does` names, flags, and side effects.

include "machines/small.pat";

op G_GET_MODE<T: s32>(out d: T) { does d = mode }
op G_SET_MODE<T: s32>(m: T) { does mode = m }
inst GET_MODE(out d: GPR) { asm "getmode {d}"  bits (40):24 d:8  does d = mode }
inst SET_MODE(m: GPR) { asm "setmode {m}"  bits (41):24 m:8  does mode = m }

// Wrong: the sum also moves the stack pointer.
//! says `sp`
inst X(out d: GPR, a: GPR, b: GPR) {
    asm  "x {d}, {a}, {b}"
    bits (64):8 d:8 a:8 b:8
    does { d = a + b; sp = sp - 4 }
}
select add: G_ADD:s32(a, b) => X(a, b);

// Wrong: it destroys r3, where the allocator may keep a value.
//! says `r3`
inst X(out d: GPR, a: GPR, b: GPR) {
    asm  "x {d}, {a}, {b}"
    bits (64):8 d:8 a:8 b:8
    does { d = a + b; r3 = 0 }
}
select add: G_ADD:s32(a, b) => X(a, b);

// Wrong: it sets the flags, and no liveness knows.
//! says `status`
inst X(out d: GPR, a: GPR, b: GPR) {
    asm  "x {d}, {a}, {b}"
    bits (64):8 d:8 a:8 b:8
    does { d = a + b; status = a + b == 0 }
}
select add: G_ADD:s32(a, b) => X(a, b);

// Wrong: it changes the mode only when the sum overflows.
//! says `mode`
inst X(out d: GPR, a: GPR, b: GPR) {
    asm  "x {d}, {a}, {b}"
    bits (64):8 d:8 a:8 b:8
    does { d = a + b; if sadd_overflows(a, b) { mode = mode | 1 } }
}
select add: G_ADD:s32(a, b) => X(a, b);

// Wrong: a result of the instruction is the stack pointer.
//! says `sp`
class Stack: s32 = sp;
inst X(out d: GPR, out top: Stack, a: GPR, b: GPR) {
    asm  "x {d}, {a}, {b}"
    bits (64):8 d:8 a:8 b:8
    does { d = a + b; top = a }
}
select add: G_ADD:s32(a, b) => X(a, b);

// Wrong: the mode is used as scratch, and not put back.
//! says `mode`
select through_mode: G_ASSERT_ZEXT:s32(x, _) => { SET_MODE(x); GET_MODE() };

// Wrong: a combine sets the mode too.
//! says `mode`
combine sets: G_XOR:s32(x, 0) => { G_SET_MODE(x); x };

// Wrong: it adds whatever the flags held before the rule.
inst X(out d: GPR, a: GPR, b: GPR) {
    asm  "x {d}, {a}, {b}"
    bits (64):8 d:8 a:8 b:8
    does d = a + b + zext(status, 32)
}
select add: G_ADD:s32(a, b) => X(a, b);

// Wrong: no operand reads the flags, so the comparison is removed as dead.
//! says by name
inst X(out d: GPR) {
    asm  "x {d}"
    bits (64):24 d:8
    does d = zext(status, 32)
}
select less: G_ICMP(slt, a:s32, b) => { LESS(a, b); X() };

// Wrong: the flags are read before anything in the rule has set them.
select stale: G_ICMP(slt, _:s32, _) => GET(status);

// Wrong: the branch gets the flags of the second comparison.
select overwritten: G_BRCOND(G_ICMP(slt, a:s32, b), to) => { LESS(a, b); SAME(a, b); JUMPIF(status, to) };

// Wrong: an opcode with side effects is dropped.
//! says side_effects
op G_NEXT_RANDOM<T: s32>(out d: T) { does d = undefined(32)  is side_effects }
combine fair_dice: G_NEXT_RANDOM() => 4;

// Wrong: two reads of the counter would be merged, as the instruction has no side effects.
//! says side_effects
fixed register cycles: 32 number 1;
op G_CYCLES<T: s32>(out d: T) { does d = cycles  is side_effects }
inst X(out d: GPR) {
    asm  "x {d}"
    bits (64):24 d:8
    does d = cycles
}
select cycles: G_CYCLES() => X();

// Wrong: it traps on overflow, and the pattern wraps.
inst X(out d: GPR, a: GPR, b: GPR) {
    asm  "x {d}, {a}, {b}"
    bits (64):8 d:8 a:8 b:8
    does { d = a + b; if sadd_overflows(a, b) { trap } }
}
select add: G_ADD:s32(a, b) => X(a, b);

// Wrong: it leaves the result unset when b is 0, and no input is tied to that.
inst X(out d: GPR, a: GPR, b: GPR) {
    asm  "x {d}, {a}, {b}"
    bits (64):8 d:8 a:8 b:8
    does if b != 0 { d = a + b }
}
select add: G_ADD:s32(a, b) => X(a, b);

// Wrong: the bits above a byte in its register are anything.
select byte_shift: G_LSHR:s8(a, n) => SHR(a, n);

// Wrong: so are those above a truth value.
select truth: G_ZEXT:s32(c:s1) => MOV(c);

// Wrong: writing a sub-register of a class that is not `zeroing` leaves the rest undefined.
register h0..h7: 16 in r0..r7;
class Half: s16 = h0..h7;
inst X(out d: Half, a: Half) {
    asm  "x {d}, {a}"
    bits (64):16 d:8 a:8
    does d = a
}
select extend: G_ZEXT:s32(a:s16) => X(a);

// Wrong: its scratch register is the frame pointer.
//! says `r7`
role frame_pointer: r7;
class Scratch: s32 = r7;
inst X(out d: GPR, out t: Scratch, a: GPR, b: GPR) {
    asm  "x {d}, {a}, {b}"
    bits (64):8 d:8 a:8 b:8
    does { d = a + b; t = undefined(32) }
}
select add: G_ADD:s32(a, b) => X(a, b);
