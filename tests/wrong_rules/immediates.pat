// Constants that become immediates.

include "machines/small.pat";

// Wrong: k = 128 to 255 fits the byte, and the instruction extends its sign.
inst X(out d: GPR, k: byte) {
    asm  "x {d}, {k}"
    bits (64):16 d:8 k:8
    does d = sext(k[7:0], 32)
}
select small: G_CONSTANT:s32(k) => X(k);

// Wrong: only the low byte of the constant is looked at.
select low_byte: G_ADD:s32(a, const k) => ADDI(a, k & 255);

// Wrong: subtracting k is adding -k, not k.
select subtract: G_SUB:s32(a, const k) => ADDI(a, k);

// Wrong: the mask of a byte is extended with its sign when it is negative, and the guard takes it as unsigned.
select masked: G_ZEXT:s32(G_AND:s8(a, const m)) if m < 0 => AND(a, LI(m));

// Wrong: an immediate of 8 bits cuts the constant before it is tested.
imm tiny: 8 range 0..16;
inst X(out d: GPR, k: tiny) {
    asm  "x {d}, {k}"
    bits (64):16 d:8 k:8
    does d = k
}
select tiny: G_CONSTANT:s32(k) => X(k[7:0]);

// Wrong: the shifts may add up to 32 or more, which the amount wraps.
select two_shifts: G_LSHR:s32(G_LSHR(a, const m), const n) => SHRI(a, (m + n) & 31);

// Wrong: the least number is its own negation, so `nsw` does not carry over.
combine as_sum: nsw G_SUB:s32(x, const k) => nsw G_ADD(x, -k);

// Wrong: the constant of 64 bits is cut to 32.
combine narrow_compare: G_ICMP(eq, G_ZEXT:s64(x:s32), const k) => G_ICMP(eq, x, k);

// Wrong: the greatest number has no successor.
combine strict: G_ICMP(sle, x:s32, const k) => G_ICMP(slt, x, k + 1);

// Wrong: the symbol loses its offset.
symbol address;
inst X(out d: GPR, to: address) {
    asm  "x {d}, {to}"
    bits (64):24 d:8 to:32
    does d = to & -4
}
select address: G_GLOBAL_VALUE:ptr32(name) => X(name);

// Wrong: the branch goes to the wrong one of two labels.
op G_EITHER<B: s1>(c: B, yes: block, no: block) { does if c { jump(yes) } else { jump(no) } }
combine always: G_EITHER(0, yes, _no) => G_BR(yes);
