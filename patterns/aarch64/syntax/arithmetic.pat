// Moves, arithmetic and logic.

imm uimm12: 64 range 0..4096;

for (S, r, sf, N, _, _) in sizes {
    // ---- Addition and subtraction

    for (name, opposite_name, code, D) in [
        ("add", "sub", 0b00, OrStack), ("adds", "subs", 0b01, OrZero), ("sub", "add", 0b10, OrStack), ("subs", "adds", 0b11, OrZero),
    ] {
        form(d: D, a: OrStack, k: add_imm) { asm "{name} {r}{d}, {r}{a}, #{k}"  bits sf:1 code:2 100010 k:13 a:5 d:5 }
        for (by, is_shifted) in [(0, 0), (12, 1)] {
            form(d: D, a: OrStack, k: uimm12) {
                asm  "{name} {r}{d}, {r}{a}, #{k}, lsl #{by}"
                bits sf:1 code:2 100010 is_shifted:1 k:12 a:5 d:5
            }
        }
        form(d: OrZero, a: OrZero, m: OrZero, how: Shift, n: S#_bit) {
            asm  "{name} {r}{d}, {r}{a}, {r}{m}, {how} #{n}"
            bits sf:1 code:2 01011 how:2 0 m:5 n:6 a:5 d:5
        }
        form(d: D, a: OrStack, m: OrZero, how: Extend, n: extend_shift) {
            asm  "{name} {r}{d}, {r}{a}, w{m}, {how} #{n}"
            bits sf:1 code:2 01011 001 m:5 (extend_code(how)):3 n:3 a:5 d:5
        }
        // Beside the stack pointer, a shift is written for the extension that changes nothing.
        for (how, option) in [("lsl", 2 + sf), ("uxtx", 3), ("sxtx", 7)] {
            form(d: D, a: OrStack, m: OrZero, n: extend_shift) {
                asm  "{name} {r}{d}, {r}{a}, {r}{m}, {how} #{n}"
                bits sf:1 code:2 01011 001 m:5 option:3 n:3 a:5 d:5
            }
        }
        syntax { alias "{name} {r}{d}, {a}, #{k}": "{opposite_name} {r}{d}, {a}, #-({k})"; }
    }
    for (name, code) in [("adc", 0b00), ("adcs", 0b01), ("sbc", 0b10), ("sbcs", 0b11)] {
        form(d: OrZero, a: OrZero, m: OrZero) { asm "{name} {r}{d}, {r}{a}, {r}{m}"  bits sf:1 code:2 11010000 m:5 000000 a:5 d:5 }
    }

    // ---- Logic

    for (name, inverting, code, D) in [
        ("and", "bic", 0b00, OrStack), ("orr", "orn", 0b01, OrStack), ("eor", "eon", 0b10, OrStack), ("ands", "bics", 0b11, OrZero),
    ] {
        form(d: D, a: OrZero, k: S#_bitmask) { asm "{name} {r}{d}, {r}{a}, #{k}"  bits sf:1 code:2 100100 k:13 a:5 d:5 }
        for (own, inverts) in [(name, 0), (inverting, 1)], (how, shift) in [("lsl", 0), ("lsr", 1), ("asr", 2), ("ror", 3)] {
            form(d: OrZero, a: OrZero, m: OrZero, n: S#_bit) {
                asm  "{own} {r}{d}, {r}{a}, {r}{m}, {how} #{n}"
                bits sf:1 code:2 01010 shift:2 inverts:1 m:5 n:6 a:5 d:5
            }
        }
    }
    syntax { alias "bic {r}{d}, {a}, #{k}": "and {r}{d}, {a}, #~({k})"; }

    // ---- Constants

    imm S#_one_halfword(v): N if is_halfword(v) encode halfword_at(v) << 12 | halfword(v, halfword_at(v));
    imm S#_inverted_halfword(v): N if is_halfword(~v) encode halfword_at(~v) << 12 | halfword(~v, halfword_at(~v));
    for (Kind, code) in [(S#_one_halfword, 0b10), (S#_inverted_halfword, 0b00)] {
        form(d: OrZero, k: Kind) { asm "mov {r}{d}, #{k}"  bits sf:1 code:2 100101 k:18 d:5 }
    }
    for (name, code) in [("movn", 0b00), ("movz", 0b10), ("movk", 0b11)] {
        form(d: OrZero, k: uimm16, n: S#_halfword) { asm "{name} {r}{d}, #{k}, lsl #{n}"  bits sf:1 code:2 100101 n[5:4] k:16 d:5 }
    }

    // ---- Fields of bits

    for (name, code) in [("sbfm", 0b00), ("bfm", 0b01), ("ubfm", 0b10)] {
        form(d: OrZero, a: OrZero, by: S#_bit, top: S#_bit) {
            asm  "{name} {r}{d}, {r}{a}, #{by}, #{top}"
            bits sf:1 code:2 100110 sf:1 by:6 top:6 a:5 d:5
        }
    }
    form(d: OrZero, a: OrZero, low: S#_bit, n: S#_count) {
        asm  "bfxil {r}{d}, {r}{a}, #{low}, #{n}"
        bits sf:1 01 100110 sf:1 low:6 (low + n - 1):6 a:5 d:5  requires low + n <= N
    }
    form(d: OrZero, low: S#_bit, n: S#_count) {
        asm  "bfi {r}{d}, {r}zr, #{low}, #{n}"
        bits sf:1 01 100110 sf:1 (-low & N - 1):6 (n - 1):6 11111 d:5  requires low + n <= N
    }
    form(d: OrZero, a: OrZero) { asm "rev16 {r}{d}, {r}{a}"  bits sf:1 10 11010110 00000 000001 a:5 d:5 }

    // ---- Conditions

    for (name, code) in [("cset", 0b01), ("csetm", 0b10)] {
        form(d: OrZero, cc: Cond) { asm "{name} {r}{d}, {cc}"  bits sf:1 code[1] 0 11010100 11111 (cc ^ 1):4 0 code[0] 11111 d:5 }
    }
    for (name, code) in [("cinc", 0b01), ("cinv", 0b10), ("cneg", 0b11)] {
        form(d: OrZero, a: OrZero, cc: Cond) {
            asm  "{name} {r}{d}, {r}{a}, {cc}"
            bits sf:1 code[1] 0 11010100 a:5 (cc ^ 1):4 0 code[0] a:5 d:5
        }
    }
    for (name, code) in [("csel", 0b00), ("csinc", 0b01), ("csinv", 0b10), ("csneg", 0b11)] {
        form(d: OrZero, a: OrZero, b: OrZero, cc: Cond) {
            asm  "{name} {r}{d}, {r}{a}, {r}{b}, {cc}"
            bits sf:1 code[1] 0 11010100 b:5 cc:4 0 code[0] a:5 d:5
        }
    }
    for (name, code) in [("ccmn", 0), ("ccmp", 1)], (second, is_number) in [("{r}{b}", 0), ("#{b}", 1)] {
        form(a: OrZero, b: uimm5, otherwise: uimm4, cc: Cond) {
            asm  "{name} {r}{a}, {second}, #{otherwise}, {cc}"
            bits sf:1 code:1 1 11010010 b:5 cc:4 is_number:1 0 a:5 0 otherwise:4
        }
    }
    form(d: OrZero, a: OrZero, b: OrZero) { asm "mneg {r}{d}, {r}{a}, {r}{b}"  bits sf:1 00 11011 000 b:5 1 11111 a:5 d:5 }

    // ---- Other spellings

    for (name, own) in [("cmp", "subs"), ("cmn", "adds"), ("tst", "ands")] {
        syntax { alias "{name} {r}{a}, {rest...}": "{own} {r}zr, {r}{a}, {rest}"; }
    }
    for (name, own) in [("neg", "sub"), ("negs", "subs"), ("ngc", "sbc"), ("ngcs", "sbcs"), ("mvn", "orn")] {
        syntax { alias "{name} {r}{d}, {r}{m}": "{own} {r}{d}, {r}zr, {r}{m}"; }
        syntax { alias "{name} {r}{d}, {r}{m}, {shift}": "{own} {r}{d}, {r}zr, {r}{m}, {shift}"; }
    }
    syntax {
        alias "mov {r}{d}, {m}": "orr {r}{d}, {r}zr, {m}";
        alias "mov {r}{d}, {r}{m}": "add {r}{d}, {r}{m}, #0";
        alias "ror {r}{d}, {a}, #{n}": "extr {r}{d}, {a}, {a}, #{n}";
        alias "bfc {r}{d}, {rest...}": "bfi {r}{d}, {r}zr, {rest}";
        alias "sxtb {r}{d}, w{m}": "sbfm {r}{d}, {r}{m}, #0, #7";
        alias "sxth {r}{d}, w{m}": "sbfm {r}{d}, {r}{m}, #0, #15";
        alias "uxtb {r}{d}, w{m}": "ubfm w{d}, w{m}, #0, #7";
        alias "uxth {r}{d}, w{m}": "ubfm w{d}, w{m}, #0, #15";
    }
}

form(d: OrZero, a: OrZero) { asm "rev32 x{d}, x{a}"  bits 1 10 11010110 00000 000010 a:5 d:5 }
for (x, is_unsigned) in [("s", 0), ("u", 1)] {
    form(d: OrZero, a: OrZero, b: OrZero, c: OrZero) {
        asm  "{x}msubl x{d}, w{a}, w{b}, x{c}"
        bits 100 11011 is_unsigned:1 01 b:5 1 c:5 a:5 d:5
    }
    syntax { alias "{x}mnegl {operands...}": "{x}msubl {operands}, xzr"; }
}
syntax {
    alias "sxtw x{d}, w{m}": "sbfm x{d}, x{m}, #0, #31";
    alias "uxtw x{d}, w{m}": "mov w{d}, w{m}";
}
// A shift by zero may be left out.
for name in ["add", "adds", "sub", "subs", "and", "ands", "orr", "eor", "bic", "bics", "orn", "eon"] {
    syntax { alias "{name} {d}, {a}, {m}": "{name} {d}, {a}, {m}, lsl #0"; }
}
for name in ["add", "adds", "sub", "subs"] {
    syntax { alias "{name} {d}, {a}, {m}, {extension}": "{name} {d}, {a}, {m}, {extension} #0"; }
}
for name in ["movn", "movz", "movk"] { syntax { alias "{name} {d}, {k}": "{name} {d}, {k}, lsl #0"; } }
