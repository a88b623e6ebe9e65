// The floating-point unit.

imm small_real(v): 64 if double_from_byte(double_byte(v)) == v encode double_byte(v);
imm fraction_bits(v) range 1..33 encode 32 - v;

for (_, T, R, unit, sz, h, l, x) in precisions {
    form(d: R, k: small_real) {
        asm  "vmov{?}.{T} {d}, #{k}"
        bits 1110 1110 1 d[x] 11 k[7:4]  d[h:l] 101 sz:1 0000 k[3:0]  is real  needs unit
    }
    for (name, signals) in [("vcmp", 0), ("vcmpe", 1)] {
        form(a: R, b: R) {
            asm  "{name}{?}.{T} {a}, {b}"
            bits 1110 1110 1 a[x] 11 0100  a[h:l] 101 sz:1 signals:1 1 b[x] 0 b[h:l]  needs unit
        }
        form(a: R) { asm "{name}{?}.{T} {a}, #0"  bits 1110 1110 1 a[x] 11 0101  a[h:l] 101 sz:1 signals:1 100 0000  needs unit }
        syntax { alias "{name}{?}.{T} {a}, #0.0": "{name}{?}.{T} {a}, #0"; }
    }
    for (condition, code) in [("eq", 0), ("vs", 1), ("ge", 2), ("gt", 3)] {
        form(d: R, a: R, b: R) {
            asm  "vsel{condition}.{T} {d}, {a}, {b}"
            bits 1111 1110 0 d[x] code:2 a[h:l]  d[h:l] 101 sz:1 a[x] 0 b[x] 0 b[h:l]  needs unit, fp_armv8
        }
    }
    for (int, is_signed) in [("s32", 1), ("u32", 0)] {
        for (mode, code) in [("a", 0), ("n", 1), ("p", 2), ("m", 3)] {
            form(d: SPR, m: R) {
                asm  "vcvt{mode}.{int}.{T} {d}, {m}"
                bits 1111 1110 1 d[0] 11 11 code:2  d[4:1] 101 sz:1 is_signed:1 1 m[x] 0 m[h:l]  needs unit, fp_armv8
            }
        }
        for (to, from, is_to_fixed) in [(int, T, 1), (T, int, 0)] {
            form(d: R, n: fraction_bits) {
                asm  "vcvt{?}.{to}.{from} {d}, {d}, #{n}"
                bits 1110 1110 1 d[x] 111 is_to_fixed:1 1 (!is_signed):1  d[h:l] 101 sz:1 11 n[0] 0 n[4:1]  needs unit
            }
        }
    }
    for name in ["vadd", "vsub", "vmul", "vdiv"] {
        syntax { alias "{name}{?}.{T} {d}, {m}": "{name}{?}.{T} {d}, {d}, {m}"; }
    }
}
form(a: SPR, b: SPR) { asm "vcmp.f16 {a}, {b}"  bits 1110 1110 1 a[0] 11 0100  a[4:1] 1001 01 b[0] 0 b[4:1]  needs mve_float }
form(a: SPR) { asm "vcmp.f16 {a}, #0"  bits 1110 1110 1 a[0] 11 0101  a[4:1] 1001 0100 0000  needs mve_float }
for (types, is_to_half) in [("f32.f16", 0), ("f16.f32", 1)] {
    form(d: SPR, m: SPR) {
        asm  "vcvtt{?}.{types} {d}, {m}"
        bits 1110 1110 1 d[0] 11 001 is_to_half:1  d[4:1] 1010 11 m[0] 0 m[4:1]  needs fp16
    }
}

// ---- Moves. A unit for single precision moves doubles too

for (operands, is_to_core) in [("{m}, {next}, {t}, {u}", 0), ("{t}, {u}, {m}, {next}", 1)] {
    form(m: SPR, next: SPR, t: GPR, u: GPR) {
        asm  "vmov{?} {operands}"
        bits 1110 1100 010 is_to_core:1 u:4  t:4 1010 00 m[0] 1 m[4:1]
        requires next == m + 1 && (!is_to_core || t != u)  needs fp32
    }
}
for (operands, is_to_core) in [("{d}, {t}, {u}", 0), ("{t}, {u}, {d}", 1)] {
    form(d: DPR, t: GPR, u: GPR) {
        asm  "vmov{?} {operands}"
        bits 1110 1100 010 is_to_core:1 u:4  t:4 1011 0001 d:4  requires !is_to_core || t != u  needs fp32
    }
}
for (operands, is_to_core) in [("{d}[{i}], {t}", 0), ("{t}, {d}[{i}]", 1)], size in ["", ".32"] {
    form(d: DPR, i: uimm3, t: GPR) {
        asm  "vmov{?}{size} {operands}"
        bits 1110 1110 00 i:1 is_to_core:1 d:4  t:4 1011 0001 0000  requires i < 2  needs fp32
    }
}
for (name, is_load) in [("vldr", 1), ("vstr", 0)] {
    form(t: DPR, base: GPR_SP, offset: word_offset) {
        asm  "{name}{?} {t}, [{base}, #{offset}]"
        bits 1110 1101 offset[10] 00 is_load:1 base:4  t:4 1011 offset[9:2]  needs fp32
    }
}
for (name, is_load) in [("vldm", 1), ("vstm", 0)], (List, is_double) in [(single_list, 0), (double_list, 1)],
    (mode, code) in [("ia", 0b01), ("db", 0b10)]
{
    form(regs: List) {
        asm  "{name}{mode}{?} sp!, {regs}"
        bits 1110 110 code:2 regs[8] 1 is_load:1 1101  regs[12:9] 101 is_double:1 regs[7:0]  needs fp32
    }
}
syntax {
    alias "vpush{?} {regs}": "vstmdb{?} sp!, {regs}";
    alias "vpop{?} {regs}": "vldmia{?} sp!, {regs}";
    alias "vldm{?} {rest...}": "vldmia{?} {rest}";
    alias "vstm{?} {rest...}": "vstmia{?} {rest}";
    alias "vmov{?} s{d}, s{m}": "vmov{?}.f32 s{d}, s{m}";
    alias "vmov{?}.f32 s{d}, {t}", "vmov{?}.32 s{d}, {t}": "vmov{?} s{d}, {t}";
    alias "vmov{?}.f32 {t}, s{m}", "vmov{?}.32 {t}, s{m}": "vmov{?} {t}, s{m}";
    literal 4, "vldr{?} s{t}, ={k}": "vldr{?} s{t}, {k}";
}
// The registers say what the size says.
for (size, letter) in [("32", "s"), ("f32", "s"), ("64", "d"), ("f64", "d")] {
    for name in ["vldr", "vstr"] {
        syntax { alias "{name}{?}.{size} {letter}{t}, {address...}": "{name}{?} {letter}{t}, {address}"; }
    }
    for name in ["vpush", "vpop", "vldm", "vstm", "vldmia", "vstmia", "vldmdb", "vstmdb"] {
        syntax { alias "{name}{?}.{size} {operands...}": "{name}{?} {operands}"; }
    }
}
