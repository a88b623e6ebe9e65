// The forms that CPUs without Thumb-2 have too.

// ---- Moves and arithmetic

form(d: Core, m: Core) { asm "mov{?} {d}, {m}"  bits 0100 0110 d[3] m:4 d[2:0] }
form(d: Low, m: Low) { asm "movs {d}, {m}"  bits 0000 0000 00 m:3 d:3 }
for (name, code) in [("lsr", 0b01), ("asr", 0b10)] {
    form(d: Low, m: Low) { asm "mov{s?} {d}, {m}, {name} #32"  bits 000 code:2 00000 m:3 d:3 }
}
form(d: Core, m: Core) { asm "add{?} {d}, {m}"  bits 0100 0100 d[3] m:4 d[2:0]  requires d != pc || m != pc }
form(d: Low, k: stack_offset) { asm "add{?} {d}, pc, #{k}"  bits 10100 d:3 k[9:2] }
form(a: GPR_SP, b: GPR_SP) { asm "cmp{?} {a}, {b}"  bits 0100 0101 a[3] b:4 a[2:0]  requires a >= 8 || b >= 8 }

// ---- Loads and stores

form(d: Low, at: literal_near) { asm "adr{?} {d}, {at}"  bits 10100 d:3 at[9:2]  aligned 4  is address }
form(t: Low, at: stack_offset) { asm "ldr{?} {t}, [pc, #{at}]"  bits 01001 t:3 at[9:2]  aligned 4 }
for (name, is_load) in [("ldm", 1), ("stm", 0)] {
    form(base: Low, regs: short_pop_list) {
        asm  "{name}{?} {base}!, {regs}"
        bits 1100 is_load:1 base:3 regs:8  requires !is_listed(base, regs)
    }
}

// ---- Branches

// Under an IT, a branch with a condition is encoded without it.
form(to: within_2k) { asm "b{?} {to}"  bits 11100 to[11:1]  is terminator }
form(to: Core) { asm "bx{?} {to}"  bits 0100 0111 0 to:4 000  is terminator }

// ---- Hints and exceptions

for (name, code) in [("nop", 0x46c0), ("yield", 0xbf10), ("wfe", 0xbf20), ("wfi", 0xbf30), ("sev", 0xbf40)] {
    form() { asm "{name}"  bits code:16  needs thumb1 }
}
form(k: uimm8) { asm "svc{?} #{k}"  bits 1101 1111 k:8 }
form(k: uimm8) { asm "bkpt #{k}"  bits 1011 1110 k:8 }
form(k: uimm8) { asm "udf{?} #{k}"  bits 1101 1110 k:8 }
form() { asm "sg"  bits (0xe97fe97f):32  needs v8m }
for (name, masks) in [("cpsie", 0), ("cpsid", 1)] {
    form() { asm "{name} i"  bits 1011 0110 011 masks:1 0010 }
}

// ---- What ARMv8-M Baseline adds

if has(thumb2_basics) {
    // R_ARM_THM_MOVT_ABS, R_ARM_THM_MOVW_PREL_NC and R_ARM_THM_MOVT_PREL.
    symbol top_half range -32768..32768 relocation 48;
    symbol relative_bottom_half range -32768..32768 relocation 49;
    symbol relative_top_half range -32768..32768 relocation 50;
    bits halfword_move(is_top, d, k) = 11110 k[11] 10 is_top:1 100 k[15:12]  0 k[10:8] d:4 k[7:0];
    for (name, half, is_top, Absolute, Relative) in [
        ("movw", "lower16", 0, lower16, relative_bottom_half), ("movt", "upper16", 1, top_half, relative_top_half),
    ] {
        form(d: GPR, k: imm32) { asm "{name}{?} {d}, #:{half}:{k}"  bits halfword_move(is_top, d, k >> 16 * is_top) }
        form(d: GPR, k: Absolute) { asm "{name}{?} {d}, #:{half}:{k}"  bits halfword_move(is_top, d, k) }
        form(d: GPR, k: Relative) { asm "{name}{?} {d}, #:{half}:{k}"  bits halfword_move(is_top, d, k)  is difference }
    }

    form(t: GPR, base: GPR_SP, offset: stack_offset) {
        asm  "ldrex{?} {t}, [{base}, #{offset}]"
        bits (0xe85):12 base:4  t:4 1111 offset[9:2]
    }
    form(failed: GPR, t: GPR, base: GPR_SP, offset: stack_offset) {
        asm  "strex{?} {failed}, {t}, [{base}, #{offset}]"
        bits (0xe84):12 base:4  t:4 failed:4 offset[9:2]  requires failed != t && failed != base
    }

    form(to: within_16m) { asm "b{?} {to}"  bits 11110 to[24] to[21:12]  10 to[23] 1 to[22] to[11:1]  is terminator }
}
