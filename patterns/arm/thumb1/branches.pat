// Branches and jump tables. Beyond 2 KB a jump is a BL, so the frame of a function that may be so long saves lr on entry.

// BL goes further, but GNU as keeps it to this on these CPUs.
label within_4m(v) range 4 - (1 << 22)..(1 << 22) + 3 step 2 encode wide_offset(v - 4);
label second_within_4m(v) range 6 - (1 << 22)..(1 << 22) + 5 step 2 encode wide_offset(v - 6);

inst tB(to: within_2k) { asm "b.n {to}"  bits 11100 to[11:1]  does jump(to)  relax tB_far }
inst tB_far(to: within_4m) { asm "bl {to}"  bits 11110 to[24] to[21:12]  11 to[23] 1 to[22] to[11:1]  does jump(to) }

inst tBcc(cc: Cond, flags: Flags, to: within_256) {
    asm  "b{cc}.n {to}"
    bits 1101 cc:4 to[8:1]
    does if holds(cc, flags) { jump(to) }  relax tBcc_near
}
inst tBcc_near(cc: Cond, flags: Flags, to: second_within_2k) {
    asm  "b{opposite(cc)}.n 9999f" "b.n {to}; 9999:"
    bits 1101 (cc ^ 1):4 0000 0000  11100 to[11:1]
    does if holds(cc, flags) { jump(to) }  relax tBcc_far
}
inst tBcc_far(cc: Cond, flags: Flags, to: second_within_4m) {
    asm  "b{opposite(cc)}.n 9999f" "bl {to}; 9999:"
    bits 1101 (cc ^ 1):4 0000 0001  11110 to[24] to[21:12]  11 to[23] 1 to[22] to[11:1]
    does if holds(cc, flags) { jump(to) }
}
/// Keeps the reading of the return address on entry, before any far jump.
inst ReadLR(out d: Low, from: Link) { asm "mov {d}, {from}"  bits 0100 0110 0 from:4 d:3  does d = from  is side_effects }
role jump: tB;
variant opposite: tBcc => tBcc;

// The last ADD reads the program counter as 2 bytes past the start of its table.
label byte_offset(v) range 2..513 step 2 encode v - 2;
label halfword_offset(v) range 2..131073 step 2 encode v - 2;
inst tTableByte(to: byte_offset) { asm ".byte ({to} - {table} - 2) / 2"  bits to[8:1]  does jump(to)  is data }
inst tTableHalfword(to: halfword_offset) { asm ".short ({to} - {table} - 2) / 2"  bits to[16:1]  does jump(to)  is data }
table t_byte_table of tTableByte;
table t_halfword_table of tTableHalfword;
table t_near_table of tB;
table t_far_table of tB_far;

for dispatch in [{ x = undefined(32); flags = undefined(4); jump_table(targets, index) }] {
    inst tTBB(out x: Low, out flags: Flags, index: x, targets: t_byte_table) {
        asm  "add {x}, pc" "ldrb {x}, [{x}, #4]" "lsls {x}, {x}, #1" "add pc, {x}"
        bits 0100 0100 0 1111 x:3  01111 00100 x:3 x:3  00000 00001 x:3 x:3  0100 0100 10 x:3 111
        does dispatch  relax tTableNear
    }
    inst tTableNear(out x: Low, out flags: Flags, index: x, targets: t_near_table) {
        asm  "lsls {x}, {x}, #1" "add pc, {x}" "mov r8, r8"
        bits 00000 00001 x:3 x:3  0100 0100 10 x:3 111  (0x46c0):16
        does dispatch  relax tTBH
    }
    inst tTBH(out x: Low, out flags: Flags, index: x, targets: t_halfword_table) {
        asm  "lsls {x}, {x}, #1" "add {x}, pc" "ldrh {x}, [{x}, #4]" "lsls {x}, {x}, #1" "add pc, {x}"
        bits 00000 00001 x:3 x:3  0100 0100 0 1111 x:3  10001 00010 x:3 x:3  00000 00001 x:3 x:3  0100 0100 10 x:3 111
        does dispatch  relax tTableFar
    }
    inst tTableFar(out x: Low, out flags: Flags, index: x, targets: t_far_table) {
        asm  "lsls {x}, {x}, #2" "add pc, {x}" "mov r8, r8"
        bits 00000 00010 x:3 x:3  0100 0100 10 x:3 111  (0x46c0):16
        does dispatch
    }
}

select t_jump: G_BR(to) => tB(to);
select t_branch: G_BRCOND(t_condition(cc, flags), to) => tBcc(cc, flags, to);
select t_jump_table: G_BRJT:s32(index, targets) => tTBB(index, targets);
