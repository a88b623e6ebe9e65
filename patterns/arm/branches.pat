// Branches and jump tables. Each is selected in its shortest form, and relaxed until it reaches.

inst B(to: within_2k) { asm "b.n {to}"  bits 11100 to[11:1]  does jump(to)  relax B_wide  needs thumb2_basics }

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

select jump: G_BR(to) => B(to);
select branch: G_BRCOND(condition(cc, flags), to) => Bcc(cc, flags, to);
select jump_table: G_BRJT:s32(index, targets) => TBB(index, targets);
