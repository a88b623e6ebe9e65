// Shifts and rotations. One by a register looks at its low byte, so amounts from 32 to 255 shift everything out.

for (I, how, code) in [(LSL, lsl, 0b00), (LSR, lsr, 0b01), (ASR, asr, 0b10), (ROR, ror, 0b11)] {
    inst I#ri(out d: GPR, a: GPR, n: shift_amount) {
        asm  "{how}{?}.w {d}, {a}, #{n}"
        bits 1110101 0010 0 1111  0 n[4:2] d:4 n[1:0] code:2 a:4
        does d = shift(a, Shift.how, n)
    }
    inst I#S#ri(out d: GPR, out flags: Flags, a: GPR, n: shift_amount) {
        asm  "{how}s{?}.w {d}, {a}, #{n}"
        bits 1110101 0010 1 1111  0 n[4:2] d:4 n[1:0] code:2 a:4
        does { let r = shift(a, Shift.how, n); d = r; flags = logic_flags(r) }
    }
    inst I#rr(out d: GPR, a: GPR, n: GPR) {
        asm  "{how}{?}.w {d}, {a}, {n}"
        bits 1111 1010 0 code:2 0 a:4  1111 d:4 0000 n:4
        does d = shift(a, Shift.how, n & 255)
    }
    inst I#S#rr(out d: GPR, out flags: Flags, a: GPR, n: GPR) {
        asm  "{how}s{?}.w {d}, {a}, {n}"
        bits 1111 1010 0 code:2 1 a:4  1111 d:4 0000 n:4
        does { let r = shift(a, Shift.how, n & 255); d = r; flags = logic_flags(r) }
    }
    for F in [ri, rr] { variant setting_flags: I#F => I#S#F; }
}

for (name, G, I) in [(shl, G_SHL, LSL), (lshr, G_LSHR, LSR), (ashr, G_ASHR, ASR), (rotate, G_ROTR, ROR)] {
    select name: G:s32(a, n) => I#rr(a, n);
    select name#_imm: G:s32(a, const n) => I#ri(a, n);
    select name#_by_byte: G:s32(a, unsigned_byte(n)) => I#rr(a, n);
}
select rotate_masked: G_ROTR:s32(a, G_AND(n, 31)) => RORrr(a, n);
