// Calls, frames, and addresses that depend on how the code is linked.

// The System V ABI for AMD64.
abi system_v {
    pointer_bits 64;
    stack_align 16;
    saved rbx, rbp, r12..r15;
    pushes_return;
    returns_address;
    aligns_objects;
    // The ABI leaves open all above a narrow value's own bytes, though compilers fill an argument's word.
    extends_again;
    zero_extend s1;
    signed_char;
    long_double f80;
    struct_arguments 16;
    struct_results 16;
    classify_words;
    f80 => st0, st1 { only_results; as f80; members 1; homogeneous 1; }
    float | vector => xmm0..xmm7 { results xmm0..xmm3; as f64, f128; members 1; leaves_rest; counted_in rax; }
    any => rdi, rsi, rdx, rcx, r8, r9 { results rax, rdx, rcx; as s32, s64; members 1; leaves_rest; }
}
role frame_pointer: rbp;
role frame_base: r15;

include <generic/frame.pat>;
legalize G_VASTART, G_VAARG, G_VACOPY, G_GLOBAL_VALUE, INLINEASM { custom; }
legalize G_THREAD_POINTER { legal; }

/// R_X86_64_PLT32.
symbol callee: 64 range -(1 << 30)..1 << 30 relocation 4 relative displacement;

inst CALL(to: callee) { asm "call {to}@PLT"  bits (0xe8):8 le32(to)  does call(to) }
inst CALLr(to: R64) { asm "call *%{to}"  bits one(32, 0xff, 2, to)  does call(to) }
inst CALLm(at: Mem) { asm "call *{at}"  bits m_with(32, 0, 0xff, 2, at)  does call(load64(at)) }
variant folded: CALLr => CALLm;
inst TailJMP(to: callee) { asm "jmp {to}@PLT"  bits (0xe9):8 le32(to)  does { call(to); return } }
/// No epilogue touches r11, and no argument is in it.
inst TailJMPr(to: Scratch) { asm "jmp *%{to}"  bits one(32, 0xff, 4, to)  does { call(to); return } }
inst RET() { asm "ret"  bits (0xc3):8  does return }
role call: CALL, CALLr;
role tail_call: TailJMP, TailJMPr;
role return: RET;

// ---- Addresses

inst LEA64g(out d: R64, at: Global) { asm "leaq {at}, %{d}"  bits g_with(64, 0, 0x8d, d, at)  does d = at }
select global_address: g_address(at) => LEA64g(at);

// R_X86_64_REX_GOTPCRELX, R_X86_64_GOTTPOFF and R_X86_64_GOTPC32_TLSDESC. None of these entries ever changes. The
// meanings give the symbol's address for what only leads to a thread-local's.
for (I, name, suffix, code, relocation_type) in [
    (LoadAddress, "movq", "GOTPCREL", 0x8b, 42), (LoadThreadOffset, "movq", "GOTTPOFF", 0x8b, 22),
    (FindDescriptor, "leaq", "TLSDESC", 0x8d, 34),
] {
    symbol I#_entry: 64 range 0..1 relocation relocation_type displacement;
    inst I(out d: R64, of: I#_entry) { asm "{name} {of}@{suffix}(%rip), %{d}"  bits relative_to_rip(64, 0, code, d, of)  does d = of }
}
/// R_X86_64_TLSDESC_CALL. It should change only rax, but glibc before 2.40 lets it change the SSE registers.
symbol descriptor: 64 range 0..1 relocation 35;
inst CallDescriptor(of: descriptor) { asm "call *{of}@TLSCALL(%rax)"  bits (0xff10):16  does call(of) }
/// R_X86_64_TPOFF32.
symbol thread_offset: 64 range 0..1 relocation 23;
inst LocalExec(out d: R64, thread: R64, of: thread_offset) {
    asm  "leaq {of}@TPOFF(%{thread}), %{d}"
    bits opcode(64, 0, 0x8d, d, 0, thread) base_and_index(2, d, thread, none, 0) le32(of)
    does d = of
}

fixed register tp: 64 number 0;
inst ReadThreadPointer(out d: R64) {
    asm  "movq %fs:0, %{d}"
    bits (0x64):8 opcode(64, 0, 0x8b, d, 0, 0) 00 d[2:0] 100 (0x25):8 le32(0)
    does d = tp
}
select thread_pointer: G_THREAD_POINTER() => ReadThreadPointer();

// ---- The stack. Liveness does not track its pointer, so these stay in their places.

// After `Allocate`, the frame makes room for outgoing arguments again.
for I in [WriteSP, Allocate] {
    inst I(top: R64) { asm "movq %{top}, %rsp"  bits two(64, 0x89, top, 4)  does rsp = top }
}
role allocate: Allocate;

inst MoveSP(k: imm64) { asm "leaq {k}(%rsp), %rsp"  bits indirect(64, 0, 0x8d, 4, 4, k, none, 0)  does rsp = rsp + k }
for (I, name, digit, value) in [(ADD, "add", 0, rsp + k), (SUB, "sub", 5, rsp - k)] {
    inst I#sp(out flags: Flags, k: imm64) { asm "{name}q ${k}, %rsp"  bits with_immediate(64, 1, digit, 4, k)  does { rsp = value; flags = spoiled } }
}
shorten MoveSP(k) if k < 0 => SUBsp(rflags, -k);
shorten MoveSP(k) => ADDsp(rflags, k);

inst PUSH(a: R64) { asm "pushq %{a}"  bits within(32, 0x50, a)  does { store(rsp - 8, a); rsp = rsp - 8 } }
inst POP(out d: R64) { asm "popq %{d}"  bits within(32, 0x58, d)  does { d = load64(rsp); rsp = rsp + 8 } }
/// Pushes whatever rax holds, as the shortest way to align the stack.
inst Pad() { asm "pushq %rax"  bits (0x50):8  does { store(rsp - 8, undefined(64)); rsp = rsp - 8 } }
