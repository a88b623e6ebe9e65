// Instructions that read or move the stack pointer.

include <generic/frame.pat>;

// It points at the saved copy of itself, which the return address follows. Nothing is addressed through it.
role frame_pointer: r7;
role frame_base: r6;

/// Liveness does not track the stack pointer, so this has to stay in its place.
inst ReadSP(out d: GPR) { asm "mov{?} {d}, sp"  bits 0100 0110 d[3] 1101 d[2:0]  does d = sp  is side_effects }
// After `Allocate`, the frame makes room for outgoing arguments again.
for I in [WriteSP, Allocate] {
    inst I(m: GPR) { asm "mov{?} sp, {m}"  bits 0100 0110 1 m:4 101  does sp = m }
}
role allocate: Allocate;

imm short_adjustment range 0..509 step 4;

for (I, name, short, wide, plain, value) in [(ADD, "add", 0, 0b1000, 0b00000, sp + k), (SUB, "sub", 1, 0b1101, 0b01010, sp - k)] {
    inst I#sp(k: mod_imm) {
        asm  "{name}{?}.w sp, sp, #{k}"
        bits 11110 k[11] 0 wide:4 0 1101  0 k[10:8] 1101 k[7:0]
        does sp = value  needs thumb2
    }
    inst I#sp12(k: uimm12) {
        asm  "{name}w{?} sp, sp, #{k}"
        bits 11110 k[11] 1 plain:5 1101  0 k[10:8] 1101 k[7:0]
        does sp = value  needs thumb2
    }
    inst t#I#sp(k: short_adjustment) { asm "{name}{?} sp, #{k}"  bits 1011 0000 short:1 k[8:2]  does sp = value }
    shorten I#sp12(k) => t#I#sp(k);
}

inst ADDspr(m: Low) { asm "add sp, {m}"  bits 0100 0100 10 m:3 101  does sp = sp + m }

class Returning: s32 = r0..r12, pc;
reglist short_push_list(v) of GPR if v != 0 && v & ~0x40ff == 0;
reglist short_pop_list of Low range 1..256;
reglist return_list(v) of Returning if v[15] && popcount(v) >= 2;
reglist short_return_list(v) of Returning if v[15:8] == 0x80;

inst PUSH(regs: core_list) {
    asm  "push{?}.w {regs}"
    bits (0xe92d):16  regs:16
    does { let top = sp - 4 * popcount(regs); store_list(top, regs); sp = top }  aligned 4  needs thumb2
}
inst tPUSH(regs: short_push_list) {
    asm  "push{?} {regs}"
    bits 1011 010 regs[14] regs[7:0]
    does { let top = sp - 4 * popcount(regs); store_list(top, regs); sp = top }  aligned 4
}
inst POP(regs: core_list) {
    asm  "pop{?}.w {regs}"
    bits (0xe8bd):16  regs:16
    does { load_list(sp, regs); sp = sp + 4 * popcount(regs) }  aligned 4  needs thumb2
}
inst tPOP(regs: short_pop_list) {
    asm  "pop{?} {regs}"
    bits 1011 1100 regs:8
    does { load_list(sp, regs); sp = sp + 4 * popcount(regs) }  aligned 4
}
inst POP_RET(regs: return_list) {
    asm  "pop{?}.w {regs}"
    bits (0xe8bd):16  regs:16
    does { load_list(sp, regs); sp = sp + 4 * popcount(regs); return }  aligned 4  needs thumb2
}
inst tPOP_RET(regs: short_return_list) {
    asm  "pop{?} {regs}"
    bits 1011 1101 regs:8
    does { load_list(sp, regs); sp = sp + 4 * popcount(regs); return }  aligned 4
}
shorten POP_RET(regs) => tPOP_RET(regs);

if has(thumb2) {
    // A wide list has at least two members.
    inst PUSH1(t: GPR) { asm "str{?} {t}, [sp, #-4]!"  bits (0xf84d):16  t:4 (0xd04):12  does { store(sp - 4, t); sp = sp - 4 } }
    inst POP1(out t: GPR) { asm "ldr{?} {t}, [sp], #4"  bits (0xf85d):16  t:4 (0xb04):12  does { t = load32(sp); sp = sp + 4 } }
}

inst VPUSH(regs: double_list) {
    asm  "vpush{?} {regs}"
    bits (0xed2d):16  regs[12:9] 1011 regs[7:0]
    does { let top = sp - 8 * popcount(regs); store_list(top, regs); sp = top }  aligned 4  needs fp32
}
inst VPOP(regs: double_list) {
    asm  "vpop{?} {regs}"
    bits (0xecbd):16  regs[12:9] 1011 regs[7:0]
    does { load_list(sp, regs); sp = sp + 8 * popcount(regs) }  aligned 4  needs fp32
}

// An interrupt handler also saves what no other code here touches.
fixed register fpscr: 32 number 1;
inst ReadFPSCR(out d: GPR) { asm "vmrs{?} {d}, fpscr"  bits (0xeef1):16  d:4 (0xa10):12  does d = fpscr  is side_effects  needs fp32 }
inst WriteFPSCR(m: GPR) { asm "vmsr{?} fpscr, {m}"  bits (0xeee1):16  m:4 (0xa10):12  does fpscr = m  is side_effects  needs fp32 }
for (I, name, code, value) in [(VPUSH, "vpush", 0xed6d, sp - 128), (VPOP, "vpop", 0xecfd, sp + 128)] {
    inst I#_upper() { asm "{name}{?} {{d16-d31}}"  bits code:16  (0x0b20):16  does { barrier; sp = value }  needs d32 }
}
