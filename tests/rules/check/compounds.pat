encoding 8;
register r0..r3: 32;
register f0..f1: 64;
zero register none: 32 number 7;
class GPR: s32 = r0..r3;
class Any: s32 = GPR, none;
class FPR: f64 = f0..f1;
bank gpr { s32 | ptr32 => GPR; }
imm byte range 0..256;
label near range -128..128;
symbol name relocation 1;

operand Mem(base: GPR, index: GPR?) { asm "[{base} + {index}]"  does base + index }
operand Bare(base: GPR) {}
operand Floats(base: FPR?) {}
operand Unknown(base: GRP) {}
operand Misprinted(base: GPR) { asm "{bass}" }
operand byte(base: GPR) {}

bits forever(x) = x:8 forever(x);
bits pair(a, b) = a:4 b:4;

inst LOAD(out d: GPR, m: Mem) { asm "load {d}, {m}"  bits 000 d:2 m.index:3 (m.base):8  does d = load32(m) }
inst A(m: Bare) { asm "a {m}"  bits m.base:8  does trap }
inst B(m: Bare) { asm "b"  bits m.base:8  does store(m, m.base) }
inst C(m: Mem) { asm "c"  bits m.indx:8  does trap }
inst D(a: GPR) { asm "d"  bits forever(a)  does trap }
inst E(a: GPR) { asm "e"  bits pair(a)  does trap }
inst F(a: GPR) { asm "f"  bits if a == 0 { 0000 } else { 1111 } a:4  does trap }
inst G(to: near) { asm "g"  bits if to > 0 { to:8 }  does jump(to) }
inst H(a: GPR, to: name) { asm "h"  bits if a > 0 { a:8 } (0):32  does call(to) }
inst TWICE(out d: Any, a: d) { asm "twice {d}"  bits 00000 d:3  does d = a + a }

select unbuilt: G_LOAD:s32(p) mem(size == 4) => LOAD(p);
select too_few: G_ZEXTLOAD:s32(p) mem(size == 4) => LOAD(Mem(p));
select flat: G_SEXTLOAD:s32(p) mem(size == 4) => LOAD(p, none);
select misplaced: G_ADD:s32(a, b) => TWICE(Mem(a, b));
select tied: G_CONSTANT(0) => TWICE(none);
