// Vector instructions that the compiler only has as part of others, or does without.

// A set bit of the mask turns the test round for the next instruction, and the last ends the block.
enum MixedPlainBlock {
    vpste = 12, vpstte = 6, vpstee = 10, vpstet = 14, vpsttte = 3, vpsttee = 5, vpsttet = 7,
    vpsteee = 9, vpsteet = 11, vpstett = 13, vpstete = 15,
}
enum MixedTestedBlock {
    vpte = 12, vptte = 6, vptee = 10, vptet = 14, vpttte = 3, vpttee = 5, vpttet = 7,
    vpteee = 9, vpteet = 11, vptett = 13, vptete = 15,
}
form(mask: MixedPlainBlock) { asm "{mask}"  bits 1111 1110 0 mask[3] 11 0001  mask[2:0] 0 1111 0100 1101  needs mve }
for (w, size, conditions, unit) in [
    (8, 0, integer_conditions, mve), (16, 1, integer_conditions, mve), (32, 2, integer_conditions, mve),
    (16, 3, real_conditions, mve_float), (32, 3, real_conditions, mve_float),
], (_, name, x, code) in conditions {
    form(a: QPR, b: QPR, mask: MixedTestedBlock) {
        asm  "{mask}.{x}{w} {name}, {a}, {b}"
        bits 111 (size != 3 || w == 16):1 1110 0 mask[3] size:2 a:3 1  mask[2:0] code[2] 1111 code[0] 000 b:3 code[1]  needs unit
    }
}
form() { asm "vpnot"  bits (0xfe310f4d):32  lanes 8 apart  needs mve }

for (_, w, _, size) in lane_sizes {
    for (name, is_load) in [("vld", 1), ("vst", 0)], (mark, moves) in [("", 0), ("!", 1)] {
        for stage in [0, 1] {
            form(a: QPR, b: QPR, base: GPR_SP) {
                asm  "{name}2{stage}.{w} {{{a}, {b}}}, [{base}]{mark}"
                bits 1111 1100 10 moves:1 is_load:1 base:4  a:3 1 111 size:2 stage:2 0000 0
                requires b == a + 1 && (!moves || base != sp)  needs mve
            }
        }
        for stage in [0, 1, 2, 3] {
            form(a: QPR, b: QPR, c: QPR, d: QPR, base: GPR_SP) {
                asm  "{name}4{stage}.{w} {{{a}, {b}, {c}, {d}}}, [{base}]{mark}"
                bits 1111 1100 10 moves:1 is_load:1 base:4  a:3 1 111 size:2 stage:2 0000 1
                requires b == a + 1 && c == a + 2 && d == a + 3 && (!moves || base != sp)  needs mve
            }
        }
    }

    for x in ["s", "u"] {
        syntax {
            alias "vmladav.{x}{w} {operands...}": "vmlav.{x}{w} {operands}";
            alias "vmladava.{x}{w} {operands...}": "vmlava.{x}{w} {operands}";
        }
    }

    // The sign of the lanes means nothing to these.
    for x in ["s", "u"] {
        for name in ["vadd", "vsub", "vmul"] { syntax { alias "{name}.{x}{w} q{d}, {rest...}": "{name}.i{w} q{d}, {rest}"; } }
    }
}
for (size, w) in [("b", 8), ("h", 16), ("w", 32)] {
    syntax {
        alias "vldr{size}.{w} {rest...}", "vldr{size}.s{w} {rest...}": "vldr{size}.u{w} {rest}";
        alias "vstr{size}.u{w} {rest...}", "vstr{size}.s{w} {rest...}": "vstr{size}.{w} {rest}";
    }
}
