// Addresses, loads and stores.

// ---- Addresses. The numbers are those of the relocations in "ELF for the Arm 64-bit Architecture"

label byte_within_1m range -(1 << 20)..1 << 20;
symbol nearby_address relocation 274;
form(d: OrZero, at: byte_within_1m) { asm "adr x{d}, {at}"  bits 0 at[1:0] 10000 at[20:2] d:5 }
form(d: OrZero, at: nearby_address) { asm "adr x{d}, {at}"  bits 0001 0000 (0):19 d:5 }

for (Page, part, number) in [(any_page, "", 275), (got_page, ":got:", 311), (offset_page, ":gottprel:", 541), (tls_page, ":tlsdesc:", 562)] {
    symbol Page relocation number;
    form(d: OrZero, at: Page) { asm "adrp x{d}, {part}{at}"  bits 1001 0000 (0):19 d:5 }
}
for (Part, part, number, shift, is_shifted) in [
    (low_bits, "lo12", 277, "", 0), (tls_low_bits, "tlsdesc_lo12", 564, "", 0), (local_low_bits, "tprel_lo12_nc", 551, "", 0),
    (local_high_bits, "tprel_hi12", 549, ", lsl #12", 1),
] {
    symbol Part relocation number;
    form(d: OrStack, a: OrStack, at: Part) { asm "add x{d}, x{a}, #:{part}:{at}{shift}"  bits 1001 0001 0 is_shifted:1 (0):12 a:5 d:5 }
}
for (Entry, part, number) in [(got_entry, "got_lo12", 312), (offset_entry, "gottprel_lo12", 542), (tls_entry, "tlsdesc_lo12", 563)] {
    symbol Entry relocation number;
    form(t: OrZero, base: OrStack, at: Entry) { asm "ldr x{t}, [x{base}, #:{part}:{at}]"  bits 1111 1001 01 (0):12 base:5 t:5 }
}
symbol tls_call relocation 569;
// It has no bytes, and only marks the next instruction.
form(at: tls_call) { asm ".tlsdesccall {at}"  bits if 0 { (0):32 } }

for (group, checked, unchecked) in [(0, 263, 264), (1, 265, 266), (2, 267, 268), (3, 269, 269)] {
    symbol checked_halfword#group relocation checked;
    symbol any_halfword#group relocation unchecked;
    form(d: OrZero, at: checked_halfword#group) { asm "movz x{d}, #:abs_g{group}:{at}"  bits 110 100101 group:2 (0):16 d:5 }
    for (name, code) in [("movz", 0b10), ("movk", 0b11)] {
        form(d: OrZero, at: any_halfword#group) {
            asm  "{name} x{d}, #:abs_g3:{at}" if group == 3
            asm  "{name} x{d}, #:abs_g{group}_nc:{at}"
            bits 1 code:2 100101 group:2 (0):16 d:5
        }
    }
}

// ---- One register

for (log, number) in [(0, 278), (1, 284), (2, 285), (3, 286), (4, 299)] { symbol low_bits#log relocation number; }

for (action, size, letter, log, code) in [
    ("ld", "b", "w", 0, 0b00_0_01), ("ld", "h", "w", 1, 0b01_0_01), ("ld", "", "w", 2, 0b10_0_01), ("ld", "", "x", 3, 0b11_0_01),
    ("ld", "sb", "x", 0, 0b00_0_10), ("ld", "sh", "x", 1, 0b01_0_10), ("ld", "sw", "x", 2, 0b10_0_10),
    ("ld", "sb", "w", 0, 0b00_0_11), ("ld", "sh", "w", 1, 0b01_0_11),
    ("st", "b", "w", 0, 0b00_0_00), ("st", "h", "w", 1, 0b01_0_00), ("st", "", "w", 2, 0b10_0_00), ("st", "", "x", 3, 0b11_0_00),
    ("ld", "", "b", 0, 0b00_1_01), ("ld", "", "h", 1, 0b01_1_01), ("ld", "", "s", 2, 0b10_1_01), ("ld", "", "d", 3, 0b11_1_01),
    ("ld", "", "q", 4, 0b00_1_11),
    ("st", "", "b", 0, 0b00_1_00), ("st", "", "h", 1, 0b01_1_00), ("st", "", "s", 2, 0b10_1_00), ("st", "", "d", 3, 0b11_1_00),
    ("st", "", "q", 4, 0b00_1_10),
] {
    form(t: OrZero, base: OrStack, offset: offset#log) {
        asm  "{action}r{size} {letter}{t}, [x{base}, #{offset}]"
        bits code[4:3] 111 code[2] 0 offset[12] code[1:0] offset[11:0] base:5 t:5
    }
    form(t: OrZero, base: OrStack, at: low_bits#log) {
        asm  "{action}r{size} {letter}{t}, [x{base}, #:lo12:{at}]"
        bits code[4:3] 111 code[2] 01 code[1:0] (0):12 base:5 t:5
    }
    for (unscaled, rest, mode) in [("u", ", #{offset}]", 0b00), ("", "], #{offset}", 0b01), ("", ", #{offset}]!", 0b11)] {
        form(t: OrZero, base: OrStack, offset: simm9) {
            asm  "{action}{unscaled}r{size} {letter}{t}, [x{base}{rest}"
            bits code[4:3] 111 code[2] 00 code[1:0] 0 offset:9 mode:2 base:5 t:5
            requires mode == 0 || code[2] || t != base
        }
    }
    for (x, plain, how, option) in [("x", "", "lsl", 0b011), ("w", ", uxtw", "uxtw", 0b010), ("w", ", sxtw", "sxtw", 0b110), ("x", ", sxtx", "sxtx", 0b111)] {
        form(t: OrZero, base: OrStack, index: OrZero) {
            asm  "{action}r{size} {letter}{t}, [x{base}, {x}{index}{plain}]"
            bits code[4:3] 111 code[2] 00 code[1:0] 1 index:5 option:3 0 10 base:5 t:5
        }
        form(t: OrZero, base: OrStack, index: OrZero, n: scale#log) {
            asm  "{action}r{size} {letter}{t}, [x{base}, {x}{index}, {how} #{n}]"
            bits code[4:3] 111 code[2] 00 code[1:0] 1 index:5 option:3 (n == log):1 10 base:5 t:5
        }
    }
}

symbol nearby_literal relocation 273;
for (name, letter, code) in [("ldr", "w", 0b00_0), ("ldr", "x", 0b01_0), ("ldrsw", "x", 0b10_0), ("ldr", "s", 0b00_1), ("ldr", "d", 0b01_1), ("ldr", "q", 0b10_1)],
    At in [within_1m, nearby_literal]
{
    form(t: OrZero, at: At) { asm "{name} {letter}{t}, {at}"  bits code[2:1] 011 code[0] 00 at[20:2] t:5 }
}
syntax {
    alias "{any} {first...}, [{base}]": "{any} {first}, [{base}, #0]";
    literal 4, "ldr w{t}, ={k}": "ldr w{t}, {k}";
    literal 8, "ldr x{t}, ={k}": "ldr x{t}, {k}";
}

// ---- Pairs

for (name, letter, log, code, is_load) in [
    ("ldp", "w", 2, 0b00_0, 1), ("ldp", "x", 3, 0b10_0, 1), ("ldpsw", "x", 2, 0b01_0, 1),
    ("ldp", "s", 2, 0b00_1, 1), ("ldp", "d", 3, 0b01_1, 1), ("ldp", "q", 4, 0b10_1, 1),
    ("stp", "w", 2, 0b00_0, 0), ("stp", "x", 3, 0b10_0, 0),
    ("stp", "s", 2, 0b00_1, 0), ("stp", "d", 3, 0b01_1, 0), ("stp", "q", 4, 0b10_1, 0),
], (rest, mode) in [(", #{offset}]", 0b10), ("], #{offset}", 0b01), (", #{offset}]!", 0b11)] {
    form(t: OrZero, u: OrZero, base: OrStack, offset: pair_offset#log) {
        asm  "{name} {letter}{t}, {letter}{u}, [x{base}{rest}"
        bits code[2:1] 101 code[0] 0 mode:2 is_load:1 offset:7 u:5 base:5 t:5
        requires (!is_load || t != u) && (mode == 0b10 || code[0] || t != base && u != base)
    }
}

// ---- Ordered, exclusive and atomic accesses

feature lse;

for (size, r, log) in [("b", "w", 0), ("h", "w", 1), ("", "w", 2), ("", "x", 3)] {
    for (name, code, is_ordered) in [("ldxr", 0b010, 0), ("ldaxr", 0b010, 1), ("ldar", 0b110, 1), ("stlr", 0b100, 1)] {
        form(t: OrZero, base: OrStack) {
            asm  "{name}{size} {r}{t}, [x{base}]"
            bits log:2 001000 code:3 11111 is_ordered:1 11111 base:5 t:5
        }
    }
    for (l, releases) in [("", 0), ("l", 1)] {
        form(failed: OrZero, t: OrZero, base: OrStack) {
            asm  "st{l}xr{size} w{failed}, {r}{t}, [x{base}]"
            bits log:2 001000 000 failed:5 releases:1 11111 base:5 t:5  requires failed != t && failed != base
        }
        for (a, acquires) in [("", 0), ("a", 1)] {
            form(old: OrZero, new: OrZero, base: OrStack) {
                asm  "cas{a}{l}{size} {r}{old}, {r}{new}, [x{base}]"
                bits log:2 001000 1 acquires:1 1 old:5 releases:1 11111 base:5 new:5  needs lse
            }
            for (name, code) in [
                ("ldadd", 0), ("ldclr", 1), ("ldeor", 2), ("ldset", 3), ("ldsmax", 4), ("ldsmin", 5), ("ldumax", 6), ("ldumin", 7), ("swp", 8),
            ] {
                form(m: OrZero, t: OrZero, base: OrStack) {
                    asm  "{name}{a}{l}{size} {r}{m}, {r}{t}, [x{base}]"
                    bits log:2 111000 acquires:1 releases:1 1 m:5 code:4 00 base:5 t:5  needs lse
                }
            }
        }
        for name in ["add", "clr", "eor", "set"] {
            syntax { alias "st{name}{l}{size} {r}{m}, {address}": "ld{name}{l}{size} {r}{m}, {r}zr, {address}"; }
        }
    }
}
for (a, is_ordered) in [("", 0), ("a", 1)] {
    form(t: OrZero, u: OrZero, base: OrStack) {
        asm  "ld{a}xp x{t}, x{u}, [x{base}]"
        bits (0xc87f):16 is_ordered:1 u:5 base:5 t:5  requires t != u
    }
}
