// Loads and stores of one core register.

/// Twelve bits upwards or eight bits downwards, which are two encodings. The top bit tells them apart.
imm offset12(v) range -255..4096 encode if v < 0 { 0xc00 - v } else { 0x1000 + v };
imm offset8(v) range -255..256 encode if v < 0 { -v } else { 0x100 + v };
imm index_shift range 0..4;

for (I, name, is_signed, log, extend) in [
    (LDR, "ldr", 0, 2, zext), (LDRH, "ldrh", 0, 1, zext), (LDRB, "ldrb", 0, 0, zext),
    (LDRSH, "ldrsh", 1, 1, sext), (LDRSB, "ldrsb", 1, 0, sext),
] {
    inst I#i(out t: GPR, base: Base, offset: offset12) {
        asm  "{name}.w {t}, [{base}, #{offset}]"
        bits 1111100 is_signed:1 offset[12] log:2 1 base:4  t:4 offset[11:0]
        does t = extend(load(base + offset, 1 << log), 32)
    }
    inst I#r(out t: GPR, base: GPR_SP, index: GPR, n: index_shift) {
        asm  "{name}.w {t}, [{base}, {index}, lsl #{n}]"
        bits 1111100 is_signed:1 0 log:2 1 base:4  t:4 000000 n:2 index:4
        does t = extend(load(base + (index << n), 1 << log), 32)
    }
    inst I#_pre(out t: GPR, out next: GPR_SP, base: next, offset: offset8) {
        asm  "{name} {t}, [{base}, #{offset}]!"
        bits 1111100 is_signed:1 0 log:2 1 base:4  t:4 11 offset[8] 1 offset[7:0]
        does { t = extend(load(base + offset, 1 << log), 32); next = base + offset }
    }
    inst I#_post(out t: GPR, out next: GPR_SP, base: next, offset: offset8) {
        asm  "{name} {t}, [{base}], #{offset}"
        bits 1111100 is_signed:1 0 log:2 1 base:4  t:4 10 offset[8] 1 offset[7:0]
        does { t = extend(load(base, 1 << log), 32); next = base + offset }
    }
}

for (I, name, log) in [(STR, "str", 2), (STRH, "strh", 1), (STRB, "strb", 0)] {
    inst I#i(t: GPR, base: Base, offset: offset12) {
        asm  "{name}.w {t}, [{base}, #{offset}]"
        bits 1111100 0 offset[12] log:2 0 base:4  t:4 offset[11:0]
        does store(base + offset, zext(t, 8 << log))
    }
    inst I#r(t: GPR, base: GPR_SP, index: GPR, n: index_shift) {
        asm  "{name}.w {t}, [{base}, {index}, lsl #{n}]"
        bits 1111100 00 log:2 0 base:4  t:4 000000 n:2 index:4
        does store(base + (index << n), zext(t, 8 << log))
    }
    inst I#_pre(out early next: GPR_SP, t: GPR, base: next, offset: offset8) {
        asm  "{name} {t}, [{base}, #{offset}]!"
        bits 1111100 00 log:2 0 base:4  t:4 11 offset[8] 1 offset[7:0]
        does { store(base + offset, zext(t, 8 << log)); next = base + offset }
    }
    inst I#_post(out early next: GPR_SP, t: GPR, base: next, offset: offset8) {
        asm  "{name} {t}, [{base}], #{offset}"
        bits 1111100 00 log:2 0 base:4  t:4 10 offset[8] 1 offset[7:0]
        does { store(base, zext(t, 8 << log)); next = base + offset }
    }
}
