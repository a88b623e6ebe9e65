// A corner of RV64: a register that is always zero.

encoding 32;

zero register x0: 64;
fixed register sp: 64 number 2;
register x10..x15: 64;

class GPR: s64 = x10..x15;
class Argument: s64 = GPR;
class Any: s64 = GPR, sp, x0;
class Base: s64 = Any, slots;
class Nowhere: s64 = x0;

include "common.pat";

imm simm12: 64 range -2048..2048;
imm simm6: 64 range -32..32;
label nearby range -4096..4096 step 2;
symbol function: 64 relocation 17;

inst ADD(out d: Any, a: Any, b: Any) { asm "add {d}, {a}, {b}"  bits 0000000 b:5 a:5 000 d:5 0110011  does d = a + b }
inst SUB(out d: Any, a: Any, b: Any) { asm "sub {d}, {a}, {b}"  bits 0100000 b:5 a:5 000 d:5 0110011  does d = a - b }
inst ADDI(out d: Any, a: Any, k: simm12) { asm "addi {d}, {a}, {k}"  bits k:12 a:5 000 d:5 0010011  does d = a + k }
inst MOVE64(out d: Any, a: Any) { asm "mv {d}, {a}"  bits (0):12 a:5 000 d:5 0010011  does d = a + x0 }
inst LI(out d: Any, k: simm6) { asm "c.li {d}, {k}"  bits 010 k[5] d:5 k[4:0] 01  does d = k }
for (I, Result) in [(LOAD64, Any), (TOUCH, Nowhere)] {
    inst I(out d: Result, base: Base, k: simm12) {
        asm  "ld {d}, {k}({base})"
        bits k:12 base:5 011 d:5 0000011
        does d = load(base + k, 8)
    }
}
inst STORE64(a: Any, base: Base, k: simm12) {
    asm  "sd {a}, {k}({base})"
    bits k[11:5] a:5 base:5 011 k[4:0] 0100011
    does store(base + k, a)
}
inst BEQ(a: Any, b: Any, to: nearby) {
    asm  "beq {a}, {b}, {to}"
    bits to[12] to[10:5] b:5 a:5 000 to[4:1] to[11] 1100011
    does if a == b { jump(to) }
}
inst JUMP(to: nearby) { asm "j {to}"  bits to[20] to[10:1] to[11] to[19:12] 00000 1101111  does jump(to) }
inst CALL(to: function) { asm "jal {to}"  bits (0):20 00001 1101111  does call(to) }
inst RET() { asm "ret"  bits (0x8067):32  does return }
inst ADJUST(k: simm12) { asm "addi sp, sp, {k}"  bits k:12 00010 000 00010 0010011  does sp = sp + k }

pattern source(r) {
    r;
    0 with r = x0;
}

select constant: G_CONSTANT(k) => ADDI(x0, k);
select add: G_ADD:s64(a, b) => ADD(a, b);
select subtract: G_SUB:s64(source(a), b) => SUB(a, b);
select load: G_LOAD:s64(p) mem(size == 8) => LOAD64(p, 0);
select store: G_STORE:s64(source(a), p) mem(size == 8) => STORE64(a, p, 0);
select branch: G_BRCOND(G_ICMP(eq, a:s64, source(b)), to) => BEQ(a, b, to);
// The load stays, and its value goes nowhere.
select cancel: G_AND:s64(G_LOAD(p) mem(size == 8), 0) => { let nothing = TOUCH(p, 0); ADD(nothing, x0) };

shorten ADDI(d, x0, k) => LI(d, k);
