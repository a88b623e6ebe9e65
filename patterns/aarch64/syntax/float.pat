// Scalar floats.

fn real_from_byte(k) = k[7] ++ ~k[6] ++ sext(k[6], 8) ++ k[5:0] ++ zext(0, 48);
imm small_real(v): 64 if real_from_byte(v[63] ++ v[54:48]) == v encode v[63] ++ v[54:48];

for (_, p, ftype, _, _) in precisions {
    form(d: uimm5, k: small_real) { asm "fmov {p}{d}, #{k}"  bits 000 11110 ftype:2 1 k:8 100 00000 d:5  is real }
    form(d: uimm5, a: uimm5) { asm "fmov {p}{d}, {p}{a}"  bits 000 11110 ftype:2 1 000000 10000 a:5 d:5 }
    for (name, code) in [("fmax", 4), ("fmin", 5), ("fmaxnm", 6), ("fminnm", 7), ("fnmul", 8)] {
        form(d: uimm5, a: uimm5, b: uimm5) { asm "{name} {p}{d}, {p}{a}, {p}{b}"  bits 000 11110 ftype:2 1 b:5 code:4 10 a:5 d:5 }
    }
    for (name, code) in [("fnmadd", 0), ("fnmsub", 1)] {
        form(d: uimm5, a: uimm5, b: uimm5, c: uimm5) {
            asm  "{name} {p}{d}, {p}{a}, {p}{b}, {p}{c}"
            bits 000 11111 ftype:2 1 b:5 code:1 c:5 a:5 d:5
        }
    }
    form(a: uimm5, b: uimm5) { asm "fcmpe {p}{a}, {p}{b}"  bits 000 11110 ftype:2 1 b:5 001000 a:5 10000 }
    form(a: uimm5) { asm "fcmpe {p}{a}, #0.0"  bits 000 11110 ftype:2 1 00000 001000 a:5 11000 }
    form(d: uimm5, a: uimm5, b: uimm5, cc: Cond) {
        asm  "fcsel {p}{d}, {p}{a}, {p}{b}, {cc}"
        bits 000 11110 ftype:2 1 b:5 cc:4 11 a:5 d:5
    }
    // The integer stays in a float's register.
    for (x, is_unsigned) in [("s", 0), ("u", 1)], (name, code) in [("{x}cvtf", 0b0_11101), ("fcvtz{x}", 0b1_11011)] {
        form(d: uimm5, a: uimm5) {
            asm  "{name} {p}{d}, {p}{a}"
            bits 01 is_unsigned:1 11110 code[5] ftype:1 10000 code[4:0] 10 a:5 d:5
        }
    }
    for (_, r, sf, _, _, _) in sizes, (x, is_unsigned) in [("s", 0), ("u", 1)],
        (mode, code) in [("n", 0b00_00), ("a", 0b00_10), ("p", 0b01_00), ("m", 0b10_00)]
    {
        form(d: OrZero, a: uimm5) {
            asm  "fcvt{mode}{x} {r}{d}, {p}{a}"
            bits sf:1 00 11110 ftype:2 1 code:4 is_unsigned:1 000000 a:5 d:5
        }
    }
}
for (p, r, sf) in [("s", "w", 0), ("d", "x", 1)] {
    form(d: uimm5) { asm "fmov {p}{d}, {r}zr"  bits sf:1 00 11110 0 sf:1 1 00 111 000000 11111 d:5 }
}
