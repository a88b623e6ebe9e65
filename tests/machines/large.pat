// A machine with 100 features, 189 registers of up to 512 bits, and 112 register units.

encoding 32;

list digits = [0, 1, 2, 3, 4, 5, 6, 7, 8, 9];
for tens in digits, ones in digits { feature f#tens#ones; }
assume "f99";

fixed register control0..control59: 64;
fixed register sp: 64 number 80;
register y0..y31: 256;
register x0..x31: 128 in y0..y31;
register z0..z15: 512 over y0..y31;
register r0..r79: 64;

class GPR: s64 = r0..r79;
class Argument: s64 = r76..r79;
class Base: s64 = GPR, sp, slots;
zeroing class X: v4s32 = x0..x31;
class Y: v8s32 = y0..y31;
class Z: v16s32 = z0..z15;

include "common.pat";
bank vectors { v4s32 => X; v8s32 | v4s64 => Y; v16s32 => Z; }
role copy: MOVE256, MOVE512;
role spill: STORE256, STORE512;
role reload: LOAD256, LOAD512;

imm offset: 64 range -(1 << 31)..1 << 31;
label nearby;
symbol function: 64 relocation 1 at 4;

fn sums(a, b) = a[127:96] + b[127:96] ++ a[95:64] + b[95:64] ++ a[63:32] + b[63:32] ++ a[31:0] + b[31:0];
fn word(address, index) = load(address + 16 * index, 16);

for (n, Class, Type, code, moves, loads, stores, adds) in [
    (64, GPR, s64, 0, { d = a }, { d = load(at, 8) }, { store(at, a) }, { d = a + b }),
    (
        256, Y, v8s32, 1,
        { d[127:0] = a[127:0]; d[255:128] = a[255:128] },
        { d[127:0] = word(at, 0); d[255:128] = word(at, 1) },
        { store(at, a[127:0]); store(at + 16, a[255:128]) },
        { d[127:0] = sums(a[127:0], b[127:0]); d[255:128] = sums(a[255:128], b[255:128]) },
    ),
    (
        512, Z, v16s32, 2,
        { d[127:0] = a[127:0]; d[255:128] = a[255:128]; d[383:256] = a[383:256]; d[511:384] = a[511:384] },
        { d[127:0] = word(at, 0); d[255:128] = word(at, 1); d[383:256] = word(at, 2); d[511:384] = word(at, 3) },
        { store(at, a[127:0]); store(at + 16, a[255:128]); store(at + 32, a[383:256]); store(at + 48, a[511:384]) },
        {
            d[127:0] = sums(a[127:0], b[127:0]); d[255:128] = sums(a[255:128], b[255:128]);
            d[383:256] = sums(a[383:256], b[383:256]); d[511:384] = sums(a[511:384], b[511:384])
        },
    ),
] {
    inst MOVE#n(out d: Class, a: Class) { asm "move {d}, {a}"  bits 0001 code:4 d:8 a:8 (0):8  does moves }
    inst LOAD#n(out d: Class, base: Base, k: offset) {
        asm  "load {d}, {base}, {k}"
        bits 0010 code:4 d:8 base:8 (0):8 k:32
        does { let at = base + k; loads }
    }
    inst STORE#n(a: Class, base: Base, k: offset) {
        asm  "store {a}, {base}, {k}"
        bits 0011 code:4 a:8 base:8 (0):8 k:32
        does { let at = base + k; stores }
    }
    inst ADD#n(out d: Class, a: Class, b: Class) { asm "add {d}, {a}, {b}"  bits 0100 code:4 d:8 a:8 b:8  does adds  needs f99 }
    select load: G_LOAD:Type(based(base, k)) mem(size == n / 8) => LOAD#n(base, k);
    select store: G_STORE:Type(a, based(base, k)) mem(size == n / 8) => STORE#n(a, base, k);
    select add: G_ADD:Type(a, b) => ADD#n(a, b);
}

pattern based(base, k) {
    base with k = 0;
    G_PTR_ADD(base, const k);
}

inst LOAD128(out d: X, base: GPR) { asm "load {d}, {base}"  bits 0101 0000 d:8 base:8 (0):8  does d = load(base, 16) }
inst STORE128(a: X, base: GPR) { asm "store {a}, {base}"  bits 0101 0001 a:8 base:8 (0):8  does store(base, a) }
select load_half: G_LOAD:v4s32(p) mem(size == 16) => LOAD128(p);
select store_half: G_STORE:v4s32(a, p) mem(size == 16) => STORE128(a, p);
select same_bits: G_BITCAST:v4s64(a:v8s32) => a;

/// It reads across two words.
inst MIDDLE(out d: GPR, a: Y) { asm "middle {d}, {a}"  bits 0110 0000 d:8 a:8 (0):8  does d = a[159:96] }
/// Feature 35 shares its bit with feature 99 in a set of 64.
inst TWICE(out d: GPR, a: GPR) { asm "twice {d}, {a}"  bits 0110 0001 d:8 a:8 (0):8  does d = a + a  needs f35 }
select twice over add: G_ADD:s64(a, a) => TWICE(a);

inst JUMP(to: nearby) { asm "jump {to}"  bits (0x70):32 to:32  does jump(to) }
inst CALL(to: function) { asm "call {to}"  bits (0x71):32 to:32  does call(to) }
inst RET() { asm "ret"  bits (0x72):32  does return }
inst ADJUST(k: offset) { asm "adjust {k}"  bits (0x73):32 k:32  does sp = sp + k }
