// Loads and stores.

// ---- Beside the program counter, which counts as the address of the instruction plus 4, rounded down to a word

imm pc_offset(v) range -4095..4096 encode if v < 0 { -v } else { 0x1000 + v };
label literal_far(v) range -4091..4100 encode if v < 4 { 4 - v } else { 0x1000 + v - 4 };
label literal_words(v) range -1016..1025 step 4 encode if v < 4 { 4 - v } else { 0x400 + v - 4 };

form(d: GPR, at: literal_far) {
    asm  "adr{?} {d}, {at}"
    bits 11110 at[11] 10 (!at[12]):1 0 (!at[12]):1 0 1111  0 at[10:8] d:4 at[7:0]
    aligned 4  is address
}
for (place, Far, Words) in [("{at}", literal_far, literal_words), ("[pc, #{at}]", pc_offset, word_offset)] {
    for (name, T, is_signed, log) in [
        ("ldr", Core, 0, 2), ("ldrh", GPR, 0, 1), ("ldrb", GPR, 0, 0), ("ldrsh", GPR, 1, 1), ("ldrsb", GPR, 1, 0),
    ] {
        form(t: T, at: Far) {
            asm  "{name}{?} {t}, {place}"
            bits 1111100 is_signed:1 at[12] log:2 1 1111  t:4 at[11:0]  requires t != pc || at & 3 == 0  aligned 4
        }
    }
    form(t: GPR, u: GPR, at: Words) {
        asm  "ldrd{?} {t}, {u}, {place}"
        bits 1110 1001 at[10] 101 1111  t:4 u:4 at[9:2]  requires t != u  aligned 4
    }
    for (_, _, R, _, sz, h, l, x) in precisions {
        form(t: R, at: Words) {
            asm  "vldr{?} {t}, {place}"
            bits 1110 1101 at[10] t[x] 01 1111  t[h:l] 101 sz:1 at[9:2]  aligned 4  needs fp32
        }
    }
}
syntax {
    alias "ldr{?} {t}, ={k}": "mov{?}.w {t}, #({k})";
    literal 4, "ldr{?} {t}, ={k}": "ldr{?} {t}, {k}";
}

// ---- One register

// A word may also go to or from the stack pointer, and to the program counter.
for (name, T, is_load) in [("ldr", Core, 1), ("str", SP, 0)] {
    form(t: T, base: GPR_SP, offset: offset12) {
        asm  "{name}{?} {t}, [{base}, #{offset}]"
        bits 1111 1000 offset[12] 10 is_load:1 base:4  t:4 offset[11:0]
    }
    form(t: T, base: GPR_SP, index: GPR, n: index_shift) {
        asm  "{name}{?} {t}, [{base}, {index}, lsl #{n}]"
        bits 1111 1000 010 is_load:1 base:4  t:4 000000 n:2 index:4
    }
    for (rest, is_pre) in [(", #{offset}]!", 1), ("], #{offset}", 0)] {
        form(t: T, base: GPR_SP, offset: offset8) {
            asm  "{name}{?} {t}, [{base}{rest}"
            bits 1111 1000 010 is_load:1 base:4  t:4 1 is_pre:1 offset[8] 1 offset[7:0]  requires t != base
        }
    }
}
// With the rights of unprivileged code.
for (name, is_signed, log, is_load) in [
    ("ldrt", 0, 2, 1), ("ldrht", 0, 1, 1), ("ldrbt", 0, 0, 1), ("ldrsht", 1, 1, 1), ("ldrsbt", 1, 0, 1),
    ("strt", 0, 2, 0), ("strht", 0, 1, 0), ("strbt", 0, 0, 0),
] {
    form(t: GPR, base: GPR_SP, offset: uimm8) {
        asm  "{name}{?} {t}, [{base}, #{offset}]"
        bits 1111100 is_signed:1 0 log:2 is_load:1 base:4  t:4 1110 offset:8
    }
}
for (name, code) in [("pld", 0), ("pli", 1)] {
    form(base: GPR_SP, index: GPR, n: index_shift) {
        asm  "{name}{?} [{base}, {index}, lsl #{n}]"
        bits 1111100 code:1 0001 base:4  1111 000000 n:2 index:4
    }
    syntax { alias "{name}{?} [{base}, {index}]": "{name}{?} [{base}, {index}, lsl #0]"; }
}
syntax {
    alias "{any} {first...}, [{base}]": "{any} {first}, [{base}, #0]";
    alias "{any} [{base}]": "{any} [{base}, #0]";
    alias "{any} {t}, [{base}, {index}]": "{any} {t}, [{base}, {index}, lsl #0]";
}

// ---- Several registers

// The second of a pair may be left out if it is the next.
for (t, u) in [(0, 1), (1, 2), (2, 3), (3, 4), (4, 5), (5, 6), (6, 7), (7, 8), (8, 9), (9, 10), (10, 11), (11, 12)],
    name in ["ldrd", "strd"]
{
    syntax { alias "{name}{?} r{t}, {address...}": "{name}{?} r{t}, r{u}, {address}"; }
}

reglist loaded_list(v) of Core if popcount(v) >= 2 && !v[13] && !(v[14] && v[15]);

for (name, is_load, List) in [("ldm", 1, loaded_list), ("stm", 0, core_list)] {
    for (mode, code) in [("", 0b01), ("db", 0b10)], (mark, moves) in [("", 0), ("!", 1)] {
        form(base: GPR_SP, regs: List) {
            asm  "{name}{mode}{?} {base}{mark}, {regs}"
            bits 1110 100 code:2 0 moves:1 is_load:1 base:4  regs:16  requires !moves || !is_listed(base, regs)
        }
    }
}
syntax {
    alias "ldmia{?} {rest...}", "ldmfd{?} {rest...}": "ldm{?} {rest}";
    alias "stmia{?} {rest...}", "stmea{?} {rest...}": "stm{?} {rest}";
    alias "ldmea{?} {rest...}": "ldmdb{?} {rest}";
    alias "stmfd{?} {rest...}": "stmdb{?} {rest}";
    alias "ldm{?} sp!, {regs}": "pop{?}.n {regs}";
    alias "push{?} {{{t}}}": "str{?} {t}, [sp, #-4]!";
    alias "pop{?} {{{t}}}": "ldr{?} {t}, [sp], #4";
}
// A wide list has at least two members.
for (many, one) in [("ldm", "ldr"), ("stm", "str")] {
    syntax {
        alias "{many}{?} {base}!, {{{t}}}": "{one}{?} {t}, [{base}], #4";
        alias "{many}{?} {base}, {{{t}}}": "{one}{?} {t}, [{base}, #0]";
        alias "{many}db{?} {base}!, {{{t}}}": "{one}{?} {t}, [{base}, #-4]!";
        alias "{many}db{?} {base}, {{{t}}}": "{one}{?} {t}, [{base}, #-4]";
    }
}
