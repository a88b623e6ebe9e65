// Operands that fit, and that `bits` cannot tell apart.

include "machines/small.pat";

// Wrong: the offset is encoded in words, and need not be a multiple of 4.
//! says `bits`
imm K(v) range 0..1024 encode v >> 2;
inst X(out d: GPR, k: K) {
    asm  "x {d}, {k}"
    bits (64):16 d:8 k:8
    does d = k
}

// Wrong: the number of the bit needs five bits, and has four.
//! says `bits`
imm K(v) if is_power_of_two(v) encode ctz(v);
inst X(out d: GPR, k: K) {
    asm  "x {d}, {k}"
    bits (64):20 d:8 k:4
    does d = k
}

// Wrong: the test lets in masks with a hole, and the encoding counts bits.
//! says `bits`
imm K(v) if v[0] == 1 && v > 0 encode popcount(v);
inst X(out d: GPR, k: K) {
    asm  "x {d}, {k}"
    bits (64):16 d:8 k:8
    does d = k
}

// Wrong: a kind with a test is one value too wide for its field.
//! says `bits`
imm K(v) range 0..257 if v != 5;
inst X(out d: GPR, k: K) {
    asm  "x {d}, {k}"
    bits (64):16 d:8 k:8
    does d = k
}

// Wrong: the sign is lost.
//! says `bits`
imm K(v) range -255..256 encode if v < 0 { -v } else { v };
inst X(out d: GPR, k: K) {
    asm  "x {d}, {k}"
    bits (64):16 d:8 k:8
    does d = k
}

// Wrong: a computed field drops the top bit.
//! says `bits`
imm K range 0..512;
inst X(out d: GPR, k: K) {
    asm  "x {d}, {k}"
    bits (64):16 d:8 (k + 1):8
    does d = k
}

// Wrong: two members of the enum have one code.
//! says `bits`
enum K { left = 1, right = 2, down = 1 }
inst X(out d: GPR, k: K) {
    asm  "x {d}, {k}"
    bits (64):16 d:8 k:8
    does d = k
}

// Wrong: the label reaches further than its field.
//! says `bits`
label K range -256..256;
inst X(k: K) {
    asm  "x {k}"
    bits (64):24 k:8
    does jump(k)
}

// Wrong: the label need not be even, and its low bit is left out.
//! says `bits`
label K range -256..256;
inst X(k: K) {
    asm  "x {k}"
    bits (64):24 k[8:1]
    does jump(k)
}

// Wrong: the short form is chosen for 128, which it reads as -128.
//! says `bits`
imm K range -32768..32768;
inst X(out d: GPR, k: K) {
    asm  "x {d}, {k}"
    bits (64):16 d:16 if k in -128..129 { (0):24 k:8 } else { (1):16 k:16 }
    does d = k
}

// Wrong: two registers of the class have one number.
//! says `bits`
register spare: 32 number 3;
class K: s32 = GPR, spare;
inst X(out d: GPR, k: K) {
    asm  "x {d}, {k}"
    bits (64):16 d:8 k:8
    does d = k
}

// Wrong: two operands share a field.
//! says `bits`
inst X(out d: GPR, a: GPR, b: GPR) {
    asm  "x {d}, {a}, {b}"
    bits (64):16 d:8 (a | b):8
    does d = a + b
}

// Wrong: the list leaves out r7.
//! says `bits`
reglist K of GPR range 1..256;
inst X(d: GPR, k: K) {
    asm  "x {d}, {k}"
    bits (64):17 d:8 k:7
    does store_list(d, k)
}
