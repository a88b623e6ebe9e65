// Branches and jump tables. A distance counts from the end of its instruction.

label short(v) range -126..130 encode v - 2;
label after5(v) encode v - 5;
label after6(v) encode v - 6;

inst JMP(to: short) { asm "jmp {to}"  bits (0xeb):8 to:8  does jump(to)  relax JMP_far }
inst JMP_far(to: after5) { asm "jmp {to}"  bits (0xe9):8 le32(to)  does jump(to) }
inst Jcc(cc: Cond, flags: Flags, to: short) {
    asm  "j{cc} {to}"
    bits 0111 cc:4 to:8
    does if holds(cc, flags) { jump(to) }  relax Jcc_far
}
inst Jcc_far(cc: Cond, flags: Flags, to: after6) {
    asm  "j{cc} {to}"
    bits (0x0f):8 1000 cc:4 le32(to)
    does if holds(cc, flags) { jump(to) }
}
role jump: JMP;
variant opposite: Jcc => Jcc;

label from_table;
inst TableEntry(to: from_table) { asm ".long {to} - {table}"  bits le32(to)  does jump(to)  is data }
table distances of TableEntry;
/// The table lies just after it.
inst TableJump(out early start: Scratch, out distance: A64, out flags: Flags, index: R64, targets: distances) {
    asm  "leaq {targets}(%rip), %r11" "movslq (%r11,%{index},4), %rax" "addq %r11, %rax" "jmp *%rax"
    bits (0x4c8d1d):24 le32(9) indirect(64, 0, 0x63, 0, 11, 0, index, 2) (0x4c01d8):24 (0xffe0):16
    does { start = undefined(64); distance = undefined(64); flags = spoiled; jump_table(targets, index) }
}
/// Goes to the address of a block, which is among `targets`.
inst JMPr(address: R64, targets: jump_table) { asm "jmp *%{address}"  bits one(32, 0xff, 4, address)  does jump(address) }
inst JMPm(at: Mem, targets: jump_table) { asm "jmp *{at}"  bits m_with(32, 0, 0xff, 4, at)  does jump(load64(at)) }
variant folded: JMPr => JMPm;
inst UD2() { asm "ud2"  bits (0x0f0b):16  does trap }

select jump: G_BR(to) => JMP(to);
select branch: G_BRCOND(condition(cc, flags), to) => Jcc(cc, flags, to);
select branch_on_memory over branch: G_BRCOND(memory_comparison(cc, flags), to) => Jcc(cc, flags, to);
select jump_table: G_BRJT:s64(index, targets) => TableJump(index, targets);
select jump_indirect: G_BRINDIRECT(address, targets) => JMPr(address, targets);
select trap: G_TRAP() => UD2();
