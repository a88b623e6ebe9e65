// Loads and stores of several registers. They fault unless the address is a multiple of 4, whatever the CPU.

imm word_offset(v) range -1020..1021 step 4 encode if v < 0 { -v } else { 0x400 + v };

inst LDRDi(out t: GPR, out u: GPR, base: Base, offset: word_offset) {
    asm  "ldrd{?} {t}, {u}, [{base}, #{offset}]"
    bits 1110 1001 offset[10] 101 base:4  t:4 u:4 offset[9:2]
    does { t = load32(base + offset); u = load32(base + offset + 4) }  aligned 4
}
inst STRDi(t: GPR, u: GPR, base: Base, offset: word_offset) {
    asm  "strd{?} {t}, {u}, [{base}, #{offset}]"
    bits 1110 1001 offset[10] 100 base:4  t:4 u:4 offset[9:2]
    does { store(base + offset, t); store(base + offset + 4, u) }  aligned 4
}
for (Mode, inside, outside, is_pre, address) in [
    (pre, ", #{offset}", "!", 1, base + offset), (post, "", ", #{offset}", 0, base),
] {
    inst LDRD_#Mode(out t: GPR, out u: GPR, out next: GPR_SP, base: next, offset: word_offset) {
        asm  "ldrd{?} {t}, {u}, [{base}{inside}]{outside}"
        bits 1110 100 is_pre:1 offset[10] 111 base:4  t:4 u:4 offset[9:2]
        does { t = load32(address); u = load32(address + 4); next = base + offset }  aligned 4
    }
    inst STRD_#Mode(out early next: GPR_SP, t: GPR, u: GPR, base: next, offset: word_offset) {
        asm  "strd{?} {t}, {u}, [{base}{inside}]{outside}"
        bits 1110 100 is_pre:1 offset[10] 110 base:4  t:4 u:4 offset[9:2]
        does { store(address, t); store(address + 4, u); next = base + offset }  aligned 4
    }
}

// The lowest register goes with the lowest address. `_update` moves the base past the words, and cannot list it.
reglist core_list(v) of GPR if popcount(v) >= 2;
fn is_listed(number, regs) = (regs >> number)[0];

for (I, name, is_load, transfer) in [(LDM, "ldm", 1, load_list), (STM, "stm", 0, store_list)],
    (Mode, mode, code, first, end) in [("", "", 0b01, base, base + bytes), (DB, "db", 0b10, base - bytes, base - bytes)] {
    inst I#Mode(base: GPR_SP, regs: core_list) {
        asm  "{name}{mode}{?}.w {base}, {regs}"
        bits 1110 100 code:2 00 is_load:1 base:4  regs:16
        does { let bytes = 4 * popcount(regs); transfer(first, regs) }  aligned 4
    }
    inst I#Mode#_update(out next: GPR, base: next, regs: core_list) {
        asm  "{name}{mode}{?}.w {base}!, {regs}"
        bits 1110 100 code:2 01 is_load:1 base:4  regs:16
        does { let bytes = 4 * popcount(regs); transfer(first, regs); next = end }
        aligned 4  requires !is_listed(base, regs)
    }
}

// Floats go in a run of consecutive registers, encoded as the first and the count of words.
fn is_run(v) = is_low_mask(v >> ctz(v));
reglist single_list(v) of SPR if is_run(v) encode ctz(v) << 8 | popcount(v);
reglist double_list(v) of DPR if is_run(v) encode ctz(v) << 9 | 2 * popcount(v);

for (I, name, is_load, transfer) in [(VLDM, "vldm", 1, load_list), (VSTM, "vstm", 0, store_list)],
    (P, List, is_double) in [(S, single_list, 0), (D, double_list, 1)] {
    inst I#P(base: GPR_SP, regs: List) {
        asm  "{name}ia{?} {base}, {regs}"
        bits 1110 1100 1 regs[8] 0 is_load:1 base:4  regs[12:9] 101 is_double:1 regs[7:0]
        does transfer(base, regs)  aligned 4  needs fp32
    }
    for (Mode, mode, code, first, end) in [
        ("", "ia", 0b01, base, base + bytes), (DB, "db", 0b10, base - bytes, base - bytes),
    ] {
        inst I#P#Mode#_update(out next: GPR, base: next, regs: List) {
            asm  "{name}{mode}{?} {base}!, {regs}"
            bits 1110 110 code:2 regs[8] 1 is_load:1 base:4  regs[12:9] 101 is_double:1 regs[7:0]
            does { let bytes = popcount(regs) << 2 + is_double; transfer(first, regs); next = end }
            aligned 4  needs fp32
        }
    }
}
