// What `requires` asks of the operands of a new instruction.

include "machines/small.pat";

// Wrong: k may be 0.
//! says `requires`
inst X(out d: GPR, a: GPR, n: amount) {
    asm  "x {d}, {a}, {n}"
    bits (64):8 d:8 a:8 n:8
    requires n != 0  does d = a >> n
}
select shift: G_LSHR:s32(a, const k) => X(a, k);

// Wrong: the guard is out by one.
//! says `requires`
inst X(out d: GPR, a: GPR, n: amount) {
    asm  "x {d}, {a}, {n}"
    bits (64):8 d:8 a:8 n:8
    requires n < 16  does d = a >> n
}
select shift: G_LSHR:s32(a, const k) if k <= 16 => X(a, k);

// Wrong: the amount is written out, and is odd.
//! says `requires`
inst X(out d: GPR, a: GPR, n: amount) {
    asm  "x {d}, {a}, {n}"
    bits (64):8 d:8 a:8 n:8
    requires n[0] == 0  does d = a >> n
}
select sign: G_LSHR:s32(a, 31) => X(a, 31);

// Wrong: it is the inner instruction that gets an amount of 0.
//! says `requires`
inst X(out d: GPR, a: GPR, n: amount) {
    asm  "x {d}, {a}, {n}"
    bits (64):8 d:8 a:8 n:8
    requires n != 0  does d = a >> n
}
select shift_add: G_ADD:s32(G_LSHR(a, const k), 1) => ADDI(X(a, k), 1);

// Wrong: the field may reach past the top.
//! says `requires`
inst X(out d: GPR, a: GPR, low: amount, n: amount) {
    asm  "x {d}, {a}, {low}, {n}"
    bits (64):8 d:4 a:4 low:8 n:8
    requires low + n <= 32  does d = a >> low & low_mask(n)
}
select field: G_AND:s32(G_LSHR(a, const low), const m) if is_low_mask(m) => X(a, low, popcount(m));

// Wrong: the allocator may give d and a one register.
//! says `requires`
inst X(out d: GPR, a: GPR, b: GPR) {
    asm  "x {d}, {a}, {b}"
    bits (64):8 d:8 a:8 b:8
    requires d != a  does d = a * b
}
select multiply: G_MUL:s32(a, b) => X(a, b);

// Wrong: nothing gives the results neighbouring registers.
//! says `requires`
inst X(out low: GPR, out high: GPR, a: GPR, b: GPR) {
    asm  "x {low}, {high}, {a}, {b}"
    bits (64):8 low:8 a:8 b:8
    requires high == low + 1  does { low = a * b; high = umul_high(a, b) }
}
select product: G_UMUL_LOHI:s32(a, b) => X(a, b);

// Wrong: a generic opcode has requirements too: the field may be the whole value.
//! says `requires`
combine in_place: G_AND:s32(x, const m) if is_low_mask(m) => G_ZEXT_INREG(x, popcount(m));
