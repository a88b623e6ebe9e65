include "../machine.pat";

inst NEG(out d: GPR, m: GPR) { asm "neg {d}, {m}"  bits d:16 m:16  does d = -m }
inst BZ(a: GPR, to: nearby) { asm "bz {a}, {to}"  bits a:16 to:16  does if a == 0 { jump(to) } }
inst BPOS(a: GPR, to: nearby) { asm "bpos {a}, {to}"  bits a:16 to:16  does if a > 0 { jump(to) } }
class Base: s32 = GPR, slots;
inst STH(t: GPR, base: Base, offset: byte) { asm "sth {t}, {base}, {offset}"  bits t:8 base:8 offset:16  does store(base + offset, t[15:0]) }

role copy: NEG;
role jump: BZ;
role spill: STH;
role reservd: r3;
role frame_pointer: r2, r3;
role call: r0;
variant opposite: BZ => BPOS;
variant opposite: BPOS => BPOS;
addressing s32 { offsets 0..64; scales 3; }

abi plain { pointer_bits 32; stack_align 8; any => r0..r3; }
