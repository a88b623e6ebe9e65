# Runs one sample on the registers in `state`: the general ones by their numbers, xmm0 to xmm15, and five flags.
        .set VECTORS, 128
        .set STATUS, 384

        .macro general macro, place
        .set offset, 0
        .irp name, rax,rcx,rdx,rbx,rsp,rbp,rsi,rdi,r8,r9,r10,r11,r12,r13,r14,r15
        \macro \name, \place
        .set offset, offset + 8
        .endr
        .endm
        .macro load name, place
        movq \place + offset(%rip), %\name
        .endm
        .macro save name, place
        movq %\name, \place + offset(%rip)
        .endm

# Moves a flag from one bit of eax to another of edx, as the rules keep the five side by side.
        .macro flag from, to
        btl $\from, %eax
        setc %cl
        movzbl %cl, %ecx
        shll $\to, %ecx
        orl %ecx, %edx
        .endm

        .macro start
        .endm
        .macro fall
        {disp32} jmp fell
        .endm
        .macro take
        jmp taken
        .endm

# int enter(const void *sample): whether the sample branched.
        .global enter
enter:  general save, caller
        movq %rdi, sample(%rip)
        .irp n, 0,1,2,3,4,5,6,7,8,9,10,11,12,13,14,15
        movups state + VECTORS + 16 * \n(%rip), %xmm\n
        .endr
        movl state + STATUS(%rip), %eax
        xorl %edx, %edx
        flag 0, 0; flag 1, 2; flag 2, 6; flag 3, 7; flag 4, 11
        pushq %rdx
        popfq
        general load, state
        jmp *sample(%rip)

fell:   movl $0, branched(%rip)
        jmp done
taken:  movl $1, branched(%rip)
done:   general save, state
        general load, caller
        pushfq
        popq %rax
        xorl %edx, %edx
        flag 0, 0; flag 2, 1; flag 6, 2; flag 7, 3; flag 11, 4
        movl %edx, state + STATUS(%rip)
        .irp n, 0,1,2,3,4,5,6,7,8,9,10,11,12,13,14,15
        movups %xmm\n, state + VECTORS + 16 * \n(%rip)
        .endr
        movl branched(%rip), %eax
        ret

        .lcomm caller, 128
        .lcomm sample, 8
        .lcomm branched, 4
        .section .note.GNU-stack, "", @progbits
        .text
