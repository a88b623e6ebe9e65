// Branches and jump tables. Each is selected in its shortest form, and relaxed until it reaches.

// The program counter reads as the address of the branch plus 4. In a pair, the branch is 2 bytes further on.
fn wide_offset(v) = v ^ (if v < 0 { 0 } else { 0xc00000 });
label within_126(v) range 4..131 step 2 encode v - 4;
label within_256(v) range -252..259 step 2 encode v - 4;
label within_2k(v) range -2044..2051 step 2 encode v - 4;
label within_1m(v) range 4 - (1 << 20)..(1 << 20) + 3 step 2 encode v - 4;
label within_16m(v) range 4 - (1 << 24)..(1 << 24) + 3 step 2 encode wide_offset(v - 4);
label second_within_2k(v) range -2042..2053 step 2 encode v - 6;
label second_within_16m(v) range 6 - (1 << 24)..(1 << 24) + 5 step 2 encode wide_offset(v - 6);

inst B(to: within_2k) { asm "b.n {to}"  bits 11100 to[11:1]  does jump(to)  relax B_wide }
inst B_wide(to: within_16m) { asm "b.w {to}"  bits 11110 to[24] to[21:12]  10 to[23] 1 to[22] to[11:1]  does jump(to) }

inst Bcc(cc: Cond, flags: Flags, to: within_256) {
    asm  "b{cc}.n {to}"
    bits 1101 cc:4 to[8:1]
    does if holds(cc, flags) { jump(to) }  relax Bcc_wide
}
inst Bcc_wide(cc: Cond, flags: Flags, to: within_1m) {
    asm  "b{cc}.w {to}"
    bits 11110 to[20] cc:4 to[17:12]  10 to[18] 0 to[19] to[11:1]
    does if holds(cc, flags) { jump(to) }  relax Bcc_far
}
inst Bcc_far(cc: Cond, flags: Flags, to: second_within_16m) {
    asm  "it {cc}" "b{cc}.w {to}"
    bits 1011 1111 cc:4 1000  11110 to[24] to[21:12]  10 to[23] 1 to[22] to[11:1]
    does if holds(cc, flags) { jump(to) }
}
role jump: B;
variant opposite: Bcc => Bcc;

// Where these do not reach, the opposite test skips a jump, which also leaves the flags alone.
for (I, name, other, code, taken) in [(CBZ, "cbz", "cbnz", 0, a == 0), (CBNZ, "cbnz", "cbz", 1, a != 0)] {
    inst I(a: Low, to: within_126) {
        asm  "{name} {a}, {to}"
        bits 1011 code:1 0 to[6] 1 to[5:1] a:3
        does if taken { jump(to) }  relax I#_near
    }
    inst I#_near(a: Low, to: second_within_2k) {
        asm  "{other} {a}, 1f" "b.n {to}; 1:"
        bits 1011 (1 - code):1 001 00000 a:3  11100 to[11:1]
        does if taken { jump(to) }  relax I#_far
    }
    inst I#_far(a: Low, to: second_within_16m) {
        asm  "{other} {a}, 1f" "b.w {to}; 1:"
        bits 1011 (1 - code):1 001 00001 a:3  11110 to[24] to[21:12]  10 to[23] 1 to[22] to[11:1]
        does if taken { jump(to) }
    }
}

label byte_distance range 0..511 step 2;
label halfword_distance range 0..131071 step 2;
inst TableByte(to: byte_distance) { asm ".byte ({to} - {table}) / 2"  bits to[8:1]  does jump(to)  is data }
inst TableHalfword(to: halfword_distance) { asm ".short ({to} - {table}) / 2"  bits to[16:1]  does jump(to)  is data }
table byte_table of TableByte;
table halfword_table of TableHalfword;
table branch_table of B_wide;

// Only the longest form needs the scratch register.
inst TBB(out scratch: IP, index: GPR, targets: byte_table) {
    asm  "tbb [pc, {index}]"
    bits 1110 1000 1101 1111  1111 0000 0000 index:4
    does { scratch = undefined(32); jump_table(targets, index) }  relax TBH
}
inst TBH(out scratch: IP, index: GPR, targets: halfword_table) {
    asm  "tbh [pc, {index}, lsl #1]"
    bits 1110 1000 1101 1111  1111 0000 0001 index:4
    does { scratch = undefined(32); jump_table(targets, index) }  relax TableJump
}
inst TableJump(out scratch: IP, index: GPR, targets: branch_table) {
    asm  "lsl.w {scratch}, {index}, #2" "add pc, {scratch}" "nop"
    bits 1110101 0010 0 1111  0000 scratch:4 1000 index:4  0100 0100 1 scratch:4 111  1011 1111 0000 0000
    does { scratch = undefined(32); jump_table(targets, index) }
}

/// Goes to the address of a block, which is among `targets`.
inst BRIND(address: GPR, targets: jump_table) {
    asm  "mov pc, {address}"
    bits 0100 0110 1 address:4 111
    does jump(address)
}
inst UDF() { asm "udf #254"  bits 1101 1110 1111 1110  does trap }

select jump: G_BR(to) => B(to);
select branch: G_BRCOND(condition(cc, flags), to) => Bcc(cc, flags, to);
select jump_table: G_BRJT:s32(index, targets) => TBB(index, targets);
select jump_indirect: G_BRINDIRECT(address, targets) => BRIND(address, targets);
select trap: G_TRAP() => UDF();
