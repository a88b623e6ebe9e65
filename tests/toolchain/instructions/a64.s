// Runs one sample on the registers in `state`: x0 to x30, sp, v0 to v31, and NZCV.
        .set STACK, 248
        .set VECTORS, 256
        .set STATUS, 768

        .macro address register, symbol
        adrp \register, \symbol
        add \register, \register, :lo12:\symbol
        .endm

// Loads or stores the registers from x2 up, and the vector registers, at x0.
        .macro each transfer
        .irp n, 2,3,4,5,6,7,8,9,10,11,12,13,14,15,16,17,18,19,20,21,22,23,24,25,26,27,28,29,30
        \transfer x\n, [x0, #8 * \n]
        .endr
        .irp n, 0,1,2,3,4,5,6,7,8,9,10,11,12,13,14,15,16,17,18,19,20,21,22,23,24,25,26,27,28,29,30,31
        \transfer q\n, [x0, #VECTORS + 16 * \n]
        .endr
        .endm

        .macro start
        ldp x0, x1, [x0]
        .endm
        .macro fall
        b fell
        .endm
        .macro take
        b taken
        .endm

// int enter(const void *sample): whether the sample branched. TPIDR_EL0 holds x0 while the others are saved.
        .global enter
enter:  mov x1, x0
        address x0, caller
        each str
        mov x2, sp
        mrs x3, tpidr_el0
        stp x2, x3, [x0]
        address x0, state
        ldr x2, [x0, #STACK]
        mov sp, x2
        ldr w2, [x0, #STATUS]
        lsl x2, x2, #28
        msr nzcv, x2
        each ldr
        br x1

        .macro leave branched
        msr tpidr_el0, x0
        address x0, state
        str x1, [x0, #8]
        mov x1, #\branched
        b save
        .endm
fell:   leave 0
taken:  leave 1

save:   each str
        mrs x2, tpidr_el0
        str x2, [x0]
        mov x2, sp
        str x2, [x0, #STACK]
        mrs x2, nzcv
        lsr x2, x2, #28
        str w2, [x0, #STATUS]
        address x0, caller
        ldp x2, x3, [x0]
        mov sp, x2
        msr tpidr_el0, x3
        each ldr
        mov x0, x1
        ret

        .bss
        .balign 16
caller: .space 768
        .text
