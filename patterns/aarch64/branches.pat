// Branches and jump tables. Where a conditional branch does not reach, the opposite test skips a jump.

label within_32k range -(1 << 15)..1 << 15 step 4;
label within_1m range -(1 << 20)..1 << 20 step 4;
label within_128m range -(1 << 27)..1 << 27 step 4;
label second_within_128m(v) range 4 - (1 << 27)..1 << 27 step 4 encode v - 4;
label third_within_128m(v) range 8 - (1 << 27)..1 << 27 step 4 encode v - 8;

inst B(to: within_128m) { asm "b {to}"  bits 000101 to[27:2]  does jump(to) }
inst Bcc(cc: Cond, flags: Flags, to: within_1m) {
    asm  "b.{cc} {to}"
    bits 0101 0100 to[20:2] 0 cc:4
    does if holds(cc, flags) { jump(to) }  relax Bcc_far
}
inst Bcc_far(cc: Cond, flags: Flags, to: third_within_128m) {
    asm  "b.{cc} .+8" "b .+8" "b {to}"
    bits 0101 0100 (2):19 0 cc:4  000101 (2):26  000101 to[27:2]
    does if holds(cc, flags) { jump(to) }
}
role jump: B;
variant opposite: Bcc => Bcc;

for (If, z, other, code, taken) in [(Z, "z", "nz", 0, tested == 0), (NZ, "nz", "z", 1, tested != 0)] {
    for (S, r, sf, N, _, _) in sizes {
        inst CB#If#S(a: GPR, to: within_1m) {
            asm  "cb{z} {r}{#a}, {to}"
            bits sf:1 011010 code:1 to[20:2] a:5
            does { let tested = zext(a, N); if taken { jump(to) } }  relax CB#If#S#_far
        }
        inst CB#If#S#_far(a: GPR, to: second_within_128m) {
            asm  "cb{other} {r}{#a}, .+8" "b {to}"
            bits sf:1 011010 (1 - code):1 (2):19 a:5  000101 to[27:2]
            does { let tested = zext(a, N); if taken { jump(to) } }
        }
    }
    inst TB#If(a: GPR, n: X_bit, to: within_32k) {
        asm  "tb{z} {a}, #{n}, {to}"
        bits n[5] 011011 code:1 n[4:0] to[15:2] a:5
        does { let tested = (a >> n)[0]; if taken { jump(to) } }  relax TB#If#_far
    }
    inst TB#If#_far(a: GPR, n: X_bit, to: second_within_128m) {
        asm  "tb{other} {a}, #{n}, .+8" "b {to}"
        bits n[5] 011011 (1 - code):1 n[4:0] (2):14 a:5  000101 to[27:2]
        does { let tested = (a >> n)[0]; if taken { jump(to) } }
    }
}
for (Zero, Other) in [(CBZW, CBNZW), (CBZX, CBNZX), (TBZ, TBNZ)] {
    variant opposite: Zero => Other;
    variant opposite: Other => Zero;
}

table branch_table of B;
inst TableJump(out early scratch: Scratch, index: GPR, targets: branch_table) {
    asm  "adr {scratch}, .+12" "add {scratch}, {scratch}, {index}, lsl #2" "br {scratch}"
    bits 0001 0000 (3):19 scratch:5  1000 1011 000 index:5 000010 scratch:5 scratch:5  (0xd61f):16 000000 scratch:5 00000
    does { scratch = undefined(64); jump_table(targets, index) }
}
/// Goes to the address of a block, which is among `targets`.
inst BR(address: GPR, targets: jump_table) { asm "br {address}"  bits (0xd61f):16 000000 address:5 00000  does jump(address) }
inst BRK() { asm "brk #1"  bits (0xd4200020):32  does trap }

select jump: G_BR(to) => B(to);
select branch: G_BRCOND(comparison(cc, flags), to) => Bcc(cc, flags, to);
select branch_on_truth: G_BRCOND(c, to) => TBNZ(c, 0, to);
select branch_on_falsehood: G_BRCOND(not(c), to) => TBZ(c, 0, to);
for (p, If) in [(eq, Z), (ne, NZ)] {
    for (S, _, _, _, T, _) in sizes {
        select branch_on_zero: G_BRCOND(G_ICMP(p, a:T, 0), to) => CB#If#S(a, to);
    }
    select branch_on_bit: G_BRCOND(G_ICMP(p, G_AND(a, const m), 0), to) if is_power_of_two(m) => TB#If(a, ctz(m), to);
}
select branch_on_negative: G_BRCOND(G_ICMP(slt, a, 0), to) => TBNZ(a, width(a) - 1, to);
select branch_on_positive: G_BRCOND(G_ICMP(sgt, a, -1), to) => TBZ(a, width(a) - 1, to);
select jump_table: G_BRJT:s64(index, targets) => TableJump(index, targets);
select jump_indirect: G_BRINDIRECT(address, targets) => BR(address, targets);
select trap: G_TRAP() => BRK();
