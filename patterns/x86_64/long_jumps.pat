// `__builtin_setjmp` and `__builtin_longjmp`. The buffer holds the frame pointer, where to go on, the stack pointer and
// the base of a frame that grows. The program stores the first and the third itself.

/// Gives 0, and a long jump comes back to its end with 1. The target's Rust says that it changes every register.
inst SetJump(out d: A32, buffer: A64) {
    asm  "leaq 1f(%rip), %rcx" "movq %rcx, 8(%rax)" "movq %r15, 24(%rax)" "xorl %eax, %eax; 1:"
    bits (0x488d0d):24 le32(10) (0x48894808):32 (0x4c897818):32 (0x31c0):16
    does { barrier; d = 0; system_state = undefined(1) }
}
op G_EH_SJLJ_SETJMP<T: s32, P: ptr64>(out d: T, buffer: P) { does { barrier; d = 0 } }
legalize G_EH_SJLJ_SETJMP { custom; }

/// The buffer may lie in a frame that is left, so the stack pointer moves last.
inst LongJump(buffer: D64) {
    asm  "movq (%rdx), %rbp" "movq 8(%rdx), %rcx" "movq 24(%rdx), %r15" "movq 16(%rdx), %rsp" "movl $1, %eax" "jmp *%rcx"
    bits (0x488b2a):24 (0x488b4a08):32 (0x4c8b7a18):32 (0x488b6210):32 (0xb8):8 le32(1) (0xffe1):16
    does system_state = undefined(1)
}
op G_EH_SJLJ_LONGJMP<P: ptr64>(buffer: P) { does system_state = undefined(1) }
legalize G_EH_SJLJ_LONGJMP { legal; }
select long_jump: G_EH_SJLJ_LONGJMP(buffer) => LongJump(buffer);
