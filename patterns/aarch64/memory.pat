// Loads and stores.

imm simm9: 64 range -256..256;

for log in [0, 1, 2, 3, 4] {
    // Twelve bits of whole elements or nine signed bits of bytes, which are two encodings. The top bit tells them apart.
    fn is_scaled#log(v) = v >= 0 && v & low_mask(log) == 0;
    imm offset#log(v): 64 range -256..4096 << log if v < 256 || is_scaled#log(v)
        encode if is_scaled#log(v) { 0x1000 | v >> log } else { (v & 0x1ff) << 2 };
    imm scale#log(v): 64 range 0..log + 1 if v == 0 || v == log;
    imm pair_offset#log(v): 64 range -64 << log..64 << log step 1 << log encode v >>s log;
}

// The register's class and letter, the size's logarithm, the fields `size`, `V` and `opc`, and the extension.
list load_forms = [
    (LDRB, "ldrb", GPR, "w", 0, 0b00_0_01, zext), (LDRH, "ldrh", GPR, "w", 1, 0b01_0_01, zext),
    (LDRW, "ldr", GPR, "w", 2, 0b10_0_01, zext), (LDRX, "ldr", GPR, "x", 3, 0b11_0_01, zext),
    (LDRSB, "ldrsb", GPR, "x", 0, 0b00_0_10, sext), (LDRSH, "ldrsh", GPR, "x", 1, 0b01_0_10, sext),
    (LDRSW, "ldrsw", GPR, "x", 2, 0b10_0_10, sext),
    (LDRFH, "ldr", FPR, "h", 1, 0b01_1_01, zext), (LDRS, "ldr", FPR, "s", 2, 0b10_1_01, zext),
    (LDRD, "ldr", FPR, "d", 3, 0b11_1_01, zext), (LDRQ, "ldr", FPR, "q", 4, 0b00_1_11, zext),
];
list store_forms = [
    (STRB, "strb", GPR, "w", 0, 0b00_0_00), (STRH, "strh", GPR, "w", 1, 0b01_0_00),
    (STRW, "str", GPR, "w", 2, 0b10_0_00), (STRX, "str", GPR, "x", 3, 0b11_0_00),
    (STRFH, "str", FPR, "h", 1, 0b01_1_00), (STRS, "str", FPR, "s", 2, 0b10_1_00),
    (STRD, "str", FPR, "d", 3, 0b11_1_00), (STRQ, "str", FPR, "q", 4, 0b00_1_10),
];
// How an index register is read. A byte's index is never scaled, and the assembler takes its `#0` for the scale bit.
list indexes = [(r, "x", "lsl", 0b011, index), (u, "w", "uxtw", 0b010, zext(index[31:0], 64)), (s, "w", "sxtw", 0b110, sext(index[31:0], 64))];
list updates = [(pre, ", #{offset}]!", 0b11, base + offset), (post, "], #{offset}", 0b01, base)];

for (I, name, R, letter, log, code, extension) in load_forms {
    inst I#i(out t: R, base: Base, offset: offset#log) {
        asm  "{name} {letter}{#t}, [{base}, #{offset}]"
        bits code[4:3] 111 code[2] 0 offset[12] code[1:0] offset[11:0] base:5 t:5
        does t = extension(load(base + offset, 1 << log), 128)
    }
    for (Mode, x, how, option, step) in indexes {
        inst I#Mode(out t: R, base: GPR_SP, index: GPR, n: scale#log) {
            asm  "{name} {letter}{#t}, [{base}, {x}{#index}, {how} #{n}]"
            bits code[4:3] 111 code[2] 00 code[1:0] 1 index:5 option:3 (n == log):1 10 base:5 t:5
            does t = extension(load(base + (step << n), 1 << log), 128)
        }
    }
    for (Mode, rest, mode, address) in updates {
        inst I#_#Mode(out t: R, out next: GPR_SP, base: next, offset: simm9) {
            asm  "{name} {letter}{#t}, [{base}{rest}"
            bits code[4:3] 111 code[2] 00 code[1:0] 0 offset:9 mode:2 base:5 t:5
            does { t = extension(load(address, 1 << log), 128); next = base + offset }
        }
        variant Mode: I#i => I#_#Mode;
    }
}

for (I, name, R, letter, log, code) in store_forms {
    inst I#i(t: R, base: Base, offset: offset#log) {
        asm  "{name} {letter}{#t}, [{base}, #{offset}]"
        bits code[4:3] 111 code[2] 0 offset[12] code[1:0] offset[11:0] base:5 t:5
        does store(base + offset, zext(t, 8 << log))
    }
    for (Mode, x, how, option, step) in indexes {
        inst I#Mode(t: R, base: GPR_SP, index: GPR, n: scale#log) {
            asm  "{name} {letter}{#t}, [{base}, {x}{#index}, {how} #{n}]"
            bits code[4:3] 111 code[2] 00 code[1:0] 1 index:5 option:3 (n == log):1 10 base:5 t:5
            does store(base + (step << n), zext(t, 8 << log))
        }
    }
    for (Mode, rest, mode, address) in updates {
        inst I#_#Mode(out early next: GPR_SP, t: R, base: next, offset: simm9) {
            asm  "{name} {letter}{#t}, [{base}{rest}"
            bits code[4:3] 111 code[2] 00 code[1:0] 0 offset:9 mode:2 base:5 t:5
            does { store(address, zext(t, 8 << log)); next = base + offset }
        }
        variant Mode: I#i => I#_#Mode;
    }
}
for (I, name, letter, log) in [(STRB, "strb", "w", 0), (STRH, "strh", "w", 1), (STRW, "str", "w", 2), (STRX, "str", "x", 3)] {
    inst I#_zero(base: Base, offset: offset#log) {
        asm  "{name} {letter}zr, [{base}, #{offset}]"
        bits log:2 111 00 offset[12] 00 offset[11:0] base:5 11111
        does store(base + offset, zext(0, 8 << log))
    }
    select store_zero over store, store_r_indexed: G_STORE:core(0, offset_address(base, offset)) mem(size == 1 << log, !atomic) => I#_zero(base, offset);
}

for (S, R, letter, log, code) in [(W, GPR, "w", 2, 0b00_0), (X, GPR, "x", 3, 0b10_0), (D, FPR, "d", 3, 0b01_1), (Q, FPR, "q", 4, 0b10_1)] {
    inst LDP#S(out t: R, out u: R, base: Base, offset: pair_offset#log) {
        asm  "ldp {letter}{#t}, {letter}{#u}, [{base}, #{offset}]"
        bits code[2:1] 101 code[0] 010 1 offset:7 u:5 base:5 t:5
        does { t = zext(load(base + offset, 1 << log), 128); u = zext(load(base + offset + (1 << log), 1 << log), 128) }
    }
    inst STP#S(t: R, u: R, base: Base, offset: pair_offset#log) {
        asm  "stp {letter}{#t}, {letter}{#u}, [{base}, #{offset}]"
        bits code[2:1] 101 code[0] 010 0 offset:7 u:5 base:5 t:5
        does { store(base + offset, zext(t, 8 << log)); store(base + offset + (1 << log), zext(u, 8 << log)) }
    }
    variant paired: LDR#S#i => LDP#S;
    variant paired: STR#S#i => STP#S;
}

pattern offset_address(base, offset) { G_PTR_ADD(base, const offset); base with offset = 0; }
pattern scaled(index, n) { index with n = 0; G_SHL(index, const n); }
pattern r_address(base, index, n) { G_PTR_ADD(base, scaled(index, n)); }
pattern u_address(base, index, n) { G_PTR_ADD(base, scaled(unsigned_word(index), n)); }
pattern s_address(base, index, n) { G_PTR_ADD(base, scaled(signed_word(index), n)); }

for (G, T, bytes, I) in [
    (G_LOAD, core, 1, LDRB), (G_LOAD, core, 2, LDRH), (G_LOAD, core, 4, LDRW), (G_LOAD, core, 8, LDRX),
    (G_ZEXTLOAD, core, 1, LDRB), (G_ZEXTLOAD, core, 2, LDRH), (G_ZEXTLOAD, core, 4, LDRW),
    (G_SEXTLOAD, core, 1, LDRSB), (G_SEXTLOAD, core, 2, LDRSH), (G_SEXTLOAD, core, 4, LDRSW),
    (G_LOAD, f16, 2, LDRFH), (G_LOAD, f32, 4, LDRS), (G_LOAD, f64, 8, LDRD), (G_LOAD, f128, 16, LDRQ),
] {
    select load: G:T(offset_address(base, offset)) mem(size == bytes, !atomic) => I#i(base, offset);
    for Mode in [r, u, s] {
        select load_#Mode#_indexed: G:T(Mode#_address(base, index, n)) mem(size == bytes, !atomic) => I#Mode(base, index, n);
    }
}
// Unoptimised code extends after it loads.
for (G, T, bytes, I) in [
    (G_ZEXT, s8, 1, LDRB), (G_ZEXT, s16, 2, LDRH), (G_ZEXT, s32, 4, LDRW),
    (G_SEXT, s8, 1, LDRSB), (G_SEXT, s16, 2, LDRSH), (G_SEXT, s32, 4, LDRSW),
] {
    select load_and_extend: G:core(v @ G_LOAD:T(offset_address(base, offset)) mem(size == bytes, !atomic)) if one_use(v)
        => I#i(base, offset);
}

types from_word = s32 | doubleword;
types from_half = s16 | from_word;
types from_byte = s8 | from_half;
for (T, bytes, I) in [
    (from_byte, 1, STRB), (from_half, 2, STRH), (from_word, 4, STRW), (doubleword, 8, STRX),
    (f16, 2, STRFH), (f32, 4, STRS), (f64, 8, STRD), (f128, 16, STRQ),
] {
    select store: G_STORE:T(v, offset_address(base, offset)) mem(size == bytes, !atomic) => I#i(v, base, offset);
    for Mode in [r, u, s] {
        select store_#Mode#_indexed: G_STORE:T(v, Mode#_address(base, index, n)) mem(size == bytes, !atomic) => I#Mode(v, base, index, n);
    }
}

role spill: STRXi, STRQi;
role reload: LDRXi, LDRQi;
addressing core | float { offsets -256..4096; steps -256..256; scales 1, size; }
