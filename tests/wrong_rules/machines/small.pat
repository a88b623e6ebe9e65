// A machine for wrong rules. It has no rules of its own, and every declaration here is right.

feature divide;
register r0..r7: 32;
fixed register sp: 32 number 15;
fixed register mode: 32 number 0;
register f0..f7: 32;
register status: 1;
class GPR: s32 = r0..r7;
class Low: s32 = r0..r3;
class Base: s32 = GPR, sp, slots;
class FPR: f32 = f0..f7;
class Status: s1 = status;
bank gpr { s1 | s8 | s16 | s32 | ptr32 => GPR; }
bank fpr { f32 => FPR; }

imm byte range 0..256;
imm signed_byte range -128..128;
imm amount range 0..32;
label nearby range -128..128;
label distant range -32768..32768;

for (I, name, code, value) in [
    (ADD, "add", 1, a + b), (SUB, "sub", 2, a - b), (MUL, "mul", 3, a * b), (SHL, "shl", 4, a << b[4:0]),
    (SHR, "shr", 5, a >> b[4:0]), (SAR, "sar", 6, a >>s b[4:0]), (AND, "and", 7, a & b), (OR, "or", 8, a | b),
    (XOR, "xor", 9, a ^ b), (DIVU, "divu", 10, a /u b), (DIVS, "divs", 11, a / b),
] {
    inst I(out d: GPR, a: GPR, b: GPR) { asm "{name} {d}, {a}, {b}"  bits code:8 d:8 a:8 b:8  does d = value }
}
inst MOV(out d: GPR, a: GPR) { asm "mov {d}, {a}"  bits (16):16 d:8 a:8  does d = a }
inst LI(out d: GPR, k: signed_byte) { asm "li {d}, {k}"  bits (17):16 d:8 k:8  does d = k }
inst ADDI(out d: GPR, a: Base, k: byte) { asm "addi {d}, {a}, {k}"  bits (18):8 d:8 a:8 k:8  does d = a + k }
inst ANDI(out d: GPR, a: GPR, k: byte) { asm "andi {d}, {a}, {k}"  bits (19):8 d:8 a:8 k:8  does d = a & k }
inst SHRI(out d: GPR, a: GPR, n: amount) { asm "shri {d}, {a}, {n}"  bits (20):8 d:8 a:8 n:8  does d = a >> n }
for (I, name, code, value) in [(FADD, "fadd", 21, fadd(a, b)), (FSUB, "fsub", 22, fsub(a, b)), (FMUL, "fmul", 23, fmul(a, b))] {
    inst I(out d: FPR, a: FPR, b: FPR) { asm "{name} {d}, {a}, {b}"  bits code:8 d:8 a:8 b:8  does d = value }
}

for (I, name, code, bytes, value) in [
    (LW, "lw", 24, 4, load32(a + k)), (LH, "lh", 25, 2, zext(load16(a + k), 32)), (LB, "lb", 26, 1, zext(load8(a + k), 32)),
] {
    inst I(out d: GPR, a: Base, k: byte) { asm "{name} {d}, {k}({a})"  bits code:8 d:8 a:8 k:8  does d = value  aligned bytes }
}
for (I, name, code, bytes, value) in [(SW, "sw", 27, 4, x), (SH, "sh", 28, 2, x[15:0]), (SB, "sb", 29, 1, x[7:0])] {
    inst I(x: GPR, a: Base, k: byte) { asm "{name} {x}, {k}({a})"  bits code:8 x:8 a:8 k:8  does store(a + k, value)  aligned bytes }
}

inst LESS(out s: Status, a: GPR, b: GPR) { asm "less {a}, {b}"  bits (30):16 a:8 b:8  does s = a < b }
inst SAME(out s: Status, a: GPR, b: GPR) { asm "same {a}, {b}"  bits (31):16 a:8 b:8  does s = a == b }
inst GET(out d: GPR, s: Status) { asm "get {d}"  bits (32):24 d:8  does d = zext(s, 32) }
inst MOVIF(out d: GPR, old: d, a: GPR, s: Status) { asm "movif {d}, {a}"  bits (33):16 d:8 a:8  does d = if s { a } else { old } }
inst JUMP(to: nearby) { asm "jump {to}"  bits (34):24 to:8  does jump(to) }
inst JUMPIF(s: Status, to: nearby) { asm "jumpif {to}"  bits (35):24 to:8  does if s { jump(to) } }
