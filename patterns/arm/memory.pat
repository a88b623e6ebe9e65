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
        asm  "{name}{?}{.w if uimm12(offset)} {t}, [{base}, #{offset}]"
        bits 1111100 is_signed:1 offset[12] log:2 1 base:4  t:4 offset[11:0]
        does t = extend(load(base + offset, 1 << log), 32)  latency load
    }
    inst I#r(out t: GPR, base: GPR_SP, index: GPR, n: index_shift) {
        asm  "{name}{?}.w {t}, [{base}, {index}, lsl #{n}]"
        bits 1111100 is_signed:1 0 log:2 1 base:4  t:4 000000 n:2 index:4
        does t = extend(load(base + (index << n), 1 << log), 32)  latency load
    }
    inst I#_pre(out t: GPR, out next: GPR_SP, base: next, offset: offset8) {
        asm  "{name}{?} {t}, [{base}, #{offset}]!"
        bits 1111100 is_signed:1 0 log:2 1 base:4  t:4 11 offset[8] 1 offset[7:0]
        does { t = extend(load(base + offset, 1 << log), 32); next = base + offset }  latency load
    }
    inst I#_post(out t: GPR, out next: GPR_SP, base: next, offset: offset8) {
        asm  "{name}{?} {t}, [{base}], #{offset}"
        bits 1111100 is_signed:1 0 log:2 1 base:4  t:4 10 offset[8] 1 offset[7:0]
        does { t = extend(load(base, 1 << log), 32); next = base + offset }  latency load
    }
    for Mode in [pre, post] { variant Mode: I#i => I#_#Mode; }
}

for (I, name, log) in [(STR, "str", 2), (STRH, "strh", 1), (STRB, "strb", 0)] {
    inst I#i(t: GPR, base: Base, offset: offset12) {
        asm  "{name}{?}{.w if uimm12(offset)} {t}, [{base}, #{offset}]"
        bits 1111100 0 offset[12] log:2 0 base:4  t:4 offset[11:0]
        does store(base + offset, zext(t, 8 << log))
    }
    inst I#r(t: GPR, base: GPR_SP, index: GPR, n: index_shift) {
        asm  "{name}{?}.w {t}, [{base}, {index}, lsl #{n}]"
        bits 1111100 00 log:2 0 base:4  t:4 000000 n:2 index:4
        does store(base + (index << n), zext(t, 8 << log))
    }
    inst I#_pre(out early next: GPR_SP, t: GPR, base: next, offset: offset8) {
        asm  "{name}{?} {t}, [{base}, #{offset}]!"
        bits 1111100 00 log:2 0 base:4  t:4 11 offset[8] 1 offset[7:0]
        does { store(base + offset, zext(t, 8 << log)); next = base + offset }
    }
    inst I#_post(out early next: GPR_SP, t: GPR, base: next, offset: offset8) {
        asm  "{name}{?} {t}, [{base}], #{offset}"
        bits 1111100 00 log:2 0 base:4  t:4 10 offset[8] 1 offset[7:0]
        does { store(base, zext(t, 8 << log)); next = base + offset }
    }
    for Mode in [pre, post] { variant Mode: I#i => I#_#Mode; }
}

pattern offset_address(base, offset) { G_PTR_ADD(base, const offset); base with offset = 0; }
pattern indexed_address(base, index, n) {
    G_PTR_ADD(base, index) with n = 0;
    G_PTR_ADD(base, G_SHL(index, const n));
    G_PTR_ADD(base, G_MUL(index, const k)) if is_power_of_two(k) with n = ctz(k);
}

for (name, G, bytes, I) in [
    (load_word, G_LOAD, 4, LDR), (load_half, G_LOAD, 2, LDRH), (load_byte, G_LOAD, 1, LDRB),
    (load_unsigned_half, G_ZEXTLOAD, 2, LDRH), (load_unsigned_byte, G_ZEXTLOAD, 1, LDRB),
    (load_signed_half, G_SEXTLOAD, 2, LDRSH), (load_signed_byte, G_SEXTLOAD, 1, LDRSB),
] {
    select name: G:core(offset_address(base, offset)) mem(size == bytes) => I#i(base, offset);
    select name#_indexed: G:core(indexed_address(base, index, n)) mem(size == bytes) => I#r(base, index, n);
}

// Unoptimised code extends after it loads.
for (G, T, bytes, I) in [
    (G_ZEXT, s16, 2, LDRH), (G_ZEXT, s8, 1, LDRB), (G_SEXT, s16, 2, LDRSH), (G_SEXT, s8, 1, LDRSB),
] {
    select load_and_extend: G(v @ G_LOAD:T(offset_address(base, offset)) mem(size == bytes)) if one_use(v)
        => I#i(base, offset);
}

types from_half = s16 | word;
types from_byte = s8 | from_half;
for (name, T, bytes, I) in [
    (store_word, word, 4, STR), (store_half, from_half, 2, STRH), (store_byte, from_byte, 1, STRB),
] {
    select name: G_STORE:T(v, offset_address(base, offset)) mem(size == bytes) => I#i(v, base, offset);
    select name#_indexed: G_STORE:T(v, indexed_address(base, index, n)) mem(size == bytes) => I#r(v, base, index, n);
}

role spill: STRi;
role reload: LDRi;
addressing core { offsets -255..4096; steps -255..256; scales 1, 2, 4, 8; }
