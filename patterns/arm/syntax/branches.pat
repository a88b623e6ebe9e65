// Branches.

// R_ARM_THM_JUMP19.
symbol near_successor(v) range 4 - (1 << 20)..(1 << 20) + 4 encode v - 4 relocation 51 relative;
form(cc: Cond, to: near_successor) {
    asm  "b{cc} {to}"
    bits 11110 to[20] cc:4 to[17:12]  10 to[18] 0 to[19] to[11:1]  is terminator
}

for (name, rest, is_half) in [("tbb", "", 0), ("tbh", ", lsl #1", 1)] {
    form(base: Core, index: GPR) {
        asm  "{name}{?} [{base}, {index}{rest}]"
        bits (0xe8d):12 base:4  1111 0000 000 is_half:1 index:4  requires base != sp  is terminator
    }
}
form() { asm "lctp{?}"  bits (0xf00fe001):32  needs mve }
form(to: loop_start) { asm "le {to}"  bits (0xf02f):16  1100 to[1] to[11:2] 1  is terminator  needs v8_1m, lob }

syntax {
    alias "bal {to}": "b {to}";
    alias "bl{?} {to} (plt)": "bl{?} {to}";
    alias "b{?} {to} (plt)": "b{?}.w {to}";
}
