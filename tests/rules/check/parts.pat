register r0..r3: 64;
register w0..w3: 32 in r0..r3;
register h0: 8 in r0 at 8;
register b1: 8 in r1;
register y0..y1: 256;

register odd: 200;
register vast: 4096;
register outside: 32 in r0 at 40;
register across: 64 in y0 at 96;
register few0..few1: 32 in r0;
register r3: 32 in r2;
fixed register pinned: 32 in r0;
zero register pair: 128 over r0..r1;

class GPR: s64 = r0..r3;
class W: s32 = w0..w3;
class Y: v8s32 = y0..y1;
class Mixed: s8 = h0, b1;
zeroing class Whole: s64 = GPR;
bank gpr { s32 | s64 => GPR; }
bank large { huge => Y; }
reglist words of W;

inst A(out d: W, a: W) { asm "a"  bits (0):32  does d = a[39:8] }
inst B(out d: W, a: W) { asm "b"  bits (0):32  does d[15:0] = a }
inst C(a: W) { asm "c"  bits (0):32  does w0 = a }
inst D(out d: Y, a: Y) { asm "d"  bits (0):32  does d[127:0] = a }
inst E(out d: Y, a: Y) { asm "e"  bits (0):32  does d = a[127:0] }
inst F(out d: Y, a: Y) { asm "f"  bits (0):32  does d[127:0] = a[255:128] }
inst G(out d: GPR, a: GPR) { asm "g"  bits (0):32  does d = a[135:128] }
inst H(out d: GPR) { asm "h"  bits (0):32  does d = y0 }

inst MOVE(out d: GPR, a: GPR) { asm "move {d}, {a}"  bits (0):28 d:2 a:2  does d = a }
select whole_for_part: G_CONSTANT(_) => MOVE(h0);
