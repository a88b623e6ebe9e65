// A small machine for the tests of the rule tools.

feature divide;
register r0..r7: 32;
register f0..f7: 32;
register status: 1;
class GPR: s32 = r0..r7;
class FPR: f32 = f0..f7;
class Status: s1 = status;
bank gpr { s1 | s8 | s32 | ptr32 => GPR; }
bank fpr { f32 => FPR; }

imm byte range 0..256;
label nearby range -128..128;

for (I, name, code, value) in [
    (ADD, "add", 1, a + b), (SUB, "sub", 2, a - b), (MUL, "mul", 3, a * b), (SHL, "shl", 4, a << b[4:0]),
    (SHR, "shr", 5, a >> b[4:0]), (SAR, "sar", 6, a >>s b[4:0]),
] {
    inst I(out d: GPR, a: GPR, b: GPR) { asm "{name} {d}, {a}, {b}"  bits code:8 d:8 a:8 b:8  does d = value }
}
inst ADDI(out d: GPR, a: GPR, k: byte) { asm "addi {d}, {a}, {k}"  bits (7):8 d:8 a:8 k:8  does d = a + k }
inst FADD(out d: FPR, a: FPR, b: FPR) { asm "fadd {d}, {a}, {b}"  bits (8):8 d:8 a:8 b:8  does d = fadd(a, b) }
inst LOAD(out d: GPR, a: GPR, k: byte) { asm "load {d}, {a}, {k}"  bits (9):8 d:8 a:8 k:8  does d = load32(a + k)  aligned 4 }
inst STORE(x: GPR, a: GPR) { asm "store {x}, {a}"  bits (10):8 x:8 a:8 (0):8  does store(a, x) }
inst LESS(out s: Status, a: GPR, b: GPR) { asm "less {a}, {b}"  bits (11):8 a:8 b:8 (0):8  does s = a < b }
inst JUMPIF(s: Status, to: nearby) { asm "jumpif {to}"  bits (12):24 to:8  does if s { jump(to) } }
