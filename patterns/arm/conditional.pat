// Choosing between values. Each of these instructions is an IT block, and leaves `old` where its condition fails.

inst MOVccr(out d: GPR, old: d, m: GPR, cc: Cond, flags: Flags) {
    asm  "it {cc}" "mov{cc} {d}, {m}"
    bits 1011 1111 cc:4 1000  0100 0110 d[3] m:4 d[2:0]
    does d = if holds(cc, flags) { m } else { old }
}
for (I, name, code, value) in [(MOV, "mov", 0b0010, k), (MVN, "mvn", 0b0011, ~k)] {
    inst I#cci(out d: GPR, old: d, k: mod_imm, cc: Cond, flags: Flags) {
        asm  "it {cc}" "{name}{cc}.w {d}, #{k}"
        bits 1011 1111 cc:4 1000  11110 k[11] 0 code:4 0 1111  0 k[10:8] d:4 k[7:0]
        does d = if holds(cc, flags) { value } else { old }
    }
}
inst MOVWcc(out d: GPR, old: d, k: uimm16, cc: Cond, flags: Flags) {
    asm  "it {cc}" "movw{cc} {d}, #{k}"
    bits 1011 1111 cc:4 1000  11110 k[11] 100100 k[15:12]  0 k[10:8] d:4 k[7:0]
    does d = if holds(cc, flags) { k } else { old }
}
